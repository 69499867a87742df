// The way to bw-hook-pi, and to bw itself.
import { execFile, spawnSync } from "node:child_process";
import { type Answer, answerOf, TIMEOUT_MS } from "../common/answer.ts";
import type { ExtensionContext } from "./pi.ts";

export type { Paths } from "../common/answer.ts";

/** How a focused agent's process is known to the gate. It overrides the process's own session. */
export interface Identity {
	session_id: string;
	agent_id: string;
	agent_type: string;
	/** The parent's process. */
	pid: number;
}

/** Synchronous, because Pi does not wait for a turn_end handler. */
export type Send = (ctx: ExtensionContext, event: string, fields?: object) => Answer;

const LARGEST_OUTPUT = 64 << 20;

export function warn(ctx: ExtensionContext, text: string): void {
	if (ctx.hasUI) ctx.ui.notify(text, "warning");
	else console.error(text);
}

export function effortOf(ctx: ExtensionContext, level: string): { level: string } | undefined {
	return ctx.model?.reasoning ? { level } : undefined;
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
		const answer = answerOf(done, event === "tool_call");
		if (answer.notice) warn(ctx, answer.notice);
		return answer;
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
