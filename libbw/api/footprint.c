/* What bw costs in a repository: the size of its state, and the paths that slow a tree check. */
#include "api/handles.h"
#include "base/path.h"
#include "git/at_risk.h"
#include "git/store.h"
#include "rules/discards.h"

enum { SLOW_BYTES = 32 << 20, SLOW_FILES = 1000 };

/* The first folder on the way to @p path that looks generated, or else the outermost. */
static const char *folder_to_blame(scope *s, const char *path)
{
	for (const char *name = path, *end; (end = strchr(name, '/')); name = end + 1)
		if (name_looks_generated(str_part(s, name, (size_t)(end - name))))
			return str_part(s, path, (size_t)(end + 1 - path));
	return strchr(path, '/') ? str_part(s, path, strcspn(path, "/") + 1) : path;
}

static int footprint(json_t **report, scope *s, const struct worktree *worktree)
{
	const struct repo *repo = worktree->repo;
	json_t *slow = js_array(s);
	uncommitted_files files;
	const char *folder = NULL;
	int64_t count = 0, bytes = 0;
	struct stat st;

	TRY(uncommitted_list(&files, s, repo, repo->root, TAKES_EDITS | TAKES_UNTRACKED, &(strs){ 0 }, NULL));
	/* They come sorted, so a folder's files follow each other. One more round closes the last. */
	for (size_t i = 0; i <= files.len; i++) {
		const char *path = i < files.len ? files.at[i].path : NULL,
		           *next = path ? folder_to_blame(s, path) : NULL;

		if (!str_eq(next, folder)) {
			if (count >= SLOW_FILES || bytes >= SLOW_BYTES)
				js_add(s, slow, js_object(s, "path:s files:I bytes:I", folder, count, bytes));
			folder = next, count = bytes = 0;
		}
		if (!path || path_matches_any(path, &worktree->policy->ignore) ||
		    lstat(path_join(s, repo->root, path), &st) < 0)
			continue;
		if (st.st_size >= SLOW_BYTES)
			js_add(s, slow, js_object(s, "path:s files:i bytes:I", path, 1, (int64_t)st.st_size));
		else
			count++, bytes += st.st_size;
	}
	*report =
	        js_object(s, "bytes:I ledgerBytes:I boundBytes:i slow:o", store_size(s, repo->state_dir),
	                  store_size(s, path_join(s, repo->state_dir, "ledger.jsonl")), ALL_KEPT_BYTES, slow);
	return 0;
}

int bw_repo_footprint(char **json, bw_repo *repo, bw_error **err)
{
	GIVE_JSON(json, err, footprint(&report, s, worktree_now(s, repo)));
}
