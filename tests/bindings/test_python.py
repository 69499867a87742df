"""The Python binding: source archive, then wheel, then a virtual environment outside the checkout."""
import os
import shutil
import sys
import zipfile

from harness import BW, Story
from packaged import PREFIX, ROOT, Packaged, succeed
from scenarios import replayed


@replayed
class Python(Packaged, Story):
    folder, language, example = "python", "python", "examples/agent_loop.py"

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        place = cls.place
        succeed(place.run([sys.executable, "-m", "build", "--no-isolation", "-o", "dist", cls.source]))
        shutil.rmtree(cls.source)
        [cls.package] = place.dir.glob("dist/*.whl")
        cls.interpreter = [place.dir / "venv/bin/python"]
        succeed(place.run([sys.executable, "-m", "venv", "--without-pip", "venv"]))
        succeed(place.run([sys.executable, "-m", "pip", "--python", *cls.interpreter, "install", "--no-index",
                           cls.package]))
        cls.player = [*cls.interpreter, place.dir / "test/player.py"]

    def load(self, scratch, env=None):
        return scratch.run([*self.interpreter, "-c", "import libbw; print(libbw.library_version())"], env=env)

    def test_the_wheel_is_marked_as_typed(self):
        with zipfile.ZipFile(self.package) as wheel:
            self.assertIn("libbw/py.typed", wheel.namelist())

    def test_its_own_cases_pass(self):
        env = {**self.player_env, "BW": str(BW), "PYTHONPATH": str(ROOT / "tests/stories")}
        succeed(self.place.run([*self.interpreter, "-B", "-X", "dev", "test/cases.py"], env=env, timeout=120))

    def test_it_finds_the_library_or_says_what_to_do(self):
        scratch = self.elsewhere()
        self.assertExit(self.load(scratch), 1, "ImportError", "./dev install", "BW_PREFIX", ".local/lib")
        self.assertExit(self.load(scratch, self.copy_library(scratch.home / "my libs")), 0)
        self.assertExit(self.load(scratch, self.copy_beside_command(scratch)), 0)
        system = "DYLD_LIBRARY_PATH" if sys.platform == "darwin" else "LD_LIBRARY_PATH"
        self.assertExit(self.load(scratch, {system: str(PREFIX / "lib")}), 0)
        self.copy_library(scratch.home / ".local")
        self.assertExit(self.load(scratch, {"PATH": os.devnull}), 0)
        self.assertExit(self.load(scratch, {"BW_PREFIX": str(scratch.dir)}), 1, str(scratch.dir))
