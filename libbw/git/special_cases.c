/* Where git may store something other than a file's own name and bytes. A wrong "yes" costs only time. */
#include "git/scan.h"

#include <ctype.h>
#include <strings.h>

/* Git keeps out of its index what some file system would take for .git, and a link called .gitmodules. */
bool git_may_refuse_name(const char *name)
{
	const char *tilde = strrchr(name, '~');

	return strcasestr(name, ".git") || strcasestr(name, "git~") ||
	       (tilde && isdigit((unsigned char)tilde[1]));
}

bool name_may_be_respelled(const struct nodes *nodes, uint32_t dir, const char *name)
{
	for (const char *at = name; *at; at++)
		if (*at & 0x80)
			return true;
	EACH_CHILD(child, nodes, dir)
	{
		if (strcasecmp(node_name(nodes, child), name) == 0 && !str_eq(node_name(nodes, child), name))
			return true;
	}
	return false;
}

bool index_has_in_any_case(const struct index *index, const char *path)
{
	size_t len = strlen(path);

	EACH(entry, index->entries) {
		const char *known = index_path(index, entry);

		if (strncasecmp(known, path, len) == 0 && (!known[len] || known[len] == '/'))
			return true;
	}
	return false;
}

bool attributes_convert_any(scope *s, const struct repo *repo, const buf *paths)
{
	struct child git = { LIST("check-attr", "--stdin", "-z", "filter", "ident", "working-tree-encoding"),
		             repo->root, .input = paths };

	if (git_must(s, &git) < 0)
		return true;
	strs fields = strs_fields(s, &git.out); /* Path, attribute, value. */

	for (size_t value = 2; value < fields.len; value += 3)
		if (!str_among(fields.at[value], "unspecified unset"))
			return true;
	return false;
}
