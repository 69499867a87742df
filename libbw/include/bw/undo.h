/** Bringing back work that a command destroyed. bw.h states the rules for errors, ownership and threads. */
#ifndef BW_UNDO_H
#define BW_UNDO_H

#include <bw/repo.h>

BW_BEGIN_DECLS

/**
 * The restore points of this worktree and of removed ones, the newest first, as JSON. `paths` are its files,
 * branches and stashes; `lost` are those that were the person's, are nowhere else and are not back yet.
 * `ended` is false if the end of the call was never reported.
 *
 *     { points: [{ id, at, host, session, root, command, ended, paths: [TEXT], lost: [TEXT] }] }
 * @since 0.2
 */
BW_API int bw_undo_list(char **json, bw_repo *repo, bw_error **err);

/**
 * Put back what a restore point holds. `savedAs` is the new point that holds what this replaced.
 *
 *     { point, command, restored: [TEXT], savedAs }
 * @param id    An id or a prefix. NULL picks the latest loss, or the latest point that holds one of @p paths.
 * @param paths Files or folders, absolute or from the worktree's root, ended by NULL. NULL stands for all.
 * @param force Non-zero replaces newer work too. Only a person may ask for that.
 * @return 0; BW_ENOTFOUND; or BW_EREFUSED, with nothing changed, if something is in the way.
 * @since 0.2
 */
BW_API int bw_undo(char **json, bw_repo *repo, const char *id, const char *const *paths, int force,
                   bw_error **err);

BW_END_DECLS
#endif
