// Written by `bw install opencode`, which overwrites it. If bw is gone, delete this file.
import { plugin } from "@SHARE@/plugin.ts";

export default plugin({ bw: "@BW@", hook: "@HOOK@", share: "@SHARE@" });
