#include "workflow/agents/authors.h"

#include "base/clock.h"
#include "base/platform.h"

const json_t *session_here(work *w, const char *id)
{
	json_t *sessions = NULL;

	work_sessions(&sessions, w);
	EACH_JSON(session, sessions)
		if (js_says(session, "id", id) && js_says(session, "worktree", bw_repo_worktree(w->repo)))
			return session;
	return NULL;
}

static bool names(const json_t *call, const char *path)
{
	EACH_JSON(named, js_get(call, "paths"))
		if (path_inside(path, json_string_value(named)))
			return true;
	return false;
}

/* Unlike the time of modification, the time of change is not kept by `mv` or `cp -p`. */
enum author author_of(work *w, const json_t *session, const char *agent, const char *path)
{
	enum author found = js_get(session, "calls") ? BY_ANOTHER : BY_UNKNOWN;
	struct stat st = { 0 };
	bool gone = false;

	/* Of a file that is gone, its folder tells the latest that this can have happened. */
	path = path_join(w->s, w->root, path);
	for (const char *at = path; lstat(at, &st) < 0 && at[1]; at = path_parent(w->s, at))
		gone = true;

	int64_t changed = st.st_ctime * (int64_t)SECOND + PLATFORM_CTIME(&st).tv_nsec / 1000000;
	/* Some file systems keep whole seconds, or every second one. */
	int64_t latest = changed + (PLATFORM_CTIME(&st).tv_nsec ? 0 : 2 * SECOND);

	EACH_JSON(call, js_get(session, "calls")) {
		bool named = names(call, path), during = !js_get(call, "to") || changed <= js_int(call, "to");

		if (js_int(call, "from") > latest || (!named && !js_is(call, "anywhere")) ||
		    (agent && js_int(call, "from") && !js_says(call, "agent", agent)))
			continue;
		enum author here = during && !js_int(call, "from") ? BY_UNKNOWN
		                   : named                         ? (during || gone ? BY_NAME : BY_BOTH)
		                   : during                        ? BY_CALL
		                   : gone                          ? BY_BOTH
		                                                   : BY_ANOTHER;

		found = here > found ? here : found;
	}
	return found;
}
