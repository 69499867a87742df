"""Lets the library call back into Python.

A KeyboardInterrupt that strikes inside a ctypes callback is lost, and C is handed an undefined
result. So the library runs in a thread of its own, which no signal interrupts, and the caller's
thread answers its questions.
"""
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, TypeVar

from ._native import RecallFunction

T = TypeVar("T")
UNKNOWN = (0, 0)


def serve(work: Callable[[Any], T], answer: Callable[[bytes, bytes | None], tuple[int, int]]) -> T:
    """Returns work(a bw_recall_fn). `answer` gives a bw_result and an exit code for each question."""
    questions: SimpleQueue[tuple[bytes, bytes | None] | None] = SimpleQueue()
    answers: SimpleQueue[tuple[int, int] | None] = SimpleQueue()

    def ask(exit_code: Any, call: bytes, transcript: bytes | None, _: object) -> int:
        questions.put((call, transcript))
        reply = answers.get()
        if reply is None:
            # The caller was interrupted, so no later question gets an answer either.
            answers.put(None)
        result, exit_code[0] = reply or UNKNOWN
        return result

    with ThreadPoolExecutor(1, "libbw") as thread:
        try:
            future = thread.submit(work, RecallFunction(ask))
            future.add_done_callback(lambda _: questions.put(None))
            for question in iter(questions.get, None):
                answers.put(answer(*question))
        finally:
            answers.put(None)
    return future.result()
