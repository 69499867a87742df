#include "views/review.h"
#include "command.h"
#include "output.h"
#include "views/changes.h"

#include <bw/workflow.h>
#include <errno.h>
#include <unistd.h>

/* More than the library takes, so that it is the one to refuse. */
enum { MOST_READ = 1 << 20 };

int run_review_start(const struct call *call)
{
	return report_answer(call,
	                     ASK(bw_review_start, call->repo, option(call, "base"), option(call, "risk")),
	                     view_review);
}

static void view_diff(const json_t *diff)
{
	view_patch(text_at(diff, "patch"));
}

int run_review_diff(const struct call *call)
{
	return report_answer(call, ASK(bw_review_diff, call->repo, call->args[0]), view_diff);
}

int run_review_show(const struct call *call)
{
	return report_answer(call, ASK(bw_review_show, call->repo, call->args[0]), view_review);
}

int run_review_list(const struct call *call)
{
	return report_answer(call, ASK(bw_review_list, call->repo), view_reviews);
}

int run_review_lens(const struct call *call)
{
	const char *path = option(call, "file");
	bool piped = !path || !strcmp(path, "-");

	if (!path && isatty(STDIN_FILENO))
		return usage_error(call, "give the findings on stdin or with --file; [] stands for none.");
	FILE *source = piped ? stdin : fopen(path, "re");
	buf findings = source ? read_rest(source, MOST_READ) : (buf){ 0 };
	int error = !source || ferror(source) ? errno : 0;

	if (source && !piped)
		fclose(source);
	if (error)
		return complain(EXIT_NO, "cannot read %s: %s", piped ? "stdin" : path, strerror(error));
	return report_answer(call,
	                     ASK(bw_review_lens, call->repo, call->arg_count > 1 ? call->args[0] : NULL,
	                         call->args[call->arg_count - 1], findings.at, findings.len),
	                     view_review);
}

int run_review_finish(const struct call *call)
{
	return report_answer(call, ASK(bw_review_finish, call->repo, call->args[0]), view_review);
}

int run_review_abandon(const struct call *call)
{
	return report_answer(call, ASK(bw_review_abandon, call->repo, call->args[0]), view_review);
}

int run_review_waive(const struct call *call)
{
	if (!option(call, "note"))
		return complain(EXIT_NO, "add --note to say why, such as --note 'read it myself'.");
	return report_answer(call, ASK(bw_review_waive, call->repo, call->args[0], option(call, "note")),
	                     view_review);
}
