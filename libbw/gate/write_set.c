/* Which worktrees a call may write, so that a session answers for those and for no other. */
#include "base/path.h"
#include "gate/tool_call.h"

/* Past this many paths, a call is taken to write everywhere. */
enum { MOST_LOOKED_UP = 256 };

struct write_search {
	const struct gate *g;
	const struct repo *repo;
	size_t looked_up;
};

static bool in_sibling(const struct write_search *r, const char *path)
{
	const struct repo *own = repo_find(r->g->s, path);

	return own && str_eq(own->common_dir, r->repo->common_dir) && !str_eq(own->root, r->repo->root);
}

static bool path_is_ours(struct write_search *r, const char *dir, const struct sh_word *word)
{
	scope *s = r->g->s;

	if (++r->looked_up > MOST_LOOKED_UP)
		return true;
	const char *path = path_join(s, dir, path_expand_home(s, word->text)), *real = path_real(s, path);

	if (path_inside(r->repo->root, real))
		return true;
	/* Removing a link changes the folder that holds it, wherever it points. */
	if (!path_inside(real, r->repo->root))
		real = path_real(s, path_parent(s, path_clean(s, path)));
	return path_inside(real, r->repo->root) && !in_sibling(r, real);
}

/* A program that we do not know may write anywhere, but one in another worktree keeps to that and to what it
 * names. */
static bool step_writes_ours(struct write_search *r, const struct step *step)
{
	const char *dir = call_dir(r->g, step->place.dir);
	bool unnamed = step->may_write;

	EACH(written, step->writes) {
		const char *from = *written->path.text == '/' ? "/" : call_dir(r->g, written->dir);

		if (!from || written->path.dynamic || written->path.glob)
			unnamed = true;
		else if (path_is_ours(r, from, &written->path))
			return true;
	}
	if (!unnamed)
		return false;
	if (!dir || step->elsewhere || ++r->looked_up > MOST_LOOKED_UP || !in_sibling(r, dir))
		return true;
	EACH(word, step->words)
		if (path_is_ours(r, dir, word))
			return true;
	return false;
}

bool call_writes(const struct gate *g, const struct tool_call *c, const struct worktree *worktree)
{
	struct write_search r = { g, worktree->repo };

	if (g->decision == BW_DENY)
		return false;
	if (c->line.opaque)
		return true;
	for (const char *const *path = g->event.paths; path && *path; path++)
		if (g->event.tool == BW_TOOL_EDIT &&
		    path_is_ours(&r, g->event.cwd, &(struct sh_word){ .text = *path }))
			return true;
	return FIND(step, c->line.steps, step_writes(step) && step_writes_ours(&r, step));
}
