// Written by `bw install pi`, which overwrites it. If bw is gone and Pi will not start, delete this file.
import { gate } from "@SHARE@/extension.ts";

export default (pi: Parameters<typeof gate>[0]): void => gate(pi, "@HOOK@");
