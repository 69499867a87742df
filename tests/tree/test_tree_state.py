"""What a snapshot keeps on disk is private, disposable and cleaned up."""
import os
import random
import shutil
import threading
import unittest

from harness import under_caps
from trees import TreeStory


def flip(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1:]


class Disposable(TreeStory):
    def cache(self, tree):
        self.assertCached(tree)
        return max((tree.state / "cache").iterdir(), key=lambda file: file.stat().st_size)

    def test_a_damaged_cache_is_not_used(self):
        tree = self.tree("git update-index --assume-unchanged top && echo edited > top")
        cache, expected = self.cache(tree), self.check(tree)
        sound, chance = cache.read_bytes(), random.Random(1)
        places = [0, *range(8, 80, 8), *chance.sample(range(len(sound)), 25), len(sound) - 2]
        for number, damaged in enumerate([b"", sound[:20], sound[:-1], sound + b"x", bytes(len(sound)),
                                          b"\xff" * len(sound), *(flip(sound, at) for at in places)]):
            cache.write_bytes(damaged)
            snapshot = tree.snap()
            self.assertEqual((snapshot, "add" in snapshot.ran), (expected, True), number)

    def test_an_older_cache_changes_no_answer(self):
        tree = self.tree()
        cache = self.cache(tree)
        old = cache.read_bytes()
        self.follow(tree, "echo more >> top && echo x > new && rm -r docs")
        cache.write_bytes(old)
        self.check(tree)

    def test_whatever_takes_the_place_of_the_state(self):
        for damage in ('rm -r "$PWD"', "rm -r cache", "rm -r objects", "rm -r cache && touch cache",
                       "rm -r objects && touch objects", "for f in cache/*; do rm $f; mkdir $f; done",
                       "for f in cache/*; do rm $f; mkfifo $f; done",
                       "for f in objects/*/*; do rm -f $f; echo x > $f; done"):
            with self.subTest(damage):
                tree = self.tree("echo x > new")
                self.cache(tree)
                tree.sh(damage, cwd=tree.state)
                self.follow(tree, "echo more >> top", "echo more >> .gitignore")

    def test_a_copy_of_the_repository_does_not_trust_the_cache(self):
        tree = self.tree()
        self.cache(tree)
        tree.sh("cp -a . ../copy && cd ../copy && echo T > top && touch -r \"$OLDPWD/top\" top")
        before = tree.snap().tree
        tree.enter("../copy")
        self.assertEqual(tree.differences(before, tree.snap().tree), {"top"})

    def test_snapshots_at_the_same_time(self):
        tree, answers = self.tree("echo x > new"), []
        for number in range(4):
            tree.sh(f"echo {number} >> {'top' if number % 2 else '.gitignore'}")
            threads = [threading.Thread(target=lambda: answers.append(tree.snap().tree)) for _ in range(6)]
            for thread in threads:
                thread.start()
            for thread in threads:
                thread.join()
            self.assertEqual(answers[-6:], [tree.recipe()] * 6)


class Private(TreeStory):
    def test_the_repository_gains_nothing_and_git_can_read_what_we_keep(self):
        tree = self.tree("git update-index --split-index")
        look = "find .git -name better-workflows -prune -o -type f -exec cksum {} + | sort"
        before = tree.sh(look)
        self.follow(tree, "echo x > new", "seq 30000 > src/a")
        self.assertEqual(tree.sh(look), before)
        shutil.rmtree(tree.home / "oracle-objects")
        self.assertEqual(tree.git("show", f"{tree.snap().tree}:src/a", env=tree.private(tree.state)),
                         tree.sh("seq 30000"))
        self.assertEqual(list(tree.state.rglob("*.tmp")), [])

    @under_caps
    def test_no_hook_runs(self):
        tree = self.tree()
        tree.write(".git/hooks/post-index-change", "#!/bin/sh\ntouch ~/ran\n")
        # An older git ignores these.
        tree.sh("git config hook.mine.event post-index-change && "
                "git config hook.mine.command 'touch ~/ran; :' && echo x > new")
        tree.snap()
        self.assertFalse((tree.home / "ran").exists())

    def test_a_file_that_was_only_touched_is_not_copied(self):
        tree = self.tree()
        self.assertCached(tree)
        before = sorted((tree.state / "objects").rglob("*"))
        self.follow(tree, "touch top src/a")
        self.assertEqual(sorted((tree.state / "objects").rglob("*")), before)

    def as_another_user(self, tree):
        """Root may read and write anything. Returns the options that run a program as someone who may not."""
        if os.geteuid():
            return {}
        tree.program_under_test = shutil.copy(tree.program_under_test, tree.home)
        tree.sh("touch ~/trace && chown -R 65534 ~")
        return {"user": 65534}

    def test_a_repository_that_cannot_be_written(self):
        tree = self.tree("echo x > new")
        expected, user = tree.recipe(), self.as_another_user(tree)
        tree.sh("chmod -R a-w .git")
        self.assertEqual(tree.snap(**user).tree, expected)
        self.assertEqual(list((tree.home / "tmp").iterdir()), [])

    def test_a_file_that_cannot_be_read_is_a_hidden_edit(self):
        tree = self.tree()
        user = self.as_another_user(tree)
        seen = [tree.snap(**user)]
        for line in ("echo 1 > top", "echo 22 > top"):
            tree.sh(f"chmod 200 top && {line}")
            tree.let_the_clock_tick()
            snapshot = tree.snap(**user)
            self.assertEqual((snapshot.hidden_paths, tree.snap(**user)), (["top"], snapshot))
            self.assertNotIn(snapshot, seen)
            seen.append(snapshot)

    def test_a_folder_that_cannot_be_read(self):
        for mode in ("000", "100", "400"):
            with self.subTest(mode):
                tree = self.tree()
                user = self.as_another_user(tree)
                before = tree.snap(**user)
                tree.sh(f"echo edited > src/a && chmod {mode} src")
                self.assertNotEqual(tree.snap(**user), before)
                tree.sh("chmod 755 src && echo a > src/a")
                self.assertEqual(tree.snap(**user), before)


class Pruning(TreeStory):
    def test_old_files_go_and_new_ones_stay(self):
        tree = self.tree("echo x > new")
        expected = self.check(tree)
        old = [f"{folder}/old" for folder in ("cache", "sessions", "logs", "pending", "objects/00")]
        old += ["checkpoint.1.tmp", "cache/index.1.tmp", "objects/pack/tmp_pack_1", "points/old"]
        new = ["sessions/new", "logs/new", "objects/00/new", "checkpoint.2.tmp", "cache/index.2.tmp"]
        precious = ["ledger.jsonl", "ledger.head"]
        for path in old + new + precious:
            tree.write(tree.state / path, "x")
        for path in old + precious:
            os.utime(tree.state / path, (10**9, 10**9))
        self.assertEqual(tree.snap("-p"), expected)
        self.assertEqual([path for path in old + new + precious if (tree.state / path).exists()],
                         new + precious)

    def test_the_store_keeps_to_its_size(self):
        tree = self.tree()
        self.check(tree)
        for hours in (1, 2, 3):
            file = tree.state / f"objects/00/{hours}"
            tree.write(file, "")
            os.truncate(file, 100 << 20)
            os.utime(file, (file.stat().st_mtime - hours * 3600,) * 2)
        tree.snap("-p")
        self.assertEqual(sorted(os.listdir(tree.state / "objects/00")), ["1", "2"])

    def test_a_snapshot_after_pruning_is_whole(self):
        tree = self.tree("echo x > src/new")
        self.assertCached(tree)
        tree.sh("touch -t 200101010000 objects/*/*", cwd=tree.state)
        shutil.rmtree(tree.home / "oracle-objects")
        after = tree.snap("-p").tree
        self.assertEqual(tree.git("show", f"{after}:src/new", env=tree.private(tree.state)), "x")


if __name__ == "__main__":
    unittest.main()
