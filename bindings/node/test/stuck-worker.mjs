// Reports once the gate waits for a recall that never answers, and keeps other calls in flight.
import { workerData as cwd, parentPort } from "node:worker_threads";
import { Gate, Repo } from "libbw";

const repo = await Repo.open(cwd);
const recall = () => new Promise(() => parentPort.postMessage("waiting"));

new Gate({ host: "test", session: "s", cwd, recall }).beforeTool({ tool: "shell", command: "./deploy.sh" });
for (;;) await Promise.all([repo.evidence(), Repo.open(cwd)]);
