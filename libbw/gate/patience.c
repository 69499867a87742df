#include "gate/patience.h"

#include "base/path.h"
#include "gate/actions.h"

/* The gap is the time that a host may take between a hook and its command. */
enum { BACK_OFF = 5 * MINUTE, GAP = SECOND };

static const char *marker_of(scope *s, const struct repo *repo, const char *name)
{
	return str_fmt(s, "%s/sessions/silent-%s", repo->state_dir, hash_name(s, LIST(name)));
}

bool was_silent_lately(scope *s, const struct repo *repo, const char *name)
{
	struct stat st;

	s->waited_in_vain = false;
	if (!s->patience || stat(marker_of(s, repo, name), &st) < 0)
		return false;
	int64_t age = clock_now() - st.st_mtime * (int64_t)SECOND;

	return age >= 0 && age < BACK_OFF;
}

void note_silence(scope *s, const struct repo *repo, const char *name)
{
	const char *marker = marker_of(s, repo, name);

	if (!s->waited_in_vain)
		file_remove(marker);
	else if (dir_make(s, path_parent(s, marker), 0700) == 0)
		file_replace(s, marker, "", 0, 0);
}

bool another_is_running(scope *s, const struct worktree *worktree, const struct actor *who,
                        int64_t *last_seen)
{
	bool waits = false;

	EACH_OF(action, worktree->ledger->state->actions) {
		int64_t begun = 0;

		if (!action_blocks(worktree, action))
			continue;
		if (action->status != BW_OUTCOME_PENDING || same_session(&action->who, who))
			return false;
		clock_parse(&begun, action->at);
		if (action_process_remains(s, action))
			*last_seen = clock_now();
		waits |= clock_now() - begun < GAP || clock_now() - *last_seen < GAP;
	}
	return waits && s->waited + SECOND < s->patience;
}
