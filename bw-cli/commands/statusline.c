#include "command.h"
#include "questions.h"
#include "views/summary.h"

#include <bw/workflow.h>
#include <poll.h>
#include <unistd.h>

enum { LARGEST_INPUT = 1 << 20, TIMEOUT_MS = 500 };

/* What the host wrote, or NULL. A pipe that stays open and silent counts as no input. */
static json_t *read_payload(void)
{
	char *text = scope_alloc(command_scope, LARGEST_INPUT);
	struct pollfd input = { STDIN_FILENO, POLLIN };
	size_t len = 0;

	while (!isatty(STDIN_FILENO) && poll(&input, 1, TIMEOUT_MS) > 0) {
		ssize_t got = read(STDIN_FILENO, text + len, LARGEST_INPUT - len);

		if (got <= 0)
			break;
		len += (size_t)got;
	}
	json_t *payload = js_parse_foreign(command_scope, text, len);

	if (len && !json_is_object(payload) && !json_is_array(payload))
		note("the input is not JSON of at most 1 MiB, so this is about the working directory.");
	return payload;
}

/* Where the library fails, the line says less. */
static void put_work(bw_repo *repo)
{
	json_t *work = ASK(bw_task_resume, repo, NULL);
	json_t *tdd = text_is(work, "tdd.mode", "off") ? NULL : ASK(bw_tdd_status, repo);
	const json_t *active = member(work, "document");

	if (active)
		put(PLAIN, " · %s %lld/%lld%s%s", text_at(active, "name"), number_at(active, "doneCount"),
		    number_at(active, "taskCount"), member(active, "phase") ? " " : "",
		    text_at(active, "phase"));
	if (*latest_phase(tdd))
		put(phase_style(latest_phase(tdd)), " · TDD %s", latest_phase(tdd));
}

static void put_subagents(bw_repo *repo, const char *id)
{
	json_t *agents = ASK(bw_agents, repo);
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
	json_t *rules = parse_answer(bw_policy_json(policy));

	bw_policy_free(policy);
	return !text_is(rules, "source", "default");
}

static void put_state(bw_repo *repo, const json_t *payload)
{
	json_t *status = with_attestation(ASK(bw_repo_status, repo), repo);
	json_t *parts = status_summary(status);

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
	json_t *payload = read_payload();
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
