#include "watch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK = 128 << 10 };

/* Standard output or standard error. If both are one file they share a stream, which keeps their order. */
static struct stream {
	int from, into; /* The ends of our pipe, or -1. */
	int file; /* Or a regular file, which the command writes itself and we read back from `start`. */
	off_t start;
} streams[2] = { { -1, -1, -1 }, { -1, -1, -1 } };
static bool shared, cut;

/* Twice what is kept, so that old output is moved out of the way only now and then. */
static char kept[2 * OUTPUT_KEPT + CHUNK];
static size_t kept_len;

bool write_all(int fd, const char *bytes, size_t len)
{
	while (len) {
		ssize_t done = write(fd, bytes, len);

		if (done < 0 && errno == EAGAIN)
			poll(&(struct pollfd){ fd, POLLOUT }, 1, -1);
		else if (done < 0 && errno != EINTR)
			return false;
		bytes += done > 0 ? done : 0;
		len -= done > 0 ? (size_t)done : 0;
	}
	return true;
}

static char *room_for_chunk(void)
{
	if (kept_len > 2 * (size_t)OUTPUT_KEPT) {
		memmove(kept, kept + kept_len - OUTPUT_KEPT, OUTPUT_KEPT);
		kept_len = OUTPUT_KEPT;
	}
	return kept + kept_len;
}

/* Above the standard descriptors, of which one may be closed. */
static int set_aside(int fd)
{
	int moved = fcntl(fd, F_DUPFD_CLOEXEC, 10);

	close(fd);
	return moved;
}

/* A terminal is left to the command. So is a regular file, since Node loses output into a pipe when it exits.
 */
static void open_stream(struct stream *stream, int fd, const struct stat *st)
{
	char path[32];
	int ends[2];

	if (S_ISREG(st->st_mode)) {
		snprintf(path, sizeof(path), "/dev/fd/%d", fd);
		stream->file = set_aside(open(path, O_RDONLY));
		stream->start = fcntl(fd, F_GETFL) & O_APPEND ? st->st_size : lseek(fd, 0, SEEK_CUR);
	} else if (!isatty(fd) && pipe(ends) == 0) {
		stream->from = set_aside(ends[0]);
		stream->into = set_aside(ends[1]);
	}
}

void relay_open(void)
{
	struct stat out, err;
	bool has_out = fstat(STDOUT_FILENO, &out) == 0, has_err = fstat(STDERR_FILENO, &err) == 0;

	shared = has_out && has_err && out.st_dev == err.st_dev && out.st_ino == err.st_ino;
	if (has_out)
		open_stream(&streams[0], STDOUT_FILENO, &out);
	if (has_err && !shared)
		open_stream(&streams[1], STDERR_FILENO, &err);
}

void relay_connect(void)
{
	if (streams[0].into >= 0)
		dup2(streams[0].into, STDOUT_FILENO);
	if (streams[!shared].into >= 0)
		dup2(streams[!shared].into, STDERR_FILENO);
}

void relay_detach(void)
{
	for (int i = 0; i < 2; i++)
		if (streams[i].into >= 0)
			close(streams[i].into);
}

/* Gives the number of bytes. If nobody reads them any more, the command is told so in the same way. */
static ssize_t copy_chunk(int i)
{
	char *chunk = room_for_chunk();
	ssize_t got = read(streams[i].from, chunk, CHUNK);
	bool refused = got > 0 && !write_all(STDOUT_FILENO + i, chunk, (size_t)got);

	kept_len += got > 0 ? (size_t)got : 0;
	cut |= refused;
	if (refused || !got || (got < 0 && errno != EINTR)) {
		close(streams[i].from);
		streams[i].from = -1;
	}
	return got;
}

void relay_until(int wake)
{
	while (wake >= 0 || streams[0].from >= 0 || streams[1].from >= 0) {
		struct pollfd fds[] = { { streams[0].from, POLLIN },
			                { streams[1].from, POLLIN },
			                { wake, POLLIN } };

		if (poll(fds, 3, -1) < 0 && errno != EINTR)
			return;
		for (int i = 0; i < 2; i++)
			if (fds[i].revents)
				copy_chunk(i);
		if (fds[2].revents)
			return;
	}
}

/* Only what is there now: a daemon may go on writing for ever. */
static void drain(int i)
{
	struct pollfd end = { streams[i].from, POLLIN };
	int left = 0;

	if (streams[i].from < 0 || ioctl(streams[i].from, FIONREAD, &left) < 0)
		return;
	while (left > 0 && streams[i].from >= 0)
		left -= (int)copy_chunk(i);
	if (streams[i].from >= 0 && poll(&end, 1, 0) > 0)
		copy_chunk(i);
}

static void read_back(const struct stream *stream)
{
	off_t end = stream->file < 0 ? 0 : lseek(stream->file, 0, SEEK_END);

	for (off_t at = end - stream->start > OUTPUT_KEPT ? end - OUTPUT_KEPT : stream->start; at < end;) {
		ssize_t got = pread(stream->file, room_for_chunk(), CHUNK, at);

		if (got <= 0)
			return;
		at += got;
		kept_len += (size_t)got;
	}
}

void relay_finish(void)
{
	bool was_cut = cut;

	for (int i = 0; i < 2; i++) {
		drain(i);
		read_back(&streams[i]);
	}
	/* The command has ended, so a reader that leaves now takes nothing from its result. */
	cut = was_cut;
	if ((streams[0].from < 0 && streams[1].from < 0) || fork() != 0)
		return;
	/* It must hold nothing open that the daemon would not. */
	for (int fd = 0; fd < 256; fd++)
		if (fd != streams[0].from && fd != streams[1].from &&
		    !(fd == STDOUT_FILENO && streams[0].from >= 0) &&
		    !(fd == STDERR_FILENO && streams[1].from >= 0))
			close(fd);
	for (int number = 1; number < NSIG; number++)
		signal(number, number == SIGHUP || number == SIGINT ? SIG_IGN : SIG_DFL);
	relay_until(-1);
	_exit(0);
}

bool relay_was_cut(void)
{
	return cut;
}

const char *relay_output(size_t *len)
{
	*len = kept_len > OUTPUT_KEPT ? OUTPUT_KEPT : kept_len;
	return kept + kept_len - *len;
}
