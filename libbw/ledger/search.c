#include "ledger/search.h"

#include "base/text.h"

static int newest_first(scope *s, const struct ledger *ledger, const strs *needles, line_fn *each, void *arg)
{
	int code = lines_backward_in(s, ledger->unsaved.at, ledger->unsaved.len, ledger->size, needles, each,
	                             arg);

	return code ? code : lines_backward(s, ledger->file, ledger->size, needles, each, arg);
}

struct hunt {
	effect_list effects;
	strs needles;
	json_t *wanted; /* Slot to value, for the slots that are still in question. */
	json_t *judged; /* The ids whose newest record has been seen. */
	json_t *outer;  /* The slots that those lie within. */
	json_t *found;
	bool doubtful; /* An action of unknown outcome may have filled one of the slots. */
	bool is_new;
};

typedef VEC(struct hunt) hunts;

static void compare_effects(scope *s, const struct text_line *line, struct hunt *hunt)
{
	const json_t *record = record_parse(s, line->text, line->len), *data = js_get(record, "data");
	const char *type = js_str(record, "type"), *id = js_str(data, "id");
	bool again = str_eq(type, "action.again"), done = js_says(data, "outcome", "success");

	if (!str_starts(type, "action.") || !id || js_get(hunt->judged, id))
		return;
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
}

static bool is_over(const struct hunt *hunt)
{
	return hunt->is_new || !json_object_size(hunt->wanted);
}

static int feed_hunts(scope *s, const struct text_line *line, void *arg)
{
	bool all_over = true;

	EACH(hunt, *(hunts *)arg) {
		if (!is_over(hunt) && text_holds_any(line->text, line->len, &hunt->needles))
			compare_effects(s, line, hunt);
		all_over &= is_over(hunt);
		if (all_over && !hunt->is_new && js_get(hunt->found, "id"))
			return 1;
	}
	return all_over;
}

static struct hunt hunt_for(scope *s, effect_list effects, const char *own)
{
	struct hunt hunt = { effects, .wanted = js_object(s, ""), js_object(s, ""), js_object(s, ""),
		             js_object(s, "") };

	if (own)
		js_put(s, hunt.judged, own, json_true());
	EACH_OF(effect, effects) {
		js_put(s, hunt.wanted, effect->slot, js_text(s, effect->value));
		PUSH(s, hunt.needles, str_fmt(s, "\"slot\":\"%s\"", effect->slot));
		if (effect->within) {
			js_put(s, hunt.outer, effect->within, json_true());
			strs_add_once(s, &hunt.needles, str_fmt(s, "\"slot\":\"%s\"", effect->within));
		}
	}
	return hunt;
}

int search_precedent(struct precedent *out, scope *s, const struct ledger *ledger,
                     const effect_list *spellings, size_t count, const char *own)
{
	hunts all = { 0 };
	strs needles = { 0 };

	*out = (struct precedent){ 0 };
	for (size_t i = 0; i < count; i++) {
		PUSH(s, all, hunt_for(s, spellings[i], own));
		strs_add_all(s, &needles, LAST(all).needles.at);
	}
	if (needles.len)
		TRY(newest_first(s, ledger, &needles, feed_hunts, &all));
	EACH(hunt, all) {
		EACH_OF(effect, hunt->effects)
			if (effect->guessed)
				json_object_del(hunt->wanted, effect->slot);
		if (!out->id && !hunt->is_new && !json_object_size(hunt->wanted))
			*out = (struct precedent){ js_str(hunt->found, "id"), js_str(hunt->found, "at"),
				                   !hunt->doubtful };
	}
	return 0;
}

/* What the records of one action, oldest first, make of it; NULL if they make nothing. */
static struct action *replay(scope *s, const json_t *records)
{
	struct action *action = NULL;

	EACH_JSON(record, records) {
		enum record_type type = record_type_named(js_str(record, "type"));
		const json_t *data = record_data(s, record);

		if (!type || js_int(record, "v") > LEDGER_VERSION)
			continue;
		/* Where a repair lost the start, the later records still refuse a repeat, so a person must
		 * reach them. */
		if (type == RECORD_ACTION_BEGUN ? js_str(data, "kind") != NULL
		                                : !action && js_get(data, "effects"))
			action = action_begin(record_read(s, RECORD_ACTION_BEGUN, data));
		if (action && type != RECORD_ACTION_BEGUN)
			action_apply(action, type, record_read(s, type, data));
	}
	return action;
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
	if (json_array_insert(g->records, 0, record))
		scope_out_of_memory(s);
	return str_eq(id, g->prefix) && js_says(record, "type", "action.begun");
}

int search_action(struct action **out, scope *s, const struct ledger *ledger, const char *prefix)
{
	const char *typed = str_lower(s, str_trim(s, prefix));
	struct gathering g = { str_fmt(s, "act_%s", str_or(str_after(typed, "act_"), typed)), js_array(s) };
	strs needles = { 0 };

	if (!g.prefix[4])
		return fail(s, BW_EINVAL,
		            "give an action's id; `bw status` and `bw log --type action` show them");
	PUSH(s, needles, str_fmt(s, "\"id\":\"%s", g.prefix));
	TRY(newest_first(s, ledger, &needles, gather, &g));
	*out = replay(s, g.records);
	return *out ? 0
	            : fail(s, BW_ENOTFOUND,
	                   "no action has the id %s; `bw status` and `bw log --type action` show them",
	                   text_brief(s, prefix, 60));
}

static int gather_session(scope *s, const struct text_line *line, void *arg)
{
	enum { MOST_RECORDS = 5000 };
	struct gathering *g = arg;
	json_t *record = record_parse(s, line->text, line->len);
	const char *id = js_str(js_get(record, "data"), "session"), *type = js_str(record, "type");
	const char *found = js_str(js_get(json_array_get(g->records, 0), "data"), "session");

	if (!(found ? str_eq(id, found) : str_starts(id, g->prefix)) ||
	    str_among(type, "call.begun tool.consumed") ||
	    (json_array_size(g->records) >= MOST_RECORDS && !str_eq(type, "session.started")))
		return 0;
	js_set(s, record, "where:I", line->at);
	if (json_array_insert(g->records, 0, record))
		scope_out_of_memory(s);
	return 0;
}

int search_session(json_t **out, scope *s, const struct ledger *ledger, const char *prefix)
{
	const char *quoted = js_dump(s, js_text(s, prefix));
	struct gathering g = { prefix, *out = js_array(s) };
	strs needles = { 0 };

	PUSH(s, needles, str_fmt(s, "\"session\":%.*s", (int)strlen(quoted) - 1, quoted));
	return newest_first(s, ledger, &needles, gather_session, &g);
}

static int gather_holding(scope *s, const struct text_line *line, void *arg)
{
	struct gathering *g = arg;

	if (memmem(line->text, line->len, g->prefix, strlen(g->prefix)))
		js_add(s, g->records, record_parse(s, line->text, line->len));
	return 0;
}

int search_records(json_t **out, scope *s, const struct ledger *ledger, enum record_type type,
                   const char *text)
{
	strs needles = { 0 };

	PUSH(s, needles, str_fmt(s, "\"type\":\"%s\"", record_type_name(type)));
	return newest_first(s, ledger, &needles, gather_holding,
	                    &(struct gathering){ text, *out = js_array(s) });
}

static int gather_legacy(scope *s, const struct text_line *line, void *by_id)
{
	static const char needle[] = "\"type\":\"action.";
	json_t *record = memmem(line->text, line->len, needle, strlen(needle))
	                         ? record_parse(s, line->text, line->len)
	                         : NULL;
	const json_t *data = js_get(record, "data");
	const char *id = str_starts(js_str(record, "type"), "action.") ? js_str(data, "id") : NULL;

	if (id && js_get(data, "effects"))
		json_object_del(by_id, id);
	else if (id && (js_get(by_id, id) || js_says(record, "type", "action.begun")))
		js_add(s, js_array_at(s, by_id, id), record);
	return 0;
}

int search_legacy(action_list *out, scope *s, const file *f, int64_t size)
{
	json_t *by_id = js_object(s, ""), *records;
	const char *id;

	*out = (action_list){ 0 };
	TRY(lines_forward(s, f, 0, size, gather_legacy, by_id));
	json_object_foreach(by_id, id, records) {
		struct action *action = replay(s, records);

		if (action)
			PUSH(s, *out, action);
	}
	return 0;
}
