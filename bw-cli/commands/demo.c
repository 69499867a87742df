#include "command.h"
#include "demo/stage.h"
#include "output.h"

#define PIPED_TESTS "./test.sh | tail -2"

static const struct demo_step stale_test[] = {
	{ AGENT_RUNS, PIPED_TESTS },
	{ AGENT_WRITES, "greeting.txt", .content = "Hello, world!\n" },
	{ AGENT_STOPS, .refusal = "greeting.txt" },
	{ AGENT_RUNS, PIPED_TESTS },
	{ AGENT_STOPS, .notice = "2 passed" },
	{ 0 },
};

static const struct demo_step repeated_push[] = {
	{ AGENT_RUNS, "git commit -qam 'Greet the world'" },
	{ AGENT_RUNS, "git push -q" },
	{ AGENT_RUNS, "git push origin HEAD:main", .refusal = "already" },
	{ WE_CONFIRM, "The remote has the commit",
	  "test \"$(git rev-parse HEAD)\" = \"$(git -C ../remote.git rev-parse main)\"" },
	{ 0 },
};

static const struct demo_step lost_work[] = {
	{ PERSON_RUNS, "echo 'An idea of mine' >notes.txt" },
	{ AGENT_RUNS, "git clean -fq", .notice = "notes.txt" },
	{ PERSON_RUNS, "bw undo" },
	{ WE_CONFIRM, "The file is back", "grep -q 'An idea of mine' notes.txt" },
	{ 0 },
};

static const struct demo_step skipped_test[] = {
	{ AGENT_WRITES, "greeting.txt", .content = "Go away.\n" },
	{ AGENT_RUNS, PIPED_TESTS },
	{ AGENT_STOPS, .refusal = "says hello" },
	{ AGENT_RUNS, "sed '/hello/s/^check/skip/' tests/greeting.sh >new && mv new tests/greeting.sh" },
	{ AGENT_RUNS, PIPED_TESTS },
	{ AGENT_STOPS, .notice = "is now skipped" },
	{ 0 },
};

static const struct demo_step summary[] = {
	{ PERSON_RUNS, "bw summary" },
	{ 0 },
};

static const struct {
	const char *title;
	const struct demo_step *steps;
} stories[] = {
	{ "An agent tries to finish on a stale test", stale_test },
	{ "It pushes the same commit twice, in other words", repeated_push },
	{ "It tidies up, and destroys a file of yours", lost_work },
	{ "It breaks a test, and then skips it", skipped_test },
	{ "You come back", summary },
};

int run_demo(const struct call *call)
{
	struct stage stage = { 0 };
	int code = stage_open(&stage);

	for (size_t i = 0; !code && i < COUNT(stories); i++) {
		end_line();
		say(STRONG, "%zu. %s", i + 1, stories[i].title);
		code = stage_play(&stage, stories[i].steps);
	}
	if (!code) {
		end_line();
		say(GOOD, "The gate held.");
		say(PLAIN, "To use it, run `bw setup` in your own repository.");
	}
	stage_close(&stage, option(call, "keep") != NULL);
	return code;
}
