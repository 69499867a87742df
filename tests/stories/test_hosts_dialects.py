"""Copilot CLI and Cursor, whose payloads and answers differ from Claude Code's.

Cursor's payloads are written from its manual. tests/hosts runs the real Copilot CLI.
"""
import json
import unittest

from harness import POLICY, Agent, Story, policy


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

    def test_an_mcp_tools_command_is_judged_like_any_other(self):
        repo = self.repo(policy(rules={"git-push": "deny"}))
        plain, push = (self.send(repo, "preToolUse", toolName="my-shop-run", toolArgs={"command": command})
                       for command in ("ls", "git push"))
        self.assertEqual((plain.returncode, plain.stdout), (0, ""))
        self.assertExit(push, 0, '"deny"', "the policy denies git-push")

    def test_an_mcp_tool_with_hyphens_in_its_name_does_not_reach_the_policy(self):
        done = self.send(self.repo(), "preToolUse", toolName="my-disk-write-file", toolArgs={"path": POLICY})
        self.assertExit(done, 0, '"deny"', "would change the policy")

    def through_claude(self, repo, event, **fields):
        payload = {"hook_event_name": event, "session_id": "s1", "timestamp": "1970-01-01T00:00:01.000Z",
                   "cwd": str(repo.dir), **fields}
        return repo.bw("hook", "claude-code", event, stdin=json.dumps(payload), env={"COPILOT_CLI": "1"})

    def test_its_edits_are_judged_also_when_they_come_through_claude_codes_hook(self):
        repo = self.repo()
        for path, is_denied in (("src/app.txt", False), (POLICY, True)):
            patch = f"*** Begin Patch\n*** Delete File: {path}\n*** End Patch\n"
            for tool, arguments in (("Write", {"path": path}), ("Edit", {"path": path}), ("Edit", patch)):
                done = self.through_claude(repo, "PreToolUse", tool_name=tool, tool_input=arguments)
                self.assertExit(done, 0)
                self.assertEqual('"deny"' in done.stdout, is_denied)

    def test_an_action_that_both_hooks_are_given_is_one_action(self):
        repo = self.repo()
        arguments = {"command": "./deploy.sh"}
        call = {"tool_name": "Bash", "tool_input": arguments}
        result = {"text_result_for_llm": "<shellId: 0 completed with exit code 0>"}
        for done in (self.send(repo, "preToolUse", toolName="bash", toolArgs=arguments),
                     self.through_claude(repo, "PreToolUse", **call),
                     self.through_claude(repo, "PostToolUse", **call, tool_result=result)):
            self.assertEqual((done.returncode, done.stdout), (0, ""))
        self.assertEqual(repo.status()["openActions"], [])
        later = self.through_claude(repo, "PreToolUse", **call, timestamp="1970-01-01T00:00:02.000Z")
        self.assertExit(later, 0, "already")

    def test_a_claude_code_that_was_started_from_its_shell_is_still_claude_code(self):
        repo = self.repo()
        repo.env["COPILOT_CLI"] = "1"
        Agent(repo).bash("./check.sh")
        self.assertFresh(repo)

    def test_vs_code_which_runs_the_same_hooks_is_refused_a_side_effect(self):
        repo = self.repo()
        call = {"hook_event_name": "PreToolUse", "tool_name": "run_in_terminal"}
        self.assertExit(self.send(repo, "preToolUse", **call, tool_input={"command": "git push"}), 2)
        self.assertExit(self.send(repo, "preToolUse", **call, tool_input={"command": "ls"}),
                        0, "does not know")


class UnknownTools(Story):
    """The shapes are those of VS Code's tools."""

    def calls(self, command, path):
        return [
            ("run_in_terminal", {"command": command}),
            ("create_and_run_task", {"task": {"label": "Go", "command": command}}),
            ("create_and_run_task", {"task": {"command": command.split()[0], "args": command.split()[1:]}}),
            ("create_file", {"filePath": path, "content": ""}),
            ("multi_replace_string_in_file", {"replacements": [{"filePath": "a"}, {"filePath": path}]}),
            ("editFiles", {"files": ["a", path]}),
            ("apply_patch", {"input": f"*** Begin Patch\n*** Delete File: {path}\n*** End Patch\n"}),
        ]

    def test_a_side_effect_or_a_guarded_file_is_refused_wherever_it_stands(self):
        agent = Agent(self.repo())
        self.each(self.calls("git push", POLICY),
                  lambda call: self.assertDenied(agent.tool(call[0], **call[1]), "does not know"))

    def test_any_other_command_or_file_is_let_through_with_a_warning(self):
        agent = Agent(self.repo())

        def check(call):
            answer = agent.tool(call[0], **call[1])
            self.assertPasses(answer)
            self.assertIn("does not know the tool", answer.notice)
        self.each([*self.calls("git status", "it's $(here).txt"), ("read_file", {"filePath": POLICY})], check)


if __name__ == "__main__":
    unittest.main()
