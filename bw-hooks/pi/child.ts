// A focused agent's process: starting and following it from the parent, and announcing it from within.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { effortOf, type Identity, type Paths, type Send } from "./link.ts";
import type { AgentSessionEvent, ExtensionAPI } from "./pi.ts";

interface Assignment {
	identity: Identity;
	paths: Paths;
}

export interface Job extends Assignment {
	cwd: string;
	/** Pi's options for the model, the tools and the system prompt. */
	options: string[];
	task: string;
}

/** Kept up to date while the agent runs. */
export interface Progress {
	model?: string;
	tokens: number;
	/** Its last words. */
	text: string;
	/** Why it has no report, until it has one. */
	failure: string | undefined;
}

const VARIABLE = "BW_PI_AGENT";
/** Without it, Pi would take a task that starts with a slash for a command. */
const LEAD_IN = "Task: ";
const KILL_AFTER_MS = 5000;
const KEPT_ERRORS = 2000;

/** Set in a focused agent. Any Pi that the agent starts inherits it, and so has the same limits. */
export const assignment: Assignment | undefined = JSON.parse(process.env[VARIABLE] || "null") ?? undefined;

/** The agent reports its own start, because only it knows what Pi made of the model and the effort. */
export function announce(pi: ExtensionAPI, send: Send): void {
	pi.on("before_agent_start", (event, ctx) => {
		const prompt = "prompt" in event ? event.prompt : "";
		const effort = effortOf(ctx, pi.getThinkingLevel());
		const { context } = send(ctx, "subagent_start", { hand_off: prompt.replace(LEAD_IN, ""), effort });
		return context ? { message: { customType: "bw", content: context, display: false } } : undefined;
	});
}

function note(progress: Progress, line: string): void {
	// Most lines repeat a growing message, and are not worth parsing.
	if (!line.startsWith('{"type":"message_end"')) return;
	const event: AgentSessionEvent = JSON.parse(line);
	if (event.type !== "message_end" || event.message.role !== "assistant") return;
	const { model, usage, content, stopReason, errorMessage } = event.message;

	progress.model = model;
	progress.tokens += usage.totalTokens;
	progress.text = content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
	progress.failure = stopReason === "stop" ? undefined : (errorMessage ?? "it ended before its report");
}

/** Resolves when the process is gone, however it ended. */
export function runChild(job: Job, progress: Progress, signal: AbortSignal): Promise<void> {
	const { identity, paths } = job;
	// Pi is a script for Node, or else one executable.
	const script = process.argv.slice(1, 2).filter(existsSync);
	const own = ["--mode", "json", "--print", "--no-session", "--extension", join(paths.share, "extension.ts")];
	const env = { ...process.env, [VARIABLE]: JSON.stringify({ identity, paths } satisfies Assignment) };
	const child = spawn(process.execPath, [...script, ...own, ...job.options], { cwd: job.cwd, env, signal });
	let partial = "";
	let errors = "";

	child.stdin.on("error", () => {}).end(LEAD_IN + job.task);
	child.stdout.setEncoding("utf8").on("data", (text: string) => {
		const lines = (partial + text).split("\n");
		partial = lines.pop() ?? "";
		for (const line of lines) note(progress, line);
	});
	child.stderr.setEncoding("utf8").on("data", (text: string) => {
		errors = (errors + text).slice(-KEPT_ERRORS);
	});
	child.on("error", (error) => {
		errors = error.message;
		setTimeout(() => child.kill("SIGKILL"), KILL_AFTER_MS).unref();
	});
	return new Promise((resolve) => {
		child.on("close", (code, killer) => {
			const ending = code === 0 ? progress.failure : (killer ?? `exit ${code}`);
			if (signal.aborted) progress.failure = "it was interrupted";
			else if (ending) progress.failure = `${ending}\n${errors}`.trim();
			resolve();
		});
	});
}
