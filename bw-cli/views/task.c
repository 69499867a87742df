#include "views/task.h"

#include "command.h"
#include "views/parts.h"

enum style task_style(const json_t *task)
{
	if (!true_at(task, "done"))
		return FAINT;
	return text_is(task, "proof", "none") ? BAD : text_is(task, "proof", "stale") ? WARN : GOOD;
}

void view_caveats_of(const json_t *item)
{
	EACH_JSON(caveat, member(item, "caveats"))
		say_lines(true_at(caveat, "serious") ? BAD : WARN, 6,
		          str_fmt(command_scope, "%s: %s",
		                  true_at(caveat, "serious") ? "Serious caveat" : "Caveat",
		                  text_at(caveat, "text")));
}

static void draw_task(const json_t *task, int id_width)
{
	enum style style = task_style(task);

	put_mark(style);
	put(STRONG, "%-*s", id_width, text_at(task, "id"));
	put(PLAIN, "  %s", text_at(task, "text"));
	if (text_is(task, "proof", "manual"))
		put(WARN, "  (manual: %s)", text_at(task, "note"));
	else if (style == WARN)
		put(style, "  (its proof is stale)");
	else if (style == BAD)
		put(style, "  (ticked with no proof)");
	if (member(task, "signer") && style == GOOD)
		put(FAINT, "  (attested by %s)", text_at(task, "signer"));
	end_line();
	view_caveats_of(task);
}

void view_tasks(const json_t *tasks)
{
	int width = text_width(tasks, "id");

	EACH_JSON(task, tasks) {
		put(PLAIN, "  ");
		draw_task(task, width);
	}
}

static void put_progress(const json_t *doc)
{
	size_t count[TYPED] = { 0 }, all = (size_t)number_at(doc, "taskCount");

	EACH_JSON(task, member(doc, "tasks"))
		count[task_style(task)]++;
	if (all)
		put(true_at(doc, "complete") ? GOOD : PLAIN, "%zu of %zu done",
		    (size_t)number_at(doc, "doneCount"), all);
	else
		put(PLAIN, "no tasks");
	if (count[WARN])
		put(WARN, ", %zu stale", count[WARN]);
	if (count[BAD])
		put(BAD, ", %zu with no proof", count[BAD]);
	if (member(doc, "phase"))
		put(PLAIN, ", a spec change in its %s phase", text_at(doc, "phase"));
}

static void draw_field(const char *label, const char *text)
{
	if (!*text)
		return;
	put(FAINT, "%-11s", label);
	say(PLAIN, "%s", text);
}

static void draw_standing(const json_t *doc)
{
	put(FAINT, "%-11s", "Progress");
	put_progress(doc);
	end_line();
	draw_field("Next step", text_at(doc, "nextStep"));
}

static void draw_lines(const char *label, const json_t *lines)
{
	EACH_JSON(line, lines)
		draw_field(line_at ? "" : label, json_string_value(line));
}

void view_task_scope(const json_t *doc)
{
	const char *paths = texts_joined(member(doc, "scope"), ", ");

	draw_field("Scope", *paths ? paths : "none stated; `bw task scope --add PATH` sets one");
	draw_field("Excluded", texts_joined(member(doc, "excluded"), ", "));
	draw_lines("Notes", member(doc, "constraints"));
}

void view_task_document(const json_t *doc)
{
	put(STRONG, "%s", text_at(doc, member(doc, "title") ? "title" : "name"));
	say(FAINT, "  %s", text_at(doc, "path"));
	draw_field("Objective", text_at(doc, "objective"));
	draw_field("Problem", text_at(doc, "problem"));
	view_task_scope(doc);
	draw_lines("Acceptance", member(doc, "acceptance"));
	end_line();
	view_tasks(member(doc, "tasks"));
	if (json_array_size(member(doc, "tasks")))
		end_line();
	if (number_at(doc, "taskCount") > (long long)json_array_size(member(doc, "tasks")))
		say(FAINT, "Only the first %zu tasks are listed.", json_array_size(member(doc, "tasks")));
	draw_lines("Warning", member(doc, "warnings"));
	draw_lines("Evidence", member(doc, "evidence"));
	draw_standing(doc);
	/* Whoever has no Engram is not waiting for a mirror. */
	if (text_is(doc, "mirrorDetail", "engram is not installed"))
		return;
	if (text_is(doc, "mirror", "pending"))
		say(FAINT, "%-11spending: %s", "Mirror", text_at(doc, "mirrorDetail"));
	else
		draw_field("Mirror", text_at(doc, "mirror"));
}

void view_task_new(const json_t *doc)
{
	const char *add = str_fmt(command_scope, "bw task add %s TEXT", text_at(doc, "name"));

	say(PLAIN, "Wrote %s.", text_at(doc, "path"));
	if (!number_at(doc, "taskCount"))
		say_step(add, "add each step");
}

static void draw_named_task(const json_t *doc)
{
	EACH_JSON(task, member(doc, "tasks"))
		if (text_is(task, "id", text_at(doc, "id")))
			draw_task(task, 0);
}

void view_task_added(const json_t *doc)
{
	say(PLAIN, "Added %s to %s.", text_at(doc, "id"), text_at(doc, "path"));
}

void view_task_done(const json_t *doc)
{
	draw_named_task(doc);
	draw_standing(doc);
}

bool is_active_of_several(const json_t *list, const json_t *doc)
{
	return json_array_size(member(list, "documents")) > 1 &&
	       text_is(list, "active", text_at(doc, "name"));
}

static void draw_documents(const json_t *answer, view_fn *put_state, enum style (*style_of)(const json_t *))
{
	const json_t *docs = member(answer, "documents");
	int width = text_width(docs, "name");

	if (!json_array_size(docs)) {
		say(PLAIN, "There is no task document. A small change needs none.");
		say_step("bw task new NAME --goal TEXT", "start one");
	}
	EACH_JSON(doc, docs) {
		put_mark(member(doc, "error") ? BAD : style_of(doc));
		put(STRONG, "%-*s  ", width, text_at(doc, "name"));
		if (member(doc, "error"))
			put(BAD, "%s", text_at(doc, "error"));
		else
			put_state(doc);
		say(FAINT, "%s", is_active_of_several(answer, doc) ? "  (active)" : "");
	}
}

static enum style progress_style(const json_t *doc)
{
	return true_at(doc, "complete") ? GOOD : FAINT;
}

void view_task_list(const json_t *answer)
{
	draw_documents(answer, put_progress, progress_style);
}

static enum style mirror_style(const json_t *doc)
{
	return text_is(doc, "mirror", "synced") ? GOOD : WARN;
}

static void put_mirror(const json_t *doc)
{
	put(PLAIN, "%s%s%s", text_at(doc, "mirror"), member(doc, "mirrorDetail") ? ": " : "",
	    text_at(doc, "mirrorDetail"));
}

void view_task_mirrors(const json_t *answer)
{
	draw_documents(answer, put_mirror, mirror_style);
}

void view_task_resume(const json_t *answer)
{
	say_lines(PLAIN, 0, text_at(answer, "text"));
}
