/* The commands on task documents. */
#include "workflow/tasks/tasks.h"

#include "base/clock.h"
#include "base/mask.h"
#include "base/text.h"
#include "workflow/tdd/tdd.h"

static int lock_documents(file **held, work *w)
{
	return work_lock(held, w->s, w->state, "tasks.flock");
}

static int open_locked(struct document **out, work *w, const char *name)
{
	TRY(lock_documents(NULL, w));
	return document_open(out, w, name);
}

static int save_and_report(json_t **out, work *w, const struct document *doc)
{
	TRY(document_save(w, doc));
	mirror_save(w, doc);
	return document_report(out, w, &(struct proofs){ 0 }, doc);
}

static int update_progress_and_save(json_t **out, work *w, struct document *doc)
{
	edit_progress(w->s, doc);
	return save_and_report(out, w, doc);
}

static const char *today(scope *s)
{
	return str_part(s, clock_format(s, clock_now()), strlen("YYYY-MM-DD"));
}

struct plan_change {
	work *w;
	struct document *doc;
	strs summary;
	json_t *reopened;
};

static int clean_path(const char **out, work *w, const char *given)
{
	TRY(work_line(out, w->s, given, "a path"));
	*out = path_clean(w->s, *out);
	*out = **out == '/' ? str_or(path_inside(*out, w->root), *out) : *out;
	return 0;
}

static bool states(const struct plan_change *r, enum part part, const char *path)
{
	strs paths = document_paths(r->w, r->doc, part);

	return strs_has(&paths, path);
}

static void unstate(struct plan_change *r, enum part part, const char *path)
{
	while (states(r, part, path))
		edit_remove_path(r->w->s, r->doc, part, path);
}

/* Put each path into @p part, and out of the other list. With PART_OTHER it leaves both. */
static int place_paths(struct plan_change *r, enum part part, const char *const *paths, const char *deed)
{
	scope *s = r->w->s;
	const char *path;

	for (; paths && *paths; paths++) {
		TRY(clean_path(&path, r->w, *paths));
		if (!part && !states(r, PART_SCOPE, path) && !states(r, PART_EXCLUDED, path))
			return fail(s, BW_ENOTFOUND,
			            "%s does not list %s; `bw task scope` shows what it does", r->doc->path,
			            path);
		if (part != PART_SCOPE)
			unstate(r, PART_SCOPE, path);
		if (part != PART_EXCLUDED)
			unstate(r, PART_EXCLUDED, path);
		if (part && !states(r, part, path))
			edit_append(s, r->doc, part, str_fmt(s, "`%s`", path));
		if (part && !states(r, part, path))
			return fail(s, BW_EINVAL,
			            "%s cannot be a scope: give a file, folder or glob inside the "
			            "worktree, and not the whole of it",
			            path);
		PUSH(s, r->summary, str_fmt(s, "%s %s", deed, path));
	}
	return 0;
}

static int add_items(struct plan_change *r, enum part part, const char *const *texts, const char *what)
{
	scope *s = r->w->s;
	size_t stated = r->doc->outline.sections[PART_SCOPE].paths.len;
	const char *text;

	for (; texts && *texts; texts++) {
		TRY(work_line(&text, s, *texts, what));
		edit_append(s, r->doc, part, markdown_escape(s, text));
		if (r->doc->outline.sections[PART_SCOPE].paths.len != stated)
			return fail(s, BW_EINVAL,
			            "%s would be read as a path in the scope; write %s as a sentence", text,
			            what);
		PUSH(s, r->summary, str_fmt(s, "added %s", what));
	}
	return 0;
}

static int replace_section(struct plan_change *r, enum part part, const char *text, const char *what)
{
	scope *s = r->w->s;
	const char *before = r->doc->outline.sections[part].text;

	if (!text)
		return 0;
	TRY(work_line(&text, s, text, what));
	if (part != PART_NEXT && before && *before)
		PUSH(s, r->summary,
		     str_fmt(s, "%s was: %s", part == PART_OBJECTIVE ? "the objective" : what, before));
	edit_replace(s, r->doc, part, markdown_escape(s, text));
	return 0;
}

static int reopen_or_drop(scope *s, struct plan_change *r, const char *const *ids, enum task_status status)
{
	const struct task *task;

	for (; ids && *ids; ids++) {
		TRY(document_task(&task, s, r->doc, *ids));
		if (status == DROPPED && task->mark.status == DONE)
			return fail(
			        s, BW_EREFUSED,
			        "%s is finished, and finished work is kept; reopen it first if it must go",
			        task->id);
		if (status == OPEN)
			js_add(s, r->reopened, task_record(s, r->doc, task));
		PUSH(s, r->summary, str_fmt(s, "%s %s", status == OPEN ? "reopened" : "dropped", task->id));
		TRY(edit_mark(s, r->doc, task->id, status));
	}
	return 0;
}

static int apply_edits(struct plan_change *r, const bw_task_edit *edit)
{
	scope *s = r->w->s;
	strs former = document_paths(r->w, edit->replace_scope ? r->doc : NULL, PART_SCOPE);
	const char *text, *id;

	TRY(reopen_or_drop(s, r, edit->reopen, OPEN));
	TRY(reopen_or_drop(s, r, edit->drop, DROPPED));
	for (const char *const *each = edit->add; each && *each; each++) {
		TRY(work_line(&text, s, *each, "a task"));
		TRY(edit_add(&id, s, r->doc, text));
		PUSH(s, r->summary, str_fmt(s, "added %s", id));
	}
	TRY(place_paths(r, PART_OTHER, former.at, "unlisted"));
	TRY(place_paths(r, PART_OTHER, edit->unlist, "unlisted"));
	TRY(place_paths(r, PART_SCOPE, edit->scope, "put in scope"));
	TRY(place_paths(r, PART_EXCLUDED, edit->exclude, "put out of scope"));
	TRY(add_items(r, r->doc->outline.sections[PART_CONSTRAINTS].found ? PART_CONSTRAINTS : PART_SCOPE,
	              edit->constraints, "a constraint"));
	TRY(add_items(r, PART_ACCEPTANCE, edit->acceptance, "a criterion"));
	TRY(replace_section(r, PART_PROBLEM, edit->problem, "the problem"));
	/* First, so that a next step that was asked for has the last word. */
	edit_progress(s, r->doc);
	TRY(replace_section(r, PART_NEXT, edit->next_step, "the next step"));
	return replace_section(r, PART_OBJECTIVE, edit->goal, "the goal");
}

static int create_document(json_t **out, work *w, const char *name, const bw_task_edit *given)
{
	scope *s = w->s;
	bw_task_edit edit;
	const char *goal;

	TRY(scope_read_sized(s, &edit, sizeof(edit), given));
	TRY(work_name(s, name, "a task document"));
	TRY(work_line(&goal, s, edit.goal, "the goal"));
	TRY(lock_documents(NULL, w));

	/* Names that differ only in letter case are one file on some systems. */
	const struct document *namesake = document_named(w, name);
	struct document doc = { name, str_fmt(s, TASKS_DIR "/%s.md", name) };
	const char *text = edit_first(s, name, goal);

	if (namesake || path_exists(path_join(s, w->root, doc.path)))
		return fail(s, BW_EEXISTS, "%s exists; `bw task resume %s` picks it up",
		            (namesake ? namesake : &doc)->path, name);
	outline_read(&doc.outline, s, text, strlen(text), false);
	edit.goal = NULL;
	TRY(apply_edits(&(struct plan_change){ w, &doc, .reopened = js_array(s) }, &edit));
	TRY(proofs_withdraw(w, doc.path));
	return save_and_report(out, w, &doc);
}

int bw_task_start(char **json, bw_repo *repo, const char *name, const bw_task_edit *edit, bw_error **err)
{
	ANSWER(json, repo, err, create_document(&out, w, name, edit));
}

int bw_task_new(char **json, bw_repo *repo, const char *name, const char *goal, const char *const *paths,
                bw_error **err)
{
	return bw_task_start(json, repo, name,
	                     &(bw_task_edit){ sizeof(bw_task_edit), .goal = goal, .scope = paths }, err);
}

static int add_task(json_t **out, work *w, const char *name, const char *text)
{
	struct document *doc;
	const char *id;

	TRY(work_line(&text, w->s, text, "a task"));
	if (!name && document_named(w, text))
		return fail(w->s, BW_EINVAL, "%s is a task document; give the task's text after its name",
		            text);
	TRY(open_locked(&doc, w, name));
	TRY(edit_add(&id, w->s, doc, text));
	TRY(update_progress_and_save(out, w, doc));
	js_set(w->s, *out, "id:s", id);
	return 0;
}

int bw_task_add(char **json, bw_repo *repo, const char *name, const char *text, bw_error **err)
{
	ANSWER(json, repo, err, add_task(&out, w, name, text));
}

static int show_document(json_t **out, work *w, const char *name)
{
	struct document *doc;

	TRY(document_open(&doc, w, name));
	return document_report(out, w, &(struct proofs){ 0 }, doc);
}

int bw_task_show(char **json, bw_repo *repo, const char *name, bw_error **err)
{
	ANSWER(json, repo, err, show_document(&out, w, name));
}

/* With @p sync, only those that have a mirror, which is saved first. */
static int list_documents(json_t **out, work *w, const char *only, bool sync)
{
	scope *s = w->s;
	documents all = documents_list(w);
	const struct document *active = only ? NULL : document_active(w);
	struct proofs proofs = { 0 };
	json_t *list = js_array(s), *report;
	file *held;

	*out = js_object(s, "active:s documents:o", active ? active->name : NULL, list);
	scope_release(s, active ? active->outline.memory : NULL);
	if (only) {
		TRY(document_open(&all.at, w, only));
		if (all.at->of_change)
			return fail(s, BW_EREFUSED, "only the documents in " TASKS_DIR " are mirrored");
		all.len = 1;
	}
	/* One at a time, so that a slow Engram does not keep every edit waiting. */
	for (size_t i = 0; sync && i < all.len; i++, scope_release(s, held)) {
		TRY(lock_documents(&held, w));
		if (document_read(&all.at[i], w) == 0)
			mirror_save(w, &all.at[i]);
	}
	EACH(doc, all) {
		if (sync && doc->of_change)
			continue;
		if (document_read(doc, w) < 0)
			report = js_object(s, "name:s path:s error:s", doc->name, doc->path, s->message);
		else
			TRY(document_report(&report, w, &proofs, doc));
		js_add(s, list, report);
		scope_release(s, doc->outline.memory);
	}
	return 0;
}

int bw_task_list(char **json, bw_repo *repo, bw_error **err)
{
	ANSWER(json, repo, err, list_documents(&out, w, NULL, false));
}

int bw_task_sync(char **json, bw_repo *repo, const char *name, bw_error **err)
{
	ANSWER(json, repo, err, list_documents(&out, w, name, true));
}

/* The phases since another task was last proved. */
static int add_phases(json_t *record, work *w)
{
	const char *since = "";
	json_t *proved, *tdd;
	strs phases = { 0 };

	TRY(work_records(&proved, w, "task.proved", 0));
	TRY(tdd_status(&tdd, w, NULL, js_str(record, "tree"), NULL));
	EACH_JSON(earlier, proved)
		if (!js_says(js_get(earlier, "data"), "task", js_str(record, "task")))
			since = str_or(js_str(earlier, "at"), "");
	EACH_JSON(run, js_get(tdd, "runs"))
		if (strcmp(str_or(js_str(run, "at"), ""), since) > 0)
			PUSH(w->s, phases, js_str(run, "phase"));
	js_set(w->s, record, "phases:O", phases.len ? js_list(w->s, &phases) : NULL);
	return 0;
}

/* The required checks; where the policy requires none, whichever have passed on these files. */
static int add_proof(json_t *record, work *w, const char *id)
{
	scope *s = w->s;
	json_t *evidence, *policy;
	strs kinds = { 0 };

	TRY(work_evidence(&evidence, w, NULL, NULL));

	strs unmet = evidence_unmet(s, evidence);

	if (unmet.len)
		return fail(s, BW_EREFUSED,
		            "%s is not proved: %s. If no check can cover it, say why with --manual", id,
		            strs_join(s, &unmet, "; "));
	if (!json_array_size(js_get(evidence, "results"))) {
		TRY(work_policy(&policy, w));
		EACH_JSON(check, js_get(policy, "checks"))
			PUSH(s, kinds, js_str(check, "kind"));
		TRY(work_evidence(&evidence, w, kinds.at, NULL));
	}
	js_set(s, record, "checks:o tree:s", evidence_passes(s, evidence), js_str(evidence, "tree"));
	return json_array_size(js_get(record, "checks"))
	               ? add_phases(record, w)
	               : fail(s, BW_EREFUSED,
	                      "%s is not proved: the policy requires no check, and none has passed on these "
	                      "files. Run one, or say with --manual why none can cover it",
	                      id);
}

static const char *evidence_line(scope *s, const json_t *record)
{
	strs passes = { 0 }, phases = js_strs(s, js_get(record, "phases"));
	buf remarks = { 0 };

	if (js_str(record, "manual"))
		return str_fmt(s, "%s (%s): manual. %s", js_str(record, "id"), today(s),
		               markdown_escape(s, js_str(record, "manual")));
	if (phases.len)
		buf_fmt(s, &remarks, ". TDD: %s", strs_join(s, &phases, ", "));
	EACH_JSON(check, js_get(record, "checks")) {
		const char *command = text_brief(s, str_or(js_str(check, "command"), ""), 300),
		           *counts = run_counts(s, check);

		PUSH(s, passes,
		     str_fmt(s, *counts ? "%s (%s)" : "%s%s",
		             strchr(command, '`') ? markdown_escape(s, command) : str_fmt(s, "`%s`", command),
		             counts));
		EACH_JSON(caveat, js_get(check, "caveats"))
			buf_fmt(s, &remarks, ". %s: %s",
			        js_is(caveat, "serious") ? "Serious caveat" : "Caveat",
			        markdown_escape(s, text_brief(s, str_or(js_str(caveat, "text"), ""), 300)));
	}
	return str_fmt(s, "%s (%s): %s passed on tree %s%s", js_str(record, "id"), today(s),
	               strs_join(s, &passes, ", "), js_str(record, "tree"), buf_text(&remarks));
}

static int finish_task(json_t **out, work *w, const char *name, const char *id, const char *manual)
{
	scope *s = w->s;
	const struct task *task;
	struct document *doc;

	if (manual)
		TRY(work_line(&manual, s, mask_text(s, manual), "the reason"));
	TRY(open_locked(&doc, w, name));
	TRY(edit_mark(s, doc, str_or(id, ""), DONE));
	TRY(document_task(&task, s, doc, id));

	json_t *record = task_record(s, doc, task);

	if (manual)
		js_set(s, record, "manual:s", manual);
	else
		TRY(add_proof(record, w, task->id));

	const char *line = evidence_line(s, record);

	if (!doc->of_change && !strstr(doc->outline.md.bytes, line))
		edit_append(s, doc, PART_EVIDENCE, line);
	/* The proof comes first: one without its tick is harmless, a tick without its proof is not. */
	TRY(work_record(w, "task.proved", record));
	TRY(update_progress_and_save(out, w, doc));
	js_take(s, *out, record, "id");
	return 0;
}

int bw_task_done(char **json, bw_repo *repo, const char *name, const char *id, const char *manual,
                 bw_error **err)
{
	ANSWER(json, repo, err, finish_task(&out, w, name, id, manual));
}

static int change_plan(json_t **out, work *w, const char *name, const bw_task_edit *given)
{
	scope *s = w->s;
	struct plan_change r = { w, .reopened = js_array(s) };
	bw_task_edit edit;
	const char *why;

	TRY(scope_read_sized(s, &edit, sizeof(edit), given));
	TRY(work_line(&why, s, mask_text(s, str_or(edit.why, "")), "the reason"));
	TRY(open_locked(&r.doc, w, name));
	TRY(apply_edits(&r, &edit));

	const char *summary = r.summary.len ? str_fmt(s, " (%s)", strs_join(s, &r.summary, "; ")) : "";

	edit_append(s, r.doc, PART_CHANGES,
	            markdown_escape(s, str_fmt(s, "%s: %s%s", today(s), why, summary)));
	EACH_JSON(record, r.reopened)
		TRY(work_record(w, "task.reopened", record));
	TRY(work_record(w, "task.changed",
	                js_object(s, "path:s why:s edits:l", r.doc->path, why, &r.summary)));
	return save_and_report(out, w, r.doc);
}

int bw_task_change(char **json, bw_repo *repo, const char *name, const bw_task_edit *edit, bw_error **err)
{
	ANSWER(json, repo, err, change_plan(&out, w, name, edit));
}
