"""Checks that run through the watcher: what it learns, and that it changes nothing."""
import os
import random
import shlex
import shutil
import signal
import subprocess
import time
import unittest

from harness import BW, STATE, Agent, Story, under_caps

SHELLS = [shell for shell in ("bash", "zsh") if shutil.which(shell)]


class WhatItLearns(Story):
    def test_a_pass_counts_once_in_any_shape_of_line(self):
        lines = ["./check.sh", "./check.sh 2>&1 | tail -5", "./check.sh; echo $?", "./check.sh || true",
                 'echo "$(./check.sh)"', "for n in 1; do ./check.sh; done", "./check.sh & wait",
                 'cd "$(git rev-parse --show-toplevel)/src" && ../check.sh | cat',
                 "timeout 60 ./check.sh | cat",
                 "./check.sh >run.log 2>&1; tail run.log", "./check.sh | tee out.txt",
                 "time ./check.sh | cat",
                 "echo ok, again > src/app.txt && ./check.sh | cat", "sh -c ./check.sh | cat",
                 "./check.sh; status=$?; exit $status", "./check.sh | tail -1; echo ${PIPESTATUS[0]}"]

        def shape(shell):
            repo, agent = self.watched(shell=shell)
            for number, line in enumerate(lines):
                agent.write("src/app.txt", f"ok {number}\n")
                answer = agent.bash(line, yes=True)
                self.assertEqual((line, answer.context), (line, ""))
                runs = [record["data"] for record in repo.records("evidence.recorded")]
                self.assertEqual((line, len(runs), runs[-1].get("watched"), runs[-1]["session"]),
                                 (line, number + 1, True, agent.id))
                self.assertEqual((line, repo.evidence()["status"]), (line, "fresh"))
            self.assertNotIn("pipefail", agent.greeting.context)
            self.assertMentions(repo.bw("status").stdout, "checks are watched")
        self.each(SHELLS, shape)

    def test_a_pass_belongs_to_the_files_that_it_ran_on(self):
        repo, agent = self.watched()
        for number, line in enumerate(["./check.sh | cat; echo more >> src/app.txt",
                                       "false && ./check.sh; true",
                                       "DURING='echo more >> src/app.txt' ./check.sh | cat",
                                       "./check.sh > src/new.py; echo code > src/new.py"]):
            agent.write("docs/guide.md", f"{number}\n")
            agent.bash(line)
            self.assertNotFresh(repo)

    def test_a_hidden_failure_is_a_failure_and_a_signal_or_closed_pipe_is_not(self):
        repo, agent = self.watched()
        agent.bash("./check.sh")
        for line in ("DURING='seq 900000' ./check.sh | head -1", "DURING='kill $$' ./check.sh | cat",
                     "DURING='sleep 9' timeout 0.2 ./check.sh | cat"):
            agent.bash(line)
            self.assertFresh(repo)
        agent.bash("DURING=false ./check.sh | cat")
        self.assertNotFresh(repo, "failed")

    def test_a_program_that_a_virtual_environment_brings(self):
        repo, agent = self.watched({"completion": {"require": ["test"]}})
        repo.write("../venv/bin/nose2", "#!/bin/sh\n")
        repo.write("../venv/bin/activate", "PATH=~/venv/bin:$PATH\n")
        agent.bash(". ../venv/bin/activate && nose2 | tail")
        self.assertFresh(repo)

    def test_a_line_that_passes_the_watcher_by_is_read(self):
        repo, agent = self.watched()
        agent.bash("./check.sh | cat")
        agent.write("src/app.txt", "ok, edited\n")
        self.assertMentions(agent.bash("command ./check.sh | cat").context, "pipefail")
        agent.bash("command ./check.sh")
        self.assertFresh(repo)

    def test_seeded_lines_give_what_the_checks_did_and_nothing_else_changes(self):
        repo, agent = self.watched()
        repo.write("check.sh",
                   '#!/bin/sh\necho "$1 $2" >> ~/ran; echo "out $1"; echo "err $1" >&2; exit $2\n')
        rng, count = random.Random(7), iter(range(10 ** 6))

        def command(depth):
            check = f"./check.sh {next(count)} {rng.choice([0, 0, 1, 3])}"
            if not depth:
                return rng.choice([check, check, check, "true", "false", f"timeout 60 {check}",
                                   f"A=b {check}"])
            first, second = command(depth - 1), command(rng.randrange(depth))
            return "{ " + rng.choice([
                f"{first} && {second}", f"{first} || {second}", f"{first}; {second}", f"{first} 2>&1 | sort",
                f"( {first} )", f"! {first}", f'x=$({first}); echo "$? $x"',
                f"for i in 1 2; do {first}; done",
                f"if {first}; then {second}; fi", f"{first} & wait $!", f"{first} >/dev/null 2>&1"]) + "; }"

        for _ in range(int(os.environ.get("BW_ROUNDS", 20))):
            line = command(2)
            plain = repo.run(["bash", "-c", line])
            repo.write("../ran", "")
            before = len(repo.records("evidence.recorded"))
            agent.bash(line)
            self.assertEqual((line, agent.done.returncode, agent.done.stdout, agent.done.stderr),
                             (line, plain.returncode, plain.stdout, plain.stderr))
            runs = [record["data"] for record in repo.records("evidence.recorded")[before:]]
            self.assertEqual([f"{run['args'][0]} {run['exitCode']}" for run in runs if run.get("watched")],
                             repo.read("../ran").splitlines(), line)


class DoesNoHarm(Story):
    def same(self, repo, agent, line):
        plain = repo.run([agent.shell, "-c", f"eval {shlex.quote(line)}"])
        agent.bash(line, yes=True)
        self.assertEqual((line, agent.done.returncode, agent.done.stdout, agent.done.stderr),
                         (line, plain.returncode, plain.stdout, plain.stderr))

    def test_the_command_sees_and_says_the_same(self):
        def compare(shell):
            repo, agent = self.watched(shell=shell)
            repo.write("plain/check.sh", "echo ${BASH_VERSION:+bash}\n")
            repo.sh("chmod +x plain/check.sh")
            for line in ("""echo in | DURING='cat; printf "[%s]" "$0" "$@"; exit 7' """
                         """./check.sh 'a b' ""; echo $?""",
                         "DURING='for i in $(seq 500); do echo $i; echo e$i >&2; done' "
                         "./check.sh 2>&1 | cksum",
                         "DURING='env | grep -v -e ^PATH= -e ^SHLVL= -e ^_= | sort' ./check.sh",
                         "DURING='ls /dev/fd/; exec grep ^Sig[BI] /proc/self/status' ./check.sh",
                         "DURING='echo a; echo b >&2' ./check.sh >../log 2>&1; cat ../log",
                         "./check.sh >&- 2>&-",
                         "DURING='head -c 9000000 /dev/zero' ./check.sh | wc -c", "plain/check.sh",
                         "command -v ./check.sh; ./check.sh", "set -eu; ./check.sh; echo next",
                         "set -x; ./check.sh; echo traced",
                         "set -e; DURING='exit 3' ./check.sh; echo not reached",
                         "set -E; trap 'echo trapped' ERR; DURING='exit 3' ./check.sh; echo next",
                         "type -a ./check.sh; ./check.sh",
                         "command -v no-such-pytest || echo absent; nose2 2>/dev/null; echo $?"):
                self.same(repo, agent, line)
        self.each(SHELLS, compare)

    def test_it_returns_although_a_daemon_keeps_the_output_and_the_daemon_lives(self):
        repo, agent = self.watched()
        repo.sh("mkfifo ~/go ~/done")
        agent.bash("DURING='(read x <~/go; echo late; echo alive >~/done) &' ./check.sh >/dev/null 2>&1")
        self.assertFresh(repo)
        self.assertEqual(repo.sh("echo > ~/go; cat ~/done"), "alive")

    def test_a_signal_to_the_job_reaches_the_check(self):
        repo, agent = self.watched()
        repo.sh("mkfifo ~/up")
        agent.bash("DURING='echo $$ >~/up; exec sleep 50' ./check.sh & pid=$(cat ~/up); kill $!; "
                   "while kill -0 $pid 2>/dev/null && ! ps -o stat= $pid | grep -q Z; "
                   "do sleep 0.05; done; echo gone")
        self.assertEqual(agent.done.stdout, "gone\n")

    def test_nohup_still_keeps_a_hangup_from_the_check(self):
        repo, agent = self.watched()
        repo.sh("mkfifo ~/up")
        agent.bash("DURING='echo >~/up; sleep 0.3; echo lived' nohup ./check.sh & "
                   "read x <~/up; kill -HUP $!; wait")
        self.assertEqual(agent.done.stdout, "lived\n")

    def test_a_shell_that_is_strict_about_patterns(self):
        repo, agent = self.watched()
        done = repo.run(["bash", "-O", "failglob", *agent.shell_argv("shopt failglob")[1:]])
        self.assertEqual((done.stdout.split(), done.stderr), (["failglob", "on"], ""))

    def test_an_interrupt_ends_both_and_proves_nothing(self):
        repo, agent = self.watched()
        line = "DURING='trap \"exit 0\" INT; echo up; sleep 50' ./check.sh"
        agent.propose(line)
        with subprocess.Popen(agent.shell_argv(line), cwd=repo.dir, env=repo.env, stdout=subprocess.PIPE,
                              start_new_session=True) as shell:
            shell.stdout.readline()
            time.sleep(0.1)
            os.killpg(shell.pid, signal.SIGINT)
        self.assertNotFresh(repo, "unattributed")

    def test_a_persons_own_function_and_posix_mode_are_left_alone(self):
        repo, agent = self.watched()
        agent.propose("./check.sh")
        script = agent.shell_argv("./check.sh && echo ran")[2]
        self.assertEqual(repo.sh(f"function ./check.sh {{ echo own; }}; {script}"), "own\nran")
        self.assertEqual(repo.sh(f"set -o posix; {script}"), "ran")

    def test_the_command_runs_whatever_of_ours_is_missing(self):
        def without(part):
            repo = self.repo()
            shutil.copytree(BW.parent.parent, repo.home / "prefix", symlinks=True)
            agent = Agent(repo, prelude=True)
            agent.propose("./check.sh")
            repo.sh(f"sed -i.old 's|{BW.parent.parent}|{repo.home}/prefix|g' {agent.env_file} "
                    f"~/.local/state/bw/watch/calls/*.sh && rm -rf {part}")
            done = repo.run(agent.shell_argv("DURING='echo ran; exit 3' ./check.sh"))
            self.assertEqual((done.returncode, done.stdout, done.stderr), (3, "ran\n", ""))
        self.each([STATE, "~/prefix/libexec/bw/bw-watch", "~/prefix/libexec/bw/bw-hook-watch", "~/prefix/lib",
                   "~/prefix/share/bw/prelude.sh"], without)


class WhenTheLedgerCannotBeWritten(Story):
    def test_a_sandbox_with_a_read_only_git_folder(self):
        repo, agent = self.watched({"completion": {"require": ["test"]},
                                    "evidence": {"kinds": [{"kind": "test", "run": "./check.sh"}]}})
        sandbox = ["unshare", "-rm", "sh", "-c", 'mount --bind -o ro .git .git && exec "$@"', "-"]
        if os.getuid() or repo.run([*sandbox, "true"]).returncode:
            self.skipTest("this user cannot mount a folder read-only and stay the same user")
        self.addCleanup(lambda: repo.run([BW, "check"]))
        agent.write("src/app.txt", "ok, edited\n")
        agent.propose("./check.sh | cat")
        self.assertExit(repo.run([*sandbox, *agent.shell_argv("./check.sh | cat")]), 0)
        agent.succeed()
        self.assertFresh(repo)
        agent.write("src/app.txt", "ok, again\n")
        self.assertExit(repo.run([*sandbox, BW, "check"]), 0, "passed")
        self.assertPasses(agent.stop())
        self.assertEqual(len(repo.records("evidence.recorded")), 2)

    @under_caps
    def test_a_failure_that_a_full_disk_drops_ends_the_earlier_pass(self):
        repo, agent = self.watched()
        agent.bash("./check.sh")
        agent.bash("trap '' XFSZ; ulimit -f 0; DURING=false ./check.sh | cat", yes=True)
        self.assertNotFresh(repo)
        self.assertMentions(repo.evidence()["reason"], "could not be recorded")


if __name__ == "__main__":
    unittest.main()
