"""A side effect that clones share through their Git remote, which is a real `git daemon` on loopback."""
import os
import shutil
import signal
import socket
import subprocess
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from effects import REPEAT, WAIT, EffectStory, permissive, wait_for
from harness import Agent

SHARED = {"decision": "allow", "shared": "origin"}
DEPLOY = '#!/bin/sh\necho "$2" >> ~/deployed\nexit "${1-0}"\n'


class Clones(EffectStory):
    def serve(self):
        """Starts the daemon, and waits until it answers."""
        daemon = self.origin.sh("git --exec-path") + "/git-daemon"
        self.daemon = self.spawn(self.origin, daemon, "--reuseaddr",
                                 "--listen=127.0.0.1", f"--port={self.port}", "--export-all",
                                 "--enable=receive-pack", f"--base-path={self.origin.home}",
                                 stderr=subprocess.DEVNULL)
        wait_for(lambda: self.origin.run(["git", "ls-remote", self.url]).returncode == 0)

    def end_daemon(self):
        self.daemon.kill()
        self.daemon.wait()

    def clones(self, count, prelude=False, **rules):
        """An agent in each of `count` clones. Each has a host process of its own, which can die."""
        document = permissive()
        document["actions"]["rules"].update(deploy=SHARED, **rules)
        repo = self.origin = self.repo(document)
        repo.write("deploy.sh", DEPLOY)
        repo.sh("git commit -qam deploy && git push -q && touch ~/deployed")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"git://127.0.0.1:{self.port}/remote.git"
        self.serve()
        self.hosts = {}
        for number in range(count):
            repo.sh(f"git clone -q {self.url} ../clone{number}")
            host = self.spawn(repo, shutil.which("sleep"), "600")
            self.hosts[Agent(repo, f"../clone{number}", prelude, env={"CLAUDE_PID": str(host.pid)})] = host
        return list(self.hosts)

    def die(self, agent):
        self.hosts[agent].kill()
        self.hosts[agent].wait()

    def race(self, agents, move):
        with ThreadPoolExecutor(len(agents)) as pool:
            return list(pool.map(move, agents))

    def deployed(self):
        return self.origin.read("../deployed").split()

    def refs(self):
        return self.origin.sh("git -C ~/remote.git for-each-ref --format='%(refname)' refs/bw").split()

    def unknown(self, agent):
        """The ids that `bw reconcile` cannot settle in the agent's clone."""
        found = self.origin.json("reconcile", cwd=agent.cwd)["actions"]
        return [action["id"] for action in found if action["status"] == "unknown"]

    def settle(self, agent, outcome, action=None):
        [action] = [action] if action else self.unknown(agent)
        done = self.origin.bw("reconcile", action, "--outcome", outcome, "--note=x", cwd=agent.cwd)
        self.assertExit(done, 0)

    def allow_again(self, agent, line):
        refusal = agent.propose(line)
        self.assertDenied(refusal, REPEAT)
        self.assertExit(self.origin.bw("again", refusal.reason.split("bw again ")[1][:12], cwd=agent.cwd), 0)


class Races(Clones):
    def test_eight_clones_race_and_die_and_each_deploy_happens_once(self):
        agents = self.clones(8)
        verdicts = self.race(agents, lambda agent: agent.bash("./deploy.sh 0 a").verdict)
        self.assertEqual((sorted(verdicts), self.deployed()), (["deny"] * 7 + ["pass"], ["a"]))

        # The winner dies, first before its deploy and then after it.
        for outcome in ("failed", "success"):
            verdicts = self.race(agents, lambda agent: agent.propose("./deploy.sh 0 b").verdict)
            self.assertEqual(verdicts.count("pass"), 1, verdicts)
            winner = agents.pop(verdicts.index("pass"))
            if outcome == "success":
                self.origin.sh("./deploy.sh 0 b", cwd=winner.cwd)
            self.die(winner)
            self.assertEqual([len(ids) for ids in self.race(agents, self.unknown)], [1] * len(agents))
            self.assertDenied(agents[0].propose("./deploy.sh 0 c"), WAIT, "bw reconcile")
            self.settle(agents[-1], outcome)
        for answer in self.race(agents, lambda agent: agent.bash("./deploy.sh 0 b")):
            self.assertDenied(answer, REPEAT)
        self.assertPasses(agents[0].bash("./deploy.sh 0 c"))
        self.assertEqual(self.deployed(), ["a", "b", "c"])
        self.assertNotIn("refs/bw/open", self.refs())


class Outcomes(Clones):
    def test_a_failure_frees_the_claim_and_again_allows_one_more(self):
        first, second = self.clones(2, prelude=True)
        self.assertPasses(first.propose("./deploy.sh 0 a"))
        first.rejected()
        first.stop()
        self.assertEqual(self.refs(), [])
        self.assertPasses(second.bash("./deploy.sh 0 a"))
        self.allow_again(first, "./deploy.sh 0 a")
        self.assertPasses(first.bash("./deploy.sh 0 a"))
        for agent in (first, second):
            self.assertDenied(agent.bash("./deploy.sh 0 a"), REPEAT)
        self.assertEqual(self.deployed(), ["a", "a"])

    def test_a_success_counts_though_a_person_had_called_it_failed(self):
        slow, other = self.clones(2)
        self.assertPasses(slow.propose("./deploy.sh"))
        self.settle(other, "failed")
        slow.succeed()
        self.assertDenied(other.propose("./deploy.sh"), REPEAT)

    def test_two_claims_of_a_line_that_two_clones_settle_at_once(self):
        dead, *others = self.clones(3)
        self.assertPasses(dead.propose("./deploy.sh 0 a && ./deploy.sh 0 b"))
        self.die(dead)
        mine = {agent: self.unknown(agent)[index] for index, agent in enumerate(others)}
        self.race(others, lambda agent: self.settle(agent, "failed", mine[agent]))
        self.assertEqual(self.refs(), [])

    def test_an_own_minor_action_that_holds_the_remote_is_named(self):
        [agent] = self.clones(1, **{"remote-write": SHARED})
        self.assertPasses(agent.propose("scp check.sh example.invalid:"))
        agent.fail("Exit code 1")
        self.assertDenied(agent.propose("./deploy.sh"), WAIT, "bw reconcile")

    def test_a_claim_holds_no_command_text(self):
        [agent] = self.clones(1)
        agent.bash("./deploy.sh 0 moonshot")
        agent.propose("./deploy.sh 0 moonshot two")
        stored = self.origin.sh("git -C ~/remote.git log --stat --format=raw --decorate=full --glob=refs/bw")
        self.assertMentions(stored, "bw: open", "bw: success")
        for word in ("moonshot", "deploy", "Story", "clone"):
            self.assertNotIn(word, stored)

    def test_a_branch_cannot_travel_with_a_claim(self):
        [agent] = self.clones(1, prelude=True, **{"git-push": "deny"})
        push = "git push --force-with-lease=refs/bw/claims/x: -- origin HEAD:new HEAD:refs/bw/claims/x"
        self.origin.write("../push.py", f"import os; os.system({push!r})")
        self.assertPasses(agent.bash("python3 ~/push.py"))
        self.assertIn("git-push", agent.done.stderr)
        self.assertEqual(self.refs(), [])

    def test_a_push_that_only_the_watcher_sees_is_claimed(self):
        [agent] = self.clones(1, prelude=True, **{"git-push": SHARED})
        self.assertPasses(agent.bash("python3 -c \"import os; os.system('git push origin HEAD:new')\""))
        self.assertEqual([ref.rsplit("/", 1)[0] for ref in self.refs()], ["refs/bw/claims"])


class Silence(Clones):
    def test_no_answer_refuses_only_that_kind_and_an_outcome_is_told_later(self):
        first, second = self.clones(2)
        self.assertPasses(first.propose("./deploy.sh 0 a"))
        self.end_daemon()
        first.succeed()
        self.assertDenied(first.bash("./deploy.sh 0 b"), "origin", "no answer")
        self.assertPasses(first.bash("git push -q ../remote.git HEAD:other"))
        self.serve()
        self.assertPasses(first.bash("./deploy.sh 0 b"))
        self.assertDenied(second.propose("./deploy.sh 0 a"), REPEAT)

    def test_nobody_waits_twice_for_a_remote_that_hangs(self):
        [agent] = self.clones(1)
        os.kill(self.daemon.pid, signal.SIGSTOP)
        start = time.monotonic()
        for _ in range(2):
            self.assertDenied(agent.bash("./deploy.sh 0 a"), "origin", "no answer")
        self.assertPasses(agent.bash("git push -q ../remote.git HEAD:other"))
        self.assertLess(time.monotonic() - start, 16)  # One wait is 8 s.
        os.kill(self.daemon.pid, signal.SIGCONT)
        self.assertEqual(self.unknown(agent), [])
        self.assertPasses(agent.bash("./deploy.sh 0 a"))


if __name__ == "__main__":
    unittest.main()
