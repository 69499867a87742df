"""`bw setup`, and the settings that `bw install --shared` writes. tests/packages has the real client."""
import json
import os

from clients import bare_path, with_clients
from harness import BW, POLICY, Agent, Story

CLAUDE = ".claude/settings.json"
CODEX = ".codex/hooks.json"
NOTE = ".better-workflows/INSTALL.md"


class Setup(Story):
    def test_it_takes_a_repository_from_nothing_to_guarded(self):
        repo = with_clients(self.repo(False), "gemini")
        repo.write("Makefile", "test:\n\t./check.sh\n")
        self.assertExit(repo.bw("setup"), 0, "Wrote " + POLICY, "`make test`", "bw check  ",
                        "Gemini CLI: the gate is",
                        "0 failures", "then commit")
        self.assertEqual(json.loads(repo.read(POLICY))["completion"]["require"], ["test"])
        repo.write(POLICY, mine := repo.read(POLICY) + "\n")
        self.assertExit(repo.bw("setup"), 0, "Kept " + POLICY)
        self.assertEqual(repo.read(POLICY), mine)

    def test_it_fails_while_nothing_is_guarded(self):
        repo = bare_path(self.repo(False))
        self.assertExit(repo.bw("setup", "--user", "--shared"), 1, "not both")
        self.assertFalse((repo.dir / POLICY).exists())
        self.assertExit(repo.bw("setup", cwd=".."), 1)
        self.assertExit(repo.bw("setup"), 2, "no coding agent is on PATH", "again, once")
        self.assertDenied(Agent(repo).propose("bw setup"), "person")

    def test_it_takes_the_name_bw_only_if_that_is_free(self):
        repo = with_clients(self.repo(), "gemini")
        link = repo.home / ".local/bin/bw"
        (repo.home / "bin/bw").unlink()
        self.assertExit(repo.bw("setup"), 0, "bw is not on PATH", "export PATH=", f"{BW.parent}")
        repo.env["PATH"] = f"{link.parent}{os.pathsep}{repo.env['PATH']}"
        repo.program("bw", "echo Bitwarden")
        self.assertExit(repo.bw("setup"), 2, "Bitwarden")
        self.assertFalse(link.exists())
        (repo.home / "bin/bw").unlink()
        self.assertExit(repo.bw("setup"), 0, "Linked")
        self.assertEqual(link.resolve(), BW)


class Shared(Story):
    def before_tool(self, repo, file, command):
        """Runs the committed line as the host would."""
        line = json.loads(repo.read(file))["hooks"]["PreToolUse"][-1]["hooks"][0]["command"]
        payload = Agent(repo).payload("PreToolUse", tool_name="Bash", tool_input={"command": command},
                                      tool_use_id="toolu_1")
        return repo.run(["sh", "-c", line], stdin=payload)

    def test_a_colleague_is_guarded_or_told_how_to_get_bw(self):
        for host, file in (("claude-code", CLAUDE), ("codex", CODEX)):
            with self.subTest(host):
                repo = bare_path(self.repo())
                self.assertExit(repo.bw("install", host, "--shared"), 0, "Commit", NOTE)
                self.assertMentions(repo.sh("git status --short -uall"), file, NOTE)
                self.assertNotIn(str(BW.parent.parent), repo.read(file))
                self.assertExit(repo.bw("doctor"), 0, "Registered in")
                self.assertExit(self.before_tool(repo, file, "ls"), 0)
                refused = self.before_tool(repo, file, "bw init")
                self.assertIn("person's command", refused.stdout + refused.stderr)
                (repo.home / "bin/bw").unlink()
                self.assertExit(self.before_tool(repo, file, "ls"), 2, "not on PATH", NOTE)

    def test_the_teams_own_settings_and_note_are_kept(self):
        repo = bare_path(self.repo())
        theirs = {"model": "x", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make"}]}]}}
        repo.write(CLAUDE, theirs)
        repo.write(NOTE, "Ask for the tarball.\n")
        self.assertExit(repo.bw("install", "claude-code", "--shared"), 0)
        once = repo.read(CLAUDE)
        self.assertExit(repo.bw("install", "claude-code", "--shared"), 0)
        self.assertExit(repo.bw("uninstall", "claude-code"), 0, "bw uninstall --shared")
        self.assertEqual((repo.read(CLAUDE), repo.read(NOTE)), (once, "Ask for the tarball.\n"))
        repo.write(CLAUDE, once.replace("claude-code Stop", "claude-code Stopped"))
        self.assertExit(repo.bw("doctor"), 2, "bw install claude-code --shared")
        self.assertExit(repo.bw("uninstall", "claude-code", "--shared"), 0, "removed")
        self.assertEqual(json.loads(repo.read(CLAUDE)), theirs)

    def test_settings_that_cannot_be_read_are_left_alone(self):
        repo = bare_path(self.repo())
        repo.write(CLAUDE, "{")
        self.assertExit(repo.bw("install", "claude-code", "--shared"), 2, "left alone")
        self.assertEqual(repo.read(CLAUDE), "{")

    def test_a_host_whose_file_names_this_machine_is_installed_for_one(self):
        repo = with_clients(self.repo(), "pi")
        self.assertExit(repo.bw("install", "--shared"), 0, "cannot be shared", "the gate is registered")
        self.assertEqual(repo.sh("git status --short"), "")
