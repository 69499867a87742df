"""check-command, explain, reconcile, again and approve."""
import json

from harness import TIMED_OUT, Story, policy
from terminal import Terminal


class CheckCommand(Story):
    def test_the_exit_code_is_the_decision(self):
        repo = self.repo(policy(rules={"deploy": "deny"}))
        for line, decision, code in (("git push", "allow", 0), ("./deploy.sh", "deny", 2),
                                     ("npm publish", "ask", 3), ("rm -rf .better-workflows", "deny", 2)):
            with self.subTest(line):
                done = repo.bw("check-command", line)
                self.assertEqual((done.returncode, json.loads(done.stdout)["decision"]), (code, decision))
                self.assertExit(repo.bw("explain", line), code, f"Verdict: {decision}")
        self.assertEqual(repo.records(), [])

    def test_several_words_keep_their_quoting(self):
        repo = self.repo()
        for words, actions in (
            (["git", "push"], ["git-push"]),
            (["--json", "git", "push"], ["git-push"]),
            (["--", "git", "-C", ".", "push", "--force"], ["git-push"]),
            (["git", "add", ".", "&&", "git", "push"], ["git-push"]),
            (["(", "git", "push", "2>&1", ")", "|", "tail"], ["git-push"]),
            (["NOTE=a b", "EMPTY=", "git", "push"], ["git-push"]),
            (["git", "commit", "-m", "fix; git push"], []),
            (["git", "commit", "-m", "it's && git push"], []),
            (["echo", "", "$(git push)"], []),
            ([""], []),
        ):
            with self.subTest(words):
                reading = json.loads(repo.bw("check-command", *words).stdout)
                self.assertEqual((reading["actions"], reading["opaque"]), (actions, False))

    def test_a_dash_reads_the_line_from_stdin(self):
        repo = self.repo()
        line = f"git commit -F - <<EOF && ./check.sh\n{'git push ' * 50000}\nEOF\n"
        reading = json.loads(repo.bw("check-command", "-", stdin=line).stdout)
        self.assertEqual((reading["actions"], reading["checks"]), ([], ["test"]))

    def test_a_line_past_the_limit_is_refused_not_cut(self):
        self.assertExit(self.repo().bw("check-command", "-", stdin=" " * (5 << 20) + "git push"), 2, "MiB")

    def test_explain_shows_each_command_and_how_a_check_would_count(self):
        done = self.repo().bw("explain", "./check.sh | tail && npm publish")
        self.assertExit(done, 3, "check: test", "ask    npm publish", "side effect: ", "pipefail")


class Settling(Story):
    def unknown_deploy(self):
        repo, agent = self.start()
        agent.bash("./deploy.sh 1")
        return repo, agent, repo.status()["openActions"][0]["id"]

    def outcomes(self, repo):
        return [(r["data"]["outcome"], r["data"]["detail"]) for r in repo.records("action.reconciled")]

    def test_nothing_open(self):
        repo = self.repo()
        self.assertEqual(repo.bw("reconcile").stdout, "No open actions.\n")
        self.assertEqual(repo.json("reconcile"), {"ok": True, "actions": []})

    def test_a_probe_settles_a_push_whose_answer_was_lost(self):
        repo, agent = self.start()
        repo.commit()
        agent.bash("git push", error=TIMED_OUT)
        action = repo.status()["openActions"][0]["id"]
        self.assertExit(repo.bw("reconcile"), 0, f"{action} git-push: success (")

    def test_what_no_probe_settles_comes_with_the_line_to_type(self):
        repo, _, action = self.unknown_deploy()
        self.assertExit(repo.bw("status"), 0, action[:12], "./deploy.sh 1", "holds back", "bw reconcile")
        self.assertExit(repo.bw("reconcile"), 2, f"{action} deploy: unknown", f"bw reconcile {action[:12]} ")
        self.assertFalse(repo.json("reconcile")["ok"])

    def test_a_person_settles_and_corrects_by_prefix(self):
        repo, _, action = self.unknown_deploy()
        for outcome in ("failed", "success"):
            done = repo.bw("reconcile", action[4:10], "--outcome", outcome, "--note", "looked")
            self.assertEqual((done.returncode, done.stdout), (0, f"{action} reconciled as {outcome}\n"))
        self.assertEqual(self.outcomes(repo), [("failed", "looked"), ("success", "looked")])

    def test_an_incomplete_word_is_refused(self):
        repo, _, action = self.unknown_deploy()
        for args, code in (([action, "--outcome", "failed"], 2), ([action, "--note", "x"], 2),
                           ([action, "--outcome", "maybe", "--note", "x"], 2),
                           ([action, "--outcome", "failed", "--note", " "], 2),
                           (["act_zzz", "--outcome", "failed", "--note", "x"], 2),
                           (["--outcome", "failed", "--note", "x"], 1), ([action, "--ask"], 1)):
            with self.subTest(args):
                self.assertExit(repo.bw("reconcile", *args), code, "bw: ")
        self.assertEqual(self.outcomes(repo), [])

    def test_ask_walks_the_person_through(self):
        repo, _, _ = self.unknown_deploy()
        terminal = Terminal(repo, "reconcile", "--ask").answer("Did it happen?", "what\nN\n")
        done = terminal.answer("How do you know?", "\n the dashboard \n").finish()
        self.assertExit(done, 0, "./deploy.sh 1", "reconciled as failed")
        self.assertEqual(self.outcomes(repo), [("failed", "the dashboard")])

    def test_ask_never_takes_silence_for_an_answer(self):
        repo, _, _ = self.unknown_deploy()
        for typed in ("", "\n", "skip\n", "yes\n"):
            with self.subTest(typed):
                self.assertExit(repo.bw("reconcile", "--ask", stdin=typed), 2, "Still open")
        self.assertEqual(self.outcomes(repo), [])

    def test_again_permits_one_repeat(self):
        repo, agent = self.start()
        agent.bash("./deploy.sh")
        action = repo.records("action.begun")[0]["data"]["id"]
        self.assertExit(repo.bw("again", action[:12]), 0, action, "once more: ./deploy.sh")
        self.assertPasses(agent.bash("./deploy.sh"))
        self.assertDenied(agent.bash("./deploy.sh"))

    def test_again_and_approve_refuse_what_they_cannot_do(self):
        repo, _, action = self.unknown_deploy()
        self.assertExit(repo.bw("again", action), 2, "reconcile")
        self.assertExit(repo.bw("approve", "ask_zzz"), 2, "zzz")
