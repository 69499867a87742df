#include "model/session.h"

#include "model/point.h"

#define OF_SESSION (ALWAYS & ~(IN(NONE) | IN(ASK_GRANTED)))

const struct layout actor_layout =
        LAYOUT(actor, FIELD(actor, host, "host", OF_SESSION), FIELD(actor, session, "session", OF_SESSION),
               FIELD(actor, agent, "agent"), FIELD_AS(NAME, actor, worktree, "worktree"));

const struct layout run_counts_layout =
        LAYOUT(run_counts, FIELD(run_counts, kind, "kind"), FIELD(run_counts, runs, "runs", ALWAYS),
               FIELD(run_counts, trees, "trees", ALWAYS), FIELD(run_counts, failing, "failing", ALWAYS),
               FIELD(run_counts, content, "content"));

const struct layout subagent_layout = LAYOUT(
        subagent, FIELD_AS(PART, subagent, who, "", .of = &actor_layout), FIELD(subagent, type, "agentType"),
        FIELD(subagent, model, "model"), FIELD(subagent, effort, "effort"),
        FIELD(subagent, hand_off, "handOff"), FIELD(subagent, result, "result"),
        FIELD(subagent, outcome, "outcome"), FIELD(subagent, tokens, "tokens"), FIELD(subagent, tree, "tree"),
        FIELD(subagent, at, "at", DERIVED), FIELD(subagent, ended, "ended", DERIVED),
        FIELD(subagent, end_tree, "endTree", DERIVED), FIELD(subagent, orphaned, "orphaned", DERIVED));

const char *const writer_names[] = { "nothing", "subagent", "itself", NULL };

const struct layout session_layout = LAYOUT(
        session, FIELD_AS(PART, session, who, "", .of = &actor_layout),
        FIELD(session, source, "source", ALWAYS), FIELD(session, model, "model"),
        FIELD(session, transcript, "transcriptPath"), FIELD(session, policy_digest, "policyDigest", ALWAYS),
        FIELD(session, tree, "tree", ALWAYS), FIELD(session, hidden, "hidden"),
        FIELD(session, complete_tree, "completeTree"), FIELD(session, head, "head", ALWAYS),
        FIELD(session, pid, "pid", ALWAYS), FIELD(session, process, "process", ALWAYS),
        FIELD(session, prelude, "prelude"), FIELD(session, watched_programs, "watchedPrograms", DERIVED),
        FIELD(session, at, "at", DERIVED), FIELD(session, ended, "ended", DERIVED),
        FIELD(session, effort, "effort", DERIVED), FIELD(session, last_tree, "lastTree", DERIVED),
        FIELD(session, told_policy, "toldPolicy", DERIVED),
        FIELD_AS(ENUM, session, writer, "writer", DERIVED, writer_names),
        FIELD(session, saw_policy, "sawPolicy", DERIVED), FIELD(session, sent_back, "sentBack", DERIVED),
        FIELD(session, tokens, "tokens", DERIVED), FIELD(session, send_backs, "sendBacks", DERIVED),
        FIELD(session, last_complete_tree, "lastCompleteTree", DERIVED),
        FIELD(session, turn_effects, "turnEffects", DERIVED),
        FIELD(session, turn_notes, "turnNotes", DERIVED),
        FIELD_AS(LIST, session, turn_losses, "turnLosses", DERIVED, &loss_layout),
        FIELD(session, sent_back_for, "sentBackFor", DERIVED),
        FIELD_AS(LIST, session, counts, "counts", DERIVED, &run_counts_layout),
        FIELD_AS(LIST, session, agents, "agents", DERIVED, &subagent_layout));

static const struct layout changed_file_layout =
        LAYOUT(changed_file, FIELD(changed_file, path, "path"), FIELD(changed_file, added, "added", ALWAYS),
               FIELD(changed_file, removed, "removed", ALWAYS), FIELD(changed_file, from, "oldPath"));
const struct layout changed_files_layout =
        LAYOUT(changed_files, FIELD(changed_files, count, "count", ALWAYS),
               FIELD(changed_files, added, "added", ALWAYS), FIELD(changed_files, removed, "removed", ALWAYS),
               FIELD_AS(LIST, changed_files, list, "list", ALWAYS, &changed_file_layout),
               FIELD(changed_files, checked_out, "checkedOut"));

const struct layout turn_layout = LAYOUT(
        turn, FIELD_AS(PART, turn, who, "", .of = &actor_layout), FIELD(turn, at, "at", DERIVED),
        FIELD(turn, tree, "tree"), FIELD(turn, content, "content"), FIELD(turn, told_policy, "toldPolicy"),
        FIELD(turn, model, "model"), FIELD(turn, effort, "effort"), FIELD(turn, reason, "reason"),
        FIELD(turn, tokens, "tokens"), FIELD(turn, missing, "missing", IN(SENT_BACK)),
        FIELD(turn, caveats, "caveats"), FIELD(turn, complete_tree, "completeTree"),
        FIELD_AS(ONE, turn, files, "files", .of = &changed_files_layout));

const struct layout refusal_layout = LAYOUT(
        refusal, FIELD_AS(PART, refusal, who, "", .of = &actor_layout), FIELD(refusal, decision, "decision"),
        FIELD(refusal, reason, "reason"), FIELD(refusal, tool, "tool", ALWAYS),
        FIELD(refusal, command, "command", ALWAYS), FIELD(refusal, path, "target", ALWAYS));

const struct layout ask_layout =
        LAYOUT(ask, FIELD_AS(PART, ask, who, "", .of = &actor_layout), FIELD(ask, id, "id"),
               FIELD(ask, key, "key"), FIELD(ask, command, "command"), FIELD(ask, reason, "reason"),
               FIELD(ask, at, "at", DERIVED), FIELD(ask, granted, "granted", DERIVED));

bool same_session(const struct actor *a, const struct actor *b)
{
	return str_eq(a->host, b->host) && str_eq(a->session, b->session);
}

bool session_has_news(const struct session *session)
{
	return session->turn_effects.len || session->turn_notes.len || session->turn_losses.len;
}
