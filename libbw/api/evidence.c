#include "api/handles.h"
#include "base/text.h"

struct bw_evidence {
	scope *s;
	const struct evidence *judged;
	const char *json;
};

int known_check(scope *s, const struct worktree *worktree, const char *kind)
{
	strs known = policy_check_kinds(s, worktree->policy);

	if (strs_has(&known, kind))
		return 0;
	return fail(s, BW_ENOTFOUND, "the policy knows no check called \"%s\"%s",
	            str_clip(s, str_or(kind, ""), 80), text_suggest(s, str_or(kind, ""), &known));
}

static int judge(bw_evidence **out, scope *s, struct worktree *worktree, const char *const *kinds,
                 const char *revision)
{
	strs wanted = kinds ? (strs){ 0 } : worktree->policy->require;
	struct snapshot *files;

	for (; kinds && *kinds; kinds++) {
		TRY(known_check(s, worktree, *kinds));
		strs_add_once(s, &wanted, str_copy(s, *kinds));
	}
	TRY(worktree_snapshot_of(&files, s, worktree, revision));
	TRY(worktree_read(s, worktree));
	if (worktree->ledger->damage)
		return fail(s, BW_ELEDGER, "%s", worktree->ledger->damage);
	const struct evidence *judged = evidence_judge(s, worktree, &wanted, files);

	*out = COPY(s, (bw_evidence){ s, judged, js_dump(s, evidence_report(s, judged)) });
	return 0;
}

int bw_evidence_open_at(bw_evidence **out, bw_repo *repo, const char *const *kinds, const char *revision,
                        bw_error **err)
{
	GIVE_HANDLE(out, err, judge(out, s, worktree_now(s, repo), kinds, revision));
}

int bw_evidence_open(bw_evidence **out, bw_repo *repo, const char *const *kinds, bw_error **err)
{
	return bw_evidence_open_at(out, repo, kinds, NULL, err);
}

void bw_evidence_free(bw_evidence *evidence)
{
	scope_free(evidence ? evidence->s : NULL);
}

int bw_evidence_ok(const bw_evidence *evidence)
{
	return evidence->judged->ok;
}

const char *bw_evidence_kind(const bw_evidence *evidence, size_t index)
{
	return index < evidence->judged->results.len ? evidence->judged->results.at[index].kind : NULL;
}

bw_evidence_status bw_evidence_status_of(const bw_evidence *evidence, size_t index)
{
	return index < evidence->judged->results.len ? evidence->judged->results.at[index].status
	                                             : BW_EVIDENCE_MISSING;
}

const char *bw_evidence_json(const bw_evidence *evidence)
{
	return evidence->json;
}
