/* Registering the gate by writing one of the host's files. */
#include "base/file.h"
#include "base/path.h"
#include "base/platform.h"
#include "install/settings.h"

/* What installing or removing would do to the file. */
struct plan {
	const char *name, *path, *hook;
	bool merged;         /* The file is the person's JSON, and only our hooks in it are ours. */
	bool has_ours;       /* It holds what some copy of bw put there. */
	bool current;        /* It is as it should be after installing. */
	bool portable;       /* It is current in the form that finds bw on PATH. */
	const char *ours;    /* Our part alone, to add by hand. */
	const char *with;    /* The whole text after installing. */
	const char *without; /* The whole text after removing; NULL if nothing is left. */
	const char *problem; /* Why it must be left alone. */
};

/* @p text with @p path, escaped as in a JSON or TypeScript string, for each @p token. */
static const char *fill(scope *s, const char *text, const char *token, const char *path)
{
	const char *quoted = js_dump(s, js_text(s, path));
	buf done = { 0 };

	for (const char *at; (at = strstr(text, token)); text = at + strlen(token))
		buf_fmt(s, &done, "%.*s%.*s", (int)(at - text), text, (int)strlen(quoted) - 2, quoted + 1);
	return str_fmt(s, "%s%s", buf_text(&done), text);
}

static void plan_copy(struct plan *plan, scope *s, const char *template, const char *old, const char *share)
{
	const char *filled = fill(s, fill(s, template, "@BW@", platform_program(s)), "@HOOK@", plan->hook);

	plan->with = plan->ours = fill(s, filled, "@SHARE@", share);
	plan->has_ours = strstr(old, "`bw install");
	plan->current = str_eq(old, plan->with);
	if (!plan->problem && !plan->has_ours && path_exists(plan->path))
		plan->problem = "bw did not write it";
}

/* The template, with a hook_line() for each event. */
static json_t *our_settings(scope *s, const char *template, const struct host *host, const char *hook)
{
	json_t *ours = js_parse(s, template, strlen(template), 0, NULL), *groups;
	const char *event;

	json_object_foreach(js_get(ours, "hooks"), event, groups) {
		json_t *group = json_array_get(groups, 0), *commands = js_get(group, "hooks");

		js_set(s, commands ? json_array_get(commands, 0) : group, "command:s",
		       hook_line(s, host, hook, event));
	}
	return ours;
}

static void plan_merge(struct plan *plan, scope *s, const char *template, const char *old,
                       const struct install_target *t)
{
	const char *why;
	json_t *on_path = our_settings(s, template, t->host, NULL), *settings = settings_parse(&why, s, old);
	json_t *shared = shared_settings(s, t->host, on_path);
	json_t *ours = t->shared    ? shared
	               : t->tracked ? on_path
	                            : our_settings(s, template, t->host, plan->hook);

	plan->ours = settings_text(s, ours, "");
	plan->has_ours = names_our_hook(s, t->host, old);
	plan->problem = str_or(plan->problem, why);
	if (!settings)
		return;
	json_t *with = settings_merge(s, settings, t->host, ours);
	json_t *without = settings_merge(s, settings, t->host, NULL);

	plan->has_ours = !json_equal(without, settings);
	plan->portable = json_equal(settings_merge(s, settings, t->host, on_path), settings) ||
	                 json_equal(settings_merge(s, settings, t->host, shared), settings);
	plan->current = (plan->portable && !t->shared) || json_equal(with, settings);
	plan->with = settings_text(s, with, old);
	plan->without = settings_are_empty(without) ? NULL : settings_text(s, without, old);
}

/* Fails only if bw's own files are missing. */
static int plan_make(struct plan *plan, scope *s, const struct install_target *t)
{
	const char *name = t->host->files->path, *share, *old;
	buf template;

	*plan = (struct plan){ name, target_path(s, t, name), .merged = str_ends(name, ".json") };
	TRY(installed_hook(&plan->hook, s, t->host->hook));
	TRY(installed_data(&share, s, t->host->name));
	if (file_read(&template, s, str_fmt(s, "%s/files/%s", share, name), 1 << 20))
		return fail(s, BW_EIO, "%s. Install bw again.", s->message);
	if (read_text(&old, s, plan->path))
		plan->problem = str_copy(s, s->message);
	if (plan->merged)
		plan_merge(plan, s, template.at, old, t);
	else
		plan_copy(plan, s, template.at, old, share);
	return 0;
}

static int write_plan(scope *s, const struct install_target *t, const struct plan *plan, bool tracked)
{
	if (tracked && !t->tracked && !plan->merged)
		return fail(s, BW_EINVAL,
		            "git tracks %s, which names paths on one machine. Untrack it with `git rm "
		            "--cached`, then try again.",
		            plan->path);
	if (tracked && !t->tracked)
		return fail(s, BW_EINVAL,
		            "git tracks %s, so it was left alone. Run one of these:\n"
		            "  bw install %s --user      for you, in every repository\n"
		            "  bw install %s --tracked   for the team; everyone then needs bw on PATH",
		            plan->path, t->host->name, t->host->name);
	if (!plan->problem)
		return write_text(s, plan->path, plan->with);
	target_tell(s, t, TELL_VERBATIM, "%s", plan->ours);
	return fail(s, BW_EINVAL,
	            "%s was left alone: %s. Mend that and install again, or add the above by hand.",
	            plan->path, plan->problem);
}

static int install(scope *s, const struct install_target *t)
{
	const struct host *host = t->host;
	struct plan plan;

	TRY(plan_make(&plan, s, t));
	bool tracked = target_tracks(s, t, plan.name);

	if (t->shared && !plan.merged) {
		struct install_target own = *t;

		own.shared = own.tracked = false;
		target_tell(s, t, TELL_PROBLEM, "%s's file cannot be shared. Each colleague runs `bw setup`.",
		            host->title);
		return install(s, &own);
	}
	if (t->tracked && !plan.merged)
		return fail(s, BW_EINVAL,
		            "%s names paths on this machine, so it cannot be shared. Leave out --tracked.",
		            plan.path);
	if (!plan.current)
		TRY(write_plan(s, t, &plan, tracked));
	if (!tracked && t->tracked)
		target_include(s, t, plan.name);
	else if (!tracked && !plan.portable)
		TRY(target_exclude(s, t, plan.name));
	mcp_register(s, t, t->tracked || plan.portable);
	/* A linked worktree gets the main worktree's hooks only if it has a folder of settings itself. */
	if (!t->user && host->only_for_hooks)
		TRY(dir_make(s, path_join(s, bw_repo_root(t->repo), host->folder), 0777));

	target_tell(s, t, TELL_DONE, "%s: the gate is registered in %s.", host->title, plan.path);
	target_tell(s, t, TELL_DETAIL, "It applies from the next session%s.",
	            t->user ? ", in every repository" : "");
	if (t->tracked)
		t->tell(TELL_DETAIL, "Commit that file. Without bw on PATH, a colleague's agent is refused "
		                     "every command.");
	if (!t->user && !host->reads_main_worktree) {
		target_tell(s, t, TELL_DETAIL,
		            "A session that starts in %sanother worktree does not read that file.",
		            host->reaches_subfolders ? "" : "a subfolder or ");
		target_tell(s, t, TELL_DETAIL, "To cover those, run `bw install %s --user`.", host->name);
	}
	return t->shared ? shared_note(s, t) : 0;
}

static int remove_ours(scope *s, const struct install_target *t, const struct plan *plan)
{
	struct stat info;

	if (!t->tracked && target_tracks(s, t, plan->name))
		return fail(s, BW_EINVAL,
		            "git tracks %s, so it was left alone. Run `bw uninstall %s --tracked`.",
		            plan->path, t->host->name);
	if (plan->problem)
		return fail(s, BW_EINVAL,
		            "%s was left alone: %s. Remove by hand each hook that sets BW_HOST_PID.",
		            plan->path, plan->problem);
	bool linked = plan->merged && !lstat(plan->path, &info) && S_ISLNK(info.st_mode);
	const char *rest = str_or(plan->without, linked ? "{}\n" : NULL);

	TRY(rest ? write_text(s, plan->path, rest) : target_remove(s, t, plan->name));
	target_include(s, t, plan->name);
	return 0;
}

static bool exists(scope *s, const struct install_target *t)
{
	struct plan plan;

	return plan_make(&plan, s, t) == 0 && plan.has_ours;
}

static int uninstall(scope *s, const struct install_target *t)
{
	struct plan plan;

	mcp_unregister(s, t);
	TRY(plan_make(&plan, s, t));
	if (plan.has_ours)
		TRY(remove_ours(s, t, &plan));
	target_tell(s, t, plan.has_ours ? TELL_DONE : TELL_UNCHANGED, "%s: the gate is %s", t->host->title,
	            plan.has_ours ? "removed. The policy and the ledger are kept." : "not enabled here.");
	return 0;
}

static bool examine_target(scope *s, const struct install_target *t, findings *out, strs *lines)
{
	const struct host *host = t->host;
	struct plan plan;

	if (plan_make(&plan, s, t)) {
		found(s, out, FAILURE, host->name, "Install bw again.", "bw's own files for %s are missing.",
		      host->title);
		return true;
	}
	if (!plan.has_ours)
		return false;
	const char *flag = t->user ? " --user" : target_tracks(s, t, plan.name) ? " --tracked" : "";

	if (!plan.with) {
		found(s, out, FAILURE, host->name, "Mend the file.", "%s cannot be read: %s.", plan.path,
		      plan.problem);
	} else if (!plan.current) {
		found(s, out, FAILURE, host->name, str_fmt(s, "Run `bw install %s%s`.", host->name, flag),
		      "%s was changed, or another copy or version of bw wrote it.", plan.path);
	} else {
		found(s, out, FINE, host->name, NULL, "Registered in %s.", plan.path);
		PUSH(s, *lines, hook_line(s, host, plan.portable ? NULL : plan.hook, host->before_tool));
	}
	return true;
}

static bool examine(scope *s, const struct install_target *t, findings *out, strs *lines)
{
	struct install_target project = *t;

	project.user = project.tracked = false;
	bool in_project = t->repo && examine_target(s, &project, out, lines);

	return examine_target(s, target_at(s, t, true), out, lines) || in_project;
}

const struct registration by_file = { install, uninstall, exists, examine };
