// bw inside Pi. This only carries events to bw-hook-pi and acts on its answers; it decides nothing.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import {
	type BashOperations,
	createBashToolDefinition,
	createLocalBashOperations,
	type ExtensionAPI,
	type ExtensionContext,
	SettingsManager,
	type ToolCallEventResult,
} from "@mariozechner/pi-coding-agent";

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

/** A call that the gate has admitted, as the hook is told of it. */
interface Call {
	tool_name: string;
	tool_input: unknown;
	tool_use_id: string;
	exit_code?: number | null;
	/** What the gate said beforehand. Pi can pass it on only with the result. */
	context?: string | undefined;
}

const TIMEOUT_MS = 120_000;
const REFUSED = 2;

/** The sessions that have a gate. A project and a user can each have installed a copy. */
const shared = globalThis as { bwSessions?: Set<string> };
shared.bwSessions ??= new Set();
const gated = shared.bwSessions;

function warn(ctx: ExtensionContext, text: string): void {
	if (ctx.hasUI) ctx.ui.notify(text, "warning");
	else console.error(text);
}

/** Synchronous, because Pi does not wait for a turn_end handler. */
function send(hook: string, ctx: ExtensionContext, event: string, fields: object = {}): Answer {
	const payload = {
		hook_event_name: event,
		session_id: ctx.sessionManager.getSessionId(),
		transcript_path: ctx.sessionManager.getSessionFile(),
		cwd: ctx.cwd,
		model: ctx.model?.id,
		has_ui: ctx.hasUI,
		...fields,
	};
	const done = spawnSync(hook, [event], {
		input: JSON.stringify(payload),
		env: { ...process.env, BW_HOST_PID: String(process.pid) },
		encoding: "utf8",
		timeout: TIMEOUT_MS,
	});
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

/** Pi's own bash tool, made to tell the exit code. Its result does not tell a signal from a pass. */
function observeBash(pi: ExtensionAPI, ctx: ExtensionContext, calls: Map<string, Call>): void {
	if (pi.getAllTools().some((tool) => tool.name === "bash" && tool.sourceInfo.source !== "builtin")) {
		warn(ctx, "Another extension replaces bash, so bw sees no exit codes. Run checks with `bw check`.");
		return;
	}
	if (!pi.getActiveTools().includes("bash")) return;
	const settings = SettingsManager.create(ctx.cwd);
	const local = createLocalBashOperations({ shellPath: settings.getShellPath() });
	const commandPrefix = settings.getShellCommandPrefix();

	pi.registerTool({
		...createBashToolDefinition(ctx.cwd),
		execute(id, input, signal, onUpdate, now) {
			const exec: BashOperations["exec"] = async (...what) => {
				const result = await local.exec(...what);
				const call = calls.get(id);
				if (call) call.exit_code = result.exitCode;
				return result;
			};
			const bash = createBashToolDefinition(now.cwd, { operations: { exec }, commandPrefix });
			return bash.execute(id, input, signal, onUpdate, now);
		},
	});
}

function watchTools(pi: ExtensionAPI, hook: string, calls: Map<string, Call>): void {
	pi.on("tool_call", async (event, ctx): Promise<ToolCallEventResult | undefined> => {
		// Some models use one id over and over, and the gate would take those for one call.
		const call = { tool_name: event.toolName, tool_input: event.input, tool_use_id: randomUUID() };
		const { reason, ask, context } = send(hook, ctx, "tool_call", call);
		if (reason && !ask) return { block: true, reason };
		calls.set(event.toolCallId, { ...call, context });
		if (!reason || (await ctx.ui.confirm("bw: allow this?", reason))) return undefined;
		return { block: true, reason: `The person declined. ${reason}` };
	});

	pi.on("tool_result", (event, ctx) => {
		const call = calls.get(event.toolCallId);
		if (!call) return undefined;
		calls.delete(event.toolCallId);
		const { context } = send(hook, ctx, "tool_result", { ...call, is_error: event.isError });
		const text = [call.context, context].filter(Boolean).join("\n");
		return text ? { content: [...event.content, { type: "text", text }] } : undefined;
	});

	// Only a call that was blocked, by the person or by another extension, ends without a tool_result.
	pi.on("tool_execution_end", (event, ctx) => {
		const call = calls.get(event.toolCallId);
		calls.delete(event.toolCallId);
		if (call) send(hook, ctx, "tool_result", { ...call, refused: true });
	});
}

function watchTurns(pi: ExtensionAPI, hook: string, greeting: string | undefined): void {
	let untold = greeting;
	let sentBack = false;

	pi.on("before_agent_start", (_event, ctx) => {
		const content = [untold, send(hook, ctx, "before_agent_start").context].filter(Boolean).join("\n");
		untold = undefined;
		sentBack = false;
		return content ? { message: { customType: "bw", content, display: false } } : undefined;
	});

	pi.on("turn_end", ({ message }, ctx) => {
		if (message.role !== "assistant" || message.stopReason !== "stop") return;
		const effort = ctx.model?.reasoning ? { level: pi.getThinkingLevel() } : undefined;
		const { reason } = send(hook, ctx, "turn_end", { stop_hook_active: sentBack, effort });
		if (!reason) return;
		sentBack = true;
		pi.sendUserMessage(reason, { deliverAs: "followUp" });
	});
}

/** @param hook The path of bw-hook-pi. */
export function gate(pi: ExtensionAPI, hook: string): void {
	pi.on("session_start", (start, ctx) => {
		const session = ctx.sessionManager.getSessionId();
		if (gated.has(session)) return;
		gated.add(session);

		const calls = new Map<string, Call>();
		watchTools(pi, hook, calls);
		pi.on("session_shutdown", ({ reason }, last) => {
			gated.delete(session);
			if (reason !== "reload") send(hook, last, "session_shutdown", { reason });
		});
		watchTurns(pi, hook, send(hook, ctx, "session_start", { source: start.reason }).context);
		observeBash(pi, ctx, calls);
	});
}
