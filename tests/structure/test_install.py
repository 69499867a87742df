"""An installed copy stands alone: anywhere, with no environment variable and no checkout."""
import os
import shutil
import sys
import unittest
from pathlib import Path

from harness import BW, Agent, Story

PREFIX = BW.parent.parent
CHECKOUT = Path(__file__).resolve().parents[2]


class Install(Story):
    def moved_to(self, repo, name):
        return shutil.copytree(PREFIX, repo.home / name, symlinks=True) / "bin/bw"

    def assertGates(self, repo, bw):
        payload = Agent(repo).payload("PreToolUse", tool_name="Bash", tool_input={"command": "bw init"},
                                      tool_use_id="toolu_1")
        done = repo.run([bw, "hook", "claude-code"], stdin=payload)
        self.assertIn("bw init", done.stdout + done.stderr)
        self.assertExit(repo.run([bw, "verify"]), 0, "Ledger OK")

    def test_it_runs_after_a_move(self):
        repo = self.repo()
        self.assertGates(repo, self.moved_to(repo, "new place"))

    def test_it_runs_through_a_symbolic_link(self):
        repo = self.repo()
        link = repo.home / "bin/bw"
        link.symlink_to(self.moved_to(repo, "elsewhere"))
        self.assertGates(repo, link)

    def test_the_demo_runs_after_a_move(self):
        scratch = self.scratch()
        self.assertExit(scratch.run([self.moved_to(scratch, "new place"), "demo"]), 0)

    def test_no_text_file_or_link_names_the_checkout(self):
        files = [file for file in PREFIX.rglob("*") if not file.is_dir()]
        self.assertIn(BW, files)
        for file in files:
            with self.subTest(str(file.relative_to(PREFIX))):
                self.assertTrue(file.resolve(strict=True).is_relative_to(PREFIX))
                content = file.read_bytes()
                # Debugging information may name the sources; nothing needs it to run.
                if b"\0" not in content:
                    self.assertNotIn(os.fsencode(CHECKOUT), content)

    @unittest.skipIf(sys.platform == "darwin", "reads ELF files")
    def test_the_programs_load_the_library_beside_them(self):
        scratch = self.scratch()
        bw = self.moved_to(scratch, "moved")
        for program in [bw, *(bw.parent.parent / "libexec/bw").glob("bw-hook-*")]:
            with self.subTest(program.name):
                self.assertRegex(scratch.run(["ldd", program]).stdout, r"libbw\.so\S* => \S+/moved/")
