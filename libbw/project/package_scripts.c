/* The scripts of package.json that a package manager's command runs. */
#include "base/js.h"
#include "base/path.h"
#include "base/text.h"
#include "project/script_readers.h"

#include <fnmatch.h>

enum { MOST_WORKSPACES = 32 };

#define RUN_VERBS "run run-script rum urn"

static const struct manager {
	struct command_spec spec;
	const char *workspace_options;
	const char *every_workspace; /* Which packages these select cannot be told without listing folders. */
	const char *own_verbs;       /* Any other verb is a script. NULL if no other verb is. */
} managers[] = {
	{ { .programs = "npm",
	    .value_options = "--prefix -C -w --workspace --loglevel --registry --tag --access --otp -m "
	                     "--message --preid --userconfig --cache --script-shell",
	    .dir_options = "--prefix -C",
	    .noop_options = "-h -v --version",
	    .single_dash_long = true },
	  "-w --workspace",
	  "-ws --ws --workspaces",
	  NULL },
	{ { .programs = "pnpm",
	    .value_options = "-C --dir --prefix -F --filter --loglevel --reporter --registry --tag --access "
	                     "--otp --publish-branch --workspace-concurrency -m --message",
	    .dir_options = "-C --dir --prefix",
	    .noop_options = "-h -v --version" },
	  "-F --filter",
	  "-r --recursive",
	  "add audit bin config create dedupe deploy dlx doctor env exec fetch i import init install "
	  "licenses link list ln ls outdated patch prune rb rebuild remove rm root setup store un uninstall "
	  "unlink up update why" },
	{ { .programs = "yarn yarnpkg",
	    .value_options = "--cwd --registry --tag --access --otp --new-version --message",
	    .dir_options = "--cwd",
	    .noop_options = "-h -v --version" },
	  NULL,
	  NULL,
	  "add audit bin cache config create dedupe dlx exec global help import info init install licenses "
	  "link list login logout node npm outdated owner remove set tag unlink up upgrade why workspaces" },
	{ { .programs = "bun",
	    .value_options = "--cwd -F --filter --env-file --registry --tag --access --otp",
	    .dir_options = "--cwd",
	    .noop_options = "-h -v --version -e --eval -p --print" },
	  "-F --filter",
	  "--workspaces",
	  "a add audit build c create exec i info init install link outdated patch pm remove repl rm test "
	  "unlink update upgrade why x" },
};

static const struct {
	const char *verb, *steps;
} life_cycles[] = {
	{ "version", "preversion version postversion" },
	{ "publish", "prepublishOnly prepack prepare postpack publish postpublish" },
	{ "pack", "prepack prepare postpack" },
};

struct package {
	const char *dir, *file, *text;
	const json_t *json;
};

/* What a command asks of each package that it selects. */
struct request {
	const char *script, *steps; /* One of the two. */
	sh_words extra;
	bool bare; /* Without the steps before and after. */
};

static bool package_in(struct package *out, const struct reading *r, const char *dir)
{
	const char *path = path_join(r->s, dir, "package.json");
	const char *text = r->files->read(r->s, path, r->files->arg);

	*out = (struct package){ dir, path, text, text ? js_parse_foreign(r->s, text, strlen(text)) : NULL };
	return text;
}

static bool nearest_package(struct package *out, const struct reading *r, const char *dir)
{
	for (; dir; dir = str_eq(dir, "/") ? NULL : path_parent(r->s, dir))
		if (package_in(out, r, dir))
			return true;
	return false;
}

/* A workspace is looked for by its path, and then in the folders that are named after it. */
static bool workspace_named(struct package *out, const struct reading *r, const struct package *root,
                            const char *name)
{
	scope *s = r->s;
	const json_t *listed = js_get(root->json, "workspaces");
	strs places = js_strs(s, json_is_object(listed) ? js_get(listed, "packages") : listed);

	if (js_says(root->json, "name", name)) {
		*out = *root;
		return true;
	}
	if (package_in(out, r, path_clean(s, path_join(s, root->dir, name))))
		return true;
	if (!places.len) /* pnpm lists them in a file of its own. */
		strs_add_all(s, &places, LIST("packages/*", "apps/*"));
	for (size_t i = 0; i < places.len && i < MOST_WORKSPACES; i++) {
		size_t fixed = strcspn(places.at[i], "*");
		const char *place = str_fmt(s, "%.*s%s", (int)fixed, places.at[i],
		                            places.at[i][fixed] ? path_base(name) : "");

		if (package_in(out, r, path_clean(s, path_join(s, root->dir, place))) &&
		    str_eq(path_base(str_or(js_str(out->json, "name"), "")), path_base(name)))
			return true;
	}
	return false;
}

/* The value of the first key called @p name at or after @p text, or @p text if there is none. */
static const char *after_key(scope *s, const char *text, const char *name)
{
	const char *key = str_fmt(s, "\"%s\"", name);

	for (const char *at = text; (at = strstr(at, key));)
		if (at += strlen(key), at[strspn(at, " \t\r\n")] == ':')
			return at;
	return text;
}

static const char *script_text(const struct package *package, const char *name)
{
	return js_str(js_get(package->json, "scripts"), name);
}

static void add_script(struct reading *r, const struct package *package, const char *name, sh_words extra)
{
	const char *script = script_text(package, name);
	buf text = { 0 };
	int line = 1;

	if (!script || r->found.len >= MOST_SCRIPTS)
		return;
	const char *key = after_key(r->s, after_key(r->s, package->text, "scripts"), name);

	for (const char *at = package->text; at < key; at++)
		line += *at == '\n';
	buf_str(r->s, &text, script);
	EACH(word, extra)
		buf_fmt(r->s, &text, " %s",
		        word->dynamic || word->glob ? "\"" UNKNOWN_WORD "\"" : text_quote(r->s, word->text));
	reading_add(r, (struct script){ .text = buf_text(&text),
	                                .dir = package->dir,
	                                .file = package->file,
	                                .line = line });
}

/* Yarn 2 and later run no step before or after a script. */
static bool is_modern_yarn(const struct reading *r, const struct package *package)
{
	const char *version = str_after(js_str(package->json, "packageManager"), "yarn@");

	if (!str_starts(r->program, "yarn"))
		return false;
	return version ? !str_starts(version, "1.")
	               : r->files->read(r->s, path_join(r->s, package->dir, ".yarnrc.yml"), r->files->arg) !=
	                         NULL;
}

static void add_request(struct reading *r, const struct package *package, struct request request)
{
	strs steps = strs_split(r->s, request.bare ? NULL : request.steps, " ");

	EACH(step, steps)
		add_script(r, package, *step, (sh_words){ 0 });
	if (!request.script || !script_text(package, request.script))
		return;
	const char *pre = str_fmt(r->s, "pre%s", request.script),
	           *post = str_fmt(r->s, "post%s", request.script);
	bool around = !request.bare && (script_text(package, pre) || script_text(package, post)) &&
	              !is_modern_yarn(r, package);

	if (around)
		add_script(r, package, pre, (sh_words){ 0 });
	add_script(r, package, request.script, request.extra);
	if (around)
		add_script(r, package, post, (sh_words){ 0 });
}

/* Takes the next operand off @p rest, and adds the options before it to @p args. NULL if it is unknown. */
static const char *next_operand(const struct reading *r, const struct manager *manager, struct args *args,
                                sh_words *rest)
{
	struct args part;

	args_match(&part, r->s, &manager->spec, r->program, *rest, ARGS_PREFIX);
	EACH(option, part.options)
		PUSH(r->s, args->options, *option);
	*rest = words_from(*rest, part.stop);
	return rest->len && !rest->at->dynamic ? rest->at->text : NULL;
}

static const char *script_for_verb(const struct manager *manager, const char *verb)
{
	if (manager->own_verbs && str_among(verb, manager->own_verbs))
		return NULL;
	if (str_among(manager->spec.programs, "npm pnpm") && str_among(verb, "t tst it cit install-test"))
		return "test";
	return manager->own_verbs || str_among(verb, "test start stop restart") ? verb : NULL;
}

static const char *steps_for_verb(const struct reading *r, const char *verb, sh_words operands)
{
	bool yarn = str_starts(r->program, "yarn");

	/* A bare `npm version` only prints, and an archive or another folder has scripts of its own. */
	if (str_eq(verb, "version") ? !operands.len && !yarn
	                            : operands.len && !str_eq(operands.at->text, "."))
		return NULL;
	EACH_ROW(row, life_cycles)
		if (str_eq(verb, row->verb))
			return row->steps;
	return NULL;
}

/* Fills @p args with the options that the manager takes for itself. */
static struct request read_request(const struct reading *r, const struct manager *manager, struct args *args,
                                   sh_words *workspaces)
{
	sh_words rest = r->words;
	const char *verb = next_operand(r, manager, args, &rest);
	struct request request = { 0 };
	struct args tail;

	if (str_starts(r->program, "yarn") && str_eq(verb, "workspace") &&
	    next_operand(r, manager, args, &rest)) {
		PUSH(r->s, *workspaces, *rest.at);
		verb = next_operand(r, manager, args, &rest);
	}
	/* As in `bun pm version` and `yarn npm publish`. */
	bool grouped = str_among(verb, "pm npm") && str_among(verb, manager->own_verbs);

	verb = grouped ? next_operand(r, manager, args, &rest) : verb;
	bool cycle = str_among(verb, "version publish pack");

	if (!verb || (grouped && !cycle))
		return request;
	if (!cycle)
		request.script = str_among(verb, RUN_VERBS) ? next_operand(r, manager, args, &rest)
		                                            : script_for_verb(manager, verb);
	/* npm takes options up to `--`. The others hand on whatever follows the script's name. */
	if (cycle || !manager->own_verbs) {
		args_match(&tail, r->s, &manager->spec, r->program, rest, ARGS_ALL);
		EACH(option, tail.options)
			PUSH(r->s, args->options, *option);
		request.extra = tail.operands;
	} else {
		bool dashes = rest.len > 1 && str_eq(rest.at[1].text, "--") && !str_eq(r->program, "pnpm");

		request.extra = words_from(rest, 1 + dashes);
	}
	request.steps = cycle ? steps_for_verb(r, verb, request.extra) : NULL;
	/* Only npm lets the option take the steps away from a script that was asked for by name. */
	request.bare = (cycle || !manager->own_verbs) && args_flag(args, "--ignore-scripts");
	return request;
}

static void read_manager(struct reading *r, const struct manager *manager)
{
	struct args args = { 0 };
	sh_words workspaces = { 0 };
	struct request request = read_request(r, manager, &args, &workspaces);
	struct package root, member;

	EACH(option, args.options)
		if (option->value && str_among(option->name, manager->workspace_options))
			PUSH(r->s, workspaces, *option->value);
	if ((!request.script && !request.steps) || args_is_noop(&args, &manager->spec) ||
	    (!workspaces.len && args_flag(&args, manager->every_workspace)) ||
	    !nearest_package(&root, r, reading_dir(r, &args, &manager->spec)))
		return;
	if (!workspaces.len)
		add_request(r, &root, request);
	for (size_t i = 0; i < workspaces.len && i < MOST_WORKSPACES; i++)
		if (!workspaces.at[i].dynamic && workspace_named(&member, r, &root, workspaces.at[i].text))
			add_request(r, &member, request);
}

static void read_node(struct reading *r)
{
	static const struct command_spec spec = { .programs = "node", .value_options = "--run" };
	struct package package;
	struct args args;

	args_match(&args, r->s, &spec, r->program, r->words, ARGS_PREFIX);
	const struct sh_word *name = args_value(&args, "--run");

	if (name && !name->dynamic && nearest_package(&package, r, r->dir))
		add_script(r, &package, name->text, words_from(r->words, args.stop));
}

/* In npm-run-all's patterns a colon parts a name as a slash parts a path, and `**` crosses it. */
static bool task_matches(scope *s, const char *pattern, const char *name)
{
	strs wanted = strs_split(s, pattern, ":"), parts = strs_split(s, name, ":");

	return fnmatch(pattern, name, 0) == 0 && (strstr(pattern, "**") || wanted.len == parts.len);
}

static void read_task_list(struct reading *r)
{
	static const struct command_spec spec = { .programs = "npm-run-all npm-run-all2 run-s run-p",
		                                  .value_options = "--max-parallel --npm-path" };
	struct package package;
	struct args args;
	sh_words own = r->words;

	for (own.len = 0; own.len < r->words.len && !str_eq(own.at[own.len].text, "--");)
		own.len++;
	if (!args_match(&args, r->s, &spec, r->program, own, ARGS_ALL) || args_is_noop(&args, &spec) ||
	    !nearest_package(&package, r, r->dir))
		return;
	for (size_t i = 0; i < args.operands.len && i < MOST_SCRIPTS; i++) {
		strs task =
		        strs_split(r->s, args.operands.at[i].dynamic ? NULL : args.operands.at[i].text, " ");
		struct request request = { 0 };
		const json_t *value;

		for (size_t at = 1; at < task.len; at++)
			if (!str_eq(task.at[at], "--"))
				PUSH(r->s, request.extra,
				     (struct sh_word){ task.at[at],
				                       .dynamic = strpbrk(task.at[at], "{$'\"") });
		json_object_foreach(js_get(package.json, "scripts"), request.script, value)
			if (task.len && task_matches(r->s, *task.at, request.script))
				add_request(r, &package, request);
	}
}

void read_package_scripts(struct reading *r)
{
	EACH_ROW(manager, managers)
		if (str_among(r->program, manager->spec.programs))
			read_manager(r, manager);
	if (str_eq(r->program, "node"))
		read_node(r);
	read_task_list(r);
}
