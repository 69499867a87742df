"""Runs one unittest file against a private install of a build, and reports in TAP for Meson.

Usage: run_installed.py BUILD_DIR PREFIX TEST_FILE

The copy never sits at the prefix that it was configured for, so every test also proves that an
install can be moved. The test finds it through BW, and the build through BW_BUILD.
"""
import fcntl
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path


def install(build, destination):
    # ./dev installs once for all tests, since Meson takes a second each time.
    if "BW_STAGED" in os.environ:
        subprocess.run(["cp", "-RPp", os.environ["BW_STAGED"] + "/.", destination], check=True)
        return
    # Installing first brings the build up to date, which two tests must not do at once.
    with open(build / "install.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.run(["meson", "install", "--quiet", "-C", build, "--destdir", destination],
                       stdout=sys.stderr, check=True)


class TapResult(unittest.TestResult):
    """A line on stdout for each test, and the details of each failure on stderr."""

    def __init__(self):
        super().__init__()
        self.lines = 0

    def report(self, test, verdict, directive=""):
        self.lines += 1
        print(f"{verdict} {self.lines} {test.id().partition('.')[2].replace('#', '')}{directive}", flush=True)

    def flush(self):
        """Prints and forgets the failures so far, and returns whose they were."""
        failed = self.failures + self.errors
        for test, trace in failed:
            print(f"FAILED {test}\n{trace}", file=sys.stderr, flush=True)
        self.failures, self.errors = [], []
        return [test for test, _ in failed]

    def startTest(self, test):
        self.report_fixtures()
        super().startTest(test)

    def stopTest(self, test):
        super().stopTest(test)
        skipped = dict(self.skipped).get(test)
        if self.flush() or test in self.unexpectedSuccesses:
            self.report(test, "not ok")
        else:
            self.report(test, "ok", f" # SKIP {skipped}" if skipped else "")

    def report_fixtures(self):
        """A class or module fixture fails between tests."""
        for fixture in self.flush():
            self.report(fixture, "not ok")


def main(build, prefix, file):
    with tempfile.TemporaryDirectory(prefix="bw-install-") as stage:
        # Some stories run as another user.
        os.chmod(stage, 0o755)
        install(build, stage)
        os.environ.update(BW=f"{stage}{prefix}/bin/bw", BW_BUILD=str(build))
        sys.path[:0] = [str(file.parent), str(Path(__file__).resolve().parent.parent / "stories")]
        result = TapResult()
        unittest.defaultTestLoader.loadTestsFromName(file.stem).run(result)
        result.report_fixtures()
    if not result.lines:
        raise SystemExit(f"{file} holds no test")
    print(f"1..{result.lines}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
