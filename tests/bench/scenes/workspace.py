"""What one status line costs and, on Linux, what `bw ui` costs at rest and how soon it shows an edit."""
import os
import time
from contextlib import ExitStack, closing
from pathlib import Path

import worktrees
from harness import BW, Agent
from measure import Cost, Row
from scene import scene
from tmux import Tmux

SETTLING, WINDOW, PROMPTLY = 10, 120, 2  # seconds


def spent(pid):
    """The CPU ms of a process and of the children that it has waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) * 1000 / os.sysconf("SC_CLK_TCK")


def large(count):
    repo = worktrees.generated(count)
    agent = Agent(repo)
    agent.write("src/app.txt", "ok, edited\n")
    agent.bash("./check.sh")
    return repo


def delay(repo, ui, name):
    """It stands as both times, since a row compares the first."""
    time.sleep(3)
    began = time.monotonic()
    repo.write(f"dir5/dir5/{name}", "new\n")
    ui.shows(name)
    return Cost(*[(time.monotonic() - began) * 1000] * 2)


def news(name, repo, ui):
    cost = Cost.typical([delay(repo, ui, f"news{number}.txt") for number in range(5)])
    return Row(f"bw ui, wall time to show an edit, {name}", cost, f"{PROMPTLY} s", Cost(PROMPTLY * 1000), 1)


def on_screen(repos, stack):
    screens = {name: stack.enter_context(closing(Tmux(repo, size=(200, 50)))) for name, repo in repos.items()}
    for ui in screens.values():
        ui.shows("Changes")
        ui.lacks("Reading…")
    time.sleep(SETTLING)
    pids = {name: ui.value("pane_pid") for name, ui in screens.items()}
    before = {name: spent(pid) for name, pid in pids.items()}
    time.sleep(WINDOW)
    yield from [Row(f"bw ui, idle, {name}", Cost(spent(pid) - before[name], WINDOW * 1000),
                    "1% of a core", Cost(WINDOW * 10), target=1) for name, pid in pids.items()]
    for name in repos:
        if name.endswith("files"):
            yield news(name, repos[name], screens[name])


def rows(bench):
    with ExitStack() as stack:
        repos = {"every pane in use": scene()[0], "10,000 files": large(10_000),
                 "100,000 files": large(100_000)}
        for name, repo in repos.items():
            stack.callback(repo.close)
            costs = bench.compare(9, {command: lambda command=command: bench.run(repo, BW, command)
                                      for command in ("statusline", "status")})
            yield Row(f"bw statusline, {name}", costs["statusline"], "bw status", costs["status"])
        if Path("/proc/self/stat").exists():
            yield from on_screen(repos, stack)
