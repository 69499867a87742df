"""The installed C library passes the scenarios that `./dev bindings` replays from Python and Node."""
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import BW, Story

BINDINGS = Path(__file__).resolve().parents[1] / "bindings"
sys.path.append(str(BINDINGS))
from scenarios import replayed  # noqa: E402


@replayed
class Scenarios(Story):
    player_env = {}

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="bw-player-")
        cls.addClassCleanup(folder.cleanup)
        cls.player = [f"{folder.name}/player"]
        lib = BW.parents[1] / "lib"
        search = os.pathsep.join([f"{lib}/pkgconfig", os.environ.get("PKG_CONFIG_PATH", "")])
        flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "libbw", "jansson"], text=True,
                                        env={**os.environ, "PKG_CONFIG_PATH": search})
        subprocess.run([*shlex.split(os.environ.get("CC", "cc")), "-std=c11", BINDINGS / "player.c", "-o",
                        *cls.player, *shlex.split(flags), f"-Wl,-rpath,{lib}"], check=True)
