#include "base/file.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

static void drop_file(void *slot)
{
	const file *f = slot;

	if (f->fd >= 0)
		close(f->fd);
}

file *file_slot(scope *s, const char *path)
{
	file *f = scope_hold(s, sizeof(*f), drop_file);

	*f = (file){ -1, path };
	return f;
}

static int open_with_mode(file **out, scope *s, const char *path, int flags, mode_t mode)
{
	*out = file_slot(s, path);
	/* Without O_NONBLOCK, a FIFO in a file's place would hang the hook. */
	(*out)->fd = open(path, flags | O_CLOEXEC | O_NONBLOCK, mode);
	if ((*out)->fd >= 0)
		return 0;
	int why = errno;

	fail_errno(s, flags & O_CREAT ? "write" : "open", path);
	if (why == EEXIST)
		return BW_EEXISTS;
	return !(flags & O_CREAT) && (why == ENOENT || why == ENOTDIR) ? BW_ENOTFOUND : BW_EIO;
}

int file_open(file **out, scope *s, const char *path, int flags)
{
	return open_with_mode(out, s, path, flags, 0600);
}

int file_read_at(buf *out, scope *s, const file *f, int64_t offset, size_t len)
{
	buf_reserve(s, out, len);
	while (len) {
		ssize_t got = pread(f->fd, out->at + out->len, len, offset);

		if (got < 0 && errno == EINTR)
			continue;
		if (got < 0)
			return fail_errno(s, "read", f->path);
		if (got == 0)
			break;
		out->len += (size_t)got;
		offset += got;
		len -= (size_t)got;
	}
	out->at[out->len] = '\0';
	return 0;
}

int file_write(scope *s, const file *f, const void *bytes, size_t len)
{
	for (size_t done = 0; done < len;) {
		ssize_t put = write(f->fd, (const char *)bytes + done, len - done);

		if (put < 0 && errno != EINTR)
			return fail_errno(s, "write", f->path);
		done += put < 0 ? 0 : (size_t)put;
	}
	return 0;
}

int file_sync(scope *s, const file *f)
{
	return platform_sync(f->fd) == 0 ? 0 : fail_errno(s, "sync", f->path);
}

int file_sync_dir(scope *s, const char *dir)
{
	file *f;

	TRY(file_open(&f, s, dir, O_RDONLY));
	/* EINVAL is a file system that has no way to sync a folder. */
	return fsync(f->fd) == 0 || errno == EINVAL ? 0 : fail_errno(s, "sync", dir);
}

int file_lock(scope *s, const file *f, int64_t timeout_ms)
{
	int64_t last = clock_ticks(), deadline = clock_deadline(s, clock_patience(s, timeout_ms));

	/* A blocking flock could only be ended by a signal, which a library must not send. */
	for (int tries = 0; flock(f->fd, LOCK_EX | LOCK_NB) < 0; tries++) {
		if (errno != EWOULDBLOCK && errno != EINTR)
			return fail_errno(s, "lock", f->path);
		if (clock_ticks() >= deadline)
			return fail(s, BW_ETIMEOUT, "another process keeps holding %s; try again", f->path);
		clock_sleep(tries < 50 ? 1 : 5);
		s->waited += clock_ticks() - last;
		last = clock_ticks();
	}
	return 0;
}

int file_read(buf *out, scope *s, const char *path, size_t limit)
{
	struct stat st;
	file *f;

	*out = (buf){ 0 };
	TRY(file_open(&f, s, path, O_RDONLY));
	int code = fstat(f->fd, &st) < 0 ? fail_errno(s, "read", path) : 0;

	if (!code && !S_ISREG(st.st_mode))
		code = fail(s, BW_EIO, "%s is not a regular file", path);
	if (!code && (uint64_t)st.st_size > limit)
		code = fail(s, BW_ELIMIT, "%s is larger than the limit of %zu KiB", path, limit >> 10);
	if (!code)
		code = file_read_at(out, s, f, 0, (size_t)st.st_size);
	scope_release(s, f);
	return code;
}

const char *file_read_line(scope *s, const char *path)
{
	buf text;

	return file_read(&text, s, path, 1 << 16) < 0 ? NULL : str_trim(s, text.at);
}

static void drop_scratch(void *path)
{
	file_remove(path);
}

const char *file_scratch_name(scope *s, const char *path)
{
	const char *name = str_fmt(s, "%s.bw-%ld.%.13s.tmp", path, (long)getpid(), hash_uuid(s));

	return memcpy(scope_hold(s, strlen(name) + 1, drop_scratch), name, strlen(name) + 1);
}

void file_sweep_scratch(scope *s, const char *path)
{
	const char *dir = path_parent(s, path), *stem = str_fmt(s, "%s.bw-", path_base(path));
	strs names = dir_list(s, dir);

	EACH(name, names) {
		long writer = strtol(str_or(str_after(*name, stem), ""), NULL, 10);

		if (writer > 0 && str_ends(*name, ".tmp") && kill((pid_t)writer, 0) && errno == ESRCH)
			unlink(path_join(s, dir, *name));
	}
}

static int replace(scope *s, const char *path, const void *bytes, size_t len, unsigned flags)
{
	const char *scratch = file_scratch_name(s, path);
	struct stat old;
	bool keeps_mode = (flags & FILE_SHARED) && stat(path, &old) == 0;
	file *f;

	/* A file can hold keys, so the scratch file is never more readable than the original. */
	TRY(open_with_mode(&f, s, scratch, O_WRONLY | O_CREAT | O_EXCL,
	                   (flags & FILE_SHARED) && !keeps_mode ? 0666 : 0600));
	if (keeps_mode && fchmod(f->fd, old.st_mode & 0777) < 0)
		return fail_errno(s, "write", path);
	f->path = path;
	TRY(file_write(s, f, bytes, len));
	if (flags & FILE_SYNC)
		TRY(file_sync(s, f));
	if (rename(scratch, path) < 0)
		return fail_errno(s, "write", path);
	return flags & FILE_SYNC ? file_sync_dir(s, path_parent(s, path)) : 0;
}

int file_replace(scope *s, const char *path, const void *bytes, size_t len, unsigned flags)
{
	uint64_t mark = scope_mark(s);
	int code = replace(s, path, bytes, len, flags);

	scope_rewind(s, mark);
	return code;
}

int dir_make(scope *s, const char *path, mode_t mode)
{
	if (mkdir(path, mode) == 0 || errno == EEXIST)
		return 0;
	if (errno == ENOENT && !str_eq(path_parent(s, path), path)) {
		TRY(dir_make(s, path_parent(s, path), mode));
		if (mkdir(path, mode) == 0 || errno == EEXIST)
			return 0;
	}
	return fail_errno(s, "create", path);
}

static void drop_dir(void *slot)
{
	if (*(DIR **)slot)
		closedir(*(DIR **)slot);
}

int dir_read(strs *out, scope *s, const char *path)
{
	DIR **dir = scope_hold(s, sizeof(DIR *), drop_dir);
	const struct dirent *entry;

	*out = (strs){ 0 };
	*dir = opendir(path);
	while (*dir && (errno = 0, entry = readdir(*dir)))
		if (!str_eq(entry->d_name, ".") && !str_eq(entry->d_name, ".."))
			PUSH(s, *out, str_copy(s, entry->d_name));

	bool whole = !errno || errno == ENOENT || errno == ENOTDIR || errno == EACCES;
	int code = whole ? 0 : fail_errno(s, "list", path);

	scope_release(s, (void *)dir);
	strs_sort(out);
	return code;
}

strs dir_list(scope *s, const char *path)
{
	strs names;

	dir_read(&names, s, path);
	return names;
}

static int remove_one(const char *path, const struct stat *st, int type, struct FTW *walk)
{
	(void)st, (void)type, (void)walk;
	remove(path);
	return 0;
}

void file_remove(const char *path)
{
	if (unlink(path) < 0 && errno != ENOENT)
		nftw(path, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}

void dir_remove_older(scope *s, const char *dir, int64_t age_ms)
{
	strs names = dir ? dir_list(s, dir) : (strs){ 0 };
	struct stat st;

	EACH_OF(name, names)
		if (stat(path_join(s, dir, name), &st) == 0 &&
		    clock_now() - st.st_mtime * (int64_t)SECOND > age_ms)
			file_remove(path_join(s, dir, name));
}
