/* What each key does. The help is drawn from the same table. */
#include "command.h"
#include "ui/screen.h"
#include "ui/workspace.h"

#include <curses.h>
#include <limits.h>

enum { SIDEWAYS = 16, CONTROL_L = 12, FAR = INT_MAX / 4 };

static void choose(struct workspace *w, int pane, int item)
{
	w->focus = pane;
	w->lists[pane].chosen = item;
	show_page(w, PAGE_ITEM);
}

static void go_to_pane(struct workspace *w, int pane)
{
	choose(w, pane, w->lists[pane].chosen);
}

static void step_pane(struct workspace *w, int by)
{
	go_to_pane(w, (w->focus + PANES + by) % PANES);
}

/* Past either end of a pane lies its neighbour. */
static void step_item(struct workspace *w, int by)
{
	int item = w->lists[w->focus].chosen + by, pane = w->focus + by;

	if (item >= 0 && item < (int)w->lists[w->focus].items.len)
		choose(w, w->focus, item);
	else if (pane >= 0 && pane < PANES)
		choose(w, pane, by > 0 ? 0 : (int)w->lists[pane].items.len - 1);
}

/* Drawing holds `scroll` to the page's length. */
static void scroll_page(struct workspace *w, int rows)
{
	w->scroll = w->scroll + rows < 0 ? 0 : w->scroll + rows > FAR ? FAR : w->scroll + rows;
}

static void turn_page(struct workspace *w, int by)
{
	scroll_page(w, by * (w->page_height > 1 ? w->page_height - 1 : 1));
}

static void vertically(struct workspace *w, int by)
{
	(w->zoomed ? scroll_page : step_item)(w, by);
}

static void sideways(struct workspace *w, int by)
{
	if (!w->zoomed)
		step_pane(w, by);
	else if (w->shift || by > 0)
		w->shift += by * SIDEWAYS;
}

static void to_the_end(struct workspace *w, int by)
{
	if (w->zoomed)
		scroll_page(w, by * FAR);
	else
		choose(w, w->focus, by < 0 ? 0 : (int)w->lists[w->focus].items.len - 1);
}

static void back(struct workspace *w)
{
	w->zoomed = false;
	show_page(w, PAGE_ITEM);
}

static void zoom(struct workspace *w)
{
	if (w->zoomed)
		back(w);
	else
		w->zoomed = true;
}

static void toggle_page(struct workspace *w, int page)
{
	if ((int)w->page == page && w->zoomed) {
		back(w);
		return;
	}
	show_page(w, page);
	w->zoomed = true;
}

static void read_again(struct workspace *w)
{
	feed_refresh(&w->feed);
	clearok(curscr, true);
}

static void quit(struct workspace *w)
{
	if (w->zoomed)
		back(w);
	else
		w->done = true;
}

static const struct binding {
	int keys[2];
	const char *label, *help; /* Of this row and those below it that have none. */
	void (*act)(struct workspace *w);
	void (*go)(struct workspace *w, int by);
	int by;
} bindings[] = {
	{ { 'j', SPECIAL(KEY_DOWN) },
	  "↓ ↑  j k",
	  "Select an item; on a full page, scroll",
	  NULL,
	  vertically,
	  1 },
	{ { 'k', SPECIAL(KEY_UP) }, .go = vertically, -1 },
	{ { 'l', SPECIAL(KEY_RIGHT) },
	  "→ ←  l h",
	  "Change pane; on a full page, move a diff",
	  NULL,
	  sideways,
	  1 },
	{ { 'h', SPECIAL(KEY_LEFT) }, .go = sideways, -1 },
	{ { '\t' }, "Tab  1-6", "Go to the next pane, or to that one", NULL, step_pane, 1 },
	{ { SPECIAL(KEY_BTAB) }, .go = step_pane, -1 },
	{ { 'n' }, "n N", "Next and previous item, also on a full page", NULL, step_item, 1 },
	{ { 'N' }, .go = step_item, -1 },
	{ { 'g', SPECIAL(KEY_HOME) }, "g G", "Go to the start or the end", NULL, to_the_end, -1 },
	{ { 'G', SPECIAL(KEY_END) }, .go = to_the_end, 1 },
	{ { ' ', SPECIAL(KEY_NPAGE) }, "Space b", "Scroll the page down and up", NULL, turn_page, 1 },
	{ { 'b', SPECIAL(KEY_PPAGE) }, .go = turn_page, -1 },
	{ { '\n' }, "Enter", "Give the page the whole screen", zoom },
	{ { ESCAPE }, "Esc", "Go back", back },
	{ { 'c' }, "c", "Run the checks that are not fresh", run_checks },
	{ { 'p' }, "p", "Probe: ask git, gh and npm about open actions", run_probes },
	{ { 'u' }, "u", "Undo: bring back the latest lost work", run_undo_latest },
	{ { 'x' }, "x", "Stop the checks or the probes", stop_command },
	{ { 'o' }, "o", "Show their last output", NULL, toggle_page, PAGE_OUTPUT },
	{ { 's' }, "s", "Settle an open action on your word", ask_to_settle },
	{ { 'a' }, "a", "Approve, once, a call that waits", ask_to_approve },
	{ { 'd' }, "d", "Show the selected session's changes, or the latest", follow_session },
	{ { 'r', CONTROL_L }, "r", "Read everything again", read_again },
	{ { '?' }, "?", "Show these keys", NULL, toggle_page, PAGE_HELP },
	{ { 'q' }, "q", "Go back, or quit", quit },
};

static void follow_binding(struct workspace *w, int key)
{
	for (const struct binding *row = bindings; row < bindings + COUNT(bindings); row++) {
		if (row->keys[0] != key && row->keys[1] != key)
			continue;
		if (row->act)
			row->act(w);
		else
			row->go(w, row->by);
	}
}

void press(struct workspace *w, int key)
{
	if (key == SPECIAL(KEY_RESIZE))
		return;
	*w->message = '\0';
	w->feed.watched = true;
	if (w->question.stage)
		answer_question(w, key);
	else if (key >= '1' && key < '1' + PANES)
		go_to_pane(w, key - '1');
	else
		follow_binding(w, key);
}

void draw_help(struct pen *pen)
{
	for (const struct binding *row = bindings; row < bindings + COUNT(bindings); row++) {
		if (!row->label)
			continue;
		pen_put(pen, TYPED, "%s", row->label);
		pen->column = 11;
		pen_fold(pen, PLAIN, row->help);
	}
}
