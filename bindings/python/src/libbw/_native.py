"""The C API as ctypes sees it, and the lifetime of what it returns."""
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import (CFUNCTYPE, POINTER, Structure, byref, c_char_p, c_int, c_long, c_longlong, c_size_t,
                    c_void_p)
from typing import Any

from ._errors import BY_CODE, ClosedError, Error
from ._locate import load

lib = load()

Words = POINTER(c_char_p)
Out = POINTER(c_void_p)
RecallFunction = CFUNCTYPE(c_int, POINTER(c_int), c_char_p, c_char_p, c_void_p)


class Event(Structure):
    """bw_event. It starts with its size, so this layout stays valid when the library's grows."""

    _fields_ = [
        ("size", c_size_t), ("type", c_int), ("cannot_ask", c_int), ("host", c_char_p), ("session", c_char_p),
        ("agent", c_char_p), ("agent_type", c_char_p), ("cwd", c_char_p), ("session_dir", c_char_p),
        ("transcript", c_char_p), ("source", c_char_p), ("model", c_char_p), ("pid", c_long),
        ("tool", c_int), ("background", c_int), ("tool_name", c_char_p), ("call", c_char_p),
        ("command", c_char_p), ("command_len", c_size_t), ("paths", Words), ("input", c_char_p),
        ("guarded", Words), ("result", c_int), ("exit_code", c_int), ("detail", c_char_p), ("turn", c_int),
        ("deadline_ms", c_int), ("recall", RecallFunction), ("recall_arg", c_void_p),
        ("recall_key", c_char_p), ("effort", c_char_p), ("hand_off", c_char_p), ("tokens", c_longlong),
        ("prelude", c_int), ("subagents", c_int), ("output", c_char_p),
    ]


def declare(names: str, result: Any, *arguments: Any) -> None:
    for name in names.split():
        function = getattr(lib, name)
        function.restype, function.argtypes = result, arguments


declare("bw_version", c_char_p)
declare("bw_free bw_error_free bw_repo_free bw_policy_free bw_evidence_free bw_run_free bw_effects_free "
        "bw_verdict_free", None, c_void_p)
declare("bw_error_message bw_repo_root bw_policy_json bw_evidence_json bw_run_dir bw_run_command "
        "bw_run_log_path bw_effects_json bw_verdict_reason bw_verdict_context bw_verdict_notice "
        "bw_verdict_json", c_char_p, c_void_p)
declare("bw_verdict_decision", c_int, c_void_p)
declare("bw_run_argv", Words, c_void_p)
declare("bw_repo_open", c_int, Out, c_char_p, Out)
declare("bw_repo_status bw_policy_open bw_effects_open bw_effects_reconcile", c_int, Out, c_void_p, Out)
declare("bw_policy_parse", c_int, Out, c_char_p, c_size_t, Out)
declare("bw_evidence_open_at", c_int, Out, c_void_p, Words, c_char_p, Out)
declare("bw_run_begin", c_int, Out, c_void_p, c_char_p, Words, c_char_p, Out)
declare("bw_run_end", c_int, POINTER(c_int), c_void_p, c_int, Out)
declare("bw_effects_settle", c_int, Out, c_void_p, c_char_p, c_int, c_char_p, Out)
declare("bw_effects_again bw_effects_approve", c_int, Out, c_void_p, c_char_p, Out)
declare("bw_gate_handle", c_int, Out, POINTER(Event), Out)
declare("bw_gate_explain", c_int, Out, c_char_p, c_char_p, c_size_t, Out)


def library_version() -> str:
    """The version of the C library that is loaded, such as "0.2.0"."""
    return str(lib.bw_version(), "ascii")


def call(function: Any, *arguments: object) -> None:
    """Calls a function whose last argument is a bw_error **, and raises its failure."""
    error = c_void_p()
    if code := function(*arguments, byref(error)):
        message = str(lib.bw_error_message(error), "utf-8", "replace")
        lib.bw_error_free(error)
        raise BY_CODE.get(code, Error)(message)


@contextmanager
def output(free: Any, function: Any, *arguments: object) -> Iterator[c_void_p]:
    """What `function` returns through its first argument, for the length of the block."""
    pointer = c_void_p()
    try:
        call(function, byref(pointer), *arguments)
        yield pointer
    finally:
        free(pointer)


class Handle:
    """A C object that serves one thread at a time, and is freed when closed or collected."""

    def __init__(self, name: str, free: Any, function: Any, *arguments: object) -> None:
        self._name = name
        self._lock = threading.Lock()
        self._pointer = c_void_p()
        self._free = weakref.finalize(self, free, self._pointer)
        # At exit, a daemon thread may still be inside a call.
        self._free.atexit = False
        call(function, byref(self._pointer), *arguments)

    @contextmanager
    def use(self) -> Iterator[c_void_p]:
        with self._lock:
            if not self._free.alive:
                raise ClosedError(f"this {self._name} is closed")
            yield self._pointer

    def close(self) -> None:
        with self._lock:
            self._free()
