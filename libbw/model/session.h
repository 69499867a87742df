/* A session of an agent, and its tool calls, turns and subagents. docs/ledger.md gives the stored keys. */
#ifndef BW_MODEL_SESSION_H
#define BW_MODEL_SESSION_H

#include "model/fields.h"

/** Who acts, and in which worktree: "" is the main one. A person has no session. */
struct actor {
	const char *host, *session, *agent, *worktree;
};

/** A session's runs of one kind of check. */
struct run_counts {
	const char *kind, *content;
	int64_t runs, trees, failing;
};

struct subagent {
	struct actor who;
	const char *type, *model, *effort, *hand_off, *result, *outcome;
	int64_t tokens;
	const char *at, *tree, *ended, *end_tree;
	bool orphaned; /* Its session was resumed without it. */
};

struct loss;

enum writer { WROTE_NOTHING, WROTE_BY_SUBAGENT, WROTE_ITSELF };

/** One for each worktree that the session came to. */
struct session {
	struct actor who;
	const char *source, *model, *transcript, *policy_digest;
	const char *tree, *hidden, *head; /* The files that it began with. */
	int64_t pid;
	const char *process;       /* Tells that pid from a later one. */
	const char *complete_tree; /* `tree`, with what the policy ignores. */

	bool prelude; /* Its shell starts with our prelude. */

	strs watched_programs; /* Those that the watcher has been seen to run. */
	const char *at, *ended, *effort, *last_tree, *told_policy;
	enum writer writer;
	bool saw_policy, sent_back; /* The second lasts for the turn. */
	int64_t tokens, send_backs;
	const char *last_complete_tree;
	/* What the person has not yet been told. */
	strs turn_effects, turn_notes;
	VEC(struct loss *) turn_losses;
	strs sent_back_for; /* The names of the latest contents and caveats. */
	VEC(struct run_counts *) counts;
	VEC(struct subagent *) agents;
};

struct changed_file {
	const char *path;
	int64_t added, removed;
	const char *from; /* Its old path, if it only moved. */
};

struct changed_files {
	int64_t count, added, removed;
	VEC(struct changed_file *) list; /* The first of them. */
	int64_t checked_out; /* Further files, which differ only because HEAD went to older work. */
};

/** A turn that ended or was sent back, or any other note on a session. */
struct turn {
	struct actor who;
	const char *at, *tree, *content, *told_policy, *model, *effort, *reason;
	int64_t tokens;
	strs missing; /* The required checks that were not fresh. */
	strs caveats; /* Names for those that it was sent back for. */
	const char *complete_tree;
	struct changed_files *files; /* Since the session began. */
};

/** A call that the gate refused, or asked about. */
struct refusal {
	struct actor who;
	const char *decision, *reason, *tool, *command, *path;
};

/** A refusal that `bw approve` can lift. */
struct ask {
	struct actor who;
	const char *id, *key, *command, *reason, *at;
	bool granted;
};

extern const struct layout actor_layout, run_counts_layout, subagent_layout, session_layout,
        changed_files_layout, turn_layout, refusal_layout, ask_layout;

extern const char *const writer_names[];

/** Whether something other than its files has to be told at the end of its turn. */
bool session_has_news(const struct session *session);
/** Whether both act in the same session, in whichever worktree. */
bool same_session(const struct actor *a, const struct actor *b);

#endif
