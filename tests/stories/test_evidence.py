"""Which runs count as evidence, how long they stay fresh, and what Stop does about it."""
import json
import os
import unittest

from harness import POLICY, TIMED_OUT, Agent, Story, policy

BROKEN = "broken\n"
FLAKY = "Exit code 1\nflaky"


class WhatCounts(Story):
    def assertCounts(self, line, rules=None):
        repo, agent = self.start(rules)
        self.assertPasses(agent.bash(line))
        self.assertFresh(repo)

    def assertProvesNothing(self, line, rules=None):
        """The check really passes, so only the form of the line can be at fault."""
        repo, agent = self.start(policy(opaque="allow") if rules is None else rules)
        self.assertPasses(agent.bash(line))
        self.assertNotFresh(repo)

    def test_a_run_whose_exit_code_decides_the_line(self):
        self.each([
            "./check.sh",
            "./check.sh 2>&1",
            "./check.sh > /dev/null",
            "./check.sh --any arguments",
            "CI=1 ./check.sh",
            "env CI=1 ./check.sh",
            "sh check.sh",
            "./check.sh && echo passed",
            "echo checking; ./check.sh",
            "./check.sh # then stop",
            "./check.sh || exit 1",
            "cd src && ../check.sh",
            "cd src || exit 1; ../check.sh",
            "(cd src && ../check.sh)",
            "set -o pipefail; ./check.sh 2>&1 | tail -5",
            "set -euo pipefail\n./check.sh | tail -5",
            "git status --short && ./check.sh && git log -1",
        ], self.assertCounts)

    def test_not_a_run_whose_exit_code_is_hidden(self):
        self.each([
            "./check.sh 2>&1 | tail -5",
            "./check.sh; echo done",
            "./check.sh || true",
            "true || ./check.sh",
            "! ./check.sh; true",
            "./check.sh & wait",
            "if ./check.sh; then echo passed; fi",
            'echo "$(./check.sh)"',
            "set -e; ./check.sh; echo done",
            "set -o pipefail; set +o pipefail; ./check.sh | tail",
            "(set -o pipefail); ./check.sh | tail",
        ], self.assertProvesNothing)

    def test_not_a_line_that_never_runs_it(self):
        self.each([
            "true # && ./check.sh",
            "exit 0; ./check.sh",
            "exec true; ./check.sh",
            "echo ';' ./check.sh",
            "cat <<EOF\n./check.sh\nEOF",
            "later() { ./check.sh; }",
            "command -v ./check.sh",
            "sh -n check.sh",
        ], self.assertProvesNothing)

    def test_not_a_run_inside_eval_or_a_nested_shell(self):
        self.each(["eval ./check.sh", "sh -c ./check.sh", "bash -lc './check.sh'"], self.assertProvesNothing)

    def test_not_a_request_for_help_or_a_version(self):
        repo, agent = self.start({"completion": {"require": ["test"]}})
        for tool in ("npm", "pytest"):
            repo.program(tool, "exit 0")
        for line in ("npm test --help", "pytest --version", "pytest --collect-only"):
            with self.subTest(line):
                agent.bash(line)
                self.assertNotFresh(repo)
        agent.bash("npm test")
        self.assertFresh(repo)

    def test_not_a_run_in_another_repository_or_worktree(self):
        def elsewhere(setup):
            repo, agent = self.start()
            repo.sh(setup)
            self.assertPasses(agent.bash("cd ../other && ./check.sh"))
            self.assertNotFresh(repo)
        self.each(["git clone -q . ../other", "git worktree add -q --detach ../other"], elsewhere)

    def test_not_the_script_of_another_copy(self):
        repo, agent = self.start()
        repo.sh("git clone -q . ../other")
        agent.write("src/app.txt", BROKEN)
        for line in ("../other/check.sh", "sh ~/other/check.sh"):
            self.assertIn("worktree", agent.bash(line).context)
            self.assertNotFresh(repo)

    def test_not_a_run_in_an_unknown_directory(self):
        self.assertProvesNothing('cd "$PWD" && ./check.sh')

    def test_not_a_run_during_which_files_changed(self):
        self.each(["DURING='echo more >> docs/guide.md' ./check.sh", "./check.sh > out.log",
                   "echo new > notes && ./check.sh"], self.assertProvesNothing)

    def test_a_run_that_rewrites_files_counts_once_they_settle(self):
        repo, agent = self.start()
        line = "DURING='echo formatted > docs/guide.md' ./check.sh"
        agent.bash(line)
        self.assertNotFresh(repo, "unstable")
        agent.bash(line)
        self.assertFresh(repo)

    def test_not_a_run_between_two_writers(self):
        def sandwiched(line):
            repo, agent = self.start(policy(opaque="allow"))
            agent.write("src/app.txt", BROKEN)
            self.assertPasses(agent.bash(line))
            self.assertEqual(repo.read("src/app.txt"), BROKEN)
            self.assertNotFresh(repo)
        self.each(["git stash -q && ./check.sh && git stash pop -q",
                   "trap 'git stash pop -q' EXIT; git stash -q && ./check.sh",
                   "echo ok > src/app.txt && ./check.sh && echo broken > src/app.txt"], sandwiched)

    def test_other_checks_are_not_writers(self):
        repo, agent = self.start(policy(completion={"require": ["lint", "test", "build"]}))
        repo.program("npm", "exit 0")
        agent.bash("npm run lint && ./check.sh && npm run build")
        self.assertFresh(repo)

    def test_not_a_failure_that_the_host_reports_as_success(self):
        repo, agent = self.start()
        agent.write("src/app.txt", BROKEN)
        agent.bash("./check.sh && git diff --stat", returnCodeInterpretation="Files differ")
        self.assertNotFresh(repo)

    def test_not_a_run_that_has_not_finished(self):
        def unfinished(report):
            repo, agent = self.start()
            agent.bash("./check.sh", **report)
            self.assertNotFresh(repo)
        self.each([{"backgroundTaskId": "b1"}, {"backgroundTaskId": "b1", "timedOutAfterMs": 120000},
                   {"interrupted": True}, {"error": TIMED_OUT}], unfinished)

    def test_a_line_that_another_hook_rewrote_counts_only_if_its_exit_code_survives(self):
        repo, agent = self.start()
        for ran, status in (("./check.sh | tail", "unattributed"), ("nice ./check.sh", "fresh")):
            agent.propose("./check.sh")
            agent.call["tool_input"]["command"] = ran
            agent.succeed()
            self.assertEqual(repo.evidence()["status"], status)

    def test_not_a_result_whose_start_was_never_seen(self):
        repo, agent = self.start()
        agent.call = {"tool_name": "Bash", "tool_input": {"command": "./check.sh"}, "tool_use_id": "toolu_1"}
        agent.succeed()
        self.assertNotFresh(repo)

    def test_the_agent_is_told_at_once_how_to_make_a_run_count(self):
        _, agent = self.start()
        self.assertIn("pipefail", agent.bash("./check.sh | tail -5").context)

    def test_an_exact_check_wants_its_own_words_in_its_own_directory(self):
        exact = policy({"exact": True})
        self.each(["./check.sh one-file", "cd src && ../check.sh"],
                  lambda line: self.assertProvesNothing(line, exact))
        self.assertCounts("./check.sh", exact)
        in_src = policy({"exact": True, "cwd": "src"})
        self.assertProvesNothing("./check.sh", in_src)
        self.assertCounts("cd src && ../check.sh", in_src)

    def test_an_exact_check_replaces_the_built_in_commands(self):
        for exact in (True, False):
            with self.subTest(exact=exact):
                repo, agent = self.start(policy({"exact": exact}))
                repo.program("npm", "exit 0")
                agent.bash("npm test")
                self.assertEqual(repo.evidence()["status"] == "fresh", not exact)

    def test_a_persons_own_run_counts(self):
        repo = self.repo()
        self.assertExit(repo.bw("run", "--kind", "test", "--", "./check.sh"), 0)
        self.assertFresh(repo)
        self.assertExit(repo.bw("run", "--kind", "test", "--", "sh", "-c", "exit 7"), 7)
        self.assertNotFresh(repo, "failed")


class Freshness(Story):
    def passed(self, *args):
        repo, agent = self.start(*args)
        agent.bash("./check.sh")
        self.assertFresh(repo)
        return repo, agent

    def assertStaleAfter(self, change, setup="true"):
        repo, agent = self.start()
        repo.sh(setup)
        agent.bash("./check.sh")
        self.assertFresh(repo)
        repo.sh(change)
        self.assertNotFresh(repo, "stale")

    def test_a_check_that_never_ran_is_missing(self):
        self.assertNotFresh(self.repo(), "missing")

    def test_any_change_of_content_makes_it_stale(self):
        self.each(["echo more >> docs/guide.md", "touch new", "rm docs/guide.md", "chmod +x src/app.txt",
                   "mv docs manual", "ln -s src link"], self.assertStaleAfter)

    def test_changes_that_git_hides_make_it_stale(self):
        self.each(["echo docs/ > .gitignore", "git update-index --assume-unchanged docs/guide.md",
                   "git update-index --skip-worktree docs/guide.md", "git init -q scratch"],
                  lambda setup: self.assertStaleAfter("echo more >> docs/guide.md", setup))
        self.assertStaleAfter("echo more >> vendor/docs/guide.md",
                              "git submodule -q add ~/remote.git vendor && git commit -qm vendor")

    def test_a_stale_result_names_the_files(self):
        repo, _ = self.passed()
        repo.sh("echo more >> src/app.txt && rm docs/guide.md && touch 'new file'")
        self.assertCountEqual(repo.evidence()["changed"], ["src/app.txt", "docs/guide.md", "new file"])
        self.assertMentions(repo.bw("status").stdout, "stale", "src/app.txt")

    def test_a_long_list_of_files_is_cut_and_counted(self):
        repo, _ = self.passed()
        repo.sh("touch new{1..50}")
        result = repo.evidence()
        self.assertEqual((len(result["changed"]), result["changedCount"]), (20, 50))

    def test_commits_staging_and_timestamps_do_not_matter(self):
        repo, agent = self.start()
        repo.sh("echo more >> src/app.txt && touch new")
        agent.bash("./check.sh")
        for line in ("git add -A", "git commit -qm more", "git switch -qc topic", "git reset -q HEAD^",
                     "touch src/app.txt", "mkdir empty"):
            with self.subTest(line):
                repo.sh(line)
                self.assertFresh(repo)

    def test_a_revert_brings_back_an_earlier_pass(self):
        repo, agent = self.passed()
        agent.write("src/app.txt", BROKEN)
        agent.bash("./check.sh")
        self.assertNotFresh(repo, "failed")
        repo.sh("git checkout -q .")
        self.assertFresh(repo)

    def test_a_scope_that_names_nothing_watches_everything(self):
        def stale_after_an_edit(scope):
            repo, agent = self.start(policy({"exact": True, "scope": scope}))
            agent.bash("./check.sh")
            self.assertFresh(repo)
            agent.write("src/app.txt", "ok, edited\n")
            self.assertNotFresh(repo, "stale")
        self.each([["scr"], ["docs", "src/*"]], stale_after_an_edit)

    def test_advice_is_never_a_line_that_cannot_work(self):
        repo = self.repo()
        for line in ("ls | xargs ./check.sh", "setsid ./check.sh", "for d in a b; do ./check.sh $d; done",
                     "API_TOKEN=plum-example ./check.sh | tail"):
            with self.subTest(line):
                [advice] = json.loads(repo.bw("check-command", line).stdout)["advice"]
                self.assertIn("as a line of its own", advice)

    def test_ignored_files_do_not_matter(self):
        repo, agent = self.start(policy(evidence={"ignore": ["coverage", "*.xml"]}))
        # `coverage` is ignored twice over and already exists, which `git add` takes for an error.
        repo.sh("printf 'coverage\\n*.o\\n' > .gitignore && mkdir coverage && touch coverage/old")
        agent.bash("DURING='touch coverage/new report.xml app.o' ./check.sh")
        self.assertFresh(repo)

    def test_a_scoped_check_sees_only_its_scope(self):
        repo, agent = self.passed(policy({"exact": True, "scope": ["src", "lib"]}))
        agent.write("docs/guide.md", "outside\n")
        self.assertFresh(repo)
        agent.write("lib/new.txt", "inside, in a folder that did not exist\n")
        self.assertNotFresh(repo, "stale")

    def test_a_new_definition_of_the_check_makes_it_stale(self):
        scoped = {"exact": True, "scope": ["src"]}
        repo, _ = self.passed(policy(scoped))
        repo.write(POLICY, policy(scoped, {"git-push": "deny"}))
        self.assertFresh(repo)
        repo.write(POLICY, policy({**scoped, "argv": [["./check.sh", "--all"]]}))
        self.assertNotFresh(repo, "stale")

    def test_every_required_kind_must_be_fresh(self):
        repo, agent = self.start(policy(completion={"require": ["test", "lint"]}))
        agent.write("new", "text\n")
        agent.bash("./check.sh")
        self.assertExit(repo.bw("check-completion"), 2)
        self.assertSentBack(agent.stop(), "lint")

    def test_a_pruned_snapshot_costs_no_verdict(self):
        repo, _ = self.passed()
        prune = "find .git/better-workflows -mindepth 1 -maxdepth 1 -type d -exec rm -rf {} +"
        repo.sh("touch new")
        self.assertExit(repo.bw("run", "--kind", "test", "--", "./check.sh"), 0)
        repo.sh(prune)
        self.assertFresh(repo)
        repo.sh(f"echo more >> new && {prune}")
        self.assertNotFresh(repo, "stale")

    def test_hashing_writes_nothing_that_git_keeps(self):
        repo, agent = self.start()
        repo.write("secret.env", "private\n")
        look = "find .git -path .git/better-workflows -prune -o -type f -exec cksum {} + | sort"
        before = repo.sh(look)
        agent.bash("./check.sh")
        self.assertFresh(repo)
        self.assertEqual(repo.sh(look), before)
        self.assertEqual(repo.status()["tree"], repo.sh("git add -A && git write-tree"))


class LaterRuns(Story):
    def after(self, *runs, rules=None):
        """A repository in which these (line, report) pairs ran on the same files."""
        repo, agent = self.start(rules)
        for line, report in runs:
            self.assertPasses(agent.bash(line, **report))
        return repo

    def test_a_failure_cancels_a_pass(self):
        self.each(["./check.sh", "./check.sh one-file", "cd src && ../check.sh",
                   "set -o pipefail; echo go; ./check.sh | tee /dev/null | tail"],
                  lambda line: self.assertNotFresh(self.after(("./check.sh", {}), (line, {"error": FLAKY})),
                                                   "failed"))

    def test_a_run_that_proves_nothing_cancels_nothing(self):
        self.each([("./check.sh 2>&1 | tail", {}), ("./check.sh && false", {}),
                   ("ls absent && ./check.sh", {}), ("./check.sh", {"backgroundTaskId": "b1"})],
                  lambda run: self.assertFresh(self.after(("./check.sh", {}), run)))

    def test_an_exact_check_in_the_wrong_directory_cancels_nothing(self):
        self.assertFresh(self.after(("./check.sh", {}), ("cd src && ./check.sh", {}),
                                    rules=policy({"exact": True})))

    def test_a_narrower_pass_does_not_override_a_failure(self):
        self.each(["./check.sh one-file", "cd src && ../check.sh"],
                  lambda line: self.assertNotFresh(self.after(("./check.sh", {"error": FLAKY}), (line, {}))))

    def test_narrowing_is_known_by_what_the_arguments_mean(self):
        repo, agent = self.start({"completion": {"require": ["test"]}})
        for tool in ("pytest", "go", "npm", "jest", "make", "cargo", "python3"):
            repo.program(tool, "exit 0")
        for failed, passed, status in [
            ("pytest tests/", "pytest ./tests/a.py", "failed"),
            ("pytest tests/a.py", "pytest tests/a.py::one", "failed"),
            ("pytest -q .", "pytest -v -k one", "failed"),
            ("go test ./...", "go test ./pkg/...", "failed"),
            ("make -j4 test", "make test ONLY=a", "failed"),
            ("npm test", "jest a.test.js", "failed"),
            ("cargo test --workspace", "cargo test -p a", "failed"),
            ("cargo test --workspace", "cargo test", "failed"),
            ("cargo test --locked", "cargo test one", "failed"),
            ("cargo test --release", "cd src && cargo test", "failed"),
            ("cargo test", "cargo test --workspace one", "failed"),
            ("make test", "cargo test -p a", "failed"),
            ("npm test --workspaces", "npm test -w a", "failed"),
            ("npm test", "cd src && jest", "failed"),
            ("python3 -m unittest discover", "python3 -m unittest tests.test_a", "failed"),
            ("make test", "python3 -m unittest discover -s tests/unit", "failed"),
            ("cargo test", "cargo test --workspace", "fresh"),
            ("cargo test -p a", "cargo test --workspace", "fresh"),
            ("pytest --slip tests/a.py", "pytest tests/a.py", "fresh"),
            ("pytest --slip", "pytest tests", "fresh"),
            ("pytest -k one", "pytest tests/a.py", "fresh"),
            ("make test", "pytest -n auto", "fresh"),
            ("pytest", "pytest -v", "fresh"),
            ("pytest test", "pytest tests", "fresh"),
            ("go test ./pkg", "go test ./...", "fresh"),
            ("make test", "pytest tests", "fresh"),
        ]:
            with self.subTest(failed=failed, passed=passed):
                repo.write("case", failed + passed)
                agent.bash(failed, error=FLAKY)
                agent.bash(passed)
                self.assertEqual(repo.evidence()["status"], status)

    def test_the_policys_own_command_is_never_a_narrower_one(self):
        rules, slip = policy({"run": "./check.sh --all"}), ("./check.sh", {"error": "Exit code 2\nusage"})
        self.assertFresh(self.after(slip, ("./check.sh --all", {}), rules=rules))
        self.assertExit(self.after(slip, rules=rules).bw("check"), 0)
        self.assertNotFresh(self.after(slip, ("cd src && ../check.sh --all", {}), rules=rules))

    def test_the_same_or_a_wider_pass_does(self):
        self.each(["./check.sh one-file", "./check.sh"],
                  lambda line: self.assertFresh(self.after(("./check.sh one-file", {"error": FLAKY}),
                                                           (line, {}))))

    def test_overlapping_passes_are_a_pass(self):
        repo = self.repo()
        agents = [Agent(repo) for _ in range(3)]
        for agent in agents:
            agent.propose("./check.sh")
        for agent in agents:
            agent.succeed()
        self.assertFresh(repo)

    def test_the_ledger_keeps_every_run_its_actor_and_the_starting_tree(self):
        repo, agent = self.start()
        tree = repo.status()["tree"]
        agent.subagent = {"agent_id": "child-1", "agent_type": "general-purpose"}
        agent.bash("./check.sh", error=FLAKY)
        agent.bash("./check.sh | tail")
        self.assertEqual([record["data"]["tree"] for record in repo.records("session.started")], [tree])
        failed, uncounted = (record["data"] for record in repo.records("evidence.recorded"))
        self.assertEqual([failed[key] for key in ("exitCode", "host", "session")],
                         [1, "claude-code", agent.id])
        self.assertIn("child-1", failed.values())
        self.assertIs(uncounted["attributed"], False)


class Stop(Story):
    def edited(self, content="ok, edited\n", rules=None):
        repo, agent = self.start(rules)
        agent.write("src/app.txt", content)
        return repo, agent

    def test_the_agent_learns_the_required_checks_at_the_start(self):
        _, agent = self.start()
        self.assertMentions(agent.greeting.context, "test")

    def test_a_stale_pass_is_sent_back_until_the_check_runs_again(self):
        _, agent = self.edited()
        agent.bash("./check.sh")
        self.assertSilent(agent.stop())
        agent.prompt()
        agent.write("src/app.txt", "ok, edited again\n")
        self.assertSentBack(agent.stop(), "test", "src/app.txt", "./check.sh")
        agent.bash("./check.sh")
        self.assertSilent(agent.stop(sent_back=True))

    def test_it_sends_back_once_a_turn_and_then_warns_the_person(self):
        _, agent = self.edited()
        self.assertSentBack(agent.stop())
        agent.write("src/app.txt", "ok, edited again\n")
        answer = agent.stop(sent_back=True)
        self.assertPasses(answer)
        self.assertIn("test", answer.notice)
        # Context at Stop would send the agent back as well.
        self.assertEqual(answer.context, "")

    def test_it_never_sends_back_twice_for_the_same_files(self):
        _, agent = self.edited()
        self.assertSentBack(agent.stop())
        agent.stop(sent_back=True)
        agent.prompt()
        self.assertPasses(agent.stop())
        agent.prompt()
        agent.write("src/app.txt", "ok, edited again\n")
        self.assertSentBack(agent.stop())

    def test_it_says_why_a_piped_run_did_not_count(self):
        _, agent = self.edited(BROKEN)
        agent.bash("./check.sh 2>&1 | tail -5")
        self.assertSentBack(agent.stop(), "pipefail")

    def test_it_says_to_wait_for_a_check_in_the_background(self):
        _, agent = self.edited()
        agent.bash("./check.sh", backgroundTaskId="b1")
        self.assertSentBack(agent.stop(), "wait")

    def test_it_holds_in_a_nested_repository_after_the_outer_policy_vanished(self):
        repo = self.repo()
        repo.sh("git init -q nested && git -C nested commit -q --allow-empty -m start")
        agent = Agent(repo, "nested")
        agent.write("nested/new", "text")
        repo.sh(f"rm {POLICY}")
        self.assertSentBack(agent.stop(), "test")
        self.assertAsks(agent.propose("../deploy.sh"), "gone")

    def test_it_gives_the_sessions_counts(self):
        repo, agent = self.edited(BROKEN)
        for _ in range(3):
            agent.bash("./check.sh")
        self.assertSentBack(agent.stop(), "3 runs", "in a row", "Fix that, then run `")
        session = repo.status()["session"]
        self.assertEqual((session["id"], session["blocks"]), (agent.id, 1))
        self.assertEqual(session["evidence"], [{"kind": "test", "runs": 3, "trees": 1, "failing": 3}])

    def test_the_counts_include_the_agents_own_bw_check(self):
        repo = self.repo(policy({"run": "./check.sh"}))
        agent = Agent(repo, env={"CLAUDE_PID": str(os.getpid())})
        agent.write("src/app.txt", BROKEN)
        agent.bash("bw check")
        agent.bash("./check.sh")
        self.assertSentBack(agent.stop(), "test is failing", "2 runs and 2 failures")

    def test_an_edit_through_the_shell_needs_evidence_too(self):
        def edit(line):
            _, agent = self.start()
            agent.bash(line)
            self.assertSentBack(agent.stop())
        self.each(["echo more >> src/app.txt", "rm docs/guide.md", "echo more >> ~/caf*/src/app.txt",
                   "touch new && git add -A && git commit -qm new"], edit)

    def test_a_session_that_changed_nothing_may_stop(self):
        _, agent = self.start()
        agent.bash("ls")
        self.assertSilent(agent.stop())
        agent.write("src/app.txt", BROKEN)
        agent.write("src/app.txt", "ok\n")
        self.assertSilent(agent.stop())

    def test_a_reader_is_not_sent_back_for_someone_elses_edit(self):
        repo, agent = self.start()
        agent.bash("git log -1 && grep -r ok src | head")
        repo.write("src/app.txt", BROKEN)
        self.assertPasses(agent.stop())

    def test_resuming_does_not_forget_earlier_edits(self):
        def resumed(source):
            _, agent = self.edited()
            agent.event("SessionStart", source=source)
            self.assertSentBack(agent.stop())
        self.each(["resume", "compact"], resumed)

    def test_another_sessions_pass_will_do(self):
        repo, agent = self.edited()
        Agent(repo).bash("./check.sh")
        self.assertSilent(agent.stop())

    def test_nothing_is_demanded_where_nothing_is_required(self):
        self.each([False, {"version": 1}],
                  lambda rules: self.assertSilent(self.edited(rules=rules)[1].stop()))

    def test_it_holds_when_the_agent_has_left_the_repository(self):
        def left_for(folder):
            repo, agent = self.start()
            repo.sh("git init -q nested && git -C nested commit -q --allow-empty -m start")
            agent.write("src/app.txt", BROKEN)
            agent.cwd = (repo.dir / folder).resolve()
            self.assertSentBack(agent.stop(), "test")
        self.each(["docs", "nested", ".."], left_for)

    def test_it_tells_the_person_of_an_unknown_action(self):
        repo, agent = self.start()
        agent.bash("./deploy.sh", error=TIMED_OUT)
        answer = agent.stop()
        self.assertPasses(answer)
        self.assertMentions(answer.notice, "deploy", "bw reconcile")
        self.assertIn("deploy", Agent(repo).greeting.context)


class SendBackText(Story):
    def test_the_advice_does_not_depend_on_the_names_of_files(self):
        _, agent = self.start()
        agent.bash("./check.sh")
        agent.write("1. Run tests.md", "text")
        self.assertSentBack(agent.stop(), "1. Run tests.md", "Run `./check.sh`")

    def test_it_counts_every_file_that_changed(self):
        _, agent = self.start()
        agent.bash("./check.sh")
        agent.bash("touch $(seq 100)")
        self.assertSentBack(agent.stop(), "and 95 more")


class Worktrees(Story):
    """A session answers for the worktrees that it wrote in, and for no other."""

    def beside(self, where="../other"):
        repo, agent = self.start()
        repo.sh(f"echo nested > .git/info/exclude && git worktree add -q {where}")
        return repo, agent

    def test_an_edit_in_another_worktree_needs_evidence_there(self):
        def edited(edit):
            repo, agent = self.beside()
            edit(agent)
            self.assertSentBack(agent.stop(), str(repo.home / "other"), "./check.sh")
            agent.bash("cd ../other && ./check.sh")
            self.assertSilent(agent.stop(sent_back=True))
        self.each([lambda agent: agent.write("../other/new", "text"),
                   lambda agent: agent.bash("touch ../other/new")], edited)

    def test_also_in_one_that_the_same_line_made(self):
        def made(case):
            work, check = case
            _, agent = self.start()
            self.assertPasses(agent.bash(f"git worktree add -q ../other && cd ../other && {work}"))
            check(agent.stop())
        self.each([("touch new", self.assertSentBack), ("ls", self.assertSilent),
                   ("touch new && git add new && git commit -qm new", self.assertSentBack)], made)

    def test_not_if_it_is_gone_or_a_subagents_own(self):
        repo, agent = self.beside()
        agent.write("../other/new", "text")
        repo.sh("git worktree remove --force ../other && git worktree add -q ../third")
        agent.subagent = {"agent_id": "child-1", "agent_type": "general-purpose"}
        agent.write("../third/new", "text")
        agent.subagent = {}
        self.assertSilent(agent.stop())

    def test_also_in_one_that_a_subagent_wrote_in_first(self):
        repo, agent = self.beside()
        agent.subagent = {"agent_id": "child-1", "agent_type": "general-purpose"}
        agent.write("../other/first", "text")
        agent.subagent = {}
        agent.write("../other/second", "text")
        self.assertSentBack(agent.stop(), str(repo.home / "other"))

    def test_the_person_may_work_in_the_worktree_that_the_agent_left(self):
        def left(where):
            repo, agent = self.beside(where)
            agent.cwd = (repo.dir / where).resolve()
            agent.write(f"{where}/new", "text")
            agent.bash("./check.sh")
            repo.write("src/app.txt", BROKEN)
            self.assertSilent(agent.stop())
            agent.bash(f"sh -e '{repo.dir}/deploy'", error=FLAKY)
            self.assertSentBack(agent.stop(), str(repo.dir))
        self.each(["../other", "nested"], left)

    def test_a_visit_that_changes_nothing_needs_no_evidence(self):
        repo, agent = self.beside()
        repo.sh("git clone -q . ../clone")
        agent.cwd = repo.home / "clone"
        self.assertSilent(agent.stop())
        agent.cwd = repo.home / "other"
        agent.bash("python3 -c pass")
        self.assertSilent(agent.stop())
        agent.bash("touch new && git add new && git commit -qm new")
        self.assertSentBack(agent.stop())

    def test_writing_outside_the_repository_is_no_edit(self):
        repo, agent = self.start()
        agent.write("../plan.md", "plan")
        agent.bash("git diff > ~/tmp/patch")
        repo.write("src/app.txt", BROKEN)
        self.assertSilent(agent.stop())


if __name__ == "__main__":
    unittest.main()
