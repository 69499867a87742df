#include "demo/stage.h"

#include "base/child.h"
#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "demo/scratch.h"
#include "document.h"
#include "install/install.h"
#include "output.h"
#include "prefix.h"

#include <signal.h>
#include <stdlib.h>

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

static int run_and_show(struct child *child, const char *input)
{
	int code = run_child(child, input, 0);

	if (!code) {
		say_output(FAINT, INDENT, child->out.at);
		say_output(FAINT, INDENT, child->err.at);
	}
	return code;
}

static int run_in_shell(const char *dir, const char *line)
{
	return run_and_show(&(struct child){ LIST("sh", "-c", line), dir }, "");
}

/* The hook's objection, read as Claude Code reads it, or NULL. */
static const char *objection_in(const struct child *hook, const json_t *answer)
{
	if (hook->status == HOOK_REFUSES)
		return hook->err.at;
	if (text_is(answer, "decision", "block"))
		return text_at(answer, "reason");
	if (text_is(answer, "hookSpecificOutput.permissionDecision", "deny"))
		return text_at(answer, "hookSpecificOutput.permissionDecisionReason");
	/* An `ask` is neither of the answers that the stories expect. */
	return member(answer, "hookSpecificOutput.permissionDecision") ? "" : NULL;
}

static bool is_as_expected(const char *said, const char *words)
{
	return words ? said && strstr(said, words) : !said;
}

/* Send one event with the members of @fields, show the answer, and compare it with the last two. */
static int send_event(struct stage *stage, const char *event, json_t *fields, const char *refusal,
                      const char *notice)
{
	struct child hook = { LIST(stage->hook), stage->project };

	js_set(command_scope, fields, "hook_event_name:s session_id:s cwd:s", event, "demo", stage->project);
	int code = run_child(&hook, js_dump(command_scope, fields), HOOK_REFUSES);

	if (code)
		return code;
	const json_t *answer = js_parse(command_scope, hook.out.at, hook.out.len, 0, NULL);
	const char *objection = objection_in(&hook, answer), *told = js_str(answer, "systemMessage");
	bool stops = !strcmp(event, "Stop");

	if (objection && *objection) {
		put(STRONG, "   bw     ");
		say(BAD, "%s", stops ? "sends it back" : "refuses");
		say_lines(PLAIN, INDENT, objection);
	}
	if (told) {
		put(STRONG, "   bw     ");
		say(WARN, "%s", stops ? "lets it finish, and tells you" : "tells you");
		say_lines(PLAIN, INDENT, told);
	}
	if (stops)
		stage->sent_back = objection != NULL;
	if (is_as_expected(objection, refusal) && is_as_expected(told, notice))
		return EXIT_OK;
	return complain(EXIT_NO, "the gate did not hold: at %s it should have %s. Its answer: %s", event,
	                refusal  ? "refused, with the reason"
	                : notice ? "told you"
	                         : "had no objection",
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
	int code = send_event(stage, "PreToolUse", call, step->refusal, NULL);
	const char *script =
	        str_fmt(command_scope, ". %s\neval %s", text_quote(command_scope, stage->env_file),
	                text_quote(command_scope, line));
	struct child shell = { LIST("bash", "-c", script), stage->project };

	if (code || step->refusal || (code = run_and_show(&shell, str_or(step->content, ""))))
		return code;
	js_put(command_scope, call, "tool_response",
	       js_object(command_scope, "stdout:s interrupted:b", str_or(shell.out.at, ""), false));
	return send_event(stage, "PostToolUse", call, NULL, step->notice);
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
	return send_event(stage, "Stop", fields, step->refusal, step->notice);
}

static int run_as_person(struct stage *stage, const struct demo_step *step)
{
	const char *command = str_after(step->subject, "bw ");

	put(STRONG, "   you    ");
	say(TYPED, "$ %s", step->subject);
	return command ? run_and_show(&(struct child){ LIST(stage->self, command), stage->project }, "")
	               : run_in_shell(stage->project, step->subject);
}

static int confirm(struct stage *stage, const struct demo_step *step)
{
	int code = run_in_shell(stage->project, step->content);

	if (!code) {
		put(STRONG, "   check  ");
		say(GOOD, "%s", step->subject);
	}
	return code;
}

int stage_play(struct stage *stage, const struct demo_step *steps)
{
	static int (*const acts[])(struct stage *, const struct demo_step *) = {
		[AGENT_RUNS] = run_line,       [AGENT_WRITES] = write_file, [AGENT_STOPS] = stop,
		[PERSON_RUNS] = run_as_person, [WE_CONFIRM] = confirm,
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
	if (!(stage->self = own_path()) || !(stage->home = scratch_make()))
		return EXIT_NO;
	stage->project = path_join(command_scope, stage->home, "project");
	stage->env_file = path_join(command_scope, stage->home, "agent.env");
	if (setenv("CLAUDE_ENV_FILE", stage->env_file, true))
		scope_out_of_memory(command_scope);
	say_lines(PLAIN, 0,
	          "A scripted agent, the real hook and real git, in a scratch repository.\n"
	          "The policy requires ./test.sh to pass, and allows git push.");
	int code = run_in_shell(stage->home, scratch_setup);

	return code ? code : send_event(stage, "SessionStart", fields, NULL, NULL);
}

void stage_close(struct stage *stage, bool keep)
{
	if (stage->home && keep)
		say(PLAIN, "The scratch repository is %s", stage->project);
	else if (stage->home)
		scratch_remove(stage->home);
}
