/* Records for a person or a program to look through. */
#include "base/clock.h"
#include "ledger/ledger.h"

struct reader {
	const bw_ledger_filter *filter;
	strs needles; /* Bytes that a wanted line holds, so that no other is parsed. The rarest is last. */
	bw_record_fn each;
	void *arg;
	size_t left;      /* Going backward: how many more are wanted, */
	int64_t from, to; /* and the bytes that hold those found so far. */
};

static json_t *if_wanted(scope *s, const struct reader *r, const struct text_line *line)
{
	const bw_ledger_filter *filter = r->filter;
	int64_t at = 0;

	EACH_OF(needle, r->needles)
		if (!memmem(line->text, line->len, needle, strlen(needle)))
			return NULL;
	json_t *record = record_parse(s, line->text, line->len);
	const char *rest = filter->type ? str_after(js_str(record, "type"), filter->type) : "";

	if (!rest || (*rest && *rest != '.') ||
	    (filter->except && str_among(js_str(record, "type"), filter->except)) ||
	    (filter->session && !str_starts(js_str(js_get(record, "data"), "session"), filter->session)))
		return NULL;
	if ((filter->since || filter->until) && !clock_parse(&at, js_str(record, "at")))
		return NULL;
	return (filter->since && at < filter->since) || (filter->until && at >= filter->until) ? NULL
	                                                                                       : record;
}

static int count_back(scope *s, const struct text_line *line, void *arg)
{
	struct reader *r = arg;

	if (!if_wanted(s, r, line))
		return 0;
	r->from = line->at;
	r->to = r->to ? r->to : line->end;
	return !--r->left;
}

static int pass_on(scope *s, const struct text_line *line, void *arg)
{
	const struct reader *r = arg;
	const json_t *record = if_wanted(s, r, line);
	const char *json = record ? js_dump(s, record) : NULL;

	return json && r->each(json, strlen(json), r->arg);
}

int ledger_read(scope *s, const char *dir, const bw_ledger_filter *filter, bw_record_fn each, void *arg)
{
	struct reader r = { filter, .each = each, arg, filter->last };
	const char *session = filter->session ? js_dump(s, js_text(s, filter->session)) : NULL;
	struct ledger *ledger;
	strs rarest = { 0 };

	if (filter->type)
		PUSH(s, r.needles, str_fmt(s, "\"type\":\"%s", filter->type));
	if (session)
		PUSH(s, r.needles, str_fmt(s, "\"session\":%.*s", (int)strlen(session) - 1, session));
	TRY(ledger_attach(&ledger, s, dir, LEDGER_READ));
	ledger_unlock(s, ledger);
	if (!filter->last)
		return lines_forward(s, ledger->file, 0, ledger->size, pass_on, &r);
	PUSH(s, rarest, r.needles.len ? LAST(r.needles) : "\"type\"");
	TRY(lines_backward(s, ledger->file, ledger->size, &rarest, count_back, &r));
	return lines_forward(s, ledger->file, r.from, r.to, pass_on, &r);
}
