#include "rules/discards.h"

#include "base/path.h"

#include <fnmatch.h>

enum { MOST_DISCARDS = 16, MOST_PATHS = 1000 };
enum { UNCOMMITTED = TAKES_EDITS | TAKES_UNTRACKED, EVERYTHING = UNCOMMITTED | TAKES_IGNORED };

static void read_revision(struct discard *d, const struct args *args)
{
	d->paths = (sh_words){ 0 };
	d->revision =
	        args->operands.len && !word_unknown(&LAST(args->operands)) ? LAST(args->operands).text : NULL;
}

static void read_reset(scope *s, struct discard *d, const struct args *args)
{
	(void)s;
	read_revision(d, args);
	d->takes |= args->operands.len && !str_eq(d->revision, "HEAD") ? TAKES_HEAD : 0;
}

static void read_branches(scope *s, struct discard *d, const struct args *args)
{
	bool known = true;

	EACH(name, args->operands)
		known &= !word_unknown(name);
	d->branches = known ? words_texts(s, args->operands) : (strs){ 0 };
	d->paths = (sh_words){ 0 };
}

static void read_switch(scope *s, struct discard *d, const struct args *args)
{
	const struct sh_word *replaced = args_value(args, "-B -C --force-create");

	read_revision(d, args);
	if (!args_flag(args, "-f --force --discard-changes"))
		d->takes = 0;
	if (replaced)
		d->takes |= TAKES_BRANCHES;
	if (replaced && !word_unknown(replaced))
		PUSH(s, d->branches, replaced->text);
}

/* Only git knows whether the first operand is a revision or a path, so it is taken for both. */
static void read_checkout(scope *s, struct discard *d, const struct args *args)
{
	bool only_paths = false;

	EACH(word, d->step->words)
		only_paths |= str_eq(word->text, "--");
	if (!args_flag(args, "--pathspec-from-file") &&
	    (args_value(args, "-b -B --orphan") || !d->paths.len ||
	     (d->paths.len == 1 && !only_paths && args_flag(args, "-f --force"))))
		read_switch(s, d, args);
	else if (d->paths.len > 1 && !word_unknown(d->paths.at))
		d->revision = d->paths.at->text;
}

static void read_restore(scope *s, struct discard *d, const struct args *args)
{
	(void)s;
	d->revision = word_text(args_value(args, "-s --source"));
}

static void read_clean(scope *s, struct discard *d, const struct args *args)
{
	d->takes = args_flag(args, "-X") ? TAKES_IGNORED
	                                 : TAKES_UNTRACKED | (args_flag(args, "-x") ? TAKES_IGNORED : 0);
	if (!d->paths.len)
		PUSH(s, d->paths, (struct sh_word){ "." });
	/* It spares what it excludes, which is the way out of a question about that. */
	EACH(option, args->options)
		if (option->value && args_flag(args, "-x") && !word_unknown(option->value))
			PUSH(s, d->paths,
			     (struct sh_word){ str_fmt(s, ":(exclude,glob)**/%s", option->value->text) });
}

static void read_no_paths(scope *s, struct discard *d, const struct args *args)
{
	(void)s, (void)args;
	d->paths = (sh_words){ 0 };
}

static void read_plain(scope *s, struct discard *d, const struct args *args)
{
	(void)s;
	d->plain_paths = true;
	d->unsure = !args->operands.len;
}

static void read_find(scope *s, struct discard *d, const struct args *args)
{
	(void)args;
	d->paths = (sh_words){ 0 };
	d->plain_paths = d->unsure = true;
	EACH(written, d->step->writes)
		PUSH(s, d->paths, written->path);
	d->takes = 0;
	EACH(word, d->step->words)
		d->takes |= str_eq(word->text, "-delete") ? UNCOMMITTED : 0;
}

static const struct destroyer {
	struct command_spec spec;
	unsigned takes;
	void (*read)(scope *s, struct discard *d, const struct args *args);
	const char *when; /* Options without which it destroys nothing. */
} destroyers[] = {
	{ { "rm unlink shred rimraf" }, EVERYTHING, read_plain },
	{ { "find" }, UNCOMMITTED, read_find },
	{ { "git", "reset" }, TAKES_EDITS | TAKES_STAGED, read_reset, "--hard --merge" },
	{ { "git", "checkout", "-b -B --orphan" }, TAKES_EDITS | TAKES_STAGED, read_checkout },
	{ { "git", "switch", "-c -C --create --force-create --orphan" },
	  TAKES_EDITS | TAKES_STAGED,
	  read_switch },
	{ { "git", "restore", "-s --source" }, TAKES_EDITS | TAKES_STAGED, read_restore },
	{ { "git", "rm", NULL, NULL, "-n --dry-run" }, TAKES_EDITS | TAKES_STAGED, NULL, "-f --force" },
	{ { "git", "clean", "-e --exclude", NULL, "-n --dry-run" }, TAKES_UNTRACKED, read_clean },
	{ { "git", "merge|rebase|cherry-pick|revert|am" },
	  TAKES_EDITS | TAKES_STAGED,
	  read_no_paths,
	  "--abort --skip" },
	{ { "git", "stash drop|clear" }, TAKES_STASHES, read_no_paths },
	{ { "git", "branch" }, TAKES_BRANCHES, read_branches, "-D -M -f --force" },
	{ { "git", "worktree remove" }, EVERYTHING | TAKES_STAGED | TAKES_HEAD, read_plain },
};

static struct discard discard_of(scope *s, const struct step *step)
{
	struct discard d = { step };
	struct args args;

	EACH_ROW(row, destroyers) {
		if (!args_match(&args, s, &row->spec, step->program, step->words, ARGS_ALL))
			continue;
		if (args_is_noop(&args, &row->spec) || (row->when && !args_flag(&args, row->when)))
			break;
		d.takes = row->takes;
		d.paths = args.operands;
		if (row->read)
			row->read(s, &d, &args);
		break;
	}
	return d;
}

/* What the line stashes before it drops a stash is in no stash yet. */
static bool makes_stash(scope *s, const struct step *step)
{
	static const struct command_spec stash = { "git", "stash", "-m --message" };
	struct args args;

	return args_match(&args, s, &stash, step->program, step->words, ARGS_ALL) &&
	       (!args.operands.len || !str_among(args.operands.at->text, "list show drop clear pop apply"));
}

discards discards_of_line(scope *s, const struct line *line)
{
	discards found = { 0 };
	bool stashed = false;

	EACH_OF(step, line->steps) {
		struct discard d = discard_of(s, step);
		bool unknown = d.paths.len > MOST_PATHS || !step->place.dir || step->elsewhere ||
		               found.len == MOST_DISCARDS;

		EACH(path, d.paths)
			unknown |= path->dynamic;
		if (stashed && (d.takes & TAKES_STASHES))
			d.takes |= UNCOMMITTED | TAKES_STAGED;
		stashed |= makes_stash(s, step);
		if (d.takes && unknown)
			d = (struct discard){ step, d.takes, .unsure = true };
		if (d.takes && found.len > MOST_DISCARDS)
			LAST(found).takes |= d.takes;
		else if (d.takes)
			PUSH(s, found, d);
	}
	return found;
}

bool name_looks_precious(scope *s, const char *name)
{
	static const char *const names[] = {
		".env",       ".env.*",   "*.env",       ".envrc",
		".dev.vars",  "*.pem",    "*.key",       "*.p12",
		"*.pfx",      "*.jks",    "*.keystore",  "id_rsa",
		"id_ed25519", "id_ecdsa", "credentials", "*credentials*.json",
		"secrets.*",  "*.db",     "*.sqlite",    "*.sqlite3",
		"*.tfstate",  "*.tfvars",
	};
	const char *lower = str_lower(s, name);

	EACH_ROW(pattern, names)
		if (fnmatch(*pattern, lower, 0) == 0)
			return !str_eq(lower, "thumbs.db") && !str_ends(lower, ".example");
	return false;
}

bool name_looks_generated(const char *name)
{
	return strcasestr(name, "cache") ||
	       str_among(name, "node_modules vendor venv .venv .tox build dist out target obj coverage .next "
	                       ".nuxt .gradle .terraform");
}
