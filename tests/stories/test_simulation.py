"""Random sessions, lost events, deaths and probe answers, against a simple model of the world.

BW_SEEDS=N runs N seeds in place of the usual few, from BW_FIRST_SEED on.
"""
import os
import random
import resource
import shutil
import signal
import sys
import unittest
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from effects import EffectStory, actions, permissive
from harness import BW, TIMED_OUT, Agent, Answer

SEEDS, STEPS, ROUNDS = int(os.environ.get("BW_SEEDS", 2)), 100, 16
FIRST = int(os.environ.get("BW_FIRST_SEED", 0))
HOOK = BW.parents[1] / "libexec/bw/bw-hook-claude"
KILLER = Path(os.environ.get("BW_BUILD", "build"), "tests/faults/kill.so").resolve()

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


# Each effect is a new folder in ~/world, which even a full disk allows. $TROUBLE goes wrong around it.
EFFECT = """
trouble() { [ "$TROUBLE" = "fails $1" ] && exit 1; [ "$TROUBLE" = "is killed $1" ] && kill -9 $PPID $$; :; }
for tag; do :; done
mkdir -p ~/started
trouble early
mktemp -d ~/world/"$tag".XXXXXX >/dev/null
trouble late
"""
REAL_GH = f"""
if [ "$2" = create ]; then {EFFECT} exit; fi
for tag; do :; done
ls -d ~/world/"$tag".* >/dev/null 2>&1 || {{ echo release not found >&2; exit 1; }}
echo "{{\\"tagName\\": \\"$tag\\"}}"
"""
SCRIPTS = {"deploy.sh": f"#!/bin/sh{EFFECT}", "ship.sh": '#!/bin/sh\ngh release create "$1"\n',
           "maybe.sh": '#!/bin/sh\nif [ -d src ]; then gh release create "$1"; fi\n',
           **{f"ship/d{n}.sh": f"#!/bin/sh\n./deploy.sh d{n}\n" for n in range(ROUNDS + 2)},
           **{f"ship/v{n}.sh": f"#!/bin/sh\ngh release create v{n}\n" for n in range(ROUNDS + 2)}}
UNWATCHED = "ship/%s.sh"  # For a deploy: the prelude has no link for it, and does not wrap it in a script.
ROUTES = {"d": ["./deploy.sh %s", "./deploy.sh %s | cat", UNWATCHED],
          "v": ["gh release create %s", "gh release create %s 2>&1 | tail", "ship/%s.sh", "./ship.sh %s",
                "./maybe.sh %s", "awk 'BEGIN { system(\"gh release create %s\") }'"]}
HOOK_FAULTS = ["before is killed", "before has no room", "after is killed", "after has no room",
               "after is lost", "host dies"]
EFFECT_FAULTS = [*HOOK_FAULTS, "line has no room", "fails early", "fails late", "is killed early",
                 "is killed late"]


def fill_disk():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


class WatchedWorld:
    """Lines really run, under the prelude, and each meets one fault. `faults` counts those that struck."""

    def __init__(self, story, seed):
        self.story, self.chance = story, random.Random(seed)
        repo = self.repo = story.repo(permissive())
        repo.program("gh", REAL_GH)
        for path, text in SCRIPTS.items():
            repo.write(path, text)
        repo.sh("git add -A && git commit -qm scripts && git push -q && mkdir ~/world && "
                "git worktree add -q --detach ../linked")
        self.faults, self.targets, self.story_so_far = Counter(), {}, []
        # A deploy is known by the content of the files, so work is destroyed in another worktree.
        self.sessions = {}
        for folder in (".", "../linked"):
            self.start_session(folder)

    def start_session(self, folder):
        host = self.story.spawn(self.repo, shutil.which("sleep"), "600")
        # Only one has the prelude: the watcher tells two apart only if their hosts are its ancestors.
        agent = Agent(self.repo, folder, prelude=folder == ".", env={"CLAUDE_PID": str(host.pid)})
        self.sessions[folder] = agent, host

    def count(self, target):
        return len(list(self.repo.home.glob(f"world/{target}.*")))

    def run(self, part, agent, argv, stdin=""):
        """Runs one part of a call, with this round's fault if it is meant for that part."""
        env = {**agent.options["env"], "CLAUDE_PROJECT_DIR": str(agent.cwd), "TROUBLE": self.fault}
        killed, full = self.fault == f"{part} is killed", self.fault == f"{part} has no room"
        if killed:
            env.update(LD_PRELOAD=str(KILLER), KILL_AT=str(self.chance.choice([1, 1, 1, 2, 2, 3, 4])),
                       ASAN_OPTIONS=self.repo.env["ASAN_OPTIONS"] + ":verify_asan_link_order=0")
        done = self.repo.run(argv, agent.cwd, stdin, env, preexec_fn=fill_disk if full else None)
        self.faults[self.fault] += full or (killed and done.returncode == -signal.SIGKILL)
        return done

    def hook(self, part, agent, event, **fields):
        """Its verdict, or None if it was killed."""
        done = self.run(part, agent, [HOOK], agent.payload(event, **agent.call, **fields))
        return None if done.returncode == -signal.SIGKILL else Answer.parse(event, done).verdict

    def call(self, folder, line, linked):
        """Whether the line ran. A host runs it when its hook dies, and then only a link can guard it."""
        agent, host = self.sessions[folder]
        agent.call = {"tool_name": "Bash", "tool_input": {"command": line},
                      "tool_use_id": f"toolu_{len(self.story_so_far)}"}
        verdict = self.hook("before", agent, "PreToolUse")
        self.story_so_far.append(f"{line}: {self.fault}, {verdict}")
        if verdict != "pass" and (verdict or not linked):
            agent.rejected()
            return False
        done = self.run("line", agent, agent.shell_argv(line))
        if self.fault in ("after is lost", "host dies"):
            self.faults[self.fault] += 1
        elif done.returncode:
            self.hook("after", agent, "PostToolUseFailure", error=f"Exit code {done.returncode % 256}")
        else:
            self.hook("after", agent, "PostToolUse", tool_response={"stdout": "", "interrupted": False})
        if self.fault == "host dies":
            host.kill()
            host.wait()
            self.start_session(folder)
        return True

    def check(self, holds, promise):
        self.story.assertTrue(holds, "\n".join([promise, *self.story_so_far]))

    def cause_effect(self):
        made = len(list(self.repo.home.glob("world/*")))
        target = f"{self.chance.choice('vvd')}{self.chance.randrange(made // 2, made + 2)}"
        route = self.chance.choice(ROUTES[target[0]])
        watched = (target[0], route) != ("d", UNWATCHED)
        self.fault, before = self.chance.choice(EFFECT_FAULTS), self.count(target)
        self.call(".", route % target, target[0] == "v")

        new = [action["id"] for action in actions(self.repo) if action["id"] not in self.targets]
        self.targets.update(dict.fromkeys(new, target))
        if (self.repo.home / "started").exists():
            (self.repo.home / "started").rmdir()
            self.faults[self.fault] += self.fault.endswith(("early", "late"))
        self.check(self.count(target) <= 1, f"{target} happens once")
        if watched and self.count(target) > before and self.fault in HOOK_FAULTS:
            left = [action["id"] for action in self.repo.json("reconcile")["actions"]
                    if action["status"] in ("pending", "unknown") and action["id"] in new]
            self.check(new and not left, "an end that the watcher saw is on record, and needs no person")
        elif self.chance.random() < 0.8:
            self.settle()

    def settle(self):
        """The person tells the truth."""
        for action in self.repo.json("reconcile")["actions"]:
            if action["status"] in ("pending", "unknown"):
                outcome = "success" if self.count(self.targets[action["id"]]) else "failed"
                done = self.repo.bw("reconcile", action["id"], "--outcome", outcome, "--note=x")
                self.story.assertExit(done, 0)

    def destroy_work(self):
        path, line = self.chance.choice([("src/app.txt", "git reset -q --hard"), ("notes", "rm notes"),
                                         ("src/app.txt", "git checkout -q ."), ("notes", "git clean -fdq")])
        file, work = self.repo.home / "linked" / path, f"work {len(self.story_so_far)}\n"
        file.write_text(work)
        self.fault = self.chance.choice([*HOOK_FAULTS, "undo is killed", "undo has no room"])
        if self.call("../linked", line, False):
            self.check(not file.exists() or file.read_text() != work, "the line destroys work")
            # By its id, since only the hook after the line marks a point as holding a loss.
            point = self.repo.json("undo", "--list", cwd="../linked")["points"][0]["id"]
            if self.fault.startswith("undo"):
                self.run("undo", self.sessions["../linked"][0], [BW, "undo", point])
            if not file.exists() or file.read_text() != work:
                self.story_so_far.append(self.repo.bw("undo", point, cwd="../linked").stderr)
        self.check(file.exists() and file.read_text() == work, "bw undo brings the work back")
        self.repo.sh("git reset -q --hard && git clean -fdq", cwd="../linked")

    def step(self):
        self.destroy_work() if self.chance.random() < 0.25 else self.cause_effect()

    def leave(self):
        self.settle()
        self.story.assertPasses(Agent(self.repo).propose("./deploy.sh new"))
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

    @unittest.skipIf(sys.platform == "darwin", "the library that kills a program is not built there")
    def test_the_watcher_scripts_and_restore_points_outlast_a_fault_in_every_call(self):
        faults = Counter()

        def check(seed):
            world = WatchedWorld(self, seed)
            try:
                for _ in range(ROUNDS):
                    world.step()
                world.leave()
            finally:
                faults.update(world.faults)
                self.doCleanups()
        self.each(range(FIRST, FIRST + SEEDS), check)
        print(f"# {sum(faults.values())} faults: {dict(faults)}")
        self.assertGreater(sum(faults.values()), SEEDS * ROUNDS // 4)

    def test_a_repeat_that_only_the_watcher_can_name_is_refused(self):
        world = WatchedWorld(self, 0)
        agent, _ = world.sessions["."]
        for _ in range(2):
            self.assertPasses(agent.bash("./ship.sh v1"))
        self.assertEqual(world.count("v1"), 1)
        self.assertIn("already happened", agent.done.stderr)
