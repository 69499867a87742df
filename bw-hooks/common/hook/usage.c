/* The model, effort and tokens of an agent, as its transcript states them. Nothing is estimated. */
#include "hook/hook.h"

struct totals {
	const struct hook_usage *fields;
	json_t *counts; /* For each reply's id, its tokens. */
	json_t *model, *effort;
};

/* A name in angle brackets marks a message that the host made up, such as an error. */
static void keep_latest(json_t **kept, const json_t *record, const char *path)
{
	json_t *value = hook_at(record, path);

	if (json_string_length(value) == 0 || *json_string_value(value) == '<')
		return;
	json_decref(*kept);
	*kept = json_incref(value);
}

static void visit(const json_t *record, void *arg)
{
	struct totals *totals = arg;
	const struct hook_usage *fields = totals->fields;
	const char *id = fields->id ? json_string_value(hook_at(record, fields->id)) : "";
	json_int_t sum = 0;

	if (!hook_is(record, "type", fields->type))
		return;
	keep_latest(&totals->model, record, fields->model);
	keep_latest(&totals->effort, record, fields->effort);
	for (size_t i = 0; i < sizeof(fields->tokens) / sizeof(*fields->tokens); i++) {
		json_int_t count = json_integer_value(hook_at(record, fields->tokens[i]));

		/* The bound keeps the sums of a damaged file from overflowing. */
		sum += count > 0 && count < 1LL << 36 ? count : 0;
	}
	if (id && sum > 0)
		json_object_set_new(totals->counts, id, json_integer(sum));
}

void hook_read_usage(struct hook *hook, const char *transcript, const struct hook_usage *fields)
{
	HOOK_AUTO(hook_drop_json) json_t *counts = json_object();
	struct totals totals = { fields, counts };
	const char *id;
	json_t *count;

	hook_scan(transcript, fields->needle, visit, &totals);
	json_object_foreach(counts, id, count)
		hook->event.tokens += json_integer_value(count);
	if (totals.model)
		hook->event.model = hook_keep(hook, totals.model);
	if (totals.effort)
		hook->event.effort = hook_keep(hook, totals.effort);
}

struct opening {
	const char *path;
	json_t *text;
};

static void keep_first(const json_t *record, void *arg)
{
	struct opening *opening = arg;

	if (!opening->text && hook_is(record, "type", "user"))
		opening->text = json_incref(hook_at(record, opening->path));
}

void hook_read_hand_off(struct hook *hook, const char *transcript, const char *needle, const char *path)
{
	struct opening opening = { path };

	hook_scan(transcript, needle, keep_first, &opening);
	if (opening.text)
		hook->event.hand_off = hook_keep(hook, opening.text);
}
