"""Runs bw on a real pseudo-terminal, as a person would."""
import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time

from harness import BW

PATIENCE = 60
CTRL_C = "\x03"


class Terminal:
    """One run of `bw ARGS` in `scratch`. `screen` holds all that it has written, escapes included."""

    def __init__(self, scratch, *args, columns=80, **env):
        self._written = b""
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        self._process = subprocess.Popen(
            [BW, *args], cwd=scratch.dir, env={**scratch.env, "TERM": "xterm", **env},
            stdin=slave, stdout=slave, stderr=slave, start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
        os.close(slave)

    @property
    def screen(self):
        return self._written.decode(errors="replace").replace("\r\n", "\n")

    def _read(self, deadline):
        """A spinner never falls silent, so the deadline is for the whole wait."""
        left = deadline - time.monotonic()
        if left < 0 or not select.select([self._master], [], [], left)[0]:
            self._process.kill()
            raise AssertionError(f"bw got no further than:\n{self.screen}")
        try:
            data = os.read(self._master, 65536)
        except OSError:  # How Linux says that the other side is closed.
            data = b""
        self._written += data
        return data

    def answer(self, cue, keys):
        """Waits until `cue` is on the screen, then types `keys`."""
        deadline = time.monotonic() + PATIENCE
        while cue not in self.screen:
            if not self._read(deadline):
                raise AssertionError(f"bw ended without showing {cue!r}:\n{self.screen}")
        os.write(self._master, keys.encode())
        return self

    def finish(self):
        """Waits for the end, and returns it in the shape of subprocess.run's result."""
        deadline = time.monotonic() + PATIENCE
        while self._read(deadline):
            pass
        os.close(self._master)
        return subprocess.CompletedProcess(self._process.args, self._process.wait(PATIENCE), self.screen, "")
