"""What a run covered: the runner's summary, the whole suite or a part, and failures that are owed."""
import unittest

import suite
from harness import Story
from suite import BROKEN, GOOD


class Summary(Story):
    def test_the_counts_are_kept_and_shown(self):
        repo, agent = suite.start(self, files={"tests/test_s.py": "@skip def test_later: x\n"})
        agent.bash("pytest >/dev/null 2>&1; true")
        tests = repo.evidence()["evidence"]["tests"]
        self.assertEqual((tests["passed"], tests["failed"], tests["skipped"]), (3, 0, 1))
        self.assertMentions(repo.bw("status").stdout, "3 passed, 1 skipped")
        agent.write("src/app.txt", BROKEN)
        agent.bash("pytest 2>&1 | tail -20")
        self.assertSentBack(agent.stop(), "test_mul", "1 failed, 2 passed")

    def test_no_tests_is_no_pass_however_it_was_seen(self):
        def none_ran(prelude):
            repo, agent = suite.start(self, check={}, prelude=prelude)
            agent.write("src/app.txt", BROKEN)
            self.assertMentions(agent.bash("pytest -k typo").context, "ran no tests")
            self.assertNotFresh(repo, "unattributed")
        self.each([True, False], none_ran)

    def test_reported_failures_outweigh_the_exit_code_unless_the_policy_says_otherwise(self):
        for summary, code in ((True, 2), (False, 0)):
            repo, _ = suite.start(self, check={"run": "pytest || true", "summary": summary}, app=BROKEN)
            self.assertExit(repo.bw("check"), code)

    def test_a_failure_in_the_output_of_a_read_line_cancels_a_pass(self):
        def visible(line):
            repo, agent = suite.start(self, check={}, prelude=False)
            repo.program("ruff", "")
            agent.write("src/app.txt", BROKEN)
            agent.bash("pytest tests/test_a.py")
            agent.bash(line)
            self.assertNotFresh(repo, "failed")
        self.each(["ruff check . && pytest", "pytest 2>&1 | tail -12"], visible)


class WholeOrPart(Story):
    def test_a_part_is_not_the_suite(self):
        repo, agent = suite.start(self)
        agent.bash("pytest")
        agent.write("src/app.txt", BROKEN)
        for line in ("pytest -k add", "pytest tests/test_a.py", "PYTEST_ADDOPTS='-k add' pytest",
                     "export PYTEST_ADDOPTS='-k add'; pytest"):
            agent.bash(line)
            self.assertEqual((line, agent.done.returncode, repo.evidence()["counts"]),
                             (line, 0, "partial: 1 of 3"))
        self.assertExit(repo.bw("check", env={"PYTEST_ADDOPTS": "-k add"}), 2)
        self.assertSentBack(agent.stop(), "only a part of it, 1 of 3 tests", "bw check test")

    def test_a_run_of_as_many_tests_is_not_called_a_part(self):
        repo, agent = suite.start(self)
        agent.bash("pytest")
        agent.write("src/new.txt", "new\n")
        agent.bash("pytest -k test")
        self.assertSentBack(agent.stop(), "not known to run the same tests")

    def test_a_task_is_told_why_a_part_does_not_prove_it(self):
        repo, agent = suite.start(self)
        repo.sh("bw task new sums --goal Sums && bw task add Add")
        agent.bash("pytest tests/test_a.py")
        self.assertExit(repo.bw("task", "done", "T1"), 2, "test is unproved", "ran only a part")

    def test_the_suite_in_other_words_is(self):
        scripts = {"package.json": {"scripts": {"test": "rm -rf cache && pytest"}}}
        repo, agent = suite.start(self, check={"run": "npm test", "whole": True}, files=scripts)
        repo.program("npm", 'while [ "${1:---}" != -- ]; do shift; done; exec pytest "$@"')
        for number, line in enumerate(["npm run test --silent | tail -3", "npm test -- -q -x", "pytest -q",
                                       "pytest tests", "pytest tests/test_*.py"]):
            agent.write("src/app.txt", f"{GOOD}{number}\n")
            agent.bash(line)
            self.assertEqual((line, repo.evidence()["status"]), (line, "fresh"))
        agent.write("src/app.txt", BROKEN)
        agent.bash("npm test -- -k add")
        self.assertNotFresh(repo, "unattributed")

    def test_every_step_must_pass_and_the_build_first(self):
        run = "cmake -B build && cmake --build build && ctest --test-dir build"
        repo, agent = suite.start(self, check={"run": run, "whole": True}, files={".gitignore": "build\n"})
        repo.program("cmake", "mkdir -p build; exit ${FAIL-0}")
        repo.program("ctest", "")
        for line, status in (("ctest --test-dir build", "unattributed"),
                             ("cmake --build build -j4", "unattributed"),
                             ("cd build && ctest --output-on-failure | tail", "fresh"),
                             ("FAIL=1 cmake --build build && ctest --test-dir build", "failed"),
                             ("ctest --test-dir build", "failed"), (run, "fresh")):
            agent.bash(line)
            self.assertEqual((line, repo.evidence()["status"]), (line, status))

    def judge(self, repo, agent, **lines_by_status):
        for status, lines in lines_by_status.items():
            for line in lines:
                repo.write("docs/guide.md", line)
                agent.bash(line, yes=True)
                self.assertEqual((line, repo.evidence()["status"]), (line, status))

    def test_an_argument_or_variable_for_a_script_may_select(self):
        files = {"all.sh": "#!/bin/sh\n[ $# = 0 ] || exit 0\npytest\n",
                 "Makefile": "test:\n\t./all.sh $(ONLY)\n", "package.json": {"scripts": {"test": "./all.sh"}}}
        for run, whole, parts in (
                ("make test", ["make -j2 test V=1"], ["make test ONLY=one", "TESTS=one make test"]),
                ("npm test", ["pytest"], ["npm test one"])):
            repo, agent = suite.start(self, check={"run": run, "whole": True}, files=files)
            repo.program("npm", 'shift; ./all.sh "$@"')
            self.judge(repo, agent, fresh=whole, unattributed=parts)

    def test_a_build_folders_own_make_stands_for_cmake_and_ctest(self):
        run = "cmake --build build && ctest --test-dir build"
        files = {"build/Makefile": "all test:\n"}
        repo, agent = suite.start(self, check={"run": run, "whole": True}, files=files)
        repo.program("ctest", "[ -e Makefile ] || echo 'No test configuration file found!'")
        self.judge(repo, agent, fresh=["cd build && make && ctest", "make -C build && make -C build test"],
                   unattributed=["make -C build test"])
        self.assertMentions(agent.bash("ctest").context, "ran no tests")

    def test_cargo_needs_no_option_where_the_root_is_no_package(self):
        files = {"Cargo.toml": "[workspace]\n"}
        repo, agent = suite.start(self, check={"run": "cargo test --workspace", "whole": True}, files=files)
        repo.program("cargo", "")
        self.judge(repo, agent, fresh=["cargo test"], unattributed=["cargo test -p a", "cargo test tests"])
        repo.write("Cargo.toml", "[package]\n[workspace]\n")
        self.judge(repo, agent, fresh=["cargo test --all"], unattributed=["cargo test"])

    def test_without_whole_a_part_counts_but_bw_check_still_runs(self):
        repo, agent = suite.start(self, check={"run": "pytest"})
        agent.bash("pytest -k add")
        self.assertEqual((repo.evidence()["status"], repo.evidence()["partial"]), ("fresh", True))
        self.assertExit(repo.bw("check"), 0, "passed")
        self.assertExit(repo.bw("check"), 0, "skipped")
        self.assertExit(repo.bw("check", "--force"), 0, "passed")


class Owed(Story):
    def test_a_failure_is_owed_across_edits_until_as_much_passes(self):
        repo, agent = suite.start(self, check={}, prelude=False)
        agent.write("src/app.txt", BROKEN)
        agent.bash("pytest")
        agent.write("src/app.txt", BROKEN + "a comment\n")
        agent.bash("pytest -k add")
        self.assertNotFresh(repo, "failed")
        self.assertMentions(repo.evidence()["reason"], "test_mul", "before the last edit")
        agent.write("src/app.txt", GOOD + "fixed\n")
        agent.bash("pytest")
        self.assertFresh(repo)

    def test_a_failure_that_the_session_began_with_is_told_and_a_new_one_sent_back(self):
        repo, agent = suite.start(self, app=BROKEN)
        agent.bash("pytest | tail")
        agent.write("src/app.txt", BROKEN + "more\n")
        agent.bash("pytest | tail")
        answer = agent.stop()
        self.assertPasses(answer)
        self.assertMentions(answer.notice, "as it did when the session began", "test_mul")
        agent.write("src/app.txt", "div\n")
        agent.bash("pytest | tail")
        self.assertSentBack(agent.stop(), "test_add")

    def test_nothing_is_demanded_while_a_subagent_works(self):
        _, agent = suite.start(self)
        agent.write("src/app.txt", BROKEN)
        agent.event("SubagentStart", agent_id="child-1", agent_type="general-purpose")
        running = [{"id": "child-1", "type": "subagent", "status": "running"}]
        self.assertPasses(agent.event("Stop", stop_hook_active=False, background_tasks=running))
        self.assertPasses(agent.event("Stop", stop_hook_active=False))
        self.assertSentBack(agent.stop())


if __name__ == "__main__":
    unittest.main()
