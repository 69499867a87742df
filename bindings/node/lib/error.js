/** @import { ErrorCode } from "./api.js" */

/** @type {ErrorCode[]} The codes of <bw/error.h>, from -1 down. */
const CODES = [
	"BW_ENOMEM",
	"BW_EINVAL",
	"BW_ENOREPO",
	"BW_EPOLICY",
	"BW_ELEDGER",
	"BW_EIO",
	"BW_EPROGRAM",
	"BW_ETIMEOUT",
	"BW_ELIMIT",
	"BW_ENOTFOUND",
	"BW_EEXISTS",
	"BW_EREFUSED",
];

export class BwError extends Error {
	/**
	 * @param {ErrorCode} code
	 * @param {string} message
	 */
	constructor(code, message) {
		super(message);
		this.name = "BwError";
		this.code = code;
	}
}

/** @param {{ status: number, message: string }} failure */
export function fromLibrary({ status, message }) {
	return new BwError(CODES[-status - 1] ?? "BW_EUNKNOWN", message);
}
