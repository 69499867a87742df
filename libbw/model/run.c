#include "model/run.h"

#include "base/canonical.h"
#include "base/hash.h"

const char *const exclusion_names[] = { "",          "inexact", "directory",   "nested",     "background",
	                                "exit-code", "writers", "interrupted", "companions", "unwatched",
	                                "no-tests",  "other",   NULL };
const char *const evidence_status_names[] = { "missing",      "stale", "failed", "unstable",
	                                      "unattributed", "fresh", NULL };

static const struct layout selection_layout =
        LAYOUT(selection, FIELD(selection, tool, "tool"), FIELD(selection, dir, "dir", ALWAYS),
               FIELD(selection, args, "args", ALWAYS));

static const struct layout tests_layout =
        LAYOUT(test_summary, FIELD(test_summary, runner, "runner"),
               FIELD(test_summary, passed, "passed", ALWAYS), FIELD(test_summary, failed, "failed", ALWAYS),
               FIELD(test_summary, skipped, "skipped", ALWAYS), FIELD(test_summary, deselected, "deselected"),
               FIELD_AS(LIST, test_summary, failures, "failures", ALWAYS, &test_name_layout));

const struct layout check_run_layout = LAYOUT(
        check_run, FIELD_AS(PART, check_run, who, "", .of = &actor_layout), FIELD(check_run, kind, "kind"),
        FIELD(check_run, definition, "definition"), FIELD(check_run, tool_use_id, "toolUseId"),
        FIELD(check_run, head, "head", IN(CHECK_RUN)),
        FIELD(check_run, output_digest, "outputDigest", IN(CHECK_RUN)), FIELD(check_run, command, "command"),
        FIELD(check_run, rerun, "rerun"), FIELD_AS(PART, check_run, selection, "", .of = &selection_layout),
        FIELD(check_run, own_command, "whole"), FIELD_AS(TEXTS_OR_NULL, check_run, scoped, "scope", ALWAYS),
        FIELD(check_run, before.tree, "treeBefore", ALWAYS),
        FIELD(check_run, before.scoped_ids, "scopeBefore", ALWAYS),
        FIELD(check_run, before.hidden, "hiddenBefore"), FIELD(check_run, after.tree, "treeAfter"),
        FIELD(check_run, after.scoped_ids, "scopeAfter", IN(CHECK_RUN)),
        FIELD(check_run, after.hidden, "hiddenAfter"), FIELD(check_run, exit_code, "exitCode", IN(CHECK_RUN)),
        FIELD_AS(UNLESS, check_run, discounted, "attributed"),
        FIELD_AS(ENUM, check_run, excluded, "excluded", .of = exclusion_names, EXCLUDED_OTHER),
        FIELD(check_run, advice, "advice"), FIELD(check_run, blamed, "blamed"),
        FIELD(check_run, at, "at", DERIVED), FIELD(check_run, coverage.partial, "partial"),
        FIELD(check_run, coverage.steps, "steps"), FIELD(check_run, coverage.needed, "stepsNeeded"),
        FIELD(check_run, coverage.after, "afterSteps"),
        FIELD_AS(ONE, check_run, tests, "tests", .of = &tests_layout),
        FIELD_AS(ONE, check_run, baseline, "baseline", .of = &baseline_layout),
        FIELD_AS(LIST, check_run, caveats, "caveats", .of = &caveat_layout),
        FIELD(check_run, wrapped, "wrapped"), FIELD(check_run, watched, "watched"),
        FIELD(check_run, undisturbed, "undisturbed"), FIELD(check_run, seen, "seen", DERIVED),
        FIELD(check_run, seen_failing, "seenFailing", DERIVED), FIELD(check_run, no_summary, "noSummary"));

const struct layout open_call_layout = LAYOUT(
        open_call, FIELD_AS(PART, open_call, who, "", .of = &actor_layout), FIELD(open_call, key, "call"),
        FIELD(open_call, digest, "digest"), FIELD(open_call, tool_use_id, "toolUseId", ALWAYS),
        FIELD(open_call, recall_key, "recallKey"), FIELD(open_call, transcript, "transcriptPath"),
        FIELD(open_call, asked, "asked"), FIELD(open_call, actions, "actions", IN(CALL_BEGUN)),
        FIELD_AS(LIST, open_call, runs, "runs", IN(CALL_BEGUN), &check_run_layout),
        FIELD(open_call, elsewhere, "elsewhere"), FIELD(open_call, unrecorded, "unrecorded"),
        FIELD(open_call, approved, "approved"));

static const struct layout failure_layout =
        LAYOUT(failure, FIELD_AS(PART, failure, selection, "", .of = &selection_layout),
               FIELD(failure, where, "where"), FIELD(failure, started, "started"));

const struct layout check_history_layout = LAYOUT(
        check_history, FIELD_AS(NAME, check_history, worktree, "worktree"),
        FIELD(check_history, kind, "kind"), FIELD(check_history, content, "content"),
        FIELD(check_history, definition, "definition"), FIELD(check_history, counted, "counted"),
        FIELD(check_history, pass, "pass"),
        FIELD_AS(LIST, check_history, failures, "failures", .of = &failure_layout),
        FIELD(check_history, steps_passed, "stepsPassed"), FIELD(check_history, whole_tests, "wholeTests"),
        FIELD(check_history, narrowed, "narrowed"), FIELD(check_history, other, "other"),
        FIELD_AS(ENUM, check_history, other_status, "otherStatus", .of = evidence_status_names));

const char *content_name(scope *s, struct content content)
{
	return hash_name(
	        s, LIST(content.scoped_ids ? canonical(s, content.scoped_ids) : str_or(content.tree, ""),
	                content.hidden));
}
