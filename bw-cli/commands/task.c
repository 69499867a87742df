#include "views/task.h"
#include "command.h"

#include <bw/workflow.h>

static int run_new(const struct call *call)
{
	struct json_reply r = { 0 };

	if (!option(call, "goal"))
		return usage_error(call, "--goal is missing.");
	bw_task_new(&r.json, call->repo, call->args[0], option(call, "goal"), option_list(call, "scope"),
	            &r.err);
	return report_reply(call->json, &r, view_task_new);
}

static int run_add(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_task_add(&r.json, call->repo, call->args[0], call->args[1], &r.err);
	return report_reply(call->json, &r, view_task_added);
}

static int run_list(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_task_list(&r.json, call->repo, &r.err);
	return report_reply(call->json, &r, view_task_list);
}

static int run_show(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_task_show(&r.json, call->repo, call->args[0], &r.err);
	return report_reply(call->json, &r, view_task_document);
}

static int run_done(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_task_done(&r.json, call->repo, call->args[0], call->args[1], option(call, "manual"), &r.err);
	return report_reply(call->json, &r, view_task_done);
}

static int run_change(const struct call *call)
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

static int run_resume(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_task_resume(&r.json, call->repo, call->args[0], &r.err);
	return report_reply(call->json, &r, view_task_resume);
}

static int run_sync(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_task_sync(&r.json, call->repo, call->args[0], &r.err);
	return report_reply(call->json, &r, view_task_mirrors);
}

static const struct command new_task = {
	.name = "new",
	.summary = "Start a task document",
	.usage = "[--json] NAME --goal TEXT [--scope PATH]...",
	.help = "Writes odd/tasks/NAME.md. Exits 2, and changes nothing, if it exists.",
	.options = OPTIONS({ "goal", "TEXT", "What will be true when the work is done" },
	                   { "scope", "PATH", "A file, folder or glob to work in", .repeats = true }),
	.min_args = 1,
	.max_args = 1,
	.json = true,
	.needs_repo = true,
	.run = run_new,
};

static const struct command add_task = {
	.name = "add",
	.summary = "Add a task",
	.usage = "[--json] NAME TEXT",
	.help = "The task goes after the last one, in the same form and with the next id.",
	.min_args = 2,
	.max_args = 2,
	.json = true,
	.needs_repo = true,
	.run = run_add,
};

static const struct command list_tasks = {
	.name = "list",
	.summary = "List the task documents, the latest first",
	.usage = "[--json]",
	.json = true,
	.needs_repo = true,
	.run = run_list,
};

static const struct command show_task = {
	.name = "show",
	.summary = "Show each task of a document and its proof",
	.usage = "[--json] NAME",
	.help = "A proof is fresh while the checks behind it hold for the files as they are. "
	        "A box ticked by hand has no proof.",
	.min_args = 1,
	.max_args = 1,
	.json = true,
	.needs_repo = true,
	.run = run_show,
};

static const struct command finish_task = {
	.name = "done",
	.summary = "Tick a task, if the required checks are fresh",
	.usage = "[--json] NAME ID [--manual REASON]",
	.help = "Writes the commands that passed, and their tree, into the document. "
	        "It runs no check itself.\n"
	        "\n"
	        "Exits 2 if a required check is not fresh, and names the command to run.",
	.options = OPTIONS({ "manual", "REASON", "Say why no check can cover this task" }),
	.min_args = 2,
	.max_args = 2,
	.json = true,
	.needs_repo = true,
	.run = run_done,
};

static const struct command change_task = {
	.name = "change",
	.summary = "Apply an accepted change and record the reason",
	.usage = "[--json] NAME --why TEXT [OPTION]...",
	.help = "All of it is applied, or none. Finished work is kept: a finished task cannot be dropped.",
	.options = OPTIONS({ "why", "TEXT", "The reason for the change" },
	                   { "goal", "TEXT", "The new objective" }, { "next", "TEXT", "The new next step" },
	                   { "scope", "PATH", "Add to the scope", .repeats = true },
	                   { "add", "TEXT", "Add a task", .repeats = true },
	                   { "reopen", "ID", "Reopen a task and withdraw its proof", .repeats = true },
	                   { "drop", "ID", "Drop an open task", .repeats = true }),
	.min_args = 1,
	.max_args = 1,
	.json = true,
	.needs_repo = true,
	.run = run_change,
};

static const struct command resume_task = {
	.name = "resume",
	.summary = "Say where the work stands, in a few lines",
	.usage = "[--json] [NAME]",
	.help = "Without a name, takes the latest document that has an open task.",
	.max_args = 1,
	.json = true,
	.needs_repo = true,
	.run = run_resume,
};

static const struct command sync_tasks = {
	.name = "sync",
	.summary = "Save the documents in Engram again",
	.usage = "[--json] [NAME]",
	.help = "Says why a mirror is still pending. That is no failure, so it exits 0.",
	.max_args = 1,
	.json = true,
	.needs_repo = true,
	.run = run_sync,
};

const struct command task_command = {
	.name = "task",
	.summary = "Keep a feature's tasks, ticked only on proof",
	.usage = "COMMAND [ARGUMENT...]",
	.help = "NAME stands for odd/tasks/NAME.md, or else for the tasks of the OpenSpec change NAME. "
	        "A small change needs no document.",
	.subcommands = COMMANDS(&new_task, &add_task, &list_tasks, &show_task, &finish_task, &change_task,
	                        &resume_task, &sync_tasks),
};
