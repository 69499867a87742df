#include "git/index.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/platform.h"

/* Offsets in an entry. */
enum { CTIME = 0, MTIME = 8, INODE = 20, MODE = 24, SIZE = 36, OID = 40 };

static uint32_t number_at(const struct index *index, size_t at, int len)
{
	uint32_t value = 0;

	for (int i = 0; i < len; i++)
		value = value << 8 | (unsigned char)index->bytes.at[at + (size_t)i];
	return value;
}

/* Version 4 starts each path with how much of the one before it to drop. */
static bool take_shared_prefix(scope *s, struct index *index, size_t *at, size_t end)
{
	size_t last = index->entries.len ? LAST(index->entries).path : 0;
	size_t last_len = index->entries.len ? index->paths.len - last - 1 : 0, dropped = 0;

	for (uint32_t byte = 0x80; byte & 0x80; dropped += byte >> 7) {
		if (*at >= end || dropped > last_len)
			return false;
		byte = number_at(index, (*at)++, 1);
		dropped = dropped << 7 | (byte & 0x7f);
	}
	if (dropped > last_len)
		return false;
	buf_reserve(s, &index->paths, last_len);
	buf_add(s, &index->paths, index->paths.at + last, last_len - dropped);
	return true;
}

static bool read_entry(scope *s, struct index *index, size_t *at, size_t end, uint32_t version)
{
	size_t start = *at, name = start + OID + index->oid_len + 2;

	if (name + 2 > end)
		return false;
	uint32_t flags = number_at(index, name - 2, 2), more = flags & 0x4000 ? number_at(index, name, 2) : 0;
	struct index_entry entry = { (uint32_t)start,
		                     (uint32_t)index->paths.len,
		                     number_at(index, start + MODE, 4),
		                     flags & 0x8000,
		                     more & 0x4000,
		                     more & 0x2000,
		                     flags & 0x3000 };

	name += flags & 0x4000 ? 2 : 0;
	if (version == 4 && !take_shared_prefix(s, index, &name, end))
		return false;
	size_t len = strnlen(index->bytes.at + name, end - name);

	if (name + len == end)
		return false;
	buf_add(s, &index->paths, index->bytes.at + name, len + 1);
	PUSH(s, index->entries, entry);
	*at = version == 4 ? name + len + 1 : start + ((name - start + len + 8) & ~(size_t)7);
	return true;
}

static bool parse(scope *s, struct index *index)
{
	if (index->bytes.len < 12 + index->oid_len || memcmp(index->bytes.at, "DIRC", 4) != 0)
		return false;
	size_t at = 12, end = index->bytes.len - index->oid_len;
	uint32_t version = number_at(index, 4, 4);

	for (uint32_t left = number_at(index, 8, 4); left; left--)
		if (version < 2 || version > 4 || !read_entry(s, index, &at, end, version))
			return false;
	/* An extension in lower case changes what the entries mean. */
	for (; at + 8 <= end; at += 8 + (size_t)number_at(index, at + 4, 4))
		index->partial |= index->bytes.at[at] >= 'a';
	return true;
}

int index_read(struct index *out, scope *s, const char *path, size_t oid_len)
{
	*out = (struct index){ .oid_len = oid_len };

	int code = file_read(&out->bytes, s, path, INT32_MAX);

	if (code < 0)
		return code == BW_ENOTFOUND ? 0 : code;
	return parse(s, out) ? 0 : fail(s, BW_EIO, "%s is not a Git index that bw can read", path);
}

void index_release(scope *s, struct index *index)
{
	scope_release(s, index->bytes.at);
	scope_release(s, index->paths.at);
	scope_release(s, index->entries.at);
	*index = (struct index){ 0 };
}

const char *index_path(const struct index *index, const struct index_entry *entry)
{
	return index->paths.at + entry->path;
}

const unsigned char *index_oid(const struct index *index, const struct index_entry *entry)
{
	return (const unsigned char *)index->bytes.at + entry->at + OID;
}

const struct index_entry *index_find(const struct index *index, const char *path)
{
	size_t low = 0, high = index->entries.len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (strcmp(index_path(index, &index->entries.at[middle]), path) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	const char *found = low < index->entries.len ? index_path(index, &index->entries.at[low]) : NULL;

	return (str_ends(path, "/") ? str_starts(found, path) : str_eq(found, path)) ? &index->entries.at[low]
	                                                                             : NULL;
}

void index_smudge(struct index *index, const struct index_entry *entry)
{
	memset(index->bytes.at + entry->at, 0, INODE);
}

uint64_t index_shape(const struct index *index, bool with_content)
{
	uint64_t sum = hash_quick(0, buf_text(&index->paths), index->paths.len);

	EACH(entry, index->entries) {
		uint32_t kind = entry->mode << 2 | (uint32_t)entry->assumed << 1 | entry->skipped;

		sum = hash_quick(sum, &kind, sizeof(kind));
		if (with_content || entry->assumed || entry->skipped || entry->mode == MODE_GITLINK)
			sum = hash_quick(sum, index_oid(index, entry), index->oid_len);
	}
	return sum;
}

/* The index keeps 32 bits of each field. */
static uint64_t stamp(const uint32_t fields[7])
{
	return hash_quick(0, fields, 7 * sizeof(*fields)) | 2;
}

uint64_t stamp_of_stat(const struct stat *st)
{
	uint32_t type =
	        S_ISREG(st->st_mode) ? (st->st_mode & S_IXUSR ? MODE_EXEC : MODE_FILE) : st->st_mode & S_IFMT;

	return stamp((uint32_t[]){ PLATFORM_CTIME(st).tv_sec, PLATFORM_CTIME(st).tv_nsec,
	                           PLATFORM_MTIME(st).tv_sec, PLATFORM_MTIME(st).tv_nsec, st->st_ino,
	                           st->st_size, type });
}

uint64_t stamp_since(const struct stat *st, struct timespec began)
{
	struct timespec changed = PLATFORM_CTIME(st);
	bool older = changed.tv_sec < began.tv_sec ||
	             (changed.tv_sec == began.tv_sec && changed.tv_nsec < began.tv_nsec);

	return older ? stamp_of_stat(st) : STAMP_UNSURE;
}

uint64_t stamp_of_entry(const struct index *index, const struct index_entry *entry)
{
	static const size_t offsets[] = { CTIME, CTIME + 4, MTIME, MTIME + 4, INODE, SIZE, MODE };
	uint32_t fields[COUNT(offsets)];

	for (size_t i = 0; i < COUNT(offsets); i++)
		fields[i] = number_at(index, entry->at + offsets[i], 4);
	return stamp(fields);
}
