"""init, policy, status, check-completion, check and run."""
import json
import signal
import subprocess
import time
from pathlib import Path

from harness import BW, LEDGER, POLICY, Story, policy, under_caps
from terminal import CTRL_C, PATIENCE, Terminal

# Claims success when it is told to stop, as some runners do.
PATIENT = "trap 'exit 0' INT TERM; echo halfway; touch ~/started; while :; do sleep 0.1; done"


class CheckStory(Story):
    def requiring(self, **scripts):
        """A repository that requires each keyword as a kind, whose command runs that script."""
        kinds = [{"kind": kind, "argv": [[f"./{kind}.sh"]], "exact": True} for kind in scripts]
        repo = self.repo(policy(completion={"require": list(scripts)}, evidence={"kinds": kinds}))
        for kind, script in scripts.items():
            repo.write(f"{kind}.sh", f"#!/bin/sh\n{script}\n")
        return repo

    def exit_codes(self, repo):
        return [record["data"]["exitCode"] for record in repo.records("evidence.recorded")]


class Setup(Story):
    def test_init_writes_the_projects_own_command_once(self):
        repo = self.repo(False)
        repo.write("Makefile", "test:\n\t./check.sh\n")
        self.assertExit(repo.bw("status"), 0, "bw setup")
        self.assertExit(repo.bw("init", cwd="src"), 0, f"Wrote {POLICY}\n", "make test", "Makefile")
        self.assertExit(repo.bw("policy"), 0, "is valid", "make test")
        written = repo.read(POLICY)
        self.assertExit(repo.bw("init"), 1, POLICY)
        self.assertEqual(repo.read(POLICY), written)

    def test_init_says_when_it_finds_no_test(self):
        repo = self.repo(False)
        self.assertExit(repo.bw("init"), 0, "No test command was found")
        self.assertExit(repo.bw("check"), 0, "No check is required")

    def test_policy_shows_the_rules_in_force(self):
        lapsed = {"decision": "allow", "expiresAt": "2001-01-01"}
        shown = self.repo(policy(rules={"git-push": lapsed, "deploy": "deny"})).bw("policy").stdout
        self.assertRegex(shown, r"test +required.*\n.*`./check.sh`")
        self.assertRegex(shown, r"git-push +ask +\(allow expired at 2001-01-01")
        self.assertRegex(shown, r"deploy +deny\n.*`./deploy.sh`")

    def test_an_invalid_policy_is_named_by_each_command_that_depends_on_it(self):
        repo = self.repo({"completoin": {}})
        for name, code in {"policy": 2, "status": 0, "check-completion": 2, "check": 2}.items():
            with self.subTest(name):
                self.assertExit(repo.bw(name), code, "completoin")


class Status(CheckStory):
    def test_it_says_what_is_stale_why_and_what_to_type(self):
        repo = self.requiring(test="true")
        self.assertExit(repo.bw("status"), 0, "✗ test  missing", "bw check")
        repo.bw("check")
        self.assertExit(repo.bw("check-completion"), 0, "✓ test  fresh")
        self.assertNotIn("bw check", repo.bw("status").stdout)
        repo.write("src/app.txt", "ok, edited\n")
        self.assertExit(repo.bw("status"), 0, "✗ test  stale", "src/app.txt", "bw check")
        self.assertExit(repo.bw("check-completion"), 2, "✗ test  stale", "src/app.txt", "bw check")

    def test_many_changed_files_are_counted_not_listed(self):
        repo = self.requiring(test="true")
        repo.bw("check")
        for number in range(40):
            repo.write(f"new-{number}", "")
        shown = repo.bw("status").stdout
        self.assertEqual(shown.count("new-"), 5)
        self.assertIn("and 35 more", shown)

    def test_a_repository_with_no_commits(self):
        here = self.scratch()
        here.sh("git init -q")
        self.assertExit(here.bw("status"), 0, "no commits yet", "bw setup")

    def test_the_json_keeps_the_node_tools_keys(self):
        repo, agent = self.start()
        agent.bash("./check.sh")
        agent.bash("./deploy.sh 1")
        status = repo.status()
        for found, keys in (
            (status, "newerLedger warning head tree policy completion openActions sessionsByHost session"),
            (status["completion"], "ok tree results"),
            (status["completion"]["results"][0], "kind status evidence"),
            (status["openActions"][0], "id kind status command"),
            (status["session"]["evidence"][0], "kind runs trees failing"),
        ):
            self.assertLessEqual(set(keys.split()), set(found))


class Check(CheckStory):
    def test_it_runs_only_what_is_not_fresh(self):
        repo = self.requiring(test="echo test >>~/ran", lint="echo lint >>~/ran")
        self.assertExit(repo.bw("check", "lint", cwd="src"), 0, "passed")
        self.assertExit(repo.bw("check"), 0, "✓ test  passed", "✓ lint  fresh, skipped")
        self.assertEqual(repo.json("check")["runs"], [])
        self.assertEqual(repo.sh("cat ~/ran").split(), ["lint", "test"])

    def test_a_failure_shows_its_tail_keeps_its_log_and_hides_no_other_check(self):
        repo = self.requiring(test="seq 5000; echo broken >&2; exit 7", lint="true")
        done = repo.bw("check")
        self.assertExit(done, 2, "✗ test  failed with exit code 7", "5000\n    broken\n", "✓ lint")
        self.assertLess(len(done.stdout.splitlines()), 30)
        log = Path(done.stdout.split("Full log: ")[1].splitlines()[0])
        self.assertEqual(len(log.read_text().splitlines()), 5001)
        self.assertEqual(log.stat().st_mode & 0o077, 0)
        self.assertEqual(self.exit_codes(repo), [7, 0])

    def test_the_tail_reads_as_the_terminal_would_have_shown_it(self):
        repo = self.requiring(test=r"printf '10%%\r99%%\r\033[31mred\033[0m\r\n\033]0;x\007\000\377\n\n'")
        self.assertEqual(repo.json("check")["runs"][0]["tail"], "red\n" + r"\x1b]0;x\x07\x00\xff")

    def test_progress_drawn_with_backspaces_shows_its_last_state(self):
        repo = self.requiring(test=r"printf 'one\n\bscan  1%%\b\b\b99é\b%%\n'")
        self.assertEqual(repo.json("check")["runs"][0]["tail"], "one\nscan 99%")

    def test_a_no_break_space_in_a_failing_command_is_named(self):
        self.assertExit(self.repo(policy({"run": "echo\u00a0hi"})).bw("check"), 2, "no-break space")
        self.assertNotIn("no-break", self.requiring(test="false").bw("check").stdout)

    def test_a_check_never_waits_for_input(self):
        repo = self.requiring(test="cat")
        self.assertExit(Terminal(repo, "check").finish(), 0)

    def test_a_check_killed_by_a_signal_has_failed(self):
        repo = self.requiring(test="kill -KILL $$")
        self.assertExit(repo.bw("check"), 2, "killed by signal 9")
        self.assertEqual(self.exit_codes(repo), [137])

    def test_a_check_that_cannot_start_proves_nothing(self):
        repo = self.requiring(test="true")
        repo.sh("rm test.sh")
        self.assertExit(repo.bw("check"), 2, "could not start", "./test.sh")
        self.assertEqual(self.exit_codes(repo), [None])

    def test_a_pass_that_changed_files_does_not_count(self):
        repo = self.requiring(test="true", lint="echo x >>docs/guide.md")
        self.assertExit(repo.bw("check"), 2, "does not count", "✗ test  stale", "docs/guide.md")

    def test_ctrl_c_shows_progress_first_then_records_no_pass_and_stops(self):
        repo = self.requiring(test=PATIENT, lint="true")
        done = Terminal(repo, "check").answer("halfway", CTRL_C).finish()
        self.assertExit(done, -signal.SIGINT, "interrupted")
        self.assertEqual(self.exit_codes(repo), [None])
        self.assertNotFresh(repo)

    def test_a_signal_to_bw_alone_reaches_the_check_and_all_that_it_started(self):
        repo = self.requiring(test=f"sleep 50 & echo $! >~/pids; (sleep 50 & echo $! >>~/pids); {PATIENT}")
        with subprocess.Popen([BW, "check"], cwd=repo.dir, env=repo.env, stdout=subprocess.PIPE) as process:
            deadline = time.monotonic() + PATIENCE
            while not (repo.home / "started").exists() and time.monotonic() < deadline:
                time.sleep(0.02)
            process.terminate()
            self.assertEqual(process.wait(PATIENCE), -signal.SIGTERM)
        self.assertEqual(self.exit_codes(repo), [None])
        self.assertAllEnded(repo)

    @under_caps
    def test_a_long_log_keeps_its_start_and_its_end_and_never_fills_the_disk(self):
        repo = self.requiring(test="echo first; yes filler | head -c 39999995; "
                                   "until [ $(du -Lk /dev/fd/2 | cut -f1) -lt 8000 ]; do sleep 0.05; done; "
                                   "echo '===== 1 failed, 2 passed in 0.01s ====='")
        done = repo.bw("check")
        self.assertExit(done, 2, "(1 failed, 2 passed)")
        log = Path(done.stdout.split("Full log: ")[1].splitlines()[0]).read_text()
        self.assertLess(len(log), 3.01 * 2 ** 20)
        self.assertRegex(log, r"(?s)\Afirst\nfiller\n.*left out 368\d+ bytes here]\n\nfiller\n.*=\n\Z")

    @under_caps
    def test_secrets_are_masked_and_what_only_looks_like_one_is_not(self):
        secrets = ["it's \033[1mghp_%s", "https://me:%s@example.invalid/", "> Authorization: Bearer %s",
                   "\0API_KEY=%s", '{"accessToken": "%s"}', "x-api-key: %s", "  password = %s",
                   "-----BEGIN OPENSSH PRIVATE KEY-----\n%s\ns3cret==\n-----END OPENSSH PRIVATE KEY-----"]
        plain = "KeyError: 'name'\n--- PASS: TestAdd (0.00s)\nsrc/auth.c: In function 'f'\ntoken = f(a)\n"
        repo = self.requiring(test="cat ~/output; exit 1")
        repo.write("../output", "".join(line % ("s3cret" * 6) + "\n" for line in secrets) + plain)
        run = repo.json("check")["runs"][0]
        for text in (run["tail"] + "\n", Path(run["log"]).read_text()):
            self.assertEqual((text.count("s3cret"), text.count("***")), (0, len(secrets)), text)
            self.assertIn(plain, text)

    def assertAllEnded(self, repo):
        for pid in repo.read("../pids").split():
            self.assertIn(repo.run(["ps", "-o", "stat=", pid]).stdout.strip()[:1], ("", "Z"))

    @under_caps
    def test_past_its_time_limit_a_check_has_failed_whatever_it_says_or_ignores(self):
        stubborn = f"(trap '' TERM; sleep 50 & echo $! >~/pids); {PATIENT}"
        repo = self.repo(policy({"run": stubborn, "timeout": 1}))
        self.assertExit(repo.bw("policy"), 0, "within 1s")
        self.assertExit(repo.bw("check"), 2, "time limit of 1s")
        self.assertEqual(self.exit_codes(repo), [124])
        self.assertAllEnded(repo)
        for wrong in (0, "60", 1.5):
            repo.write(POLICY, policy({"timeout": wrong}))
            self.assertExit(repo.bw("policy"), 2, "timeout must be a whole number of seconds")

    def test_through_a_pipe_there_is_no_progress(self):
        done = self.requiring(test="sleep 0.3").bw("check", env={"TERM": "xterm"})
        self.assertEqual((done.stderr, len(done.stdout.splitlines())), ("", 1))

    def test_a_kind_with_no_command_or_a_mistyped_one(self):
        repo = self.repo()
        self.assertExit(repo.bw("check"), 2, "names no command", "`run`")
        self.assertExit(repo.bw("check", "tset"), 2, "tset", "test")


class Run(CheckStory):
    def test_it_runs_the_words_here_without_a_shell(self):
        repo = self.repo()
        script = 'cat app.txt -; echo "$@"'
        done = repo.bw("run", "--kind", "test", "--", "sh", "-c", script, "sh", "$HOME", "*", "--help",
                       cwd="src", stdin="typed\n")
        self.assertEqual((done.returncode, done.stdout), (0, "ok\ntyped\n$HOME * --help\n"))
        self.assertIn("bw: test passed", done.stderr)
        self.assertFresh(repo)

    def test_exit_codes(self):
        repo = self.repo()
        for argv, code in ((["sh", "-c", "exit 42"], 42), (["no-such-program"], 127),
                           (["./docs/guide.md"], 126), (["sh", "-c", "kill -TERM $$"], 1)):
            with self.subTest(argv):
                self.assertExit(repo.bw("run", "--kind=test", *argv), code)
                self.assertNotFresh(repo)
        self.assertEqual(self.exit_codes(repo), [42, None, None, 143])

    def test_a_mistyped_kind_runs_and_records_nothing(self):
        repo = self.repo()
        self.assertExit(repo.bw("run", "--kind", "tset", "--", "touch", "ran"), 2, "tset", "test")
        self.assertFalse((repo.dir / "ran").exists() or (repo.dir / LEDGER).exists())

    def test_a_pass_that_cannot_be_recorded_is_a_failure(self):
        repo = self.repo()
        repo.bw("run", "--kind", "lint", "true")
        block = f"rm {json.dumps(LEDGER)} && mkdir {json.dumps(LEDGER)}"
        self.assertExit(repo.bw("run", "--kind", "test", "sh", "-c", block), 2, "ledger")
