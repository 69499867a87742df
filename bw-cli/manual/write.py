"""Prints one completion script or the scdoc source of one man page.

Usage: write.py bash|zsh|fish|bw.1 BW
       write.py bw-policy.5 SCHEMA
"""
import json
import subprocess
import sys

import completions
import pages

WRITERS = {"bash": completions.bash, "zsh": completions.zsh, "fish": completions.fish,
           "bw.1": pages.commands, "bw-policy.5": pages.policy}


def main(what: str, source: str) -> None:
    if source.endswith(".json"):
        with open(source, "rb") as file:
            description = json.load(file)
    else:
        description = json.loads(subprocess.check_output([source, "help", "--json"]))
    sys.stdout.buffer.write(WRITERS[what](description).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
