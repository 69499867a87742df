// Reading a hook executable's answer, for the hosts in which bw's adapter is code that they load.

/** Where bw is installed. */
export interface Paths {
	bw: string;
	hook: string;
	/** The folder of the host's own files in the prefix. */
	share: string;
}

export interface Answer {
	/** Why the call is refused or the agent is sent back. */
	reason?: string | undefined;
	/** The person may overrule `reason`. */
	ask?: boolean;
	/** For the agent. */
	context?: string | undefined;
	/** For the person. */
	notice?: string | undefined;
}

interface HookOutput {
	reason?: string;
	systemMessage?: string;
	hookSpecificOutput?: {
		permissionDecision?: "ask" | "deny";
		permissionDecisionReason?: string;
		additionalContext?: string;
	};
}

export interface Finished {
	status: number | null;
	signal: string | null;
	error?: Error | undefined;
	stdout: string;
	stderr: string;
}

/** A little longer than a hook allows itself. */
export const TIMEOUT_MS = 120_000;
const REFUSED = 2;

/** A hook that failed refuses a call, and otherwise only warns. */
export function answerOf(done: Finished, isCall: boolean): Answer {
	if (done.status === REFUSED && done.stderr) return { reason: done.stderr.trim() };
	if (done.status !== 0) {
		const cause = done.error?.message ?? done.signal ?? `exit ${done.status}`;
		const text = `bw could not check this step, because its hook failed (${cause}).`;
		if (isCall) return { reason: `${text} Ask the person to run \`bw doctor\`.` };
		return { notice: `${text} Run \`bw doctor\`.` };
	}
	const output: HookOutput = JSON.parse(done.stdout || "{}");
	const specific = output.hookSpecificOutput;
	return {
		reason: output.reason ?? specific?.permissionDecisionReason,
		ask: specific?.permissionDecision === "ask",
		context: specific?.additionalContext,
		notice: output.systemMessage,
	};
}
