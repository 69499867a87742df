#include "api/handles.h"
#include "base/clock.h"
#include "base/path.h"
#include "project/detect.h"

struct bw_policy {
	scope *s;
	const struct policy *policy;
	int64_t now;
	const char *json;
};

static int make_handle(bw_policy **out, scope *s, const struct policy *policy)
{
	int64_t now = clock_now();

	*out = COPY(s, (bw_policy){ s, policy, now, js_dump(s, policy_report(s, policy, now)) });
	return 0;
}

int bw_policy_open(bw_policy **out, bw_repo *repo, bw_error **err)
{
	GIVE_HANDLE(out, err, make_handle(out, s, worktree_now(s, repo)->policy));
}

int bw_policy_parse(bw_policy **out, const char *text, size_t len, bw_error **err)
{
	struct policy *policy;

	*out = NULL;
	SCOPE_ENTER(s, err);
	int code = policy_parse(&policy, s, text, len);

	return scope_keep(s, code < 0 ? code : make_handle(out, s, policy), err);
}

void bw_policy_free(bw_policy *policy)
{
	scope_free(policy ? policy->s : NULL);
}

const char *bw_policy_error(const bw_policy *policy)
{
	return policy->policy->error;
}

const char *bw_policy_required(const bw_policy *policy, size_t index)
{
	return index < policy->policy->require.len ? policy->policy->require.at[index] : NULL;
}

bw_decision bw_policy_decision(const bw_policy *policy, const char *kind)
{
	return policy_rule(policy->policy, kind, policy->now).decision;
}

const char *bw_policy_json(const bw_policy *policy)
{
	return policy->json;
}

static int write_first(json_t **report, scope *s, const struct repo *repo)
{
	const char *root = repo->root, *path = path_join(s, root, BW_POLICY_PATH);
	struct policy *policy;

	if (path_exists(path))
		return fail(s, BW_EEXISTS, "%s already exists; edit it, and check it with `bw policy`",
		            BW_POLICY_PATH);
	json_t *skipped = js_array(s), *checks = project_checks(s, root, skipped);
	strs ignore, branches = project_main_branches(s, repo);

	TRY(project_ignorable(&ignore, s, root, checks));
	const char *text = project_first_policy(s, checks, &ignore, &branches);

	TRY(policy_parse(&policy, s, text, strlen(text)));
	TRY(dir_make(s, path_parent(s, path), 0777));
	TRY(file_replace(s, path, text, strlen(text), FILE_SYNC | FILE_SHARED));
	*report = js_object(s, "path:s require:l checks:o skipped:o ignore:l mainBranches:l", BW_POLICY_PATH,
	                    &policy->require, checks, skipped, &policy->ignore, &branches);
	return 0;
}

int bw_policy_init(char **json, bw_repo *repo, bw_error **err)
{
	GIVE_JSON(json, err, write_first(&report, s, repo->repo));
}
