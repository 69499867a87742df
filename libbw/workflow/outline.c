#include "workflow/outline.h"

#include "base/js.h"
#include "base/path.h"

#include <strings.h>

enum { LEVELS = 7, DEEPEST = 8 };

struct reader {
	scope *s;
	struct outline *out;
	const struct markdown *md;
	bool all_boxes;
	enum part parts[LEVELS]; /* Of the open heading of each level. */
	int opened_at[PARTS];    /* The level of a section that has not ended. */
	enum part part;
	int task_level; /* Of a heading that is a task, while we are under it. */
	size_t task_index;
	bool leaving_out;
	tasks found;
};

static struct span lines_of(const struct reader *r, cmark_node *node)
{
	return (struct span){ r->md->lines.at[markdown_first_line(r->md, node)].from,
		              r->md->lines.at[markdown_last_line(r->md, node)].to };
}

/* The length of the separator between fields at @p text, or 0. */
static size_t separator(const char *text, bool dashes)
{
	static const char *const marks[] = { " — ", " – ", " - ", " -- ", " · " };

	EACH_ROW(mark, marks)
		if (dashes && str_starts(text, *mark))
			return strlen(*mark);
	return *text == '|' && text[-1] != '\\';
}

typedef VEC(struct span) spans;

static spans fields_of(const struct reader *r, struct span whole, bool dashes)
{
	spans fields = { 0 };
	size_t from = whole.from;

	for (size_t at = from; at < whole.to; at++) {
		size_t len = at ? separator(r->md->text + at, dashes) : *r->md->text == '|';

		if (len) {
			PUSH(r->s, fields, (struct span){ from, at });
			from = at + len;
			at = from - 1;
		}
	}
	PUSH(r->s, fields, (struct span){ from, whole.to });
	return fields;
}

static struct mark mark_among_fields(const struct reader *r, struct span whole)
{
	spans fields = fields_of(r, whole, true);
	struct mark mark = fields.len > 1
	                           ? mark_labelled(r->md->text, (struct span){ fields.at[1].from, whole.to })
	                           : (struct mark){ 0 };

	for (size_t i = fields.len; !mark.standing && i-- > 1;)
		mark = mark_in(r->md->text, fields.at[i], false);
	return mark;
}

/* Without the field that holds its status. */
static const char *without_status(scope *s, const char *text)
{
	const char *padded = str_fmt(s, " %s", text);
	struct reader plain = { s, .md = &(struct markdown){ padded } };
	spans fields = fields_of(&plain, (struct span){ 1, strlen(padded) }, true);

	EACH(field, fields)
		if (!mark_in(padded, *field, false).standing && !mark_labelled(padded, *field).standing)
			return str_trim(s, str_part(s, padded + field->from, field->to - field->from));
	return text;
}

/* A paragraph or list item that is only a status, such as "Status: done". */
static struct mark mark_below(const struct reader *r, cmark_node *block)
{
	struct mark mark = { 0 };

	if (markdown_is(block, "paragraph"))
		return mark_labelled(r->md->text, lines_of(r, block));
	EACH_CHILD(item, markdown_is(block, "list") ? block : NULL)
	{
		cmark_node *first = cmark_node_first_child(item);

		if (!mark.standing && markdown_is(first, "paragraph"))
			mark = mark_labelled(r->md->text, lines_of(r, first));
	}
	return mark;
}

static struct task task_at(const struct reader *r, cmark_node *node, cmark_node *words, enum form form)
{
	struct task task = { .text = markdown_plain(r->s, words),
		             .form = form,
		             .part = r->part,
		             .line = markdown_first_line(r->md, words),
		             .last_line = markdown_last_line(r->md, node) };
	struct span line = r->md->lines.at[task.line];
	const char *box = memchr(r->md->text + line.from, '[', line.to - line.from);

	task.mark = box && mark_of_box(task.text).standing ? mark_of_box(box) : task.mark;
	if (task.mark.standing) {
		task.mark.at =
		        (struct span){ (size_t)(box - r->md->text) + 1, (size_t)(box - r->md->text) + 2 };
		task.text = str_trim(r->s, task.text + strlen("[x]"));
	}
	task.id = id_take(r->s, &task.text);
	if (!task.mark.standing && !r->all_boxes) {
		task.mark = mark_among_fields(r, form == FORM_ITEM ? lines_of(r, words) : line);
		task.text = task.mark.standing ? without_status(r->s, task.text) : task.text;
	}
	return task;
}

static void read_list(struct reader *r, cmark_node *list, int depth)
{
	EACH_CHILD(item, depth < DEEPEST ? list : NULL)
	{
		cmark_node *words = cmark_node_first_child(item);
		struct task task = markdown_is(words, "paragraph") ? task_at(r, item, words, FORM_ITEM)
		                                                   : (struct task){ 0 };
		size_t before = r->found.len;

		EACH_CHILD(block, task.text ? item : NULL)
		if (!task.mark.standing && block != words && !r->all_boxes)
			task.mark = mark_below(r, block);
		if (task.mark.standing)
			PUSH(r->s, r->found, task);
		EACH_CHILD(block, !task.mark.standing || r->all_boxes ? item : NULL)
		if (markdown_is(block, "list"))
			read_list(r, block, depth + 1);
		if (r->found.len > before || !task.id || depth)
			continue;
		size_t from =
		        r->md->lines.at[task.line].from + (size_t)cmark_node_get_start_column(words) - 1;

		task.mark.at = (struct span){ from, from };
		PUSH(r->s, r->found, task);
	}
}

static void read_row(struct reader *r, cmark_node *row, const strs *columns)
{
	size_t line = markdown_first_line(r->md, row), index = 0;
	struct task task = { .text = "", .form = FORM_ROW, .part = r->part, .line = line, .last_line = line };
	struct span whole = r->md->lines.at[line];
	spans cells = fields_of(r, whole, false);
	size_t edge = r->md->text[whole.from + strspn(r->md->text + whole.from, " \t")] == '|';

	EACH_CHILD(cell, row)
	{
		const char *column = index < columns->len ? columns->at[index] : "";

		if (str_eq(column, "id"))
			task.id = markdown_plain(r->s, cell);
		if (str_eq(column, "text"))
			task.text = markdown_plain(r->s, cell);
		if (str_eq(column, "status") && index + edge < cells.len)
			task.mark = mark_in(r->md->text, cells.at[index + edge], true);
		index++;
	}
	task.id = task.id && *task.id ? task.id : id_take(r->s, &task.text);
	if (task.id || *task.text)
		PUSH(r->s, r->found, task);
}

static void read_table(struct reader *r, cmark_node *table)
{
	cmark_node *header = cmark_node_first_child(table);
	strs columns = { 0 };

	EACH_CHILD(cell, header)
	{
		const char *name = markdown_plain(r->s, cell), *column = "text";

		if (names_status(r->s, name))
			column = "status";
		else if (str_among(str_lower(r->s, name), "id # no no. nº n°") || !*name)
			column = "id";
		PUSH(r->s, columns, strs_has(&columns, column) ? "" : column);
	}
	for (cmark_node *row = header ? cmark_node_next(header) : NULL; row; row = cmark_node_next(row))
		read_row(r, row, &columns);
	if (r->part == PART_TASKS)
		r->out->columns = columns;
}

static void end_sections(struct reader *r, int level, size_t line)
{
	for (size_t part = 0; part < PARTS; part++)
		if (r->opened_at[part] >= level) {
			r->out->sections[part].end = line;
			r->opened_at[part] = 0;
		}
	if (r->task_level >= level) {
		r->found.at[r->task_index].last_line = markdown_line_before(r->md, line);
		r->task_level = 0;
	}
}

static void read_heading(struct reader *r, cmark_node *node)
{
	int level = cmark_node_get_heading_level(node);
	const char *text = markdown_plain(r->s, node);
	size_t line = markdown_first_line(r->md, node);
	enum part above = r->parts[level - 1],
	          own = part_named(r->s, text, level == 1 || above == PART_TASKS);

	end_sections(r, level, line);
	r->part = own ? own : above;
	r->leaving_out = false;
	for (int below = level; below < LEVELS; below++)
		r->parts[below] = r->part;
	if (level == 1 && !own && !r->out->title)
		r->out->title = text;
	if (own && !r->out->sections[own].found && !r->task_level) {
		/* An underlined heading has two lines. */
		bool underlined = r->md->text[r->md->lines.at[line].from +
		                              strspn(r->md->text + r->md->lines.at[line].from, " ")] != '#';

		r->out->sections[own] = (struct section){ true, line + underlined, .text = "" };
		r->opened_at[own] = level;
	}
	struct task task = task_at(r, node, node, FORM_HEADING);

	task.last_line = line;
	if (!own && level > 1 && !r->task_level && !r->all_boxes &&
	    (task.id || task.mark.standing || r->part == PART_TASKS)) {
		r->task_level = level;
		r->task_index = r->found.len;
		PUSH(r->s, r->found, task);
	}
}

static void add_scope(struct reader *r, const char *text)
{
	strs pieces = strs_split(r->s, str_fmt(r->s, " %s", text), "`");
	bool bare = pieces.len == 1 && !strchr(text, ' ') && strpbrk(text, "/.*") && !str_ends(text, ".");

	for (size_t i = !bare; i < pieces.len && !excludes(r->s, text); i += 2) {
		const char *path = path_clean(r->s, str_trim(r->s, pieces.at[i]));

		/* "`src`, but not `src/old`" ends the list. */
		if (i && strstr(pieces.at[i - 1], " not "))
			break;
		if (*path != '/' && !str_among(path, ". .. * **") && !str_starts(path, "../"))
			strs_add_once(r->s, &r->out->scope, path);
	}
}

static void read_scope(struct reader *r, cmark_node *block)
{
	const char *text = markdown_is(block, "paragraph") ? markdown_plain(r->s, block) : NULL;

	if (text) {
		r->leaving_out = excludes(r->s, text) && str_ends(text, ":");
		add_scope(r, text);
	}
	EACH_CHILD(item, markdown_is(block, "list") && !r->leaving_out ? block : NULL)
	add_scope(r, markdown_plain(r->s, item));
}

/* Short documents put a label before the text instead of a heading above it. */
static void read_label(struct reader *r, cmark_node *block)
{
	const char *text = markdown_plain(r->s, block), *colon = strchr(text, ':');
	enum part part =
	        colon ? part_named(r->s, str_part(r->s, text, (size_t)(colon - text)), true) : PART_OTHER;

	if ((part == PART_OBJECTIVE || part == PART_NEXT) && !r->out->sections[part].text)
		r->out->sections[part].text = str_trim(r->s, colon + 1);
}

static void read_block(struct reader *r, cmark_node *block)
{
	struct section *section = &r->out->sections[r->part];
	struct task *heading = r->task_level ? &r->found.at[r->task_index] : NULL;

	if (r->opened_at[r->part] && !*section->text)
		section->text = markdown_plain(
		        r->s, markdown_is(block, "list") ? cmark_node_first_child(block) : block);
	if (r->part == PART_SCOPE)
		read_scope(r, block);
	EACH_CHILD(item, !r->part && markdown_is(block, "list") ? block : NULL)
	read_label(r, item);
	if (!r->part && !markdown_is(block, "list"))
		read_label(r, block);
	if (heading && !heading->mark.standing && r->found.len == r->task_index + 1)
		heading->mark = mark_below(r, block);
	if (heading && heading->mark.standing)
		return;
	if (markdown_is(block, "list"))
		read_list(r, block, 0);
	else if (markdown_is(block, "table") && !r->all_boxes)
		read_table(r, block);
}

/* A heading that has tasks under it, or has no id, is only a group. */
static bool is_group(const struct reader *r, const struct task *task)
{
	const struct task *next = task + 1 < r->found.at + r->found.len ? task + 1 : NULL;

	return task->form == FORM_HEADING && !task->mark.standing &&
	       (!task->id || (next && next->line <= task->last_line));
}

static void choose(struct reader *r)
{
	json_t *progress = js_object(r->s, "");
	bool listed = false;

	EACH(task, r->found) {
		listed |= task->part == PART_TASKS && !is_group(r, task);
		if (task->part == PART_PROGRESS && task->id && task->mark.standing)
			js_set(r->s, js_object_at(r->s, progress, str_lower(r->s, task->id)), "at:I",
			       (int64_t)(task - r->found.at));
	}
	EACH(task, r->found) {
		bool elsewhere = (task->part == PART_OTHER || task->part == PART_PROGRESS) &&
		                 task->mark.standing && (task->mark.style == BOX || task->id);
		const json_t *noted = task->id ? js_get(progress, str_lower(r->s, task->id)) : NULL;

		if (r->all_boxes ? task->mark.style != BOX
		    : listed     ? task->part != PART_TASKS || is_group(r, task)
		                 : !elsewhere)
			continue;
		if (!task->mark.standing && noted)
			task->mark = r->found.at[js_int(noted, "at")].mark;
		task->mark.standing = task->mark.standing ? task->mark.standing : OPEN;
		task->numbered = !task->id;
		task->id = task->id ? task->id : str_fmt(r->s, "%zu", r->out->tasks.len + 1);
		PUSH(r->s, r->out->tasks, *task);
	}
}

void outline_read(struct outline *out, scope *s, const char *text, size_t len, bool all_boxes)
{
	struct reader r = { s, out, &out->md, all_boxes };

	*out = (struct outline){ 0 };
	markdown_read(&out->md, s, text, len);
	EACH_CHILD(block, out->md.root)
	if (markdown_is(block, "heading"))
		read_heading(&r, block);
	else
		read_block(&r, block);
	end_sections(&r, 1, out->md.lines.len);
	choose(&r);
}
