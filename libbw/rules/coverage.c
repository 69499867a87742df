#include "rules/coverage.h"

#include "base/path.h"

/* Words that change how a run goes or reports, and leave nothing out of one that passes. */
#define MANNERS                                                                                              \
	"-v -vv -vvv --verbose -q -qq --quiet --silent -s -x --exitfirst --bail --tb --color --no-color "    \
	"--no-header --nocapture --reporter -count --runInBand --output-on-failure --no-fail-fast "          \
	"discover run"
#define FILTERS "-k -t -g -run --grep --filter --testNamePattern --test-name-pattern"
/* To another runner, one of these is most likely the whole suite. */
#define SUITES "test tests spec src all"

static const struct options {
	const char *tool, *widen, *narrow;
} by_tool[] = {
	{ "cargo", "--workspace --all --all-features --all-targets",
	  "-p --package --test --lib --doc --bin" },
	{ "npm", "--workspaces --ws -ws", "-w --workspace" },
	{ "pnpm", "-r --recursive", "-F" },
};

struct words_of_run {
	const char *dir;
	strs words;
	struct options own;
};

static struct words_of_run extent_of(const struct selection *run)
{
	EACH_ROW(row, by_tool)
		if (str_eq(row->tool, run->tool))
			return (struct words_of_run){ run->dir, run->args, *row };
	return (struct words_of_run){ run->dir, run->args, { run->tool } };
}

static bool is_option(const char *word, const char *names)
{
	return names && str_among_n(word, strcspn(word, "="), names);
}

/* An argument as the folder or file that it may name: `./a/`, `a/...` and `a` are one. */
static const char *as_path(scope *s, const char *word)
{
	return path_clean(s, str_ends(word, "/...") ? str_part(s, word, strlen(word) - 3) : word);
}

static bool selects_nothing(scope *s, const struct words_of_run *run, const char *word)
{
	return is_option(word, MANNERS) || is_option(word, run->own.widen) || str_eq(as_path(s, word), ".") ||
	       (str_starts(word, "-j") && !word[2 + strspn(word + 2, "0123456789")]);
}

static bool lies_within(scope *s, const char *word, const char *wider)
{
	const char *rest = str_after(as_path(s, word), as_path(s, wider));

	return rest && (!*rest || strchr("/:", *rest));
}

/* A filter, a package, a path or a test's name. A plain word after an option may be just its value. */
static bool picks_a_part(scope *s, const struct words_of_run *run, const char *const *word)
{
	const char *path = as_path(s, *word);

	if (**word == '-')
		return is_option(*word, FILTERS) || is_option(*word, run->own.narrow);
	if (selects_nothing(s, run, *word) || str_among(path, SUITES))
		return false;
	return strpbrk(path, "/.:") || word == run->words.at || *word[-1] != '-' ||
	       is_option(word[-1], run->own.widen);
}

static bool adds_a_limit(scope *s, const struct words_of_run *run, const struct words_of_run *other)
{
	EACH(word, run->words)
		if (picks_a_part(s, run, word) && !strs_has(&other->words, *word))
			return true;
	return !str_eq(run->dir, other->dir);
}

bool covers_no_more(scope *s, const struct selection *run, const struct selection *other)
{
	struct words_of_run ours = extent_of(run), theirs = extent_of(other);

	if (!ours.dir || !theirs.dir || !(str_eq(theirs.dir, ".") || path_inside(ours.dir, theirs.dir)))
		return false;
	bool limited = adds_a_limit(s, &ours, &theirs);

	/* `npm test` fails, and the runner behind it is given one file. */
	if (!limited && !str_eq(ours.own.tool, theirs.own.tool))
		return false;
	if (!limited &&
	    FIND(own, ours.words, is_option(own, ours.own.widen) && !strs_has(&theirs.words, own)))
		return false;
	EACH(word, theirs.words) {
		/* Only to drop an option is how a slip is put right, but not to drop it and pick a part. */
		bool kept = selects_nothing(s, &theirs, *word) ||
		            (limited && **word == '-' && !picks_a_part(s, &theirs, word));

		if (!kept && !FIND(own, ours.words, lies_within(s, own, *word)))
			return false;
	}
	return true;
}
