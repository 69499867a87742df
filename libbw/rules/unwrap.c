#include "rules/unwrap.h"

#include "rules/tools.h"

enum {
	ASSIGNS = 1,  /* NAME=value words come before the command. */
	REPEATS = 2,  /* It runs the command any number of times, with more words. */
	DETACHES = 4, /* It may return before the command ends. */
	PACKAGE = 8,  /* The command may carry @version. */
	JOINS = 16,   /* It gives the rest of its words to a shell. */
	TOOLS = 32    /* Tool versions come before `--`. */
};

static const struct wrapper {
	struct form form;
	unsigned flags;
	size_t operands;    /* Its own, before the command. */
	const char *script; /* Options whose value is shell text. */
} wrappers[] = {
	{ { "env", NULL, "-u --unset -C --chdir -S --split-string -P", "-C --chdir" },
	  ASSIGNS,
	  0,
	  "-S --split-string" },
	{ { "cross-env" }, ASSIGNS },
	{ { "sudo", NULL, "-u --user -g --group -h --host -p --prompt -C -D --chdir -R -r -t -T -U",
	    "-D --chdir", "-l --list -v --validate -V -K" },
	  ASSIGNS },
	{ { "doas", NULL, "-u -C" } },
	{ { "command", NULL, NULL, NULL, "-v -V" } },
	{ { "builtin nohup chronic unbuffer busybox corepack" } },
	{ { "exec", NULL, "-a" } },
	{ { "time", NULL, "-f --format -o --output" } },
	{ { "timeout gtimeout", NULL, "-k --kill-after -s --signal" }, 0, 1 },
	{ { "nice ionice", NULL, "-n --adjustment -c --class" } },
	{ { "stdbuf", NULL, "-i -o -e --input --output --error" } },
	{ { "caffeinate", NULL, "-t -w" } },
	{ { "xvfb-run", NULL, "-s --server-args -n --server-num -e -f -p -w" } },
	{ { "taskset" }, 0, 1 },
	{ { "flock", NULL, "-w --timeout -E --conflict-exit-code -c --command" }, 0, 1, "-c --command" },
	{ { "setsid" }, DETACHES },
	{ { "su runuser script", NULL, "-c --command -s --shell -u" }, 0, 1, "-c --command" },
	{ { "watch", NULL, "-n --interval" }, REPEATS | JOINS },
	{ { "xargs gxargs", NULL,
	    "-I -J -n -L -P -s -d -E -a --max-args --max-procs --delimiter --arg-file --max-chars" },
	  REPEATS },
	{ { "parallel", NULL, "-I -j --jobs -n -N -a" }, REPEATS },
	{ { "npx pnpx bunx", NULL, "-p --package -c --call -w --workspace --prefix --registry --cache",
	    "--prefix" },
	  PACKAGE,
	  0,
	  "-c --call" },
	{ { "npm", "exec|x", NPM }, PACKAGE, 0, "-c --call" },
	{ { "pnpm", "exec|dlx", PNPM }, PACKAGE },
	{ { "yarn", "exec|dlx", YARN }, PACKAGE },
	{ { "bun", "x", BUN }, PACKAGE },
	{ { "uv", "run", UV } },
	{ { "uv", "tool run", UV }, PACKAGE },
	{ { "uvx", NULL, UV }, PACKAGE },
	{ { "poetry", "run", POETRY } },
	{ { "pipx", "run", "--spec --python" }, PACKAGE },
	{ { "pipenv pdm hatch rye pixi", "run", "-e --environment -p --project" } },
	{ { "conda mamba micromamba", "run", "-n --name -p --prefix --cwd", "--cwd" } },
	{ { "bundle composer asdf rbenv pyenv", "exec" } },
	{ { "direnv", "exec" }, 0, 1 },
	{ { "rustup", "run" }, 0, 1 },
	{ { "mise", "exec|x", MISE }, TOOLS, 0, "-c --command" },
	{ { "coverage", "run", "--source --include --omit --rcfile --data-file" } },
	{ { "nyc c8", NULL, "-r --reporter" } },
	{ { "rtk", "proxy|err|summary" } },
	{ { "rtk" } },
};

#define SHELLS "sh bash zsh dash ksh ash fish csh tcsh"

/* These run the script or module that they are given, so a policy's `./deploy.sh` is found behind them. */
static const struct form interpreters[] = {
	{ SHELLS, NULL, "-o -O --rcfile --init-file", NULL, "-n --version" },
	{ "source ." },
	{ "python", NULL, "-W -X", NULL, "-c -V --version -h" },
	{ "node tsx ts-node", NULL, "-r --require --import --loader", NULL,
	  "--test -e --eval -p --print -c --check --run" },
	{ "ruby", NULL, "-I -r", NULL, "-e -c" },
	{ "php", NULL, "-d", NULL, "-l -r" },
};

static struct unwrapped go_on_with(struct step *step, sh_words words)
{
	step->words = words;
	return (struct unwrapped){ .again = true };
}

static bool is_assignment(const char *text)
{
	return text[strcspn(text, "=/ ")] == '=' && *text != '=';
}

static struct sh_word unknown_word(const char *text)
{
	return (struct sh_word){ text, .dynamic = true };
}

/* @p words, where those that hold @p placeholder are unknown. With no placeholder, one unknown word is added.
 */
static sh_words filled_in(scope *s, sh_words words, const char *placeholder)
{
	sh_words filled = { 0 };

	EACH(word, words)
		PUSH(s, filled,
		     placeholder && strstr(word->text, placeholder) ? unknown_word(word->text) : *word);
	if (!placeholder && words.len)
		PUSH(s, filled, unknown_word("..."));
	return filled;
}

static sh_words without_version(scope *s, sh_words words)
{
	const char *at = words.len && *words.at->text ? strpbrk(words.at->text + 1, "@=") : NULL;
	sh_words plain = { 0 };

	if (!at)
		return words;
	EACH(word, words)
		PUSH(s, plain, *word);
	plain.at->text = str_part(s, words.at->text, (size_t)(at - words.at->text));
	return plain;
}

static const char *joined(scope *s, sh_words words)
{
	strs texts = words_texts(s, words);

	return strs_join(s, &texts, " ");
}

static void repeat(struct sh_place *place)
{
	place->repeated = true;
	place->veil = place->veil == SH_DECIDES ? SH_CONDITIONAL : place->veil;
}

static struct unwrapped take_off(scope *s, struct step *step, const struct wrapper *row,
                                 const struct args *args)
{
	sh_words rest = words_from(step->words, args->stop + row->operands);
	const struct sh_word *script = args_value(args, row->script);

	if (args_idle(args, &row->form))
		return (struct unwrapped){ 0 };
	step->place.dir = args_dir(s, args, &row->form, step->place.dir);
	if (rest.len > 1 && str_among(rest.at->text, row->script))
		return (struct unwrapped){ .script = rest.at[1].text };
	if (script)
		return (struct unwrapped){ .script = str_fmt(s, "%s %s", script->text, joined(s, rest)) };
	for (size_t i = 0;
	     (row->flags & TOOLS) && i < rest.len && !str_eq(step->words.at[args->stop - 1].text, "--"); i++)
		if (str_eq(rest.at[i].text, "--"))
			return go_on_with(step, words_from(rest, i + 1));
	for (; rest.len && (row->flags & ASSIGNS) &&
	       (is_assignment(rest.at->text) || str_eq(rest.at->text, "-"));
	     rest = words_from(rest, 1))
		PUSH(s, step->variables, *rest.at);
	if (!rest.len)
		return (struct unwrapped){ 0 };
	if (row->flags & REPEATS)
		repeat(&step->place);
	if (row->flags & DETACHES)
		step->place = (struct sh_place){ step->place.dir, SH_DETACHED, true, step->place.repeated };
	if (row->flags & JOINS)
		return (struct unwrapped){ .script = joined(s, rest), .clear = true };
	if (row->flags & REPEATS)
		rest = filled_in(s, rest,
		                 args_flag(args, "-i --replace") ? "{}"
		                                                 : word_text(args_value(args, "-I -J")));
	return go_on_with(step, row->flags & PACKAGE ? without_version(s, rest) : rest);
}

static const char *text_on_input(const struct step *step)
{
	const char *text = "";

	EACH(redirect, step->node->redirects)
		if ((*redirect)->kind == SH_TEXT)
			text = (*redirect)->word.text;
	return text;
}

static struct unwrapped interpret(struct step *step, const struct form *form, const struct args *args)
{
	sh_words rest = words_from(step->words, args->stop);
	bool shell = str_among(step->program, SHELLS), sourced = str_among(step->program, "source .");

	while (shell && rest.len > 1 && str_eq(rest.at->text, "+o"))
		rest = words_from(rest, 2);
	const char *first = rest.len ? rest.at->text : NULL;
	bool from_input = !first || str_among(first, "- /dev/stdin") || (shell && args_flag(args, "-s"));

	if (args_idle(args, form))
		return (struct unwrapped){ 0 };
	if (shell && first && args_flag(args, "-c --command"))
		return (struct unwrapped){ .script = first };
	if ((shell || sourced) && (from_input || str_starts(first, "<(")))
		return (struct unwrapped){ .script = text_on_input(step) };
	/* A script whose path is a variable is still a script, and we read none. */
	if (from_input || rest.at->dynamic)
		return (struct unwrapped){ 0 };
	return go_on_with(step, rest);
}

static struct unwrapped find_commands(scope *s, const struct step *step)
{
	struct unwrapped found = { 0 };
	sh_words words = step->words;

	for (size_t i = 1; i < words.len; i++) {
		if (!str_among(words.at[i].text, "-exec -execdir -ok -okdir"))
			continue;
		found.commands_roam |= str_ends(words.at[i].text, "dir");
		size_t first = ++i;

		while (i < words.len && !str_eq(words.at[i].text, ";") &&
		       !(str_eq(words.at[i].text, "+") && str_eq(words.at[i - 1].text, "{}")))
			i++;
		PUSH(s, found.commands, filled_in(s, (sh_words){ words.at + first, i - first }, "{}"));
	}
	return found;
}

/* `nix develop -c make test` */
static struct unwrapped after_option(struct step *step, const char *options)
{
	for (size_t i = 1; i + 1 < step->words.len; i++)
		if (str_among(step->words.at[i].text, options))
			return go_on_with(step, words_from(step->words, i + 1));
	return (struct unwrapped){ 0 };
}

struct unwrapped unwrap(scope *s, struct step *step)
{
	sh_words rest = words_from(step->words, 1);
	struct args args;

	if (str_eq(step->program, "eval"))
		return (struct unwrapped){ .script = joined(s, rest) };
	if (str_eq(step->program, "trap") && rest.len > 1) {
		step->place.veil = SH_CONDITIONAL;
		step->place.dir = NULL;
		return (struct unwrapped){ .script = rest.at[str_eq(rest.at->text, "--")].text,
			                   .clear = true };
	}
	if (str_eq(step->program, "find"))
		return find_commands(s, step);
	if (str_eq(step->program, "nix"))
		return after_option(step, "-c --command");
	EACH_ROW(row, wrappers)
		if (args_match(&args, s, &row->form, step->program, step->words, ARGS_PREFIX))
			return take_off(s, step, row, &args);
	EACH_ROW(form, interpreters)
		if (args_match(&args, s, form, step->program, step->words, ARGS_PREFIX))
			return interpret(step, form, &args);
	return (struct unwrapped){ 0 };
}
