/* Records for a person or a program to look through. */
#include "base/clock.h"
#include "ledger/ledger.h"

struct reader {
	const bw_ledger_filter *filter;
	const char *type_needle;
	bw_record_fn each;
	void *arg;
	size_t left;  /* Going backward: how many more are wanted, */
	int64_t from; /* and where the oldest so far starts. */
};

static json_t *if_wanted(scope *s, const struct reader *r, const struct text_line *line)
{
	const bw_ledger_filter *filter = r->filter;
	int64_t at = 0;

	if (r->type_needle && !memmem(line->text, line->len, r->type_needle, strlen(r->type_needle)))
		return NULL;
	json_t *record = record_parse(s, line->text, line->len);
	const char *rest = filter->type ? str_after(js_str(record, "type"), filter->type) : "";

	if (!rest || (*rest && *rest != '.') ||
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
	struct reader r = { filter, filter->type ? str_fmt(s, "\"type\":\"%s", filter->type) : NULL, each,
		            arg, filter->last };
	struct ledger *ledger;
	strs needles = { 0 };

	TRY(ledger_attach(&ledger, s, dir, LEDGER_READ));
	ledger_unlock(s, ledger);
	if (filter->last) {
		r.from = ledger->size;
		PUSH(s, needles, str_or(r.type_needle, "\"type\""));
		TRY(lines_backward(s, ledger->file, ledger->size, &needles, count_back, &r));
	}
	return lines_forward(s, ledger->file, r.from, ledger->size, pass_on, &r);
}
