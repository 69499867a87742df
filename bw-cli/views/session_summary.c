#include "views/session_summary.h"

#include "base/text.h"
#include "views/markdown.h"
#include "views/parts.h"
#include "views/summary.h"

enum { MOST_FILES = 6, MOST_REFUSED = 3, BRIEF = 100 };

/* The terminal and Markdown get the same sections and rows. */
struct page {
	bool markdown;
	const char *title; /* Waits for its first row. */
};

struct row {
	enum style style;
	const char *text, *code, *aside; /* Each is optional. */
	bool nested;
};

PRINTF(1) static const char *text_of(const char *format, ...)
{
	return FORMATTED(format);
}

static void draw_markdown_row(struct row row)
{
	put(PLAIN, "%s-", row.nested ? "  " : "");
	if (row.style != PLAIN)
		put(PLAIN, " %s", style_mark(row.style));
	if (row.text)
		put(PLAIN, " %s%s", row.style == PLAIN ? "→ " : "", markdown_prose(row.text));
	if (row.code && *row.code)
		put(PLAIN, "%s%s", row.text ? " · " : " ", markdown_code(row.code));
	if (row.aside)
		put(PLAIN, " · %s", markdown_prose(row.aside));
	end_line();
}

static void draw(struct page *page, struct row row)
{
	if (page->title && page->markdown) {
		end_line();
		say(PLAIN, "**%s**", page->title);
		end_line();
	} else if (page->title) {
		heading(page->title);
	}
	page->title = NULL;
	if (page->markdown) {
		draw_markdown_row(row);
		return;
	}
	put(PLAIN, row.nested ? "    " : "  ");
	if (row.style != PLAIN)
		put_mark(row.style);
	if (row.text)
		put(row.nested && row.style == PLAIN ? FAINT : PLAIN, "%s", row.text);
	if (row.code && *row.code)
		put(TYPED, "%s%s", row.text ? "  " : "", text_brief(command_scope, row.code, BRIEF));
	if (row.aside)
		put(FAINT, "  %s", row.aside);
	end_line();
}

static void draw_todo(struct page *page, const json_t *summary)
{
	page->title = "Left for you";
	EACH_JSON(item, member(summary, "todo"))
		draw(page, (struct row){ BAD, text_at(item, "text"), text_at(item, "run") });
}

static const char *runs_text(const json_t *check)
{
	long long runs = number_at(check, "runs"), failures = number_at(check, "failures");

	return runs < 2   ? NULL
	       : failures ? text_of("%lld runs, %lld failed", runs, failures)
	                  : text_of("%lld runs", runs);
}

static void draw_checks(struct page *page, const json_t *summary)
{
	page->title = "Checks";
	EACH_JSON(check, member(summary, "checks")) {
		const char *counts = text_at(check, "counts");

		draw(page, (struct row){ check_style(check),
		                         text_of("%s %s%s%s", text_at(check, "kind"),
		                                 text_at(check, "status"), *counts ? ": " : "", counts),
		                         text_at(check, "command"), runs_text(check) });
		EACH_JSON(caveat, member(check, "caveats"))
			draw(page,
			     (struct row){ caveat_style(caveat), text_at(caveat, "text"), .nested = true });
	}
}

static const char *lines_text(const json_t *change)
{
	return text_of("+%lld −%lld", number_at(change, "added"), number_at(change, "removed"));
}

static void draw_files(struct page *page, const json_t *files)
{
	long long left = number_at(files, "count"), others = number_at(files, "checkedOut");

	page->title = text_of("%lld file%s changed, %s", left, plural(left), lines_text(files));
	EACH_JSON(change, member(files, "list")) {
		if (!page->markdown && change_at >= MOST_FILES && left > 1)
			break;
		draw(page,
		     (struct row){ .code = text_at(change, "path"),
		                   member(change, "oldPath") ? text_of("was %s", text_at(change, "oldPath"))
		                                             : lines_text(change) });
		left--;
	}
	if (left > 0)
		draw(page, (struct row){ .text = text_of("and %lld more", left) });
	if (others)
		draw(page, (struct row){ .text = text_of("not counted: %lld file%s that came with other "
		                                         "commits, as by a switch or a pull",
		                                         others, plural(others)) });
}

static void draw_effects(struct page *page, const json_t *summary)
{
	page->title = "Side effects";
	EACH_JSON(action, member(summary, "effects")) {
		const char *target = text_at(action, member(action, "description") ? "description" : "kind");
		const char *command = text_at(action, "command");

		/* The ledger calls it a failure, so that it may be tried again; but nothing went wrong. */
		if (text_is(action, "detail", "it was refused before it ran")) {
			draw(page, (struct row){ WARN, text_of("%s: refused, so not run", target),
			                         strstr(target, command) ? NULL : command });
			continue;
		}
		draw(page, (struct row){ outcome_style(text_at(action, "status")),
		                         text_of("%s: %s", target, text_at(action, "status")),
		                         strstr(target, command) ? NULL : command });
		if (*text_at(action, "detail"))
			draw(page, (struct row){ .text = text_at(action, "detail"), .nested = true });
	}
}

static void draw_refused(struct page *page, const json_t *refused)
{
	size_t count = json_array_size(refused);
	size_t first = page->markdown || count <= MOST_REFUSED ? 0 : count - MOST_REFUSED;

	page->title = first ? text_of("Refused, the last %d of %zu", MOST_REFUSED, count) : "Refused";
	EACH_JSON(call, refused) {
		if (call_at < first)
			continue;
		draw(page, (struct row){ WARN, .code = text_at(call, "what") });
		draw(page, (struct row){ .text = text_brief(command_scope, text_at(call, "reason"), BRIEF),
		                         .nested = true });
	}
}

static void draw_lost(struct page *page, const json_t *summary)
{
	page->title = "Lost work";
	EACH_JSON(loss, member(summary, "lost")) {
		strs paths = js_strs(command_scope, member(loss, "paths"));
		const char *fate = true_at(loss, "restored")   ? "brought back"
		                   : true_at(loss, "accepted") ? "accepted"
		                                               : NULL;

		draw(page, (struct row){ fate ? GOOD : BAD, text_some(command_scope, &paths),
		                         text_at(loss, "command"), fate });
	}
}

static void draw_notes(struct page *page, const json_t *summary)
{
	page->title = "Also";
	EACH_JSON(change, member(summary, "policyChanges")) {
		const char *keys = texts_joined(member(change, "keys"), ", ");

		draw(page,
		     (struct row){ WARN, text_of("the policy changed%s%s", *keys ? " in " : "", keys) });
	}
	EACH_JSON(note, member(summary, "notes"))
		draw(page, (struct row){ WARN, value_text(note) });
}

static const char *session_facts(const json_t *session)
{
	long long times = number_at(session, "sentBack");

	return text_of("checks were %s%s", true_at(session, "watched") ? "watched" : "only read",
	               times ? text_of(", sent back %lld time%s", times, plural(times)) : "");
}

static const char *verdict(enum style *style, const json_t *summary)
{
	long long todo = (long long)json_array_size(member(summary, "todo"));
	size_t remarks = json_array_size(member(summary, "notes"));

	EACH_JSON(check, member(summary, "checks"))
		remarks += json_array_size(member(check, "caveats"));
	*style = todo ? BAD : remarks ? WARN : GOOD;
	return todo      ? text_of("Do not trust it yet: %lld thing%s left for you.", todo,
                              todo == 1 ? " is" : "s are")
	       : remarks ? "Nothing is left for you, but what is marked ! is worth a look."
	                 : "Nothing is left for you.";
}

static void draw_summary(struct page *page, const json_t *summary)
{
	const json_t *session = member(summary, "session");
	const char *id = text_of("%.*s", SHORT(text_at(session, "id"))), *host = text_at(session, "host");
	enum style style;
	const char *answer = verdict(&style, summary);

	if (!session) {
		say(PLAIN, "No agent has worked here yet.");
		return;
	}
	if (page->markdown) {
		say(PLAIN, "### %s %s", style_mark(style), answer);
		end_line();
		say(PLAIN, "Session %s of %s, by the ledger of bw: %s.", markdown_code(id),
		    markdown_code(host), session_facts(session));
	} else {
		put_mark(style);
		say(style, "%s", answer);
		put(FAINT, "  %s %s, began ", host, id);
		put_age(text_at(session, "at"));
		say(FAINT, ", %s", session_facts(session));
	}
	draw_todo(page, summary);
	draw_checks(page, summary);
	draw_files(page, member(summary, "files"));
	draw_effects(page, summary);
	draw_refused(page, member(summary, "refused"));
	draw_lost(page, summary);
	draw_notes(page, summary);
}

void view_session_summary(const json_t *summary)
{
	draw_summary(&(struct page){ false }, summary);
}

void view_session_markdown(const json_t *summary)
{
	draw_summary(&(struct page){ true }, summary);
}
