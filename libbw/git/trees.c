/* Reading the trees of snapshots and commits. Any object may have been pruned, or never kept. */
#include "git/scan.h"

#include <stdlib.h>

enum { LARGEST_TEXT = 1 << 20 };

static bool ask(buf *out, scope *s, const struct repo *repo, const char *const *args, const buf *input)
{
	struct child git = { args, repo->root, store_environment(s, repo, repo->state_dir).at, input };
	int code = git_must(s, &git);

	*out = git.out;
	return code == 0;
}

/* Fields come in pairs: ":MODE MODE ID ID STATUS", and the path. */
static bool compare(strs *out, scope *s, const struct repo *repo, const char *from, const char *to)
{
	buf raw = { 0 };
	bool known = str_eq(from, to) || (from && to &&
	                                  ask(&raw, s, repo,
	                                      LIST("diff-tree", "-r", "-z", "--raw", "--no-renames",
	                                           "--ignore-submodules=none", "--end-of-options", from, to),
	                                      NULL));

	*out = known ? strs_fields(s, &raw) : (strs){ 0 };
	return known;
}

bool snapshot_changes(strs *out, scope *s, const struct repo *repo, const char *from, const char *to)
{
	strs fields;
	bool known = compare(&fields, s, repo, from, to);

	*out = (strs){ 0 };
	for (size_t path = 1; path < fields.len; path += 2)
		PUSH(s, *out, fields.at[path]);
	return known;
}

static bool count_lines(file_changes *out, scope *s, const struct repo *repo, const char *from,
                        const char *to, const strs *left_out)
{
	strs args = { 0 };
	buf counts;

	strs_add_all(s, &args,
	             LIST("-c", "core.bigFileThreshold=4m", "diff-tree", "-r", "-z", "--numstat", "-M100%",
	                  "--ignore-submodules=none", "--end-of-options", from, to, "--"));
	EACH(path, *left_out)
		PUSH(s, args, str_fmt(s, ":(exclude,literal)%s", *path));
	if (!ask(&counts, s, repo, args.at, NULL))
		return false;
	strs rows = strs_fields(s, &counts);

	EACH(row, rows) {
		const char *removed = strchr(*row, '\t'), *path = removed ? strchr(removed + 1, '\t') : NULL;

		if (!path)
			continue;
		struct file_change change = { path + 1, strtoll(*row, NULL, 10), strtoll(removed, NULL, 10) };

		/* For a file that only moved, the two names follow. */
		if (!*change.path && row + 2 < rows.at + rows.len) {
			change.from = *++row;
			change.path = *++row;
		}
		PUSH(s, *out, COPY(s, change));
	}
	return true;
}

static strs paths_not_kept(scope *s, const struct repo *repo, const strs *fields)
{
	buf ids = { 0 }, answer;
	strs paths = { 0 }, owners = { 0 };

	for (size_t i = 0; i + 1 < fields->len; i += 2) {
		strs words = strs_split(s, fields->at[i], ": ");

		for (size_t side = 0; words.len == 5 && side < 2; side++)
			if (!str_among(words.at[side], "000000 160000")) {
				buf_fmt(s, &ids, "%s\n", words.at[2 + side]);
				PUSH(s, owners, fields->at[i + 1]);
			}
	}
	ask(&answer, s, repo, LIST("cat-file", "--batch-check"), &ids);

	strs lines = strs_split(s, buf_text(&answer), "\n");

	for (size_t i = 0; i < lines.len && i < owners.len; i++)
		if (str_ends(lines.at[i], " missing") && (!paths.len || LAST(paths) != owners.at[i]))
			PUSH(s, paths, owners.at[i]);
	return paths;
}

bool snapshot_line_changes(file_changes *out, scope *s, const struct repo *repo, const char *from,
                           const char *to)
{
	strs fields, unread = { 0 };

	*out = (file_changes){ 0 };
	if (str_eq(from, to) || (from && to && count_lines(out, s, repo, from, to, &unread)))
		return true;
	/* Git gives up at the first blob that it cannot find. */
	if (!compare(&fields, s, repo, from, to))
		return false;
	unread = paths_not_kept(s, repo, &fields);
	if (!count_lines(out, s, repo, from, to, &unread))
		snapshot_changes(&unread, s, repo, from, to);
	EACH(path, unread)
		PUSH(s, *out, COPY(s, (struct file_change){ *path }));
	return true;
}

const char *snapshot_file_text(scope *s, const struct repo *repo, const char *tree, const char *path)
{
	buf entry, text;

	if (!tree ||
	    !ask(&entry, s, repo,
	         LIST("--literal-pathspecs", "ls-tree", "-l", "-z", "--end-of-options", tree, path), NULL))
		return NULL;
	strs words = strs_split(s, buf_text(&entry), " \t"); /* Mode, type, id, size, path. */

	if (words.len < 5 || !str_eq(strchr(entry.at, '\t') + 1, path) || !str_is_number(words.at[3]) ||
	    strtoll(words.at[3], NULL, 10) > LARGEST_TEXT)
		return NULL;
	return ask(&text, s, repo, LIST("cat-file", "blob", words.at[2]), NULL) ? buf_text(&text) : NULL;
}
