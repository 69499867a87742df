#include "base/child.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/platform.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3, MOST_OUTPUT = 256 << 20 };

/* The child leads its own session, so this also ends the ssh or helper that it started. */
static void drop_process(void *slot)
{
	pid_t pid = *(pid_t *)slot;

	if (pid <= 0)
		return;
	kill(-pid, SIGKILL);
	while (waitpid(pid, NULL, 0) < 0 && errno == EINTR)
		;
}

static bool overridden(const char *entry, const char *const *changes)
{
	for (; changes && *changes; changes++) {
		size_t len = strcspn(*changes, "=");

		if (strncmp(entry, *changes, len) == 0 && entry[len] == '=')
			return true;
	}
	return false;
}

static strs environment(scope *s, const char *const *changes)
{
	strs env = { .at = scope_alloc(s, sizeof(char *)) };

	for (char **entry = platform_environment(); entry && *entry; entry++)
		if (!overridden(*entry, changes))
			PUSH(s, env, *entry);
	for (; changes && *changes; changes++)
		if (strchr(*changes, '=') && !overridden(*changes, changes + 1))
			PUSH(s, env, *changes);
	return env;
}

/* Returns an errno value. */
static int spawn(pid_t *pid, const struct child *child, file *const theirs[STREAMS], const strs *env)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t none, all;
	int why = posix_spawn_file_actions_init(&actions);

	if (why)
		return why;
	if ((why = posix_spawnattr_init(&attributes))) {
		posix_spawn_file_actions_destroy(&actions);
		return why;
	}
	sigemptyset(&none);
	sigfillset(&all);
	sigdelset(&all, SIGXFSZ); /* If we ignore it, a size limit is an error message from the child too. */
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setsigdefault(&attributes, &all);
	posix_spawnattr_setflags(&attributes,
	                         PLATFORM_SPAWN_FLAGS | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
	for (int i = 0; i < STREAMS && !why; i++)
		why = posix_spawn_file_actions_adddup2(&actions, theirs[i]->fd, i);
	if (!why && child->dir)
		why = posix_spawn_file_actions_addchdir_np(&actions, child->dir);
	if (!why)
		why = posix_spawnp(pid, child->argv[0], &actions, &attributes, (char *const *)child->argv,
		                   (char *const *)env->at);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return why;
}

static int start(pid_t *pid, file *ours[STREAMS], scope *s, const struct child *child)
{
	strs env = environment(s, child->env);
	const char *name = child->argv[0];
	file *theirs[STREAMS];

	for (int i = 0; i < STREAMS; i++) {
		ours[i] = file_slot(s, name);
		theirs[i] = file_slot(s, name);
	}
	for (int i = 0; i < STREAMS; i++) {
		int ends[2];

		if (platform_pipe(ends) < 0)
			return fail_errno(s, "run", name);
		ours[i]->fd = ends[i == STDIN_FILENO];
		theirs[i]->fd = ends[i != STDIN_FILENO];
		fcntl(ours[i]->fd, F_SETFL, O_NONBLOCK);
	}
	int why = spawn(pid, child, theirs, &env);

	/* We keep both ends of its input, so that a child which stops reading cannot raise SIGPIPE here. */
	for (int i = STDOUT_FILENO; i < STREAMS; i++)
		scope_release(s, theirs[i]);
	if (!why)
		return 0;
	*pid = 0;
	if (why == ENOMEM)
		scope_out_of_memory(s);
	if (why == ENOENT && child->dir && !path_is_dir(child->dir))
		return fail(s, BW_EPROGRAM, "cannot run %s: the directory %s is gone", name, child->dir);
	if (why == ENOENT)
		return fail(s, BW_EPROGRAM, "%s is not on PATH; install it", name);
	return fail(s, BW_EPROGRAM, "cannot run %s: %s", name, strerror(why));
}

static void shut(file *stream)
{
	close(stream->fd);
	stream->fd = -1;
}

static int feed(scope *s, file *stream, const buf *input, size_t *sent)
{
	ssize_t put = write(stream->fd, input->at + *sent, input->len - *sent);

	*sent += put > 0 ? (size_t)put : 0;
	return put < 0 && errno != EAGAIN && errno != EINTR ? fail_errno(s, "write to", stream->path) : 0;
}

static void drain(scope *s, file *stream, buf *into)
{
	char bytes[1 << 16];
	ssize_t got = read(stream->fd, bytes, sizeof(bytes));

	if (got > 0)
		buf_add(s, into, bytes, (size_t)got);
	else if (got == 0 || (errno != EAGAIN && errno != EINTR))
		shut(stream);
}

static bool awaits_answer(const struct child *child)
{
	const char *answer =
	        child->input_open_until ? strstr(buf_text(&child->out), child->input_open_until) : "\n";

	return !answer || !strchr(answer, '\n');
}

/* Move what is ready on the streams. Gives 1 if anything was. */
static int exchange(scope *s, struct child *child, file *ours[STREAMS], size_t *sent, int wait_ms)
{
	bool unsent = child->input && *sent < child->input->len;

	if (!unsent && ours[0]->fd >= 0 && !awaits_answer(child))
		shut(ours[0]);
	struct pollfd ready[STREAMS] = { { unsent ? ours[0]->fd : -1, POLLOUT },
		                         { ours[1]->fd, POLLIN },
		                         { ours[2]->fd, POLLIN } };
	int count = poll(ready, STREAMS, wait_ms);

	if (count > 0 && ready[0].revents && unsent)
		TRY(feed(s, ours[0], child->input, sent));
	if (count > 0 && ready[1].revents)
		drain(s, ours[1], &child->out);
	if (count > 0 && ready[2].revents)
		drain(s, ours[2], &child->err);
	return count != 0;
}

static int follow(scope *s, struct child *child, pid_t *pid, file *ours[STREAMS])
{
	int64_t deadline = clock_deadline(s, child->asks_remote ? clock_patience(s, child->timeout_ms)
	                                                        : child->timeout_ms);
	size_t sent = 0;
	int status = 0;

	/* The end of the process decides, not the end of its output: a daemon that it left may hold that
	 * open. */
	for (;;) {
		pid_t ended = *pid ? waitpid(*pid, &status, WNOHANG) : 0;
		bool open = ours[1]->fd >= 0 || ours[2]->fd >= 0;

		if (ended)
			*pid = 0;
		if (ended < 0)
			return fail_errno(s, "wait for", child->argv[0]);
		int moved = exchange(s, child, ours, &sent, !*pid ? 0 : open ? 50 : 1);

		TRY(moved);
		if (!moved && !*pid)
			break;
		if (child->out.len + child->err.len > MOST_OUTPUT)
			return fail(s, BW_ELIMIT, "%s printed more than %d MiB", child->argv[0],
			            MOST_OUTPUT >> 20);
		if (clock_ticks() > deadline)
			return fail(s, BW_ETIMEOUT, "%s gave no answer in time", child->argv[0]);
	}
	child->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	return 0;
}

int child_run(scope *s, struct child *child)
{
	file *ours[STREAMS];

	child->out = child->err = (buf){ 0 };
	child->status = -1;
	buf_reserve(s, &child->out, 0);
	buf_reserve(s, &child->err, 0);

	uint64_t mark = scope_mark(s);
	pid_t *pid = scope_hold(s, sizeof(*pid), drop_process);
	int64_t began = clock_ticks();
	int code = start(pid, ours, s, child);

	if (!code)
		code = follow(s, child, pid, ours);
	if (child->asks_remote) {
		s->waited += clock_ticks() - began;
		s->waited_in_vain |= code == BW_ETIMEOUT && clock_ticks() - began > 4 * (int64_t)SECOND;
	}
	scope_rewind(s, mark);
	return code;
}

const char *child_complaint(scope *s, const struct child *child)
{
	strs lines = strs_split(s, buf_text(&child->err), "\r\n");

	EACH(line, lines)
		if (!str_starts(*line, "warning") && !str_starts(*line, "hint") &&
		    !str_starts(*line, "npm warn"))
			return str_clip(s, *line, 300);
	return str_fmt(s, "exit code %d", child->status);
}
