/* What the person can do from the workspace. */
#include "command.h"
#include "foreground.h"
#include "ui/screen.h"
#include "ui/workspace.h"
#include "views/parts.h"

#include <curses.h>
#include <errno.h>
#include <signal.h>
#include <unistd.h>
#include <wctype.h>

enum { CONTROL_U = 21 };

static int become_command(const void *workspace)
{
	const struct workspace *w = workspace;

	execl(w->self, "bw", w->command_name, (char *)NULL);
	return complain(EXIT_CANNOT_RUN, "cannot run %s: %s", w->self, strerror(errno));
}

static void start_command(struct workspace *w, const char *name)
{
	if (w->command.pid) {
		tell(w, WARN, "bw %s is still running. Press x to stop it.", w->command_name);
		return;
	}
	w->command_name = name;
	w->stopping = false;
	if (!job_start(&w->command, become_command, w))
		tell(w, BAD, "Cannot start bw %s: %s.", name, strerror(errno));
}

void run_checks(struct workspace *w)
{
	start_command(w, "check");
}

void run_probes(struct workspace *w)
{
	start_command(w, "reconcile");
}

void run_undo_latest(struct workspace *w)
{
	start_command(w, "undo");
}

void stop_command(struct workspace *w)
{
	if (!w->command.pid)
		tell(w, PLAIN, "Nothing is running.");
	job_signal(&w->command, w->stopping ? SIGKILL : SIGTERM);
	w->stopping = true;
}

void command_ended(struct workspace *w)
{
	int code = w->command.exit_code;

	if (w->stopping)
		tell(w, WARN, "bw %s was stopped.", w->command_name);
	else if (code)
		tell(w, BAD, "bw %s exited with %d. Press o for its output.", w->command_name, code);
	else
		tell(w, GOOD, "bw %s succeeded.", w->command_name);
	/* Never over what the person is reading or being asked about. */
	if (code && !w->stopping && !w->zoomed && !w->question.stage)
		show_page(w, PAGE_OUTPUT);
	feed_refresh(&w->feed);
}

/* Ask about the selected item if it is of @type, and otherwise about the first that is. */
static bool open_question(struct workspace *w, const struct item_type *type, int stage)
{
	struct list *list = &w->lists[EFFECTS];

	for (int i = -1; i < (int)list->items.len; i++) {
		int at = i < 0 ? list->chosen : i;
		const struct item *item = &list->items.at[at];

		if (item->type != type || true_at(item->it, "granted"))
			continue;
		w->focus = EFFECTS;
		list->chosen = at;
		show_page(w, PAGE_ITEM);
		w->question = (struct question){ stage, json_incref(item->it) };
		return true;
	}
	return false;
}

void ask_to_settle(struct workspace *w)
{
	if (!open_question(w, &action_item, ASK_OUTCOME))
		tell(w, PLAIN, "No action is open.");
}

void ask_to_approve(struct workspace *w)
{
	if (!open_question(w, &approval_item, ASK_APPROVAL))
		tell(w, PLAIN, "No call waits for approval.");
}

static void close_question(struct workspace *w)
{
	json_decref(w->question.about);
	w->question = (struct question){ 0 };
	/* The rest of a pasted text must not be taken for commands. */
	flushinp();
}

static void tell_outcome(struct workspace *w, const char *failure, const char *success)
{
	if (failure)
		tell(w, BAD, "%s", failure);
	else
		tell(w, GOOD, "%.*s %s", SHORT(text_at(w->question.about, "id")), success);
	close_question(w);
	feed_refresh(&w->feed);
}

static void settle(struct workspace *w)
{
	const struct question *question = &w->question;
	const char *how = str_fmt(command_scope, "%ls", question->note);
	bw_effects *effects;
	bw_error *err = NULL;

	if (!how[strspn(how, " ")])
		return;
	bw_effects_settle(&effects, w->feed.repo, text_at(question->about, "id"), question->outcome, how,
	                  &err);
	bw_effects_free(effects);
	tell_outcome(w, err ? bw_error_message(err) : NULL,
	             question->outcome == BW_OUTCOME_SUCCESS ? "is settled: it happened."
	                                                     : "is settled: it did not happen.");
	bw_error_free(err);
}

static void approve(struct workspace *w)
{
	bool granted = ASK(bw_effects_approve, w->feed.repo, text_at(w->question.about, "id"));

	tell_outcome(w, granted ? NULL : failure_message(), "may run once. Tell the agent to try it again.");
}

static void edit_note(wchar_t *note, int key)
{
	size_t len = wcslen(note);

	if (key == CONTROL_U)
		wmemset(note, L'\0', len);
	else if (key == SPECIAL(KEY_BACKSPACE) && len)
		note[len - 1] = L'\0';
	else if (key > 0 && iswprint((wint_t)key) && len < LONGEST_NOTE)
		note[len] = (wchar_t)key;
}

void answer_question(struct workspace *w, int key)
{
	struct question *question = &w->question;
	bool yes = key == 'y' || key == 'Y', no = key == 'n' || key == 'N';

	if (key == ESCAPE || (question->stage == ASK_APPROVAL && no)) {
		close_question(w);
	} else if (question->stage == ASK_NOTE) {
		if (key == '\n')
			settle(w);
		else
			edit_note(question->note, key);
	} else if (question->stage == ASK_APPROVAL && yes) {
		approve(w);
	} else if (yes || no) {
		question->outcome = yes ? BW_OUTCOME_SUCCESS : BW_OUTCOME_FAILED;
		question->stage = ASK_NOTE;
	}
}

void review_question(struct workspace *w)
{
	const char *id = text_at(w->question.about, "id");

	/* The selection follows its item, so it moves only when that is gone. */
	if (!w->question.stage || text_is(chosen_item(w)->it, "id", id))
		return;
	tell(w, WARN, "%.*s is no longer listed, so nothing was recorded.", SHORT(id));
	close_question(w);
}

void follow_session(struct workspace *w)
{
	const struct item *item = chosen_item(w);

	json_decref(w->feed.session);
	w->feed.session = item->type == &session_item ? json_incref(member(item->it, "id")) : NULL;
	if (w->feed.session)
		tell(w, PLAIN, "Changes stays with session %.*s, until you press d again.",
		     SHORT(text_at(item->it, "id")));
	else
		tell(w, PLAIN, "Changes follows the latest session.");
	w->focus = CHANGES;
	show_page(w, PAGE_ITEM);
	feed_refresh(&w->feed);
}
