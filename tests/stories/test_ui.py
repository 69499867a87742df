"""`bw ui`, on a real screen in tmux."""
import os
import re
import shutil
import signal
import sys
import time
import unicodedata
import unittest

from harness import BW, LEDGER, POLICY, TIMED_OUT, Agent, Story, policy
from scene import scene
from tmux import Tmux, eventually, is_running

TITLES = ("1 Checks", "2 Side effects", "3 Tasks", "4 Changes", "5 Agents", "6 Review")
RUNNABLE = policy(check={"run": "./check.sh"})
WIDE = (200, 50)


def columns(text):
    return sum(0 if unicodedata.combining(letter) else 1 + (unicodedata.east_asian_width(letter) in "WF")
               for letter in text)


def selected(screen):
    return re.search("▌([^│\n]*)", screen).group(1)


class Workspace(Story):
    def open(self, repo, *argv, **options):
        return self.own(Tmux(repo, *argv, **options))

    def assertSelects(self, ui, words):
        ui.until(lambda screen: "▌" in screen and words in selected(screen), f"the selection of {words}")

    def leave_open(self, agent, command="./deploy.sh"):
        agent.propose(command)
        agent.fail(TIMED_OUT)


class Screen(Workspace):
    @classmethod
    def setUpClass(cls):
        cls.busy, _ = scene()
        cls.addClassCleanup(cls.busy.close)

    def test_everything_is_on_one_screen_at_both_sizes(self):
        def test(size):
            self.open(self.busy, size=size).shows(
                *TITLES, "3/3 fresh", "unknown  ./deploy.sh --env staging", "● triangulate", "3/5",
                "○ T5 Document the export", "M reports/export.py", "+14 -3", "├ ✓ implement", "63k",
                "└ ● verify", "3/4 lenses", "A leading =", "1 open action", "? help")
        self.each([(80, 24), WIDE], test)

    def test_a_wide_screen_has_the_whole_diff_beside_the_panes(self):
        ui = self.open(self.busy, size=WIDE)
        ui.shows("export.py")
        ui.press("4", "j")
        screen = ui.shows("modified by implement", "-     return str(value)", "claude-sonnet-5",
                          '29 +     return "".join(",".join(row) + "\\r\\n" for row in rows(')
        self.assertRegex(screen.splitlines()[1], "Checks.*Changes.*Diff")
        self.assertEqual({columns(line) for line in screen.splitlines()[1:-1]}, {200})

    def test_each_kind_of_item_has_its_page(self):
        ui = self.open(self.busy, size=WIDE)
        ui.shows("export.py")
        for keys, words in [("1", "Command   python3 -B -m unittest"), ("2", "every other side effect"),
                            ("3", "Phases, newest first"), ("j", "Let people download a report as CSV."),
                            ("j", "Proof     fresh"), ("5", "Tokens    184k"),
                            ("j", "Find where reports are rendered."), ("G", "Model     unknown"),
                            ("6", "Read `bw review diff rev_"), ("j", "path      reports/export.py")]:
            ui.press(keys).shows(words)

    def test_the_selection_runs_through_the_panes(self):
        ui = self.open(self.busy)
        ui.shows("export.py")
        for keys, words in [("k", "test"), ("Down Down Down", "deploy.sh"), ("Up", "docs"),
                            ("Tab Tab", "TDD"), ("BTab", "deploy.sh"), ("4 G k", "test_export.py"),
                            ("g", "guide.md"), ("Right", "claude-code")]:
            self.assertSelects(ui.press(*keys.split()), words)

    def test_a_long_diff_scrolls_and_takes_the_whole_screen(self):
        ui = self.open(self.busy)
        ui.shows("export.py")
        self.assertNotIn("def quote", ui.press("4", "j").shows("from datetime"))
        ui.press("Space").shows("def quote", "↑")
        self.assertNotIn("Checks", ui.press("Enter", "G").shows("def export"))
        ui.press("Right").shows('"\\r\\n" for row in rows(report))')
        ui.press("n").shows("legacy_csv.py  deleted")
        ui.press("Escape").shows(*TITLES)

    def test_help_fits_the_small_screen(self):
        ui = self.open(self.busy)
        ui.shows("? help")
        self.assertNotIn("Keys ↓", ui.press("?").shows("Select an item", "Settle an open action", "or quit"))
        ui.press("?").shows(*TITLES)

    def test_it_follows_a_resize_whatever_the_environment_says(self):
        ui = self.open(self.busy, LINES=24, COLUMNS=80)
        ui.shows("export.py")
        for width, height in [WIDE, (120, 24), (76, 14), (30, 14), (50, 60), (160, 24), (80, 24)]:
            ui.resize(width, height).until(
                lambda screen: all(title in screen for title in TITLES)
                and screen.splitlines()[height - 1][width - 7:] == "? help", f"a screen of {width}x{height}")
        ui.resize(20, 5).shows("needs")
        ui.resize(2, 2).press("j", "Enter", "Space", "Enter").resize(80, 24).shows(*TITLES)

    def test_no_color_leaves_the_marks(self):
        coloured = r"\x1b\[(\d+;)*(3[0-8]|4[0-8])[;m]"
        for value, expected in [("", True), ("1", False)]:
            ui = self.open(self.busy, NO_COLOR=value)
            ui.shows("▌✓ test", "! unknown", "export.py")
            self.assertEqual(bool(re.search(coloured, ui.screen("-e"))), expected)


class Live(Workspace):
    def test_it_follows_the_work_without_a_key(self):
        repo, agent = self.start()
        ui = self.open(repo)
        ui.shows("test  missing", "None is open.", "No task document.", "No review yet.")
        agent.bash("./check.sh")
        ui.shows("✓ test  fresh")
        repo.write("docs/guide.md", "edited where no hook sees it\n")
        ui.shows("! test  stale", "M docs/guide.md", "Changed   docs/guide.md")
        repo.write("odd/tasks/plan.md", "## Tasks\n- [ ] T1 First\n")
        ui.shows("○ T1 First")
        repo.write("odd/tasks/plan.md", "## Tasks\n- [x] T1 First\n")
        ui.shows("no proof", "1/1")

    def test_the_selection_stays_on_its_file_in_a_list_that_grows_and_scrolls(self):
        repo, agent = self.start()
        agent.write("z.txt", "last\n")
        ui = self.open(repo)
        ui.shows("z.txt")
        self.assertSelects(ui.press("4"), "z.txt")
        agent.bash("for n in $(seq 100 300); do echo $n > f$n; done")
        ui.shows("f300", "Changes ↑", "+ last", *TITLES)
        self.assertSelects(ui, "z.txt")

    def test_changes_can_stay_with_one_session(self):
        repo, first = self.start()
        first.write("first.txt", "1\n")
        Agent(repo).write("second.txt", "2\n")
        ui = self.open(repo)
        self.assertNotIn("first.txt", ui.shows("second.txt"))
        ui.press("5", "j", "d").shows("first.txt")
        ui.press("d").lacks("first.txt")


class Acting(Workspace):
    def test_checks_run_and_a_failure_shows_its_output(self):
        repo = self.repo(RUNNABLE)
        repo.write("check.sh", "#!/bin/sh\necho 'expected ok'; grep -qw ok src/app.txt\n")
        ui = self.open(repo)
        ui.shows("missing")
        ui.press("c").shows("✓ test  fresh", "bw check succeeded")
        self.assertFresh(repo)
        repo.write("src/app.txt", "broken\n")
        ui.press("c").shows("✗ test  failed", "Output", "expected ok")

    def test_a_slow_check_blocks_nothing_and_ends_on_x_or_q(self):
        repo = self.repo(RUNNABLE)
        pid = repo.home / "pid"
        ui = self.open(repo, DURING='echo $$ > ~/next && mv ~/next ~/pid && exec sleep 60')
        ui.shows("missing")
        for key in "xq":
            ui.press("c").shows("● bw check")
            eventually(pid.exists, ui.screen)
            ui.press("c").shows("still running")
            ui.press(key)
            eventually(lambda: not is_running(pid.read_text().strip()), ui.screen)
            pid.unlink()
            if key == "x":
                ui.shows("was stopped")
        eventually(lambda: len(repo.records("evidence.recorded")) == 2, ui.screen)
        self.assertNotFresh(repo)

    def test_settling_needs_an_answer_and_a_note(self):
        for key, repeat in [("y", "deny"), ("n", "pass")]:
            repo, agent = self.start()
            self.leave_open(agent)
            ui = self.open(repo)
            ui.shows("unknown  ./deploy.sh")
            ui.press("s", key, "x", "Escape").shows("s settle")
            ui.press("s").shows("happen?")
            ui.press(key, "Space", "Enter", "C-u").type("saw qjx 日本!").press("BSpace").shows("saw qjx 日本▏")
            self.assertEqual(len(repo.status()["openActions"]), 1)
            ui.press("Enter").shows("None is open.", "is settled")
            self.assertIn("saw qjx 日本", repo.records()[-1]["data"].values())
            self.assertVerdict(agent.propose("./deploy.sh"), repeat)

    def test_a_question_is_withdrawn_if_its_action_is_settled_elsewhere(self):
        repo, agent = self.start()
        agent.propose("./deploy.sh")
        ui = self.open(repo)
        ui.shows("pending  ./deploy.sh")
        ui.press("s", "n").shows("How do you know?")
        agent.succeed()
        ui.shows("nothing was recorded")

    def test_a_probe_settles_a_push(self):
        repo, agent = self.start()
        repo.commit()
        agent.bash("git push", error=TIMED_OUT)
        ui = self.open(repo)
        ui.shows("unknown  git push")
        ui.press("p").shows("None is open.", "bw reconcile succeeded")

    def test_approving_takes_a_yes(self):
        repo, agent = self.start(policy(rules={"deploy": "ask"}))
        repo.bw("hook", "codex", stdin=agent.payload("PreToolUse", tool_name="Bash", tool_use_id="call",
                                                     tool_input={"command": "./deploy.sh"}))
        ui = self.open(repo)
        ui.shows("waiting  ./deploy.sh", "1 to approve")
        ui.press("a").shows("run once?")
        ui.press("n").shows("a approve")
        self.assertFalse(repo.status()["approvals"][0]["granted"])
        ui.press("a", "y").shows("granted  ./deploy.sh")
        self.assertTrue(repo.status()["approvals"][0]["granted"])

    def test_lost_work_is_brought_back(self):
        repo, agent = self.start()
        repo.write("notes.txt", "the person's\n")
        agent.bash("rm notes.txt")
        ui = self.open(repo)
        ui.shows("lost  notes.txt")
        ui.press("u").shows("bw undo succeeded", "None is open")
        self.assertEqual(repo.read("notes.txt"), "the person's\n")


class Text(Workspace):
    def test_wide_characters_keep_the_frames_straight_in_any_locale(self):
        repo, agent = self.start()
        agent.write("文書/" + "表" * 40 + ".txt", "x" + "界" * 90 + "\n\te\u0301 🚀\n")
        repo.write("odd/tasks/plan.md", "## Tasks\n- [ ] T1 " + "日本語" * 40 + "\n")
        for locale in ("C.UTF-8", "C"):
            ui = self.open(repo, size=WIDE, LC_ALL=locale)
            ui.shows("表表")
            for keys, words in [("4", "+     e\u0301 🚀"), ("3 j", "Detail")]:
                screen = ui.press(*keys.split()).shows(words, "日本語", "…")
                self.assertEqual({columns(line) for line in screen.splitlines()[1:-1]}, {200}, screen)

    def test_control_characters_stay_text(self):
        repo, agent = self.start()
        hostile = "%s%n\x1b[2J\x1b]2;title\x07\u202e"
        repo.write("name" + hostile, b"line" + hostile.encode() + b" caf\xe9\r\n")
        repo.write("odd/tasks/plan.md", f"## Tasks\n- [ ] T1 task{hostile}\n")
        self.leave_open(agent, f"./deploy.sh 'word{hostile}'")
        ui = self.open(repo, size=WIDE)
        ui.shows("name%s")
        ui.press("4").shows(*(word + r"%s%n\x1b[2J" for word in ("name", "line", "task", "word")),
                            r"\x07\u202e caf\xe9^M", *TITLES)
        self.assertNotEqual(ui.value("pane_title"), "title")


@unittest.skipUnless(sys.platform == "linux", "elsewhere the screen only looks from time to time")
class News(Workspace):
    def slow_to_look_at(self):
        """Each look costs so much that an idle screen would take minutes to look again."""
        repo = self.repo()
        repo.write(".gitignore", "*.log\n")
        repo.write(".gitattributes", "app.txt filter=slow\n")
        repo.program("git", f"""case $* in *write-tree*)
            echo >> ~/looks; i=0; while [ $((i += 1)) -lt 100000 ]; do :; done;; esac
            exec {shutil.which("git")} "$@" """)
        repo.sh("git config filter.slow.clean cat")
        repo.commit()
        Agent(repo).bash("./check.sh")
        ui = self.open(repo, size=WIDE)
        ui.shows("1/1 fresh")
        ui.lacks("Reading…")
        return repo, ui

    def test_an_edit_shows_at_once_and_an_ignored_log_keeps_nobody_busy(self):
        repo, ui = self.slow_to_look_at()

        def is_left_alone():
            before = repo.read("../looks")
            for number in range(12):
                repo.write("server.log", f"{number}\n")
                time.sleep(0.2)
            return repo.read("../looks") == before
        for name in ("first.txt", "second.txt"):
            eventually(is_left_alone, lambda: "it keeps looking")
            repo.write(f"new/deep/{name}", "new\n")
            ui.shows("stale", name)


class Faults(Workspace):
    def with_work(self, **options):
        repo, agent = self.start(**options)
        agent.write("new.txt", "new\n")
        repo.write("odd/tasks/plan.md", "## Tasks\n- [ ] T1 First\n")
        return repo

    def test_a_sha256_repository_costs_only_the_diffs(self):
        ui = self.open(self.with_work(init="--object-format=sha256"), size=WIDE)
        screen = ui.shows("test  missing", "○ T1 First", "claude-code")
        if "new.txt" not in screen:  # Some builds of libgit2 can read it.
            ui.press("4").shows("✗ cannot open this repository with libgit2")

    def test_an_invalid_policy_is_named_and_forgotten_once_mended(self):
        repo = self.with_work()
        repo.write(POLICY, "{")
        ui = self.open(repo)
        ui.shows("✗ policy invalid", "All are refused.", "○ T1 First", "new.txt", "claude-code")
        repo.write(POLICY, policy())
        ui.shows("None is open.")

    def test_a_damaged_ledger_is_named(self):
        repo = self.with_work()
        repo.write(LEDGER, repo.read(LEDGER) + "rubbish\n")
        self.open(repo).shows("✗ ledger damaged", "damaged at line", "○ T1 First", "new.txt")

    def test_an_unreadable_document_leaves_the_others(self):
        repo = self.with_work()
        repo.write("odd/tasks/bad.md", "## Tasks\n".encode("utf-16"))
        self.open(repo).shows("✗ odd/tasks/bad.md", "○ T1 First")

    def test_a_git_that_hangs_leaves_the_keys_working(self):
        repo = self.repo()
        repo.program("git", "exec sleep 5")
        ui = self.open(repo)
        ui.shows("Reading…")
        ui.press("?").shows("Settle an open action")


class Leaving(Workspace):
    def test_the_terminal_is_restored_after_any_exit(self):
        repo = self.repo()
        script = ("trap : INT; ulimit -c 0; before=$(stty -g); echo earlier; "
                  "sh -c 'echo $$ > ~/pid; exec bw ui'; code=$?; "
                  '[ "$before" = "$(stty -g)" ] && echo "restored $code."; read -r line')
        signals = [signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGUSR1, signal.SIGABRT]
        for way, code in [("q", 0), ("C-c", 130), *((number, 128 + number) for number in signals)]:
            with self.subTest(way):
                ui = self.open(repo, "sh", "-c", script)
                ui.shows("missing")
                if isinstance(way, str):
                    ui.press(way)
                else:
                    os.kill(int(repo.read("../pid")), way)
                self.assertNotIn("Checks", ui.shows("earlier", f"restored {code}."))
                modes = [ui.value(name) for name in ("alternate_on", "cursor_flag", "keypad_cursor_flag")]
                self.assertEqual(modes, ["0", "1", "0"])

    def test_it_can_be_suspended_and_resumed(self):
        ui = self.open(self.repo(), "bash", "--norc", "-i")
        ui.type("bw ui\n").shows("missing")
        self.assertNotIn("Checks", ui.press("C-z").shows("Stopped"))
        ui.type('fg; echo "ended with $?."\n').shows(*TITLES)
        ui.press("?").shows("Settle an open action")
        ui.press("q", "q").shows("ended with 0.")

    def test_it_ends_with_its_terminal_even_if_hangups_are_ignored(self):
        ui = Tmux(self.repo(), "sh", "-c", "trap '' HUP; exec bw ui")
        ui.shows("missing")
        ui.close()

    def test_without_a_usable_terminal_it_says_so(self):
        repo = self.repo()
        self.assertExit(repo.bw("ui"), 2, "needs a terminal", "bw status")
        self.open(repo, "sh", "-c", '"$0" ui; read -r line', BW, TERM="no-such").shows("TERM=xterm")
