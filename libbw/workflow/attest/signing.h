/* This user's Ed25519 key, and DSSE envelopes. Keys are written as base64. */
#ifndef BW_WORKFLOW_SIGNING_H
#define BW_WORKFLOW_SIGNING_H

#include "workflow/core/work.h"

/** An envelope around @p statement, signed with this user's key. */
int signing_seal(json_t **out, const char **public, scope *s, const json_t *statement);
/** The keys in a file that has one to a line, and for each the name after it, or else the key again. */
int signing_trusted(strs *out, json_t **names, scope *s, const char *path);
/** The text of an envelope's statement, which nobody may have signed. */
const char *signing_peek(scope *s, const json_t *envelope);
/** The statement, if one of @p trusted signed exactly that; otherwise NULL. */
json_t *signing_open(const char **signer, scope *s, const json_t *envelope, const strs *trusted);

#endif
