/* Files and folders. What is made here is private to the user. */
#ifndef BW_BASE_FILE_H
#define BW_BASE_FILE_H

#include "base/str.h"

#include <sys/stat.h>

/** A descriptor that the scope closes; scope_release() closes it sooner. */
typedef struct {
	int fd;
	const char *path;
} file;

/** Take over a descriptor later: the slot starts at -1. */
file *file_slot(scope *s, const char *path);
/** @return 0, BW_ENOTFOUND if there is no such file, BW_EEXISTS or BW_EIO. */
int file_open(file **out, scope *s, const char *path, int flags);
/** Append up to @p len bytes from @p offset to @p out. */
int file_read_at(buf *out, scope *s, const file *f, int64_t offset, size_t len);
int file_write(scope *s, const file *f, const void *bytes, size_t len);
int file_sync(scope *s, const file *f);
int file_sync_dir(scope *s, const char *dir);
/** Wait for an exclusive lock, which ends with the descriptor or the process. */
int file_lock(scope *s, const file *f, int64_t timeout_ms);

/** The whole file. BW_ELIMIT past @p limit bytes; otherwise as file_open(). */
int file_read(buf *out, scope *s, const char *path, size_t limit);
/** The text of a small file without the space around it, or NULL. */
const char *file_read_line(scope *s, const char *path);

/** An unused name beside @p path. The scope removes whatever then has that name. */
const char *file_scratch_name(scope *s, const char *path);
/** Remove such files that a killed process left beside @p path. */
void file_sweep_scratch(scope *s, const char *path);
enum { FILE_SYNC = 1, FILE_SHARED = 2 /* Keep the file's mode, or use the user's usual one. */ };
/** Readers see the old content or the new, never a part. */
int file_replace(scope *s, const char *path, const void *bytes, size_t len, unsigned flags);

/** Make @p path and any missing parent. */
int dir_make(scope *s, const char *path, mode_t mode);
/** The sorted names in a folder; none if it is missing or closed to us. */
int dir_read(strs *out, scope *s, const char *path);
/** The same, where a failure may pass for an empty folder. */
strs dir_list(scope *s, const char *path);
/** Remove a file or a whole folder, as far as that is possible. */
void file_remove(const char *path);
/** Remove what in @p dir, which may be NULL, was last written more than @p age_ms ago. */
void dir_remove_older(scope *s, const char *dir, int64_t age_ms);

#endif
