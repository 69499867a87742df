// Carries Pi's tool calls and turns to the gate, and acts on its answers.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { effortOf, type Paths, type Send, warn } from "./link.ts";
import {
	type BashOperations,
	createBashToolDefinition,
	createLocalBashOperations,
	type ExtensionAPI,
	type ExtensionContext,
	SettingsManager,
	type ToolCallEventResult,
} from "./pi.ts";

/** A call that the gate has admitted, as the hook is told of it. */
interface Call {
	tool_name: string;
	tool_input: unknown;
	tool_use_id: string;
	exit_code?: number | null;
	/** What the gate said beforehand. Pi can pass it on only with the result. */
	context?: string | undefined;
}

/** The line that sources the prelude, if it is there and the shell can read it. */
function preludeLine({ share }: Paths, shell = "bash"): string | undefined {
	const path = join(share, "../prelude.sh");
	const word = `'${path.replaceAll("'", "'\\''")}'`;
	return /(ba|z)sh$/.test(shell) && existsSync(path) ? `[ ! -r ${word} ] || . ${word}` : undefined;
}

/**
 * Pi's own bash tool, made to source the prelude and to tell the exit code: its result does not tell a signal
 * from a pass. Returns whether the prelude is in force.
 */
function observeBash(
	pi: ExtensionAPI,
	ctx: ExtensionContext,
	paths: Paths,
	calls: Map<string, Call>,
): boolean {
	if (pi.getAllTools().some((tool) => tool.name === "bash" && tool.sourceInfo.source !== "builtin")) {
		warn(ctx, "Another extension replaces bash, so bw sees no exit codes. Run checks with `bw check`.");
		return false;
	}
	if (!pi.getActiveTools().includes("bash")) return false;
	const settings = SettingsManager.create(ctx.cwd);
	const local = createLocalBashOperations({ shellPath: settings.getShellPath() });
	const prelude = preludeLine(paths, settings.getShellPath());
	const commandPrefix = [settings.getShellCommandPrefix(), prelude].filter(Boolean).join("\n");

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
	return prelude !== undefined;
}

/** Returns whether the shell has the prelude. */
export function watchTools(pi: ExtensionAPI, start: ExtensionContext, paths: Paths, send: Send): boolean {
	const calls = new Map<string, Call>();
	const prelude = observeBash(pi, start, paths, calls);

	pi.on("tool_call", async (event, ctx): Promise<ToolCallEventResult | undefined> => {
		// Some models use one id over and over, and the gate would take those for one call.
		const call = { tool_name: event.toolName, tool_input: event.input, tool_use_id: randomUUID() };
		const { reason, ask, context } = send(ctx, "tool_call", { ...call, prelude });
		if (reason && !ask) return { block: true, reason };
		calls.set(event.toolCallId, { ...call, context });
		if (!reason || (await ctx.ui.confirm("bw: allow this?", reason))) return undefined;
		return { block: true, reason: `The person declined. ${reason}` };
	});

	pi.on("tool_result", (event, ctx) => {
		const call = calls.get(event.toolCallId);
		if (!call) return undefined;
		calls.delete(event.toolCallId);
		const texts = event.toolName === "bash" ? event.content : [];
		const output = texts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
		const { context } = send(ctx, "tool_result", { ...call, is_error: event.isError, output });
		const text = [call.context, context].filter(Boolean).join("\n");
		return text ? { content: [...event.content, { type: "text", text }] } : undefined;
	});

	// Only a call that was blocked, by the person or by another extension, ends without a tool_result.
	pi.on("tool_execution_end", (event, ctx) => {
		const call = calls.get(event.toolCallId);
		calls.delete(event.toolCallId);
		if (call) send(ctx, "tool_result", { ...call, refused: true });
	});
	return prelude;
}

export function watchTurns(pi: ExtensionAPI, send: Send, greeting: string | undefined): void {
	let untold = greeting;
	let sentBack = false;

	pi.on("before_agent_start", (_event, ctx) => {
		const content = [untold, send(ctx, "before_agent_start").context].filter(Boolean).join("\n");
		untold = undefined;
		sentBack = false;
		return content ? { message: { customType: "bw", content, display: false } } : undefined;
	});

	pi.on("turn_end", ({ message }, ctx) => {
		if (message.role !== "assistant" || message.stopReason !== "stop") return;
		const effort = effortOf(ctx, pi.getThinkingLevel());
		const { reason } = send(ctx, "turn_end", { stop_hook_active: sentBack, effort });
		if (!reason) return;
		sentBack = true;
		pi.sendUserMessage(reason, { deliverAs: "followUp" });
	});
}
