// The gate: an agent loop's events in, verdicts out.
/** @import * as api from "./api.js" */
/** @import { Arguments, Recall } from "./native.js" */
import { inspect } from "node:util";
import { absolute, bytes, choice, count, name, optional, options, path, prose, words } from "./arguments.js";
import { BwError } from "./error.js";
import { call } from "./native.js";

// The values of <bw/gate.h>.
const EVENTS = {
	sessionStart: 1,
	prompt: 2,
	beforeTool: 3,
	afterTool: 4,
	stop: 5,
	agentStart: 6,
	agentStop: 7,
	sessionEnd: 8,
};
const TOOLS = { other: 0, shell: 1, edit: 2, read: 3 };
const RESULTS = { unknown: 0, running: 1, ended: 2, "not-run": 4 };
const EXITED = 3;
const TURNS = { unknown: 0, first: 1, sentBack: 2 };
/** @type {api.Decision[]} */
const DECISIONS = ["deny", "ask", "allow"];

/** @typedef {[number, string | null, string | null, string | null, string]} NativeVerdict */

/** @param {unknown} result */
function ending(result) {
	if (typeof result === "number") return { result: EXITED, exitCode: count(result, "an exit code") };
	return { result: choice(RESULTS, result, "a result that is not an exit code"), exitCode: 0 };
}

/**
 * @param {unknown} value
 * @param {string} what
 */
function tally(value, what) {
	return count(value, what, Number.MAX_SAFE_INTEGER);
}

/**
 * Rejecting would withhold a verdict for which a side effect is already reserved.
 * @param {unknown} recall
 * @returns {Recall}
 */
function forgiving(recall) {
	if (typeof recall !== "function") throw new BwError("BW_EINVAL", "recall must be a function");
	return async (id, transcript) => {
		try {
			return ending(await recall(id, transcript));
		} catch (error) {
			process.emitWarning("recall failed, so that call's end stays unknown", {
				code: "BW_RECALL",
				detail: inspect(error),
			});
			return ending("unknown");
		}
	};
}

/**
 * @param {string | Uint8Array} command
 * @param {api.Path} cwd
 * @returns {Promise<api.Explanation>}
 */
export async function explain(command, cwd = ".") {
	/** @type {NativeVerdict} */
	const verdict = await call("explain", { text: bytes(command, "command"), dir: absolute(cwd, "cwd") });
	return JSON.parse(verdict[4]);
}

export class Gate {
	#common;
	#recall;

	/** @param {api.GateOptions} given */
	constructor(given) {
		const gate = options(
			given,
			"a gate's options",
			"host session cwd sessionDir agent agentType model effort pid cannotAsk guarded timeout transcript recall",
		);
		const cwd = absolute(gate.cwd ?? ".", "cwd");
		this.#common = {
			host: name(gate.host, "host"),
			session: optional(name, gate.session, "session"),
			cwd,
			sessionDir: optional(absolute, gate.sessionDir, "sessionDir"),
			agent: optional(name, gate.agent, "agent"),
			agentType: optional(name, gate.agentType, "agentType"),
			model: optional(name, gate.model, "model"),
			effort: optional(name, gate.effort, "effort"),
			pid: optional(count, gate.pid, "pid"),
			cannotAsk: gate.cannotAsk ? 1 : 0,
			guarded: optional(words, gate.guarded, "guarded")?.map((file) => absolute(file, "guarded", cwd)),
			deadlineMs: optional(count, gate.timeout, "timeout"),
			transcript: optional(path, gate.transcript, "transcript"),
		};
		this.#recall = optional(forgiving, gate.recall, "recall");
	}

	/** @param {string} [source] */
	async sessionStart(source) {
		return await this.#send(EVENTS.sessionStart, { source: optional(name, source, "source") });
	}

	async prompt() {
		return await this.#send(EVENTS.prompt, {});
	}

	/** @param {api.ToolCall} toolCall */
	async beforeTool(toolCall) {
		return await this.#send(EVENTS.beforeTool, this.#describe(toolCall));
	}

	/**
	 * @param {api.ToolCall} toolCall
	 * @param {api.Result} result
	 * @param {{ detail?: string }} given
	 */
	async afterTool(toolCall, result, given = {}) {
		const detail = optional(prose, options(given, "the options", "detail").detail, "detail");
		return await this.#send(EVENTS.afterTool, { ...this.#describe(toolCall), ...ending(result), detail });
	}

	/** @param {api.StopOptions} given */
	async stop(given = {}) {
		const { sentBack, tokens } = options(given, "the options", "sentBack tokens");
		return await this.#send(EVENTS.stop, {
			turn: optional((yes) => (yes ? TURNS.sentBack : TURNS.first), sentBack, "sentBack") ?? TURNS.unknown,
			tokens: optional(tally, tokens, "tokens"),
		});
	}

	/** @param {string} [handOff] */
	async agentStart(handOff) {
		return await this.#send(EVENTS.agentStart, { handOff: optional(prose, handOff, "handOff") });
	}

	/**
	 * @param {string} [summary]
	 * @param {api.AgentStopOptions} given
	 */
	async agentStop(summary, given = {}) {
		const { aborted, tokens } = options(given, "the options", "aborted tokens");
		return await this.#send(EVENTS.agentStop, {
			detail: optional(prose, summary, "summary"),
			result: aborted ? RESULTS.ended : RESULTS.unknown,
			tokens: optional(tally, tokens, "tokens"),
		});
	}

	/** @param {string} [source] */
	async sessionEnd(source) {
		return await this.#send(EVENTS.sessionEnd, { source: optional(name, source, "source") });
	}

	/** @param {api.ToolCall} given */
	#describe(given) {
		const toolCall = options(given, "a tool call", "tool id name command paths input cwd recallKey");
		return {
			tool: choice(TOOLS, toolCall.tool, "tool"),
			call: optional(name, toolCall.id, "id"),
			toolName: optional(name, toolCall.name, "name"),
			command: optional(bytes, toolCall.command, "command"),
			paths: optional(words, toolCall.paths, "paths"),
			input: optional(name, JSON.stringify(toolCall.input ?? undefined), "input"),
			cwd: absolute(toolCall.cwd ?? this.#common.cwd, "cwd", this.#common.cwd),
			recallKey: optional(name, toolCall.recallKey, "recallKey"),
		};
	}

	/**
	 * @param {number} type
	 * @param {Arguments} fields
	 * @returns {Promise<api.Verdict>}
	 */
	async #send(type, fields) {
		/** @type {NativeVerdict} */
		const verdict = await call("handle", { ...this.#common, ...fields, type }, this.#recall);
		const [decision, reason, context, notice] = verdict;
		return /** @type {api.Verdict} */ ({ decision: DECISIONS[decision], reason, context, notice });
	}
}
