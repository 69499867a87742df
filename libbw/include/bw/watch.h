/**
 * Watching a command really run, from inside the agent's shell. docs/checks.md describes the prelude that
 * puts a watcher there. bw.h states the rules for errors, ownership and threads.
 */
#ifndef BW_WATCH_H
#define BW_WATCH_H

#include <bw/error.h>

BW_BEGIN_DECLS

/** How the folder ends that holds the watcher's links, which the prelude puts first on PATH. */
#define BW_WATCH_LINKS "bw/watch/bin"
/** How the path of the prelude ends, in any prefix. */
#define BW_WATCH_PRELUDE "/bw/prelude.sh"

typedef struct bw_watch bw_watch;

typedef enum {
	BW_WATCH_REFUSE = 0,  /**< It must not start; bw_watch_reason() says why. */
	BW_WATCH_NOTHING = 1, /**< Let it run. It is none of the gate's business. */
	BW_WATCH_EXIT = 2,    /**< Run it, and pass its exit code to bw_watch_end(). */
	BW_WATCH_OUTPUT = 3   /**< The same, with the end of its output. */
} bw_watch_need;

enum { BW_WATCH_CHECKS = 1, BW_WATCH_EFFECTS = 2 };

/**
 * A command is about to start in @p dir, with this process's environment. For a check, this notes the files.
 * A side effect is judged, and reserved on disk. If this fails, let the command run.
 * @param argv Ended by NULL, as the program will get it.
 * @param what BW_WATCH_CHECKS, BW_WATCH_EFFECTS or both.
 * @param pid  The process that will start the command and wait for it.
 * @since 0.2
 */
BW_API int bw_watch_begin(bw_watch **out, const char *const *argv, const char *dir, unsigned what, long pid,
                          bw_error **err);

/** @since 0.2 */
BW_API bw_watch_need bw_watch_needs(const bw_watch *watch);

/** NULL unless it is refused. Safe to print. @since 0.2 */
BW_API const char *bw_watch_reason(const bw_watch *watch);

/**
 * Record how it ended. Call it once.
 * @param exit_code Negative if a signal or a closed pipe ended it: that proves nothing.
 * @param output    What it wrote to both streams, or the end of that.
 * @since 0.2
 */
BW_API int bw_watch_end(bw_watch *watch, int exit_code, const char *output, size_t len, bw_error **err);

/** @since 0.2 */
BW_API void bw_watch_free(bw_watch *watch);

/** The file that a host's shell sources before each command. BW_ENOTFOUND if it is not installed. @since 0.2
 */
BW_API int bw_watch_prelude(char **path, bw_error **err);

BW_END_DECLS
#endif
