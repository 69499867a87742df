"""Parallel sessions race for the same side effects while their hooks are killed at random points.

BW_STRESS=SESSIONS,KILLS sets the size.
"""
import json
import os
import random
import signal
import subprocess
import threading
import time
import uuid
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor

from effects import EffectStory, actions
from harness import BW, STATE, Agent, Answer

SESSIONS, KILLS = map(int, os.environ.get("BW_STRESS", "8,60").split(","))


def call_of(data):
    """A refusal is stored without the call's id, so each line has that as a comment."""
    return data.get("toolUseId") or data.get("command", "").rpartition("# ")[2]


class Race:
    def __init__(self, repo):
        self.repo, self.lock = repo, threading.Lock()
        self.counts, self.effects = Counter(), Counter()
        self.acknowledged = []  # (record type, call id) for each hook that answered
        self.over = False

    def count(self, name):
        with self.lock:
            self.counts[name] += 1

    def hook(self, agent, chance, event, **fields):
        """The answer, or None if the hook was killed first."""
        with subprocess.Popen([BW, "hook", "claude-code"], cwd=agent.cwd, env=self.repo.env, text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as hook:
            hook.stdin.write(agent.payload(event, **agent.call, **fields))
            hook.stdin.close()
            if chance.random() < (0.15 if event == "PreToolUse" else 0.5):
                self.kill(hook, chance)
            done = subprocess.CompletedProcess([], None, hook.stdout.read(), hook.stderr.read())
        done.returncode = hook.returncode
        self.count("kills" if done.returncode == -signal.SIGKILL else "answers")
        return None if done.returncode == -signal.SIGKILL else Answer.parse(event, done)

    def kill(self, hook, chance):
        """Most of a hook's life is start-up and waiting, so two kills in three first wait for a write."""
        note = self.repo.dir / STATE / "ledger.flock"
        before = note.read_bytes() if chance.random() < 2 / 3 else None
        while hook.poll() is None and note.read_bytes() == before:
            time.sleep(0.0002)
        time.sleep(chance.random() * (0.002 if before else 0.02))
        hook.kill()

    def session(self, number):
        agent, chance = Agent(self.repo), random.Random(number)
        while not self.over:
            target, call = len(self.effects) + chance.randrange(-1, 2), f"toolu_{uuid.uuid4().hex}"
            agent.call = {"tool_name": "Bash", "tool_input": {"command": f"./deploy.sh 0 {target} # {call}"},
                          "tool_use_id": call}
            answer = self.hook(agent, chance, "PreToolUse")
            # A host runs the command when its hook is killed; no record can prevent that, so it is left out.
            admitted = answer and answer.verdict != "deny"
            if answer:
                self.acknowledged.append(("action.begun", call) if admitted else ("tool.gated", call))
            if admitted:
                with self.lock:
                    self.effects[target] += 1
                if self.hook(agent, chance, "PostToolUse", tool_response={"stdout": ""}):
                    self.acknowledged.append(("tool.consumed", call))
                    continue
            if admitted or not answer:
                self.settle(call, "success" if admitted else "failed")

    def settle(self, call, outcome):
        """The person says what became of a call whose hook was killed."""
        for record in self.repo.json("log", "--type", "action.begun", "--limit", "3"):
            if record["data"]["toolUseId"] == call:
                done = self.repo.bw("reconcile", record["data"]["id"], "--outcome", outcome, "--note=x")
                assert done.returncode == 0, done.stderr
                self.count("settled")


class Stress(EffectStory):
    def test_no_effect_happens_twice_and_no_acknowledged_record_is_lost(self):
        repo, _ = self.start()
        race, started = Race(repo), time.monotonic()
        with ThreadPoolExecutor(SESSIONS) as pool:
            sessions = [pool.submit(race.session, number) for number in range(SESSIONS)]
            while ((race.counts["kills"] < KILLS or len(race.effects) < 5) and
                   not any(map(Future.done, sessions)) and time.monotonic() < started + 3 * KILLS):
                time.sleep(0.05)
            race.over = True
        for session in sessions:
            session.result()
        self.assertGreaterEqual(race.counts["kills"], KILLS)
        self.assertEqual(set(race.effects.values()), {1})
        self.assertExit(repo.bw("verify"), 0)
        self.assertEqual(repo.status()["openActions"], [])

        stored = Counter((record["type"], call_of(record["data"])) for record in repo.records())
        self.assertEqual(Counter(race.acknowledged) - stored, Counter())

        left = list((repo.dir / STATE).rglob("*.tmp"))
        print("#", json.dumps({**race.counts, "effects": len(race.effects), "admitted": len(actions(repo)),
                               "records": len(repo.records()), "acknowledged": len(race.acknowledged),
                               "scratch files": len(left), "seconds": round(time.monotonic() - started)}))
        # What the killed hooks left behind goes at a session's start, once it is an hour old.
        repo.write(f"{STATE}/ledger.head.0123.tmp", "")
        for file in [*(repo.dir / STATE).rglob("*.tmp"), repo.dir / STATE / "pruned"]:
            os.utime(file, (0, 0))
        Agent(repo)
        self.assertEqual(list((repo.dir / STATE).rglob("*.tmp")), [])
