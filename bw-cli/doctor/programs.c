/* The other programs that the gate depends on. */
#include "doctor/doctor.h"
#include "foreground.h"
#include "prefix.h"

#include <stdlib.h>
#include <string.h>

enum { PROGRAM_TIMEOUT_MS = 20000 };

/* The first number with a dot in what `PROGRAM --version` prints, or NULL if it prints none or fails. */
static char *version_of(const char *program)
{
	AUTO(foreground_release) struct foreground child = { .input = "", .capture = true };

	child.argv = (const char *[]){ program, "--version", NULL };
	child.timeout_ms = PROGRAM_TIMEOUT_MS;
	if (foreground_run(&child))
		return NULL;
	/* Pi prints it on standard error. */
	for (const char *at = *child.out ? child.out : child.err; *(at += strcspn(at, "0123456789")); at++)
		if (at[strspn(at, "0123456789")] == '.')
			return text_format("%.*s", (int)strspn(at, "0123456789."), at);
	return NULL;
}

static bool older(const char *version, const char *than)
{
	for (;;) {
		char *rest, *other_rest;
		long part = strtol(version, &rest, 10), other = strtol(than, &other_rest, 10);

		if (part != other || *rest != '.' || *other_rest != '.')
			return part < other;
		version = rest + 1;
		than = other_rest + 1;
	}
}

void examine_version(const struct host *host, json_t *findings)
{
	AUTO(free_text) char *version = version_of(host->program);
	AUTO(free_text) char *fix = text_format("Run `%s`.", host->update);

	if (!version)
		found(findings, WARNING, host->name, fix, "`%s --version` gives no version.", host->program);
	else if (older(version, host->oldest))
		found(findings, WARNING, host->name, fix, "This is %s %s. Do not rely on the gate before %s.",
		      host->title, version, host->oldest);
	else
		found(findings, FINE, host->name, NULL, "%s %s.", host->title, version);
}

static bool gh_signed_in(void)
{
	AUTO(foreground_release)
	struct foreground gh = { .input = "", .capture = true, .timeout_ms = PROGRAM_TIMEOUT_MS };

	gh.argv = (const char *[]){ "gh", "auth", "status", NULL };
	return foreground_run(&gh) == 0;
}

static void examine_tools(json_t *findings)
{
	AUTO(free_text) char *git = version_of("git"), *gh = version_of("gh"), *npm = version_of("npm");

	if (git)
		found(findings, FINE, "git", NULL, "git %s.", git);
	else
		found(findings, FAILURE, "git", "Install git, or add it to PATH.",
		      "git does not run, so nothing can be checked.");

	if (!gh)
		found(findings, WARNING, "gh", "If your agents use GitHub, install gh.",
		      "gh does not run, so an interrupted pull request or release must be settled by hand.");
	else if (!gh_signed_in())
		found(findings, WARNING, "gh", "Run `gh auth login`.",
		      "gh %s is not signed in or is offline, so it cannot settle an interrupted action.", gh);
	else
		found(findings, FINE, "gh", NULL, "gh %s, signed in.", gh);

	if (npm)
		found(findings, FINE, "npm", NULL, "npm %s.", npm);
	else
		found(findings, WARNING, "npm", "If your agents publish packages, install npm.",
		      "npm does not run, so an interrupted publish must be settled by hand.");
}

/* Agents are told to type `bw check`, so that must reach this program. The other one is never run. */
static void examine_path(json_t *findings)
{
	AUTO(free_text) char *self = own_path(), *first = find_program("bw");
	AUTO(free_text) char *real = first ? realpath(first, NULL) : NULL;

	if (!self)
		return;

	AUTO(free_text)
	char *fix = text_format("Put %.*s first on PATH.", (int)(strrchr(self, '/') - self), self);

	if (!real)
		found(findings, WARNING, "path", fix,
		      "bw is not on PATH, so an agent cannot run `bw check`.");
	else if (!strcmp(real, self))
		found(findings, FINE, "path", NULL, "`bw` is %s.", first);
	else
		found(findings, FAILURE, "path", fix, "`bw` is %s, which is %s.", first,
		      strstr(real, "bw.mjs") ? "the Node tool, Better Workflows Core"
		      : strcasestr(real, "bitwarden")
		              ? "Bitwarden's command"
		              : "another program or copy. Bitwarden's has the same name");
}

void examine_programs(json_t *findings)
{
	examine_tools(findings);
	examine_path(findings);
}
