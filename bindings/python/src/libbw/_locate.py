"""Finds and loads the installed C library."""
import ctypes
import glob
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator

FILE = "libbw.0.dylib" if sys.platform == "darwin" else "libbw.so.0"
PREFIXES = ("~/.local", "/usr/local", "/opt/homebrew")


def under(prefix: str) -> list[str]:
    """Debian keeps libraries in a folder such as lib/x86_64-linux-gnu, and Fedora in lib64."""
    others = (os.path.join(glob.escape(prefix), folder, FILE) for folder in ("lib/*-linux-*", "lib64"))
    return [os.path.join(prefix, "lib", FILE), *(path for other in others for path in glob.glob(other))]


def candidates() -> Iterator[str]:
    if chosen := os.environ.get("BW_PREFIX"):
        yield from under(chosen)
        return
    try:
        folder = subprocess.check_output(["pkg-config", "--variable=libdir", "libbw"],
                                         stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError):
        pass
    else:
        # pkg-config escapes a space for the shell, even in a variable.
        yield os.path.join(os.fsdecode(folder).rstrip("\n").replace("\\ ", " "), FILE)
    if command := shutil.which("bw"):
        yield from under(os.path.dirname(os.path.dirname(os.path.realpath(command))))
    for prefix in PREFIXES:
        yield from under(os.path.expanduser(prefix))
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
