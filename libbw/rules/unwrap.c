#include "rules/unwrap.h"

#include "base/path.h"
#include "shell/tools.h"

enum {
	ASSIGNS = 1,  /* NAME=value words come before the command. */
	REPEATS = 2,  /* It runs the command any number of times, with more words. */
	DETACHES = 4, /* It may return before the command ends. */
	PACKAGE = 8,  /* The command may carry @version. */
	JOINS = 16,   /* It gives the rest of its words to a shell. */
	TOOLS = 32,   /* Words of its own, such as tool versions, come before `--`. */
	BINS = 64     /* It runs a script of that name, unless the name is one of NODE_BINS. */
};

#define NODE_BINS                                                                                            \
	"vitest jest mocha ava playwright cypress eslint oxlint stylelint biome tsc vue-tsc tsgo vite "      \
	"next astro nuxt nx ng turbo lerna changeset vsce semantic-release tsx rimraf prettier "             \
	"np release-it prisma drizzle-kit wrangler vercel netlify firebase cdk serverless sls sst knex "     \
	"supabase borp"

static const struct wrapper {
	struct command_spec spec;
	unsigned flags;
	size_t operands;    /* Its own, before the command. */
	const char *script; /* Options whose value is shell text. */
} wrappers[] = {
	{ { "env", NULL, "-u --unset -C --chdir -S --split-string -P", "-C --chdir" },
	  ASSIGNS,
	  0,
	  "-S --split-string" },
	{ { "cross-env" }, ASSIGNS },
	{ { "sudo", NULL,
	    "-u --user -g --group -h --host -p --prompt -C --close-from -D --chdir -R --chroot -r --role "
	    "-t --type -T --command-timeout -U --other-user",
	    "-D --chdir", "-l --list -v --validate -V -K" },
	  ASSIGNS },
	{ { "doas", NULL, "-u -C" } },
	{ { "command", NULL, NULL, NULL, "-v -V" } },
	{ { "builtin noglob nocorrect nohup chronic unbuffer busybox corepack" } },
	{ { "exec", NULL, "-a" } },
	{ { "time gtime", NULL, "-f --format -o --output" } },
	{ { "timeout gtimeout", NULL, "-k --kill-after -s --signal" }, 0, 1 },
	{ { "nice ionice", NULL, "-n --adjustment -c --class" } },
	{ { "stdbuf", NULL, "-i -o -e --input --output --error" } },
	{ { "caffeinate", NULL, "-t -w" } },
	{ { "xvfb-run", NULL, "-s --server-args -n --server-num -e -f -p -w" } },
	{ { "taskset" }, 0, 1 },
	{ { "strace ltrace", NULL, "-e -o -s -p -P -E -u -a -I" } },
	{ { "sshpass", NULL, "-p -f -d -P" } },
	{ { "ssh-agent", NULL, "-a -t -E -P" } },
	{ { "flock", NULL, "-w --timeout -E --conflict-exit-code -c --command" }, 0, 1, "-c --command" },
	{ { "setsid" }, DETACHES },
	{ { "su runuser script", NULL, "-c --command -s --shell -u" }, 0, 1, "-c --command" },
	{ { "watch", NULL, "-n --interval" }, REPEATS | JOINS },
	{ { "xargs gxargs", NULL,
	    "-I -J -n -L -P -s -d -E -R -S -a --max-args --max-procs --delimiter --arg-file --max-chars "
	    "--process-slot-var" },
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
	{ { "yarn", "workspace * exec", YARN } },
	{ { "yarn", "workspace *", YARN }, BINS },
	{ { "yarn", "run", YARN }, BINS },
	{ { "yarn", NULL, YARN }, BINS },
	{ { "pnpm", NULL, PNPM }, BINS },
	{ { "bun", "run", BUN }, BINS },
	{ { "bun", NULL, BUN }, BINS },
	{ { "go", "tool" } },
	{ { "uv", "run", UV } },
	{ { "uv", "tool run", UV }, PACKAGE },
	{ { "uvx", NULL, UV }, PACKAGE },
	{ { "poetry", "run", POETRY } },
	{ { "pipx", "run", "--spec --python" }, PACKAGE },
	{ { "pipenv pdm hatch rye pixi", "run", "-e --environment -p --project" } },
	{ { "conda mamba micromamba", "run", "-n --name -p --prefix --cwd", "--cwd" } },
	{ { "bundle composer asdf rbenv pyenv", "exec" } },
	{ { "nix", "develop" } },
	{ { "direnv", "exec" }, 0, 1 },
	{ { "rustup", "run" }, 0, 1 },
	{ { "mise", "exec|x", MISE }, TOOLS, 0, "-c --command" },
	{ { "coverage", "run", "--source --include --omit --rcfile --data-file" } },
	{ { "nyc c8", NULL, "-r --reporter" } },
	{ { "dotenv", NULL, "-e -f -v -c" } },
	{ { "dotenvx op doppler infisical", "run", "-f --env-file -p --project -c --config --env" } },
	{ { "aws-vault", "exec" }, TOOLS, 0 },
	{ { "volta fnm", "run|exec", "--node --npm --yarn --using" } },
	{ { "rtk", "proxy|err|summary|test" } },
	{ { "rtk" } },
};

#define SHELLS "sh bash zsh dash ksh mksh ash fish csh tcsh"

/* These run the script or module that they are given, so a policy's `./deploy.sh` is found behind them. */
static const struct command_spec interpreters[] = {
	{ SHELLS, NULL, "-o -O --rcfile --init-file", NULL, "-n --version" },
	{ "source ." },
	{ "python", NULL, "-W -X", NULL, "-c -V --version -h" },
	{ "node tsx ts-node", NULL, "-r --require --import --loader --env-file --test-reporter", NULL,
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

/*
 * @p words, where those that hold @p placeholder are unknown.
 * With no placeholder, one unknown word is added.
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

/* @p words, of which there is at least one, with @p program for the first. */
static sh_words renamed(scope *s, sh_words words, const char *program)
{
	sh_words copy = { 0 };

	EACH(word, words)
		PUSH(s, copy, word == words.at ? (struct sh_word){ program } : *word);
	return copy;
}

static sh_words without_version(scope *s, sh_words words)
{
	const char *name = str_or(word_text(words.at), ""), *at = *name ? strpbrk(name + 1, "@=") : NULL;

	if (!at || strcspn(name, "$`") < (size_t)(at - name))
		return words;
	return renamed(s, words, str_part(s, name, (size_t)(at - name)));
}

static const char *joined(scope *s, sh_words words)
{
	strs texts = words_texts(s, words);

	return strs_join(s, &texts, " ");
}

static void repeat(struct sh_place *place)
{
	place->repeated = true;
	place->exit_masking = place->exit_masking == SH_DECIDES ? SH_CONDITIONAL : place->exit_masking;
}

static struct unwrapped take_off(scope *s, struct step *step, const struct wrapper *row,
                                 const struct args *args)
{
	sh_words rest = words_from(step->words, args->stop + row->operands);
	const struct sh_word *script = args_value(args, row->script);

	if (args_is_noop(args, &row->spec))
		return (struct unwrapped){ 0 };
	step->place.dir = args_dir(s, args, &row->spec, step->place.dir);
	/* As in `flock file -c TEXT` and `su - name -c TEXT`. */
	for (size_t i = 0; row->operands && i < 2 && i + 1 < rest.len; i++)
		if (str_among(rest.at[i].text, row->script) && (!i || str_eq(step->program, "su")))
			return (struct unwrapped){ .script = rest.at[i + 1].text };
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

static struct unwrapped interpret(scope *s, struct step *step, const struct command_spec *spec,
                                  const struct args *args)
{
	sh_words rest = words_from(step->words, args->stop);
	bool shell = str_among(step->program, SHELLS), sourced = str_among(step->program, "source .");

	/* In `-oe pipefail`, the value of -o is still the next word. */
	if (shell && rest.len && str_among(rest.at->text, "pipefail errexit nounset xtrace"))
		rest = words_from(rest, 1);
	while (shell && rest.len && *rest.at->text == '+')
		rest = words_from(rest, strpbrk(rest.at->text, "oO") ? 2 : 1);
	/* More options follow a `+x`, so read again as if the shell's name stood in its place. */
	if (shell && rest.len && rest.at > step->words.at + args->stop && *rest.at->text == '-')
		return go_on_with(step, renamed(s, (sh_words){ rest.at - 1, rest.len + 1 }, step->program));
	const char *first = rest.len ? rest.at->text : NULL;
	bool from_input = !first || str_among(first, "- /dev/stdin") || (shell && args_flag(args, "-s"));

	if (args_is_noop(args, spec))
		return (struct unwrapped){ 0 };
	if (shell && first && args_flag(args, "-c --command"))
		return (struct unwrapped){ .script = first };
	if ((shell || sourced) && (from_input || str_starts(first, "<(")))
		return (struct unwrapped){ .script = text_on_input(step) };
	/* A script whose path is a variable is still a script, and we read none. */
	if (from_input || (rest.at->dynamic && strpbrk(path_base(first), "$`{}()")) || str_eq(first, "..."))
		return (struct unwrapped){ 0 };
	step->by_shell = shell || sourced;

	bool module = str_eq(step->program, "python") && args_flag(args, "-m");

	return go_on_with(step,
	                  renamed(s, rest, module || strchr(first, '/') ? first : path_join(s, ".", first)));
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
	if (str_eq(step->program, "trap") && rest.len > 1 && !str_among(rest.at->text, "- -p")) {
		step->place.exit_masking = SH_CONDITIONAL;
		step->place.dir = NULL;
		return (struct unwrapped){ .script = rest.at[str_eq(rest.at->text, "--")].text,
			                   .clear = true };
	}
	/* `python -mpytest` */
	if (str_eq(step->program, "python") && rest.len && str_starts(rest.at->text, "-m") &&
	    rest.at->text[2] && !rest.at->dynamic)
		return go_on_with(step, renamed(s, rest, rest.at->text + 2));
	if (str_eq(step->program, "find"))
		return find_commands(s, step);
	if (str_eq(step->program, "nix"))
		return after_option(step, "-c --command");
	EACH_ROW(row, wrappers)
		if (args_match(&args, s, &row->spec, step->program, step->words, ARGS_PREFIX) &&
		    (!(row->flags & BINS) ||
		     (args.stop < step->words.len && str_among(step->words.at[args.stop].text, NODE_BINS))))
			return take_off(s, step, row, &args);
	EACH_ROW(spec, interpreters)
		if (args_match(&args, s, spec, step->program, step->words, ARGS_PREFIX))
			return interpret(s, step, spec, &args);
	return (struct unwrapped){ 0 };
}
