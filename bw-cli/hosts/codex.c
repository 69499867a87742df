/* Codex CLI: hooks.json, which it runs only in a trusted project and after the person's review. */
#include "carry/job.h"
#include "doctor/findings.h"
#include "document.h"
#include "foreground.h"
#include "hosts/settings.h"
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REVIEW "Start `codex` here, trust the project, and approve bw's hooks when it asks or in /hooks."

enum { SERVER_TIMEOUT_MS = 20000, LONGEST_ANSWER = 4 << 20 };

struct exchange {
	FILE *output;
	int input; /* The server stops as soon as this is closed, answered or not. */
	json_t *answer;
};

static void look_for_answer(void *arg)
{
	struct exchange *exchange = arg;
	AUTO(free_text) char *text = must(calloc(LONGEST_ANSWER + 1, 1));

	if (exchange->answer || pread(fileno(exchange->output), text, LONGEST_ANSWER, 0) < 0)
		return;
	for (const char *line = text, *end; !exchange->answer && (end = strchr(line, '\n')); line = end + 1) {
		json_auto_t *message = json_loadb(line, (size_t)(end - line), 0, NULL);

		if (text_is(message, "id", "list"))
			exchange->answer = json_incref(message);
	}
	if (exchange->answer)
		close(exchange->input);
}

/* The hooks that Codex has for @dir, each with its state of review. NULL if it does not say. */
static json_t *list_hooks(const char *dir)
{
	static const char requests[] = "{\"id\":1,\"method\":\"initialize\",\"params\":{\"clientInfo\":{"
	                               "\"name\":\"bw\",\"version\":\"1\"}}}\n"
	                               "{\"method\":\"initialized\"}\n"
	                               "{\"id\":\"list\",\"method\":\"hooks/list\",\"params\":{}}\n";
	int ends[2];

	if (pipe(ends))
		return NULL;

	struct exchange exchange = { tmpfile(), ends[1] };
	AUTO(free_text) char *descriptor = text_format("/dev/fd/%d", ends[0]);
	struct foreground server = { .dir = dir, .log = exchange.output, .timeout_ms = SERVER_TIMEOUT_MS };

	server.argv = (const char *[]){ "/bin/sh", "-c", "exec codex app-server <\"$0\"", descriptor, NULL };
	server.tick = look_for_answer;
	server.tick_arg = &exchange;
	if (exchange.output && !fcntl(ends[1], F_SETFD, FD_CLOEXEC) && dprintf(ends[1], "%s", requests) > 0) {
		foreground_run(&server);
		look_for_answer(&exchange);
	}
	close(ends[0]);
	if (!exchange.answer)
		close(ends[1]);
	if (exchange.output)
		fclose(exchange.output);

	json_auto_t *answer = exchange.answer;

	return json_incref(member(json_array_get(member(answer, "result.data"), 0), "hooks"));
}

static void obstacles(const struct host *host, const struct site *site, json_t *findings)
{
	json_auto_t *hooks = list_hooks(site->repo ? bw_repo_root(site->repo) : NULL);
	int ours = 0, idle = 0;

	EACH_JSON(hook, hooks) {
		if (!names_our_hook(host, text_at(hook, "command")))
			continue;
		ours++;
		idle += !true_at(hook, "enabled") ||
		        !(text_is(hook, "trustStatus", "trusted") || text_is(hook, "trustStatus", "managed"));
	}
	if (!hooks)
		found(findings, WARNING, host->name, REVIEW,
		      "`codex app-server` did not say whether the hooks are reviewed. Codex skips those that "
		      "are not.");
	else if (!ours)
		found(findings, FAILURE, host->name, REVIEW,
		      "Codex does not load bw's hooks here: the project is not trusted, or features.hooks is "
		      "off.");
	else if (idle)
		found(findings, FAILURE, host->name, REVIEW,
		      "%d of bw's %d hooks are not reviewed or are switched off. `codex exec` skips them "
		      "silently.",
		      idle, ours);
}

/* A linked worktree gets the main worktree's hooks, but only if it has a folder of settings itself. */
static int install(const struct host *host, const struct site *site)
{
	int code = files_install(host, site);

	if (code || site->user)
		return code;

	AUTO(free_text) char *folder = text_format("%s/%s", bw_repo_root(site->repo), host->folder);

	if (mkdir(folder, 0777) && errno != EEXIST)
		return complain(EXIT_NO, "cannot make %s: %s", folder, strerror(errno));
	return EXIT_OK;
}

const struct host codex_host = {
	.name = "codex",
	.title = "Codex",
	.program = "codex",
	.hook = "bw-hook-codex",
	.oldest = "0.169.0",
	.update = "codex update",
	.before_tool = "PreToolUse",
	.shell_tool = "Bash",
	.folder = ".codex",
	.user_folder = ".codex",
	.user_variable = "CODEX_HOME",
	.reads_main_worktree = true,
	.only_for_hooks = true,
	.files = (const struct host_file[]){ { "hooks.json", FILE_SETTINGS }, { 0 } },
	.install = install,
	.uninstall = files_uninstall,
	.examine = files_examine,
	.registered = files_registered,
	.carry = carry_codex,
	.obstacles = obstacles,
};
