"""The versions that `bw doctor` and the manual call tested are those that tests/hosts runs."""
import re
import unittest
from pathlib import Path

from harness import Story

ROOT = Path(__file__).resolve().parents[2]
VERSION = r"\d+\.\d+\.\d+"


def pinned():
    found = {}
    for adapter in (ROOT / "tests/hosts/adapters").glob("*.py"):
        host = re.sub(r"_\d+$", "", adapter.stem).replace("_", "-")
        found.setdefault(host, set()).update(re.findall(rf'package = ".*@({VERSION})"', adapter.read_text()))
    return found


class Pins(Story):
    def test_the_doctor_knows_the_pinned_versions(self):
        known = {}
        for descriptor in ROOT.glob("bw-hooks/*/descriptor.c"):
            text = descriptor.read_text() + descriptor.with_name("install.c").read_text()
            if versions := re.findall(rf'(?:\.tested =|#define TESTED_\w+) "({VERSION})"', text):
                known[re.search(r'\.name = "(.*)"', text)[1]] = set(versions)
        self.assertEqual(known, pinned())

    def test_the_manual_gives_the_pinned_versions(self):
        manual = (ROOT / "docs/hosts.md").read_text()
        names, versions = (re.search(rf"^\| {row} \|(.*)\|$", manual, re.M)[1].split("|")
                           for row in ("Name for `bw install`", "Version tested"))
        stated = {name.strip(" `"): set(re.findall(VERSION, cell)) for name, cell in zip(names, versions)}
        self.assertEqual(stated, {**pinned(), "cursor": set()})


if __name__ == "__main__":
    unittest.main()
