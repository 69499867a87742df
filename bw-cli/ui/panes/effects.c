/* Side effects whose outcome is open, calls that wait for the person's approval, and lost work. */
#include "ui/pane.h"
#include "views/parts.h"

static void action_row(struct pen *pen, const struct item *item)
{
	pen_right(pen, 36, FAINT, " %s", brief_age(text_at(item->it, "at")));
	pen_mark(pen, WARN);
	pen_put(pen, WARN, "%s  ", text_at(item->it, "status"));
	pen_put(pen, PLAIN, "%s", text_at(item->it, "command"));
}

static void action_page(struct pen *pen, const struct item *item)
{
	const json_t *action = item->it;

	pen_put(pen, STRONG, "%.*s  %s  ", SHORT(text_at(action, "id")), text_at(action, "kind"));
	pen_say(pen, WARN, "%s", text_at(action, "status"));
	pen_field(pen, "Command", TYPED, text_at(action, "command"));
	pen_field(pen, "Known", PLAIN, text_at(action, "detail"));
	if (true_at(action, "blocking"))
		pen_field(pen, "Blocks", WARN, "every other side effect, until it is settled");
	pen_field(pen, "Host", PLAIN, text_at(action, "host"));
	field_of_age(pen, "Began", text_at(action, "at"));
}

static void put_standing(struct pen *pen, const json_t *approval)
{
	bool granted = true_at(approval, "granted");

	pen_mark(pen, granted ? GOOD : WARN);
	pen_put(pen, granted ? GOOD : WARN, "%s  ", granted ? "granted" : "waiting");
}

static void approval_row(struct pen *pen, const struct item *item)
{
	pen_right(pen, 36, FAINT, " %s", brief_age(text_at(item->it, "at")));
	put_standing(pen, item->it);
	pen_put(pen, PLAIN, "%s", text_at(item->it, "command"));
}

static void approval_page(struct pen *pen, const struct item *item)
{
	put_standing(pen, item->it);
	pen_say(pen, STRONG, "%.*s", SHORT(text_at(item->it, "id")));
	pen_field(pen, "Command", TYPED, text_at(item->it, "command"));
	pen_field(pen, "Why", PLAIN, text_at(item->it, "reason"));
	field_of_age(pen, "Asked", text_at(item->it, "at"));
}

static void loss_row(struct pen *pen, const struct item *item)
{
	pen_right(pen, 36, FAINT, " %s", brief_age(text_at(item->it, "at")));
	pen_mark(pen, BAD);
	pen_put(pen, BAD, "lost  ");
	pen_put(pen, PLAIN, "%s", texts_joined(member(item->it, "lost"), ", "));
}

static void loss_page(struct pen *pen, const struct item *item)
{
	pen_say(pen, STRONG, "%s", text_at(item->it, "id"));
	pen_field(pen, "Command", TYPED, text_at(item->it, "command"));
	field_of_age(pen, "Ran", text_at(item->it, "at"));
	field_of_lines(pen, "Lost", PLAIN, member(item->it, "lost"));
}

static const struct item_type loss_item = { "id", loss_row, loss_page, "u undo the latest  " };
const struct item_type action_item = { "id", action_row, action_page, "s settle  p probe  " };
const struct item_type approval_item = { "id", approval_row, approval_page, "a approve  " };

static void list(struct items *items, const json_t *data)
{
	if (member(data, "status.ledger.error"))
		items_add_note(items, BAD,
		               "All are refused.\nThe ledger is damaged; `bw repair` rebuilds it.");
	else if (member(data, "status.policy.error"))
		items_add_note(items, BAD, "All are refused.\nThe policy is invalid; `bw policy` says why.");
	EACH_JSON(action, member(data, "status.openActions"))
		items_add(items, &action_item, action, NULL);
	EACH_JSON(approval, member(data, "status.approvals"))
		items_add(items, &approval_item, approval, NULL);
	EACH_JSON(point, member(data, "undo.points"))
		if (json_array_size(member(point, "lost")))
			items_add(items, &loss_item, point, NULL);
	if (!items->len)
		items_add_note(items, FAINT, "None is open.");
}

static void put_totals(struct pen *pen, const json_t *data)
{
	size_t open = json_array_size(member(data, "status.openActions"));

	if (open)
		pen_right(pen, 0, FAINT, " %zu open ", open);
}

const struct pane effects_pane = { "Side effects", "status", list, put_totals };
