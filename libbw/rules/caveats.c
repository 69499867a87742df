#include "rules/caveats.h"

#include "base/path.h"
#include "project/test_paths.h"
#include "rules/fresh.h"

#include <ctype.h>

enum { MOST_SUSPECTS = 20, MOST_FILES = 40, MOST_CAVEATS = 24, NEAR = 240 };

/* What a runner reports as a pass, and what one that prints no counts does not report at all. */
#define EXPECTS_FAILURE ".fails( .failing( should_panic xfail expectedFailure"
#define SKIPS ".Skip( .Skipf( .SkipNow( .skip .todo skipTest( #[ignore @Disabled @Ignore xit("
/* These reach a test from anywhere in its file. */
#define SKIPS_FILE "pytestmark allow_module_level importorskip( describe.skip .only( //go:build"
/* How runners know a test file by its name, and the names that Go leaves to other systems. */
#define FILE_MARKS "test_ _test. .test. .spec. _spec. Test. Tests."
#define OTHER_SYSTEMS                                                                                        \
	"_windows_test.go _plan9_test.go _js_test.go _wasm_test.go _android_test.go _ios_test.go"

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

static bool is_word_letter(char letter)
{
	return isalnum((unsigned char)letter) || letter == '_';
}

static const char *line_start(const char *text, const char *at)
{
	while (at > text && at[-1] != '\n')
		at--;
	return at;
}

/* Only a comment that starts its line is known for one: later on, the same marks may be in a string. */
static const char *past_comment(const char *code)
{
	const char *end = str_starts(code, "/*") ? strstr(code + 2, "*/") : NULL;

	if (end)
		return end + 2;
	return str_starts(code, "//") || (*code == '#' && code[1] != '[') ? code + strcspn(code, "\n") : code;
}

/* Where @p text names the test, as a whole word and not in a comment. */
static const char *find_title(const char *text, const struct test_name *test)
{
	const char *title = str_or(test->title, str_or(test->name, ""));
	size_t len = strlen(title);

	if (!text || !len || !strstr(text, title))
		return NULL;
	for (const char *at = text, *end; *at; at = end + (*end == '\n')) {
		at = past_comment(at + strspn(at, " \t"));
		end = at + strcspn(at, "\n");
		for (; (at = memmem(at, (size_t)(end - at), title, len)); at++)
			if ((at == text || !is_word_letter(at[-1])) && !is_word_letter(at[len]))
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

static bool holds_failure(const struct comparison *c, const char *path)
{
	return FIND(suspect, c->run->baseline->suspects,
	            suspect->test.file && may_be_in(&suspect->test, path)) ||
	       (c->tests && FIND(test, c->tests->failures, test->file && may_be_in(test, path)));
}

/* Rust keeps tests beside the code. However many have changed, the file of a failure is read. */
static void read_test_files(struct comparison *c)
{
	const struct project_change *change = c->change;

	EACH_OF(path, change->changed) {
		const char *file = path_join(c->s, change->root, path);

		if ((path_is_test(path) || str_ends(path, ".rs")) &&
		    (c->files.len < MOST_FILES || holds_failure(c, path)))
			PUSH(c->s, c->files,
			     COPY(c->s,
			          (struct test_file){ path, change->then->read(c->s, file, change->then->arg),
			                              change->now->read(c->s, file, change->now->arg) }));
	}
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

	baseline->failed_tree = c->run->after.tree;
	if (!tests || !tests->failures.len)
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
	if (!baseline->suspects.len)
		baseline->failed_tree = NULL;
}

/* The lines of a test: those above its title as far as a gap or a block's end, and those indented below. */
static const char *source_of(scope *s, const char *text, const struct test_name *test)
{
	const char *at = find_title(text, test);

	if (!at)
		return "";
	const char *from = line_start(text, at), *end = at + strcspn(at, "\n");
	size_t indent = strspn(from, " \t");

	while (from > text && at - from < NEAR) {
		const char *above = line_start(text, from - 1);

		if (strchr("}\r\n", above[strspn(above, " \t")]))
			break;
		from = above;
	}
	while (*end && (strspn(end + 1, " \t") > indent || strchr("\r\n", end[1 + strspn(end + 1, " \t")])))
		end += 1 + strcspn(end + 1, "\n");
	return str_part(s, from, (size_t)(end - from));
}

static size_t count_of(const char *text, const char *word)
{
	size_t count = 0;

	for (; text && *word && (text = strstr(text, word)); text++)
		count++;
	return count;
}

static bool gained(scope *s, const char *then, const char *now, const char *marks)
{
	strs each = strs_split(s, marks, " ");

	return FIND(mark, each, count_of(now, mark) > count_of(then, mark));
}

static bool gained_mark(scope *s, const struct test_file *file, const struct test_name *test,
                        const char *marks)
{
	return file && gained(s, source_of(s, file->then, test), source_of(s, file->now, test), marks);
}

/* Whether a runner that found tests under the first name would pass the second by. */
static bool hides_file(scope *s, const char *path, const char *moved)
{
	const char *then = path_base(path), *now = path_base(moved);

	return !str_eq(then, now) &&
	       (str_starts(now, then) || strchr("_.", *now) || gained(s, then, now, OTHER_SYSTEMS) ||
	        (gained(s, "", then, FILE_MARKS) && !gained(s, "", now, FILE_MARKS)));
}

static bool is_still_written(const struct comparison *c, const struct test_name *test,
                             const struct test_file *file)
{
	return FIND(other, c->files,
	            find_title(other->now, test) && !hides_file(c->s, file->path, other->path));
}

static bool newly_named_in(const struct comparison *c, const char *path, const struct test_name *test)
{
	const char *file = path_join(c->s, c->change->root, path);
	const char *then = c->change->then->read(c->s, file, c->change->then->arg);
	const char *now = c->change->now->read(c->s, file, c->change->now->arg);
	const char *name = test->file ? path_base(test->file) : "";

	return (count_of(now, name) && !count_of(then, name)) ||
	       (find_title(now, test) && !find_title(then, test) && strpbrk(str_or(test->title, ""), "_ "));
}

/* Go says "ok" of a package whose TestMain hands its tests to nothing. */
static bool has_idle_main(const char *text)
{
	static const char head[] = "func TestMain(m *testing.M)";
	const char *body = text ? str_after(strstr(text, head), head) : NULL;

	return body && !strstr(body, "m.Run") && !strstr(body, "(m") && !strstr(body, " m)") &&
	       !strstr(body, " m,");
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

/* Whether a line that is new in the file defines a test in the words that defined this one. */
static bool has_successor(scope *s, const struct test_file *file, const struct test_name *test)
{
	const char *at = find_title(file->then, test), *from = line_start(file->then, at);
	strs lines = strs_split(s, file->now, "\n");

	from += strspn(from, " \t");
	/* Where a name marks a test, as `test_add` does, the new one needs that mark too. */
	const char *opening = str_part(
	        s, from, (size_t)(at - from) + (str_among_n(at, strnlen(at, 4), "test Test") ? 4 : 0));

	return FIND(line, lines,
	            str_starts(line + strspn(line, " \t"), opening) && !strstr(file->then, line));
}

/* Whether a test of a new name has taken its place in its file. */
static bool is_renamed(const struct comparison *c, const struct suspect *suspect,
                       const struct test_file *file)
{
	const struct test_summary *tests = c->tests;

	if (!file->now || suspect->silenced ||
	    (tests && suspect->ran.known && tests->passed < suspect->ran.value))
		return false;
	if (tests && tests->passes.len)
		return FIND(test, tests->passes,
		            find_title(file->now, test) && !find_title(file->then, test));
	return has_successor(c->s, file, &suspect->test) && !gained(c->s, file->then, file->now, SKIPS);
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
	if (!tests && FIND(other, c->files, has_idle_main(other->now) && !has_idle_main(other->then)))
		return GONE;
	/* With neither changed, nothing can have silenced it. */
	if (!file && !c->settings.len)
		return PASSES;
	if (file && find_title(file->then, test) && !is_still_written(c, test, file))
		return is_renamed(c, suspect, file) ? PASSES : GONE;
	if (counted && tests->skipped + tests->deselected > suspect->left_out &&
	    (int64_t)tests->skips.len < tests->skipped + tests->deselected)
		return tests->deselected ? GONE : SKIPPED;
	if ((!counted || suspect->silenced) && (!tests || tests->skipped) && file &&
	    (gained_mark(c->s, file, test, SKIPS) || gained(c->s, file->then, file->now, SKIPS_FILE)))
		return SKIPPED;
	/* New tests can make up the counts, and a part that failed gives none to compare. */
	if (FIND(path, c->settings, newly_named_in(c, path, test)) ||
	    (!counted && tests && tests->deselected && c->settings.len))
		return GONE;
	bool unnamed = tests && tests->passed && (int64_t)tests->passes.len >= tests->passed;

	/* Where a part failed, the whole may never have held this test, unless it holds its neighbours. */
	if (unnamed && file && FIND(other, tests->passes, find_title(file->now, other)))
		return GONE;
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

	/* The counts speak for a failure with a name, so this is for a pass that has none. */
	bool blind = !c->run->baseline->suspects.len || !c->tests;

	judge_suspects(c, earlier);
	if (blind && between->len && !FIND(path, *between, !strs_has(&c->settings, path)) &&
	    !FIND(caveat, c->run->caveats, caveat_is_serious(caveat)))
		add(c, (struct caveat){ CAVEAT_ONLY_SETTINGS, .file = between->at[0] });
	if (!c->run->coverage.partial)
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
