/* Which name and version a publish sends, and whether npm's registry has it. */
#include "base/file.h"
#include "base/mask.h"
#include "base/path.h"
#include "probes/kinds.h"

#include <ctype.h>
#include <fnmatch.h>

enum { LARGEST_MANIFEST = 4 << 20 };

/* An action from the past is judged by the manifest of its own commit. */
static const char *manifest_text(const struct sight *sight, const char *dir, const char *name)
{
	const char *head = js_str(sight->action, "head");
	buf text = { 0 };

	if (js_is(sight->action, "adopted"))
		return head ? git_ask(sight->s, dir,
		                      LIST("cat-file", "blob", "--end-of-options",
		                           str_fmt(sight->s, "%s:./%s", head, name)))
		            : NULL;
	return file_read(&text, sight->s, path_join(sight->s, dir, name), LARGEST_MANIFEST) < 0
	               ? NULL
	               : buf_text(&text);
}

static json_t *package_json(const struct sight *sight, const char *dir)
{
	const char *text = manifest_text(sight, dir, "package.json");

	return text ? js_parse_foreign(sight->s, text, strlen(text)) : NULL;
}

static void add_npm(const struct sight *sight, const json_t *package)
{
	const char *name = js_str(package, "name"), *version = js_str(package, "version");
	const char *registry = str_or(js_str(sight->target, "registry"),
	                              js_str(js_get(package, "publishConfig"), "registry"));

	/* Anything else would make `npm view` fetch a URL or a range. */
	if (!name || !version || !isdigit((unsigned char)*version) || strchr(name, ':'))
		return;
	aim_add(sight, LIST("npm", name, version), "published");
	js_add(sight->s, js_array_at(sight->s, sight->aim->expect, "packages"),
	       js_object(sight->s, "name:s version:s registry:S", name, version,
	                 registry ? mask_url(sight->s, registry) : NULL));
}

static strs workspace_patterns(const struct sight *sight, const char *root)
{
	const json_t *listed = js_get(package_json(sight, root), "workspaces");
	strs globs = js_strs(sight->s, json_is_object(listed) ? js_get(listed, "packages") : listed);
	strs lines = strs_split(sight->s, manifest_text(sight, root, "pnpm-workspace.yaml"), "\r\n");

	EACH(line, lines) {
		strs words = strs_split(sight->s, *line, " \t'\"");

		if (words.len > 1 && str_eq(words.at[0], "-"))
			PUSH(sight->s, globs, words.at[1]);
	}
	return globs;
}

static void add_workspaces(const struct sight *sight, const char *root)
{
	scope *s = sight->s;
	strs globs = workspace_patterns(sight, root),
	     chosen = js_strs(s, js_get(sight->target, "workspaces"));

	EACH(pattern, globs) {
		strs dirs = path_glob(s, root, *pattern);

		EACH(dir, dirs) {
			const json_t *package = package_json(sight, *dir);
			bool wanted = false;

			EACH(choice, chosen)
				wanted |= fnmatch(*choice, str_or(js_str(package, "name"), ""), 0) == 0 ||
				          path_inside(path_clean(s, *dir),
				                      path_clean(s, path_join(s, sight->dir, *choice)));
			if (wanted && !js_is(package, "private"))
				add_npm(sight, package);
		}
	}
}

/* The nearest folder at or above @p dir that has the manifest. */
static const char *project_of(scope *s, const char *dir, const char *manifest)
{
	while (!path_exists(path_join(s, dir, manifest)) && !path_exists(path_join(s, dir, ".git")) &&
	       !str_eq(dir, "/"))
		dir = path_parent(s, dir);
	return dir;
}

static void add_files(const struct sight *sight, const char *index, const json_t *globs)
{
	strs names = aim_file_names(sight, globs);

	EACH(name, names)
		if (!strchr(*name, '*'))
			aim_add(sight, LIST("package-file", index, *name), "published");
}

static void aim_npm(const struct sight *sight)
{
	scope *s = sight->s;
	const char *path = js_str(sight->target, "path"), *root = project_of(s, sight->dir, "package.json");
	const char *given = path ? path_join(s, sight->dir, path) : NULL;

	sight->aim->expect = js_object(s, "");
	if (js_get(sight->target, "workspaces")) {
		add_workspaces(sight, root);
	} else if (given && !path_is_dir(given)) {
		const char *const *argv = LIST("tar", "-xzOf", given, "package/package.json");
		struct child tar = { argv, "/", .timeout_ms = PROBE_TIMEOUT };

		if (child_run(s, &tar) == 0 && !tar.status)
			add_npm(sight, js_parse_foreign(s, buf_text(&tar.out), tar.out.len));
	} else {
		add_npm(sight, package_json(sight, str_or(given, root)));
	}
	/* With these it goes to a registry that a probe would not ask. */
	strs words = js_strs(s, js_get(sight->action, "argv"));

	EACH(word, words)
		if (str_starts(*word, "--userconfig") || str_starts(*word, "--globalconfig") ||
		    str_starts(*word, "--@"))
			sight->aim->expect = NULL;
}

/* A plain `key = "value"` in one of these tables. What is inherited or computed is not found. */
static const char *toml_value(scope *s, const char *text, const char *tables, const char *key)
{
	strs lines = strs_split(s, text, "\r\n");
	bool inside = false;

	EACH(line, lines) {
		strs words = strs_split(s, *line, " \t=\"'");

		if (words.len && *words.at[0] == '[')
			inside = str_among(words.at[0], tables);
		else if (inside && words.len > 1 && str_eq(words.at[0], key) && *words.at[1] != '{')
			return words.at[1];
	}
	return NULL;
}

static void aim_toml(const struct sight *sight, const char *manifest, const char *index)
{
	static const char tables[] = "[package] [project] [tool.poetry]";
	const char *text = manifest_text(sight, project_of(sight->s, sight->dir, manifest), manifest);
	const char *name = toml_value(sight->s, text, tables, "name"),
	           *chosen = js_str(sight->target, "package");
	const char *version = toml_value(sight->s, text, tables, "version");

	if (name && version && (!chosen || str_eq(chosen, name)))
		aim_add(sight, LIST(manifest, index, name, version), "published");
}

int aim_package(const struct sight *sight)
{
	const char *manifest = js_str(sight->target, "manifest"), *index = js_str(sight->target, "index");
	const json_t *files = js_get(sight->target, "files");

	index = !index || str_eq(index, "pypi") ? "" : index;
	sight->aim->depends = sight->aim->blurs = CHANGES_VERSION;
	if (str_eq(manifest, "package.json"))
		aim_npm(sight);
	else if (json_array_size(files))
		add_files(sight, index, files);
	else if (manifest)
		aim_toml(sight, manifest, index);
	return 0;
}

static struct trace ask_npm(scope *s, const char *dir, const json_t *package)
{
	const char *version = str_or(js_str(package, "version"), "");
	const char *spec = str_fmt(s, "%s@%s", str_or(js_str(package, "name"), ""), version);
	/* No --no-workspaces: with it, npm in a package of a monorepo ignores the root's .npmrc. */
	strs argv =
	        strs_split(s, "npm view --json --prefer-online --fetch-retries=0 --no-update-notifier", " ");

	if (js_str(package, "registry"))
		PUSH(s, argv, str_fmt(s, "--registry=%s", js_str(package, "registry")));
	strs_add_all(s, &argv, LIST("--", spec, "version"));

	struct child npm = { argv.at, dir, .timeout_ms = PROBE_TIMEOUT };
	int code = child_run(s, &npm);
	const json_t *answer =
	        code < 0 ? NULL : js_parse(s, buf_text(&npm.out), npm.out.len, JSON_DECODE_ANY, NULL);

	if (!code && !npm.status && json_is_string(answer))
		return trace_of(s, TRACE_PRESENT, "the registry has %s", spec);
	/* Before version 9, npm printed nothing for a missing version of a known package. */
	if (js_says(js_get(answer, "error"), "code", "E404") || (!code && !npm.status && !npm.out.len))
		return trace_of(s, TRACE_ABSENT, "the registry has no %s", spec);
	return trace_of_failure(s, "npm view", code, &npm);
}

struct trace probe_package(scope *s, const json_t *action, const json_t *expect)
{
	struct trace first = trace_of(s, TRACE_UNKNOWN, "what it published is not known");

	EACH_JSON(package, js_get(expect, "packages")) {
		struct trace trace = ask_npm(s, probe_dir(s, action), package);

		if (trace.found == TRACE_UNKNOWN)
			return trace;
		if (package_at && trace.found != first.found)
			return trace_of(s, TRACE_UNKNOWN, "only a part was published: %s, but %s",
			                first.detail, trace.detail);
		first = package_at ? first : trace;
	}
	return first;
}
