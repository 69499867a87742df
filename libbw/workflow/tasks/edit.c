#include "workflow/tasks/edit.h"

#include "base/text.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>

#define NO_TASK "Add the first task."
#define ALL_DONE "Every task is done."
#define OF_TASKS " tasks done."

static const char *const headings[PARTS] = {
	[PART_OBJECTIVE] = "Objective",
	[PART_PROBLEM] = "Problem and why",
	[PART_SCOPE] = OUR_SCOPE,
	[PART_EXCLUDED] = "Out of scope",
	[PART_ACCEPTANCE] = "Acceptance criteria",
	[PART_TASKS] = "Tasks",
	[PART_EVIDENCE] = "Evidence",
	[PART_PROGRESS] = "Progress",
	[PART_NEXT] = "Next step",
	[PART_CHANGES] = "Accepted changes",
};

const char *edit_first(scope *s, const char *name, const char *goal)
{
	return str_fmt(s,
	               "# %s\n\n## Objective\n%s\n\n## Problem and why\n\n## " OUR_SCOPE
	               "\n\n## Acceptance criteria\n\n"
	               "## Tasks\n\n## Evidence\n\n## Progress\n0 of 0" OF_TASKS "\n\n## Next step\n" NO_TASK
	               "\n\n## Accepted changes\n",
	               markdown_escape(s, name), markdown_escape(s, goal));
}

const char *task_title(scope *s, const struct task *task)
{
	return str_fmt(s, "%s%s%s", task->id, *task->text ? ": " : "", task->text);
}

int document_task(const struct task **out, scope *s, const struct document *doc, const char *id)
{
	strs ids = { 0 };

	*out = NULL;
	EACH(task, doc->outline.tasks) {
		PUSH(s, ids, task->id);
		if (strcasecmp(task->id, id) != 0)
			continue;
		if (*out)
			return fail(s, BW_EINVAL,
			            "lines %u and %u of %s both have the id %s; give each task its own",
			            (*out)->line + 1, task->line + 1, doc->path, task->id);
		*out = task;
	}
	return *out ? 0
	            : fail(s, BW_ENOTFOUND, "%s has no task %s; it has %s", doc->path, text_brief(s, id, 40),
	                   ids.len ? text_some(s, &ids) : "none");
}

const struct task *document_next(const struct document *doc)
{
	EACH(task, doc->outline.tasks)
		if (task->mark.status == OPEN)
			return task;
	return NULL;
}

/* Newlines in @p text become the document's own. */
static void splice(scope *s, struct document *doc, struct span at, const char *text)
{
	const struct markdown *md = &doc->outline.md;
	buf whole = { 0 };

	buf_add(s, &whole, md->bytes, at.from);
	for (; *text; text++)
		buf_add(s, &whole, *text == '\n' ? md->eol : text, *text == '\n' ? strlen(md->eol) : 1);
	buf_add(s, &whole, md->bytes + at.to, md->len - at.to);
	outline_read(&doc->outline, s, buf_text(&whole), whole.len, doc->of_change);
	scope_release(s, whole.at);
}

static void insert_after(scope *s, struct document *doc, size_t line, const char *text)
{
	size_t end = doc->outline.md.lines.at[line].to;

	splice(s, doc, (struct span){ end, end }, str_fmt(s, "\n%s", text));
}

static void add_section(scope *s, struct document *doc, enum part part, const char *text)
{
	const struct markdown *md = &doc->outline.md;
	const char *section = str_fmt(s, "## %s\n%s", headings[part], text);

	if (md->lines.len)
		insert_after(s, doc, markdown_line_before(md, md->lines.len), str_fmt(s, "\n%s", section));
	else
		splice(s, doc, (struct span){ md->len, md->len }, str_fmt(s, "%s\n", section));
}

void edit_append(scope *s, struct document *doc, enum part part, const char *item)
{
	const struct section *section = &doc->outline.sections[part];
	const struct markdown *md = &doc->outline.md;

	if (!section->found) {
		add_section(s, doc, part, str_fmt(s, "- %s", item));
		return;
	}
	size_t last = markdown_line_before(md, section->end);
	const char *start = md->text + md->lines.at[last].from;
	bool joins = last <= section->heading || str_starts(start, "- ") || str_starts(start, "  ");
	/* A label on the very next line would become part of the item. */
	bool crowded = last + 1 < md->lines.len && !strchr("#-\r\n", md->text[md->lines.at[last + 1].from]);

	insert_after(s, doc, last, str_fmt(s, "%s- %s%s", joins ? "" : "\n", item, crowded ? "\n" : ""));
}

void edit_replace(scope *s, struct document *doc, enum part part, const char *text)
{
	const struct section *section = &doc->outline.sections[part];

	/* Only its first paragraph: whatever else a person put there stays. */
	if (section->paragraph.to)
		splice(s, doc, section->paragraph, text);
	else if (section->found)
		insert_after(s, doc, section->heading, str_fmt(s, *section->text ? "%s\n" : "%s", text));
	else
		add_section(s, doc, part, text);
}

void edit_remove_path(scope *s, struct document *doc, enum part part, const char *path)
{
	const struct markdown *md = &doc->outline.md;
	const struct stated_path *item = NULL;
	buf others = { 0 };

	EACH(each, doc->outline.sections[part].paths)
		item = str_eq(each->path, path) ? each : item;
	if (!item)
		return;
	EACH(each, doc->outline.sections[part].paths)
		if (each->line == item->line && each != item)
			buf_fmt(s, &others, "%s`%s`", others.len ? ", " : "", each->path);
	splice(s, doc,
	       (struct span){ others.len ? markdown_content(md, item->line) : md->lines.at[item->line - 1].to,
	                      md->lines.at[item->last_line].to },
	       buf_text(&others));
}

static int unreadable_after(scope *s, const struct document *doc)
{
	return fail(s, BW_EREFUSED,
	            "%s is laid out so that this edit would not read back, and was left as it is. Look for "
	            "an unclosed code fence, or write the task as `- [ ] ID text`",
	            doc->path);
}

/* In the letter case of the word that it replaces, and in the brackets that it already has. */
static const char *status_text(scope *s, const char *text, const struct mark *mark, enum task_status status)
{
	char *word = str_copy(s, mark_text(mark, status));

	if (mark->style == SIGN && status == DROPPED && mark->whole.from < mark->at.from)
		return "dropped";
	if (mark->style > SIGN && isupper((unsigned char)text[mark->at.from]))
		*word = (char)toupper(*word);
	return word;
}

int edit_mark(scope *s, struct document *doc, const char *id, enum task_status status)
{
	const struct task *task;

	TRY(document_task(&task, s, doc, id = str_copy(s, id)));

	struct mark mark = task->mark;
	size_t count = doc->outline.tasks.len;

	if (mark.status == status)
		return 0;
	if (mark.at.from)
		splice(s, doc, mark.at, status_text(s, doc->outline.md.text, &mark, status));
	else if (task->form == FORM_HEADING)
		insert_after(
		        s, doc, task->line,
		        str_fmt(s, "- Status: %s\n", mark_text(&(struct mark){ .style = ENGLISH }, status)));
	else
		edit_append(s, doc, PART_PROGRESS, str_fmt(s, "%s%s", mark_text(&mark, status), task->id));
	return doc->outline.tasks.len == count && document_task(&task, s, doc, id) == 0 &&
	                       task->mark.status == status
	               ? 0
	               : unreadable_after(s, doc);
}

/* The last task's spelling, with the next free number. */
static const char *next_id(scope *s, const struct document *doc)
{
	const struct task *last = doc->outline.tasks.len ? &LAST(doc->outline.tasks) : NULL;
	const char *model = last && !last->numbered && last->id[id_stem(last->id)] ? last->id
	                    : doc->of_change                                       ? "1.0"
	                                                                           : "T0";
	size_t stem = id_stem(model);
	long highest = last && last->numbered ? (long)doc->outline.tasks.len : 0;

	EACH(task, doc->outline.tasks)
		if (id_stem(task->id) == stem && (!stem || strncasecmp(task->id, model, stem) == 0) &&
		    strlen(task->id + stem) < 9) {
			long number = strtol(task->id + stem, NULL, 10);

			highest = number > highest ? number : highest;
		}
	return str_fmt(s, "%.*s%0*ld", (int)stem, model, model[stem] == '0' ? (int)strlen(model + stem) : 1,
	               highest + 1);
}

static const char *new_row(scope *s, const struct task *last, const char *id, const char *text)
{
	const char *status = last->mark.style <= BOX ? "[ ]" : mark_text(&last->mark, OPEN);
	int homes = 0;
	buf row = { 0 };

	EACH(column, *last->columns)
		homes += *column == COLUMN_ID || *column == COLUMN_TEXT;
	text = markdown_cell(s, homes > 1 ? text : str_fmt(s, "%s: %s", id, text));
	id = homes > 1 ? id : text;
	EACH(column, *last->columns)
		buf_fmt(s, &row, "| %s ",
		        *column == COLUMN_ID       ? id
		        : *column == COLUMN_TEXT   ? text
		        : *column == COLUMN_STATUS ? status
		                                   : "");
	return str_fmt(s, "%s|", buf_text(&row));
}

/* The last task's indentation and bullet, its next number, or its `#`. */
static const char *new_marker(scope *s, const struct markdown *md, const struct task *last)
{
	const char *start = md->text + md->lines.at[last->line].from;
	const char *marker =
	        str_part(s, start, markdown_content(md, last->line) - md->lines.at[last->line].from);
	int indent = (int)strspn(marker, " \t");
	char *after;
	long number = strtol(marker + indent, &after, 10);

	return isdigit((unsigned char)marker[indent]) && number < INT_MAX
	               ? str_fmt(s, "%.*s%ld%s", indent, marker, number + 1, after)
	               : marker;
}

static const char *new_task(scope *s, const struct markdown *md, const struct task *last, const char *id,
                            const char *text)
{
	const struct span *line = &md->lines.at[last->line];
	const char *marker = new_marker(s, md, last), *word = mark_text(&last->mark, OPEN);
	const char *label = last->mark.style == SPANISH ? "Estado" : "Status";
	bool worded = last->mark.style == ENGLISH || last->mark.style == SPANISH;

	if (last->form == FORM_ROW)
		return new_row(s, last, id, text);
	if (last->form == FORM_HEADING && last->mark.style != BOX)
		return str_fmt(s, "\n%s%s: %s\n- %s: %s", marker, id, text, label, worded ? word : "pending");
	if (worded && memchr(md->text + line->from, '|', line->to - line->from))
		return str_fmt(s, "%s%s | %s: %s | %s", marker, id, str_lower(s, label), word, text);
	if (worded)
		return str_fmt(s, "%s%s — %s — %s", marker, id, text, word);
	return str_fmt(s, "%s%s[ ] %s%s %s", last->form == FORM_HEADING ? "\n" : "", marker, id,
	               str_is_number(id) ? "." : "", text);
}

int edit_add(const char **id, scope *s, struct document *doc, const char *text)
{
	size_t count = doc->outline.tasks.len;
	const struct task *last = count ? &LAST(doc->outline.tasks) : NULL, *added;

	*id = next_id(s, doc);
	text = markdown_escape(s, text);
	if (last)
		insert_after(s, doc, last->last_line, new_task(s, &doc->outline.md, last, *id, text));
	else
		edit_append(s, doc, PART_TASKS, str_fmt(s, "[ ] %s %s", *id, text));
	return doc->outline.tasks.len == count + 1 && document_task(&added, s, doc, *id) == 0 &&
	                       added->mark.status == OPEN
	               ? 0
	               : unreadable_after(s, doc);
}

static bool names_a_task(scope *s, const struct document *doc, const char *text)
{
	EACH(task, doc->outline.tasks)
		if (str_starts(text, task->id) && str_eq(text, task_title(s, task)))
			return true;
	return false;
}

void edit_progress(scope *s, struct document *doc)
{
	const struct section *next = &doc->outline.sections[PART_NEXT],
	                     *progress = &doc->outline.sections[PART_PROGRESS];
	const struct task *open = document_next(doc);
	size_t done = 0, all = 0;

	EACH(task, doc->outline.tasks) {
		done += task->mark.status == DONE;
		all += task->mark.status != DROPPED;
	}
	if (next->found &&
	    (str_eq(next->text, NO_TASK) || str_eq(next->text, ALL_DONE) || names_a_task(s, doc, next->text)))
		edit_replace(s, doc, PART_NEXT,
		             open  ? markdown_escape(s, task_title(s, open))
		             : all ? ALL_DONE
		                   : NO_TASK);
	if (progress->found && str_ends(progress->text, OF_TASKS) &&
	    progress->text[strspn(progress->text, "0123456789 of")] == OF_TASKS[1])
		edit_replace(s, doc, PART_PROGRESS, str_fmt(s, "%zu of %zu" OF_TASKS, done, all));
}
