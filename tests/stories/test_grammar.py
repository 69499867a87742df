"""The guard and the CLI read a `bw` line alike, however it is spelt."""
import json
import shlex
import unittest

from harness import Story

PERSONS = {"init", "install", "uninstall", "run", "reconcile", "again", "approve", "review waive", "key",
           "key new", "key show", "attest", "repair", "ui", "shell", "hook", "setup", "accept"}


def paths(parent, above=()):
    """Each command, as the list of levels from `bw` down to it."""
    for command in parent["commands"]:
        yield [*above, parent, command]
        yield from paths(command, [*above, parent])


def name(path):
    return " ".join(level["name"] for level in path[1:])


def spellings(option, level):
    """Every way to write the option, as lists of words."""
    others = [each["name"] for each in level["options"] if each is not option]
    starts = [option["name"][:length] for length in range(1, len(option["name"]) + 1)]
    flags = ["--" + start for start in starts
             if start == option["name"] or not any(other.startswith(start) for other in others)]
    forms = [(flag, "=") for flag in flags] + ([("-" + option["letter"], "")] if option["letter"] else [])
    for flag, glue in forms:
        if not option["value"]:
            yield [flag]
            continue
        # Values that a reader out of step would take for a harmless command, or for a request for help.
        for value in ("status", "--help"):
            yield [flag, value]
            yield [flag + glue + value]


def lines(path):
    """The command with each spelling of each option, at each place where that may stand."""
    words = name(path).split()
    for at, level in enumerate(path):
        for option in level["options"]:
            if option["name"] not in ("help", "version"):
                for spelling in spellings(option, level):
                    yield [*words[:at], *spelling, *words[at:]], option


class Grammar(Story):
    def setUp(self):
        super().setUp()
        self.repo, _ = self.start()
        self.paths = list(paths(json.loads(self.repo.bw("help", "--json").stdout)))

    def assertDecisions(self, expected):
        """`expected` pairs the words of a bw line with its decision. One call judges many lines."""
        self.assertTrue(expected)
        for first in range(0, len(expected), 100):
            batch = [(shlex.join(["bw", *words]), decision) for words, decision in expected[first:][:100]]
            done = self.repo.bw("check-command", "-", stdin="\n".join(line for line, _ in batch))
            decisions = [command["decision"] for command in json.loads(done.stdout)["commands"]]
            self.assertEqual(list(zip((line for line, _ in batch), decisions)), batch)

    def test_these_are_the_persons_commands(self):
        self.assertEqual({name(path) for path in self.paths if path[-1]["who"] != "anyone"}, PERSONS)

    def test_every_spelling_of_the_persons_commands_is_refused(self):
        self.assertDecisions([([*words, "operand"], "deny") for path in self.paths if name(path) in PERSONS
                              for words, _ in lines(path)])

    def test_only_an_option_of_the_person_makes_another_command_theirs(self):
        self.assertDecisions([(words, "deny" if option.get("personOnly") else "allow") for path in self.paths
                              if path[-1]["who"] != "person" for words, option in lines(path)])

    def test_the_cli_takes_each_spelling_for_the_same_command(self):
        for folder in ("status", "--help"):
            (self.repo.dir / folder).mkdir()
        for path in self.paths:
            if name(path) in ("run", "review waive"):
                for words, _ in lines(path):
                    self.assertIn(f"Usage: bw {name(path)} ", self.repo.bw(*words, "-h").stdout, words)

    def test_help_is_for_anyone(self):
        self.assertDecisions([([*name(path).split(), flag], "allow") for path in self.paths
                              for flag in ("-h", "--he", "--help")])


if __name__ == "__main__":
    unittest.main()
