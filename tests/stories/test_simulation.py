"""Random sessions, lost events, deaths and probe answers, against a simple model of the world.

BW_SEEDS=N runs N seeds in place of the usual few, from BW_FIRST_SEED on.
"""
import os
import random
import shutil
from collections import Counter
from dataclasses import dataclass

from effects import EffectStory, actions, permissive
from harness import TIMED_OUT, Agent

SEEDS, STEPS = int(os.environ.get("BW_SEEDS", 2)), 100
FIRST = int(os.environ.get("BW_FIRST_SEED", 0))

# A release is a file in ~/world. While ~/down exists, a probe gets no answer.
GH = """
[ -e ~/down ] && exit 1
for tag; do :; done
[ -e ~/world/"$tag" ] || { echo release not found >&2; exit 1; }
echo "{\\"tagName\\": \\"$tag\\"}"
"""


@dataclass
class Flight:
    """A call that was admitted and has not ended."""

    action: str
    target: str
    ran: bool = False
    background: bool = False


def line_for(target, chance):
    if target.startswith("v"):
        return chance.choice(["gh release create %s", "gh release create -t x %s 2>&1 | tail"]) % target
    return chance.choice(["./deploy.sh 0 %s", "cd . && ./deploy.sh 0 '%s'"]) % target


class World:
    """It knows what really happened. The gate hears only what a host would tell it, and not all of that."""

    def __init__(self, story, seed):
        self.story, self.chance = story, random.Random(seed)
        self.repo = story.repo(permissive())
        self.repo.program("gh", GH)
        self.repo.sh("mkdir ~/world && git worktree add -q --detach ../linked")
        self.effects, self.permits, self.seen = Counter(), Counter(), Counter()
        self.worked = {}  # action id -> its target, for those that had their effect
        self.sessions, self.flights = {}, {}
        for _ in range(3):
            self.start_session()

    def start_session(self):
        host = self.story.spawn(self.repo, shutil.which("sleep"), "600")
        agent = Agent(self.repo, self.chance.choice([".", "../linked"]), env={"CLAUDE_PID": str(host.pid)})
        self.sessions[agent] = host

    def propose(self, agent, target=None):
        # The targets move on, so that new ones and repeats stay mixed.
        target = target or f"{self.chance.choice('vvd')}{len(self.effects) // 3 + self.chance.randrange(3)}"
        answer = agent.propose(line_for(target, self.chance))
        if self.chance.random() < 0.2:
            self.story.assertEqual(agent.event("PreToolUse", **agent.call).verdict, answer.verdict)
        self.seen[answer.verdict] += 1
        if answer.verdict != "deny":
            self.flights[agent] = Flight(actions(self.repo)[-1]["id"], target)
        return answer

    def take_effect(self, agent):
        flight = self.flights[agent]
        if flight.ran:
            return
        flight.ran = True
        self.effects[flight.target] += 1
        self.worked[flight.action] = flight.target
        (self.repo.home / "world" / flight.target).touch()
        self.story.assertLessEqual(self.effects[flight.target], 1 + self.permits[flight.target], flight)

    def go_to_background(self, agent):
        if not self.flights[agent].background:
            self.flights[agent].background = True
            agent.succeed(backgroundTaskId="b1")
        agent.stop()

    def report(self, agent):
        flight = self.flights.pop(agent)
        hidden = "|" in agent.call["tool_input"]["command"]
        truthful = [lambda: agent.fail(TIMED_OUT), lambda: agent.fail("Exit code 1"), agent.stop,
                    lambda: None,  # The event is lost.
                    lambda: agent.rejected(before_run=not flight.ran and not flight.background),
                    *[agent.succeed] * (4 if flight.ran else hidden)]
        report = self.chance.choice(truthful)
        for _ in range(self.chance.choice([1, 1, 2])):
            report()

    def die(self, agent):
        self.flights.pop(agent, None)
        host = self.sessions.pop(agent)
        host.kill()
        host.wait()
        self.start_session()

    def flip_server(self, _):
        down = self.repo.home / "down"
        down.unlink() if down.exists() else down.touch()

    def settle(self, _):
        """The person tells the truth about whatever has ended."""
        flying = [flight.action for flight in self.flights.values()]
        for action in self.repo.json("reconcile")["actions"]:
            if action["status"] in ("pending", "unknown") and action["id"] not in flying:
                outcome = "success" if action["id"] in self.worked else "failed"
                done = self.repo.bw("reconcile", action["id"], "--outcome", outcome, "--note=x")
                self.story.assertExit(done, 0)

    def permit(self, _):
        if self.worked:
            action = self.chance.choice(list(self.worked))
            self.permits[self.worked[action]] += self.repo.bw("again", action).returncode == 0

    def step(self):
        agent = self.chance.choice([*self.sessions, *self.flights, *self.flights])
        moves = {self.die: 1, self.flip_server: 1, self.settle: 3, self.permit: 1}
        if agent in self.flights:
            moves.update({self.take_effect: 24, self.report: 16, self.go_to_background: 3})
        else:
            moves[self.propose] = 10
        self.chance.choices(list(moves), list(moves.values()))[0](agent)

    def leave(self):
        """From wherever it has come to, a person can get any line admitted."""
        self.flights.clear()
        self.settle(None)
        agent = Agent(self.repo)
        for target in ["vnew", "dnew", *self.effects]:
            answer = self.propose(agent, target)
            if answer.verdict == "deny":
                self.story.assertIn(target, self.effects)
                self.story.assertExit(self.repo.bw("again", answer.reason.split("bw again ")[1][:12]), 0)
                answer = self.propose(agent, target)
            self.story.assertPasses(answer)
            agent.rejected()
        self.story.assertExit(self.repo.bw("verify"), 0)


class Simulation(EffectStory):
    def test_no_effect_happens_twice_and_no_state_is_a_dead_end(self):
        seen = Counter()

        def check(seed):
            world = World(self, seed)
            for _ in range(STEPS):
                world.step()
            seen.update(world.seen, effects=len(world.worked))
            world.leave()
            self.doCleanups()
        self.each(range(FIRST, FIRST + SEEDS), check)
        print(f"# {dict(seen)}")
        self.assertGreater(min(seen["pass"], seen["deny"], seen["effects"]), 2 * SEEDS)
