"""`bw doctor` finds each way in which the gate fails to run, and gives the fix."""
import json
import shutil
import time
import unittest

from clients import REGISTRATIONS, with_clients
from harness import BW, LEDGER, POLICY, STATE, Agent, Story

GEMINI, QWEN = REGISTRATIONS["gemini"], REGISTRATIONS["qwen"]
PI_TRUST = "../.pi/agent/trust.json"


def amend(repo, path, **keys):
    repo.write(path, {**json.loads(repo.read(path)), **keys})


def other_bw(repo, target):
    repo.write(f"../{target}", "#!/bin/sh\n")
    (repo.home / "bin/bw").unlink()
    (repo.home / "bin/bw").symlink_to(repo.home / target)


def damage_ledger(repo):
    Agent(repo).bash("./deploy.sh")
    repo.write(LEDGER, repo.read(LEDGER).replace("startup", "changed"))


def register_gemini_twice(repo):
    for flag in ("--tracked", "--user"):
        repo.bw("install", "gemini", flag)


def register_a_bw_that_judges_nothing(repo):
    repo.bw("install", "qwen", "--tracked")
    other_bw(repo, "silent")


class Doctor(Story):
    def healthy(self):
        repo = with_clients(self.repo(), "gemini", "qwen", "pi")
        repo.program("gh", "echo gh version 2.60.0")
        repo.program("npm", "echo 10.9.0")
        repo.write("../.gemini/trustedFolders.json", {str(repo.dir): "TRUST_FOLDER"})
        repo.write(PI_TRUST, {str(repo.home): True})
        repo.env["BASH_ENV"] = str(BW.parent.parent / "share/bw/prelude.sh")
        self.assertExit(repo.bw("install"), 0)
        for host, event in (("gemini", "SessionStart"), ("qwen", "SessionStart"), ("pi", "session_start")):
            start = {"hook_event_name": event, "session_id": host, "cwd": str(repo.dir)}
            repo.bw("hook", host, stdin=json.dumps(start))
        return repo

    def complaints(self, repo, **options):
        findings = repo.json("doctor", **options)["findings"]
        return [finding for finding in findings if finding["status"] != "ok"]

    def test_codex_is_asked_whether_the_hooks_are_reviewed(self):
        repo = with_clients(self.repo(), "codex")
        repo.bw("install", "codex")
        for status, code in (("trusted", 0), ("untrusted", 2)):
            hook = {"command": "BW_HOST_PID=1 bw-hook-codex", "enabled": True, "trustStatus": status}
            answer = json.dumps({"id": "list", "result": {"data": [{"hooks": [hook]}]}})
            # Like the real server, it gives no answer if its input ends first.
            repo.program("codex", f"""[ "$1" = app-server ] || exec echo 0.169.1
                read a; read b; read c
                bash -c 'read -t 0.2; [ $? -gt 128 ]' || exit
                echo '{answer}'; read more""")
            done = repo.bw("doctor")
            self.assertExit(done, code)
            self.assertNotIn("did not say", done.stdout)
            self.assertEqual("not reviewed" in done.stdout, code == 2)

    def test_a_healthy_project_passes_is_probed_and_is_not_changed(self):
        repo = self.healthy()
        before = repo.records()
        done = repo.bw("doctor")
        self.assertExit(done, 0, "0 failures, 0 warnings")
        self.assertEqual(done.stdout.count("The gate runs"), 3)
        self.assertEqual(done.stdout.count("refused a probe"), 3)
        self.assertEqual(repo.records(), before)
        self.assertEqual(list((repo.home / "tmp").iterdir()), [])

    def expect(self, status, cases):
        def check(case):
            name, words, harm = case
            repo = self.healthy()
            harm(repo)
            found = [finding for finding in self.complaints(repo)
                     if finding["name"] == name and words in finding["detail"]]
            self.assertEqual([finding["status"] for finding in found], [status])
            self.assertTrue(found[0]["fix"])
            self.assertExit(repo.bw("doctor"), 2 if status == "failure" else 0, found[0]["fix"])
        self.each(cases, check)

    def test_whatever_stops_the_gate_is_a_failure_with_a_fix(self):
        node_hook = {"hooks": {"Stop": [{"hooks": [{"command": "node_modules/.bin/bw.mjs hook"}]}]}}
        self.expect("failure", [
            ("git", "does not run", lambda repo: (repo.home / "bin/git").unlink()),
            ("policy", "denied", lambda repo: repo.write(POLICY, "{")),
            ("ledger", "damaged", damage_ledger),
            ("path", "Bitwarden's command", lambda repo: other_bw(repo, "@bitwarden/cli/bw.js")),
            ("path", "the Node tool", lambda repo: other_bw(repo, "core/bw.mjs")),
            ("node-tool", "twice", lambda repo: repo.write(".claude/settings.json", node_hook)),
            ("hosts", "No coding agent", lambda repo: repo.bw("uninstall")),
            ("qwen", "disableAllHooks", lambda repo: amend(repo, QWEN, disableAllHooks=True)),
            ("qwen", "cannot be read", lambda repo: repo.write(QWEN, repo.read(QWEN) + "}")),
            ("qwen", "another copy",
             lambda repo: repo.write(QWEN, repo.read(QWEN).replace(str(BW.parent.parent), "/moved"))),
            ("qwen", "did not judge", register_a_bw_that_judges_nothing),
            ("gemini", "hooksConfig.enabled",
             lambda repo: amend(repo, GEMINI, hooksConfig={"enabled": False})),
            ("gemini", "hooksConfig.disabled",
             lambda repo: repo.write(f"../{GEMINI}", {"hooksConfig": {"disabled": ["bw"]}})),
            ("pi", "does not trust",
             lambda repo: repo.write(PI_TRUST, {str(repo.home): True, str(repo.dir): False})),
            ("repository", "dubious ownership",
             lambda repo: repo.env.update(GIT_TEST_ASSUME_DIFFERENT_OWNER="1")),
            ("gemini", "each run bw", register_gemini_twice),
        ])

    def test_what_only_weakens_it_is_a_warning(self):
        self.expect("warning", [
            ("gh", "not signed in", lambda repo: repo.program("gh", '[ "$1" = --version ] && echo 2.60.0')),
            ("npm", "does not run", lambda repo: (repo.home / "bin/npm").unlink()),
            ("policy", "no policy", lambda repo: (repo.dir / POLICY).unlink()),
            ("pi", "0.9.0", lambda repo: repo.program("pi", "echo 0.9.0 >&2")),
            ("pi", "tested up to", lambda repo: repo.program("pi", "echo 100.0.0")),
            ("pi", "not known to run", lambda repo: shutil.rmtree(repo.dir / STATE)),
            ("qwen", "only read", lambda repo: repo.env.update(BASH_ENV="")),
            ("pi", "not in it", lambda repo: repo.bw("uninstall", "pi")),
            ("gemini", "trust", lambda repo: repo.write("../.gemini/trustedFolders.json", {})),
        ])

    def test_an_administrators_settings_that_stop_claude_codes_hooks_are_a_failure(self):
        repo = with_clients(self.repo())
        repo.program("claude", "echo 2.1.358")
        self.assertExit(repo.bw("install", "claude-code", "--shared"), 0)
        # The story's own /etc, which only its children see.
        (repo.home / "etc").mkdir()
        own_etc = [shutil.which("unshare"), "-rm", "sh", "-c",
                   f'{shutil.which("mount")} --bind ~/etc /etc && exec "$@"', "-"]
        if not own_etc[0] or repo.run([*own_etc, "sh", "-c", ":"]).returncode:
            self.skipTest("this user cannot mount a folder")

        def check(case):
            settings, later, key = case
            repo.write("../etc/claude-code/managed-settings.json", settings)
            repo.write("../etc/claude-code/managed-settings.d/later.json", later)
            self.assertExit(repo.run([*own_etc, BW, "doctor"]), *((2, f"sets {key}") if key else (0,)))
        only = {"allowManagedHooksOnly": True}
        self.each([
            ({}, {}, None),
            (only, {}, "allowManagedHooksOnly"),
            ({}, only, "allowManagedHooksOnly"),
            (only, {"allowManagedHooksOnly": False}, None),
            ({"disableAllHooks": True}, {}, "disableAllHooks"),
        ], check)

    def test_a_call_from_before_the_host_was_updated_is_no_evidence(self):
        repo = self.healthy()
        time.sleep(1.1)
        repo.program("pi", "echo 1.0.0")
        self.assertEqual([(each["name"], "since it was updated" in each["detail"])
                          for each in self.complaints(repo)], [("pi", True)])

    def test_each_line_of_opencode_has_its_own_tested_version(self):
        def check(case):
            repo = with_clients(self.repo())
            repo.program("opencode", f"echo {case[0]}")
            repo.bw("install", "opencode")
            self.assertEqual("was tested up to" in repo.bw("doctor").stdout, case[1])
        self.each([("1.19.5", False), ("1.999.0", True), ("2.2.5", False), ("2.999.0", True)], check)

    def test_outside_a_repository_it_examines_the_persons_own_settings(self):
        repo = self.healthy()
        repo.bw("install", "--user")
        self.assertEqual([finding["name"] for finding in self.complaints(repo, cwd="..")], ["repository"])


if __name__ == "__main__":
    unittest.main()
