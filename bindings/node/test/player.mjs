// The Node player of tests/bindings/scenarios.py.
import { createInterface } from "node:readline";
import { BwError, explain, Gate, parsePolicy, Repo } from "libbw";

const repo = await Repo.open();
let run;

const calls = {
	explain: ({ command, cwd }) => explain(command, cwd),
	parsePolicy: ({ text }) => parsePolicy(text),
	policy: () => repo.policy(),
	evidence: (options) => repo.evidence(options),
	async beginRun({ kind, ...options }) {
		run = await repo.beginRun(kind, options);
		return run;
	},
	endRun: ({ exitCode }) => run.end(exitCode),
	effects: () => repo.effects(),
	reconcile: () => repo.reconcile(),
	settle: ({ id, outcome, note }) => repo.settle(id, outcome, note),
	again: ({ id }) => repo.again(id),
	approvals: () => repo.approvals(),
	approve: ({ id }) => repo.approve(id),
};

const events = {
	sessionStart: (gate, { source }) => gate.sessionStart(source),
	prompt: (gate) => gate.prompt(),
	beforeTool: (gate, { call }) => gate.beforeTool(call),
	afterTool: (gate, { call, result, ...options }) => gate.afterTool(call, result, options),
	stop: (gate, options) => gate.stop(options),
	agentStart: (gate, { handOff }) => gate.agentStart(handOff),
	agentStop: (gate, { summary, ...options }) => gate.agentStop(summary, options),
	sessionEnd: (gate, { source }) => gate.sessionEnd(source),
};

async function perform({ do: name, gate, ...given }) {
	if (name in calls) return await calls[name](given);
	const recalled = [];
	const recall = (id, transcript) => {
		recalled.push([id, transcript]);
		return gate.recall[id];
	};
	return { ...(await events[name](new Gate({ ...gate, recall: gate.recall && recall }), given)), recalled };
}

for await (const line of createInterface({ input: process.stdin })) {
	const answer = await perform(JSON.parse(line)).catch((error) => {
		if (!(error instanceof BwError)) throw error;
		return { error: error.code, message: error.message };
	});
	console.log(JSON.stringify(answer));
}
await repo.close();
