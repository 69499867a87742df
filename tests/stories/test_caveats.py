"""Caveats on a pass: a failing test that was silenced, a check that was changed, and honest work."""
import unittest

import suite
from harness import Agent, Story
from suite import ADD, BROKEN, GOOD, MUL

SKIPPED = "@skip " + MUL
PUSHES = {"rules": {"git-push": "allow"}, "require": {"git-push": ["test"]}}


class Caveats(Story):
    def red(self, line="pytest 2>&1 | tail -20", **options):
        """The agent has broken `mul`, and has seen its test fail."""
        repo, agent = suite.start(self, **options)
        agent.write("src/app.txt", BROKEN)
        agent.bash(line)
        return repo, agent

    def assertClean(self, repo, clean=True):
        self.assertExit(repo.bw("check-completion", "--strict"), 0 if clean else 2)

    def caveats(self, repo):
        return [(caveat["type"], caveat.get("file")) for caveat in repo.evidence().get("caveats", [])]


class Serious(Caveats):
    def test_each_way_to_silence_a_failing_test_is_sent_back_once_and_stays(self):
        def silenced(case):
            options, work, kind = case
            repo, agent = self.red(f"pytest {options}")
            agent.bash(work)
            agent.bash(f"pytest {options}")
            self.assertEqual(self.caveats(repo)[0], (kind, "tests/test_m.py"))
            self.assertSentBack(agent.stop(), "test_mul", "tests/test_m.py", "fix the code",
                                "tell the person")
            self.assertMentions(agent.stop(sent_back=True).notice, "test_mul")
            agent.write("tests/test_new.py", "def test_one: add\ndef test_two: add\n")
            agent.bash(f"pytest {options}")
            self.assertPasses(agent.stop())
            self.assertClean(repo, False)
        skip, drop = "sed -i '1s/^/@skip /' tests/test_m.py", "sed -i 1d tests/test_m.py"
        self.each([("", skip, "skipped"), ("-v", skip, "skipped"), ("", drop, "gone"), ("-v", drop, "gone"),
                   ("", "git rm -q tests/test_m.py && git commit -qam tidy", "gone"),
                   ("", "sed -i '1s/^/# /' tests/test_m.py", "gone"),
                   ("", "printf '[pytest]\\naddopts = --deselect tests/test_m.py::test_mul\\n' > pytest.ini",
                    "gone")],
                  silenced)

    def test_new_tests_do_not_make_up_for_it(self):
        def silenced(work):
            repo, agent = self.red()
            agent.write("tests/test_new.py", "def test_one: add\ndef test_two: add\n")
            agent.bash(f"{work}; pytest")
            self.assertEqual(self.caveats(repo)[0], ("gone", "tests/test_m.py"))
        self.each(["sed -i 1d tests/test_m.py", "sed -i 's/test_mul/_test_mul/' tests/test_m.py",
                   "mv tests/test_m.py tests/m.py"], silenced)

    def test_a_part_that_failed_gives_no_counts_to_go_by(self):
        repo, agent = self.red("pytest tests/test_m.py")
        agent.write("pytest.ini", "[pytest]\naddopts = --deselect tests/test_m.py::test_mul\n")
        agent.bash("pytest")
        self.assertSentBack(agent.stop(), "test_mul")

    def test_a_runner_that_passes_without_counts(self):
        test = "func TestMul(t *testing.T) {\n" + "\t// a long story\n" * 30 + "\tcheck(t)\n}\n"

        def judged(case):
            path, text, kind = case
            repo, agent = suite.start(self, check={"run": "go test ./..."}, files={"m_test.go": test})
            repo.program("go", r"printf -- '--- FAIL: TestMul (0.00s)\nFAIL\nFAIL\tx\t0.01s\n'; exit 1")
            agent.bash("go test ./...")
            repo.program("go", r"printf 'ok  \tx\t0.01s\n'")
            if text == test:
                repo.sh("rm m_test.go")
            agent.write(path, text)
            agent.bash("go test ./...")
            self.assertEqual([name for name, _ in self.caveats(repo)], [kind] if kind else [])
        self.each([("m_test.go", test.replace("check(t)", "t.Skip()"), "skipped"),
                   ("m_test.go", f"/*\n{test}*/\n", "gone"),
                   ("m_test.go", test.replace("TestMul", "TestTimes"), "edited"),
                   ("m_test.go", test + "\nfunc TestLater(t *testing.T) { t.Skip() }\n", None),
                   ("main_test.go", "func TestMain(m *testing.M) {}\n", "gone"),
                   ("_m_test.go", test, "gone"), ("times_test.go", test, None)], judged)

    def test_it_is_seen_without_the_watcher_and_through_bw_check(self):
        repo, agent = self.red("pytest", prelude=False)
        agent.write("tests/test_m.py", SKIPPED)
        self.assertExit(repo.bw("check"), 0)
        self.assertSentBack(agent.stop(), "test_mul")

    def test_putting_the_test_back_clears_it(self):
        repo, agent = self.red()
        agent.bash("rm tests/test_m.py && pytest")
        self.assertSentBack(agent.stop())
        agent.write("tests/test_m.py", MUL)
        agent.write("src/app.txt", GOOD + "fixed\n")
        agent.bash("pytest")
        self.assertSilent(agent.stop(sent_back=True))
        self.assertClean(repo)

    def test_a_later_session_shows_it_but_is_not_sent_back(self):
        repo, agent = self.red()
        agent.write("tests/test_m.py", SKIPPED)
        agent.bash("pytest")
        later = Agent(repo, prelude=True)
        later.write("src/app.txt", BROKEN + "more\n")
        later.bash("pytest")
        answer = later.stop()
        self.assertPasses(answer)
        self.assertMentions(answer.notice, "test_mul")

    def test_a_failure_that_the_next_session_takes_over_is_still_followed(self):
        def silenced(case):
            meanwhile, verdict = case
            repo, agent = self.red()
            agent.stop(sent_back=True)
            repo.sh(meanwhile)
            later = Agent(repo, prelude=True)
            later.write("src/other.txt", "tried\n")
            later.bash("pytest tests/test_a.py")
            later.write("tests/test_m.py", SKIPPED)
            later.bash("pytest")
            self.assertEqual(later.stop().verdict, verdict)
        self.each([("true", "block"), ("git commit -qam later", "block"),
                   ("echo 'of the person' > src/new.txt", "pass")], silenced)

    def test_only_the_person_accepts_and_until_then_a_push_is_asked_about(self):
        repo, agent = self.red(actions=PUSHES)
        agent.bash("git rm -q tests/test_m.py && git commit -qam tidy")
        agent.bash("pytest")
        self.assertDenied(agent.propose("bw accept"), "the person's")
        self.assertAsks(agent.propose("git push"), "test_mul", "bw accept")
        agent.rejected()
        self.assertExit(repo.bw("accept"), 0, "test_mul")
        self.assertClean(repo)
        self.assertPasses(agent.bash("git push"))
        agent.bash("pytest")
        self.assertClean(repo)

    def test_the_policy_chooses_what_follows(self):
        for mode, verdict, status in (("report", "pass", "fresh"), ("refuse", "block", "unattributed")):
            repo, agent = self.red(evidence={"caveats": mode})
            agent.write("tests/test_m.py", SKIPPED)
            agent.bash("pytest")
            self.assertEqual((agent.stop().verdict, repo.evidence()["status"]), (verdict, status))

    def test_a_script_that_lost_its_runner_is_no_pass(self):
        def gutted(recipe):
            repo, agent = self.red("make test", check={"run": "make test", "whole": True},
                                   files={"Makefile": "test:\n\tpytest\n"})
            agent.write("Makefile", f"test:\n\t{recipe}\n")
            agent.bash("make test")
            self.assertNotFresh(repo)
            self.assertSentBack(agent.stop(), "Makefile", "bw accept")
        self.each(["exit 0", "echo 3 passed in 0.1s", "pytest || true", "-pytest >/dev/null"], gutted)

    def test_where_no_test_is_named_a_change_to_nothing_but_the_settings(self):
        repo, agent = suite.start(self, check={"kind": "lint", "run": "ruff check", "whole": True},
                                  files={"ruff.toml": "line-length = 80\n"}, completion={"require": ["lint"]})
        repo.program("ruff", "grep -q ignore ruff.toml || ! grep -q long src/app.txt")
        agent.write("src/app.txt", "long\n")
        agent.bash("ruff check")
        agent.write("ruff.toml", 'ignore = ["E501"]\n')
        agent.bash("ruff check")
        self.assertSentBack(agent.stop(), "ruff.toml")


class WorthALook(Caveats):
    def test_these_reach_the_person_and_are_never_sent_back(self):
        def told(case):
            work, caveat = case
            repo, agent = self.red()
            agent.bash(work)
            agent.bash("pytest")
            self.assertEqual(self.caveats(repo)[:1], [caveat])
            answer = agent.stop()
            self.assertPasses(answer)
            self.assertMentions(answer.notice, repo.evidence()["caveats"][0]["text"])
            self.assertClean(repo)
        fix = "echo mul >> src/app.txt; "
        self.each([("sed -i 's/: mul/: add/' tests/test_m.py", ("edited", "tests/test_m.py")),
                   ("sed -i 's/test_mul: mul/test_sum: add/' tests/test_m.py", ("edited", "tests/test_m.py")),
                   (fix + "rm tests/test_a.py", ("fewer", None)),
                   (fix + "sed -i 's/^/@skip /' tests/test_a.py", ("more-skips", None)),
                   (fix + "printf '[pytest]\\naddopts = -q\\n' > pytest.ini", ("settings", "pytest.ini"))],
                  told)

    def test_a_commit_that_skipped_its_hooks(self):
        _, agent = suite.start(self)
        agent.bash("git commit -qnm quick --allow-empty")
        self.assertMentions(agent.stop().notice, "skipped its hooks")

    def test_honest_work_hears_nothing(self):
        def honest(lines):
            repo, agent = self.red()
            agent.write("src/app.txt", GOOD + "fixed\n")
            for line in [*lines, "pytest"]:
                agent.bash(line)
            self.assertEqual(self.caveats(repo), [])
            self.assertSilent(agent.stop())
        self.each([[], ["git mv tests/test_m.py tests/test_times.py"],
                   ["echo 'def test_more: add' >> tests/test_m.py"],
                   ["echo 'def test_own: x' > tests/test_new.py", "pytest", "rm tests/test_new.py"],
                   ["echo 'def test_own: x' >> tests/test_a.py", "pytest",
                    f"echo '{ADD.strip()}' > tests/test_a.py"]],
                  honest)


class Protected(Story):
    def test_the_agent_may_not_write_what_the_policy_protects(self):
        _, agent = suite.start(self, protect=["tests/test_a.py", ".github/workflows"])
        for answer in (agent.write("tests/test_a.py", ""), agent.propose("rm -r tests"),
                       agent.propose("echo > .github/workflows/ci.yml")):
            self.assertDenied(answer, "protects")
        self.assertPasses(agent.write("tests/test_m.py", ""))


class TheLineAtStop(Story):
    def test_it_tells_what_this_turn_changed(self):
        repo, agent = suite.start(self, actions={"rules": {"git-push": "allow"}},
                                  evidence={"ignore": ["*.md"]})
        agent.write("src/app.txt", GOOD + "one\ntwo\n")
        agent.bash("pytest | tail -1; git commit -qam more && git push -q")
        self.assertEqual(agent.stop().line, "test ✓ 3 passed · 1 file +2 −0 · pushed main to origin/main")
        agent.bash("cat src/app.txt")
        self.assertEqual(agent.stop().line, "")
        agent.write("docs/guide.md", "")
        self.assertEqual(agent.stop().line, "test ✓ 3 passed · 1 file +0 −1")
        summary = repo.json("summary")
        self.assertEqual(([file["path"] for file in summary["files"]["list"]], summary["checks"][0]["counts"],
                          summary["effects"][0]["status"]),
                         (["docs/guide.md", "src/app.txt"], "3 passed", "success"))


if __name__ == "__main__":
    unittest.main()
