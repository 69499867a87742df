/* The targets of pushes, pull requests, releases and packages. targets_http.c has requests. */
#include "rules/targets.h"

/* The text of a word that is part of the target. If a variable hides it, so is the target hidden. */
static const char *literal(scope *s, struct action *action, const struct sh_word *word, const char *what)
{
	if (word_unknown(word))
		action->unresolved = str_fmt(s, "its %s comes from a variable or a substitution", what);
	return word_text(word);
}

static const struct sh_word *operand(const struct args *args, size_t index)
{
	return index < args->operands.len ? &args->operands.at[index] : NULL;
}

/* Of `git -c`, only what steers a push is kept. The rest could make our own git run a program. */
static strs steering_config(scope *s, const struct step *step)
{
	strs kept = { 0 };

	EACH(setting, step->git_config) {
		const char *key = str_lower(s, str_part(s, *setting, strcspn(*setting, "=")));
		const char *last = str_or(strrchr(key, '.'), "");

		if (str_among(last, ".default .pushdefault .pushremote .remote .merge .push .url .pushurl "
		                    ".followtags .mirror"))
			PUSH(s, kept, *setting);
	}
	return kept;
}

bool target_push(scope *s, struct action *action, const struct step *step, const struct args *args)
{
	const struct sh_word *remote = args->operands.len ? operand(args, 0) : args_value(args, "--repo");
	strs refspecs = { 0 }, config = steering_config(s, step);

	for (size_t i = 1; i < args->operands.len; i++) {
		bool tag = str_eq(operand(args, i)->text, "tag") && operand(args, i + 1);
		const char *name = literal(s, action, operand(args, i += tag), "branch");

		PUSH(s, refspecs, tag ? str_fmt(s, "refs/tags/%s", name) : name);
	}
	js_set(s, action->target,
	       "remote:s refspecs:l delete:b force:b all:B tags:B mirror:B followTags:B config:O",
	       literal(s, action, remote, "remote"), &refspecs, args_flag(args, "-d --delete"),
	       args_flag(args, "-f --force --force-with-lease --mirror"), args_flag(args, "--all --branches"),
	       args_flag(args, "--tags"), args_flag(args, "--mirror"), args_flag(args, "--follow-tags"),
	       config.len ? js_list(s, &config) : NULL);
	if (step->elsewhere)
		action->unresolved = "--git-dir or GIT_DIR points at another repository";
	return true;
}

static void gh_repository(scope *s, struct action *action, const struct step *step, const struct args *args)
{
	const struct sh_word *repo = args_value(args, "-R --repo");

	js_set(s, action->target, "repo:S host:S",
	       literal(s, action, repo ? repo : step_variable(s, step, "GH_REPO"), "repository"),
	       literal(s, action, step_variable(s, step, "GH_HOST"), "host"));
}

bool target_pr_create(scope *s, struct action *action, const struct step *step, const struct args *args)
{
	js_set(s, action->target, "head:s", literal(s, action, args_value(args, "-H --head"), "branch"));
	gh_repository(s, action, step, args);
	return true;
}

bool target_pr_merge(scope *s, struct action *action, const struct step *step, const struct args *args)
{
	if (args_flag(args, "--disable-auto")) {
		action->kind = "gh-write";
		return true;
	}
	js_set(s, action->target, "pr:s auto:B", literal(s, action, operand(args, 0), "pull request"),
	       args_flag(args, "--auto"));
	gh_repository(s, action, step, args);
	return true;
}

bool target_release(scope *s, struct action *action, const struct step *step, const struct args *args)
{
	strs assets = { 0 };

	EACH(word, words_from(args->operands, 1)) {
		const char *path = literal(s, action, word, "asset");

		PUSH(s, assets, str_part(s, path, strcspn(path, "#"))); /* What follows # is only a label. */
	}
	js_set(s, action->target, "operation:s tag:s assets:l clobber:B",
	       str_eq(args->verb, "new") ? "create" : args->verb, literal(s, action, operand(args, 0), "tag"),
	       &assets, args_flag(args, "--clobber"));
	gh_repository(s, action, step, args);
	return true;
}

bool target_npm(scope *s, struct action *action, const struct step *step, const struct args *args)
{
	const struct sh_word *registry = args_value(args, "--registry");
	const char *chooser = str_eq(step->program, "npm") ? "-w --workspace" : "-F --filter";
	strs workspaces = { 0 };

	if (str_eq(word_text(step_variable(s, step, "npm_config_dry_run")), "true"))
		return false;
	EACH(option, args->options)
		if (option->value && str_among(option->name, chooser) &&
		    !str_eq(option->value->text, "s")) /* -ws */
			PUSH(s, workspaces, literal(s, action, option->value, "package"));
	EACH(word, step->words)
		if (!workspaces.len && str_among(word->text, "-r --recursive -ws --ws --workspaces"))
			PUSH(s, workspaces, "*");
	registry = registry ? registry : step_variable(s, step, "npm_config_registry");
	registry = registry ? registry : step_variable(s, step, "NPM_CONFIG_REGISTRY");
	js_set(s, action->target, "tool:s manifest:s path:S workspaces:O registry:S", step->program,
	       "package.json", literal(s, action, operand(args, 0), "package"),
	       workspaces.len ? js_list(s, &workspaces) : NULL, literal(s, action, registry, "registry"));
	return true;
}

bool target_cargo(scope *s, struct action *action, const struct step *step, const struct args *args)
{
	js_set(s, action->target, "tool:s manifest:s package:S", step->program, "Cargo.toml",
	       literal(s, action, args_value(args, "-p --package"), "package"));
	return true;
}

static strs files_of(scope *s, struct action *action, const struct args *args)
{
	strs files = { 0 };

	EACH(word, args->operands)
		PUSH(s, files, literal(s, action, word, "file"));
	return files;
}

bool target_python(scope *s, struct action *action, const struct step *step, const struct args *args)
{
	strs files = files_of(s, action, args);

	/* A trial run on the test index is not the release. */
	js_set(s, action->target, "tool:s manifest:s files:l index:S", step->program, "pyproject.toml",
	       &files, word_text(args_value(args, "-r --repository --repository-url --index --publish-url")));
	return true;
}

bool target_gem(scope *s, struct action *action, const struct step *step, const struct args *args)
{
	strs files = files_of(s, action, args);

	js_set(s, action->target, "tool:s files:l", step->program, &files);
	return true;
}

/* Maven and Gradle take any number of goals, in any order. */
bool target_goals(scope *s, struct action *action, const struct step *step, const struct args *args)
{
	(void)s, (void)action;
	EACH(goal, args->operands) {
		const char *colon = strrchr(goal->text, ':'), *task = colon ? colon + 1 : goal->text;

		if (str_starts(step->program, "mvn")
		            ? str_among(task, "deploy deploy-file perform")
		            : str_starts(task, "publish") && !str_ends(task, "Local"))
			return true;
	}
	return false;
}

bool target_image_build(scope *s, struct action *action, const struct step *step, const struct args *args)
{
	literal(s, action, args_value(args, "-t --tag"), "tag");
	EACH(word, step->words)
		if (strstr(word->text, "type=registry") && !strstr(word->text, "ref="))
			return true;
	return args_flag(args, "--push");
}
