"""A line eight times as long may cost about eight times as much, up to the limit of 1 MiB.

There it may take 20 MiB, which is 21 MB.
"""
import contextlib
import functools

from harness import Repo
from measure import Row
from session import Session

SHORT, LONG = 1 << 17, 1 << 20

# A start, a part that is repeated to fill the line, and an end.
SHAPES = {
    "a here-document": ("cat > notes <<'EOF'\n", "It's a line of text.\n", "EOF"),
    "arguments": ("echo", " 'a b'", ""),
    "chained commands": ("", "ls -l src && ", "ls"),
    "`ls\\|`": ("", "ls|", "ls"),
    "substitutions": ("echo", ' "$(ls src)"', ""),
    "calls of 200 functions": ("".join(f"f{n}() {{ :; }}; " for n in range(200)), "ls -l src; ", "f1"),
}


def line(shape, size):
    start, part, end = shape
    return start + part * ((size - len(start + end)) // len(part)) + end


def rows(bench):
    with contextlib.closing(Repo()) as repo:
        session = Session(bench, repo)
        for name, shape in SHAPES.items():
            cost = bench.compare(5, {
                size: functools.partial(session.before, "Bash", command=line(shape, size))
                for size in (SHORT, LONG)})
            yield Row(f"Hook before 1 MiB of {name}", cost[LONG], "128 KiB of the same", cost[SHORT],
                      target=12, memory=21)
