"""`bw statusline`: one line, whatever it is given."""
import json
import os
import subprocess

from harness import BW, LEDGER, POLICY, STATE, Agent, Story
from scene import scene


class StatusLine(Story):
    def line(self, place, payload="", **options):
        text = payload if isinstance(payload, str) else json.dumps(payload)
        done = place.bw("statusline", stdin=text, **options)
        self.assertExit(done, 0)
        self.assertRegex(done.stdout, r"\Abw [^\x00-\x1f]+\n\Z")
        return done.stdout.strip()

    def test_the_host_names_the_directory_and_the_session(self):
        repo, agent = scene()
        self.own(repo)
        expected = "bw ! 1 open action · ✓ checks fresh · csv-export 3/5 · TDD triangulate"
        where = {"current_dir": str(repo.dir / "docs")}
        claude = {"session_id": agent.id, "cwd": str(repo.dir), "workspace": where, "cost": {}}
        qwen = {"session_id": Agent(repo).id, "workspace": where, "model": {"display_name": "cut \ud83d"}}
        self.assertEqual(self.line(repo, claude, cwd=".."), expected + " · 1 subagent")
        self.assertEqual(self.line(repo, qwen, cwd=".."), expected)
        self.assertEqual(self.line(repo, f"\ufeff{json.dumps(qwen)}\r\n", cwd=".."), expected)

    def test_it_follows_the_evidence_and_names_a_fault(self):
        repo, agent = self.start()
        self.assertEqual(self.line(repo), "bw ! test missing")
        agent.bash("./check.sh")
        self.assertEqual(self.line(repo), "bw ✓ checks fresh")
        agent.write("src/app.txt", "broken\n")
        self.assertEqual(self.line(repo), "bw ! test stale")
        agent.bash("./check.sh")
        self.assertEqual(self.line(repo), "bw ✗ test failed")
        repo.write(POLICY, "{")
        self.assertEqual(self.line(repo), "bw ✗ policy invalid")
        repo.write(LEDGER, repo.read(LEDGER) + "rubbish\n")
        self.assertIn("✗ ledger damaged", self.line(repo))

    def test_other_input_means_the_working_directory(self):
        repo = self.repo()
        for text in ("{", "[]", "null", '{"workspace": 3, "cwd": []}', "\0", " " * (2 << 20)):
            with self.subTest(text[:30]):
                self.assertEqual(self.line(repo, text), "bw ! test missing")
        self.assertIn("not JSON", repo.bw("statusline", stdin="{").stderr)

    def test_a_closed_or_silent_stdin_does_not_hold_it_up(self):
        repo = self.repo()
        self.assertEqual(repo.sh("bw statusline <&-"), "bw ! test missing")
        reader, writer = os.pipe()
        with open(reader) as silent, open(writer, "w"):
            said = subprocess.check_output([BW, "statusline"], stdin=silent, cwd=repo.dir, env=repo.env,
                                           timeout=30)
        self.assertEqual(said, b"bw ! test missing\n")

    def test_a_project_without_the_gate_is_left_alone(self):
        self.assertEqual(self.line(self.scratch()), "bw · no repository")
        repo = self.repo(False)
        self.assertEqual(self.line(repo), "bw · no policy")
        self.assertFalse((repo.dir / STATE).exists())

    def test_a_name_stays_text(self):
        repo = self.repo()
        repo.write("odd/tasks/a\x1b[2J\nb.md", "## Tasks\n- [ ] T1 First\n")
        self.assertIn(r"a\x1b[2J\nb 0/1", self.line(repo))
