/* Changes to a task document. Each keeps every other byte, and replaces the outline. Pure. */
#ifndef BW_WORKFLOW_EDIT_H
#define BW_WORKFLOW_EDIT_H

#include "workflow/tasks/outline.h"

struct document {
	const char *name;
	const char *path; /* Relative to the worktree's root. */
	bool of_change;   /* It is the tasks.md of an OpenSpec change. */
	int64_t changed;  /* In nanoseconds since 1970. */
	struct outline outline;
};

/** BW_ENOTFOUND, or BW_EINVAL if several tasks have this id. Letter case does not matter. */
int document_task(const struct task **out, scope *s, const struct document *doc, const char *id);
const struct task *document_next(const struct document *doc);

int edit_mark(scope *s, struct document *doc, const char *id, enum task_status status);
int edit_add(const char **id, scope *s, struct document *doc, const char *text);
/** Add a list item to a section, which is made if it is missing. @p item is Markdown. */
void edit_append(scope *s, struct document *doc, enum part part, const char *item);
/** Make @p text, which is Markdown, all that a section says. */
void edit_replace(scope *s, struct document *doc, enum part part, const char *text);
/** Take the list item that states @p path out of a section, and keep the item's other paths. */
void edit_remove_path(scope *s, struct document *doc, enum part part, const char *path);
/** "ID: words". */
const char *task_title(scope *s, const struct task *task);
/** Bring the progress and the next step up to date, where they are still in our own words. */
void edit_progress(scope *s, struct document *doc);
/** The text of a new document. */
const char *edit_first(scope *s, const char *name, const char *goal);

#endif
