// Compiles the addon against the installed libbw and the headers that came with this Node.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
	console.error(`libbw: ${message}`);
	process.exit(1);
}

/** @param {string} variable */
function pkgConfig(variable) {
	const done = spawnSync("pkg-config", [`--variable=${variable}`, "libbw"], { encoding: "utf8" });
	// pkg-config escapes a space for the shell, even in a variable.
	return done.status === 0 ? resolve(done.stdout.trim().replaceAll("\\ ", " ")) : undefined;
}

/** @param {string} prefix */
function under(prefix) {
	const lib = join(prefix, "lib");
	// Debian keeps libraries in a folder such as lib/x86_64-linux-gnu, and Fedora in lib64.
	const inner = existsSync(lib) ? readdirSync(lib).filter((name) => name.includes("-linux-")) : [];
	const folders = [lib, ...inner.map((name) => join(lib, name)), join(prefix, "lib64")];
	const found = folders.find((folder) => existsSync(join(folder, "libbw.so")));
	return { include: join(prefix, "include"), lib: found ?? lib };
}

/** The prefix of the first bw on PATH, if there is one. */
function prefixOnPath() {
	const files = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "bw"));
	const command = files.find((file) => existsSync(file));
	return command ? [resolve(realpathSync(command), "../..")] : [];
}

function candidates() {
	// npm runs this in the package's folder, and INIT_CWD is where the person ran npm.
	if (process.env.BW_PREFIX) return [under(resolve(process.env.INIT_CWD ?? ".", process.env.BW_PREFIX))];
	const [include, lib] = [pkgConfig("includedir"), pkgConfig("libdir")];
	const usual = [...prefixOnPath(), join(homedir(), ".local"), "/usr/local", "/opt/homebrew", "/usr"].map(
		under,
	);
	return include && lib ? [{ include, lib }, ...usual] : usual;
}

const places = candidates();
const libbw =
	places.find(({ include }) => existsSync(join(include, "bw/bw.h"))) ??
	fail(
		"the C library libbw was not found. Install it with `./dev install` in its source, or set BW_PREFIX " +
			`to the prefix that holds it. Tried:${places.map(({ include }) => `\n  ${include}/bw/bw.h`).join("")}`,
	);

const headers = resolve(realpathSync(process.execPath), "../../include/node");
if (!existsSync(join(headers, "node_api.h")))
	fail(`Node's headers are not in ${headers}. Install them: on Debian and Ubuntu, they are libnode-dev.`);

const [cc = "cc", ...options] = process.env.CC?.match(/\S+/g) ?? [];
const sources = readdirSync(new URL("src", import.meta.url)).filter((name) => name.endsWith(".c"));
const compiler = spawnSync(
	cc,
	[
		...options,
		...["-std=c11", "-O2", "-Wall", "-Wextra", "-fPIC", "-fvisibility=hidden", "-pthread"],
		...(process.platform === "darwin" ? ["-bundle", "-undefined", "dynamic_lookup"] : ["-shared"]),
		...[`-I${headers}`, `-I${libbw.include}`, ...sources.map((name) => `src/${name}`), "-o", "libbw.node"],
		...[`-L${libbw.lib}`, "-lbw", "-Xlinker", "-rpath", "-Xlinker", libbw.lib],
	],
	{ cwd: fileURLToPath(new URL(".", import.meta.url)), stdio: "inherit" },
);
if (compiler.error) fail(`cannot run ${cc} (${compiler.error.message}). Install a C compiler, or set CC.`);
if (compiler.status !== 0) fail(`${cc} could not build the addon against the libbw in ${libbw.lib}.`);
