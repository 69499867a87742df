/* The facts about a side effect that is proposed. */
#include "base/clock.h"
#include "base/mask.h"
#include "base/path.h"
#include "base/text.h"
#include "gate/actions.h"
#include "gate/reading.h"
#include "ledger/search.h"

enum { LONGEST_WORD = 400, MOST_WORDS = 48 };

void fact_of_rule(scope *s, facts *known, const struct policy *policy, const char *kind, const char *subject)
{
	struct policy_rule rule = policy_rule(policy, kind, clock_now());
	const char *what = str_or(kind, "lines that cannot be read");

	if (policy->error)
		known->why[FACT_BAD_POLICY] = str_fmt(s,
		                                      "%s: no side effect may start while the policy is "
		                                      "invalid. %s. Ask the person to fix %s",
		                                      subject, policy->error, BW_POLICY_PATH);
	else if (rule.decision == BW_DENY)
		known->why[FACT_RULE_DENIES] =
		        str_fmt(s, "%s: the policy denies %s. Leave it to the person", subject, what);
	else if (rule.decision == BW_ALLOW)
		known->why[FACT_RULE_ALLOWS] = str_fmt(s, "the policy allows %s", what);
	else if (rule.expired)
		known->why[FACT_RULE_ASKS] =
		        str_fmt(s, "%s: the policy's rule expired at %s, so a person must approve it",
		                subject, rule.expires);
	else if (policy->vanished)
		known->why[FACT_RULE_ASKS] =
		        str_fmt(s, "%s: the policy file is gone, so a person must approve it", subject);
	else
		known->why[FACT_RULE_ASKS] = str_fmt(s, "%s: the policy asks a person to approve %s", subject,
		                                     str_eq(subject, what) ? "this" : what);
}

void fact_of_ledger(scope *s, facts *known, const struct site *site, const char *subject)
{
	const char *fault = ledger_fault(s, site->ledger);

	if (fault)
		known->why[FACT_CANNOT_DECIDE] = str_fmt(s, "%s: %s", subject, fault);
	EACH_JSON(action, js_get(site->ledger->state, "actions"))
		if (!known->why[FACT_BLOCKED] && action_blocks(site, action))
			known->why[FACT_BLOCKED] =
			        str_fmt(s, "%s must wait, because %s", subject, action_trouble(s, action));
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

static const char *unresolved(const struct deed *deed, const struct step *step)
{
	if (step->place.repeated)
		return "it stands in a loop, or takes its words from another command";
	return deed->action->dir ? deed->action->unresolved : "its folder cannot be known beforehand";
}

/* Exit code 127 proves nothing of a program that a wrapper or a changed PATH may have found after all. */
static const char *missing_program(scope *s, const call *c, const struct step *step, const char *dir)
{
	const char *program = step->words.len ? step->words.at->text : NULL;
	bool plain = program && !c->line.opaque && str_starts(step_text(s, step), program) &&
	             !strstr(c->text, "PATH=");

	return plain && !path_finds_program(s, dir, program) ? program : NULL;
}

static json_t *describe(struct gate *g, const call *c, const struct deed *deed)
{
	scope *s = g->s;
	const struct step *step = c->line.steps.at[deed->step];
	const char *kind = deed->action->kind,
	           *dir = path_real(s, call_dir(g, str_or(deed->action->dir, ".")));
	const struct repo *repo = repo_find(s, dir);
	struct head head = repo_head(s, repo ? repo : deed->site->repo);
	strs words = storable_words(s, &deed->action->words);
	json_t *data = site_record(s, deed->site, &g->who);

	js_set(s, data, "background:B", g->event.background != 0);
	js_set(s, data, "id:s kind:s argv:l target:o command:s head:s branch:s location:s dir:s unresolved:S",
	       str_fmt(s, "act_%s", hash_uuid(s)), kind, &words, storable_target(s, deed->action->target),
	       gate_storable(s, step_text(s, step), 2000), head.commit, head.branch, dir,
	       str_or(path_inside(dir, deed->site->repo->root), dir), unresolved(deed, step));
	js_set(s, data,
	       "minor:B hiddenExit:B detached:B program:S policyDigest:s toolUseId:s cwd:s transcriptPath:s",
	       policy_is_minor(deed->site->policy, kind), step->place.exit_masking != SH_DECIDES,
	       step->place.background, missing_program(s, c, step, dir), policy_digest(s, deed->site->policy),
	       g->event.call, g->event.cwd, g->event.transcript);
	return data;
}

static bool repeats_on_line(const call *c, const struct deed *deed, const struct deed *earlier)
{
	for (size_t i = earlier->step + 1; i < deed->step; i++)
		if (c->line.steps.at[i]->changes & deed->aim.depends)
			return false;
	return json_array_size(deed->aim.effects) && !js_get(deed->data, "unresolved") &&
	       json_equal(deed->aim.effects, earlier->aim.effects);
}

static void judge_words(scope *s, const call *c, struct deed *deed)
{
	const struct step *step = c->line.steps.at[deed->step];
	const char *kind = deed->action->kind, *unknown = js_str(deed->data, "unresolved");
	bool minor = js_is(deed->data, "minor"), hidden = js_is(deed->data, "hiddenExit");
	const char **why = deed->known.why;

	if (unknown)
		why[FACT_UNRESOLVED] = str_fmt(s,
		                               "%s: bw cannot tell whether this is a repeat, because %s. "
		                               "Spell the target out, or have a person approve it",
		                               kind, unknown);
	if (hidden && !minor && !deed->aim.expect && !deed->aim.impossible)
		why[FACT_HIDDEN_EXIT] =
		        str_fmt(s, "%s: only its exit code can show whether it worked, and %s. Run `%s`",
		                kind, sh_masking_text(step->place.exit_masking), proof_plain_form(s, step));
	for (const struct deed *earlier = c->deeds.at; earlier < deed; earlier++) {
		if (repeats_on_line(c, deed, earlier))
			why[minor ? FACT_MAYBE_DONE : FACT_DONE] =
			        str_fmt(s, "%s: the line already holds the same action. Run it once", kind);
		/* The commands of a pipeline all start, whatever becomes of the first. */
		if (!hidden && !step->place.fed && !js_is(earlier->data, "hiddenExit") &&
		    earlier->site == deed->site && earlier->step < deed->step)
			js_set(s, deed->data, "follows:s", js_str(earlier->data, "id"));
	}
}

void deeds_describe(struct gate *g, call *c)
{
	scope *s = g->s;
	struct aiming aiming = { 0 };
	/* Without git, an unreadable HEAD would pass for a new commit. */
	struct child git = { LIST("rev-parse", "--git-dir"), g->home->repo->root };
	const char *no_git = c->deeds.len && git_must(s, &git) < 0 ? str_copy(s, s->message) : NULL;

	EACH(deed, c->deeds) {
		const char *kind = deed->action->kind;

		fact_of_rule(s, &deed->known, deed->site->policy, kind, kind);
		deed->data = describe(g, c, deed);
		aiming.online = !g->dry && decide(&deed->known).decision != BW_DENY;
		if (no_git || aim_take(&deed->aim, s, &aiming, deed->data) < 0) {
			deed->known.why[FACT_CANNOT_DECIDE] =
			        str_fmt(s, "%s: its target cannot be worked out: %s", kind,
			                str_or(no_git, s->message));
			continue;
		}
		deed_note_moves(s, c, deed);
		judge_words(s, c, deed);
	}
}

/* What may help an agent that did not mean a repeat. */
static const char *repeat_hint(scope *s, const call *c, const struct deed *deed)
{
	const struct step *step = c->line.steps.at[deed->step];

	if (c->deeds.len > 1)
		return str_fmt(s, " Run the line without `%s`.",
		               text_brief(s, js_str(deed->data, "command"), 120));
	if (deed->moved)
		return " If an earlier command on this line makes a new commit or version, run that one "
		       "first, on its own.";
	if (deed->aim.by_head && (step->variables.len || strstr(js_str(deed->data, "command"), "***")))
		return " bw compares neither variables nor masked values; if only those differ, tell the "
		       "person that this one has not run.";
	return "";
}

static void recall_precedent(scope *s, const call *c, struct deed *deed)
{
	const char *kind = deed->action->kind, **why = deed->known.why;
	bool late = js_is(deed->data, "late"), minor = js_is(deed->data, "minor");
	struct precedent earlier;

	/* What has a probe also has a server that ignores or refuses a second one. */
	if (late && (deed->surely_moved || deed->aim.expect))
		return;
	if (search_precedent(&earlier, s, deed->site->ledger, deed->aim.effects) < 0)
		why[FACT_CANNOT_DECIDE] = str_fmt(s, "%s: %s", kind, s->message);
	if (!earlier.id)
		return;
	const char *id = text_brief(s, earlier.id, 60);

	if (minor || late || !earlier.certain || js_get(deed->data, "unresolved"))
		why[FACT_MAYBE_DONE] = str_fmt(
		        s, "%s: the same command %s (%s, %s), so a person must approve a repeat", kind,
		        earlier.certain ? "already ran" : "may have worked already", id, earlier.at);
	else
		why[FACT_DONE] = str_fmt(
		        s,
		        "%s: this already happened (%s, %s), so there is nothing to repeat.%s "
		        "If it really must run again, the person can permit that with `bw again %.12s`",
		        kind, id, earlier.at, repeat_hint(s, c, deed), id);
}

void deeds_recall(struct gate *g, call *c)
{
	EACH(deed, c->deeds) {
		fact_of_ledger(g->s, &deed->known, deed->site, deed->action->kind);
		fact_of_ledger(g->s, &deed->known, g->home, deed->action->kind);
		if (decide(&deed->known).decision != BW_DENY)
			recall_precedent(g->s, c, deed);
	}
}
