// A home-made agent loop with one tool, the shell, and the gate around it.
//
// The model here is a script, so that the example needs no key. Each argument is one of its replies:
// a shell line, or "done".
//
//     node agent-loop.mjs 'git push' 'git push origin HEAD' done
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { Gate } from "libbw";

/**
 * Runs a line if the gate lets it, and returns what the model is told.
 * @param {Gate} gate
 * @param {string} command
 */
async function runShell(gate, command) {
	/** @type {import("libbw").ToolCall} */
	const call = { tool: "shell", id: randomUUID(), command };
	const before = await gate.beforeTool(call);
	if (before.decision !== "allow") return `refused: ${before.reason}`;
	const child = spawn("bash", ["-c", command], { stdio: ["ignore", "inherit", "inherit"] });
	const [exitCode, signal] = await once(child, "exit");
	const after = await gate.afterTool(call, exitCode ?? "ended");
	return [`exit ${exitCode ?? signal}`, before.context, after.context].filter(Boolean).join("\n");
}

/** @param {string[]} replies */
async function main(replies) {
	// Nobody is at hand to ask, so "ask" in the policy becomes a refusal that `bw approve` lifts.
	const gate = new Gate({ host: "my-agent", session: randomUUID(), cannotAsk: true });
	console.log((await gate.sessionStart()).context ?? "");
	await gate.prompt();
	try {
		for (const reply of replies) {
			console.log(`> ${reply}`);
			if (reply !== "done") {
				console.log(await runShell(gate, reply));
				continue;
			}
			const verdict = await gate.stop();
			if (verdict.decision === "allow") {
				console.log(verdict.notice ?? "finished");
				return 0;
			}
			console.log(`sent back: ${verdict.reason}`);
		}
		return 1;
	} finally {
		await gate.sessionEnd();
	}
}

process.exitCode = await main(process.argv.slice(2));
