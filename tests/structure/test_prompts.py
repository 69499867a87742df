"""The installed skills and agents name only commands and options that bw has."""
import json
import re
import subprocess
from typing import Iterator

from harness import BW, Story

SHARE = BW.parent.parent / "share/bw"
PROMPTS = sorted([*SHARE.glob("agents/*.md"), *SHARE.glob("skills/*.md")])
HELP = json.loads(subprocess.check_output([BW, "help", "--json"]))


def faults(prompt: str) -> Iterator[str]:
    """An option that is quoted alone belongs to the command before it."""
    options: set = set()
    for quoted, fenced in re.findall(r"`((?:bw |--)[^`]*)`|^(bw .*)", prompt, re.M):
        words = (quoted or fenced).split()
        if words[0] == "bw":
            path, command = [word for word in words[1:] if word != "help"], HELP
            while command and command["commands"]:
                name = path.pop(0) if path else None
                command = next((each for each in command["commands"] if each["name"] == name), None)
            if not command:
                yield " ".join(words)
                continue
            options = {f"--{option['name']}" for option in command["options"] + HELP["options"]}
        yield from (word for word in words if word.startswith("--") and word not in options)


class Prompts(Story):
    def test_every_command_and_option_exists(self):
        self.assertEqual(len(PROMPTS), 15)
        self.assertEqual({file.name: found for file in PROMPTS if (found := [*faults(file.read_text())])}, {})

    def test_a_wrong_one_is_found(self):
        prompt = "`bw tusk`, `bw task end ID`, `bw task` and `bw task list --all`; `bw changes`, `--base`"
        self.assertEqual([*faults(prompt)], ["bw tusk", "bw task end ID", "bw task", "--all", "--base"])

    def test_each_is_short_and_named_after_its_file(self):
        for file in PROMPTS:
            with self.subTest(file.name):
                text = file.read_text()
                self.assertLess(len(text.split()), 220)
                # A colon or a hash would end a plain YAML value.
                self.assertRegex(text, rf"\A---\nname: {file.stem}\ndescription: [^:#\n]+\n")
