"""What every command has in common: help, mistakes, -C, colour, and text that stays text."""
import json
import re
import shutil
from pathlib import Path

from harness import BW, Story
from terminal import Terminal

MANUAL = Path(__file__).resolve().parents[2] / "docs/commands.md"
REPORTS = ("status", "check-completion", "check", "policy", "reconcile", "verify", "repair", "log")
# Clears the screen, sets the title, starts an 8-bit sequence and reverses the text.
HOSTILE = "a\x1b[2J\x1b]0;x\x07\x9b\x7f\u202eé"
ACTS_ON_A_TERMINAL = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]"


class Help(Story):
    def test_each_command_explains_itself_outside_a_repository(self):
        here = self.scratch()
        overview = here.bw("help").stdout
        for command in here.json("help")["commands"]:
            with self.subTest(command["name"]):
                self.assertMentions(overview, command["summary"])
                done = here.bw(command["name"], "--help")
                flags = ["--" + option["name"] for option in command["options"]]
                self.assertExit(done, 0, f"Usage: bw {command['name']}", *flags)
                self.assertEqual(done.stdout, here.bw("help", command["name"]).stdout)
                self.assertLessEqual(max(map(len, (done.stdout + overview).splitlines())), 80)

    def test_the_manual_has_each_command_and_each_of_its_options(self):
        table = self.scratch().json("help")
        sections = dict(re.findall(r"^### bw (\S+)\n(.*?)(?=^##|\Z)", MANUAL.read_text(), re.M | re.S))
        self.assertCountEqual(sections, [command["name"] for command in table["commands"]])
        for command in table["commands"]:
            own = ["--" + option["name"] for option in command["options"] if option not in table["options"]]
            with self.subTest(command["name"]):
                self.assertMentions(sections[command["name"]], *own)

    def test_no_argument_prints_the_overview_and_fails(self):
        here = self.scratch()
        self.assertEqual((here.bw().returncode, here.bw().stdout), (1, here.bw("help").stdout))
        self.each(["-h", "--help"], lambda flag: self.assertExit(here.bw(flag), 0, "Usage: bw"))

    def test_version(self):
        self.assertRegex(self.scratch().bw("--version").stdout, r"^bw \d+\.\d+\.\d+\n$")


class Mistakes(Story):
    def test_a_mistake_is_named_on_stderr_with_the_way_out(self):
        repo = self.repo()
        for line, words in {
            "stauts": "Did you mean 'status'?",
            "help verfy": "Did you mean 'verify'?",
            "zzzzzz": "bw help",
            "status --jsno": "Did you mean '--json'?",
            "--verison": "Did you mean '--version'?",
            "log --limti=3": "Did you mean '--limit'?",
            "status -x": "unknown option '-x'",
            "status --json=yes": "'--json' takes no value",
            "log --limit": "'--limit' needs a value",
            "status extra": "unexpected argument 'extra'",
            "again": "Usage: bw again",
            "check-command": "an argument is missing",
            "run -- true": "--kind is missing",
            "-C nowhere status": "cannot change to 'nowhere'",
        }.items():
            with self.subTest(line):
                done = repo.bw(*line.split())
                self.assertExit(done, 1, words)
                self.assertEqual((done.stdout, done.stderr[:4]), ("", "bw: "))

    def test_outside_a_repository(self):
        here = self.scratch()
        for args in [[name] for name in REPORTS] + [["init"], ["explain", "ls"], ["check-command", "ls"]]:
            with self.subTest(args):
                self.assertExit(here.bw(*args), 1, "bw: ", "Git")
        self.assertEqual(list(here.dir.iterdir()), [])

    def test_output_that_cannot_be_written_is_a_failure(self):
        self.assertExit(self.repo().run(["sh", "-c", "bw status --json 1</dev/null"]), 2, "cannot write")


class Output(Story):
    def test_each_report_is_one_json_document(self):
        repo = self.repo()
        self.each(REPORTS, lambda name: self.assertIsInstance(repo.json(name), (dict, list)))

    def test_the_directory_goes_before_or_after_the_command(self):
        repo = self.repo()
        for args in (["-C", repo.dir, "status"], ["status", "-C", repo.dir.name, "-C", "src"]):
            self.assertEqual(repo.json(*args, cwd=".."), repo.status())

    def test_colour_only_on_a_terminal_and_never_with_no_color(self):
        repo = self.repo()
        self.assertIn("\x1b[31m", Terminal(repo, "status").finish().stdout)
        self.assertNotIn("\x1b", repo.bw("status", env={"TERM": "xterm"}).stdout)
        self.assertNotIn("\x1b", Terminal(repo, "status", NO_COLOR="1").finish().stdout)
        self.assertNotIn("\x1b", Terminal(repo, "status", TERM="dumb").finish().stdout)
        self.assertNotIn("\x1b", Terminal(repo, "status", "--json").finish().stdout)

    def test_escapes_in_commands_paths_and_notes_never_reach_the_terminal(self):
        repo, agent = self.start()
        agent.bash(f"./check.sh '{HOSTILE}'")
        agent.bash(f"./deploy.sh 1 '{HOSTILE}'")
        repo.write(HOSTILE, "new\n")
        for args in (["status"], ["check-completion"], ["log"], ["reconcile"],
                     ["explain", "echo " + HOSTILE]):
            for form in ([], ["--json"]):
                with self.subTest(args + form):
                    shown = repo.bw(args[0], *form, *args[1:]).stdout
                    self.assertNotRegex(shown, ACTS_ON_A_TERMINAL)
                    self.assertRegex(shown, "é|\\\\u00E9" if args != ["reconcile"] else "deploy")
        self.assertNotRegex(repo.bw(HOSTILE).stderr, ACTS_ON_A_TERMINAL)
        self.assertEqual(repo.evidence()["changed"], [HOSTILE])

    def test_a_newline_in_a_file_name_cannot_forge_a_line(self):
        repo, agent = self.start()
        agent.bash("./check.sh")
        repo.write("x\n✓ test  fresh", "")
        self.assertNotRegex(repo.bw("check-completion").stdout, "(?m)^ *✓")


class Demo(Story):
    def copy_of_the_install(self, here):
        prefix = here.home / "moved prefix"
        shutil.copytree(BW.parent.parent, prefix, symlinks=True)
        return prefix

    def test_it_plays_its_stories_and_leaves_nothing(self):
        here = self.scratch()
        self.assertExit(here.bw("demo"), 0, "sends it back", "greeting.txt", "refuses", "2 passed",
                        "says hello", "is now skipped", "restored notes.txt", "The gate held.")
        self.assertEqual(list((here.home / "tmp").iterdir()), [])

    def test_it_ignores_the_repository_and_the_git_settings_around_it(self):
        repo = self.repo()
        repo.sh("git config --global commit.gpgSign true && git config --global gpg.program false")
        look = "git log --all --oneline; git status --short; ls .git; cat .git/config ~/.gitconfig"
        before = repo.sh(look)
        env = {"GIT_DIR": str(repo.dir / ".git"), "GIT_CONFIG_GLOBAL": str(repo.home / ".gitconfig")}
        self.assertExit(repo.bw("demo", env=env), 0)
        self.assertEqual(repo.sh(look), before)

    def test_what_it_shows_is_in_the_ledger_that_it_keeps(self):
        here = self.scratch()
        project = here.bw("demo", "--keep").stdout.split("The scratch repository is ")[1].strip()
        types = [record["type"] for record in here.json("-C", project, "log", "--limit", "all")]
        self.assertEqual([types.count(name) for name in ("completion.blocked", "action.begun")], [2, 1])

    def test_it_runs_from_a_moved_prefix_through_a_link(self):
        here = self.scratch()
        (here.dir / "link").symlink_to(self.copy_of_the_install(here) / "bin/bw")
        self.assertExit(here.run(["./link", "demo"]), 0, "The gate held.")

    def test_it_fails_when_the_gate_does_not_hold(self):
        here = self.scratch()
        prefix = self.copy_of_the_install(here)
        hook = prefix / "libexec/bw/bw-hook-claude"
        # A self-contained hook knows itself by its name.
        (prefix / "libexec/real").mkdir()
        real = hook.rename(prefix / "libexec/real" / hook.name)
        self.assertExit(here.run([prefix / "bin/bw", "demo"]), 2, "bw-hook-claude", "Install bw again")
        for deaf_to in ('"Stop"', "HEAD:main"):
            with self.subTest(deaf_to):
                here.write(hook, f"#!/bin/sh\ngrep -v '{deaf_to}' >~/event || exit 0\n"
                                 f"exec {json.dumps(str(real))} <~/event\n")
                self.assertExit(here.run([prefix / "bin/bw", "demo"]), 2, "the gate did not hold")
