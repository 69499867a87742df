/* From text to a policy: syntax, then shape (schema.c), then how the parts fit together. */
#include "base/text.h"
#include "base/written.h"
#include "kinds/kinds.h"
#include "policy/policy.h"
#include "policy/schema.h"
#include "shell/syntax.h"

enum { MOST_ENTRIES = 1000 };

static patterns read_patterns(scope *s, const json_t *argv)
{
	patterns all = { 0 };

	EACH_JSON(words, argv) {
		strs written = js_strs(s, words), split = strs_split(s, strs_join(s, &written, " "), " ");

		PUSH(s, all, written);
		/* A word with spaces also stands for those words. */
		if (split.len > written.len)
			PUSH(s, all, split);
	}
	return all;
}

/* The words of @p line if it is one plain command, or with @p chain the last of several after `&&`; otherwise
 * none. */
static strs plain_words(scope *s, const char *line, bool chain)
{
	struct sh_tree tree = sh_parse(s, line, strlen(line), 0, (struct sh_bounds){ 0 });
	const struct sh_node *only = tree.root->parts.len == 1 ? tree.root->parts.at[0] : NULL;
	strs words = { 0 };

	if (chain && only && only->kind == SH_CHAIN && !LAST(only->parts)->after_or)
		only = LAST(only->parts);
	if (tree.problem || !only || only->kind != SH_SIMPLE || only->background)
		return words;
	EACH(word, only->words) {
		if (word->dynamic)
			return (strs){ 0 };
		PUSH(s, words, word->text);
	}
	return words;
}

static void read_own_command(scope *s, struct policy_check *check, const json_t *run)
{
	strs words = js_strs(s, run);

	if (json_is_string(run)) {
		check->run_text = json_string_value(run);
		strs_add_all(s, &check->run, LIST("bash", "-o", "pipefail", "-c", check->run_text));
		words = plain_words(s, check->run_text, check->whole);
	} else if (run) {
		check->run = words;
	} else if (check->exact) {
		EACH(pattern, check->argv)
			if (!check->run.len && !strs_has(pattern, "*"))
				check->run = *pattern;
	}
	if (check->run.len && !check->run_text)
		check->run_text = text_quote_all(s, check->run.at);
	/* The policy's own command counts when the agent types it, too. */
	if (words.len)
		PUSH(s, check->argv, words);
}

static int read_checks(scope *s, struct policy *policy, const json_t *entries)
{
	EACH_JSON(entry, entries) {
		const char *where = str_fmt(s, "evidence.kinds[%zu]", policy->checks.len);
		struct policy_check check = { js_str(entry, "kind"),
			                      read_patterns(s, js_get(entry, "argv")),
			                      js_is(entry, "exact"),
			                      str_or(js_str(entry, "cwd"), "."),
			                      js_strs(s, js_get(entry, "scope")),
			                      .whole = js_is(entry, "whole"),
			                      json_is_false(js_get(entry, "summary")),
			                      js_int(entry, "timeout") };
		const struct policy_check *first = policy_check(policy, check.kind);

		if (!check.argv.len && !js_get(entry, "run"))
			return fail(s, BW_EPOLICY, "%s needs \"run\" or \"argv\"", where);
		if (check.whole && (check.exact || !js_get(entry, "run")))
			return fail(s, BW_EPOLICY,
			            check.exact
			                    ? "%s cannot be both \"whole\" and \"exact\"; keep one"
			                    : "%s.whole needs \"run\", the command that is the whole check",
			            where);
		if (!check.exact && !check.whole && (js_get(entry, "cwd") || check.scope.len))
			return fail(s, BW_EPOLICY, "%s.%s needs \"exact\": true or \"whole\": true", where,
			            check.scope.len ? "scope" : "cwd");
		if (first->kind && first->exact != check.exact)
			return fail(s, BW_EPOLICY, "%s.exact differs from an earlier \"%s\" entry", where,
			            check.kind);
		if (first->kind &&
		    !str_eq(strs_join(s, &first->scope, "\n"), strs_join(s, &check.scope, "\n")))
			return fail(s, BW_EPOLICY, "%s.scope differs from an earlier \"%s\" entry", where,
			            check.kind);
		read_own_command(s, &check, js_get(entry, "run"));
		PUSH(s, policy->checks, check);
	}
	return 0;
}

static int read_actions(scope *s, struct policy *policy, const json_t *entries)
{
	EACH_JSON(entry, entries) {
		size_t at = policy->actions.len;
		struct policy_action action = { js_str(entry, "kind"),
			                        read_patterns(s, js_get(entry, "argv")),
			                        js_strs(s, js_get(entry, "tools")),
			                        js_strs(s, js_get(entry, "anyOf")),
			                        json_is_false(js_get(entry, "once")) };

		if (!action.argv.len && !action.tools.len)
			return fail(s, BW_EPOLICY, "actions.custom[%zu] needs \"argv\" or \"tools\"", at);
		if (kind_named(action.kind) && !kind_named(action.kind)->opt_in)
			return fail(s, BW_EPOLICY,
			            "actions.custom[%zu].kind: \"%s\" is built in; choose another name", at,
			            action.kind);
		PUSH(s, policy->actions, action);
	}
	return 0;
}

static int known(scope *s, const char *name, const strs *names, const char *where)
{
	if (!name || strs_has(names, name))
		return 0;
	return fail(s, BW_EPOLICY, "%s: there is no kind \"%s\"%s", where, str_clip(s, name, 80),
	            text_suggest(s, name, names));
}

static int all_known(scope *s, const json_t *list, const strs *names, const char *where)
{
	EACH_JSON(name, list)
		TRY(known(s, json_string_value(name), names, where));
	return 0;
}

static int check_names(scope *s, const struct policy *policy)
{
	strs checks = policy_check_kinds(s, policy), actions = policy_action_kinds(s, policy);
	json_t *section = js_get(policy->doc, "actions"), *value;
	const char *kind;

	TRY(all_known(s, js_get(js_get(policy->doc, "completion"), "require"), &checks,
	              "completion.require"));
	json_object_foreach(js_get(section, "rules"), kind, value)
		TRY(str_eq(kind, DISCARD_KIND) ? 0 : known(s, kind, &actions, "actions.rules"));
	json_object_foreach(js_get(section, "require"), kind, value) {
		TRY(known(s, kind, &actions, "actions.require"));
		TRY(all_known(s, value, &checks, str_fmt(s, "actions.require.%s", kind)));
	}
	TRY(all_known(s, js_get(js_get(policy->doc, "review"), "require"), &actions, "review.require"));
	return known(s, js_str(js_get(policy->doc, "tdd"), "runner"), &checks, "tdd.runner");
}

static int read_policy(scope *s, struct policy *policy, const char *text, size_t len)
{
	size_t mark = len >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
	json_error_t why;

	if (len > POLICY_LARGEST)
		return fail(s, BW_EPOLICY, "the file is larger than the limit of 1 MiB");
	/* With a repeated key, a reviewer could read one value while we obey the other. */
	json_t *given = js_parse(s, text + mark, len - mark, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &why);

	if (!given)
		return fail(s, BW_EPOLICY, "line %d: %s%s", why.line, why.text,
		            written_hint(text + mark, len - mark, &why));
	TRY(policy_normalise(&policy->doc, s, given));

	const json_t *evidence = js_get(policy->doc, "evidence");
	const json_t *checks = js_get(evidence, "kinds"),
	             *actions = js_get(js_get(policy->doc, "actions"), "custom");

	if (json_array_size(checks) > MOST_ENTRIES || json_array_size(actions) > MOST_ENTRIES)
		return fail(s, BW_EPOLICY, "evidence.kinds and actions.custom hold at most %d entries each",
		            MOST_ENTRIES);
	TRY(read_checks(s, policy, checks));
	TRY(read_actions(s, policy, actions));
	TRY(check_names(s, policy));
	policy->protect = js_strs(s, js_get(policy->doc, "protect"));
	policy->caveats = js_says(evidence, "caveats", "refuse")   ? CAVEATS_REFUSE
	                  : js_says(evidence, "caveats", "report") ? CAVEATS_REPORT
	                                                           : CAVEATS_SEND_BACK;
	policy->ignore = js_strs(s, js_get(evidence, "ignore"));
	EACH_JSON(kind, js_get(js_get(policy->doc, "completion"), "require"))
		strs_add_once(s, &policy->require, json_string_value(kind));
	return 0;
}

struct policy *policy_default(scope *s)
{
	return COPY(s, (struct policy){ .source = "default" });
}

int policy_parse(struct policy **out, scope *s, const char *text, size_t len)
{
	*out = policy_default(s);
	(*out)->source = BW_POLICY_PATH;
	if (read_policy(s, *out, text, len) == 0)
		return 0;
	*out = NULL;
	return fail(s, BW_EPOLICY, "Invalid policy: %s", s->message);
}
