/* The phase of test-first work, and the task documents. */
#include "ui/pane.h"
#include "views/summary.h"
#include "views/task.h"

static size_t first_that_fits(const json_t *phases, int room)
{
	size_t first = json_array_size(phases);

	while (first && (room -= (int)json_string_length(json_array_get(phases, first - 1)) + 3) >= 0)
		first--;
	return first;
}

static void tdd_row(struct pen *pen, const struct item *item)
{
	const json_t *phases = member(item->it, "phases");
	size_t count = json_array_size(phases), untested = json_array_size(member(item->it, "untested"));

	if (member(item->it, "warning"))
		pen_right(pen, 0, WARN, " ! warning");
	else if (untested)
		pen_right(pen, 0, WARN, " %zu untested", untested);
	else
		pen_right(pen, 30, FAINT, " %s", text_at(item->it, "mode"));
	pen_put(pen, STRONG, "TDD  ");
	for (size_t i = first_that_fits(phases, pen_room(pen)); i + 1 < count; i++)
		pen_put(pen, FAINT, "%s → ", json_string_value(json_array_get(phases, i)));
	if (count)
		pen_put(pen, phase_style(latest_phase(item->it)), "● %s", latest_phase(item->it));
	else
		pen_put(pen, FAINT, "no phase yet");
}

static void tdd_page(struct pen *pen, const struct item *item)
{
	const json_t *tdd = item->it, *runs = member(tdd, "runs");

	pen_say(pen, STRONG, "TDD is %s", text_at(tdd, "mode"));
	pen_field(pen, "Warning", WARN, text_at(tdd, "warning"));
	pen_field(pen, "Runner", TYPED, text_at(tdd, member(tdd, "command") ? "command" : "runner"));
	field_of_lines(pen, "Untested", WARN, member(tdd, "untested"));
	EACH_JSON(exemption, member(tdd, "exemptions"))
		pen_field(pen, "Exempt", PLAIN, text_at(exemption, "why"));
	if (json_array_size(runs))
		pen_heading(pen, "Phases, newest first");
	for (size_t i = json_array_size(runs); i--;) {
		const json_t *run = json_array_get(runs, i);

		pen_right(pen, 20, FAINT, " %s", brief_age(text_at(run, "at")));
		pen_put(pen, phase_style(text_at(run, "phase")), "● %-13s", text_at(run, "phase"));
		pen_say(pen, PLAIN, "%s", text_at(run, "command"));
	}
}

static const char *task_standing(const json_t *task)
{
	return !true_at(task, "done")           ? ""
	       : text_is(task, "proof", "none") ? "no proof"
	                                        : text_at(task, "proof");
}

static void put_task(struct pen *pen, const json_t *task)
{
	if (true_at(task, "done"))
		pen_mark(pen, task_style(task));
	else
		pen_put(pen, PLAIN, "○ ");
	pen_put(pen, FAINT, "%s ", text_at(task, "id"));
}

static void task_row(struct pen *pen, const struct item *item)
{
	pen_right(pen, 12, task_style(item->it) == GOOD ? FAINT : task_style(item->it), " %s",
	          task_standing(item->it));
	pen_put(pen, PLAIN, "  ");
	put_task(pen, item->it);
	pen_put(pen, PLAIN, "%s", text_at(item->it, "text"));
}

static void describe_document(struct pen *pen, const json_t *document)
{
	pen_field(pen, "Goal", PLAIN, text_at(document, "objective"));
	pen_field(pen, "Next", PLAIN, text_at(document, "nextStep"));
	pen_field(pen, "Phase", PLAIN, text_at(document, "phase"));
	field_of_lines(pen, "Scope", PLAIN, member(document, "scope"));
	field_of_lines(pen, "Excluded", PLAIN, member(document, "excluded"));
	pen_field(pen, "File", PLAIN, text_at(document, "path"));
}

static void task_page(struct pen *pen, const struct item *item)
{
	put_task(pen, item->it);
	pen_fold(pen, STRONG, text_at(item->it, "text"));
	pen_field(pen, "Proof", task_style(item->it), task_standing(item->it));
	pen_field(pen, "Note", PLAIN, text_at(item->it, "note"));
	pen_field(pen, "Signer", PLAIN, text_at(item->it, "signer"));
	EACH_JSON(caveat, member(item->it, "caveats"))
		pen_field(pen, "Caveat", WARN, text_at(caveat, "text"));
	describe_document(pen, item->within);
}

static void document_row(struct pen *pen, const struct item *item)
{
	enum { BAR = 10 };
	size_t all = json_array_size(member(item->it, "tasks")), done = tasks_done(item->it);

	pen_right(pen, 0, PLAIN, " %zu/%zu", done, all);
	for (size_t i = all && pen->area.width > 32 ? BAR : 0; i--;)
		pen_right(pen, 0, i < done * BAR / all ? TYPED : FAINT, "%s",
		          i < done * BAR / all ? "━" : "─");
	pen_right(pen, 0, PLAIN, " ");
	if (true_at(item->it, "complete"))
		pen_mark(pen, GOOD);
	pen_put(pen, STRONG, "%s", text_at(item->it, "name"));
	if (member(item->it, "phase"))
		pen_put(pen, FAINT, " %s", text_at(item->it, "phase"));
	if (is_active_of_several(item->within, item->it))
		pen_put(pen, FAINT, " (active)");
}

static void document_page(struct pen *pen, const struct item *item)
{
	pen_fold(pen, STRONG, text_at(item->it, *text_at(item->it, "title") ? "title" : "name"));
	describe_document(pen, item->it);
	pen_end(pen);
	EACH_JSON(task, member(item->it, "tasks")) {
		pen_right(pen, 12, task_style(task), " %s", task_standing(task));
		put_task(pen, task);
		pen_fold(pen, PLAIN, text_at(task, "text"));
	}
}

static void list(struct items *items, const json_t *data)
{
	static const struct item_type tdd_item = { "runner", tdd_row, tdd_page },
	                              document_item = { "name", document_row, document_page },
	                              task_item = { "id", task_row, task_page };
	const json_t *documents = member(data, "tasks.documents");

	if (member(data, "tdd.failure"))
		items_add_note(items, BAD, text_at(data, "tdd.failure"));
	else if (!text_is(data, "tdd.mode", "off") || member(data, "tdd.warning"))
		items_add(items, &tdd_item, member(data, "tdd"), NULL);
	EACH_JSON(document, documents) {
		const json_t *tasks = member(document, "tasks");

		if (member(document, "error"))
			items_add_note(items, BAD, text_at(document, "error"));
		else
			items_add(items, &document_item, document, member(data, "tasks"));
		/* An older document with nothing left to do takes one row. */
		if (document_at && tasks_done(document) == json_array_size(tasks))
			continue;
		EACH_JSON(task, tasks)
			items_add(items, &task_item, task, document);
	}
	if (!json_array_size(documents))
		items_add_note(items, FAINT, "No task document.\n`bw task new NAME --goal TEXT` makes one.");
}

const struct pane tasks_pane = { "Tasks", "tasks", list };
