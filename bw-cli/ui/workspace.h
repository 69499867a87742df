/* The state of `bw ui`. keys.c and acts.c change it, layout.c and draw.c show it, and workspace.c runs it. */
#ifndef CLI_UI_WORKSPACE_H
#define CLI_UI_WORKSPACE_H

#include "ui/feed.h"
#include "ui/pane.h"

#include <wchar.h>

enum { CHECKS, EFFECTS, TASKS, CHANGES, AGENTS, REVIEW, PANES };
enum { LONGEST_NOTE = 500 };

struct list {
	const struct pane *pane;
	struct items items; /* Never empty. */
	int chosen, first;  /* The selected item, and the first in sight. */
};

/* What the footer asks. The item is kept, so that a list that moves meanwhile changes nothing. */
struct question {
	enum { ASK_NOTHING, ASK_OUTCOME, ASK_NOTE, ASK_APPROVAL } stage;
	json_t *about;
	bw_outcome outcome;
	wchar_t note[LONGEST_NOTE + 1];
};

struct workspace {
	struct feed feed;
	struct list lists[PANES];
	int focus;

	enum { PAGE_ITEM, PAGE_OUTPUT, PAGE_HELP } page;
	bool zoomed; /* The page has the whole screen. */
	int scroll, shift;
	int page_height; /* As last drawn. */

	const char *self;
	struct background_job command;
	const char *command_name; /* What follows `bw`. */
	bool stopping;

	struct question question;
	char message[1024]; /* In the footer until the next key. */
	enum style message_style;
	bool done;
};

/* workspace.c */

/* Returns an exit code. */
int workspace_run(bw_repo *repo);
const struct item *chosen_item(const struct workspace *w);
PRINTF(3) void tell(struct workspace *w, enum style style, const char *format, ...);
void show_page(struct workspace *w, int page);

/* keys.c */

void press(struct workspace *w, int key);
void draw_help(struct pen *pen);

/* acts.c */

void run_checks(struct workspace *w);
void run_probes(struct workspace *w);
void run_undo_latest(struct workspace *w);
void stop_command(struct workspace *w);
void command_ended(struct workspace *w);
void ask_to_settle(struct workspace *w);
void ask_to_approve(struct workspace *w);
void answer_question(struct workspace *w, int key);
/* Take the question back if its item is no longer listed. */
void review_question(struct workspace *w);
void follow_session(struct workspace *w);

/* layout.c */

/* Each area includes its frame. One that is not shown has no height. */
struct layout {
	struct area panes[PANES], page;
	bool boxed; /* Frames have four sides, not only a title. */
};

struct layout lay_out(const struct workspace *w, struct area body);

/* draw.c */

void draw(struct workspace *w);

#endif
