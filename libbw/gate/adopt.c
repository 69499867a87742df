/* The Node tool knew an action by its words. Here each of its actions is given its effects, once. */
#include "base/mask.h"
#include "base/path.h"
#include "base/text.h"
#include "gate/site.h"
#include "ledger/search.h"
#include "probes/probes.h"
#include "rules/line.h"

#include <fcntl.h>

struct adoption {
	scope *s;
	const struct site *site;
	struct aiming aiming;
};

/* The action as we would have recorded it, with `effects` and `expect`. */
static json_t *translated(struct adoption *a, const json_t *theirs)
{
	scope *s = a->s;
	json_t *action = js_copy(s, theirs);
	strs words = js_strs(s, js_get(theirs, "argv"));
	const char *text = text_quote_all(s, words.len ? words.at : LIST(""));
	const char *dir = str_or(js_str(theirs, "location"), str_or(js_str(theirs, "cwd"), ""));
	const struct repo *repo = *dir == '/' && path_is_dir(dir) ? repo_find(s, dir) : NULL;
	struct line line = line_read(s, a->site->policy, text, strlen(text), NULL, NULL);
	struct aim aim;

	words = mask_words(s, words.len ? words.at : LIST(""));
	js_set(s, action, "adopted:b argv:l target:o location:s dir:s command:s", true, &words, NULL,
	       repo ? dir : a->site->repo->root, repo ? path_inside(path_real(s, dir), repo->root) : ".",
	       mask_text(s, js_str(theirs, "command")));
	EACH(step, line.steps)
		EACH(ours, (*step)->actions)
			if (js_says(theirs, "kind", ours->kind))
				js_put(s, action, "target", ours->target);
	if (aim_take(&aim, s, &a->aiming, action) < 0)
		return NULL;
	js_set(s, action, "effects:o expect:o", aim.effects, aim.expect);
	return action;
}

static int adopt_own(struct adoption *a)
{
	struct ledger *ledger = a->site->ledger;
	json_t *actions, *theirs;
	const char *id;

	TRY(search_legacy(&actions, a->s, ledger->file, ledger->size));
	json_object_foreach(actions, id, theirs) {
		json_t *action = translated(a, theirs);

		if (!action)
			return BW_EPROGRAM;
		json_t *data = js_object(a->s, "id:s effects:o outcome:S", id, js_array(a->s),
		                         action_is_open(action) ? NULL : js_str(action, "status"));

		js_take(a->s, data, action, "effects expect target location");
		ledger_add(a->s, ledger, "action.adopted", data);
	}
	ledger_add(a->s, ledger, "ledger.adopted", js_object(a->s, ""));
	return 0;
}

static int import_action(struct adoption *a, const char *worktree, const json_t *theirs)
{
	struct ledger *ledger = a->site->ledger;
	const char *id = js_str(theirs, "id");
	json_t *action;
	bool known = js_get(js_get(ledger->state, "imports"), worktree) &&
	             search_action(&action, a->s, ledger, id) == 0;

	if (!known && js_says(theirs, "status", "failed"))
		return 0;
	if (!known && !(action = translated(a, theirs)))
		return BW_EPROGRAM;
	json_t *data = js_object(a->s, "worktree:s begunAt:s", worktree, js_str(theirs, "at"));

	js_take(a->s, data, action,
	        "id kind key argv target command head branch location dir host session "
	        "toolUseId transcriptPath effects expect");
	if (!known)
		ledger_add(a->s, ledger, "action.begun", data);
	if (js_says(theirs, "status", "pending") || !state_find(ledger->state, "actions", "id", id))
		return 0;
	ledger_add(a->s, ledger, "action.ended",
	           js_object(a->s, "id:s outcome:s detail:s effects:o awaitingCompletion:B", id,
	                     js_str(theirs, "status"), mask_text(a->s, js_str(theirs, "detail")),
	                     js_get(action, "effects"), js_is(theirs, "awaiting")));
	return 0;
}

static int import_worktree(struct adoption *a, const char *worktree)
{
	const char *path = str_fmt(a->s, "%s/worktrees/%s/better-workflows/ledger.jsonl",
	                           a->site->repo->common_dir, worktree),
	           *id;
	struct ledger *ledger = a->site->ledger;
	json_t *actions, *theirs;
	struct stat st;
	file *f;

	if (stat(path, &st) < 0 ||
	    js_int(js_get(js_get(ledger->state, "imports"), worktree), "size") == st.st_size)
		return 0;
	TRY(file_open(&f, a->s, path, O_RDONLY));
	TRY(search_legacy(&actions, a->s, f, st.st_size));
	json_object_foreach(actions, id, theirs)
		TRY(import_action(a, worktree, theirs));
	ledger_add(a->s, ledger, "ledger.adopted",
	           js_object(a->s, "from:s size:I", worktree, (int64_t)st.st_size));
	return 0;
}

int site_adopt(scope *s, const struct site *site)
{
	struct adoption a = { s, site };
	strs worktrees = dir_list(s, path_join(s, site->repo->common_dir, "worktrees"));

	if (js_is(site->ledger->state, "legacy"))
		TRY(adopt_own(&a));
	EACH(worktree, worktrees)
		TRY(import_worktree(&a, *worktree));
	return 0;
}
