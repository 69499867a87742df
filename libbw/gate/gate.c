#include "gate/gate.h"

#include "base/mask.h"
#include "base/text.h"

static bool has_policy(const struct worktree *worktree)
{
	return worktree && (worktree->stamp || worktree->policy->vanished || worktree->borrowed);
}

static struct worktree *worktree_of(struct gate *g, const struct repo *repo)
{
	struct worktree *worktree = FIND(each, g->worktrees, str_eq(each->repo->root, repo->root));

	if (worktree)
		return worktree;
	worktree = worktree_open(g->s, repo, &g->who);

	if (!has_policy(worktree) && has_policy(g->home)) {
		worktree->policy = g->home->policy;
		worktree->borrowed = true;
	}
	PUSH(g->s, g->worktrees, worktree);
	return worktree;
}

struct worktree *gate_worktree(struct gate *g, const char *dir)
{
	enum { MOST_REMEMBERED = 64 };

	EACH(place, g->places)
		if (str_eq(place->dir, dir))
			return place->worktree;
	const struct repo *repo = worktree_repo(g->s, dir, &g->who);
	struct worktree *worktree = repo ? worktree_of(g, repo) : NULL;

	if (g->places.len < MOST_REMEMBERED)
		PUSH(g->s, g->places, (struct place){ dir, worktree });
	return worktree;
}

void gate_arrive(struct gate *g)
{
	g->who = (struct actor){ g->event.host, g->event.session, g->event.agent };
	g->decision = BW_ALLOW;
	g->home = g->event.session_dir ? gate_worktree(g, g->event.session_dir) : NULL;

	struct worktree *here = gate_worktree(g, g->event.cwd);

	g->home = here ? here : g->home;
}

void gate_tighten(struct gate *g, bw_decision decision, const char *reason)
{
	enum { MOST_REASONS = 8 };

	if (decision == BW_ALLOW || decision > g->decision)
		return;
	if (decision < g->decision)
		g->reasons = (strs){ 0 };
	g->decision = decision;
	if (g->reasons.len < MOST_REASONS)
		strs_add_once(g->s, &g->reasons, reason);
}

void gate_warn(struct gate *g, const char *what)
{
	strs_add_once(g->s, &g->notices, str_fmt(g->s, "could not %s: %s.", what, g->s->message));
}

const char *gate_storable(scope *s, const char *text, size_t limit)
{
	return text ? str_clip(s, mask_text(s, text), limit) : NULL;
}

const char *verdict_text(scope *s, const strs *parts)
{
	buf text = { 0 };

	EACH(part, *parts)
		buf_fmt(s, &text, "%s%s%s", text.len ? "\n" : "bw: ", *part, str_ends(*part, ".") ? "" : ".");
	return text.len ? text_printable(s, text.at, text.len, true) : NULL;
}
