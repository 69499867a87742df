#include "hosts/disk.h"

#include "command.h"
#include "foreground.h"
#include "output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAFT ".bw-"

enum { LONGEST = 4 << 20 };

char *disk_read(const char *path)
{
	struct stat info;
	size_t len;

	if (stat(path, &info))
		return NULL;
	errno = S_ISDIR(info.st_mode) ? EISDIR : info.st_size > LONGEST ? EFBIG : EINVAL;
	FILE *file = S_ISREG(info.st_mode) && info.st_size <= LONGEST ? fopen(path, "r") : NULL;

	if (!file)
		return NULL;
	char *text = read_stream(file, LONGEST, &len);
	int fault = ferror(file) ? EIO : strlen(text) < len ? EILSEQ : 0;

	fclose(file);
	if (!fault)
		return text;
	free(text);
	errno = fault;
	return NULL;
}

/* What cannot be made shows when the file is opened. */
static void make_folders(char *path)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, 0777);
		*slash = '/';
	}
}

bool disk_write(const char *path, const char *text)
{
	AUTO(free_text) char *real = realpath(path, NULL);
	AUTO(free_text) char *draft = text_format("%s" DRAFT "%ld", real ? real : path, (long)getpid());
	struct stat old;
	bool existed = real && !stat(real, &old);

	if (existed && access(real, W_OK))
		return false;
	make_folders(draft);
	/* Settings can hold keys, so the draft is never more readable than the original. */
	int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, existed ? 0600 : 0666);

	if (fd < 0)
		return false;
	bool written = dprintf(fd, "%s", text) == (int)strlen(text) &&
	               (!existed || !fchmod(fd, old.st_mode & 0777)) && !fsync(fd);

	if (!close(fd) && written && !rename(draft, real ? real : path))
		return true;
	int fault = errno;

	unlink(draft);
	errno = fault;
	return false;
}

void disk_sweep(const char *path)
{
	const char *name = strrchr(path, '/') + 1;
	AUTO(free_text)
	char *dir = text_format("%.*s", (int)(name - path), path), *stem = text_format("%s" DRAFT, name);
	DIR *folder = opendir(dir);

	if (!folder)
		return;
	for (const struct dirent *entry; (entry = readdir(folder));) {
		char *end = NULL;
		long writer = strncmp(entry->d_name, stem, strlen(stem))
		                      ? 0
		                      : strtol(entry->d_name + strlen(stem), &end, 10);

		if (writer > 0 && !*end && kill((pid_t)writer, 0) && errno == ESRCH)
			unlinkat(dirfd(folder), entry->d_name, 0);
	}
	closedir(folder);
}

bool disk_remove(const char *path, int levels)
{
	AUTO(free_text) char *folder = text_format("%s", path);

	if (unlink(path))
		return false;
	for (char *slash; levels-- > 0 && (slash = strrchr(folder, '/'));) {
		*slash = '\0';
		if (rmdir(folder))
			break;
	}
	return true;
}
