#include "command.h"
#include "document.h"
#include "hosts/host.h"
#include "output.h"
#include "prefix.h"

static int install_into(const struct host *host, bw_repo *repo)
{
	/* A registration whose hook is missing would refuse every command. */
	AUTO(free_text) char *hook = libexec_path(host->hook);

	return hook ? host->install(repo) : EXIT_NO;
}

static int install_named(const char *name, bw_repo *repo)
{
	const struct host *host = host_named(name);

	if (!host)
		return EXIT_USAGE;
	if (!host_present(host))
		return fail(EXIT_NO,
		            "`%s` is not on PATH. Install %s or add it to PATH, then run `bw install %s`.",
		            host->program, host->title, host->name);
	return install_into(host, repo);
}

static int install_present(bw_repo *repo)
{
	int code = EXIT_OK, found = 0;

	for (size_t i = 0; hosts[i]; i++) {
		if (!host_present(hosts[i]))
			continue;
		found++;
		if (install_into(hosts[i], repo))
			code = EXIT_NO;
	}
	if (found)
		return code;

	AUTO(free_text) char *names = host_names();

	return fail(EXIT_NO, "no coding agent is on PATH. Install one of these, then run `bw install`: %s",
	            names);
}

static int advise_on_policy(bw_repo *repo)
{
	bw_policy *policy;
	bw_error *err = NULL;

	if (bw_policy_open(&policy, repo, &err))
		return fail_with(err);

	json_auto_t *rules = document(bw_policy_json(policy));

	if (bw_policy_error(policy)) {
		put_mark(WARN);
		say(PLAIN, "Every side effect is denied until the policy is valid:");
		say_lines(PLAIN, 2, bw_policy_error(policy));
	} else if (text_is(rules, "source", "default")) {
		put_mark(WARN);
		say(PLAIN, "There is no policy yet. Run `bw init` to write one with this project's checks.");
	}
	bw_policy_free(policy);
	return EXIT_OK;
}

static int run(const struct call *call)
{
	int code = call->arg_count ? install_named(call->args[0], call->repo) : install_present(call->repo);

	return code ? code : advise_on_policy(call->repo);
}

const struct command install_command = {
	.name = "install",
	.summary = "Put the gate into a coding agent, for this repository",
	.usage = "[HOST]",
	.help = "Without HOST, installs into every agent that is on PATH. Nothing is written that gets "
	        "committed. It is harmless to repeat, and must be repeated after bw has been moved.",
	.max_args = 1,
	.needs_repo = true,
	.run = run,
};
