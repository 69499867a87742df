"""A million records against a thousand, and against one pass of grep."""
import contextlib
import functools
import itertools

import ledgers
from harness import BW, LEDGER, STATE
from measure import Row
from session import Session

STREAMING_MB = 32  # The long ledger is about 20 times that.


def check(session):
    session.before("Bash", command="./check.sh")
    session.after()


def grep(bench, repo):
    bench.run(repo, "grep", "-c", '"slot":"' + "0" * 32 + '"', LEDGER, status=1)


DAILY = {
    "Plain hook": lambda session: session.before("Bash", command="ls"),
    "Both hooks of a check": check,
    "Stop": Session.end_turn,
    "`bw status`": lambda session: session.bench.run(session.repo, BW, "status"),
}


def searches(bench, name, repo):
    """For a session that the ledger does not have, and after a change that bw did not make."""
    def first_status():
        (repo.dir / LEDGER).touch()
        bench.run(repo, BW, "status")

    repo.bw("status", timeout=600)
    cost = bench.compare(5, {"log": lambda: bench.run(repo, BW, "log", "--session", "nobody"),
                             "status": first_status, "grep": lambda: grep(bench, repo)})
    yield Row(f"`bw log --session`, {name} records", cost["log"], "`grep -c`", cost["grep"], 3)
    yield Row(f"`bw status` after an outside change, {name} records", cost["status"], "`grep -c`",
              cost["grep"], memory=STREAMING_MB)


def rows(bench):
    with contextlib.closing(ledgers.repo_with(100_000)) as medium:
        yield from searches(bench, "100k", medium)
    with contextlib.closing(ledgers.repo_with(1000)) as small, \
            contextlib.closing(ledgers.repo_with(1_000_000)) as large:
        def rebuild():
            (large.dir / STATE / "checkpoint").unlink(missing_ok=True)
            bench.run(large, BW, "status")

        whole = bench.compare(1, {"`bw verify`": lambda: bench.run(large, BW, "verify"),
                                  "`bw log -n all`": lambda: bench.run(large, BW, "log", "-n", "all"),
                                  "Rebuilding the checkpoint": rebuild}, warm_up=False)
        short, long = Session(bench, small), Session(bench, large)
        serial = itertools.count()

        def work():
            """So that there is a new pass to record, and Stop has something to judge."""
            for session in (short, long):
                session.prompt()
                session.write("src/app.txt", f"ok {next(serial)}\n")
                session.bash("./check.sh")

        def decide():
            """An effect that was never seen is the worst case: the search reaches the first record."""
            long.before("Bash", command=f"./deploy.sh 0 {next(serial)}")
            with long.uncharged():
                long.after()

        daily = bench.compare(64, {(name, session): functools.partial(act, session)
                                   for name, act in DAILY.items() for session in (short, long)}, work)
        effect = bench.compare(11, {"ours": decide, "grep": lambda: grep(bench, large)})
        yield from searches(bench, "1M", large)
    for name in DAILY:
        yield Row(f"{name}, 1M records", daily[name, long], "1k records", daily[name, short], 1.5)
    yield Row("Deciding a side effect, 1M records", effect["ours"], "`grep -c`", effect["grep"], 2)
    for name in whole:
        yield Row(f"{name}, 1M records", whole[name], "`grep -c`", effect["grep"], memory=STREAMING_MB)
