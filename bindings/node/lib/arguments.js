// JavaScript values as the addon's arguments. A string becomes the bytes that `fs` and `child_process`
// would use, with U+FFFD for a lone surrogate, so that the gate judges what really runs.
import { fileURLToPath } from "node:url";
import { BwError } from "./error.js";

/** @param {string} message */
function invalid(message) {
	return new BwError("BW_EINVAL", message);
}

/**
 * @template T
 * @param {(value: unknown, what: string) => T} encode
 * @param {unknown} value
 * @param {string} what
 */
export function optional(encode, value, what) {
	return value === undefined || value === null ? undefined : encode(value, what);
}

/**
 * @param {unknown} value
 * @param {string} what
 */
export function bytes(value, what) {
	if (typeof value === "string") return Buffer.from(value);
	if (value instanceof Uint8Array) return Buffer.from(value);
	throw invalid(`${what} must be a string`);
}

/**
 * @param {unknown} value
 * @param {string} what
 */
export function name(value, what) {
	const encoded = bytes(value, what);
	if (encoded.includes(0)) throw invalid(`${what} must not hold a NUL character`);
	return encoded;
}

/**
 * Text that is only stored. A stray NUL in it is no reason to lose the record.
 * @param {unknown} value
 * @param {string} what
 */
export function prose(value, what) {
	return name(typeof value === "string" ? value.replaceAll("\0", "\ufffd") : value, what);
}

/**
 * @param {unknown} value
 * @param {string} what
 */
export function path(value, what) {
	return name(value instanceof URL && value.protocol === "file:" ? fileURLToPath(value) : value, what);
}

/**
 * Not path.resolve(), which takes no Buffer and drops `..` without regard to symbolic links.
 * @param {unknown} value
 * @param {string} what
 * @param {Buffer} [base]
 */
export function absolute(value, what, base) {
	const given = path(value, what);
	const slash = Buffer.from("/");
	return given[0] === slash[0] ? given : Buffer.concat([base ?? Buffer.from(process.cwd()), slash, given]);
}

/**
 * @param {unknown} values
 * @param {string} what
 */
export function words(values, what) {
	if (!Array.isArray(values)) throw invalid(`${what} must be an array`);
	return Array.from(values, (value) => path(value, `each of ${what}`));
}

/**
 * C would read NaN or 2 ** 32 as 0, which is success.
 * @param {unknown} value
 * @param {string} what
 */
export function count(value, what, most = 2 ** 31 - 1) {
	if (typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= most) return value;
	throw invalid(`${what} must be a whole number from 0 to ${most}`);
}

/**
 * @param {Record<string, number>} choices
 * @param {unknown} value
 * @param {string} what
 */
export function choice(choices, value, what) {
	const found = Object.entries(choices).find(([key]) => key === value);
	if (!found) throw invalid(`${what} must be one of: ${Object.keys(choices).join(", ")}`);
	return found[1];
}

/**
 * Refuses a key that is not known, since a misspelt one would drop a restriction.
 * @param {unknown} value
 * @param {string} what
 * @param {string} known The keys, with spaces between.
 * @returns {Record<string, unknown>}
 */
export function options(value, what, known) {
	if (typeof value !== "object" || !value || Array.isArray(value)) throw invalid(`${what} must be an object`);
	const keys = known.split(" ");
	const stray = Object.keys(value).find((key) => !keys.includes(key));
	if (stray !== undefined) throw invalid(`"${stray}" is not a key of ${what}; use ${keys.join(", ")}`);
	return /** @type {Record<string, unknown>} */ (value);
}
