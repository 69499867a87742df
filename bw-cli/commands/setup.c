#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "hosts.h"
#include "launcher.h"
#include "prefix.h"
#include "views/parts.h"
#include "views/policy.h"

#include <stdlib.h>
#include <unistd.h>

static int write_policy(const struct call *call, const json_t **written)
{
	struct json_reply reply = { 0 };
	int code = bw_policy_init(&reply.json, call->repo, &reply.err);
	const json_t *policy = answer_in(&reply);

	*written = policy;
	if (code == BW_EEXISTS) {
		put_mark(PLAIN);
		say(PLAIN, "Kept " BW_POLICY_PATH ".");
		return EXIT_OK;
	}
	if (!policy)
		return complain(EXIT_NO, "%s", failure_message());
	put_mark(GOOD);
	say(PLAIN, "Wrote " BW_POLICY_PATH ".");
	EACH_JSON(check, member(policy, "checks"))
		say(PLAIN, "  %s is `%s`, from %s.", text_at(check, "kind"), text_at(check, "run"),
		    text_at(check, "foundIn"));
	view_first_rules(policy, 2);
	return EXIT_OK;
}

static bool is_on_path(scope *s, const char *folder)
{
	strs folders = strs_split(s, getenv("PATH"), ":");

	return FIND(each, folders, str_eq(path_clean(s, each), folder));
}

static bool link_as_bw(scope *s, const char *folder, const char *target)
{
	const char *link = path_join(s, folder, "bw");

	if (dir_make(s, folder, 0777) || symlink(target, link))
		return false;
	put_mark(GOOD);
	say(PLAIN, "Linked %s to %s.", link, target);
	return true;
}

/* Agents are told to type `bw`. Another program of that name, such as Bitwarden's, keeps it. */
static void take_the_name(scope *s)
{
	const char *launcher = find_program(s, "better-workflows"), *self = own_path();
	const char *own_folder = path_clean(s, path_expand_home(s, "~/.local/bin"));

	if (find_program(s, "bw") || !self)
		return;
	/* Through the launcher, bw follows npm's upgrades. npx and `npm run` put one on PATH only for now. */
	if (starts_this_program(s, launcher) && !strstr(launcher, "/node_modules/") &&
	    link_as_bw(s, path_parent(s, launcher), path_base(launcher)))
		return;
	if (is_on_path(s, own_folder))
		link_as_bw(s, own_folder, self);
}

int run_setup(const struct call *call)
{
	struct install_target unused;
	const json_t *written;
	/* A mistake in the options must be found before anything is written. */
	int code = target_open(&unused, call);

	if (code || (code = write_policy(call, &written)))
		return code;
	take_the_name(call->s);
	int installed = run_install(call);

	heading("Doctor");
	int examined = run_doctor(call);

	heading("What is left");
	/* As after npx. Every later step needs the name, and so do shared hooks. */
	if (!find_program(call->s, "bw") && own_path())
		say_step(str_fmt(call->s, "export PATH=%s:\"$PATH\"",
		                 text_quote(call->s, path_parent(call->s, own_path()))),
		         "here and in your shell's profile, so that `bw` is found");
	if (installed || examined)
		say_step("bw setup", "again, once the failures above are mended");
	if (json_array_size(member(written, "checks")))
		say_step("bw check", "see that the checks that were chosen pass");
	if (written)
		say_step("bw policy", "read the rules, then commit " BW_POLICY_PATH);
	say_step("bw doctor", "after your agent's next session here, to see that it called the gate");
	return installed ? installed : examined;
}
