/* The files and commands that are the person's. A command is judged by the paths that it writes. */
#include "base/path.h"
#include "gate/tool_call.h"
#include "rules/guarded_paths.h"

enum { MOST_LOOKED_UP = 2000 };

static bool is_protected(const struct worktree *worktree, const char *real, bool removes)
{
	const char *path = path_inside(real, worktree->repo->root);

	return path && FIND(pattern, worktree->policy->protect,
	                    path_matches(path, pattern) ||
	                            (removes && (str_eq(path, ".") || path_inside(pattern, path))));
}

/* Every answer is a constant. */
static const char *what_is_at(const struct gate *g, const char *path, bool removes)
{
	scope *s = g->s;
	uint64_t mark = scope_mark(s);
	const char *real = path_real(s, path), *what = str_or(guarded_name(path), guarded_name(real));

	EACH_OF(worktree, g->worktrees) {
		const char *source = worktree->policy->source;

		if (!what && (guarded_is_hit(real, worktree->repo->state_dir, removes) ||
		              (strstr(real, "/bw-") && spool_holds(s, worktree->repo, real))))
			what = "bw's ledger";
		if (!what && *source == '/' && guarded_is_hit(real, path_real(s, source), removes))
			what = "the policy";
		if (!what && is_protected(worktree, real, removes))
			what = "a path that the policy protects";
	}
	for (const char *const *own = g->event.guarded; !what && own && *own; own++)
		if (guarded_is_hit(real, path_real(s, *own), removes))
			what = "a part of bw's hooks";
	what = what ? what : guarded_place(s, real, removes, g->home->repo->root);
	scope_rewind(s, mark);
	return what;
}

static void refuse_write(scope *s, facts *known, const char *path, const char *what)
{
	if (what)
		PUSH(s, *known, (struct fact){ FACT_GUARDED_PATH, path, what });
}

static void guard_written(struct gate *g, struct tool_call *c, facts *known, const struct written *written)
{
	scope *s = g->s;
	uint64_t mark = scope_mark(s);
	const char *text = written->path.home ? path_expand_home(s, written->path.text) : written->path.text;
	const char *dir = *text == '/' ? "/" : call_dir(g, written->dir);

	if (str_starts(text, "/dev/") && !str_starts(text, "/dev/shm/"))
		return;
	if (written->swept) {
		if (dir && what_is_at(g, path_join(s, dir, text), true))
			PUSH(s, *known, (struct fact){ FACT_SWEEPS_GUARDED_PATH, text });
		return;
	}
	if (!dir || written->path.dynamic || c->written.len >= MOST_LOOKED_UP) {
		const char *what = guarded_name(path_clean(s, path_join(s, str_or(dir, "."), text)));

		if (what)
			refuse_write(s, known, text, what);
		else
			scope_rewind(s, mark);
		return;
	}
	strs paths = { 0 };

	if (written->path.glob)
		paths = path_glob(s, dir, text);
	else
		PUSH(s, paths, path_join(s, dir, text));
	EACH(path, paths) {
		PUSH(s, c->written, path_clean(s, *path));
		refuse_write(s, known, text, what_is_at(g, *path, written->removes));
	}
}

void call_guard(struct gate *g, struct tool_call *c)
{
	EACH(path, c->written)
		refuse_write(g->s, &c->whole, *path, what_is_at(g, *path, false));
	for (size_t i = 0; i < c->line.steps.len; i++) {
		const struct step *step = c->line.steps.at[i];

		if (step->forbidden)
			PUSH(g->s, c->steps[i], (struct fact){ FACT_PERSONS_COMMAND, step->forbidden });
		EACH(written, step->writes)
			guard_written(g, c, &c->steps[i], written);
	}
}
