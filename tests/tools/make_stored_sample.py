"""Has a release store one of everything, for tests/stories/test_stored.py. Run it once for each release.

Usage: BW=PREFIX/bin/bw make_stored_sample.py tests/data/stored/VERSION
"""
import hashlib
import json
import re
import shutil
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "stories"))

from harness import LEDGER, STATE, Agent, Repo, policy  # noqa: E402


def must(repo, *args, **options):
    done = repo.bw(*args, "--json", **options)
    assert done.returncode == 0, f"bw {args}: {done.stderr}"
    return json.loads(done.stdout)


def begin_as_the_node_tool(repo):
    begun = {"id": "act_00000000-0000-4000-8000-000000000000", "kind": "deploy",
             "command": "./deploy.sh 0 old", "argv": ["deploy.sh", "0", "old"],
             "head": repo.sh("git rev-parse HEAD")}
    lines, prev = [], "0" * 64
    for kind, data in (("action.begun", begun), ("action.ended", {"id": begun["id"], "outcome": "success"})):
        record = {"v": 1, "seq": len(lines) + 1, "at": "2026-01-02T03:04:05.678Z", "type": kind, "data": data,
                  "prev": prev}
        prev = hashlib.sha256(json.dumps(record, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
        lines.append(json.dumps({**record, "hash": prev}, separators=(",", ":")) + "\n")
    repo.write(LEDGER, "".join(lines))


def settle_and_repair(repo, agent):
    repo.sh("git remote add gone ../gone.git")
    agent.bash("git push gone main")
    repo.bw("reconcile")
    [action] = repo.status()["openActions"]
    must(repo, "reconcile", action["id"], "--outcome", "failed", "--note", "that remote does not exist")
    agent.prompt()
    repo.sh(f"printf '{{\"torn' >> {LEDGER}")
    must(repo, "repair", "--yes")


def approve_for_a_host_that_cannot_ask(repo):
    call = {"hook_event_name": "PreToolUse", "session_id": "codex-1", "cwd": str(repo.dir),
            "tool_name": "Bash", "tool_input": {"command": "sh -c true"}, "tool_use_id": "call_1"}
    refusal = repo.bw("hook", "codex", stdin=json.dumps(call))
    must(repo, "approve", re.search(r"ask_\w+", refusal.stdout + refusal.stderr)[0])
    repo.bw("hook", "codex", stdin=json.dumps(call))


def watch_claim_and_undo(repo):
    agent = Agent(repo, prelude=True)
    agent.bash("./announce.sh")
    agent.bash("git commit -q --no-verify --allow-empty -m hurry")
    repo.write("notes.txt", "never committed\n")
    agent.bash("rm notes.txt")
    must(repo, "undo")
    repo.sh("rm notes.txt")
    agent.bash("DURING='echo broken; false' ./check.sh 2>&1 | tail")
    agent.bash("trap '' XFSZ; ulimit -f 0; DURING=false ./check.sh | cat", yes=True)
    agent.bash("echo '# changed' >> check.sh")
    agent.bash("./check.sh")
    must(repo, "accept")
    agent.event("SessionEnd", reason="other")


def work_through_a_task(repo, agent):
    repo.program("engram", "exit 0")
    must(repo, "sdd", "new", "add-farewell")
    must(repo, "task", "new", "greet", "--goal", "Greet the world", "--scope", "src")
    for text in ("Say hello", "Tell the team"):
        must(repo, "task", "add", "greet", text)
    for event in ("SubagentStart", "SubagentStop"):
        agent.event(event, agent_id="child-1", agent_type="bw:implement")
    agent.write("src/app.txt", "ok, hello\n")
    agent.stop()
    agent.bash("./check.sh")
    must(repo, "tdd", "exempt", "--why", "only wording")
    must(repo, "task", "done", "greet", "T2", "--manual", "said at the stand-up")
    must(repo, "task", "change", "greet", "--why", "nobody was there", "--reopen", "T2")
    must(repo, "task", "done", "greet", "T1")
    repo.sh("sed -i 's/\\[ \\] T2/[x] T2/' odd/tasks/greet.md")
    agent.stop()


def review_and_deliver(repo, agent):
    review = must(repo, "review", "start")
    must(repo, "review", "lens", review["id"], *review["lenses"], stdin='[{"severity": "warning"}]')
    must(repo, "review", "finish", review["id"])
    agent.bash("git add -A && git commit -qm greet && ./deploy.sh")
    must(repo, "again", repo.records("action.begun")[-1]["data"]["id"])
    agent.bash("./deploy.sh")
    # Only announced and reported, so that the push is to an address that is the same on every machine.
    repo.sh("git remote set-url origin https://example.invalid/acme/app.git")
    agent.propose("git push origin main")
    agent.succeed()
    must(repo, "attest")
    must(repo, "attest", "verify", "HEAD", "--keys", "../keys")
    agent.bash("./deploy.sh 1")


def main(target):
    rules = policy(rules={"announce": {"decision": "allow", "shared": "../remote.git"}}, tdd={"mode": "on"})
    rules["actions"]["custom"].append({"kind": "announce", "argv": [["./announce.sh"]]})
    repo = Repo(rules)
    repo.write("announce.sh", "#!/bin/sh\n")
    repo.commit()
    begin_as_the_node_tool(repo)
    agent = Agent(repo)
    public = must(repo, "key", "new")["public"]
    repo.write("../keys", public + "\n")
    must(repo, "profile", "new", "thrifty")
    must(repo, "profile", "set", "thrifty", "persona=mentor", "workers.model=small")
    must(repo, "profile", "use", "thrifty")
    settle_and_repair(repo, agent)
    approve_for_a_host_that_cannot_ask(repo)
    watch_claim_and_undo(repo)
    work_through_a_task(repo, agent)
    review_and_deliver(repo, agent)
    agent.event("SessionEnd", reason="other")

    (target / "state/reviews").mkdir(parents=True)
    state = repo.dir / STATE
    for file in [state / "ledger.jsonl", state / "ledger.head", state / "profile.json",
                 *state.glob("reviews/*.patch")]:
        shutil.copy(file, target / "state" / file.relative_to(state))
    shutil.copy(repo.home / ".config/bw/profiles.json", target)
    shutil.copy(repo.home / "keys", target / "trusted-keys")
    (target / "history.txt").write_text(repo.sh("git fast-export main") + "\n\n")
    (target / "note.jsonl").write_text(repo.sh("git notes --ref bw show") + "\n")
    repo.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
