/* What changes a tree id while every file keeps its stat data: configuration, rule files and the index. */
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/platform.h"
#include "git/scan.h"

#include <stdlib.h>

enum { LARGEST_RULES = 16 << 20 };

static const char *user_file(scope *s, const struct scan *scan, const git_config *config, const char *key,
                             const char *usual)
{
	const char *named = config_get(config, key);

	return named ? path_join(s, scan->repo->root, path_expand_home(s, named)) : path_in_config(s, usual);
}

static strs attribute_files(scope *s, const struct scan *scan, const git_config *config)
{
	strs files = { 0 };

	strs_add_all(s, &files,
	             LIST("/etc/gitattributes", path_join(s, scan->repo->common_dir, "info/attributes"),
	                  user_file(s, scan, config, "core.attributesfile", "git/attributes")));
	return files;
}

/* Files that do not exist are watched too: making one changes the answer. */
static strs files_to_watch(scope *s, const struct scan *scan, const git_config *config)
{
	const struct repo *repo = scan->repo;
	strs files = attribute_files(s, scan, config);
	const char *const usual[] = { "/etc/gitconfig",
		                      getenv("GIT_CONFIG_SYSTEM"),
		                      getenv("GIT_CONFIG_GLOBAL"),
		                      path_expand_home(s, "~/.gitconfig"),
		                      path_in_config(s, "git/config"),
		                      user_file(s, scan, config, "core.excludesfile", "git/ignore"),
		                      path_join(s, repo->common_dir, "info/exclude"),
		                      path_join(s, repo->git_dir, "config.worktree"),
		                      path_join(s, repo->git_dir, "info/sparse-checkout") };

	EACH_ROW(path, usual)
		if (*path)
			strs_add_once(s, &files, *path);
	EACH(setting, *config) {
		if (!setting->file)
			continue;
		strs_add_once(s, &files, setting->file);
		if (str_starts(setting->key, "include") && str_ends(setting->key, ".path"))
			strs_add_once(s, &files,
			              path_join(s, path_parent(s, setting->file),
			                        path_expand_home(s, setting->value)));
		if (str_starts(setting->key, "includeif.onbranch:"))
			strs_add_all(s, &files,
			             LIST(path_join(s, repo->git_dir, "HEAD"),
			                  path_join(s, repo->git_dir, "reftable/tables.list")));
	}
	return files;
}

static uint64_t sum_up(scope *s, const struct scan *scan)
{
	uint64_t mark = scope_mark(s), sum = 0;
	buf text;

	EACH(path, scan->watched) {
		file_read(&text, s, *path, LARGEST_RULES);
		sum = hash_quick(sum, buf_text(&text), text.len);
	}
	for (char **entry = platform_environment(); entry && *entry; entry++)
		if (str_starts(*entry, "GIT_CONFIG") || str_starts(*entry, "GIT_ATTR") ||
		    str_among_n(*entry, strcspn(*entry, "="), "HOME XDG_CONFIG_HOME"))
			sum += hash_quick(0, *entry, strlen(*entry));
	scope_rewind(s, mark);
	return sum;
}

int cache_key_compute(git_config *config, scope *s, struct scan *scan)
{
	static const struct {
		const char *key;
		bool usual;
		uint64_t otherwise;
	} switches[] = {
		{ "core.sparsecheckout", false, GIT_FEATURE_SPARSE },
		{ "core.filemode", true, GIT_FEATURE_LOOSE_NAMES | GIT_FEATURE_NO_MODES },
		{ "core.symlinks", true, GIT_FEATURE_LOOSE_NAMES },
		{ "core.ignorecase", false, GIT_FEATURE_LOOSE_NAMES },
		{ "core.autocrlf", false, GIT_FEATURE_CONVERTS_CR },
		{ "core.precomposeunicode", false, GIT_FEATURE_LOOSE_NAMES },
	};

	TRY(config_read(config, s, scan->repo->root, NULL));
	scan->watched = files_to_watch(s, scan, config);
	scan->key = (struct cache_key){ sum_up(s, scan) };
	if (str_eq(config_get(config, "extensions.objectformat"), "sha256"))
		scan->key.features |= GIT_FEATURE_SHA256;
	EACH_ROW(row, switches)
		if (config_bool(config, row->key, row->usual) != row->usual)
			scan->key.features |= row->otherwise;
	scan->store.oid_len = scan->key.features & GIT_FEATURE_SHA256 ? OID_SHA256 : OID_SHA1;
	return 0;
}

/* Which files a line applies to is not worked out: any mention counts for all of them. */
static uint64_t features_of_attributes(scope *s, const char *path, const git_config *config)
{
	uint64_t features = 0;
	buf text;

	if (file_read(&text, s, path, LARGEST_RULES) < 0)
		return 0;
	strs words = strs_split(s, text.at, " \t\r\n");

	EACH(word, words) {
		const char *filter = str_after(*word, "filter=");

		if (str_among_n(*word, strcspn(*word, "="), "text eol crlf"))
			features |= GIT_FEATURE_CONVERTS_CR;
		if (filter || str_eq(*word, "ident") || str_starts(*word, "working-tree-encoding="))
			features |= GIT_FEATURE_CONVERTS_ALL;
		/* Git LFS makes the same pointer from the same bytes. */
		if (filter && !str_eq(filter, "lfs") &&
		    (config_get(config, str_fmt(s, "filter.%s.clean", filter)) ||
		     config_get(config, str_fmt(s, "filter.%s.process", filter))))
			features |= GIT_FEATURE_FILTERS;
	}
	return features;
}

static void find_attributes(scope *s, struct scan *scan, const git_config *config, uint32_t dir, buf *path)
{
	size_t len = path->len;
	uint32_t own = node_child(&scan->nodes, dir, ".gitattributes");

	if (own)
		scan->key.features |=
		        features_of_attributes(s, path_join(s, path->at, ".gitattributes"), config);
	/* Git reads the index's copy of one that is not checked out. */
	if (own && NODE(&scan->nodes, own)->kind == NODE_FIXED)
		scan->key.features |= GIT_FEATURE_CONVERTS_CR | GIT_FEATURE_CONVERTS_ALL;
	EACH_CHILD(child, &scan->nodes, dir)
	{
		if (NODE(&scan->nodes, child)->kind != NODE_DIR)
			continue;
		path->len = len;
		buf_char(s, path, '/');
		buf_str(s, path, node_name(&scan->nodes, child));
		find_attributes(s, scan, config, child, path);
	}
}

void cache_key_add_attributes(scope *s, struct scan *scan, const git_config *config)
{
	strs files = attribute_files(s, scan, config);
	buf path = { 0 };

	EACH(outer, files)
		scan->key.features |= features_of_attributes(s, *outer, config);
	buf_str(s, &path, scan->repo->root);
	find_attributes(s, scan, config, 0, &path);
}

bool git_may_convert_files(const struct scan *scan)
{
	return scan->key.features & (GIT_FEATURE_CONVERTS_CR | GIT_FEATURE_CONVERTS_ALL);
}

bool cache_key_matches(scope *s, struct scan *scan)
{
	const char *path = path_join(s, scan->repo->git_dir, "index");
	struct index index;
	struct stat st;
	bool there = stat(path, &st) == 0;

	if (sum_up(s, scan) != scan->key.sum)
		return false;
	if (scan->key.index_stamp == (there ? stamp_of_stat(&st) : STAMP_MISSING))
		return true;
	/* Most writes to the index, by `git status` or `git commit -a`, change nothing that matters here. */
	bool same = scan_read_index(&index, s, scan) == 0 &&
	            index_shape(&index, git_may_convert_files(scan)) == scan->key.index_shape;

	index_release(s, &index);
	scan->key.index_stamp = there ? stamp_since(&st, scan->store.began) : STAMP_MISSING;
	scan->moved = true;
	return same;
}
