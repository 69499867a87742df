// bw inside Pi. The extension only carries events to bw and acts on its answers; it decides nothing.

import { offerAgents } from "./agents.ts";
import { announce, assignment } from "./child.ts";
import { watchTools, watchTurns } from "./gate.ts";
import { type Paths, sender, warn } from "./link.ts";
import type { ExtensionAPI, ExtensionContext } from "./pi.ts";
import { offerTools } from "./tools.ts";
import { offerViews, showStatus } from "./views.ts";

/** The sessions that have a gate. A project and a user can each have installed a copy. */
const shared = globalThis as { bwSessions?: Set<string> };
shared.bwSessions ??= new Set();
const gated = shared.bwSessions;

async function lead(pi: ExtensionAPI, ctx: ExtensionContext, paths: Paths, source: string): Promise<void> {
	const send = sender(paths.hook);

	const prelude = watchTools(pi, ctx, paths, send);
	watchTurns(pi, send, send(ctx, "session_start", { source, prelude }).context);

	// The gate holds even if the rest cannot be loaded.
	const extras = [offerAgents, offerTools, offerViews, showStatus];
	for (const result of await Promise.allSettled(extras.map(async (offer) => offer(pi, ctx, paths))))
		if (result.status === "rejected")
			warn(ctx, `A part of bw is missing from this session. ${result.reason}`);

	// Last, so that the agents have ended by then.
	pi.on("session_shutdown", ({ reason }, last) => {
		if (reason !== "reload") send(last, "session_shutdown", { reason });
	});
}

export function load(pi: ExtensionAPI, paths: Paths): void {
	pi.on("session_start", async (start, ctx) => {
		const session = ctx.sessionManager.getSessionId();
		if (gated.has(session)) return;
		gated.add(session);
		pi.on("session_shutdown", () => void gated.delete(session));

		if (!assignment) return lead(pi, ctx, paths, start.reason);
		const send = sender(paths.hook, assignment.identity);
		watchTools(pi, ctx, paths, send);
		announce(pi, send);
	});
}

/** A focused agent is given this file by name, so that it is gated however its parent was. */
export default function loadInAgent(pi: ExtensionAPI): void {
	if (assignment) load(pi, assignment.paths);
}
