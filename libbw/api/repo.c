#include "api/handles.h"
#include "base/clock.h"
#include "base/path.h"
#include "gate/actions.h"
#include "git/points.h"

const struct actor person = { "cli" };

struct worktree *worktree_now(scope *s, const bw_repo *repo)
{
	return worktree_open(s, repo->repo, &person);
}

static int open_repo(bw_repo **out, scope *s, const char *dir)
{
	const struct repo *repo = dir && path_is_dir(dir) ? worktree_repo(s, dir, &person) : NULL;

	if (!repo)
		return fail(s, BW_ENOREPO,
		            "%s is not in a Git work tree; go to one, or make one with `git init`",
		            dir ? path_real(s, dir) : "NULL");
	*out = COPY(s, (bw_repo){ s, repo });
	return 0;
}

int bw_repo_open(bw_repo **out, const char *dir, bw_error **err)
{
	GIVE_HANDLE(out, err, open_repo(out, s, dir));
}

void bw_repo_free(bw_repo *repo)
{
	scope_free(repo ? repo->s : NULL);
}

const char *bw_repo_root(const bw_repo *repo)
{
	return repo->repo->root;
}

const char *bw_repo_git_dir(const bw_repo *repo)
{
	return repo->repo->common_dir;
}

const char *bw_repo_state_dir(const bw_repo *repo)
{
	return repo->repo->state_dir;
}

const char *bw_repo_worktree(const bw_repo *repo)
{
	return repo->repo->worktree_name;
}

int bw_repo_tree(char **id, bw_repo *repo, const char *revision, bw_error **err)
{
	struct snapshot *files;

	*id = NULL;
	SCOPE_ENTER(s, err);
	int code = worktree_snapshot_of(&files, s, worktree_now(s, repo), revision);

	return scope_give(s, code, id, code < 0 ? NULL : &files->tree, err);
}

int bw_repo_complete_tree(char **id, bw_repo *repo, const char *revision, bw_error **err)
{
	struct snapshot *files;
	const char *tree = NULL;

	*id = NULL;
	SCOPE_ENTER(s, err);
	int code = worktree_snapshot_of(&files, s, worktree_now(s, repo), revision);

	return scope_give(s, code < 0 ? code : snapshot_complete(&tree, s, repo->repo, files), id, &tree,
	                  err);
}

static int list_folders(json_t **report, scope *s, struct worktree *worktree)
{
	struct snapshot *files;

	TRY(worktree_snapshot_of(&files, s, worktree, NULL));

	strs folders = snapshot_folders(s, files);

	*report = js_array(s);
	EACH_OF(folder, folders)
		js_add(s, *report, js_text(s, folder));
	return 0;
}

int bw_repo_folders(char **json, bw_repo *repo, bw_error **err)
{
	GIVE_JSON(json, err, list_folders(&report, s, worktree_now(s, repo)));
}

static json_t *session_report(scope *s, const struct session *session)
{
	json_t *evidence = js_array(s);

	EACH_OF(counts, session->counts)
		js_add(s, evidence,
		       js_object(s, "kind:s runs:I trees:I failing:I", counts->kind, counts->runs,
		                 counts->trees, counts->failing));
	return js_object(s, "id:s host:s blocks:I evidence:o watched:b", session->who.session,
	                 session->who.host, session->send_backs, evidence, session->prelude);
}

static void add_activity(scope *s, json_t *status, const struct worktree *worktree)
{
	const struct ledger_state *state = worktree->ledger->state;
	json_t *open = js_array_at(s, status, "openActions"),
	       *approvals = js_array_at(s, status, "approvals");
	json_t *hosts = js_object_at(s, status, "sessionsByHost");

	EACH_OF(action, state->actions)
		js_add(s, open, action_report(s, worktree, action));
	EACH_OF(ask, state->asks)
		js_add(s, approvals, ask_report(s, ask));
	js_put(s, status, "session", NULL);
	EACH_OF(session, state->sessions) {
		if (!str_eq(session->who.worktree, worktree->repo->worktree_name))
			continue;
		js_put(s, hosts, session->who.host,
		       js_object(s, "id:s at:s", session->who.session, session->at));
		js_put(s, status, "session", session_report(s, session));
	}
}

/* Of every kind of check, and also after an edit has made their pass stale. */
static json_t *open_caveats(scope *s, const struct worktree *worktree, const struct snapshot *files)
{
	strs kinds = policy_check_kinds(s, worktree->policy), flagged = { 0 };
	json_t *all = js_array(s);

	/* To judge a kind may start git, and most have no caveat. */
	EACH_OF(kind, kinds)
		if (evidence_open_caveats(s, worktree, &(struct evidence_result){ kind }).len ||
		    evidence_status(s, worktree, kind,
		                    content_of(s, files, scoped_paths(s, worktree, kind, files))) ==
		            BW_EVIDENCE_FRESH)
			PUSH(s, flagged, kind);

	const struct evidence *evidence = evidence_judge(s, worktree, &flagged, files);

	EACH(result, evidence->results) {
		json_t *reports = caveats_report(s, evidence_open_caveats(s, worktree, result));

		EACH_JSON(each, reports) {
			js_set(s, each, "kind:s", result->kind);
			js_add(s, all, each);
		}
	}
	return all;
}

/* A loss may have been meant, so an old one of an earlier session is left to `bw undo --list`. */
json_t *recent_losses(scope *s, const struct worktree *worktree)
{
	const char *name = worktree->repo->worktree_name;
	const struct session *latest =
	        FIND(each, worktree->ledger->state->sessions, str_eq(each->who.worktree, name));
	const struct acceptance *accepted = state_acceptance(worktree->ledger->state, name);
	point_list points = points_list(s, worktree->repo);
	json_t *lost = js_array(s);
	int64_t at;

	EACH_OF(point, points) {
		struct loss loss = point_record(point, point->who, point_names(s, point, false));

		if (accepted && strcmp(str_or(accepted->at, ""), str_or(point->at, "")) > 0)
			continue;
		if (loss.count && ((latest && str_eq(point->who.session, latest->who.session)) ||
		                   (clock_parse(&at, point->at) && clock_now() - at < DAY)))
			js_add(s, lost,
			       js_object(s, "point:s command:s paths:l count:I", loss.point, loss.command,
			                 &loss.paths, loss.count));
	}
	return lost;
}

static int status_of(json_t **report, scope *s, struct worktree *worktree)
{
	struct snapshot *files;

	TRY(worktree_snapshot(&files, s, worktree));
	TRY(worktree_read(s, worktree));

	const struct ledger *ledger = worktree->ledger;
	bool newer = ledger->tip.version > LEDGER_VERSION;
	struct head head = repo_head(s, worktree->repo);
	json_t *status = js_object(
	        s, "newerLedger:b warning:s head:s branch:s tree:s policy:o ledger:o completion:o", newer,
	        newer ? ledger_fault(s, ledger) : NULL, head.commit, head.branch, files->tree,
	        js_object(s, "source:s error:s vanished:b held:l", worktree->policy->source,
	                  worktree->policy->error, worktree->policy->vanished, &worktree->loosenings),
	        js_object(s, "error:s entries:I", ledger->damage, ledger->tip.seq - ledger->unsaved_count),
	        evidence_report(s, evidence_judge(s, worktree, &worktree->policy->require, files)));

	add_activity(s, status, worktree);
	js_set(s, status, "caveats:o lost:o", open_caveats(s, worktree, files), recent_losses(s, worktree));
	js_put(s, status, "todo", status_todo(s, status));
	*report = status;
	return 0;
}

int bw_repo_status(char **json, bw_repo *repo, bw_error **err)
{
	GIVE_JSON(json, err, status_of(&report, s, worktree_now(s, repo)));
}

static int sessions_of(json_t **report, scope *s, struct worktree *worktree)
{
	*report = js_array(s);
	TRY(worktree_read(s, worktree));
	EACH_OF(session, worktree->ledger->state->sessions) {
		json_t *entry = js_object(s, "id:s worktree:s over:b wrote:b agents:o", session->who.session,
		                          session->who.worktree, session_is_over(s, session),
		                          session->writer != WROTE_NOTHING, js_array(s));

		js_take(s, entry, model_write(s, &session_layout, session, RECORD_NONE),
		        "host at ended tree completeTree lastTree lastCompleteTree head model effort tokens "
		        "agents");
		/* Reading those of every old session would slow each status line. */
		if (!js_is(entry, "over") ||
		    json_array_size(*report) + 8 >= worktree->ledger->state->sessions.len)
			js_set(s, entry, "calls:O", calls_report(s, worktree->repo, session));
		js_add(s, *report, entry);
	}
	return 0;
}

int bw_repo_sessions(char **json, bw_repo *repo, bw_error **err)
{
	GIVE_JSON(json, err, sessions_of(&report, s, worktree_now(s, repo)));
}
