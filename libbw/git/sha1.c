/* SHA-1 as FIPS 180-4 defines it. */
#include "git/object.h"

static uint32_t rotate(uint32_t word, int by)
{
	return word << by | word >> (32 - by);
}

#define WORD(t)                                                                                              \
	(w[(t)&15] =                                                                                         \
	         (t) < 16 ? w[(t)&15]                                                                        \
	                  : rotate(w[((t) + 13) & 15] ^ w[((t) + 8) & 15] ^ w[((t) + 2) & 15] ^ w[(t)&15],   \
	                           1))
#define ROUNDS(from, mix, constant)                                                                          \
	_Pragma("GCC unroll 20") for (int t = (from); t < (from) + 20; t++)                                  \
	{                                                                                                    \
		uint32_t next = rotate(a, 5) + (mix) + e + (constant) + WORD(t);                             \
		e = d, d = c, c = rotate(b, 30), b = a, a = next;                                            \
	}

static void compress(uint32_t state[5], const unsigned char *block)
{
	uint32_t w[16], a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];

	for (int t = 0; t < 16; t++, block += 4)
		w[t] = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 | (uint32_t)block[2] << 8 |
		       block[3];
	ROUNDS(0, d ^ (b & (c ^ d)), 0x5a827999)
	ROUNDS(20, b ^ c ^ d, 0x6ed9eba1)
	ROUNDS(40, (b & c) | (d & (b | c)), 0x8f1bbcdc)
	ROUNDS(60, b ^ c ^ d, 0xca62c1d6)
	state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
}

void sha1_start(struct sha1 *sum)
{
	*sum = (struct sha1){ { 0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0 } };
}

void sha1_add(struct sha1 *sum, const void *bytes, size_t len)
{
	for (const unsigned char *at = bytes; len;) {
		size_t held = sum->length % 64, taken = len < 64 - held ? len : 64 - held;

		if (taken < 64)
			memcpy(sum->block + held, at, taken);
		if (held + taken == 64)
			compress(sum->state, taken == 64 ? at : sum->block);
		sum->length += taken, at += taken, len -= taken;
	}
}

void sha1_end(struct sha1 *sum, unsigned char out[OID_SHA1])
{
	unsigned char padding[72] = { 0x80 };
	size_t len = 64 - (sum->length + 8) % 64;

	for (int i = 0; i < 8; i++)
		padding[len + i] = (unsigned char)(sum->length * 8 >> (56 - 8 * i));
	sha1_add(sum, padding, len + 8);
	for (int i = 0; i < OID_SHA1; i++)
		out[i] = (unsigned char)(sum->state[i / 4] >> (24 - 8 * (i % 4)));
}
