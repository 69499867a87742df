#include "base/path.h"

#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_join(scope *s, const char *dir, const char *name)
{
	buf path = { 0 };

	if (*name == '/' || !*dir)
		return name;
	buf_reserve(s, &path, strlen(dir) + strlen(name) + 1);
	buf_str(s, &path, dir);
	buf_str(s, &path, str_ends(dir, "/") ? "" : "/");
	buf_str(s, &path, name);
	return path.at;
}

const char *path_clean(scope *s, const char *path)
{
	char *out = scope_alloc(s, strlen(path) + 2);
	size_t root = *path == '/', floor = root, len = root;

	out[0] = '/';
	for (size_t part; (part = strcspn(path += strspn(path, "/"), "/")); path += part) {
		bool up = str_among_n(path, part, "..");

		if (up && len > floor) {
			while (len > floor && out[--len] != '/')
				;
		} else if (!str_among_n(path, part, ".") && !(up && root)) {
			if (len > root)
				out[len++] = '/';
			memcpy(out + len, path, part);
			len += part;
			floor = up ? len : floor;
		}
	}
	out[len] = '\0';
	return len ? out : ".";
}

const char *path_base(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

const char *path_parent(scope *s, const char *path)
{
	const char *slash = strrchr(path, '/');

	return !slash ? "." : slash == path ? "/" : str_part(s, path, (size_t)(slash - path));
}

const char *path_inside(const char *path, const char *dir)
{
	if (str_eq(dir, "."))
		return *path == '/' || str_eq(path, "..") || str_starts(path, "../") ? NULL : path;
	const char *rest = str_after(path, dir);

	if (!rest || !*rest)
		return rest ? "." : NULL;
	return str_eq(dir, "/") ? rest : *rest == '/' ? rest + 1 : NULL;
}

bool path_matches(const char *path, const char *pattern)
{
	size_t literal = strcspn(pattern, "*?[");

	if (strncmp(path, pattern, literal) != 0)
		return false;
	return path_inside(path, pattern) || (pattern[literal] && fnmatch(pattern, path, 0) == 0);
}

bool path_matches_any(const char *path, const strs *patterns)
{
	EACH(pattern, *patterns)
		if (path_matches(path, *pattern))
			return true;
	return false;
}

const char *path_real(scope *s, const char *path)
{
	char found[PATH_MAX];
	const char *rest = "";

	for (int links = 0; strlen(path) < PATH_MAX;) {
		if (realpath(path, found))
			return path_clean(s, path_join(s, found, rest));
		if (errno == ENOMEM)
			scope_out_of_memory(s);
		ssize_t len = readlink(path, found, sizeof(found));
		const char *parent = path_parent(s, path);

		if (len > 0 && links++ < 40) { /* A link to something that is not there yet. */
			path = path_join(s, parent, str_part(s, found, (size_t)len));
		} else if (!str_eq(parent, path)) {
			rest = path_join(s, path_base(path), rest);
			path = parent;
		} else {
			break;
		}
	}
	return path_clean(s, path_join(s, path, rest));
}

const char *path_expand_home(scope *s, const char *path)
{
	const char *home = getenv("HOME");

	return home && (str_eq(path, "~") || str_starts(path, "~/")) ? str_fmt(s, "%s%s", home, path + 1)
	                                                             : path;
}

static const char *in_user_folder(scope *s, const char *variable, const char *usual, const char *name)
{
	const char *chosen = getenv(variable), *home = getenv("HOME");

	if (chosen && *chosen)
		return path_join(s, chosen, name);
	return home && *home ? str_fmt(s, "%s/%s/%s", home, usual, name) : NULL;
}

const char *path_in_config(scope *s, const char *name)
{
	return in_user_folder(s, "XDG_CONFIG_HOME", ".config", name);
}

const char *path_in_state(scope *s, const char *name)
{
	return in_user_folder(s, "XDG_STATE_HOME", ".local/state", name);
}

static void drop_glob(void *found)
{
	globfree(found);
}

strs path_glob(scope *s, const char *dir, const char *pattern)
{
	glob_t *found = scope_hold(s, sizeof(*found), drop_glob);
	buf literal = { 0 };
	strs paths = { 0 };

	for (const char *at = dir; *at; at++) {
		buf_str(s, &literal, strchr("*?[\\", *at) ? "\\" : "");
		buf_char(s, &literal, *at);
	}
	if (glob(path_join(s, buf_text(&literal), pattern), 0, NULL, found) == GLOB_NOSPACE)
		scope_out_of_memory(s);
	for (size_t i = 0; i < found->gl_pathc; i++)
		PUSH(s, paths, str_copy(s, found->gl_pathv[i]));
	if (!paths.len)
		PUSH(s, paths, path_join(s, dir, pattern));
	return paths;
}

bool path_exists(const char *path)
{
	struct stat st;

	return lstat(path, &st) == 0;
}

bool path_is_dir(const char *path)
{
	struct stat st;

	return stat(path, &st) == 0 && S_ISDIR(st.st_mode);
}

bool path_finds_program(scope *s, const char *dir, const char *program)
{
	if (strchr(program, '/'))
		return access(path_join(s, dir, program), X_OK) == 0;
	strs folders = strs_split(s, getenv("PATH"), ":");

	EACH(folder, folders)
		if (access(path_join(s, path_join(s, dir, *folder), program), X_OK) == 0)
			return true;
	return false;
}
