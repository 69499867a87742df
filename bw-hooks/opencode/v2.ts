// The plugin API of OpenCode 2. The types are the parts of @opencode/plugin that are used here.
import type { Paths } from "../common/answer.ts";
import { type End, Gate, type Info } from "./gate.ts";

interface Hooks<Events> {
	hook<Name extends keyof Events>(name: Name, handler: (event: Events[Name]) => unknown): Promise<unknown>;
}

interface InSession {
	sessionID: string;
}

interface ToolCall extends InSession {
	id: string;
	tool: string;
	input: unknown;
}

interface Result {
	output?: { status?: string; exit?: number; output?: string; shellID?: string };
	content?: string | object[];
}

interface Event {
	type: string;
	data: InSession & {
		id: string;
		error?: { type: string };
		item?: { payload: { text?: string; metadata?: { source?: string; shellID?: string; exit?: number } } };
	};
}

export interface Context {
	location: { directory: string };
	event: { subscribe(): AsyncIterable<Event> };
	mcp: { transform(edit: (servers: Map<string, object>) => void): Promise<unknown> };
	shell: Hooks<{ "create.before": { shell: string; env: Record<string, string | undefined> } }>;
	tool: Hooks<{ "execute.before": ToolCall; "execute.after": ToolCall & { result?: Result } }>;
	session: Hooks<{
		prompt: InSession & { prompt: { text: string } };
		context: InSession & { model: { id: string } };
		"experimental.idle": InSession;
	}> & {
		get(which: InSession): Promise<Info>;
		synthetic(
			message: InSession & { text: string; description?: string; resume?: boolean },
		): Promise<unknown>;
	};
}

function endOf(result: Result): End {
	const { status, exit, output } = result.output ?? {};
	return { state: status === "running" ? "running" : "completed", exit_code: exit, output };
}

async function watchTools({ tool }: Context, gate: Gate): Promise<void> {
	await tool.hook("execute.before", (call) => gate.before(call.sessionID, call.id, call.tool, call.input));
	await tool.hook("execute.after", async ({ sessionID, id, result }) => {
		if (!result) return;
		const end = endOf(result);
		const text = await gate.after(
			sessionID,
			id,
			end,
			end.state === "running" ? result.output?.shellID : undefined,
		);
		if (!text) return;
		const { content = [] } = result;
		result.content =
			typeof content === "string" ? `${content}\n${text}` : [...content, { type: "text", text }];
	});
}

/** Only events tell why a call failed, and how a command in the background ended. */
async function watchEnds({ event }: Context, gate: Gate): Promise<void> {
	for await (const { type, data } of event.subscribe()) {
		const { text, metadata } = data.item?.payload ?? {};

		if (type === "session.tool.failed")
			await gate.after(data.sessionID, data.id, {
				state: data.error?.type === "permission.rejected" ? "refused" : "failed",
			});
		if (type === "session.inbox.enqueued" && metadata?.source === "shell" && metadata.shellID)
			await gate.after(data.sessionID, metadata.shellID, {
				state: "completed",
				exit_code: metadata.exit,
				output: text,
			});
	}
}

async function watchTurns({ session }: Context, gate: Gate): Promise<void> {
	await session.hook("prompt", async ({ sessionID, prompt }) => {
		const text = await gate.prompt(sessionID, prompt.text);
		if (text) await session.synthetic({ sessionID, text, resume: false });
	});
	await session.hook("context", async ({ sessionID, model }) => {
		(await gate.session(sessionID)).model = model.id;
	});
	await session.hook("experimental.idle", async ({ sessionID }) => {
		const text = await gate.idle(sessionID);
		if (text) await session.synthetic({ sessionID, text, description: text });
	});
}

export async function setup(context: Context, paths: Paths): Promise<() => Promise<void>> {
	const gate = new Gate(
		{
			directory: context.location.directory,
			describe: (sessionID) => context.session.get({ sessionID }),
			warn: async (_sessionID, notice) => console.error(notice),
		},
		paths,
	);

	await watchTools(context, gate);
	await watchTurns(context, gate);
	await context.shell.hook("create.before", ({ env, shell }) => gate.addPrelude(env, shell));
	watchEnds(context, gate).catch(console.error);
	await context.mcp.transform((servers) => {
		if (!servers.get("bw")) servers.set("bw", { type: "local", command: [paths.bw, "mcp"] });
	});
	return () => gate.close();
}
