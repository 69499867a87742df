#ifndef BW_BASE_PATH_H
#define BW_BASE_PATH_H

#include "base/str.h"

/** @p name from @p dir, as written. An absolute @p name stands alone. */
const char *path_join(scope *s, const char *dir, const char *name);
/** Without `.`, `..` or repeated slashes, by text alone. Nothing left is ".". */
const char *path_clean(scope *s, const char *path);
const char *path_base(const char *path);
const char *path_parent(scope *s, const char *path);
/** @p path relative to @p dir, "." if they are equal, or NULL if it is not inside. Both are clean. */
const char *path_inside(const char *path, const char *dir);
/** Whether @p path is @p pattern, lies below it, or matches it as a git pathspec with wildcards. */
bool path_matches(const char *path, const char *pattern);
bool path_matches_any(const char *path, const strs *patterns);

/** Absolute, with every symbolic link resolved, even where the end does not exist yet. */
const char *path_real(scope *s, const char *path);
/** With a leading `~` replaced by the home directory. */
const char *path_expand_home(scope *s, const char *path);
/** @p name in the user's XDG configuration folder, or NULL if there is no home. */
const char *path_in_config(scope *s, const char *name);
/** The same in the user's XDG state folder. */
const char *path_in_state(scope *s, const char *name);
/** The paths that a shell in @p dir makes of @p pattern: the pattern itself if nothing matches. */
strs path_glob(scope *s, const char *dir, const char *pattern);
bool path_exists(const char *path);
bool path_is_dir(const char *path);
/** Whether a shell in @p dir would find @p program. */
bool path_finds_program(scope *s, const char *dir, const char *program);

#endif
