/* Following the chain, for a reader that folds it and for `bw verify`. */
#include "base/clock.h"
#include "ledger/ledger.h"
#include "ledger/state.h"

struct follower {
	struct ledger *ledger;
	const struct reading *reading;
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

void chain_prepare(struct reading *reading, scope *s, struct ledger *ledger)
{
	*reading = (struct reading){ .to = ledger->size };
	if (!head_read(&reading->head, s, ledger->dir))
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

	if (!why && contradicts_head(&next, &f->reading->head))
		why = NOT_THE_HEAD;
	if (why) {
		memcpy(f->why, why, strnlen(why, sizeof(f->why) - 1));
		return 1;
	}
	if (line->at >= f->reading->fold_from)
		state_fold(s, ledger->state, record_parse(s, line->text, line->len), line->at);
	ledger->tip = next;
	ledger->size = line->end;
	if (next.seq % 4096)
		return 0;
	if (f->reading->progress)
		f->reading->progress((unsigned long long)line->end, (unsigned long long)f->reading->to,
		                     f->reading->progress_arg);
	if (s->deadline && clock_ticks() > s->deadline)
		return fail(s, BW_ETIMEOUT,
		            "reading the whole ledger takes too long for a hook; run `bw status` once");
	return 0;
}

int chain_follow(scope *s, struct ledger *ledger, const struct reading *reading)
{
	struct follower f = { ledger, reading };

	ledger->size = reading->from;
	if (contradicts_head(&ledger->tip, &reading->head))
		note_damage(s, ledger, ledger->tip.seq, NOT_THE_HEAD);
	TRY(lines_forward(s, ledger->file, reading->from, reading->to, follow, &f));
	if (*f.why)
		note_damage(s, ledger, ledger->tip.seq + 1, f.why);
	if (ledger->tip.seq < reading->head.seq)
		note_damage(s, ledger, ledger->tip.seq + 1,
		            str_fmt(s, "its tail was cut off, since ledger.head names record %lld",
		                    (long long)reading->head.seq));
	return 0;
}

int ledger_verify(json_t **out, scope *s, const char *dir, bw_progress_fn progress, void *arg)
{
	struct reading reading;
	struct ledger *ledger;

	TRY(ledger_attach(&ledger, s, dir, LEDGER_READ));
	chain_prepare(&reading, s, ledger);
	/* What is there now never changes, so hooks need not wait for us. */
	ledger_unlock(s, ledger);
	reading.fold_from = INT64_MAX;
	reading.progress = progress;
	reading.progress_arg = arg;
	TRY(chain_follow(s, ledger, &reading));
	*out = js_object(s, "ok:b entries:I head:s version:I line:o error:s", !ledger->damage,
	                 ledger->tip.seq, ledger->tip.hash, ledger->tip.version, NULL, ledger->damage);
	if (ledger->bad_line)
		js_set(s, *out, "line:I", ledger->bad_line);
	return 0;
}
