/* What an agent or a person needs to hear about the task documents. */
#include "base/hash.h"
#include "base/text.h"
#include "workflow/tasks/tasks.h"
#include "workflow/tdd/tdd.h"

static strs ids_where(scope *s, const json_t *report, const char *proof, bool done)
{
	strs ids = { 0 };

	EACH_JSON(task, js_get(report, "tasks"))
		if (js_says(task, "proof", proof) && js_is(task, "done") == done)
			PUSH(s, ids, js_str(task, "id"));
	return ids;
}

static void describe_document(scope *s, strs *lines, strs *stale, const json_t *report)
{
	strs open = ids_where(s, report, "none", false), unproved = ids_where(s, report, "none", true);
	strs old = ids_where(s, report, "stale", true);
	strs allowed = js_strs(s, js_get(report, "scope")), excluded = js_strs(s, js_get(report, "excluded"));
	const char *phase = js_str(report, "phase");

	PUSH(s, *lines,
	     str_fmt(s, "%s %s: %d of %d tasks done%s%s. Scope: %s%s%s.",
	             phase ? str_fmt(s, "Spec change in its %s phase,", phase) : "Task document",
	             text_brief(s, js_str(report, "path"), 200), (int)js_int(report, "doneCount"),
	             (int)js_int(report, "taskCount"), open.len ? "; open: " : "", text_some(s, &open),
	             allowed.len ? text_some(s, &allowed)
	                         : "none stated; before you delegate, set one with " SET_SCOPE,
	             allowed.len && excluded.len ? ", less " : "",
	             allowed.len ? text_some(s, &excluded) : ""));
	if (js_str(report, "objective"))
		PUSH(s, *lines, str_fmt(s, "Objective: %s", text_brief(s, js_str(report, "objective"), 300)));
	if (js_str(report, "nextStep"))
		PUSH(s, *lines, str_fmt(s, "Next step: %s", text_brief(s, js_str(report, "nextStep"), 300)));
	if (old.len)
		PUSH(s, *stale, str_fmt(s, "the proof of %s is stale", text_some(s, &old)));
	if (unproved.len)
		PUSH(s, *stale, str_fmt(s, "no proof stands behind the tick of %s", text_some(s, &unproved)));
}

int task_resume(json_t **out, work *w, const struct document *doc)
{
	scope *s = w->s;
	json_t *report = NULL, *evidence, *tdd;
	strs lines = { 0 }, stale = { 0 };

	TRY(tdd_settings(&tdd, w));
	if (doc) {
		TRY(document_report(&report, w, &(struct proofs){ 0 }, doc));
		TRY(work_evidence(&evidence, w, NULL, NULL));
		stale = evidence_unmet(s, evidence);
		describe_document(s, &lines, &stale, report);
	} else {
		PUSH(s, lines, "No task document has an open task.");
	}
	if (stale.len)
		PUSH(s, lines, str_fmt(s, "Not proved now: %s.", strs_join(s, &stale, "; ")));
	PUSH(s, lines, tdd_sentence(s, tdd));
	*out = js_object(s, "document:o stale:l tdd:o text:s", report, &stale, tdd,
	                 strs_join(s, &lines, "\n"));
	return 0;
}

static int choose_and_resume(json_t **out, work *w, const char *name)
{
	struct document *doc = name ? NULL : document_active(w);

	if (name) {
		TRY(document_open(&doc, w, name));
		TRY(document_choose(w, doc));
	}
	return task_resume(out, w, doc);
}

int bw_task_resume(char **json, bw_repo *repo, const char *name, bw_error **err)
{
	ANSWER(json, repo, err, choose_and_resume(&out, w, name));
}

const char *task_hand_ticks(work *w, int64_t since)
{
	scope *s = w->s;
	documents docs = documents_list(w);
	strs found = { 0 }, all = { 0 };
	struct proofs proofs = { 0 };
	json_t *report;

	EACH(doc, docs) {
		if (doc->changed / 1000000 < since || document_read(doc, w) < 0 ||
		    document_report(&report, w, &proofs, doc) < 0)
			continue;
		strs ids = ids_where(s, report, "none", true);

		if (ids.len) {
			PUSH(s, found,
			     str_fmt(s, "%s in %s", text_some(s, &ids), text_brief(s, doc->path, 200)));
			strs_add_all(s, &all, LIST(doc->path, strs_join(s, &ids, " ")));
		}
	}
	strs_sort(&all);

	const char *digest = found.len ? hash_name(s, all.at) : NULL;

	if (!digest || str_eq(digest, proofs.told))
		return NULL;
	work_record(w, "task.told", js_object(s, "digest:s", digest));
	return str_fmt(s, "ticked by hand, with no proof: %s. `bw task done NAME ID` proves a task.",
	               strs_join(s, &found, "; "));
}
