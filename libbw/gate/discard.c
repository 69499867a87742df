/* Work that a call may destroy: a restore point before it, and word of any loss after it. */
#include "gate/discard.h"

#include "base/path.h"
#include "base/text.h"
#include "gate/patience.h"
#include "rules/discards.h"

#include <fcntl.h>

/* It leads from the call's end to its points. */
static const char *pointer_path(const struct gate *g, const struct worktree *worktree)
{
	return str_fmt(g->s, "%s/pending/%s.points", worktree->repo->state_dir,
	               g->event.call ? call_key(g) : call_digest(g));
}

static line_set lines_in_file(scope *s, const char *path)
{
	buf text;

	file_read(&text, s, path, LARGEST_KEPT);
	return lines_of(s, &text);
}

/* Those that the index lacks. An ignored file has none, unless it looks precious. */
static line_set uncommitted_lines(scope *s, const struct repo *repo, const char *path, const char *inside)
{
	struct child git = { LIST("cat-file", "blob", str_fmt(s, ":0:%s", inside)), repo->root };

	if (git_must(s, &git) < 0 && !name_looks_precious(s, path_base(path)) &&
	    git_ask(s, repo->root, LIST("check-ignore", "--no-index", str_fmt(s, "./%s", inside))))
		return (line_set){ 0 };
	return lines_filter(s, lines_in_file(s, path), lines_of(s, &git.out), false);
}

/*
 * The id of what a stopped merge put at each path, conflict markers and all; none outside a merge, where
 * AUTO_MERGE may be left over from a stash that is gone.
 */
static strs merge_output(scope *s, const struct repo *repo, strs paths)
{
	strs signs = strs_split(
	        s, "MERGE_HEAD SQUASH_MSG CHERRY_PICK_HEAD REVERT_HEAD rebase-merge/stopped-sha", " ");
	buf names = { 0 };
	struct child git = { LIST("cat-file", "--batch-check=%(objectname)"), repo->root, .input = &names };

	if (!paths.len || !FIND(sign, signs, path_exists(path_join(s, repo->git_dir, sign))))
		return (strs){ 0 };
	EACH_OF(path, paths)
		buf_fmt(s, &names, "AUTO_MERGE:%s\n", path);
	strs ids = git_must(s, &git) == 0 ? strs_split(s, buf_text(&git.out), "\n") : (strs){ 0 };

	return ids.len == paths.len ? ids : (strs){ 0 };
}

static bool is_blob(scope *s, const char *version, const char *id)
{
	return str_ends(version, str_fmt(s, " %s", id));
}

static bool is_merge_output(scope *s, const struct repo *repo, const char *path, const char *inside)
{
	strs one = { 0 };

	PUSH(s, one, inside);
	strs ids = merge_output(s, repo, one);

	/* For a path that it lacks, git gives a sentence. */
	return ids.len && !strchr(*ids.at, ' ') &&
	       is_blob(s, version_on_disk(s, strlen(*ids.at) / 2, path), *ids.at);
}

static void add_overwritten(struct gate *g, struct tool_call *c, const char *path)
{
	scope *s = g->s;
	struct stat st;
	struct risk *risk =
	        lstat(path, &st) == 0 && S_ISREG(st.st_mode) ? risk_at(g, c, path_parent(s, path)) : NULL;
	const char *inside = risk ? path_inside(path, risk->repo->root) : NULL;

	if (!inside || str_starts(inside, ".git/") ||
	    (!risk->worktree->stamp && !path_exists(risk->worktree->repo->state_dir)))
		return;
	const char *note = persons_lines_path(g, risk->worktree, path);
	bool own = own_work_has(&risk->notes, &st), large = st.st_size > LARGEST_KEPT;
	line_set lines;

	if (!persons_lines_read(&lines, s, note) && own)
		return;
	if (large || index_holds_content(s, risk->repo, path) || is_merge_output(s, risk->repo, path, inside))
		lines.len = 0;
	else
		lines = own ? lines_filter(s, lines, lines_in_file(s, path), true)
		            : uncommitted_lines(s, risk->repo, path, inside);
	if (!lines.len && !large)
		file_remove(note);
	else if (dir_make(s, path_parent(s, note), 0700) == 0)
		file_replace(s, note, lines.at, lines.len * sizeof(*lines.at), 0);

	size_t count = risk->point.files.len;
	struct point_file *item = lines.len ? risk_add(s, risk, inside, st.st_size) : NULL;

	if (item && risk->point.files.len > count)
		item->overwritten = true;
}

/* Returns whether any file is as a stopped merge left it, and so is nobody's work. */
static bool disown_merge_output(scope *s, struct risk *risk)
{
	strs paths = { 0 };
	bool any = false;

	EACH_OF(item, risk->point.files)
		PUSH(s, paths, item->path);
	strs ids = merge_output(s, risk->repo, paths);

	for (size_t i = 0; i < ids.len; i++)
		if (is_blob(s, risk->point.files.at[i]->saved, ids.at[i])) {
			risk->point.files.at[i]->persons = false;
			any = true;
		}
	return any;
}

static int save(struct gate *g, const struct tool_call *c, struct risk *risk)
{
	scope *s = g->s;
	const char *pointer = pointer_path(g, g->home);

	risk->point.command = gate_storable(s, c->text, 500);
	TRY(point_save(s, risk->worktree->repo, risk->repo, &risk->point));
	if (disown_merge_output(s, risk))
		TRY(point_update(s, risk->worktree->repo, &risk->point));
	points_prune(s, risk->worktree->repo);

	/* The worktree may be gone afterwards, so this names its state. */
	buf row = { 0 };
	file *f;

	buf_fmt(s, &row, "%s/%s", risk->worktree->repo->state_dir, risk->point.id);
	TRY(dir_make(s, path_parent(s, pointer), 0700));
	TRY(file_open(&f, s, pointer, O_WRONLY | O_CREAT | O_APPEND));
	return file_write(s, f, row.at, row.len + 1);
}

void discard_save(struct gate *g, struct tool_call *c)
{
	strs named = call_named_files(g, c);

	EACH(path, named)
		add_overwritten(g, c, *path);
	EACH_OF(risk, c->risks) {
		if ((!risk->point.files.len && !risk->point.refs.len) || save(g, c, risk) == 0)
			continue;
		/* Whose work it is, is only a guess, and a wrong one could not be undone. */
		if (!g->event.cannot_ask)
			gate_tighten(g, BW_ASK,
			             str_fmt(g->s,
			                     "this may destroy uncommitted work, and no restore point could "
			                     "be saved: %s. A person must approve it",
			                     g->s->message));
		else
			gate_warn(g, "save a restore point");
	}
	own_work_note(g, c, false);
}

/* A point whose call has ended, while its files are judged. */
struct ending {
	struct gate *g;
	struct worktree *worktree;
	struct point *point;
	bool looked;
	const char *start_tree;
	strs uncommitted_at_start;
};

/* For a file that some program changed without naming it. */
static bool lines_at_start(line_set *out, struct ending *e, const char *path)
{
	scope *s = e->g->s;
	const struct repo *repo = e->worktree->repo;

	if (!e->looked && e->g->who.session && str_eq(repo->root, e->point->root) &&
	    worktree_read(s, e->worktree) == 0) {
		const struct session *session = worktree_session(e->worktree, &e->g->who);

		e->start_tree = session ? session->complete_tree : NULL;
		if (e->start_tree)
			snapshot_changes(&e->uncommitted_at_start, s, repo, session->head, e->start_tree);
	}
	e->looked = true;

	const char *text = strs_has(&e->uncommitted_at_start, path)
	                           ? snapshot_file_text(s, repo, e->start_tree, path)
	                           : NULL;

	*out = text ? lines_of(s, &(buf){ (char *)text, strlen(text) }) : (line_set){ 0 };
	return out->len;
}

/* Editing a few of the person's lines is what an agent is for, so an edit loses them only if most are gone.
 */
static bool judge_file(struct ending *e, struct point_file *item)
{
	scope *s = e->g->s;
	const char *path = path_join(s, e->point->root, item->path);
	line_set theirs;
	buf saved;

	if (item->persons || (item->staged && !str_eq(strchr(item->staged, ' '), strchr(item->saved, ' '))))
		return true;
	item->lost = persons_lines_read(&theirs, s, persons_lines_path(e->g, e->worktree, path)) ||
	             lines_at_start(&theirs, e, item->path);
	if (!theirs.len || point_read_file(&saved, s, e->worktree->repo, e->point, item) < 0)
		return true;
	theirs = lines_filter(s, theirs, lines_of(s, &saved), true);

	size_t gone = lines_filter(s, theirs, lines_in_file(s, path), false).len;

	item->lost = item->overwritten ? 2 * gone > theirs.len : gone > 0;
	return gone || !item->overwritten;
}

static void tell_loss(struct gate *g, struct worktree *worktree, const struct point *point, strs names)
{
	scope *s = g->s;
	const char *what = text_some(s, &names), *command = text_brief(s, point->command, 80);
	struct loss loss = point_record(point, point->who, names);

	PUSH(s, g->context,
	     str_fmt(s,
	             "`%s` destroyed work that is nowhere else: %s. bw saved it first. Unless the person "
	             "asked for this, run `bw undo %s` to bring it back, and tell them.",
	             command, what, point->id));
	PUSH(s, g->notices,
	     str_fmt(s, "`%s` destroyed work in %s. `bw undo` brings it back.", command, what));
	if (worktree_lock(s, worktree) == 0) {
		ledger_add(s, worktree->ledger, RECORD_WORK_LOST, &loss);
		if (ledger_close(s, worktree->ledger) == 0)
			return;
	}
	gate_warn(g, "record that loss");
}

static void end_point(struct gate *g, const struct tool_call *c, struct worktree *worktree,
                      struct point *point)
{
	scope *s = g->s;
	struct ending e = { g, worktree, point };
	strs written = call_named_files(g, c);
	size_t kept = 0;

	point_end(s, worktree->repo, point);
	EACH_OF(item, point->files)
		if (judge_file(&e, item))
			point->files.at[kept++] = item;
	if (kept < point->files.len)
		point->files.at[point->files.len = kept] = NULL;
	point_find_elsewhere(s, worktree->repo, point, &written);
	if (point_update(s, worktree->repo, point) < 0)
		gate_warn(g, "finish a restore point");

	strs lost = point_names(s, point, false);

	if (lost.len)
		tell_loss(g, worktree, point, lost);
}

static const char *what_it_holds(scope *s, const struct point *point)
{
	struct point bare = { .root = point->root, .files = point->files, .refs = point->refs };

	return js_dump(s, model_write(s, &point_layout, &bare, RECORD_NONE));
}

/* A hook that is registered twice runs twice at once: each saves a point, and each comes to end them. */
static void end_points(struct gate *g, const struct tool_call *c, const char *pointer)
{
	file *turn;
	buf text;

	if (file_open(&turn, g->s, pointer, O_RDONLY) < 0)
		return;
	file_lock(g->s, turn, HOOK_PATIENCE);
	if (file_read(&text, g->s, pointer, 1 << 20) < 0)
		return;
	strs rows = strs_fields(g->s, &text), seen = { 0 };

	EACH(row, rows) {
		const char *state = path_parent(g->s, *row);
		struct worktree *worktree = FIND(each, g->worktrees, str_eq(each->repo->state_dir, state));
		struct point *point = worktree ? point_load(g->s, worktree->repo, path_base(*row)) : NULL;
		struct worktree *own =
		        FIND(each, g->worktrees, point && str_eq(each->repo->root, point->root));

		if (!point || point->ended)
			continue;
		const char *held = rows.len > 1 ? what_it_holds(g->s, point) : "";

		if (strs_has(&seen, held))
			point_update(g->s, worktree->repo, &(struct point){ .id = point->id });
		else
			end_point(g, c, own ? own : worktree, point);
		PUSH(g->s, seen, held);
	}
	file_remove(pointer);
}

void discard_report(struct gate *g, const struct tool_call *c)
{
	if (g->event.tool == BW_TOOL_READ || g->event.result == BW_RESULT_RUNNING)
		return;
	own_work_note(g, c, true);
	for (size_t i = 0; i < g->worktrees.len; i++)
		end_points(g, c, pointer_path(g, g->worktrees.at[i]));
}
