/* git's own options and aliases, so that every table sees `git SUBCOMMAND ...`. */
#include "base/path.h"
#include "base/text.h"
#include "rules/unwrap.h"
#include "shell/directory.h"

#include <strings.h>

static const struct command_spec globals = {
	"git", NULL, "-C -c --git-dir --work-tree --namespace --config-env --attr-source", "-C",
	"--version -v -h"
};

/* An alias cannot replace these, so they cost no look at the configuration. */
static const char own_commands[] =
        "status diff log add commit show push pull fetch checkout switch branch rev-parse stash merge "
        "rebase reset restore remote config tag worktree am annotate apply archive bisect blame bundle "
        "cat-file check-attr check-ignore cherry cherry-pick clean clone commit-tree count-objects "
        "describe diff-files diff-index diff-tree difftool for-each-ref format-patch fsck gc grep "
        "hash-object help init interpret-trailers lfs ls-files ls-remote ls-tree maintenance merge-base "
        "merge-file merge-tree mergetool mktree mv name-rev notes prune range-diff read-tree reflog "
        "repack replace rerere rev-list revert rm send-pack shortlog show-branch show-ref "
        "sparse-checkout submodule subtree symbolic-ref update-index update-ref var verify-commit "
        "verify-tag version whatchanged write-tree";

static void follow_git_dir(scope *s, struct step *step, const struct sh_word *git_dir)
{
	const char *path = git_dir ? sh_move(s, step->place.dir, git_dir) : NULL;

	if (path && str_eq(path_base(path), ".git"))
		step->place.dir = path_parent(s, path);
	else
		step->elsewhere |= git_dir != NULL;
}

static const char *alias_of(scope *s, const struct step *step, const char *name, alias_fn *alias, void *arg)
{
	const char *key = str_fmt(s, "alias.%s=", name), *value = NULL;

	EACH(setting, step->git_config)
		if (strncasecmp(*setting, key, strlen(key)) == 0)
			value = *setting + strlen(key);
	return value || !alias ? value : alias(s, step->place.dir, name, arg);
}

/* `git`, then what the alias stands for, then @p rest. */
static sh_words spelled_out(scope *s, const char *value, sh_words rest)
{
	struct sh_tree tree = sh_parse(s, value, strlen(value), 0, (struct sh_bounds){ 0 });
	sh_words words = { 0 };

	PUSH(s, words, (struct sh_word){ "git" });
	if (tree.root->parts.len)
		EACH(word, tree.root->parts.at[0]->words)
			PUSH(s, words, *word);
	EACH(word, rest)
		PUSH(s, words, *word);
	return words;
}

static const char *as_shell(scope *s, const char *script, sh_words rest)
{
	buf text = { 0 };

	buf_str(s, &text, script);
	EACH(word, rest)
		buf_fmt(s, &text, " %s", word->dynamic ? "\"$unknown\"" : text_quote(s, word->text));
	return text.at;
}

/* What `git submodule foreach` or `git rebase --exec` runs, or NULL. */
static const char *script_of(scope *s, struct step *step)
{
	static const struct command_spec foreach = { "git", "submodule foreach" },
	                                 rebase = { "git", "rebase", "-x --exec --onto -s -X" };
	const char *script = NULL;
	struct args args;

	if (args_match(&args, s, &foreach, step->program, step->words, ARGS_PREFIX) &&
	    args.stop < step->words.len) {
		script = as_shell(s, step->words.at[args.stop].text, words_from(step->words, args.stop + 1));
		step->place.dir = NULL;
	} else if (args_match(&args, s, &rebase, step->program, step->words, ARGS_ALL)) {
		script = word_text(args_value(&args, "-x --exec"));
	}
	step->place.repeated |= script != NULL;
	return script;
}

struct unwrapped unwrap_git(scope *s, struct step *step, alias_fn *alias, void *arg)
{
	struct args args;

	args_match(&args, s, &globals, step->program, step->words, ARGS_PREFIX);
	sh_words rest = words_from(step->words, args.stop);
	const struct sh_word *git_dir = args_value(&args, "--git-dir");

	if (args_is_noop(&args, &globals) || !rest.len) {
		step->words = spelled_out(s, "help", (sh_words){ 0 });
		return (struct unwrapped){ 0 };
	}
	if (args.options.len) {
		step->place.dir = args_dir(s, &args, &globals, step->place.dir);
		follow_git_dir(s, step, git_dir);
		EACH(option, args.options)
			if (option->value && str_eq(option->name, "-c"))
				PUSH(s, step->git_config, option->value->text);
		step->words = spelled_out(s, "", rest);
		return (struct unwrapped){ .again = true };
	}
	const char *name = rest.at->text;
	const char *value = str_among(name, own_commands) || rest.at->dynamic
	                            ? NULL
	                            : alias_of(s, step, name, alias, arg);

	if (!value) {
		follow_git_dir(s, step, words_variable(s, step->variables, "GIT_DIR"));
		return (struct unwrapped){ .script = script_of(s, step), .clear = true, .writes_too = true };
	}
	if (*value == '!')
		return (struct unwrapped){ .script = as_shell(s, value + 1, words_from(rest, 1)),
			                   .clear = true };
	step->words = spelled_out(s, value, words_from(rest, 1));
	return (struct unwrapped){ .again = true };
}
