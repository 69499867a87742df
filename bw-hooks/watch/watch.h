/*
 * The watcher is two programs. bw-watch starts the command and needs only libc, so that nothing of ours can
 * keep the command from running. It asks bw-hook-watch, the recorder, over a socket on that one's standard
 * input:
 *
 *   recorder -> watcher   one byte, a bw_watch_need; after BW_WATCH_REFUSE, the reason
 *   watcher -> recorder   a struct watch_end, then the end of the command's output
 */
#ifndef BW_WATCH_WATCH_H
#define BW_WATCH_WATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* A runner's summary is at the end of its output. This much of the end is kept. */
enum { OUTPUT_KEPT = 2 << 20 };

struct watch_end {
	int exit_code; /* Negative if the run proves nothing. */
	int output_len;
};

/* program.c */

/** The file that a shell would run for @p name, passing over our own links. NULL if there is none. */
const char *program_find(const char *name, const char *self);
/** Become that program. @p shell runs a script that has no `#!` line. */
_Noreturn void program_become(const char *file, char **argv, const char *shell);

/* relay.c: the command's output passes through us, unchanged, and its end is kept. */

/** Before the fork. */
void relay_open(void);
/** In the child, and in the parent. */
void relay_connect(void);
void relay_detach(void);
/** Copy until @p wake can be read. */
void relay_until(int wake);
/** After the command: copy what it left, and leave a process behind for any daemon that still writes. */
void relay_finish(void);
/** Whether the reader went away while the command ran. */
bool relay_was_cut(void);
const char *relay_output(size_t *len);

bool write_all(int fd, const char *bytes, size_t len);

#endif
