#include "gate/gate.h"

#include "base/mask.h"

static bool has_policy(const struct site *site)
{
	return site && (site->stamp || site->policy->vanished || site->borrowed);
}

static struct site *site_of(struct gate *g, const struct repo *repo)
{
	EACH(site, g->sites)
		if (str_eq((*site)->repo->root, repo->root))
			return *site;
	struct site *site = site_open(g->s, repo, &g->who);

	if (!has_policy(site) && has_policy(g->home)) {
		site->policy = g->home->policy;
		site->borrowed = true;
	}
	PUSH(g->s, g->sites, site);
	return site;
}

struct site *gate_site(struct gate *g, const char *dir)
{
	enum { MOST_REMEMBERED = 64 };

	EACH(place, g->places)
		if (str_eq(place->dir, dir))
			return place->site;
	const struct repo *repo = site_repo(g->s, dir, &g->who);
	struct site *site = repo ? site_of(g, repo) : NULL;

	if (g->places.len < MOST_REMEMBERED)
		PUSH(g->s, g->places, (struct place){ dir, site });
	return site;
}

void gate_arrive(struct gate *g)
{
	g->who = (struct actor){ g->event.host, g->event.session, g->event.agent };
	g->decision = BW_ALLOW;
	g->home = g->event.session_dir ? gate_site(g, g->event.session_dir) : NULL;

	struct site *here = gate_site(g, g->event.cwd);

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

void gate_mishap(struct gate *g, const char *what)
{
	strs_add_once(g->s, &g->notices, str_fmt(g->s, "could not %s: %s.", what, g->s->message));
}

const char *gate_storable(scope *s, const char *text, size_t limit)
{
	return text ? str_clip(s, mask_text(s, text), limit) : NULL;
}
