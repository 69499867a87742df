"""A home-made agent loop with one tool, the shell, and the gate around it.

The model here is a script, so that the example needs no key. Each argument is one of its replies:
a shell line, or "done".

    python3 agent_loop.py 'git push' 'git push origin HEAD' done
"""
import subprocess
import sys
import uuid

import libbw


def run_shell(gate: libbw.Gate, command: str) -> str:
    """Runs a line if the gate lets it, and returns what the model is told."""
    call = libbw.ToolCall(libbw.Tool.SHELL, id=str(uuid.uuid4()), command=command)
    before = gate.before_tool(call)
    if not before:
        return f"refused: {before.reason}"
    done = subprocess.run(["bash", "-c", command], stdin=subprocess.DEVNULL)
    after = gate.after_tool(call, done.returncode)
    return "\n".join(filter(None, [f"exit {done.returncode}", before.context, after.context]))


def main(replies: list[str]) -> int:
    # Nobody is at hand to ask, so "ask" in the policy becomes a refusal that `bw approve` lifts.
    gate = libbw.Gate("my-agent", session=str(uuid.uuid4()), cannot_ask=True)
    print(gate.session_start().context or "")
    gate.prompt()
    try:
        for reply in replies:
            print(f"> {reply}", flush=True)
            if reply != "done":
                print(run_shell(gate, reply))
                continue
            verdict = gate.stop()
            if verdict:
                print(verdict.notice or "finished")
                return 0
            print(f"sent back: {verdict.reason}")
        return 1
    finally:
        gate.session_end()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
