#include "views/task.h"
#include "command.h"

#include <bw/workflow.h>

int run_task_new(const struct call *call)
{
	struct json_reply r = { 0 };

	if (!option(call, "goal"))
		return usage_error(call, "--goal is missing.");
	bw_task_new(&r.json, call->repo, call->args[0], option(call, "goal"), option_list(call, "scope"),
	            &r.err);
	return report_reply(call->json, &r, view_task_new);
}

int run_task_add(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_task_add(&r.json, call->repo, call->args[0], call->args[1], &r.err);
	return report_reply(call->json, &r, view_task_added);
}

int run_task_list(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_task_list(&r.json, call->repo, &r.err);
	return report_reply(call->json, &r, view_task_list);
}

int run_task_show(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_task_show(&r.json, call->repo, call->args[0], &r.err);
	return report_reply(call->json, &r, view_task_document);
}

int run_task_done(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_task_done(&r.json, call->repo, call->args[0], call->args[1], option(call, "manual"), &r.err);
	return report_reply(call->json, &r, view_task_done);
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
	struct json_reply r = { 0 };

	if (!edit.why)
		return usage_error(call, "--why is missing.");
	bw_task_change(&r.json, call->repo, call->args[0], &edit, &r.err);
	return report_reply(call->json, &r, view_task_document);
}

int run_task_resume(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_task_resume(&r.json, call->repo, call->args[0], &r.err);
	return report_reply(call->json, &r, view_task_resume);
}

int run_task_sync(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_task_sync(&r.json, call->repo, call->args[0], &r.err);
	return report_reply(call->json, &r, view_task_mirrors);
}
