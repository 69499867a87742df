/* A new chain from every record that can still be read. The damaged file stays beside it. */
#include "base/clock.h"
#include "base/path.h"
#include "ledger/ledger.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { ID_LEN = 40, MOST_AT_RISK = 100 };

struct repair {
	struct ledger *old;
	file *new; /* NULL when only looking. */
	struct link chain;
	int64_t size;
	struct fold *fold;
	json_t *at_risk, *begun;
	int64_t carried, unreadable, altered, last_seq;
	int64_t sound_from; /* In the new file, the byte after the last damage. */
	bool rechaining;
};

static void note_risk(scope *s, struct repair *r, const char *id, const char *why)
{
	const struct action *action = state_action(r->fold->state, id);

	if (str_starts(id, "act_") && !js_get(r->at_risk, id) && json_object_size(r->at_risk) < MOST_AT_RISK)
		js_put(s, r->at_risk, id,
		       js_object(s, "id:s kind:s command:s why:s", id, action ? action->kind : NULL,
		                 action ? action->command : NULL, why));
}

static int put(scope *s, struct repair *r, const char *text, size_t len)
{
	buf line = { 0 };

	fold_line(s, r->fold, text, len, r->size);
	fold_compact(s, r->fold);
	buf_add(s, &line, text, len);
	buf_char(s, &line, '\n');
	r->size += (int64_t)line.len;
	return r->new ? file_write(s, r->new, line.at, line.len) : 0;
}

static void note_unreadable(scope *s, struct repair *r, const struct text_line *line)
{
	const char *id = memmem(line->text, line->len, "\"act_", 5);

	r->unreadable += line->len > 1;
	r->sound_from = r->size;
	if (id && line->text + line->len - id > ID_LEN)
		note_risk(s, r, str_part(s, id + 1, ID_LEN), "a record that names it cannot be read");
}

static int copy_record(scope *s, const struct text_line *line, void *arg)
{
	struct repair *r = arg;
	const json_t *record = record_parse(s, line->text, line->len), *data = js_get(record, "data");
	const char *id = js_str(data, "id");

	if (!record) {
		note_unreadable(s, r, line);
		return 0;
	}
	r->carried++;
	if (id && js_says(record, "type", "action.begun"))
		js_put(s, r->begun, id, json_true());
	if (!r->rechaining && !record_check(s, &r->chain, line->text, line->len)) {
		r->last_seq = r->chain.seq;
		return put(s, r, line->text, line->len);
	}
	bool whole = record_is_whole(s, line->text, line->len),
	     gap = js_int(record, "seq") != r->last_seq + 1;
	const char *text = record_make(s, &r->chain, js_str(record, "at"), js_str(record, "type"), data,
	                               whole && js_int(record, "v") > 1 ? js_int(record, "v") : 1);

	if (!whole)
		note_risk(s, r, id, "a record of it was edited");
	if (id && str_starts(js_str(record, "type"), "action.") && !js_get(r->begun, id))
		note_risk(s, r, id, "the record of its start is missing");
	r->rechaining = true;
	r->altered += !whole;
	r->last_seq =
	        whole && js_int(record, "seq") > r->last_seq ? js_int(record, "seq") : r->last_seq + !whole;
	if (gap || !whole)
		r->sound_from = r->size + !whole; /* An edited pass proves nothing either. */
	return put(s, r, text, strlen(text));
}

/* At every moment the names hold either the damaged ledger or a sound one. */
static int swap(scope *s, struct repair *r, const char *kept, json_t *note)
{
	const char *dir = r->old->dir, *path = path_join(s, dir, "ledger.jsonl"),
	           *head = path_join(s, dir, "ledger.head");
	const char *line = record_make(s, &r->chain, clock_format(s, clock_now()), "ledger.repaired", note,
	                               LEDGER_VERSION);

	TRY(put(s, r, line, strlen(line)));
	TRY(file_sync(s, r->new));
	if (r->old->file && link(path, kept) < 0)
		return fail_errno(s, "write", kept);
	if (rename(r->new->path, path) < 0) {
		int code = fail_errno(s, "write", path);

		file_remove(kept);
		return code;
	}
	file_remove(path_join(s, dir, "checkpoint"));
	file_remove(head);
	TRY(head_write(s, dir, &r->chain));
	return file_sync_dir(s, dir);
}

static json_t *risks(scope *s, struct repair *r)
{
	json_t *list = js_array(s), *risk;
	const char *id;

	EACH_OF(action, r->fold->state->actions)
		note_risk(s, r, action->id, "it is open, and the record of its end may be lost");
	json_object_foreach(r->at_risk, id, risk)
		js_add(s, list, risk);
	return list;
}

int ledger_repair(json_t **out, scope *s, const char *dir, bool apply)
{
	struct repair r = { .chain = link_start(),
		            .fold = fold_new(s, NULL),
		            .at_risk = js_object(s, ""),
		            .begun = js_object(s, "") };
	struct chain_range range;

	TRY(ledger_attach(&r.old, s, dir, apply ? LEDGER_WRITE : LEDGER_READ));
	chain_prepare(&range, s, r.old);
	range.fold_from = INT64_MAX;
	TRY(chain_follow(s, r.old, &range));
	*out = js_object(s, "needed:b repaired:b error:s kept:s carried:I lost:i altered:i atRisk:o",
	                 !!r.old->damage, false, r.old->damage, NULL, r.old->tip.seq, 0, 0, js_array(s));
	if (!r.old->damage)
		return 0;
	if (apply)
		TRY(file_open(&r.new, s, file_scratch_name(s, r.old->file->path),
		              O_WRONLY | O_CREAT | O_EXCL));
	TRY(lines_forward(s, r.old->file, 0, range.to, copy_record, &r));

	int64_t missing = (range.head.seq > r.last_seq ? range.head.seq : r.last_seq) - r.carried;

	if (range.head.seq > r.last_seq)
		r.sound_from = r.size;
	js_set(s, *out, "carried:I lost:I altered:I atRisk:o", r.carried,
	       missing > r.unreadable ? missing : r.unreadable, r.altered, risks(s, &r));
	if (!apply)
		return 0;
	const char *kept = str_fmt(s, "%s/ledger.damaged-%lld.jsonl", dir, (long long)clock_now());
	json_t *note = js_object(s, "kept:s soundFromByte:I", path_base(kept), r.sound_from);

	js_take(s, note, *out, "error carried lost altered atRisk");
	TRY(swap(s, &r, kept, note));
	js_set(s, *out, "repaired:b kept:s", true, kept);
	return 0;
}
