// The tool that hands work to a focused agent.
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Progress, runChild } from "./child.ts";
import { type Identity, type Paths, run, sender } from "./link.ts";
import { type ExtensionAPI, type ExtensionContext, parseFrontmatter } from "./pi.ts";
import { toolResult } from "./tools.ts";

interface Agent {
	name: string;
	description: string;
	/** As Claude Code names them. */
	tools: string;
	prompt: string;
}

type Roles = Record<string, { model: string | null; effort: string | null } | undefined>;

function readAgents(folder: string): Agent[] {
	return readdirSync(folder)
		.filter((file) => file.endsWith(".md"))
		.map((file) => parseFrontmatter<Omit<Agent, "prompt">>(readFileSync(join(folder, file), "utf8")))
		.map(({ frontmatter, body }) => ({ ...frontmatter, prompt: body }));
}

/** The profile is read for each hand-off. What it leaves open is as in the parent. */
async function optionsFor(
	agent: Agent,
	pi: ExtensionAPI,
	ctx: ExtensionContext,
	bw: string,
): Promise<string[]> {
	const listed = await run(bw, ctx.cwd, ["profile", "list", "--json"]);
	const inForce: { roles: Roles; hosts: { pi?: Roles } } = JSON.parse(listed).inForce;
	const role = (inForce.hosts.pi ?? inForce.roles)[agent.name.replace(/-.*/, "")];
	const model = role?.model ?? (ctx.model && `${ctx.model.provider}/${ctx.model.id}`);
	const effort = role?.effort === "max" ? "xhigh" : (role?.effort ?? pi.getThinkingLevel());
	const tools = agent.tools.toLowerCase().replace("glob", "find,ls").replaceAll(" ", "");

	return [
		...(model ? ["--model", model] : []),
		...["--thinking", effort, "--tools", tools, "--append-system-prompt", agent.prompt],
	];
}

export function offerAgents(pi: ExtensionAPI, _start: ExtensionContext, paths: Paths): void {
	const agents = readAgents(join(paths.share, "../agents"));
	const closing = new AbortController();
	const running = new Set<Promise<unknown>>();

	async function handOff(
		agent: Agent,
		task: string,
		ctx: ExtensionContext,
		signal: AbortSignal,
	): Promise<Progress> {
		const identity: Identity = {
			session_id: ctx.sessionManager.getSessionId(),
			agent_id: randomUUID(),
			agent_type: `bw-${agent.name}`,
			pid: process.pid,
		};
		const options = await optionsFor(agent, pi, ctx, paths.bw);
		const progress: Progress = { tokens: 0, text: "", failure: "it never answered" };

		await runChild({ identity, paths, cwd: ctx.cwd, options, task }, progress, signal);
		sender(paths.hook, identity)(ctx, "subagent_stop", {
			hand_off: task,
			model: progress.model,
			tokens: progress.tokens,
			aborted: progress.failure !== undefined,
			last_assistant_message: progress.failure ?? progress.text,
		});
		return progress;
	}

	pi.registerTool({
		name: "bw_agent",
		label: "Focused agent",
		description: [
			"Hand work to one of bw's agents, and wait for its report. It sees nothing of this conversation.",
			...agents.map(({ name, description }) => `- ${name}: ${description}`),
		].join("\n"),
		promptSnippet: "Hand wide reading, a bounded change, the checks or a review lens to a focused agent",
		parameters: {
			type: "object",
			properties: {
				agent: { type: "string", enum: agents.map(({ name }) => name) },
				task: { type: "string", minLength: 1, description: "All that it needs to know" },
			},
			required: ["agent", "task"],
		},
		async execute(_id, input, signal, _onUpdate, ctx) {
			const { agent: name, task } = input as Record<"agent" | "task", unknown>;
			const agent = agents.find((each) => each.name === name);
			if (!agent) throw new Error(`bw has no agent "${name}".`);

			const work = handOff(
				agent,
				String(task),
				ctx,
				AbortSignal.any([closing.signal, signal ?? closing.signal]),
			);
			running.add(work);
			const { failure, text } = await work.finally(() => running.delete(work));
			if (failure) throw new Error(`The ${name} agent did not finish: ${failure}`);
			return toolResult(text || "The agent ended without a report.");
		},
	});

	pi.on("session_shutdown", async () => {
		closing.abort();
		await Promise.allSettled(running);
	});
}
