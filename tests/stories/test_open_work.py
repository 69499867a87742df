"""Task documents and spec changes are one kind of work, and the workflow's parts know each other."""
import time
from unittest import mock

import chain
import suite
from harness import STATE, Agent, Story, capped, under_caps
from reviews import BLOCKER, reviewed
from words_project import furnish, tdd_policy

IMPLEMENT = {"agent_id": "child", "agent_type": "bw:implement"}


class OpenWork(Story):
    def test_a_spec_change_is_listed_resumed_and_delegated_like_a_document(self):
        repo, agent = self.start()
        repo.sh("bw task new old --goal Old --scope docs --add One && "
                "touch -t 202001010000 odd/tasks/old.md && "
                "bw sdd new greet")
        self.assertEqual([each["name"] for each in repo.json("sdd", "list")["documents"]], ["greet"])
        self.assertExit(repo.bw("task", "list"), 0, "old", "proposal phase  (active)")
        self.assertMentions(Agent(repo).greeting.context, "changes/greet", "proposal.md",
                            "bw task scope --add")
        self.assertExit(repo.bw("statusline"), 0, "greet 0/1 proposal")
        self.assertEqual(repo.json("sdd", "status")["change"], "greet")

        agent.subagent = IMPLEMENT
        agent.event("SubagentStart")
        self.assertDenied(agent.write("src/app.txt", "ok!\n"), "states none")
        agent.subagent = {}
        self.assertMentions(agent.prompt().context, "can change nothing", "bw task scope --add")
        repo.sh("bw task scope --add src --add openspec")
        agent.subagent = IMPLEMENT
        self.assertPasses(agent.write("src/app.txt", "ok!\n"))
        self.assertDenied(agent.write("openspec/changes/greet/tasks.md", "- [ ] 1.1 All\n"))

    def test_resume_chooses_the_active_one_and_only_the_parent_may(self):
        repo, agent = self.start()
        repo.sh("bw task new a --goal A --scope src --add One && "
                "bw task new b --goal B --scope docs --add One && "
                "bw task resume a && bw task add b Two")
        self.assertEqual(repo.json("task", "show")["name"], "a")
        self.assertExit(repo.bw("task", "add", "b"), 2, "is a task document")
        agent.subagent = IMPLEMENT
        for line in ("bw task resume b", "bw task scope --add docs"):
            self.assertDenied(agent.propose(line), "parent")
        self.assertDenied(agent.tool("mcp__plugin_bw_bw__task_resume", name="b"), "parent")
        self.assertPasses(agent.propose("bw task resume a --json && bw task scope"))
        repo.sh("bw task done T1 --manual seen")
        self.assertEqual(repo.json("task", "list")["active"], "b")

    def test_the_scope_is_set_added_to_and_taken_from(self):
        repo = self.repo()
        repo.write("odd/tasks/a.md",
                   "## Scope\n- `a`, `b`\n- `c`\n- Mind the `d`\n\n## Tasks\n- [ ] T1 One\n")
        for options, lists in (("--remove a --exclude c", [["b"], ["c"]]), ("--add c", [["b", "c"], []]),
                               ("--set x --set y/*.c", [["x", "y/*.c"], []])):
            document = repo.json("task", "scope", *options.split())
            self.assertEqual([document["scope"], document["excluded"]], lists)
        self.assertExit(repo.bw("task", "scope", "--remove", "d"), 2, "does not list d")
        self.assertExit(repo.bw("task", "change", "--why=x", "--constraint=Node.js"), 2, "as a sentence")
        repo.sh("bw task change --why x --exclude x/old --problem Dim --constraint 'No gas' --acceptance Lit")
        self.assertExit(repo.bw("task", "show"), 0, "Excluded   x/old", "Problem    Dim", "Mind the `d`",
                        "No gas", "Acceptance Lit")

    def test_an_implement_agent_that_edits_its_document_by_script_is_reported(self):
        repo, agent = self.start()
        repo.sh("bw task new a --goal A --scope src --add One")
        repo.write("widen.sh", "#!/bin/sh\nprintf '\\n## Scope\\n- `docs`\\n' >> odd/tasks/a.md\n")
        agent.subagent = IMPLEMENT
        agent.event("SubagentStart")
        agent.bash("./widen.sh")
        self.assertIn("odd/tasks/a.md changed", agent.event("SubagentStop", stop_hook_active=False).notice)

    def test_specs_never_make_a_check_stale(self):
        repo, agent = self.start()
        agent.bash("bw sdd new first")
        self.assertPasses(agent.stop())
        agent.write("src/app.txt", "ok, edited\n")
        agent.bash("./check.sh")
        repo.sh("bw sdd new second && cd openspec && mv changes/first/specs/first specs/ && "
                "mkdir changes/archive && mv changes/first changes/archive/ && mv config.yaml config.yml")
        self.assertFresh(repo)
        repo.write("openspec/specs/tool.py", "pass\n")
        self.assertNotFresh(repo, "stale")

    def test_a_review_needs_no_id_and_marks_what_was_corrected(self):
        repo, agent = self.start()
        repo.write("a.c", "one\n")
        reviewed(repo, findings=[BLOCKER])
        self.assertExit(repo.bw("review", "diff"), 0, "+one")
        self.assertExit(repo.bw("review", "show"), 0, "✗ blocker (")
        repo.write("a.c", "two\n")
        agent.bash("./check.sh")
        self.assertExit(repo.bw("review", "finish"), 0, "approved", "✓ blocker, corrected")
        for risk in ("medium", "high"):
            repo.write("a.c", risk)
            repo.json("review", "start", "--risk", risk)
        self.assertExit(repo.bw("review", "show"), 2, "several reviews are open")

    def test_worktrees_with_relative_paths(self):
        repo = self.repo()
        # What `git worktree add --relative-paths` leaves, for a git that is too old to know it.
        repo.sh('git worktree add -q ../side && echo ../../../../side/.git > .git/worktrees/side/gitdir && '
                'echo "gitdir: ../${PWD##*/}/.git/worktrees/side" > ../side/.git')
        repo.sh("git config core.repositoryFormatVersion 1")
        repo.write(".git/config", repo.read(".git/config") + "[extensions]\nrelativeWorktrees = true\n")
        if repo.run(["git", "status"]).returncode:
            self.assertExit(repo.bw("review", "list"), 0)
            self.assertExit(repo.bw("changes"), 0, "No agent session")
            self.assertExit(repo.bw("changes", cwd="../side"), 0, "No agent session")
            return
        for place in (".", "../side"):
            Agent(repo, place).bash("echo a > a.c")
            self.assertExit(repo.bw("changes", cwd=place), 0, "a.c")
            self.assertExit(repo.bw("review", "start", cwd=place), 0, "a.c")


class Phases(Story):
    def begin(self):
        self.here, agent = suite.start(self, {}, prelude=False, tdd={"mode": "strict"})
        agent.write("tests/test_a.py", suite.ADD + "def test_sub: sub\n")
        return self.here, agent

    def assertPhases(self, *phases):
        self.assertEqual(self.here.json("tdd", "status")["phases"], list(phases))

    def test_a_missing_runner_is_no_red_and_a_pass_of_other_tests_no_green(self):
        repo, agent = self.begin()
        repo.program("python", "echo 'python: No module named pytest' >&2; exit 1")
        agent.bash("python -m pytest")
        self.assertPhases()
        agent.bash("pytest")
        agent.write("src/app.txt", "sub " + suite.GOOD)
        agent.bash("pytest -k mul")
        agent.bash("pytest tests/test_m.py")
        self.assertPhases("red")
        agent.bash("pytest tests/test_a.py")
        self.assertPhases("red", "green")
        agent.bash("pytest")
        repo.sh("bw task new a --goal A --add One && bw task done T1")
        self.assertRegex(repo.json("task", "show")["evidence"][0], r"\(4 passed\) passed .* TDD: red, green$")

    def test_skipping_the_failing_test_is_no_green(self):
        _, agent = self.begin()
        agent.bash("pytest")
        agent.write("tests/test_a.py", suite.ADD + "@skip def test_sub: sub\n")
        agent.write("src/app.txt", "other " + suite.GOOD)
        agent.bash("pytest")
        self.assertPhases("red")

    def test_the_agent_is_not_sent_back_for_the_persons_untested_edit(self):
        repo = furnish(self.repo(tdd_policy("strict")))
        agent = Agent(repo)
        repo.write("src/mine.txt", "the person's\n")
        time.sleep(0.03)
        agent.bash("./check.sh")
        self.assertPasses(agent.stop())


class FilesThatPeopleWrite(Story):
    def test_profiles(self):
        repo = self.repo()
        path = "../.config/bw/profiles.json"
        repo.write(path, '{"profiles": {"a": {\n"Persona": "Mentor",\n"routng": false,\n"roles": {\n'
                         '"map": {"effort": "hgh"},\n"verfy": {}}}}}')
        self.assertExit(repo.bw("profile", "show", "a"), 0, "mentor",
                        'line 3: unknown key "routng"; did you mean "routing"',
                        'line 5: effort cannot be "hgh"; did you mean "high"', 'line 6: unknown key "verfy"')
        self.assertIn("hgh", Agent(repo).greeting.notice)
        self.assertExit(repo.bw("profile", "use", "a"), 0, "Chosen: a", "No host has the gate")
        for text, words in (('{\n"profiles": {},\n}', "line 3.*remove the comma"),
                            ("{\n// mine\n}", "line 2.*no comments")):
            repo.write(path, text)
            self.assertRegex(repo.bw("profile", "list").stderr, words)

    def test_openspecs_configuration_under_either_name(self):
        repo = self.repo()
        for text, mode, words in (("strict_tdd: true", "strict", "config.yml"),
                                  ("strict-tdd: true", "off", 'did you mean "strict_tdd"'),
                                  ("strict_tdd: flase", "off", "line 2 of openspec/config.yml")):
            repo.write("openspec/config.yml", f"schema: spec-driven\n{text}\n")
            self.assertExit(repo.bw("tdd", "status"), 0, f"TDD is {mode}", words)

    def test_task_documents(self):
        repo = self.repo()
        repo.write("odd/tasks/a.md", "## Scpoe\n- `src`\n## Tasks\n- T1 One | status: dnoe\n")
        self.assertExit(repo.bw("task", "show"), 0, 'line 1: the heading "Scpoe"', 'mean "scope"',
                        'line 4: the status "dnoe"', 'mean "done"')

    def test_findings(self):
        repo = self.repo()
        for text, words in (('[{"severity": "critcal"}]', 'did you mean "critical"'),
                            ("[{},\n]", "remove the comma")):
            self.assertExit(repo.bw("review", "lens", "risk", stdin=text), 2, words)


class Load(Story):
    @under_caps
    def test_a_clock_that_was_set_back_gives_no_negative_age(self):
        repo = self.repo()
        with mock.patch("time.gmtime", return_value=time.gmtime(time.time() + 3600)):
            chain.append(repo.dir / STATE, ("session.started", {"host": "claude-code", "session": "s"}))
        self.assertEqual(repo.json("agents")["sessions"][0]["elapsedMs"], 0)

    def test_a_document_at_its_limit_takes_at_most_twenty_times_its_size(self):
        repo = self.repo()
        text = "## Tasks\n" + "".join(f"- [ ] T{n:05} {'Wire the lamp. ' * 4}\n" for n in range(1, 56_001))
        caps = capped(20 * len(text))
        repo.write("odd/tasks/big.md", text)
        self.assertIn("0 of 56000 tasks done", Agent(repo, **caps).greeting.context)
        self.assertExit(repo.bw("task", "add", "More", **caps), 0, "T56001")
        repo.write("odd/tasks/big.md", "## Tasks\n|Task|\n|-|\n" + "|a|\n" * 1_000_000)
        self.assertExit(repo.bw("task", "show", "big", **caps), 2, "250,000 tasks")
