/* Which files a command writes, and which commands write none. */
#include "base/host.h"
#include "base/patch.h"
#include "base/path.h"
#include "rules/line.h"

static const char readers[] =
        ": true false cd pushd popd pwd echo printf test [ set unset export local declare readonly shopt "
        "exit return break continue shift read wait sleep trap type which command hash alias ls cat head "
        "tail less more wc grep egrep fgrep rg ag fd tree stat file du df diff cmp comm cut tr nl tac rev "
        "paste column fold expand jq basename dirname realpath readlink date env printenv id whoami "
        "hostname uname uptime ps pgrep lsof seq expr yes od xxd hexdump strings base64 md5 md5sum sha1sum "
        "sha256sum shasum cksum bat man nproc free mktemp kill pkill uuidgen exec umask ulimit jobs "
        "whereis ss netstat zcat json.tool";

/* These leave the files of the worktree alone, whatever else they do. */
static const struct command_spec quiet[] = {
	{ "git",
	  "status|diff|log|show|add|commit|push|fetch|branch|tag|remote|rev-parse|rev-list|ls-files|ls-tree|"
	  "ls-remote|grep|blame|describe|cat-file|config|reflog|shortlog|merge-base|show-ref|for-each-ref|"
	  "symbolic-ref|check-ignore|diff-tree|name-rev|range-diff|cherry|notes|help|version|diff-index|"
	  "diff-files|check-ref-format|check-attr|count-objects|show-branch|merge-tree|verify-commit|var" },
	{ "git", "stash|worktree|submodule list|show|status" },
	{ "gh",
	  "pr|issue|run|release|repo|workflow|auth view|list|status|diff|checks|watch|create|comment|edit",
	  "-R --repo" },
	{ "gh", "api|search|status" },
	{ "npm pnpm yarn", "ls|list|view|info|outdated|whoami|why" },
	{ "go", "version|env|list|doc" },
	{ "docker podman kubectl", "ps|images|logs|inspect|info|version|get|describe" },
	{ "pip pip3", "list|show|freeze" },
	{ "bw",
	  "status|log|verify|policy|explain|check|check-command|check-completion|reconcile|doctor|changes|"
	  "agents|help",
	  "-C" },
};

enum operands { NONE, ALL, AFTER_SCRIPT, INTO_LAST, MOVES_INTO_LAST, OUTPUT_FIELD, ROOTS, PATCHED };
enum { REMOVES = 1, AND_MORE = 2 /* It may write other files too. */ };

static const struct writing_command {
	struct command_spec spec; /* Its no-op options mean that it writes nothing. */
	enum operands operands;
	unsigned flags;
	const char *when;  /* Options without which the operands are only read. */
	const char *paths; /* Options whose value is written. */
} writers[] = {
	{ { "rm rmdir unlink shred trash rimraf" }, ALL, REMOVES },
	{ { "tee sponge" }, ALL },
	{ { "touch mkdir truncate", NULL, "-r --reference -d --date -t -m --mode -s --size" }, ALL },
	{ { "chmod chown chgrp chattr" }, ALL },
	{ { "mv", NULL, "-t --target-directory -S" }, MOVES_INTO_LAST },
	{ { "cp ln install", NULL, "-t --target-directory -S -m --mode -o -g" }, INTO_LAST },
	{ { "rsync scp", NULL, "-e --exclude --include" }, INTO_LAST },
	{ { "sed gsed", NULL, "-e --expression -f --file" }, AFTER_SCRIPT, 0, "-i -I --in-place" },
	{ { "awk gawk", NULL, "-f -v -F -i" }, AFTER_SCRIPT, 0, "-i" },
	{ { "yq" }, AFTER_SCRIPT, 0, "-i --inplace" },
	{ { "perl ruby", NULL, "-e -E -I -M" }, AFTER_SCRIPT, AND_MORE, "-i" },
	{ { "sd" }, AFTER_SCRIPT, AND_MORE },
	{ { "gofmt gofumpt goimports", NULL, "-r -local", .single_dash_long = true }, ALL, 0, "-w" },
	{ { "prettier" }, ALL, AND_MORE, "-w --write" },
	{ { "vi vim nvim nano ed ex emacs patch", NULL, "-i --input" }, ALL, AND_MORE },
	{ { "gzip bzip2 xz", NULL, NULL, NULL, "-c --stdout -l -t" }, ALL, AND_MORE },
	{ { "dd" }, OUTPUT_FIELD },
	{ { "sort uniq", NULL, "-o --output -k -t" }, NONE, 0, NULL, "-o --output" },
	{ { "curl", NULL, "-o --output -D -c -d -H -X -u -w -F -A -b -e -m -T" },
	  NONE,
	  0,
	  NULL,
	  "-o --output -D -c" },
	{ { "wget", NULL, "-O --output-document -P -o" },
	  NONE,
	  AND_MORE,
	  NULL,
	  "-O --output-document -P -o" },
	{ { "tar", NULL, "-C --directory -f", NULL, "-t --list" },
	  NONE,
	  AND_MORE,
	  "-x --extract",
	  "-C --directory" },
	{ { "unzip", NULL, "-d", NULL, "-l -p -t" }, NONE, AND_MORE, NULL, "-d" },
	{ { "find" }, ROOTS },
	{ { "apply_patch applypatch" }, PATCHED, AND_MORE },
	{ { "git", "rm", NULL, NULL, "--cached -n --dry-run" }, ALL, REMOVES },
	{ { "git", "mv", NULL, NULL, "-n --dry-run" }, MOVES_INTO_LAST },
	{ { "git", "checkout|restore|clean", "-b -B -s --source -e", NULL, "-n --dry-run" }, ALL, AND_MORE },
	{ { "git", "diff|log|show", "--output" }, NONE, 0, NULL, "--output" },
};

static void add(scope *s, struct step *step, struct sh_word path, bool removes)
{
	PUSH(s, step->writes, (struct written){ path, step->place.dir, removes });
}

static void add_copies(scope *s, struct step *step, const struct args *args, bool moves)
{
	const struct sh_word *named = args_value(args, "-t --target-directory");
	sh_words sources = args->operands;

	if (!named && sources.len < 2)
		return;
	struct sh_word into = named ? *named : sources.at[--sources.len];

	add(s, step, into, false);
	/* The work would grow with the square of the line's length. */
	bool too_many = sources.len * strlen(into.text) > SH_LONGEST / 16;

	step->may_write |= too_many;
	EACH(source, sources) {
		struct sh_word copy = into;

		/* In case the destination is a folder. */
		if (!too_many) {
			copy.text = path_join(s, into.text, path_base(path_clean(s, source->text)));
			copy.dynamic |= source->dynamic;
			add(s, step, copy, false);
		}
		if (moves)
			add(s, step, *source, true);
	}
}

static void add_roots(scope *s, struct step *step)
{
	bool changes = false;

	for (size_t i = 1; i < step->words.len; i++) {
		const char *text = step->words.at[i].text,
		           *next = i + 1 < step->words.len ? step->words.at[i + 1].text : "";

		/* What it runs is a step of its own, but that step cannot name the files. */
		changes |= str_eq(text, "-delete") ||
		           (str_among(text, "-exec -execdir") && !str_among(path_base(next), readers));
		if (str_among(text, "-fprint -fprintf -fls") && *next)
			add(s, step, step->words.at[i + 1], false);
	}
	step->may_write = changes;
	for (size_t i = 1; changes && i < step->words.len && !strchr("-(!", *step->words.at[i].text); i++)
		add(s, step, step->words.at[i], false);
}

static void add_patched(scope *s, struct step *step, const char *patch)
{
	size_t len = 0;

	for (const char *path = patch; (path = patch_path(&len, path + len));)
		add(s, step, (struct sh_word){ .text = str_fmt(s, "%.*s", (int)len, path) }, false);
}

static void add_operands(scope *s, struct step *step, const struct writing_command *row,
                         const struct args *args)
{
	bool script_first =
	        row->operands == AFTER_SCRIPT && !args_value(args, "-e -E --expression -f --file");

	if (row->operands == INTO_LAST || row->operands == MOVES_INTO_LAST)
		add_copies(s, step, args, row->operands == MOVES_INTO_LAST);
	if (row->operands == ROOTS)
		add_roots(s, step);
	EACH(redirect, step->node->redirects)
		if (row->operands == PATCHED && (*redirect)->kind == SH_TEXT)
			add_patched(s, step, (*redirect)->word.text);
	EACH(operand, words_from(args->operands, script_first)) {
		struct sh_word path = *operand;

		if (row->operands == OUTPUT_FIELD && (path.text = str_after(path.text, "of=")))
			add(s, step, path, false);
		if (row->operands == PATCHED)
			add_patched(s, step, path.text);
		if (row->operands == ALL || row->operands == AFTER_SCRIPT)
			add(s, step, path, row->flags & REMOVES);
	}
}

/* Ways in which a program that usually only reads, or writes named files, writes others. */
static bool writes_unnamed(const struct step *step, const struct args *args)
{
	const char *script = args->operands.len ? args->operands.at->text : "";

	if (str_among(step->program, "awk gawk"))
		return strchr(script, '>') || strstr(script, "system") || args_value(args, "-f");
	if (str_eq(step->program, "uniq"))
		return args->operands.len > 1;
	return str_eq(step->program, "curl") && args_flag(args, "-O --remote-name");
}

static bool names_everything(sh_words paths)
{
	return !paths.len || str_among(paths.at->text, ". ./");
}

static bool sweeps_ignored(struct args *args, scope *s, const struct step *step)
{
	static const struct command_spec clean = { "git", "clean", "-e", NULL, "-n --dry-run" };
	static const struct command_spec stash = { "git", "stash", "-m --message" };

	if (args_match(args, s, &clean, step->program, step->words, ARGS_ALL))
		return !args_is_noop(args, &clean) && args_flag(args, "-x -X") &&
		       names_everything(args->operands);
	if (!args_match(args, s, &stash, step->program, step->words, ARGS_ALL) ||
	    args_is_noop(args, &stash) || !args_flag(args, "-a --all"))
		return false;
	const char *verb = word_text(args->operands.len ? args->operands.at : NULL);

	/* What follows `save` is a message. */
	return str_eq(verb, "save") || names_everything(words_from(args->operands, str_eq(verb, "push")));
}

/* Hooks are registered in ignored files, so this would switch the gate off. */
static void add_swept(scope *s, struct step *step)
{
	struct args args;

	if (!sweeps_ignored(&args, s, step))
		return;
	/* With -X, `-e NAME` adds to what goes. Only a pattern that is negated spares it. */
	bool naming_spares = args_flag(&args, "-x");

	EACH_HOST(host) {
		bool spared = false;

		EACH(word, step->words)
			spared |= strstr(word->text, host->folder) &&
			          (naming_spares || strchr(word->text, '!') || *word->text == ':');
		if (!spared)
			PUSH(s, step->writes,
			     (struct written){ { .text = host->folder }, step->place.dir, true, true });
	}
}

static void match_writer(scope *s, struct step *step, const struct writing_command *row,
                         const struct args *args)
{
	bool index_only = str_eq(args->verb, "restore") && args_flag(args, "-S --staged") &&
	                  !args_flag(args, "-W --worktree");

	step->may_write = false;
	if (args_is_noop(args, &row->spec) || index_only)
		return;
	step->may_write = (row->flags & AND_MORE) || writes_unnamed(step, args);
	if (row->when && !args_flag(args, row->when))
		return;
	add_operands(s, step, row, args);
	EACH(option, args->options)
		if (option->value && str_among(option->name, row->paths) && !str_eq(option->value->text, "-"))
			add(s, step, *option->value, false);
}

/* `scripts/test` is the project's, not the shell's `test`. */
bool step_names_a_reader(const struct step *step)
{
	const char *path = step->words.len ? step->words.at->text : step->program;

	return str_among(step->program, readers) &&
	       (!strchr(path, '/') || (*path == '/' && strstr(path, "/bin/")));
}

static bool finder_runs(const struct step *step)
{
	EACH(word, step->words)
		if (str_eq(step->program, "fd") && str_among(word->text, "-x -X --exec --exec-batch"))
			return true;
	return false;
}

void match_writes(scope *s, struct step *step)
{
	struct args args;

	EACH(redirect, step->node->redirects)
		if ((*redirect)->kind == SH_WRITES)
			PUSH(s, step->writes, (struct written){ (*redirect)->word, step->typed_in });
	step->may_write = *step->program && (!step_names_a_reader(step) || finder_runs(step));
	if (!step->may_write)
		return;
	add_swept(s, step);
	EACH_ROW(row, writers)
		if (args_match(&args, s, &row->spec, step->program, step->words, ARGS_ALL)) {
			match_writer(s, step, row, &args);
			return;
		}
	EACH_ROW(spec, quiet)
		step->may_write &= !args_match(&args, s, spec, step->program, step->words, ARGS_PREFIX);
	/* A virtual environment's script only sets variables. */
	step->may_write &= !str_eq(step->program, "activate");
	step->may_write &= step->words.len != 2 || !str_among(step->words.at[1].text, "--version --help");
	step->may_write &= step->words.len != 2 || !str_eq(step->words.at[1].text, "-v") ||
	                   !str_among(step->program, "node npm pnpm yarn bun ruby php");
}
