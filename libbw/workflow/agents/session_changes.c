/* What a session changed: its starting snapshot against the files now, in each worktree that it used. */
#include "base/clock.h"
#include "base/text.h"
#include "workflow/agents/authors.h"
#include "workflow/agents/messages.h"
#include "workflow/core/objects.h"

struct session_changes {
	const json_t *sessions, *chosen;
	bool patches;
	json_t *files, *agents, *others;
	strs notes;
};

static bool is_same_session(const json_t *a, const json_t *b)
{
	return js_says(a, "id", js_str(b, "id")) && js_says(a, "host", js_str(b, "host"));
}

static int choose_session(struct session_changes *v, work *w, const char *given)
{
	const char *own = given ? NULL : session_of_caller(w->s);

	EACH_JSON(session, v->sessions)
		if (js_says(session, "id", str_or(given, str_or(own, ""))))
			v->chosen = session;
	if (v->chosen)
		return 0;
	EACH_JSON(session, v->sessions) {
		if (given ? !str_starts(js_str(session, "id"), given)
		          : !js_says(session, "worktree", bw_repo_worktree(w->repo)))
			continue;
		if (given && v->chosen && !is_same_session(v->chosen, session))
			return fail(w->s, BW_EINVAL, "several sessions start with %s; type more of the id",
			            text_brief(w->s, given, 60));
		if (js_is(session, "wrote") || !js_is(v->chosen, "wrote"))
			v->chosen = session;
	}
	if (!v->chosen && given)
		return fail(w->s, BW_ENOTFOUND, "no recent session has the id %s; `bw agents` lists them",
		            text_brief(w->s, given, 60));
	return 0;
}

static int open_worktree(work **out, work *w, const char *name)
{
	scope *s = w->s;
	const char *home = str_fmt(s, "%s/worktrees/%s", bw_repo_git_dir(w->repo), name);
	const char *link = *name ? file_read_line(s, path_join(s, home, "gitdir")) : bw_repo_git_dir(w->repo);

	*out = w;
	if (str_eq(name, bw_repo_worktree(w->repo)))
		return 0;
	if (!link || !path_exists(path_join(s, home, link)))
		return fail(s, BW_ENOTFOUND, "it has been removed");
	return work_open(out, s, path_parent(s, path_join(s, home, link)));
}

static json_t *changed_set(work *w, const char *from, const char *to)
{
	json_t *set = js_object(w->s, "");
	strs paths = { 0 };

	if (from && objects_changed(&paths, w, from, to) == 0)
		EACH(path, paths)
			js_put(w->s, set, *path, json_true());
	return set;
}

static void attribute_to_subagent(work *w, json_t *files, const json_t *session, const json_t *agent,
                                  const char *from, const char *now)
{
	const char *began = js_str(agent, "tree"), *ended = js_str(agent, "endTree");
	const json_t *during = changed_set(w, began, str_or(ended, now)),
	             *before = began ? changed_set(w, from, began) : NULL,
	             *after = changed_set(w, ended, now);

	EACH_JSON(item, files) {
		const char *path = js_str(item, "path"), *doubt = js_str(item, "unclear");

		if (!js_get(during, path) ||
		    author_of(w, session, js_str(agent, "agent"), path) == BY_ANOTHER)
			continue;
		if (js_str(item, "agent"))
			doubt = "it changed while several subagents ran";
		else if (!doubt && (js_get(before, path) || js_get(after, path)))
			doubt = "it also changed outside the subagent's run";
		else if (!doubt && !ended)
			doubt = "the subagent's end has not been seen";
		js_set(w->s, item, "agent:s unclear:s", js_str(agent, "agent"), doubt);
	}
}

/* What a pull, a merge or a switch brought in: commits that are older than the session, yet new to HEAD. */
static json_t *brought_in(work *w, const json_t *session)
{
	const char *head = js_str(session, "head");
	git_revwalk **walk = OWNED(w->s, git_revwalk);
	git_commit *first, *commit;
	int64_t began;
	git_oid id;

	if (!head || !clock_parse(&began, js_str(session, "at")) || objects_commit(&first, w, head) < 0 ||
	    git_revwalk_new(walk, w->git) < 0 || git_revwalk_push_head(*walk) < 0 ||
	    git_revwalk_hide(*walk, git_commit_id(first)) < 0)
		return NULL;
	while (git_revwalk_next(&id, *walk) == 0)
		if (objects_commit(&commit, w, objects_hex(w->s, &id)) == 0 &&
		    git_commit_time(commit) < began / SECOND)
			return changed_set(w, objects_hex(w->s, git_commit_tree_id(first)),
			                   objects_hex(w->s, git_commit_tree_id(commit)));
	return NULL;
}

/* Without the times of its calls, any session that wrote meanwhile may have. Times compare as text. */
static bool may_have_written(work *w, const json_t *other, const json_t *session, const char *path,
                             enum author ours)
{
	enum author theirs = author_of(w, other, NULL, path);
	const char *ended = js_str(other, js_is(other, "over") && !js_get(other, "ended") ? "at" : "ended");

	return js_is(other, "wrote") && strcmp(str_or(ended, "~"), str_or(js_str(session, "at"), "")) > 0 &&
	       theirs != BY_ANOTHER && !(theirs == BY_CALL && ours == BY_NAME);
}

static const char *doubt_about(const struct session_changes *v, work *w, const json_t *session,
                               const char *path, enum author author)
{
	EACH_JSON(other, v->sessions)
		if (!is_same_session(other, session) &&
		    js_says(other, "worktree", js_str(session, "worktree")) &&
		    may_have_written(w, other, session, path, author))
			return str_fmt(w->s, "session %.8s also wrote in this worktree", js_str(other, "id"));
	return author == BY_BOTH ? "it last changed while no call of the session was running" : NULL;
}

static void attribute_files(const struct session_changes *v, work *w, const json_t *session, json_t *files,
                            const char *from, const char *now)
{
	scope *s = w->s;
	const json_t *older = brought_in(w, session);
	const json_t *later =
	        js_is(session, "over") ? changed_set(w, js_str(session, "lastTree"), now) : NULL;

	EACH_JSON(item, files) {
		const char *path = js_str(item, "path");
		enum author author = author_of(w, session, NULL, path);

		js_set(s, item, "worktree:s agent:s unclear:s", js_str(session, "worktree"), NULL,
		       author == BY_ANOTHER  ? NULL
		       : js_get(later, path) ? "it changed after the session's last turn"
		       : js_get(older, path) ? "it came with commits that are older than the session"
		                             : doubt_about(v, w, session, path, author));
		js_add(s, author == BY_ANOTHER ? v->others : v->files, item);
	}
	EACH_JSON(entry, v->sessions)
		EACH_JSON(agent, is_same_session(entry, session) ? js_get(entry, "agents") : NULL)
			if (str_eq(str_or(js_str(agent, "worktree"), ""), js_str(session, "worktree")))
				attribute_to_subagent(w, files, session, agent, from, now);
}

/* A session that 0.1 recorded has no complete tree. */
static int list_files(json_t **files, const struct session_changes *v, work *w, const json_t *session,
                      const char *from, const char *now)
{
	const char *complete = js_str(session, "completeTree");

	if (!js_str(session, "tree") && js_str(session, "head"))
		TRY(work_complete_tree(&complete, w, js_str(session, "head")));
	if (complete)
		TRY(work_complete_tree(&now, w, NULL));
	return objects_files(files, w, str_or(complete, from), now, v->patches);
}

/* Turns and subagents are told apart by trees that hold only the @p checked files. */
static void doubt_unchecked(work *w, const json_t *session, json_t *files, const json_t *checked)
{
	const char *doubt = js_is(session, "over")
	                            ? "no check depends on it, so it may have changed after the session"
	                    : json_array_size(js_get(session, "agents"))
	                            ? "no check depends on it, so a subagent's edit does not show"
	                            : NULL;

	EACH_JSON(item, files)
		if (!js_get(checked, js_str(item, "path")) && !js_str(item, "unclear"))
			js_set(w->s, item, "unclear:s", doubt);
}

static int add_worktree(struct session_changes *v, work *outer, const json_t *session)
{
	const char *from = js_str(session, "tree"), *now;
	json_t *files;
	work *w;

	/* It only looked in there. */
	if (!from && !js_is(session, "wrote"))
		return 0;
	TRY(open_worktree(&w, outer, js_str(session, "worktree")));
	if (!from && js_str(session, "head")) {
		TRY(work_tree(&from, w, js_str(session, "head")));
		PUSH(w->s, v->notes,
		     str_fmt(w->s,
		             "The session's start in %s was not seen, so its changes there "
		             "count from the commit %.8s.",
		             w->root, js_str(session, "head")));
	}
	if (js_is(session, "over") && !js_str(session, "lastTree") && !js_get(session, "calls"))
		strs_add_once(w->s, &v->notes,
		              "The session has ended, and whatever others changed since is included.");
	TRY(work_tree(&now, w, NULL));
	TRY(list_files(&files, v, w, session, from, now));
	attribute_files(v, w, session, files, from, now);
	doubt_unchecked(w, session, files, changed_set(w, from, now));
	return 0;
}

static json_t *sum_changes(scope *s, const json_t *files, const char *agent, bool all)
{
	int64_t count = 0, added = 0, removed = 0;

	EACH_JSON(item, files)
		if (all || str_eq(js_str(item, "agent"), agent))
			count++, added += js_int(item, "added"), removed += js_int(item, "removed");
	return js_object(s, "id:s files:I added:I removed:I", agent, count, added, removed);
}

static void add_author(scope *s, const struct session_changes *v, const json_t *agent)
{
	json_t *sum = sum_changes(s, v->files, js_str(agent, "agent"), false);

	js_set(s, sum, "type:s", js_str(agent, "agentType"));
	if (js_int(sum, "files"))
		js_add(s, v->agents, sum);
}

static int report_changes(json_t **out, work *w, const char *id, bool patches)
{
	scope *s = w->s;
	struct session_changes v = { .patches = patches, js_array(s), js_array(s), js_array(s) };
	json_t *sessions;

	TRY(objects_open(w));
	TRY(work_sessions(&sessions, w));
	v.sessions = sessions;
	TRY(choose_session(&v, w, id));
	if (!v.chosen)
		PUSH(s, v.notes, "No agent session has been recorded in this worktree.");
	EACH_JSON(session, v.chosen ? sessions : NULL) {
		int code = is_same_session(session, v.chosen) ? add_worktree(&v, w, session) : 0;

		if (code == BW_ENOTFOUND)
			PUSH(s, v.notes,
			     str_fmt(s, "The changes in %s cannot be shown: %s.",
			             *js_str(session, "worktree") ? js_str(session, "worktree")
			                                          : "the main worktree",
			             s->message));
		else
			TRY(code);
	}
	add_author(s, &v, NULL);
	EACH_JSON(session, v.chosen ? sessions : NULL)
		EACH_JSON(agent, is_same_session(session, v.chosen) ? js_get(session, "agents") : NULL)
			add_author(s, &v, agent);
	*out = js_object(s, "session:s host:s", js_str(v.chosen, "id"), js_str(v.chosen, "host"));
	js_take(s, *out, sum_changes(s, v.files, NULL, true), "added removed");
	js_set(s, *out, "notes:l files:o agents:o others:o", &v.notes, v.files, v.agents, v.others);
	return 0;
}

int bw_changes(char **json, bw_repo *repo, const char *session, int patch, bw_error **err)
{
	ANSWER(json, repo, err, report_changes(&out, w, session, patch));
}
