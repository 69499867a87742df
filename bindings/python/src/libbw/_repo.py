"""A worktree: its policy, its evidence and its side effects."""
import itertools
import os
from collections.abc import Iterable
from ctypes import byref, c_int, string_at
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from . import _arguments as arg
from ._errors import InvalidArgumentError
from ._native import Handle, call, lib, output
from ._reports import Approval, Effect, Evidence, EvidenceStatus, Outcome, Policy, read

Self = TypeVar("Self", bound="Closing")


class Closing:
    _handle: Handle

    def close(self) -> None:
        """Waits for a call in another thread. Any later call raises ClosedError."""
        self._handle.close()

    def __enter__(self: Self) -> Self:
        with self._handle.use():
            return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def parse_policy(text: str | bytes) -> Policy:
    """Validates a policy's text. PolicyError names the key or line at fault."""
    data = text if isinstance(text, bytes) else arg.utf8(text, "text")
    with output(lib.bw_policy_free, lib.bw_policy_parse, data, len(data)) as policy:
        return read(Policy, lib.bw_policy_json(policy))


class Run(Closing):
    """From Repo.begin_run(). Run `argv` in `cwd`, then call end(); without that, nothing is recorded."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        with handle.use() as run:
            words = itertools.takewhile(lambda word: word is not None, lib.bw_run_argv(run))
            self.argv: tuple[str, ...] = tuple(map(os.fsdecode, words))
            self.cwd = Path(os.fsdecode(lib.bw_run_dir(run)))
            #: The command as a person would type it.
            self.command: str = os.fsdecode(lib.bw_run_command(run))
            #: Where the caller may keep the output. It is private to the user, and pruned by age.
            self.log_path = Path(os.fsdecode(lib.bw_run_log_path(run)))

    def __repr__(self) -> str:
        return f"<libbw.Run {self.command!r}>"

    def end(self, exit_code: int | None) -> EvidenceStatus:
        """Records the run once. None, or the negative code of a signal, proves nothing."""
        code = -1 if exit_code is None else arg.integer(exit_code, "exit_code")
        status = c_int()
        with self._handle.use() as run:
            call(lib.bw_run_end, byref(status), run, code)
        return list(EvidenceStatus)[status.value]


@dataclass(frozen=True)
class Status:
    approvals: tuple[Approval, ...]


class Repo(Closing):
    """The worktree that holds `path`. Every call reads the files, the policy and the ledger anew."""

    def __init__(self, path: arg.AnyPath = ".") -> None:
        self._handle = Handle("Repo", lib.bw_repo_free, lib.bw_repo_open, arg.absolute(path, "path"))
        with self._handle.use() as repo:
            self.root = Path(os.fsdecode(lib.bw_repo_root(repo)))

    def __repr__(self) -> str:
        return f"libbw.Repo({str(self.root)!r})"

    def policy(self) -> Policy:
        """The policy in force. An invalid file is not an exception: see Policy.error."""
        with self._handle.use() as repo, output(lib.bw_policy_free, lib.bw_policy_open, repo) as policy:
            return read(Policy, lib.bw_policy_json(policy))

    def evidence(self, kinds: Iterable[str] | None = None, *, revision: str | None = None) -> Evidence:
        """Judges `kinds`, or the required checks, against a commit or the files as they are now."""
        arguments = arg.words(kinds, "kinds"), arg.name(revision, "revision")
        with (self._handle.use() as repo,
              output(lib.bw_evidence_free, lib.bw_evidence_open_at, repo, *arguments) as evidence):
            return read(Evidence, lib.bw_evidence_json(evidence))

    def begin_run(self, kind: str, argv: Iterable[arg.AnyPath] | None = None, *,
                  cwd: arg.AnyPath | None = None) -> Run:
        """Notes the files before a check that the caller runs. The defaults are the policy's own."""
        arguments = arg.name(kind, "kind"), arg.words(argv, "argv"), arg.path(cwd, "cwd")
        with self._handle.use() as repo:
            return Run(Handle("Run", lib.bw_run_free, lib.bw_run_begin, repo, *arguments))

    def effects(self) -> tuple[Effect, ...]:
        """The side effects that are pending or unknown, oldest first. Runs no probe."""
        return self._effects(lib.bw_effects_open)

    def reconcile(self) -> tuple[Effect, ...]:
        """Asks git, gh and npm about each open side effect, and returns each with its outcome now."""
        return self._effects(lib.bw_effects_reconcile)

    def settle(self, id: str, outcome: Outcome, note: str) -> Effect:
        """Records a person's word, SUCCESS or FAILED, and in `note` how they know."""
        if outcome not in (Outcome.SUCCESS, Outcome.FAILED):
            raise InvalidArgumentError("outcome must be Outcome.SUCCESS or Outcome.FAILED")
        return self._effects(lib.bw_effects_settle, arg.name(id, "id"), list(Outcome).index(outcome),
                             arg.prose(note, "note"))[0]

    def again(self, id: str) -> Effect:
        """Permits one repeat of a side effect that succeeded."""
        return self._effects(lib.bw_effects_again, arg.name(id, "id"))[0]

    def approvals(self) -> tuple[Approval, ...]:
        """The calls that were refused because their host cannot ask."""
        return read(Status, self._json(lib.bw_repo_status)).approvals

    def approve(self, id: str) -> Approval:
        """Admits one of approvals(), once."""
        return read(Approval, self._json(lib.bw_effects_approve, arg.name(id, "id")))

    def _effects(self, function: Any, *arguments: object) -> tuple[Effect, ...]:
        with self._handle.use() as repo, output(lib.bw_effects_free, function, repo, *arguments) as effects:
            return read(tuple[Effect, ...], lib.bw_effects_json(effects))

    def _json(self, function: Any, *arguments: object) -> bytes:
        with self._handle.use() as repo, output(lib.bw_free, function, repo, *arguments) as text:
            return string_at(text)
