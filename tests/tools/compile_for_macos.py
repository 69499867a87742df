"""Compiles each C file of the product with zig against macOS's own headers. Nothing is linked or run.

Usage: compile_for_macos.py BUILD_DIR
"""
import json
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# The dependencies' headers are the same everywhere. The rest of /usr/include is Linux's own.
BORROWED = ["jansson*", "sodium*", "git2*", "cmark*", "yaml.h", "*curses*.h", "unctrl.h", "term.h"]


def compile_one(entry, headers):
    words = shlex.split(entry["command"])
    flags = [word.replace("-D_GNU_SOURCE", "-D_DARWIN_C_SOURCE") for word in words
             if word.startswith(("-D", "-W", "-std", "-I")) and not word.startswith("-I/usr/include")]
    return subprocess.run(["zig", "cc", "-target", "aarch64-macos", *flags, "-Werror", "-O0", "-g0",
                           "-fno-sanitize=undefined", "-isystem", headers, "-c", entry["file"],
                           "-o", f"{headers}/{id(entry)}.o"], cwd=entry["directory"]).returncode


def main(build):
    entries = {Path(entry["directory"], entry["file"]).resolve(): entry
               for entry in json.loads((build / "compile_commands.json").read_text())}
    sources = [file for folder in ("libbw", "bw-cli", "bw-hooks") for file in (ROOT / folder).rglob("*.c")
               if "node_modules" not in file.parts]
    with tempfile.TemporaryDirectory() as headers, ThreadPoolExecutor(os.cpu_count()) as pool:
        for header in (file for pattern in BORROWED for file in Path("/usr/include").glob(pattern)):
            Path(headers, header.name).symlink_to(header)
        failed = sum(map(bool, pool.map(lambda file: compile_one(entries[file], headers), sources)))
    print(f"macOS: {len(sources) - failed} passed, {failed} failed")
    sys.exit(bool(failed or not sources))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
