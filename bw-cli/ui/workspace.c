#include "ui/workspace.h"

#include "command.h"
#include "foreground.h"
#include "prefix.h"
#include "ui/screen.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>

/* In seconds. Without news, only the ages on the screen need drawing again. */
static const double tick = 0.5, redraw_every = 10;

/* Static, because a signal must find the jobs. */
static struct workspace workspace = {
	.lists = { [CHECKS] = { &checks_pane },
	           [EFFECTS] = { &effects_pane },
	           [TASKS] = { &tasks_pane },
	           [CHANGES] = { &changes_pane },
	           [AGENTS] = { &agents_pane },
	           [REVIEW] = { &review_pane } },
};

const struct item *chosen_item(const struct workspace *w)
{
	const struct list *list = &w->lists[w->focus];

	return &list->items.at[list->chosen];
}

void tell(struct workspace *w, enum style style, const char *format, ...)
{
	snprintf(w->message, sizeof(w->message), "%s", FORMATTED(format));
	w->message_style = style;
}

void show_page(struct workspace *w, int page)
{
	w->page = page;
	w->scroll = w->shift = 0;
}

/* Where @old is among @items: the nearest to @place that has its key, or failing that, @place. */
static int place_of(const struct item *old, int place, const struct items *items)
{
	const char *key = text_at(old->it, old->type->key);
	int best = -1, count = (int)items->len;

	for (int i = 0; i < count; i++)
		if (items->at[i].type == old->type && text_is(items->at[i].it, old->type->key, key) &&
		    (best < 0 || abs(i - place) < abs(best - place)))
			best = i;
	return best >= 0 ? best : place < count ? place : count - 1;
}

static void fill_list(struct list *list, const json_t *data)
{
	const json_t *source = member(data, list->pane->source);
	struct items items = { 0 };

	if (!source)
		items_add_note(&items, FAINT, "Reading…");
	else if (member(source, "failure"))
		items_add_note(&items, BAD, text_at(source, "failure"));
	else
		list->pane->list(&items, data);
	if (list->items.len)
		list->chosen = place_of(&list->items.at[list->chosen], list->chosen, &items);
	items_clear(&list->items);
	list->items = items;
}

static void fill_lists(struct workspace *w)
{
	for (size_t i = 0; i < PANES; i++)
		fill_list(&w->lists[i], w->feed.data);
	review_question(w);
}

/* Returns whether anything happened. */
static bool take_news(struct workspace *w)
{
	bool news = w->command.pid;

	for (int key; !w->done && (key = screen_key()) != NO_KEY; news = true)
		press(w, key);
	if (job_collect(&w->command))
		command_ended(w);
	if (!feed_step(&w->feed))
		return news;
	fill_lists(w);
	return true;
}

static void stop_jobs(void)
{
	job_signal(&workspace.feed.job, SIGTERM);
	job_signal(&workspace.command, SIGTERM);
}

int workspace_run(bw_repo *repo)
{
	struct workspace *w = &workspace;

	if (!(w->self = own_path()) || screen_open(stop_jobs))
		return EXIT_NO;
	pen_prepare();
	feed_open(&w->feed, repo);
	fill_lists(w);
	double drawn = -redraw_every;
	/* What outlives a round is in the workspace, which holds its own references. */
	uint64_t mark = scope_mark(command_scope);

	do {
		if (take_news(w) || steady_seconds() - drawn >= redraw_every) {
			clock_t before = clock();

			draw(w);
			w->feed.drawing = (double)(clock() - before) / CLOCKS_PER_SEC;
			drawn = steady_seconds();
		}
		scope_rewind(command_scope, mark);
	} while (!w->done && screen_wait(tick));
	return EXIT_OK;
}
