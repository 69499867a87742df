// The only caller of the addon. src/addon.h says what that expects.
import { createRequire } from "node:module";
import { BwError, fromLibrary } from "./error.js";

/**
 * @typedef {Record<string, Buffer | Buffer[] | number | object | undefined>} Arguments
 * @typedef {(call: string, transcript: string | null) => Promise<{ result: number, exitCode: number }>} Recall
 *     It must not reject.
 * @typedef {(question: object, call: string, transcript: string | null) => void} OnRecall
 * @typedef {object} Addon
 * @property {<T>(operation: string, given: Arguments, onRecall: OnRecall) => Promise<T>} start
 * @property {(question: object, result: number, exitCode: number) => void} answer
 * @property {(handle: object) => void} close
 * @property {string} version
 */

/** @returns {Addon} */
function load() {
	try {
		return createRequire(import.meta.url)("../libbw.node");
	} catch (cause) {
		throw new BwError(
			"BW_ELOAD",
			"libbw's addon is not built, or the C library is no longer where it was. Install the library with " +
				"`./dev install` in its source, then run `npm rebuild libbw` with install scripts allowed. " +
				`(${String(cause).split("\n")[0]})`,
		);
	}
}

const addon = load();

export const libraryVersion = addon.version;

/**
 * Runs an operation of src/operations.c, off the event loop.
 * @template T
 * @param {string} operation
 * @param {Arguments} given
 * @param {Recall} [recall]
 * @returns {Promise<T>}
 */
export async function call(operation, given, recall) {
	/** @type {Promise<T>} */
	const job = addon.start(operation, { ...given, recalls: recall ? 1 : 0 }, (question, id, transcript) =>
		recall?.(id, transcript).then(({ result, exitCode }) => addon.answer(question, result, exitCode)),
	);
	try {
		return await job;
	} catch (failure) {
		throw fromLibrary(/** @type {{ status: number, message: string }} */ (failure));
	}
}

/** A C object. It serves one thread at a time, so its calls wait in line. */
export class Handle {
	#name;
	#handle;
	#closed = false;
	/** @type {Promise<unknown>} */
	#last = Promise.resolve();

	/**
	 * @param {string} name
	 * @param {object} handle
	 */
	constructor(name, handle) {
		this.#name = name;
		this.#handle = handle;
	}

	/**
	 * @template T
	 * @param {string} operation
	 * @param {Arguments} [given]
	 * @returns {Promise<T>}
	 */
	async call(operation, given) {
		if (this.#closed) throw new BwError("BW_ECLOSED", `this ${this.#name} is closed`);
		/** @type {Promise<T>} */
		const answer = this.#last.then(() => call(operation, { ...given, handle: this.#handle }));
		this.#last = answer.catch(() => {});
		return await answer;
	}

	async close() {
		this.#closed = true;
		await this.#last;
		addon.close(this.#handle);
	}
}
