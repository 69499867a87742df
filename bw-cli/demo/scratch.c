#include "demo/scratch.h"

#include "command.h"
#include "output.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16 };

extern char **environ; // NOLINT(readability-redundant-declaration): macOS does not declare it

const char scratch_setup[] =
        "set -e\n"
        "git config --global user.name Demo\n"
        "git config --global user.email demo@example.invalid\n"
        "git config --global init.defaultBranch main\n"
        "git config --global maintenance.auto false\n"
        "git init -q --bare remote.git\n"
        "git init -q project\n"
        "cd project\n"
        "echo Hello >greeting.txt\n"
        "printf '#!/bin/sh\\ngrep -q Hello greeting.txt && echo 1 test passed\\n' >test.sh\n"
        "chmod +x test.sh\n"
        "mkdir .better-workflows\n"
        "cat >" BW_POLICY_PATH " <<EOF\n"
        "{\n"
        "  \"completion\": { \"require\": [\"test\"] },\n"
        "  \"evidence\": { \"kinds\": [{ \"kind\": \"test\", \"argv\": [[\"./test.sh\"]], \"exact\": true }] "
        "},\n"
        "  \"actions\": { \"rules\": { \"git-push\": \"allow\" } }\n"
        "}\n"
        "EOF\n"
        "git add -A\n"
        "git commit -qm Start\n"
        "git remote add origin ../remote.git\n"
        "git push -qu origin main\n";

/* GIT_DIR alone would turn every command of the demo on one of the user's own repositories. */
static bool leads_outside(const char *variable)
{
	static const char *const prefixes[] = { "GIT_", "XDG_", "CLAUDE", "CDPATH=" };

	for (size_t i = 0; i < COUNT(prefixes); i++)
		if (!strncmp(variable, prefixes[i], strlen(prefixes[i])))
			return strncmp(variable, "GIT_EXEC_PATH=", strlen("GIT_EXEC_PATH=")) != 0;
	return false;
}

static void isolate(const char *home)
{
	char **kept = environ;

	for (char **variable = environ; *variable; variable++)
		if (!leads_outside(*variable))
			*kept++ = *variable;
	*kept = NULL;
	must(setenv("HOME", home, true) || setenv("GIT_CONFIG_NOSYSTEM", "1", true) ? NULL : environ);
}

char *scratch_make(void)
{
	const char *tmp = getenv("TMPDIR");
	AUTO(free_text) char *pattern = text_format("%s/bw-demo-XXXXXX", tmp && *tmp ? tmp : "/tmp");
	char *home = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;

	if (home)
		isolate(home);
	else
		note("cannot make %s: %s. Set TMPDIR to a folder that you can write.", pattern,
		     strerror(errno));
	return home;
}

static int remove_entry(const char *path, const struct stat *file, int type, struct FTW *walk)
{
	(void)file, (void)type, (void)walk;
	return remove(path);
}

void scratch_remove(const char *home)
{
	if (nftw(home, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS))
		note("cannot remove %s: %s", home, strerror(errno));
}
