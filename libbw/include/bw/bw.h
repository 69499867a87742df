/**
 * libbw: fresh evidence, at-most-once side effects and a policy for coding agents.
 *
 * These rules hold for every header unless a function says otherwise.
 *
 * Errors. A function that can fail returns 0 or a negative BW_E* code. Its last argument is an
 * optional bw_error **, set only on failure; release that with bw_error_free(). Outputs come
 * first, and a pointer among them is NULL after a failure. A refusal is an answer, never an error.
 *
 * Ownership. Arguments are borrowed for the length of the call. Release a handle with its own
 * _free() function and a `char **` output with bw_free(); all of those accept NULL. A
 * `const char *` from an accessor belongs to its handle. A handle made from a bw_repo may outlive it.
 *
 * JSON. A key that does not apply is null or left out; treat the two alike, and ignore unknown keys.
 *
 * Threads. Separate handles work from separate threads, and from separate processes; one handle
 * serves one thread at a time. A function that takes no handle may be called from any thread. A
 * callback runs in the caller's thread, before the call returns.
 *
 * The process. A call may read the environment, start a thread of its own, and start and wait for
 * programs such as git. While one is in flight, do not change the environment, ignore SIGCHLD or
 * reap children that you did not start.
 *
 * The library never prints, never exits and never changes the working directory.
 */
#ifndef BW_BW_H
#define BW_BW_H

#include <bw/effect.h>
#include <bw/error.h>
#include <bw/evidence.h>
#include <bw/gate.h>
#include <bw/ledger.h>
#include <bw/policy.h>
#include <bw/repo.h>
#include <bw/text.h>
#include <bw/undo.h>
#include <bw/watch.h>

BW_BEGIN_DECLS

/** The version of the library that is loaded, such as "0.2.0". Static. @since 0.1 */
BW_API const char *bw_version(void);

/** The real path of the running program, from which a front-end finds its own files. @since 0.1 */
BW_API int bw_program_path(char **path, bw_error **err);

BW_END_DECLS
#endif
