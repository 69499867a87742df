"""State that vanishes, remotes that hang, locks that are held, and other sessions in the way."""
import concurrent.futures
import fcntl
import os
import shutil
import signal

import chain
from effects import WAIT, EffectStory, outcomes, permissive, wait_for
from harness import LEDGER, STATE, Agent, policy, under_caps
from terminal import Terminal


class LostState(EffectStory):
    @under_caps
    def test_nothing_starts_once_the_record_has_vanished(self):
        repo, agent = self.start()
        self.assertRuns(agent, "./deploy.sh")
        shutil.rmtree(repo.dir / STATE)
        refusal = agent.propose("./deploy.sh")
        self.assertDenied(refusal, WAIT, "vanished")
        self.assertMentions(refusal.notice, "vanished", "bw reconcile")
        self.assertPasses(agent.bash("ls"))
        self.assertDenied(Agent(repo).propose("git push"), WAIT)
        (lost,) = repo.status()["openActions"]
        self.assertExit(repo.bw("reconcile", lost["id"], "--outcome", "success", "--note", "looked"), 0)
        self.assertRuns(agent, "./deploy.sh 0")

    def test_a_plain_call_notices_it_too(self):
        repo, agent = self.start()
        shutil.rmtree(repo.dir / STATE)
        self.assertMentions(agent.propose("ls").notice, "vanished")

    def test_a_repair_answers_for_what_it_lost_and_no_later_loss(self):
        repo, agent = self.start()
        (repo.dir / LEDGER).unlink()
        self.assertExit(repo.bw("repair", "--yes"), 0)
        self.assertRuns(agent, "./deploy.sh")
        shutil.rmtree(repo.dir / STATE)
        self.assertDenied(agent.propose("./deploy.sh"), "vanished")

    def test_the_watcher_refuses_what_starts_after_the_loss_and_stays_on(self):
        repo = self.repo(permissive())
        agent = Agent(repo, prelude=True, env={"CLAUDE_PID": str(os.getpid())})
        repo.commit()
        hidden = "awk 'BEGIN { exit system(\"git push -q\") }'"
        agent.bash(f"awk 'BEGIN {{ system(\"rm -r {STATE}\") }}'; {hidden}", yes=True)
        self.assertIn("vanished", agent.done.stderr)
        self.assertMentions(agent.propose("ls").notice, "vanished")
        agent.bash(hidden)
        self.assertIn("vanished", agent.done.stderr)
        self.assertNotEqual(repo.sh("git rev-parse HEAD"), repo.sh("git rev-parse origin/main"))

    def test_another_session_and_the_person_notice_it_while_the_first_ones_host_runs(self):
        repo = self.repo(permissive())
        self.assertRuns(Agent(repo, env={"CLAUDE_PID": str(os.getpid())}), "./deploy.sh")
        shutil.rmtree(repo.dir / STATE)
        self.assertExit(repo.bw("verify"), 2, "vanished")
        (lost,) = repo.status()["openActions"]
        second = Agent(repo)
        self.assertMentions(second.greeting.notice, "vanished")
        self.assertDenied(second.propose("./deploy.sh"), WAIT)
        self.assertExit(repo.bw("reconcile", lost["id"], "--outcome", "success", "--note", "looked"), 0)
        self.assertRuns(second, "./deploy.sh 0")

    def test_a_new_session_starts_afresh(self):
        repo, _ = self.start()
        shutil.rmtree(repo.dir / STATE)
        self.assertRuns(Agent(repo), "./deploy.sh")


class LostResult(EffectStory):
    def test_a_failure_whose_hook_never_came_is_taken_from_the_transcript(self):
        repo, agent = self.start(policy())
        agent.bash("./check.sh")
        agent.propose("./check.sh")
        agent.transcribe("Exit code 1\nno database")
        agent.stop()
        self.assertEqual(repo.evidence()["status"], "failed")

    def signal_recorder(self, number):
        """Both checks pass. Then one fails, while its recorder gets a signal."""
        kinds = [{"kind": "test", "run": "./check.sh"}, {"kind": "lint", "run": "./lint.sh"}]
        rules = policy(completion={"require": ["test", "lint"]}, evidence={"kinds": kinds})
        repo, agent = self.watched(rules)
        repo.write("lint.sh", "#!/bin/sh\n")
        agent.write("src/app.txt", "ok, edited\n")
        agent.bash("./check.sh && ./lint.sh")
        self.assertPasses(agent.stop())
        repo.program("strike", f"""watcher=$(ps -o ppid= -p $PPID)
            recorder=$(pgrep -f "bw-hook-watch all $((watcher)) ")
            kill -{number} $recorder
            exit 1""")
        agent.bash("DURING=strike ./check.sh | cat")
        return repo, agent

    def test_a_lost_result_voids_that_check_alone_and_the_person_is_told(self):
        repo, agent = self.signal_recorder(signal.SIGKILL)
        self.assertEqual({check["kind"]: check["status"] for check in repo.json("summary")["checks"]},
                         {"test": "missing", "lint": "fresh"})
        self.assertMentions(agent.stop(sent_back=True).notice, "a result of test could not be recorded")
        agent.bash("./lint.sh")
        self.assertMentions(repo.evidence()["reason"], "could not be recorded")

    def test_the_recorder_outlives_a_signal_that_was_meant_for_the_check(self):
        repo, _ = self.signal_recorder(signal.SIGTERM)
        self.assertEqual(repo.evidence()["status"], "failed")

    def test_a_check_that_is_still_running_voids_nothing(self):
        repo, agent = self.watched()
        agent.bash("./check.sh")
        agent.bash("DURING='bw check-completion' ./check.sh")
        self.assertExit(agent.done, 0)
        self.assertEqual(repo.records("evidence.lost"), [])


class Waiting(EffectStory):
    @under_caps
    def test_a_side_effect_waits_for_another_sessions(self):
        repo, first = self.start(permissive(actions={"custom": [{"kind": "deploy",
                                                                 "argv": [["./slow.sh"]]}]}))
        second = Agent(repo)
        repo.write("slow.sh", "#!/bin/sh\ntouch ../started\nsleep 1.5\n")
        with concurrent.futures.ThreadPoolExecutor() as pool:
            running = pool.submit(first.bash, "./slow.sh")
            wait_for((repo.dir / "../started").exists)
            self.assertPasses(second.bash("./slow.sh again"))
        self.assertPasses(running.result())
        self.assertEqual(outcomes(repo), ["success", "success"])

    @under_caps
    def test_a_remote_that_hangs_is_asked_only_once(self):
        repo, agent = self.start()
        repo.program("hang", "echo asked >> ~/asked; exec sleep 60")
        repo.sh("git remote set-url origin ssh://example.invalid/app && git config core.sshCommand hang && "
                "git config ssh.variant simple")
        repo.commit()
        self.stall(agent, "git push")
        self.assertMentions(agent.stop().notice, "gave no answer in time")
        agent.stop()
        self.assertDenied(Agent(repo).propose("./deploy.sh"), WAIT)
        self.assertEqual((repo.home / "asked").read_text(), "asked\n")

    def test_a_gh_that_hangs_is_asked_at_one_start_only(self):
        repo = self.repo(permissive(actions={"rules": {"gh-pr-create": "allow"}}))
        repo.program("gh", "echo asked >> ~/asked; exec sleep 60")
        self.assertMentions(Agent(repo).greeting.notice, "gh is not usable")
        Agent(repo)
        self.assertEqual((repo.home / "asked").read_text(), "asked\n")


class HeldLock(EffectStory):
    @under_caps
    def test_a_hook_gives_up_on_a_lock_and_refuses(self):
        repo, agent = self.start()
        agent.options["timeout"] = 30
        with open(repo.dir / STATE / "ledger.flock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self.assertDenied(agent.propose("./deploy.sh"), "keeps holding")


class Progress(EffectStory):
    def test_long_work_on_a_terminal_says_that_it_goes_on(self):
        repo, _ = self.start()
        with open(repo.dir / STATE / "ledger.flock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            terminal = Terminal(repo, "status").answer("Still working: 1s", "")
        self.assertExit(terminal.finish(), 0, "\r\x1b[K", "On main")


class Bounds(EffectStory):
    @under_caps
    def test_many_open_actions_make_a_short_greeting(self):
        repo = self.repo(permissive())
        for n in range(64):
            chain.append(repo.dir / STATE, *chain.action(repo, "deploy", f"./deploy.sh {n}", "unknown"))
        greeting = Agent(repo).greeting
        self.assertMentions(greeting.context, "61 more")
        self.assertLess(len(greeting.context), 2500)
