"""The gate: an agent loop's events in, verdicts out."""
import json
import logging
import math
import os
from collections.abc import Callable, Sequence
from ctypes import byref, sizeof
from dataclasses import KW_ONLY, dataclass
from enum import Enum, IntEnum
from typing import Any

from . import _arguments as arg
from ._errors import InvalidArgumentError
from ._native import Event, lib, output
from ._recall import UNKNOWN, serve
from ._reports import Decision, Explanation, read

EventType = IntEnum("EventType",
                    "SESSION_START PROMPT BEFORE_TOOL AFTER_TOOL STOP AGENT_START AGENT_STOP SESSION_END")


# The members stand in the order of their values in C.
class Tool(str, Enum):
    OTHER = "other"  # Judged by its name, against `tools` in the policy's custom kinds.
    SHELL = "shell"  # Runs `command`.
    EDIT = "edit"  # Writes or removes `paths`.
    READ = "read"  # Known to change nothing.


class Result(str, Enum):
    """What is known of a call that has no exit code. Claim no more than you can prove."""

    UNKNOWN = "unknown"  # It may not have started, or may still be running.
    RUNNING = "running"  # It goes on in the background.
    ENDED = "ended"  # It was interrupted, timed out or killed.
    NOT_RUN = "not-run"  # It was refused before it started.


RESULTS = {Result.UNKNOWN: 0, Result.RUNNING: 1, Result.ENDED: 2, Result.NOT_RUN: 4}
EXITED = 3
TURNS = {None: 0, False: 1, True: 2}


def ending(result: int | Result) -> tuple[int, int]:
    """A bw_result and an exit code. `subprocess` reports a signal as a negative code."""
    if isinstance(result, str) and result in RESULTS:
        return RESULTS[result], 0
    code = arg.integer(result, "a result that is not a libbw.Result")
    return (EXITED, code) if code >= 0 else ending(Result.ENDED)


@dataclass(frozen=True)
class ToolCall:
    """One call of a tool. Give the same one to Gate.before_tool() and Gate.after_tool()."""

    tool: Tool
    _: KW_ONLY
    id: str | None = None  # Without one, calls are paired by their text and never deduplicated.
    name: str | None = None
    command: str | bytes | None = None
    paths: Sequence[arg.AnyPath] = ()  # Absolute, or relative to `cwd`.
    input: object = None  # Another tool's arguments: anything that json.dumps() takes.
    cwd: arg.AnyPath | None = None  # Where it starts, if not in the gate's own `cwd`.
    recall_key: str | None = None  # What `recall` is given in place of `id`. It is stored.


@dataclass(frozen=True)
class Verdict:
    """True only if the decision is ALLOW."""

    decision: Decision
    reason: str | None  # Why, and what to do next. None exactly when the decision is ALLOW.
    context: str | None  # Tell the agent.
    notice: str | None  # Tell the person.

    def __bool__(self) -> bool:
        return self.decision is Decision.ALLOW


def decide(event: Event) -> Verdict:
    with output(lib.bw_verdict_free, lib.bw_gate_handle, byref(event)) as verdict:
        decision = list(Decision)[lib.bw_verdict_decision(verdict)]
        texts = [lib.bw_verdict_reason(verdict), lib.bw_verdict_context(verdict),
                 lib.bw_verdict_notice(verdict)]
    return Verdict(decision, *(None if text is None else text.decode() for text in texts))


def explain(command: str | bytes, cwd: arg.AnyPath = ".") -> Explanation:
    """How the gate reads a shell line and what it would decide. Records nothing and runs no probe."""
    line = arg.raw(command)
    with output(lib.bw_verdict_free, lib.bw_gate_explain, arg.absolute(cwd, "cwd"), line,
                len(line)) as verdict:
        return read(Explanation, lib.bw_verdict_json(verdict))


@dataclass(frozen=True)
class Gate:
    """One agent's way through the gate. It holds no resource, and any thread may use it.

    If before_tool() raises, do not run the tool. For a subagent, use
    dataclasses.replace(gate, agent=ID).
    """

    host: str  # A stable name for your program.
    _: KW_ONLY
    session: str | None = None
    cwd: arg.AnyPath = "."
    session_dir: arg.AnyPath | None = None  # Where the session started.
    agent: str | None = None  # The subagent's id, if one is acting.
    agent_type: str | None = None
    model: str | None = None
    effort: str | None = None
    pid: int | None = None  # Once that process is gone, the session is over.
    cannot_ask: bool = False  # Turns ASK into a refusal that Repo.approve() lifts once.
    guarded: Sequence[arg.AnyPath] = ()  # Further paths that the agent may not write, from `cwd`.
    timeout: float | None = None  # Answer within about this many seconds, rather than 100.
    transcript: arg.AnyPath | None = None  # Kept with each call and handed back to `recall`.
    # Given the id and transcript of an earlier call whose end was never reported, says how it ended.
    # It runs in the caller's thread. An exception is logged, and counts as Result.UNKNOWN.
    recall: Callable[[str, str | None], int | Result] | None = None

    def __post_init__(self) -> None:
        # Pinned now, so that a later os.chdir() does not move the gate.
        cwd = arg.absolute(self.cwd, "cwd")
        guarded = [arg.absolute(file, "guarded", cwd) for file in arg.listed(self.guarded, "guarded")]
        object.__setattr__(self, "cwd", os.fsdecode(cwd))
        object.__setattr__(self, "guarded", tuple(map(os.fsdecode, guarded)))
        if self.timeout is not None and not 0 < self.timeout < math.inf:
            raise InvalidArgumentError("timeout must be a positive number of seconds")
        if self.recall is not None and not callable(self.recall):
            raise TypeError("recall must be callable")

    def session_start(self, source: str | None = None) -> Verdict:
        """`source` says why, such as "startup" or "resume"."""
        return self._send(EventType.SESSION_START, source=arg.name(source, "source"))

    def prompt(self) -> Verdict:
        """The person starts a turn. Not for the gate's own send-back."""
        return self._send(EventType.PROMPT)

    def before_tool(self, call: ToolCall) -> Verdict:
        """Unless the decision is DENY, a side effect is now reserved: follow with after_tool()."""
        return self._send(EventType.BEFORE_TOOL, **self._describe(call))

    def after_tool(self, call: ToolCall, result: int | Result, *, detail: str | None = None) -> Verdict:
        """`result` is the whole line's exit code, if it has one. For another tool, 0 is success."""
        kind, exit_code = ending(result)
        return self._send(EventType.AFTER_TOOL, **self._describe(call), result=kind, exit_code=exit_code,
                          detail=arg.prose(detail, "detail"))

    def stop(self, *, sent_back: bool | None = None, tokens: int = 0) -> Verdict:
        """The agent wants to end its turn, and DENY sends it back.

        `sent_back` says whether that already happened in this turn. With None, the gate keeps count.
        """
        turn = TURNS[None if sent_back is None else bool(sent_back)]
        return self._send(EventType.STOP, turn=turn, tokens=arg.integer(tokens, "tokens", 64))

    def agent_start(self, hand_off: str | None = None) -> Verdict:
        """This gate's `agent` starts on the task `hand_off`."""
        return self._send(EventType.AGENT_START, hand_off=arg.prose(hand_off, "hand_off"))

    def agent_stop(self, summary: str | None = None, *, aborted: bool = False, tokens: int = 0) -> Verdict:
        """This gate's `agent` has ended, and `summary` is what it reported."""
        return self._send(EventType.AGENT_STOP, detail=arg.prose(summary, "summary"),
                          result=RESULTS[Result.ENDED if aborted else Result.UNKNOWN],
                          tokens=arg.integer(tokens, "tokens", 64))

    def session_end(self, source: str | None = None) -> Verdict:
        """`source` says why."""
        return self._send(EventType.SESSION_END, source=arg.name(source, "source"))

    def _describe(self, call: ToolCall) -> dict[str, Any]:
        if call.tool not in list(Tool):
            raise InvalidArgumentError(f"tool must be a libbw.Tool, not {call.tool!r}")
        command = None if call.command is None else arg.raw(call.command)
        cwd = arg.raw(self.cwd)
        arguments = None if call.input is None else json.dumps(call.input, ensure_ascii=False)
        return dict(
            tool=list(Tool).index(call.tool), call=arg.name(call.id, "id"),
            tool_name=arg.name(call.name, "name"), command=command, command_len=len(command or b""),
            paths=arg.words(call.paths, "paths"), input=arg.name(arguments, "input"),
            cwd=cwd if call.cwd is None else arg.absolute(call.cwd, "cwd", cwd),
            recall_key=arg.name(call.recall_key, "recall_key"))

    def _send(self, kind: EventType, cwd: bytes | None = None, **fields: Any) -> Verdict:
        event = Event(
            size=sizeof(Event), type=kind, cwd=cwd or arg.raw(self.cwd),
            session_dir=None if self.session_dir is None else arg.absolute(self.session_dir, "session_dir"),
            pid=arg.integer(self.pid or 0, "pid"), cannot_ask=bool(self.cannot_ask),
            guarded=arg.words(self.guarded, "guarded"), transcript=arg.path(self.transcript, "transcript"),
            deadline_ms=arg.integer(math.ceil((self.timeout or 0) * 1000), "timeout"),
            **{field: arg.name(getattr(self, field), field)
               for field in ("host", "session", "agent", "agent_type", "model", "effort")}, **fields)
        if self.recall is None:
            return decide(event)
        recall = self.recall

        def work(callback: Any) -> Verdict:
            event.recall = callback
            return decide(event)

        def answer(call: bytes, transcript: bytes | None) -> tuple[int, int]:
            # Raising would withhold a verdict for which a side effect is already reserved.
            try:
                return ending(recall(call.decode(), None if transcript is None else os.fsdecode(transcript)))
            except Exception:
                logging.getLogger("libbw").exception("recall failed, so that call's end stays unknown")
                return UNKNOWN

        return serve(work, answer)
