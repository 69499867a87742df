"""The first tree check with one huge untracked file, against git hashing that file alone."""
import contextlib
import shutil

from harness import STATE, Repo
from measure import Row


def contest(bench, gigabytes, rounds):
    with contextlib.closing(Repo()) as repo:
        # It is sparse, so the figures are those of hashing and not of the disk.
        with open(repo.dir / "data.bin", "wb") as file:
            file.truncate(gigabytes * 10**9)

        def first_check():
            shutil.rmtree(repo.dir / STATE, ignore_errors=True)
            bench.run(repo, bench.program("tree"))

        cost = bench.compare(rounds, {"git": lambda: bench.run(repo, "git", "hash-object", "data.bin"),
                                      "ours": first_check}, warm_up=rounds > 1)
    return Row(f"First tree check, untracked file of {gigabytes} GB", cost["ours"], "`git hash-object`",
               cost["git"], 1.3, 40)


def rows(bench):
    return [contest(bench, 1, 3), contest(bench, 10, 1)]
