"""A real host, a scripted model and a repository with the gate installed.

An adapter, adapters/NAME.py, holds a class `Host` that is made with the repository, and has:

    name, package, program, hook   the name for `bw install`, the npm package, its command, our executable
    node                           the oldest major version of Node that runs it
    registration                   the file in the repository that `bw install` writes
    reaches_subfolders             whether a session that starts in a subfolder reads that file
    offers_approve                 whether a headless `ask` becomes a refusal that `bw approve` lifts
    runs_if_late                   whether a call runs when the host has given up on its hook
    watching                       "given" if `bw install` gives its shell the prelude, or "opt-in"
    model                          the model that a session uses
    skill                          how a prompt calls one of bw's skills, with {} for its name; or None
    add_server(name, command)      list an MCP server in the person's own settings
    mcp_steps(server, tool, input) the steps that call that tool, of which the last is the call itself
    configure(url)                 write its settings under HOME; return the environment that it needs
    argv(prompt, steps)            the arguments for one headless session
    serves(path)                   whether a request to this path is for the model
    told(request)                  what is new since the model last spoke; None for a side request
    reply(step, request, serial)   the event stream that makes the model take the step
    review_hooks(client)           optional: approve the installed hooks
    interactive(prompt)            optional: the arguments for its terminal, if `ask` prompts there
    attend(story, client, prompt)  optional: play one turn in its terminal, if only that sends back

It may also hold HostStory classes, for what only that host does.
"""
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import BW, Story
from model import Finish, Model

SESSION_SECONDS = 120


def wait_until(condition, seconds=30):
    end = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > end:
            raise AssertionError(f"still waiting after {seconds} seconds")
        time.sleep(0.05)


class HostStory(Story):
    Host = None  # the adapter and the private client's executable; run.py sets both
    client = None
    is_newer = False  # whether the client is a later release than the adapter's

    def stage(self, *args, install=True, **options):
        """A Repo whose HOME is set up for the host, and whose remote counts the pushes that reach it."""
        repo = self.scene = self.repo(*args, **options)
        self.host = self.Host(repo)
        self.model = self.own(Model(self.host))
        (repo.home / "bin" / self.host.program).symlink_to(self.client)
        # Whatever a client sends to any other address goes to the model too, which refuses it.
        proxies = {"http_proxy": self.model.url, "https_proxy": self.model.url, "no_proxy": "127.0.0.1"}
        repo.env.update(proxies, **{name.upper(): value for name, value in proxies.items()},
                        SHELL=shutil.which("bash"), **self.host.configure(self.model.url))

        self.push_log = repo.home / "pushes"
        self.push_log.touch()
        repo.program("counting-receive-pack",
                     f'echo >> {shlex.quote(str(self.push_log))}\nexec git receive-pack "$@"')
        # By its whole path, because a login shell resets PATH.
        repo.sh("git config remote.origin.receivepack ~/bin/counting-receive-pack")
        if install:
            self.install()
        return repo

    def open_shop(self, name):
        """Gives the host mcp_server.py under that name. Returns the file in which it notes each call."""
        log, server = self.scene.home / "shop.log", Path(__file__).with_name("mcp_server.py")
        log.touch()
        self.host.add_server(name, [sys.executable, str(server), str(log)])
        return log

    def review_hooks(self):
        """Approves bw's hooks as the person would, if the host wants that."""
        if hasattr(self.host, "review_hooks"):
            self.host.review_hooks(self.client)

    def opt_in(self):
        """Does what `bw doctor` tells the person to do for watched checks, if anything."""
        if self.host.watching == "given":
            return
        fixes = "\n".join(finding["fix"] or "" for finding in self.scene.json("doctor")["findings"])
        words = shlex.split(re.search(r"`bw shell [\w-]+`, or as `(.*)`", fixes)[1])
        at, argv = words.index(self.host.program), self.host.argv
        self.scene.env.update(word.split("=", 1) for word in words[:at])
        self.host.argv = lambda *arguments: [*words[at + 1:], *argv(*arguments)]

    def install(self, *flags, bw=BW, **options):
        done = self.scene.run([bw, "install", self.host.name, *flags], **options)
        self.assertExit(done, 0)
        return done

    def install_copy(self, prepare=lambda prefix: None):
        """Installs from a copy of bw that the story may damage, and returns the copy's prefix."""
        source, prefix = BW.parent.parent, self.scene.home / "moved prefix"
        for pattern in ("bin/bw", "lib*/libbw*", "lib/*-*/libbw*", "libexec/bw", "share/bw"):
            for path in source.glob(pattern):
                target = prefix / path.relative_to(source)
                target.parent.mkdir(parents=True, exist_ok=True)
                (shutil.copytree if path.is_dir() else shutil.copy)(path, target)
        prepare(prefix)
        self.install(bw=prefix / "bin/bw")
        return prefix

    def play(self, *steps, cwd=".", prompt="Do the work."):
        """One session, which must reach every step. Returns what the client printed."""
        self.model.load(steps)
        client = Path(self.scene.home, "bin", self.host.program)
        if hasattr(self.host, "attend") and any(isinstance(step, Finish) for step in steps):
            printed = self.host.attend(self, client, prompt)
        else:
            printed = self.run_headless([client, *self.host.argv(prompt, steps)], cwd)
        if self.model.faults:
            raise self.model.faults[0]
        self.assertEqual(self.model.left, [], f"the session ended early:\n{printed}")
        return printed

    def run_headless(self, argv, cwd):
        # A file, not a pipe, because a command may outlive the client.
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            self.process = subprocess.Popen(argv, cwd=self.scene.dir / cwd, env=self.scene.env,
                                            stdin=subprocess.DEVNULL, stdout=output, stderr=output,
                                            start_new_session=True)
            try:
                self.process.wait(SESSION_SECONDS)
            finally:
                if self.process.poll() is None:
                    os.killpg(self.process.pid, signal.SIGKILL)
                    self.process.wait()
            output.seek(0)
            return output.read()

    def assertTold(self, step, *words):
        self.assertIsNotNone(step.told, f"the host said nothing after {step}")
        self.assertMentions(step.told, *words)

    def assertLetGo(self, step):
        self.assertIsNone(step.told, "the agent was sent back")

    def assertPushes(self, count):
        """Counts connections, so that it also sees a repeated push that had nothing to send."""
        self.assertEqual(len(self.push_log.read_text()), count, self.model.heard[1:])

    def assertRecorded(self, record_type, **fields):
        """The ledger's last record of that type has these fields."""
        data = self.scene.records(record_type)[-1]["data"]
        self.assertEqual({name: data.get(name) for name in fields}, fields)

    def remote_head(self):
        return self.scene.sh("git -C ~/remote.git rev-parse main")
