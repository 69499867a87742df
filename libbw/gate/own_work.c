#include "gate/own_work.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/platform.h"

enum { MOST_NOTES = 4096, MOST_NAMED = 64, LARGEST_STASHED = 1 << 20 };

struct note {
	enum { WROTE, BEGAN, ENDED, STASHED } what;
	uint32_t call;
	uint64_t value; /* A file's stamp, a time, or a hash of a path and its content. */
};

static uint64_t time_of(const struct stat *st)
{
	return (uint64_t)PLATFORM_MTIME(st).tv_sec * 1000000000 + (uint64_t)PLATFORM_MTIME(st).tv_nsec;
}

/* A move or a change of mode leaves it alone, as it leaves the author. */
static uint64_t stamp_of(const struct stat *st)
{
	return hash_quick(0, (uint64_t[]){ time_of(st), st->st_ino, (uint64_t)st->st_size },
	                  3 * sizeof(uint64_t));
}

static const char *notes_path(const struct gate *g, const struct worktree *worktree)
{
	return str_fmt(g->s, "%s.own", worktree_marker(g->s, worktree->repo, &g->who));
}

static bool is_redirected_to(const struct step *step, const struct written *written)
{
	return FIND(redirect, step->node->redirects, redirect->word.text == written->path.text);
}

strs call_named_files(const struct gate *g, const struct tool_call *c)
{
	strs files = { 0 };

	for (const char *const *path = g->event.paths; path && *path && files.len < MOST_NAMED; path++)
		PUSH(g->s, files, path_real(g->s, call_dir(g, *path)));
	EACH_OF(step, c->line.steps)
		EACH(written, step->writes) {
			const char *text = written->path.text;

			if (written->removes || written->path.dynamic || files.len >= MOST_NAMED ||
			    str_eq(text, "/dev/null") ||
			    (str_eq(step->program, "git") && !is_redirected_to(step, written)) ||
			    (!written->dir && *text != '/'))
				continue;
			const char *dir = str_or(call_dir(g, written->dir), "/");
			strs paths = written->path.glob ? path_glob(g->s, dir, text) : (strs){ 0 };

			if (!paths.len)
				PUSH(g->s, paths,
				     path_join(g->s, dir,
				               written->path.home ? path_expand_home(g->s, text) : text));
			for (size_t i = 0; i < paths.len && files.len < MOST_NAMED; i++)
				strs_add_once(g->s, &files, path_real(g->s, paths.at[i]));
		}
	return files;
}

/* These write files, but what they put there may be the person's. */
static bool may_put_back(const struct step *step)
{
	return step->may_write && (str_eq(step->program, "git") || step->own_command.len);
}

/* The file's own time is on the clock that stamps files. Asking for it first makes Linux stamp it finely. */
static void append(const struct gate *g, const struct worktree *worktree, struct note note)
{
	const char *path = notes_path(g, worktree);
	struct stat st;
	file *f;

	if (file_open(&f, g->s, path, O_WRONLY | O_CREAT | O_APPEND) < 0 &&
	    (!worktree->stamp || dir_make(g->s, path_parent(g->s, path), 0700) < 0 ||
	     file_open(&f, g->s, path, O_WRONLY | O_CREAT | O_APPEND) < 0))
		return;
	if ((note.what == BEGAN || note.what == ENDED) && fstat(f->fd, &st) == 0 &&
	    futimens(f->fd, NULL) == 0 && fstat(f->fd, &st) == 0)
		note.value = time_of(&st);
	if (note.value)
		file_write(g->s, f, &note, sizeof(note));
	scope_release(g->s, f);
}

static bool was_stashed(const buf *notes, uint64_t content)
{
	const struct note *all = (const void *)notes->at;

	for (size_t i = 0; i < notes->len / sizeof(*all); i++)
		if (all[i].what == STASHED && all[i].value == content)
			return true;
	return false;
}

/* A stash gives a file back with a new stamp. If its content is what the agent had left, it is still theirs.
 */
static void follow_stash(const struct gate *g, const struct worktree *worktree, bool after)
{
	struct child git = { LIST("diff-index", "--name-only", "-z", "HEAD", "--"), worktree->repo->root };
	buf notes = own_work_read(g, worktree), text;
	strs paths = notes.len && git_must(g->s, &git) == 0 ? strs_fields(g->s, &git.out) : (strs){ 0 };
	struct stat st;

	for (size_t i = 0; i < paths.len && i < MOST_NAMED; i++) {
		const char *path = path_join(g->s, worktree->repo->root, paths.at[i]);

		if (lstat(path, &st) < 0 || !S_ISREG(st.st_mode) || (!after && !own_work_has(&notes, &st)) ||
		    file_read(&text, g->s, path, LARGEST_STASHED) < 0)
			continue;
		uint64_t content = hash_quick(hash_quick(0, path, strlen(path)), text.at, text.len);

		if (!after)
			append(g, worktree, (struct note){ STASHED, .value = content });
		else if (was_stashed(&notes, content))
			append(g, worktree, (struct note){ WROTE, .value = stamp_of(&st) });
	}
}

static bool uses_stash(const struct step *step)
{
	return str_eq(step->program, "git") && step->words.len > 1 && str_eq(step->words.at[1].text, "stash");
}

void own_work_note(const struct gate *g, const struct tool_call *c, bool after)
{
	if (!g->who.session || g->event.result == BW_RESULT_NOT_RUN ||
	    FIND(step, c->line.steps, str_eq(step->program, "mv")))
		return;
	bool anywhere =
	        FIND(step, c->line.steps, step->may_write) && !FIND(step, c->line.steps, may_put_back(step));
	const char *key = anywhere ? str_or(g->event.call, c->text) : "";
	strs named = after ? call_named_files(g, c) : (strs){ 0 };
	struct stat st;

	EACH_OF(worktree, g->worktrees) {
		if (FIND(step, c->line.steps, uses_stash(step)))
			follow_stash(g, worktree, after);
		if (anywhere)
			append(g, worktree,
			       (struct note){ after ? ENDED : BEGAN,
			                      (uint32_t)hash_quick(0, key, strlen(key)) });
		EACH(path, named)
			if (path_inside(*path, worktree->repo->root) && lstat(*path, &st) == 0)
				append(g, worktree, (struct note){ WROTE, .value = stamp_of(&st) });
	}
}

buf own_work_read(const struct gate *g, const struct worktree *worktree)
{
	const int64_t most = MOST_NOTES * sizeof(struct note);
	buf notes = { 0 };
	struct stat st;
	file *f;

	if (g->who.session && file_open(&f, g->s, notes_path(g, worktree), O_RDONLY) == 0 &&
	    fstat(f->fd, &st) == 0)
		file_read_at(&notes, g->s, f, st.st_size > most ? st.st_size - most : 0,
		             (size_t)(st.st_size > most ? most : st.st_size));
	return notes;
}

bool own_work_has(const buf *notes, const struct stat *st)
{
	const struct note *all = (const void *)notes->at;
	size_t count = notes->len / sizeof(*all);
	uint64_t stamp = stamp_of(st), time = time_of(st);
	uint32_t running[8] = { 0 }; /* The last calls that began before it, and had not ended by then. */

	for (size_t i = 0, next = 0; i < count; i++) {
		if (all[i].what == WROTE && all[i].value == stamp)
			return true;
		if (all[i].what == BEGAN && all[i].value <= time)
			running[next++ % COUNT(running)] = all[i].call;
		for (size_t at = 0; all[i].what == ENDED && at < COUNT(running); at++) {
			if (running[at] == all[i].call && time < all[i].value)
				return true;
			running[at] = running[at] == all[i].call ? 0 : running[at];
		}
	}
	return false;
}
