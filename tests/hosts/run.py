"""Plays the stories inside a real host, against a scripted model on loopback.

The host is a private npm copy, run with a temporary HOME, a dummy key and none of this environment but PATH.
"""
import argparse
import importlib
import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.append(str(HERE.parent / "stories"))

from private_copies import from_conda, from_npm  # noqa: E402

HOSTS = sorted(file.stem.replace("_", "-") for file in (HERE / "adapters").glob("*.py"))


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("host", nargs="?", choices=HOSTS, help="without one, each in turn")
    parser.add_argument("--latest", action="store_true", help="take the newest release, not the pinned one")
    parser.add_argument("--prefix", required=True, type=Path, help="where bw is installed")
    parser.add_argument("--cache", required=True, type=Path, help="where to keep the host's private copy")
    parser.add_argument("-k", dest="words", action="append", metavar="WORD", help="only stories so named")
    return parser.parse_args()


def provide_node(host, cache):
    """Puts a private Node first on PATH if the system's is too old for the host."""
    found = subprocess.run(["node", "-p", "parseInt(process.versions.node)"], capture_output=True, check=True)
    if int(found.stdout) >= host.node:
        return
    folder = cache.resolve() / f"node-{host.node}"
    if not (folder / "bin/node").exists():
        if not shutil.which("micromamba"):
            sys.exit(f"{host.package} needs Node {host.node}, and this is Node {int(found.stdout)}. "
                     "Put a newer one on PATH, or install micromamba so that a private copy can be fetched.")
        from_conda(f"nodejs={host.node}", folder)
    os.environ["PATH"] = f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"


def newest(package):
    name = package.rpartition("@")[0]
    found = subprocess.run(["npm", "view", name, "version"], stdout=subprocess.PIPE, text=True, check=True)
    return f"{name}@{found.stdout.strip()}"


def play_each():
    """Each in a process of its own, since the stories are bound to one host as they are loaded."""
    failed = [name for name in HOSTS if subprocess.call([sys.executable, __file__, name, *sys.argv[1:]])]
    print(f"Failed in: {', '.join(failed)}" if failed else "Every host passed.")
    return 1 if failed else 0


def private_client(host, cache):
    folder = cache.resolve() / f"{host.name}-{host.package.rpartition('@')[2]}"
    return from_npm(host.package, folder, scripts=True) / "node_modules/.bin" / host.program


def main():
    arguments = parse_arguments()
    bw = arguments.prefix.resolve() / "bin/bw"
    if not bw.exists():
        sys.exit(f"There is no {bw}. Run ./dev install --prefix {arguments.prefix} first.")
    if not arguments.host:
        return play_each()
    os.environ["BW"] = str(bw)
    adapter = importlib.import_module("adapters." + arguments.host.replace("-", "_"))
    base = importlib.import_module("stage").HostStory
    base.Host = adapter.Host
    try:
        if arguments.latest:
            pinned, adapter.Host.package = adapter.Host.package, newest(adapter.Host.package)
            base.is_newer = pinned != adapter.Host.package
        provide_node(adapter.Host, arguments.cache)
        base.client = private_client(adapter.Host, arguments.cache)
    except (OSError, subprocess.CalledProcessError) as fault:
        sys.exit(f"Could not install {adapter.Host.package}: {fault}")

    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{word}*" for word in arguments.words or [""]]
    stories = loader.loadTestsFromNames(["stories", "watched", "workspace", adapter.__name__])
    result = unittest.TextTestRunner(sys.stdout, verbosity=2).run(stories)
    failed = len({getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors})
    passed = result.testsRun - failed - len(result.skipped)
    print(f"{adapter.Host.package}: {passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
