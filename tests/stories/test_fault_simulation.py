"""Lines really run, and each meets one fault: a kill or a full disk at some system call, or a lost state.

BW_FAULTS=N goes on until N faults have struck, through the seeds from BW_FIRST_SEED on.
"""
import os
import random
import resource
import shutil
import signal
import sys
import unittest
from collections import Counter
from pathlib import Path

from effects import EffectStory, actions
from harness import BW, LEDGER, STATE, Agent, Answer, policy

FAULTS, FIRST = int(os.environ.get("BW_FAULTS", 40)), int(os.environ.get("BW_FIRST_SEED", 0))
ROUNDS = min(FAULTS // 2, 60)
HOOK = BW.parents[1] / "libexec/bw/bw-hook-claude"
STRIKE = Path(os.environ.get("BW_BUILD", "build"), "tests/faults/strike.so").resolve()

# Each effect is a new folder in ~/world, which even a full disk allows. $TROUBLE goes wrong around it.
EFFECT = """
trouble() {
    [ "$TROUBLE" = "command fails $1" ] && mkdir ~/struck && exit 1
    [ "$TROUBLE" = "command is killed $1" ] && mkdir ~/struck && kill -9 $PPID $$
    :
}
for tag; do :; done
trouble early
mktemp -d ~/world/"$tag".XXXXXX >/dev/null
trouble late
"""
GH = f"""
if [ "$2" = create ]; then {EFFECT} exit; fi
for tag; do :; done
ls -d ~/world/"$tag".* >/dev/null 2>&1 || {{ echo release not found >&2; exit 1; }}
echo "{{\\"tagName\\": \\"$tag\\"}}"
"""
SCRIPTS = {"deploy.sh": f"#!/bin/sh{EFFECT}", "ship.sh": '#!/bin/sh\ngh release create "$1"\n',
           "maybe.sh": '#!/bin/sh\nif [ -d src ]; then gh release create "$1"; fi\n',
           # It can fail on files on which it has passed, as when a service is down.
           "check.sh": "#!/bin/sh\n[ ! -e ~/broken ]\n",
           **{f"ship/d{n}.sh": f"#!/bin/sh\n./deploy.sh d{n}\n" for n in range(2 * ROUNDS)},
           **{f"ship/v{n}.sh": f"#!/bin/sh\ngh release create v{n}\n" for n in range(2 * ROUNDS)}}
UNWATCHED = "ship/%s.sh"  # For a deploy: the prelude has no link for it, and does not wrap it in a script.
ROUTES = {"d": ["./deploy.sh %s", "./deploy.sh %s | cat", UNWATCHED],
          "v": ["gh release create %s", "gh release create %s 2>&1 | tail", "ship/%s.sh", "./ship.sh %s",
                "./maybe.sh %s", "awk 'BEGIN { system(\"gh release create %s\") }'"]}
DESTROYERS = [("src/app.txt", "git reset -q --hard"), ("notes", "rm notes"),
              ("src/app.txt", "git checkout -q ."), ("notes", "git clean -fdq")]


def at_each_call(*parts):
    """These are drawn more often, since each stands for one fault at every system call that writes."""
    return [f"{part} {how}" for part in parts for how in ("is killed",) * 5 + ("runs out of room",) * 2]


HOOK_FAULTS = [*at_each_call("before", "after"), "after is lost", "host dies"]
LOSSES = ["state is lost first", "state is lost meanwhile"]
WATCHED_FAULTS = [*HOOK_FAULTS, *at_each_call("recorder"), "everything has no room", *LOSSES]
EFFECT_FAULTS = [*WATCHED_FAULTS, *(f"command {how} {when}" for how in ("fails", "is killed")
                                    for when in ("early", "late"))]


def fill_disk():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


class Tally:
    """What has struck, and where to strike next. Each place moves on one call, until it is past the last."""

    def __init__(self):
        self.faults, self.calls, self.places, self.swept = Counter(), Counter(), {}, set()

    def place(self, key, chance):
        return self.places.setdefault(key, chance.randint(1, 6))

    def move_on(self, key, struck):
        self.places[key] = self.places[key] + 1 if struck else 1
        self.swept |= set() if struck else {key}

    def __str__(self):
        return (f"{self.faults.total()} faults: {dict(self.faults)}; at the calls {dict(self.calls)}; "
                f"{len(self.swept)} of {len(self.places)} places were swept to their last call")


class World:
    """It knows what really happened. Effects and checks take place in the main worktree, under the prelude.

    A deploy is known by the content of the files, so files change only in a linked one, which has no prelude.
    """

    def __init__(self, story, seed, tally):
        self.story, self.chance, self.tally = story, random.Random(seed), tally
        repo = self.repo = story.repo(policy(actions={"default": "allow"}))
        repo.program("gh", GH)
        for path, text in SCRIPTS.items():
            repo.write(path, text)
        repo.sh("git add -A && git commit -qm scripts && git push -q && mkdir ~/world && "
                "git worktree add -q --detach ../linked")
        self.fault = self.job = None
        self.diary, self.ledger = [], b""
        self.targets, self.forgotten = {}, 0  # action id -> target; and how many targets a loss has voided
        self.passing = {}  # (folder, content) -> whether a pass there may count
        self.sessions = {}
        for folder in (".", "../linked"):
            self.start_session(folder)

    def start_session(self, folder):
        host = self.story.spawn(self.repo, shutil.which("sleep"), "600")
        # Only one has the prelude: the watcher tells two apart only if their hosts are its ancestors.
        agent = Agent(self.repo, folder, prelude=folder == ".", env={"CLAUDE_PID": str(host.pid)})
        self.sessions[folder] = agent, host

    def check(self, holds, promise):
        self.story.assertTrue(holds, "\n".join([promise, *self.diary[-12:]]))

    def count(self, target):
        return len(list(self.repo.home.glob(f"world/{target}.*")))

    def run(self, part, agent, argv, stdin=""):
        """Runs one part of a call, with this round's fault if it is meant for that part."""
        env = {**agent.options["env"], "CLAUDE_PROJECT_DIR": str(agent.cwd), "TROUBLE": self.fault}
        note, key = self.repo.home / "struck", (self.job, self.fault)
        aimed = self.fault in at_each_call(part)
        if aimed:
            env.update(LD_PRELOAD=str(STRIKE), STRIKE_AT=str(self.tally.place(key, self.chance)),
                       STRIKE_WITH="kill" if self.fault.endswith("killed") else "full", STRIKE_NOTE=str(note),
                       ASAN_OPTIONS=self.repo.env["ASAN_OPTIONS"] + ":verify_asan_link_order=0",
                       **({"STRIKE_IN": "bw-hook-watch"} if part == "recorder" else {}))
        done = self.repo.run(argv, agent.cwd, stdin, env,
                             preexec_fn=fill_disk if self.fault == "everything has no room" else None)
        self.diary.append(f"  {part} exits {done.returncode}: {(done.stdout + done.stderr).strip()}")
        if aimed:
            self.tally.move_on(key, note.is_symlink())
        if note.is_symlink():
            self.diary.append(f"  struck at call {env['STRIKE_AT']}, {os.readlink(note)}")
            self.tally.calls[os.readlink(note)] += 1
        if os.path.lexists(note):
            self.struck = True
            note.unlink() if note.is_symlink() else note.rmdir()
        return done

    def hook(self, part, agent, event, **fields):
        """Its verdict, or None if it was killed."""
        done = self.run(part, agent, [HOOK], agent.payload(event, **agent.call, **fields))
        if done.returncode == -signal.SIGKILL:
            return None
        answer = Answer.parse(event, done)
        self.told += answer.notice
        return answer.verdict

    def happens(self, fault):
        self.struck |= self.fault == fault
        return self.fault == fault

    def lose_state_if(self, fault):
        if self.happens(fault):
            shutil.rmtree(self.repo.dir / STATE)
            self.ledger, self.passing = b"", {}

    def call(self, folder, line, linked=False):
        """The line's process, if it ran. When a hook dies the host runs it, and only a link guards it."""
        agent, host = self.sessions[folder]
        agent.call = {"tool_name": "Bash", "tool_input": {"command": line},
                      "tool_use_id": f"toolu_{len(self.diary)}"}
        self.diary.append(f"{folder}: {line}: {self.fault}")
        self.lose_state_if("state is lost first")
        self.happens("everything has no room")
        verdict = self.hook("before", agent, "PreToolUse")
        if verdict != "pass" and (verdict or not linked):
            agent.rejected()
            return None
        self.lose_state_if("state is lost meanwhile")
        done = self.run("recorder", agent, agent.shell_argv(line))
        error = done.returncode and f"Exit code {done.returncode % 256}"
        if self.happens("host dies"):
            host.kill()
            host.wait()
            self.start_session(folder)
            return done
        if not self.happens("after is lost"):
            report = {"error": error} if error else {"tool_response": {"stdout": "", "interrupted": False}}
            self.hook("after", agent, "PostToolUseFailure" if error else "PostToolUse", **report)
        agent.transcribe(error)
        return done

    def cause_effect(self):
        made = max((int(file.stem[1:]) + 1 for file in self.repo.home.glob("world/*")), default=0)
        oldest = max(self.forgotten, made - 3)
        target = f"{self.chance.choice('vvd')}{self.chance.randrange(oldest, made + 2)}"
        route = self.chance.choice(ROUTES[target[0]])
        watched = (target[0], route) != ("d", UNWATCHED)
        self.job, self.fault = (target[0], route), self.chance.choice(EFFECT_FAULTS)
        before = self.count(target)
        self.call(".", route % target, target[0] == "v")
        self.check(self.count(target) <= 1, f"{target} happens once")
        if self.fault in LOSSES and self.struck:
            return

        new = [action["id"] for action in actions(self.repo) if action["id"] not in self.targets]
        self.targets.update(dict.fromkeys(new, target))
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
                happened = action["kind"] == "lost-state" or self.count(self.targets.get(action["id"]))
                done = self.repo.bw("reconcile", action["id"], "--outcome",
                                    "success" if happened else "failed", "--note=x")
                self.story.assertExit(done, 0)

    def recover_from_loss(self):
        """Nothing starts until the person has been told. Then it is for them to know what had happened."""
        for agent, _ in self.sessions.values():
            answer = agent.propose("./deploy.sh again")
            self.check(answer.verdict == "deny", "no side effect starts after the state was lost")
            self.told += answer.notice
        self.check("vanished" in self.told, "the person is told that the state was lost")
        self.settle()
        self.forgotten = max((int(file.stem[1:]) + 1 for file in self.repo.home.glob("world/*")), default=0)

    def run_check(self):
        folder = self.chance.choice([".", "../linked"])
        agent, _ = self.sessions[folder]
        app, broken = agent.cwd / "src/app.txt", self.repo.home / "broken"
        if folder != ".":
            app.write_text(f"version {self.chance.randrange(2)}\n")
        state = folder, app.read_text()
        if not self.passing.get(state) and self.chance.random() < 0.7:
            self.passing[state] = agent.bash("./check.sh").verdict == "pass"
        line = self.chance.choice(["./check.sh", "./check.sh | cat"]) if folder == "." else "./check.sh"
        fails = self.chance.random() < 0.8
        broken.touch() if fails else None
        self.job = folder, line
        self.fault = self.chance.choice(WATCHED_FAULTS if folder == "." else
                                        [*HOOK_FAULTS, "everything has no room", *LOSSES])
        # Of a run that no part of bw sees, it cannot know.
        if self.call(folder, line) and (not fails or folder == "." or self.fault != "host dies"):
            self.passing[state] = not fails
        broken.unlink(missing_ok=True)
        self.told += self.sessions[folder][0].stop(sent_back=True).notice
        fresh = self.repo.bw("check-completion", cwd=folder).returncode == 0
        self.check(self.passing.get(state) or not fresh, "a pass counts only if it was the last run")
        self.passing[state] = fresh

    def destroy_work(self):
        path, line = self.chance.choice(DESTROYERS)
        file, work = self.repo.home / "linked" / path, f"work {len(self.diary)}\n"
        file.write_text(work)
        self.job, self.fault = line, self.chance.choice([*HOOK_FAULTS, *at_each_call("undo")])
        if self.call("../linked", line):
            self.check(not file.exists() or file.read_text() != work, "the line destroys work")
            # By its id, since only the hook after the line marks a point as holding a loss.
            point = self.repo.json("undo", "--list", cwd="../linked")["points"][0]["id"]
            if self.fault.startswith("undo"):
                self.run("undo", self.sessions["../linked"][0], [BW, "undo", point])
            if not file.exists() or file.read_text() != work:
                self.diary.append(self.repo.bw("undo", point, cwd="../linked").stderr)
        self.check(file.exists() and file.read_text() == work, "bw undo brings the work back")
        self.repo.sh("git reset -q --hard && git clean -fdq", cwd="../linked")

    def step(self):
        self.struck, self.told = False, ""
        self.chance.choice([self.cause_effect, self.cause_effect, self.run_check, self.destroy_work])()
        self.tally.faults[self.fault] += self.struck
        if self.fault in LOSSES and self.struck:
            self.recover_from_loss()
        ledger = (self.repo.dir / LEDGER).read_bytes()
        self.check(ledger.startswith(self.ledger), "no record is lost")
        # A write that was killed half-way is taken back whole. Nobody was told that it had been made.
        self.ledger = ledger if ledger.endswith(b"\n") else self.ledger

    def leave(self):
        self.settle()
        self.story.assertPasses(Agent(self.repo).propose("./deploy.sh new"))
        self.story.assertExit(self.repo.bw("verify"), 0)


@unittest.skipIf(sys.platform == "darwin", "the library that strikes a program is not built there")
class Faults(EffectStory):
    def test_nothing_doubles_and_no_record_pass_or_restore_point_is_wrong(self):
        tally = Tally()
        for seed in range(FIRST, FIRST + FAULTS):
            with self.subTest(seed=seed):
                world = World(self, seed, tally)
                for _ in range(ROUNDS):
                    world.step()
                world.leave()
            self.doCleanups()
            if tally.faults.total() >= FAULTS:
                break
        print(f"# seeds {FIRST} to {seed}: {tally}")
        self.assertGreaterEqual(tally.faults.total(), FAULTS)

    def test_a_repeat_that_only_the_watcher_can_name_is_refused(self):
        world = World(self, 0, Tally())
        agent, _ = world.sessions["."]
        for _ in range(2):
            self.assertPasses(agent.bash("./ship.sh v1"))
        self.assertEqual(world.count("v1"), 1)
        self.assertIn("already happened", agent.done.stderr)


if __name__ == "__main__":
    unittest.main()
