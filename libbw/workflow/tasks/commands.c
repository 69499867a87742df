/* The commands on task documents. */
#include "workflow/tasks/tasks.h"

#include "base/clock.h"
#include "base/mask.h"
#include "base/text.h"

static int lock_documents(file **held, work *w)
{
	return work_lock(held, w->s, w->state, "tasks.flock");
}

static int open_locked(struct document **out, work *w, const char *name)
{
	TRY(document_open(out, w, name));
	TRY(lock_documents(NULL, w));
	return document_read(out, w, (*out)->name, (*out)->of_change);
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

static int widen_scope(work *w, struct document *doc, const char *const *paths)
{
	scope *s = w->s;
	const char *path;

	for (; paths && *paths; paths++) {
		TRY(work_line(&path, s, *paths, "a path"));
		path = path_clean(s, path);
		path = *path == '/' ? str_or(path_inside(path, w->root), path) : path;
		if (!strs_has(&doc->outline.scope, path))
			edit_append(s, doc, PART_SCOPE, str_fmt(s, "`%s`", path));
		if (!strs_has(&doc->outline.scope, path))
			return fail(s, BW_EINVAL,
			            "%s cannot be a scope: give a file, folder or glob inside the "
			            "worktree, and not the whole of it",
			            path);
	}
	return 0;
}

static int create_document(json_t **out, work *w, const char *name, const char *goal,
                           const char *const *paths)
{
	scope *s = w->s;
	struct document doc = { name };

	TRY(work_name(s, name, "a task document"));
	TRY(work_line(&goal, s, goal, "the goal"));
	TRY(lock_documents(NULL, w));
	/* Names that differ only in letter case are one file on some systems. */
	doc.name = name = str_or(document_named(w, name), name);
	doc.path = str_fmt(s, TASKS_DIR "/%s.md", name);
	if (path_exists(path_join(s, w->root, doc.path)))
		return fail(s, BW_EEXISTS, "%s exists; `bw task resume %s` picks it up", doc.path, name);
	TRY(proofs_withdraw(w, doc.path));

	const char *text = edit_first(s, name, goal);

	outline_read(&doc.outline, s, text, strlen(text), false);
	TRY(widen_scope(w, &doc, paths));
	return update_progress_and_save(out, w, &doc);
}

int bw_task_new(char **json, bw_repo *repo, const char *name, const char *goal, const char *const *paths,
                bw_error **err)
{
	ANSWER(json, repo, err, create_document(&out, w, name, goal, paths));
}

static int add_task(json_t **out, work *w, const char *name, const char *text)
{
	struct document *doc;
	const char *id;

	TRY(work_line(&text, w->s, text, "a task"));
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

static int list_documents(json_t **out, work *w, const strs *names)
{
	json_t *documents = js_array(w->s), *report;
	struct proofs proofs = { 0 };
	struct document *doc;

	EACH(name, *names) {
		if (document_read(&doc, w, *name, false) < 0)
			report = js_object(w->s, "name:s path:s error:s", *name, doc->path, w->s->message);
		else
			TRY(document_report(&report, w, &proofs, doc));
		js_add(w->s, documents, report);
	}
	*out = js_object(w->s, "documents:o", documents);
	return 0;
}

static int list_all(json_t **out, work *w)
{
	strs names = document_names(w, 0);

	return list_documents(out, w, &names);
}

int bw_task_list(char **json, bw_repo *repo, bw_error **err)
{
	ANSWER(json, repo, err, list_all(&out, w));
}

static int sync_mirrors(json_t **out, work *w, const char *only)
{
	strs names = only ? (strs){ 0 } : document_names(w, 0);
	struct document *doc;

	if (only) {
		TRY(document_open(&doc, w, only));
		if (doc->of_change)
			return fail(w->s, BW_EREFUSED, "only the documents in " TASKS_DIR " are mirrored");
		PUSH(w->s, names, doc->name);
	}
	/* One at a time, so that a slow Engram does not keep every edit waiting. */
	EACH(name, names) {
		file *held;

		TRY(lock_documents(&held, w));
		if (document_read(&doc, w, *name, false) == 0)
			mirror_save(w, doc);
		scope_release(w->s, held);
	}
	return list_documents(out, w, &names);
}

int bw_task_sync(char **json, bw_repo *repo, const char *name, bw_error **err)
{
	ANSWER(json, repo, err, sync_mirrors(&out, w, name));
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
	               ? 0
	               : fail(s, BW_EREFUSED,
	                      "%s is not proved: the policy requires no check, and none has passed on these "
	                      "files. Run one, or say with --manual why none can cover it",
	                      id);
}

static const char *evidence_line(scope *s, const json_t *record)
{
	strs passes = { 0 };

	if (js_str(record, "manual"))
		return str_fmt(s, "%s (%s): manual. %s", js_str(record, "id"), today(s),
		               markdown_escape(s, js_str(record, "manual")));
	EACH_JSON(check, js_get(record, "checks")) {
		const char *command = text_brief(s, str_or(js_str(check, "command"), ""), 300);

		PUSH(s, passes,
		     strchr(command, '`') ? markdown_escape(s, command) : str_fmt(s, "`%s`", command));
	}
	return str_fmt(s, "%s (%s): %s passed on tree %s", js_str(record, "id"), today(s),
	               strs_join(s, &passes, ", "), js_str(record, "tree"));
}

static int finish_task(json_t **out, work *w, const char *name, const char *id, const char *manual)
{
	scope *s = w->s;
	const struct task *task;
	struct document *doc;

	if (manual)
		TRY(work_line(&manual, s, mask_text(s, manual), "the reason"));
	TRY(open_locked(&doc, w, name));
	TRY(document_task(&task, s, doc, str_or(id, "")));
	TRY(edit_mark(s, doc, task->id, DONE));
	TRY(document_task(&task, s, doc, task->id));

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

struct plan_change {
	struct document *doc;
	strs summary;
	json_t *reopened;
};

static int replace_section(scope *s, struct plan_change *r, enum part part, const char *text,
                           const char *what)
{
	const char *before = r->doc->outline.sections[part].text;

	if (!text)
		return 0;
	TRY(work_line(&text, s, text, what));
	edit_replace(s, r->doc, part, markdown_escape(s, text));
	if (part == PART_OBJECTIVE && before && *before)
		PUSH(s, r->summary, str_fmt(s, "the objective was: %s", before));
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

static int apply_edits(work *w, struct plan_change *r, const bw_task_edit *edit)
{
	scope *s = w->s;
	const char *text, *id;

	TRY(reopen_or_drop(s, r, edit->reopen, OPEN));
	TRY(reopen_or_drop(s, r, edit->drop, DROPPED));
	for (const char *const *each = edit->add; each && *each; each++) {
		TRY(work_line(&text, s, *each, "a task"));
		TRY(edit_add(&id, s, r->doc, text));
		PUSH(s, r->summary, str_fmt(s, "added %s", id));
	}
	TRY(widen_scope(w, r->doc, edit->scope));
	if (edit->scope && *edit->scope)
		PUSH(s, r->summary, "widened the scope");
	/* First, so that a next step that was asked for has the last word. */
	edit_progress(s, r->doc);
	TRY(replace_section(s, r, PART_NEXT, edit->next_step, "the next step"));
	return replace_section(s, r, PART_OBJECTIVE, edit->goal, "the goal");
}

static int change_plan(json_t **out, work *w, const char *name, const bw_task_edit *given)
{
	scope *s = w->s;
	struct plan_change r = { .reopened = js_array(s) };
	bw_task_edit edit;
	const char *why;

	TRY(scope_read_sized(s, &edit, sizeof(edit), given));
	TRY(work_line(&why, s, mask_text(s, str_or(edit.why, "")), "the reason"));
	TRY(open_locked(&r.doc, w, name));
	TRY(apply_edits(w, &r, &edit));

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
