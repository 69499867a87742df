"""The first tree check with one huge untracked file, against git hashing that file alone."""
import contextlib
import os
import shutil

from harness import STATE, Repo
from measure import Row


def contest(bench, gigabytes, rounds):
    with contextlib.closing(Repo()) as repo:
        block = os.urandom(1 << 20)
        with open(repo.dir / "data.bin", "wb") as file:
            for _ in range(gigabytes << 10):
                file.write(block)

        def first_check():
            shutil.rmtree(repo.dir / STATE, ignore_errors=True)
            bench.run(repo, bench.program("tree"))

        # Above its threshold git also compresses the file, which would flatter us.
        git = ("git", "-c", "core.bigFileThreshold=1000g", "hash-object", "data.bin")
        cost = bench.compare(rounds, {"ours": first_check, "git": lambda: bench.run(repo, *git)},
                             warm_up=rounds > 1)
    return Row(f"First tree check, untracked file of {gigabytes} GB", cost["ours"], "`git hash-object`",
               cost["git"], 1.3, 40)


def rows(bench):
    return [contest(bench, 1, 3), contest(bench, 10, 1)]
