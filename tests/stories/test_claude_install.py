"""What `bw install` says and refuses. A stand-in takes the client's place; tests/hosts runs the real one."""
import json
import unittest
from pathlib import Path

from clients import bare_path
from harness import BW, POLICY, Story

SETTINGS = ".claude/settings.local.json"
PLUGIN = BW.parent.parent / "share/bw/claude-code/plugin"


class Install(Story):
    def with_client(self, *args, version="2.1.328", otherwise=":"):
        repo = bare_path(self.repo(*args))
        repo.program("claude", f'echo "$*" >> ~/asked\n[ "$1" = --version ] && echo {version} || {otherwise}')
        return repo

    def test_without_a_client_it_says_what_to_do(self):
        repo = bare_path(self.repo())
        self.assertExit(repo.bw("install", "claude-code"), 2, "`claude` is not on PATH")
        self.assertExit(repo.bw("install"), 2, "claude-code")
        self.assertExit(repo.bw("uninstall", "claude-code"), 0, "not enabled")

    def test_a_mistyped_host_or_no_repository_is_a_usage_error(self):
        repo = self.with_client()
        for command in ("install", "uninstall", "hook"):
            self.assertExit(repo.bw(command, "claude-cod"), 1, "Did you mean 'claude-code'")
        self.assertExit(repo.bw("install", "claude-code", cwd=".."), 1)
        self.assertFalse((repo.home / "asked").exists())

    def test_it_names_a_missing_or_invalid_policy(self):
        repo = self.with_client(False)
        self.assertExit(repo.bw("install"), 0, "bw init")
        repo.write(POLICY, "{")
        self.assertExit(repo.bw("install"), 0, "until the policy is valid")

    def test_it_warns_when_the_gate_would_not_hold(self):
        self.assertEqual(self.with_client(version="2.10.0").bw("install").stderr, "")
        self.assertExit(self.with_client(version="2.1.99").bw("install"), 0, "claude update")
        repo = self.with_client()
        repo.write(".claude/settings.json", {"disableAllHooks": True})
        self.assertExit(repo.bw("install"), 0, "disableAllHooks")

    def test_the_clients_own_complaint_is_passed_on(self):
        repo = self.with_client(otherwise="{ echo Invalid JSON syntax >&2; exit 1; }")
        self.assertExit(repo.bw("install"), 2, "Invalid JSON syntax")

    def test_the_settings_are_never_left_to_be_committed(self):
        repo = self.with_client()
        repo.write(SETTINGS, {})
        for _ in range(2):
            self.assertExit(repo.bw("install"), 0)
        self.assertEqual(repo.sh("git status --porcelain"), "")
        self.assertEqual(repo.read(".git/info/exclude").count(SETTINGS), 1)

        repo.sh(f"git add -f {SETTINGS} && : > ~/asked")
        self.assertExit(repo.bw("install"), 2, "git rm --cached")
        self.assertEqual(repo.read("../asked"), "")

    def test_the_plugin_finds_the_hook_and_fails_closed_only_before_a_tool(self):
        for event, (group,) in json.loads((PLUGIN / "hooks/hooks.json").read_text())["hooks"].items():
            with self.subTest(event):
                (hook,) = group["hooks"]
                program = Path(hook["command"].replace("${CLAUDE_PLUGIN_ROOT}", str(PLUGIN)))
                done = self.scratch().run([program, *hook["args"]])
                self.assertExit(done, 2 if event == "PreToolUse" else 0)
                self.assertEqual(hook.get("onFailure"), "block" if event == "PreToolUse" else None)


if __name__ == "__main__":
    unittest.main()
