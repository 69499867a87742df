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

int run_review_start(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_review_start(&r.json, call->repo, option(call, "base"), option(call, "risk"), &r.err);
	return report_reply(call->json, &r, view_review);
}

static void view_diff(const json_t *diff)
{
	view_patch(text_at(diff, "patch"));
}

int run_review_diff(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_review_diff(&r.json, call->repo, call->args[0], &r.err);
	return report_reply(call->json, &r, view_diff);
}

int run_review_show(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_review_show(&r.json, call->repo, call->args[0], &r.err);
	return report_reply(call->json, &r, view_review);
}

int run_review_list(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_review_list(&r.json, call->repo, &r.err);
	return report_reply(call->json, &r, view_reviews);
}

int run_review_lens(const struct call *call)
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

int run_review_finish(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_review_finish(&r.json, call->repo, call->args[0], &r.err);
	return report_reply(call->json, &r, view_review);
}

int run_review_abandon(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_review_abandon(&r.json, call->repo, call->args[0], &r.err);
	return report_reply(call->json, &r, view_review);
}

int run_review_waive(const struct call *call)
{
	struct json_reply r = { 0 };

	if (!option(call, "note"))
		return complain(EXIT_NO, "add --note to say why, such as --note 'read it myself'.");
	bw_review_waive(&r.json, call->repo, call->args[0], option(call, "note"), &r.err);
	return report_reply(call->json, &r, view_review);
}
