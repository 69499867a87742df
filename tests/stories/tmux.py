"""A tmux server that belongs to one scratch folder, and the screen in it."""
import shlex
import shutil
import subprocess
import time

from harness import BW

TMUX = shutil.which("tmux")
if not TMUX:
    raise SystemExit("These tests need tmux. ./dev test installs it.")

PATIENCE = 30


def eventually(look, describe):
    """What `look` returns, once that is true."""
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        if time.monotonic() > deadline:
            raise AssertionError(describe())
        time.sleep(0.05)
    return found


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


class Tmux:
    """Runs `argv`, by default `bw ui`, in the only pane. The pane stays when its program ends."""

    def __init__(self, scratch, *argv, size=(80, 24), **env):
        self.scratch = scratch
        self.socket = scratch.home / f"tmux-{time.monotonic_ns()}"
        self.settings = scratch.home / "tmux-settings"
        self.settings.write_text("set -g status off\nset -g remain-on-exit on\nset -s escape-time 0\n"
                                 "set -g default-shell /bin/sh\n")
        words = [shutil.which("env"), *(f"{name}={env[name]}" for name in env), *(argv or (BW, "ui"))]
        self.do("new-session", "-d", "-x", str(size[0]), "-y", str(size[1]),
                "exec " + shlex.join(map(str, words)))

    def do(self, *args):
        done = self.scratch.run([TMUX, "-u", "-f", self.settings, "-S", self.socket, *args])
        if done.returncode:
            raise AssertionError(f"tmux {args} failed: {done.stderr}")
        return done.stdout

    def close(self):
        """Ends the server, and waits for its programs, which may be writing in the scratch folder."""
        pids = self.do("list-panes", "-a", "-F", "#{pane_pid}").split()
        self.do("kill-server")
        eventually(lambda: not any(map(is_running, pids)), lambda: f"one of {pids} outlived its terminal")

    def screen(self, *options):
        return self.do("capture-pane", "-p", *options)

    def value(self, name):
        return self.do("display-message", "-p", f"#{{{name}}}").strip()

    def until(self, holds, what):
        """The screen, once `holds` is true of it."""
        return eventually(lambda: holds(screen := self.screen()) and screen,
                          lambda: f"{what} never came:\n{self.screen()}")

    def shows(self, *words):
        return self.until(lambda screen: all(word in screen for word in words), words)

    def lacks(self, word):
        return self.until(lambda screen: word not in screen, f"a screen without {word!r}")

    def press(self, *keys):
        self.do("send-keys", *keys)
        return self

    def type(self, text):
        return self.press("-l", "--", text)

    def resize(self, columns, rows):
        self.do("resize-window", "-x", str(columns), "-y", str(rows))
        return self
