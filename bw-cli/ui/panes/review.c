/* Reviews, the newest first and with its findings. */
#include "views/review.h"
#include "command.h"
#include "ui/pane.h"
#include "views/parts.h"

static void put_state(struct pen *pen, const json_t *review)
{
	pen_mark(pen, review_style(review));
	pen_put(pen, review_style(review), "%s", review_words(review));
}

/* `within` is the status. */
static bool is_outdated(const struct item *item)
{
	return member(item->it, "receipt") && !text_is(item->it, "receipt", text_at(item->within, "tree"));
}

static void review_row(struct pen *pen, const struct item *item)
{
	size_t lenses = json_array_size(member(item->it, "lenses"));
	size_t pending = json_array_size(member(item->it, "pending"));

	pen_right(pen, 36, FAINT, " %s", brief_age(text_at(item->it, "at")));
	put_state(pen, item->it);
	if (is_outdated(item))
		pen_put(pen, FAINT, "  for other content");
	else if (pending && member(item->it, "next"))
		pen_put(pen, FAINT, "  %zu/%zu lenses, %s risk", lenses - pending, lenses,
		        text_at(item->it, "risk"));
	else
		pen_put(pen, FAINT, "  %s risk", text_at(item->it, "risk"));
}

/* A lens chooses its own keys, so this takes the likeliest. */
static const char *finding_summary(const json_t *finding)
{
	static const char *const keys[] = { "summary", "title", "claim", "message", "path" };

	for (size_t i = 0; i < COUNT(keys); i++)
		if (*text_at(finding, keys[i]))
			return text_at(finding, keys[i]);
	return text_at(finding, "lens");
}

static const char *finding_line(const json_t *finding)
{
	return member(finding, "settled") ? str_fmt(command_scope, "(%s) %s", text_at(finding, "settled"),
	                                            finding_summary(finding))
	                                  : finding_summary(finding);
}

static void review_page(struct pen *pen, const struct item *item)
{
	const json_t *review = item->it;
	long long files = number_at(review, "fileCount"), lines = number_at(review, "lines");
	const char *size = str_fmt(command_scope, "%lld line%s in %lld file%s", lines, plural(lines), files,
	                           plural(files));

	put_state(pen, review);
	pen_say(pen, STRONG, "  %.*s", SHORT(text_at(review, "id")));
	pen_field(pen, "Next", PLAIN, text_at(review, "next"));
	pen_field(pen, "Receipt", WARN,
	          is_outdated(item) ? "it does not cover the files as they are now" : "");
	pen_field(pen, "Risk", PLAIN, text_at(review, "risk"));
	field_of_lines(pen, "", FAINT, member(review, "reasons"));
	pen_field(pen, "Size", PLAIN, size);
	field_of_lines(pen, "Pending", WARN, member(review, "pending"));
	pen_field(pen, "Note", PLAIN, text_at(review, "note"));
	EACH_JSON(finding, member(review, "findings")) {
		if (!finding_at)
			pen_heading(pen, "Findings");
		pen_put(pen, finding_style(finding), "%s ", text_at(finding, "severity"));
		pen->column = strlen("suggestion  ");
		pen_fold(pen, PLAIN, finding_line(finding));
	}
}

static void finding_row(struct pen *pen, const struct item *item)
{
	pen_put(pen, finding_style(item->it), "  %-11s", text_at(item->it, "severity"));
	pen_put(pen, PLAIN, "%s", finding_line(item->it));
}

static void finding_page(struct pen *pen, const struct item *item)
{
	const char *key;
	json_t *value;

	pen_put(pen, finding_style(item->it), "%s", text_at(item->it, "severity"));
	pen_say(pen, FAINT, "  in %.*s", SHORT(text_at(item->within, "id")));
	json_object_foreach(item->it, key, value)
		if (!str_among(key, "severity severe"))
			pen_field(pen, key, PLAIN, value_text(value));
}

static void list(struct items *items, const json_t *data)
{
	static const struct item_type review_item = { "id", review_row, review_page },
	                              finding_item = { "summary", finding_row, finding_page };

	EACH_JSON(review, member(data, "review.reviews")) {
		items_add(items, &review_item, review, member(data, "status"));
		EACH_JSON(finding, review_at ? NULL : member(review, "findings"))
			items_add(items, &finding_item, finding, review);
	}
	if (!items->len)
		items_add_note(items, FAINT, "No review yet.\n`bw review start` begins one.");
}

const struct pane review_pane = { "Review", "review", list };
