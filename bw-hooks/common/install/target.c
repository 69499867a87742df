/* Where a host keeps its settings, and how they are changed and kept out of commits. */
#include "base/child.h"
#include "base/file.h"
#include "base/path.h"
#include "base/platform.h"
#include "install/install.h"

#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

/* The first newline ends a last line that may lack one. */
#define EXCLUSION "\n# Added by bw install\n/%s\n"

enum { LONGEST_FILE = 4 << 20, GIT_TIMEOUT_MS = 60000 };

const struct installer *installer_of(const struct host *host)
{
	size_t at = 0;

	while (hosts[at] != host)
		at++;
	return installers[at];
}

struct install_target *target_at(scope *s, const struct install_target *t, bool user)
{
	struct install_target *copy = memcpy(NEW(s, struct install_target), t, sizeof(*t));

	copy->user = user;
	copy->tracked &= !user;
	copy->shared &= !user;
	return copy;
}

struct install_target *target_for(scope *s, const struct install_target *t, const struct host *host)
{
	struct install_target *copy = target_at(s, t, t->user);

	copy->host = host;
	if (t->repo && host->reads_main_worktree && str_ends(bw_repo_git_dir(t->repo), "/.git"))
		copy->root = path_parent(s, bw_repo_git_dir(t->repo));
	else if (t->repo)
		copy->root = bw_repo_root(t->repo);
	return copy;
}

void target_tell(scope *s, const struct install_target *t, enum tone tone, const char *format, ...)
{
	buf text = { 0 };
	va_list args;

	va_start(args, format);
	buf_vfmt(s, &text, format, args);
	va_end(args);
	t->tell(tone, buf_text(&text));
}

const char *user_path(scope *s, const struct host *host, const char *name)
{
	const char *moved = host_moved_folder(s, host), *home = getenv("HOME");

	EACH_FILE(each, host->files)
		if (str_eq(each->path, name) && host_moved_file(s, host, each))
			return host_moved_file(s, host, each);
	if (moved)
		return path_join(s, moved, name);
	const struct passwd *account = home && *home ? NULL : getpwuid(getuid());

	return str_fmt(s, "%s/%s/%s", account ? account->pw_dir : str_or(home, ""), host->user_folder, name);
}

const char *target_path(scope *s, const struct install_target *t, const char *name)
{
	return t->user ? user_path(s, t->host, name) : str_fmt(s, "%s/%s/%s", t->root, t->host->folder, name);
}

int target_remove(scope *s, const struct install_target *t, const char *name)
{
	const char *path = target_path(s, t, name);

	if (unlink(path))
		return fail_errno(s, "remove", path);
	for (size_t folders = strs_split(s, name, "/").len; folders; folders--)
		if (rmdir(path = path_parent(s, path)))
			break;
	return 0;
}

static bool git_agrees(scope *s, const char *root, const char *command, const char *flag, const char *path)
{
	struct child git = { LIST("git", command, flag, "--", path), root, .timeout_ms = GIT_TIMEOUT_MS };

	return child_run(s, &git) == 0 && git.status == 0;
}

bool target_tracks(scope *s, const struct install_target *t, const char *name)
{
	const char *path = target_path(s, t, name);

	return !t->user && (git_agrees(s, t->root, "ls-files", "--error-unmatch", path) ||
	                    git_agrees(s, t->root, "ls-files", "--error-unmatch", path_real(s, path)));
}

static int append(scope *s, const char *path, const char *text)
{
	file *f = file_slot(s, path);

	TRY(dir_make(s, path_parent(s, path), 0777));
	f->fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
	return f->fd < 0 ? fail_errno(s, "write", path) : file_write(s, f, text, strlen(text));
}

int target_exclude(scope *s, const struct install_target *t, const char *name)
{
	const char *path = path_join(s, t->host->folder, name);

	if (t->user || git_agrees(s, t->root, "check-ignore", "--quiet", path))
		return 0;
	if (append(s, path_join(s, bw_repo_git_dir(t->repo), "info/exclude"), str_fmt(s, EXCLUSION, path)))
		return fail(s, BW_EIO, "%s. Take care not to commit %s.", s->message, path);
	if (!git_agrees(s, t->root, "check-ignore", "--quiet", path))
		target_tell(s, t, TELL_PROBLEM,
		            "a .gitignore file brings %s back in. Take care not to commit it.", path);
	return 0;
}

void target_include(scope *s, const struct install_target *t, const char *name)
{
	if (t->user)
		return;
	const char *git_dir = bw_repo_git_dir(t->repo), *exclude = path_join(s, git_dir, "info/exclude"),
	           *text;
	const char *path = path_join(s, t->host->folder, name), *ours = str_fmt(s, EXCLUSION, path);
	const char *at = read_text(&text, s, exclude) ? NULL : strstr(text, ours);

	if (!at)
		return;
	const char *rest = at + strlen(ours), *joint = *rest && *rest != '\n' ? "\n" : "";

	/* Every worktree shares this file, and another may still need the line. */
	if (path_exists(path_join(s, git_dir, "worktrees")) ||
	    write_text(s, exclude, str_fmt(s, "%.*s%s%s", (int)(at - text), text, joint, rest)))
		target_tell(s, t, TELL_PROBLEM, "%s still makes git ignore %s.", exclude, path);
}

int read_text(const char **out, scope *s, const char *path)
{
	buf text;
	int code = file_read(&text, s, path, LONGEST_FILE);

	if (!code && strlen(buf_text(&text)) < text.len)
		code = fail(s, BW_EIO, "it is not UTF-8 text");
	*out = code ? "" : buf_text(&text);
	return code == BW_ENOTFOUND ? 0 : code;
}

int write_text(scope *s, const char *path, const char *text)
{
	const char *real = path_real(s, path);

	if (path_exists(real) && access(real, W_OK))
		return fail_errno(s, "write", path);
	TRY(dir_make(s, path_parent(s, real), 0777));
	return file_replace(s, real, text, strlen(text), FILE_SYNC | FILE_SHARED);
}

/* @p folder is absolute, or relative to the folder of the executable. */
static int installed(const char **out, scope *s, const char *folder, const char *name)
{
	const char *self = platform_program(s);

	if (!self)
		return fail_errno(s, "find", "bw's own executable");
	*out = path_real(s, path_join(s, path_join(s, path_parent(s, self), folder), name));
	return path_exists(*out) ? 0 : fail(s, BW_ENOTFOUND, "cannot find %s. Install bw again.", *out);
}

int installed_hook(const char **out, scope *s, const char *name)
{
	return installed(out, s, BW_LIBEXEC_DIR, name);
}

int installed_data(const char **out, scope *s, const char *name)
{
	return installed(out, s, BW_SHARE_DIR, name);
}
