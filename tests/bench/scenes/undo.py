"""What restore points cost."""
import contextlib

import worktrees
from measure import Row
from session import Session


def rows(bench):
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
