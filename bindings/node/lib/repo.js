// A worktree: its policy, its evidence and its side effects.
/** @import * as api from "./api.js" */
import { absolute, bytes, choice, count, name, optional, options, prose, words } from "./arguments.js";
import { BwError } from "./error.js";
import { call, Handle } from "./native.js";

/** @type {api.EvidenceStatus[]} In the order of their values in C. */
const STATUSES = ["missing", "stale", "failed", "unstable", "unattributed", "fresh"];
const OUTCOMES = { failed: 2, success: 3 };

/**
 * @param {string | Uint8Array} text
 * @returns {Promise<api.Policy>}
 */
export async function parsePolicy(text) {
	return JSON.parse(await call("parsePolicy", { text: bytes(text, "text") }));
}

class Run {
	#handle;

	/** @param {[object, string, string, string, string, ...string[]]} answer */
	constructor([handle, cwd, command, logPath, ...argv]) {
		this.#handle = new Handle("Run", handle);
		this.argv = argv;
		this.cwd = cwd;
		this.command = command;
		this.logPath = logPath;
	}

	/** @param {number | null} exitCode */
	async end(exitCode) {
		const number = exitCode === null ? -1 : count(exitCode, "exitCode");
		/** @type {number} */
		const status = await this.#handle.call("endRun", { number });
		return STATUSES[status] ?? "missing";
	}

	close() {
		return this.#handle.close();
	}

	[Symbol.asyncDispose]() {
		return this.close();
	}
}

export class Repo {
	#handle;

	/**
	 * @param {Handle} handle
	 * @param {string} root
	 */
	constructor(handle, root) {
		if (!(handle instanceof Handle)) throw new BwError("BW_EINVAL", "use `await Repo.open(path)`");
		this.#handle = handle;
		this.root = root;
	}

	/** @param {api.Path} path */
	static async open(path = ".") {
		/** @type {[object, string]} */
		const [handle, root] = await call("open", { dir: absolute(path, "path") });
		return new Repo(new Handle("Repo", handle), root);
	}

	/** @returns {Promise<api.Policy>} */
	async policy() {
		return JSON.parse(await this.#handle.call("policy"));
	}

	/**
	 * @param {api.EvidenceOptions} given
	 * @returns {Promise<api.Evidence>}
	 */
	async evidence(given = {}) {
		const { kinds, revision } = options(given, "the options", "kinds revision");
		const which = { words: optional(words, kinds, "kinds"), name: optional(name, revision, "revision") };
		return JSON.parse(await this.#handle.call("evidence", which));
	}

	/**
	 * @param {string} kind
	 * @param {api.RunOptions} given
	 */
	async beginRun(kind, given = {}) {
		const { argv, cwd } = options(given, "the options", "argv cwd");
		const how = { words: optional(words, argv, "argv"), dir: optional(absolute, cwd, "cwd") };
		return new Run(await this.#handle.call("beginRun", { name: name(kind, "kind"), ...how }));
	}

	/** @returns {Promise<api.Effect[]>} */
	async effects() {
		return JSON.parse(await this.#handle.call("effects"));
	}

	/** @returns {Promise<api.Effect[]>} */
	async reconcile() {
		return JSON.parse(await this.#handle.call("reconcile"));
	}

	/**
	 * @param {string} id
	 * @param {"success" | "failed"} outcome
	 * @param {string} note
	 * @returns {Promise<api.Effect>}
	 */
	async settle(id, outcome, note) {
		const word = { number: choice(OUTCOMES, outcome, "outcome"), text: prose(note, "note") };
		return JSON.parse(await this.#handle.call("settle", { name: name(id, "id"), ...word }))[0];
	}

	/**
	 * @param {string} id
	 * @returns {Promise<api.Effect>}
	 */
	async again(id) {
		return JSON.parse(await this.#handle.call("again", { name: name(id, "id") }))[0];
	}

	/** @returns {Promise<api.Approval[]>} */
	async approvals() {
		return JSON.parse(await this.#handle.call("status")).approvals;
	}

	/**
	 * @param {string} id
	 * @returns {Promise<api.Approval>}
	 */
	async approve(id) {
		return JSON.parse(await this.#handle.call("approve", { name: name(id, "id") }));
	}

	close() {
		return this.#handle.close();
	}

	[Symbol.asyncDispose]() {
		return this.close();
	}
}
