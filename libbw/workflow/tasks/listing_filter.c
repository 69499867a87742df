/* Of everything that reads like a task, keep the tasks: not their groups, their steps or their echoes. */
#include "base/js.h"
#include "workflow/tasks/listing.h"

#include <ctype.h>

static struct possible_task *parent_of(const struct listing *l, const struct possible_task *c)
{
	return c->parent ? &l->found.at[c->parent - 1] : NULL;
}

static void tell_headings(const struct listing *l, const struct possible_task *c)
{
	const struct task *task = &c->task;

	for (struct possible_task *above = parent_of(l, c); above; above = parent_of(l, above)) {
		above->has_any |= task->id || task->mark.status;
		above->has_marked |= task->mark.status != UNMARKED;
		above->has_named |= task->id && task->mark.status;
	}
}

static bool is_group(const struct possible_task *c)
{
	const char *id = c->task.id;

	if (c->task.form != FORM_HEADING)
		return false;
	if (c->task.mark.status)
		return !id && c->has_named;
	return !id || c->has_marked || (c->has_any && isdigit((unsigned char)*id));
}

static bool stands_alone(const struct listing *l, const struct possible_task *c)
{
	for (const struct possible_task *above = parent_of(l, c); above; above = parent_of(l, above))
		if (!is_group(above))
			return false;
	return !is_group(c);
}

/* Tasks by a key in any letter case. */
struct id_index {
	scope *s;
	const tasks *all;
	json_t *places;
};

static struct id_index index_new(scope *s, const tasks *all)
{
	return (struct id_index){ s, all, js_object(s, "") };
}

static const struct task *index_get(const struct id_index *index, const char *key)
{
	const json_t *place = key ? js_get(index->places, str_lower(index->s, key)) : NULL;

	return place ? &index->all->at[js_int(place, "at")] : NULL;
}

static void index_put(const struct id_index *index, const char *key, const struct task *task)
{
	js_set(index->s, js_object_at(index->s, index->places, str_lower(index->s, key)), "at:I",
	       (int64_t)(task - index->all->at));
}

struct survey {
	struct id_index first;    /* By id: the mention that counts. */
	struct id_index progress; /* By id: its last status under Progress. */
	struct id_index stems;    /* Of the ids under the task heading. */
	bool listed;              /* There are tasks under that heading. */
	bool beside_tables;       /* Not all of those are rows. */
};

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
		index_put(&v->stems, stem_of(s, task), task);
	if (task->part == PART_PROGRESS && task->mark.status)
		index_put(&v->progress, task->id, task);
	if (precedence_of(task) > precedence_of(index_get(&v->first, task->id)))
		index_put(&v->first, task->id, task);
}

static bool is_real_task(const struct survey *v, scope *s, const struct task *task)
{
	const struct task *first = index_get(&v->first, task->id);

	/* A summary table or a progress note repeats an id. Within one list, a repeat is kept, to be
	 * reported. */
	if (first && (first->form != task->form || first->part != task->part))
		return false;
	if (task->part == PART_TASKS)
		return task->id || task->mark.status || task->form != FORM_ROW || !v->beside_tables;
	/* Outside the list, only a task that continues its numbering joins it. */
	return is_stray(task) &&
	       (!v->listed || (task->part == PART_OTHER && index_get(&v->stems, stem_of(s, task))));
}

tasks listing_choose(struct listing *l)
{
	scope *s = l->s;
	tasks all = { 0 }, chosen = { 0 };
	struct survey v = { index_new(s, &all), index_new(s, &all), index_new(s, &all) };

	EACH(c, l->found)
		tell_headings(l, c);
	EACH(c, l->found)
		if (stands_alone(l, c))
			PUSH(s, all, c->task);
	EACH(task, all)
		survey_add(&v, s, task);
	EACH(each, all) {
		if (l->all_boxes ? each->mark.style != BOX : !is_real_task(&v, s, each))
			continue;
		struct task task = *each;

		task.numbered = !task.id;
		task.id = task.id ? task.id : str_fmt(s, "%zu", chosen.len + 1);
		if (!task.mark.status && index_get(&v.progress, task.id))
			task.mark = index_get(&v.progress, task.id)->mark;
		task.mark.status = task.mark.status ? task.mark.status : OPEN;
		PUSH(s, chosen, task);
	}
	return chosen;
}
