#include "demo/scratch.h"

#include "base/file.h"
#include "base/path.h"
#include "base/platform.h"
#include "output.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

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
        "mkdir tests\n"
        "cat >tests/greeting.sh <<'EOF'\n"
        "check 'is not empty' test -s greeting.txt\n"
        "check 'says hello' grep -q Hello greeting.txt\n"
        "EOF\n"
        "cat >test.sh <<'EOF'\n"
        "#!/bin/sh\n"
        "count=0 failed=0\n"
        "skip() { echo \"ok $((count += 1)) - $1 # SKIP\"; }\n"
        "check() {\n"
        "  name=$1 result=ok; shift\n"
        "  \"$@\" || result='not ok' failed=1\n"
        "  echo \"$result $((count += 1)) - $name\"\n"
        "}\n"
        "echo 1..2\n"
        ". ./tests/greeting.sh\n"
        "exit $failed\n"
        "EOF\n"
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
	static const char *const prefixes[] = { "GIT_",    "XDG_",      "CLAUDE",
		                                "CDPATH=", "BASH_ENV=", "BW_BASH_ENV=" };

	EACH_ROW(prefix, prefixes)
		if (str_starts(variable, *prefix))
			return !str_starts(variable, "GIT_EXEC_PATH=");
	return false;
}

static void isolate_environment(const char *home)
{
	char **kept = platform_environment();

	for (char **variable = kept; *variable; variable++)
		if (!leads_outside(*variable))
			*kept++ = *variable;
	*kept = NULL;
	if (setenv("HOME", home, true) || setenv("GIT_CONFIG_NOSYSTEM", "1", true))
		scope_out_of_memory(command_scope);
}

const char *scratch_make(void)
{
	const char *tmp = getenv("TMPDIR");
	char *pattern = str_fmt(command_scope, "%s/bw-demo-XXXXXX", tmp && *tmp ? tmp : "/tmp");
	const char *home = mkdtemp(pattern) ? path_real(command_scope, pattern) : NULL;

	if (home)
		isolate_environment(home);
	else
		note("cannot make %s: %s. Set TMPDIR to a folder that you can write.", pattern,
		     strerror(errno));
	return home;
}

void scratch_remove(const char *home)
{
	file_remove(home);
	if (path_exists(home))
		note("cannot remove %s. Remove it yourself.", home);
}
