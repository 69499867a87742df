/* What a line's destroying commands put at risk, and whether a person must be asked first. */
#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "gate/discard.h"
#include "rules/discards.h"

enum { MOST_SEARCHED = 2000, MOST_GUESSED_BYTES = 16 << 20 };

/* One destroying command, while it is looked at. */
struct survey {
	struct gate *g;
	struct tool_call *c;
	const struct discard *discard;
	strs precious, too_much, roots, endangered;
	struct worktree *worktree; /* Where the last of those lies. */
	size_t searched;
};

struct risk *risk_at(struct gate *g, struct tool_call *c, const char *dir)
{
	struct worktree *worktree = gate_worktree(g, dir);
	const struct repo *repo = worktree && !worktree->borrowed ? repo_find(g->s, dir) : NULL;
	struct risk *risk = FIND(each, c->risks, repo && str_eq(each->repo->root, repo->root));

	if (risk || !repo)
		return risk;
	PUSH(g->s, c->risks,
	     COPY(g->s, (struct risk){ worktree,
	                               repo,
	                               own_work_read(g, worktree),
	                               { worktree_actor(worktree, &g->who), .root = repo->root } }));
	return LAST(c->risks);
}

struct point_file *risk_add(scope *s, struct risk *risk, const char *path, int64_t size)
{
	struct point_file *known = point_added_file(s, &risk->point, path);

	if (known || risk->bytes + size > POINT_MOST_BYTES || risk->point.files.len >= POINT_MOST_FILES)
		return known;
	risk->bytes += size;
	return point_add_file(s, &risk->point, path);
}

static bool may_be_persons(const struct survey *v, const struct risk *risk, const char *path,
                           const struct stat *st)
{
	return !own_work_has(&risk->notes, st) || path_exists(persons_lines_path(v->g, risk->worktree, path));
}

static void add_file(struct survey *v, struct risk *risk, const struct uncommitted *found, bool persons_round)
{
	scope *s = v->g->s;
	const char *path = path_join(s, risk->repo->root, found->path);
	struct stat st = { 0 };
	bool there = lstat(path, &st) == 0 && (S_ISREG(st.st_mode) || S_ISLNK(st.st_mode));
	bool persons = !there || may_be_persons(v, risk, path, &st), sure = !v->discard->unsure;
	int64_t size = there ? st.st_size : 0;

	if ((!there && !found->staged) || persons != persons_round)
		return;
	/* A guess, or the agent's own build output, is not worth a long wait. */
	bool worth = (sure && persons) || (size <= LARGEST_KEPT && risk->bytes + size <= MOST_GUESSED_BYTES);
	struct point_file *item = worth ? risk_add(s, risk, found->path, size) : NULL;

	if (item) {
		item->persons = !there || !own_work_has(&risk->notes, &st);
		item->staged = str_or(item->staged, found->staged);
	} else if (sure && persons) {
		PUSH(s, v->too_much, found->path);
	}
	if (persons || !v->discard->plain_paths) {
		PUSH(s, v->endangered, found->path);
		v->worktree = risk->worktree;
	}
	if (persons && found->ignored)
		PUSH(s, v->precious, found->path);
}

static void search_ignored(struct survey *v, struct risk *risk, const char *path)
{
	scope *s = v->g->s;
	const char *whole = path_join(s, risk->repo->root, path);
	struct stat st;

	if (++v->searched > MOST_SEARCHED || name_looks_generated(path_base(path)) || lstat(whole, &st) < 0)
		return;
	if (S_ISREG(st.st_mode) && st.st_size && name_looks_precious(s, path_base(path)))
		add_file(v, risk, &(struct uncommitted){ path, .ignored = true }, true);

	strs names = S_ISDIR(st.st_mode) ? dir_list(s, whole) : (strs){ 0 };

	EACH(name, names)
		search_ignored(v, risk, path_join(s, path, *name));
}

/* Git names an ignored folder whole, even if the command names only a part of it. */
static void add_ignored(struct survey *v, struct risk *risk, const char *path, const strs *named)
{
	bool partly = false;

	EACH(part, *named)
		if (path_inside(*part, path) && !name_looks_generated(path_base(path))) {
			partly = true;
			search_ignored(v, risk, *part);
		}
	if (!partly)
		search_ignored(v, risk, path);
}

/* @p named are from the root, if the command names plain paths. */
static void survey_files(struct survey *v, struct risk *risk, const char *dir, const strs *pathspecs,
                         const strs *named)
{
	scope *s = v->g->s;
	const struct discard *d = v->discard;
	unsigned takes = d->unsure ? d->takes & ~TAKES_IGNORED : d->takes;
	size_t refs = risk->point.refs.len;
	uncommitted_files files = { 0 };
	struct stat st;

	if ((takes & (TAKES_EDITS | TAKES_UNTRACKED | TAKES_IGNORED)) &&
	    uncommitted_list(&files, s, risk->repo, dir, takes, pathspecs, d->revision) < 0)
		gate_warn(v->g, "look for uncommitted work, so there is no restore point");
	EACH(found, files) {
		const char *git_dir = str_fmt(s, "%s/%s.git", risk->repo->root, found->path);

		if (found->ignored)
			add_ignored(v, risk, path_clean(s, found->path), named);
		else if (!str_ends(found->path, "/"))
			add_file(v, risk, found, true);
		else if (named->len && !d->unsure && lstat(path_join(s, git_dir, "HEAD"), &st) == 0 &&
		         !own_work_has(&risk->notes, &st))
			PUSH(s, v->roots, found->path);
	}
	/* The person's come first, in case there is no room for all. */
	EACH(found, files)
		if (!found->ignored)
			add_file(v, risk, found, false);
	point_add_refs(s, risk->repo, &risk->point, takes, &d->branches);
	for (; refs < risk->point.refs.len; refs++) {
		PUSH(s, v->endangered, point_ref_name(s, risk->point.refs.at[refs]));
		v->worktree = risk->worktree;
	}
}

static bool is_root(const struct gate *g, const char *path)
{
	const struct repo *repo = g->home->repo;

	return path_inside(repo->root, path) || path_inside(repo->common_dir, path) ||
	       path_inside(path_real(g->s, path_expand_home(g->s, "~")), path);
}

/* The paths that exist. A link stands for itself, unless a slash follows it. */
static strs plain_paths(const struct survey *v, const char *dir)
{
	scope *s = v->g->s;
	strs found = { 0 };
	struct stat st;

	EACH(word, v->discard->paths) {
		const char *text = word->home ? path_expand_home(s, word->text) : word->text;
		strs paths = word->glob ? path_glob(s, dir, text) : (strs){ 0 };

		if (!paths.len && *text)
			PUSH(s, paths, path_join(s, dir, text));
		EACH(path, paths)
			if (lstat(*path, &st) == 0)
				PUSH(s, found,
				     S_ISLNK(st.st_mode) ? path_join(s, path_real(s, path_parent(s, *path)),
				                                     path_base(*path))
				                         : path_real(s, *path));
	}
	return found;
}

static void survey_plain(struct survey *v, const char *dir)
{
	scope *s = v->g->s;
	strs paths = plain_paths(v, dir);
	struct risk **owners = scope_alloc(s, paths.len * sizeof(struct risk *));

	EACH(path, paths) {
		bool own_repo = repo_at(s, *path) && str_eq(path_real(s, *path), *path);
		bool removes_root = !v->discard->unsure && !str_eq(v->discard->step->program, "git") &&
		                    is_root(v->g, *path);

		if (removes_root)
			PUSH(s, v->roots, *path);
		/* Of a repository that goes with its history, only the one around it can say whose it is. */
		own_repo &= v->discard->unsure || !path_is_dir(path_join(s, *path, ".git"));
		owners[path - paths.at] =
		        removes_root ? NULL : risk_at(v->g, v->c, own_repo ? *path : path_parent(s, *path));
	}
	EACH_OF(risk, v->c->risks) {
		strs named = { 0 }, pathspecs = { 0 };

		for (size_t i = 0; i < paths.len; i++) {
			const char *inside =
			        owners[i] == risk ? path_inside(paths.at[i], risk->repo->root) : NULL;

			if (!inside)
				continue;
			PUSH(s, named, inside);
			PUSH(s, pathspecs, str_fmt(s, ":(literal)%s", inside));
		}
		if (named.len)
			survey_files(v, risk, risk->repo->root, &pathspecs, &named);
	}
}

static void survey_git(struct survey *v, const char *dir)
{
	scope *s = v->g->s;
	struct risk *risk = risk_at(v->g, v->c, dir);
	strs pathspecs = { 0 };
	bool names_something = !v->discard->paths.len;
	struct stat st;

	EACH(word, v->discard->paths) {
		const char *text = word->home ? path_expand_home(s, word->text) : word->text;

		names_something |= strpbrk(text, ":*?[") || lstat(path_join(s, dir, text), &st) == 0;
		if (*text)
			PUSH(s, pathspecs, text);
	}
	/* So a plain `git checkout BRANCH` costs nothing. */
	if (risk && (names_something || v->discard->revision))
		survey_files(v, risk, dir, &pathspecs, &(strs){ 0 });
}

static void add_fact(const struct survey *v, facts *known, enum fact_type type, const char *cause,
                     const strs *names)
{
	if (names->len)
		PUSH(v->g->s, *known, (struct fact){ type, text_some(v->g->s, names), cause });
}

static void judge(const struct survey *v, facts *known)
{
	const struct policy *policy = v->worktree ? v->worktree->policy : v->g->home->policy;
	struct policy_rule rule = policy_rule(policy, DISCARD_KIND, clock_now());
	bw_decision decision = rule.expired ? BW_ASK : rule.written;

	EACH(custom, policy->actions)
		rule.own &= !str_eq(custom->kind, DISCARD_KIND);
	add_fact(v, known, FACT_DISCARD_ASKS,
	         "bw cannot bring back a whole repository or home directory, so a person must approve that",
	         &v->roots);
	add_fact(v, known, FACT_DISCARD_ASKS,
	         "A restore point holds at most 100 MiB and 10,000 files, so a person must approve that",
	         &v->too_much);
	add_fact(v, known, FACT_DISCARD_ASKS,
	         "Git ignores that, so it may be the only copy. Spare it, or have a person approve this",
	         &v->precious);
	if (rule.own && decision == BW_DENY)
		add_fact(v, known, FACT_DISCARD_DENIED,
		         "The policy denies discarding work. Leave it to the person", &v->endangered);
	if (rule.own && decision == BW_ASK)
		add_fact(v, known, FACT_DISCARD_ASKS, "The policy asks a person to approve discarding work",
		         &v->endangered);
}

void discard_gather_facts(struct gate *g, struct tool_call *c)
{
	discards found = discards_of_line(g->s, &c->line);
	size_t index = 0;

	EACH(discard, found) {
		struct survey v = { g, c, discard };
		const char *dir = str_or(call_dir(g, discard->step->place.dir), g->event.cwd);

		if (discard->plain_paths && discard->paths.len)
			survey_plain(&v, dir);
		else if (path_is_dir(dir))
			survey_git(&v, dir);
		while (c->line.steps.at[index] != discard->step)
			index++;
		judge(&v, &c->steps[index]);
	}
}
