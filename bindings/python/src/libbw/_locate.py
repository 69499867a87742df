"""Finds and loads the installed C library."""
import ctypes
import os
import subprocess
import sys
from collections.abc import Iterator

FILE = "libbw.0.dylib" if sys.platform == "darwin" else "libbw.so.0"
PREFIXES = ("~/.local", "/usr/local", "/opt/homebrew")


def candidates() -> Iterator[str]:
    if chosen := os.environ.get("BW_PREFIX"):
        yield os.path.join(chosen, "lib", FILE)
        return
    try:
        folder = subprocess.check_output(["pkg-config", "--variable=libdir", "libbw"],
                                         stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError):
        pass
    else:
        # pkg-config escapes a space for the shell, even in a variable.
        yield os.path.join(os.fsdecode(folder).rstrip("\n").replace("\\ ", " "), FILE)
    for prefix in PREFIXES:
        yield os.path.join(os.path.expanduser(prefix), "lib", FILE)
    # A bare name is looked for wherever the system keeps its libraries.
    yield FILE


def load() -> ctypes.CDLL:
    failures = []
    for path in candidates():
        try:
            return ctypes.CDLL(path)
        except OSError as failure:
            failures.append(f"\n  {failure}")
    raise ImportError("the C library libbw was not found. Install it with `./dev install` in its source, "
                      "or set BW_PREFIX to the prefix that holds it. Tried:" + "".join(failures))
