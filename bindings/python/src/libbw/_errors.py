"""An exception for each error code of <bw/error.h>."""


class Error(Exception):
    """libbw could not answer. A refusal by the gate is a Verdict, never an Error."""


class InvalidArgumentError(Error, ValueError):
    """An argument has a wrong value."""


class ClosedError(Error, ValueError):
    """The Repo or Run has been closed."""


class NoRepoError(Error):
    """The directory is not in a Git worktree."""


class PolicyError(Error):
    """The policy is invalid."""


class LedgerError(Error):
    """The ledger is damaged, or a newer version wrote it."""


class FileError(Error):
    """A file could not be read or written."""


class ProgramError(Error):
    """git or another program is missing, or failed."""


class DeadlineError(Error):
    """A deadline passed."""


class LimitError(Error):
    """The input is past a stated limit."""


class NotFoundError(Error, LookupError):
    """Nothing has that name or id."""


class ExistsError(Error):
    """It exists already."""


class RefusedError(Error):
    """The request is well formed, but the present state rules it out."""


BY_CODE: dict[int, type[Exception]] = {
    -1: MemoryError, -2: InvalidArgumentError, -3: NoRepoError, -4: PolicyError, -5: LedgerError,
    -6: FileError, -7: ProgramError, -8: DeadlineError, -9: LimitError, -10: NotFoundError,
    -11: ExistsError, -12: RefusedError,
}
