/* What one session did, from its records alone. */
#include "api/handles.h"
#include "base/text.h"
#include "gate/actions.h"
#include "ledger/search.h"
#include "model/point.h"
#include "rules/fresh.h"

/* Of each list, the newest. */
enum { MOST_LISTED = 200 };

struct check_summary {
	const struct check_run *latest; /* That passed or failed, if any did. */
	int64_t where, runs, failures;
};

struct summary {
	scope *s;
	const struct worktree *worktree;
	struct actor who;
	const struct session *start;
	const struct turn *last_turn;
	struct changed_files *files;
	VEC(struct check_summary *) checks;
	json_t *effects, *refused, *lost, *notes, *policy;
	const json_t *last_policy;
	int64_t send_backs;
	bool mid_turn;
};

static void add_newest(scope *s, json_t *list, json_t *item)
{
	js_add(s, list, item);
	if (json_array_size(list) > MOST_LISTED)
		json_array_remove(list, 0);
}

static void add_run(struct summary *sum, const struct check_run *run, int64_t where)
{
	struct check_summary *check = FIND(each, sum->checks, str_eq(each->latest->kind, run->kind));
	bw_evidence_status proves = run_proves(run);

	if (!check)
		PUSH(sum->s, sum->checks, check = COPY(sum->s, (struct check_summary){ run, where }));
	/* A part that passes after the whole has passed on the same files says nothing new. */
	bool repeats = proves == BW_EVIDENCE_FRESH && run->coverage.partial &&
	               str_eq(run->after.tree, check->latest->after.tree);

	if ((proves == BW_EVIDENCE_FRESH || proves == BW_EVIDENCE_FAILED) && !repeats)
		*check = (struct check_summary){ run, where, check->runs, check->failures };
	check->runs++;
	check->failures += proves == BW_EVIDENCE_FAILED;
}

static void add_action(struct summary *sum, const struct action *begun)
{
	struct action *action;

	if (search_action(&action, sum->s, sum->worktree->ledger, begun->id) == 0)
		add_newest(sum->s, sum->effects, action_report(sum->s, sum->worktree, action));
}

static void add_loss(struct summary *sum, const struct loss *loss, int64_t where)
{
	json_t *undos;
	int64_t restored = 0;

	/* A person's undo belongs to no session. */
	search_records(&undos, sum->s, sum->worktree->ledger, RECORD_WORK_RESTORED, str_or(loss->point, ""));
	EACH_JSON(undo, undos)
		if (js_says(js_get(undo, "data"), "point", loss->point))
			restored += js_int(js_get(undo, "data"), "count");
	add_newest(sum->s, sum->lost,
	           js_object(sum->s, "point:s command:s paths:l count:I restored:b accepted:b", loss->point,
	                     loss->command, &loss->paths, loss->count, restored >= loss->count,
	                     worktree_has_accepted(sum->worktree, where)));
}

/* Such as "actions.rules.git-push". */
static void add_differing_keys(scope *s, strs *keys, const char *path, const json_t *one, const json_t *other)
{
	const char *key;
	json_t *value;

	if (!json_is_object(one) || !json_is_object(other)) {
		if (path && !json_equal(one, other))
			strs_add_once(s, keys, path);
		return;
	}
	json_object_foreach((json_t *)one, key, value)
		add_differing_keys(s, keys, path ? str_fmt(s, "%s.%s", path, key) : key, value,
		                   js_get(other, key));
}

static void add_policy(struct summary *sum, const json_t *seen)
{
	const char *before =
	        sum->last_policy ? js_str(sum->last_policy, "digest") : sum->start->policy_digest;
	const json_t *old = js_get(sum->last_policy, "policy"), *new = js_get(seen, "policy");
	strs keys = { 0 };

	sum->last_policy = seen;
	if (js_says(seen, "digest", before))
		return;
	add_differing_keys(sum->s, &keys, NULL, old, new);
	add_differing_keys(sum->s, &keys, NULL, new, old);
	add_newest(
	        sum->s, sum->policy,
	        js_object(sum->s, "at:s digest:s keys:l", js_str(seen, "at"), js_str(seen, "digest"), &keys));
}

static void add_record(struct summary *sum, enum record_type type, const json_t *data, int64_t where)
{
	scope *s = sum->s;
	void *value = record_read(s, type, data);
	const struct turn *turn = value;
	const struct refusal *refusal = value;

	if (type == RECORD_SESSION_STARTED && !sum->start) {
		sum->start = value;
	} else if (type == RECORD_CHECK_RUN) {
		add_run(sum, value, where);
	} else if (type == RECORD_ACTION_BEGUN) {
		add_action(sum, value);
	} else if (type == RECORD_CALL_REFUSED && str_eq(refusal->decision, "deny")) {
		add_newest(s, sum->refused,
		           js_object(s, "what:s reason:s at:s",
		                     str_or(refusal->command, str_or(refusal->path, refusal->tool)),
		                     refusal->reason, js_str(data, "at")));
	} else if (type == RECORD_TURN_ENDED && turn->tree) {
		sum->last_turn = turn;
		sum->files = turn->files ? turn->files : sum->files;
		if (turn->reason)
			add_newest(s, sum->notes, js_text(s, turn->reason));
	} else if (type == RECORD_WORK_LOST) {
		add_loss(sum, value, where);
	} else if (type == RECORD_SESSION_NOTED) {
		add_newest(s, sum->notes, js_text(s, turn->reason));
	} else if (type == RECORD_POLICY_SEEN && sum->start) {
		add_policy(sum, data);
	}
	sum->send_backs += type == RECORD_SENT_BACK;
	if (type == RECORD_TURN_ENDED || type == RECORD_SESSION_WROTE || type == RECORD_SENT_BACK ||
	    type == RECORD_CHECK_RUN || type == RECORD_ACTION_BEGUN)
		sum->mid_turn = type != RECORD_TURN_ENDED;
}

static json_t *check_report(const struct summary *sum, const char *kind, const struct check_summary *check)
{
	scope *s = sum->s;
	const struct check_run *run = check ? check->latest : NULL;
	bool required = strs_has(&sum->worktree->policy->require, kind);
	const struct turn *turn = sum->last_turn;
	/* The end of the turn knows whether the files changed after it. */
	bool judged = turn && (!run || strcmp(str_or(run->at, ""), str_or(turn->at, "")) <= 0);
	bool moved_on = judged && !(run && str_eq(run->after.tree, turn->tree));
	int64_t where = check ? check->where : 0, earlier;

	/* Files that were put back, never changed or only run in part, stand on an earlier pass. */
	if ((moved_on || (judged && run->coverage.partial)) && required && !strs_has(&turn->missing, kind)) {
		struct content left = { turn->tree, .hidden = run ? run->after.hidden : sum->start->hidden };
		const struct check_run *pass = evidence_pass(&earlier, s, sum->worktree, kind, left);

		where = pass ? earlier : where;
		run = pass ? pass : run;
	}
	struct evidence_result result = { kind, run ? run_proves(run) : BW_EVIDENCE_MISSING, run };

	if (run) {
		result.partial = result.status == BW_EVIDENCE_FRESH && run->coverage.partial;
		if (result.partial && run->coverage.needed)
			result.status = BW_EVIDENCE_UNATTRIBUTED;
		evidence_take_caveats(sum->worktree, &result, where);
	}
	if (judged && result.status == BW_EVIDENCE_FRESH &&
	    (required ? strs_has(&turn->missing, kind) : !str_eq(run->after.tree, turn->tree)))
		result.status =
		        str_eq(run->after.tree, turn->tree) ? BW_EVIDENCE_UNATTRIBUTED : BW_EVIDENCE_STALE;
	else if (moved_on && result.status == BW_EVIDENCE_FAILED && str_eq(turn->tree, sum->start->tree))
		result.status = BW_EVIDENCE_STALE;
	else if (judged && !run && !strs_has(&turn->missing, kind))
		result.status = BW_EVIDENCE_FRESH;
	if (result.status == BW_EVIDENCE_FRESH &&
	    state_lost_result(sum->worktree->ledger->state, kind, sum->worktree->repo->worktree_name))
		result.status = BW_EVIDENCE_MISSING;
	return js_object(s, "kind:s required:b status:s command:s counts:s runs:I failures:I caveats:o", kind,
	                 required, evidence_status_names[result.status],
	                 run ? str_or(run->rerun, run->command) : NULL, evidence_counts(s, &result),
	                 check ? check->runs : 0, check ? check->failures : 0,
	                 caveats_report(s, result.caveats));
}

static json_t *approvals_report(const struct summary *sum)
{
	json_t *approvals = js_array(sum->s);

	EACH_OF(ask, sum->worktree->ledger->state->asks)
		if (same_session(&ask->who, &sum->who))
			js_add(sum->s, approvals, ask_report(sum->s, ask));
	return approvals;
}

static json_t *summary_report(const struct summary *sum)
{
	scope *s = sum->s;
	const struct session *known = state_session(sum->worktree->ledger->state, &sum->who);
	json_t *checks = js_array(s);
	strs kinds = { 0 };

	if (sum->files)
		strs_add_all(s, &kinds, sum->worktree->policy->require.at);
	EACH_OF(check, sum->checks)
		strs_add_once(s, &kinds, str_or(check->latest->kind, ""));
	EACH_OF(kind, kinds)
		js_add(s, checks,
		       check_report(sum, kind, FIND(each, sum->checks, str_eq(each->latest->kind, kind))));
	return js_object(s, "session:o checks:o files:o effects:o refused:o lost:o notes:o policyChanges:o",
	                 js_object(s, "id:s host:s at:s over:b midTurn:b watched:b sentBack:I",
	                           sum->who.session, sum->who.host, sum->start->at,
	                           !known || session_is_over(s, known), sum->mid_turn, sum->start->prelude,
	                           sum->send_backs),
	                 checks,
	                 model_write(s, &changed_files_layout,
	                             sum->files ? sum->files : &(struct changed_files){ 0 }, RECORD_NONE),
	                 sum->effects, sum->refused, sum->lost, sum->notes, sum->policy);
}

static int summarise(json_t **report, scope *s, struct worktree *worktree, const char *prefix)
{
	struct summary sum = { s,           worktree,   .effects = js_array(s), js_array(s), js_array(s),
		               js_array(s), js_array(s) };
	json_t *records;

	TRY(worktree_read_sound(s, worktree));

	const struct session *newest = FIND(each, worktree->ledger->state->sessions,
	                                    str_eq(each->who.worktree, worktree->repo->worktree_name));

	*report = js_object(s, "session:o", NULL);
	if (!prefix && !newest)
		return 0;
	TRY(search_session(&records, s, worktree->ledger, prefix ? prefix : newest->who.session));
	EACH_JSON(record, records) {
		const json_t *data = record_data(s, record);

		sum.who =
		        sum.start ? sum.who : (struct actor){ js_str(data, "host"), js_str(data, "session") };
		if (record_type_named(js_str(record, "type")))
			add_record(&sum, record_type_named(js_str(record, "type")), data,
			           js_int(record, "where"));
	}
	if (!sum.start)
		return fail(s, BW_ENOTFOUND, "no session has the id %s; `bw agents` shows the recent ones",
		            text_brief(s, str_or(prefix, ""), 60));
	*report = summary_report(&sum);
	js_put(s, *report, "approvals", approvals_report(&sum));
	js_put(s, *report, "todo", summary_todo(s, *report));
	return 0;
}

int bw_repo_summary(char **json, bw_repo *repo, const char *session, bw_error **err)
{
	GIVE_JSON(json, err, summarise(&report, s, worktree_now(s, repo), session));
}
