#include "views/profile.h"
#include "hosts.h"
#include "output.h"

#include <bw/workflow.h>
#include <string.h>

enum sync_when { IF_BEHIND, QUIETLY_IF_BEHIND, ALWAYS };

static const json_t *profile_named(const json_t *answer, const char *name)
{
	EACH_JSON(profile, member(answer, "profiles"))
		if (text_is(profile, "name", name))
			return profile;
	return NULL;
}

static int no_such_profile(scope *s, const json_t *answer, const char *name)
{
	strs names = { 0 };

	EACH_JSON(profile, js_get(answer, "profiles"))
		PUSH(s, names, js_str(profile, "name"));
	return complain(EXIT_NO, "there is no profile \"%s\". The profiles are: %s", name,
	                strs_join(s, &names, ", "));
}

/* Every command finishes a switch that was cut short. Without @view, it shows the profile that it names. */
static int conclude(const struct call *call, const json_t *committed, enum sync_when when, view_fn *view)
{
	if (!committed)
		return report_answer(call, NULL, view);

	json_t *reached = js_object(call->s, "");
	bool syncs = call->repo && (when == ALWAYS || !true_at(committed, "carried"));
	const struct install_target here = { call->repo, .tell = print_told };
	json_t *latest = syncs ? sync_profile(reached, call->s, &here) : NULL;
	const json_t *answer = latest ? latest : committed;
	const json_t *subject = view ? answer : profile_named(answer, call->args[0]);
	bool behind = syncs && !true_at(latest, "carried");

	if (!subject)
		return no_such_profile(call->s, answer, call->args[0]);
	if (latest && !behind)
		js_set(call->s, latest, "gated:b", json_object_size(reached) > 0);
	if (call->json) {
		print_json(answer);
	} else {
		(view ? view : view_profile)(subject);
		view_reached(behind && when == QUIETLY_IF_BEHIND ? NULL : reached);
	}
	if (member(answer, "warning"))
		note("%s%s", text_at(answer, "warning"),
		     str_ends(text_at(answer, "warning"), "?") ? "" : ".");
	if (behind)
		note("the profile in force has not reached every host. To leave one out, set the others by "
		     "name, as in codex.map.model=MODEL.");
	return behind && when != QUIETLY_IF_BEHIND ? EXIT_NO : EXIT_OK;
}

static int read_then(const struct call *call, enum sync_when when, view_fn *view)
{
	return conclude(call, ASK(bw_profile_list, call->repo), when, view);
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
	return conclude(call, ASK(bw_profile_new, call->repo, call->args[0], option(call, "from")),
	                QUIETLY_IF_BEHIND, NULL);
}

/* The library takes any name for a host. */
static bool names_a_known_host(scope *s, const char *setting)
{
	char *key = str_part(s, setting, strcspn(setting, "=")), *dot = strchr(key, '.');

	return dot == strrchr(key, '.') || host_named(s, str_part(s, key, (size_t)(dot - key)));
}

int run_profile_set(const struct call *call)
{
	for (int i = 1; i < call->arg_count; i++)
		if (!names_a_known_host(call->s, call->args[i]))
			return EXIT_NO;
	return conclude(call, ASK(bw_profile_set, call->repo, call->args[0], call->args + 1), IF_BEHIND,
	                NULL);
}

int run_profile_use(const struct call *call)
{
	unsigned flags = (option(call, "orchestrator") ? BW_PROFILE_ORCHESTRATOR : 0) |
	                 (option(call, "workers") ? BW_PROFILE_WORKERS : 0) |
	                 (option(call, "user") ? BW_PROFILE_USER : 0);

	if (!call->arg_count == !option(call, "none"))
		return usage_error(call, "give a profile's name or --none.");
	return conclude(call, ASK(bw_profile_use, call->repo, call->args[0], flags), ALWAYS, view_in_force);
}

int run_profile_delete(const struct call *call)
{
	return conclude(call, ASK(bw_profile_delete, call->repo, call->args[0]), QUIETLY_IF_BEHIND,
	                view_profiles);
}
