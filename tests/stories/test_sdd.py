"""Specs in OpenSpec's layout. tests/openspec runs the real program."""
import shutil
import unittest

from specs import CHANGE, FOLDER, SPEC, SpecStory

TASKS = f"{FOLDER}/tasks.md"


class Phases(SpecStory):
    def assertNext(self, phase):
        self.assertEqual(self.here.json("sdd", "status", CHANGE)["next"], phase)

    def test_status_names_each_phase_in_turn(self):
        repo, agent = self.begin()
        repo.write(TASKS, "## 1. Work\n")
        for path, then in ((f"{FOLDER}/proposal.md", "specs"), (SPEC, "design"),
                           (f"{FOLDER}/design.md", "tasks")):
            self.fill(path)
            self.assertNext(then)
        self.assertEqual(repo.json("task", "add", CHANGE, "Greet")["id"], "1.1")
        self.assertNext("apply")
        self.implement()
        self.assertNext("verify")
        self.assertExit(self.sdd("verify"), 0, "Verification passed")
        self.assertNext("archive")
        self.assertFresh(repo)
        agent.write("src/app.txt", "hello ok\n")
        self.assertNext("apply")
        agent.bash("./check.sh")
        self.assertNext("verify")

    def test_verify_writes_what_the_ledger_holds_since_the_change_began(self):
        repo, agent = self.begin()
        repo.bw("tdd", "exempt", "--why", "for another change")
        repo.sh(f"rm -r {FOLDER}")
        self.sdd("new")
        self.fill()
        repo.write(f"{FOLDER}/apply-progress.md",
                   "# Notes\nMine.\n\n## TDD Cycle Evidence\nTrust me.\n\n## More\nKept.\n")
        repo.bw("tdd", "exempt", "--why", "only | wording")
        agent.bash("./check.sh")
        agent.stop()
        self.implement()
        self.sdd("verify")
        self.assertExit(self.sdd("verify"), 0)
        report, progress = (repo.read(f"{FOLDER}/{name}.md") for name in ("verify-report", "apply-progress"))
        self.assertMentions(report, "Result: PASS on tree " + repo.json("check-completion")["tree"],
                            "| test | fresh | ./check.sh |", "| 1.1 |")
        self.assertRegex(progress, r"(?s)^# Notes\nMine.\n\n## TDD.*\| red \|.*\| green \|.*"
                                   r"only \| wording\n\n<!--.*-->\n\n## More\nKept.\n$")
        self.assertNotRegex(progress, "(?s)Trust me|another change|Evidence.*Evidence")

    def test_verify_fails_and_says_why(self):
        repo, agent = self.begin()
        agent.write("src/app.txt", "ok hello\n")
        self.assertExit(self.sdd("verify"), 2, "Verification failed", "1.1 (open)", "bw check test",
                        "no failing test")
        self.assertMentions(repo.read(f"{FOLDER}/verify-report.md"), "Result: FAIL", "no failing test")
        self.assertFalse(repo.json("sdd", "verify", CHANGE)["passed"])

    def test_verify_names_source_that_an_earlier_turn_left_untested(self):
        repo, agent = self.begin()
        agent.write("src/extra.txt", "untested\n")
        agent.bash("./check.sh")
        agent.stop()
        agent.stop(sent_back=True)
        self.implement()
        self.sdd("verify")
        self.assertIn("no failing test first: src/extra.txt\n", repo.read(f"{FOLDER}/verify-report.md"))

    def test_verify_keeps_what_others_wrote(self):
        repo, _ = self.begin()
        progress, report = f"{FOLDER}/apply-progress.md", f"{FOLDER}/verify-report.md"
        self.sdd("verify")
        noted = repo.read(progress) + "\nThe test is flaky.\n"
        repo.write(progress, noted)
        self.sdd("verify")
        self.assertEqual(repo.read(progress), noted)
        repo.write(report, "Mine.\n")
        self.assertExit(self.sdd("verify"), 2, "bw did not write")
        self.assertEqual(repo.read(report), "Mine.\n")

    def test_a_new_change_inherits_no_proof_from_one_of_its_name(self):
        repo, agent = self.begin()
        self.implement()
        repo.sh(f"rm -r {FOLDER}")
        self.sdd("new")
        repo.write(TASKS, repo.read(TASKS).replace("[ ]", "[x]"))
        agent.bash("./check.sh")
        self.assertEqual(repo.json("sdd", "status", CHANGE)["tasks"][0]["proof"], "none")

    def test_every_box_is_a_task_as_in_openspec(self):
        repo, _ = self.begin()
        repo.write(TASKS, "## 1. Checks\n- [x] 1.1 One\n  - [ ] 1.1.1 Inner\n"
                          "## 2. Notes\n- [ ] 2.1 Two\n- 2.9 — done\n")
        added = repo.json("task", "add", CHANGE, "Three")
        self.assertEqual([task["id"] for task in added["tasks"]], ["1.1", "1.1.1", "2.1", "2.2"])

    def test_mistakes_are_named(self):
        repo, _ = self.begin()
        self.assertExit(self.sdd("new"), 2, "exists")
        self.each(["Big", "../up", "archive"],
                  lambda name: self.assertExit(repo.bw("sdd", "new", name), 2, "cannot name"))
        self.assertExit(repo.bw("sdd", "status", "other"), 2, "bw sdd new other")


class Archive(SpecStory):
    def test_open_and_unproved_tasks_are_refused_before_openspec_runs(self):
        repo, agent = self.begin()
        repo.program("openspec", "touch ~/ran")
        self.fill()
        self.assertExit(self.sdd("archive"), 2, "1.1 (open)")
        repo.write(TASKS, repo.read(TASKS).replace("[ ]", "[x]"))
        self.assertExit(self.sdd("archive"), 2, "1.1 (no proof)")
        self.implement()
        agent.write("src/app.txt", "hello ok\n")
        self.assertExit(self.sdd("archive"), 2, "1.1 (stale)")
        repo.write(TASKS, "")
        self.assertExit(self.sdd("archive"), 2, "at least one task")
        self.assertFalse((repo.home / "ran").exists())

    def test_a_manual_task_does_not_excuse_a_failing_check(self):
        repo, agent = self.begin()
        self.fill()
        agent.write("tests/words", "absent\n")
        agent.bash("./check.sh")
        self.assertExit(repo.bw("task", "done", CHANGE, "1.1", "--manual", "seen"), 0)
        self.assertExit(self.sdd("archive"), 2, "does not pass verification", "test")

    @unittest.skipIf(shutil.which("openspec"), "a real openspec is on the PATH")
    def test_openspec_is_missing(self):
        self.begin()
        self.fill()
        self.implement()
        self.assertExit(self.sdd("archive"), 2, "not installed", "npm install -g @fission-ai/openspec")

    def test_an_openspec_that_moves_nothing_has_failed(self):
        repo, _ = self.begin()
        self.fill()
        self.implement()
        repo.program("openspec", 'echo "Aborted with telemetry $OPENSPEC_TELEMETRY"')
        self.assertExit(self.sdd("archive"), 2, "did not archive", "Aborted with telemetry 0")
