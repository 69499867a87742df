/* A pane lists items of the feed's data. Each item draws its own row, and its page of detail. */
#ifndef CLI_UI_PANE_H
#define CLI_UI_PANE_H

#include "document.h"
#include "ui/pen.h"

struct item;

struct item_type {
	const char *key; /* The member that tells such an item from its neighbours. */
	void (*row)(struct pen *pen, const struct item *item);
	void (*page)(struct pen *pen, const struct item *item);
	const char *hint; /* Optional: the keys that act on it, as in the footer. */
};

struct item {
	const struct item_type *type;
	json_t *it;
	json_t *within; /* What it is a part of, or NULL. */
};

struct items {
	struct item *at;
	size_t len, room;
};

struct pane {
	const char *title;
	const char *source; /* Its member of the data. The other two are called only if that was read. */
	void (*list)(struct items *items, const json_t *data);
	void (*totals)(struct pen *pen, const json_t *data); /* For the right end of the title. */
};

extern const struct pane checks_pane, effects_pane, tasks_pane, changes_pane, agents_pane, review_pane;
extern const struct item_type action_item, approval_item, session_item;

/* The list keeps its own references. */
void items_add(struct items *items, const struct item_type *type, json_t *it, json_t *within);
void items_clear(struct items *items);

/* An item that is only words: its first line in the list, and all of it on its page. */
void items_add_note(struct items *items, enum style style, const char *text);

/* Such as "3m ago" for an ISO 8601 time, and "1h 5m" for a span. */
const char *brief_age(const char *at);
const char *brief_span(long long ms);

/* Fields of a page: a list of strings, one to a line, and a time. */
void field_of_lines(struct pen *pen, const char *label, enum style style, const json_t *lines);
void field_of_age(struct pen *pen, const char *label, const char *at);

#endif
