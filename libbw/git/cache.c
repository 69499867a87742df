/* The stat cache on disk: a header, the nodes, their names and four lists. Any flaw means "no cache". */
#include "base/file.h"
#include "base/hash.h"
#include "git/scan.h"

#include <fcntl.h>
#include <stdio.h>

enum { NODES, NAMES, WATCHED, FIXED, BASE, EXCLUDED, PARTS };

struct header {
	uint64_t sum;
	uint64_t sizes[PARTS];
	struct cache_key key;
};

/* The layout is this build's own, so the name holds all that it depends on. */
static const char *cache_path(scope *s, const struct scan *scan)
{
	const char *layout = str_fmt(s, "%s %zu %d", BW_VERSION, sizeof(struct node), PARTS);

	return str_fmt(s, "%s/cache/%s", scan->home, hash_name(s, LIST(layout, scan->repo->root)));
}

static uint64_t checksum(struct header header, const buf parts[PARTS])
{
	header.sum = 0;

	uint64_t sum = hash_quick(0, &header, sizeof(header));

	for (int i = 0; i < PARTS; i++)
		sum = hash_quick(sum, buf_text(&parts[i]), parts[i].len);
	return sum;
}

bool cache_load(scope *s, struct scan *scan)
{
	buf start = { 0 }, parts[PARTS] = { 0 };
	struct header header;
	struct stat st;
	file *f;

	if (file_open(&f, s, cache_path(s, scan), O_RDONLY) < 0 || fstat(f->fd, &st) < 0 ||
	    file_read_at(&start, s, f, 0, sizeof(header)) < 0 || start.len < sizeof(header))
		return false;
	memcpy(&header, start.at, sizeof(header));

	int64_t at = sizeof(header);

	for (int i = 0; i < PARTS; at += (int64_t)header.sizes[i++])
		if (header.sizes[i] > (uint64_t)(st.st_size - at) ||
		    file_read_at(&parts[i], s, f, at, header.sizes[i]) < 0)
			return false;
	scope_release(s, f);
	if (at != st.st_size || !parts[NODES].len || header.sum != checksum(header, parts))
		return false;
	scan->nodes = (struct nodes){ { (void *)parts[NODES].at, parts[NODES].len / sizeof(struct node) },
		                      parts[NAMES] };
	scan->watched = strs_fields(s, &parts[WATCHED]);
	scan->fixed = strs_fields(s, &parts[FIXED]);
	scan->base = strs_fields(s, &parts[BASE]);
	scan->key = header.key;
	scan->store.oid_len = scan->key.features & GIT_FEATURE_SHA256 ? OID_SHA256 : OID_SHA1;

	strs excluded = strs_fields(s, &parts[EXCLUDED]);

	scan->moved = !str_eq(strs_join(s, &excluded, "\n"), strs_join(s, &scan->excluded, "\n"));
	return !scan->moved || nodes_set_aside(s, &scan->nodes, &scan->excluded);
}

static buf fields_of(scope *s, const strs *list)
{
	buf fields = { 0 };

	EACH(text, *list)
		buf_add(s, &fields, *text, strlen(*text) + 1);
	return fields;
}

static int save(scope *s, const struct scan *scan)
{
	const char *path = cache_path(s, scan), *scratch = file_scratch_name(s, path);
	struct nodes nodes = nodes_pack(s, &scan->nodes);
	const buf parts[PARTS] = { { (char *)nodes.all.at, nodes.all.len * sizeof(struct node) },
		                   nodes.names,
		                   fields_of(s, &scan->watched),
		                   fields_of(s, &scan->fixed),
		                   fields_of(s, &scan->base),
		                   fields_of(s, &scan->excluded) };
	struct header header = { .key = scan->key };
	file *f;

	for (int i = 0; i < PARTS; i++)
		header.sizes[i] = parts[i].len;
	header.sum = checksum(header, parts);
	TRY(file_open(&f, s, scratch, O_WRONLY | O_CREAT | O_EXCL));
	TRY(file_write(s, f, &header, sizeof(header)));
	for (int i = 0; i < PARTS; i++)
		TRY(file_write(s, f, parts[i].at, parts[i].len));
	/* Renaming over a file makes ext4 write the data out at once, which a cache does not need. */
	file_remove(path);
	return rename(scratch, path);
}

void cache_save(scope *s, const struct scan *scan)
{
	uint64_t mark = scope_mark(s);

	save(s, scan);
	scope_rewind(s, mark);
}

void cache_forget(scope *s, const struct scan *scan)
{
	file_remove(cache_path(s, scan));
}
