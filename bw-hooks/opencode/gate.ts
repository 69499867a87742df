// OpenCode's sessions and calls, as the hook is told of them. Both of its plugin APIs end up here.
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Answer, answerOf, type Finished, type Paths, TIMEOUT_MS } from "../common/answer.ts";

/** What both APIs tell of a session. */
export interface Info {
	parentID?: string;
	agent?: string;
	tokens?: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
}

/** What the gate needs from either API. */
export interface Client {
	directory: string;
	describe(session: string): Promise<Info>;
	warn(session: string, notice: string): Promise<unknown>;
}

interface Session {
	/** A subagent's session goes under the person's own. */
	identity: { session_id: string; agent_id?: string; agent_type?: string };
	model?: string;
	greeted?: boolean;
	sentBack?: boolean;
}

interface Call {
	fields: object;
	/** What the gate said beforehand. It can be passed on only with the result. */
	context: string | undefined;
}

export interface End {
	state: "completed" | "failed" | "running" | "refused";
	exit_code?: unknown;
	output?: unknown;
}

type Environment = Record<string, string | undefined>;

function joined(...texts: (string | undefined)[]): string | undefined {
	return texts.filter(Boolean).join("\n") || undefined;
}

async function runHook(hook: string, event: string, payload: object): Promise<Answer> {
	const options = { env: { ...process.env, BW_HOST_PID: String(process.pid) }, timeout: TIMEOUT_MS };

	const done = await new Promise<Finished>((resolve) => {
		const child = execFile(hook, [event], options, (error, stdout, stderr) => {
			const status = !error ? 0 : typeof error.code === "number" ? error.code : null;
			resolve({ status, signal: null, error: error ?? undefined, stdout, stderr });
		});
		child.stdin?.on("error", () => {}).end(JSON.stringify({ hook_event_name: event, ...payload }));
	});
	return answerOf(done, event === "before_tool");
}

export class Gate {
	private readonly sessions = new Map<string, Session>();
	private readonly calls = new Map<string, Call>();
	/** The host says which shell it uses only as it starts one. Until then, this is its likely choice. */
	private shell = process.env.SHELL ?? "bash";

	constructor(
		private readonly client: Client,
		private readonly paths: Paths,
	) {}

	/** The variable that makes the shell source the prelude, and its value. */
	private startup(): [string, string] | undefined {
		const [name, file] = this.shell.endsWith("zsh") ? ["ZDOTDIR", "zsh"] : ["BASH_ENV", "prelude.sh"];
		const path = join(this.paths.share, "..", file);
		return /(ba|z)sh$/.test(this.shell) && existsSync(path) ? [name, path] : undefined;
	}

	/** The person's own startup file moves aside, to where the prelude finds it. */
	addPrelude(env: Environment, shell = this.shell): void {
		this.shell = shell;
		const [name, path] = this.startup() ?? [];
		if (!name) return;
		const own = env[name] ?? process.env[name];
		if (own && own !== path) env[`BW_${name}`] = own;
		env[name] = path;
	}

	async session(id: string): Promise<Session> {
		const known = this.sessions.get(id);
		if (known) return known;
		const { parentID, agent } = await this.client.describe(id);
		const parent = parentID && (await this.session(parentID)).identity;
		const session = {
			identity: parent ? { ...parent, agent_id: id, agent_type: agent } : { session_id: id },
		};
		this.sessions.set(id, session);
		return session;
	}

	private async send(id: string, event: string, fields: object = {}): Promise<Answer> {
		const { identity, model } = await this.session(id);
		const payload = { ...identity, cwd: this.client.directory, model, prelude: !!this.startup(), ...fields };
		const answer = await runHook(this.paths.hook, event, payload);
		if (answer.notice) await this.client.warn(identity.session_id, answer.notice).catch(console.error);
		return answer;
	}

	/** Gives what the agent should be told. */
	async prompt(id: string, text: string): Promise<string | undefined> {
		const session = await this.session(id);
		if (session.identity.agent_id) return (await this.send(id, "subagent_start", { hand_off: text })).context;
		const greeting = session.greeted ? {} : await this.send(id, "session_start", { source: "startup" });
		session.greeted = true;
		session.sentBack = false;
		return joined(greeting.context, (await this.send(id, "prompt")).context);
	}

	/** Throws if the call is refused, which is how OpenCode wants to be told. */
	async before(id: string, call: string, tool: string, input: unknown): Promise<void> {
		// Some models use one id over and over, and the gate would take those for one call.
		const fields = { tool_name: tool, tool_input: input, tool_use_id: randomUUID() };
		const { reason, context } = await this.send(id, "before_tool", fields);
		if (reason) throw new Error(reason);
		this.calls.set(call, { fields, context });
	}

	/** Gives what the agent should be told. A call that is still running ends later, under `later`. */
	async after(id: string, call: string, end: End, later?: string): Promise<string | undefined> {
		const admitted = this.calls.get(call);
		if (!admitted) return undefined;
		this.calls.delete(call);
		if (later) this.calls.set(later, { fields: admitted.fields, context: undefined });
		const { context } = await this.send(id, "after_tool", { ...admitted.fields, ...end });
		return joined(admitted.context, context);
	}

	/** Gives the reason, if the agent must be sent back. */
	async idle(id: string): Promise<string | undefined> {
		const session = await this.session(id);
		const used = (await this.client.describe(id)).tokens;
		const tokens = used && used.input + used.output + used.reasoning + used.cache.read + used.cache.write;
		const event = session.identity.agent_id ? "subagent_stop" : "stop";
		const { reason } = await this.send(id, event, { stop_hook_active: session.sentBack === true, tokens });
		session.sentBack ||= reason !== undefined;
		return reason;
	}

	async close(): Promise<void> {
		for (const [id, { greeted }] of this.sessions) if (greeted) await this.send(id, "session_end");
	}
}
