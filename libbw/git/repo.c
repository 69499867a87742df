/* A plain hook may not start git, so this reads the few files that say where a repository is. */
#include "git/repo.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

struct repo *repo_at(scope *s, const char *root)
{
	const char *git_dir = path_join(s, root, ".git");
	struct stat st;

	if (stat(git_dir, &st) < 0)
		return NULL;
	if (!S_ISDIR(st.st_mode)) {
		const char *link = str_after(file_read_line(s, git_dir), "gitdir: ");

		if (!link)
			return NULL;
		git_dir = path_join(s, root, link);
	}
	if (!path_exists(path_join(s, git_dir, "HEAD")))
		return NULL;
	git_dir = path_real(s, git_dir);

	const char *common = file_read_line(s, path_join(s, git_dir, "commondir"));
	const char *shared = common ? path_real(s, path_join(s, git_dir, common)) : git_dir;

	return COPY(s, (struct repo){ root, git_dir, shared, path_join(s, shared, "better-workflows"),
	                              common ? text_valid(s, path_base(git_dir), strlen(path_base(git_dir)))
	                                     : "" });
}

struct repo *repo_find(scope *s, const char *dir)
{
	for (dir = path_real(s, dir);; dir = path_parent(s, dir)) {
		struct repo *repo = repo_at(s, dir);

		if (repo || str_eq(dir, path_parent(s, dir)))
			return repo;
	}
}

struct repo *repo_main(scope *s, const struct repo *repo)
{
	bool usual = *repo->worktree_name && str_eq(path_base(repo->common_dir), ".git");

	return usual ? repo_at(s, path_parent(s, repo->common_dir)) : NULL;
}

struct repo *repo_sibling(scope *s, const struct repo *repo, const char *worktree)
{
	if (!*worktree)
		return repo_main(s, repo);
	const char *dir = str_fmt(s, "%s/worktrees/%s", repo->common_dir, worktree);
	const char *link = file_read_line(s, path_join(s, dir, "gitdir"));

	return link ? repo_at(s, path_real(s, path_parent(s, path_join(s, dir, link)))) : NULL;
}

struct repo *repo_outer(scope *s, const struct repo *repo)
{
	return str_eq(repo->root, "/") ? NULL : repo_find(s, path_parent(s, repo->root));
}

static const char *object_id(const char *text)
{
	size_t len = text ? strspn(text, "0123456789abcdef") : 0;

	return (len == 40 || len == 64) && !text[len] ? text : NULL;
}

struct head repo_head(scope *s, const struct repo *repo)
{
	const char *text = file_read_line(s, path_join(s, repo->git_dir, "HEAD"));
	const char *ref = str_after(text, "ref: ");
	const char *commit = object_id(ref ? file_read_line(s, path_join(s, repo->common_dir, ref)) : text);

	/* A packed ref, a reftable and an unborn branch are git's to read. */
	if (str_eq(ref, "refs/heads/.invalid"))
		ref = git_ask(s, repo->root, LIST("symbolic-ref", "-q", "HEAD"));
	if (!commit)
		commit = git_ask(s, repo->root, LIST("rev-parse", "-q", "--verify", "HEAD"));
	return (struct head){ commit, str_after(ref, "refs/heads/") };
}

const char *git_committed(scope *s, const struct repo *repo, const char *path)
{
	return git_ask(s, repo->root, LIST("cat-file", "blob", str_fmt(s, "HEAD:%s", path)));
}
