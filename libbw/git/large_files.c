/* `git add` would compress a copy of each large file, so those are named here and kept from it. */
#include "base/clock.h"
#include "base/hash.h"
#include "base/path.h"
#include "git/scan.h"

#include <fcntl.h>

enum { FILTER, IDENT, ENCODING, TEXT, EOL, CRLF, ATTRIBUTES };

static bool starts_binary(scope *s, const char *path)
{
	buf start = { 0 };
	file *f;

	return file_open(&f, s, path, O_RDONLY) == 0 && file_read_at(&start, s, f, 0, 8000) == 0 &&
	       memchr(start.at, '\0', start.len);
}

/* By gitattributes(5). Only git knows the id of what it converts. */
static bool name_unless_converted(unsigned char *oid, scope *s, const struct scan *scan, const char *name)
{
	const char *path = path_join(s, scan->repo->root, name), *value[ATTRIBUTES];
	struct child git = { LIST("check-attr", "-z", "filter", "ident", "working-tree-encoding", "text",
		                  "eol", "crlf", "--", str_fmt(s, "./%s", name)),
		             scan->repo->root };
	strs fields = git_must(s, &git) < 0 ? (strs){ 0 } : strs_fields(s, &git.out);
	bool has_cr;

	for (size_t i = 0; i < ATTRIBUTES; i++) {
		value[i] = fields.len == (size_t)3 * ATTRIBUTES ? fields.at[3 * i + 2] : "unknown";
		if (i < TEXT && !str_among(value[i], "unspecified unset"))
			return false;
	}
	if (object_put_path(oid, &has_cr, s, &scan->store, path, false) < 0)
		return false;
	bool unsaid = str_eq(value[TEXT], "unspecified") && str_eq(value[EOL], "unspecified") &&
	              str_eq(value[CRLF], "unspecified");

	if (!has_cr || str_eq(value[TEXT], "unset") ||
	    (unsaid && !(scan->key.features & GIT_FEATURE_CONVERTS_CR)))
		return true;
	return (unsaid || str_eq(value[TEXT], "auto")) && starts_binary(s, path);
}

static int consider(struct large_files *out, scope *s, const struct scan *scan, const file *root,
                    const char *name, const struct index *index, const struct index_entry *entry)
{
	unsigned char oid[OID_SHA256] = { 0 };
	struct stat st;

	if (fstatat(root->fd, name, &st, AT_SYMLINK_NOFOLLOW) < 0 || !S_ISREG(st.st_mode) ||
	    st.st_size <= LARGEST_KEPT || (entry && stamp_of_entry(index, entry) == stamp_of_stat(&st)) ||
	    path_matches_any(name, &scan->ignore))
		return 0;
	const char *path = path_join(s, scan->repo->root, name);
	bool executable = scan->key.features & GIT_FEATURE_NO_MODES ? entry && entry->mode == MODE_EXEC
	                                                            : st.st_mode & S_IXUSR;

	if (!str_eq(path_real(s, path), path) || !name_unless_converted(oid, s, scan, name))
		return s->deadline && clock_ticks() > s->deadline ? fail(s, BW_ETIMEOUT, TOO_LARGE, name) : 0;
	PUSH(s, out->paths, str_copy(s, name));
	buf_fmt(s, &out->entries, "%o %s\t%s", executable ? MODE_EXEC : MODE_FILE,
	        hash_hex(s, oid, scan->store.oid_len), name);
	buf_char(s, &out->entries, '\0');
	return 0;
}

int large_files_find(struct large_files *out, scope *s, const struct scan *scan, const struct index *index,
                     const strs *untracked)
{
	file *root;

	*out = (struct large_files){ 0 };
	TRY(file_open(&root, s, scan->repo->root, O_RDONLY | O_DIRECTORY));
	EACH(entry, index->entries)
		if (!entry->assumed && !entry->skipped)
			TRY(consider(out, s, scan, root, index_path(index, entry), index, entry));
	EACH(name, *untracked)
		TRY(consider(out, s, scan, root, *name, index, NULL));
	scope_release(s, root);
	return 0;
}
