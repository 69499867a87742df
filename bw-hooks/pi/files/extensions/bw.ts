// Written by `bw install pi`, which overwrites it. If bw is gone and Pi will not start, delete this file.
import { load } from "@SHARE@/extension.ts";

export default (pi: Parameters<typeof load>[0]): void =>
	load(pi, { bw: "@BW@", hook: "@HOOK@", share: "@SHARE@" });
