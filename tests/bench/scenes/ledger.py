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


DAILY = {
    "Plain hook": lambda session: session.before("Bash", command="ls"),
    "Both hooks of a check": check,
    "Stop": Session.end_turn,
    "`bw status`": lambda session: session.bench.run(session.repo, BW, "status"),
}


def rows(bench):
    with contextlib.closing(ledgers.repo_with(1000)) as small, \
            contextlib.closing(ledgers.repo_with(1_000_000)) as large:
        def grep():
            bench.run(large, "grep", "-c", '"slot":"' + "0" * 32 + '"', LEDGER, status=1)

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
        effect = bench.compare(11, {"ours": decide, "grep": grep,
                                    "log": lambda: bench.run(large, BW, "log", "--session", "nobody")})
    for name in DAILY:
        yield Row(f"{name}, 1M records", daily[name, long], "1k records", daily[name, short], 1.5)
    yield Row("Deciding a side effect, 1M records", effect["ours"], "`grep -c`", effect["grep"], 2)
    yield Row("`bw log --session`, 1M records", effect["log"], "`grep -c`", effect["grep"], 3)
    for name in whole:
        yield Row(f"{name}, 1M records", whole[name], "`grep -c`", effect["grep"], memory=STREAMING_MB)
