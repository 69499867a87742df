#include "views/sdd.h"
#include "command.h"
#include "output.h"
#include "views/task.h"

#include <bw/workflow.h>

static int report_change(const struct call *call, const json_t *change)
{
	int code = report_answer(call, change, view_sdd);

	return json_is_false(member(change, "passed")) ? EXIT_NO : code;
}

int run_sdd_new(const struct call *call)
{
	return report_change(call, ASK(bw_sdd_new, call->repo, call->args[0]));
}

static void view_changes_list(const json_t *list)
{
	if (json_array_size(member(list, "documents")))
		view_task_list(list);
	else
		say(PLAIN, "No change is open. `bw sdd new CHANGE` starts one.");
}

int run_sdd_list(const struct call *call)
{
	json_t *list = ASK(bw_task_list, call->repo), *all = member(list, "documents");

	for (size_t i = json_array_size(all); i--;)
		if (!str_starts(text_at(json_array_get(all, i), "path"), "openspec/"))
			json_array_remove(all, i);
	return report_answer(call, list, view_changes_list);
}

int run_sdd_status(const struct call *call)
{
	return report_change(call, ASK(bw_sdd_status, call->repo, call->args[0]));
}

int run_sdd_verify(const struct call *call)
{
	return report_change(call, ASK(bw_sdd_verify, call->repo, call->args[0]));
}

int run_sdd_archive(const struct call *call)
{
	return report_change(call, ASK(bw_sdd_archive, call->repo, call->args[0]));
}
