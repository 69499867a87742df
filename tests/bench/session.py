"""An agent whose hooks are run as Claude Code runs them, and can be measured."""
import contextlib
import json
import shlex
import uuid

from harness import Agent


class Session(Agent):
    def __init__(self, bench, repo, prelude=False):
        super().__init__(repo, prelude=prelude)
        self.bench = bench

    def measured(self, event, program=None, **fields):
        """Only an answer that lets the agent go on counts: a refusal may have skipped the work."""
        program = program or [self.bench.prefix / "libexec/bw/bw-hook-claude"]
        said = self.bench.run(self.repo, *program, stdin=self.payload(event, **fields).encode(),
                              env={"CLAUDE_PROJECT_DIR": str(self.project_dir)})
        answer = json.loads(said or "{}")
        if "decision" in answer or "permissionDecision" in answer.get("hookSpecificOutput", {}):
            raise RuntimeError(f"the {event} hook objected: {said}")

    def before(self, tool, program=None, **tool_input):
        self.call = {"tool_name": tool, "tool_input": tool_input, "tool_use_id": f"toolu_{uuid.uuid4().hex}"}
        self.measured("PreToolUse", program, **self.call)

    def after(self):
        self.measured("PostToolUse", **self.call,
                      tool_response={"stdout": "", "stderr": "", "interrupted": False})

    def shell_line(self, line):
        """The shell that runs a line, with the watcher's recorder, which is no child of it."""
        argv = self.shell_argv(line) if self.env_file else [self.shell, "-c", f"eval {shlex.quote(line)}"]
        return self.bench.run(self.repo, *argv, env={"METER_ORPHANS": "1"})

    def end_turn(self):
        self.measured("Stop", stop_hook_active=False, background_tasks=[])

    @contextlib.contextmanager
    def uncharged(self):
        cost = self.bench.cost
        yield
        self.bench.cost = cost
