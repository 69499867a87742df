"""What the prelude, the watcher and the hooks around a check cost."""
import contextlib
import itertools

import worktrees
from harness import Repo
from measure import Cost, Row
from session import Session

BUDGET_MS = 1  # for the prelude, in a line with no check
OUTPUT_MB = 200
SCRIPTS = {
    "package.json": {"scripts": {"prebuild": "rm -rf dist", "build": "tsc -p . && node bundle.js"}},
    "Makefile": "all: app\napp: a.o b.o\n\t$(CC) -o $@ $^\n%.o: %.c\n\t$(CC) -c $<\ntest: app\n\t./app\n",
}


def added(cost, base):
    return Cost(cost.cpu - base.cpu, cost.wall - base.wall, cost.peak)


def lines_with_no_check(bench, repo):
    plain, watched = Session(bench, repo), Session(bench, repo, prelude=True)
    link = repo.home / ".local/state/bw/watch/bin/git"
    if not link.exists():
        raise RuntimeError(f"the session made no {link}")
    # An empty program stands in for git, whose own time would drown the link's.
    (repo.home / "bin/git").symlink_to(bench.program("empty"))
    cost = bench.compare(300, {
        "plain": lambda: plain.shell_line(":"),
        "prelude": lambda: watched.shell_line(":"),
        "empty": lambda: bench.run(repo, bench.program("empty")),
        "link": lambda: bench.run(repo, link, "status", env={"PATH": f"{link.parent}:{repo.env['PATH']}"}),
    })
    (repo.home / "bin/git").unlink()
    yield Row("Prelude, added to a line with no check", added(cost["prelude"], cost["plain"]),
              f"{BUDGET_MS} ms", Cost(BUDGET_MS), target=1)
    yield Row("Watcher's link, added to `git status`", added(cost["link"], cost["empty"]),
              "empty C program", cost["empty"], target=1.5)


def hooks_that_read_scripts(bench, repo):
    session = Session(bench, repo, prelude=True)

    def before(line):
        session.before("Bash", command=line)
        with session.uncharged():
            session.after()

    lines = ("npm run build", "make")
    repo.program("npm", "")
    repo.program("make", "")
    for line in lines:
        session.bash(line)
    cost = bench.compare(60, {**{line: lambda line=line: before(line) for line in lines},
                              "empty": lambda: bench.run(repo, bench.program("empty"))})
    for line in lines:
        yield Row(f"Hook before `{line}`", cost[line], "empty C program", cost["empty"], target=3, memory=8)


def output(bench, repo):
    plain, watched = Session(bench, repo), Session(bench, repo, prelude=True)
    loud = f"DURING='head -c {OUTPUT_MB}000000 /dev/zero' ./check.sh"

    def through_watcher(line):
        watched.propose(line)
        watched.shell_line(line)
        watched.succeed()

    cost = bench.compare(7, {"watcher": lambda: through_watcher(f"{loud} | wc -c"),
                             "cat": lambda: plain.shell_line(f"{loud} | cat | wc -c")})
    yield Row(f"{OUTPUT_MB} MB of a check's output, watched", cost["watcher"], "through `cat`", cost["cat"],
              target=2, memory=10)


def checks(bench, name, repo, rounds):
    read, watched = Session(bench, repo), Session(bench, repo, prelude=True)
    serial = itertools.count()

    def check(session):
        session.write("src/app.txt", f"ok {next(serial)}\n")
        session.before("Bash", command="./check.sh")
        session.shell_line("./check.sh")
        session.after()
        if bool(repo.records("evidence.recorded")[-1]["data"].get("watched")) != (session is watched):
            raise RuntimeError("the check was not seen in the way that is measured")

    def stop():
        with watched.uncharged():
            watched.prompt()
            check(watched)
        watched.end_turn()

    cost = bench.compare(rounds, {"read": lambda: check(read), "watched": lambda: check(watched),
                                  "stop": stop})
    yield Row(f"A watched check and its hooks, {name}", cost["watched"], "a read one", cost["read"], 1.1)
    yield Row(f"Stop with its summary, {name}", cost["stop"], "a read check", cost["read"], memory=64)


def rows(bench):
    with contextlib.closing(Repo()) as repo:
        for path, content in SCRIPTS.items():
            repo.write(path, content)
        repo.commit()
        yield from lines_with_no_check(bench, repo)
        yield from hooks_that_read_scripts(bench, repo)
        yield from output(bench, repo)
        yield from checks(bench, "6 files", repo, 31)
    with contextlib.closing(worktrees.generated(10_000)) as repo:
        yield from checks(bench, "10k files", repo, 15)
