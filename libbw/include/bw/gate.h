/**
 * The gate: host-neutral events in, verdicts out. An adapter translates its host's payload into a
 * bw_event and the verdict back. bw.h states the rules for errors, ownership and threads.
 */
#ifndef BW_GATE_H
#define BW_GATE_H

#include <bw/policy.h>

BW_BEGIN_DECLS

typedef enum {
	BW_EVENT_SESSION_START = 1,
	BW_EVENT_PROMPT = 2, /**< A new turn begins. Do not send it for the gate's own send-back. */
	BW_EVENT_BEFORE_TOOL = 3,
	BW_EVENT_AFTER_TOOL = 4, /**< May come again for a call that was BW_RESULT_RUNNING. */
	BW_EVENT_STOP = 5,       /**< The agent wants to end its turn. */
	BW_EVENT_AGENT_START = 6,
	BW_EVENT_AGENT_STOP = 7,
	BW_EVENT_SESSION_END = 8
} bw_event_type;

typedef enum {
	BW_TOOL_OTHER = 0, /**< Judged by its name, against `tools` in the policy's custom kinds. */
	BW_TOOL_SHELL = 1, /**< Runs `command`. */
	BW_TOOL_EDIT = 2,  /**< Writes or removes `paths`. */
	BW_TOOL_READ = 3   /**< Known to change nothing. */
} bw_tool;

/** What the host proves about a call. Claim no more than that. */
typedef enum {
	BW_RESULT_UNKNOWN = 0, /**< Nothing: it may not have started, or may still be running. */
	BW_RESULT_RUNNING = 1, /**< It goes on in the background. */
	BW_RESULT_ENDED = 2,   /**< It is over, with no exit code: interrupted, timed out or killed. */
	BW_RESULT_EXITED = 3,  /**< The whole line ended with `exit_code`. For another tool, 0 is success. */
	BW_RESULT_NOT_RUN = 4  /**< It was refused before it started. */
} bw_result;

/** Whether this Stop follows a send-back in the same turn. */
typedef enum {
	BW_TURN_UNKNOWN = 0, /**< The host cannot be trusted on it: the gate keeps its own count. */
	BW_TURN_FIRST = 1,
	BW_TURN_SENT_BACK = 2
} bw_turn;

/** Whether subagents of the session are still at work. @since 0.2 */
typedef enum {
	BW_SUBAGENTS_UNKNOWN = 0, /**< The gate goes by those that it saw start and stop. */
	BW_SUBAGENTS_NONE = 1,
	BW_SUBAGENTS_AT_WORK = 2
} bw_subagents;

/**
 * Look up an earlier call of this host whose end was never reported, as in the host's transcript.
 * The gate asks before a side effect, at session start and when an agent stops. No lock is held.
 * @param[out] exit_code Set it with BW_RESULT_EXITED.
 * @param transcript     What the call's BW_EVENT_BEFORE_TOOL gave. May be NULL.
 */
typedef bw_result (*bw_recall_fn)(int *exit_code, const char *call, const char *transcript, void *arg);

/** Set `size`, `type`, `host` and `cwd`; leave at zero what the host does not tell. */
typedef struct {
	size_t size; /**< sizeof(bw_event). */
	bw_event_type type;
	int cannot_ask;   /**< Non-zero turns BW_ASK into a refusal that `bw approve` lifts once. */
	const char *host; /**< A stable name, such as "claude-code". */
	const char *session;
	const char *agent; /**< The subagent's id, if one is acting. */
	const char *agent_type;
	const char *cwd;         /**< Absolute. Before a tool, where it will start. */
	const char *session_dir; /**< Where the session started, if the host says. */
	const char *transcript;  /**< Kept with the call and handed back to `recall`. */
	const char *source;      /**< Why a session starts or ends, such as "startup" or "resume". */
	const char *model;
	long pid; /**< The host's own process: once that is gone, the session is over. */

	bw_tool tool;
	int background; /**< Non-zero if the tool returns before the command ends, so may outlive its turn. */
	const char *tool_name;
	/** The host's id for the call. Without one, calls are paired by their text and never deduplicated. */
	const char *call;
	const char *command;      /**< After a tool it may be NULL when `call` is set. */
	size_t command_len;       /**< 0 if `command` ends at its first NUL. */
	const char *const *paths; /**< Ended by NULL. Absolute, or relative to `cwd`. */
	const char *input;        /**< Another tool's arguments, as JSON. */
	/**
	 * Absolute paths that the agent may not write either, such as the adapter's own.
	 * Ended by NULL.
	 */
	const char *const *guarded;

	bw_result result;
	int exit_code;
	const char *detail; /**< A short note on how the call ended. Not its output. */

	bw_turn turn;
	int deadline_ms; /**< Answer within about this long. 0 selects 100 seconds. */
	bw_recall_fn recall;
	void *recall_arg;
	/**
	 * Before a tool: what `recall` will be given in place of `call`.
	 * It is stored, so keep secrets out.
	 */
	const char *recall_key;

	/*
	 * For `bw agents`, when an agent starts or stops and at Stop; `model` is then that agent's own.
	 * When one stops, `detail` is its result, and BW_RESULT_ENDED says that it was aborted.
	 */
	const char *effort;
	const char *hand_off; /**< What a subagent was asked to do. */
	long long tokens;     /**< Used so far, as the host reports them. 0 if it does not. */

	/* Since 0.2. */
	int prelude; /**< Non-zero if the agent's shell sources bw_watch_prelude() before each command. */
	bw_subagents subagents; /**< At Stop. */
	const char *output;     /**< After a shell call: what it printed, or a part. It is never stored. */
} bw_event;

typedef struct bw_verdict bw_verdict;

/**
 * Decide on an event and record it. A side effect is reserved on disk before this returns.
 *
 * A broken policy, ledger, disk or git does not make this fail: the verdict refuses what may
 * hold a side effect, lets the rest through and names the cause. If it does fail (BW_EINVAL,
 * BW_ENOMEM), refuse the tool call.
 * @since 0.1
 */
BW_API int bw_gate_handle(bw_verdict **out, const bw_event *event, bw_error **err);

/**
 * The verdict that a shell line would get in @p dir, by the same path as bw_gate_handle(), with
 * nothing recorded and no probe run.
 * @return 0, or BW_ENOREPO when neither @p dir nor the line is in a repository.
 * @since 0.1
 */
BW_API int bw_gate_explain(bw_verdict **out, const char *dir, const char *line, size_t len, bw_error **err);

/**
 * Before a tool: BW_ALLOW means no objection, so say nothing and leave it to the host's own rules.
 * At Stop: BW_DENY sends the agent back. Other events always give BW_ALLOW.
 * @since 0.1
 */
BW_API bw_decision bw_verdict_decision(const bw_verdict *verdict);

/** Why, and what to do next. NULL exactly when the decision is BW_ALLOW. Safe to print. @since 0.1 */
BW_API const char *bw_verdict_reason(const bw_verdict *verdict);

/** Something that the agent should be told, or NULL. Never set at Stop. Safe to print. @since 0.1 */
BW_API const char *bw_verdict_context(const bw_verdict *verdict);

/** Something that the person should be told, or NULL. Safe to print. @since 0.1 */
BW_API const char *bw_verdict_notice(const bw_verdict *verdict);

/**
 * After bw_gate_explain(), the whole reading as JSON; otherwise NULL. `checks` are the kinds that
 * count if the line exits 0, and `advice` says how to make the others count. A command's `role` is
 * "action", "check", "opaque", "read-only" or "other"; its `dir` is null when unknown. `watched` marks a
 * check that would count in any shape of line if the shell had the prelude.
 *
 *     { decision, reasons: [TEXT], actions: [KIND], checks: [KIND], opaque, advice: [TEXT],
 *       commands: [{ command, dir, role, kinds: [KIND], decision, rule, note, watched }] }
 * @since 0.1
 */
BW_API const char *bw_verdict_json(const bw_verdict *verdict);

/** @since 0.1 */
BW_API void bw_verdict_free(bw_verdict *verdict);

BW_END_DECLS
#endif
