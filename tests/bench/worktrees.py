"""Large worktrees, committed and packed as after a clone."""
import random
import shutil
import subprocess
import sys
import time

from harness import Repo


def commit(repo):
    repo.sh("git -c core.bigFileThreshold=1 add -Af && git commit -qm files", timeout=1200)
    # Git reads again any file that is as new as its index, which would flatter us.
    time.sleep(1.1)
    repo.sh("git update-index --refresh --force-write-index", timeout=1200)
    return repo


def generated(count):
    """Files of 2 KB, 10 to a folder and 10 folders to a parent."""
    repo, chance = Repo(), random.Random(count)
    for number in range(count):
        *folders, name = f"{number:0{len(str(count - 1))}}"
        repo.write("/".join([*(f"dir{digit}" for digit in folders), f"file{name}.c"]),
                   chance.randbytes(1024).hex())
    return commit(repo)


def debian_source(cache):
    """None on a system without apt."""
    folder = cache / "glibc-source"
    if not folder.exists() and shutil.which("apt-get"):
        subprocess.run(["apt-get", "download", "-qq", "glibc-source"], cwd=cache, check=True)
        subprocess.run(["dpkg-deb", "-x", max(cache.glob("glibc-source_*.deb")), folder], check=True)
    return next(folder.glob("usr/src/glibc/glibc-*.tar.xz"), None)


def real(bench):
    """A name and a Repo; None if there is no source to unpack."""
    tarball = bench.source or debian_source(bench.cache)
    if not tarball:
        print("No real source tree is measured. Give one with --source.", file=sys.stderr)
        return None
    repo = Repo()
    subprocess.run(["tar", "-xf", tarball, "-C", repo.dir, "--strip-components=1", "--no-same-owner"],
                   check=True)
    return tarball.name.partition(".t")[0], commit(repo)
