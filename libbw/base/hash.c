#include "base/hash.h"

#include "base/str.h"

#include <sodium.h>

const char *hash_hex(scope *s, const unsigned char *bytes, size_t len)
{
	return sodium_bin2hex(scope_alloc(s, 2 * len + 1), 2 * len + 1, bytes, len);
}

const char *hash_bytes(scope *s, const void *bytes, size_t len)
{
	unsigned char digest[crypto_hash_sha256_BYTES];

	crypto_hash_sha256(digest, bytes, len);
	return hash_hex(s, digest, sizeof(digest));
}

const char *hash_text(scope *s, const char *text)
{
	return hash_bytes(s, text, strlen(text));
}

const char *hash_name(scope *s, const char *const *texts)
{
	unsigned char digest[crypto_hash_sha256_BYTES];
	crypto_hash_sha256_state state;

	crypto_hash_sha256_init(&state);
	for (; *texts; texts++)
		crypto_hash_sha256_update(&state, (const unsigned char *)*texts, strlen(*texts) + 1);
	crypto_hash_sha256_final(&state, digest);
	return hash_hex(s, digest, sizeof(digest) / 2);
}

/* Each step is a bijection of the sum, so a change to one word always changes the result. */
static uint64_t mix(uint64_t sum, uint64_t word)
{
	sum = (sum ^ word) * 0x9e3779b97f4a7c15U;
	return sum ^ sum >> 29;
}

uint64_t hash_quick(uint64_t seed, const void *bytes, size_t len)
{
	const unsigned char *at = bytes;
	uint64_t sum = mix(seed, len), word;

	for (; len >= sizeof(word); at += sizeof(word), len -= sizeof(word)) {
		memcpy(&word, at, sizeof(word));
		sum = mix(sum, word);
	}
	while (len--)
		sum = mix(sum, *at++);
	return sum;
}

const char *hash_uuid(scope *s)
{
	unsigned char bytes[16];

	/* Makes the generator safe across threads. It fails only if its own lock does. */
	if (sodium_init() < 0)
		scope_out_of_memory(s);
	randombytes_buf(bytes, sizeof(bytes));
	bytes[6] = 0x40 | (bytes[6] & 0x0f);
	bytes[8] = 0x80 | (bytes[8] & 0x3f);
	const char *hex = hash_hex(s, bytes, sizeof(bytes));

	return str_fmt(s, "%.8s-%.4s-%.4s-%.4s-%s", hex, hex + 8, hex + 12, hex + 16, hex + 20);
}
