/*
 * Results that could not go into the ledger, as in a sandbox where .git is read-only, wait in a spool. Every
 * reader of the ledger sees them, and the next writer takes them in. An empty file stands for a result that
 * was lost, as on a full disk, unless a process has it locked: then that result is still to come.
 */
#include "base/clock.h"
#include "base/path.h"
#include "gate/actions.h"
#include "gate/worktree.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LARGEST_RESULT = 1 << 20, LONGEST_NAME = 120 };

/* A sandbox may change TMPDIR, or may allow only that. */
static strs spool_dirs(scope *s, const struct repo *repo)
{
	const char *name = str_fmt(s, "bw-%ld-%s", (long)getuid(), hash_name(s, LIST(repo->state_dir)));
	strs dirs = { 0 };

	strs_add_all(s, &dirs, LIST(path_join(s, repo->state_dir, "spool"), path_join(s, "/tmp", name)));
	if (str_starts(getenv("TMPDIR"), "/"))
		strs_add_once(s, &dirs, path_clean(s, path_join(s, getenv("TMPDIR"), name)));
	return dirs;
}

/* Anyone can make a folder in /tmp. */
static bool is_private(const char *dir)
{
	struct stat st;

	return lstat(dir, &st) == 0 && S_ISDIR(st.st_mode) && st.st_uid == getuid() && !(st.st_mode & 077);
}

const char *spool_dir(scope *s, const struct repo *repo)
{
	strs dirs = spool_dirs(s, repo);

	EACH_OF(dir, dirs)
		if (dir_make(s, dir, 0700) == 0 && is_private(dir) && access(dir, W_OK) == 0)
			return dir;
	return NULL;
}

bool spool_holds(scope *s, const struct repo *repo, const char *path)
{
	strs dirs = spool_dirs(s, repo);

	return FIND(dir, dirs, strstr(path, path_base(dir)) && path_inside(path, path_real(s, dir)));
}

/* TIME-ID.KIND.WORKTREE.json, since an empty file has only its name to say whose result it stands for. */
static const char *new_entry(scope *s, const struct repo *repo, const char *kind)
{
	const char *dir = spool_dir(s, repo);
	const char *whose = strlen(repo->worktree_name) <= LONGEST_NAME
	                            ? str_fmt(s, ".%s.%s", kind, repo->worktree_name)
	                            : "";

	return dir ? str_fmt(s, "%s/%lld-%.8s%s.json", dir, (long long)clock_now(), hash_uuid(s), whose)
	           : NULL;
}

static struct lost_result lost_by_name(scope *s, const char *name)
{
	const char *stem = str_part(s, name, strlen(name) - strlen(".json"));
	const char *kind = strchr(stem, '.'), *worktree = kind ? strchr(++kind, '.') : NULL;

	return worktree ? (struct lost_result){ str_part(s, kind, (size_t)(worktree - kind)), worktree + 1 }
	                : (struct lost_result){ 0 };
}

const char *spool_expect(scope *s, const struct repo *repo, const char *kind)
{
	const char *path = new_entry(s, repo, kind), *scratch = path ? file_scratch_name(s, path) : NULL;
	file *entry;

	/* It gets its name only once it is locked. */
	if (!path || file_open(&entry, s, scratch, O_WRONLY | O_CREAT) < 0 || file_lock(s, entry, 0) < 0 ||
	    rename(scratch, path) < 0)
		return NULL;
	return path;
}

void spool_note_loss(scope *s, const struct repo *repo, const char *kind)
{
	const char *cause = str_copy(s, s->message), *path = new_entry(s, repo, kind);
	file *entry;

	if (path && file_open(&entry, s, path, O_WRONLY | O_CREAT) < 0)
		scope_note(s, "%s", cause);
}

static int spool_add(scope *s, const struct repo *repo, const struct check_run *run)
{
	const char *path = new_entry(s, repo, run->kind),
	           *text = js_dump(s, record_write(s, RECORD_CHECK_RUN, run));

	if (path && file_replace(s, path, text, strlen(text), 0) == 0)
		return 0;
	spool_note_loss(s, repo, run->kind);
	return BW_EIO;
}

int worktree_record_runs(scope *s, struct worktree *worktree, run_list runs)
{
	int code = worktree_lock(s, worktree);

	EACH_OF(run, runs)
		if (code == 0)
			ledger_add(s, worktree->ledger, RECORD_CHECK_RUN, run);
	code = code < 0 ? code : ledger_close(s, worktree->ledger);
	return code == 0 || code == BW_ELEDGER ? code : worktree_spool_runs(s, worktree, runs);
}

int worktree_spool_runs(scope *s, struct worktree *worktree, run_list runs)
{
	const char *cause = str_copy(s, s->message);
	bool lost = false;

	EACH_OF(run, runs)
		lost |= spool_add(s, worktree->repo, run) < 0;
	return lost ? fail(s, BW_EIO, "%s", cause) : worktree_read(s, worktree);
}

/* Whoever expects a result removes its entry before it lets go of the lock. */
static bool is_abandoned(scope *s, const char *path)
{
	file *entry;

	if (file_open(&entry, s, path, O_RDONLY) < 0)
		return false;
	bool locked = file_lock(s, entry, 0) == 0;

	scope_release(s, entry);
	return locked && path_exists(path);
}

static void record_loss(scope *s, struct ledger *ledger, struct lost_result lost)
{
	const char *note = str_fmt(s, "a result of %s could not be recorded, so no earlier pass counts",
	                           str_or(lost.kind, "a check"));
	VEC(struct actor) told = { 0 };

	EACH_OF(session, ledger->state->sessions)
		if ((!lost.kind || str_eq(session->who.worktree, lost.worktree)) &&
		    !session_is_over(s, session) && !strs_has(&session->turn_notes, note))
			PUSH(s, told, session->who);
	EACH(who, told)
		ledger_add(s, ledger, RECORD_SESSION_NOTED, &(struct turn){ *who, .reason = note });
	ledger_add(s, ledger, RECORD_RESULT_LOST, &lost);
}

void spool_collect(scope *s, const struct worktree *worktree)
{
	strs dirs = spool_dirs(s, worktree->repo);

	EACH_OF(dir, dirs) {
		strs names = is_private(dir) ? dir_list(s, dir) : (strs){ 0 };

		EACH_OF(name, names) {
			const char *path = path_join(s, dir, name);
			buf text;

			if (!str_ends(name, ".json") || file_read(&text, s, path, LARGEST_RESULT) < 0 ||
			    (!text.len && !is_abandoned(s, path)))
				continue;
			const json_t *data = js_parse(s, buf_text(&text), text.len, 0, NULL);

			if (data)
				ledger_add(s, worktree->ledger, RECORD_CHECK_RUN,
				           record_read(s, RECORD_CHECK_RUN, data));
			else
				record_loss(s, worktree->ledger, lost_by_name(s, name));
			PUSH(s, worktree->ledger->taken_in, path);
		}
	}
}
