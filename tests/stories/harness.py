"""The cast of a story: a scratch repository, the person who owns it, and an agent working in it.

Stories drive the installed programs from outside. `./dev test NAME` runs test_NAME.py against a
fresh install; `BW=PREFIX/bin/bw python3 tests/stories/test_NAME.py` runs it against any other.

    class Example(Story):
        def test_an_edit_makes_a_pass_stale(self):
            repo, agent = self.start()
            agent.bash("./check.sh")
            agent.write("src/app.txt", "ok, edited\\n")
            self.assertSentBack(agent.stop(), "src/app.txt")
"""
import functools
import json
import os
import re
import resource
import shlex
import shutil
import subprocess
import tempfile
import unittest
import uuid
from dataclasses import dataclass, field
from pathlib import Path

BW = shutil.which(os.environ.get("BW", ""))
if not BW:
    raise SystemExit("Set BW to the bw executable under test, or run ./dev test.")
BW = Path(BW).resolve()

POLICY = ".better-workflows/policy.json"
STATE = ".git/better-workflows"
LEDGER = STATE + "/ledger.jsonl"

# What Claude Code reports for a command that it killed at its timeout.
TIMED_OUT = "Exit code 143\nCommand timed out after 2m"

TURN_LINE = re.compile(r"bw: (\S+ [✓✗].*|\d+ files? \+.*|(?:ran|[\w-]+ed) .*[^.])(\n|$)")

SANITIZERS = ("ASAN_OPTIONS", "LSAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS")
SANITIZER_REPORT = re.compile(r"(ERROR|WARNING): \w+Sanitizer|:\d+: runtime error: ")

GIT_CONFIG = """\
[user]
name = Story
email = story@example.invalid
[init]
defaultBranch = main
[protocol "file"]
allow = always
[gc]
auto = 0
[maintenance]
auto = false
"""

FILES = {
    "src/app.txt": "ok\n",
    "docs/guide.md": "guide\n",
    # Passes while src/app.txt holds "ok", and then runs $DURING, so a story can act in mid-check.
    "check.sh": '#!/bin/sh\ngrep -qw ok "$(dirname "$0")/src/app.txt" || exit 1\neval "${DURING-}"\n',
    # A side effect that no probe can see. Its first argument is its exit code.
    "deploy.sh": '#!/bin/sh\nexit "${1-0}"\n',
}


def policy(check=None, rules=None, **sections):
    """A policy that requires ./check.sh as `test` and allows `git push` and ./deploy.sh.

    `check` adds keys to the check and `rules` to the action rules. Any other keyword is a top-level
    key; an object is merged into the section of that name.
    """
    document = {
        "version": 1,
        "completion": {"require": ["test"]},
        "evidence": {"kinds": [{"kind": "test", "argv": [["./check.sh"]], **(check or {})}]},
        "actions": {
            "default": "ask",
            "rules": {"git-push": "allow", "deploy": "allow", **(rules or {})},
            "custom": [{"kind": "deploy", "argv": [["./deploy.sh"]]}],
        },
    }
    for name, value in sections.items():
        document[name] = {**document.get(name, {}), **value} if isinstance(value, dict) else value
    return document


def capped(memory=64 << 20, seconds=10):
    """Options for Scratch.run or an Agent: each process may have so many bytes, and so much CPU time."""
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    # A sanitizer or an emulator needs more than that by itself.
    exempt = os.environ.get("BW_EMULATED") or re.search(rb"__[at]san_init", BW.read_bytes())
    return {} if exempt else {"preexec_fn": limit}


def under_caps(test):
    """Makes capped() hold for every program that a Story's test runs in its scratch folders."""
    @functools.wraps(test)
    def run(story):
        story.caps = capped()
        test(story)
    return run


class Scratch:
    """An empty folder, `dir`, inside a private HOME, `home`. Its methods act as the person."""

    caps = {}

    def __init__(self):
        self._keep = tempfile.TemporaryDirectory(prefix="bw-story-")
        self.home = Path(self._keep.name).resolve()
        # The space and the accent catch a path that is not quoted, or not read as bytes.
        self.dir = self.home / "café app"
        self.dir.mkdir()
        self._reports = self.home / "sanitizer-reports"
        for folder in (self._reports, self.home / "bin", self.home / "tmp"):
            folder.mkdir()
        (self.home / ".gitconfig").write_text(GIT_CONFIG)
        self.env = {
            "HOME": str(self.home),
            "PATH": os.pathsep.join([str(self.home / "bin"), str(BW.parent), os.environ["PATH"]]),
            "TMPDIR": str(self.home / "tmp"),
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        for name in SANITIZERS:
            self.env[name] = f"{os.environ.get(name, '')}:exitcode=99:log_path={self._reports}/report"

    def close(self):
        """Removes everything, and fails if any process wrote a sanitizer report."""
        reports = [file.read_text(errors="replace") for file in self._reports.iterdir()]
        self._keep.cleanup()
        if reports:
            raise AssertionError("a sanitizer reported:\n" + "\n".join(reports))

    def write(self, path, content):
        """Writes text, bytes or a JSON document. A file that starts with `#!` is made executable."""
        if isinstance(content, (dict, list)):
            content = json.dumps(content, indent=2) + "\n"
        data = content if isinstance(content, bytes) else content.encode()
        file = self.dir / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
        if data.startswith(b"#!"):
            file.chmod(0o755)

    def read(self, path):
        return (self.dir / path).read_bytes().decode(errors="surrogateescape")

    def program(self, name, script):
        """Puts a stand-in shell script first on the PATH."""
        self.write(self.home / "bin" / name, f"#!/bin/sh\n{script}\n")

    def run(self, argv, cwd=".", stdin="", env=None, timeout=60, **options):
        """Runs a program to its end. `cwd` is relative to `dir`; `options` go to subprocess.run."""
        done = subprocess.run(argv, cwd=self.dir / cwd, input=stdin, env={**self.env, **(env or {})},
                              timeout=timeout, capture_output=True, encoding="utf-8",
                              errors="surrogateescape", **{**self.caps, **options})
        # GCC's UBSan ignores log_path when it is linked beside ASan.
        if SANITIZER_REPORT.search(done.stderr):
            raise AssertionError(f"a sanitizer reported on {argv}:\n{done.stderr}")
        return done

    def sh(self, line, **options):
        """Runs a shell line that must succeed, unseen by the hooks, and returns its output."""
        done = self.run(["bash", "-c", line], **options)
        if done.returncode:
            raise AssertionError(f"`{line}` exited {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout.strip()

    def bw(self, *args, **options):
        done = self.run([BW, *args], **options)
        if done.returncode < 0:
            raise AssertionError(f"bw {args} died of signal {-done.returncode}:\n{done.stderr}")
        return done

    def json(self, *args, **options):
        """The document that `bw ARGS --json` prints, whatever its exit code."""
        done = self.bw(*args, "--json", **options)
        if not done.stdout:
            raise AssertionError(f"bw {args} exited {done.returncode} with no JSON:\n{done.stderr}")
        return json.loads(done.stdout)


class Repo(Scratch):
    """A repository with FILES and a policy in one commit, pushed to `remote`, a bare `origin`."""

    def __init__(self, rules=None, init=""):
        """`rules` replaces policy(), or is False for no policy file. `init` holds options for git init."""
        super().__init__()
        self.remote = self.home / "remote.git"
        for path, content in FILES.items():
            self.write(path, content)
        if rules is not False:
            self.write(POLICY, policy() if rules is None else rules)
        self.sh(f"git init -q --bare {init} ../remote.git && git init -q {init} && git add -A && "
                "git commit -qm start && git remote add origin ~/remote.git && git push -qu origin main")

    def commit(self):
        """Commits whatever changed, even nothing, so that there is something new to push."""
        return self.sh(f"git add -A && git commit -q --allow-empty -m {uuid.uuid4()} && git rev-parse HEAD")

    def status(self, **options):
        return self.json("status", **options)

    def evidence(self, kind="test", **options):
        """One required check's entry in `bw check-completion`."""
        results = self.json("check-completion", **options)["results"]
        return {result["kind"]: result for result in results}[kind]

    def records(self, record_type=None):
        """The ledger's records, oldest first. A last line with no end is none."""
        lines = (self.dir / LEDGER).read_bytes().split(b"\n")[:-1] if (self.dir / LEDGER).exists() else []
        return [record for record in map(json.loads, lines) if record_type in (None, record["type"])]


@dataclass
class Answer:
    """A hook's output, read as Claude Code reads it."""

    verdict: str  # "pass", "ask" or "deny"; at Stop, "pass" or "block"
    reason: str = ""
    context: str = ""  # for the agent
    notice: str = ""  # for the person
    line: str = field(default="", compare=False)  # the summary of a turn, which the notice starts with

    @classmethod
    def parse(cls, event, done):
        if done.returncode == 2:
            return cls("block" if event in ("Stop", "SubagentStop") else "deny", done.stderr)
        if done.returncode:
            raise AssertionError(f"the {event} hook exited {done.returncode}:\n{done.stderr}")
        output = json.loads(done.stdout or "{}")
        specific = output.get("hookSpecificOutput", {"hookEventName": event})
        verdict = output.get("decision") or specific.get("permissionDecision") or "pass"
        # The host would discard the first, and skip its own permission prompt for the second.
        if specific.get("hookEventName") != event or verdict in ("allow", "approve"):
            raise AssertionError(f"the {event} hook must not answer {done.stdout}")
        notice = output.get("systemMessage", "")
        line = TURN_LINE.match(notice) if event == "Stop" else None
        return cls(verdict, output.get("reason") or specific.get("permissionDecisionReason", ""),
                   specific.get("additionalContext", ""), notice[line.end():] if line else notice,
                   line[1] if line else "")


class Agent:
    """One Claude Code session. `greeting` is the answer to its SessionStart."""

    def __init__(self, repo, cwd=".", prelude=False, shell="bash", **options):
        """`options` go to every run of the hook, as for Scratch.run. With `prelude`, it is watched."""
        self.repo = repo
        self.options = options
        self.cwd = self.project_dir = (repo.dir / cwd).resolve()
        self.id = str(uuid.uuid4())
        self.subagent = {}  # set to {"agent_id": ..., "agent_type": ...} to act as a subagent
        self.call = None  # the latest tool call
        self.transcript = repo.home / f"{self.id}.jsonl"
        self.transcript.touch()
        self.env_file = repo.home / f"{self.id}.env" if prelude else None
        self.shell = shell
        self.done = None  # the process of the latest line that ran
        self.greeting = self.event("SessionStart", source="startup")

    def payload(self, event, **fields):
        return json.dumps({"session_id": self.id, "transcript_path": str(self.transcript),
                           "cwd": str(self.cwd), "permission_mode": "default", "hook_event_name": event,
                           **self.subagent, **fields}) + "\n"

    def event(self, event, **fields):
        env = {"CLAUDE_PROJECT_DIR": str(self.project_dir), **self.options.get("env", {})}
        if self.env_file and event == "SessionStart":
            env["CLAUDE_ENV_FILE"] = str(self.env_file)
        done = self.repo.bw("hook", "claude-code", cwd=self.cwd, stdin=self.payload(event, **fields),
                            **{**self.options, "env": env})
        return Answer.parse(event, done)

    def tool(self, name, /, **tool_input):
        """Announces a call. Unless it is denied, it is in flight until succeed() or fail()."""
        self.call = {"tool_name": name, "tool_input": tool_input, "tool_use_id": f"toolu_{uuid.uuid4().hex}"}
        return self.event("PreToolUse", **self.call)

    def propose(self, command, **tool_input):
        return self.tool("Bash", command=command, **tool_input)

    def succeed(self, **response):
        """Reports the call in flight through PostToolUse; `response` adds to its tool_response."""
        response = {"stdout": "", "stderr": "", "interrupted": False, **response}
        return self.event("PostToolUse", **self.call, tool_response=response)

    def fail(self, error):
        return self.event("PostToolUseFailure", **self.call, error=error, is_interrupt=False)

    def shell_argv(self, command):
        """How the host starts a line."""
        if not self.env_file:
            return [self.shell, "-c", command]
        return [self.shell, "-c", f"{self.env_file.read_text()}eval {shlex.quote(command)}"]

    def bash(self, command, error=None, yes=False, **response):
        """Proposes a line and, if it passes, really runs it and reports its end.

        `error` or `response` replaces the true report. The answer is PreToolUse's, with whatever
        the agent was told afterwards added to its context. With `yes`, the person agrees if asked.
        """
        answer = self.propose(command)
        if answer.verdict == "pass" or (yes and answer.verdict == "ask"):
            self.done = done = self.repo.run(self.shell_argv(command), self.cwd)
            output = done.stdout + done.stderr
            if done.returncode and not error and not response:
                error = f"Exit code {done.returncode}\n{output}"
            after = self.fail(error) if error else self.succeed(**{"stdout": output, **response})
            answer.context += after.context
        return answer

    def write(self, path, content):
        """The Write tool: the file changes only if the hook lets it."""
        answer = self.tool("Write", file_path=str(self.repo.dir / path), content=content)
        if answer.verdict == "pass":
            self.repo.write(path, content)
            self.event("PostToolUse", **self.call, tool_response={"type": "update"})
        return answer

    def rejected(self, before_run=True):
        """Notes in the transcript that the person refused the call in flight, or interrupted it."""
        result = {"type": "tool_result", "tool_use_id": self.call["tool_use_id"], "is_error": True,
                  "content": "The user doesn't want to proceed with this tool use."}
        record = {"type": "user", "message": {"role": "user", "content": [result]},
                  "toolDenialKind": "user-rejected", **({"toolDenialBeforeRun": True} if before_run else {})}
        with self.transcript.open("a") as file:
            file.write(json.dumps(record) + "\n")

    def transcribe(self, error=None):
        """Notes in the transcript that the call in flight has ended."""
        result = {"type": "tool_result", "tool_use_id": self.call["tool_use_id"], "is_error": bool(error),
                  "content": error or ""}
        record = {"type": "user", "message": {"role": "user", "content": [result]},
                  "toolUseResult": f"Error: {error}" if error else {"stdout": ""}}
        with self.transcript.open("a") as file:
            file.write(json.dumps(record) + "\n")

    def prompt(self, text="Carry on."):
        return self.event("UserPromptSubmit", prompt=text)

    def stop(self, sent_back=False):
        """Tries to end the turn. `sent_back` says that a Stop was already refused in this turn."""
        return self.event("Stop", stop_hook_active=sent_back, background_tasks=[])


class Story(unittest.TestCase):
    """Makes scratch folders that are cleaned up, and asserts on verdicts and the words in them."""

    maxDiff = None
    caps = {}

    def own(self, scratch):
        scratch.caps = self.caps
        self.addCleanup(scratch.close)
        return scratch

    def scratch(self):
        return self.own(Scratch())

    def repo(self, *args, **options):
        return self.own(Repo(*args, **options))

    def start(self, *args, **options):
        """A new Repo, and an Agent that has just started in it."""
        repo = self.repo(*args, **options)
        return repo, Agent(repo)

    def watched(self, *args, shell="bash", **options):
        """The same, with the prelude in the agent's shell."""
        repo = self.repo(*args, **options)
        return repo, Agent(repo, prelude=True, shell=shell)

    def each(self, cases, test):
        """Calls `test` with each case as a subtest, so that a failure names its case and hides no other."""
        for case in cases:
            with self.subTest(case):
                test(case)

    def assertMentions(self, text, *words):
        for word in words:
            self.assertIn(word, text)

    def assertVerdict(self, answer, verdict, *words):
        self.assertEqual(answer.verdict, verdict, answer)
        self.assertMentions(answer.reason, *words)

    def assertPasses(self, answer):
        self.assertVerdict(answer, "pass")

    def assertSilent(self, answer):
        self.assertEqual(answer, Answer("pass"))

    def assertAsks(self, answer, *words):
        self.assertVerdict(answer, "ask", *words)

    def assertDenied(self, answer, *words):
        self.assertVerdict(answer, "deny", *words)

    def assertSentBack(self, answer, *words):
        self.assertVerdict(answer, "block", *words)

    def assertExit(self, done, code, *words):
        """The program exited with `code`, and printed each of `words` on either stream."""
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        self.assertMentions(done.stdout + done.stderr, *words)

    def assertFresh(self, repo, **options):
        self.assertExit(repo.bw("check-completion", **options), 0)

    def assertNotFresh(self, repo, status=None, **options):
        """`bw check-completion` refuses because of the `test` check, whose status may be given."""
        self.assertExit(repo.bw("check-completion", **options), 2)
        result = repo.evidence(**options)
        self.assertNotEqual(result["status"], "fresh")
        if status:
            self.assertEqual(result["status"], status, result)
