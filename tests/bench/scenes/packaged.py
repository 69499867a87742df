"""The self-contained hook of `./dev dist`, which has no libraries to load."""
import contextlib
import subprocess
import sys

from harness import Repo
from measure import HERE, Row
from scenes.hooks import COMMAND
from session import Session

HOOK = HERE.parents[1] / "build-dist/linux-x64/prefix/libexec/bw/bw-hook-claude"


def runs_here():
    try:
        subprocess.run([HOOK], input=b"", capture_output=True)
    except OSError:
        return False
    return True


def rows(bench):
    if not runs_here():
        print("Left out: it needs Linux on x86-64, and `./dev dist linux-x64` first.", file=sys.stderr)
        return
    with contextlib.closing(Repo()) as repo:
        session = Session(bench, repo)
        cost = bench.compare(200, {"hook": lambda: session.before("Bash", [HOOK], command=COMMAND),
                                   "empty": lambda: bench.run(repo, bench.program("empty"))})
    yield Row("Static hook before a plain command", cost["hook"], "empty C program", cost["empty"],
              target=1.2, memory=8)
