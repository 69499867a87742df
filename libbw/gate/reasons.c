/* The sentence for the fact that decided: what happened, why, and what to do next. */
#include "base/mask.h"
#include "base/text.h"
#include "gate/actions.h"
#include "gate/evidence.h"
#include "gate/tool_call.h"

/* What may help an agent that did not mean a repeat. */
static const char *repeat_hint(scope *s, const struct tool_call *c, const struct proposed_action *proposed)
{
	if (proposed->changed)
		return " If an earlier command on this line makes a new commit or version, run that one "
		       "first, on its own.";
	if (c->actions.len > 1)
		return str_fmt(s, " Run the line without `%s`.",
		               text_brief(s, proposed->action.command, 120));
	if (proposed->target.by_words && is_masked(proposed->action.command))
		return " bw does not compare masked values; if only those differ, tell the person that this "
		       "one has not run.";
	return "";
}

static const char *lack_of_proof(scope *s, const struct fact *fact)
{
	const char *commit = fact->subject;

	if (!fact->evidence)
		return str_fmt(s, "That could not be checked: %s", fact->cause);
	return str_fmt(
	        s, "%s%s\n%s",
	        fact->cause ? str_fmt(s, "The files here differ from that commit in %s. ", fact->cause) : "",
	        commit ? str_fmt(s, "With exactly that commit (%s) checked out and nothing uncommitted:",
	                         str_or(str_after(commit, "refs/heads/"), str_fmt(s, "%.12s", commit)))
	               : "Now:",
	        evidence_complaints(s, fact->evidence));
}

static bool is_in_backquotes(const struct tool_call *c, const struct step *step)
{
	return step->place.exit_masking == SH_SUBSTITUTED && strchr(c->text, '`');
}

/* Without the name of its kind, which comes first. NULL for a fact that any line can have. */
static const char *about_action(scope *s, const struct tool_call *c, const struct fact *fact)
{
	const struct proposed_action *proposed = fact->proposed;
	const struct step *own = c->line.steps.at[proposed->step], *step = own->starter ? own->starter : own;
	const char *earlier = text_brief(s, str_or(proposed->earlier.id, ""), 60);

	switch (fact->type) {
	case FACT_RESOLVE_FAILED:
		return str_fmt(s, "its target cannot be worked out: %s", fact->cause);
	case FACT_TWICE_ON_LINE:
	case FACT_MINOR_TWICE_ON_LINE:
		return "the line already holds the same action. Run it once";
	case FACT_DONE:
		return str_fmt(s,
		               "this already happened, so there is nothing to repeat.%s "
		               "If it really must run again, the person can permit that with `bw again %s`",
		               repeat_hint(s, c, proposed), earlier);
	case FACT_MAYBE_DONE:
		return str_fmt(s, "the same command %s (%s, %s), so a person must approve a repeat",
		               proposed->earlier.certain ? "already ran" : "may have worked already", earlier,
		               proposed->earlier.at);
	case FACT_CLAIM_FAILED:
		return fact->cause;
	case FACT_NOT_CLAIMABLE:
		return str_fmt(s,
		               "it must first be claimed on %s, and its target is not known before the line "
		               "has run. Run `%s` on its own, with its target spelled out",
		               fact->subject, proof_plain_form(s, step));
	case FACT_DROPS_COMMITS:
		return "a person must approve that. To keep those commits, fetch them and rebase";
	case FACT_HIDDEN_EXIT:
		if (is_in_backquotes(c, step))
			return "its exit code would be hidden";
		return str_fmt(s, "only its exit code can show whether it worked, and %s. Run `%s`",
		               sh_masking_text(step->place.exit_masking), proof_plain_form(s, step));
	case FACT_HIDDEN_TARGET:
		return str_fmt(s,
		               "the line changes its target both before and after it, so bw could not record "
		               "what it acted on. End the line with `%s`, and run the rest afterwards",
		               proof_plain_form(s, step));
	case FACT_DELIVERY_UNKNOWN:
		return str_fmt(s,
		               "the policy requires proof for what it delivers, which cannot be known from "
		               "this line. %s",
		               fact->cause ? fact->cause
		                           : str_fmt(s,
		                                     "Do it in two steps: first the commands before it, then "
		                                     "`%s` on its own",
		                                     proof_plain_form(s, step)));
	case FACT_UNPROVED:
		return str_fmt(s, "the policy requires fresh checks for what it delivers. %s",
		               lack_of_proof(s, fact));
	case FACT_CAVEAT:
		return str_fmt(s,
		               "its required checks passed, but with a caveat that the person has not "
		               "accepted with `bw accept`.\n%s",
		               evidence_serious_caveats(s, fact->evidence));
	case FACT_UNRESOLVED:
		return str_fmt(s,
		               "bw cannot tell whether this is a repeat, because %s. "
		               "Spell the target out, or have a person approve it",
		               proposed->action.unresolved);
	case FACT_WORKFLOW_DENIES:
		return fact->cause;
	default:
		return NULL;
	}
}

static const char *which_rule(const struct fact *fact)
{
	return fact->guessed ? " with such a target, and this one is not known beforehand (spell it out)"
	       : fact->conditional ? " with such a target"
	                           : "";
}

static const char *reason_of(scope *s, const struct tool_call *c, const struct fact *fact)
{
	const char *kind = fact->proposed ? fact->proposed->action.kind : NULL,
	           *own = kind ? about_action(s, c, fact) : NULL;
	const char *ruled = str_or(kind, "lines that cannot be read"),
	           *held = str_or(kind, "a line that may hide a side effect");
	const char *subject =
	        kind ? kind
	             : str_fmt(s, "this line may hide a side effect, because %s", str_or(c->line.opaque, ""));

	if (own)
		return str_fmt(s, "%s: %s", kind, own);
	switch (fact->type) {
	case FACT_OVER_LIMIT:
		return str_fmt(
		        s, "this line is refused unread, because %s. Split it, or put long text in a file",
		        fact->cause);
	case FACT_PERSONS_COMMAND:
		return str_fmt(s,
		               "`%s` is the person's command. Ask the person to run it in their own terminal",
		               text_brief(s, fact->subject, 80));
	case FACT_GUARDED_PATH:
		return str_fmt(s,
		               "writing %s would change %s, which only a person may do. You may read it; "
		               "ask the person for the change that you need",
		               text_brief(s, fact->subject, 200), fact->cause);
	case FACT_SWEEPS_GUARDED_PATH:
		return str_fmt(
		        s,
		        "this would also remove ignored files in %s, where hooks are registered. Name the "
		        "folders to take, or use `git stash -u`, or `git clean` with a small `-x -e %s`",
		        fact->subject, fact->subject);
	case FACT_DISCARD_DENIED:
	case FACT_DISCARD_ASKS:
		return str_fmt(s, DISCARD_KIND ": this may destroy %s. %s", fact->subject, fact->cause);
	case FACT_BAD_POLICY:
		return str_fmt(s,
		               "%s: no side effect may start while the policy is invalid. %s. Ask the person "
		               "to fix %s",
		               subject, fact->cause, BW_POLICY_PATH);
	case FACT_RULE_DENIES:
		return str_fmt(s, "%s: the policy denies %s%s. Leave it to the person", subject, ruled,
		               which_rule(fact));
	case FACT_BAD_LEDGER:
		return str_fmt(s, "%s: %s", held, fact->cause);
	case FACT_BLOCKED:
		return str_fmt(s, "%s must wait, because %s", held, action_trouble(s, fact->blocker));
	case FACT_MAYBE_BLOCKED:
		return str_fmt(s, "%s, so a person must approve it while %s", subject,
		               action_trouble(s, fact->blocker));
	case FACT_RULE_EXPIRED:
		return str_fmt(s, "%s: the policy's rule expired at %s, so a person must approve it", subject,
		               fact->cause);
	case FACT_POLICY_GONE:
		return str_fmt(s, "%s: the policy file is gone, so a person must approve it", subject);
	case FACT_RULE_ASKS:
		return str_fmt(s, "%s: the policy asks a person to approve %s", subject,
		               kind ? "this" : ruled);
	case FACT_RULE_ALLOWS:
		return str_fmt(s, "the policy allows %s", ruled);
	default:
		return str_or(fact->cause, "no rule allows it");
	}
}

const char *fact_sentence(scope *s, const struct tool_call *c, const struct fact *fact)
{
	const struct proposed_action *proposed = fact->proposed;
	const struct step *step = proposed ? c->line.steps.at[proposed->step] : NULL;
	const char *reason = reason_of(s, c, fact);

	if (!step || !proposed->action.description || fact->type == FACT_RULE_ALLOWS)
		return reason;
	if (is_in_backquotes(c, step))
		reason = str_fmt(s,
		                 "%s. Backquotes run the command between them, in double quotes too. If they "
		                 "are meant as text, put it in single quotes",
		                 reason);
	return str_fmt(
	        s, "This would %s%s. %s", proposed->action.description,
	        step->starter
	                ? str_fmt(s, " (%s)",
	                          text_brief(s, step_origin(s, step, proposed->worktree->repo->root), 200))
	                : "",
	        reason);
}

const char *run_advice(scope *s, const struct tool_call *c, const struct proposed_run *run)
{
	return run->excluded ? proof_advice(s, run->worktree->policy, c->line.steps.at[run->step], run->check,
	                                    run->excluded, run->dir)
	                     : NULL;
}
