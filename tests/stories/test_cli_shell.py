"""`bw shell`, with stand-in agents and tmux servers of its own."""
import shutil

from harness import BW, Agent, Story
from terminal import Terminal
from tmux import TMUX, Tmux, eventually

# It shows how it was started, and exits with the number that is typed.
STAND_IN = ('trap "echo interrupted" INT; echo "${0##*/} with ${KEY-no key}"; printf "<%s>\\n" "$@"\n'
            'pwd > ~/where; until read -r code; do :; done; exit "$code"')
WORDS = ("--resume", "two words", "end;", ";", "#{pane_id}", "$(echo x)", "")


class Shell(Story):
    def project(self, *agents, tmux=True):
        """PATH has only what is named here, so no real agent can start."""
        repo = self.repo()
        repo.dir = repo.dir.rename(repo.home / "#{host} #S app;")
        for program in [BW, shutil.which("git"), shutil.which("sh")] + [TMUX] * tmux:
            (repo.home / "bin" / str(program).rpartition("/")[2]).symlink_to(program)
        for name in agents:
            repo.program(name, STAND_IN)
        repo.env.update(PATH=str(repo.home / "bin"), TMUX_TMPDIR=str(repo.home / "tmp"))
        return repo

    def start_in(self, repo, *args, **env):
        return self.own(Tmux(repo, "sh", "-c", 'trap : INT; "$@"; echo "back with $?."; read -r line', "sh",
                             BW, "shell", *args, size=(160, 40), **env))

    def test_inside_tmux_it_splits_the_pane_and_closes_it_afterwards(self):
        repo = self.project("claude")
        window = self.start_in(repo, "claude-code", *WORDS, KEY="this shell's key")
        window.shows("claude with this shell's key", "".join(f"<{word}>\n" for word in WORDS))
        eventually(lambda: "test  missing" in window.screen("-t", "{right}"), window.screen)
        window.press("C-c").shows("interrupted")
        self.assertEqual(window.value("window_panes"), "2")
        window.type("7\n").shows("back with 7.")
        self.assertEqual(window.value("window_panes"), "1")

    def test_outside_tmux_it_starts_a_session(self):
        repo = self.project("qwen")
        window = self.start_in(repo, "qwen", *WORDS, TMUX="", TERM="xterm")
        self.addCleanup(repo.run, [TMUX, "kill-server"])
        screen = window.shows("qwen with", "test  missing", *(f"<{word}>" for word in WORDS))
        self.assertRegex(screen, "<--resume> .*Checks")
        self.assertEqual(repo.read("../where"), f"{repo.dir}\n")
        window.type("3\n").shows("exited with 3")
        window.press("Enter").shows("back with")

    def test_it_opts_in_to_watched_checks_and_keeps_the_persons_own_startup_file(self):
        repo = self.project()
        repo.program("copilot", 'echo "${BASH_ENV##*/} then $BW_BASH_ENV with $*"')
        self.start_in(repo, "copilot", "-c", BASH_ENV="/own.sh").shows(
            "prelude.sh then /own.sh with --bash-env=on -c")

    def test_without_a_host_it_takes_the_only_one_or_the_latest(self):
        repo = self.project("pi")
        self.start_in(repo).shows("pi with")
        repo.program("claude", STAND_IN)
        self.assertExit(repo.bw("shell"), 2, "several agents", "bw shell HOST")
        Agent(repo)
        self.start_in(repo).shows("claude with")

    def test_what_is_missing_is_named(self):
        repo = self.project("codex", tmux=False)
        self.assertExit(Terminal(repo, "shell").finish(), 2, "tmux is not installed", "`codex`", "`bw ui`")
        repo = self.project()
        self.assertExit(repo.bw("shell"), 2, "no coding agent", "claude-code")
        self.assertExit(repo.bw("shell", "gemini"), 2, "Gemini CLI is not installed")
        self.assertExit(repo.bw("shell", "codx"), 1, "Did you mean 'codex'?")
        repo.program("pi", STAND_IN)
        self.assertExit(repo.bw("shell"), 2, "needs a terminal")
        gone = Terminal(repo, "shell", TMUX=f"{repo.home}/gone,1,0").finish()
        self.assertExit(gone, 2, "tmux could not open the workspace")
