#include "rules/whole.h"

#include "base/path.h"

enum { MOST_STEPS = 16 };

typedef VEC(struct step *) steps;

/* The step in an absolute folder, with the checks that it is by its own words, whatever the policy calls it.
 */
static struct step *as_catalogued(scope *s, const struct step *step, const char *dir)
{
	struct step copy = *step;

	copy.place.dir = step->place.dir
	                         ? path_real(s, path_join(s, dir, path_expand_home(s, step->place.dir)))
	                         : NULL;
	memset(&copy.checks, 0, sizeof(copy.checks));
	match_checks(s, &copy, policy_default(s));
	return COPY(s, copy);
}

/* The checks among the commands of the policy's `run`, and its last command whatever that is. */
static steps steps_of(scope *s, const struct policy_check *own, const char *root)
{
	struct line line = line_read(s, policy_default(s), own->run_text, strlen(own->run_text), NULL, NULL);
	const struct step *last = FIND(step, line.steps, step->checks.len || step->may_write);
	steps found = { 0 };

	EACH_OF(step, line.steps)
		if ((step->checks.len || step == last) && found.len < MOST_STEPS)
			PUSH(s, found, as_catalogued(s, step, path_join(s, root, own->cwd)));
	return found;
}

static bool all_among(strs some, strs others)
{
	return !FIND(word, some, !strs_has(&others, word));
}

/* Their bare words are names of tests or targets, even if a folder is called the same. */
#define TAKE_NO_PATHS "cargo make gmake ninja meson"

/* Without --workspace, cargo takes the package that it is started in. Where there is none, it takes all. */
static bool is_bare_workspace(scope *s, const struct project_view *project, const char *dir)
{
	const char *text = project->files->read(s, path_join(s, dir, "Cargo.toml"), project->files->arg);

	return text && !strstr(text, "[package]") && !strstr(text, "default-members");
}

static struct extent extent_of(scope *s, const struct project_view *project, const struct step *step,
                               const struct check *check)
{
	struct extent extent = runner_extent(s, check->tool, check->args, words_texts(s, step->variables));

	if (str_eq(check->tool, "cargo") && check->dir && is_bare_workspace(s, project, check->dir))
		strs_add_once(s, &extent.widening, "--workspace");
	return extent;
}

static bool selects_as_much(scope *s, const struct project_view *project, const struct check *check,
                            struct extent ours, struct extent wanted)
{
	if (!all_among(wanted.widening, ours.widening))
		return false;
	/* Several paths add up, so to leave one out is to run less. */
	bool leaves_out = FIND(word, ours.narrowing, *word != '-') &&
	                  FIND(word, wanted.narrowing, *word != '-' && !strs_has(&ours.narrowing, word));

	return (all_among(ours.narrowing, wanted.narrowing) && !leaves_out) ||
	       (project->hold_all_tests && !str_among(check->tool, TAKE_NO_PATHS) &&
	        project->hold_all_tests(s, check->dir, ours.narrowing));
}

/* A program that the catalogue does not know is compared by its words. */
static bool starts_alike(scope *s, const struct step *step, const struct step *wanted)
{
	for (size_t i = 1; i < wanted->words.len; i++)
		if (i >= step->words.len || !str_eq(step->words.at[i].text, wanted->words.at[i].text))
			return false;
	strs more = words_texts(s, words_from(step->words, wanted->words.len));

	return !runner_extent(s, step->program, more, (strs){ 0 }).narrowing.len;
}

static const char *program_file(scope *s, const struct step *step)
{
	const char *word = step->words.at->text;

	return strchr(word, '/') && step->place.dir ? path_real(s, path_join(s, step->place.dir, word))
	                                            : step->place.dir;
}

/* In a build folder, `make` is `cmake --build`, and `ninja test` is `meson test`. */
static bool same_program(const struct step *step, const struct step *wanted)
{
	return str_eq(step->program, wanted->program) ||
	       (wanted->checks.len && str_among(wanted->program, "cmake ctest meson") &&
	        str_among(step->program, "make gmake ninja"));
}

static bool command_covers(scope *s, const struct project_view *project, const struct step *step,
                           const struct step *wanted)
{
	if (!same_program(step, wanted) || !step->words.len || !step->place.dir)
		return false;
	/* A script mostly checks the project that it lies in, wherever it is started. */
	if (!wanted->checks.len)
		return str_eq(program_file(s, step), program_file(s, wanted)) &&
		       starts_alike(s, step, wanted);
	const struct check *theirs = &LAST(wanted->checks);

	EACH(ours, step->checks)
		if (str_eq(ours->kind, theirs->kind) && str_eq(ours->dir, theirs->dir))
			return selects_as_much(s, project, ours, extent_of(s, project, step, ours),
			                       extent_of(s, project, wanted, theirs));
	return false;
}

/* What a script file makes of its arguments, or a recipe of a variable, is not in the text that we read. */
static bool selects_unseen(scope *s, const struct step *step)
{
	bool make = str_among(step->program, "make gmake");

	if (!step->words.len || !(make || step->by_shell || strchr(step->words.at->text, '/')))
		return false;
	strs args = words_texts(s, words_from(step->words, 1));
	strs narrowing =
	        runner_extent(s, step->program, args, make ? words_texts(s, step->variables) : (strs){ 0 })
	                .narrowing;

	return FIND(word, narrowing, !make || (*word != '-' && strchr(word, '=')));
}

static bool is_below_unseen(scope *s, const struct step *step)
{
	return step->parent && (selects_unseen(s, step->parent) || is_below_unseen(s, step->parent));
}

/* The commands that do the work: those of the scripts that it starts, or else the step itself. */
static steps leaves_of(scope *s, const struct project_view *project, struct step *step)
{
	struct line started = selects_unseen(s, step) ? (struct line){ 0 }
	                                              : line_started_by(s, policy_default(s), step,
	                                                                step->place.dir, project->files);
	steps leaves = { 0 };

	EACH_OF(leaf, started.steps)
		if ((leaf->starts_scripts ? selects_unseen(s, leaf) : leaf->checks.len || leaf->may_write) &&
		    !is_below_unseen(s, leaf))
			PUSH(s, leaves, as_catalogued(s, leaf, "/"));
	if (!leaves.len)
		PUSH(s, leaves, step);
	return leaves;
}

static bool step_covers(scope *s, const struct project_view *project, struct step *step, struct step *wanted)
{
	/* Only the runner behind a script knows whether a variable selects. */
	if (!step->variables.len && command_covers(s, project, step, wanted))
		return true;
	steps ours = leaves_of(s, project, step), theirs = leaves_of(s, project, wanted);

	EACH_OF(their, theirs)
		if (!FIND(our, ours, command_covers(s, project, our, their)))
			return !FIND(our, ours, our->checks.len) && command_covers(s, project, step, wanted);
	return true;
}

static bool is_build(const struct step *step)
{
	return step->checks.len == 1 && str_eq(step->checks.at->kind, "build");
}

struct coverage coverage_of(scope *s, const struct project_view *project, const struct policy_check *own,
                            const struct step *step, const char *dir)
{
	struct step *ours = as_catalogued(s, step, dir);
	struct coverage coverage = { 0 };

	if (!own->run_text) {
		EACH(check, ours->checks)
			coverage.partial |=
			        runner_extent(s, check->tool, check->args, words_texts(s, step->variables))
			                .narrowing.len > 0;
		return coverage;
	}
	steps wanted = steps_of(s, own, project->root);

	for (size_t i = 0; i < wanted.len; i++)
		if (step_covers(s, project, ours, wanted.at[i]))
			coverage.steps |= 1 << i;
		else if (!coverage.steps && is_build(wanted.at[i]) && i + 1 < wanted.len)
			coverage.after |= 1 << i;
	coverage.partial = !coverage.steps;
	coverage.needed = own->whole ? (1 << (wanted.len ? wanted.len : 1)) - 1 : 0;
	return own->whole ? coverage : (struct coverage){ coverage.partial };
}

struct coverage coverage_of_all(scope *s, const struct policy_check *own)
{
	size_t count = own->whole ? steps_of(s, own, "/").len : 0;
	int64_t all = own->whole ? (1 << (count ? count : 1)) - 1 : 0;

	return (struct coverage){ .steps = all, .needed = all };
}
