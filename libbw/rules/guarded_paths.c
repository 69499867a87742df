#include "rules/guarded_paths.h"

#include "base/host.h"
#include "base/path.h"

#include <stdlib.h>
#include <strings.h>

/* Relative to a worktree or a home directory. */
static const struct host_file own_files[] = {
	{ ".better-workflows", "the policy" },
	{ ".git/better-workflows", "bw's ledger" },
	{ ".local/state/bw/watch", "what the agent's shell starts with" },
	{ ".config/bw/keys", "the person's signing key" },
	{ 0 },
};

/* What follows the whole components @p start in @p path, or NULL. */
static const char *below(const char *path, const char *start)
{
	size_t len = strlen(start);

	/* The usual file system of macOS ignores letter case. zig's strncasecmp() misreads a length of 0. */
	if (!path || (len && strncasecmp(path, start, len) != 0) || (path[len] && path[len] != '/'))
		return NULL;
	return path + len + (path[len] == '/');
}

/* The same for a path that starts with `$NAME` or `${NAME}`, which only the shell can fill in. */
static const char *below_variable(const char *path, const char *name)
{
	const char *rest = name ? str_after(str_or(str_after(path, "${"), str_after(path, "$")), name) : NULL;

	return below(str_or(str_after(rest, "}"), rest), "");
}

static const char *listed_as(const char *path, const struct host_file *files)
{
	EACH_FILE(file, files)
		if (below(path, file->path))
			return file->what;
	return NULL;
}

const char *guarded_name(const char *path)
{
	const char *what = NULL;

	for (const char *part = path; part && !what; part = strchr(part, '/'), part += part != NULL) {
		if (*part != '.' && *part != '$')
			continue;
		what = listed_as(part, own_files);
		EACH_HOST(host) {
			what = str_or(what, listed_as(below(part, host->folder), host->files));
			what = str_or(what, listed_as(below(part, host->user_folder), host->files));
			what = str_or(what,
			              listed_as(below_variable(part, host->user_variable), host->files));
			EACH_FILE(file, host->files)
				what = below_variable(part, file->variable) ? file->what : what;
		}
	}
	return what;
}

bool guarded_is_hit(const char *path, const char *guarded, bool removes)
{
	return path_inside(path, guarded) || (removes && path_inside(guarded, path) && path_exists(guarded));
}

static bool is_installed_part(scope *s, const char *path, bool removes)
{
#ifdef BW_SELF_CONTAINED
	/* Here bw is the same file as the hooks. */
	const char *const *parts = LIST(install_hooks_dir, install_share_dir, "bin/bw");
#else
	const char *const *parts = LIST(install_hooks_dir, install_share_dir);
#endif

	for (; *parts; parts++) {
		const char *installed = installed_file(s, ".", *parts);

		if (installed && guarded_is_hit(path, installed, removes))
			return true;
	}
	return false;
}

static const char *removed_with(scope *s, const char *path, const char *folder, const struct host_file *files)
{
	EACH_FILE(file, files)
		if (guarded_is_hit(path, path_join(s, folder, file->path), true))
			return file->what;
	return NULL;
}

static const char *removed_under(scope *s, const char *path, const char *top)
{
	if (!top)
		return NULL;
	const char *what = removed_with(s, path, top, own_files);

	EACH_HOST(host) {
		what = str_or(what, removed_with(s, path, path_join(s, top, host->folder), host->files));
		what = str_or(what, removed_with(s, path, path_join(s, top, host->user_folder), host->files));
	}
	return what;
}

const char *guarded_place(scope *s, const char *path, bool removes, const char *root)
{
	if (is_installed_part(s, path, removes))
		return "a part of bw's hooks";
	EACH_HOST(host)
		EACH_FILE(file, host->files) {
			const char *moved = host_moved_file(s, host, file);

			if (moved && guarded_is_hit(path, path_real(s, moved), removes))
				return file->what;
		}
	return removes ? str_or(removed_under(s, path, root), removed_under(s, path, getenv("HOME"))) : NULL;
}
