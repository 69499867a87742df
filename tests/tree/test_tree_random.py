"""After every random change, the snapshot is git's, and the cache has changed nothing about it.

The usual run takes seconds. For a long one: TREE_SEEDS=1-20 TREE_STEPS=150 ./dev test tree_random
"""
import os
import random
import sys
import unittest

from changes import Changes
from trees import COARSE, Tree, TreeStory

FIRST, _, LAST = os.environ.get("TREE_SEEDS", "1").partition("-")
SEEDS = range(int(FIRST), int(LAST or FIRST) + 1)
STEPS = int(os.environ.get("TREE_STEPS", "25"))

START = """mkdir -p a/b b && for f in f.txt a/f.txt a/g.txt a/b/a0 b/x.log b/a-; do echo $f > $f; done &&
git add -A && git commit -qm start"""


class Random(TreeStory):
    def unconverted(self, tree, tree_id, path):
        text = tree.git("cat-file", "blob", f"{tree_id}:{path}", env=tree.private(tree.state))
        return text.replace("\r", "").replace("$Id: 1 $", "$Id$")

    def compare(self, tree):
        snapshot = tree.snap()
        expected = tree.recipe(reread=True)
        if snapshot.tree != expected:
            # When its rules for converting change, git leaves a file alone until that is touched.
            paths = tree.differences(snapshot.tree, expected)
            for path in paths:
                self.assertEqual(self.unconverted(tree, snapshot.tree, path),
                                 self.unconverted(tree, expected, path), path)
            self.assertEqual(paths & tree.differences(snapshot.tree, tree.recipe()), set())
        if "add" not in snapshot.ran:
            self.assertSame(snapshot, tree.snap_without_cache())
        return snapshot

    def wander(self, tree, seed):
        """Returns how many changes it made, and how many snapshots the cache gave."""
        chance = random.Random(f"{self.id().rpartition('.')[2]} {seed}")
        changes, made, cached = Changes(tree, chance), 0, 0
        for _ in range(STEPS):
            for _ in range(chance.choice([1, 1, 1, 2, 4])):
                changes.make_one()
                made += 1
            if chance.random() < 0.5:
                tree.let_the_clock_tick()
            try:
                snapshot = self.compare(tree)
            except AssertionError as failure:
                raise AssertionError("after:\n  " + "\n  ".join(changes.log[-12:])) from failure
            changes.log.append(f"-- snapshot, with {snapshot.ran}")
            cached += "add" not in snapshot.ran
        return made, cached

    def holds(self, setup="true", enter=".", ignore=(), **options):
        totals = []
        for seed in SEEDS:
            with self.subTest(seed=seed):
                tree = self.own(Tree(**options))
                tree.sh(f"{START} && {setup}")
                tree.enter(enter)
                tree.ignore = list(ignore)
                totals.append(self.wander(tree, seed))
            self.doCleanups()
        made, cached = (sum(total[column] for total in totals) for column in (0, 1))
        print(f"{made} changes, {STEPS * len(totals)} snapshots, {cached} from the cache", file=sys.stderr)
        self.assertTrue(cached, "the cache was never put to the test")

    def test_plain(self):
        self.holds()

    @unittest.skipUnless(COARSE.exists(), "needs 64-bit Linux")
    def test_coarse_clock(self):
        self.holds(coarse=True)

    def test_sha256_and_a_split_index(self):
        self.holds("git config core.splitIndex true", init="--object-format=sha256")

    def test_linked_worktree_with_patterns_left_out(self):
        self.holds("git worktree add -q ../linked", enter="../linked", ignore=["a/b", "*.tmp"])

    def test_sparse_checkout(self):
        self.holds("git sparse-checkout set --cone --sparse-index a")

    def test_no_modes_or_links(self):
        self.holds("git config core.fileMode false && git config core.symlinks false")

    def test_attributes_that_convert(self):
        self.holds(r"printf '* text=auto\nf.txt ident\n' > .gitattributes")

    def test_submodule(self):
        self.holds("git clone -q . ../lib && git submodule -q add ../lib a.b && git commit -qm submodule")


if __name__ == "__main__":
    unittest.main()
