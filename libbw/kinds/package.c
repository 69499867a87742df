/* package-publish: which name and version a publish sends, and whether npm's registry has it. */
#include "base/file.h"
#include "base/text.h"
#include "kinds/parts.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

enum { LARGEST_MANIFEST = 4 << 20 };

struct publish {
	const char *tool, *manifest, *path, *package, *registry, *index;
	const char *version,
	        *bump; /* Yarn sets the version as it publishes: to this, or by raising this part. */
	strs workspaces, files;
};
static const struct layout publish_layout =
        LAYOUT(publish, FIELD(publish, tool, "tool"), FIELD(publish, manifest, "manifest"),
               FIELD(publish, path, "path"), FIELD(publish, workspaces, "workspaces"),
               FIELD(publish, registry, "registry"), FIELD(publish, package, "package"),
               FIELD(publish, files, "files"), FIELD(publish, index, "index"),
               FIELD(publish, version, "version"), FIELD(publish, bump, "bump"));

struct npm_package {
	const char *name, *version, *registry;
	bool for_scope; /* The registry is that of its scope, which goes before --registry. */
};
struct npm_packages {
	VEC(struct npm_package *) all;
};
static const struct layout npm_package_layout =
        LAYOUT(npm_package, FIELD(npm_package, name, "name"), FIELD(npm_package, version, "version"),
               FIELD(npm_package, registry, "registry"), FIELD(npm_package, for_scope, "forScope"));
static const struct layout expect_layout =
        LAYOUT(npm_packages, FIELD_AS(LIST, npm_packages, all, "packages", .of = &npm_package_layout));

/* npm reads these variables in either case. */
static const struct sh_word *npm_variable(struct command_match *m, const char *name)
{
	const struct sh_word *value = command_variable(m, name);

	return value ? value : command_variable(m, str_lower(m->s, name));
}

static bool read_npm(struct command_match *m)
{
	const struct sh_word *registry = args_value(&m->args, "--registry");
	const char *chooser = str_eq(m->command->program, "npm") ? "-w --workspace" : "-F --filter";
	strs workspaces = { 0 };

	if (str_eq(m->command->program, "npm") && !args_value(&m->args, "--dry-run") &&
	    str_among(word_text(npm_variable(m, "NPM_CONFIG_DRY_RUN")), "true 1"))
		return false;
	EACH(option, m->args.options)
		if (option->value && str_among(option->name, chooser) &&
		    !str_eq(option->value->text, "s")) /* -ws */
			PUSH(m->s, workspaces, literal_word(m, option->value, "package"));
	EACH(word, m->command->words)
		if (!workspaces.len && str_among(word->text, "-r --recursive -ws --ws --workspaces"))
			PUSH(m->s, workspaces, "*");
	registry = registry ? registry : npm_variable(m, "NPM_CONFIG_REGISTRY");
	*(struct publish *)m->stated =
	        (struct publish){ m->command->program, "package.json", literal_operand(m, 0, "package"),
		                  .registry = literal_word(m, registry, "registry"),
		                  .workspaces = workspaces };
	return true;
}

static bool read_yarn(struct command_match *m)
{
	struct publish *stated = m->stated;

	read_npm(m);
	stated->version = literal_word(m, args_value(&m->args, "--new-version"), "version");
	EACH(option, m->args.options)
		if (str_among(option->name,
		              "--major --minor --patch --premajor --preminor --prepatch --prerelease"))
			stated->bump = option->name + strlen("--");
	return true;
}

static bool read_cargo(struct command_match *m)
{
	struct publish *stated = m->stated;

	stated->tool = m->command->program;
	/* Which crates are left of a workspace is not worked out, so the words must do. */
	stated->manifest = args_value(&m->args, "--exclude") ? NULL : "Cargo.toml";
	stated->package = literal_word(m, args_value(&m->args, "-p --package"), "package");
	stated->registry = literal_word(m, args_value(&m->args, "--registry --index"), "registry");
	return true;
}

static bool read_gem(struct command_match *m)
{
	struct publish *stated = m->stated;

	stated->tool = m->command->program;
	stated->registry = word_text(args_value(&m->args, "--host"));
	EACH(word, m->args.operands)
		PUSH(m->s, stated->files, literal_word(m, word, "file"));
	return true;
}

static bool read_python(struct command_match *m)
{
	struct publish *stated = m->stated;

	stated->manifest = "pyproject.toml";
	/* An upload to the test index is not the release. */
	stated->index =
	        word_text(args_value(&m->args, "-r --repository --repository-url --index --publish-url"));
	read_gem(m);
	for (const char *const *name = str_eq(stated->tool, "twine")
	                                       ? LIST("TWINE_REPOSITORY", "TWINE_REPOSITORY_URL")
	                                       : LIST("UV_PUBLISH_INDEX", "UV_PUBLISH_URL");
	     *name && !stated->index; name++)
		stated->registry = str_or(word_text(command_variable(m, *name)), stated->registry);
	return true;
}

/* Maven and Gradle take any number of goals, in any order. */
static bool read_goals(struct command_match *m)
{
	EACH(goal, m->args.operands) {
		const char *colon = strrchr(goal->text, ':'), *task = colon ? colon + 1 : goal->text;

		if (str_starts(m->command->program, "mvn")
		            ? str_among(task, "deploy deploy-file perform")
		            : str_starts(task, "publish") && !str_ends(task, "Local"))
			return true;
	}
	return false;
}

static bool read_image_build(struct command_match *m)
{
	literal_word(m, args_value(&m->args, "-t --tag"), "tag");
	EACH(word, m->command->words)
		if ((strstr(word->text, "type=registry") && !strstr(word->text, "ref=")) ||
		    strstr(word->text, "push=true"))
			return true;
	return args_flag(&m->args, "--push");
}

/* Only with --execute is it more than a rehearsal. */
static bool executes(struct command_match *m)
{
	return args_flag(&m->args, "-x --execute");
}

/* An option for a dry run counts only where every version of the tool obeys or refuses it. */
static const struct kind_command commands[] = {
	{ { "npm", "publish|pub|publ|publi|publis", NPM, "--dry-run -h -v --version" }, read_npm },
	{ { "pnpm", "publish", PNPM, "--dry-run -h" }, read_npm },
	{ { "yarn", "publish", YARN, "-h" }, read_yarn },
	{ { "yarn", "npm publish", YARN, "--dry-run -n -h" }, read_npm },
	{ { "bun", "publish", BUN, "--dry-run -h" }, read_npm },
	{ { "yarn", "workspace|workspaces * publish", YARN, "-h" } },
	{ { "yarn", "workspace|workspaces * npm publish", YARN, "--dry-run -h" } },
	{ { "pnpm", "recursive|multi|m publish", PNPM, "--dry-run -h" } },
	{ { "npm", "stage publish|approve", NPM, "--dry-run -h" } },
	{ { "npm pnpm", "unpublish", NPM, "--dry-run -h" } },
	{ { "npm pnpm", "deprecate|undeprecate", NPM, "-h" } },
	{ { "npm pnpm", "dist-tag|dist-tags add|rm", NPM, "-h" } },
	{ { "deno jsr", "publish", NULL, NULL, "--dry-run -h" } },
	{ { "lerna changeset vsce ovsx hatch flit pdm maturin", "publish", NULL, NULL, "-h" } },
	{ { "np", NULL, NULL, NULL, "--preview --dry-run --version" } },
	{ { "release-it", NULL, NULL, NULL, "-d --dry-run --release-version --changelog -h -v --version" } },
	{ { "release-plz", "release", NULL, NULL, "--dry-run -h" } },
	{ { "cargo", "release", CARGO, "-h" }, executes, .by_words = true },
	{ { "cargo", "publish", CARGO, "--dry-run -n -h" }, read_cargo },
	{ { "cargo gem", "yank", CARGO, "-h" } },
	{ { "twine", "upload",
	    "-r --repository --repository-url -u --username -p --password -c --config-file", NULL, "-h" },
	  read_python },
	{ { "uv", "publish", UV, "--dry-run -h" }, read_python },
	{ { "poetry", "publish", POETRY, "--dry-run -h" }, read_python },
	{ { "gem", "push", "-k --key --host --otp", NULL, "-h" }, read_gem },
	{ { "docker docker-compose podman buildah helm nuget", "push", DOCKER, "-h" } },
	{ { "docker podman", "image|manifest push", DOCKER, "-h" } },
	{ { "docker podman", "compose push", DOCKER, "--dry-run -h" } },
	{ { "docker", "build|buildx|builder|compose", DOCKER, "-h --print --dry-run" },
	  read_image_build,
	  .by_words = true },
	{ { "dotnet", "nuget push" } },
	{ { "pod", "trunk push" } },
	{ { "dart flutter", "pub publish", NULL, NULL, "-n --dry-run -h" } },
	{ { "mix", "hex.publish", NULL, NULL, "--dry-run" } },
	{ { "semantic-release", NULL, NULL, NULL, "-d --dry-run --noop -h -v --version" } },
	{ { "mvn mvnw", NULL, MAVEN, "-h", true }, read_goals, .by_words = true },
	{ { "gradle gradlew", NULL, GRADLE, "-m --dry-run -h --task", true }, read_goals, .by_words = true },
	{ { 0 } },
};

/* An action from the past is judged by the manifest of its own commit. */
static const char *manifest_text(const struct resolve_ctx *r, const char *dir, const char *name)
{
	const char *head = r->action->head;
	buf text = { 0 };

	if (r->action->adopted)
		return head ? git_ask(r->s, dir,
		                      LIST("cat-file", "blob", "--end-of-options",
		                           str_fmt(r->s, "%s:./%s", head, name)))
		            : NULL;
	return file_read(&text, r->s, path_join(r->s, dir, name), LARGEST_MANIFEST) < 0 ? NULL
	                                                                                : buf_text(&text);
}

static json_t *package_json(const struct resolve_ctx *r, const char *dir)
{
	const char *text = manifest_text(r, dir, "package.json");

	return text ? js_parse_foreign(r->s, text, strlen(text)) : NULL;
}

/* The version that it publishes; NULL if that cannot be told. */
static const char *version_published(const struct resolve_ctx *r, const char *written)
{
	const struct publish *stated = r->stated;
	strs parts = strs_split(r->s, written, ".");
	size_t raised = str_eq(stated->bump, "major") ? 0 : str_eq(stated->bump, "minor") ? 1 : 2;

	if (stated->version || !stated->bump)
		return str_or(str_after(stated->version, "v"), str_or(stated->version, written));
	/* Once the line has run, the manifest may hold the old version or the new. */
	if (r->action->at || !str_among(stated->bump, "major minor patch") || parts.len != 3 ||
	    FIND(part, parts, !str_is_number(part)))
		return NULL;
	parts.at[raised] = str_fmt(r->s, "%llu", strtoull(parts.at[raised], NULL, 10) + 1);
	while (++raised < parts.len)
		parts.at[raised] = "0";
	return strs_join(r->s, &parts, ".");
}

/* The nearest folder at or above @p dir that has the manifest. */
static const char *project_of(scope *s, const char *dir, const char *manifest)
{
	while (!path_exists(path_join(s, dir, manifest)) && !path_exists(path_join(s, dir, ".git")) &&
	       !str_eq(dir, "/"))
		dir = path_parent(s, dir);
	return dir;
}

/* A setting from the project's .npmrc, or else from the user's. */
static const char *npmrc_value(const struct resolve_ctx *r, const char *key)
{
	scope *s = r->s;
	const char *value = NULL;

	for (const char *const *dir = LIST(project_of(s, r->dir, ".npmrc"), path_expand_home(s, "~"));
	     *dir && !value; dir++) {
		buf text = { 0 };

		if (file_read(&text, s, path_join(s, *dir, ".npmrc"), LARGEST_MANIFEST) < 0)
			continue;
		strs lines = strs_split(
		        s, str_or(str_after(buf_text(&text), "\xef\xbb\xbf"), buf_text(&text)), "\r\n");

		EACH_OF(line, lines) {
			strs words = strs_split(s, line, " \t=\"'");

			value = words.len > 1 && str_eq(words.at[0], key) ? words.at[1] : value;
		}
	}
	return value;
}

/* One spelling for a registry's name or URL. The tool's usual one is "". */
static const char *registry_identity(scope *s, const char *registry)
{
	const char *name = registry && strstr(registry, "://") ? remote_identity(s, "/", registry) : registry;

	return !name || str_among(name,
	                          "registry.npmjs.org/ registry.yarnpkg.com/ pypi upload.pypi.org/legacy "
	                          "crates-io rubygems.org/")
	               ? ""
	               : name;
}

static void add_npm(const struct resolve_ctx *r, struct npm_packages *found, const json_t *package)
{
	scope *s = r->s;
	const struct publish *stated = r->stated;
	const char *name = js_str(package, "name"),
	           *version = version_published(r, js_str(package, "version"));

	/* Anything else would make `npm view` fetch a URL or a range. */
	if (!name || !version || !isdigit((unsigned char)*version) || strchr(name, ':'))
		return;
	const char *scope_key = str_fmt(s, "%.*s:registry", (int)strcspn(name, "/"), name);
	const char *scoped = *name == '@' ? js_str(js_get(package, "publishConfig"), scope_key) : NULL;
	const char *named = str_or(
	        scoped, str_or(stated->registry, js_str(js_get(package, "publishConfig"), "registry")));
	const char *usual = str_or(getenv("npm_config_registry"),
	                           str_or(getenv("NPM_CONFIG_REGISTRY"), npmrc_value(r, "registry")));
	const char *registry = str_or(scoped, str_or(npmrc_value(r, scope_key), str_or(named, usual)));

	add_effect(r, LIST("npm-package", registry_identity(s, registry), name, version), "published");
	add_former(r, LIST("npm", name, version), "published");
	PUSH(s, found->all,
	     COPY(s, (struct npm_package){ name, version, named ? mask_url(s, named) : NULL, scoped }));
}

static strs workspace_patterns(const struct resolve_ctx *r, const char *root)
{
	const json_t *listed = js_get(package_json(r, root), "workspaces");
	strs globs = js_strs(r->s, json_is_object(listed) ? js_get(listed, "packages") : listed);
	strs lines = strs_split(r->s, manifest_text(r, root, "pnpm-workspace.yaml"), "\r\n");

	EACH(line, lines) {
		strs words = strs_split(r->s, *line, " \t'\"");

		if (words.len > 1 && str_eq(words.at[0], "-"))
			PUSH(r->s, globs, words.at[1]);
	}
	return globs;
}

static void add_workspaces(const struct resolve_ctx *r, struct npm_packages *found, const char *root)
{
	scope *s = r->s;
	strs globs = workspace_patterns(r, root), chosen = ((const struct publish *)r->stated)->workspaces;

	EACH(pattern, globs) {
		strs dirs = path_glob(s, root, *pattern);

		EACH(dir, dirs) {
			const json_t *package = package_json(r, *dir);
			bool wanted = false;

			EACH(choice, chosen)
				wanted |= fnmatch(*choice, str_or(js_str(package, "name"), ""), 0) == 0 ||
				          path_inside(path_clean(s, *dir),
				                      path_clean(s, path_join(s, r->dir, *choice)));
			if (wanted && !js_is(package, "private"))
				add_npm(r, found, package);
		}
	}
}

/* 0.1 told registries apart only by the options of Python's tools. */
static void add_package(const struct resolve_ctx *r, const char *type, const char *name, const char *version)
{
	const struct publish *stated = r->stated;
	const char *index = !stated->index || str_eq(stated->index, "pypi") ? "" : stated->index;

	add_effect(r,
	           LIST("package", type, registry_identity(r->s, str_or(stated->index, stated->registry)),
	                name, version),
	           "published");
	add_former(r, LIST(type, index, name, version), "published");
}

static void add_files(const struct resolve_ctx *r, strs globs)
{
	strs names = resolve_file_names(r, globs);

	EACH(name, names)
		if (!strchr(*name, '*'))
			add_package(r, "package-file", *name, NULL);
}

static void resolve_npm(const struct resolve_ctx *r, const struct publish *stated)
{
	scope *s = r->s;
	const char *path = stated->path, *root = project_of(s, r->dir, "package.json");
	const char *given = path ? path_join(s, r->dir, path) : NULL;

	struct npm_packages found = { 0 };

	if (stated->workspaces.len) {
		add_workspaces(r, &found, root);
	} else if (given && !path_is_dir(given)) {
		const char *const *argv = LIST("tar", "-xzOf", given, "package/package.json");
		struct child tar = { argv, "/", .timeout_ms = PROBE_TIMEOUT };

		if (child_run(s, &tar) == 0 && !tar.status)
			add_npm(r, &found, js_parse_foreign(s, buf_text(&tar.out), tar.out.len));
	} else {
		add_npm(r, &found, package_json(r, str_or(given, root)));
	}
	/* With these it goes to a registry that a probe would not ask. */
	if (!FIND(word, r->action->argv,
	          str_starts(word, "--userconfig") || str_starts(word, "--globalconfig") ||
	                  str_starts(word, "--@")))
		set_expect(r, &found);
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

static void resolve_toml(const struct resolve_ctx *r, const char *manifest, const char *chosen)
{
	static const char tables[] = "[package] [project] [tool.poetry]";
	const char *text = manifest_text(r, project_of(r->s, r->dir, manifest), manifest);
	const char *name = toml_value(r->s, text, tables, "name");
	const char *version = toml_value(r->s, text, tables, "version");

	if (name && version && (!chosen || str_eq(chosen, name)))
		add_package(r, manifest, name, version);
}

static int resolve(const struct resolve_ctx *r)
{
	const struct publish *stated = r->stated;
	const char *manifest = stated->manifest;

	r->target->depends = r->target->obscured_by = CHANGES_VERSION;
	if (str_eq(manifest, "package.json"))
		resolve_npm(r, stated);
	else if (stated->files.len)
		add_files(r, stated->files);
	else if (manifest)
		resolve_toml(r, manifest, stated->package);
	return 0;
}

static struct probe_result ask_npm(scope *s, const char *dir, const struct npm_package *package)
{
	const char *version = str_or(package->version, "");
	const char *spec = str_fmt(s, "%s@%s", str_or(package->name, ""), version);
	/* No --no-workspaces: with it, npm in a package of a monorepo ignores the root's .npmrc. */
	strs argv =
	        strs_split(s, "npm view --json --prefer-online --fetch-retries=0 --no-update-notifier", " ");

	if (package->registry)
		PUSH(s, argv, str_fmt(s, "--registry=%s", package->registry));
	if (package->registry && package->for_scope)
		PUSH(s, argv,
		     str_fmt(s, "--%.*s:registry=%s", (int)strcspn(spec, "/"), spec, package->registry));
	strs_add_all(s, &argv, LIST("--", spec, "version"));

	struct child npm = { argv.at, dir, .timeout_ms = PROBE_TIMEOUT, .asks_remote = true };
	int code = child_run(s, &npm);
	const json_t *answer =
	        code < 0 ? NULL : js_parse(s, buf_text(&npm.out), npm.out.len, JSON_DECODE_ANY, NULL);

	/* From version 12, npm prints even one answer as an array. */
	if (!code && !npm.status &&
	    json_is_string(json_is_array(answer) ? json_array_get(answer, 0) : answer))
		return probe_says(s, PROBE_PRESENT, "the registry has %s", spec);
	/* Before version 9, npm printed nothing for a missing version of a known package. */
	if (js_says(js_get(answer, "error"), "code", "E404") || (!code && !npm.status && !npm.out.len))
		return probe_says(s, PROBE_ABSENT, "the registry has no %s", spec);
	return probe_failed(s, "npm view", code, &npm);
}

static struct probe_result probe(scope *s, const struct action *action, const void *stated,
                                 const void *expected)
{
	const struct npm_packages *expect = expected;
	struct probe_result first = probe_says(s, PROBE_UNKNOWN, "what it published is not known");

	(void)stated;
	EACH_OF(package, expect->all) {
		struct probe_result result = ask_npm(s, probe_dir(s, action), package);

		if (result.found == PROBE_UNKNOWN)
			return result;
		if (first.found && result.found != first.found)
			return probe_says(s, PROBE_UNKNOWN, "only a part was published: %s, but %s",
			                  first.detail, result.detail);
		first = first.found ? first : result;
	}
	return first;
}

static const char *describe(scope *s, const struct action *action, const void *words, const void *expected)
{
	const struct publish *stated = words;
	const struct npm_packages *expect = expected;
	const char *registry = str_or(stated->index, stated->registry);
	strs names = { 0 };

	for (size_t i = 0; expect && i < expect->all.len; i++) {
		const struct npm_package *package = expect->all.at[i];

		PUSH(s, names, str_fmt(s, "%s@%s", str_or(package->name, ""), str_or(package->version, "")));
		registry = str_or(package->registry, "npm");
	}
	if (names.len)
		return str_fmt(s, "publish %s to %s", text_some(s, &names), registry);
	if (action_has_word(action, "unpublish deprecate undeprecate yank dist-tag dist-tags"))
		return str_fmt(s, "change a published package with %s", quoted_command(s, action));
	return str_fmt(s, "publish %s%s%s with %s",
	               stated->files.len ? text_some(s, &stated->files)
	                                 : str_or(stated->package, "a package"),
	               registry ? " to " : "", str_or(registry, ""), quoted_command(s, action));
}

const struct kind package_kind = { "package-publish", commands, false, &publish_layout,
	                           &expect_layout,    resolve,  probe, .describe = describe };
