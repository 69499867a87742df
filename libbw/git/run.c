/* Running git. */
#include "base/clock.h"
#include "git/repo.h"

strs git_environment(scope *s)
{
	return strs_split(
	        s,
	        "GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_PREFIX "
	        "GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_CEILING_DIRECTORIES GIT_CONFIG GIT_GLOB_PATHSPECS "
	        "GIT_NOGLOB_PATHSPECS GIT_LITERAL_PATHSPECS GIT_ICASE_PATHSPECS GIT_TRACE "
	        "GIT_DISCOVERY_ACROSS_FILESYSTEM=1 GIT_OPTIONAL_LOCKS=0 GIT_TERMINAL_PROMPT=0 "
	        "GIT_ASKPASS= SSH_ASKPASS_REQUIRE=never GCM_INTERACTIVE=never LANGUAGE=en",
	        " ");
}

int git_run(scope *s, struct child *child)
{
	strs argv = { 0 }, env = git_environment(s);
	struct child git = *child;

	strs_add_all(s, &argv, LIST("git", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"));
	/* Hooks can also be defined in the configuration. These are the events that our commands raise. */
	strs_add_all(s, &argv,
	             LIST("-c", "hook.post-index-change.enabled=false", "-c",
	                  "hook.reference-transaction.enabled=false", "-c", "hook.pre-push.enabled=false",
	                  "-c", "hook.pre-auto-gc.enabled=false"));
	strs_add_all(s, &argv, child->argv);
	strs_add_all(s, &env, child->env);
	git.argv = argv.at;
	git.env = env.at;
	git.timeout_ms = child->timeout_ms ? child->timeout_ms : 2 * MINUTE;

	int code = child_run(s, &git);

	child->out = git.out;
	child->err = git.err;
	child->status = git.status;
	return code;
}

int git_must(scope *s, struct child *child)
{
	TRY(git_run(s, child));
	return child->status ? fail(s, BW_EPROGRAM, "git failed: %s", child_complaint(s, child)) : 0;
}

const char *git_ask(scope *s, const char *dir, const char *const *args)
{
	struct child git = { args, dir };

	return git_must(s, &git) < 0 ? NULL : str_trim(s, git.out.at);
}
