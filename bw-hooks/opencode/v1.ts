// The plugin API of OpenCode 1. The types are the parts of @opencode-ai/plugin that are used here.
import type { Paths } from "../common/answer.ts";
import { Gate, type Info } from "./gate.ts";

interface Part {
	id: string;
	type: string;
	text?: string;
	synthetic?: boolean;
}

interface ToolCall {
	tool: string;
	sessionID: string;
	callID: string;
}

interface Event {
	type: string;
	properties: { sessionID: string; part?: ToolCall & { state?: { status: string } } };
}

export interface Input {
	directory: string;
	client: {
		session: {
			get(request: object): Promise<{ data?: Info }>;
			promptAsync(request: object): Promise<unknown>;
		};
		tui: { showToast(request: object): Promise<unknown> };
	};
}

/** A project and a person can each have installed a copy, and both are given the same input. */
const shared = globalThis as { bwInputs?: WeakSet<Input> };

export function server(input: Input, paths: Paths): object {
	shared.bwInputs ??= new WeakSet();
	if (shared.bwInputs.has(input)) return {};
	shared.bwInputs.add(input);

	const { client, directory } = input;
	const interrupted = new Set<string>();
	const gate = new Gate(
		{
			directory,
			describe: async (id) => (await client.session.get({ path: { id } })).data ?? {},
			warn: (_id, message) => client.tui.showToast({ body: { message, variant: "warning" } }),
		},
		paths,
	);

	async function onIdle(id: string): Promise<void> {
		const text = interrupted.has(id) ? undefined : await gate.idle(id);
		if (text)
			await client.session.promptAsync({
				path: { id },
				body: { parts: [{ type: "text", text, synthetic: true }] },
			});
	}

	return {
		dispose: () => gate.close(),
		async config(config: { mcp?: Record<string, object> }) {
			config.mcp = { bw: { type: "local", command: [paths.bw, "mcp"] }, ...config.mcp };
		},
		async "chat.message"(
			{ sessionID, model }: { sessionID: string; model?: { modelID: string } },
			{ parts }: { parts: Part[] },
		) {
			const typed = parts.findLast((part) => part.type === "text" && !part.synthetic);
			interrupted.delete(sessionID);
			if (!typed) return;
			(await gate.session(sessionID)).model = model?.modelID;
			const text = await gate.prompt(sessionID, typed.text ?? "");
			// The copy takes the ids of the message and the session along, and needs one of its own.
			if (text) parts.push({ ...typed, id: `${typed.id}bw`, text, synthetic: true });
		},
		"shell.env": async (_call: unknown, { env }: { env: Record<string, string> }) => gate.addPrelude(env),
		"tool.execute.before": (call: ToolCall, { args }: { args: unknown }) =>
			gate.before(call.sessionID, call.callID, call.tool, args),
		async "tool.execute.after"(call: ToolCall, result: { output?: string; metadata?: { exit?: number } }) {
			const end = { state: "completed", exit_code: result.metadata?.exit, output: result.output } as const;
			const text = await gate.after(call.sessionID, call.callID, end);
			if (text) result.output = `${result.output ?? ""}\n${text}`;
		},
		async event({ event: { type, properties } }: { event: Event }) {
			const { sessionID, part } = properties;

			// No hook follows a call that failed or was refused.
			if (type === "message.part.updated" && part?.state?.status === "error")
				await gate.after(part.sessionID, part.callID, { state: "failed" });
			if (type === "session.error") interrupted.add(sessionID);
			if (type === "session.idle") await onIdle(sessionID);
		},
	};
}
