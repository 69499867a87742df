"""What must hold for each binding once its package is installed."""
import os
import re
import shutil
import sys
from pathlib import Path

from harness import BW, Scratch

ROOT = Path(__file__).resolve().parents[2]
PREFIX = BW.parents[1]


def succeed(done):
    if done.returncode:
        raise AssertionError(f"{done.args} exited {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


class Packaged:
    """Mixed into a Story that sets `folder`, `language`, `example` and `interpreter`.

    `place` is a Scratch outside the checkout, and `source` a copy of the binding in it.
    """

    player_env = {"BW_PREFIX": str(PREFIX)}

    @classmethod
    def setUpClass(cls):
        cls.place = Scratch()
        cls.addClassCleanup(cls.place.close)
        cls.source = cls.place.home / "source"
        shutil.copytree(ROOT / "bindings" / cls.folder, cls.source,
                        ignore=shutil.ignore_patterns("node_modules", "*.node", "build", "dist"))
        for part in ("test", "examples"):
            shutil.copytree(cls.source / part, cls.place.dir / part)

    def run_in(self, repo, script, *args):
        return repo.run([*self.interpreter, self.place.dir / script, *args], env=self.player_env, timeout=120)

    def elsewhere(self):
        """An environment in which nothing points to libbw."""
        scratch = self.scratch()
        if any(Path(top, "include/bw").exists() for top in ("/usr", "/usr/local", "/opt/homebrew")):
            self.skipTest("libbw is installed for the whole system")
        scratch.env["PATH"] = os.environ["PATH"]
        scratch.program("bw", "echo Bitwarden")
        return scratch

    def copy_beside_command(self, scratch):
        """An environment in which only the bw on PATH leads to libbw, laid out as on Debian."""
        prefix = scratch.home / "on path"
        self.copy_library(prefix)
        if sys.platform == "linux":
            (prefix / "lib").rename(prefix / "x86_64-linux-gnu")
            os.renames(prefix / "x86_64-linux-gnu", prefix / "lib/x86_64-linux-gnu")
        scratch.write(prefix / "bin/bw", "#!/bin/sh\n")
        return {"PATH": f"{prefix}/bin{os.pathsep}{os.environ['PATH']}"}

    def copy_library(self, prefix):
        for part in ("include", "lib"):
            shutil.copytree(PREFIX / part, prefix / part, symlinks=True)
        return {"PKG_CONFIG_PATH": os.fspath(prefix / "lib/pkgconfig")}

    def test_the_package_has_the_version_of_the_library(self):
        self.assertIn(f"libbw-{self.place.bw('--version').stdout.split()[-1]}", self.package.name)

    def test_the_example_guards_its_tool(self):
        repo = self.repo()
        done = self.run_in(repo, self.example, "echo ok, edited > src/app.txt", "done", "./check.sh",
                           "git commit -qam edit", "git push -q", "git push origin HEAD:main",
                           "eval $next", "done")
        self.assertExit(done, 0)
        self.assertRegex(done.stdout, r"(?s)sent back: .*test is missing.*> git push -q\nexit 0\n"
                                      r".*\nrefused: .*already happened"
                                      r".*\nrefused: .*bw approve"
                                      r".*\nbw: test ✓ .*pushed main to origin/main\n$")
        self.assertEqual(repo.sh("git rev-parse HEAD"), repo.sh("git -C ~/remote.git rev-parse main"))

    def test_the_manual_runs(self):
        blocks = re.findall(rf"^```{self.language}\n(.*?)^```",
                            (ROOT / "docs/bindings.md").read_text("utf-8"), re.M | re.S)
        self.assertTrue(blocks)
        script = "manual" + Path(self.example).suffix
        self.place.write(script, "".join(blocks))
        repo = self.repo()
        self.assertEqual(succeed(self.run_in(repo, script)), "test missing\nfresh\n")
        self.assertEqual([record["data"]["outcome"] for record in repo.records("action.ended")], ["success"])
