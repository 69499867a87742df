/* The model, effort and tokens of an agent, as its transcript states them. Nothing is estimated. */
#include "hook/hook.h"

struct tally {
	const struct hook_usage *form;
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
	struct tally *tally = arg;
	const struct hook_usage *form = tally->form;
	const char *id = form->id ? json_string_value(hook_at(record, form->id)) : "";
	json_int_t sum = 0;

	if (!hook_is(record, "type", form->type))
		return;
	keep_latest(&tally->model, record, form->model);
	keep_latest(&tally->effort, record, form->effort);
	for (size_t i = 0; i < sizeof(form->tokens) / sizeof(*form->tokens); i++) {
		json_int_t count = json_integer_value(hook_at(record, form->tokens[i]));

		/* The bound keeps the sums of a damaged file from overflowing. */
		sum += count > 0 && count < 1LL << 36 ? count : 0;
	}
	if (id && sum > 0)
		json_object_set_new(tally->counts, id, json_integer(sum));
}

void hook_read_usage(struct hook *hook, const char *transcript, const struct hook_usage *form)
{
	HOOK_AUTO(hook_drop_json) json_t *counts = json_object();
	struct tally tally = { form, counts };
	const char *id;
	json_t *count;

	hook_scan(transcript, form->needle, visit, &tally);
	json_object_foreach(counts, id, count)
		hook->event.tokens += json_integer_value(count);
	if (tally.model)
		hook->event.model = hook_keep(hook, tally.model);
	if (tally.effort)
		hook->event.effort = hook_keep(hook, tally.effort);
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
