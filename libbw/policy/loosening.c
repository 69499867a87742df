/* What a new policy permits that the one before it did not. Whatever cannot be shown to tighten counts. */
#include "kinds/kinds.h"
#include "policy/policy.h"

static void add_missing(scope *s, strs *found, strs had, strs has, const char *text)
{
	EACH_OF(name, had)
		if (!strs_has(&has, name))
			PUSH(s, *found, str_fmt(s, "%s %s", name, text));
}

static bool differs_at(const struct policy *old, const struct policy *new, const char *path)
{
	const json_t *before = js_at(old->doc, path), *after = js_at(new->doc, path);

	return (before || after) && !json_equal(before, after);
}

/* The strictest or the loosest that the rule for a kind can give. */
static bw_decision bound_of(scope *s, const struct policy *policy, const char *kind, bool loosest,
                            int64_t now)
{
	bw_decision bound = policy_rule(policy, kind, now).decision;

	EACH_JSON(each, policy_cases(s, policy, kind))
		for (bw_decision decision = BW_DENY; decision <= BW_ALLOW; decision++)
			if (js_says(each, "decision", policy_decision_name(decision)) &&
			    loosest == (decision > bound))
				bound = decision;
	return bound;
}

static void compare_rule(scope *s, strs *found, const struct policy *old, const struct policy *new,
                         const char *kind, int64_t now)
{
	struct policy_rule before = policy_rule(old, kind, now), after = policy_rule(new, kind, now);
	bool same_cases = json_equal(policy_cases(s, old, kind), policy_cases(s, new, kind));
	/* One change to the default is one change, however many kinds follow it. */
	bool by_default = kind && !before.own && !after.own && differs_at(old, new, "actions.default");
	const char *name = by_default ? "actions.default" : str_or(kind, "opaque");

	if (same_cases && after.decision > before.decision)
		strs_add_once(s, found,
		              str_fmt(s, "%s goes from %s to %s", name, policy_decision_name(before.decision),
		                      policy_decision_name(after.decision)));
	else if ((!same_cases && bound_of(s, new, kind, true, now) > bound_of(s, old, kind, false, now)) ||
	         (after.decision != BW_DENY && !str_eq(before.expires, after.expires)) ||
	         policy_is_minor(new, kind) > policy_is_minor(old, kind) ||
	         (policy_shared_through(old, kind) &&
	          !str_eq(policy_shared_through(old, kind), policy_shared_through(new, kind))))
		strs_add_once(s, found, str_fmt(s, "the rule for %s changes", name));
}

/* No default holds for this kind. */
static bw_decision discard_decision(const struct policy *policy, int64_t now)
{
	struct policy_rule rule = policy_rule(policy, DISCARD_KIND, now);

	return rule.own ? rule.decision : BW_ALLOW;
}

static bool has_entry(const json_t *list, const json_t *wanted)
{
	EACH_JSON(entry, list)
		if (json_equal(entry, wanted))
			return true;
	return false;
}

strs policy_loosenings(scope *s, const struct policy *earlier, const struct policy *later, int64_t now)
{
	struct policy was = *earlier, is = *later, *old = &was, *new = &is;
	strs found = { 0 }, kinds = policy_action_kinds(s, old), checks = policy_check_kinds(s, old);

	/* The earlier one comes from the ledger, where it is masked. */
	was.held = NULL;
	is.doc = policy_storable(s, later);
	compare_rule(s, &found, old, new, NULL, now);
	if (discard_decision(new, now) > discard_decision(old, now))
		PUSH(s, found, "the rule for " DISCARD_KIND " changes");
	EACH_OF(kind, kinds) {
		compare_rule(s, &found, old, new, kind, now);
		if (policy_builtin_kind(old, kind) && !policy_builtin_kind(new, kind) &&
		    !policy_only_records(old, kind))
			PUSH(s, found, str_fmt(s, "what counts as %s changes", kind));
		add_missing(s, &found, policy_required_for(s, old, kind), policy_required_for(s, new, kind),
		            str_fmt(s, "is no longer required for %s", kind));
		if (policy_requires_review(s, old, kind) && !policy_requires_review(s, new, kind))
			PUSH(s, found, str_fmt(s, "%s no longer needs a review", kind));
	}
	EACH_JSON(custom, js_at(old->doc, "actions.custom"))
		if (!has_entry(js_at(new->doc, "actions.custom"), custom))
			PUSH(s, found, str_fmt(s, "what counts as %s changes", js_str(custom, "kind")));
	EACH_OF(kind, checks)
		if (old->doc && !str_eq(policy_definition(s, old, kind), policy_definition(s, new, kind)))
			PUSH(s, found, str_fmt(s, "what counts as %s changes", kind));
	add_missing(s, &found, old->require, new->require, "is no longer required");
	add_missing(s, &found, old->protect, new->protect, "is no longer protected");
	add_missing(s, &found, new->ignore, old->ignore, "no longer makes a check stale");
	if (old->caveats != new->caveats &&new->caveats != CAVEATS_REFUSE && old->caveats != CAVEATS_REPORT)
		PUSH(s, found, "serious caveats weigh less");

	const char *key;
	json_t *section;

	json_object_foreach(new->doc, key, section)
		if (!str_among(key, "completion evidence actions opaque protect tdd review") &&
		    differs_at(old, new, key))
			PUSH(s, found, str_fmt(s, "%s changes", key));
	for (const char *const *path = LIST("tdd", "review.highRisk"); *path; path++)
		if (js_at(old->doc, *path) && differs_at(old, new, *path))
			PUSH(s, found, str_fmt(s, "%s changes", *path));
	return found;
}

void policy_hold(scope *s, struct policy *trusted, const struct policy *changed)
{
	strs known = policy_check_kinds(s, trusted);

	trusted->held = changed;
	trusted->source = changed->source;
	EACH(check, changed->checks)
		if (!strs_has(&known, check->kind))
			PUSH(s, trusted->checks, *check);
	EACH(action, changed->actions)
		if (!kind_named(action->kind) || !policy_builtin_kind(trusted, action->kind))
			PUSH(s, trusted->actions, *action);
	EACH_OF(kind, changed->require)
		strs_add_once(s, &trusted->require, kind);
	strs_add_all(s, &trusted->protect, changed->protect.at);
}
