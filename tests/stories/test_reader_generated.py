"""bw's reading of seeded random lines, against what bash does with them and what shfmt sees in them.

For a long run: BW_LINES=5000 BW_SEED=2 BW=PREFIX/bin/bw python3 tests/stories/test_reader_generated.py
"""
import json
import os
import random
import re
import subprocess
import unittest
from collections import Counter

from harness import Repo, Story
from line_maker import NAMES, LineMaker

LINES = int(os.environ.get("BW_LINES", 150))
SEED = int(os.environ.get("BW_SEED", 1))
ACTS, CHECKS, OTHERS = ([f"{family}{n + 1}" for n in range(NAMES)] for family in ("act", "chk", "cmd"))
WRAPPERS = {"env": 2, "command": 1, "nice": 3, "timeout": 4}

STAND_IN = """echo "${0##*/} $PWD" >"/dev/fd/$TRACE"
case " $FAILING " in *" ${0##*/} "*) exit 1 ;; esac"""


def literal(word):
    """The value of a word of shfmt's tree, less its expansions."""
    return "".join(literal(part) if part["Type"] == "DblQuoted" else
                   re.sub(r"\\\n?", "", part.get("Value", "")) for part in word.get("Parts", []))


def programs(node):
    """The name of each command in shfmt's tree."""
    if isinstance(node, dict) and node.get("Type") == "CallExpr" and node.get("Args"):
        words = [literal(word) for word in node["Args"]]
        yield words[WRAPPERS.get(words[0], 0)]
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else []:
        yield from programs(child)


class Generated(Story):
    @classmethod
    def setUpClass(cls):
        cls.place = Repo({
            "evidence": {"kinds": [{"kind": name, "argv": [[name]]} for name in CHECKS]},
            "actions": {"custom": [{"kind": name, "argv": [[name]]} for name in ACTS]},
        })
        cls.addClassCleanup(cls.place.close)
        (cls.place.dir / ("d/" * 100)).mkdir(parents=True)
        for name in ACTS + CHECKS + OTHERS:
            cls.place.program(name, STAND_IN)
        makers = [LineMaker(f"{SEED} {number}") for number in range(LINES)]
        cls.lines = [(maker.line(), maker.nests_a_shell) for maker in makers]
        cls.readings = {line: json.loads(cls.place.bw("check-command", line).stdout) for line, _ in cls.lines}

    def bash(self, line, failing):
        """The line's exit code, and each stand-in that ran with its directory."""
        reader, writer = os.pipe()
        env = {**self.place.env, "TRACE": str(writer), "FAILING": " ".join(failing)}
        with subprocess.Popen(["bash", "-c", line], cwd=self.place.dir, env=env, pass_fds=[writer],
                              stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as shell, open(reader, encoding="utf-8") as trace:
            os.close(writer)
            # The pipe ends when the last background command does.
            ran = [tuple(entry.split(" ", 1)) for entry in trace.read().splitlines()]
        return shell.returncode, ran

    def check_run(self, line, failing):
        reading = self.readings[line]
        code, ran = self.bash(line, failing)
        names = {name for name, _ in ran}
        self.assertLessEqual(names.intersection(ACTS), set(reading["actions"]), "a side effect was missed")
        if code == 0:
            self.assertLessEqual(set(reading["checks"]), names - set(failing), f"with {failing} failing")
        for name, folder in ran:
            said = [command["dir"] for command in reading["commands"] if name in command["kinds"]]
            if said and None not in said:
                self.assertIn(folder, [os.path.normpath(self.place.dir / each) for each in said], name)
        return Counter(effects=len(names.intersection(ACTS)), passes=len(reading["checks"]) * (code == 0))

    def test_bash_runs_no_unseen_side_effect_and_lets_no_counted_check_fail(self):
        seen, chance = Counter(), random.Random(SEED)
        for line, _ in self.lines:
            some = [name for name in ACTS + CHECKS + OTHERS if name in line and chance.random() < 0.4]
            with self.subTest(line):
                for failing in ([], some, *([name] for name in self.readings[line]["checks"])):
                    seen += self.check_run(line, failing)
        print(f"# {LINES} lines: {seen['effects']} side effects ran, {seen['passes']} passes were counted")
        self.assertGreater(seen["effects"], LINES / 2)
        self.assertGreater(seen["passes"], LINES / 10)

    def test_only_a_nested_shell_is_opaque(self):
        self.assertEqual([line for line, nests in self.lines if self.readings[line]["opaque"] != nests], [])

    def test_shfmt_sees_the_same_side_effects(self):
        compared = 0
        for line in (line for line, nests in self.lines if not nests):
            done = self.place.run(["shfmt", "--to-json", "-ln", "bash"], stdin=line)
            if done.returncode == 0:
                compared += 1
                with self.subTest(line):
                    self.assertEqual(set(self.readings[line]["actions"]),
                                     set(programs(json.loads(done.stdout))).intersection(ACTS))
        print(f"# shfmt read {compared} of {LINES} lines")
        self.assertGreater(compared, LINES * 0.7)


if __name__ == "__main__":
    unittest.main()
