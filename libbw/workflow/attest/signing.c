#include "workflow/attest/signing.h"

#include "base/canonical.h"
#include "base/hash.h"
#include "base/text.h"

#include <sodium.h>

#define PAYLOAD_TYPE "application/vnd.in-toto+json"
#define KEYS "bw/keys"
#define KEY_FILE "signing.key"

struct key {
	unsigned char seed[crypto_sign_SEEDBYTES], public[crypto_sign_PUBLICKEYBYTES],
	        secret[crypto_sign_SECRETKEYBYTES];
};

static void wipe_key(void *key)
{
	sodium_memzero(key, sizeof(struct key));
}

static const char *to_base64(scope *s, const void *bytes, size_t len)
{
	size_t size = sodium_base64_encoded_len(len, sodium_base64_VARIANT_ORIGINAL);

	return sodium_bin2base64(scope_alloc(s, size), size, bytes, len, sodium_base64_VARIANT_ORIGINAL);
}

/* Empty if it is not base64. DSSE allows either alphabet, and some writers leave the padding out. */
static buf from_base64(scope *s, const char *text)
{
	size_t len = text ? strlen(text) : 0;
	buf bytes = { scope_alloc(s, len + 1) };

	if (!len || sodium_base642bin((unsigned char *)bytes.at, len, text, len, "=", &bytes.len, NULL,
	                              strpbrk(text, "-_") ? sodium_base64_VARIANT_URLSAFE_NO_PADDING
	                                                  : sodium_base64_VARIANT_ORIGINAL_NO_PADDING) < 0)
		bytes.len = 0;
	return bytes;
}

static int key_load(struct key **out, const char **path, scope *s)
{
	struct key *key = *out = scope_hold(s, sizeof(*key), wipe_key);

	*path = path_in_config(s, KEYS "/" KEY_FILE);
	if (!*path || !path_exists(*path))
		return fail(s, BW_ENOTFOUND, "you have no signing key; `bw key new` makes one");
	buf seed = from_base64(s, file_read_line(s, *path));

	if (seed.len != sizeof(key->seed) || sodium_init() < 0)
		return fail(s, BW_EIO, "%s is not a key that bw made; move it away and run `bw key new`",
		            *path);
	return crypto_sign_seed_keypair(key->public, key->secret, (const unsigned char *)seed.at);
}

static int show_key(json_t **out, work *w)
{
	struct key *key;
	const char *path;

	TRY(key_load(&key, &path, w->s));
	*out = js_object(w->s, "public:s path:s", to_base64(w->s, key->public, sizeof(key->public)), path);
	return 0;
}

int bw_key_show(char **json, bw_error **err)
{
	ANSWER_ANYWHERE(json, NULL, err, show_key(&out, w));
}

static int make_key(json_t **out, work *w)
{
	scope *s = w->s;
	struct key *key = scope_hold(s, sizeof(*key), wipe_key);
	const char *dir = path_in_config(s, KEYS);

	TRY(work_lock(NULL, s, dir, "keys.flock"));

	const char *path = path_join(s, dir, KEY_FILE);

	if (path_exists(path))
		return fail(s, BW_EEXISTS,
		            "you already have a key, which `bw key show` prints. To "
		            "replace it, move %s away first",
		            path);
	if (sodium_init() < 0)
		return fail(s, BW_EIO, "libsodium cannot start");
	randombytes_buf(key->seed, sizeof(key->seed));

	const char *text = str_fmt(s, "%s\n", to_base64(s, key->seed, sizeof(key->seed)));

	TRY(file_replace(s, path, text, strlen(text), FILE_SYNC));
	return show_key(out, w);
}

int bw_key_new(char **json, bw_error **err)
{
	ANSWER_ANYWHERE(json, NULL, err, make_key(&out, w));
}

/* DSSE's pre-authentication encoding, which is what is really signed. */
static buf signed_form(scope *s, const char *payload, size_t len)
{
	buf form = { 0 };

	buf_fmt(s, &form, "DSSEv1 %zu " PAYLOAD_TYPE " %zu ", strlen(PAYLOAD_TYPE), len);
	buf_add(s, &form, payload, len);
	return form;
}

int signing_seal(json_t **out, const char **public, scope *s, const json_t *statement)
{
	const char *payload = canonical(s, statement), *path;
	buf form = signed_form(s, payload, strlen(payload));
	unsigned char signature[crypto_sign_BYTES];
	json_t *signatures = js_array(s);
	struct key *key;

	TRY(key_load(&key, &path, s));
	crypto_sign_detached(signature, NULL, (const unsigned char *)form.at, form.len, key->secret);
	*public = to_base64(s, key->public, sizeof(key->public));
	js_add(s, signatures,
	       js_object(s, "keyid:s sig:s", hash_bytes(s, key->public, sizeof(key->public)),
	                 to_base64(s, signature, sizeof(signature))));
	*out = js_object(s, "payloadType:s payload:s signatures:o", PAYLOAD_TYPE,
	                 to_base64(s, payload, strlen(payload)), signatures);
	return 0;
}

int signing_trusted(strs *out, json_t **names, scope *s, const char *path)
{
	buf text = { 0 };
	size_t number = 0;

	*out = (strs){ 0 }, *names = js_object(s, "");
	TRY(file_read(&text, s, str_or(path, ""), 1 << 20));
	if (memchr(buf_text(&text), 0, text.len))
		return fail(s, BW_EINVAL, "%s holds NUL bytes, as UTF-16 does; save it as UTF-8", path);
	for (const char *at = str_or(str_after(text.at, "\xEF\xBB\xBF"), buf_text(&text)); *at;) {
		size_t len = strcspn(at, "\r\n");
		strs words = strs_split(s, str_part(s, at, len), " \t");

		number++;
		at += len + (str_starts(at + len, "\r\n") ? 2 : !!at[len]);
		if (!words.len || *words.at[0] == '#')
			continue;
		if (from_base64(s, words.at[0]).len != crypto_sign_PUBLICKEYBYTES)
			return fail(s, BW_EINVAL,
			            "line %zu of %s is not a public key as `bw key show` prints "
			            "it; start a comment with #",
			            number, path);
		const char *name = str_trim(s, strs_join(s, &words, " ") + strlen(words.at[0]));

		name += strspn(name, "# ");
		PUSH(s, *out, words.at[0]);
		js_put(s, *names, words.at[0], js_text(s, *name ? text_brief(s, name, 80) : words.at[0]));
	}
	return out->len ? 0 : fail(s, BW_EINVAL, "%s holds no key; put one public key on each line", path);
}

const char *signing_peek(scope *s, const json_t *envelope)
{
	return from_base64(s, js_str(envelope, "payload")).at;
}

json_t *signing_open(const char **signer, scope *s, const json_t *envelope, const strs *trusted)
{
	buf payload = from_base64(s, js_str(envelope, "payload")),
	    form = signed_form(s, payload.at, payload.len);

	if (!js_says(envelope, "payloadType", PAYLOAD_TYPE) || sodium_init() < 0)
		return NULL;
	EACH_JSON(entry, js_get(envelope, "signatures")) {
		buf signature = from_base64(s, js_str(entry, "sig"));

		EACH(key, *trusted) {
			if (signature.len != crypto_sign_BYTES ||
			    crypto_sign_verify_detached((const unsigned char *)signature.at,
			                                (const unsigned char *)form.at, form.len,
			                                (const unsigned char *)from_base64(s, *key).at) != 0)
				continue;
			*signer = *key;
			return js_parse(s, payload.at, payload.len, JSON_REJECT_DUPLICATES, NULL);
		}
	}
	return NULL;
}
