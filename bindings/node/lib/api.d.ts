/**
 * Fresh evidence, at-most-once side effects and a policy for coding agents.
 *
 * Every call runs off the event loop, and rejects with a BwError if libbw cannot answer. A refusal by
 * the gate is a Verdict, never an error.
 */
/// <reference lib="esnext.disposable" />

/** Give a name that is not UTF-8 as bytes. A URL must be a `file:` one. */
export type Path = string | Uint8Array | URL;

export type ErrorCode =
	/** Out of memory or threads. */
	| "BW_ENOMEM"
	/** An argument is wrong. */
	| "BW_EINVAL"
	/** The directory is not in a Git worktree. */
	| "BW_ENOREPO"
	/** The policy is invalid. */
	| "BW_EPOLICY"
	/** The ledger is damaged, or a newer version wrote it. */
	| "BW_ELEDGER"
	/** A file could not be read or written. */
	| "BW_EIO"
	/** git or another program is missing, or failed. */
	| "BW_EPROGRAM"
	/** A deadline passed. */
	| "BW_ETIMEOUT"
	/** The input is past a stated limit. */
	| "BW_ELIMIT"
	/** Nothing has that name or id. */
	| "BW_ENOTFOUND"
	/** It exists already. */
	| "BW_EEXISTS"
	/** The request is well formed, but the present state rules it out. */
	| "BW_EREFUSED"
	/** The Repo or Run has been closed. */
	| "BW_ECLOSED"
	/** On import: the addon or the C library cannot be loaded. */
	| "BW_ELOAD"
	/** A code of a newer C library. */
	| "BW_EUNKNOWN";

export class BwError extends Error {
	constructor(code: ErrorCode, message: string);
	readonly code: ErrorCode;
}

/** The version of the C library that is loaded, such as "0.2.0". */
export const libraryVersion: string;

export type Decision = "deny" | "ask" | "allow";

/** A kind of check. */
export interface Check {
	kind: string;
	required: boolean;
	builtin: boolean;
	exact: boolean;
	/** Only a run that selects no less than `run` counts. */
	whole: boolean;
	/** Whether the runner's summary may take a pass away. */
	summary: boolean;
	/** The policy's own command. */
	run: string | null;
	cwd: string | null;
	scope: string[] | null;
	/** The other commands that count. */
	argv: string[][];
}

export interface Rule {
	/** What holds now. */
	decision: Decision;
	/** What the file says. */
	written: Decision;
	expiresAt: string | null;
	expired: boolean;
}

/** The rule for a kind of side effect. */
export interface ActionRule extends Rule {
	kind: string;
	custom: boolean;
	minor: boolean;
	origin: "rule" | "default";
	argv: string[][];
	tools: string[];
	require: string[];
}

export interface Policy {
	/** A path, "default" or "invalid". */
	source: string;
	/** Why the file is invalid. While it is, every side effect is denied. */
	error: string | null;
	vanished: boolean;
	digest: string | null;
	require: string[];
	ignore: string[];
	/** Paths that the agent may not write. */
	protect: string[];
	/** What follows from a serious caveat. */
	caveats: "send-back" | "report" | "refuse";
	checks: Check[];
	actions: ActionRule[];
	opaque: Rule;
	/** These two are as the file has them. */
	tdd: { mode?: "off" | "on" | "strict"; runner?: string; tests?: string[] } | null;
	review: { require?: string[]; highRisk?: string[] } | null;
}

/** Validates a policy's text. BW_EPOLICY names the key or line at fault. */
export function parsePolicy(text: string | Uint8Array): Promise<Policy>;

/** "unstable": files changed while it ran. "unattributed": it ran in a way that proves nothing. */
export type EvidenceStatus = "missing" | "stale" | "failed" | "unstable" | "unattributed" | "fresh";

/** What a person should know about a pass. */
export interface Caveat {
	type:
		| "gutted"
		| "skipped"
		| "gone"
		| "only-settings"
		| "edited"
		| "removed"
		| "more-skips"
		| "fewer"
		| "settings";
	/** It stays until it is undone, or the person accepts it. */
	serious: boolean;
	test?: string;
	file?: string;
	text: string;
}

export interface CheckResult {
	kind: string;
	status: EvidenceStatus;
	/** Why it is not fresh. */
	reason?: string;
	/** Up to 20 of `changedCount` files. */
	changed: string[];
	changedCount: number;
	scope?: string[];
	/** The policy's own command. */
	run: string | null;
	/** What to type next, if anything is known. */
	next: string | null;
	/** Only a part of the check has passed. */
	partial?: true;
	/** Such as "297 passed, 2 skipped". */
	counts?: string;
	caveats?: Caveat[];
	/** The deciding run's record. */
	evidence: Record<string, unknown> | null;
}

export interface Evidence {
	ok: boolean;
	/** `ok`, with no serious caveat. */
	clean: boolean;
	tree: string;
	/** Set when the policy or the ledger is at fault. */
	reason?: string;
	results: CheckResult[];
}

export interface EvidenceOptions {
	/** By default, the checks that the policy requires. */
	kinds?: readonly string[];
	/** A commit to judge, in place of the files as they are now. */
	revision?: string;
}

/** The defaults are the policy's own. */
export interface RunOptions {
	argv?: readonly string[];
	cwd?: Path;
}

/** Run `argv` in `cwd`, then call end(); without that, nothing is recorded. */
export interface Run {
	readonly argv: readonly [string, ...string[]];
	readonly cwd: string;
	/** The command as a person would type it. */
	readonly command: string;
	/** Where the caller may keep the output. It is private to the user, and pruned by age. */
	readonly logPath: string;
	/** Records the run once. null, as for a signal, proves nothing. */
	end(exitCode: number | null): Promise<EvidenceStatus>;
	close(): Promise<void>;
	[Symbol.asyncDispose](): Promise<void>;
}

/** "pending": admitted, and no end was reported. "failed": it did not happen. */
export type Outcome = "unknown" | "pending" | "failed" | "success";

/** A side effect that the gate admitted. */
export interface Effect {
	id: string;
	kind: string;
	status: Outcome;
	command: string | null;
	/** Its target, such as "push main to origin/main". */
	description?: string;
	/** What is known, or why nothing is. */
	detail: string | null;
	/** It holds back every other. */
	blocking: boolean;
	at: string;
	host: string | null;
	session: string | null;
}

/** A call that was refused because its host cannot ask. */
export interface Approval {
	id: string;
	command: string;
	reason: string;
	at: string;
	granted: boolean;
}

/** A worktree. Its calls run one at a time, and each reads the files, the policy and the ledger anew. */
export class Repo {
	private constructor();
	/** Opens the worktree that holds `path`, by default the working directory. */
	static open(path?: Path): Promise<Repo>;
	readonly root: string;
	/** The policy in force. An invalid file is not a rejection: see Policy.error. */
	policy(): Promise<Policy>;
	evidence(options?: EvidenceOptions): Promise<Evidence>;
	/** Notes the files before a check that the caller runs. */
	beginRun(kind: string, options?: RunOptions): Promise<Run>;
	/** The side effects that are pending or unknown, oldest first. Runs no probe. */
	effects(): Promise<Effect[]>;
	/** Asks git, gh and npm about each open side effect, and returns each with its outcome now. */
	reconcile(): Promise<Effect[]>;
	/** Records a person's word, and in `note` how they know. */
	settle(id: string, outcome: "success" | "failed", note: string): Promise<Effect>;
	/** Permits one repeat of a side effect that succeeded. */
	again(id: string): Promise<Effect>;
	approvals(): Promise<Approval[]>;
	/** Admits one of approvals(), once. */
	approve(id: string): Promise<Approval>;
	/** Waits for the calls made so far. Any later one rejects with BW_ECLOSED. */
	close(): Promise<void>;
	[Symbol.asyncDispose](): Promise<void>;
}

/** One call of a tool. Give the same one to Gate.beforeTool() and Gate.afterTool(). */
export type ToolCall = {
	/** Without one, calls are paired by their text and never deduplicated. */
	id?: string;
	name?: string;
	/** Where it starts, if not in the gate's own `cwd`. */
	cwd?: Path;
	/** What `recall` is given in place of `id`. It is stored, so keep secrets out. */
	recallKey?: string;
} & (
	| { tool: "shell"; command: string | Uint8Array }
	/** Writes or removes `paths`, which are absolute or relative to `cwd`. */
	| { tool: "edit"; paths: readonly Path[] }
	/** Known to change nothing. */
	| { tool: "read" }
	/** Judged by its name, against `tools` in the policy's custom kinds. */
	| { tool: "other"; name: string; input?: unknown }
);

/** How a call ended. Claim no more than you can prove. */
export type Result =
	/** The whole line's exit code. For another tool, 0 is success. */
	| number
	/** It may not have started, or may still be running. */
	| "unknown"
	/** It goes on in the background. */
	| "running"
	/** It was interrupted, timed out or killed. */
	| "ended"
	/** It was refused before it started. */
	| "not-run";

export type Verdict = {
	/** Tell the agent. */
	context: string | null;
	/** Tell the person. */
	notice: string | null;
} & ({ decision: "allow"; reason: null } | { decision: "ask" | "deny"; reason: string });

export interface GateOptions {
	/** A stable name for your program. */
	host: string;
	session?: string;
	/** By default, the working directory. */
	cwd?: Path;
	/** Where the session started. */
	sessionDir?: Path;
	/** The subagent's id, if one is acting. */
	agent?: string;
	agentType?: string;
	model?: string;
	effort?: string;
	/** Once that process is gone, the session is over. */
	pid?: number;
	/** Turns "ask" into a refusal that Repo.approve() lifts once. */
	cannotAsk?: boolean;
	/** Further files or folders that the agent may not write: absolute, or relative to `cwd`. */
	guarded?: readonly Path[];
	/** Answer within about this many milliseconds, rather than 100 seconds. */
	timeout?: number;
	/** Kept with each call and handed back to `recall`. */
	transcript?: Path;
	/**
	 * Says how an earlier call ended, whose end was never reported. The gate waits for the answer. An
	 * error becomes a process warning, and counts as "unknown".
	 */
	recall?: (id: string, transcript: string | null) => Result | Promise<Result>;
}

export interface StopOptions {
	/** Whether the agent was already sent back in this turn. Left out, the gate keeps count. */
	sentBack?: boolean;
	tokens?: number;
}

export interface AgentStopOptions {
	aborted?: boolean;
	tokens?: number;
}

/** One agent's way through the gate. It holds no resource, and its calls may overlap. */
export class Gate {
	constructor(options: GateOptions);
	/** `source` says why, such as "startup" or "resume". */
	sessionStart(source?: string): Promise<Verdict>;
	/** The person starts a turn. Not for the gate's own send-back. */
	prompt(): Promise<Verdict>;
	/**
	 * Unless the decision is "deny", a side effect is now reserved: follow with afterTool(). If this
	 * rejects, do not run the tool.
	 */
	beforeTool(call: ToolCall): Promise<Verdict>;
	/** `detail` is a short note on how the call ended, not its output. */
	afterTool(call: ToolCall, result: Result, options?: { detail?: string }): Promise<Verdict>;
	/** The agent wants to end its turn, and "deny" sends it back. */
	stop(options?: StopOptions): Promise<Verdict>;
	/** This gate's `agent` starts on the task `handOff`. */
	agentStart(handOff?: string): Promise<Verdict>;
	/** This gate's `agent` has ended, and `summary` is what it reported. */
	agentStop(summary?: string, options?: AgentStopOptions): Promise<Verdict>;
	sessionEnd(source?: string): Promise<Verdict>;
}

export interface ExplainedCommand {
	command: string;
	/** null when unknown. */
	dir: string | null;
	role: "action" | "check" | "opaque" | "read-only" | "other";
	kinds: string[];
	decision: Decision;
	rule: string | null;
	note: string | null;
}

export interface Explanation {
	decision: Decision;
	reasons: string[];
	actions: string[];
	/** The kinds that count if the line exits 0. */
	checks: string[];
	opaque: boolean;
	/** How to make the other checks count. */
	advice: string[];
	commands: ExplainedCommand[];
}

/** How the gate reads a shell line and what it would decide. Records nothing and runs no probe. */
export function explain(command: string | Uint8Array, cwd?: Path): Promise<Explanation>;
