/* Following the chain, for a reader that folds it and for `bw verify`. */
#include "base/clock.h"
#include "ledger/ledger.h"

struct follower {
	struct ledger *ledger;
	const struct chain_range *range;
	char why[256];
};

static void note_damage(scope *s, struct ledger *ledger, int64_t line, const char *why)
{
	if (ledger->damage)
		return;
	ledger->bad_line = line;
	ledger->damage = str_fmt(s, "the ledger is damaged%s: %s; a person can run `bw repair`",
	                         line ? str_fmt(s, " at line %lld", (long long)line) : "", why);
}

void chain_prepare(struct chain_range *range, scope *s, struct ledger *ledger)
{
	*range = (struct chain_range){ .to = ledger->size };
	if (!head_read(&range->head, s, ledger->dir))
		note_damage(s, ledger, 0, "ledger.head cannot be read");
}

static bool contradicts_head(const struct link *tip, const struct link *head)
{
	return tip->seq && tip->seq == head->seq && !str_eq(tip->hash, head->hash);
}

#define NOT_THE_HEAD "it is not the record that ledger.head names, so the ledger was rewritten"

static int follow(scope *s, const struct text_line *line, void *arg)
{
	struct follower *f = arg;
	struct ledger *ledger = f->ledger;
	struct link next = ledger->tip;
	const char *why = line->torn ? "it is torn: it ends before its newline"
	                             : record_check(s, &next, line->text, line->len);

	if (!why && contradicts_head(&next, &f->range->head))
		why = NOT_THE_HEAD;
	if (why) {
		memcpy(f->why, why, strnlen(why, sizeof(f->why) - 1));
		return 1;
	}
	if (line->at >= f->range->fold_from)
		fold_line(s, ledger->fold, line->text, line->len, line->at);
	fold_compact(s, ledger->fold);
	ledger->tip = next;
	ledger->size = line->end;
	if (next.seq % 4096)
		return 0;
	if (f->range->progress)
		f->range->progress((unsigned long long)line->end, (unsigned long long)f->range->to,
		                   f->range->progress_arg);
	if (s->deadline && clock_ticks() > s->deadline)
		return fail(s, BW_ETIMEOUT,
		            "reading the whole ledger takes too long for a hook; run `bw status` once");
	return 0;
}

int chain_follow(scope *s, struct ledger *ledger, const struct chain_range *range)
{
	struct follower f = { ledger, range };

	ledger->size = range->from;
	if (contradicts_head(&ledger->tip, &range->head))
		note_damage(s, ledger, ledger->tip.seq, NOT_THE_HEAD);
	TRY(lines_forward(s, ledger->file, range->from, range->to, follow, &f));
	if (*f.why)
		note_damage(s, ledger, ledger->tip.seq + 1, f.why);
	if (ledger->tip.seq < range->head.seq)
		note_damage(s, ledger, ledger->tip.seq + 1,
		            str_fmt(s, "its tail was cut off, since ledger.head names record %lld",
		                    (long long)range->head.seq));
	return 0;
}

int ledger_verify(json_t **out, scope *s, const char *dir, bw_progress_fn progress, void *arg)
{
	struct chain_range range;
	struct ledger *ledger;

	TRY(ledger_attach(&ledger, s, dir, LEDGER_READ));
	chain_prepare(&range, s, ledger);
	/* What is there now never changes, so hooks need not wait for us. */
	ledger_unlock(s, ledger);
	range.fold_from = INT64_MAX;
	range.progress = progress;
	range.progress_arg = arg;
	TRY(chain_follow(s, ledger, &range));
	*out = js_object(s, "ok:b entries:I head:s version:I line:o error:s", !ledger->damage,
	                 ledger->tip.seq, ledger->tip.hash, ledger->tip.version, NULL, ledger->damage);
	if (ledger->bad_line)
		js_set(s, *out, "line:I", ledger->bad_line);
	return 0;
}
