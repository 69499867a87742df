#include "hosts.h"

#include "base/child.h"
#include "output.h"

enum { SHELL_TIMEOUT_MS = 20000 };

static strs all_names(scope *s)
{
	strs names = { 0 };

	EACH_HOST(host)
		PUSH(s, names, host->name);
	return names;
}

const char *host_names(scope *s)
{
	strs names = all_names(s);

	return strs_join(s, &names, ", ");
}

const struct host *host_named(scope *s, const char *name)
{
	EACH_HOST(host)
		if (str_eq(host->name, name))
			return host;
	unknown_word("host", name, all_names(s).at);
	note("the hosts are: %s", host_names(s));
	return NULL;
}

bool host_lost_the_gate(scope *s, bw_repo *repo, const char *name)
{
	bool known = false;

	EACH_HOST(host) {
		const struct install_target *t = target_for(s, &(struct install_target){ repo }, host);

		if (installer_of(host)->registration->examine(s, t, &(findings){ 0 }, &(strs){ 0 }))
			return false;
		known |= str_eq(host->name, name);
	}
	return known;
}

const char *find_program(scope *s, const char *name)
{
	struct child shell = { LIST("/bin/sh", "-c", "command -v \"$0\"", name),
		               .timeout_ms = SHELL_TIMEOUT_MS };

	return child_run(s, &shell) || shell.status ? NULL
	                                            : str_part(s, shell.out.at, strcspn(shell.out.at, "\n"));
}

void print_told(enum tone tone, const char *text)
{
	if (tone == TELL_DONE || tone == TELL_UNCHANGED)
		put_mark(tone == TELL_DONE ? GOOD : PLAIN);
	if (tone == TELL_PROBLEM)
		note("%s", text);
	else if (tone == TELL_VERBATIM)
		say_output(PLAIN, 0, text);
	else
		say(PLAIN, "%s%s", tone == TELL_DETAIL ? "  " : "", text);
}

static void drop_repo(void *slot)
{
	bw_repo_free(*(bw_repo **)slot);
}

int target_open(struct install_target *t, const struct call *call)
{
	bw_repo **repo = scope_hold(call->s, sizeof(bw_repo *), drop_repo);
	bool user = option(call, "user"), shared = option(call, "shared"),
	     tracked = shared || option(call, "tracked");
	bw_error *err = NULL;

	if (user && tracked)
		return usage_error(call, "give --user or --%s, not both", shared ? "shared" : "tracked");
	if (bw_repo_open(repo, ".", user ? NULL : &err) && !user)
		return fail_with(err);
	*t = (struct install_target){ *repo, user, tracked, shared, print_told };
	return EXIT_OK;
}
