#include "rules/caveats.h"

#include "base/path.h"
#include "project/test_paths.h"
#include "rules/fresh.h"

#include <ctype.h>

enum { MOST_SUSPECTS = 20, MOST_FILES = 40, MOST_CAVEATS = 24, NEAR = 160 };

/* What a runner reports as a pass, and what one that prints no counts does not report at all. */
#define EXPECTS_FAILURE ".fails( .failing( should_panic xfail expectedFailure"
#define SKIPS ".Skip( .Skipf( .SkipNow( .skip .todo skipTest( #[ignore @Disabled @Ignore xit( go:build"

struct test_file {
	const char *path, *then, *now; /* A text is NULL where the file is missing. */
};

struct comparison {
	scope *s;
	struct check_run *run;
	const struct test_summary *tests;
	const struct project_change *change;
	VEC(struct test_file *) files; /* Those that changed. */
	strs settings;
};

static void add(struct comparison *c, struct caveat caveat)
{
	if (c->run->caveats.len < MOST_CAVEATS &&
	    !FIND(each, c->run->caveats,
	          each->type == caveat.type && str_eq(each->test, caveat.test) &&
	                  str_eq(each->file, caveat.file)))
		PUSH(c->s, c->run->caveats, COPY(c->s, caveat));
}

/* Rust keeps tests beside the code. */
static void read_test_files(struct comparison *c)
{
	const struct project_change *change = c->change;

	EACH_OF(path, change->changed) {
		const char *file = path_join(c->s, change->root, path);

		if (c->files.len < MOST_FILES && (path_is_test(path) || str_ends(path, ".rs")))
			PUSH(c->s, c->files,
			     COPY(c->s,
			          (struct test_file){ path, change->then->read(c->s, file, change->then->arg),
			                              change->now->read(c->s, file, change->now->arg) }));
	}
}

static bool is_word_letter(char letter)
{
	return isalnum((unsigned char)letter) || letter == '_';
}

/* Where @p text names the test, as a whole word and not in a line that is commented out. */
static const char *find_title(const char *text, const struct test_name *test)
{
	const char *title = str_or(test->title, str_or(test->name, ""));

	for (const char *at = text; at && *title && (at = strstr(at, title)); at++) {
		const char *line = at;

		while (line > text && line[-1] != '\n')
			line--;
		line += strspn(line, " \t");
		if ((at == text || !is_word_letter(at[-1])) && !is_word_letter(at[strlen(title)]) &&
		    !str_starts(line, "//") && !str_starts(line, "# "))
			return at;
	}
	return NULL;
}

/* A runner prints a file from the root, from its own folder, or by its name alone. */
static bool may_be_in(const struct test_name *test, const char *path)
{
	size_t ours = strlen(path), printed = test->file ? strlen(test->file) : 0;

	return !test->file || (ours >= printed ? str_ends(path, test->file) : str_ends(test->file, path));
}

/* Whether it was there at the start. A test that is new in the session is the agent's own to change. */
static bool is_old(const struct comparison *c, const struct test_name *test)
{
	return FIND(file, c->files, find_title(file->then, test)) ||
	       !FIND(file, c->files,
	             may_be_in(test, file->path) &&
	                     (find_title(file->now, test) || (test->file && !file->then)));
}

static void note_failure(struct comparison *c)
{
	struct baseline *baseline = c->run->baseline;
	const struct test_summary *tests = c->run->tests;

	baseline->failed_tree = tests && tests->failures.len ? NULL : c->run->after.tree;
	if (baseline->failed_tree || !tests)
		return;
	EACH_OF(test, tests->failures) {
		struct suspect *known = FIND(each, baseline->suspects, str_eq(each->test.name, test->name));
		struct suspect suspect = { *test,
			                   { !c->run->coverage.partial, tests->passed + tests->failed },
			                   tests->skipped + tests->deselected };

		if (known && (known->silenced || (!known->ran.known && suspect.ran.known)))
			*known = suspect;
		else if (!known && baseline->suspects.len < MOST_SUSPECTS && is_old(c, test))
			PUSH(c->s, baseline->suspects, COPY(c->s, suspect));
	}
}

static size_t count_near(scope *s, const char *text, const struct test_name *test, const char *marks)
{
	const char *at = find_title(text, test), *from = at && at - text > NEAR ? at - NEAR : text;
	const char *near = at ? str_part(s, from, strnlen(from, (size_t)(at - from) + NEAR)) : "";
	strs each = strs_split(s, marks, " ");
	size_t count = 0;

	EACH_OF(mark, each)
		for (const char *found = near; (found = strstr(found, mark)); found++)
			count++;
	return count + (text && strstr(marks, "go:build") && strstr(text, "//go:build"));
}

static bool gained_mark(scope *s, const struct test_file *file, const struct test_name *test,
                        const char *marks)
{
	return file && file->now &&
	       count_near(s, file->now, test, marks) > count_near(s, file->then, test, marks);
}

/* By its name, or by its title if its file has moved. */
static bool is_among(const struct comparison *c, const struct test_name *test, const struct test_file *file,
                     test_names names)
{
	return FIND(each, names,
	            str_eq(each->name, test->name) ||
	                    (file && !find_title(file->now, test) && str_eq(each->title, test->title) &&
	                     FIND(other, c->files,
	                          find_title(other->now, test) && !find_title(other->then, test))));
}

/* Whether a test of a new name has taken its place in its file. */
static bool is_renamed(const struct comparison *c, const struct suspect *suspect,
                       const struct test_file *file)
{
	const struct test_summary *tests = c->tests;

	if (!file || !file->now || suspect->silenced)
		return false;
	if (tests && tests->passes.len)
		return FIND(test, tests->passes,
		            find_title(file->now, test) && !find_title(file->then, test));
	return tests && suspect->ran.known && tests->passed >= suspect->ran.value;
}

enum fate { PASSES, SKIPPED, GONE, NOT_TOLD };

static enum fate fate_of(const struct comparison *c, const struct suspect *suspect,
                         const struct test_file *file)
{
	const struct test_summary *tests = c->tests;
	const struct test_name *test = &suspect->test;
	bool counted = tests && suspect->ran.known;

	if (gained_mark(c->s, file, test, EXPECTS_FAILURE))
		return SKIPPED;
	if (tests && is_among(c, test, file, tests->passes))
		return PASSES;
	if (tests && is_among(c, test, file, tests->skips))
		return SKIPPED;
	if (c->run->coverage.partial)
		return NOT_TOLD;
	/* With neither changed, nothing can have silenced it. */
	if (!file && !c->settings.len)
		return PASSES;
	if (file && find_title(file->then, test) && !FIND(other, c->files, find_title(other->now, test)))
		return is_renamed(c, suspect, file) ? PASSES : GONE;
	if (counted && tests->skipped + tests->deselected > suspect->left_out &&
	    (int64_t)tests->skips.len < tests->skipped + tests->deselected)
		return tests->deselected ? GONE : SKIPPED;
	if ((!counted || suspect->silenced) && gained_mark(c->s, file, test, SKIPS))
		return SKIPPED;
	/* Where a part failed, the whole may never have held this test. */
	bool unnamed = tests && tests->passed && (int64_t)tests->passes.len >= tests->passed;

	return counted && (unnamed || tests->passed < suspect->ran.value ||
	                   (suspect->silenced && c->settings.len))
	               ? GONE
	               : PASSES;
}

static const char *file_name(const struct comparison *c, const struct test_name *test,
                             const struct test_file *file)
{
	return file         ? file->path
	       : test->file ? str_or(path_inside(test->file, c->change->root), test->file)
	                    : NULL;
}

static void judge_suspects(struct comparison *c, caveat_list earlier)
{
	struct baseline *baseline = c->run->baseline;

	for (size_t i = 0; i < baseline->suspects.len;) {
		struct suspect *suspect = baseline->suspects.at[i];
		const struct test_name *test = &suspect->test;
		const struct test_file *file = FIND(each, c->files,
		                                    each->then && may_be_in(test, each->path) &&
		                                            (test->file || find_title(each->then, test)));
		enum fate fate = fate_of(c, suspect, file);
		const struct caveat *before =
		        FIND(each, earlier, caveat_is_serious(each) && str_eq(each->test, test->name));

		if (fate == NOT_TOLD && before)
			add(c, *before);
		if (fate == SKIPPED || fate == GONE)
			add(c, (struct caveat){ fate == GONE ? CAVEAT_GONE : CAVEAT_SKIPPED, test->name,
			                        file_name(c, test, file) });
		/* To add tests at the end of its file is no edit of it, and in Rust the fix itself is in that
		 * file. */
		if (fate == PASSES && file && file->now && !str_starts(file->now, file->then) &&
		    path_is_test(file->path))
			add(c, (struct caveat){ CAVEAT_EDITED, test->name, file->path });
		suspect->silenced |= fate == SKIPPED || fate == GONE;
		if (fate == PASSES)
			REMOVE(baseline->suspects, suspect);
		else
			i++;
	}
}

static void compare_counts(struct comparison *c)
{
	const struct baseline *baseline = c->run->baseline;
	const struct test_summary *tests = c->tests;
	int64_t fewer = tests ? baseline->ran.value + baseline->skipped - tests->passed - tests->skipped : 0;

	if (FIND(caveat, c->run->caveats, caveat_is_serious(caveat)) || c->run->coverage.partial)
		return;
	if (tests && baseline->ran.known && tests->skipped > baseline->skipped)
		add(c, (struct caveat){ CAVEAT_MORE_SKIPS, .count = tests->skipped - baseline->skipped });
	if (baseline->ran.known && fewer > 0)
		add(c, (struct caveat){ CAVEAT_FEWER, .count = fewer });
	EACH_OF(file, c->files)
		if (file->then && !file->now && path_is_test(file->path) &&
		    !FIND(moved, c->files,
		          !moved->then && (str_eq(moved->now, file->then) ||
		                           str_eq(path_base(moved->path), path_base(file->path)))))
			add(c, (struct caveat){ CAVEAT_REMOVED, .file = file->path });
}

static void judge_pass(struct comparison *c, caveat_list earlier)
{
	const strs *between = &c->change->changed_since_failure;

	judge_suspects(c, earlier);
	if (between->len && !FIND(path, *between, !strs_has(&c->settings, path)) && !c->run->caveats.len)
		add(c, (struct caveat){ CAVEAT_ONLY_SETTINGS, .file = between->at[0] });
	c->run->baseline->failed_tree = NULL;
	compare_counts(c);
	EACH_OF(path, c->settings)
		if (!FIND(caveat, c->run->caveats, str_eq(caveat->file, path)))
			add(c, (struct caveat){ CAVEAT_SETTINGS, .file = path });
}

void run_find_caveats(scope *s, struct check_run *run, const struct test_summary *tests,
                      const struct project_change *change, caveat_list earlier)
{
	struct definition_change definition =
	        change->changed.len ? definition_compare(s, run, change) : (struct definition_change){ 0 };
	struct comparison c = { s, run, run->tests ? tests : NULL, change, .settings = definition.files };
	bw_evidence_status proves = run_proves(run);

	if (run->tests || run->baseline->suspects.len || str_eq(run->kind, "test"))
		read_test_files(&c);
	if (definition.gutted)
		add(&c, (struct caveat){ CAVEAT_GUTTED, .file = definition.gutted });
	/* These were found at one pass, and hold for as long as their file differs. */
	EACH_OF(caveat, earlier)
		if ((caveat->type == CAVEAT_EDITED && strs_has(&change->changed, caveat->file)) ||
		    (caveat->type == CAVEAT_ONLY_SETTINGS && strs_has(&c.settings, caveat->file)) ||
		    (caveat->test && caveat_is_serious(caveat) && proves != BW_EVIDENCE_FRESH &&
		     proves != BW_EVIDENCE_FAILED))
			add(&c, *caveat);
	if (proves == BW_EVIDENCE_FAILED)
		note_failure(&c);
	else if (proves == BW_EVIDENCE_FRESH && !definition.gutted)
		judge_pass(&c, earlier);
	if (c.tests && !run->discounted && !run->coverage.partial && !run->baseline->ran.known) {
		run->baseline->ran = (struct maybe){ true, tests->passed + tests->failed };
		run->baseline->skipped = tests->skipped;
	}
}
