/* The folded state at some record, so that a reader needs only the few lines after it. Disposable. */
#include "base/path.h"
#include "ledger/ledger.h"

enum { EVERY = 32, SUM = 16, LARGEST = 64 << 20 };

/* Another release may fold the same records differently. */
static const char *checksum(scope *s, const char *text, size_t len)
{
	uint64_t release = hash_quick(0, BW_VERSION, sizeof(BW_VERSION));

	return str_fmt(s, "%016llx", (unsigned long long)hash_quick(release, text, len));
}

bool checkpoint_load(scope *s, struct ledger *ledger)
{
	buf text;

	if (ledger->damage || file_read(&text, s, path_join(s, ledger->dir, "checkpoint"), LARGEST) < 0 ||
	    text.len < SUM || memcmp(text.at, checksum(s, text.at + SUM, text.len - SUM), SUM) != 0)
		return false;
	const json_t *saved = js_parse(s, text.at + SUM, text.len - SUM, JSON_ALLOW_NUL, NULL);
	const char *hash = js_str(saved, "hash");

	if (!hash || strlen(hash) != HASH_HEX || !json_is_object(js_get(saved, "state")))
		return false;
	ledger->fold = fold_new(s, js_get(saved, "state"));
	ledger->state = ledger->fold->state;
	ledger->size = js_int(saved, "size");
	ledger->tip.seq = ledger->checkpoint_seq = js_int(saved, "seq");
	ledger->tip.version = js_int(saved, "version");
	memcpy(ledger->tip.hash, hash, HASH_HEX);
	return true;
}

void checkpoint_save(scope *s, struct ledger *ledger)
{
	if (ledger->tip.seq - ledger->checkpoint_seq < EVERY)
		return;
	uint64_t mark = scope_mark(s);
	const char *json =
	        js_dump(s, js_object(s, "size:I seq:I version:I hash:s state:o", ledger->size,
	                             ledger->tip.seq, ledger->tip.version, ledger->tip.hash,
	                             model_write(s, &ledger_state_layout, ledger->state, RECORD_NONE)));
	const char *text = str_fmt(s, "%s%s", checksum(s, json, strlen(json)), json);

	if (file_replace(s, path_join(s, ledger->dir, "checkpoint"), text, strlen(text), 0) == 0)
		ledger->checkpoint_seq = ledger->tip.seq;
	scope_rewind(s, mark);
}
