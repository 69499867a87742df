"""What every tool call pays, beside the least that a program, Node and another guard cost."""
import contextlib

from harness import Repo
from measure import Row
from private_copies import from_npm
from session import Session

PEER = "cc-safety-net@2.4.5"
COMMAND = "grep -rn ok src | head -20"


def peer(bench):
    folder = from_npm(PEER, bench.cache / PEER)
    return ["node", folder / "node_modules/.bin/cc-safety-net", "hook", "--coding-cli"]


def rows(bench):
    with contextlib.closing(Repo()) as repo:
        session, other = Session(bench, repo), peer(bench)
        # Only the first write of a session is recorded.
        session.write("src/app.txt", "ok\n")

        def after(tool, **tool_input):
            with session.uncharged():
                session.before(tool, **tool_input)
            session.after()

        edit = {"file_path": str(repo.dir / "src/app.txt"), "old_string": "ok", "new_string": "ok then"}
        ours = {
            "Hook before a plain command": lambda: session.before("Bash", command=COMMAND),
            "Hook after a plain command": lambda: after("Bash", command=COMMAND),
            "Hook before an edit": lambda: session.before("Edit", **edit),
            "Hook after an edit": lambda: after("Edit", **edit),
        }
        others = {
            "`node -e 0`": lambda: bench.run(repo, "node", "-e", "0"),
            PEER.replace("@", " ") + ", the same command":
                lambda: session.before("Bash", other, command=COMMAND),
        }
        empty = {"empty": lambda: bench.run(repo, bench.program("empty"))}
        cost = bench.compare(100, {**ours, **others, **empty})
    for name in ours:
        yield Row(name, cost[name], "empty C program", cost["empty"], target=3, memory=8)
    for name in others:
        yield Row(name, cost[name], "empty C program", cost["empty"])
