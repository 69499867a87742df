/* The Model Context Protocol, as far as a server of tools needs it. */
#ifndef CLI_MCP_SERVER_H
#define CLI_MCP_SERVER_H

#include "document.h"

enum { RPC_UNREADABLE = -32700, RPC_BAD_REQUEST = -32600, RPC_NO_METHOD = -32601, RPC_BAD_PARAMS = -32602 };

/* The answer to one JSON-RPC message or batch, or NULL if it takes none. */
json_t *mcp_answer(const json_t *message);

/* @id may be NULL. */
json_t *mcp_error(json_t *id, int code, const char *why);

#endif
