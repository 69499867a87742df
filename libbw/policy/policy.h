/* The policy in memory. docs/policy.md describes the file. */
#ifndef BW_POLICY_POLICY_H
#define BW_POLICY_POLICY_H

#include "base/js.h"
#include "model/action.h"

#include <bw/policy.h>

enum { POLICY_LARGEST = 1 << 20 };

#define BUILTIN_CHECKS "test lint typecheck build"
/** Destroying uncommitted work. It is no side effect, so only a rule of its own applies to it. */
#define DISCARD_KIND "discard"

typedef VEC(strs) patterns;

/** One entry of evidence.kinds. */
struct policy_check {
	const char *kind;
	patterns argv;
	bool exact;
	const char *cwd;
	strs scope;
	strs run;             /* The program and arguments of its own command; empty if it names none. */
	const char *run_text; /* The same as a person would type it. */
	bool whole;           /* Only a run that selects no less than `run` counts. */
	bool no_summary;      /* The exit code alone decides. */
	int64_t timeout;      /* Seconds that `bw check` gives it; 0 for no limit. */
};

/** One entry of actions.custom. */
struct policy_action {
	const char *kind;
	patterns argv;
	strs tools;
	strs any_of; /* Options of which the command must have one. */
	bool plain;  /* "once": false */
};

struct policy {
	const char *source; /* A path, "default" or "invalid". */
	/* With either of the next two, the rest comes from the last valid policy, if one is known. */
	const char *error;
	bool vanished;
	json_t *doc; /* Validated, with every key and name in its one spelling. */
	strs require, ignore;
	strs protect; /* Further paths that the agent may not write. */
	enum { CAVEATS_SEND_BACK, CAVEATS_REPORT, CAVEATS_REFUSE } caveats; /* What a serious one does. */
	VEC(struct policy_check) checks;
	VEC(struct policy_action) actions;
	const struct policy *held; /* A later one that waits for the person. It can only tighten this. */
};

struct policy_rule {
	bw_decision decision, written;
	const char *expires;
	bool own, expired;
	bool about_force;          /* Its conditions name forced pushes. */
	bool conditional, guessed; /* It has conditions; they only may hold. */
};

/** BW_EPOLICY names the key or line at fault. */
int policy_parse(struct policy **out, scope *s, const char *text, size_t len);
struct policy *policy_default(scope *s);

/** The rule at time @p now for an action of a kind. Where a trait is not known, the strictest that may hold.
 */
struct policy_rule policy_rule_for(scope *s, const struct policy *policy, const char *kind,
                                   const struct traits *traits, int64_t now);
/** The cases with conditions that come before the kind's last rule, as written. */
json_t *policy_cases(scope *s, const struct policy *policy, const char *kind);
/** The remote on which actions of this kind are claimed, or NULL. */
const char *policy_shared_through(const struct policy *policy, const char *kind);
/** Whether its actions and their outcomes are recorded. */
bool policy_keeps_record(const struct policy *policy, const char *kind);
/** The rule that holds where no condition does; a NULL kind is the rule for opaque lines. */
struct policy_rule policy_rule(const struct policy *policy, const char *kind, int64_t now);
/** The built-in kind of this name; NULL if there is none, or a custom kind has taken its place. */
const struct kind *policy_builtin_kind(const struct policy *policy, const char *name);
/** Whether this is one of the newer kinds and the policy does not name it. Then nothing refuses it. */
bool policy_only_records(const struct policy *policy, const char *kind);
/** Whether an unknown action of this kind blocks nothing else, and a repeat is only asked about. */
bool policy_is_minor(const struct policy *policy, const char *kind);
const char *policy_decision_name(bw_decision decision);

/** The checks that must be fresh for what an action of this kind delivers. */
strs policy_required_for(scope *s, const struct policy *policy, const char *kind);
bool policy_requires_review(scope *s, const struct policy *policy, const char *kind);
bool policy_has_section(const struct policy *policy, const char *key);

strs policy_check_kinds(scope *s, const struct policy *policy);
strs policy_action_kinds(scope *s, const struct policy *policy);
/** The entry that names this kind's own command, else its first entry, else an empty one. */
const struct policy_check *policy_check(const struct policy *policy, const char *kind);
/** Whether a test runner's summary has a say in this kind of check. */
bool check_runs_tests(const struct policy *policy, const char *kind);
/** Changes whenever what counts as this kind of check does. */
const char *policy_definition(scope *s, const struct policy *policy, const char *kind);
/** The document with its secrets masked, fit to store. */
json_t *policy_storable(scope *s, const struct policy *policy);
const char *policy_digest(scope *s, const struct policy *policy);

/* loosening.c */
/** What @p later permits and @p earlier did not, in words. */
strs policy_loosenings(scope *s, const struct policy *earlier, const struct policy *later, int64_t now);
/** Keep @p trusted in force, with whatever @p changed tightens. */
void policy_hold(scope *s, struct policy *trusted, const struct policy *changed);

/** See bw_policy_json(). */
json_t *policy_report(scope *s, const struct policy *policy, int64_t now);

#endif
