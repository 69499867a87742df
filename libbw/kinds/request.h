/* Which HTTP requests write, for the kinds that make them. */
#ifndef BW_KINDS_REQUEST_H
#define BW_KINDS_REQUEST_H

#include "kinds/parts.h"

#define READING_METHODS "get head options"

bool url_is_loopback(scope *s, const char *url);
/** A GraphQL request reads, if we can see its whole query and that holds no mutation. */
bool graphql_only_reads(const char *body, const struct sh_node *command);

#endif
