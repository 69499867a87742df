/* The lines of gate/call_times.c, paired into calls for a report. */
#include "api/handles.h"
#include "gate/call_times.h"

/* Whether @p entry, which is no beginning, speaks of @p call. */
static bool concerns(const json_t *entry, const json_t *call)
{
	if (js_is(entry, "all"))
		return true;
	if (js_is(call, "detached"))
		return false;
	return js_str(entry, "call")
	               ? js_says(call, "call", js_str(entry, "call"))
	               : !js_is(call, "background") && str_eq(js_str(call, "agent"), js_str(entry, "agent"));
}

json_t *calls_report(scope *s, const struct repo *repo, const struct session *session)
{
	json_t *calls = js_array(s);
	VEC(json_t *) open = { 0 };
	buf text = { 0 };

	if (file_read(&text, s, call_times_path(s, repo, &session->who), 2 * (size_t)CALL_TIMES_LARGEST) < 0)
		return session->writer == WROTE_NOTHING ? calls : NULL;

	strs lines = strs_split(s, buf_text(&text), "\n");

	EACH_OF(line, lines) {
		json_t *entry = js_parse(s, line, strlen(line), 0, NULL);

		if (js_get(entry, "from")) {
			js_add(s, calls, entry);
			if (!js_get(entry, "to"))
				PUSH(s, open, entry);
			continue;
		}
		for (size_t i = entry ? open.len : 0; i--;) {
			if (!concerns(entry, open.at[i]))
				continue;
			js_take(s, open.at[i], entry, "to background");
			if (js_get(entry, "to"))
				REMOVE(open, open.at[i]);
			/* Calls with no id end one at a time. */
			if (js_str(entry, "call"))
				break;
		}
	}
	return calls;
}
