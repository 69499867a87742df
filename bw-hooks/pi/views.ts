// What the person sees of bw in Pi. None of it calls the model.

import { type Paths, run } from "./link.ts";
import type { ExtensionAPI, ExtensionContext } from "./pi.ts";

/** Files also change outside the session, and the line must not go on calling a check fresh. */
const REFRESH_MS = 5000;

const VIEWS: Record<string, { description: string; args: (words: string[]) => string[] }> = {
	"bw-status": { description: "Checks and open side effects", args: (words) => ["status", ...words] },
	"bw-changes": { description: "What this session changed", args: (words) => ["changes", ...words] },
	"bw-agents": { description: "Sessions and their subagents", args: (words) => ["agents", ...words] },
	"bw-profiles": {
		description: "List the profiles, or switch to the one named",
		args: (words) => ["profile", words.length ? "use" : "list", ...words],
	},
};

export function offerViews(pi: ExtensionAPI, _start: ExtensionContext, { bw }: Paths): void {
	for (const [name, { description, args }] of Object.entries(VIEWS))
		pi.registerCommand(name, {
			description,
			async handler(typed, ctx) {
				const text = await run(bw, ctx.cwd, args(typed.match(/\S+/g) ?? [])).catch(messageOf);

				if (ctx.hasUI) ctx.ui.notify(text, "info");
				else console.error(text);
			},
		});
}

function messageOf(error: Error): string {
	return error.message;
}

export function showStatus(pi: ExtensionAPI, ctx: ExtensionContext, { bw }: Paths): void {
	if (!ctx.hasUI) return;
	const { cwd } = ctx;
	const input = JSON.stringify({ cwd, session_id: ctx.sessionManager.getSessionId() });
	let shown: string | undefined;
	let busy = false;
	let outdated = false;
	let closed = false;

	async function refresh(): Promise<void> {
		outdated = true;
		if (busy) return;
		for (busy = true; outdated && !closed; ) {
			outdated = false;
			const line = await run(bw, cwd, ["statusline"], input).catch(messageOf);
			if (!closed && line !== shown) ctx.ui.setWidget("bw", [line], { placement: "belowEditor" });
			shown = line;
		}
		busy = false;
	}

	const timer = setInterval(() => busy || refresh(), REFRESH_MS).unref();
	pi.on("tool_execution_end", () => void refresh());
	pi.on("agent_end", () => void refresh());
	pi.on("session_shutdown", () => {
		closed = true;
		clearInterval(timer);
	});
	void refresh();
}
