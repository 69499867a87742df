#include "ledger/search.h"

#include "base/text.h"
#include "ledger/state.h"

static int newest_first(scope *s, const struct ledger *ledger, const strs *needles, line_fn *each, void *arg)
{
	int code = lines_backward_in(s, ledger->unsaved.at, ledger->unsaved.len, ledger->size, needles, each,
	                             arg);

	return code ? code : lines_backward(s, ledger->file, ledger->size, needles, each, arg);
}

struct hunt {
	json_t *wanted; /* Slot to value, for the slots that are still in question. */
	json_t *judged; /* The ids whose newest record has been seen. */
	json_t *outer;  /* The slots that those lie within. */
	json_t *found;
	bool doubtful; /* An action of unknown outcome may have filled one of the slots. */
	bool is_new;
};

static int weigh(scope *s, const struct text_line *line, void *arg)
{
	struct hunt *hunt = arg;
	const json_t *record = record_parse(s, line->text, line->len), *data = js_get(record, "data");
	const char *type = js_str(record, "type"), *id = js_str(data, "id");
	bool again = str_eq(type, "action.again"), done = js_says(data, "outcome", "success");

	if (!str_starts(type, "action.") || !id || js_get(hunt->judged, id))
		return 0;
	if (!again)
		js_put(s, hunt->judged, id, json_true());
	EACH_JSON(effect, js_get(data, "effects")) {
		const char *slot = str_or(js_str(effect, "slot"), "");
		bool same = json_equal(js_get(hunt->wanted, slot), js_get(effect, "value"));

		hunt->is_new |= done && js_get(hunt->outer, slot);
		/* A permit is for that action's own value, not for whatever the slot has held since. */
		if (!js_get(hunt->wanted, slot) || js_says(data, "outcome", "failed") || !(same || done))
			continue;
		if (again || !same)
			hunt->is_new = true;
		else if (!js_get(hunt->found, "id") || (!done && !hunt->doubtful))
			js_set(s, hunt->found, "id:s at:s", id, js_str(record, "at"));
		hunt->doubtful |= !done;
		json_object_del(hunt->wanted, slot);
	}
	return hunt->is_new || !json_object_size(hunt->wanted);
}

int search_precedent(struct precedent *out, scope *s, const struct ledger *ledger, const json_t *effects)
{
	struct hunt hunt = { js_object(s, ""), js_object(s, ""), js_object(s, ""), js_object(s, "") };
	strs needles = { 0 };

	*out = (struct precedent){ 0 };
	EACH_JSON(effect, effects) {
		js_put(s, hunt.wanted, js_str(effect, "slot"), js_get(effect, "value"));
		PUSH(s, needles, str_fmt(s, "\"slot\":\"%s\"", js_str(effect, "slot")));
		if (js_str(effect, "within")) {
			js_put(s, hunt.outer, js_str(effect, "within"), json_true());
			strs_add_once(s, &needles, str_fmt(s, "\"slot\":\"%s\"", js_str(effect, "within")));
		}
	}
	if (needles.len)
		TRY(newest_first(s, ledger, &needles, weigh, &hunt));
	EACH_JSON(effect, effects)
		if (js_is(effect, "guessed"))
			json_object_del(hunt.wanted, js_str(effect, "slot"));
	if (!hunt.is_new && !json_object_size(hunt.wanted))
		*out = (struct precedent){ js_str(hunt.found, "id"), js_str(hunt.found, "at"),
			                   !hunt.doubtful };
	return 0;
}

static void replay(scope *s, json_t *actions, const json_t *record)
{
	const char *type = js_str(record, "type"), *id = js_str(js_get(record, "data"), "id");

	if (!id || js_int(record, "v") > LEDGER_VERSION)
		return;
	/* Where a repair lost the start, the later records still refuse a repeat, so a person must reach
	 * them. */
	if (str_eq(type, "action.begun") ? js_str(js_get(record, "data"), "kind") != NULL
	                                 : !js_get(actions, id) && js_get(js_get(record, "data"), "effects"))
		js_put(s, actions, id, action_new(s, record_data(s, record)));
	if (js_get(actions, id) && !str_eq(type, "action.begun"))
		action_apply(s, js_get(actions, id), type, js_get(record, "data"));
}

struct gathering {
	const char *prefix;
	json_t *records;
};

static int gather(scope *s, const struct text_line *line, void *arg)
{
	struct gathering *g = arg;
	json_t *record = record_parse(s, line->text, line->len), *data = js_get(record, "data");
	const char *id = js_str(data, "id"),
	           *first = js_str(js_get(json_array_get(g->records, 0), "data"), "id");

	if (!str_starts(js_str(record, "type"), "action.") || !str_starts(id, g->prefix))
		return 0;
	if (first && !str_eq(first, id))
		return fail(s, BW_EINVAL, "both %s and %s start with %s; type more of the id",
		            text_brief(s, first, 60), text_brief(s, id, 60), g->prefix);
	js_add(s, g->records, record);
	return str_eq(id, g->prefix) && js_says(record, "type", "action.begun");
}

int search_action(json_t **out, scope *s, const struct ledger *ledger, const char *prefix)
{
	const char *typed = str_lower(s, str_trim(s, prefix));
	struct gathering g = { str_fmt(s, "act_%s", str_or(str_after(typed, "act_"), typed)), js_array(s) };
	json_t *actions = js_object(s, "");
	strs needles = { 0 };

	if (!g.prefix[4])
		return fail(s, BW_EINVAL,
		            "give an action's id; `bw status` and `bw log --type action` show them");
	PUSH(s, needles, str_fmt(s, "\"id\":\"%s", g.prefix));
	TRY(newest_first(s, ledger, &needles, gather, &g));
	for (size_t i = json_array_size(g.records); i--;)
		replay(s, actions, json_array_get(g.records, i));
	*out = json_object_iter_value(json_object_iter(actions));
	return *out ? 0
	            : fail(s, BW_ENOTFOUND,
	                   "no action has the id %s; `bw status` and `bw log --type action` show them",
	                   text_brief(s, prefix, 60));
}

static int replay_legacy(scope *s, const struct text_line *line, void *actions)
{
	static const char needle[] = "\"type\":\"action.";
	const json_t *record = memmem(line->text, line->len, needle, strlen(needle))
	                               ? record_parse(s, line->text, line->len)
	                               : NULL;
	const json_t *data = js_get(record, "data");

	if (!js_get(data, "effects"))
		replay(s, actions, record);
	else if (js_str(data, "id"))
		json_object_del(actions, js_str(data, "id"));
	return 0;
}

int search_legacy(json_t **out, scope *s, const file *f, int64_t size)
{
	*out = js_object(s, "");
	return lines_forward(s, f, 0, size, replay_legacy, *out);
}
