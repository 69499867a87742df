/* The files before and after a run of a check, and whether they held still. */
#include "base/text.h"
#include "gate/evidence.h"
#include "rules/fresh.h"

int site_snapshot(struct snapshot **out, scope *s, const struct site *site)
{
	return snapshot_take(out, s, site->repo, &site->policy->ignore);
}

int site_snapshot_of(struct snapshot **out, scope *s, const struct site *site, const char *revision)
{
	return revision ? snapshot_of_revision(out, s, site->repo, &site->policy->ignore, revision)
	                : site_snapshot(out, s, site);
}

/* A scope that names nothing, by a slip or a pattern, would stay fresh for ever. */
strs scope_in_force(scope *s, const struct site *site, const char *kind, const struct snapshot *files)
{
	strs paths = policy_check(site->policy, kind)->scope;
	bool names_something = false;

	EACH(path, paths) {
		if (strchr(*path, '*'))
			return (strs){ 0 };
		names_something |= snapshot_id_of(s, files, *path) != NULL;
	}
	return names_something ? paths : (strs){ 0 };
}

json_t *scope_ids(scope *s, const strs *paths, const struct snapshot *files)
{
	json_t *ids = paths->len ? js_object(s, "") : NULL;

	EACH(path, *paths) {
		const char *id = snapshot_id_of(s, files, *path);

		js_put(s, ids, *path, id ? js_text(s, id) : NULL);
	}
	return ids;
}

void run_open(scope *s, json_t *run, const struct site *site, const struct snapshot *before)
{
	const char *kind = js_str(run, "kind");
	const struct policy_check *own = policy_check(site->policy, kind);
	strs watched = before ? scope_in_force(s, site, kind, before) : own->scope;
	const strs *paths = &watched;

	js_set(s, run, "whole:B",
	       own->run_text && js_says(run, "dir", str_or(own->cwd, ".")) &&
	               (js_says(run, "command", own->run_text) || js_says(run, "rerun", own->run_text)));
	js_set(s, run, "definition:s scope:o treeBefore:s scopeBefore:o hiddenBefore:S",
	       policy_definition(s, site->policy, kind), paths->len ? js_list(s, paths) : NULL,
	       before ? before->tree : NULL, before ? scope_ids(s, paths, before) : NULL,
	       before ? snapshot_hidden_digest(s, before, paths) : NULL);
}

void run_close(scope *s, json_t *run, const struct site *site, const struct snapshot *after)
{
	strs paths = js_strs(s, js_get(run, "scope"));

	js_set(s, run, "treeAfter:s scopeAfter:o hiddenAfter:S head:s outputDigest:s", after->tree,
	       scope_ids(s, &paths, after), snapshot_hidden_digest(s, after, &paths),
	       repo_head(s, site->repo).commit, NULL);
}

static const char *unstable(scope *s, const struct site *site, const json_t *run)
{
	strs files = { 0 };

	if (js_str(run, "treeBefore") && js_str(run, "treeAfter"))
		snapshot_changes(&files, s, site->repo, js_str(run, "treeBefore"), js_str(run, "treeAfter"));
	return str_fmt(s,
	               "files changed while it ran%s%s. Run it again as a line of its own; output that it "
	               "always writes belongs in .gitignore or the policy's evidence.ignore",
	               files.len ? ": " : "", text_some(s, &files));
}

const char *run_complaint(scope *s, const struct site *site, const json_t *run)
{
	switch (run_proves(run)) {
	case BW_EVIDENCE_UNATTRIBUTED:
		return str_fmt(s, "the last run does not count, because %s",
		               str_or(js_str(run, "advice"), "its exit code is not known"));
	case BW_EVIDENCE_UNSTABLE:
		return unstable(s, site, run);
	case BW_EVIDENCE_FAILED:
		return str_fmt(s, "`%s` failed with exit code %lld on these files",
		               text_brief(s, str_or(js_str(run, "command"), ""), 120),
		               (long long)js_int(run, "exitCode"));
	default:
		return NULL;
	}
}
