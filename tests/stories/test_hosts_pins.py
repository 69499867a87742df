"""What `bw doctor` and the manual say of each host is what tests/hosts runs."""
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


def table_row(title):
    """Each host's cell in that row of the manual's table."""
    manual = (ROOT / "docs/hosts.md").read_text()
    names, cells = (re.search(rf"^\| {row} \|(.*)\|$", manual, re.M)[1].split("|")
                    for row in ("Name for `bw install`", title))
    return {name.strip(" `"): cell.strip() for name, cell in zip(names, cells)}


class Pins(Story):
    def test_the_doctor_knows_the_pinned_versions(self):
        known = {}
        for descriptor in ROOT.glob("bw-hooks/*/descriptor.c"):
            text = descriptor.read_text() + descriptor.with_name("install.c").read_text()
            if versions := re.findall(rf'(?:\.tested =|#define TESTED_\w+) "({VERSION})"', text):
                known[re.search(r'\.name = "(.*)"', text)[1]] = set(versions)
        self.assertEqual(known, pinned())

    def test_the_manual_gives_the_pinned_versions(self):
        stated = {host: set(re.findall(VERSION, cell)) for host, cell in table_row("Version tested").items()}
        self.assertEqual(stated, {**pinned(), "cursor": set()})

    def test_the_manual_says_of_each_host_what_its_stories_assume(self):
        rows = {"Checks are watched": ("Yes", 'watching = "given"'),
                "`ask`, in a terminal": ("Prompts", "def interactive"),
                "`ask`, headless": ("`bw approve`", "offers_approve = True"),
                "The host kills a hook that takes too long": ("**Runs**", "runs_if_late = True"),
                "A session in a subfolder is gated": ("Yes", "reaches_subfolders = True")}
        for host in pinned():
            adapter = (ROOT / "tests/hosts/adapters" / f"{host.replace('-', '_')}.py").read_text()
            for title, (cell, trait) in rows.items():
                self.assertEqual(table_row(title)[host] == cell, trait in adapter, (host, title))


if __name__ == "__main__":
    unittest.main()
