"""What each release stored still opens, whole, and means what it meant."""
import json
import re
import shutil
import unittest
from pathlib import Path

from harness import LEDGER, STATE, Agent, Story

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = sorted((ROOT / "tests/data/stored").iterdir())
FAMILIES = ("evidence|call|tool|action|claim|session|turn|completion|agent|policy|ask|ledger|work|task|tdd|"
            "sdd|review|attest")
NOT_RECORDS = {"ledger.flock", "ledger.head", "ledger.jsonl", "completion.require", "evidence.kinds",
               "evidence.trust", "review.require", "tdd.runner", "policy.held"}


class Stored(Story):
    def restore(self, sample):
        repo = self.repo()
        repo.sh("rm -rf .git ./* .better-workflows && git init -q")
        repo.sh("git fast-import --quiet && git reset -q --hard", stdin=(sample / "history.txt").read_text())
        repo.sh("git notes --ref bw add -F -", stdin=(sample / "note.jsonl").read_text())
        repo.sh("git remote add origin git@example.invalid:acme/app")
        shutil.copytree(sample / "state", repo.dir / STATE)
        repo.write("../.config/bw/profiles.json", (sample / "profiles.json").read_text())
        return repo

    def for_each_release(self, check):
        self.assertTrue(SAMPLES)
        self.each(SAMPLES, lambda sample: check(self.restore(sample), sample))

    def test_the_samples_hold_every_type_of_record(self):
        written = {name for file in (ROOT / "libbw").rglob("*.c")
                   for name in re.findall(rf'"((?:{FAMILIES})\.[a-z]+)"', file.read_text())}
        stored = {json.loads(line)["type"] for sample in SAMPLES
                  for line in (sample / "state/ledger.jsonl").read_text().splitlines()}
        self.assertEqual(written - NOT_RECORDS, stored)

    def test_the_samples_name_no_folder_but_their_scratch_one(self):
        for sample in SAMPLES:
            ledger = (sample / "state/ledger.jsonl").read_text()
            self.assertEqual(re.findall(r'[" =](/(?!tmp/bw-story-)\w[^"]*)', ledger), [])

    def test_the_ledger_goes_on(self):
        def check(repo, _):
            before = repo.read(LEDGER)
            self.assertFresh(repo)
            agent = Agent(repo)
            [unknown] = repo.status()["openActions"]
            self.assertDenied(agent.propose("./deploy.sh 0 new"), unknown["id"])
            self.assertExit(repo.bw("reconcile", unknown["id"], "--outcome", "failed", "--note", "looked"), 0)
            for repeat in ("./deploy.sh", "git push origin HEAD:main"):
                self.assertDenied(agent.propose(repeat), "already")
            self.assertPasses(agent.bash("./deploy.sh 0 new"))
            self.assertExit(repo.bw("verify"), 0)
            self.assertTrue(repo.read(LEDGER).startswith(before))
        self.for_each_release(check)

    def test_the_workflow_remembers(self):
        def check(repo, sample):
            tasks = repo.json("task", "show", "greet")["tasks"]
            self.assertEqual([task["proof"] for task in tasks], ["fresh", "none"])
            [review] = repo.json("review", "list")["reviews"]
            self.assertEqual((review["state"], review["receipt"]), ("approved", repo.status()["tree"]))
            self.assertExit(repo.bw("review", "diff", review["id"]), 0, "+ok, hello")
            self.assertExit(repo.bw("attest", "verify", "HEAD", "--keys", sample / "trusted-keys"), 0)
            profile = repo.json("profile", "list")["inForce"]
            self.assertEqual((profile["persona"], profile["roles"]["map"]["model"]), ("mentor", "small"))
            children = [agent for session in repo.json("agents")["sessions"] for agent in session["agents"]]
            self.assertEqual({agent["id"]: agent["state"] for agent in children}, {"child-1": "completed"})
        self.for_each_release(check)


if __name__ == "__main__":
    unittest.main()
