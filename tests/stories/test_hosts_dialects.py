"""Copilot CLI and Cursor, whose payloads and answers differ from Claude Code's.

Cursor's payloads are written from its manual. tests/hosts runs the real Copilot CLI.
"""
import json
import unittest

from harness import POLICY, Story, policy


class Cursor(Story):
    def send(self, repo, event, hook="cursor", **fields):
        payload = {"hook_event_name": event, "conversation_id": "c1", "cursor_version": "3.7.21", "cwd": "",
                   "workspace_roots": [str(repo.dir)], **fields}
        done = repo.bw("hook", hook, stdin="\ufeff" + json.dumps(payload), cwd="..")
        self.assertExit(done, 0)
        return json.loads(done.stdout or "{}")

    def shell(self, command, call="t1"):
        return {"tool_name": "Shell", "tool_input": {"command": command}, "tool_use_id": call}

    def test_a_call_is_judged_also_when_it_comes_through_claude_codes_hook(self):
        repo = self.repo(policy(rules={"git-push": "deny"}))
        edit = {"tool_name": "Write", "tool_input": {"file_path": POLICY}}
        for hook in ("cursor", "claude-code"):
            for call in (self.shell("git push"), edit):
                self.assertEqual(self.send(repo, "preToolUse", hook, **call)["permission"], "deny")
            self.assertEqual(self.send(repo, "preToolUse", hook, **self.shell("ls")), {})

    def test_a_push_that_both_hooks_are_given_is_no_repeat_of_itself(self):
        repo = self.repo()
        repo.commit()
        for hook in ("cursor", "claude-code"):
            self.assertEqual(self.send(repo, "preToolUse", hook, **self.shell("git push")), {})

    def test_only_a_stated_exit_code_of_0_lets_the_turn_end(self):
        repo = self.repo()
        for output, is_fresh in (("ok", False), ('{"exitCode": 3}', False), ('{"exitCode": 0}', True)):
            call = self.shell("./check.sh", output)
            self.send(repo, "beforeSubmitPrompt", prompt="Go on.")
            self.send(repo, "preToolUse", **self.shell("touch a", "edit"))
            repo.write("a", output)
            self.send(repo, "preToolUse", **call)
            self.send(repo, "postToolUse", **call, tool_output=output)
            self.assertEqual(self.send(repo, "stop", status="aborted"), {})
            self.assertEqual("followup_message" not in self.send(repo, "stop", status="completed"), is_fresh)


class Copilot(Story):
    def send(self, repo, event, **fields):
        payload = {"sessionId": "s1", "timestamp": 1000, "cwd": str(repo.dir), **fields}
        return repo.bw("hook", "copilot", event, stdin=json.dumps(payload))

    def test_a_slow_checks_end_is_found_in_the_transcript(self):
        def check(case):
            repo = self.repo()
            call = {"toolName": "bash", "toolArgs": {"command": "./check.sh"}}
            running = "<command with shellId: 1 is still running after 30 seconds.>"
            self.send(repo, "preToolUse", **call)
            self.send(repo, "postToolUse", **call, toolResult={"textResultForLlm": running})
            records = [("start", {"toolCallId": "a", "arguments": call["toolArgs"]}),
                       ("complete", {"toolCallId": "a", "result": {"content": running}}),
                       ("complete", {"toolCallId": "b", "result": {"content": case[0]}})]
            repo.write("../.copilot/session-state/s1/events.jsonl", "".join(
                json.dumps({"type": f"tool.execution_{kind}", "timestamp": "1970-01-01T00:00:00.990Z",
                            "data": data}) + "\n" for kind, data in records))
            self.send(repo, "agentStop", stop_hook_active=False)
            self.assertEqual(repo.evidence()["status"] == "fresh", case[1])
        self.each([
            ("ok\n<shellId: 1 completed with exit code 0>", True),
            ("<shellId: 12 completed with exit code 0>", False),
            ("<shellId: 1 completed with exit code 0>\n<shellId: 1 completed with exit code 3>", False),
        ], check)

    def test_vs_code_which_runs_the_same_hooks_is_refused_a_side_effect(self):
        repo = self.repo()
        call = {"hook_event_name": "PreToolUse", "tool_name": "run_in_terminal"}
        self.assertExit(self.send(repo, "preToolUse", **call, tool_input={"command": "git push"}), 2)
        self.assertExit(self.send(repo, "preToolUse", **call, tool_input={"command": "ls"}),
                        0, "does not know")


if __name__ == "__main__":
    unittest.main()
