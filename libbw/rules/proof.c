#include "rules/proof.h"

#include "base/mask.h"
#include "base/text.h"

#define COMPANIONS "cd set echo cat tail tee exit"

bool step_writes(const struct step *step)
{
	EACH(written, step->writes)
		if (!str_starts(written->path.text, "/dev/"))
			return true;
	return step->may_write;
}

static const char *in_folder(scope *s, const char *dir, const char *command)
{
	if (!dir || str_eq(dir, "."))
		return command;
	return str_fmt(s, "cd %s && %s", *dir == '~' ? dir : text_quote(s, dir), command);
}

const char *proof_plain_form(scope *s, const struct step *step)
{
	const char *text = text_brief(s, mask_text(s, step_text(s, step)), 300);

	if (step->place.exit_masking != SH_PIPED)
		return in_folder(s, step->typed_in, text);
	return str_fmt(s, "set -o pipefail; %s%s | tail -40", in_folder(s, step->typed_in, text),
	               strstr(text, "2>") ? "" : " 2>&1");
}

static bool between_writers(const struct line *line, size_t index, const bool *writes)
{
	bool before = false, after = false, trapped = false;

	for (size_t i = 0; i < line->steps.len; i++) {
		const struct step *step = line->steps.at[i];

		/* A trap's commands stand first and run last. */
		trapped = str_eq(step->program, "trap") || (trapped && step->nested);
		if (writes[i] && !step->checks.len)
			*(i < index && !trapped ? &before : &after) = true;
	}
	return before && after;
}

static const char *exact_form(scope *s, const struct policy *policy, const char *kind)
{
	const struct policy_check *own = policy_check(policy, kind);

	if (!own->run_text)
		return "one of the commands that `bw policy` lists";
	return str_fmt(s, "`bw check %s`, which runs `%s`", kind, in_folder(s, own->cwd, own->run_text));
}

/* Its own text is no advice if that holds a masked secret, a loop's variable or the wrapper at fault. */
static bool can_be_retyped(scope *s, const struct step *step)
{
	const char *text = step_text(s, step);

	return !step->place.repeated && !str_starts(text, "setsid ") && str_eq(text, mask_text(s, text));
}

enum exclusion proof_exclusion(const struct line *line, size_t index, const struct check *check,
                               const char *dir, const bool *writes)
{
	const struct step *step = line->steps.at[index];

	if (check->inexact)
		return EXCLUDED_INEXACT;
	if (!dir || (check->cwds.len && !strs_has(&check->cwds, dir)))
		return EXCLUDED_DIRECTORY;
	if (step->nested || step->place.background)
		return step->nested ? EXCLUDED_NESTED : EXCLUDED_BACKGROUND;
	if (step->place.exit_masking != SH_DECIDES)
		return EXCLUDED_EXIT_CODE;
	return between_writers(line, index, writes) ? EXCLUDED_WRITERS : EXCLUDED_NOT;
}

const char *proof_advice(scope *s, const struct policy *policy, const struct step *step,
                         const struct check *check, enum exclusion excluded, const char *dir)
{
	const char *const whys[] = { [EXCLUDED_INEXACT] = "the policy counts only its exact words",
		                     [EXCLUDED_DIRECTORY] = "the policy counts it only in another folder",
		                     [EXCLUDED_NESTED] = "it runs inside another shell or eval",
		                     [EXCLUDED_BACKGROUND] = sh_masking_text(SH_DETACHED),
		                     [EXCLUDED_EXIT_CODE] = sh_masking_text(step->place.exit_masking),
		                     [EXCLUDED_WRITERS] =
		                             "it stands between two commands that may change files" };
	const char *form = "it as a line of its own, outside any loop, wrapper or pipe";

	if (excluded == EXCLUDED_DIRECTORY && !dir)
		return "it is not known to run in this worktree. Run it from a folder of the worktree, named "
		       "without variables";
	if (excluded == EXCLUDED_INEXACT || excluded == EXCLUDED_DIRECTORY)
		form = exact_form(s, policy, check->kind);
	else if (can_be_retyped(s, step))
		form = str_fmt(s, "`%s`", proof_plain_form(s, step));
	else if (policy_check(policy, check->kind)->run_text)
		form = str_fmt(s, "`bw check %s`", check->kind);
	return str_fmt(s, "%s. Run %s", whys[excluded], form);
}

bool proof_blames(const struct line *line, size_t index)
{
	return !line->thinned && !FIND(step, line->steps,
	                               step != line->steps.at[index] && *step->program &&
	                                       !str_among(step->program, COMPANIONS));
}
