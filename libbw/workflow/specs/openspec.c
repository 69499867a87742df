/* A change in OpenSpec's layout. Merging its specs is left to the real `openspec`. */
#include "base/child.h"
#include "base/clock.h"
#include "base/text.h"
#include "workflow/tasks/tasks.h"
#include "workflow/tdd/tdd.h"

#define TO_WRITE "TO-WRITE"
#define TDD_HEADING "## TDD Cycle Evidence"
#define TDD_END "<!-- bw sdd verify"
#define SIGNATURE "`bw sdd verify` wrote this"
#define REPORT "verify-report.md"

enum { LARGEST_ARTIFACT = 4 << 20 };

/* The first three are ready once no placeholder is left in them. */
static const struct artifact {
	const char *phase, *path, *first_text;
} artifacts[] = {
	{ "proposal", "proposal.md",
	  "## Why\n\n" TO_WRITE ": the problem that this change solves, for whom, and why it matters now.\n\n"
	  "## What Changes\n\n- " TO_WRITE ": one line for each change that a user would notice.\n\n"
	  "## Impact\n\n" TO_WRITE ": the code, interfaces and data that it touches.\n" },
	{ "specs", "specs/*/spec.md",
	  "## Purpose\n\n" TO_WRITE
	  ": what this capability is for, and who relies on it, in a sentence or two.\n\n"
	  "## ADDED Requirements\n\n### Requirement: " TO_WRITE " a short name\n"
	  "The system SHALL " TO_WRITE " do one thing that can be observed.\n\n#### Scenario: " TO_WRITE
	  " one case\n"
	  "- **WHEN** " TO_WRITE " something happens\n- **THEN** " TO_WRITE " this follows\n" },
	{ "design", "design.md",
	  "## Context\n\n" TO_WRITE ": how things work today.\n\n## Decisions\n\n" TO_WRITE
	  ": what was chosen, and over what.\n\n## Risks / Trade-offs\n\n" TO_WRITE
	  ": what could go wrong.\n" },
	{ "tasks", "tasks.md", "## 1. Tasks\n\n- [ ] 1.1 Meet every scenario of the specs\n" },
};

struct change {
	const char *name, *path, *dir;
};

static int name_change(struct change *out, work *w, const char *name)
{
	if (!name || work_name(w->s, name, "") < 0 ||
	    name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-")] || str_eq(name, "archive"))
		return fail(w->s, BW_EINVAL,
		            "\"%s\" cannot name a change: use lower-case words joined by "
		            "dashes, such as add-export",
		            text_brief(w->s, str_or(name, ""), 80));
	*out = (struct change){ name, str_fmt(w->s, CHANGES_DIR "/%s", name) };
	out->dir = path_join(w->s, w->root, out->path);
	return 0;
}

static const char *archived_at(work *w, const char *name)
{
	strs found = path_glob(w->s, w->root,
	                       str_fmt(w->s, CHANGES_DIR "/archive/*-[0-9][0-9]-[0-9][0-9]-%s", name));

	return path_is_dir(LAST(found)) ? path_inside(LAST(found), w->root) : NULL;
}

static bool is_written(scope *s, const struct change *change, const struct artifact *artifact)
{
	strs files = path_glob(s, change->dir, artifact->path);

	EACH(path, files) {
		buf text = { 0 };

		if (file_read(&text, s, *path, LARGEST_ARTIFACT) < 0 || !text.len ||
		    strstr(text.at, TO_WRITE))
			return false;
	}
	return true;
}

static strs unproved_tasks(scope *s, const json_t *state)
{
	strs ids = { 0 };

	EACH_JSON(task, js_get(state, "tasks"))
		if (!str_among(js_str(task, "proof"), PROVED))
			PUSH(s, ids,
			     str_fmt(s, "%s (%s)", js_str(task, "id"),
			             !js_is(task, "done")              ? "open"
			             : js_says(task, "proof", "stale") ? "stale"
			                                               : "no proof"));
	if (!ids.len && json_array_size(js_get(state, "tasks")) && !js_is(state, "complete"))
		PUSH(s, ids, "some of those too many to list");
	return ids;
}

static const char *result_line(scope *s, bool passed, const char *tree)
{
	return str_fmt(s, "Result: %s on tree %s", passed ? "PASS" : "FAIL", tree);
}

static int name_next(json_t *state, work *w, const struct change *change)
{
	scope *s = w->s;
	strs unproved = unproved_tasks(s, state);
	const char *next = "archive", *advice = str_fmt(s, "Run `bw sdd archive %s`.", change->name),
	           *tree = "";
	buf report = { 0 };

	if (!unproved.len)
		TRY(work_tree(&tree, w, NULL));
	if (file_read(&report, s, path_join(s, change->dir, REPORT), LARGEST_ARTIFACT) < 0 ||
	    !strstr(buf_text(&report), result_line(s, true, tree)))
		next = "verify", advice = str_fmt(s, "Run `bw sdd verify %s`.", change->name);
	if (unproved.len)
		next = "apply",
		advice = str_fmt(s, "Do %s. Run the checks, then `bw task done %s ID`.%s",
		                 text_some(s, &unproved), change->name,
		                 json_array_size(js_get(state, "scope"))
		                         ? ""
		                         : " To delegate it, first set a scope with " SET_SCOPE ".");
	for (size_t i = COUNT(artifacts); i--;) {
		const json_t *artifact = json_array_get(js_get(state, "artifacts"), i);

		if (!js_is(artifact, "ready"))
			next = artifacts[i].phase,
			advice = str_fmt(s, "Write %s, leaving no " TO_WRITE " in it.",
			                 js_str(artifact, "path"));
	}
	js_set(s, state, "next:s advice:s", next, advice);
	return 0;
}

int change_state(json_t **out, work *w, const json_t *report)
{
	scope *s = w->s;
	const char *path = path_parent(s, js_str(report, "path"));
	const struct change change = { js_str(report, "name"), path, path_join(s, w->root, path) };
	json_t *list = js_array(s);

	*out = js_object(s, "change:s path:s next:s advice:s artifacts:o", change.name, path, NULL, NULL,
	                 list);
	js_take(s, *out, report, "tasks scope complete");
	EACH_ROW(artifact, artifacts)
		js_add(s, list,
		       js_object(s, "phase:s path:s ready:b", artifact->phase,
		                 path_join(s, path, artifact->path),
		                 is_written(s, &change, artifact) &&
		                         (!str_eq(artifact->phase, "tasks") || js_int(report, "taskCount"))));
	return name_next(*out, w, &change);
}

/* The active one, or else the only one. */
static int default_change(const char **name, work *w)
{
	const struct document *active = document_active(w);
	documents all = documents_list(w);
	strs names = { 0 };

	EACH(doc, all)
		if (doc->of_change)
			PUSH(w->s, names, doc->name);
	*name = active && active->of_change ? active->name : names.len == 1 ? names.at[0] : NULL;
	return *name       ? 0
	       : names.len ? fail(w->s, BW_EINVAL, "several changes are open, so name one: %s",
	                          text_some(w->s, &names))
	                   : fail(w->s, BW_ENOTFOUND, "no change is open; `bw sdd new CHANGE` starts one");
}

static int state_of(json_t **out, struct change *change, work *w, const char *name)
{
	scope *s = w->s;
	json_t *report;

	if (!name)
		TRY(default_change(&name, w));
	TRY(name_change(change, w, name));
	if (!path_is_dir(change->dir)) {
		*out = js_object(s, "change:s path:s next:s advice:s artifacts:o tasks:o", name,
		                 archived_at(w, name), NULL, "It is archived.", js_array(s), js_array(s));
		return js_str(*out, "path")
		               ? 0
		               : fail(s, BW_ENOTFOUND, "there is no change %s; `bw sdd new %s` starts it",
		                      name, name);
	}
	struct document doc = { name, path_join(s, change->path, "tasks.md"), true };

	TRY(document_read(&doc, w));
	TRY(document_report(&report, w, &(struct proofs){ 0 }, &doc));
	return change_state(out, w, report);
}

int bw_sdd_status(char **json, bw_repo *repo, const char *change, bw_error **err)
{
	ANSWER(json, repo, err, state_of(&out, &(struct change){ 0 }, w, change));
}

static int write_text(scope *s, const char *dir, const char *name, const char *text)
{
	return work_write(s, path_join(s, dir, name), text, FILE_SHARED);
}

static int create_change(json_t **out, work *w, const char *name)
{
	scope *s = w->s;
	struct change change;

	TRY(name_change(&change, w, name));
	if (path_exists(change.dir))
		return fail(s, BW_EEXISTS, "%s exists; `bw sdd status %s` names its next phase", change.path,
		            name);
	TRY(work_record(w, "sdd.started", js_object(s, "change:s", name)));
	TRY(proofs_withdraw(w, path_join(s, change.path, "tasks.md")));
	if (!path_exists(path_join(s, w->root, openspec_config(w))))
		TRY(write_text(s, w->root, openspec_config(w), "schema: spec-driven\n"));
	TRY(dir_make(s, path_join(s, w->root, "openspec/specs"), 0777));
	TRY(write_text(s, change.dir, ".openspec.yaml",
	               str_fmt(s, "schema: spec-driven\ncreated: %.10s\n", clock_format(s, clock_now()))));
	EACH_ROW(artifact, artifacts)
		TRY(write_text(s, change.dir,
		               strchr(artifact->path, '*') ? str_fmt(s, "specs/%s/spec.md", name)
		                                           : artifact->path,
		               artifact->first_text));
	return state_of(out, &change, w, name);
}

int bw_sdd_new(char **json, bw_repo *repo, const char *change, bw_error **err)
{
	ANSWER(json, repo, err, create_change(&out, w, change));
}

/* One row of a table, from the space-separated @p keys of @p item. */
static void add_row(scope *s, buf *text, const json_t *item, const char *keys)
{
	strs names = strs_split(s, keys, " ");

	EACH(key, names)
		buf_fmt(s, text, "| %s ",
		        markdown_cell(
		                s, markdown_escape(s, text_brief(s, str_or(js_str(item, *key), ""), 300))));
	buf_str(s, text, "|\n");
}

/* When `bw sdd new` made the change; "" if something else did, which is before any time. */
static int started_at(const char **out, work *w, const char *name)
{
	json_t *records;

	*out = "";
	TRY(work_records(&records, w, "sdd.started", 0));
	EACH_JSON(record, records)
		if (js_says(js_get(record, "data"), "change", name))
			*out = str_or(js_str(record, "at"), "");
	return 0;
}

static int tdd_evidence(const char **out, work *w, const char *since, const json_t *tdd)
{
	scope *s = w->s;
	buf text = { 0 }, rows = { 0 };
	json_t *exemptions;
	strs let_go = { 0 };
	const char *path;
	json_t *value;

	TRY(work_records(&exemptions, w, "tdd.exempted", 0));
	buf_fmt(s, &text, TDD_HEADING "\n\nMode: %s. Source: %s. Runner: %s.\n", js_str(tdd, "mode"),
	        js_str(tdd, "source"), js_str(tdd, "runner"));
	EACH_JSON(run, js_get(tdd, "runs"))
		if (strcmp(str_or(js_str(run, "at"), ""), since) >= 0) {
			js_set(s, run, "counts:s", run_counts(s, run));
			add_row(s, &rows, run, "phase at command tree counts");
		}
	if (rows.len)
		buf_fmt(s, &text, "\n| Phase | Time | Command | Tree | Tests |\n|---|---|---|---|---|\n%s",
		        rows.at);
	EACH_JSON(record, exemptions)
		if (strcmp(str_or(js_str(record, "at"), ""), since) >= 0)
			buf_fmt(s, &text, "\nExempt: %s\n",
			        markdown_escape(s, str_or(js_str(js_get(record, "data"), "why"), "")));
	json_object_foreach(js_get(tdd, "letGo"), path, value)
		PUSH(s, let_go, path);
	if (let_go.len)
		buf_fmt(s, &text, "\nChanged in an earlier turn with no failing test first: %s\n",
		        markdown_escape(s, text_some(s, &let_go)));
	*out = text.at;
	return 0;
}

/* What follows the line with its end mark, or failing that the next heading. */
static const char *after_section(const char *start)
{
	const char *mark = strstr(start, TDD_END);

	if (!mark)
		return str_or(strstr(start, "\n#"), "");
	return str_or(str_after(strchr(mark, '\n'), "\n"), "");
}

/* The rest of apply-progress.md may be the agent's own notes. */
static int write_tdd_evidence(scope *s, const struct change *change, const char *section)
{
	buf old = { 0 };
	int code = file_read(&old, s, path_join(s, change->dir, "apply-progress.md"), LARGEST_ARTIFACT);

	TRY(code == BW_ENOTFOUND ? 0 : code);

	const char *text = buf_text(&old), *start = strstr(text, TDD_HEADING);

	return write_text(s, change->dir, "apply-progress.md",
	                  str_fmt(s, "%.*s%s%s\n" TDD_END " rewrites this section down to here. -->\n%s",
	                          (int)(start ? (size_t)(start - text) : old.len), text,
	                          start || !old.len ? "" : "\n", section, start ? after_section(start) : ""));
}

static int open_change(struct change *change, json_t **state, work *w, const char *name)
{
	TRY(state_of(state, change, w, name));
	return js_str(*state, "next") ? 0
	                              : fail(w->s, BW_EREFUSED, "%s is already archived, in %s", change->name,
	                                     js_str(*state, "path"));
}

static strs problems_of(scope *s, const json_t *state, const json_t *evidence, const json_t *tdd)
{
	strs problems = evidence_unmet(s, evidence), unproved = unproved_tasks(s, state);
	strs untested = js_strs(s, js_get(tdd, "untested"));

	if (!json_array_size(js_get(state, "tasks")))
		PUSH(s, problems, "it has no tasks");
	if (unproved.len)
		PUSH(s, problems, str_fmt(s, "open or unproved tasks: %s", text_some(s, &unproved)));
	if (untested.len && js_says(tdd, "mode", "strict"))
		PUSH(s, problems,
		     str_fmt(s, "%s changed with no failing test first", text_some(s, &untested)));
	return problems;
}

static int verify_change(json_t **out, work *w, const char *name)
{
	scope *s = w->s;
	json_t *evidence, *tdd;
	const char *cycles, *since;
	struct change change;
	buf text = { 0 }, old = { 0 };

	TRY(open_change(&change, out, w, name));
	name = change.name;
	if (file_read(&old, s, path_join(s, change.dir, REPORT), LARGEST_ARTIFACT) != BW_ENOTFOUND &&
	    old.len && !strstr(old.at, SIGNATURE))
		return fail(s, BW_EEXISTS,
		            "bw did not write %s/" REPORT
		            ", and would replace it. Move its text into apply-progress.md and remove it",
		            change.path);
	TRY(started_at(&since, w, name));
	TRY(work_evidence(&evidence, w, NULL, NULL));
	TRY(tdd_status(&tdd, w, NULL, js_str(evidence, "tree"), since));
	TRY(tdd_evidence(&cycles, w, since, tdd));

	strs problems = problems_of(s, *out, evidence, tdd);
	bool passed = !problems.len;

	buf_fmt(s, &text, "# Verification of %s\n\n" SIGNATURE " from the ledger at %s.\n\n%s\n\n", name,
	        clock_format(s, clock_now()), result_line(s, passed, js_str(evidence, "tree")));
	EACH(problem, problems)
		buf_fmt(s, &text, "- %s\n", markdown_escape(s, text_brief(s, *problem, 300)));
	buf_fmt(s, &text,
	        "%s## Checks\n\n| Check | Status | Command | Time | Tests | Caveats "
	        "|\n|---|---|---|---|---|---|\n",
	        passed ? "" : "\n");
	EACH_JSON(result, js_get(evidence, "results")) {
		strs caveats = { 0 };

		EACH_JSON(caveat, js_get(result, "caveats"))
			PUSH(s, caveats, str_or(js_str(caveat, "text"), ""));
		js_take(s, result, js_get(result, "evidence"), "command at");
		js_set(s, result, "counts:s caveats:s", run_counts(s, js_get(result, "evidence")),
		       strs_join(s, &caveats, "; "));
		add_row(s, &text, result, "kind status command at counts caveats");
	}
	buf_str(s, &text, "\n## Tasks\n\n| ID | Task | Proof | Note |\n|---|---|---|---|\n");
	EACH_JSON(task, js_get(*out, "tasks"))
		add_row(s, &text, task, "id text proof note");
	buf_fmt(s, &text, "\n%s", cycles);
	TRY(write_text(s, change.dir, REPORT, text.at));
	TRY(write_tdd_evidence(s, &change, cycles));
	TRY(state_of(out, &change, w, name));
	js_set(s, *out, "passed:b problems:l report:s", passed, &problems, path_join(s, change.path, REPORT));
	return 0;
}

int bw_sdd_verify(char **json, bw_repo *repo, const char *change, bw_error **err)
{
	ANSWER(json, repo, err, verify_change(&out, w, change));
}

static bool is_ready(const json_t *state, const char *phase)
{
	EACH_JSON(artifact, js_get(state, "artifacts"))
		if (js_says(artifact, "phase", phase))
			return js_is(artifact, "ready");
	return false;
}

static int archive_change(json_t **out, work *w, const char *name)
{
	scope *s = w->s;
	json_t *evidence, *tdd;
	struct change change;

	TRY(open_change(&change, out, w, name));
	name = change.name;

	strs unproved = unproved_tasks(s, *out);
	const char *local = path_join(s, w->root, "node_modules/.bin/openspec");
	struct child openspec = { LIST(path_exists(local) ? local : "openspec", "archive", name, "--yes"),
		                  w->root, LIST("OPENSPEC_TELEMETRY=0", "DO_NOT_TRACK=1", "NO_COLOR=1"),
		                  .timeout_ms = 2 * MINUTE };

	if (unproved.len)
		return fail(s, BW_EREFUSED,
		            "%s has open or unproved tasks: %s. Run the checks, then `bw task done %s ID`",
		            name, text_some(s, &unproved), name);
	if (!json_array_size(js_get(*out, "tasks")) || !is_ready(*out, "proposal") ||
	    !is_ready(*out, "specs"))
		return fail(s, BW_EREFUSED,
		            "%s needs its proposal, its specs and at least one task first. %s", name,
		            js_str(*out, "advice"));
	TRY(work_evidence(&evidence, w, NULL, NULL));
	TRY(tdd_status(&tdd, w, NULL, js_str(evidence, "tree"), NULL));

	strs problems = problems_of(s, *out, evidence, tdd);

	if (problems.len)
		return fail(s, BW_EREFUSED, "%s does not pass verification: %s", name,
		            strs_join(s, &problems, "; "));
	if (!path_finds_program(s, w->root, openspec.argv[0]))
		return fail(s, BW_EPROGRAM,
		            "merging the specs is the work of `openspec`, which is not installed. Install it "
		            "with `npm install -g @fission-ai/openspec`, then run this again");
	TRY(child_run(s, &openspec));
	if (openspec.status || path_exists(change.dir))
		return fail(s, BW_EPROGRAM, "openspec did not archive %s: %s", name,
		            str_clip(s,
		                     str_trim(s, str_fmt(s, "%s%s", buf_text(&openspec.out),
		                                         buf_text(&openspec.err))),
		                     1500));
	return state_of(out, &change, w, name);
}

int bw_sdd_archive(char **json, bw_repo *repo, const char *change, bw_error **err)
{
	ANSWER(json, repo, err, archive_change(&out, w, change));
}
