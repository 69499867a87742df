/*
 * Any bytes as a ledger. No fuzzer finds a hash, so a line of the form `TYPE JSON` is first made into
 * a record that follows the chain. Any other line is stored as it is.
 */
#include "ledger/ledger.h"

#include "base/path.h"
#include "fuzz.h"
#include "ledger/search.h"

static void remove_folder(void *path)
{
	file_remove(*(const char **)path);
}

static const char *scratch_folder(scope *s)
{
	char *path = str_fmt(s, "%s/bw-fuzz-XXXXXX", str_or(getenv("TMPDIR"), "/tmp"));
	const char **held = (const char **)scope_hold(s, sizeof(*held), remove_folder);

	REQUIRE(mkdtemp(path));
	return *held = path;
}

static void store(scope *s, const char *dir, const char *bytes, size_t len)
{
	struct link chain = link_start();
	buf text = { 0 };

	for (size_t at = 0, size; at < len; at += size) {
		const char *line = bytes + at, *newline = memchr(line, '\n', len - at);

		size = newline ? (size_t)(newline + 1 - line) : len - at;
		const char *space = memchr(line, ' ', size);
		const json_t *data =
		        space ? js_parse(s, space, size - (size_t)(space - line), 0, NULL) : NULL;

		if (data)
			buf_fmt(s, &text, "%s\n",
			        record_make(s, &chain, "2026-01-02T03:04:05.000Z",
			                    str_part(s, line, (size_t)(space - line)), data, LEDGER_VERSION));
		else
			buf_add(s, &text, line, size);
	}
	REQUIRE(file_replace(s, path_join(s, dir, "ledger.jsonl"), buf_text(&text), text.len, 0) == 0);
	REQUIRE(head_write(s, dir, &chain) == 0);
}

static struct ledger *opened(scope *s, const char *dir)
{
	struct ledger *ledger;
	json_t *verdict;

	REQUIRE(ledger_open(&ledger, s, dir, LEDGER_READ) == 0 && ledger_close(s, ledger) == 0);
	REQUIRE(ledger_verify(&verdict, s, dir, NULL, NULL) == 0);
	REQUIRE(js_is(verdict, "ok") == !ledger->damage && js_int(verdict, "entries") == ledger->tip.seq);
	return ledger;
}

static int see_record(const char *json, size_t len, void *s)
{
	REQUIRE(js_str(js_parse(s, json, len, JSON_ALLOW_NUL, NULL), "type"));
	return 0;
}

static void search(scope *s, const struct ledger *ledger)
{
	struct effect *effects[] = { &(struct effect){ "a", "b" }, NULL };
	struct precedent precedent;
	struct action *found;
	action_list legacy;

	REQUIRE(search_precedent(&precedent, s, ledger, &(effect_list){ effects, 1 }, 1, NULL) == 0);
	REQUIRE(search_action(&found, s, ledger, "1") < 0 || found->id);
	REQUIRE(search_legacy(&legacy, s, ledger->file, ledger->size) == 0);
	REQUIRE(ledger_read(s, ledger->dir, &(bw_ledger_filter){ .last = 3, .since = 1 }, see_record, s) ==
	        0);
}

/* A reader that starts from a checkpoint must end with the state of one that folds every record. */
static void check_checkpoint(scope *s, struct ledger *folded)
{
	folded->checkpoint_seq = INT32_MIN; /* Long overdue. */
	checkpoint_save(s, folded);
	const struct ledger *resumed = opened(s, folded->dir);

	REQUIRE(resumed->checkpoint_seq == folded->tip.seq &&
	        json_equal(model_write(s, &ledger_state_layout, resumed->state, RECORD_NONE),
	                   model_write(s, &ledger_state_layout, folded->state, RECORD_NONE)));
}

/* Gives the number of records that it kept. */
static int64_t repair(scope *s, const char *dir)
{
	uint64_t mark = scope_mark(s);
	json_t *report;

	REQUIRE(ledger_repair(&report, s, dir, true) == 0 && js_is(report, "repaired"));
	int64_t carried = js_int(report, "carried");

	scope_rewind(s, mark); /* This ends its lock. */
	return carried;
}

void fuzz_one(scope *s, const char *bytes, size_t len)
{
	const char *dir = scratch_folder(s);

	store(s, dir, bytes, len);
	struct ledger *ledger = opened(s, dir);

	search(s, ledger);
	if (ledger->damage) {
		int64_t carried = repair(s, dir);

		/* No damage is a dead end. */
		ledger = opened(s, dir);
		REQUIRE(!ledger->damage && ledger->tip.seq == carried + 1);
	}
	check_checkpoint(s, ledger);
}
