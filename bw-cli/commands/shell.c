#include "command.h"
#include "document.h"
#include "foreground.h"
#include "hosts/host.h"
#include "output.h"
#include "prefix.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/*
 * Runs the agent, and then closes the workspace's pane, which is $0. Ctrl-C is the agent's to handle.
 * $1 is not empty if this pane would vanish with the agent's last words.
 */
static const char attend[] =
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
static const struct host *usual_host(bw_repo *repo)
{
	AUTO(free_bw_text) char *json = NULL;
	json_auto_t *sessions = bw_repo_sessions(&json, repo, NULL) ? NULL : document(json);
	const struct host *only = NULL, *latest = NULL;
	size_t present = 0, newest = 0;

	for (const struct host *const *host = hosts; *host; host++) {
		if (!host_present(*host))
			continue;
		only = present++ ? NULL : *host;
		EACH_JSON(session, sessions)
			if (session_at >= newest && text_is(session, "host", (*host)->name))
				latest = *host, newest = session_at;
	}
	if (latest || only)
		return latest ? latest : only;
	AUTO(free_text) char *names = host_names();

	if (present)
		note("several agents are installed. Name one, as in `bw shell HOST`: %s.", names);
	else
		note("no coding agent is on PATH. Install one of: %s.", names);
	return NULL;
}

/* To tmux, a word that ends in a semicolon also ends the command. */
static char *tmux_word(const char *word)
{
	int len = (int)strlen(word);

	return len && word[len - 1] == ';' ? text_format("%.*s\\;", len - 1, word) : text_format("%s", word);
}

static char *plain_word(const char *word)
{
	return text_format("%s", word);
}

/* Become the program @words, followed by the agent's own arguments. Returns only if that fails. */
static int become(const char *const *words, const struct call *call, char *(*spell)(const char *word))
{
	size_t fixed = 0, count = 0;

	while (words[fixed])
		fixed++;
	char **argv = must(calloc(fixed + (size_t)call->arg_count + 1, sizeof(*argv)));

	for (; count < fixed; count++)
		argv[count] = spell(words[count]);
	for (int i = 1; i < call->arg_count; i++)
		argv[count++] = spell(call->args[i]);
	execvp(words[0], argv);
	int code = complain(EXIT_NO, "cannot run %s: %s", words[0], strerror(errno));

	while (count)
		free(argv[--count]);
	free(argv);
	return code;
}

/* The agent stays in this pane, and so keeps this shell's environment. */
static int split(const struct call *call, const char *self, const char *program)
{
	AUTO(free_text) char *bw = tmux_word(self);
	AUTO(foreground_release) struct foreground tmux = { .capture = true };

	/* With no -c, which would expand a # in the path, the pane starts in our working directory. */
	tmux.argv = (const char *[]){ "tmux",       "split-window", "-dhP", "-l", "42%", "-F",
		                      "#{pane_id}", "--",           bw,     "ui", NULL };
	if (foreground_run(&tmux))
		return complain(EXIT_NO,
		                "tmux could not open the workspace: %.*s\n"
		                "It takes tmux 3.1 or later, and room for a second pane.",
		                (int)strcspn(tmux.err, "\n"), tmux.err);
	tmux.out[strcspn(tmux.out, "\n")] = '\0';
	return become((const char *[]){ "/bin/sh", "-c", attend, tmux.out, option(call, "hold") ? "yes" : "",
	                                program, NULL },
	              call, plain_word);
}

int run_shell(const struct call *call)
{
	const struct host *host = call->arg_count ? host_named(call->args[0]) : usual_host(call->repo);

	if (!host)
		return call->arg_count ? EXIT_USAGE : EXIT_NO;
	AUTO(free_text) char *program = find_program(host->program);
	AUTO(free_text) char *tmux = find_program("tmux");
	AUTO(free_text) char *self = own_path();
	const char *server = getenv("TMUX");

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
	if (server && *server)
		return split(call, self, program);
	return become((const char *[]){ "tmux", "-u", "new-session", "--", self, "shell", "--hold",
	                                host->name, NULL },
	              call, tmux_word);
}
