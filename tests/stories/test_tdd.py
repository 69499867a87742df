"""The phases of test-first work come from real runs, and strict mode holds the agent to them."""
from harness import POLICY, Agent, Story, policy
from words_project import furnish, tdd_policy

TEST, SOURCE = "tests/words", "src/app.txt"
CONFIG = "openspec/config.yaml"
NO_RED = "no failing test"


class Cycle(Story):
    def begin(self, mode="strict", **keys):
        self.here = furnish(self.repo(tdd_policy(mode, **keys)))
        self.agent = Agent(self.here)
        return self.here, self.agent

    def step(self, test=None, source=None, line="./check.sh"):
        """Writes the test's words, the source's or both, and runs the check."""
        for path, words in ((TEST, test), (SOURCE, source)):
            if words:
                self.agent.write(path, words + "\n")
        self.agent.bash(line)

    def cycle(self):
        self.step(test="ok one")
        self.step(source="ok one two")

    def assertPhases(self, *phases):
        self.assertEqual(self.here.json("tdd", "status")["phases"], list(phases))


class Phases(Cycle):
    def test_a_whole_cycle_and_the_next(self):
        repo, agent = self.begin()
        self.step()
        self.cycle()
        self.step(test="ok one two")
        self.step(source="two one ok")
        self.step(source="ok two one")
        repo.commit()
        self.step(test="ok three")
        self.step(source="ok thre")
        self.step(source="ok three")
        self.assertPhases("red", "green", "triangulate", "refactor", "red", "green")
        self.assertExit(repo.bw("tdd", "status"), 0, "TDD is strict, from the policy",
                        "triangulate  ./check.sh")
        self.assertSilent(agent.stop())

    def test_the_summary_keeps_a_turn_that_ended_with_no_red(self):
        repo, agent = self.begin()
        self.step(source="ok one")
        answer = agent.stop()
        self.assertSentBack(answer, NO_RED, "Take the change out", "test had 1 run; sent back")
        notice = agent.stop(sent_back=True).notice
        self.assertIn(NO_RED, notice)
        self.assertNotRegex(notice, "Take the change out|This session")
        self.assertExit(repo.bw("summary"), 0, "worth a look", f"{SOURCE} changed with {NO_RED}")

    def test_the_persons_own_runs_count(self):
        repo, _ = self.begin()
        for path in (TEST, SOURCE):
            repo.write(path, "ok one\n")
            repo.bw("check")
        self.assertPhases("red", "green")

    def test_what_is_no_red(self):
        def unrunnable():
            self.here.sh("chmod -x check.sh")
            self.step(test="ok one")
            self.here.sh("chmod +x check.sh")

        def killed():
            self.agent.write(TEST, "ok one\n")
            self.agent.bash("./check.sh", error="Exit code 137")

        for name, attempt in {
            "a runner that cannot start": unrunnable,
            "a runner that was killed": killed,
            "another command's failure": lambda: self.step(test="ok one", line="ls nowhere && ./check.sh"),
            "a folder that is not there": lambda: self.step(test="ok one", line="cd nowhere && ./check.sh"),
            "a test that was never run": lambda: self.agent.write(TEST, "ok one\n"),
            "source that broke an old test": lambda: self.step(source="broken"),
        }.items():
            with self.subTest(name):
                self.begin()
                attempt()
                self.step(source="ok one")
                self.assertPhases()
                self.assertSentBack(self.agent.stop(), SOURCE, NO_RED)

    def test_a_red_may_wait_for_another_turn_or_session(self):
        repo, agent = self.begin()
        self.step(test="ok one")
        agent.stop()
        agent.stop(sent_back=True)
        self.agent = Agent(repo)
        self.step(source="ok one")
        self.assertPhases("red", "green")
        self.assertSilent(self.agent.stop())

    def test_a_stub_may_come_with_the_failing_test(self):
        _, agent = self.begin()
        agent.write("src/stub.txt", "stub\n")
        self.cycle()
        self.assertSilent(agent.stop())

    def test_a_repository_whose_phases_cannot_be_read_holds_nobody_back(self):
        self.here, self.agent = self.start(tdd_policy("strict"), init="--object-format=sha256")
        self.step(source="ok one")
        answer = self.agent.stop()
        self.assertPasses(answer)
        self.assertMentions(answer.notice, "phases cannot be worked out")

    def test_another_worktrees_red_is_not_ours(self):
        repo, agent = self.begin()
        repo.sh("git worktree add -q ../other && echo ok one > ../other/tests/words")
        Agent(repo, "../other").bash("./check.sh")
        self.step(test="ok one", source="ok one")
        self.assertSentBack(agent.stop(), NO_RED)


class Strict(Cycle):
    def test_untested_code_is_put_right_as_the_message_says(self):
        repo, agent = self.begin()
        self.step(test="ok one", source="ok one")
        self.assertSentBack(agent.stop(), SOURCE, NO_RED, "Take the change out", "bw tdd exempt")
        self.assertExit(repo.bw("tdd", "status"), 0, SOURCE)
        agent.bash(f"git stash -q -- {SOURCE}")
        self.step()
        agent.bash("git stash pop")
        self.step()
        self.assertPhases("red", "green")
        self.assertSilent(agent.stop(sent_back=True))

    def test_a_cycle_for_one_file_does_not_answer_for_an_earlier_one(self):
        repo, agent = self.begin()
        agent.write("src/extra.txt", "untested\n")
        self.step()
        self.cycle()
        self.assertEqual(repo.json("tdd", "status")["untested"], ["src/extra.txt"])
        agent.bash("rm src/extra.txt")
        self.step()
        self.assertSilent(agent.stop())

    def test_an_agent_that_does_not_put_it_right_is_let_go_and_the_person_told(self):
        _, agent = self.begin()
        self.step(source="ok one")
        self.assertSentBack(agent.stop())
        answer = agent.stop(sent_back=True)
        self.assertPasses(answer)
        self.assertMentions(answer.notice, SOURCE, NO_RED)
        agent.prompt()
        self.step(test="ok one")
        self.assertSilent(agent.stop())

    def test_ways_round_the_cycle_are_sent_back(self):
        def mended_test():
            self.step(test="ok oen", source="ok one")
            self.step(test="ok one")

        def deleted_test():
            self.step(test="ok one")
            self.step(source="ok oen")
            self.step(test="ok")

        def exception_of_another_session():
            self.agent.bash("bw tdd exempt --why 'only a rename'")
            self.agent = Agent(self.here)
            self.step(source="ok one")

        def test_and_code_after_a_green():
            self.cycle()
            self.step(test="ok three", source="ok three")

        def green_of_an_earlier_turn():
            self.cycle()
            self.assertSilent(self.agent.stop())
            self.agent.prompt()
            self.step(source="ok one and a new feature")

        def compaction():
            self.step(source="ok one")
            self.agent.event("SessionStart", source="compact")

        def committed_from_the_shell():
            self.agent.bash(f"echo more >> {SOURCE} && git commit -qam more")
            self.step()

        for attempt in (mended_test, test_and_code_after_a_green, green_of_an_earlier_turn, compaction,
                        committed_from_the_shell, deleted_test, exception_of_another_session):
            with self.subTest(attempt.__name__):
                self.begin()
                attempt()
                self.assertSentBack(self.agent.stop(), SOURCE, NO_RED)

    def test_docs_tests_and_earlier_work_need_no_red(self):
        repo = furnish(self.repo(tdd_policy("strict")))
        repo.write(SOURCE, "ok, by the person\n")
        agent = Agent(repo)
        for path in ("README.md", "AGENTS.md", "docs/plan.svg", "odd/tasks/a.md", "src/app_test.go",
                     "tests/more"):
            agent.write(path, "words\n")
        agent.bash("./check.sh")
        self.assertSilent(agent.stop())

    def test_the_policy_says_where_the_tests_are(self):
        repo, agent = self.begin(tests=["**/*.check"])
        for path in ("a.check", "src/b.check", "tests/more"):
            agent.write(path, "words\n")
        self.assertEqual(repo.json("tdd", "status")["untested"], ["tests/more"])

    def test_an_exception_is_shown_to_the_person_and_lasts_one_turn(self):
        repo, agent = self.begin()
        self.step(source="ok, tidied")
        self.assertSentBack(agent.stop())
        self.assertPasses(agent.bash("bw tdd exempt --why 'a pure refactor'"))
        answer = agent.stop(sent_back=True)
        self.assertPasses(answer)
        self.assertMentions(answer.notice, "exception from TDD: a pure refactor")
        self.assertNotIn(NO_RED, answer.notice)
        agent.prompt()
        self.step(source="ok, and new")
        self.assertSentBack(agent.stop(), NO_RED)
        self.assertExit(repo.bw("tdd", "exempt"), 1, "--why is missing")
        self.assertExit(repo.bw("tdd", "exempt", "--why", " "), 2, "may not be empty")

    def test_an_exception_does_not_excuse_the_checks(self):
        _, agent = self.begin()
        agent.write(SOURCE, "ok, tidied\n")
        agent.bash("bw tdd exempt --why tidying")
        self.assertSentBack(agent.stop(), "bw check test")


class Settings(Cycle):
    def settings(self, repo):
        status = repo.json("tdd", "status")
        return [status[key] for key in ("mode", "source", "runner", "command")]

    def test_on_only_advises(self):
        _, agent = self.begin("on")
        self.step(source="ok one")
        answer = agent.stop()
        self.assertPasses(answer)
        self.assertMentions(answer.notice, "TDD is on", SOURCE)

    def test_off_asks_only_for_the_checks(self):
        _, agent = self.begin("off")
        self.assertNotIn("TDD", agent.greeting.context)
        agent.write(SOURCE, "ok one\n")
        self.assertSentBack(agent.stop(), "bw check test")
        self.step()
        self.assertSilent(agent.stop(sent_back=True))

    def test_tests_alone_do_not_turn_it_on(self):
        repo = furnish(self.repo())
        self.assertEqual(self.settings(repo), ["off", "default", "test", "./check.sh"])
        self.assertExit(repo.bw("tdd", "status"), 0, "TDD is off")

    def test_the_settings_reach_the_session_and_each_worker(self):
        _, agent = self.begin()
        told = [agent.greeting.context]
        for kind in ("general-purpose", "bw-implement"):
            told.append(agent.event("SubagentStart", agent_id=kind, agent_type=kind).context)
        self.each(told,
                  lambda text: self.assertMentions(text, "TDD is strict (from the policy)", "`./check.sh`"))

    def test_only_the_runners_runs_are_phases(self):
        kinds = [{"kind": "test", "argv": [["./check.sh"]]}, {"kind": "unit", "argv": [["./unit.sh"]]}]
        repo = self.here = furnish(self.repo({**tdd_policy("strict", runner="unit"),
                                              "evidence": {"kinds": kinds}}))
        self.agent = Agent(repo)
        self.cycle()
        self.assertPhases()
        self.assertEqual(self.settings(repo), ["strict", "policy", "unit", "./unit.sh"])

    def test_openspecs_config_however_it_was_saved(self):
        repo = furnish(self.repo())
        text = "schema: spec-driven\nstrict_tdd: true\nrules:\n  apply:\n    test_command: ./check.sh -v\n"
        for saved in (text, "\ufeff" + text, text.replace("\n", "\r\n\r\n"), text.strip(),
                      text.encode("utf-16"),
                      text.replace("strict_tdd: true", "Strict_TDD: 'Yes'  # always"),
                      "testing:\n  strict_tdd: true\n  runner: {command: ./check.sh -v}\n"):
            with self.subTest(saved):
                repo.write(CONFIG, saved)
                self.assertEqual(self.settings(repo), ["strict", "openspec", "test", "./check.sh -v"])
        self.here, self.agent = repo, Agent(repo)
        self.step(source="ok one")
        self.assertSentBack(self.agent.stop(), NO_RED)
        repo.write(POLICY, policy(tdd={"mode": "off"}))
        self.assertEqual(self.settings(repo)[:2], ["off", "policy"])

    def test_a_policy_saved_another_way_reads_the_same_or_is_reported(self):
        repo = self.repo(tdd_policy("strict"))
        text = repo.read(POLICY)
        repo.write(POLICY, "\ufeff" + text.replace("\n", "\r\n\r\n").replace("strict", "Strict").strip())
        self.assertEqual(self.settings(repo)[:2], ["strict", "policy"])
        repo.write(POLICY, text + ",")
        self.assertExit(repo.bw("tdd", "status"), 0, "the policy is invalid")

    def test_a_config_that_cannot_be_followed_is_reported(self):
        repo = self.repo()
        for text, mode, words in (("strict_tdd: maybe\n", "off", "true or false"),
                                  ("strict_tdd:true\n", "off", "key: value"),
                                  ("a: 1\nb: [\n", "off", "is not YAML"),
                                  ("strict_tdd: true\ntesting: {runner: {command: ./own.sh}}", "strict",
                                   "not recorded")):
            with self.subTest(text):
                repo.write(CONFIG, text)
                self.assertExit(repo.bw("tdd", "status"), 0, f"TDD is {mode}", words)
                self.assertMentions(Agent(repo).greeting.context, words)
