/* What became of a restore point's content, and whether it is anywhere else. */
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "git/points.h"

static const char *id_of(const char *version)
{
	return version && strchr(version, ' ') ? strchr(version, ' ') + 1 : NULL;
}

static strs lines_from(scope *s, const struct repo *repo, const char *const *args, const buf *input)
{
	struct child git = { args, repo->root, .input = input };

	git_run(s, &git);
	return strs_split(s, buf_text(&git.out), "\n");
}

/* "COMMIT MESSAGE" for each, the newest first. */
static strs stashes(scope *s, const struct repo *repo)
{
	return lines_from(s, repo,
	                  LIST("log", "-g", "--no-show-signature", "--format=%H %gs", "refs/stash", "--"),
	                  NULL);
}

static void add_ref(scope *s, struct point *point, struct point_ref ref)
{
	if (ref.commit &&
	    !FIND(known, point->refs, str_eq(known->name, ref.name) && str_eq(known->commit, ref.commit)))
		PUSH(s, point->refs, COPY(s, ref));
}

void point_add_refs(scope *s, const struct repo *repo, struct point *point, unsigned takes,
                    const strs *branches)
{
	strs rows = takes & TAKES_STASHES ? stashes(s, repo) : (strs){ 0 };

	/* The oldest first, as they would be stored again. */
	for (size_t i = rows.len; i--;)
		add_ref(s, point,
		        (struct point_ref){ "refs/stash", str_part(s, rows.at[i], strcspn(rows.at[i], " ")),
		                            str_or(id_of(rows.at[i]), "") });
	rows = takes & TAKES_BRANCHES
	               ? lines_from(s, repo,
	                            LIST("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads"),
	                            NULL)
	               : (strs){ 0 };
	EACH(row, rows) {
		const char *name = str_part(s, *row, strcspn(*row, " "));

		if (!branches->len || strs_has(branches, str_after(name, "refs/heads/")))
			add_ref(s, point, (struct point_ref){ name, id_of(*row) });
	}
	if (takes & TAKES_HEAD) {
		struct head head = repo_head(s, repo);

		add_ref(s, point,
		        (struct point_ref){ head.branch ? str_fmt(s, "refs/heads/%s", head.branch) : "HEAD",
		                            head.commit });
	}
}

const struct repo *point_repo(scope *s, const struct repo *home, const struct point *point)
{
	const struct repo *repo = repo_at(s, point->root);

	return repo ? repo : home;
}

json_t *versions_in_index(scope *s, const struct repo *repo)
{
	struct child git = { LIST("ls-files", "-sz"), repo->root };
	json_t *versions = js_object(s, "");

	git_run(s, &git);

	strs rows = strs_fields(s, &git.out); /* "MODE ID STAGE\tPATH" */

	EACH(row, rows) {
		size_t len = strcspn(*row, "\t");

		js_put(s, versions, hash_name(s, LIST(*row + len + 1)),
		       js_text(s, str_part(s, *row, len - 2)));
	}
	return versions;
}

static bool is_dropped(scope *s, const struct repo *repo, const struct point_ref *ref, const strs *stashed)
{
	if (ref->message)
		return !FIND(row, *stashed, str_starts(row, ref->commit));
	return !str_eq(git_ask(s, repo->root, LIST("rev-list", "-n1", ref->commit, "--not", "--all", "--")),
	               "");
}

void point_end(scope *s, const struct repo *home, struct point *point)
{
	const struct repo *repo = point_repo(s, home, point);
	const json_t *index = FIND(item, point->files, item->staged) && str_eq(repo->root, point->root)
	                              ? versions_in_index(s, repo)
	                              : NULL;
	strs stashed = FIND(ref, point->refs, ref->message) ? stashes(s, repo) : (strs){ 0 };
	size_t oid_len = repo_oid_len(s, repo);
	struct point all = *point;

	*point = (struct point){ all.who, all.id, all.at, all.root, all.command, .ended = true };
	EACH_OF(item, all.files) {
		item->after = version_on_disk(s, oid_len, path_join(s, point->root, item->path));
		if (item->staged)
			item->staged_after = str_or(js_str(index, hash_name(s, LIST(item->path))), NO_FILE);
		if (str_eq(item->staged, item->staged_after))
			item->staged = item->staged_after = NULL;
		item->lost = item->staged || !str_eq(item->saved, item->after);
		if (item->lost)
			PUSH(s, point->files, item);
	}
	EACH_OF(ref, all.refs) {
		ref->lost = is_dropped(s, repo, ref, &stashed);
		if (ref->lost)
			PUSH(s, point->refs, ref);
	}
}

struct search {
	scope *s;
	const struct repo *repo;
	json_t *missing; /* The ids that have not been found yet. */
};

static void found(const struct search *r, const char *id)
{
	if (id)
		json_object_del(r->missing, id);
}

/* The ids of the newest version of each file that only this commit reaches. */
static strs blobs_of(const struct search *r, const struct point_ref *ref)
{
	struct child git = { LIST("rev-list", "--objects", ref->commit, "--not", "--all", "--"),
		             r->repo->root };
	json_t *seen = js_object(r->s, "");
	strs ids = { 0 };

	/* It has been pruned already, so nothing will be found under this name. */
	if (git_must(r->s, &git) < 0)
		PUSH(r->s, ids, ref->commit);

	strs rows =
	        lines_from(r->s, r->repo,
	                   LIST("cat-file", "--batch-check=%(objecttype) %(objectname) %(rest)"), &git.out);

	EACH(row, rows) {
		const char *id = str_after(*row, "blob "),
		           *key = id ? hash_name(r->s, LIST(id_of(id))) : NULL;

		if (id && !js_get(seen, key)) {
			js_put(r->s, seen, key, json_true());
			PUSH(r->s, ids, str_part(r->s, id, strcspn(id, " ")));
		}
	}
	return ids;
}

/* That git has an object proves nothing, since nothing may reach it. But it seldom has, which is quick to
 * ask. */
static void search_git(const struct search *r)
{
	buf ids = { 0 }, tips = { 0 };
	const char *id;
	json_t *value;

	json_object_foreach(r->missing, id, value)
		buf_fmt(r->s, &ids, "%s\n", id);

	strs rows =
	        ids.len ? lines_from(r->s, r->repo, LIST("cat-file", "--batch-check"), &ids) : (strs){ 0 };

	if (!FIND(row, rows, !str_ends(row, " missing")))
		return;
	rows = stashes(r->s, r->repo);
	EACH(row, rows)
		buf_fmt(r->s, &tips, "%.*s\n", (int)strcspn(*row, " "), *row);
	rows = lines_from(r->s, r->repo,
	                  LIST("rev-list", "--objects", "--no-object-names", "-n100", "--all",
	                       "--indexed-objects", "--stdin"),
	                  &tips);
	EACH(row, rows)
		found(r, *row);
}

static void search_disk(const struct search *r, const struct point *point, const strs *written)
{
	size_t oid_len = repo_oid_len(r->s, r->repo);
	uncommitted_files files = { 0 };
	strs paths = { 0 };
	struct stat st;

	if (!json_object_size(r->missing))
		return;
	uncommitted_list(&files, r->s, r->repo, r->repo->root, TAKES_EDITS | TAKES_UNTRACKED, &(strs){ 0 },
	                 NULL);
	strs_add_all(r->s, &paths, written->at);
	EACH(item, files)
		PUSH(r->s, paths, path_join(r->s, r->repo->root, item->path));
	for (size_t i = 0; i < paths.len && i < POINT_MOST_FILES; i++)
		if (lstat(paths.at[i], &st) == 0 &&
		    ((point->refs.len && st.st_size < 1 << 20) ||
		     FIND(item, point->files, item->lost && item->size == st.st_size)))
			found(r, id_of(version_on_disk(r->s, oid_len, paths.at[i])));
}

static bool is_missing(const struct search *r, const char *id)
{
	return id && js_get(r->missing, id);
}

void point_find_elsewhere(scope *s, const struct repo *home, struct point *point, const strs *written)
{
	struct search r = { s, point_repo(s, home, point), js_object(s, "") };
	VEC(strs) blobs = { 0 };

	EACH_OF(item, point->files) {
		if (item->lost && item->size && !str_eq(id_of(item->saved), id_of(item->after)))
			js_put(s, r.missing, str_or(id_of(item->saved), ""), json_true());
		if (item->lost && item->staged && !str_eq(id_of(item->staged), id_of(item->after)))
			js_put(s, r.missing, id_of(item->staged), json_true());
	}
	EACH_OF(ref, point->refs) {
		PUSH(s, blobs, blobs_of(&r, ref));
		EACH(id, LAST(blobs))
			js_put(s, r.missing, *id, json_true());
	}
	search_git(&r);
	search_disk(&r, point, written);
	EACH_OF(item, point->files)
		item->lost &= is_missing(&r, id_of(item->saved)) || is_missing(&r, id_of(item->staged));
	for (size_t i = 0; i < blobs.len; i++)
		point->refs.at[i]->lost = FIND(id, blobs.at[i], is_missing(&r, id));
}
