#include "demo/stage.h"

#include "command.h"
#include "demo/scratch.h"
#include "document.h"
#include "foreground.h"
#include "output.h"
#include "prefix.h"

#include <stdlib.h>
#include <string.h>

enum { INDENT = 10, HOOK_REFUSES = 2 };

/*
 * Run a child to its end.
 * Returns an exit code for the demo; any other than @also from the child is a fault.
 */
static int perform(struct foreground *child, int also)
{
	child->capture = true;
	int code = foreground_run(child);

	if (child->interrupt)
		return EXIT_SIGNAL + child->interrupt;
	if (child->start_error)
		return complain(EXIT_NO, "the demo cannot run %s: %s", child->argv[0],
		                strerror(child->start_error));
	if (code && code != also)
		return complain(EXIT_NO, "the demo failed: a step exited with code %d.\n%s%s", code,
		                child->out, child->err);
	return EXIT_OK;
}

static int shell(const char *dir, const char *line, const char *input)
{
	AUTO(foreground_release)
	struct foreground child = { (const char *[]){ "sh", "-c", line, NULL }, dir, input };
	int code = perform(&child, 0);

	if (!code) {
		say_output(FAINT, INDENT, child.out);
		say_output(FAINT, INDENT, child.err);
	}
	return code;
}

/* The hook's objection, read as Claude Code reads it, or NULL. */
static char *objection_in(const struct foreground *hook)
{
	json_auto_t *answer = json_loads(hook->out, 0, NULL);

	if (hook->exit_code == HOOK_REFUSES)
		return text_format("%s", hook->err);
	if (text_is(answer, "decision", "block"))
		return text_format("%s", text_at(answer, "reason"));
	if (text_is(answer, "hookSpecificOutput.permissionDecision", "deny"))
		return text_format("%s", text_at(answer, "hookSpecificOutput.permissionDecisionReason"));
	/* An `ask` is neither of the answers that the stories expect, and neither is a warning. */
	return member(answer, "hookSpecificOutput.permissionDecision") || member(answer, "systemMessage")
	               ? text_format("%s", "")
	               : NULL;
}

/* Send one event with the members of @fields, show the answer, and compare it with @refusal. */
static int send_event(struct stage *stage, const char *event, json_t *fields, const char *refusal)
{
	json_auto_t *payload = must(json_pack("{ss ss so}", "hook_event_name", event, "session_id", "demo",
	                                      "cwd", json_text(stage->project)));

	json_object_update(payload, fields);
	AUTO(free_text) char *input = must(json_dumps(payload, JSON_COMPACT));
	AUTO(foreground_release)
	struct foreground hook = { (const char *[]){ stage->hook, NULL }, stage->project, input };
	int code = perform(&hook, HOOK_REFUSES);

	if (code)
		return code;
	AUTO(free_text) char *objection = objection_in(&hook);
	bool stops = !strcmp(event, "Stop");

	if (objection && *objection) {
		put(STRONG, "   bw     ");
		say(BAD, "%s", stops ? "sends it back" : "refuses");
		say_lines(PLAIN, INDENT, objection);
	}
	if (stops)
		stage->sent_back = objection != NULL;
	if (refusal ? objection && strstr(objection, refusal) : !objection)
		return EXIT_OK;
	return complain(EXIT_NO, "the gate did not hold: at %s it should have %s. Its answer: %s", event,
	                refusal ? "refused, with the reason" : "had no objection",
	                *hook.out   ? hook.out
	                : objection ? "above"
	                            : "none");
}

/* A whole tool call, which takes over @input. @line is what the tool does once it is admitted. */
static int call_tool(struct stage *stage, const struct step *step, const char *tool, json_t *input,
                     const char *line)
{
	json_auto_t *call = must(json_pack("{ss so so}", "tool_name", tool, "tool_input", input,
	                                   "tool_use_id", json_sprintf("call_%d", ++stage->calls)));
	int code = send_event(stage, "PreToolUse", call, step->refusal);

	if (code || step->refusal || (code = shell(stage->project, line, step->content ? step->content : "")))
		return code;
	json_object_set_new(call, "tool_response", json_pack("{sb}", "interrupted", false));
	return send_event(stage, "PostToolUse", call, NULL);
}

static int run_line(struct stage *stage, const struct step *step)
{
	put(STRONG, "   agent  ");
	say(TYPED, "$ %s", step->subject);
	return call_tool(stage, step, "Bash", json_pack("{ss}", "command", step->subject), step->subject);
}

static int write_file(struct stage *stage, const struct step *step)
{
	AUTO(free_text) char *path = text_format("%s/%s", stage->project, step->subject);
	AUTO(free_text) char *line = text_format("cat >%s", step->subject);

	put(STRONG, "   agent  ");
	say(PLAIN, "edits %s", step->subject);
	return call_tool(stage, step, "Write",
	                 json_pack("{so ss}", "file_path", json_text(path), "content", step->content), line);
}

static int stop(struct stage *stage, const struct step *step)
{
	json_auto_t *fields = must(json_pack("{sb}", "stop_hook_active", stage->sent_back));

	put(STRONG, "   agent  ");
	say(PLAIN, "\"Done. The tests pass.\"");
	int code = send_event(stage, "Stop", fields, step->refusal);

	if (!code && !step->refusal) {
		put(STRONG, "   bw     ");
		say(GOOD, "lets it finish");
	}
	return code;
}

static int confirm(struct stage *stage, const struct step *step)
{
	int code = shell(stage->project, step->content, "");

	if (!code) {
		put(STRONG, "   git    ");
		say(GOOD, "%s", step->subject);
	}
	return code;
}

int stage_play(struct stage *stage, const struct step *steps)
{
	static int (*const acts[])(struct stage *, const struct step *) = {
		[AGENT_RUNS] = run_line,
		[AGENT_WRITES] = write_file,
		[AGENT_STOPS] = stop,
		[WE_CONFIRM] = confirm,
	};
	int code = EXIT_OK;

	for (; !code && steps->act != END; steps++)
		code = acts[steps->act](stage, steps);
	return code;
}

int stage_open(struct stage *stage)
{
	json_auto_t *fields = must(json_pack("{ss}", "source", "startup"));

	if (!(stage->hook = libexec_path("bw-hook-claude")) || !(stage->home = scratch_make()))
		return EXIT_NO;
	stage->project = text_format("%s/project", stage->home);
	say_lines(PLAIN, 0,
	          "A scripted agent, the real hook and real git, in a scratch repository.\n"
	          "The policy requires ./test.sh to pass, and allows git push.");
	int code = shell(stage->home, scratch_setup, "");

	return code ? code : send_event(stage, "SessionStart", fields, NULL);
}

void stage_close(struct stage *stage, bool keep)
{
	if (stage->home && keep)
		say(PLAIN, "The scratch repository is %s", stage->project);
	else if (stage->home)
		scratch_remove(stage->home);
	free(stage->home);
	free(stage->project);
	free(stage->hook);
}
