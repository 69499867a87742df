/* A tick is only a claim. The proof is a task.proved record for the same document and the same words. */
#include "base/hash.h"
#include "workflow/tasks/tasks.h"

json_t *task_record(scope *s, const struct document *doc, const struct task *task)
{
	return js_object(s, "path:s id:s task:s", doc->path, task->id,
	                 hash_name(s, LIST(doc->path, task->numbered ? "" : str_lower(s, task->id),
	                                   str_lower(s, task->text))));
}

static int proofs_load(struct proofs *proofs, work *w)
{
	scope *s = w->s;
	json_t *records;

	if (proofs->by_task)
		return 0;
	TRY(work_records(&records, w, "task", 0));
	*proofs = (struct proofs){ js_object(s, ""), js_object(s, ""), js_object(s, "") };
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
	return 0;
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
		js_put(w->s, proofs->checks, kind, code < 0 ? js_object(w->s, "") : evidence);
		*out = js_is(js_get(proofs->checks, kind), "ok") ? *out : "stale";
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

int document_report(json_t **out, work *w, struct proofs *proofs, const struct document *doc)
{
	scope *s = w->s;
	const struct outline *outline = &doc->outline;
	const struct task *next = document_next(doc);
	const char *step = outline->sections[PART_NEXT].text, *proof;
	json_t *list = js_array(s);
	bool complete = true;

	TRY(proofs_load(proofs, w));
	EACH(task, outline->tasks) {
		bool done = task->mark.status == DONE;
		const json_t *record =
		        done ? js_get(proofs->by_task, js_str(task_record(s, doc, task), "task")) : NULL;

		if (task->mark.status == DROPPED)
			continue;
		TRY(proof_of(&proof, w, proofs, record));
		complete &= str_among(proof, "fresh manual");
		js_add(s, list,
		       js_object(s, "id:s text:s done:b proof:s note:s line:I", task->id, task->text, done,
		                 proof, js_str(record, "manual"), (int64_t)task->line + 1));
	}
	*out = js_object(s, "name:s path:s title:s objective:s scope:l nextStep:s complete:b tasks:o",
	                 doc->name, doc->path, outline->title, outline->sections[PART_OBJECTIVE].text,
	                 &outline->scope,
	                 step && *step ? step
	                 : next        ? str_fmt(s, "%s: %s", next->id, next->text)
	                               : NULL,
	                 complete && json_array_size(list), list);
	add_mirror(s, *out, proofs, doc);
	return 0;
}
