// api.d.ts documents everything here.
export { BwError } from "./error.js";
export { explain, Gate } from "./gate.js";
export { libraryVersion } from "./native.js";
export { parsePolicy, Repo } from "./repo.js";
