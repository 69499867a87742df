/* Task documents on disk, and what the ledger proves about them. */
#ifndef BW_WORKFLOW_TASKS_H
#define BW_WORKFLOW_TASKS_H

#include "workflow/core/work.h"
#include "workflow/tasks/edit.h"

#define TASKS_DIR "odd/tasks"
#define CHANGES_DIR "openspec/changes"

/* documents.c */

/* Task documents and the tasks of spec changes are alike here: each is a piece of work. */

typedef VEC(struct document) documents;

/** All of them, unread, the most recently changed first. */
documents documents_list(work *w);
/** The one with this name in any letter case, unread, or NULL. */
struct document *document_named(work *w, const char *name);
/** A NULL @p name selects the active one, or else the only one. */
int document_open(struct document **out, work *w, const char *name);
int document_read(struct document *doc, work *w);
int document_save(work *w, const struct document *doc);
/** The chosen one while it is open; else the latest with an open task; else one that is still open; or NULL.
 */
struct document *document_active(work *w);
/** Make @p doc the active one. NULL withdraws the choice. */
int document_choose(work *w, const struct document *doc);
/** What PART_SCOPE or PART_EXCLUDED states. @p doc may be NULL. */
strs document_paths(work *w, const struct document *doc, enum part part);

/* proofs.c */

/** The proofs that finish a task. */
#define PROVED "fresh manual attested"

/** What is read once for any number of documents. Zero it. */
struct proofs {
	json_t *by_task, *mirrors, *checks, *attestations;
	const char *told; /* The digest of the hand ticks that the person last heard of. */
};
int proofs_load(struct proofs *proofs, work *w);
/** A new document inherits nothing from one that stood at @p path before, and is free to become active. */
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

#define SET_SCOPE "`bw task scope --add PATH`"

/** @p doc may be NULL. */
int task_resume(json_t **out, work *w, const struct document *doc);
/** What to tell the person of boxes that were ticked with no proof since @p since, once. Or NULL. */
const char *task_hand_ticks(work *w, int64_t since);

/* specs/openspec.c */

/** The state of a change as <bw/workflow.h> gives it, from the report of its tasks. */
int change_state(json_t **out, work *w, const json_t *report);

#endif
