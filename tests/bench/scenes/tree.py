"""A tree check against git's recipe, and against one lstat of each file."""
import contextlib
import itertools
import random
import shutil
import time

import worktrees
from harness import STATE
from measure import Row


class Contest:
    """The ways to look at one worktree. In each round, ours and git's must arrive at the same id."""

    def __init__(self, bench, repo):
        self.bench, self.repo = bench, repo
        self.listing = repo.run(["git", "ls-files", "-z"]).stdout
        self.ids = set()
        self.serial = itertools.count()
        sources = [path for path in self.listing.split("\0")
                   if path.endswith(".c") and not (repo.dir / path).is_symlink()]
        self.victims = {repo.dir / path: (repo.dir / path).read_bytes()
                        for path in random.Random(0).sample(sources, 6)}
        (repo.home / "objects").mkdir()

    def agree(self, tree):
        self.ids.add(tree)
        if len(self.ids) > 1:
            raise RuntimeError(f"the ids differ: {self.ids}")

    def check(self):
        self.agree(self.bench.run(self.repo, self.bench.program("tree")))

    def first_check(self):
        for folder in ("cache", "objects"):
            shutil.rmtree(self.repo.dir / STATE / folder, ignore_errors=True)
        self.check()

    def recipe(self):
        home = self.repo.home
        env = {"GIT_INDEX_FILE": str(home / "index"), "GIT_OBJECT_DIRECTORY": str(home / "objects"),
               "GIT_ALTERNATE_OBJECT_DIRECTORIES": str(self.repo.dir / ".git/objects")}
        shutil.copy2(self.repo.dir / ".git/index", home / "index")
        self.bench.run(self.repo, "git", "add", "-A", env=env)
        self.agree(self.bench.run(self.repo, "git", "write-tree", env=env))

    def lstat(self):
        self.bench.run(self.repo, self.bench.program("lstat"), stdin=self.listing.encode())

    def change(self):
        """From the committed files, with a cache of them: five edits, a new file and a deletion."""
        *edited, deleted = self.victims
        added = edited[0].with_name("added.c")
        added.unlink(missing_ok=True)
        for path, content in self.victims.items():
            path.write_bytes(content)
        time.sleep(0.02)
        self.repo.run([self.bench.program("tree")], check=True)
        for path in (*edited, added):
            path.write_bytes(self.victims.get(path, b"") + b"/* %d */\n" % next(self.serial))
        deleted.unlink()
        self.ids.clear()


def contest(bench, name, repo, rounds):
    with contextlib.closing(repo):
        ways = Contest(bench, repo)
        same = bench.compare(rounds, {"ours": ways.check, "git": ways.recipe, "lstat": ways.lstat})
        first = bench.compare(rounds, {"ours": ways.first_check, "git": ways.recipe})
        changed = bench.compare(rounds, {"ours": ways.check, "git": ways.recipe}, ways.change)
    yield Row(f"Tree check, {name}, unchanged", same["ours"], "git's recipe", same["git"], 0.5, 64)
    yield Row(f"Tree check, {name}, unchanged", same["ours"], "bare lstat", same["lstat"], 1.5)
    yield Row(f"Tree check, {name}, 7 changes", changed["ours"], "git's recipe", changed["git"], 0.8, 64)
    yield Row(f"Tree check, {name}, no cache", first["ours"], "git's recipe", first["git"], 2.5, 64)


def rows(bench):
    yield from contest(bench, "10k files", worktrees.generated(10_000), 31)
    yield from contest(bench, "100k files", worktrees.generated(100_000), 11)
    if real := worktrees.real(bench):
        yield from contest(bench, *real, 21)
