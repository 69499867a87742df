/* A probe whose tool fails, hangs, babbles or is missing leaves the action unknown, and says why. */
#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "kinds/kinds.h"
#include "kinds/parts.h"
#include "lines.h"

#include <stdlib.h>

#define PUSHED "git {'kind':'git-push','expect':{'urls':['/r'],'refs':[{'ref':'refs/heads/a','sha':'1'}]}}"
#define OPENED "gh {'kind':'gh-pr-create','expect':{'head':'a'}}"
#define MERGED "gh {'kind':'gh-pr-merge','expect':{'pr':'7'}}"
#define RELEASED "gh {'kind':'gh-release','expect':{'tag':'v1'}}"
#define PUBLISHED "npm {'kind':'package-publish','expect':{'packages':[{'name':'a','version':'1.0.0'}]}}"
#define HANGS " exec /bin/sleep 600"
#define FAILS " echo no way: https://me:secret@host.invalid >&2; exit 1"
#define WHY "no way: https://***@host.invalid"

/* Given the tool, the action and the script that stands in for the tool, which is alone on the PATH. */
static const char *probed(scope *s, const char *given)
{
	static const char *const names[] = { "unknown", "absent", "present" };
	const char *bin = file_scratch_name(s, path_join(s, str_or(getenv("TMPDIR"), "/tmp"), "bw-test"));
	strs words = strs_split(s, given, " ");
	const char *tool = path_join(s, bin, words.at[0]), *action = with_double_quotes(s, words.at[1]);
	const char *script = str_fmt(s, "#!/bin/sh\n%s\n", strstr(given, "}}") + 2);

	if (dir_make(s, bin, 0700) < 0 || setenv("PATH", bin, 1) < 0 ||
	    (words.len > 2 &&
	     (file_replace(s, tool, script, strlen(script), 0) < 0 || chmod(tool, 0700) < 0)))
		return s->message;
	s->deadline = str_ends(given, HANGS) ? clock_ticks() + 100 : 0;

	struct probe_result result =
	        action_probe(s, model_read(s, &action_layout, js_parse(s, action, strlen(action), 0, NULL)));

	return str_fmt(s, "%s: %s", names[result.found], result.detail);
}

static const struct row tools[] = {
	{ PUSHED, "unknown: `git ls-remote` gave no answer: git is not on PATH; install it" },
	{ PUSHED HANGS, "unknown: `git ls-remote` gave no answer: git gave no answer in time" },
	{ PUSHED FAILS, "unknown: `git ls-remote` gave no answer: " WHY },
	{ PUSHED " kill -9 $$", "unknown: `git ls-remote` gave no answer: exit code 137" },
	{ OPENED HANGS, "unknown: `gh pr list` gave no answer: gh gave no answer in time" },
	{ OPENED " echo '<html>'", "unknown: `gh pr list` gave no answer: exit code 0" },
	{ OPENED " echo []; exit 1", "unknown: `gh pr list` gave no answer: exit code 1" },
	{ OPENED " echo []", "absent: a has no pull request" },
	{ MERGED FAILS, "unknown: `gh pr view` gave no answer: " WHY },
	{ MERGED " read answer; echo {}", "unknown: `gh pr view` gave no answer: exit code 0" },
	{ RELEASED, "unknown: `gh release view` gave no answer: gh is not on PATH; install it" },
	{ RELEASED FAILS, "unknown: `gh release view` gave no answer: " WHY },
	{ PUBLISHED, "unknown: `npm view` gave no answer: npm is not on PATH; install it" },
	{ PUBLISHED HANGS, "unknown: `npm view` gave no answer: npm gave no answer in time" },
	{ PUBLISHED FAILS, "unknown: `npm view` gave no answer: " WHY },
	{ PUBLISHED " echo '[\"1.0.0\"]'", "present: the registry has a@1.0.0" },
	{ PUBLISHED " exit 0", "absent: the registry has no a@1.0.0" },
};

static const char *identity(scope *s, const char *given)
{
	return remote_identity(s, "/no/such", given);
}

static const struct row urls[] = {
	{ "git@github.com:Acme/App.git", "github.com/acme/app" },
	{ "https://me:p@ss@GitHub.com:443/acme/app/", "github.com/acme/app" },
	{ "ssh://git@host.invalid:2222/Acme/app.git/", "host.invalid:2222/Acme/app" },
	{ "host.invalid:/srv/app", "host.invalid/srv/app" },
	{ "file:///no/app/.git", "/no/app" },
	{ "../a:b.git", "/no/a:b" },
};

int main(void)
{
	return RUN_ROWS(tools, probed) + RUN_ROWS(urls, identity) > 0;
}
