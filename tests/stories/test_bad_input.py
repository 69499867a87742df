"""Bad input and a broken machine: a clear message, side effects refused, harmless work let through."""
import os
import resource
import shutil
import unittest

from harness import BW, LEDGER, POLICY, STATE, Agent, Answer, Story, policy

MIB = 1 << 20
NOBODY = 65534


class Payloads(Story):
    def setUp(self):
        self.project, self.agent = self.start(policy(rules={"git-push": "deny"}))

    def send(self, text):
        return self.project.bw("hook", "claude-code", stdin=text)

    def bash(self, command, **fields):
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "toolu_1"}
        return self.agent.payload("PreToolUse", **{**call, **fields})

    def assertRefused(self, text, *words):
        self.assertDenied(Answer.parse("PreToolUse", self.send(text)), *words)

    def test_what_is_not_a_payload_is_refused_and_changes_nothing(self):
        before = self.project.read(LEDGER)
        for text in ("", "not json", "[]", "null", "{}", self.bash("git push")[:-20], "[" * 100000, "\0"):
            with self.subTest(text[:40]):
                done = self.send(text)
                self.assertIn(done.returncode, (1, 2))
                self.assertRegex(done.stderr, "payload|JSON|input")
        self.assertEqual(self.project.read(LEDGER), before)

    def test_a_shell_call_whose_command_cannot_be_found_is_refused(self):
        self.each([None, "git push", {}, {"command": None}, {"command": ["git", "push"]}],
                  lambda tool_input: self.assertRefused(self.bash("", tool_input=tool_input)))

    def test_a_missing_or_mistyped_field_never_admits_a_denied_action(self):
        for field in ("session_id", "tool_use_id", "transcript_path", "cwd"):
            self.each([{field: value} for value in (None, 7, "")],
                      lambda fields: self.assertRefused(self.bash("git push", **fields)))

    def test_unknown_events_tools_and_fields_are_let_be(self):
        self.assertSilent(self.agent.event("SomethingNew"))
        self.assertSilent(self.agent.tool("SomeNewTool", query="git push"))
        self.assertSilent(self.agent.propose("ls", new_field={"nested": [1.5, 10 ** 30]}))

    def test_odd_characters_do_not_hide_a_command(self):
        self.each(["echo \ud83d; git push", "echo \0; git push", "echo \x1b[2J; git push"],
                  lambda line: self.assertDenied(self.agent.propose(line)))
        self.assertRefused(self.bash("echo BYTE; git push").replace("BYTE", "\udcff"), "git-push")
        self.assertPasses(self.agent.propose("echo \ud83d"))
        self.assertExit(self.project.bw("verify"), 0)

    def test_ids_never_become_paths(self):
        self.agent.id = "../../../../escaped"
        self.agent.event("SessionStart", source="startup")
        self.send(self.bash("./check.sh", tool_use_id=self.agent.id))
        self.assertEqual(self.project.sh("find ~ -name '*escaped*'"), "")

    def test_a_large_write_is_let_through(self):
        self.assertPasses(self.agent.write("big.txt", "text\n" * MIB))

    def test_input_past_a_limit_is_refused_with_the_limit(self):
        self.assertPasses(self.agent.propose("echo " + "x" * (MIB - 5)))
        self.assertDenied(self.agent.propose("echo " + "x" * MIB), "1 MiB")
        self.assertDenied(self.agent.propose("echo " + "$(echo " * 100 + ")" * 100), "64")
        self.assertRefused(self.bash("ls", padding="x" * 64 * MIB), "64 MiB")

    def test_a_line_that_bash_cannot_read_is_asked_about(self):
        self.each(["echo 'open", "echo $(open", "if true; then"],
                  lambda line: self.assertAsks(self.agent.propose(line)))


class NoRepository(Story):
    def test_the_hooks_are_silent(self):
        scratch = self.scratch()
        agent = Agent(scratch)
        self.assertSilent(agent.greeting)
        self.assertSilent(agent.write("notes", "text\n"))
        for line in ("ls", "git push", "sh -c ls", "npm publish"):
            self.assertSilent(agent.propose(line))
            self.assertSilent(agent.succeed())
        self.assertSilent(agent.stop())
        self.assertEqual(os.listdir(scratch.dir), ["notes"])

    def test_the_commands_say_so(self):
        scratch = self.scratch()
        for args in (["status"], ["init"], ["check-completion"], ["check-command", "ls"], ["reconcile"],
                     ["verify"], ["log"], ["run", "--kind", "test", "--", "true"]):
            with self.subTest(args):
                done = scratch.bw(*args)
                self.assertExit(done, 1)
                self.assertRegex(done.stderr, "^bw: .*(worktree|work tree|repository)")
        self.assertEqual(os.listdir(scratch.dir), [])

    def test_a_directory_that_is_not_there_is_named(self):
        self.assertExit(self.repo().bw("-C", "absent", "status"), 1, "absent")

    def test_the_policy_holds_in_a_directory_that_was_deleted(self):
        repo, agent = self.start(policy(rules={"git-push": "deny"}))
        payload = agent.payload("PreToolUse", cwd=str(repo.dir / "gone"), tool_name="Bash",
                                tool_input={"command": "git push"}, tool_use_id="toolu_1")
        self.assertDenied(Answer.parse("PreToolUse", repo.bw("hook", "claude-code", stdin=payload)))


class NoCommits(Story):
    def test_the_gate_works_before_the_first_commit(self):
        repo = self.repo()
        repo.sh("rm -rf .git && git init -q && git remote add origin ~/remote.git")
        self.assertExit(repo.bw("status"), 0)
        self.assertIsNone(repo.status()["head"])
        agent = Agent(repo)
        agent.write("src/app.txt", "ok, edited\n")
        self.assertSentBack(agent.stop(), "test")
        agent.bash("./check.sh")
        self.assertFresh(repo)
        line = "git add -A && git commit -qm first && git push origin HEAD:first"
        self.assertPasses(agent.bash(line))
        self.assertDenied(agent.propose("git push origin HEAD:first"))

    def test_an_empty_repository_can_be_set_up(self):
        scratch = self.scratch()
        scratch.sh("git init -q")
        for command in ("status", "verify", "log", "reconcile", "init", "check-completion"):
            self.assertExit(scratch.bw(command), 0)


class BrokenMachine(Story):
    """Each story breaks something in mid-session, through the options that the hook is run with."""

    def setUp(self):
        self.project, self.agent = self.start()
        self.project.commit()
        self.agent.write("src/app.txt", "ok, edited\n")

    def assertFailsClosed(self, cause, **options):
        agent, before = self.agent, self.project.read(LEDGER)
        agent.options = options
        for line in ("git push", "./deploy.sh"):
            answer = agent.propose(line)
            self.assertDenied(answer)
            self.assertRegex(answer.reason, cause)
        self.assertDenied(agent.write(POLICY, "{}"))
        self.assertPasses(agent.bash("ls"))
        self.assertPasses(agent.bash("./check.sh"))
        self.assertPasses(agent.write("src/app.txt", "ok, edited again\n"))
        self.assertSentBack(agent.stop())
        self.assertPasses(agent.stop(sent_back=True))
        self.assertTrue(self.project.read(LEDGER).startswith(before))

    def assertRecovers(self):
        self.agent.options = {}
        self.assertExit(self.project.bw("verify"), 0)
        self.assertEqual(self.project.status()["openActions"], [])
        self.assertPasses(self.agent.bash("git push"))
        self.agent.bash("./check.sh")
        self.assertFresh(self.project)

    def test_without_git(self):
        env = {"PATH": str(self.project.home / "bin")}
        self.project.sh("rm -r .git/better-workflows/cache")
        self.assertExit(self.project.bw("check-completion", env=env), 2, "git")
        self.assertFailsClosed("git", env=env)
        self.assertRecovers()

    def test_with_a_git_that_fails(self):
        self.project.write("../broken/git", "#!/bin/sh\necho 'fatal: out of luck' >&2\nexit 128\n")
        self.assertFailsClosed("out of luck", env={"PATH": str(self.project.home / "broken")})
        self.assertRecovers()

    def test_with_a_full_disk(self):
        self.assertFailsClosed("(?i)too large|space|full", preexec_fn=files_up_to(0))
        self.assertRecovers()

    def test_with_a_disk_that_fills_in_mid_record(self):
        self.agent.options = {"preexec_fn": files_up_to((self.project.dir / LEDGER).stat().st_size + 40)}
        self.assertDenied(self.agent.propose("./deploy.sh"))
        self.assertRecovers()

    def test_a_result_lost_to_a_full_disk_admits_no_repeat(self):
        self.assertPasses(self.agent.propose("./deploy.sh"))
        self.agent.options = {"preexec_fn": files_up_to(0)}
        self.agent.succeed()
        self.agent.options = {}
        self.assertDenied(self.agent.propose("./deploy.sh"))

    def test_with_a_read_only_disk(self):
        options = {}
        if os.geteuid() == 0:
            # Root may write anywhere.
            self.project.sh(f"chown -R {NOBODY} ~")
            self.project.sh("git config --global safe.directory '*'")
            options = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        self.project.sh("chmod -R a-w .git")
        self.assertExit(self.project.bw("verify", **options), 0)
        self.assertFailsClosed("(?i)permission denied", **options)
        self.project.sh("chmod -R u+w .git")
        self.assertRecovers()

    def test_with_a_file_in_place_of_the_state_folder(self):
        shutil.rmtree(self.project.dir / STATE)
        self.project.write(STATE, "in the way\n")
        self.assertDenied(self.agent.propose("git push"), "better-workflows")
        self.assertPasses(self.agent.bash("ls"))
        self.assertEqual(self.project.read(STATE), "in the way\n")

    def test_init_on_a_full_disk_leaves_no_half_policy(self):
        self.project.sh(f"rm {POLICY}")
        self.assertExit(self.project.bw("init", preexec_fn=files_up_to(10)), 2, "policy.json")
        self.assertEqual(self.project.sh("find .better-workflows -type f"), "")

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_output_that_cannot_be_written_is_an_error(self):
        self.assertExit(self.project.run(["sh", "-c", '"$0" status --json > /dev/full', BW]), 2, "bw: ")


class Names(Story):
    def test_a_file_name_stays_text(self):
        repo, agent = self.start()
        agent.bash("./check.sh")
        agent.write("red\x1b[31m\n\"name", "text\n")
        for said in (agent.stop().reason, repo.bw("status").stdout, repo.bw("check-completion").stdout):
            self.assertIn("[31m", said)
            self.assertNotIn("\x1b", said)
        self.assertEqual(repo.evidence()["changedCount"], 1)


def files_up_to(size):
    """Stands in for a full disk: no file of the child process may grow past `size` bytes."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


if __name__ == "__main__":
    unittest.main()
