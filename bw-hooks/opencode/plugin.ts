// bw inside OpenCode. The plugin only carries events to bw and acts on its answers; it decides nothing.
import type { Paths } from "../common/answer.ts";
import { type Input, server } from "./v1.ts";
import { type Context, setup } from "./v2.ts";

/** OpenCode 2 calls `setup`, and OpenCode 1 calls `server`. */
export function plugin(paths: Paths): object {
	return {
		id: "bw",
		setup: (context: Context) => setup(context, paths),
		server: async (input: Input) => server(input, paths),
	};
}
