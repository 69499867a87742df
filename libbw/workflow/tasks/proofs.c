/* A tick is only a claim. The proof is a task.proved record for the same document and the same words. */
#include "base/hash.h"
#include "workflow/attest/attestations.h"
#include "workflow/tasks/tasks.h"

/* Beyond this many tasks, a report only counts. */
enum { MOST_LISTED = 10000 };

json_t *task_record(scope *s, const struct document *doc, const struct task *task)
{
	return js_object(s, "path:s id:s task:s", doc->path, task->id,
	                 hash_name(s, LIST(doc->path, task->numbered ? "" : str_lower(s, task->id),
	                                   str_lower(s, task->text))));
}

int proofs_load(struct proofs *proofs, work *w)
{
	scope *s = w->s;
	json_t *records, *attestation;
	const char *tree;

	if (proofs->by_task)
		return 0;
	TRY(work_records(&records, w, "task", 0));
	*proofs = (struct proofs){ js_object(s, ""), js_object(s, ""), js_object(s, "") };
	TRY(attestations_verified(&proofs->attestations, w));
	/* What happened in this clone has the last word. */
	json_object_foreach(proofs->attestations, tree, attestation)
		EACH_JSON(proof, js_get(attestation, "tasks")) {
			js_take(s, proof, attestation, "checks signer");
			js_put(s, proofs->by_task, str_or(js_str(proof, "task"), ""), proof);
		}
	EACH_JSON(record, records) {
		json_t *data = js_get(record, "data");

		if (js_says(record, "type", "task.mirrored"))
			js_put(s, proofs->mirrors, str_or(js_str(data, "path"), ""), data);
		else if (js_says(record, "type", "task.told"))
			proofs->told = js_str(data, "digest");
		else if (js_str(data, "task"))
			js_put(s, proofs->by_task, js_str(data, "task"),
			       js_says(record, "type", "task.proved") ? data : NULL);
	}
	return 0;
}

int proofs_withdraw(work *w, const char *path)
{
	struct proofs proofs = { 0 };
	const char *key;
	json_t *proof;

	TRY(proofs_load(&proofs, w));
	json_object_foreach(proofs.by_task, key, proof)
		if (js_says(proof, "path", path))
			TRY(work_record(
			        w, "task.reopened",
			        js_object(w->s, "path:s id:s task:s", path, js_str(proof, "id"), key)));
	return document_choose(w, NULL);
}

static int proof_of(const char **out, work *w, struct proofs *proofs, const json_t *record)
{
	*out = !record ? "none" : js_str(record, "manual") ? "manual" : "fresh";
	EACH_JSON(check, js_get(record, "checks")) {
		const char *kind = str_or(js_str(check, "kind"), "");
		json_t *evidence = js_get(proofs->checks, kind);
		int code = evidence ? 0 : work_evidence(&evidence, w, LIST(kind), NULL);

		if (code < 0 && code != BW_ENOTFOUND)
			return code;
		js_put(w->s, proofs->checks, kind, evidence = code < 0 ? js_object(w->s, "") : evidence);
		if (js_is(evidence, "ok") || js_str(record, "manual") || str_eq(*out, "stale"))
			continue;
		/* A failure here outweighs anyone's word. */
		*out = js_get(proofs->attestations, str_or(js_str(evidence, "tree"), "")) &&
		                       !js_says(json_array_get(js_get(evidence, "results"), 0), "status",
		                                "failed")
		               ? "attested"
		               : "stale";
	}
	return 0;
}

static void add_mirror(scope *s, json_t *report, const struct proofs *proofs, const struct document *doc)
{
	const json_t *last = js_get(proofs->mirrors, doc->path);
	bool current = js_says(last, "digest", mirror_digest(s, doc));
	const char *detail = current ? js_str(last, "problem")
	                     : path_finds_program(s, "/", "engram")
	                             ? "it has changed since it was mirrored; run `bw task sync`"
	                             : "engram is not installed";

	js_set(s, report, "mirror:s mirrorDetail:s",
	       doc->of_change ? NULL
	       : detail       ? "pending"
	                      : "synced",
	       doc->of_change ? NULL : detail);
}

static json_t *task_report(scope *s, const struct task *task, const char *proof, const json_t *record)
{
	json_t *caveats = js_array(s);

	EACH_JSON(check, js_str(record, "manual") ? NULL : js_get(record, "checks"))
		EACH_JSON(caveat, js_get(check, "caveats"))
			js_add(s, caveats, caveat);
	return js_object(s, "id:s text:s done:b proof:s note:s line:i signer:S phases:O caveats:O", task->id,
	                 task->text, task->mark.status == DONE, proof, js_str(record, "manual"),
	                 (int)task->line + 1, js_str(record, "signer"), js_get(record, "phases"),
	                 json_array_size(caveats) ? caveats : NULL);
}

int document_report(json_t **out, work *w, struct proofs *proofs, const struct document *doc)
{
	scope *s = w->s;
	const struct section *sections = doc->outline.sections;
	const struct task *next = document_next(doc);
	const char *step = sections[PART_NEXT].text, *proof;
	strs allowed = document_paths(w, doc, PART_SCOPE), excluded = document_paths(w, doc, PART_EXCLUDED);
	json_t *list = js_array(s), *state;
	int all = 0, done = 0, proved = 0;

	TRY(proofs_load(proofs, w));
	EACH(task, doc->outline.tasks) {
		if (task->mark.status == DROPPED)
			continue;
		uint64_t mark = scope_mark(s);
		const json_t *record =
		        task->mark.status == DONE
		                ? js_get(proofs->by_task, js_str(task_record(s, doc, task), "task"))
		                : NULL;

		TRY(proof_of(&proof, w, proofs, record));
		done += task->mark.status == DONE, proved += str_among(proof, PROVED);
		if (all++ < MOST_LISTED)
			js_add(s, list, task_report(s, task, proof, record));
		scope_rewind(s, mark);
	}
	*out = js_object(
	        s,
	        "name:s path:s title:s objective:s problem:s scope:l excluded:l constraints:l acceptance:l "
	        "evidence:l nextStep:s complete:b taskCount:i doneCount:i tasks:o",
	        doc->name, doc->path, doc->outline.title, sections[PART_OBJECTIVE].text,
	        sections[PART_PROBLEM].lines.len ? sections[PART_PROBLEM].text : NULL, &allowed, &excluded,
	        &sections[PART_CONSTRAINTS].lines, &sections[PART_ACCEPTANCE].lines,
	        &sections[PART_EVIDENCE].lines,
	        step && *step ? step
	        : next        ? task_title(s, next)
	                      : NULL,
	        all && proved == all, all, done, list);
	js_set(s, *out, "warnings:l", &doc->outline.warnings);
	add_mirror(s, *out, proofs, doc);
	if (!doc->of_change)
		return 0;
	TRY(change_state(&state, w, *out));
	js_set(s, *out, "phase:s", js_str(state, "next"));
	if (!next || !js_says(state, "next", "apply"))
		js_set(s, *out, "nextStep:s", js_str(state, "advice"));
	return 0;
}
