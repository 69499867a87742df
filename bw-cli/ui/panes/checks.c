/* The required checks, and whatever keeps all of them from counting. */
#include "command.h"
#include "ui/pane.h"
#include "views/parts.h"
#include "views/summary.h"

static void check_row(struct pen *pen, const struct item *item)
{
	enum style style = check_style(item->it);

	pen_right(pen, 22, FAINT, "  %s", brief_age(text_at(item->it, "evidence.at")));
	pen_mark(pen, style);
	pen_put(pen, PLAIN, "%-*s  ", kind_width(item->within), text_at(item->it, "kind"));
	pen_put(pen, style, "%-7s ", text_at(item->it, "status"));
	EACH_JSON(caveat, member(item->it, "caveats"))
		pen_mark(pen, caveat_style(caveat));
	if (member(item->it, "counts"))
		pen_put(pen, true_at(item->it, "partial") ? WARN : PLAIN, "%s  ",
		        text_at(item->it, "counts"));
	if (pen->area.width >= 50)
		pen_put(pen, FAINT, "%s",
		        text_at(item->it, member(item->it, "run") ? "run" : "evidence.command"));
}

static void check_page(struct pen *pen, const struct item *item)
{
	const json_t *check = item->it;
	long long more =
	        number_at(check, "changedCount") - (long long)json_array_size(member(check, "changed"));

	pen_put(pen, STRONG, "%s  ", text_at(check, "kind"));
	pen_say(pen, check_style(check), "%s", text_at(check, "status"));
	pen_field(pen, "Why", PLAIN, text_at(check, "reason"));
	pen_field(pen, "Tests", PLAIN, text_at(check, "counts"));
	EACH_JSON(caveat, member(check, "caveats"))
		pen_field(pen, "Caveat", caveat_style(caveat), text_at(caveat, "text"));
	pen_field(pen, "Command", TYPED,
	          text_at(check, member(check, "evidence.command") ? "evidence.command" : "run"));
	field_of_age(pen, "Ran", text_at(check, "evidence.at"));
	field_of_lines(pen, "Covers", PLAIN, member(check, "scope"));
	field_of_lines(pen, "Changed", PLAIN, member(check, "changed"));
	if (more > 0) {
		const char *rest = str_fmt(command_scope, "and %lld more", more);

		pen_field(pen, "", FAINT, rest);
	}
	if (!member(check, "run"))
		pen_field(pen, "Note", FAINT,
		          "To run it from here, give it a `run` key in " BW_POLICY_PATH ".");
}

static void list(struct items *items, const json_t *data)
{
	static const struct item_type check_item = { "kind", check_row, check_page };
	json_t *results = member(data, "status.completion.results");

	if (member(data, "status.completion.reason"))
		items_add_note(items, BAD, text_at(data, "status.completion.reason"));
	if (true_at(data, "status.policy.vanished"))
		items_add_note(items, WARN,
		               "The policy has vanished.\nIts last required checks still apply.");
	if (member(data, "status.attestation"))
		items_add_note(
		        items, GOOD,
		        str_fmt(command_scope, "Attested by %s", text_at(data, "status.attestation.signer")));
	EACH_JSON(result, results)
		items_add(items, &check_item, result, results);
	EACH_JSON(item, member(data, "status.todo"))
		if (text_is(item, "run", "bw accept"))
			items_add_note(items, BAD,
			               str_fmt(command_scope, "%s\nIf that is right, run `bw accept`.",
			                       text_at(item, "text")));
	if (!items->len)
		items_add_note(items, FAINT,
		               text_is(data, "status.policy.source", "default")
		                       ? "There is no policy.\n`bw init` writes one."
		                       : "No check is required.");
}

static void put_totals(struct pen *pen, const json_t *data)
{
	const json_t *results = member(data, "status.completion.results");

	if (json_array_size(results) && !member(data, "status.completion.reason"))
		pen_right(pen, 0, FAINT, " %zu/%zu fresh ", count_where(results, "status", "fresh"),
		          json_array_size(results));
}

const struct pane checks_pane = { "Checks", "status", list, put_totals };
