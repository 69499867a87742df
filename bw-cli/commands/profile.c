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

int run_profile_list(const struct call *call)
{
	return read_then(call, QUIETLY_IF_BEHIND, view_profiles);
}

int run_profile_show(const struct call *call)
{
	return read_then(call, QUIETLY_IF_BEHIND, call->arg_count ? NULL : view_in_force);
}

int run_profile_apply(const struct call *call)
{
	return read_then(call, ALWAYS, view_in_force);
}

int run_profile_new(const struct call *call)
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

int run_profile_set(const struct call *call)
{
	struct json_reply reply = { 0 };

	for (int i = 1; i < call->arg_count; i++)
		if (!names_a_known_host(call->args[i]))
			return EXIT_NO;
	bw_profile_set(&reply.json, call->repo, call->args[0], call->args + 1, &reply.err);
	return conclude(call, &reply, IF_BEHIND, NULL);
}

int run_profile_use(const struct call *call)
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

int run_profile_delete(const struct call *call)
{
	struct json_reply reply = { 0 };

	bw_profile_delete(&reply.json, call->repo, call->args[0], &reply.err);
	return conclude(call, &reply, QUIETLY_IF_BEHIND, view_profiles);
}
