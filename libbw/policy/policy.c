/* Questions to a policy. */
#include "policy/policy.h"

#include "base/canonical.h"
#include "base/mask.h"
#include "kinds/kinds.h"

const struct kind *policy_builtin_kind(const struct policy *policy, const char *name)
{
	EACH(custom, policy->actions)
		if (str_eq(custom->kind, name))
			return NULL;
	return kind_named(name);
}

bool policy_keeps_record(const struct policy *policy, const char *kind)
{
	EACH(custom, policy->actions)
		if (str_eq(custom->kind, kind) && !custom->plain)
			return true;
	return policy_builtin_kind(policy, kind);
}

strs policy_required_for(scope *s, const struct policy *policy, const char *kind)
{
	return js_strs(s, js_get(js_get(js_get(policy->doc, "actions"), "require"), kind));
}

bool policy_requires_review(scope *s, const struct policy *policy, const char *kind)
{
	strs reviewed = js_strs(s, js_get(js_get(policy->doc, "review"), "require"));

	return strs_has(&reviewed, kind);
}

bool policy_has_section(const struct policy *policy, const char *key)
{
	return js_get(policy->doc, key);
}

strs policy_check_kinds(scope *s, const struct policy *policy)
{
	strs kinds = strs_split(s, BUILTIN_CHECKS, " ");

	EACH(check, policy->checks)
		strs_add_once(s, &kinds, check->kind);
	return kinds;
}

strs policy_action_kinds(scope *s, const struct policy *policy)
{
	strs names = { 0 };

	for (const struct kind *const *kind = builtin_kinds; *kind; kind++)
		PUSH(s, names, (*kind)->name);
	EACH(action, policy->actions)
		strs_add_once(s, &names, action->kind);
	return names;
}

const struct policy_check *policy_check(const struct policy *policy, const char *kind)
{
	static const struct policy_check none = { .cwd = "." };
	const struct policy_check *best = &none;

	EACH(check, policy->checks)
		if (str_eq(check->kind, kind) && (best == &none || (check->run.len && !best->run.len)))
			best = check;
	return best;
}

bool check_runs_tests(const struct policy *policy, const char *kind)
{
	return !str_among(kind, "lint typecheck build") && !policy_check(policy, kind)->no_summary;
}

static json_t *masked_words(scope *s, const json_t *words)
{
	strs masked = mask_words(s, js_strs(s, words).at);

	return js_list(s, &masked);
}

/* A copy of the list at @p key of @p section, with the commands of its entries masked. */
static json_t *masked_entries(scope *s, const json_t *section, const char *key)
{
	json_t *entries = js_array(s);

	EACH_JSON(entry, js_get(section, key)) {
		json_t *copy = js_copy(s, entry), *run = js_get(entry, "run"), *argv = js_array(s);

		if (run)
			js_put(s, copy, "run",
			       json_is_array(run) ? masked_words(s, run)
			                          : js_text(s, mask_text(s, json_string_value(run))));
		EACH_JSON(words, js_get(entry, "argv"))
			js_add(s, argv, masked_words(s, words));
		if (json_array_size(argv))
			js_put(s, copy, "argv", argv);
		js_add(s, entries, copy);
	}
	return entries;
}

json_t *policy_storable(scope *s, const struct policy *policy)
{
	static const char *const lists[][2] = { { "evidence", "kinds" }, { "actions", "custom" } };
	json_t *doc = js_copy(s, policy->doc);

	EACH_ROW(list, lists) {
		json_t *section = js_copy(s, js_get(doc, (*list)[0]));

		js_put(s, section, (*list)[1], masked_entries(s, section, (*list)[1]));
		js_put(s, doc, (*list)[0], section);
	}
	return doc;
}

const char *policy_digest(scope *s, const struct policy *policy)
{
	return canonical_digest(s, policy_storable(s, policy));
}

const char *policy_definition(scope *s, const struct policy *policy, const char *kind)
{
	json_t *entries = masked_entries(s, js_get(policy->doc, "evidence"), "kinds"), *own = js_array(s);

	EACH_JSON(entry, entries)
		if (js_says(entry, "kind", kind))
			js_add(s, own, entry);
	return str_part(s, canonical_digest(s, own), 16);
}
