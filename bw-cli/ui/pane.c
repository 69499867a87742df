#include "ui/pane.h"

#include "command.h"
#include "views/parts.h"

#include <stdlib.h>
#include <string.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

void items_add(struct items *items, const struct item_type *type, json_t *it, json_t *within)
{
	if (items->len == items->room) {
		items->room = 2 * items->room + 8;
		items->at = must(realloc(items->at, items->room * sizeof(*items->at)));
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
	json_auto_t *it = must(json_pack("{so si}", "text", json_text(text), "style", (int)style));

	items_add(items, &note_item, it, NULL);
}

struct brief brief_span(long long ms)
{
	long long seconds = ms / 1000;
	struct brief brief;

	if (seconds < MINUTE)
		snprintf(brief.text, sizeof(brief.text), "%llds", seconds);
	else if (seconds < HOUR)
		snprintf(brief.text, sizeof(brief.text), "%lldm", seconds / MINUTE);
	else if (seconds < DAY)
		snprintf(brief.text, sizeof(brief.text), "%lldh %lldm", seconds / HOUR,
		         seconds % HOUR / MINUTE);
	else
		snprintf(brief.text, sizeof(brief.text), "%lldd", seconds / DAY);
	return brief;
}

struct brief brief_age(const char *at)
{
	struct brief brief = { "" };
	long long then;

	if (bw_text_parse_time(&then, at))
		return brief;
	if (now_ms() - then < MINUTE * 1000)
		return (struct brief){ "just now" };
	snprintf(brief.text, sizeof(brief.text), "%.20s ago", brief_span(now_ms() - then).text);
	return brief;
}

void field_of_lines(struct pen *pen, const char *label, enum style style, const json_t *lines)
{
	EACH_JSON(line, lines)
		pen_field(pen, line_at ? "" : label, style,
		          json_is_string(line) ? json_string_value(line) : "");
}

void field_of_age(struct pen *pen, const char *label, const char *at)
{
	pen_field(pen, label, PLAIN, brief_age(at).text);
}
