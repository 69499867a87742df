/*
 * The gate's one extension point. libbw-workflow is slow to load, so it is loaded only for an event that
 * needs it. It can tighten a verdict or add text, never loosen one.
 */
#include "base/extension.h"
#include "base/path.h"
#include "base/platform.h"
#include "gate/reading.h"

#include <dlfcn.h>
#include <stdlib.h>

typedef int advise_fn(char **answer, const char *question, bw_error **err);

struct reply {
	char *text;
	bw_error *error;
};

static void drop_reply(void *held)
{
	struct reply *reply = held;

	bw_free(reply->text);
	bw_error_free(reply->error);
}

bool workflow_in_use(scope *s, const struct site *site)
{
	return js_get(site->policy->doc, "tdd") || path_exists(path_join(s, site->repo->root, "odd/tasks")) ||
	       path_exists(path_join(s, site->repo->root, "openspec/config.yaml"));
}

bool workflow_owns_agent(const struct gate *g)
{
	return workflow_extension.owns_agent(g->event.agent_type);
}

/* Only from beside this library, so that the two are always of one release. It stays loaded. */
static advise_fn *load(scope *s)
{
	static const char anchor;
	Dl_info own;

	if (!dladdr(&anchor, &own) || !own.dli_fname)
		return NULL;
	void *library = dlopen(
	        path_join(s, path_parent(s, own.dli_fname), PLATFORM_LIBRARY("bw-workflow", "0")), RTLD_LAZY);

	return library ? (advise_fn *)dlsym(library, "bw_workflow_advise") : NULL;
}

static bool has_mail(const struct gate *g)
{
	bw_event_type type = g->event.type;
	bool heard = type == BW_EVENT_PROMPT || type == BW_EVENT_AFTER_TOOL || type == BW_EVENT_SESSION_START;
	const char *inbox =
	        heard && g->who.session && !g->who.agent ? workflow_extension.inbox(g->s, g->who.session) : NULL;

	return inbox && path_exists(inbox);
}

struct advice workflow_advise(struct gate *g, const struct site *site, bool needed, const json_t *details)
{
	static const char *const events[] = { "",           "session-start", "prompt",      "before-tool",
		                              "after-tool", "stop",          "agent-start", "agent-stop",
		                              "session-end" };
	scope *s = g->s;

	if (!needed && !has_mail(g))
		return (struct advice){ BW_ALLOW };
	struct reply *reply = scope_hold(s, sizeof(*reply), drop_reply);
	json_t *question = js_copy(s, details);
	advise_fn *advise = load(s);

	js_set(s, question, "event:s root:s host:s session:s agent:s agentType:s source:s pid:I",
	       events[g->event.type], site->repo->root, g->who.host, g->who.session, g->who.agent,
	       g->event.agent_type, g->event.source, (int64_t)g->event.pid);
	if (!advise)
		return (struct advice){
			BW_DENY,
			"libbw-workflow, which has to judge this, cannot be loaded. Ask the person to "
			"install bw again"
		};
	if (advise(&reply->text, js_dump(s, question), &reply->error) < 0)
		return (struct advice){ BW_DENY, str_fmt(s, "this could not be judged: %s",
			                                 bw_error_message(reply->error)) };

	const json_t *answer = js_parse(s, reply->text, strlen(reply->text), 0, NULL);

	strs_add_all(s, &g->context, js_strs(s, js_get(answer, "context")).at);
	strs_add_all(s, &g->notices, js_strs(s, js_get(answer, "notices")).at);
	if (!answer)
		scope_out_of_memory(s);
	return (struct advice){ js_str(answer, "refusal") ? BW_DENY : BW_ALLOW, js_str(answer, "refusal") };
}

static bool submits_anothers_lens(const struct gate *g, const struct step *step)
{
	static const struct command_spec lens = { "bw", "review lens", "-C --directory --file" };
	struct args args;

	return args_match(&args, g->s, &lens, step->program, step->words, ARGS_ALL) &&
	       args.operands.len > 1 &&
	       !str_ends(g->event.agent_type,
	                 str_fmt(g->s, "review-%s", str_lower(g->s, args.operands.at[1].text)));
}

/* Decisions stay with the parent: an agent that could change the task could widen its own scope. */
static bool steers(const struct gate *g, const call *c)
{
	static const struct command_spec specs[] = {
		{ "bw", "task new|add|change|done", "-C --directory" },
		{ "bw", "profile new|set|use|delete", "-C --directory" },
		{ "bw", "review start|finish|abandon", "-C --directory" },
		{ "bw", "sdd new|archive", "-C --directory" },
		{ "bw", "tdd exempt", "-C --directory" },
	};
	struct args args;

	if (g->event.tool == BW_TOOL_OTHER &&
	    str_among(str_after(strstr(c->text, "_bw__"), "_bw__"),
	              "task_new task_add task_change task_done review_start review_finish review_abandon"))
		return true;
	EACH(step, c->line.steps) {
		EACH_ROW(spec, specs)
			if (args_match(&args, g->s, spec, (*step)->program, (*step)->words, ARGS_ALL))
				return true;
		if (submits_anothers_lens(g, *step))
			return true;
	}
	return false;
}

/* These change the worktree or its history without naming a file. */
static bool reshapes(const struct gate *g, const call *c)
{
	static const struct command_spec git = {
		"git",
		"commit|reset|checkout|switch|stash|clean|apply|merge|rebase|pull|cherry-pick|revert|am",
		.noop_options = "--dry-run --check --stat"
	};
	struct args args;

	EACH(each, c->line.steps) {
		const struct step *step = *each;

		if (args_match(&args, g->s, &git, step->program, step->words, ARGS_ALL) &&
		    !args_is_noop(&args, &git) && (step->may_write || str_eq(args.verb, "commit")) &&
		    (!step->place.dir ||
		     path_inside(path_real(g->s, call_dir(g, step->place.dir)), g->home->repo->root)))
			return true;
	}
	return false;
}

/* Some hosts name an agent's type only when it starts. */
static void recall_type(struct gate *g)
{
	if (g->event.agent_type || !path_exists(g->home->repo->state_dir) || site_read(g->s, g->home) < 0)
		return;
	const json_t *session = state_session(g->home->ledger->state, g->who.host, g->who.session, NULL);
	const char *type = js_str(state_find(session, "agents", "agent", g->who.agent), "agentType");

	g->event.agent_type = type ? str_copy(g->s, type) : NULL;
}

struct advice workflow_limit_agent(struct gate *g, const call *c)
{
	bool subagent = g->who.agent || g->event.agent_type;
	bool steering = subagent && steers(g, c), reshaping = subagent && reshapes(g, c);
	strs kinds = { 0 };

	if (!c->written.len && !c->deeds.len && !steering && !reshaping)
		return (struct advice){ BW_ALLOW };
	if (g->who.agent)
		recall_type(g);
	if (!workflow_owns_agent(g))
		return (struct advice){ BW_ALLOW };
	EACH(deed, c->deeds)
		PUSH(g->s, kinds, deed->action->kind);
	/* Whether a lens is its own can be told only now that its type is known. */
	return workflow_advise(g, g->home, true,
	                       js_object(g->s, "paths:l actions:l edit:b steers:b reshapes:b", &c->written,
	                                 &kinds, g->event.tool == BW_TOOL_EDIT, steering && steers(g, c),
	                                 reshaping));
}
