// Checked by tsc, never run: the code has the declared types, and those refuse the usual slips.
import type * as api from "libbw";
import * as code from "../lib/index.js";

type Declared = Omit<typeof api, "Repo"> & { Repo: Pick<typeof api.Repo, "open"> };

export const conforms: Declared = code;

export async function slips(gate: api.Gate, repo: api.Repo): Promise<string> {
	// @ts-expect-error A shell call needs its command.
	await gate.beforeTool({ tool: "shell" });
	// @ts-expect-error A signal's null is not a result.
	await gate.afterTool({ tool: "read" }, null);
	// @ts-expect-error Only a person's word settles.
	await repo.settle("act_1", "unknown", "note");
	await using run = await repo.beginRun("test");
	const verdict = await gate.stop();
	return verdict.decision === "allow" ? run.argv[0] : verdict.reason;
}
