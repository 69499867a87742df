"""The copy of a task document in Engram never holds up local work, and is never claimed in vain."""
import json
import shlex
import shutil
import sys
import unittest
from pathlib import Path

from harness import Story

PATH = "odd/tasks/lamp.md"
STAND_IN = "exec " + shlex.join([sys.executable, str(Path(__file__).with_name("engram.py"))]) + ' "$@"'


class Mirror(Story):
    def setUp(self):
        self.here = self.repo()
        self.here.write(PATH, "# Lámpara\n\n## Tasks\n- [ ] T1 Wire it\n")

    def add(self, text="More", **env):
        document = self.here.json("task", "add", "lamp", text, env=env)
        self.assertIn(text, self.here.read(PATH))
        return document

    def memories(self):
        return json.loads((self.here.home / "engram.json").read_text())

    def assertPending(self, document, words):
        self.assertEqual(document["mirror"], "pending")
        self.assertMentions(document["mirrorDetail"], words)

    def test_each_edit_saves_the_whole_document_under_one_topic(self):
        self.here.program("engram", STAND_IN)
        self.add()
        self.assertEqual(self.add("$(touch ~/ran) " + "long " * 600 + "end")["mirror"], "synced")
        [memory] = self.memories()
        self.assertEqual([memory[key] for key in ("project", "scope", "topic")],
                         ["remote", "project", "odd/lamp/tasks"])
        self.assertMentions(memory["content"], PATH, self.here.read(PATH).strip())
        self.assertFalse((self.here.home / "ran").exists())

    def test_the_project_is_named_as_engram_names_it(self):
        self.here.program("engram", STAND_IN)
        for line, name in (("git remote set-url origin git@example.invalid:team/lamps.git", "lamps"),
                           ("git remote remove origin", "café app"),
                           ("""mkdir .engram; echo '{\n"project_name": "own"}' >.engram/config.json""",
                            "own")):
            self.here.sh(line)
            self.add()
            self.assertEqual(self.memories()[-1]["project"], name)
        self.add(ENGRAM_PROJECT="chosen")
        self.assertEqual(self.memories()[-1]["project"], "chosen")

    def test_an_edit_by_hand_is_pending_until_it_is_synced(self):
        self.here.program("engram", STAND_IN)
        self.add()
        self.here.write(PATH, self.here.read(PATH) + "\nA note.\n")
        self.assertPending(self.here.json("task", "show", "lamp"), "bw task sync")
        self.assertExit(self.here.bw("task", "sync"), 0, "synced")
        self.assertIn("A note.", self.memories()[0]["content"])

    @unittest.skipIf(shutil.which("engram"), "a real Engram is on the PATH")
    def test_missing(self):
        self.assertPending(self.add(), "not installed")
        self.assertExit(self.here.bw("task", "sync", "lamp"), 0, "pending: engram is not installed")
        self.assertNotIn("Mirror", self.here.bw("task", "show", "lamp").stdout)

    def test_failing_and_then_mended(self):
        self.here.program("engram", "echo 'database is locked' >&2; exit 1")
        self.assertPending(self.add(), "database is locked")
        self.here.program("engram", STAND_IN)
        self.assertExit(self.here.bw("task", "sync", "lamp"), 0, "synced")

    def test_hanging(self):
        self.here.program("engram", "exec sleep 600")
        self.assertPending(self.add(), "engram")

    def test_cutting(self):
        self.here.program("engram", STAND_IN)
        self.assertEqual(self.add(ENGRAM_CUT="2000")["mirror"], "synced")
        self.assertPending(self.add("long " * 600 + "end", ENGRAM_CUT="2000"), "whole text")

    def test_what_engram_would_alter_is_not_sent(self):
        self.here.program("engram", STAND_IN)
        text = self.here.read(PATH)
        for more, words in (("x" * 50000, "50,000"), ("<private>mine</private>", "<private>")):
            self.here.write(PATH, f"{text}\n{more}\n")
            self.assertPending(self.add(), words)
        self.assertFalse((self.here.home / "engram.json").exists())
