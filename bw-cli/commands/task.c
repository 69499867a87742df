#include "views/task.h"
#include "command.h"
#include "questions.h"

#include <bw/workflow.h>

/* The name is optional before a last operand that is not. */
static const char *name_before_last(const struct call *call)
{
	return call->arg_count > 1 ? call->args[0] : NULL;
}

static bw_task_edit edit_of(const struct call *call)
{
	return (bw_task_edit){
		.size = sizeof(bw_task_edit),
		.why = option(call, "why"),
		.goal = option(call, "goal"),
		.next_step = option(call, "next"),
		.scope = option_list(call, "scope"),
		.add = option_list(call, "add"),
		.reopen = option_list(call, "reopen"),
		.drop = option_list(call, "drop"),
		.problem = option(call, "problem"),
		.constraints = option_list(call, "constraint"),
		.acceptance = option_list(call, "acceptance"),
		.exclude = option_list(call, "exclude"),
	};
}

int run_task_new(const struct call *call)
{
	const bw_task_edit edit = edit_of(call);

	if (!edit.goal)
		return usage_error(call, "--goal is missing.");
	return report_answer(call, ASK(bw_task_start, call->repo, call->args[0], &edit), view_task_new);
}

int run_task_scope(const struct call *call)
{
	strs paths = { 0 };

	strs_add_all(call->s, &paths, option_list(call, "set"));
	strs_add_all(call->s, &paths, option_list(call, "add"));
	return report_answer(call,
	                     ask_scope(call->repo, call->args[0],
	                               (bw_task_edit){ .why = option(call, "why"),
	                                               .scope = paths.at,
	                                               .exclude = option_list(call, "exclude"),
	                                               .unlist = option_list(call, "remove"),
	                                               .replace_scope = option(call, "set") != NULL }),
	                     view_task_scope);
}

int run_task_add(const struct call *call)
{
	return report_answer(
	        call, ASK(bw_task_add, call->repo, name_before_last(call), call->args[call->arg_count - 1]),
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
	return report_answer(call,
	                     ASK(bw_task_done, call->repo, name_before_last(call),
	                         call->args[call->arg_count - 1], option(call, "manual")),
	                     view_task_done);
}

int run_task_change(const struct call *call)
{
	const bw_task_edit edit = edit_of(call);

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
