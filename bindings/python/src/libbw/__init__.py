"""Fresh evidence, at-most-once side effects and a policy for coding agents.

Importing this loads the C library, and raises ImportError if that is not installed.
"""
from ._errors import (ClosedError, DeadlineError, Error, ExistsError, FileError, InvalidArgumentError,
                      LedgerError, LimitError, NoRepoError, NotFoundError, PolicyError, ProgramError,
                      RefusedError)
from ._gate import Gate, Result, Tool, ToolCall, Verdict, explain
from ._native import library_version
from ._repo import Repo, Run, parse_policy
from ._reports import (ActionRule, Approval, Caveat, Check, CheckResult, Decision, Effect, Evidence,
                       EvidenceStatus, ExplainedCommand, Explanation, Outcome, Policy, ReviewRules, Rule,
                       TddRules)

__all__ = [
    "ActionRule", "Approval", "Caveat", "Check", "CheckResult", "ClosedError", "DeadlineError", "Decision",
    "Effect", "Error", "Evidence", "EvidenceStatus", "ExistsError", "ExplainedCommand", "Explanation",
    "FileError", "Gate", "InvalidArgumentError", "LedgerError", "LimitError", "NoRepoError", "NotFoundError",
    "Outcome", "Policy", "PolicyError", "ProgramError", "RefusedError", "Repo", "Result", "ReviewRules",
    "Rule", "Run", "TddRules", "Tool", "ToolCall", "Verdict", "explain", "library_version", "parse_policy",
]
