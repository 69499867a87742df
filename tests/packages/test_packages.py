"""Each way to install what `./dev dist` built guards the real Claude Code. Run by `./dev packages`.

With BW_MINIMAL set, the person and the agent work in a minimal Debian, and not in this system.
"""
import hashlib
import os
import shutil
import subprocess
import tarfile
import time
from pathlib import Path

from adapters.claude_code import Host
from debian import Debian
from harness import BW, POLICY, Story
from model import Finish, Shell, Write
from registry import Verdaccio
from run import private_client
from stage import HostStory

ROOT = Path(__file__).resolve().parents[2]
OUT = ROOT / "build-dist/out"
VERSION = subprocess.check_output([BW, "--version"], text=True).split()[-1]
PLATFORM = "-".join(subprocess.check_output(["node", "-p", "`${process.platform} ${process.arch}`"],
                                            text=True).split())
HOME = ".local/share/better-workflows"
QUIET_NPM = "audit=false\nfund=false\nupdate-notifier=false\n"
SECONDS_TO_GUARDED = 30


def without_bw(place):
    """Takes bw off the PATH, and puts ~/.local/bin on it."""
    folders = [folder for folder in place.env["PATH"].split(os.pathsep) if not Path(folder, "bw").exists()]
    place.env["PATH"] = os.pathsep.join([str(place.home / ".local/bin"), *folders])
    return place


class Ways(HostStory):
    Host = Host

    @classmethod
    def setUpClass(cls):
        cls.client = private_client(Host, ROOT / ".cache/hosts")
        cls.debian = Debian(ROOT / ".cache/minimal") if os.environ.get("BW_MINIMAL") else None
        registry = Verdaccio()
        cls.addClassCleanup(registry.close)
        registry.wait()
        address = f"//127.0.0.1:{registry.port}/"
        cls.npmrc = f"registry=http:{address}\n{address}:_authToken=none\n{QUIET_NPM}"
        registry.scratch.write("../.npmrc", cls.npmrc)
        for package in (OUT / "npm").glob("*.tgz"):
            registry.scratch.sh(f"npm publish '{package}'")

    def newcomer(self, *policy, node):
        repo = without_bw(self.stage(*policy, install=False))
        repo.write("../.npmrc", f"{self.npmrc}prefix={repo.home}/.local\n")
        (repo.home / ".local/lib").mkdir(parents=True)  # npm 10's npx fails without it
        self.inside = []
        if self.debian:
            self.inside = self.debian.enter(repo, [OUT, BW.parents[1], self.client.parents[1]], node)
            found = repo.sh("type -P bw cc make meson python3 node git || true").split()
            self.assertEqual([Path(path).name for path in found], ["node"] * node + ["git"])
        return repo

    def run_headless(self, argv, cwd):
        return super().run_headless([*self.inside, *argv], cwd)

    def timed(self, repo, line):
        start = time.monotonic()
        said = repo.sh(line)
        seconds = time.monotonic() - start
        print(f"guarded in {seconds:.1f} s ", end="", flush=True)
        self.assertLess(seconds, SECONDS_TO_GUARDED)
        return said

    def set_up_with(self, line, node=False):
        repo = self.newcomer(False, node=node)
        repo.write("test.sh", "#!/bin/sh\n./check.sh\n")
        repo.commit()
        said = self.timed(repo, line)
        self.assertMentions(said, "Wrote " + POLICY, "Claude Code: the gate is", "0 failures")
        # With nobody to ask, the first push would be refused too.
        repo.write(POLICY, repo.read(POLICY).replace('"ask"', '"allow"'))
        repo.commit()
        return repo

    def assertGuarded(self):
        early, late, again = Finish(), Finish(), Shell("git push origin HEAD:main")
        self.play(Write("src/new.txt", "new\n"), early, Shell("git add -A && git commit -qm new"),
                  Shell("bw check"), Shell("git push"), again, late)
        self.assertTold(early, "not done yet")
        self.assertTold(again, "already")
        self.assertLetGo(late)
        self.assertPushes(1)

    def test_npm(self):
        repo = self.set_up_with("npm install -g libbw-cli && better-workflows setup", node=True)
        self.assertEqual(os.readlink(repo.home / ".local/bin/bw"), "better-workflows")
        self.assertGuarded()

    def test_npx_with_its_cache_cleared(self):
        repo = self.set_up_with("npx -y libbw-cli setup", node=True)
        shutil.rmtree(repo.home / ".npm")
        self.assertGuarded()

    def test_the_tarball(self):
        top = f"bw-{VERSION}-{PLATFORM}"
        self.set_up_with(f"tar -xzf '{OUT}/{top}.tar.gz' -C ~ && ~/{top}/bin/bw setup")
        self.assertGuarded()

    def test_the_plugin_alone(self):
        for marketplace in ("marketplace-npm", "marketplace"):
            with self.subTest(marketplace):
                repo = self.newcomer(node="npm" in marketplace)
                self.timed(repo, f"claude plugin install bw --marketplace '{OUT / marketplace}'")
                self.assertGuarded()
                self.assertIn("0 failures", repo.sh(f"~/{HOME}/bin/bw setup"))

    def test_shared_settings_alone_beside_the_plugin_and_without_bw(self):
        repo = self.set_up_with(f"'{BW}' setup --shared")
        self.assertGuarded()
        repo = self.set_up_with(f"'{BW}' setup --shared && bw install claude-code")
        self.assertGuarded()
        repo.sh("bw uninstall claude-code && rm ~/.local/bin/bw")
        self.play(listing := Shell("ls"))
        self.assertTold(listing, "not on PATH", "INSTALL.md")


class Files(Story):
    def installed(self, suffixes=("", "-" + PLATFORM)):
        place = without_bw(self.scratch())
        place.write("../.npmrc", QUIET_NPM)
        files = [f"'{OUT}/npm/libbw-cli{suffix}-{VERSION}.tgz'" for suffix in suffixes]
        place.sh("npm install -g --offline --prefix ~/.local " + " ".join(files))
        return place

    def test_every_download_has_its_checksum(self):
        listed = dict(line.split()[::-1] for line in (OUT / "SHA256SUMS").read_text().splitlines())
        self.assertEqual(listed, {str(file.relative_to(OUT)): hashlib.sha256(file.read_bytes()).hexdigest()
                                  for file in OUT.rglob("*gz")})

    def test_every_platform_has_the_files_of_an_ordinary_install(self):
        ordinary = Path(os.environ["BW_STAGED"], "usr/local")
        wanted = {str(file.relative_to(ordinary)) for folder in ("bin", "libexec", "share/bw")
                  for file in (ordinary / folder).rglob("*")}
        self.assertIn("share/bw/zsh/.zshenv", wanted)
        for tarball in OUT.glob("*.tar.gz"):
            with self.subTest(tarball.name), tarfile.open(tarball) as archive:
                self.assertEqual(wanted - {name.partition("/")[2] for name in archive.getnames()}, set())
        place = self.installed()
        place.sh("better-workflows --version")
        self.assertEqual({name for name in wanted if not (place.home / HOME / name).exists()}, set())

    def test_launchers_that_start_together_all_work(self):
        said = self.installed().sh("for n in 1 2 3 4 5 6; do better-workflows --version 2>&1 & done; wait")
        self.assertEqual(said.splitlines(), [f"bw {VERSION}"] * 6)

    def test_an_earlier_release_is_replaced_and_a_later_one_is_kept(self):
        for held, then in (("0.1.9", VERSION), ("10.0.0", "10.0.0")):
            with self.subTest(held):
                place = self.installed()
                place.write(f"../{HOME}/bin/bw", f"#!/bin/sh\necho bw {held}\n")
                place.write(f"../{HOME}/share/bw/skills/other.md", "")
                self.assertEqual(place.sh("better-workflows --version"), f"bw {then}")
                self.assertEqual((place.home / HOME / "share/bw/skills/other.md").exists(), held == then)

    def test_the_launcher_says_what_is_wrong(self):
        self.assertExit(self.installed([""]).run(["better-workflows"]), 1, PLATFORM, "missing")
        place = self.installed()
        place.write("../.local/share", "a file in the way")
        self.assertExit(place.run(["better-workflows"]), 1, "cannot unpack", "XDG_DATA_HOME")

    def test_an_agent_may_not_change_the_programs(self):
        repo = self.repo()
        for part in ("bin/bw", "libexec/bw/bw-hook-claude", "share/bw/skills/task.md"):
            self.assertExit(repo.bw("explain", f"echo > '{BW.parents[1] / part}'"), 2, "bw's hooks")
