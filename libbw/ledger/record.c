#include "ledger/record.h"

#include "base/canonical.h"
#include "base/file.h"
#include "base/path.h"

#include <sodium.h>
#include <stdio.h>

#define HASH_KEY "\"hash\":\""
enum { HASH_FIELD = sizeof(HASH_KEY) - 1 + HASH_HEX + 2 };

struct link link_start(void)
{
	struct link start = { .version = 1 };

	memset(start.hash, '0', HASH_HEX);
	return start;
}

static void advance(struct link *chain, const char *hash, int64_t version)
{
	chain->seq++;
	chain->version = version > chain->version ? version : chain->version;
	memcpy(chain->hash, hash, HASH_HEX);
}

const char *record_make(scope *s, struct link *chain, const char *at, const char *type, const json_t *data,
                        int64_t version)
{
	const char *front = str_fmt(s, "{\"at\":%s,\"data\":%s,", canonical(s, js_text(s, at)),
	                            canonical(s, data ? data : json_null()));
	const char *back =
	        str_fmt(s, "\"prev\":\"%s\",\"seq\":%lld,\"type\":%s,\"v\":%lld}", chain->hash,
	                (long long)chain->seq + 1, canonical(s, js_text(s, type)), (long long)version);

	advance(chain, hash_text(s, str_fmt(s, "%s%s", front, back)), version);
	return str_fmt(s, "%s" HASH_KEY "%s\",%s", front, chain->hash, back);
}

/* Our own lines are canonical already: with the hash cut out, they are the bytes that it covers. */
static bool follows_as_written(struct link *chain, const char *line, size_t len)
{
	static const char ending[] = "\",\"v\":1}";
	char middle[128], hex[HASH_HEX + 1];
	size_t size = (size_t)snprintf(middle, sizeof(middle), "\",\"prev\":\"%s\",\"seq\":%lld,\"type\":\"",
	                               chain->hash, (long long)chain->seq + 1);

	if (len < HASH_FIELD + size + sizeof(ending) || memcmp(line, "{\"at\":", 6) != 0 ||
	    memcmp(line + len - strlen(ending), ending, strlen(ending)) != 0)
		return false;
	size_t type = len - strlen(ending);

	while (type > HASH_FIELD + size && line[type - 1] != '"')
		type--;

	const char *field = line + type - size + 2 - HASH_FIELD, *rest = field + HASH_FIELD;
	unsigned char sum[crypto_hash_sha256_BYTES];
	crypto_hash_sha256_state state;

	if (type <= HASH_FIELD + size || memcmp(line + type - size, middle, size) != 0 ||
	    memcmp(field, HASH_KEY, strlen(HASH_KEY)) != 0)
		return false;
	crypto_hash_sha256_init(&state);
	crypto_hash_sha256_update(&state, (const unsigned char *)line, (size_t)(field - line));
	crypto_hash_sha256_update(&state, (const unsigned char *)rest, (size_t)(line + len - rest));
	crypto_hash_sha256_final(&state, sum);
	sodium_bin2hex(hex, sizeof(hex), sum, sizeof(sum));
	if (memcmp(hex, field + strlen(HASH_KEY), HASH_HEX) != 0)
		return false;
	advance(chain, hex, 1);
	return true;
}

json_t *record_parse(scope *s, const char *line, size_t len)
{
	json_t *record = js_parse(s, line, len, 0, NULL);

	record = record ? record : js_parse_foreign(s, line, len);
	return js_str(record, "type") ? record : NULL;
}

json_t *record_data(scope *s, const json_t *record)
{
	json_t *data = js_get(record, "data"), *copy = js_copy(s, json_is_object(data) ? data : NULL);

	js_take(s, copy, record, "at seq");
	return copy;
}

static bool hash_is_right(scope *s, const json_t *record, const char *line, size_t len)
{
	const char *covered = canonical_text(s, line, len - (len && line[len - 1] == '\r'), "hash");

	return covered && js_says(record, "hash", hash_text(s, covered));
}

bool record_is_whole(scope *s, const char *line, size_t len)
{
	return hash_is_right(s, record_parse(s, line, len), line, len);
}

const char *record_check(scope *s, struct link *chain, const char *line, size_t len)
{
	if (follows_as_written(chain, line, len))
		return NULL;
	const json_t *record = record_parse(s, line, len);
	int64_t seq = js_int(record, "seq"), version = json_object_get(record, "v") ? js_int(record, "v") : 1;

	if (!record)
		return "it is not a record";
	if (!hash_is_right(s, record, line, len))
		return "it was edited: its hash does not match";
	if (seq != chain->seq + 1)
		return str_fmt(
		        s, "it holds record %lld where %lld belongs, so records were removed or reordered",
		        (long long)seq, (long long)chain->seq + 1);
	if (!js_says(record, "prev", chain->hash))
		return "it does not follow the record before it, so one of them was replaced";
	if (version < 1)
		return "its version is not a positive whole number";
	advance(chain, js_str(record, "hash"), version);
	return NULL;
}

bool head_read(struct link *out, scope *s, const char *dir)
{
	const char *text = file_read_line(s, path_join(s, dir, "ledger.head"));

	*out = link_start();
	if (!text || !*text)
		return true;
	const json_t *head = js_parse(s, text, strlen(text), 0, NULL);
	const char *hash = js_str(head, "hash");

	if (!json_is_integer(js_get(head, "seq")) || js_int(head, "seq") < 0 || !hash ||
	    strlen(hash) != HASH_HEX)
		return false;
	out->seq = js_int(head, "seq");
	memcpy(out->hash, hash, HASH_HEX);
	return true;
}

int head_write(scope *s, const char *dir, const struct link *tip)
{
	const char *text = str_fmt(s, "{\"seq\":%lld,\"hash\":\"%s\"}\n", (long long)tip->seq, tip->hash);

	return file_replace(s, path_join(s, dir, "ledger.head"), text, strlen(text), 0);
}
