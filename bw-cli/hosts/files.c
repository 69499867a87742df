/* Installing into a host by writing its files. */
#include "doctor/findings.h"
#include "document.h"
#include "hosts/disk.h"
#include "hosts/plan.h"
#include "hosts/settings.h"
#include "output.h"
#include "prefix.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define EACH_FILE(file, host) for (const struct host_file *file = (host)->files; (file)->path; (file)++)

static int refuse_tracked(const struct host *host, const struct host_file *file, const char *path)
{
	if (file->kind == FILE_OURS)
		return complain(EXIT_NO,
		                "git tracks %s, which names paths on one machine. Untrack it with `git rm "
		                "--cached`, then try again.",
		                path);
	return complain(EXIT_NO,
	                "git tracks %s, so it was left alone. Run one of these:\n"
	                "  bw install %s --user      for you, in every repository\n"
	                "  bw install %s --tracked   for the team; everyone then needs bw on PATH",
	                path, host->name, host->name);
}

static int install_file(const struct host *host, const struct site *site, const struct host_file *file)
{
	AUTO(plan_release) struct plan plan = { 0 };

	if (!plan_make(&plan, host, site, file))
		return EXIT_NO;
	if (site->tracked && file->kind == FILE_OURS)
		return complain(
		        EXIT_NO,
		        "%s names paths on this machine, so it cannot be shared. Leave out --tracked.",
		        plan.path);
	if (!plan.current && !site->tracked && site_tracks(host, site, plan.path))
		return refuse_tracked(host, file, plan.path);
	if (!plan.current && plan.problem) {
		note("%s was left alone: %s. Mend that and install again, or add this to it by hand:",
		     plan.path, plan.problem);
		say_output(PLAIN, 0, plan.ours);
		return EXIT_NO;
	}
	if (!plan.current && !disk_write(plan.path, plan.with))
		return complain(EXIT_NO, "cannot write %s: %s", plan.path, strerror(errno));
	if (site_tracks(host, site, plan.path) || (plan.portable && !site->tracked))
		return EXIT_OK;
	return site_hide(host, site, file->path, !site->tracked);
}

int files_install(const struct host *host, const struct site *site)
{
	EACH_FILE(file, host)
		if (install_file(host, site, file))
			return EXIT_NO;

	AUTO(free_text) char *path = site_path(host, site, host->files->path);

	put_mark(GOOD);
	say(PLAIN, "%s: the gate is registered in %s.", host->title, path);
	say(PLAIN, "  It applies from the next session%s.", site->user ? ", in every repository" : "");
	if (site->tracked)
		say(PLAIN,
		    "  Commit that file. Without bw on PATH, a colleague's agent is refused every command.");
	if (!site->user && !host->reads_main_worktree) {
		say(PLAIN,
		    "  A session that starts in a subfolder or another worktree does not read that file.");
		say(PLAIN, "  To cover those, run `bw install %s --user`.", host->name);
	}
	return EXIT_OK;
}

static int uninstall_file(const struct host *host, const struct site *site, const struct host_file *file,
                          bool *removed)
{
	AUTO(plan_release) struct plan plan = { 0 };
	struct stat info;

	if (!plan_make(&plan, host, site, file))
		return EXIT_NO;
	if (!plan.has_ours)
		return EXIT_OK;
	*removed = true;
	if (!site->tracked && site_tracks(host, site, plan.path))
		return complain(EXIT_NO,
		                "git tracks %s, so it was left alone. Run `bw uninstall %s --tracked`.",
		                plan.path, host->name);
	if (plan.problem)
		return complain(EXIT_NO,
		                "%s was left alone: %s. Remove by hand each hook that sets BW_HOST_PID.",
		                plan.path, plan.problem);

	bool linked = file->kind == FILE_SETTINGS && !lstat(plan.path, &info) && S_ISLNK(info.st_mode);
	const char *rest = plan.without ? plan.without : linked ? "{}\n" : NULL;

	if (rest ? !disk_write(plan.path, rest) : !site_remove(host, site, file->path))
		return complain(EXIT_NO, "cannot change %s: %s", plan.path, strerror(errno));
	return site_hide(host, site, file->path, false);
}

bool files_registered(const struct host *host, const struct site *site)
{
	AUTO(plan_release) struct plan plan = { 0 };

	return plan_make(&plan, host, site, host->files) && plan.has_ours;
}

int files_uninstall(const struct host *host, const struct site *site)
{
	AUTO(plan_release) struct plan own = { 0 };
	bool removed = false;

	EACH_FILE(file, host)
		if (uninstall_file(host, site, file, &removed))
			return EXIT_NO;
	put_mark(removed ? GOOD : PLAIN);
	say(PLAIN, "%s: the gate is %s", host->title,
	    removed ? "removed. The policy and the ledger are kept." : "not enabled here.");
	if (!site->user && plan_make(&own, host, &(struct site){ .user = true }, host->files) && own.has_ours)
		say(PLAIN, "  %s still has it. To remove that, run `bw uninstall %s --user`.", own.path,
		    host->name);
	return EXIT_OK;
}

static void add_line(json_t *lines, const struct host *host, bool portable)
{
	AUTO(free_text) char *hook = portable ? NULL : libexec_path(host->hook);
	AUTO(free_text) char *line = hook_line(host, hook, host->before_tool);

	json_array_append_new(lines, json_text(line));
}

/* The first file is the registration; the others count only once that is there. */
static bool examine_site(const struct host *host, const struct site *site, json_t *findings, json_t *lines)
{
	EACH_FILE(file, host) {
		AUTO(plan_release) struct plan plan = { 0 };

		if (!plan_make(&plan, host, site, file)) {
			found(findings, FAILURE, host->name, "Install bw again.",
			      "bw's own files for %s are missing.", host->title);
			return true;
		}
		if (file == host->files && !plan.has_ours)
			return false;

		const char *flag = site->user                           ? " --user"
		                   : site_tracks(host, site, plan.path) ? " --tracked"
		                                                        : "";
		AUTO(free_text) char *fix = text_format("Run `bw install %s%s`.", host->name, flag);

		if (!plan.with)
			found(findings, FAILURE, host->name, "Mend the file.", "%s cannot be read: %s.",
			      plan.path, plan.problem);
		else if (!plan.current)
			found(findings, FAILURE, host->name, fix,
			      "%s was changed, or another copy or version of bw wrote it.", plan.path);
		else if (file == host->files)
			found(findings, FINE, host->name, NULL, "Registered in %s.", plan.path);
		if (plan.current && file == host->files)
			add_line(lines, host, plan.portable);
	}
	return true;
}

bool files_examine(const struct host *host, bw_repo *repo, json_t *findings, json_t *lines)
{
	bool project = repo && examine_site(host, &(struct site){ .repo = repo }, findings, lines);

	return examine_site(host, &(struct site){ .user = true }, findings, lines) || project;
}
