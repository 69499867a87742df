"""What the stories about side effects share."""
import json
import subprocess
import time

from harness import TIMED_OUT, Story, policy

REPEAT = "already happened"
WAIT = "must wait"


def permissive(**sections):
    """A policy that allows every side effect and requires no check."""
    return policy(completion={"require": []}, **{**sections, "actions": {"default": "allow",
                                                                         **sections.get("actions", {})}})


def actions(repo):
    """The data of each action.begun, oldest first."""
    return [record["data"] for record in repo.records("action.begun")]


def outcomes(repo):
    """The last outcome that was recorded for each action, oldest action first."""
    last = {action["id"]: "pending" for action in actions(repo)}
    for record in repo.records():
        if record["type"] in ("action.ended", "action.reconciled"):
            last[record["data"]["id"]] = record["data"]["outcome"]
    return list(last.values())


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError("what the story waits for never happened")
        time.sleep(0.01)


class EffectStory(Story):
    def start(self, rules=None, **options):
        return super().start(permissive() if rules is None else rules, **options)

    def spawn(self, repo, *argv, **options):
        """A process in the background, which ends with the story at the latest."""
        process = subprocess.Popen(argv, cwd=repo.dir, env=repo.env, **options)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def assertRuns(self, agent, *lines):
        """Each line is admitted, and every action ends in success."""
        for line in lines:
            before = len(outcomes(agent.repo))
            self.assertPasses(agent.bash(line))
            self.assertEqual(set(outcomes(agent.repo)[before:]), {"success"}, line)

    def assertRepeats(self, agent, *lines):
        self.each(lines, lambda line: self.assertDenied(agent.propose(line), REPEAT, "bw again"))

    def assertNew(self, repo, *lines):
        """Each line would be admitted. Nothing is run or recorded."""
        for line in lines:
            reading = json.loads(repo.bw("check-command", line).stdout)
            self.assertEqual(reading["decision"], "allow", (line, reading["reasons"]))

    def assertProbed(self, repo, *expected, saying=""):
        """`bw reconcile` finds these outcomes for the actions that are open."""
        found = repo.json("reconcile")["actions"]
        self.assertEqual([action["status"] for action in found], list(expected), found)
        self.assertIn(saying, found[-1]["detail"])

    def lose(self, agent, line):
        """The line runs, and the host reports a timeout."""
        self.assertPasses(agent.bash(line, error=TIMED_OUT))

    def stall(self, agent, line):
        """The line is admitted and does nothing, and the host reports a timeout."""
        self.assertPasses(agent.propose(line))
        agent.fail(TIMED_OUT)
