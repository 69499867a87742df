"""Payloads and transcripts that Claude Code 2.1.328 really wrote, replayed through the hook."""
import json
import unittest
from pathlib import Path

from harness import POLICY, Agent, Answer, Story, policy

CAPTURES = Path(__file__).resolve().parent.parent / "data/payloads/claude-code"


def captured(name):
    return [json.loads(line) for line in (CAPTURES / f"{name}.jsonl").read_text("utf-8").splitlines()]


def ending(name, call):
    """The event that reported a captured call's end, and the fields of it that say how it went."""
    event = next(p for p in captured(name)
                 if p.get("tool_use_id") == call and p["hook_event_name"].startswith("PostToolUse"))
    fields = {key: event[key] for key in ("tool_response", "error", "is_interrupt") if key in event}
    return event["hook_event_name"], fields


def notice(call, status, summary):
    return (f"<task-notification>\n<task-id>b1</task-id>\n<tool-use-id>{call}</tool-use-id>\n"
            f"<status>{status}</status>\n<summary>{summary}</summary>\n</task-notification>")


def write_records(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.writelines(json.dumps(record, separators=(",", ":")) + "\n" for record in records)


class Replay(Story):
    def replay(self, repo, name):
        """Sends a whole captured session, moved into `repo`. Returns each payload with its answer."""
        text = (CAPTURES / f"{name}.jsonl").read_text("utf-8").replace("/home/dev/project", str(repo.dir))
        answers = []
        for line in text.replace("/home/dev", str(repo.home)).splitlines():
            payload = json.loads(line)
            done = repo.bw("hook", "claude-code", stdin=line + "\n")
            self.assertEqual(done.stderr, "", payload)
            answers.append((payload, Answer.parse(payload["hook_event_name"], done)))
        return answers

    def refusals(self, repo, name):
        return [payload["tool_use_id"] for payload, answer in self.replay(repo, name) if answer.reason]

    def test_every_session_replays_into_a_sound_ledger_and_is_silent_outside_a_repository(self):
        def check(name):
            repo = self.repo(policy(opaque="allow"))
            self.replay(repo, name)
            self.assertTrue(repo.records("session.started"))
            self.assertExit(repo.bw("verify"), 0)
            for _, answer in self.replay(self.scratch(), name):
                self.assertSilent(answer)
        self.each([file.stem for file in CAPTURES.glob("*.jsonl") if "transcript" not in file.stem], check)

    def test_a_push_is_seen_through_bash_and_through_monitor(self):
        def check(name):
            repo = self.repo(policy(rules={"git-push": "deny"}, opaque="allow"))
            self.assertEqual(self.refusals(repo, name), ["toolu_01"])
        self.each(["bash-timeout", "bash-timeout-no-background", "other-command-paths"], check)

    def test_an_mcp_tool_is_judged_by_its_name(self):
        custom = [{"kind": "deploy", "tools": ["mcp__demo__echo"]}]
        repo = self.repo(policy(rules={"deploy": "deny"}, actions={"custom": custom}))
        self.assertEqual(self.refusals(repo, "mcp-tool"), ["toolu_02", "toolu_03"])

    def test_an_mcp_call_with_its_arguments_in_another_order_is_a_repeat(self):
        _, agent = self.start(policy(actions={"custom": [{"kind": "deploy", "tools": ["send"]}]}))
        self.assertPasses(agent.tool("mcp__mail__send", to="team", text="ready"))
        agent.succeed()
        self.assertDenied(agent.tool("mcp__mail__send", text="ready", to="team"), "already")
        self.assertPasses(agent.tool("mcp__mail__send", text="later", to="team"))

    def test_an_mcp_tools_error_is_no_success(self):
        repo = self.repo(policy(actions={"custom": [{"kind": "deploy", "tools": ["mcp__demo__echo"]}]}))
        self.assertEqual(self.refusals(repo, "mcp-tool"), [])
        self.assertEqual([action["status"] for action in repo.status()["openActions"]], ["unknown"])

    def test_every_edit_tool_is_kept_from_the_policy(self):
        repo, agent = self.start()
        for tool, key in (("Write", "file_path"), ("Edit", "file_path"), ("MultiEdit", "file_path"),
                          ("NotebookEdit", "notebook_path")):
            with self.subTest(tool):
                self.assertDenied(agent.tool(tool, **{key: str(repo.dir / POLICY)}), "policy")
                self.assertSilent(agent.tool(tool, **{key: str(repo.dir / "src/app.txt")}))


class Results(Story):
    def test_a_check_passes_only_on_a_true_exit_0(self):
        def check(case):
            name, call, status = case
            repo, agent = self.start()
            agent.propose("./check.sh")
            event, fields = ending(name, call)
            agent.event(event, **agent.call, **fields)
            self.assertEqual(repo.evidence()["status"], status)
        self.each([
            ("bash-exit-codes", "toolu_01", "fresh"),
            ("bash-exit-codes", "toolu_09", "fresh"),  # prints "Exit code 1"
            ("bash-exit-codes", "toolu_02", "failed"),
            ("bash-exit-codes", "toolu_05", "failed"),  # SIGSEGV
            ("bash-exit-codes", "toolu_06", "failed"),  # the shell itself was killed
            ("bash-exit-codes", "toolu_08", "failed"),  # prints "Exit code 0"
            ("bash-nonzero-as-success", "toolu_01", "failed"),
            ("bash-timeout", "toolu_01", "missing"),  # moved to the background
            ("bash-timeout", "toolu_02", "unattributed"),  # killed
            ("bash-background", "toolu_01", "missing"),
            ("interactive-ask", "toolu_05", "missing"),  # Ctrl+B
            ("other-command-paths", "toolu_01", "missing"),  # Monitor
        ], check)

    def test_an_end_without_an_exit_code_is_no_pass(self):
        def check(case):
            repo, agent = self.start()
            agent.propose("./check.sh")
            agent.event(case[0], **agent.call, **case[1])
            self.assertIn(repo.evidence()["status"], ("missing", "unattributed"))
        self.each([
            ("PostToolUse", {}),
            ("PostToolUse", {"tool_response": {"interrupted": True}}),
            ("PostToolUseFailure", {"error": "Exit code 130", "is_interrupt": True}),
            ("PostToolUseFailure", {"error": "Exit code 0"}),
            ("PostToolUseFailure", {"error": "spawn failed\nExit code 0"}),
            ("PostToolUseFailure", {}),
        ], check)

    def test_a_task_notice_gives_the_end_of_a_background_action(self):
        def check(case):
            status, summary, left = case
            repo, agent = self.start()
            agent.propose("./deploy.sh", run_in_background=True)
            agent.succeed(backgroundTaskId="b1")
            self.assertEqual(len(repo.status()["openActions"]), 1)
            agent.prompt(notice(agent.call["tool_use_id"], status, summary))
            self.assertEqual([action["status"] for action in repo.status()["openActions"]], left)
        self.each([
            ("completed", 'Background command "x" completed (exit code 0)', []),
            ("completed", 'Monitor "x" ended without producing output (exit 0)', []),
            ("completed", 'Background command "x" completed (exit code 1: No matches found)', ["unknown"]),
            ("completed", 'Monitor "x" stream ended', ["unknown"]),
            ("completed", 'Monitor "x" completed (exit code 0)" stream ended', ["unknown"]),
            ("failed", 'Background command "x" completed (exit code 0)" failed with exit code 3',
             ["unknown"]),
            ("failed", 'Monitor "x" script failed (exit 4)', ["unknown"]),
        ], check)

    def test_a_notice_counts_only_at_the_start_of_a_prompt_and_for_its_own_call(self):
        repo, agent = self.start()
        agent.propose("./deploy.sh")
        agent.succeed(backgroundTaskId="b1")
        summary = 'Background command "x" completed (exit code 0)'
        ours, other = (notice(call, "completed", summary) for call in (agent.call["tool_use_id"], "toolu_x"))
        for prompt in (f"What is this?\n{ours}", other, ours[:-5]):
            agent.prompt(prompt)
            self.assertEqual(len(repo.status()["openActions"]), 1, prompt)
        agent.prompt(f"{other}\n{ours}")
        self.assertEqual(repo.status()["openActions"], [])


class Recall(Story):
    """A call is announced and its end is never reported, so only the transcript can settle it."""

    def lose(self, command, call, records, subagent):
        repo, agent = self.start()
        repo.commit()
        self.assertPasses(agent.event("PreToolUse", tool_name="Bash", tool_input={"command": command},
                                      tool_use_id=call))
        write_records(agent.transcript, records)
        write_records(agent.transcript.with_suffix("") / "subagents/agent-a1.jsonl", subagent)
        return repo, agent

    def retry(self, call, records, subagent=()):
        """A push that has ended is probed and may go again; one that may be running may not."""
        _, agent = self.lose("git push", call, records, subagent)
        return agent.propose("git push").verdict

    def deploy_again(self, call, records, subagent=()):
        """With no probe, only a refusal frees the action, and only exit 0 closes it."""
        repo, agent = self.lose("./deploy.sh", call, records, subagent)
        if agent.propose("./deploy.sh").verdict == "pass":
            return "not run"
        return "open" if repo.status()["openActions"] else "done"

    def test_only_a_proved_refusal_means_that_it_never_ran(self):
        records = captured("transcript-tool-results")
        # Allowed and run, twice; interrupted while it ran; sent to the background; allowed and run.
        ran = {6, 11, 14, 15, 17}

        def check(index):
            call = records[index]["message"]["content"][0]["tool_use_id"]
            self.assertEqual(self.deploy_again(call, [records[index]]), "open" if index in ran else "not run")
        self.each(range(len(records)), check)

    def test_a_refusal_is_found_in_a_subagents_transcript(self):
        refusal = captured("transcript-tool-results")[:1]
        self.assertEqual(self.deploy_again("toolu_01", [], refusal), "not run")

    def test_another_calls_refusal_proves_nothing(self):
        self.assertEqual(self.deploy_again("toolu_0", captured("transcript-tool-results")), "open")

    def test_an_interrupted_push_is_probed_but_one_that_may_be_running_is_not_repeated(self):
        records = captured("transcript-tool-results")
        self.assertEqual(self.retry("toolu_04", [records[14]]), "pass")
        self.assertEqual(self.retry("toolu_05", [records[15]]), "deny")
        self.assertEqual(self.retry("toolu_04", []), "deny")

    def test_a_background_task_ends_with_its_notice_its_expiry_or_taskstop(self):
        records, inner = captured("transcript-tasks"), captured("transcript-tasks-subagent")
        starts = [r for r in records if {"backgroundTaskId", "taskId"} & set(r.get("toolUseResult", ()))]

        def check(call):
            self.assertEqual(self.retry(call, starts, inner[:1]), "deny")
            self.assertEqual(self.retry(call, records, inner), "pass")
        # Failed; a monitor that expired; one whose stream ended; TaskStop; failed inside a subagent.
        self.each(["toolu_01", "toolu_05", "toolu_06", "toolu_08", "toolu_11"], check)

    def test_a_subagents_task_ends_with_the_subagent(self):
        started = captured("transcript-tasks-subagent")[:1]
        self.assertEqual(self.retry("toolu_11", captured("transcript-tasks"), started), "pass")

    def test_only_the_hosts_own_notice_of_exit_0_is_a_success(self):
        records = captured("transcript-tasks")
        unmarked = [{key: value for key, value in record.items() if key != "origin"} for record in records]
        self.assertEqual(self.deploy_again("toolu_13", records), "done")
        self.assertEqual(self.deploy_again("toolu_13", unmarked), "open")
        self.assertEqual(self.deploy_again("toolu_01", records), "open")  # its description says "exit code 0"
        self.assertEqual(self.deploy_again("toolu_02", records), "open")  # "completed", with exit code 1

    def test_long_broken_and_cut_off_lines_hide_nothing(self):
        repo, agent = self.start()
        agent.propose("./deploy.sh")
        call = agent.call["tool_use_id"].encode()
        agent.transcript.write_bytes(b'{"a":"' + b"x" * (20 << 20) + call + b'"}\n\xff\0' + call + b"\n[]\n")
        agent.rejected()
        with agent.transcript.open("ab") as file:
            file.write(b'{"type":"user","message":{"content":[{"tool_use_id":"' + call)
        self.assertPasses(agent.propose("./deploy.sh"))

    def test_a_transcript_that_is_missing_or_a_pipe_proves_nothing(self):
        def check(line):
            repo = self.repo()
            agent = Agent(repo)
            agent.propose("./deploy.sh")
            repo.sh(line.format(agent.transcript))
            self.assertDenied(agent.propose("./deploy.sh"), "deploy")
        self.each(["rm {0}", "rm {0} && mkfifo {0}"], check)


class Agents(Story):
    @staticmethod
    def reply(name, output, model="claude-sonnet-5-5", stop_reason="end_turn"):
        usage = {"input_tokens": 100, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 3000,
                 "output_tokens": output}
        message = {"id": name, "model": model, "usage": usage, "stop_reason": stop_reason}
        return {"type": "assistant", "effort": "low", "message": message}

    def subagent(self, *records):
        repo, agent = self.start()
        file = agent.transcript.with_suffix("") / "subagents/agent-a1.jsonl"
        write_records(file, records)
        file.with_suffix(".meta.json").write_text('{"description": "Look"}')
        agent.event("SubagentStart", agent_id="a1", agent_type="Explore")
        return repo, agent

    def assertStopped(self, repo, **want):
        (stopped,) = repo.records("agent.stopped")
        self.assertEqual({key: stopped["data"].get(key) for key in want}, want)

    def test_tokens_count_once_for_each_reply_as_last_stated(self):
        prompts = [{"parentUuid": None, "type": "user", "message": {"content": text}} for text in "AB"]
        made_up = {"type": "assistant", "message": {"id": "m3", "model": "<synthetic>"}}
        repo, agent = self.subagent(*prompts, self.reply("m1", 1), self.reply("m2", 5), self.reply("m1", 40),
                                    {"type": "user", "quoted": self.reply("m4", 1)}, made_up)
        agent.event("SubagentStop", agent_id="a1", agent_type="Explore", last_assistant_message="Found.")
        self.assertStopped(repo, model="claude-sonnet-5-5", effort="low", tokens=2 * 3120 + 45, handOff="A",
                           result="Found.", outcome="completed")

    def test_what_is_not_reported_stays_unknown(self):
        repo, agent = self.subagent()
        agent.event("SubagentStop", agent_id="a1", agent_type="Explore")
        self.assertStopped(repo, model=None, effort=None, tokens=None, result=None, handOff="Look")

    def test_a_notice_tells_of_one_that_was_killed(self):
        repo, agent = self.subagent(self.reply("m1", 1, stop_reason="tool_use"))
        for status in ("completed", "killed"):
            agent.prompt(notice("toolu_1", status, 'Agent "Look" was stopped').replace("b1", "a1"))
        self.assertStopped(repo, agent="a1", outcome="aborted", tokens=3121)

    def test_a_sessions_own_use_is_recorded_when_it_stops(self):
        repo, agent = self.start()
        write_records(agent.transcript, [self.reply("m1", 1, "claude-opus-5-5"), self.reply("m2", 2)])
        agent.stop()
        ended = repo.records("turn.ended")[-1]["data"]
        self.assertEqual((ended["model"], ended["tokens"]), ("claude-sonnet-5-5", 6243))


if __name__ == "__main__":
    unittest.main()
