#include "views/profile.h"
#include "carry/carry.h"
#include "output.h"

#include <bw/workflow.h>
#include <string.h>

enum carrying { IF_BEHIND, QUIETLY_IF_BEHIND, ALWAYS };

static const json_t *profile_named(const json_t *answer, const char *name)
{
	EACH_JSON(profile, member(answer, "profiles"))
		if (text_is(profile, "name", name))
			return profile;
	return NULL;
}

static int no_such_profile(const json_t *answer, const char *name)
{
	json_auto_t *names = must(json_array());

	EACH_JSON(profile, member(answer, "profiles"))
		json_array_append(names, member(profile, "name"));
	AUTO(free_text) char *list = join_texts(names, ", ");

	return complain(EXIT_NO, "there is no profile \"%s\". The profiles are: %s", name, list);
}

/* Every command finishes a switch that was cut short. Without @view, it shows the profile that it names. */
static int conclude(const struct call *call, struct json_reply *reply, enum carrying carrying, view_fn *view)
{
	if (!reply->json)
		return fail_with(reply->err);

	json_auto_t *committed = take_reply(reply), *reached = must(json_object());
	bool carries = call->repo && (carrying == ALWAYS || !true_at(committed, "carried"));
	json_auto_t *latest = carries ? carry_profile(reached, call->repo) : NULL;
	const json_t *answer = latest ? latest : committed;
	const json_t *subject = view ? answer : profile_named(answer, call->args[0]);
	bool behind = carries && !true_at(latest, "carried");

	if (!subject)
		return no_such_profile(answer, call->args[0]);
	if (call->json) {
		print_json(answer);
	} else {
		(view ? view : view_profile)(subject);
		view_reached(behind && carrying == QUIETLY_IF_BEHIND ? NULL : reached);
	}
	if (member(answer, "warning"))
		note("%s.", text_at(answer, "warning"));
	if (behind)
		note("the profile in force has not reached every host. To leave one out, set the others by "
		     "name, as in codex.map.model=MODEL.");
	return behind && carrying != QUIETLY_IF_BEHIND ? EXIT_NO : EXIT_OK;
}

static int read_then(const struct call *call, enum carrying carrying, view_fn *view)
{
	struct json_reply reply = { 0 };

	bw_profile_list(&reply.json, call->repo, &reply.err);
	return conclude(call, &reply, carrying, view);
}

static int run_list(const struct call *call)
{
	return read_then(call, QUIETLY_IF_BEHIND, view_profiles);
}

static int run_show(const struct call *call)
{
	return read_then(call, QUIETLY_IF_BEHIND, call->arg_count ? NULL : view_in_force);
}

static int run_apply(const struct call *call)
{
	return read_then(call, ALWAYS, view_in_force);
}

static int run_new(const struct call *call)
{
	struct json_reply reply = { 0 };

	bw_profile_new(&reply.json, call->repo, call->args[0], option(call, "from"), &reply.err);
	return conclude(call, &reply, QUIETLY_IF_BEHIND, NULL);
}

/* The library takes any name for a host. */
static bool names_a_known_host(const char *setting)
{
	AUTO(free_text) char *key = text_format("%.*s", (int)strcspn(setting, "="), setting);
	char *dot = strchr(key, '.');

	if (dot == strrchr(key, '.'))
		return true;
	*dot = '\0';
	return host_named(key);
}

static int run_set(const struct call *call)
{
	struct json_reply reply = { 0 };

	for (int i = 1; i < call->arg_count; i++)
		if (!names_a_known_host(call->args[i]))
			return EXIT_NO;
	bw_profile_set(&reply.json, call->repo, call->args[0], call->args + 1, &reply.err);
	return conclude(call, &reply, IF_BEHIND, NULL);
}

static int run_use(const struct call *call)
{
	struct json_reply reply = { 0 };
	unsigned flags = (option(call, "orchestrator") ? BW_PROFILE_ORCHESTRATOR : 0) |
	                 (option(call, "workers") ? BW_PROFILE_WORKERS : 0) |
	                 (option(call, "user") ? BW_PROFILE_USER : 0);

	if (!call->arg_count == !option(call, "none"))
		return usage_error(call, "give a profile's name or --none.");
	bw_profile_use(&reply.json, call->repo, call->args[0], flags, &reply.err);
	return conclude(call, &reply, ALWAYS, view_in_force);
}

static int run_delete(const struct call *call)
{
	struct json_reply reply = { 0 };

	bw_profile_delete(&reply.json, call->repo, call->args[0], &reply.err);
	return conclude(call, &reply, QUIETLY_IF_BEHIND, view_profiles);
}

static const struct command list_command = {
	.name = "list",
	.summary = "List your profiles",
	.usage = "[--json]",
	.json = true,
	.takes_repo = true,
	.run = run_list,
};

static const struct command show_command = {
	.name = "show",
	.summary = "Show what is in force here, or one profile",
	.usage = "[--json] [NAME]",
	.max_args = 1,
	.json = true,
	.takes_repo = true,
	.run = run_show,
};

static const struct command new_command = {
	.name = "new",
	.summary = "Make a profile",
	.usage = "[--json] [--from NAME] NAME",
	.options = OPTIONS({ "from", "NAME", "Start as a copy of this profile" }),
	.min_args = 1,
	.max_args = 1,
	.json = true,
	.takes_repo = true,
	.run = run_new,
};

static const struct command set_command = {
	.name = "set",
	.summary = "Change a profile's settings, all of them or none",
	.usage = "[--json] NAME KEY=VALUE...",
	.help = "  persona=neutral|mentor\n"
	        "  routing=on|off\n"
	        "  [HOST.]ROLE.model=MODEL\n"
	        "  [HOST.]ROLE.effort=off|minimal|low|medium|high|xhigh|max\n"
	        "\n"
	        "ROLE is orchestrator, map, implement, verify or review, or workers for the last four. "
	        "Without HOST, a setting goes to every host that has the gate. An empty VALUE removes it.",
	.min_args = 2,
	.max_args = ANY_NUMBER,
	.json = true,
	.takes_repo = true,
	.run = run_set,
};

static const struct command use_command = {
	.name = "use",
	.summary = "Switch this repository to a profile",
	.usage = "[--json] [--orchestrator | --workers] [--user] NAME\n"
	         "[--json] [--orchestrator | --workers] [--user] --none",
	.help = "A repository's choice beats yours. Outside a repository, --user is implied. The models go "
	        "into the settings of each host that has the gate here, for its next session.\n"
	        "\n"
	        "Exits 2 if a host's settings could not be changed. The choice stands even then.",
	.options = OPTIONS({ "orchestrator", NULL, "Switch only it, the persona and the routing note" },
	                   { "workers", NULL, "Switch only map, implement, verify and review" },
	                   { "user", NULL, "Choose for your repositories that have no choice" },
	                   { "none", NULL, "Withdraw the choice" }),
	.max_args = 1,
	.json = true,
	.takes_repo = true,
	.run = run_use,
};

static const struct command apply_command = {
	.name = "apply",
	.summary = "Write what is in force into the hosts' settings again",
	.usage = "[--json]",
	.help = "For a switch that was cut short, or made from another repository.",
	.json = true,
	.needs_repo = true,
	.run = run_apply,
};

static const struct command delete_command = {
	.name = "delete",
	.summary = "Delete a profile that is not in use",
	.usage = "[--json] NAME",
	.min_args = 1,
	.max_args = 1,
	.json = true,
	.takes_repo = true,
	.run = run_delete,
};

const struct command profile_command = {
	.name = "profile",
	.summary = "Choose a persona, and a model and effort for each role",
	.usage = "COMMAND [ARGUMENT...]",
	.help = "Profiles are yours, and each repository may choose among them. A "
	        "profile grants no authority.",
	.subcommands = COMMANDS(&list_command, &show_command, &new_command, &set_command, &use_command,
	                        &apply_command, &delete_command),
};
