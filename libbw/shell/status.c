#include "shell/status.h"

#include <stdlib.h>

struct sh_function *sh_function_named(const sh_functions *defined, const char *name)
{
	for (size_t i = defined->len; i--;)
		if (*defined->at[i]->name == *name && str_eq(defined->at[i]->name, name))
			return defined->at[i];
	return NULL;
}

sh_words sh_own_words(const struct sh_node *node)
{
	sh_words words = node->kind == SH_SIMPLE ? node->words : (sh_words){ 0 };

	for (const char *skipped = "builtin command"; words.len > 1 && str_among(words.at->text, skipped);
	     skipped = "builtin command -p --")
		words.at++, words.len--;
	return words;
}

static bool is_one_of(const sh_functions *defined, const struct sh_node *node, const char *names)
{
	sh_words words = sh_own_words(node);

	return words.len && str_among(words.at->text, names) &&
	       !sh_function_named(defined, node->words.at->text);
}

/* The operand of an `exit` that is sure to exit: "$?" if it has none. NULL for any other command. */
static const char *exit_operand(const sh_functions *defined, const struct sh_node *node)
{
	sh_words words = sh_own_words(node);

	/* If a redirection fails, the command fails without exiting. */
	if (!is_one_of(defined, node, "exit") || node->background || node->assignments.len ||
	    node->redirects.len || words.len > 2)
		return NULL;
	return words.len == 1 ? "$?" : words.at[1].text;
}

static enum sh_ending ending_of_list(const sh_functions *defined, const struct sh_node *list)
{
	enum sh_ending last = SH_MAY_SUCCEED;

	EACH(part, list->parts) {
		const struct sh_node *step = *part;

		if (step->kind == SH_PIPELINE && step->parts.len > 1) { /* Subshells cannot exit for it. */
			last = SH_MAY_SUCCEED;
			continue;
		}
		if (step->kind != SH_SIMPLE || step->background || !step->words.len ||
		    step->words.at->dynamic || sh_function_named(defined, step->words.at->text))
			return SH_MAY_SUCCEED;
		last = sh_ending_of(defined, step);
		if (is_one_of(defined, step, "exit exec eval trap return break continue"))
			return last;
	}
	return last;
}

enum sh_ending sh_ending_of(const sh_functions *defined, const struct sh_node *node)
{
	const char *code = exit_operand(defined, node);

	if (is_one_of(defined, node, "false"))
		return SH_FAILS;
	if (str_is_number(code) ? strtoul(code, NULL, 10) % 256 != 0 : node->after_or && str_eq(code, "$?"))
		return SH_EXITS_FAILING;
	if (node->kind == SH_LIST)
		return ending_of_list(defined, node);
	if (node->kind != SH_GROUP && node->kind != SH_SUBSHELL)
		return SH_MAY_SUCCEED;
	enum sh_ending last = ending_of_list(defined, node->parts.at[0]);

	return last == SH_EXITS_FAILING && (node->kind == SH_SUBSHELL || node->redirects.len) ? SH_FAILS
	                                                                                      : last;
}

static const struct sh_word *bare_assignment(const struct sh_node *node)
{
	return node->kind == SH_SIMPLE && node->assignments.len == 1 && !node->words.len &&
	                       !node->redirects.len
	               ? node->assignments.at
	               : NULL;
}

/* `code=$?; tail log; exit $code` */
static bool exits_with_saved_code(scope *s, const sh_functions *defined, struct sh_node *const *next)
{
	const struct sh_word *saved = (*next)->background ? NULL : bare_assignment(*next);
	size_t len = saved ? strcspn(saved->text, "=+[") : 0;

	/* In zsh, `status` is read-only, and assigning it ends the line. */
	if (!saved || !str_eq(saved->text + len, "=$?") || str_starts(saved->text, "status="))
		return false;
	for (next++; *next; next++)
		if (!is_one_of(defined, *next, "echo cat tail head grep wc rm") &&
		    !((*next)->kind == SH_PIPELINE && (*next)->parts.len > 1))
			break;
	const char *code = *next ? exit_operand(defined, *next) : NULL, *name = str_part(s, saved->text, len);

	return str_eq(str_after(code, "$"), name) || str_eq(str_after(str_after(code, "${"), name), "}");
}

bool sh_hands_on(scope *s, const sh_functions *defined, struct sh_node *const *next)
{
	return str_eq(exit_operand(defined, *next), "$?") || exits_with_saved_code(s, defined, next);
}

bool sh_only_captures(const struct sh_node *node)
{
	const struct sh_word *assignment = bare_assignment(node);

	return assignment && sh_inner(assignment).len == 1 && assignment->substitutes;
}
