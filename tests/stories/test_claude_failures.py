"""The hook given bad input, or failing itself: it refuses a tool call and never traps a session."""
import fcntl
import json
import signal
import subprocess
import time
import unittest

from harness import BW, STATE, Answer, Story, capped, policy

HOOK = BW.parent.parent / "libexec/bw/bw-hook-claude"
LIMIT = 64 << 20


class BadInput(Story):
    def setUp(self):
        self.project, self.agent = self.start(policy(rules={"git-push": "deny"}))

    def send(self, text, *event):
        return self.project.run([HOOK, *event], stdin=text)

    def call(self, tool="Bash", **tool_input):
        return self.agent.payload("PreToolUse", tool_name=tool, tool_input=tool_input, tool_use_id="toolu_1")

    def test_a_call_that_cannot_be_read_is_refused_with_the_cause(self):
        whole = json.loads(self.call(command="ls"))
        self.each([
            ("", "not valid JSON"),
            ("\udcff\0", "not valid JSON"),
            (self.call(command="ls")[:-9], "not valid JSON"),
            ("[" * 100000, "not valid JSON"),
            ("[]", "not a JSON object"),
            ("{}", "hook_event_name"),
            (json.dumps({**whole, "cwd": "relative"}), "cwd"),
            (json.dumps({**whole, "tool_name": None}), "tool_name"),
            (json.dumps({**whole, "tool_input": "ls"}), "command"),
            (self.call(command=["git", "push"]), "command"),
            (self.call("Monitor", command=1), "command"),
            (self.call("Write", content="x"), "path"),
            (self.call("Write", file_path="a\0b"), "path"),
        ], lambda case: self.assertExit(self.send(case[0]), 2, "refused", case[1]))

    def test_no_other_event_is_blocked_by_a_broken_payload(self):
        def check(event):
            for done in (self.send("{nope", event), self.send(self.agent.payload(event)[:-3])):
                self.assertExit(done, 0, "not valid JSON")
                self.assertIn("could not check", Answer.parse(event, done).notice)
        self.each(["Stop", "SubagentStop", "UserPromptSubmit", "SessionStart", "PostToolUse"], check)

    def test_an_event_that_is_not_ours_is_ignored(self):
        done = self.send(self.agent.payload("Notification"))
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "", ""))

    def test_a_byte_order_mark_is_harmless(self):
        self.assertExit(self.send("\ufeff" + self.call("Bash", command="git push")), 0, '"deny"', "git-push")
        self.assertEqual(self.send("\ufeff" + self.call("Bash", command="ls")).stdout, "")

    def test_what_is_not_understood_is_reported_and_lets_no_side_effect_through(self):
        self.assertDenied(self.agent.tool("run_in_terminal", command="git push"), "does not know")
        for answer in (self.agent.tool("run_in_terminal", command="ls"),
                       self.agent.tool("create_file", filePath="a")):
            self.assertPasses(answer)
            self.assertIn("does not know the tool", answer.notice)
        self.assertExit(self.send(self.agent.payload("beforeShell", command="git push")), 2, "does not know")
        self.assertExit(self.send(self.agent.payload("agentStop")), 0, "does not know this event")

    def test_what_javascript_writes_is_read(self):
        self.assertSilent(self.agent.propose("echo \ud83d", timeout=10 ** 20))
        self.assertSilent(self.agent.tool("Write", file_path=str(self.project.dir / "a"), content="\0\udc00"))
        self.assertDenied(self.agent.propose("git push # \ud83d"), "git-push")

    def test_a_nul_hides_no_command(self):
        self.assertIn(self.agent.propose("echo \0; git push").verdict, ("ask", "deny"))

    def test_a_payload_at_the_limit_is_read_and_one_past_it_is_refused(self):
        payload = self.call("Write", file_path=str(self.project.dir / "big"), content="x" * (8 << 20))
        self.assertExit(self.send(payload.ljust(LIMIT)), 0)
        self.assertExit(self.send(payload.ljust(LIMIT + 1)), 2, "64 MiB")
        self.assertExit(self.send(self.agent.payload("Stop", stop_hook_active=True).ljust(LIMIT + 1)), 0,
                        "64 MiB")

    @unittest.skipUnless(capped(), "a sanitizer cannot run with so little memory")
    def test_memory_that_runs_out_is_not_blamed_on_the_payload(self):
        payload = self.call("Write", file_path=str(self.project.dir / "big"), content=[0] * (2 << 20))
        done = self.project.run([HOOK], stdin=payload, **capped(32 << 20))
        self.assertExit(done, 2, "out of memory")

    def test_the_host_can_finish_writing_an_oversized_payload(self):
        line = f'head -c {2 * LIMIT} /dev/zero | "$0"; echo ${{PIPESTATUS[*]}}'
        self.assertEqual(self.project.run(["bash", "-c", line, HOOK]).stdout, "0 2\n")

    def test_a_refusal_that_cannot_be_printed_still_refuses(self):
        argv = ["sh", "-c", 'exec "$0" 1</dev/null', HOOK]
        self.assertExit(self.project.run(argv, stdin=self.call(command="git push")), 2, "refused")


class OwnFailure(Story):
    def interrupt(self, number, event, **fields):
        """Signals the hook while it waits for the ledger, as its own alarm or a crash would."""
        repo, agent = self.start()
        agent.write("src/app.txt", "ok, edited\n")
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with (repo.dir / STATE / "ledger.flock").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            with subprocess.Popen([HOOK, event], env=repo.env, cwd=repo.dir, text=True, **pipes) as hook:
                # More than a pipe holds, so the hook is known to have started when this returns.
                hook.stdin.write(agent.payload(event, **fields).ljust(1 << 18))
                hook.stdin.close()
                time.sleep(0.5)
                hook.send_signal(number)
                output = hook.stdout.read(), hook.stderr.read()
        return Answer.parse(event, subprocess.CompletedProcess(HOOK, hook.returncode, *output))

    def test_a_late_or_crashed_hook_refuses_the_call(self):
        call = {"tool_name": "Bash", "tool_input": {"command": "git push"}, "tool_use_id": "toolu_1"}
        self.assertDenied(self.interrupt(signal.SIGALRM, "PreToolUse", **call), "out of time")
        self.assertDenied(self.interrupt(signal.SIGSEGV, "PreToolUse", **call), "crashed")

    def test_at_stop_it_sends_back_once_and_then_warns(self):
        self.assertSentBack(self.interrupt(signal.SIGALRM, "Stop", stop_hook_active=False), "out of time")
        second = self.interrupt(signal.SIGALRM, "Stop", stop_hook_active=True)
        self.assertPasses(second)
        self.assertIn("could not check", second.notice)


if __name__ == "__main__":
    unittest.main()
