/* Git's object ids, and loose objects in our private store. */
#ifndef BW_GIT_OBJECT_H
#define BW_GIT_OBJECT_H

#include "base/file.h"

enum { OID_SHA1 = 20, OID_SHA256 = 32 };
/** A snapshot names a larger file, but keeps no copy. */
enum { LARGEST_KEPT = 4 << 20 };
#define TOO_LARGE "%s is too large to hash in time; list it in .gitignore or evidence.ignore"

struct sha1 {
	uint32_t state[5];
	uint64_t length;
	unsigned char block[64];
};
/* libsodium has no SHA-1. It only names objects here; the ledger's chain is SHA-256. */
void sha1_start(struct sha1 *sum);
void sha1_add(struct sha1 *sum, const void *bytes, size_t len);
void sha1_end(struct sha1 *sum, unsigned char out[OID_SHA1]);

struct store {
	const char *dir; /* NULL only computes ids. */
	size_t oid_len;
	const char *memos;     /* Optional. Where the ids of large files are remembered. */
	struct timespec began; /* When the scan began, by the file system's clock. */
};

/**
 * Name an object and keep it. A copy that cannot be written costs detail later, so that is no failure.
 * @param[in,out] oid On entry, zeros or an object that need not be kept again.
 */
void object_put(unsigned char *oid, scope *s, const struct store *store, const char *type,
                const buf *content);
/**
 * The same for a file or a symbolic link as it is on disk. A large file is named but not kept.
 * @param[out] has_cr Whether it holds a carriage return, which git might convert.
 */
int object_put_path(unsigned char *oid, bool *has_cr, scope *s, const struct store *store, const char *path,
                    bool link);
/** Name a file of any size, or a link, and append its bytes to @p copy unless that is NULL. */
int object_copy_path(unsigned char *oid, scope *s, size_t oid_len, const char *path, bool link,
                     const file *copy);
void object_parse_id(unsigned char *oid, const char *hex);

#endif
