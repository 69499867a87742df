/* The Node tool knew an action by its words. Here each of its actions is given its effects, once. */
#include "base/mask.h"
#include "base/path.h"
#include "base/text.h"
#include "gate/worktree.h"
#include "ledger/search.h"
#include "rules/line.h"

#include <fcntl.h>

/* Make it the action that we would have recorded, with `effects` and `expect`. */
static int translate(scope *s, const struct worktree *worktree, struct resolve_cache *cache,
                     struct action *action)
{
	const char *const *words = action->argv.len ? action->argv.at : LIST("");
	const char *text = text_quote_all(s, words), *dir = str_or(action->location, str_or(action->cwd, ""));
	const struct repo *repo = *dir == '/' && path_is_dir(dir) ? repo_find(s, dir) : NULL;
	struct line line = line_read(s, worktree->policy, text, strlen(text), NULL, NULL);
	struct target target;

	action->adopted = true;
	action->argv = mask_words(s, words);
	action->command = mask_text(s, action->command);
	action->location = repo ? dir : worktree->repo->root;
	action->dir = repo ? path_inside(path_real(s, dir), repo->root) : ".";
	action->stated = NULL;
	EACH_OF(step, line.steps)
		EACH(ours, step->actions)
			action->stated = str_eq(action->kind, ours->kind) ? ours->stated : action->stated;
	if (target_resolve(&target, s, cache, action) < 0)
		return BW_EPROGRAM;
	action->effects = target.effects;
	action->expect = target.expect;
	return 0;
}

static int adopt_own(scope *s, const struct worktree *worktree, struct resolve_cache *cache)
{
	action_list actions;

	TRY(search_legacy(&actions, s, worktree->ledger->file, worktree->ledger->size));
	EACH_OF(action, actions) {
		TRY(translate(s, worktree, cache, action));
		ledger_add(s, worktree->ledger, RECORD_ACTION_ADOPTED,
		           &(struct action_update){
		                   action->id, .location = action->location, .effects = action->effects,
		                   action->stated, action->expect,
		                   action_is_open(action) ? BW_OUTCOME_UNKNOWN : action->status });
	}
	ledger_add(s, worktree->ledger, RECORD_LEDGER_ADOPTED, &(struct adoption){ 0 });
	return 0;
}

static int import_action(scope *s, const struct worktree *worktree, struct resolve_cache *cache,
                         struct action *theirs)
{
	struct ledger *ledger = worktree->ledger;
	struct action *ours = theirs;

	if (!state_adoption(ledger->state, theirs->who.worktree) ||
	    search_action(&ours, s, ledger, theirs->id) < 0) {
		if (theirs->status == BW_OUTCOME_FAILED)
			return 0;
		TRY(translate(s, worktree, cache, ours = theirs));
		ours->begun_at = theirs->at;
		ledger_add(s, ledger, RECORD_ACTION_BEGUN, ours);
	}
	struct action_update end = action_update_of(ours, theirs->status, mask_text(s, theirs->detail));

	end.awaiting = theirs->awaiting;
	if (theirs->status != BW_OUTCOME_PENDING && state_action(ledger->state, theirs->id))
		ledger_add(s, ledger, RECORD_ACTION_ENDED, &end);
	return 0;
}

static int import_ledger(scope *s, const struct worktree *worktree, struct resolve_cache *cache,
                         const char *name)
{
	const char *path =
	        str_fmt(s, "%s/worktrees/%s/better-workflows/ledger.jsonl", worktree->repo->common_dir, name);
	const struct adoption *earlier = state_adoption(worktree->ledger->state, name);
	action_list actions;
	struct stat st;
	file *f;

	if (stat(path, &st) < 0 || (earlier ? earlier->size : 0) == st.st_size)
		return 0;
	TRY(file_open(&f, s, path, O_RDONLY));
	TRY(search_legacy(&actions, s, f, st.st_size));
	EACH_OF(action, actions) {
		action->who.worktree = name;
		TRY(import_action(s, worktree, cache, action));
	}
	ledger_add(s, worktree->ledger, RECORD_LEDGER_ADOPTED, &(struct adoption){ name, st.st_size });
	return 0;
}

int worktree_adopt(scope *s, const struct worktree *worktree)
{
	strs linked = dir_list(s, path_join(s, worktree->repo->common_dir, "worktrees"));
	struct resolve_cache cache = { 0 };

	if (worktree->ledger->state->legacy)
		TRY(adopt_own(s, worktree, &cache));
	EACH_OF(name, linked)
		TRY(import_ledger(s, worktree, &cache, name));
	return 0;
}
