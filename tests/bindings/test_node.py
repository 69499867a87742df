"""The Node binding: npm tarball, then a project outside the checkout, with npm offline throughout."""
import shutil

from harness import Story
from packaged import Packaged, succeed
from scenarios import replayed

NPM = ["npm", "--offline", "--no-audit", "--no-fund", "--no-update-notifier"]


@replayed
class Node(Packaged, Story):
    folder, language, example = "node", "js", "examples/agent-loop.mjs"
    interpreter = ["node"]

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        place = cls.place
        succeed(place.run([*NPM, "pack", cls.source]))
        shutil.rmtree(cls.source)
        [cls.package] = place.dir.glob("*.tgz")
        place.write("package.json", {"private": True})
        succeed(place.run([*NPM, "install", cls.package], env=cls.player_env))
        cls.player = ["node", place.dir / "test/player.mjs"]

    def test_its_own_cases_pass(self):
        succeed(self.repo().run(["node", "--expose-gc", self.place.dir / "test/cases.mjs"], timeout=120))

    def test_it_finds_the_library_or_says_what_to_do(self):
        scratch = self.elsewhere()
        shutil.copytree(self.place.dir / "node_modules", scratch.dir / "node_modules",
                        ignore=shutil.ignore_patterns("*.node"))

        def build(env=None):
            return scratch.run(["node", "node_modules/libbw/build.js"], env=env)

        def load():
            return scratch.run(["node", "-e", "import('libbw')"])

        self.assertExit(load(), 1, "BW_ELOAD", "npm rebuild libbw")
        self.assertExit(build(), 1, "./dev install", "BW_PREFIX", ".local/include")
        self.assertExit(build(self.copy_beside_command(scratch)), 0)
        self.assertExit(load(), 0)
        self.assertExit(build(self.copy_library(scratch.home / "my libs")), 0)
        self.assertExit(load(), 0)
        (scratch.home / "my libs").rename(scratch.home / ".local")
        self.assertExit(load(), 1, "BW_ELOAD", "npm rebuild libbw")
        self.assertExit(build({"CC": "no-such-cc"}), 1, "Install a C compiler")
        self.assertExit(build(), 0)
        self.assertExit(load(), 0)
