#include "gate/tool_call.h"

#include "base/path.h"

/* A line of thousands of `cd`s must not cost a repository search for each. */
enum { MOST_PLACES = 48, MOST_FINDS = 64 };

const char *call_dir(const struct gate *g, const char *dir)
{
	if (!dir || str_eq(dir, "."))
		return dir ? g->event.cwd : NULL;
	return path_clean(g->s, path_join(g->s, g->event.cwd, path_expand_home(g->s, dir)));
}

static const char *alias(scope *s, const char *dir, const char *name, void *arg)
{
	const struct gate *g = arg;

	dir = call_dir(g, dir);
	return git_alias(s, dir && path_is_dir(dir) ? dir : g->event.cwd, name);
}

static struct line read_under(struct gate *g, const struct policy *policy, const struct tool_call *c)
{
	const bw_event *event = &g->event;

	if (event->tool == BW_TOOL_SHELL)
		return line_read(g->s, policy, c->text,
		                 event->command_len ? event->command_len : strlen(c->text), alias, g);
	if (event->tool == BW_TOOL_OTHER)
		return line_of_tool(g->s, policy, c->text, event->input, alias, g);
	return (struct line){ 0 };
}

static struct worktree *worktree_at(struct gate *g, const char *dir)
{
	struct worktree *worktree = dir ? gate_worktree(g, call_dir(g, dir)) : NULL;

	g->home = g->home ? g->home : worktree;
	return worktree ? worktree : g->home;
}

/* A command that acts on another repository is what that repository's policy says it is. */
static void reread_elsewhere(struct gate *g, struct tool_call *c, const struct policy *first)
{
	const struct policy *last = first;
	struct line other = c->line;
	size_t rereads = 0, most_held = g->s->held + LINE_ROOM / 4;

	for (size_t i = 0; i < c->line.steps.len && g->places.len < MOST_PLACES; i++) {
		const struct step *step = c->line.steps.at[i];
		const struct worktree *worktree = worktree_at(g, step->actions.len  ? step->actions.at->dir
		                                                 : step->checks.len ? step->checks.at->dir
		                                                                    : step->place.dir);

		if (!worktree || worktree->policy == first)
			continue;
		if (worktree->policy != last && (++rereads > MOST_PLACES || g->s->held > most_held))
			c->line.over_limit = "it moves between repositories too often";
		else if (worktree->policy != last && !c->line.thinned)
			other = read_under(g, last = worktree->policy, c);
		/* Each policy thins a line in its own way, so the steps would not pair up. */
		if (c->line.thinned || other.thinned || other.over_limit) {
			c->line.over_limit = "it holds over 1,000 commands, and acts on another repository";
			return;
		}
		if (i < other.steps.len)
			c->line.steps.at[i] = other.steps.at[i];
	}
}

static bool writes_worktree(const struct gate *g, const struct step *step, const struct worktree *worktree)
{
	EACH(written, step->writes) {
		const char *path = written->path.text;

		if (*path != '/' || written->path.dynamic ||
		    path_inside(path_real(g->s, path), worktree->repo->root))
			return true;
	}
	return step->may_write;
}

/* A script mostly checks the copy of the project that it lies in, wherever it is started. */
static bool is_foreign(const struct gate *g, const char *script, const char *dir,
                       const struct worktree *worktree)
{
	const char *path = path_clean(g->s, path_join(g->s, dir, path_expand_home(g->s, script)));

	return !path_inside(path, worktree->repo->root) &&
	       !path_inside(path_real(g->s, path), worktree->repo->root);
}

/* @p writes is kept from one check to the next, and holds for the worktree of the last. */
static void add_run(struct gate *g, struct tool_call *c, size_t index, const struct check *check,
                    bool *writes)
{
	scope *s = g->s;
	struct proposed_run run = { worktree_at(g, check->dir), index, check, .kind = check->kind };
	const char *dir = check->dir ? path_real(s, call_dir(g, check->dir)) : NULL;
	const struct repo *own = dir ? repo_find(s, dir) : NULL;

	if (!run.worktree || run.worktree->borrowed)
		return;
	if (own && str_eq(own->root, run.worktree->repo->root) &&
	    !(check->script && is_foreign(g, check->script, dir, run.worktree)))
		run.dir = path_inside(dir, own->root);
	for (size_t i = 0; (!c->runs.len || LAST(c->runs).worktree != run.worktree) && i < c->line.steps.len;
	     i++)
		writes[i] = writes_worktree(g, c->line.steps.at[i], run.worktree);
	/* The watcher has the exit code of the very shell that the check is nested in. */
	c->line.steps.at[index]->nested &= !g->watching;
	run.excluded = proof_exclusion(&c->line, index, check, run.dir, writes);
	PUSH(s, c->runs, run);
}

static void visit_folder(struct gate *g, const struct written *written)
{
	uint64_t mark = scope_mark(g->s);
	size_t known = g->places.len;

	if (!written->dir || known >= MOST_PLACES || str_starts(written->path.text, "/dev/"))
		return;
	worktree_at(g, path_parent(g->s, path_join(g->s, written->dir, written->path.text)));
	if (g->places.len == known)
		scope_rewind(g->s, mark);
}

struct tool_call *call_read(struct gate *g)
{
	scope *s = g->s;
	struct tool_call *c = NEW(s, struct tool_call);
	const struct policy *policy = g->home ? g->home->policy : policy_default(s);

	c->text = str_or(g->event.tool == BW_TOOL_SHELL ? g->event.command : g->event.tool_name, "");
	c->line = read_under(g, policy, c);
	for (const char *const *path = g->event.paths; path && *path; path++) {
		PUSH(s, c->written, call_dir(g, *path));
		worktree_at(g, path_parent(s, LAST(c->written)));
	}
	reread_elsewhere(g, c, policy);
	if (!g->watching)
		call_add_script_steps(g, c, policy);
	EACH(step, c->line.steps)
		EACH(written, (*step)->writes)
			visit_folder(g, written);
	c->steps = scope_alloc(s, c->line.steps.len * sizeof(*c->steps));

	bool *writes = scope_alloc(s, c->line.steps.len * sizeof(*writes));

	for (size_t i = 0; g->home && i < c->line.steps.len; i++) {
		const struct step *step = c->line.steps.at[i];

		EACH(action, step->actions)
			if (c->actions.len < MOST_FINDS)
				PUSH(s, c->actions,
				     (struct proposed_action){ worktree_at(g, action->dir), i, action });
			else
				c->line.over_limit = "it holds more than 64 side effects";
		EACH(check, step->checks)
			if (c->runs.len < MOST_FINDS)
				add_run(g, c, i, check, writes);
	}
	return c;
}
