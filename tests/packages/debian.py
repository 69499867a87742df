"""A minimal Debian 12 with git, in which a story's commands run. Making and entering it needs root."""
import shutil
import subprocess
import sys

from private_copies import from_conda
from sources import RELEASE, mirror


class Debian:
    def __init__(self, cache):
        self.root = cache / "debian"
        self.node = from_conda("nodejs=20", cache / "node")
        if not (self.root / "complete").exists():
            print(f"== Installing a minimal Debian into {self.root}", file=sys.stderr, flush=True)
            shutil.rmtree(self.root, ignore_errors=True)
            subprocess.run(["debootstrap", "--variant=minbase", "--include=git", RELEASE, self.root,
                            mirror()], stdout=subprocess.DEVNULL, check=True)
            (self.root / "complete").touch()

    def enter(self, place, readable, node):
        """Moves what a Scratch runs inside, where it may change only its HOME. Returns the words for that."""
        words = [shutil.which("bwrap"), "--tmpfs", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"]
        for name in ("bin", "etc", "lib", "lib64", "sbin", "usr", "var"):
            words += ["--ro-bind-try", self.root / name, "/" + name]
        for path in readable + [self.node] * node:
            words += ["--ro-bind", path, path]
        words += ["--bind", place.home, place.home]

        folders = [place.home / ".local/bin", place.home / "bin", "/usr/bin", *[self.node / "bin"] * node]
        place.env.update(PATH=":".join(map(str, folders)), SHELL="/bin/bash")
        outside = place.run
        place.run = lambda argv, *more, **options: outside([*words, *argv], *more, **options)
        return words
