#include "base/folder_watch.h"

#ifdef __linux__
#include "base/file.h"

#include <fcntl.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

int folder_watch_open(void)
{
	return inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
}

/* The allowance is the user's, and editors need it too. */
static size_t our_share(scope *s)
{
	char text[24] = "";
	file *f;

	if (file_open(&f, s, "/proc/sys/fs/inotify/max_user_watches", O_RDONLY) < 0)
		return 0;
	ssize_t len = read(f->fd, text, sizeof(text) - 1);

	scope_release(s, f);
	return len > 0 ? strtoul(text, NULL, 10) / 3 : 0;
}

bool folder_watch_add(scope *s, int fd, strs paths)
{
	const uint32_t changes = IN_MODIFY | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE;
	size_t most = our_share(s);
	bool added = false;

	for (size_t i = 0; i < paths.len && i < most; i++)
		added |= inotify_add_watch(fd, paths.at[i], changes | IN_ONLYDIR | IN_MASK_CREATE) >= 0;
	return added;
}

bool folder_watch_read(int fd, bool (*each)(const struct folder_event *event, void *arg), void *arg)
{
	enum { MOST_READS = 64 }; /* A busy folder must not keep the caller here. */
	alignas(struct inotify_event) char bytes[1 << 15];
	bool any = false;
	ssize_t len;

	for (int reads = 0; reads < MOST_READS && (len = read(fd, bytes, sizeof(bytes))) > 0; reads++)
		for (const char *at = bytes; at < bytes + len;) {
			const struct inotify_event *event = (const void *)at;

			any |= each(&(struct folder_event){ event->wd, event->len ? event->name : "",
			                                    event->mask & (IN_ISDIR | IN_Q_OVERFLOW) },
			            arg);
			at += sizeof(*event) + event->len;
		}
	return any;
}

#else

int folder_watch_open(void)
{
	return -1;
}

bool folder_watch_add(scope *s, int fd, strs paths)
{
	(void)s, (void)fd, (void)paths;
	return false;
}

bool folder_watch_read(int fd, bool (*each)(const struct folder_event *event, void *arg), void *arg)
{
	(void)fd, (void)each, (void)arg;
	return false;
}

#endif
