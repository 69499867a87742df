"""`bw install` and `bw uninstall` for the hosts whose files bw writes itself."""
import json
import unittest

from clients import REGISTRATIONS, VERSIONS, with_clients
from harness import BW, Story, policy

SETTINGS = REGISTRATIONS["qwen"]
THEIRS = {"ui": {"theme": "Café", "scale": 0.7},
          "hooks": {"PreToolUse": [{"matcher": "edit", "hooks": [{"type": "command", "command": "./lint"}]}]}}


class Install(Story):
    def project(self, *args):
        return with_clients(self.repo(*args), *VERSIONS)

    def gate_line(self, repo):
        return json.loads(repo.read(SETTINGS))["hooks"]["PreToolUse"][-1]["hooks"][0]["command"]

    def test_it_finds_the_hosts_on_path_and_leaves_no_trace_in_git(self):
        repo = with_clients(self.repo(), "gemini", "pi")
        exclude = repo.read(".git/info/exclude")
        self.assertExit(repo.bw("install", cwd="src"), 0, "Gemini CLI", "Pi", "trust")
        self.assertEqual([host for host, path in REGISTRATIONS.items() if (repo.dir / path).exists()],
                         ["gemini", "pi"])
        self.assertEqual(repo.sh("git status --porcelain"), "")
        self.assertExit(repo.bw("uninstall"), 0)
        self.assertEqual(repo.sh("git status --porcelain --ignored"), "")
        self.assertEqual(repo.read(".git/info/exclude"), exclude)

    def test_installing_again_changes_nothing(self):
        repo = self.project()
        for host, path in REGISTRATIONS.items():
            self.assertExit(repo.bw("install", host), 0)
            once = repo.read(path), repo.read(".git/info/exclude")
            self.assertExit(repo.bw("install", host), 0)
            self.assertEqual((repo.read(path), repo.read(".git/info/exclude")), once)

    def test_other_settings_survive_however_they_were_saved(self):
        def check(text):
            repo = self.project()
            repo.write(SETTINGS, text)
            (repo.dir / SETTINGS).chmod(0o600)
            self.assertExit(repo.bw("install", "qwen"), 0)
            merged = json.loads(repo.read(SETTINGS))
            self.assertEqual(merged["ui"], THEIRS["ui"])
            self.assertEqual(merged["hooks"]["PreToolUse"][:-1], THEIRS["hooks"]["PreToolUse"])
            self.assertIn("bw-hook-qwen", self.gate_line(repo))
            self.assertExit(repo.bw("uninstall", "qwen"), 0)
            self.assertEqual(repo.read(SETTINGS), text.lstrip("\ufeff"))
            self.assertEqual((repo.dir / SETTINGS).stat().st_mode & 0o777, 0o600)
        plain, tabs = (json.dumps(THEIRS, indent=indent, ensure_ascii=False) + "\n" for indent in (4, "\t"))
        self.each([plain, tabs, plain.replace("\n", "\r\n"), "\ufeff" + plain], check)

    def test_settings_that_cannot_be_rewritten_are_left_alone_with_the_lines_to_add(self):
        def check(case):
            repo = self.project()
            repo.write(SETTINGS, case[0])
            self.assertExit(repo.bw("install", "qwen"), 2, case[1], "by hand", "bw-hook-qwen PreToolUse")
            self.assertEqual((repo.dir / SETTINGS).read_bytes(), case[0])
        self.each([
            (b'{\n"a": 1,\n}', "line 3"),
            (b'{"a": 1, "a": 2}', "repeats a key"),
            (b'// mine\n{"a": "http://x"}', "comments"),
            (b'{"hooks": []}', "hooks"),
            (b"[]", "not an object"),
            ("{}".encode("utf-16"), "UTF-8"),
        ], check)

    def test_the_lines_added_by_hand_are_accepted(self):
        repo = self.project()
        repo.write(SETTINGS, "// mine\n{}")
        repo.write(SETTINGS, "// mine\n" + repo.bw("install", "qwen").stdout)
        self.assertExit(repo.bw("install", "qwen"), 0)
        self.assertIn("// mine", repo.read(SETTINGS))

    def test_a_tracked_file_changes_only_when_asked_and_then_names_no_path(self):
        repo = self.project()
        repo.write(SETTINGS, THEIRS)
        repo.commit()
        self.assertExit(repo.bw("install", "qwen"), 2, "--user", "--tracked")
        self.assertEqual(repo.sh("git status --porcelain"), "")
        self.assertExit(repo.bw("install", "qwen", "--tracked"), 0, "Commit")
        self.assertNotIn("/", self.gate_line(repo))
        repo.commit()
        self.assertExit(repo.bw("uninstall", "qwen"), 2, "--tracked")
        self.assertExit(repo.bw("uninstall", "qwen", "--tracked"), 0)
        self.assertEqual(json.loads(repo.read(SETTINGS)), THEIRS)

    def test_the_registered_line_judges_a_call_and_refuses_it_when_bw_is_gone(self):
        repo = self.project(policy(rules={"git-push": "deny"}))
        repo.bw("install", "qwen", "--tracked")
        payload = json.dumps({"hook_event_name": "PreToolUse", "cwd": str(repo.dir),
                              "tool_name": "run_shell_command", "tool_input": {"command": "git push"}})
        self.assertExit(repo.run(["sh", "-c", self.gate_line(repo)], stdin=payload), 0, '"deny"')
        (repo.home / "bin/bw").unlink()
        self.assertExit(repo.run(["sh", "-c", self.gate_line(repo)], stdin=payload), 2, "bw doctor")

    def test_user_settings_need_no_repository_and_keep_their_link(self):
        repo = self.project()
        repo.write("../dotfiles/qwen.json", THEIRS)
        (repo.home / ".qwen").mkdir()
        (repo.home / SETTINGS).symlink_to("../dotfiles/qwen.json")
        self.assertExit(repo.bw("install", "qwen", "--user", cwd=".."), 0, "every repository")
        self.assertIn("bw-hook-qwen", repo.read("../dotfiles/qwen.json"))
        self.assertExit(repo.bw("uninstall", "qwen"), 0, "bw uninstall qwen --user")
        self.assertExit(repo.bw("uninstall", "qwen", "--user"), 0)
        self.assertEqual(json.loads(repo.read("../dotfiles/qwen.json")), THEIRS)
        self.assertTrue((repo.home / SETTINGS).is_symlink())

    def test_hooks_in_a_flat_list_are_merged_and_probed(self):
        repo = self.project()
        theirs = {"version": 1, "hooks": {"preToolUse": [{"command": "./lint"}]}}
        repo.write(REGISTRATIONS["cursor"], theirs)
        for host in ("cursor", "copilot"):
            self.assertExit(repo.bw("install", host), 0)
        self.assertEqual(repo.bw("doctor").stdout.count("refused a probe"), 2)
        self.assertExit(repo.bw("uninstall"), 0)
        self.assertEqual(json.loads(repo.read(REGISTRATIONS["cursor"])), theirs)
        self.assertFalse((repo.dir / ".github").exists())

    def test_bw_mcp_is_listed_beside_other_servers_but_never_over_one(self):
        def check(case):
            host, path, *flags = case
            repo = self.project()
            ours = {"command": str(BW), "args": ["mcp"]}
            for name, expected in (("shop", ours), ("bw", {"command": "npx"})):
                theirs = {"mcpServers": {name: {"command": "npx"}}}
                repo.write(path, theirs)
                self.assertExit(repo.bw("install", host, *flags), 0)
                self.assertEqual(json.loads(repo.read(path))["mcpServers"]["bw"], expected)
                self.assertExit(repo.bw("uninstall", host, *flags), 0)
                self.assertEqual(json.loads(repo.read(path)), theirs)
        self.each([("qwen", SETTINGS), ("copilot", "../.copilot/mcp-config.json", "--user")], check)

    def test_codexs_config_stays_valid_and_comes_back_as_it_was(self):
        repo, config = self.project(), ".codex/config.toml"

        def check(case):
            text, is_added = case
            repo.write(config, text)
            self.assertExit(repo.bw("install", "codex"), 0)
            once = repo.read(config)
            self.assertEqual("[mcp_servers.bw] # set by bw" in once, is_added, once)
            self.assertEqual(once.count("\r\n"), once.count("\n") * ("\r" in text))
            self.assertExit(repo.bw("install", "codex"), 0)
            self.assertEqual(repo.read(config), once)
            # As when the person tells Codex always to allow a tool.
            repo.write(config, once + '[mcp_servers.bw.tools.status]\napproval_mode = "approve"\n' * is_added)
            self.assertExit(repo.bw("uninstall", "codex"), 0)
            self.assertEqual(repo.read(config), text)
        self.each([
            ('\ufeff[mcp_servers.shop]\r\ncommand = "npx" # [mcp_servers.bw]\r\n', True),
            ('note = """\n[mcp_servers.bw]\n"""\n', True),
            ('[ mcp_servers . "bw" ]\nurl = "http://127.0.0.1:1"\n', False),
            ('mcp_servers = { shop = { command = "npx" } }\n', False),
            ('[mcp_servers]\nbw.url = "http://127.0.0.1:1"\n', False),
        ], check)

    def test_opencodes_user_plugin_follows_xdg_config_home_and_is_guarded_there(self):
        repo = self.project()
        repo.env["XDG_CONFIG_HOME"] = str(repo.home / "settings")
        self.assertExit(repo.bw("install", "opencode", "--user"), 0)
        self.assertIn("bw-hook-opencode", repo.read("../settings/opencode/plugins/bw.js"))
        self.assertIn("deny", repo.bw("check-command", "rm ~/settings/opencode/plugins/bw.js").stdout)

    def test_uninstall_names_only_the_hosts_that_had_the_gate(self):
        repo = self.project()
        repo.bw("install", "qwen")
        self.assertRegex(repo.bw("uninstall").stdout, r"\A.*Qwen Code: the gate is removed.*\n\Z")
        self.assertRegex(repo.bw("uninstall").stdout, r"\A.*nothing to remove.*\n\Z")

    def test_uninstall_says_that_a_plugin_for_every_repository_stays(self):
        repo = self.project()
        repo.write("../.claude/settings.json", {"enabledPlugins": {"bw@libbw": True}})
        self.assertExit(repo.bw("uninstall"), 0, "bw uninstall claude-code --user")

    def test_the_hosts_own_version_stamp_is_not_left_behind(self):
        repo = self.project()
        repo.bw("install", "qwen")
        repo.write(SETTINGS, {**json.loads(repo.read(SETTINGS)), "$version": 4})
        self.assertExit(repo.bw("uninstall", "qwen"), 0)
        self.assertFalse((repo.dir / ".qwen").exists())

    def test_a_file_of_the_same_name_that_bw_did_not_write_is_kept(self):
        repo = self.project()
        repo.write(REGISTRATIONS["pi"], "// Bitwarden\n")
        self.assertExit(repo.bw("install", "pi"), 2, "did not write")
        self.assertExit(repo.bw("uninstall", "pi"), 0, "not enabled")
        self.assertEqual(repo.read(REGISTRATIONS["pi"]), "// Bitwarden\n")


if __name__ == "__main__":
    unittest.main()
