/* The other programs that the gate depends on. */
#include "base/child.h"
#include "base/path.h"
#include "base/platform.h"
#include "doctor/doctor.h"
#include "launcher.h"

#define UNTESTED "After a session, see that `bw log` shows its checks and side effects."

enum { PROGRAM_TIMEOUT_MS = 20000 };

/* The first number with a dot in what `PROGRAM --version` prints, or NULL if it prints none or fails. */
static const char *version_of(scope *s, const char *program)
{
	struct child child = { LIST(program, "--version"), .timeout_ms = PROGRAM_TIMEOUT_MS };

	if (child_run(s, &child) || child.status)
		return NULL;
	/* Some print it on standard error. */
	for (const char *at = child.out.len ? child.out.at : child.err.at; *(at += strcspn(at, "0123456789"));
	     at++)
		if (at[strspn(at, "0123456789")] == '.')
			return str_fmt(s, "%.*s", (int)strspn(at, "0123456789."), at);
	return NULL;
}

void examine_client(scope *s, const struct install_target *t, findings *out)
{
	const struct host *host = t->host;
	const char *version = version_of(s, host->program);
	const char *fix = str_fmt(s, "Run `%s`.", host->update);

	if (!version)
		found(s, out, WARNING, host->name, fix, "`%s --version` gives no version.", host->program);
	else if (version_before(version, host->oldest))
		found(s, out, WARNING, host->name, fix, "This is %s %s. Do not rely on the gate before %s.",
		      host->title, version, host->oldest);
	else if (!host->tested)
		found(s, out, WARNING, host->name, UNTESTED,
		      "bw follows %s's manual, and was never run in it.", host->title);
	else if (version_before(host->tested, version))
		found(s, out, WARNING, host->name, UNTESTED, "This is %s %s. bw was tested up to %s.",
		      host->title, version, host->tested);
	else
		found(s, out, FINE, host->name, NULL, "%s %s.", host->title, version);

	struct install_target running = *t;

	running.version = version;
	if (installer_of(host)->obstacles)
		installer_of(host)->obstacles(s, &running, out);
}

static bool gh_signed_in(scope *s)
{
	struct child gh = { LIST("gh", "auth", "status"), .timeout_ms = PROGRAM_TIMEOUT_MS };

	return child_run(s, &gh) == 0 && gh.status == 0;
}

static void examine_tools(scope *s, findings *out)
{
	const char *git = version_of(s, "git"), *gh = version_of(s, "gh"), *npm = version_of(s, "npm");

	if (git)
		found(s, out, FINE, "git", NULL, "git %s.", git);
	else
		found(s, out, FAILURE, "git", "Install git, or add it to PATH.",
		      "git does not run, so nothing can be checked.");

	if (!gh)
		found(s, out, WARNING, "gh", "If your agents use GitHub, install gh.",
		      "gh does not run, so an interrupted pull request or release must be settled by hand.");
	else if (!gh_signed_in(s))
		found(s, out, WARNING, "gh", "If your agents use GitHub, run `gh auth login`.",
		      "gh %s is not signed in or is offline, so it cannot settle an interrupted action.", gh);
	else
		found(s, out, FINE, "gh", NULL, "gh %s, signed in.", gh);

	if (npm)
		found(s, out, FINE, "npm", NULL, "npm %s.", npm);
	else
		found(s, out, WARNING, "npm", "If your agents publish packages, install npm.",
		      "npm does not run, so an interrupted publish must be settled by hand.");
}

/* Agents are told to type `bw check`, so that must reach this program. The other one is never run. */
static void examine_path(scope *s, findings *out)
{
	const char *self = platform_program(s), *first = find_program(s, "bw");
	const char *real = first ? path_real(s, first) : NULL;

	if (!self)
		return;
	const char *fix = str_fmt(s, "Put %s first on PATH.", path_parent(s, self));

	if (!real)
		found(s, out, WARNING, "path", fix, "bw is not on PATH, so an agent cannot run `bw check`.");
	else if (starts_this_program(s, real))
		found(s, out, FINE, "path", NULL, "`bw` is %s.", first);
	else
		found(s, out, FAILURE, "path", fix, "`bw` is %s, which is %s.", first,
		      strstr(real, "bw.mjs") ? "the Node tool, Better Workflows Core"
		      : strcasestr(real, "bitwarden")
		              ? "Bitwarden's command"
		              : "another program or copy. Bitwarden's has the same name");
}

void examine_programs(scope *s, findings *out)
{
	examine_tools(s, out);
	examine_path(s, out);
}
