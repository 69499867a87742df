/* Git's index file, versions 2 to 4, as gitformat-index(5) describes it. */
#ifndef BW_GIT_INDEX_H
#define BW_GIT_INDEX_H

#include "base/str.h"

#include <sys/stat.h>

enum {
	MODE_TREE = 040000,
	MODE_FILE = 0100644,
	MODE_EXEC = 0100755,
	MODE_LINK = 0120000,
	MODE_GITLINK = 0160000
};

struct index_entry {
	uint32_t at;   /* Where it starts in `bytes`. */
	uint32_t path; /* Where its path starts in `paths`. */
	uint32_t mode;
	bool assumed, skipped; /* assume-unchanged and skip-worktree: git does not look at the file. */
	bool intended;         /* By `git add -N`: it is in no tree yet. */
	bool unmerged;
};

struct index {
	buf bytes, paths;
	VEC(struct index_entry) entries;
	size_t oid_len;
	bool partial; /* Split or sparse: some entries are elsewhere. */
};

/** A missing file reads as empty. */
int index_read(struct index *out, scope *s, const char *path, size_t oid_len);
void index_release(scope *s, struct index *index);

const char *index_path(const struct index *index, const struct index_entry *entry);
const unsigned char *index_oid(const struct index *index, const struct index_entry *entry);
/** The entry for @p path or, if it ends in a slash, the first one below it. NULL if there is none. */
const struct index_entry *index_find(const struct index *index, const char *path);
/** Make git read this entry's file again. */
void index_smudge(struct index *index, const struct index_entry *entry);
/** A sum of all in the index that can change what `git add -A` makes of the same files. */
uint64_t index_shape(const struct index *index, bool with_content);

enum { STAMP_UNSURE, STAMP_MISSING };
/** One number for a file's times, size, inode and type. It is never one of the two above. */
uint64_t stamp_of_stat(const struct stat *st);
/** The same, but STAMP_UNSURE if the file changed at or after @p began, and so could again unseen. */
uint64_t stamp_since(const struct stat *st, struct timespec began);
/** What stamp_of_stat() gave when git last read the file. */
uint64_t stamp_of_entry(const struct index *index, const struct index_entry *entry);

#endif
