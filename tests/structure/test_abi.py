"""A program built against a release keeps working: abidiff finds nothing but additions."""
import platform
import sys
import unittest
from pathlib import Path

from harness import BW, Story

PREFIX = BW.parent.parent
BASELINES = Path(__file__).resolve().parents[1] / "abi"


@unittest.skipUnless(sys.platform == "linux" and platform.machine() == "x86_64", "has no baseline here")
class Abi(Story):
    def compare(self, baseline, library):
        return self.scratch().run(["abidiff", "--no-added-syms", "--drop-private-types",
                                   "--suppressions", BASELINES / "compatible.abignore",
                                   "--hd2", PREFIX / "include/bw", baseline, PREFIX / "lib" / library])

    def test_nothing_that_was_released_has_changed(self):
        baselines = sorted(BASELINES.glob("*/*.abi"))
        self.assertEqual({file.stem for file in baselines}, {"libbw", "libbw-workflow"})
        for file in baselines:
            with self.subTest(f"{file.parent.name}/{file.name}"):
                self.assertExit(self.compare(file, file.stem + ".so"), 0)

    def test_a_break_would_be_found(self):
        baseline, place = (BASELINES / "0.1/libbw.abi").read_text(), self.scratch()
        for what, before, after in (("a lost function", "bw_verdict_notice", "bw_verdict_gone"),
                                    ("a changed value", "'BW_ALLOW' value='2'", "'BW_ALLOW' value='7'"),
                                    ("a moved field", "offset-in-bits='64'", "offset-in-bits='72'")):
            with self.subTest(what):
                self.assertIn(before, baseline)
                place.write("other.abi", baseline.replace(before, after))
                self.assertTrue(self.compare(place.dir / "other.abi", "libbw.so").returncode & 4)
