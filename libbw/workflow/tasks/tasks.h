/* Task documents on disk, and what the ledger proves about them. */
#ifndef BW_WORKFLOW_TASKS_H
#define BW_WORKFLOW_TASKS_H

#include "workflow/core/work.h"
#include "workflow/tasks/edit.h"

#define TASKS_DIR "odd/tasks"
#define CHANGES_DIR "openspec/changes"

/* documents.c */

/** The document in odd/tasks with this name in any letter case, or NULL. */
const char *document_named(work *w, const char *name);
int document_open(struct document **out, work *w, const char *name);
int document_read(struct document **out, work *w, const char *name, bool of_change);
int document_save(work *w, const struct document *doc);
/** The names in odd/tasks, the most recently changed first, of those changed at or after @p since. */
strs document_names(work *w, int64_t since);
/** The most recently changed one with an open task; failing that, one with no task yet; or NULL. */
struct document *document_active(work *w);

/* proofs.c */

/** What is read once for any number of documents. Zero it. */
struct proofs {
	json_t *by_task, *mirrors, *checks;
	const char *told; /* The digest of the hand ticks that the person last heard of. */
};
/** A new document inherits nothing from one that stood at @p path before. */
int proofs_withdraw(work *w, const char *path);
/** The start of a record about one task. */
json_t *task_record(scope *s, const struct document *doc, const struct task *task);
/** The document as <bw/workflow.h> gives it. */
int document_report(json_t **out, work *w, struct proofs *proofs, const struct document *doc);

/* mirror.c */

const char *mirror_digest(scope *s, const struct document *doc);
/** Save it in Engram, if that is installed, and record how that went. It never holds up local work. */
void mirror_save(work *w, const struct document *doc);

/* resume.c */

int task_resume(json_t **out, work *w, const char *name);
/** What to tell the person of boxes that were ticked with no proof since @p since, once. Or NULL. */
const char *task_hand_ticks(work *w, int64_t since);

#endif
