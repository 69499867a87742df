#include "demo/stage.h"

#include "base/child.h"
#include "base/clock.h"
#include "base/path.h"
#include "demo/scratch.h"
#include "document.h"
#include "install/install.h"
#include "output.h"

#include <signal.h>

enum { INDENT = 10, HOOK_REFUSES = 2 };

/* The present step ends first, so that the scratch folder can be removed. */
static volatile sig_atomic_t interrupt;

static void note_interrupt(int number)
{
	interrupt = number;
}

/* Returns an exit code for the demo. Any other than 0 or @also from the child is a fault. */
static int run_child(struct child *child, const char *input, int also)
{
	child->input = &(buf){ (char *)input, strlen(input) };
	child->timeout_ms = MINUTE;
	if (child_run(command_scope, child))
		return complain(EXIT_NO, "the demo failed: %s", command_scope->message);
	if (interrupt)
		return EXIT_SIGNAL + interrupt;
	if (child->status && child->status != also)
		return complain(EXIT_NO, "the demo failed: a step exited with code %d.\n%s%s", child->status,
		                child->out.at, child->err.at);
	return EXIT_OK;
}

static int run_in_shell(const char *dir, const char *line, const char *input)
{
	struct child child = { LIST("sh", "-c", line), dir };
	int code = run_child(&child, input, 0);

	if (!code) {
		say_output(FAINT, INDENT, child.out.at);
		say_output(FAINT, INDENT, child.err.at);
	}
	return code;
}

/* The hook's objection, read as Claude Code reads it, or NULL. */
static const char *objection_in(const struct child *hook)
{
	const json_t *answer = js_parse(command_scope, hook->out.at, hook->out.len, 0, NULL);

	if (hook->status == HOOK_REFUSES)
		return hook->err.at;
	if (text_is(answer, "decision", "block"))
		return text_at(answer, "reason");
	if (text_is(answer, "hookSpecificOutput.permissionDecision", "deny"))
		return text_at(answer, "hookSpecificOutput.permissionDecisionReason");
	/* An `ask` is neither of the answers that the stories expect, and neither is a warning. */
	return member(answer, "hookSpecificOutput.permissionDecision") || member(answer, "systemMessage")
	               ? ""
	               : NULL;
}

/* Send one event with the members of @fields, show the answer, and compare it with @refusal. */
static int send_event(struct stage *stage, const char *event, json_t *fields, const char *refusal)
{
	struct child hook = { LIST(stage->hook), stage->project };

	js_set(command_scope, fields, "hook_event_name:s session_id:s cwd:s", event, "demo", stage->project);
	int code = run_child(&hook, js_dump(command_scope, fields), HOOK_REFUSES);

	if (code)
		return code;
	const char *objection = objection_in(&hook);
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
	                hook.out.len ? hook.out.at
	                : objection  ? "above"
	                             : "none");
}

/* A whole tool call. @line is what the tool does once it is admitted. */
static int call_tool(struct stage *stage, const struct demo_step *step, const char *tool, json_t *input,
                     const char *line)
{
	json_t *call = js_object(command_scope, "tool_name:s tool_input:o tool_use_id:s", tool, input,
	                         str_fmt(command_scope, "call_%d", ++stage->calls));
	int code = send_event(stage, "PreToolUse", call, step->refusal);

	if (code || step->refusal || (code = run_in_shell(stage->project, line, str_or(step->content, ""))))
		return code;
	js_put(command_scope, call, "tool_response", js_object(command_scope, "interrupted:b", false));
	return send_event(stage, "PostToolUse", call, NULL);
}

static int run_line(struct stage *stage, const struct demo_step *step)
{
	put(STRONG, "   agent  ");
	say(TYPED, "$ %s", step->subject);
	return call_tool(stage, step, "Bash", js_object(command_scope, "command:s", step->subject),
	                 step->subject);
}

static int write_file(struct stage *stage, const struct demo_step *step)
{
	const char *path = str_fmt(command_scope, "%s/%s", stage->project, step->subject);
	const char *line = str_fmt(command_scope, "cat >%s", step->subject);

	put(STRONG, "   agent  ");
	say(PLAIN, "edits %s", step->subject);
	return call_tool(stage, step, "Write",
	                 js_object(command_scope, "file_path:s content:s", path, step->content), line);
}

static int stop(struct stage *stage, const struct demo_step *step)
{
	json_t *fields = js_object(command_scope, "stop_hook_active:b", stage->sent_back);

	put(STRONG, "   agent  ");
	say(PLAIN, "\"Done. The tests pass.\"");
	int code = send_event(stage, "Stop", fields, step->refusal);

	if (!code && !step->refusal) {
		put(STRONG, "   bw     ");
		say(GOOD, "lets it finish");
	}
	return code;
}

static int confirm(struct stage *stage, const struct demo_step *step)
{
	int code = run_in_shell(stage->project, step->content, "");

	if (!code) {
		put(STRONG, "   git    ");
		say(GOOD, "%s", step->subject);
	}
	return code;
}

int stage_play(struct stage *stage, const struct demo_step *steps)
{
	static int (*const acts[])(struct stage *, const struct demo_step *) = {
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
	json_t *fields = js_object(command_scope, "source:s", "startup");
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };

	/* What nohup ignores stays ignored. */
	EACH_ROW(number, signals)
		if (signal(*number, note_interrupt) == SIG_IGN)
			signal(*number, SIG_IGN);
	if (installed_hook(&stage->hook, command_scope, "bw-hook-claude"))
		return complain(EXIT_NO, "%s", command_scope->message);
	if (!(stage->home = scratch_make()))
		return EXIT_NO;
	stage->project = path_join(command_scope, stage->home, "project");
	say_lines(PLAIN, 0,
	          "A scripted agent, the real hook and real git, in a scratch repository.\n"
	          "The policy requires ./test.sh to pass, and allows git push.");
	int code = run_in_shell(stage->home, scratch_setup, "");

	return code ? code : send_event(stage, "SessionStart", fields, NULL);
}

void stage_close(struct stage *stage, bool keep)
{
	if (stage->home && keep)
		say(PLAIN, "The scratch repository is %s", stage->project);
	else if (stage->home)
		scratch_remove(stage->home);
}
