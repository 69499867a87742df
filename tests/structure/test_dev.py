"""./dev installs what a machine lacks."""
import unittest
from pathlib import Path

from harness import Story, under_caps

CHECKOUT = Path(__file__).resolve().parents[2]
LOCKED = "echo 'E: Could not get lock /var/lib/apt/lists/lock' >&2; exit 100"


class Packages(Story):
    def install(self, apt):
        """With stand-ins for apt and sudo, on a machine that lacks every package."""
        machine = self.scratch()
        machine.program("apt-get", apt)
        machine.program("sudo", 'exec "$@"')
        machine.program("pkg-config", "exit 1")
        script = 'set -e; root=$0; . "$root/.dev/common.sh"; need build'
        return machine.home, machine.run(["bash", "-c", script, CHECKOUT])

    @under_caps
    def test_it_waits_while_another_program_holds_apts_lock(self):
        home, done = self.install(f"[ $2 = update ] && exit; mkdir ~/tried && {{ {LOCKED}; }}; "
                                  'echo "$*" > ~/asked')
        self.assertExit(done, 0, "Waiting for another program")
        self.assertIn("libjansson-dev", (home / "asked").read_text())

    def test_any_other_failure_is_shown_at_once(self):
        _, done = self.install("echo 'E: Unable to locate package' >&2; exit 100")
        self.assertExit(done, 1, "Unable to locate package")


if __name__ == "__main__":
    unittest.main()
