"""`./dev dist` links bw, the hooks and the libraries into one file, so no two of them may define one name."""
import os
import subprocess
import sys
import unittest
from collections import defaultdict
from pathlib import Path

BUILD = Path(os.environ["BW_BUILD"])
# Each main() is renamed there, and only bw's own table of commands is taken.
TWICE_ON_PURPOSE = {"main", "command_table"}


@unittest.skipUnless(sys.platform == "linux", "reads the output of GNU nm")
class Symbols(unittest.TestCase):
    def test_no_name_is_defined_twice(self):
        targets = subprocess.check_output(["ninja", "-C", BUILD, "-t", "targets", "all"], text=True)
        objects = [name for line in targets.splitlines() if (name := line.partition(": ")[0]).endswith(".o")
                   and name.startswith(("libbw/", "bw-cli/", "bw-hooks/")) and "/bw-watch.p/" not in name]
        files = defaultdict(list)
        for line in subprocess.check_output(["nm", "-APg", "--defined-only", *objects], cwd=BUILD,
                                            text=True).splitlines():
            file, name = line.split()[:2]
            files[name].append(file)
        self.assertEqual({name: where for name, where in files.items() if len(where) > 1
                          and name not in TWICE_ON_PURPOSE and not name.startswith("_")}, {})
        self.assertGreater(len(files["main"]), 1)
