/* The facts about a side effect that is proposed. */
#include "base/clock.h"
#include "base/mask.h"
#include "base/path.h"

#include "gate/actions.h"
#include "gate/prelude.h"
#include "gate/tool_call.h"

enum { LONGEST_WORD = 400, MOST_WORDS = 48 };

void add_action_fact(scope *s, struct proposed_action *proposed, struct fact fact)
{
	fact.proposed = proposed;
	PUSH(s, proposed->known, fact);
}

/* A word that is cut keeps a digest of the whole, so that two actions stay different. */
static strs storable_words(scope *s, const strs *words)
{
	strs kept = mask_words(s, words->at);

	if (kept.len > MOST_WORDS) {
		kept.at[MOST_WORDS] = str_fmt(s, "...%s", hash_name(s, kept.at + MOST_WORDS));
		kept.len = MOST_WORDS + 1;
	}
	EACH(word, kept)
		if (strlen(*word) > LONGEST_WORD)
			*word = str_fmt(s, "%s%s", str_clip(s, *word, LONGEST_WORD / 2),
			                hash_name(s, LIST(*word)));
	return kept;
}

static json_t *storable_target(scope *s, const json_t *target)
{
	json_t *copy = js_copy(s, target), *value;
	const char *key;

	json_object_foreach((json_t *)target, key, value) {
		strs list = js_strs(s, value);

		EACH(item, list)
			*item = mask_text(s, *item);
		if (json_is_array(value))
			js_put(s, copy, key, js_list(s, &list));
		else if (json_is_string(value))
			js_put(s, copy, key,
			       js_text(s, gate_storable(s, mask_url(s, json_string_value(value)), 2000)));
	}
	return copy;
}

static const char *why_unresolved(const struct proposed_action *proposed, const struct step *step)
{
	if (step->place.repeated)
		return "it stands in a loop, or takes its words from another command";
	return proposed->words->dir ? proposed->words->unresolved : "its folder cannot be known beforehand";
}

/* Exit code 127 proves nothing of a program that a wrapper or a changed PATH may have found after all. */
static const char *missing_program(scope *s, const struct tool_call *c, const struct step *step,
                                   const char *dir)
{
	const char *program = step->words.len ? step->words.at->text : NULL;
	bool plain = program && !c->line.opaque && str_starts(step_text(s, step), program) &&
	             !strstr(c->text, "PATH=");

	return plain && !path_finds_program(s, dir, program) ? program : NULL;
}

static strs variables_of(scope *s, const struct tool_call *c, const struct step *step)
{
	strs all = words_texts(s, (sh_words){ c->line.exports.at, step->exports });

	EACH(word, step->variables)
		strs_add_once(s, &all, word->text);
	return storable_words(s, &all);
}

static bool waits_for_checks(const struct tool_call *c, const struct proposed_action *proposed)
{
	const struct step *own = c->line.steps.at[proposed->step];

	EACH(run, c->runs)
		if (run->step >= proposed->step || !run->wrapped ||
		    c->line.steps.at[run->step]->place.exit_masking != SH_DECIDES)
			return false;
	own = own->starter ? own->starter : own;
	return c->runs.len && !own->checks.len && !own->place.fed && own->place.exit_masking == SH_DECIDES;
}

static struct action action_to_record(struct gate *g, const struct tool_call *c,
                                      const struct proposed_action *proposed)
{
	scope *s = g->s;
	const struct step *step = c->line.steps.at[proposed->step];
	const struct worktree *worktree = proposed->worktree;
	const char *kind = proposed->words->kind,
	           *dir = path_real(s, call_dir(g, str_or(proposed->words->dir, ".")));
	const struct repo *repo = repo_find(s, dir);
	struct head head = repo_head(s, repo ? repo : worktree->repo);

	return (struct action){ worktree_actor(worktree, &g->who),
		                str_fmt(s, "act_%s", hash_uuid(s)),
		                kind,
		                .policy_digest = policy_digest(s, worktree->policy),
		                .tool_use_id = g->event.call,
		                .cwd = g->event.cwd,
		                .transcript = g->event.transcript,
		                .command = gate_storable(s, step_text(s, step), 2000),
		                .argv = storable_words(s, &proposed->words->words),
		                .stated = storable_target(s, proposed->words->stated),
		                .location = dir,
		                .dir = str_or(path_inside(dir, worktree->repo->root), dir),
		                .head = head.commit,
		                .branch = head.branch,
		                .unresolved = why_unresolved(proposed, step),
		                .missing_program = missing_program(s, c, step, dir),
		                .minor = policy_is_minor(worktree->policy, kind),
		                .detached = step->place.background,
		                .background = g->event.background,
		                .variables = variables_of(s, c, step),
		                waits_for_checks(c, proposed) };
}

static bool repeats_on_line(const struct tool_call *c, const struct proposed_action *proposed,
                            const struct proposed_action *earlier)
{
	for (size_t i = earlier->step + 1; i < proposed->step; i++)
		if (c->line.steps.at[i]->changes & proposed->target.depends)
			return false;
	return proposed->target.effects.len && !proposed->action.unresolved &&
	       str_eq(proposed->action.key, earlier->action.key);
}

static void gather_line_facts(scope *s, const struct tool_call *c, struct proposed_action *proposed)
{
	const struct step *step = c->line.steps.at[proposed->step],
	                  *typed = step->starter ? step->starter : step;
	struct action *action = &proposed->action;

	if (typed->place.exit_masking != SH_DECIDES && !action->minor && !proposed->target.expect &&
	    !proposed->target.impossible && (!proposed->wrapped || typed->place.background))
		add_action_fact(s, proposed, (struct fact){ FACT_HIDDEN_EXIT });
	/* What cannot be read in a script is no reason to ask. It may never come to this, so a probe has the
	 * last word. */
	if (step->starter) {
		action->hidden_exit = typed->place.exit_masking != SH_DECIDES || proposed->target.expect;
		return;
	}
	action->hidden_exit = step->place.exit_masking != SH_DECIDES;
	if (action->unresolved)
		add_action_fact(s, proposed, (struct fact){ FACT_UNRESOLVED });
	for (const struct proposed_action *earlier = c->actions.at; earlier < proposed; earlier++) {
		if (repeats_on_line(c, proposed, earlier))
			add_action_fact(s, proposed,
			                (struct fact){ action->minor ? FACT_MINOR_TWICE_ON_LINE
			                                             : FACT_TWICE_ON_LINE });
		/* The commands of a pipeline all start, whatever becomes of the first. */
		if (!action->hidden_exit && !c->line.steps.at[proposed->step]->place.fed &&
		    !earlier->action.hidden_exit && earlier->worktree == proposed->worktree &&
		    earlier->step < proposed->step)
			action->follows = earlier->action.id;
	}
}

/* Only what is still there is refused as a repeat. */
static bool was_undone(scope *s, const struct proposed_action *proposed)
{
	struct precedent earlier;

	return proposed->target.repeats_harmlessly && proposed->action.binding < BIND_LATE &&
	       proposed->worktree->ledger &&
	       search_precedent(&earlier, s, proposed->worktree->ledger, &proposed->target.effects, 1,
	                        NULL) == 0 &&
	       earlier.id && earlier.certain && action_probe(s, &proposed->action).found == PROBE_ABSENT;
}

void gather_action_facts(struct gate *g, struct tool_call *c)
{
	scope *s = g->s;
	struct resolve_cache cache = { 0 };
	/* Without git, an unreadable HEAD would pass for a new commit. */
	struct child git = { LIST("rev-parse", "--git-dir"), g->home->repo->root };
	const char *no_git = c->actions.len && git_must(s, &git) < 0 ? str_copy(s, s->message) : NULL;

	EACH(proposed, c->actions) {
		const struct worktree *worktree = proposed->worktree;
		const struct step *step = c->line.steps.at[proposed->step];
		const char *kind = proposed->words->kind;
		struct policy_rule rule = policy_rule(worktree->policy, kind, clock_now());
		bool denied =
		        rule.decision == BW_DENY && !json_array_size(policy_cases(s, worktree->policy, kind));

		proposed->unrecorded = !policy_keeps_record(worktree->policy, kind);
		proposed->action = action_to_record(g, c, proposed);
		if (!g->watching && g->event.tool == BW_TOOL_SHELL && !step->starter &&
		    !proposed->unrecorded && prelude_in_force(g) && !prelude_links(s, step))
			proposed->wrapped = prelude_name_for(s, step);
		if (cache.repo != worktree->repo)
			cache.content = NULL;
		cache.online = !g->dry && !denied;
		cache.repo = !denied && !proposed->unrecorded &&
		                             (!g->dry || path_exists(worktree->repo->state_dir))
		                     ? worktree->repo
		                     : NULL;
		cache.ignore = &worktree->policy->ignore;
		if (denied)
			add_action_fact(s, proposed, fact_of_rule(worktree->policy, rule));
		if (no_git || target_resolve(&proposed->target, s, &cache, &proposed->action) < 0) {
			add_action_fact(s, proposed,
			                (struct fact){ FACT_RESOLVE_FAILED,
			                               .cause = str_copy(s, str_or(no_git, s->message)) });
			continue;
		}
		choose_binding(s, c, proposed);
		gather_rule_facts(g, c, proposed, &cache);
		if (!proposed->unrecorded)
			gather_line_facts(s, c, proposed);
		proposed->undone = cache.online && !facts_deny(proposed->known) && was_undone(s, proposed);
	}
}

/* Why @p worktree can admit no side effect. */
static void add_obstacles(scope *s, facts *known, const struct worktree *worktree,
                          const struct proposed_action *proposed)
{
	const char *fault = ledger_fault(s, worktree->ledger);

	if (fault)
		PUSH(s, *known, (struct fact){ FACT_BAD_LEDGER, .cause = fault, .proposed = proposed });
	EACH_OF(action, worktree->ledger->state->actions)
		if (action_blocks(worktree, action))
			PUSH(s, *known,
			     (struct fact){ FACT_BLOCKED, .blocker = action, .proposed = proposed });
}

/* Two values that are hidden may differ. */
static bool has_hidden_value(const struct action *action)
{
	return FIND(variable, action->variables, is_masked(variable) || strpbrk(variable, "$`"));
}

static bool ran_elsewhere(scope *s, const struct proposed_action *proposed)
{
	struct action *earlier;

	return search_action(&earlier, s, proposed->worktree->ledger, proposed->earlier.id) == 0 &&
	       earlier->dir && !str_eq(earlier->dir, proposed->action.dir);
}

static void add_precedent(scope *s, struct proposed_action *proposed, bool in_script)
{
	const struct action *action = &proposed->action;
	const struct target *target = &proposed->target;
	const effect_list spellings[] = { target->effects, target->after, target->former };
	bool late = action->binding >= BIND_LATE;

	/* What has a probe also has a server that ignores or refuses a second one. */
	if ((late && proposed->surely_changed) ||
	    (action->expect && (late || (in_script && proposed->changed))) ||
	    (in_script && action->unresolved))
		return;
	if (!proposed->earlier.id &&
	    search_precedent(&proposed->earlier, s, proposed->worktree->ledger, spellings, COUNT(spellings),
	                     proposed->admitted ? proposed->admitted->id : NULL) < 0)
		add_action_fact(s, proposed,
		                (struct fact){ FACT_BAD_LEDGER, .cause = str_copy(s, s->message) });
	if (!proposed->earlier.id)
		return;
	bool certain = proposed->earlier.certain && !action->minor && !late && !action->unresolved &&
	               !proposed->undone &&
	               !(target->by_words && (has_hidden_value(action) || ran_elsewhere(s, proposed)));

	add_action_fact(s, proposed, (struct fact){ certain ? FACT_DONE : FACT_MAYBE_DONE });
}

/* In `git push && git push --tags`, a half that has nothing left to do must not hold up the other. */
static void excuse_harmless_repeats(struct tool_call *c)
{
	bool has_news = false;

	EACH(proposed, c->actions)
		has_news |= !proposed->earlier.id && !proposed->unrecorded;
	EACH(proposed, c->actions)
		if (has_news && proposed->target.repeats_harmlessly && proposed->known.len &&
		    LAST(proposed->known).type == FACT_DONE)
			proposed->known.len--;
}

/* As in `$CC -c a.c`. Such a program is seldom one with a side effect, which begin with a verb or a target.
 */
static bool hides_only_tools(const struct line *line)
{
	return FIND(step, line->steps, step->opaque) &&
	       !FIND(step, line->steps,
	             step->opaque && !(step->words.len > 1 && step->words.at->dynamic &&
	                               *step->words.at[1].text == '-'));
}

void gather_ledger_facts(struct gate *g, struct tool_call *c)
{
	if (c->line.opaque)
		add_obstacles(g->s, &c->whole, g->home, NULL);
	EACH(fact, c->whole)
		if (fact->type == FACT_BLOCKED && hides_only_tools(&c->line))
			fact->type = FACT_MAYBE_BLOCKED;
	EACH(proposed, c->actions) {
		/* An earlier command on the line may choose another cluster. */
		if ((proposed->target.local && !proposed->changed) ||
		    policy_only_records(proposed->worktree->policy, proposed->words->kind)) {
			proposed->known = (facts){ 0 };
			add_action_fact(g->s, proposed, (struct fact){ FACT_RULE_ALLOWS });
			continue;
		}
		if (proposed->unrecorded)
			continue;
		add_obstacles(g->s, &proposed->known, proposed->worktree, proposed);
		add_obstacles(g->s, &proposed->known, g->home, proposed);
		/* The watcher may yet find that what blocks is its own reservation. */
		if (g->watching || !facts_deny(proposed->known))
			add_precedent(g->s, proposed, c->line.steps.at[proposed->step]->starter);
	}
	excuse_harmless_repeats(c);
}
