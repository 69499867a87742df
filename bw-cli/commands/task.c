#include "views/task.h"
#include "command.h"

#include <bw/workflow.h>

int run_task_new(const struct call *call)
{
	if (!option(call, "goal"))
		return usage_error(call, "--goal is missing.");
	return report_answer(
	        call,
	        ASK(bw_task_new, call->repo, call->args[0], option(call, "goal"), option_list(call, "scope")),
	        view_task_new);
}

int run_task_add(const struct call *call)
{
	return report_answer(call, ASK(bw_task_add, call->repo, call->args[0], call->args[1]),
	                     view_task_added);
}

int run_task_list(const struct call *call)
{
	return report_answer(call, ASK(bw_task_list, call->repo), view_task_list);
}

int run_task_show(const struct call *call)
{
	return report_answer(call, ASK(bw_task_show, call->repo, call->args[0]), view_task_document);
}

int run_task_done(const struct call *call)
{
	return report_answer(
	        call, ASK(bw_task_done, call->repo, call->args[0], call->args[1], option(call, "manual")),
	        view_task_done);
}

int run_task_change(const struct call *call)
{
	const bw_task_edit edit = {
		.size = sizeof(edit),
		.why = option(call, "why"),
		.goal = option(call, "goal"),
		.next_step = option(call, "next"),
		.scope = option_list(call, "scope"),
		.add = option_list(call, "add"),
		.reopen = option_list(call, "reopen"),
		.drop = option_list(call, "drop"),
	};

	if (!edit.why)
		return usage_error(call, "--why is missing.");
	return report_answer(call, ASK(bw_task_change, call->repo, call->args[0], &edit), view_task_document);
}

int run_task_resume(const struct call *call)
{
	return report_answer(call, ASK(bw_task_resume, call->repo, call->args[0]), view_task_resume);
}

int run_task_sync(const struct call *call)
{
	return report_answer(call, ASK(bw_task_sync, call->repo, call->args[0]), view_task_mirrors);
}
