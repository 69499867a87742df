/* The checks and side effects that the policy itself names. */
#include "base/path.h"
#include "rules/line.h"

/* MAYBE where variables stand in place of the pattern's words. */
static enum tristate starts_with(sh_words words, const strs *pattern)
{
	enum tristate fit = YES;
	bool splits = false;

	if (!word_fits(path_base(pattern->at[0]), path_base(words.at->text)))
		return NO;
	for (size_t i = 1; i < pattern->len; i++) {
		if (i >= words.len)
			return splits ? MAYBE : NO;
		splits |= words.at[i].dynamic && (!words.at[i].quoted || strchr(words.at[i].text, '@'));
		if (word_fits(pattern->at[i], words.at[i].text))
			continue;
		/* A variable in quotes is some operand, such as a branch. */
		if (!words.at[i].dynamic || (*pattern->at[i] == '-' && *words.at[i].text != '-' && !splits))
			return NO;
		fit = MAYBE;
	}
	return fit;
}

/* The options with which a pattern ends may stand anywhere. */
static bool is_meant(scope *s, sh_words words, const strs *pattern)
{
	strs start = *pattern;

	while (start.len > 1 && *start.at[start.len - 1] == '-')
		start.len--;
	if (starts_with(words, &start) == NO)
		return false;
	for (size_t i = start.len; i < pattern->len; i++)
		if (!texts_have_any(s, words_texts(s, words), strs_split(s, pattern->at[i], "\n")))
			return starts_with(words, pattern) != NO;
	return true;
}

static struct check *check_of_kind(scope *s, struct step *step, const char *kind)
{
	EACH(check, step->checks)
		if (str_eq(check->kind, kind))
			return check;
	PUSH(s, step->checks, (struct check){ kind, .inexact = true });
	return &LAST(step->checks);
}

static void match_check(scope *s, struct step *step, const struct policy_check *entry, const strs *pattern)
{
	sh_words rest = words_from(step->words, pattern->len);

	if (starts_with(step->words, pattern) != YES || words_only_ask(rest))
		return;
	struct check *check = check_of_kind(s, step, entry->kind);

	if (check->inexact) {
		check->tool = step->program;
		check->args = words_texts(s, rest);
		check->dir = step->place.dir;
		check->inexact = entry->exact && rest.len;
		if (strchr(pattern->at[0], '/') && !strchr("/~", *pattern->at[0]) &&
		    !str_starts(pattern->at[0], "../"))
			check->script = step->words.at->text;
	}
	if (entry->exact && !rest.len)
		strs_add_once(s, &check->cwds, entry->cwd);
}

static void match_action(scope *s, struct step *step, const struct policy_action *entry, const strs *pattern)
{
	const char *kind = entry->kind;

	if (!is_meant(s, step->words, pattern) ||
	    (entry->any_of.len && !texts_have_any(s, words_texts(s, step->words), entry->any_of)))
		return;
	EACH(action, step->actions)
		if (str_eq(action->kind, kind))
			return;
	struct stated_action action = { kind, step->place.dir, js_object(s, ""),
		                        .words = words_texts(s, step->words) };

	action.words.at[0] = path_base(action.words.at[0]);
	EACH(word, words_from(step->words, 1))
		if (word->dynamic)
			action.unresolved = "one of its words comes from a variable or a substitution";
	PUSH(s, step->actions, action);
}

void match_policy(scope *s, struct step *step, const struct policy *policy)
{
	EACH(entry, policy->checks)
		EACH(pattern, entry->argv)
			match_check(s, step, entry, pattern);
	EACH(entry, policy->actions)
		EACH(pattern, entry->argv)
			match_action(s, step, entry, pattern);
}
