/*
 * Task notices, the only report of a background command's end. The host escapes `<` in the text that
 * it quotes, so the tags are its own.
 */
#include "claude.h"

#include <string.h>

struct span {
	const char *start, *end;
};

/* The text that follows @tag, up to the next tag. Empty if @notice does not have it. */
static struct span field(struct span notice, const char *tag)
{
	const char *at = memmem(notice.start, (size_t)(notice.end - notice.start), tag, strlen(tag));

	if (!at)
		return (struct span){ notice.end, notice.end };
	at += strlen(tag);
	return (struct span){ at, at + strcspn(at, "<") };
}

static void copy_id(char *into, size_t size, struct span id)
{
	size_t len = (size_t)(id.end - id.start);

	if (len < size)
		memcpy(into, id.start, len);
}

/* A summary quotes the agent's own description, so only what follows the last quote is believed. */
static bool summary_exit_code(int *code, struct span summary)
{
	static const char *const endings[] = { " completed (exit code ", " failed with exit code ",
		                               " script failed (exit ",
		                               " ended without producing output (exit " };
	const char *tail = summary.end;

	while (tail > summary.start && tail[-1] != '"')
		tail--;
	for (size_t i = 0; i < sizeof(endings) / sizeof(*endings); i++)
		if (hook_exit_code(code, hook_after(tail, endings[i])))
			return true;
	return false;
}

static bw_result outcome(int *code, struct span notice)
{
	struct span summary = field(notice, "<summary>");
	const char *status = field(notice, "<status>").start;
	bool completed = hook_after(status, "completed<");

	if (!hook_after(summary.start, "Background command ") && !hook_after(summary.start, "Monitor "))
		return BW_RESULT_UNKNOWN;
	if (hook_after(status, "killed<") ||
	    hook_after(field(notice, "<event>").start, "[Monitor expired after "))
		return BW_RESULT_ENDED;
	if (!completed && !hook_after(status, "failed<"))
		return BW_RESULT_UNKNOWN;
	/* "completed" is also said of exit 1 from grep, so the status alone is no exit code. */
	return summary_exit_code(code, summary) && (completed || *code != 0) ? BW_RESULT_EXITED
	                                                                     : BW_RESULT_ENDED;
}

const char *claude_notice(struct claude_notice *notice, const char *text)
{
	static const char last_tag[] = "</task-notification>";
	struct span body = { hook_after(text, "<task-notification>") };

	body.end = body.start ? strstr(body.start, last_tag) : NULL;
	if (!body.end)
		return NULL;
	*notice = (struct claude_notice){ 0 };
	copy_id(notice->task, sizeof(notice->task), field(body, "<task-id>"));
	copy_id(notice->call, sizeof(notice->call), field(body, "<tool-use-id>"));
	notice->result = outcome(&notice->exit_code, body);
	notice->agent_aborted = hook_after(field(body, "<summary>").start, "Agent \"") &&
	                        (hook_after(field(body, "<status>").start, "killed<") ||
	                         hook_after(field(body, "<status>").start, "failed<"));
	text = body.end + strlen(last_tag);
	return text + strspn(text, " \r\n");
}
