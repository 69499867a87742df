"""The Nth allocation, write, sync or rename goes wrong. tests/faults/sweep.c has the checks.

Every disk call is tried. Allocations are many, so BW_STEP says how many to move on each time.
"""
import os
import sys
import unittest
from pathlib import Path

import chain
from effects import EffectStory, actions, permissive
from harness import LEDGER, STATE

SWEEP = Path(os.environ.get("BW_BUILD", "build"), "tests/faults/sweep")
DONE, NEW = "./deploy.sh 0 done", "./deploy.sh 0 new"
STEP = os.environ.get("BW_STEP", "23")
DISK = "disk", "disk-gone", "kill"


@unittest.skipIf(sys.platform == "darwin", "Apple's linker cannot redirect calls")
class Sweep(EffectStory):
    def deployed(self):
        repo, agent = self.start()
        self.assertRuns(agent, DONE)
        return repo, agent

    def sweep(self, repo, job, argument, done=DONE, faults=("memory", *DISK)):
        for fault in faults:
            with self.subTest(fault):
                step = STEP if fault == "memory" else "1"
                swept = repo.run([SWEEP, fault, step, job, argument, done], timeout=3600)
                self.assertExit(swept, 0)
                self.assertGreater(int(swept.stdout), 2)
                print(f"# {job} {argument}, {fault}: {int(swept.stdout)} faults")

    def test_admitting(self):
        self.sweep(self.deployed()[0], "before", NEW)

    def test_admitting_the_first_record_of_all(self):
        self.sweep(self.repo(permissive(rules={"git-push": "deny"})), "before", NEW, "git push", DISK)

    def test_refusing_a_repeat_of_the_node_tools_action_while_writing_a_checkpoint(self):
        repo = self.repo(permissive())
        chain.append(repo.dir / STATE, *chain.action(repo, "deploy", DONE, "success"), *[("a.b", {})] * 28)
        self.sweep(repo, "before", DONE)

    def test_recording_a_result(self):
        repo, agent = self.start()
        agent.id = "one"
        agent.event("PreToolUse", tool_name="Bash", tool_input={"command": DONE}, tool_use_id="call")
        self.sweep(repo, "after", DONE)

    def test_probing(self):
        repo, agent = self.start()
        repo.commit()
        self.lose(agent, "git push")
        self.sweep(repo, "before", "git push", "git push", DISK)

    def test_settling(self):
        repo, agent = self.start()
        self.lose(agent, DONE)
        self.sweep(repo, "settle", actions(repo)[0]["id"], faults=DISK)

    def test_repairing(self):
        repo, _ = self.deployed()
        repo.write(LEDGER, repo.read(LEDGER).partition("\n")[2][:-10])
        self.sweep(repo, "repair", "")
