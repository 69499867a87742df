/* A run of a check, the tool call that holds it, and what runs add up to. */
#ifndef BW_MODEL_RUN_H
#define BW_MODEL_RUN_H

#include "model/caveat.h"
#include "model/session.h"

#include <bw/evidence.h>

/** What a check looked at, at one moment. */
struct content {
	const char *tree;
	json_t *scoped_ids; /* The id of each path that the check watches; NULL if it watches all. */
	const char *hidden; /* A digest of the edits that the tree id does not show. */
};

/** Why a run's exit code proves nothing. */
enum exclusion {
	EXCLUDED_NOT,
	EXCLUDED_INEXACT,
	EXCLUDED_DIRECTORY,
	EXCLUDED_NESTED,
	EXCLUDED_BACKGROUND,
	EXCLUDED_EXIT_CODE,
	EXCLUDED_WRITERS,
	EXCLUDED_INTERRUPTED,
	EXCLUDED_COMPANIONS,
	EXCLUDED_UNWATCHED,
	EXCLUDED_NO_TESTS,
	EXCLUDED_OTHER /* By a reason of another release. */
};

/** What a run was asked to check. */
struct selection {
	const char *tool, *dir;
	strs args;
};

/** How much of the policy's own command a run covers. Each bit is one step of that command. */
struct coverage {
	bool partial;
	int64_t steps;
	int64_t needed; /* Those that must all pass; none if any run counts. */
	int64_t after;  /* The builds that must have passed before it. */
};

struct check_run {
	struct actor who;
	const char *kind, *definition, *tool_use_id, *head, *output_digest;
	const char *command, *rerun; /* The whole line, and the check as a line of its own. */
	struct selection selection;
	strs scoped;
	struct content before, after;
	struct maybe exit_code;
	enum exclusion excluded;
	bool discounted;  /* It proves nothing, mostly for a reason in `excluded`. */
	bool own_command; /* It was the policy's `run`. */
	bool blamed;      /* Before the run: a failure of the line can only be its own. */
	bool no_summary;  /* It failed, and its output was read but held none. */
	const char *advice;
	const char *at;
	struct coverage coverage;
	struct test_summary *tests; /* NULL if its output was not understood. */
	struct baseline *baseline;
	caveat_list caveats;
	const char *wrapped; /* The program that the watcher was to run for it. */
	bool watched;        /* And did. */
	bool undisturbed;    /* Before the run: no other command of the line may write. */
	bool seen_failing;   /* Before the run: the watcher's own record of it is a failure. */
	struct maybe seen;   /* And where that record starts. */
};
typedef VEC(struct check_run *) run_list;

/** A tool call that holds actions or checks, and has not ended. */
struct open_call {
	struct actor who;
	const char *key, *digest, *tool_use_id, *recall_key, *transcript;
	const char *asked; /* Why the person was asked about it. */
	strs actions;      /* Their ids. */
	run_list runs;
	strs elsewhere;  /* The other worktrees that it acts on. */
	strs unrecorded; /* The kinds that it was admitted for, of which no action is recorded. */
	bool approved;   /* It runs only with the person's yes. */
};

struct failure {
	struct selection selection;
	int64_t where;
	bool started; /* A command that could not start says nothing against a longer spelling of it. */
};

/** The runs of one kind of check on one content. It refers to a run by the byte at which its record starts.
 */
struct check_history {
	const char *worktree, *kind, *content, *definition;
	bool counted; /* A run passed or failed. */
	struct maybe pass;
	VEC(struct failure *) failures; /* Those that no pass has made good. */
	int64_t steps_passed;
	int64_t whole_tests;             /* How many the latest whole run had. */
	bool narrowed;                   /* A pass came after them, but of a part only. */
	int64_t other;                   /* The latest run that proved nothing, */
	bw_evidence_status other_status; /* and why. */
};

extern const struct layout check_run_layout, open_call_layout, check_history_layout;
extern const char *const exclusion_names[], *const evidence_status_names[];

/** One name for the same content. */
const char *content_name(scope *s, struct content content);

#endif
