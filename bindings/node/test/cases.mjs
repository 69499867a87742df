// What is particular to Node. tests/bindings/test_node.py runs this in a repository, against the
// installed package. Each case works on a copy of that repository.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { BwError, explain, Gate, libraryVersion, Repo } from "libbw";

const shell = (command, id) => ({ tool: "shell", command, id });
const fails = (use, code, message = /./) =>
	assert.rejects(
		async () => await use(),
		(error) => error instanceof BwError && error.code === code && message.test(error.message),
	);

function story(title, body) {
	test(title, async () => {
		const cwd = fs.mkdtempSync(`${tmpdir()}/case-`);
		fs.cpSync(".", cwd, { recursive: true });
		const gate = (options) => new Gate({ host: "test", session: "s", cwd, ...options });
		await body({ cwd, gate, repo: await Repo.open(pathToFileURL(cwd)) });
	});
}

test("it names the library's version", () => assert.match(libraryVersion, /^\d+\.\d+\.\d+/));

story("a closed handle rejects, and a run outlives its repo", async ({ repo }) => {
	const begun = repo.beginRun("test", { argv: ["./check.sh"] });
	await Promise.all([repo.close(), repo[Symbol.asyncDispose]()]);
	for (const method of ["policy", "evidence", "effects", "reconcile", "approvals"])
		await fails(() => repo[method](), "BW_ECLOSED", /Repo is closed/);
	const run = await begun;
	assert.equal(await run.end(0), "fresh");
	await run.close();
	await fails(() => run.end(0), "BW_ECLOSED", /Run is closed/);
	await fails(() => new Repo("."), "BW_EINVAL", /Repo.open/);
});

story("a handle that nobody holds lasts as long as its calls", async ({ cwd }) => {
	const answers = Array.from({ length: 8 }, async () => (await Repo.open(cwd)).evidence());
	const collector = setInterval(globalThis.gc, 5);
	const all = await Promise.all(answers).finally(() => clearInterval(collector));
	assert.deepEqual(new Set(all.map(({ ok }) => ok)), new Set([false]));
});

story("the event loop runs while a probe waits", async ({ cwd, repo, gate }) => {
	const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
	const standIn = `${process.env.HOME}/bin/git`;
	const wait = `touch ${cwd}/.git/asked; until [ -e ${cwd}/.git/go ]; do sleep 0.05; done`;
	await gate().beforeTool(shell("git push", "1"));
	fs.writeFileSync(standIn, `#!/bin/sh\n${wait}\nexec "${git}" "$@"\n`, { mode: 0o755 });
	let settled = false;
	const probe = repo.reconcile().finally(() => {
		fs.rmSync(standIn);
		settled = true;
	});
	while (!settled && !fs.existsSync(`${cwd}/.git/asked`)) await sleep(10);
	assert.equal(settled, false);
	fs.writeFileSync(`${cwd}/.git/go`, "");
	assert.equal((await probe).length, 1);
});

story("one of many calls wins a side effect", async ({ gate }) => {
	const verdicts = await Promise.all([..."abcdef"].map((id) => gate().beforeTool(shell("./deploy.sh", id))));
	assert.equal(verdicts.filter(({ decision }) => decision === "allow").length, 1);
});

story("a NUL is refused in a name and replaced in a note", async ({ cwd, repo, gate }) => {
	for (const use of [
		() => Repo.open(`${cwd}\0x`),
		() => repo.evidence({ kinds: ["test\0x"] }),
		() => repo.beginRun("test", { argv: ["true\0"] }),
		() => gate().beforeTool(shell("ls", "1\0")),
		() => gate().beforeTool({ tool: "edit", paths: ["a\0b"] }),
	])
		await fails(use, "BW_EINVAL", /NUL/);
	await gate().beforeTool(shell("./deploy.sh"));
	const [{ id }] = await repo.effects();
	assert.equal((await repo.settle(id, "failed", "a\0b\ud83d")).detail, "a\ufffdb\ufffd");
});

story("a lone surrogate is no way past the gate", async ({ cwd, gate }) => {
	const call = shell("./deploy.sh 0 \ud83d", "\ud800");
	assert.equal((await gate().beforeTool(call)).decision, "allow");
	await gate().afterTool(call, 0);
	assert.match((await gate().beforeTool(shell("./deploy.sh 0 \udc00", "2"))).reason, /already happened/);
	assert.deepEqual((await explain(call.command, cwd)).actions, ["deploy"]);
	assert.equal(
		(await gate().beforeTool({ tool: "other", name: "note", input: "\ud83d\0" })).decision,
		"allow",
	);
});

// The file system of macOS takes only UTF-8.
if (process.platform !== "darwin")
	story("a path need not be UTF-8", async ({ cwd, gate }) => {
		const root = Buffer.concat([Buffer.from(cwd), Buffer.of(0xe9)]);
		fs.renameSync(cwd, root);
		const repo = await Repo.open(root);
		assert.equal(repo.root, `${cwd}\ufffd`);
		assert.equal(await (await repo.beginRun("test", { argv: ["./check.sh"] })).end(0), "fresh");
		const edit = (byte) =>
			gate({ cwd: root, guarded: [Buffer.of(0xfe)] }).beforeTool({
				tool: "edit",
				paths: [Uint8Array.of(byte)],
			});
		assert.deepEqual([(await edit(0xfe)).decision, (await edit(0xfd)).decision], ["deny", "allow"]);
	});

story("nothing but zero is success", async ({ repo, gate }) => {
	const call = shell("./deploy.sh", "1");
	await gate().beforeTool(call);
	const run = await repo.beginRun("test", { argv: ["./check.sh"] });
	for (const wrong of [undefined, false, "0", "", Number.NaN, 0.5, 2 ** 32, "constructor"]) {
		await fails(() => gate().afterTool(call, wrong), "BW_EINVAL");
		await fails(() => run.end(wrong), "BW_EINVAL");
	}
	assert.equal((await repo.effects())[0].status, "pending");
});

story("a misspelt key or a wrong shape is named", async ({ repo, gate }) => {
	await fails(() => gate({ cannotask: true }), "BW_EINVAL", /cannotask/);
	await fails(() => gate().beforeTool({ tool: "edit", path: "a" }), "BW_EINVAL", /"path"/);
	await fails(() => gate().beforeTool({ tool: "edit", paths: "a" }), "BW_EINVAL", /array/);
	await fails(() => gate().beforeTool({ tool: "shell" }), "BW_EINVAL", /command/);
	await fails(() => repo.evidence(["test"]), "BW_EINVAL", /object/);
	await fails(() => Repo.open(tmpdir()), "BW_ENOREPO");
});

story("more recalls than libuv has threads may each read a file", async ({ repo, gate }) => {
	await gate().beforeTool(shell("./deploy.sh", "first"));
	const crowd = new EventEmitter();
	const together = once(crowd, "complete");
	let waiting = 0;
	const recall = async () => {
		if (++waiting === 6) crowd.emit("complete");
		await together;
		await fs.promises.readFile("check.sh");
		await repo.effects();
		return 0;
	};
	const verdicts = [..."abcdef"].map((id) => gate({ recall }).beforeTool(shell("./deploy.sh", id)));
	for (const { reason } of await Promise.all(verdicts)) assert.match(reason, /already happened/);
});

story("a failed recall proves nothing", async ({ gate }) => {
	await gate().beforeTool(shell("./deploy.sh", "1"));
	for (const recall of [() => JSON.parse("{"), () => Promise.reject(null), () => undefined]) {
		const warned = once(process, "warning");
		assert.match((await gate({ recall }).beforeTool(shell("./deploy.sh", "2"))).reason, /unknown/);
		assert.equal((await warned)[0].code, "BW_RECALL");
	}
});

story("a worker can be terminated in the middle of its calls", async ({ cwd, repo, gate }) => {
	await gate().beforeTool(shell("./deploy.sh", "1"));
	const worker = new Worker(new URL("stuck-worker.mjs", import.meta.url), { workerData: cwd });
	await once(worker, "message");
	await worker.terminate();
	assert.equal((await repo.effects())[0].status, "pending");
});
