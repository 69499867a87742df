#include "ui/pane.h"

#include "base/clock.h"
#include "views/parts.h"

#include <stdlib.h>

void items_add(struct items *items, const struct item_type *type, json_t *it, json_t *within)
{
	if (items->len == items->room) {
		items->room = 2 * items->room + 8;
		if (!(items->at = realloc(
		              items->at,
		              items->room * sizeof(*items->at)))) // NOLINT(bugprone-suspicious-realloc-usage)
			scope_out_of_memory(command_scope);
	}
	items->at[items->len++] = (struct item){ type, json_incref(it), json_incref(within) };
}

void items_clear(struct items *items)
{
	for (size_t i = 0; i < items->len; i++) {
		json_decref(items->at[i].it);
		json_decref(items->at[i].within);
	}
	free(items->at);
	*items = (struct items){ 0 };
}

static void note_row(struct pen *pen, const struct item *item)
{
	const char *text = text_at(item->it, "text");
	enum style style = (enum style)number_at(item->it, "style");

	if (style != FAINT)
		pen_mark(pen, style);
	pen_put(pen, style, "%.*s", (int)strcspn(text, "\n"), text);
}

static void note_page(struct pen *pen, const struct item *item)
{
	pen_fold(pen, PLAIN, text_at(item->it, "text"));
}

void items_add_note(struct items *items, enum style style, const char *text)
{
	static const struct item_type note_item = { "text", note_row, note_page };

	items_add(items, &note_item, js_object(command_scope, "text:s style:i", text, (int)style), NULL);
}

const char *brief_span(long long ms)
{
	if (ms < MINUTE)
		return str_fmt(command_scope, "%llds", ms / SECOND);
	if (ms < HOUR)
		return str_fmt(command_scope, "%lldm", ms / MINUTE);
	if (ms < DAY)
		return str_fmt(command_scope, "%lldh %lldm", ms / HOUR, ms % HOUR / MINUTE);
	return str_fmt(command_scope, "%lldd", ms / DAY);
}

const char *brief_age(const char *at)
{
	int64_t then;

	if (!clock_parse(&then, at))
		return "";
	return clock_now() - then < MINUTE ? "just now"
	                                   : str_fmt(command_scope, "%s ago", brief_span(clock_now() - then));
}

void field_of_lines(struct pen *pen, const char *label, enum style style, const json_t *lines)
{
	EACH_JSON(line, lines)
		pen_field(pen, line_at ? "" : label, style,
		          json_is_string(line) ? json_string_value(line) : "");
}

void field_of_age(struct pen *pen, const char *label, const char *at)
{
	pen_field(pen, label, PLAIN, brief_age(at));
}
