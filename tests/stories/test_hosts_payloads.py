"""What Codex, Gemini CLI, Qwen Code and Pi really sent, replayed through their hooks."""
import json
import unittest
from pathlib import Path

from harness import POLICY, Agent, Story, policy

CAPTURES = Path(__file__).resolve().parent.parent / "data/payloads"
AFTER = ("PostToolUse", "PostToolUseFailure", "AfterTool", "tool_result")
STOP = ("Stop", "AfterAgent")
SHELLS = {"codex": "Bash", "gemini": "run_shell_command", "qwen": "run_shell_command", "pi": "bash"}


def captured(host, name):
    return [json.loads(line) for line in (CAPTURES / host / f"{name}.jsonl").read_text("utf-8").splitlines()]


def verdict(answer):
    return answer.get("decision") or answer.get("hookSpecificOutput", {}).get("permissionDecision", "pass")


class Session:
    """Plays a host's part. Captured paths move into the repository, and transcripts into one file."""

    def __init__(self, host, repo):
        self.host, self.repo = host, repo
        self.transcript = repo.home / "transcript.jsonl"
        self.exit_codes = {}

    def note(self, *records):
        with self.transcript.open("a") as file:
            file.writelines(json.dumps(record) + "\n" for record in records)

    def send(self, payload):
        payload = {"session_id": "s1", "cwd": str(self.repo.dir), **payload}
        payload.update({key: str(self.transcript) for key in ("transcript_path", "agent_transcript_path")})
        text = json.dumps(payload, ensure_ascii=False).replace("/home/dev/project", str(self.repo.dir))
        done = self.repo.bw("hook", self.host, stdin=text.replace("/home/dev", str(self.repo.home)))
        if done.returncode or done.stderr:
            raise AssertionError(f"the hook exited {done.returncode} on {payload}:\n{done.stderr}")
        return json.loads(done.stdout or "{}")

    def call(self, tool, arguments, **fields):
        event = {"gemini": "BeforeTool", "pi": "tool_call"}.get(self.host, "PreToolUse")
        return self.send({"hook_event_name": event, "tool_name": tool, "tool_input": arguments, **fields})

    def propose(self, command, **fields):
        return self.call(SHELLS[self.host], {"command": command}, **fields)

    def from_pi(self, event, context):
        """What the extension makes of one of Pi's events."""
        if event["type"] == "(wrapped exec)":
            self.exit_codes[event["toolCallId"]] = event["exitCode"]
            return None
        if event["type"] in ("agent_end", "tool_execution_start", "tool_execution_end"):
            return None
        return {"hook_event_name": event["type"], "session_id": context["sessionId"], "cwd": context["cwd"],
                "tool_name": event.get("toolName"), "tool_input": event.get("input"),
                "tool_use_id": event.get("toolCallId"), "is_error": event.get("isError"),
                "exit_code": self.exit_codes.get(event.get("toolCallId"))}

    def payloads(self, name):
        """Yields each payload, with the transcript as it was when the hook ran."""
        for line in captured(self.host, name):
            if "transcript" in line:
                self.note(line["transcript"])
            elif "in" in line:
                payload = self.from_pi(line["in"], line.get("ctx")) if self.host == "pi" else line["in"]
                if payload:
                    yield payload

    def replay(self, name):
        return [(payload, self.send(payload)) for payload in self.payloads(name)]


class Replay(Story):
    def session(self, host, *args):
        repo = self.repo(*args)
        (repo.dir / "sub").mkdir()
        return Session(host, repo)

    def test_every_session_replays_into_a_sound_ledger_and_is_silent_outside_a_repository(self):
        def check(file):
            host = file.parent.name
            session = self.session(host, policy(opaque="allow"))
            for payload, answer in session.replay(file.stem):
                self.assertIn(verdict(answer), ("pass", "block"), payload)
            self.assertExit(session.repo.bw("verify"), 0)
            for _, answer in Session(host, self.scratch()).replay(file.stem):
                self.assertEqual(answer, {})
        self.each([file for host in SHELLS for file in (CAPTURES / host).glob("*.jsonl")
                   if "transcript" not in file.stem], check)

    def exit_codes(self, host, name):
        """What the gate took for each shell call's exit code, with a check in the command's place."""
        session, codes = self.session(host), []
        for payload in session.payloads(name):
            if payload["hook_event_name"] in AFTER and payload["tool_name"] in (SHELLS[host], "monitor"):
                call = {**payload, "cwd": str(session.repo.dir), "tool_input": {"command": "./check.sh"}}
                session.propose("./check.sh", **{key: call.get(key) for key in ("session_id", "tool_use_id")})
                known = len(session.repo.records("evidence.recorded"))
                session.send(call)
                new = session.repo.records("evidence.recorded")[known:]
                codes.append(new[0]["data"]["exitCode"] if new else "running")
        return codes

    def test_the_exit_code_is_the_true_one_or_unknown(self):
        self.each([
            ("codex", "pass", [0, 0]),
            ("codex", "fail", [3, 3, 137]),  # the second prints "exited with code 0"
            ("codex", "codemode", [3, 0]),
            ("codex", "subagent", [3]),
            ("gemini", "pass", [0, 0]),
            # The second passes and prints "Exit Code: 3"; the third prints a whole trailer of success.
            ("gemini", "fail", [3, 0, 3, None, 0]),
            ("gemini", "approval", [0, 3, None]),  # in a terminal
            ("gemini", "timeout", [None, "running", "running", 0]),
            ("qwen", "pass", [0, 0]),
            ("qwen", "fail", [3, 3, None, 1, 1]),  # the last two arrive as successes
            ("qwen", "timeout", [None, "running", 0]),
            ("pi", "wrap", [3, None, 0]),  # the second, a signal, is no error to Pi
            ("pi", "pass", [None] * 3),  # without the wrapped tool, nothing is proved
        ], lambda case: self.assertEqual(self.exit_codes(*case[:2]), case[2]))

    def test_codex_without_a_transcript_proves_nothing(self):
        session = self.session("codex")
        call = {"tool_name": "Bash", "tool_input": {"command": "./check.sh"}, "tool_use_id": "call_1"}
        session.send({"hook_event_name": "PreToolUse", **call})
        session.send({"hook_event_name": "PostToolUse", **call, "tool_response": "exited with code 0"})
        self.assertNotFresh(session.repo, "unattributed")

    def test_stop_sends_back_once_and_then_tells_the_person(self):
        def check(host):
            session, answers = self.session(host), []
            for number, payload in enumerate(session.payloads("stop")):
                if payload["hook_event_name"] in STOP:
                    # A new edit each time, so that only the count of this turn can let it go.
                    session.propose("touch a", session_id=payload["session_id"], tool_use_id=f"edit{number}")
                    session.repo.write("src/app.txt", str(number))
                    answers.append(session.send(payload))
                elif answers and payload.get("prompt", "").startswith("SENDBACK"):
                    session.send({**payload, "prompt": answers[0]["reason"]})
                else:
                    session.send(payload)
            self.assertEqual([verdict(answer) for answer in answers], ["block", "pass", "pass"])
            self.assertIn("unproved", answers[-1]["systemMessage"])
        self.each(["codex", "gemini", "qwen"], check)

    def test_every_edit_tool_is_kept_from_the_policy(self):
        def check(case):
            host, tool, key, form = case
            session = self.session(host)
            self.assertEqual(verdict(session.call(tool, {key: form.format(POLICY)})), "deny")
            self.assertEqual(session.call(tool, {key: form.format("src/app.txt")}), {})
        self.each([
            ("codex", "apply_patch", "command", "*** Begin Patch\n*** Add File: a\n+\n*** Delete File: {}\n"),
            ("gemini", "write_file", "file_path", "{}"),
            ("gemini", "write_file", "file_path", "@{}"),
            ("gemini", "replace", "file_path", "{}"),
            ("qwen", "write_file", "file_path", "{}"),
            ("qwen", "edit", "file_path", "{}"),
            ("qwen", "notebook_edit", "notebook_path", "{}"),
            ("pi", "write", "path", "{}"),
            ("pi", "edit", "path", "@{}"),
        ], check)

    def test_pi_also_takes_a_file_url_for_a_path(self):
        session = self.session("pi")
        session.repo.write(POLICY, policy(protect=["docs/guide.md"]))
        guarded, other_url = ((session.repo.dir / path).as_uri() for path in ("docs/guide.md", "100%.txt"))
        for url in (guarded, guarded + "#top", guarded.replace("//", "//localhost", 1)):
            self.assertEqual(verdict(session.call("write", {"path": url})), "deny")
        self.assertEqual(session.call("write", {"path": other_url}), {})

    def test_only_a_tool_that_may_write_makes_the_session_answer_for_the_files(self):
        def check(case):
            host, reader = case
            session = self.session(host)
            session.send({"hook_event_name": "session_start" if host == "pi" else "SessionStart"})
            session.call(reader, {"path": "src/app.txt"})
            self.assertEqual(session.repo.records("session.wrote"), [])
            session.call("mcp__files__save", {"path": "src/app.txt"})
            self.assertEqual(len(session.repo.records("session.wrote")), 1)
        self.each([("claude-code", "Read"), ("codex", "view_image"), ("gemini", "read_file"),
                   ("qwen", "read_file"), ("pi", "read")], check)

    def test_an_ask_is_put_only_where_it_holds(self):
        def check(case):
            host, fields, want = case
            answer = self.session(host, policy(rules={"deploy": "ask"})).propose("./deploy.sh", **fields)
            self.assertEqual(verdict(answer), want)
            self.assertEqual("bw approve" in json.dumps(answer), want == "deny")
        self.each([("codex", {}, "deny"), ("gemini", {}, "deny"), ("qwen", {}, "ask"), ("pi", {}, "deny"),
                   ("pi", {"has_ui": True}, "ask")], check)

    def test_a_push_made_in_one_host_is_a_repeat_in_the_others(self):
        repo = self.repo()
        repo.commit()
        Agent(repo).bash("git push")
        for host in SHELLS:
            answer = Session(host, repo).propose("git push origin HEAD:main", tool_use_id="call_1")
            self.assertEqual(verdict(answer), "deny", host)
            self.assertIn("already", json.dumps(answer))

    def test_an_unreported_call_is_settled_only_by_what_the_transcript_proves(self):
        def check(case):
            host, command, fields, want = case
            custom = [{"kind": "deploy", "argv": [command.split()]}]
            session = self.session(host, policy(actions={"custom": custom}))
            self.assertEqual(session.propose(command, **fields), {})
            session.note(*captured(host, "transcript-refusals" if host == "codex" else "transcript-calls"))
            self.assertEqual(verdict(session.propose("git push", tool_use_id="later")), want)
        early, late = ({"timestamp": f"2026-12-25T19:{minute}:00.000Z"} for minute in (12, 13))
        self.each([
            ("codex", "./deploy.sh", {"tool_use_id": "call_2"}, "pass"),  # another hook refused it
            ("codex", "./deploy.sh", {"tool_use_id": "call_4"}, "pass"),  # Codex's own rule did
            ("codex", "./deploy.sh", {"tool_use_id": "call_"}, "deny"),
            ("gemini", "mkdir nope", early, "pass"),
            ("gemini", "mkdir nope", late, "deny"),  # that refusal was of an earlier call
            ("gemini", "mkdir other", early, "deny"),
            ("qwen", "./deploy.sh", {"tool_use_id": "t", "tool_call_id": "call_1", **early}, "pass"),
            ("qwen", "./deploy.sh", {"tool_use_id": "t", "tool_call_id": "call_1", **late}, "deny"),
            ("qwen", "./deploy.sh", {"tool_use_id": "t", "tool_call_id": "call_4", **early}, "deny"),  # ran
        ], check)

    def test_a_subagent_is_recorded_with_what_the_host_says_of_it(self):
        def check(case):
            host, fields = case
            session = self.session(host)
            session.send({"hook_event_name": "SessionStart"})
            session.replay("subagent")
            (started,), (stopped,) = (session.repo.records(f"agent.{end}") for end in ("started", "stopped"))
            self.assertEqual(started["data"]["agent"], stopped["data"]["agent"])
            want = {"agentType": "checker", "result": "Sub done.", "outcome": "completed", "tokens": None,
                    **fields}
            self.assertEqual({key: stopped["data"].get(key) for key in want}, want)
        self.each([("codex", {"model": "gpt-6.2-sol"}), ("gemini", {"handOff": "SUBTASK", "model": None}),
                   ("qwen", {"model": None})], check)

    def test_a_gemini_subagent_that_misses_its_goal_is_aborted(self):
        session = self.session("gemini")
        session.send({"hook_event_name": "SessionStart"})
        for payload in session.payloads("subagent"):
            session.send(json.loads(json.dumps(payload).replace("Reason: GOAL", "Reason: TIMEOUT")))
        self.assertEqual(session.repo.records("agent.stopped")[0]["data"]["outcome"], "aborted")

    def test_a_reply_that_gemini_writes_twice_counts_once(self):
        session = self.session("gemini")
        session.send({"hook_event_name": "SessionStart"})
        session.note(*captured("gemini", "transcript-calls") * 2)
        session.send({"hook_event_name": "AfterAgent"})
        ended = session.repo.records("turn.ended")[-1]["data"]
        self.assertEqual((ended["model"], ended["tokens"]), ("gemini-2.5-pro", 220))


if __name__ == "__main__":
    unittest.main()
