/*
 * The gate's one extension point. libbw-workflow is slow to load, so it is loaded only for an event that
 * needs it. It can tighten a verdict or add text, never loosen one.
 */
#include "base/extension.h"
#include "base/path.h"
#include "base/platform.h"
#include "gate/tool_call.h"

#include <dlfcn.h>

typedef int advise_fn(char **answer, const char *question, bw_error **err);

struct answer {
	const char *refusal;
	strs context, notices;
};
static const struct layout answer_layout =
        LAYOUT(answer, FIELD(answer, refusal, "refusal"), FIELD(answer, context, "context"),
               FIELD(answer, notices, "notices"));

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

bool extension_in_use(scope *s, const struct worktree *worktree)
{
	strs signs = strs_split(s, workflow_extension.signs, " ");

	return policy_has_section(worktree->policy, workflow_extension.policy_key) ||
	       FIND(sign, signs, path_exists(path_join(s, worktree->repo->root, sign)));
}

bool extension_specs_alone(scope *s, const struct worktree *worktree, const char *from, const char *to)
{
	strs inert = strs_split(s, workflow_extension.inert, " "), changed = { 0 };

	return from && extension_in_use(s, worktree) &&
	       snapshot_changes(&changed, s, worktree->repo, from, to) && changed.len &&
	       !FIND(path, changed, !path_matches_any(path, &inert));
}

bool extension_owns_agent(const struct gate *g)
{
	return workflow_extension.owns_agent(g->event.agent_type);
}

#ifdef BW_SELF_CONTAINED
advise_fn bw_workflow_advise;

static advise_fn *load(scope *s)
{
	(void)s;
	return bw_workflow_advise;
}
#else
/* Only from beside this library, so that the two are always of one release. It stays loaded. */
static advise_fn *load(scope *s)
{
	static const char anchor;
	Dl_info own;

	if (!dladdr(&anchor, &own) || !own.dli_fname)
		return NULL;
	void *library = dlopen(path_join(s, path_parent(s, own.dli_fname),
	                                 str_fmt(s, PLATFORM_LIBRARY("%s", "0"), workflow_extension.library)),
	                       RTLD_LAZY);

	return library ? (advise_fn *)dlsym(library, workflow_extension.entry) : NULL;
}
#endif

static bool has_mail(const struct gate *g)
{
	bw_event_type type = g->event.type;
	bool heard = type == BW_EVENT_PROMPT || type == BW_EVENT_AFTER_TOOL || type == BW_EVENT_SESSION_START;
	const char *inbox = heard && g->who.session && !g->who.agent
	                            ? workflow_extension.inbox(g->s, g->who.session)
	                            : NULL;

	return inbox && path_exists(inbox);
}

const char *extension_ask(struct gate *g, const struct worktree *worktree, bool needed, const json_t *details)
{
	static const char *const events[] = { "",           "session-start", "prompt",      "before-tool",
		                              "after-tool", "stop",          "agent-start", "agent-stop",
		                              "session-end" };
	scope *s = g->s;

	if (!needed && !has_mail(g))
		return NULL;
	struct reply *reply = scope_hold(s, sizeof(*reply), drop_reply);
	json_t *question = js_copy(s, details);
	advise_fn *advise = load(s);

	js_set(s, question, "event:s root:s host:s session:s agent:s agentType:s source:s pid:I",
	       events[g->event.type], worktree->repo->root, g->who.host, g->who.session, g->who.agent,
	       g->event.agent_type, g->event.source, (int64_t)g->event.pid);
	if (!advise)
		return "libbw-workflow, which has to judge this, cannot be loaded. Ask the person to install "
		       "bw again";
	if (advise(&reply->text, js_dump(s, question), &reply->error) < 0)
		return str_fmt(s, "this could not be judged: %s", bw_error_message(reply->error));

	const json_t *json = js_parse(s, reply->text, strlen(reply->text), 0, NULL);
	const struct answer *answer = model_read(s, &answer_layout, json);

	if (!json)
		scope_out_of_memory(s);
	strs_add_all(s, &g->context, answer->context.at);
	strs_add_all(s, &g->notices, answer->notices.at);
	return answer->refusal;
}

/* These change the worktree or its history without naming a file. */
static bool reshapes_worktree(const struct gate *g, const struct tool_call *c)
{
	static const struct command_spec git = {
		"git",
		"commit|reset|checkout|switch|stash|clean|apply|merge|rebase|pull|cherry-pick|revert|am",
		.noop_options = "--dry-run --check --stat"
	};
	struct args args;

	return FIND(step, c->line.steps,
	            args_match(&args, g->s, &git, step->program, step->words, ARGS_ALL) &&
	                    !args_is_noop(&args, &git) && (step->may_write || str_eq(args.verb, "commit")) &&
	                    (!step->place.dir || path_inside(path_real(g->s, call_dir(g, step->place.dir)),
	                                                     g->home->repo->root)));
}

/* Some hosts name an agent's type only when it starts. */
static void recall_type(struct gate *g)
{
	if (g->event.agent_type || !path_exists(g->home->repo->state_dir) || worktree_read(g->s, g->home) < 0)
		return;
	const struct subagent *agent = state_subagent(g->home->ledger->state, &g->who);

	g->event.agent_type = agent ? agent->type : NULL;
}

const char *extension_limit_agent(struct gate *g, const struct tool_call *c)
{
	scope *s = g->s;

	if (!g->who.agent && !g->event.agent_type)
		return NULL;
	bool reshaping = reshapes_worktree(g, c), other_tool = g->event.tool == BW_TOOL_OTHER;
	json_t *commands = js_array(s);
	strs kinds = { 0 };

	EACH_OF(step, c->line.steps)
		if (step->own_command.len)
			js_add(s, commands, js_list(s, &step->own_command));
	if (!c->written.len && !c->actions.len && !json_array_size(commands) && !other_tool && !reshaping)
		return NULL;
	recall_type(g);
	if (!extension_owns_agent(g))
		return NULL;
	EACH(proposed, c->actions)
		PUSH(s, kinds, proposed->words->kind);
	return extension_ask(g, g->home, true,
	                     js_object(s, "paths:l actions:l edit:b commands:o tool:S input:S reshapes:b",
	                               &c->written, &kinds, g->event.tool == BW_TOOL_EDIT, commands,
	                               other_tool ? c->text : NULL, other_tool ? g->event.input : NULL,
	                               reshaping));
}
