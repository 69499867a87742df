"""What `bw ui` costs while nothing happens, and what one status line costs. The first needs Linux."""
import os
import time
from contextlib import ExitStack, closing
from pathlib import Path

import worktrees
from harness import BW, Agent
from measure import Cost, Row
from scene import scene
from tmux import Tmux

SETTLING, WINDOW = 10, 240  # seconds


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


def idle(repos, stack):
    screens = {name: stack.enter_context(closing(Tmux(repo, size=(200, 50)))) for name, repo in repos.items()}
    for ui in screens.values():
        ui.shows("Changes")
        ui.lacks("Reading…")
    time.sleep(SETTLING)
    pids = {name: ui.value("pane_pid") for name, ui in screens.items()}
    before = {name: spent(pid) for name, pid in pids.items()}
    time.sleep(WINDOW)
    return [Row(f"bw ui, idle, {name}", Cost(spent(pid) - before[name], WINDOW * 1000),
                "1% of a core", Cost(WINDOW * 10), target=1) for name, pid in pids.items()]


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
            yield from idle(repos, stack)
