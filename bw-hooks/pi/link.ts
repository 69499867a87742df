// The way to bw-hook-pi, and to bw itself.
import { execFile, type SpawnSyncReturns, spawnSync } from "node:child_process";
import type { ExtensionContext } from "./pi.ts";

/** Where bw is installed. */
export interface Paths {
	bw: string;
	hook: string;
	/** The folder of this file. */
	share: string;
}

/** How a focused agent's process is known to the gate. It overrides the process's own session. */
export interface Identity {
	session_id: string;
	agent_id: string;
	agent_type: string;
	/** The parent's process. */
	pid: number;
}

interface Answer {
	/** Why the call is refused or the agent is sent back. */
	reason?: string | undefined;
	/** The person may overrule `reason`. */
	ask?: boolean;
	/** For the agent. */
	context?: string | undefined;
}

interface HookOutput {
	reason?: string;
	systemMessage?: string;
	hookSpecificOutput?: {
		permissionDecision?: "ask" | "deny";
		permissionDecisionReason?: string;
		additionalContext?: string;
	};
}

/** Synchronous, because Pi does not wait for a turn_end handler. */
export type Send = (ctx: ExtensionContext, event: string, fields?: object) => Answer;

const TIMEOUT_MS = 120_000;
const LARGEST_OUTPUT = 64 << 20;
const REFUSED = 2;

export function warn(ctx: ExtensionContext, text: string): void {
	if (ctx.hasUI) ctx.ui.notify(text, "warning");
	else console.error(text);
}

export function effortOf(ctx: ExtensionContext, level: string): { level: string } | undefined {
	return ctx.model?.reasoning ? { level } : undefined;
}

function answerOf(ctx: ExtensionContext, event: string, done: SpawnSyncReturns<string>): Answer {
	if (done.status === REFUSED && done.stderr) return { reason: done.stderr.trim() };
	if (done.status !== 0) {
		const cause = done.error?.message ?? done.signal ?? `exit ${done.status}`;
		const text = `bw could not check this step, because its hook failed (${cause}).`;
		if (event === "tool_call") return { reason: `${text} Ask the person to run \`bw doctor\`.` };
		warn(ctx, `${text} Run \`bw doctor\`.`);
		return {};
	}
	const output: HookOutput = JSON.parse(done.stdout || "{}");
	const specific = output.hookSpecificOutput;
	if (output.systemMessage) warn(ctx, output.systemMessage);
	return {
		reason: output.reason ?? specific?.permissionDecisionReason,
		ask: specific?.permissionDecision === "ask",
		context: specific?.additionalContext,
	};
}

export function sender(hook: string, agent?: Identity): Send {
	return (ctx, event, fields = {}) => {
		const payload = {
			hook_event_name: event,
			session_id: ctx.sessionManager.getSessionId(),
			transcript_path: ctx.sessionManager.getSessionFile(),
			cwd: ctx.cwd,
			model: ctx.model?.id,
			has_ui: ctx.hasUI,
			...agent,
			...fields,
		};
		const done = spawnSync(hook, [event], {
			input: JSON.stringify(payload),
			env: { ...process.env, BW_HOST_PID: String(agent?.pid ?? process.pid) },
			encoding: "utf8",
			timeout: TIMEOUT_MS,
		});
		return answerOf(ctx, event, done);
	};
}

/** What `bw ARGS` prints. If it fails, this rejects with its message. */
export function run(bw: string, cwd: string, args: string[], input = ""): Promise<string> {
	return new Promise((resolve, reject) => {
		const options = { cwd, timeout: TIMEOUT_MS, maxBuffer: LARGEST_OUTPUT };
		const child = execFile(bw, args, options, (error, stdout, stderr) => {
			if (error)
				reject(new Error(stderr.trim() || `bw failed (${error.message.trim()}). Run \`bw doctor\`.`));
			else resolve(stdout.trimEnd());
		});
		// A command that reads no input may be gone already.
		child.stdin?.on("error", () => {}).end(input);
	});
}
