#include "views/review.h"
#include "command.h"
#include "output.h"
#include "views/changes.h"

#include <bw/workflow.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* More than the library takes, so that it is the one to refuse. */
enum { MOST_READ = 1 << 20 };

static int run_start(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_review_start(&r.json, call->repo, option(call, "base"), option(call, "risk"), &r.err);
	return report_reply(call->json, &r, view_review);
}

static void view_diff(const json_t *diff)
{
	view_patch(text_at(diff, "patch"));
}

static int run_diff(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_review_diff(&r.json, call->repo, call->args[0], &r.err);
	return report_reply(call->json, &r, view_diff);
}

static int run_show(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_review_show(&r.json, call->repo, call->args[0], &r.err);
	return report_reply(call->json, &r, view_review);
}

static int run_list(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_review_list(&r.json, call->repo, &r.err);
	return report_reply(call->json, &r, view_reviews);
}

static int run_lens(const struct call *call)
{
	const char *path = option(call, "file");
	bool piped = !path || !strcmp(path, "-");
	AUTO(free_text) char *findings = must(malloc(MOST_READ));
	struct json_reply r = { 0 };

	if (!path && isatty(STDIN_FILENO))
		return usage_error(call, "give the findings on stdin or with --file; [] stands for none.");
	FILE *source = piped ? stdin : fopen(path, "re");
	size_t len = source ? fread(findings, 1, MOST_READ, source) : 0;
	int error = !source || ferror(source) ? errno : 0;

	if (source && !piped)
		fclose(source);
	if (error)
		return complain(EXIT_NO, "cannot read %s: %s", piped ? "stdin" : path, strerror(error));
	bw_review_lens(&r.json, call->repo, call->args[0], call->args[1], findings, len, &r.err);
	return report_reply(call->json, &r, view_review);
}

static int run_finish(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_review_finish(&r.json, call->repo, call->args[0], &r.err);
	return report_reply(call->json, &r, view_review);
}

static int run_abandon(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_review_abandon(&r.json, call->repo, call->args[0], &r.err);
	return report_reply(call->json, &r, view_review);
}

static int run_waive(const struct call *call)
{
	struct json_reply r = { 0 };

	if (!option(call, "note"))
		return complain(EXIT_NO, "add --note to say why, such as --note 'read it myself'.");
	bw_review_waive(&r.json, call->repo, call->args[0], option(call, "note"), &r.err);
	return report_reply(call->json, &r, view_review);
}

static const struct command start_command = {
	.name = "start",
	.summary = "Freeze the files as they are, and rate the risk",
	.usage = "[--json] [--base REV] [--risk low|medium|high]",
	.help = "The candidate is what differs from HEAD, untracked files included. With nothing "
	        "uncommitted, it is what the branch's upstream lacks. Starting again on the same content "
	        "gives the same review.\n"
	        "\n"
	        "Exits 2 if there is nothing to review.",
	.options = OPTIONS({ "base", "REV", "Review all since REV, or with `none`, everything" },
	                   { "risk", "TIER", "Raise the risk to this; it is never lowered" }),
	.json = true,
	.needs_repo = true,
	.run = run_start,
};

static const struct command diff_command = {
	.name = "diff",
	.summary = "Print the frozen candidate as a patch",
	.usage = "[--json] ID",
	.min_args = 1,
	.max_args = 1,
	.json = true,
	.needs_repo = true,
	.run = run_diff,
};

static const struct command show_command = {
	.name = "show",
	.summary = "Show a review, its findings and what comes next",
	.usage = "[--json] ID",
	.min_args = 1,
	.max_args = 1,
	.json = true,
	.needs_repo = true,
	.run = run_show,
};

static const struct command list_command = {
	.name = "list",
	.summary = "List the reviews, the newest first",
	.usage = "[--json]",
	.json = true,
	.needs_repo = true,
	.run = run_list,
};

static const struct command lens_command = {
	.name = "lens",
	.summary = "Submit the findings of one lens",
	.usage = "[--json] ID NAME [--file FILE]",
	.help = "Reads a JSON array from stdin; [] stands for no findings. Each finding has a `severity`: "
	        "blocker, critical, warning or suggestion. The first two also need a `causal_disposition`: "
	        "introduced, behavior-activated, worsened, pre-existing, base-only or unknown. Add `path`, "
	        "`line` and `summary` for the reader.\n"
	        "\n"
	        "Each lens reports once. Exits 2, and records nothing, if the findings are malformed.",
	.options = OPTIONS({ "file", "FILE", "Read the findings from FILE" }),
	.min_args = 2,
	.max_args = 2,
	.json = true,
	.needs_repo = true,
	.run = run_lens,
};

static const struct command finish_command = {
	.name = "finish",
	.summary = "Weigh the findings, or the correction after them",
	.usage = "[--json] ID",
	.help = "Exits 0 whenever it reports a state, also one that is not an approval. Exits 2 while a "
	        "lens is pending, or a correction is missing or lacks fresh checks.",
	.min_args = 1,
	.max_args = 1,
	.json = true,
	.needs_repo = true,
	.run = run_finish,
};

static const struct command abandon_command = {
	.name = "abandon",
	.summary = "End a review with no receipt",
	.usage = "[--json] ID",
	.min_args = 1,
	.max_args = 1,
	.json = true,
	.needs_repo = true,
	.run = run_abandon,
};

static const struct command waive_command = {
	.name = "waive",
	.summary = "Give your own word in place of an approval",
	.usage = "[--json] ID --note TEXT",
	.help = "The receipt is for the frozen candidate or, once the findings have been weighed, for the "
	        "files as they are now. An agent may not run this.",
	.options = OPTIONS({ "note", "TEXT", "Why" }),
	.min_args = 1,
	.max_args = 1,
	.json = true,
	.needs_repo = true,
	.run = run_waive,
};

const struct command review_command = {
	.name = "review",
	.summary = "Review a frozen candidate, and get a receipt for it",
	.usage = "COMMAND [ARGUMENT...]",
	.help = "Start a review, give each of its lenses their findings, and finish it. The "
	        "receipt is bound to the content, so staging or committing keeps it. A unique "
	        "prefix of an ID is enough.",
	.subcommands = COMMANDS(&start_command, &diff_command, &show_command, &list_command, &lens_command,
	                        &finish_command, &abandon_command, &waive_command),
};
