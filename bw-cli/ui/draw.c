/* One picture of the workspace: the header, the framed panes, the page and the footer. */
#include "command.h"
#include "foreground.h"
#include "ui/workspace.h"
#include "views/parts.h"
#include "views/summary.h"

#include <curses.h>

enum { FEWEST_ROWS = 14, FEWEST_COLUMNS = 30, WORTH_SAYING_SECONDS = 10 };

static struct pen row_pen(int row, int left, int width)
{
	return (struct pen){ .area = { row, left, 1, width } };
}

static void draw_header(const struct workspace *w)
{
	const json_t *status = member(w->feed.data, "status");
	json_t *parts = status_summary(status);
	struct pen pen = row_pen(0, 1, COLS - 2);
	bool alarmed = false;

	/* The most urgent comes first, and so is the last to be left out. */
	EACH_JSON(part, parts) {
		enum style style = (enum style)number_at(part, "style");

		pen_right(&pen, alarmed ? 28 : 2, style, "  %s %s", style_mark(style), text_at(part, "text"));
		alarmed = true;
	}
	pen_put(&pen, TYPED, "bw  ");
	pen_put(&pen, STRONG, "%s", strrchr(bw_repo_root(w->feed.repo), '/') + 1);
	if (member(status, "branch"))
		pen_put(&pen, PLAIN, "  %s", text_at(status, "branch"));
	if (pen_room(&pen) > 10)
		pen_put(&pen, FAINT, "  %.*s", SHORT(text_at(status, "head")));
}

/* Draws all but the top of a frame, and returns a pen for that, which stands after the corner. */
static struct pen open_frame(struct area area, bool boxed, enum style style)
{
	struct pen pen = { .area = area }, top = row_pen(area.top, area.left, area.width);

	pen_right(&top, 0, style, "%s", boxed ? "─╮" : "─ ");
	pen_put(&top, style, "%s", boxed ? "╭─" : " ─");
	for (pen.row = 1; boxed && pen.row < area.height; pen_end(&pen)) {
		bool last = pen.row == area.height - 1;

		pen_right(&pen, 0, style, "%s", last ? "╯" : "│");
		pen_put(&pen, style, "%s", last ? "╰" : "│");
		if (last)
			pen_fill(&pen, style, "─");
	}
	return top;
}

static struct area area_in_frame(struct area area, bool boxed)
{
	return (struct area){ area.top + 1, area.left + 1 + boxed, area.height - 1 - boxed,
		              area.width - 2 - 2 * boxed };
}

static void put_position(struct pen *title, int first, int shown, int all)
{
	int below = all - first - shown;

	if (below > 0)
		pen_put(title, FAINT, "↓%d ", below);
	if (first)
		pen_put(title, FAINT, "↑%d ", first);
}

static void keep_in_sight(struct list *list, int rows)
{
	int last_first = (int)list->items.len - rows;

	list->first = list->first > last_first ? last_first : list->first;
	list->first = list->first < list->chosen - rows + 1 ? list->chosen - rows + 1 : list->first;
	list->first = list->first > list->chosen ? list->chosen : list->first < 0 ? 0 : list->first;
}

static void draw_pane(struct workspace *w, int index, struct area area, bool boxed)
{
	struct list *list = &w->lists[index];
	const json_t *source = member(w->feed.data, list->pane->source);
	bool focused = index == w->focus;
	struct pen title = open_frame(area, boxed, focused ? TYPED : FAINT),
	           pen = { area_in_frame(area, boxed) };

	keep_in_sight(list, pen.area.height);
	pen_put(&title, FAINT, " %d ", index + 1);
	title.strong = true;
	pen_put(&title, focused ? TYPED : PLAIN, "%s ", list->pane->title);
	title.strong = false;
	put_position(&title, list->first, pen.area.height, (int)list->items.len);
	if (list->pane->totals && source && !member(source, "failure"))
		list->pane->totals(&title, w->feed.data);
	pen_fill(&title, focused ? TYPED : FAINT, "─");
	for (int i = list->first; i < (int)list->items.len && pen_shows(&pen); i++, pen_end(&pen)) {
		struct pen margin = row_pen(pen.area.top + pen.row, pen.area.left - 1, 1);

		pen.strong = focused && i == list->chosen;
		if (pen.strong)
			pen_put(&margin, TYPED, "▌");
		list->items.at[i].type->row(&pen, &list->items.at[i]);
	}
}

/* Returns the page's length. */
static int write_page(const struct workspace *w, struct area area)
{
	struct pen pen = { area, .above = w->scroll, .shift = w->shift };

	if (w->page == PAGE_HELP)
		draw_help(&pen);
	else if (w->page == PAGE_OUTPUT)
		pen_fold(&pen, PLAIN, str_or(job_output(&w->command), "Nothing has run yet."));
	else
		chosen_item(w)->type->page(&pen, chosen_item(w));
	return pen.row;
}

static void draw_page(struct workspace *w, struct area area, bool boxed)
{
	struct pen title = open_frame(area, boxed, FAINT);
	struct area text = area_in_frame(area, boxed);

	if (w->scroll) {
		int last = write_page(w, (struct area){ .width = text.width }) - text.height;

		w->scroll = w->scroll < last ? w->scroll : last > 0 ? last : 0;
	}
	w->page_height = text.height;
	pen_put(&title, STRONG, " %s ",
	        w->page == PAGE_HELP     ? "Keys"
	        : w->page == PAGE_OUTPUT ? "Output"
	        : w->focus == CHANGES    ? "Diff"
	                                 : "Detail");
	put_position(&title, w->scroll, text.height, write_page(w, text));
	pen_fill(&title, FAINT, "─");
}

/* @hints are pairs of a key and its purpose, each followed by two spaces. Whole pairs are left out. */
static void put_hints(struct pen *pen, const char *hints)
{
	for (const char *end; hints && (end = strstr(hints, "  ")) && end - hints < pen_room(pen);
	     hints = end + 2) {
		int key = (int)strcspn(hints, " ");

		pen_put(pen, TYPED, "%.*s", key, hints);
		pen_put(pen, FAINT, "%.*s", (int)(end - hints) - key, hints + key);
		pen->column += 2;
	}
}

static void draw_question(struct pen *pen, const struct question *question)
{
	const char *id = text_at(question->about, "id");
	const wchar_t *note = question->note;

	if (question->stage != ASK_NOTE) {
		pen_put(pen, STRONG,
		        question->stage == ASK_OUTCOME ? "Did %.*s happen?  " : "Let %.*s run once?  ",
		        SHORT(id));
		put_hints(pen, "y yes  n no  Esc cancel  ");
		return;
	}
	if (pen_room(pen) > 70)
		pen_put(pen, PLAIN, "It %s. ",
		        question->outcome == BW_OUTCOME_SUCCESS ? "happened" : "did not happen");
	pen_put(pen, STRONG, "How do you know? ");
	while (*note && wcswidth(note, LONGEST_NOTE) >= pen_room(pen))
		note++;
	pen_put(pen, PLAIN, "%ls", note);
	pen_put(pen, TYPED, "▏");
}

static void draw_footer(const struct workspace *w)
{
	struct pen pen = row_pen(LINES - 1, 1, COLS - 2);

	if (w->question.stage) {
		draw_question(&pen, &w->question);
		return;
	}
	if (*w->message) {
		pen_put(&pen, w->message_style, "%s", w->message);
		return;
	}
	pen_right(&pen, 0, FAINT, " help");
	pen_right(&pen, 0, TYPED, " ?");
	if (feed_age(&w->feed) >= WORTH_SAYING_SECONDS)
		pen_right(&pen, 0, FAINT, " read %s ago ", brief_span((long long)feed_age(&w->feed) * 1000));
	if (w->command.pid) {
		pen_put(&pen, WARN, "● bw %s %s  ", w->command_name,
		        brief_span((long long)(steady_seconds() - w->command.began) * 1000));
		put_hints(&pen, w->stopping ? "x kill  " : "x stop  ");
	}
	put_hints(&pen, w->page == PAGE_ITEM ? chosen_item(w)->type->hint : NULL);
	put_hints(&pen, w->zoomed ? "Esc back  j/k scroll  Space page  n/N next, previous  "
	                          : "c check  j/k select  Tab pane  Enter open  Space scroll  q quit  ");
}

void draw(struct workspace *w)
{
	erase();
	if (LINES < FEWEST_ROWS || COLS < FEWEST_COLUMNS) {
		pen_fold(&(struct pen){ .area = { 0, 0, LINES, COLS } }, PLAIN,
		         "The workspace needs 30x14 or more. Press q to quit.");
		refresh();
		return;
	}
	struct layout layout = lay_out(w, (struct area){ 1, 0, LINES - 2, COLS });

	draw_header(w);
	for (int i = 0; i < PANES; i++)
		if (layout.panes[i].height)
			draw_pane(w, i, layout.panes[i], layout.boxed);
	if (layout.page.height)
		draw_page(w, layout.page, layout.boxed);
	draw_footer(w);
	refresh();
}
