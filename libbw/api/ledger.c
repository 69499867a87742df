#include "api/handles.h"
#include "base/mask.h"
#include "gate/gate.h"

#define GATES_OWN "evidence call tool action session turn completion agent policy ask work ledger"

enum { LARGEST_RECORD = 1 << 20 };

static int verify(json_t **report, scope *s, const struct repo *repo, bw_progress_fn progress, void *arg)
{
	TRY(ledger_verify(report, s, repo->state_dir, progress, arg));
	if (!js_int(*report, "entries") && json_is_true(js_get(*report, "ok")) && witnesses_are_live(s, repo))
		js_set(s, *report, "ok:b error:s", false,
		       "it vanished during a session that is still running. `bw status` shows the way on");
	return 0;
}

int bw_ledger_verify(char **json, bw_repo *repo, bw_progress_fn progress, void *arg, bw_error **err)
{
	GIVE_JSON(json, err, verify(&report, s, repo->repo, progress, arg));
}

static int repair(json_t **report, scope *s, const struct repo *repo, bool apply)
{
	TRY(ledger_repair(report, s, repo->state_dir, apply));
	if (json_is_true(js_get(*report, "repaired")))
		witnesses_dismiss(s, repo);
	return 0;
}

int bw_ledger_repair(char **json, bw_repo *repo, int apply, bw_error **err)
{
	GIVE_JSON(json, err, repair(&report, s, repo->repo, apply));
}

int bw_ledger_read(bw_repo *repo, const bw_ledger_filter *filter, bw_record_fn each, void *arg,
                   bw_error **err)
{
	bw_ledger_filter own;

	SCOPE_ENTER(s, err);
	int code = scope_read_sized(s, &own, sizeof(own), filter);

	return scope_leave(s, code < 0 ? code : ledger_read(s, repo->repo->state_dir, &own, each, arg), err);
}

static json_t *masked(scope *s, json_t *value)
{
	json_t *copy = json_is_array(value)    ? js_array(s)
	               : json_is_object(value) ? js_object(s, "")
	                                       : value,
	       *member;
	const char *key;

	EACH_JSON(item, value)
		js_add(s, copy, masked(s, item));
	json_object_foreach(value, key, member)
		js_put(s, copy, key, masked(s, member));
	return json_is_string(value) ? js_text(s, mask_text(s, json_string_value(value))) : copy;
}

static int append(scope *s, const bw_repo *repo, const char *type, const char *json)
{
	struct worktree *worktree = worktree_now(s, repo);
	size_t len = json ? strlen(json) : 0;

	if (len > LARGEST_RECORD)
		return fail(s, BW_ELIMIT, "a record is limited to 1 MiB");
	json_t *data = json ? js_parse(s, json, len, 0, NULL) : NULL;

	if (!json_is_object(data) || !type || !strchr(type, '.') ||
	    str_among_n(type, strcspn(type, "."), GATES_OWN))
		return fail(s, BW_EINVAL,
		            "a record needs a JSON object and a type such as mine.done "
		            "that is not the gate's own");
	TRY(worktree_lock(s, worktree));
	ledger_add_json(s, worktree->ledger, type, masked(s, data));
	return ledger_close(s, worktree->ledger);
}

int bw_ledger_append(bw_repo *repo, const char *type, const char *json, bw_error **err)
{
	SCOPE_ENTER(s, err);
	return scope_leave(s, append(s, repo, type, json), err);
}
