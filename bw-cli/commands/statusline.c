#include "command.h"
#include "views/summary.h"

#include <bw/workflow.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_INPUT = 1 << 20, PATIENCE_MS = 500 };

/* What the host wrote, or NULL. A pipe that stays open and silent counts as no input. */
static json_t *read_payload(void)
{
	AUTO(free_text) char *text = must(malloc(LARGEST_INPUT));
	struct pollfd input = { STDIN_FILENO, POLLIN };
	size_t len = 0;

	while (!isatty(STDIN_FILENO) && poll(&input, 1, PATIENCE_MS) > 0) {
		ssize_t got = read(STDIN_FILENO, text + len, LARGEST_INPUT - len);

		if (got <= 0)
			break;
		len += (size_t)got;
	}
	size_t mark = len >= 3 && !memcmp(text, "\xef\xbb\xbf", 3) ? 3 : 0;

	bw_text_mend_json(text, len);
	json_t *payload = json_loadb(text + mark, len - mark, JSON_ALLOW_NUL, NULL);

	if (len && !payload)
		note("the input is not JSON of at most 1 MiB, so this is about the working directory.");
	return payload;
}

/* The library's answer, or NULL if it failed: the line then says less. */
static json_t *ask(int (*question)(char **json, bw_repo *repo, bw_error **err), bw_repo *repo)
{
	AUTO(free_bw_text) char *json = NULL;

	return question(&json, repo, NULL) ? NULL : document(json);
}

static int resume(char **json, bw_repo *repo, bw_error **err)
{
	return bw_task_resume(json, repo, NULL, err);
}

static void put_work(bw_repo *repo)
{
	json_auto_t *work = ask(resume, repo);
	json_auto_t *tdd = text_is(work, "tdd.mode", "off") ? NULL : ask(bw_tdd_status, repo);
	const json_t *active = member(work, "document");

	if (active)
		put(PLAIN, " · %s %zu/%zu", text_at(active, "name"), tasks_done(active),
		    json_array_size(member(active, "tasks")));
	if (*latest_phase(tdd))
		put(phase_style(latest_phase(tdd)), " · TDD %s", latest_phase(tdd));
}

static void put_subagents(bw_repo *repo, const char *id)
{
	json_auto_t *agents = ask(bw_agents, repo);
	size_t running = 0;

	EACH_JSON(session, member(agents, "sessions"))
		if (!*id || text_is(session, "id", id))
			running += count_where(member(session, "agents"), "state", "running");
	if (running)
		put(PLAIN, " · %zu subagent%s", running, plural((long long)running));
}

/* A setting for all of a person's projects must not start hashing those that do not use the gate. */
static bool is_gated(bw_repo *repo)
{
	bw_policy *policy;

	if (!access(bw_repo_state_dir(repo), F_OK) || bw_policy_open(&policy, repo, NULL))
		return true;
	json_auto_t *rules = document(bw_policy_json(policy));

	bw_policy_free(policy);
	return !text_is(rules, "source", "default");
}

static void put_state(bw_repo *repo, const json_t *payload)
{
	json_auto_t *status = ask(bw_repo_status, repo);
	json_auto_t *parts = status_summary(status);

	if (!status) {
		put(BAD, " %s cannot be read; run `bw status`", style_mark(BAD));
		return;
	}
	EACH_JSON(part, parts) {
		enum style style = (enum style)number_at(part, "style");

		put(style, "%s %s %s", part_at && style != FAINT ? " ·" : "", style_mark(style),
		    text_at(part, "text"));
	}
	put_work(repo);
	put_subagents(repo, text_at(payload, "session_id"));
}

int run_statusline(const struct call *call)
{
	json_auto_t *payload = read_payload();
	const char *dir =
	        text_at(payload, member(payload, "workspace.current_dir") ? "workspace.current_dir" : "cwd");
	bw_repo *repo;

	(void)call;
	put(STRONG, "bw");
	if (bw_repo_open(&repo, *dir ? dir : ".", NULL))
		put(FAINT, " · no repository");
	else if (!is_gated(repo))
		put(FAINT, " · no policy");
	else
		put_state(repo, payload);
	end_line();
	bw_repo_free(repo);
	return EXIT_OK;
}
