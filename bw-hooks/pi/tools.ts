// The tools of `bw mcp`. An older Pi has no MCP client, so each request starts the server for itself.

import { type Paths, run } from "./link.ts";
import { type AgentToolResult, DEFAULT_MAX_BYTES, type ExtensionAPI, type ExtensionContext } from "./pi.ts";

interface Listed {
	tools: { name: string; description: string; inputSchema: object }[];
}

interface Called {
	content: { text: string }[];
	isError: boolean;
}

const HELLO = {
	protocolVersion: "2025-06-18",
	capabilities: {},
	clientInfo: { name: "bw-pi", version: "1" },
};

async function request<Result>(bw: string, cwd: string, method: string, params: object): Promise<Result> {
	const messages = [
		{ id: 1, method: "initialize", params: HELLO },
		{ method: "notifications/initialized" },
		{ id: 2, method, params },
	];
	const input = messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
	const output = await run(bw, cwd, ["mcp"], input);
	const { result, error } = JSON.parse(output.slice(output.lastIndexOf("\n") + 1));

	if (error) throw new Error(error.message);
	return result;
}

/** Pi leaves it to each tool to keep its result from filling the context. */
export function toolResult(whole: string): AgentToolResult<undefined> {
	const cut = `\n[Cut after ${DEFAULT_MAX_BYTES} of ${whole.length} characters.]`;
	const text = whole.length > DEFAULT_MAX_BYTES ? whole.slice(0, DEFAULT_MAX_BYTES) + cut : whole;

	return { content: [{ type: "text", text }], details: undefined };
}

export async function offerTools(pi: ExtensionAPI, start: ExtensionContext, { bw }: Paths): Promise<void> {
	const { tools } = await request<Listed>(bw, start.cwd, "tools/list", {});
	const taken = new Set(pi.getAllTools().map(({ name }) => name));

	for (const { name, description, inputSchema } of tools.filter(({ name }) => !taken.has(name)))
		pi.registerTool({
			name,
			label: `bw ${name}`,
			description,
			parameters: inputSchema,
			async execute(_id, input, _signal, _onUpdate, ctx) {
				const answer = await request<Called>(bw, ctx.cwd, "tools/call", { name, arguments: input });
				const text = answer.content.map((part) => part.text).join("\n");

				if (answer.isError) throw new Error(text);
				return toolResult(text);
			},
		});
}
