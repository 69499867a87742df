/* Of everything that reads like a task, keep the tasks: not their groups, their steps or their echoes. */
#include "base/js.h"
#include "workflow/tasks/listing.h"

#include <ctype.h>

static struct task *parent_of(const struct listing *l, const struct task *c)
{
	return c->parent ? &l->found.at[c->parent - 1] : NULL;
}

static void tell_headings(const struct listing *l, const struct task *task)
{
	for (struct task *above = parent_of(l, task); above; above = parent_of(l, above)) {
		above->has_any |= task->id || task->mark.status;
		above->has_marked |= task->mark.status != UNMARKED;
		above->has_named |= task->id && task->mark.status;
	}
}

static bool is_group(const struct task *c)
{
	const char *id = c->id;

	if (c->form != FORM_HEADING)
		return false;
	if (c->mark.status)
		return !id && c->has_named;
	return !id || c->has_marked || (c->has_any && isdigit((unsigned char)*id));
}

static bool stands_alone(const struct listing *l, const struct task *c)
{
	for (const struct task *above = parent_of(l, c); above; above = parent_of(l, above))
		if (!is_group(above))
			return false;
	return !is_group(c);
}

/* Each object gives a place among the tasks for a key in lower case. */
struct survey {
	scope *s;
	const tasks *all;
	json_t *first;      /* By id: the mention that counts. */
	json_t *progress;   /* By id: its last status under Progress. */
	json_t *stems;      /* Of the ids under the task heading. */
	bool listed;        /* There are tasks under that heading. */
	bool beside_tables; /* Not all of those are rows. */
};

static const struct task *index_get(const struct survey *v, const json_t *index, const char *key)
{
	const json_t *place = key ? js_get(index, str_lower(v->s, key)) : NULL;

	return place ? &v->all->at[json_integer_value(place)] : NULL;
}

static void index_put(const struct survey *v, json_t *index, const char *key, const struct task *task)
{
	js_put(v->s, index, str_lower(v->s, key), js_integer(v->s, task - v->all->at));
}

static const char *stem_of(scope *s, const struct task *task)
{
	return task->id ? str_part(s, task->id, id_stem(task->id)) : NULL;
}

static bool is_stray(const struct task *task)
{
	return (task->part == PART_OTHER || task->part == PART_PROGRESS) && task->mark.status &&
	       (task->mark.style == BOX || task->id);
}

static int precedence_of(const struct task *task)
{
	return !task ? 0 : task->part == PART_TASKS ? 2 + !!task->mark.status : is_stray(task);
}

static void survey_add(struct survey *v, scope *s, const struct task *task)
{
	if (task->part == PART_TASKS) {
		v->listed = true;
		v->beside_tables |= task->form != FORM_ROW;
	}
	if (!task->id)
		return;
	if (task->part == PART_TASKS)
		index_put(v, v->stems, stem_of(s, task), task);
	if (task->part == PART_PROGRESS && task->mark.status)
		index_put(v, v->progress, task->id, task);
	if (precedence_of(task) > precedence_of(index_get(v, v->first, task->id)))
		index_put(v, v->first, task->id, task);
}

static bool is_real_task(const struct survey *v, scope *s, const struct task *task)
{
	const struct task *first = index_get(v, v->first, task->id);

	/* A summary table or a progress note repeats an id. Within one list, a repeat is kept, to be
	 * reported. */
	if (first && (first->form != task->form || first->part != task->part))
		return false;
	if (task->part == PART_TASKS)
		return task->id || task->mark.status || task->form != FORM_ROW || !v->beside_tables;
	/* Outside the list, only a task that continues its numbering joins it. */
	return is_stray(task) &&
	       (!v->listed || (task->part == PART_OTHER && index_get(v, v->stems, stem_of(s, task))));
}

tasks listing_choose(struct listing *l)
{
	scope *s = l->s;
	struct survey v = { s, &l->found, js_object(s, ""), js_object(s, ""), js_object(s, "") };
	uint64_t mark = scope_mark(s);
	tasks chosen = { l->found.at };

	EACH(task, l->found)
		tell_headings(l, task);
	EACH(task, l->found) {
		task->kept = stands_alone(l, task);
		if (task->kept)
			survey_add(&v, s, task);
		scope_rewind(s, mark);
	}
	EACH(task, l->found) {
		task->kept &= l->all_boxes ? task->mark.style == BOX : is_real_task(&v, s, task);
		task->numbered = !task->id;
		chosen.cap += task->kept;
		if (task->kept && !task->id)
			task->id = listing_keep(l, str_fmt(s, "%zu", chosen.cap));
		if (!task->mark.status && index_get(&v, v.progress, task->id))
			task->mark = index_get(&v, v.progress, task->id)->mark;
		task->mark.status = task->mark.status ? task->mark.status : OPEN;
		scope_rewind(s, mark);
	}
	EACH(task, l->found)
		if (task->kept)
			chosen.at[chosen.len++] = *task;
	return chosen;
}
