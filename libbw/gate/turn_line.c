/* What a turn changed: for the ledger, and as one line for the person. It costs the model nothing. */
#include "gate/turn_line.h"

#include "base/clock.h"
#include "base/text.h"
#include "model/point.h"

#include <stdlib.h>

enum { MOST_FILES = 100, MOST_EFFECTS = 3 };

/* The commit that the session's work now stands on, if a switch, a pull or a rebase has changed that. */
static const char *new_base(scope *s, const struct repo *repo, const struct session *session)
{
	const char *head = repo_head(s, repo).commit;
	int64_t began;

	if (!head || !session->head || str_eq(head, session->head) || !clock_parse(&began, session->at))
		return NULL;
	const char *log =
	        git_ask(s, repo->root, LIST("rev-list", "--first-parent", "--timestamp", "-200", head));
	strs lines = strs_split(s, str_or(log, ""), "\n");

	EACH_OF(line, lines) {
		char *commit;
		int64_t made = strtoll(line, &commit, 10);

		if (*commit++ != ' ' || str_eq(commit, session->head))
			break;
		if (made < began / SECOND)
			return commit;
	}
	return NULL;
}

static int by_path(const void *one, const void *other)
{
	return strcmp((*(struct file_change *const *)one)->path, (*(struct file_change *const *)other)->path);
}

static int64_t lines_changed(const struct file_change *change)
{
	return change->added + change->removed;
}

/* Keeps what also differs from @base, by the smaller of the two measures. Returns how many files that drops.
 */
static int64_t keep_own(scope *s, file_changes *changes, const struct repo *repo, const char *base,
                        const char *to)
{
	file_changes own = { 0 }, all = *changes;

	if (!base || !all.len || !snapshot_line_changes(&own, s, repo, base, to))
		return 0;
	if (own.len)
		qsort(own.at, own.len, sizeof(void *), by_path);
	*changes = (file_changes){ 0 };
	EACH_OF(change, all) {
		struct file_change **other =
		        own.len ? bsearch(&change, own.at, own.len, sizeof(void *), by_path) : NULL;

		if (other)
			PUSH(s, *changes, lines_changed(*other) < lines_changed(change) ? *other : change);
	}
	return (int64_t)(all.len - changes->len);
}

static struct changed_files *files_between(scope *s, const struct worktree *worktree, const char *base,
                                           const char *from, const char *to)
{
	struct changed_files found = { 0 };
	file_changes changes = { 0 };

	if (from && !str_eq(from, to))
		snapshot_line_changes(&changes, s, worktree->repo, from, to);
	found.checked_out = keep_own(s, &changes, worktree->repo, base, to);
	EACH_OF(change, changes) {
		found.count++;
		found.added += change->added;
		found.removed += change->removed;
		if (found.list.len < MOST_FILES)
			PUSH(s, found.list,
			     COPY(s, (struct changed_file){ change->path, change->added, change->removed,
			                                    change->from }));
	}
	return COPY(s, found);
}

struct turn_changes turn_changes_of(scope *s, const struct worktree *worktree, const struct session *session,
                                    const struct snapshot *files)
{
	const char *start = str_or(session->complete_tree, str_or(session->tree, session->head));
	struct turn_changes changes = { 0 };

	if (snapshot_complete(&changes.tree, s, worktree->repo, files) < 0)
		return (struct turn_changes){ 0 };
	if (str_eq(changes.tree, str_or(session->last_complete_tree, start)))
		return changes;
	const char *base = new_base(s, worktree->repo, session);

	changes.in_session = changes.in_turn = files_between(s, worktree, base, start, changes.tree);
	if (session->last_complete_tree && !str_eq(session->last_complete_tree, start))
		changes.in_turn = files_between(s, worktree, base, session->last_complete_tree, changes.tree);
	return changes;
}

static const char *check_part(scope *s, const struct evidence_result *result)
{
	const char *counts = evidence_counts(s, result);

	if (result->status == BW_EVIDENCE_FRESH)
		return str_fmt(s, "%s ✓%s%s", result->kind, counts ? " " : "", str_or(counts, ""));
	return str_fmt(s, "%s ✗ %s", result->kind,
	               result->status == BW_EVIDENCE_FAILED || result->partial ? str_or(counts, "failed")
	               : result->status == BW_EVIDENCE_MISSING                 ? "not run"
	                                                                       : "unproved");
}

/* An effect is described with a verb first, such as "push topic to origin/main". */
static const char *as_done(scope *s, const char *effect)
{
	static const char *const irregular[][2] = { { "run", "ran" },          { "send", "sent" },
		                                    { "write", "wrote" },      { "set", "set" },
		                                    { "make", "made" },        { "reset", "reset" },
		                                    { "submit", "submitted" }, { "copy", "copied" },
		                                    { "apply", "applied" } };
	size_t len = strcspn(effect, " ");

	EACH_ROW(verb, irregular)
		if (str_among_n(effect, len, (*verb)[0]))
			return str_fmt(s, "%s%s", (*verb)[1], effect + len);
	return str_fmt(s, "%.*s%s%s", (int)len, effect, len && effect[len - 1] == 'e' ? "d" : "ed",
	               effect + len);
}

/* Three commits pushed to one branch read alike, so they are told once. */
static void add_effects(scope *s, strs *parts, const strs *effects)
{
	strs distinct = { 0 };

	EACH_OF(effect, *effects)
		strs_add_once(s, &distinct, effect);
	for (size_t i = 0; i < distinct.len && i < MOST_EFFECTS; i++)
		PUSH(s, *parts, as_done(s, text_brief(s, distinct.at[i], 120)));
	if (distinct.len > MOST_EFFECTS)
		PUSH(s, *parts, str_fmt(s, "%zu more in `bw summary`", distinct.len - MOST_EFFECTS));
}

strs turn_lines(scope *s, const struct session *session, const struct evidence *evidence,
                const struct turn_changes *changes)
{
	const struct changed_files *files = changes->in_turn;
	bool changed = files && (files->count || files->checked_out);
	strs parts = { 0 }, lines = { 0 };

	if (!changed && !session_has_news(session))
		return lines;
	EACH(result, evidence->results)
		if (result->status != BW_EVIDENCE_MISSING || changed)
			PUSH(s, parts, check_part(s, result));
	if (files && files->count)
		PUSH(s, parts,
		     str_fmt(s, "%lld file%s +%lld −%lld", (long long)files->count,
		             files->count == 1 ? "" : "s", (long long)files->added,
		             (long long)files->removed));
	if (files && files->checked_out)
		PUSH(s, parts,
		     str_fmt(s, "%lld file%s from other commits", (long long)files->checked_out,
		             files->checked_out == 1 ? "" : "s"));
	add_effects(s, &parts, &session->turn_effects);
	if (parts.len)
		PUSH(s, lines, strs_join(s, &parts, " · "));
	EACH(result, evidence->results)
		EACH_OF(caveat, result->caveats)
			PUSH(s, lines,
			     str_fmt(s, "%s %s: %s", caveat_is_serious(caveat) ? "✗" : "!", result->kind,
			             caveat_text(s, caveat)));
	EACH_OF(loss, session->turn_losses)
		PUSH(s, lines,
		     str_fmt(s, "✗ `%s` destroyed work in %s; `bw undo %s` brings it back",
		             text_brief(s, str_or(loss->command, ""), 80), text_some(s, &loss->paths),
		             loss->point));
	EACH_OF(note, session->turn_notes)
		PUSH(s, lines, str_fmt(s, "! %s", note));
	return lines;
}
