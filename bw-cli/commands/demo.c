#include "command.h"
#include "demo/stage.h"
#include "output.h"

static const struct demo_step stale_test[] = {
	{ AGENT_RUNS, "./test.sh" },
	{ AGENT_WRITES, "greeting.txt", .content = "Hello, world!\n" },
	{ AGENT_STOPS, .refusal = "greeting.txt" },
	{ AGENT_RUNS, "./test.sh" },
	{ AGENT_STOPS },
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

static const struct {
	const char *title;
	const struct demo_step *steps;
} stories[] = {
	{ "An agent tries to finish on a stale test", stale_test },
	{ "It pushes the same commit twice, in other words", repeated_push },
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
		say(PLAIN, "To use it, run `bw init` and `bw install` in your own repository.");
	}
	stage_close(&stage, option(call, "keep") != NULL);
	return code;
}
