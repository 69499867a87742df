#include "gate/evidence.h"

#include "api/handles.h"
#include "base/text.h"

struct bw_evidence {
	scope *s;
	strs kinds;
	VEC(bw_evidence_status) statuses;
	bool ok;
	const char *json;
};

int known_check(scope *s, const struct site *site, const char *kind)
{
	strs known = policy_check_kinds(s, site->policy);

	if (strs_has(&known, kind))
		return 0;
	return fail(s, BW_ENOTFOUND, "the policy knows no check called \"%s\"%s",
	            str_clip(s, str_or(kind, ""), 80), text_suggest(s, str_or(kind, ""), &known));
}

static int judge(bw_evidence **out, scope *s, struct site *site, const char *const *kinds,
                 const char *revision)
{
	bw_evidence *evidence = NEW(s, bw_evidence);
	struct snapshot *files;

	*evidence = (bw_evidence){ s, kinds ? (strs){ 0 } : site->policy->require };
	for (; kinds && *kinds; kinds++) {
		TRY(known_check(s, site, *kinds));
		strs_add_once(s, &evidence->kinds, str_copy(s, *kinds));
	}
	TRY(site_snapshot_of(&files, s, site, revision));
	TRY(site_read(s, site));
	if (site->ledger->damage)
		return fail(s, BW_ELEDGER, "%s", site->ledger->damage);
	const json_t *report = evidence_report(s, site, &evidence->kinds, files);

	EACH(kind, evidence->kinds)
		PUSH(s, evidence->statuses, evidence_status(s, site, *kind, files));
	evidence->ok = js_is(report, "ok");
	evidence->json = js_dump(s, report);
	*out = evidence;
	return 0;
}

int bw_evidence_open_at(bw_evidence **out, bw_repo *repo, const char *const *kinds, const char *revision,
                        bw_error **err)
{
	*out = NULL;
	SCOPE_ENTER(s, err);
	return scope_keep(s, judge(out, s, site_now(s, repo), kinds, revision), err);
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
	return evidence->ok;
}

const char *bw_evidence_kind(const bw_evidence *evidence, size_t index)
{
	return index < evidence->kinds.len ? evidence->kinds.at[index] : NULL;
}

bw_evidence_status bw_evidence_status_of(const bw_evidence *evidence, size_t index)
{
	return index < evidence->statuses.len ? evidence->statuses.at[index] : BW_EVIDENCE_MISSING;
}

const char *bw_evidence_json(const bw_evidence *evidence)
{
	return evidence->json;
}
