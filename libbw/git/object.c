#include "git/object.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "git/index.h"

#include <fcntl.h>
#include <limits.h>
#include <sodium.h>
#include <unistd.h>

struct namer {
	size_t oid_len;
	struct sha1 sha1;
	crypto_hash_sha256_state sha256;
};

static void namer_add(struct namer *namer, const void *bytes, size_t len)
{
	if (namer->oid_len == OID_SHA1)
		sha1_add(&namer->sha1, bytes, len);
	else
		crypto_hash_sha256_update(&namer->sha256, bytes, len);
}

static void namer_start(struct namer *namer, size_t oid_len, const char *header)
{
	namer->oid_len = oid_len;
	sha1_start(&namer->sha1);
	crypto_hash_sha256_init(&namer->sha256);
	namer_add(namer, header, strlen(header) + 1);
}

static void namer_end(struct namer *namer, unsigned char *oid)
{
	if (namer->oid_len == OID_SHA1)
		sha1_end(&namer->sha1, oid);
	else
		crypto_hash_sha256_final(&namer->sha256, oid);
}

/* A zlib stream of stored blocks (RFC 1950 and 1951). Compressing would cost a hook more than the scan. */
static buf wrap(scope *s, const buf *plain)
{
	uint64_t low = 1, high = 0;
	buf out = { 0 };

	buf_add(s, &out, "\x78\x01", 2);
	for (size_t at = 0, len; at < plain->len; at += len) {
		len = plain->len - at < 0xffff ? plain->len - at : 0xffff;
		buf_add(s, &out, (unsigned char[]){ at + len == plain->len, len, len >> 8, ~len, ~len >> 8 },
		        5);
		buf_add(s, &out, plain->at + at, len);
		for (size_t i = 0; i < len; i++)
			high += low += (unsigned char)plain->at[at + i];
		low %= 65521, high %= 65521;
	}
	buf_add(s, &out, (unsigned char[]){ high >> 8, high, low >> 8, low }, 4);
	return out;
}

static void keep(scope *s, const struct store *store, const char *hex, const char *header, const buf *content)
{
	const char *dir = str_fmt(s, "%s/%.2s", store->dir, hex), *path = str_fmt(s, "%s/%s", dir, hex + 2);
	buf plain = { 0 };

	/* Pruning goes by age, so an object that is wanted again becomes young again. */
	if (utimensat(AT_FDCWD, path, NULL, 0) == 0 || dir_make(s, dir, 0700) < 0)
		return;
	buf_add(s, &plain, header, strlen(header) + 1);
	buf_add(s, &plain, buf_text(content), content->len);

	buf wrapped = wrap(s, &plain);

	file_replace(s, path, wrapped.at, wrapped.len, 0);
}

void object_put(unsigned char *oid, scope *s, const struct store *store, const char *type, const buf *content)
{
	uint64_t mark = scope_mark(s);
	const char *header = str_fmt(s, "%s %zu", type, content->len);
	unsigned char former[OID_SHA256];
	struct namer namer;

	memcpy(former, oid, store->oid_len);
	namer_start(&namer, store->oid_len, header);
	namer_add(&namer, buf_text(content), content->len);
	namer_end(&namer, oid);
	if (store->dir && memcmp(former, oid, store->oid_len) != 0)
		keep(s, store, hash_hex(s, oid, store->oid_len), header, content);
	scope_rewind(s, mark);
}

void object_parse_id(unsigned char *oid, const char *hex)
{
	sodium_hex2bin(oid, OID_SHA256, hex, strlen(hex), NULL, NULL, NULL);
}

struct reading {
	const struct store *store;
	const file *copy; /* Optional. Gets the bytes. */
	bool has_cr;
};

static int name_large(unsigned char *oid, scope *s, struct reading *r, const file *f, int64_t size)
{
	struct namer namer;
	buf part = { 0 };

	namer_start(&namer, r->store->oid_len, str_fmt(s, "blob %lld", (long long)size));
	for (int64_t at = 0; at < size; at += (int64_t)part.len) {
		part.len = 0;
		TRY(file_read_at(&part, s, f, at, size - at < 1 << 18 ? (size_t)(size - at) : 1 << 18));
		if (!part.len)
			break;
		if (s->deadline && clock_ticks() > s->deadline)
			return fail(s, BW_ETIMEOUT, TOO_LARGE, f->path);
		r->has_cr = r->has_cr || memchr(part.at, '\r', part.len);
		namer_add(&namer, part.at, part.len);
		if (r->copy)
			TRY(file_write(s, r->copy, part.at, part.len));
	}
	namer_end(&namer, oid);
	return 0;
}

/* Its id is remembered by its stamp, apart from the cache, which git's recipe replaces whole. */
static int name_large_once(unsigned char *oid, scope *s, struct reading *r, const file *f,
                           const struct stat *st)
{
	size_t len = r->store->oid_len;
	const char *memo = r->store->memos && stamp_since(st, r->store->began) != STAMP_UNSURE
	                           ? str_fmt(s, "%s/%s.id", r->store->memos, hash_name(s, LIST(f->path)))
	                           : NULL;
	struct {
		uint64_t sum, has_cr;
		unsigned char oid[OID_SHA256];
	} known = { 0 };
	uint64_t seed = stamp_of_stat(st) + len;
	buf text;

	if (memo && file_read(&text, s, memo, sizeof(known)) == 0)
		memcpy(&known, text.at, text.len);
	if (!memo || known.sum != hash_quick(seed, &known.has_cr, sizeof(known) - sizeof(known.sum))) {
		TRY(name_large(known.oid, s, r, f, st->st_size));
		known.has_cr = r->has_cr;
		known.sum = hash_quick(seed, &known.has_cr, sizeof(known) - sizeof(known.sum));
		if (memo)
			file_replace(s, memo, &known, sizeof(known), 0);
	}
	memcpy(oid, known.oid, len);
	r->has_cr = known.has_cr;
	return 0;
}

static int read_path(unsigned char *oid, scope *s, struct reading *r, const char *path, bool link)
{
	buf content = { 0 };
	struct stat st;
	file *f;

	if (link) {
		buf_reserve(s, &content, PATH_MAX);
		ssize_t len = readlink(path, content.at, PATH_MAX);

		if (len < 0)
			return fail_errno(s, "read", path);
		content.len = (size_t)len;
	} else {
		TRY(file_open(&f, s, path, O_RDONLY | O_NOFOLLOW));
		if (fstat(f->fd, &st) < 0)
			return fail_errno(s, "read", path);
		if (st.st_size > LARGEST_KEPT)
			return name_large_once(oid, s, r, f, &st);
		TRY(file_read_at(&content, s, f, 0, (size_t)st.st_size));
		r->has_cr = memchr(content.at, '\r', content.len);
	}
	object_put(oid, s, r->store, "blob", &content);
	return r->copy ? file_write(s, r->copy, content.at, content.len) : 0;
}

int object_put_path(unsigned char *oid, bool *has_cr, scope *s, const struct store *store, const char *path,
                    bool link)
{
	uint64_t mark = scope_mark(s);
	struct reading r = { store };
	int code = read_path(oid, s, &r, path, link);

	*has_cr = r.has_cr;
	scope_rewind(s, mark);
	return code;
}

int object_copy_path(unsigned char *oid, scope *s, size_t oid_len, const char *path, bool link,
                     const file *copy)
{
	uint64_t mark = scope_mark(s);

	memset(oid, 0, oid_len);

	int code = read_path(oid, s, &(struct reading){ &(struct store){ NULL, oid_len }, copy }, path, link);

	scope_rewind(s, mark);
	return code;
}
