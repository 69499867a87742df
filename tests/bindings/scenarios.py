"""Replays tests/data/scenarios.json through a player: a program that calls libbw in its own language.

A player starts in a new repository. For each line of JSON on its input, it makes the call that `do`
names, on the gate that `gate` describes, and prints the answer or `{error, message}` as one line.
A step of a scenario is one of:

    {"do": CALL, ARGUMENT: ..., "want": ANSWER}   "save": "id" keeps the first item's id as "$id"
    {"gate": OPTIONS}                             changes the gate; `recall` is a table of answers
    {"sh": LINE}, {"policy": DOCUMENT}            the person acts
    {"record": TYPE, "want": DATA}                the ledger's latest record of that type

An answer may have keys that `want` lacks, and "..." in a string stands for any text.
"""
import json
import re
import subprocess
from pathlib import Path

from harness import POLICY

SCENARIOS = json.loads((Path(__file__).resolve().parents[1] / "data/scenarios.json").read_text("utf-8"))


def matches(want, got):
    if isinstance(want, dict):
        return isinstance(got, dict) and all(key in got and matches(want[key], got[key]) for key in want)
    if isinstance(want, list):
        return isinstance(got, list) and len(want) == len(got) and all(map(matches, want, got))
    if isinstance(want, str):
        pattern = ".*".join(map(re.escape, want.split("...")))
        return isinstance(got, str) and bool(re.fullmatch(pattern, got, re.S))
    return type(want) is type(got) and want == got


def play(story, steps):
    repo = story.repo()
    gate = {"host": "story", "session": "s1", "cwd": str(repo.dir), "sessionDir": str(repo.dir)}
    saved = {"root": str(repo.dir)}
    with subprocess.Popen(story.player, cwd=repo.dir, env={**repo.env, **story.player_env}, encoding="utf-8",
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as player:
        for step in steps:
            step = json.loads(re.sub(r"\$(id|root)", lambda name: json.dumps(saved[name[1]])[1:-1],
                                     json.dumps(step)))
            if "gate" in step:
                gate.update(step["gate"])
            elif "sh" in step:
                repo.sh(step["sh"])
            elif "policy" in step:
                repo.write(POLICY, step["policy"])
            else:
                want, save = step.pop("want"), step.pop("save", None)
                if "record" in step:
                    got = repo.records(step["record"])[-1]["data"]
                else:
                    print(json.dumps({**step, "gate": gate}), file=player.stdin, flush=True)
                    got = json.loads(player.stdout.readline() or '"the player died"')
                story.assertTrue(matches(want, got), f"{step}\nwanted {want}\ngot {got}")
                if save:
                    saved[save] = got[0][save]
    story.assertEqual(player.returncode, 0)


def replayed(story):
    """Gives a Story a test for each scenario. Its `player` is an argv, run with `player_env`."""
    for title, steps in SCENARIOS.items():
        setattr(story, "test_" + re.sub(r"\W+", "_", title), lambda self, steps=steps: play(self, steps))
    return story
