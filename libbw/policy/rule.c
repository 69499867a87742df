/* The rule that holds for a side effect: the first case of its kind's list whose conditions it meets. */
#include "base/clock.h"
#include "kinds/kinds.h"
#include "policy/policy.h"
#include "shell/args.h"

#include <fnmatch.h>

static const char *const decision_names[] = { [BW_DENY] = "deny", [BW_ASK] = "ask", [BW_ALLOW] = "allow" };

const char *policy_decision_name(bw_decision decision)
{
	return decision_names[decision];
}

static const json_t *own_rule(const struct policy *policy, const char *kind)
{
	return kind ? js_get(js_at(policy->doc, "actions.rules"), kind) : js_get(policy->doc, "opaque");
}

bool policy_only_records(const struct policy *policy, const char *kind)
{
	const struct kind *builtin = policy_builtin_kind(policy, kind);

	if (!builtin || !builtin->opt_in || !policy->doc || policy->error || policy->vanished)
		return false;
	EACH_JSON(reviewed, js_at(policy->doc, "review.require"))
		if (str_eq(json_string_value(reviewed), kind))
			return false;
	return !own_rule(policy, kind) && !js_get(js_at(policy->doc, "actions.require"), kind) &&
	       (!policy->held || policy_only_records(policy->held, kind));
}

/* The cases of a kind's own rule, and then the default. NULL past the last. */
static const json_t *case_at(const struct policy *policy, const char *kind, size_t index)
{
	const json_t *own = own_rule(policy, kind);
	size_t count = json_is_array(own) ? json_array_size(own) : own != NULL;

	if (index < count)
		return json_is_array(own) ? json_array_get(own, index) : own;
	return index == count && kind && !policy_only_records(policy, kind)
	               ? js_at(policy->doc, "actions.default")
	               : NULL;
}

static enum tristate is_flag(const json_t *wanted, enum tristate value)
{
	if (!wanted || value == MAYBE)
		return wanted ? MAYBE : YES;
	return (value == YES) == json_is_true(wanted) ? YES : NO;
}

/* A name that is not known could be any. "" stands for none, as the branch of a tag. */
static enum tristate is_named(const json_t *globs, const char *const *names)
{
	if (!globs || !*names)
		return globs ? MAYBE : YES;
	EACH_JSON(glob, globs)
		for (const char *const *name = names; *name; name++)
			if (**name && fnmatch(json_string_value(glob), *name, 0) == 0)
				return YES;
	return NO;
}

static enum tristate meets(scope *s, const json_t *when, const struct traits *traits)
{
	const json_t *any_of = js_get(when, "anyOf");
	const enum tristate each[] = {
		is_named(js_get(when, "branch"), LIST(traits->branch)),
		is_named(js_get(when, "remote"), LIST(traits->remote, traits->url)),
		is_flag(js_get(when, "force"), traits->force),
		is_flag(js_get(when, "delete"), traits->deletes),
		is_flag(js_get(when, "tags"), traits->tags),
		is_flag(js_get(when, "noVerify"), traits->no_verify),
		!any_of || texts_have_any(s, traits->words, js_strs(s, any_of)) ? YES : NO,
	};
	enum tristate all = YES;

	EACH_ROW(one, each)
		all = *one == NO || all == NO ? NO : *one == MAYBE ? MAYBE : all;
	return all;
}

static struct policy_rule rule_of_case(const struct policy *policy, const char *kind, const json_t *given,
                                       int64_t now)
{
	struct policy_rule rule = { .written = policy_only_records(policy, kind) ? BW_ALLOW : BW_ASK,
		                    js_str(given, "expiresAt"),
		                    own_rule(policy, kind),
		                    .about_force = js_is(js_get(given, "when"), "force"),
		                    js_get(given, "when") };
	int64_t until;

	for (bw_decision each = BW_DENY; each <= BW_ALLOW; each++)
		if (js_says(given, "decision", decision_names[each]))
			rule.written = each;
	rule.expired = clock_parse(&until, rule.expires) && now >= until;
	rule.decision = rule.expired ? BW_ASK : rule.written;
	/* A file that is gone grants nothing, though what it denied stays denied. */
	if (policy->vanished && rule.decision == BW_ALLOW)
		rule.decision = BW_ASK;
	if (policy->error)
		rule.decision = BW_DENY;
	return rule;
}

struct policy_rule policy_rule_for(scope *s, const struct policy *policy, const char *kind,
                                   const struct traits *traits, int64_t now)
{
	struct policy_rule strictest = { BW_ALLOW };
	enum tristate met = NO;
	bool found = false;

	for (size_t i = 0; met != YES; i++) {
		const json_t *given = case_at(policy, kind, i), *when = js_get(given, "when");
		struct policy_rule rule = rule_of_case(policy, kind, given, now);

		met = !when ? YES : traits ? meets(s, when, traits) : NO;
		rule.guessed = met == MAYBE;
		if (met != NO && rule.decision < strictest.decision + !found) {
			strictest = rule;
			found = true;
		}
	}
	if (!policy->held)
		return strictest;
	struct policy_rule other = policy_rule_for(s, policy->held, kind, traits, now);

	return other.decision < strictest.decision ? other : strictest;
}

struct policy_rule policy_rule(const struct policy *policy, const char *kind, int64_t now)
{
	return policy_rule_for(NULL, policy, kind, NULL, now);
}

json_t *policy_cases(scope *s, const struct policy *policy, const char *kind)
{
	json_t *cases = js_array(s);

	for (size_t i = 0; js_get(case_at(policy, kind, i), "when"); i++)
		js_add(s, cases, (json_t *)case_at(policy, kind, i));
	return cases;
}

/* What any case of a kind says in @p key holds for all of the kind. */
static const json_t *kind_setting(const struct policy *policy, const char *kind, const char *key)
{
	const json_t *given;

	for (size_t i = 0; (given = case_at(policy, kind, i)); i++)
		if (js_get(given, key) || !js_get(given, "when"))
			return js_get(given, key);
	return NULL;
}

bool policy_is_minor(const struct policy *policy, const char *kind)
{
	const struct kind *builtin = policy_builtin_kind(policy, kind);

	return builtin && builtin->minor && !json_is_true(kind_setting(policy, kind, "strict"));
}

const char *policy_shared_through(const struct policy *policy, const char *kind)
{
	return json_string_value(kind_setting(policy, kind, "shared"));
}
