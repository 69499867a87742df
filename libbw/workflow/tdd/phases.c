/* The phases of test-first work, from the runner's recorded runs and what changed between their trees. */
#include "workflow/tdd/tdd.h"

#include "workflow/core/objects.h"
#include "workflow/review/risk.h"

enum { RECORDS_READ = 3000, MOST_PHASES = 50 };

struct cycle {
	work *w;
	strs tests;
	const char *tree;       /* What the next run is compared with. */
	bool red;               /* A failing test waits for its code. */
	bool green;             /* This cycle has had its GREEN, so it may go on to refactor. */
	strs early;             /* Source that changed along with that test. Only a GREEN answers for it. */
	bool new_test;          /* That RED changed the tests, */
	const char *before_red; /* from those of this tree. */
	const json_t *red_run;  /* The run that failed. */
	json_t *runs, *exemptions;
	json_t *untested;  /* A set of paths. */
	const char *start; /* The tree from which `untested` counts. */
	const char *since; /* If set, the time from which `let_go` gathers. */
	json_t *let_go;    /* The set of paths that were still untested when their turn ended. */
};

struct difference {
	bool tests;
	strs source;
};

static bool is_source(scope *s, const char *path)
{
	return !is_documentation(s, path) && !str_ends(str_lower(s, path), ".md") &&
	       !str_starts(path, "docs/") && !str_starts(path, "openspec/") && !str_eq(path, BW_POLICY_PATH);
}

static int classify_changes(struct difference *out, const struct cycle *c, const char *from, const char *to)
{
	strs paths;
	int code = objects_changed(&paths, c->w, from, to);

	*out = (struct difference){ 0 };
	EACH(path, paths)
		if (work_covers(&c->tests, *path))
			out->tests = true;
		else if (is_source(c->w->s, *path))
			PUSH(c->w->s, out->source, *path);
	/* A pruned snapshot costs a phase, never a verdict. */
	return code == BW_ENOTFOUND ? 0 : code;
}

const char *run_counts(scope *s, const json_t *run)
{
	strs counts = { 0 };

	for (const char *const *key = LIST("passed", "failed", "skipped"); *key; key++)
		if (js_int(js_get(run, "tests"), *key))
			PUSH(s, counts,
			     str_fmt(s, "%lld %s", (long long)js_int(js_get(run, "tests"), *key), *key));
	if (js_is(run, "partial"))
		PUSH(s, counts, "only a part");
	return strs_join(s, &counts, ", ");
}

static bool selects_the_same(const json_t *run, const json_t *red)
{
	return json_equal(js_get(run, "args"), js_get(red, "args")) &&
	       js_says(run, "dir", js_str(red, "dir"));
}

/* A part of the tests answers for a RED if it is the part that failed, or names each test that did. */
static bool reruns_failures(scope *s, const json_t *run, const json_t *red)
{
	const json_t *failures = js_at(red, "tests.failures");
	strs args = js_strs(s, js_get(run, "args"));

	if (!js_is(run, "partial") || selects_the_same(run, red))
		return true;
	EACH_JSON(failure, failures) {
		const char *name = str_or(js_str(failure, "name"), "\n"), *home = js_str(failure, "file");

		if (!FIND(arg, args,
		          str_ends(arg, name) || str_ends(name, str_fmt(s, ":%s", arg)) ||
		                  str_ends(name, str_fmt(s, ".%s", arg)) ||
		                  (home && !FIND(other, args, str_among(other, "-k -t -m --grep")) &&
		                   path_inside(home, path_clean(s, arg)))))
			return false;
	}
	return json_array_size(failures);
}

/* A test that was skipped or deleted has not begun to pass. */
static bool passes_more(const json_t *run, const json_t *red)
{
	return !js_get(run, "tests") || !js_get(red, "tests") ||
	       (js_is(run, "partial") && !selects_the_same(run, red)) ||
	       js_int(js_get(run, "tests"), "passed") > js_int(js_get(red, "tests"), "passed");
}

static void add_phase(const struct cycle *c, const char *phase, const json_t *record)
{
	const json_t *run = js_get(record, "data");

	if (!record || js_says(json_array_get(c->runs, json_array_size(c->runs) - 1), "phase", phase))
		return;
	js_add(c->w->s, c->runs,
	       js_object(c->w->s, "phase:s at:s command:s tree:s tests:O", phase, js_str(record, "at"),
	                 str_or(js_str(run, "rerun"), js_str(run, "command")), js_str(run, "treeAfter"),
	                 js_get(run, "tests")));
	if (json_array_size(c->runs) > MOST_PHASES)
		json_array_remove(c->runs, 0);
}

/* With no record, the files as they are now are judged as if they had passed. */
static int on_pass(struct cycle *c, const char *tree, const json_t *record)
{
	struct difference since, kept = { .tests = true };
	const json_t *run = js_get(record, "data");

	if (c->red && !reruns_failures(c->w->s, run, c->red_run))
		return 0;
	TRY(classify_changes(&since, c, c->tree, tree));
	/* Taking the failing test away again is no GREEN. */
	if (c->red && c->new_test && since.tests)
		TRY(classify_changes(&kept, c, c->before_red, tree));
	if (c->red && since.source.len && kept.tests && passes_more(run, c->red_run)) {
		add_phase(c, "green", record);
		c->green = true;
		EACH(path, since.source) {
			json_object_del(c->untested, *path);
			json_object_del(c->let_go, *path);
		}
	} else if (c->green && !c->red && since.tests != !!since.source.len) {
		add_phase(c, since.tests ? "triangulate" : "refactor", record);
	} else {
		strs_add_all(c->w->s, &since.source, c->early.at);
		EACH(path, since.source)
			js_put(c->w->s, c->untested, *path, json_true());
	}
	c->red = false;
	c->early = (strs){ 0 };
	c->tree = tree;
	return 0;
}

/* Source that broke a test which used to pass is a regression, not a RED. */
static int on_failure(struct cycle *c, const char *tree, const json_t *record)
{
	struct difference since;

	TRY(classify_changes(&since, c, c->tree, tree));

	bool proves_test = since.source.len;

	/* Taking untested code out again, to see its test fail, is how that is put right. */
	EACH(path, since.source)
		proves_test &= js_is(c->untested, *path);
	if (c->red || (since.source.len && !since.tests && !proves_test))
		return 0;
	add_phase(c, "red", record);
	c->red = true;
	c->red_run = js_get(record, "data");
	c->early = since.source;
	c->new_test = since.tests;
	c->before_red = c->tree;
	c->tree = tree;
	return 0;
}

static int on_run(struct cycle *c, const json_t *record)
{
	const json_t *run = js_get(record, "data");
	const char *tree = js_str(run, "treeAfter");
	int64_t code = js_int(run, "exitCode");
	bool held = js_get(run, "scopeAfter")
	                    ? json_equal(js_get(run, "scopeBefore"), js_get(run, "scopeAfter"))
	                    : js_says(run, "treeBefore", tree);

	/* From 126 on, the runner could not start or was killed. */
	if (!tree || !held || json_is_false(js_get(run, "attributed")) || !js_get(run, "exitCode") ||
	    code >= 126 || js_str(run, "excluded"))
		return 0;
	if (js_int(js_get(run, "tests"), "failed"))
		return on_failure(c, tree, record);

	/* These sum up even tests that cannot be loaded, so with no summary the runner itself is at fault. */
	bool broken = js_is(run, "noSummary") && str_among(js_str(run, "tool"), "pytest unittest");

	return !code ? on_pass(c, tree, record) : broken ? 0 : on_failure(c, tree, record);
}

/* What is untested, not excused, and still differs in @p tree. */
static int find_untested(strs *out, const struct cycle *c, const char *tree)
{
	struct difference overall;

	TRY(classify_changes(&overall, c, c->start, tree));
	EACH(path, overall.source)
		if (js_get(c->untested, *path) && !json_array_size(c->exemptions))
			PUSH(c->w->s, *out, *path);
	return 0;
}

/* A RED may wait for the next turn, but neither an old GREEN nor an old exception excuses new code. */
static int start_afresh(struct cycle *c, const char *tree, const char *at)
{
	strs left = { 0 };

	if (c->since && strcmp(str_or(at, ""), c->since) >= 0)
		TRY(find_untested(&left, c, tree));
	EACH(path, left)
		js_put(c->w->s, c->let_go, *path, json_true());
	c->exemptions = js_array(c->w->s);
	c->untested = js_object(c->w->s, "");
	c->early = (strs){ 0 };
	c->green = false;
	c->start = tree;
	c->tree = c->red ? c->tree : tree;
	return 0;
}

static int apply_record(struct cycle *c, const json_t *record, const char *runner, const char *session)
{
	const json_t *data = js_get(record, "data");
	const char *type = js_str(record, "type");
	bool ours = !session || js_says(data, "session", session);

	if (str_eq(type, "task.proved"))
		c->green = false;
	if (!str_eq(str_or(js_str(data, "worktree"), ""), bw_repo_worktree(c->w->repo)))
		return 0;
	if (str_eq(type, "evidence.recorded") && js_says(data, "kind", runner))
		return on_run(c, record);
	if (str_eq(type, "tdd.exempted"))
		js_add(c->w->s, c->exemptions,
		       js_object(c->w->s, "why:s at:s", js_str(data, "why"), js_str(record, "at")));
	/* At a turn's end the person has been told of whatever was untested or excused. */
	if (str_among(type, "turn.ended session.started") && ours && js_str(data, "tree"))
		return start_afresh(c, js_str(data, "tree"), js_str(record, "at"));
	return 0;
}

static int derive_phases(struct cycle *c, const json_t *settings, const char *session, const char *tree,
                         strs *untested)
{
	json_t *records;

	TRY(objects_open(c->w));
	TRY(work_records(&records, c->w, NULL, RECORDS_READ));
	if (!tree)
		TRY(work_tree(&tree, c->w, NULL));
	if (work_tree(&c->start, c->w, "HEAD") < 0)
		c->start = NULL;
	c->tree = c->start;
	EACH_JSON(record, records)
		TRY(apply_record(c, record, js_str(settings, "runner"), session));
	TRY(on_pass(c, tree, NULL));
	return find_untested(untested, c, tree);
}

int tdd_status(json_t **out, work *w, const char *session, const char *tree, const char *since)
{
	scope *s = w->s;
	strs phases = { 0 }, untested = { 0 };

	TRY(tdd_settings(out, w));

	struct cycle c = { w,
		           js_strs(s, js_get(*out, "tests")),
		           .runs = js_array(s),
		           .exemptions = js_array(s),
		           .untested = js_object(s, ""),
		           .since = since,
		           .let_go = js_object(s, "") };

	if (!js_says(*out, "mode", "off") && derive_phases(&c, *out, session, tree, &untested) < 0)
		js_set(s, *out, "warning:s", str_fmt(s, "the phases cannot be worked out: %s", s->message));
	EACH_JSON(run, c.runs)
		PUSH(s, phases, js_str(run, "phase"));
	js_set(s, *out, "phases:l runs:o untested:l exemptions:o", &phases, c.runs, &untested, c.exemptions);
	if (since)
		js_put(s, *out, "letGo", c.let_go);
	return 0;
}

int bw_tdd_status(char **json, bw_repo *repo, bw_error **err)
{
	ANSWER(json, repo, err, tdd_status(&out, w, NULL, NULL, NULL));
}

static int record_exemption(json_t **out, work *w, const char *why)
{
	const char *worktree = bw_repo_worktree(w->repo);

	TRY(work_line(&why, w->s, why, "the reason"));
	TRY(work_record(w, "tdd.exempted",
	                js_object(w->s, "why:s worktree:S", why, *worktree ? worktree : NULL)));
	return tdd_status(out, w, NULL, NULL, NULL);
}

int bw_tdd_exempt(char **json, bw_repo *repo, const char *why, bw_error **err)
{
	ANSWER(json, repo, err, record_exemption(&out, w, why));
}
