"""What restore points cost, and the first look at a huge file."""
import contextlib
import os
import shutil

import worktrees
from harness import STATE, Repo
from measure import Row
from session import Session


def restore_points(bench):
    with contextlib.closing(worktrees.generated(10_000)) as repo:
        session = Session(bench, repo)
        *edited, clean = repo.sh("git ls-files '*.c' | head -6").splitlines()
        for path in (*edited, "notes.txt"):
            repo.write(path, f"the person's work in {path}\n")
        lines = ("git reset --hard", "git clean -fd", "rm notes.txt")
        cost = bench.compare(31, {
            **{line: lambda line=line: session.before("Bash", command=line) for line in lines},
            "edit": lambda: session.before("Write", file_path=str(repo.dir / clean), content="new\n"),
            "plain": lambda: session.before("Bash", command="ls"),
            "check": lambda: bench.run(repo, bench.program("tree")),
        })
        if len(repo.json("undo", "--list")["points"]) < 31 * len(lines):
            raise RuntimeError("a restore point is missing")
    for line in lines:
        yield Row(f"Restore point, 10k files, `{line}`", cost[line], "tree check", cost["check"], 1.5)
    yield Row("Hook before a committed file's edit, 10k files", cost["edit"],
              "plain command", cost["plain"], 1.5)


def huge_file(bench):
    with contextlib.closing(Repo()) as repo:
        with (repo.dir / "data.bin").open("wb") as file:
            for _ in range(1024):
                file.write(os.urandom(1 << 20))

        def first_check():
            shutil.rmtree(repo.dir / STATE, ignore_errors=True)
            bench.run(repo, bench.program("tree"))

        # Above its threshold git also compresses the file, which would flatter us.
        git = ("git", "-c", "core.bigFileThreshold=2g", "hash-object", "data.bin")
        cost = bench.compare(3, {"ours": first_check, "git": lambda: bench.run(repo, *git)})
    yield Row("Tree check, a new 1 GB file, no cache", cost["ours"], "git hash-object", cost["git"], 1.3, 40)


def rows(bench):
    yield from restore_points(bench)
    yield from huge_file(bench)
