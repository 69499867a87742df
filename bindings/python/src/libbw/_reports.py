"""The library's answers as frozen dataclasses. Each field is the JSON key of that name, in snake case."""
import functools
import json
import re
import types
import typing
from collections.abc import Mapping
from dataclasses import dataclass, is_dataclass
from enum import Enum
from typing import Any, TypeVar

T = TypeVar("T")


# The members of these three stand in the order of their values in C.
class Decision(str, Enum):
    DENY = "deny"
    ASK = "ask"
    ALLOW = "allow"


class EvidenceStatus(str, Enum):
    MISSING = "missing"  # The check never ran.
    STALE = "stale"  # It ran on other content, or under another definition.
    FAILED = "failed"  # It failed on this content.
    UNSTABLE = "unstable"  # Files changed while it ran.
    UNATTRIBUTED = "unattributed"  # It ran in a way that proves nothing.
    FRESH = "fresh"  # It passed on this content.


class Outcome(str, Enum):
    UNKNOWN = "unknown"  # It may or may not have happened.
    PENDING = "pending"  # Admitted, and no end was reported.
    FAILED = "failed"  # It did not happen.
    SUCCESS = "success"  # It happened.


@dataclass(frozen=True)
class Check:
    """A kind of check. `run` is the policy's own command, and `argv` the other commands that count."""

    kind: str
    required: bool
    builtin: bool
    exact: bool
    run: str | None
    cwd: str | None
    scope: tuple[str, ...] | None
    argv: tuple[tuple[str, ...], ...]
    whole: bool = False
    summary: bool = True


@dataclass(frozen=True)
class Rule:
    """`decision` is what holds now, and `written` what the file says."""

    decision: Decision
    written: Decision
    expires_at: str | None
    expired: bool


@dataclass(frozen=True)
class ActionRule(Rule):
    """The rule for a kind of side effect. `origin` is "rule" or "default"."""

    kind: str
    custom: bool
    minor: bool
    origin: str
    argv: tuple[tuple[str, ...], ...]
    tools: tuple[str, ...]
    require: tuple[str, ...]


@dataclass(frozen=True)
class TddRules:
    """As the file has them: None stands for a key that it leaves out."""

    mode: str | None
    runner: str | None
    tests: tuple[str, ...] | None


@dataclass(frozen=True)
class ReviewRules:
    """As the file has them: None stands for a key that it leaves out."""

    require: tuple[str, ...] | None
    high_risk: tuple[str, ...] | None


@dataclass(frozen=True)
class Policy:
    """`source` is a path, "default" or "invalid". While `error` is set, every side effect is denied."""

    source: str
    error: str | None
    vanished: bool
    digest: str | None
    require: tuple[str, ...]
    ignore: tuple[str, ...]
    checks: tuple[Check, ...]
    actions: tuple[ActionRule, ...]
    opaque: Rule
    tdd: TddRules | None
    review: ReviewRules | None
    protect: tuple[str, ...] = ()
    caveats: str = "send-back"


@dataclass(frozen=True)
class Caveat:
    """What a person should know about a pass. A `serious` one stays until it is undone or accepted."""

    type: str
    serious: bool
    test: str | None
    file: str | None
    text: str


@dataclass(frozen=True)
class CheckResult:
    """`changed` names up to 20 of `changed_count` files, and `evidence` is the deciding run's record."""

    kind: str
    status: EvidenceStatus
    reason: str | None
    changed: tuple[str, ...]
    changed_count: int
    scope: tuple[str, ...] | None
    run: str | None
    next: str | None
    evidence: Mapping[str, Any] | None
    partial: bool = False
    counts: str | None = None
    caveats: tuple[Caveat, ...] = ()


@dataclass(frozen=True)
class Evidence:
    """True only if `ok`. `reason` is set when the policy or the ledger is at fault."""

    ok: bool
    tree: str
    reason: str | None
    results: tuple[CheckResult, ...]
    clean: bool = False  # `ok`, with no serious caveat.

    def __bool__(self) -> bool:
        return self.ok


@dataclass(frozen=True)
class Effect:
    """A side effect that the gate admitted. A `blocking` one holds back every other."""

    id: str
    kind: str
    status: Outcome
    command: str | None
    detail: str | None
    blocking: bool
    at: str
    host: str | None
    session: str | None
    description: str | None = None


@dataclass(frozen=True)
class Approval:
    """A call that was refused because its host cannot ask."""

    id: str
    command: str
    reason: str
    at: str
    granted: bool


@dataclass(frozen=True)
class ExplainedCommand:
    """`role` is "action", "check", "opaque", "read-only" or "other". `dir` is None when unknown."""

    command: str
    dir: str | None
    role: str
    kinds: tuple[str, ...]
    decision: Decision
    rule: str | None
    note: str | None


@dataclass(frozen=True)
class Explanation:
    """`checks` count if the line exits 0, and `advice` says how to make the others count."""

    decision: Decision
    reasons: tuple[str, ...]
    actions: tuple[str, ...]
    checks: tuple[str, ...]
    opaque: bool
    advice: tuple[str, ...]
    commands: tuple[ExplainedCommand, ...]

    def __bool__(self) -> bool:
        """As for a Verdict: true only if the decision is ALLOW."""
        return self.decision is Decision.ALLOW


@functools.cache
def fields_of(shape: type) -> list[tuple[str, str, Any]]:
    """Each field's name, JSON key and type."""
    return [(name, re.sub("_(.)", lambda after: after[1].upper(), name), hint)
            for name, hint in typing.get_type_hints(shape).items()]


def convert(shape: Any, value: Any) -> Any:
    origin = typing.get_origin(shape)
    if value is None:
        return None
    if origin in (types.UnionType, typing.Union):
        return convert(typing.get_args(shape)[0], value)
    if origin is tuple:
        return tuple(convert(typing.get_args(shape)[0], item) for item in value)
    if origin is None and is_dataclass(shape):
        return shape(**{name: convert(hint, value.get(key, getattr(shape, name, None)))
                        for name, key, hint in fields_of(shape)})
    return shape(value) if origin is None and issubclass(shape, Enum) else value


def read(shape: type[T], text: bytes) -> T:
    """Keys that a newer library adds are passed over."""
    return typing.cast(T, convert(shape, json.loads(text)))
