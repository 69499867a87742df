/* The files that a session changed, each with its diff. */
#include "command.h"
#include "ui/pane.h"
#include "views/parts.h"

#include <ctype.h>
#include <stdlib.h>

static enum style file_style(const json_t *file)
{
	return text_is(file, "status", "added") ? GOOD : text_is(file, "status", "deleted") ? BAD : TYPED;
}

static void put_counts(struct pen *pen, const json_t *counted)
{
	if (true_at(counted, "binary"))
		pen_right(pen, 0, FAINT, " binary");
	if (number_at(counted, "removed"))
		pen_right(pen, 0, BAD, " -%lld", number_at(counted, "removed"));
	if (number_at(counted, "added"))
		pen_right(pen, 0, GOOD, " +%lld", number_at(counted, "added"));
}

static void file_row(struct pen *pen, const struct item *item)
{
	const char *path = text_at(item->it, "path"), *slash = strrchr(path, '/'), *from = path;
	const char *name = slash ? slash + 1 : path;

	put_counts(pen, item->it);
	if (member(item->it, "unclear"))
		pen_right(pen, 0, WARN, " ?");
	pen_put(pen, file_style(item->it), "%c ", toupper((unsigned char)*text_at(item->it, "status")));
	/* The name says the most, so folders give way first. */
	while (from < name && text_columns(from) + (from > path ? 2 : 0) > pen_room(pen))
		from = strchr(from, '/') + 1;
	pen_put(pen, FAINT, "%s%.*s", from > path ? "…/" : "", (int)(name - from), from);
	pen_put(pen, PLAIN, "%s", name);
}

/* @number is that of the line in the new file. */
static void put_patch_line(struct pen *pen, const char *line, size_t len, long number)
{
	enum style style = *line == '+' ? GOOD : *line == '-' ? BAD : *line == '\\' ? FAINT : PLAIN;
	bool crlf = len > 1 && line[len - 1] == '\r';

	if (*line == '@') {
		pen_put(pen, TYPED, "%5s %.*s", "", (int)(len - crlf), line);
		return;
	}
	if (*line == '+' || *line == ' ')
		pen_put(pen, FAINT, "%5ld ", number);
	else
		pen_put(pen, FAINT, "%5s ", "");
	pen_put(pen, style, "%c ", *line);
	pen_code(pen, style, line + 1, len - 1 - crlf);
	if (crlf)
		pen_put(pen, FAINT, "^M");
}

static void draw_patch(struct pen *pen, const char *patch)
{
	const char *hunks = strstr(patch, "\n@@ ");
	long number = 0;

	/* With no hunk, the header is all there is to say: a new mode, a rename or a binary file. */
	if (!hunks)
		pen_fold(pen, FAINT, patch);
	for (const char *line = hunks ? hunks + 1 : ""; *line; pen_end(pen)) {
		size_t len = strcspn(line, "\n");

		if (*line == '@')
			number = strtol(line + strcspn(line, "+"), NULL, 10);
		if (len && pen_shows(pen))
			put_patch_line(pen, line, len, number);
		number += *line == '+' || *line == ' ';
		line += len + (line[len] != '\0');
	}
}

static void file_page(struct pen *pen, const struct item *item)
{
	const json_t *file = item->it;

	put_counts(pen, file);
	pen_put(pen, STRONG, "%s  ", text_at(file, "path"));
	pen_put(pen, FAINT, "%s", text_at(file, "status"));
	EACH_JSON(agent, member(item->within, "agents"))
		if (member(file, "agent") && text_is(agent, "id", text_at(file, "agent")))
			pen_put(pen, FAINT, " by %s", text_at(agent, member(agent, "type") ? "type" : "id"));
	pen_end(pen);
	pen_field(pen, "Was", PLAIN, text_is(file, "status", "renamed") ? text_at(file, "oldPath") : "");
	pen_field(pen, "Worktree", PLAIN, text_at(file, "worktree"));
	pen_field(pen, "Unclear", WARN, text_at(file, "unclear"));
	draw_patch(pen, text_at(file, "patch"));
}

static void others_row(struct pen *pen, const struct item *item)
{
	pen_right(pen, 0, FAINT, " other");
	file_row(pen, item);
}

static void list(struct items *items, const json_t *data)
{
	static const struct item_type file_item = { "path", file_row, file_page },
	                              others_item = { "path", others_row, file_page };
	json_t *changes = member(data, "changes");

	EACH_JSON(file, member(changes, "files"))
		items_add(items, &file_item, file, changes);
	EACH_JSON(file, member(changes, "others"))
		items_add(items, &others_item, file, changes);
	EACH_JSON(text, member(changes, "notes"))
		items_add_note(items, FAINT, json_string_value(text));
	if (!items->len)
		items_add_note(items, FAINT, "The session has changed nothing.");
}

static void put_totals(struct pen *pen, const json_t *data)
{
	if (!member(data, "changes.session"))
		return;
	pen_right(pen, 0, PLAIN, " ");
	put_counts(pen, member(data, "changes"));
	pen_right(pen, 2, FAINT, " %.*s", SHORT(text_at(data, "changes.session")));
}

const struct pane changes_pane = { "Changes", "changes", list, put_totals };
