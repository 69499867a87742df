#include "base/child.h"
#include "base/clock.h"
#include "document.h"
#include "hosts.h"
#include "output.h"
#include "prefix.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/*
 * Runs the agent, and then closes the workspace's pane, which is $0. Ctrl-C is the agent's to handle.
 * $1 is not empty if this pane would vanish with the agent's last words.
 */
static const char agent_script[] =
        "hold=$1; shift\n"
        "trap : INT QUIT\n"
        "trap exit HUP TERM\n"
        "trap 'tmux kill-pane -t \"$0\" 2>/dev/null' EXIT\n"
        "\"$@\"\n"
        "code=$?\n"
        "if [ $code != 0 ] && [ -n \"$hold\" ]; then\n"
        "	printf '\\nbw: %s exited with %s. Press Enter to close. ' \"$1\" $code; read -r line\n"
        "fi\n"
        "exit $code\n";

/* Of the hosts on PATH: the one that worked here last, or the only one. Reports why there is none. */
static const struct host *usual_host(scope *s, bw_repo *repo)
{
	const json_t *sessions = ASK(bw_repo_sessions, repo);
	const struct host *only = NULL, *latest = NULL;
	size_t present = 0, newest = 0;

	for (const struct host *const *host = hosts; *host; host++) {
		if (!find_program(s, (*host)->program))
			continue;
		only = present++ ? NULL : *host;
		EACH_JSON(session, sessions)
			if (session_at >= newest && text_is(session, "host", (*host)->name))
				latest = *host, newest = session_at;
	}
	if (latest || only)
		return latest ? latest : only;
	const char *names = host_names(s);

	if (present)
		note("several agents are installed. Name one, as in `bw shell HOST`: %s.", names);
	else
		note("no coding agent is on PATH. Install one of: %s.", names);
	return NULL;
}

/* To tmux, a word that ends in a semicolon also ends the command. */
static const char *tmux_word(scope *s, const char *word)
{
	return str_ends(word, ";") ? str_fmt(s, "%.*s\\;", (int)strlen(word) - 1, word) : word;
}

/* Become the program @words, followed by the agent's own arguments. Returns only if that fails. */
static int exec_with_agent_args(const struct call *call, const char *const *words)
{
	strs argv = { 0 };

	strs_add_all(call->s, &argv, words);
	strs_add_all(call->s, &argv, call->args + (call->arg_count > 0));
	EACH(word, argv)
		*word = str_eq(words[0], "tmux") ? tmux_word(call->s, *word) : *word;
	execvp(words[0], (char *const *)argv.at);
	return complain(EXIT_NO, "cannot run %s: %s", words[0], strerror(errno));
}

/* Some hosts take the prelude only from the person who starts them. Adds the options that go with that. */
static void opt_in(scope *s, const struct host *host, strs *command)
{
	json_t *variables = prelude_variables(s, false), *value;
	const char *name;

	if (!installer_of(host)->opt_in)
		return;
	json_object_foreach(variables, name, value)
		setenv(name, json_string_value(value), 1);
	strs_add_all(s, command, installer_of(host)->opt_in);
}

/* The agent stays in this pane, and so keeps this shell's environment. */
static int split_pane(const struct call *call, const char *self, const struct host *host, const char *program)
{
	scope *s = call->s;
	/* With no -c, which would expand a # in the path, the pane starts in our working directory. */
	struct child tmux = { LIST("tmux", "split-window", "-dhP", "-l", "42%", "-F", "#{pane_id}", "--",
		                   tmux_word(s, self), "ui"),
		              .timeout_ms = MINUTE };
	int code = child_run(s, &tmux);

	if (code || tmux.status)
		return complain(EXIT_NO,
		                "tmux could not open the workspace: %s\n"
		                "It takes tmux 3.1 or later, and room for a second pane.",
		                code ? s->message : child_complaint(s, &tmux));
	strs command = { 0 };

	strs_add_all(s, &command,
	             LIST("/bin/sh", "-c", agent_script, str_trim(s, tmux.out.at),
	                  option(call, "hold") ? "yes" : "", program));
	opt_in(s, host, &command);
	return exec_with_agent_args(call, command.at);
}

int run_shell(const struct call *call)
{
	const struct host *host =
	        call->arg_count ? host_named(call->s, call->args[0]) : usual_host(call->s, call->repo);

	if (!host)
		return call->arg_count ? EXIT_USAGE : EXIT_NO;
	const char *program = find_program(call->s, host->program);
	const char *tmux = find_program(call->s, "tmux");
	const char *self = own_path();

	if (!program)
		return complain(EXIT_NO, "%s is not installed: PATH has no `%s`.", host->title,
		                host->program);
	if (!tmux)
		return complain(EXIT_NO,
		                "tmux is not installed. Install it, or run `%s` here and "
		                "`bw ui` in a second terminal.",
		                host->program);
	if (!self)
		return EXIT_NO;
	if (!is_terminal(stdout) || !isatty(STDIN_FILENO))
		return complain(EXIT_NO, "`bw shell` needs a terminal.");
	if (*str_or(getenv("TMUX"), ""))
		return split_pane(call, self, host, program);
	return exec_with_agent_args(
	        call, LIST("tmux", "-u", "new-session", "--", self, "shell", "--hold", host->name));
}
