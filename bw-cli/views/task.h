#ifndef CLI_VIEWS_TASK_H
#define CLI_VIEWS_TASK_H

#include "document.h"
#include "output.h"

enum style task_style(const json_t *task);

/* One indented line for each task, with its proof. */
void view_tasks(const json_t *tasks);

view_fn view_task_document, view_task_new, view_task_added, view_task_done;
view_fn view_task_list, view_task_mirrors, view_task_resume;

void view_task_scope(const json_t *doc);
/* The `caveats` of a task or a pass, a line for each. */
void view_caveats_of(const json_t *item);
/* Whether @doc is the active one in a list of bw_task_list() that has others. */
bool is_active_of_several(const json_t *list, const json_t *doc);

#endif
