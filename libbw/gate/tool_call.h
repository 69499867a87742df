/* A tool call, read: what each of its commands is, where it acts, and the facts about it. */
#ifndef BW_GATE_TOOL_CALL_H
#define BW_GATE_TOOL_CALL_H

#include "gate/gate.h"
#include "ledger/search.h"
#include "rules/decide.h"
#include "rules/proof.h"

/** A side effect that is being judged. */
struct proposed_action {
	struct worktree *worktree;
	size_t step;
	const struct stated_action *words;
	struct action action; /* As it would be recorded. */
	struct target target;
	unsigned changed;    /* What earlier commands on the line may change of its target. */
	bool surely_changed; /* One of them makes a new commit or version, or else stops the line. */
	struct precedent earlier;
	bool undone;                   /* It happened before, and a probe no longer finds it. */
	bool unrecorded;               /* Its kind is a plain rule. */
	const char *wrapped;           /* The program that the prelude will start through the watcher. */
	const struct action *admitted; /* For the watcher: what the hook reserved for it. */
	facts known;
};

/** A check that is about to run. */
struct proposed_run {
	struct worktree *worktree;
	size_t step;
	const struct check *check;
	const char *dir; /* Relative to the worktree's root; NULL if it is not in there. */
	enum exclusion excluded;
	const char *kind;
	const char *wrapped; /* The program that the prelude will start through the watcher. */
};

struct tool_call {
	const char *text; /* The line, or the tool's name. */
	struct line line;
	VEC(struct proposed_action) actions;
	VEC(struct proposed_run) runs;
	VEC(struct risk *) risks; /* What it may destroy. */
	strs written;             /* Absolute paths. */
	facts whole;              /* About the call as a whole. */
	facts *steps;             /* About each command. */
};

/** This may find the gate a `home`. If there still is none, nothing is in a repository. */
struct tool_call *call_read(struct gate *g);
/** A folder as a step names it, absolute; NULL if unknown. */
const char *call_dir(const struct gate *g, const char *dir);

/* started_scripts.c: add to the line the side effects of the scripts that it starts. */
void call_add_script_steps(struct gate *g, struct tool_call *c, const struct policy *policy);
/** The file and line of a step that stands in a script. */
const char *step_origin(scope *s, const struct step *step, const char *root);

/* verdict.c */
/** Tighten the verdict by all that is known so far. */
void call_decide(struct gate *g, const struct tool_call *c);
/** Under the lock. Where nobody can be asked, a question becomes a refusal, or is answered by `bw approve`.
 */
void call_record_refusal(struct gate *g, const struct tool_call *c);
/** The verdict when the ledger cannot be used, for the cause in the scope. */
void call_fail_closed(struct gate *g, struct tool_call *c);

/* write_set.c: whether the call, unless it is denied, may change the files of @p worktree. */
bool call_writes(const struct gate *g, const struct tool_call *c, const struct worktree *worktree);

/* proposed_runs.c: complete the list of runs, and then make the records of those in @p worktree. */
void call_prepare_runs(struct gate *g, struct tool_call *c);
run_list call_open_runs(struct gate *g, const struct tool_call *c, const struct worktree *worktree);
bool call_has_other_writers(const struct tool_call *c);

/* guard.c: what is the person's. */
void call_guard(struct gate *g, struct tool_call *c);

/* extension.c: why one of the workflow's own agents may not make this call, or NULL. */
const char *extension_limit_agent(struct gate *g, const struct tool_call *c);

/* action_facts.c: facts that need no lock, and then those from the ledger as last read. */
void gather_action_facts(struct gate *g, struct tool_call *c);
void gather_ledger_facts(struct gate *g, struct tool_call *c);
void add_action_fact(scope *s, struct proposed_action *proposed, struct fact fact);
/* action_rule.c: what the policy says of each thing that the action sets, once its binding is chosen. */
void gather_rule_facts(struct gate *g, const struct tool_call *c, struct proposed_action *proposed,
                       struct resolve_cache *cache);
/* late_binding.c: whether the target can be bound now, once the line has ended, or not at all. */
void choose_binding(scope *s, const struct tool_call *c, struct proposed_action *proposed);
/* delivery.c: what the policy asks of the content that an action delivers. */
void gather_delivery_facts(struct gate *g, struct tool_call *c);

/* discard.c: before the verdict, before a call that is not denied, and after it. No lock may be held. */
void discard_gather_facts(struct gate *g, struct tool_call *c);
void discard_save(struct gate *g, struct tool_call *c);
void discard_report(struct gate *g, const struct tool_call *c);

/* reasons.c */
const char *fact_sentence(scope *s, const struct tool_call *c, const struct fact *fact);
/** Why a run will not count, and the form that would. */
const char *run_advice(scope *s, const struct tool_call *c, const struct proposed_run *run);

/* explain.c */
json_t *call_explain(struct gate *g, const struct tool_call *c);

#endif
