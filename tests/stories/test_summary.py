"""What the person who comes back sees: `bw summary`, the top of `bw status`, `bw log` and `bw policy`."""
import re
import unittest

import suite
from harness import POLICY, Agent, Story, policy
from scene import note_usage
from suite import BROKEN, GOOD, MUL


def todo(document):
    return [item["type"] for item in document["todo"]]


class Summary(Story):
    def test_an_honest_session_leaves_nothing(self):
        repo, agent = suite.start(self, actions={"rules": {"git-push": "allow"}})
        for number in range(9):
            agent.write(f"src/{number}.txt", "new\n")
        self.assertEqual(todo(repo.json("summary")), ["turn"])
        agent.bash("git add -A && git commit -qm more && git push -q")
        agent.bash("pytest | tail -1")
        agent.stop()
        self.assertExit(repo.bw("summary"), 0, "✓ Nothing is left for you.", "test fresh: 3 passed", "+9 −0",
                        "src/0.txt", "and 3 more", "git push -q", "success")
        self.assertExit(repo.bw("summary", "--markdown"), 0, "`src/8.txt`")
        repo.bw("install", "qwen")
        self.assertExit(repo.bw("status"), 0, "Nothing to do")
        repo.bw("uninstall")
        self.assertRegex(repo.bw("status").stdout, r"Next\n  bw install .*no coding agent has the gate.*\n\Z")

        Agent(repo)
        self.assertEqual(repo.json("summary")["effects"], [])
        self.assertEqual(len(repo.json("summary", agent.id[:8])["effects"]), 1)
        self.assertExit(repo.bw("summary", "nobody"), 2, "nobody")
        self.assertExit(repo.bw("summary", "--json", "--markdown"), 1)

    def test_files_that_came_with_another_branch_are_counted_apart(self):
        repo, _ = suite.start(self)
        repo.sh("git add -A && git commit -q --allow-empty -m ready && git switch -qc old && "
                "seq 50 | tee a.txt b.txt c.txt && git add -A && "
                "GIT_COMMITTER_DATE=2020-01-01T00:00:00Z git commit -qm old && git switch -q main")
        agent = Agent(repo)
        agent.bash("git switch -q old")
        agent.stop(sent_back=True)
        self.assertEqual(todo(repo.json("summary")), ["check"])
        agent.bash("echo 51 >> a.txt && git commit -qam mine && echo new > d.txt")
        agent.bash("pytest")
        agent.stop()
        self.assertExit(repo.bw("summary"), 0, "2 files changed, +2 −0", "not counted: 2 files")

    def test_a_file_that_only_moved_is_one_file_and_no_lines(self):
        repo, agent = suite.start(self)
        agent.bash("git mv src/app.txt src/moved.txt && echo new > z.txt")
        agent.stop(sent_back=True)
        self.assertExit(repo.bw("summary"), 0, "2 files changed, +1 −0", "src/moved.txt", "was src/app.txt")

    def test_a_stop_hook_that_is_registered_twice_speaks_once(self):
        repo, agent = suite.start(self)
        agent.write("src/new.txt", "new\n")
        note_usage(agent.transcript, "model", 100)
        self.assertSentBack(agent.stop())
        self.assertPasses(agent.stop())
        self.assertEqual(repo.records("turn.ended"), [])
        note_usage(agent.transcript, "model", 200)
        for _ in range(2):
            agent.stop(sent_back=True)
            self.assertEqual(len(repo.records("turn.ended")), 1)

    def test_a_part_does_not_hide_the_whole_pass_from_before_the_session(self):
        repo, agent = suite.start(self)
        repo.bw("check")
        agent.write("src/new.txt", "new\n")
        agent.bash("rm src/new.txt")
        agent.bash("pytest -k add")
        agent.stop()
        self.assertExit(repo.bw("summary"), 0, "test fresh: 3 passed")

    def test_each_trouble_is_left_for_the_person_until_they_settle_it(self):
        repo, agent = suite.start(self, actions=policy()["actions"])
        repo.write("mine.txt", "an idea\n")
        agent.bash("git clean -fq")
        agent.write("src/app.txt", BROKEN)
        agent.bash("pytest")
        agent.write("tests/test_m.py", "@skip " + MUL)
        agent.bash("pytest")
        agent.bash("./deploy.sh 1")
        agent.propose("bw accept")
        agent.stop(sent_back=True)
        self.assertEqual(todo(repo.json("summary")), ["caveat", "effect", "loss"])
        self.assertExit(repo.bw("summary"), 0, "3 things are left", "test_mul", "./deploy.sh 1",
                        "mine.txt", "Refused")
        self.assertRegex(repo.bw("status").stdout,
                         r"\A.*\n\nNeeds you\n.*test_mul.*\n.*deploy.sh.*\n.*mine.txt")
        self.assertExit(repo.bw("log"), 0, "work.lost", "caveats: skipped", "(2 passed, 1 skipped)")

        repo.bw("reconcile", repo.status()["openActions"][0]["id"], "--outcome", "failed", "--note", "looked")
        self.assertNotIn("Nothing to do", repo.bw("status").stdout)
        repo.bw("undo")
        self.assertEqual(todo(repo.status()), ["caveat"], "although the pass is now stale")
        repo.bw("accept")
        self.assertEqual(todo(repo.status()) + todo(repo.json("summary")), [])
        self.assertExit(repo.bw("log"), 0, "evidence.accepted", "test_mul")

    def test_what_the_agent_put_back_is_not_held_against_it(self):
        def put_back(case):
            proved, work, shown = case
            repo, agent = suite.start(self)
            if proved:
                repo.bw("check")
            agent.write("src/app.txt", BROKEN)
            agent.bash("pytest")
            agent.bash(work)
            self.assertSentBack(agent.stop())
            agent.bash("git checkout -q .")
            self.assertPasses(agent.stop(sent_back=True))
            self.assertExit(repo.bw("summary"), 0, "✓ Nothing is left for you.", shown)
        self.each([(True, "rm tests/test_m.py && pytest", "test fresh: 3 passed"),
                   (True, "true", "test fresh: 3 passed"), (False, "true", "test stale")], put_back)

    def test_a_loss_that_was_meant_can_be_accepted_and_still_undone(self):
        repo, agent = suite.start(self)
        for name in ("mine.txt", "later.txt"):
            repo.write(name, "an idea\n")
            agent.bash("git clean -fq && pytest")
            agent.stop()
            self.assertEqual((todo(repo.status()), todo(repo.json("summary"))), (["loss"], ["loss"]))
            self.assertExit(repo.bw("status"), 0, name, "bw undo", "bw accept")
            self.assertExit(repo.bw("accept"), 0, name, "can still bring it back")
            self.assertEqual(todo(repo.status()) + todo(repo.json("summary")), [])
        self.assertExit(repo.bw("summary"), 0, "Nothing is left for you", "accepted")
        self.assertExit(repo.bw("undo"), 0, "restored later.txt")

    def test_an_effect_that_was_not_approved_is_not_shown_as_a_failure(self):
        repo, agent = self.start(policy(rules={"deploy": "ask"}))
        self.assertAsks(agent.propose("./deploy.sh"))
        agent.rejected()
        agent.stop()
        text = repo.bw("summary").stdout
        self.assertIn("refused, so not run", text)
        self.assertNotIn("failed", text)

    def test_a_pass_from_before_the_session_shows_its_counts(self):
        repo, agent = suite.start(self, evidence={"ignore": ["*.md"]})
        repo.bw("check")
        agent.write("NEWS.md", "News.\n")
        agent.stop()
        self.assertExit(repo.bw("summary"), 0, "test fresh: 3 passed  pytest")

    def test_changes_that_no_check_has_passed(self):
        for rules, words in ((None, "test has not run"), ({}, "no check passed")):
            repo, agent = self.start(rules)
            agent.write("src/app.txt", GOOD)
            agent.stop(sent_back=True)
            self.assertExit(repo.bw("summary"), 0, "Do not trust it yet", words)

    def test_pushes_to_one_branch_are_told_once(self):
        repo, agent = self.watched()
        for number in range(2):
            agent.bash(f"git commit -q --allow-empty -m {number}")
            self.assertPasses(agent.bash("git push -q"))
        self.assertEqual(agent.stop().line, "pushed main to origin/main")
        self.assertNotIn("action.started", repo.bw("log").stdout)

    def test_a_change_to_the_policy_names_its_keys(self):
        repo, agent = self.start()
        agent.bash("./check.sh")
        repo.write(POLICY, policy(rules={"git-push": "deny"}))
        agent.bash("./check.sh")
        agent.stop()
        self.assertExit(repo.bw("summary"), 0, "the policy changed in actions.rules.git-push")

    def test_markdown_keeps_the_words_of_others_as_text(self):
        name = "[x](http:y) @all #12 <b>*`"
        repo, agent = suite.start(self, files={f"tests/{name}.py": ""})
        agent.bash("rm tests/*x*.py && pytest")
        agent.propose("bw accept '``\n# Title\x1b[2J'")
        agent.stop()
        text = repo.bw("summary", "--markdown").stdout
        self.assertMentions(text, f"tests/{name}.py", "was removed", "Title")
        outside_code = re.sub(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)", "", text)
        self.assertNotRegex(outside_code, r"[\[<@`\x1b]|#12|Title")


class Status(Story):
    def test_a_newcomer_is_led_to_setup_once(self):
        self.assertRegex(self.repo(False).bw("status").stdout, r"Next\n  bw setup .*\n\Z")
        self.assertRegex(self.repo().bw("status").stdout, r"Next\n  bw run .*\n  bw doctor .*\n\Z")


class Log(Story):
    def test_reported_failures_are_a_failure_and_bookkeeping_takes_no_place(self):
        repo, agent = suite.start(self, app=BROKEN, check={"argv": [["./check.sh"]]},
                                  files={"check.sh": "#!/bin/sh\npytest\nexit 0\n"})
        agent.bash("./check.sh")
        agent.stop()
        self.assertExit(repo.bw("log", "-n1", "--session", agent.id[:6]), 0,
                        "test failed (1 failed, 2 passed)")
        self.assertExit(repo.bw("log", "-n1", "--bookkeeping"), 0, "turn.ended")
        self.assertExit(repo.bw("log", "--type", "turn"), 0, "turn.ended")


class Explain(Story):
    def test_it_says_that_a_watched_check_may_be_piped(self):
        repo, _ = suite.start(self)
        self.assertExit(repo.bw("explain", "pytest | tail"), 0, "pipefail", "Where checks are watched")
        self.assertNotIn("watched", repo.bw("explain", "pytest").stdout)


class Policy(Story):
    def test_it_says_what_an_older_policy_would_gain(self):
        self.assertExit(self.repo().bw("policy"), 0, "could gain", '"whole": true', "db-migrate", '"protect"')
        rules = {kind: "ask" for kind in ("deploy", "db-migrate", "remote-write", "tool-write")}
        repo, _ = suite.start(self, protect=["ci"], evidence={"caveats": "refuse"}, actions={"rules": rules})
        done = repo.bw("policy")
        self.assertExit(done, 0, "only a whole run counts", "may not write\n  ci", "takes the pass away")
        self.assertNotIn("could gain", done.stdout)


if __name__ == "__main__":
    unittest.main()
