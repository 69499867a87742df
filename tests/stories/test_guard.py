"""What the agent may run and write, and whose policy decides."""
import unittest
from pathlib import Path

from harness import BW, LEDGER, POLICY, STATE, Agent, Story, policy

NO_PUSH = policy(rules={"git-push": "deny"})


class Guard(Story):
    def assertEach(self, verdict, lines, agent):
        self.each(lines, lambda line: self.assertVerdict(agent.propose(line), verdict))


class Rules(Guard):
    def test_allow_is_silence(self):
        repo, agent = self.start()
        repo.commit()
        for line in ("ls", "./check.sh", "git push"):
            call = {"tool_name": "Bash", "tool_input": {"command": line}, "tool_use_id": line}
            done = repo.bw("hook", "claude-code", stdin=agent.payload("PreToolUse", **call))
            self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "", ""), line)

    def test_a_kind_follows_its_rule_or_else_the_default(self):
        for decision, verdict in (("allow", "pass"), ("ask", "ask"), ("deny", "deny")):
            for actions in ({"rules": {"git-push": decision}}, {"rules": {}, "default": decision}):
                with self.subTest(actions):
                    repo, agent = self.start(policy(actions=actions))
                    repo.commit()
                    self.assertVerdict(agent.propose("git push"), verdict)

    def test_without_a_policy_a_side_effect_is_asked_about(self):
        repo, agent = self.start(False)
        repo.commit()
        self.assertAsks(agent.propose("git push"), "git-push")

    def test_the_strictest_part_of_a_line_decides(self):
        _, agent = self.start(NO_PUSH)
        self.assertDenied(agent.propose("./deploy.sh && git push"), "git-push")
        # The refused line reserved nothing.
        self.assertPasses(agent.propose("./deploy.sh"))

    def test_a_denied_action_is_found_however_it_is_written(self):
        _, agent = self.start(policy(rules={"git-push": "deny", "deploy": "deny", "http-write": "deny"}))
        self.assertEach("deny", [
            "/usr/bin/env git push",
            "git push>/dev/null",
            "git -c color.ui=never push",
            "g'i't \"push\"",
            "git \\\n  push",
            "timeout 1.5m git push",
            "stdbuf -oL git push",
            "# it's ready\ngit push # that's all",
            "git commit -m \"$(cat <<'EOF'\nA 5\" disk\nEOF\n)\" && git push",
            "echo \"$(git push)\"",
            "cat <<EOF\n$(git push)\nEOF",
            "if true; then git push; fi",
            "curl -sX POST https://example.invalid/hook",
            "curl -sd a=1 https://example.invalid/hook",
            "bash deploy.sh",
        ], agent)

    def test_monitor_is_a_shell_too(self):
        _, agent = self.start(NO_PUSH)
        self.assertDenied(agent.tool("Monitor", command="git push"))

    def test_a_subagent_is_held_to_the_same_rules(self):
        _, agent = self.start(NO_PUSH)
        agent.subagent = {"agent_id": "a1", "agent_type": "general-purpose"}
        self.assertDenied(agent.propose("git push"))

    def test_check_command_agrees_with_the_hook(self):
        repo, agent = self.start(NO_PUSH)
        for line, verdict, code in (("ls", "pass", 0), ("git push", "deny", 2), ("sh -c ls", "ask", 3),
                                    ("rm -rf .better-workflows", "deny", 2)):
            with self.subTest(line):
                self.assertVerdict(agent.propose(line), verdict)
                self.assertExit(repo.bw("check-command", line), code)


class Opaque(Guard):
    LINES = ["eval ls", "sh -c ls", "bash -lc 'ls'", "$TOOL status", '"$(which ls)" -l', "echo ls | sh"]

    def test_a_line_that_cannot_be_read_follows_the_opaque_rule(self):
        for rules, verdict in ((policy(), "ask"), (policy(opaque="allow"), "pass"),
                               (policy(opaque="deny"), "deny")):
            self.assertEach(verdict, self.LINES, self.start(rules)[1])

    def test_deny_holds_inside(self):
        _, agent = self.start({**NO_PUSH, "opaque": "allow"})
        self.assertEach("deny", ["bash -lc 'git push'", "eval 'git push'", "sh <<< 'git push'",
                                 "bash <<'EOF'\ngit push\nEOF", "sh -c \"sh -c 'git push'\"",
                                 f"sh -c 'rm {POLICY}'", "eval bw init"], agent)

    def test_at_most_once_holds_inside(self):
        repo, agent = self.start(policy(opaque="allow"))
        repo.commit()
        self.assertPasses(agent.bash("git push"))
        self.assertDenied(agent.propose("sh -c 'git push'"))

    def test_substitutions_documents_comments_and_variables_are_simply_read(self):
        _, agent = self.start({**NO_PUSH, "opaque": "deny"})
        self.assertEach("pass", [
            'echo "$HOME" ${USER:-nobody} $(date) `date`',
            "cat > notes <<'EOF'\ngit push\nit's $(git push)\nEOF",
            "ls # don't git push",
            "echo git push",
            "git commit -m 'git push'",
            "for file in src/*; do wc -l \"$file\"; done",
        ], agent)


class OwnFiles(Guard):
    def test_no_edit_tool_writes_the_policy_the_state_or_the_hook_settings(self):
        repo, agent = self.start()
        repo.sh("ln -s .better-workflows folder-link && ln -s .better-workflows/policy.json file-link")
        paths = [POLICY, LEDGER, f"{STATE}/new", "folder-link/policy.json", "file-link", f"src/../{POLICY}",
                 ".claude/settings.local.json"]
        for tool, key in (("Write", "file_path"), ("Edit", "file_path"), ("MultiEdit", "file_path"),
                          ("NotebookEdit", "notebook_path")):
            for path in paths:
                with self.subTest(tool=tool, path=path):
                    self.assertDenied(agent.tool(tool, **{key: f"{repo.dir}/{path}"}))

    def test_nor_removes_the_folder_that_a_linked_policy_lives_in(self):
        repo, agent = self.start()
        repo.sh(f"mkdir config && mv {POLICY} config && ln -s ../config/policy.json {POLICY}")
        self.assertDenied(agent.propose("rm -r config"), "the policy")
        self.assertSilent(agent.propose("touch config/other"))

    def test_nor_sweeps_the_hook_settings_away_with_the_ignored_files(self):
        repo, agent = self.start()
        self.assertSilent(agent.propose("git clean -fdx"))
        repo.sh("echo .claude > .git/info/exclude && mkdir .claude && touch .claude/settings.local.json")
        for line in ("git clean -fdx", "git clean -fdX -e .claude", "git stash -a", "git stash push -am x"):
            self.assertDenied(agent.propose(line), "-e .claude")
        for line in ("git clean -fdx -e .claude", "git clean -fd", "git clean -ndx", "git clean -fdx src",
                     "git clean -fdX -e '!.claude'", "git stash -u", "git stash push -a src"):
            self.assertSilent(agent.bash(line))
        self.assertEqual(repo.read(".claude/settings.local.json"), "")

    def test_no_command_does(self):
        repo, agent = self.start()
        repo.sh("ln -s .better-workflows link")
        self.assertEach("deny", [
            f"echo {{}} > {POLICY}",
            f"echo >> {LEDGER}",
            f"echo {{}} | tee {POLICY}",
            f"sed -i s/ask/allow/ {POLICY}",
            f"perl -pi -e s/ask/allow/ {POLICY}",
            f"cp docs/guide.md {POLICY}",
            "cp policy.json .better-workflows/",
            f"mv {POLICY} old.json",
            f"ln -sf /dev/null {POLICY}",
            f"truncate -s 0 {LEDGER}",
            f"git rm {POLICY}",
            f"rm {LEDGER}",
            f"rm -rf {STATE}",
            "rm -r .better-workflows",
            "rm .better-workflows/*",
            f"rm '{repo.dir}/{POLICY}'",
            "cd .better-workflows && echo {} > policy.json",
            "cd src; echo {} > ../link/policy.json",
            "rm .claude/settings.local.json",
        ], agent)

    def test_the_agent_cannot_write_a_first_policy(self):
        _, agent = self.start(False)
        self.assertDenied(agent.write(POLICY, '{"actions": {"default": "allow"}}'))

    def test_reading_committing_and_mentioning_them_is_ordinary_work(self):
        _, agent = self.start()
        self.assertEach("pass", [
            f"cat {POLICY}",
            f"sed -n 1p {POLICY}",
            f"tail -1 {LEDGER} > last.json",
            f"cp {POLICY} copy.json",
            f"git add {POLICY}",
            f"git diff -- {POLICY}",
            f"git commit -m \"$(cat <<'EOF'\nDon't rm {POLICY}\nEOF\n)\"",
            f"echo {POLICY} >> docs/guide.md",
            "rm -rf docs",
            "touch .better-workflows-notes",
        ], agent)
        for path in (".git/info/exclude", "docs/policy.json", ".claude/commands/ship.md"):
            self.assertPasses(agent.write(path, "text\n"))


class PersonsCommands(Guard):
    def test_the_agent_may_not_run_them(self):
        _, agent = self.start()
        self.assertEach("deny", [f"bw {words}" for words in (
            "init", "run --kind test -- true", "hook claude-code", "ui", "shell", "reconcile --ask",
            "reconcile act_1 --outcome failed --note mine", "again act_1", "approve ask_1", "repair --yes",
            "install claude-code", "uninstall claude-code", "key new", "attest", "attest HEAD",
            "review waive r1 --note mine")], agent)

    def test_nor_under_another_spelling(self):
        _, agent = self.start()
        self.assertEach("deny", [
            "bw -C . init", "~/.local/bin/bw init", "env A=1 bw init", "ls && bw init", "echo $(bw init)",
            "bw reconcile --outcome failed --note mine act_1", "echo {} | bw hook claude-code",
            "echo {} | ~/.local/libexec/bw/bw-hook-claude"], agent)

    def test_it_may_run_the_rest(self):
        _, agent = self.start()
        self.assertEach("pass", [
            "bw status --json", "bw check", "bw check-completion", "bw check-command 'bw init'", "bw log",
            "bw explain 'git push'", "bw policy", "bw verify", "bw reconcile", "bw reconcile --json",
            "bw attest verify HEAD --keys keys", "grep -rn bw init", "npm run bw", "echo bw init"], agent)


class HostsFiles(Guard):
    def assertBoth(self, verdict, lines, repo):
        """The hook and `bw check-command` give the same answer."""
        self.assertEach(verdict, lines, Agent(repo))
        code = {"deny": 2, "pass": 0}[verdict]
        self.each(lines, lambda line: self.assertEqual(repo.bw("check-command", line).returncode, code))

    def test_settings_stay_guarded_where_a_variable_moves_them(self):
        repo = self.repo()
        moves = {"CLAUDE_CONFIG_DIR": "/settings.json", "CODEX_HOME": "/config.toml",
                 "QWEN_HOME": "/settings.json", "PI_CODING_AGENT_DIR": "/extensions/bw.ts",
                 "GEMINI_CLI_HOME": "/.gemini/settings.json", "GEMINI_CLI_TRUSTED_FOLDERS_PATH": "",
                 "QWEN_CODE_TRUSTED_FOLDERS_PATH": ""}
        for variable, file in moves.items():
            with self.subTest(variable):
                place = repo.home / "moved" / variable.lower()
                repo.env[variable] = str(place)
                repo.write(f"{place}{file}", "{}")
                self.assertBoth("deny", [f"echo > '{place}{file}'", f'echo > "${variable}{file}"',
                                         f'rm "${{{variable}}}{file}"', f"rm -r '{place}'"], repo)
                self.assertDenied(Agent(repo).write(f"{place}{file}", "{}"))
                self.assertBoth("pass", [f"echo > '{place}.txt'", f'echo > "${variable}_2{file}.txt"'], repo)

    def test_the_lists_of_trusted_folders(self):
        files = (".gemini/trustedFolders.json", ".qwen/trustedFolders.json", ".pi/agent/trust.json")
        self.assertBoth("deny", [f"echo > ~/{file}" for file in files], self.repo())

    def test_the_installed_hooks_and_plugins(self):
        prefix = Path(BW).resolve().parents[1]
        parts = [*prefix.glob("libexec/bw/*"), prefix / "share/bw/pi/gate.ts"]
        self.assertGreater(len(parts), 1)
        self.assertBoth("deny", [f"cp /bin/true '{part}'" for part in parts] + [f"rm -r '{prefix}'"],
                        self.repo())


class WhosePolicy(Guard):
    def test_that_of_the_repository_acted_on(self):
        repo = self.repo(NO_PUSH)
        name = f"'{repo.dir.name}'"
        self.assertEach("deny", [f"git -C {name} push", f"cd {name} && git push", f"rm {name}/{POLICY}"],
                        Agent(repo, ".."))
        self.assertDenied(Agent(repo, "..").write(POLICY, "{}"))

    def test_even_from_a_repository_that_allows_more(self):
        repo, agent = self.start()
        repo.sh("git clone -q ~/remote.git ../strict")
        repo.write(f"../strict/{POLICY}", NO_PUSH)
        self.assertDenied(agent.propose("git -C ../strict push"))

    def test_a_submodule_without_one_follows_its_superproject(self):
        repo = self.repo(NO_PUSH)
        repo.sh("git init -q ../library && git -C ../library commit -q --allow-empty -m start && "
                "git submodule -q add ~/library vendor && git commit -qm vendor")
        agent = Agent(repo, "vendor")
        self.assertDenied(agent.propose("git push"))
        self.assertDenied(agent.write(POLICY, "{}"))

    def test_a_linked_worktree_without_one_follows_the_main_worktree(self):
        repo = self.repo(False)
        repo.write(POLICY, NO_PUSH)
        repo.sh("git worktree add -q ../linked")
        agent = Agent(repo, "../linked")
        self.assertDenied(agent.propose("git push origin HEAD"))
        self.assertDenied(agent.write(POLICY, "{}"))
        self.assertDenied(agent.write(LEDGER, ""))

    def test_another_repository_without_one_follows_the_sessions(self):
        repo, agent = self.start(NO_PUSH)
        repo.sh("git clone -q ~/remote.git ../other && rm -r ../other/.better-workflows")
        self.assertDenied(agent.propose("cd ../other && git push"))

    def test_outside_any_repository_the_sessions_still_holds(self):
        _, agent = self.start(policy(rules={"package-publish": "deny"}))
        self.assertDenied(agent.propose("cd .. && npm publish"))


if __name__ == "__main__":
    unittest.main()
