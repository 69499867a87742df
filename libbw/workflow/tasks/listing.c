#include "workflow/tasks/listing.h"

#include <ctype.h>

enum { DEEPEST = 8, POOL = 4096 };

static size_t innermost_heading(const struct listing *l)
{
	for (size_t level = HEADING_LEVELS; level--;)
		if (l->open[level])
			return l->open[level];
	return 0;
}

static struct task *heading_above(const struct listing *l)
{
	return innermost_heading(l) ? &l->found.at[innermost_heading(l) - 1] : NULL;
}

bool listing_in_task(const struct listing *l)
{
	return heading_above(l) && heading_above(l)->id && !isdigit((unsigned char)*heading_above(l)->id);
}

const char *listing_keep(struct listing *l, const char *text)
{
	size_t size = strlen(text) + 1;

	if (l->pool.len + size > l->pool.cap)
		l->pool = (buf){ scope_alloc(l->lasting, size + POOL), 0, size + POOL };
	l->pool.len += size;
	return memcpy(l->pool.at + l->pool.len - size, text, size);
}

static void add_possible_task(struct listing *l, struct task *task)
{
	if (l->found.len > MOST_FOUND)
		return;
	task->parent = heading_above(l) && heading_above(l)->part == task->part ? innermost_heading(l) : 0;
	task->id = task->id ? listing_keep(l, task->id) : NULL;
	task->text = listing_keep(l, task->text);
	PUSH(l->lasting, l->found, *task);
}

/* Past the specs that a task refers to, as in "[S1, S2]: Words" or "S1-S4 | Words". */
static const char *past_references(const char *text)
{
	const char *first = text + strspn(text, "[("), *end = text + strspn(text, "Ss0123456789,- [()]");
	bool refers = tolower(*first) == 's' && isdigit((unsigned char)first[1]) &&
	              (*end == '|' || (*end == ':' && first > text));

	return refers ? end + 1 + strspn(end + 1, " ") : text;
}

/* @p plain is what a reader sees of the lines from @p line to @p last. */
static struct task task_in(const struct listing *l, const char *plain, size_t line, size_t last)
{
	struct span raw = { markdown_content(l->md, line), l->md->lines.at[last].to },
	            seen = { 0, strlen(plain) };
	struct task task = { .mark = mark_leading(l->md->text, raw), .line = line, .last_line = last };
	struct mark shown = mark_leading(plain, seen);

	if (!task.mark.status && !l->all_boxes) {
		task.mark = mark_beside(l->s, l->md->text, raw);
		shown = task.mark.status ? mark_beside(l->s, plain, seen) : task.mark;
	}
	task.text = without_marks(l->s, plain, &shown);
	task.id = id_take(l->s, &task.text);
	task.text = past_references(task.text);
	return task;
}

static struct task task_of(const struct listing *l, cmark_node *words)
{
	return task_in(l, markdown_plain(l->s, words), markdown_first_line(l->md, words),
	               markdown_last_line(l->md, words));
}

static void leave_room_for_box(const struct listing *l, struct task *task)
{
	if (!task->mark.status)
		task->mark.at.from = task->mark.at.to = markdown_content(l->md, task->line);
}

static struct mark status_line(const struct listing *l, cmark_node *block)
{
	struct task task = markdown_is(block, "paragraph") ? task_of(l, block) : (struct task){ 0 };

	if (!task.text || task.id || task.mark.style == BOX)
		return (struct mark){ 0 };
	for (size_t line = task.line; line <= task.last_line; line++) {
		struct mark mark = mark_labelled(l->md->text, l->md->lines.at[line]);

		if (mark.status)
			return mark;
	}
	return (struct mark){ 0 };
}

/* A paragraph or list item such as "Status: done", which speaks of the task above it. */
static struct mark mark_below(const struct listing *l, cmark_node *block)
{
	struct mark mark = status_line(l, block);

	EACH_BELOW(item, markdown_is(block, "list") ? block : NULL)
		mark = mark.status ? mark : status_line(l, cmark_node_first_child(item));
	return mark;
}

/* Inside a task, only a box or an id with a status can be a task of its own. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST
static void read_list(struct listing *l, cmark_node *list, enum part part, int depth, bool inside)
{
	bool counted = !depth && cmark_node_get_list_type(list) == CMARK_ORDERED_LIST && !heading_above(l);

	EACH_BELOW(item, depth < DEEPEST ? list : NULL) {
		cmark_node *words = cmark_node_first_child(item);
		struct task task =
		        markdown_is(words, "paragraph") ? task_of(l, words) : (struct task){ .text = "" };
		size_t before = l->found.len;

		EACH_BELOW(block, item)
			if (!task.mark.status && *task.text && block != words && !l->all_boxes)
				task.mark = mark_below(l, block);

		bool boxed = task.mark.style == BOX,
		     marked = task.mark.status && (boxed || task.id || !inside);
		bool aside = !task.id && !marked && part_named(l->s, task.text, true) >= PART_ASIDE;

		task.part = part;
		task.last_line = markdown_last_line(l->md, item);
		if (marked)
			add_possible_task(l, &task);
		EACH_BELOW(block, l->all_boxes || (!marked && !aside) ? item : NULL)
			if (markdown_is(block, "list"))
				read_list(l, block, part, depth + 1, inside || task.id);
		if (l->found.len == before && !inside && (task.id || (counted && *task.text))) {
			leave_room_for_box(l, &task);
			add_possible_task(l, &task);
		}
	}
}

/* Tasks with no bullet, one to a line. Prose that merely starts with an id is left alone. */
static void read_lines(struct listing *l, cmark_node *paragraph)
{
	size_t before = l->found.len, last = markdown_last_line(l->md, paragraph);

	for (size_t line = markdown_first_line(l->md, paragraph); line <= last; line++) {
		const char *plain = markdown_plain_line(l->s, l->md, line);
		struct task task = task_in(l, plain, line, line);
		const char *after =
		        task.id && !isdigit((unsigned char)*task.id) ? str_after(plain, task.id) : NULL;
		bool set_off = after &&
		               (str_starts(after, " |") ||
		                (toupper(*plain) == 'T' && (strspn(after, ".:") || str_starts(after, " —"))));

		task.form = FORM_LINE;
		task.part = PART_TASKS;
		leave_room_for_box(l, &task);
		if (set_off || task.mark.style == BOX || (task.id && task.mark.status))
			add_possible_task(l, &task);
		else if (l->found.len > before)
			LAST(l->found).last_line = line;
	}
}

static void read_row(struct listing *l, cmark_node *row, const table_columns *columns, enum part part)
{
	size_t line = markdown_first_line(l->md, row), index = 0;
	struct task task = { .text = "",
		             .form = FORM_ROW,
		             .columns = columns,
		             .part = part,
		             .line = line,
		             .last_line = line };
	struct span whole = l->md->lines.at[line];
	spans cells = fields_of(l->s, l->md->text, whole, false);
	size_t edge = l->md->text[whole.from + strspn(l->md->text + whole.from, " \t")] == '|';

	EACH_BELOW(cell, row) {
		enum column column = index < columns->len ? columns->at[index] : COLUMN_OTHER;
		const char *plain = markdown_plain(l->s, cell), *rest = plain;

		if (column == COLUMN_ID && *plain)
			task.id = str_or(id_take(l->s, &rest), plain);
		if (column == COLUMN_ID && rest != plain && !*task.text)
			task.text = rest;
		if (column == COLUMN_TEXT && *plain)
			task.text = plain;
		if (column == COLUMN_STATUS && index + edge < cells.len)
			task.mark = mark_in(l->md->text, cells.at[index + edge], true);
		index++;
	}
	task.id = task.id ? task.id : id_take(l->s, &task.text);
	if (task.id || *task.text)
		add_possible_task(l, &task);
}

/* What the first row holds says more than the header: a column "Task" may hold only ids. */
static enum column column_of(scope *s, cmark_node *name, cmark_node *sample)
{
	enum column named = column_named(s, markdown_plain(s, name));
	const char *text = markdown_plain(s, sample), *rest = text;

	if (named == COLUMN_ID || named == COLUMN_STATUS)
		return named;
	if (!cmark_node_first_child(name) && mark_in(text, (struct span){ 0, strlen(text) }, false).status)
		return COLUMN_STATUS;
	return !cmark_node_previous(name) && id_take(s, &rest) && !*rest ? COLUMN_ID : named;
}

static void read_table(struct listing *l, cmark_node *table, enum part part)
{
	cmark_node *header = cmark_node_first_child(table), *first = cmark_node_next(header);
	cmark_node *sample = cmark_node_first_child(first);
	bool seen[COLUMN_STATUS + 1] = { 0 };
	table_columns *columns = NEW(l->lasting, table_columns);

	EACH_BELOW(name, header) {
		enum column column = column_of(l->s, name, sample);

		PUSH(l->lasting, *columns, seen[column] ? COLUMN_OTHER : column);
		seen[column] = column != COLUMN_ASIDE;
		sample = cmark_node_next(sample);
	}
	EACH(column, *columns)
		if (!seen[COLUMN_TEXT] && *column == COLUMN_OTHER) {
			*column = COLUMN_TEXT;
			break;
		}
	for (cmark_node *row = first; row; row = cmark_node_next(row))
		read_row(l, row, columns, part);
}

void listing_close(struct listing *l, int level, size_t line)
{
	for (; level < HEADING_LEVELS; level++) {
		if (l->open[level])
			l->found.at[l->open[level] - 1].last_line = markdown_line_before(l->md, line);
		l->open[level] = 0;
	}
}

void listing_heading(struct listing *l, cmark_node *heading, enum part part)
{
	size_t line = markdown_first_line(l->md, heading);
	struct task task = task_in(l, markdown_plain(l->s, heading), line, line);

	task.form = FORM_HEADING;
	task.part = part;
	if (l->all_boxes || !(task.id || task.mark.status || (part == PART_TASKS && !listing_in_task(l))))
		return;
	add_possible_task(l, &task);
	l->open[cmark_node_get_heading_level(heading)] = l->found.len;
}

void listing_block(struct listing *l, cmark_node *block, enum part part)
{
	struct task *heading = heading_above(l);
	bool inside = listing_in_task(l) && heading->part == part;

	if (heading && !heading->mark.status && heading->part == part)
		heading->mark = mark_below(l, block);
	if (markdown_is(block, "list"))
		read_list(l, block, part, 0, inside);
	else if (l->all_boxes || inside)
		return;
	else if (markdown_is(block, "table"))
		read_table(l, block, part);
	else if (markdown_is(block, "paragraph") && part == PART_TASKS && cmark_node_get_start_line(block))
		read_lines(l, block);
}
