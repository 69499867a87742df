#ifndef BW_BASE_HASH_H
#define BW_BASE_HASH_H

#include "base/scope.h"

enum { HASH_HEX = 64 };

const char *hash_hex(scope *s, const unsigned char *bytes, size_t len);
/** SHA-256, in hex. */
const char *hash_bytes(scope *s, const void *bytes, size_t len);
const char *hash_text(scope *s, const char *text);
/** A 32-digit name for a list of texts that ends in NULL. Different lists get different names. */
const char *hash_name(scope *s, const char *const *texts);
/** A fast checksum against accidental damage. Pass an earlier result as @p seed to continue it. */
uint64_t hash_quick(uint64_t seed, const void *bytes, size_t len);
/** A random version 4 UUID. */
const char *hash_uuid(scope *s);

#endif
