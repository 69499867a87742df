"""Freezing and listing a large change, against git hashing it and counting its lines."""
import contextlib
import itertools
import json
import random
import shutil

import worktrees
from harness import BW, Repo
from measure import Row

FILES = 5000


class Change:
    """Files of 50 lines. Each round rewrites two lines of every one, so that neither side has seen them."""

    def __init__(self, bench, repo):
        chance = random.Random(FILES)
        self.bench, self.repo, self.serial = bench, repo, itertools.count()
        self.files = {f"src/dir{number // 50}/file{number}.c": [chance.randbytes(20).hex() for _ in range(50)]
                      for number in range(FILES)}
        self.write()
        worktrees.commit(repo)

    def write(self):
        for path, lines in self.files.items():
            self.repo.write(path, "\n".join(lines) + "\n")

    def edit(self):
        for review in self.repo.json("review", "list")["reviews"][:1]:
            if (review["fileCount"], review["lines"]) != (FILES, 4 * FILES):
                raise RuntimeError(f"the review counted wrongly: {json.dumps(review)}")
        for lines in self.files.values():
            lines[10] = lines[40] = f"edit {next(self.serial)}"
        self.write()
        (self.repo.home / "objects").mkdir(exist_ok=True)

    def ours(self):
        self.bench.run(self.repo, BW, "review", "start", "--json")

    def git(self):
        home = self.repo.home
        env = {"GIT_INDEX_FILE": str(home / "index"), "GIT_OBJECT_DIRECTORY": str(home / "objects"),
               "GIT_ALTERNATE_OBJECT_DIRECTORIES": str(self.repo.dir / ".git/objects")}
        shutil.copy2(self.repo.dir / ".git/index", home / "index")
        self.bench.run(self.repo, "git", "add", "-A", env=env)
        tree = self.bench.run(self.repo, "git", "write-tree", env=env)
        self.bench.run(self.repo, "git", "diff", "--stat", "HEAD", tree, env=env)


def rows(bench):
    with contextlib.closing(Repo()) as repo:
        change = Change(bench, repo)
        costs = bench.compare(5, {"ours": change.ours, "git": change.git}, change.edit)
    yield Row("Review start, 5k changed files", costs["ours"], "git add, diff --stat", costs["git"], 2)
