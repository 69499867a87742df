"""How an action ends: exit codes, background and interrupted commands, dead sessions, and the ways out."""
import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

from effects import REPEAT, WAIT, EffectStory, actions, outcomes, permissive, wait_for
from harness import LEDGER, POLICY, TIMED_OUT, Agent

# Only ever proposed. The stories say how it ended.
POST = "curl -d a=1 https://api.invalid/notes"
COMMIT = "git commit -q --allow-empty -m next"
NEW_FILES = "git merge -q --no-edit other"


class ExitCodes(EffectStory):
    def test_an_unknown_action_blocks_every_other_and_nothing_else(self):
        repo, agent = self.start()
        self.assertIn("No other side effect may start", agent.bash("./deploy.sh 1").context)
        for line in ("git push", POST, "eval \"$x\""):
            self.assertDenied(agent.propose(line), WAIT, "./deploy.sh 1", actions(repo)[0]["id"][:12])
        self.assertPasses(agent.bash('echo "$HOME" && ./check.sh'))
        self.assertIn("./deploy.sh 1", Agent(repo).greeting.context)

    def test_without_a_probe_the_exit_code_must_show(self):
        _, agent = self.start()
        for line in ("./deploy.sh | tail", "./deploy.sh; echo done", "./deploy.sh &", "./deploy.sh || true"):
            self.assertDenied(agent.propose(line), "only its exit code", "Run `")
        self.assertRuns(agent, "set -o pipefail; ./deploy.sh | tail")

    def test_what_evidence_ignores_makes_a_deploy_new_but_a_task_document_does_not(self):
        _, agent = self.start(permissive(evidence={"ignore": ["site"]}))
        agent.write("site/index.html", "one\n")
        self.assertRuns(agent, "./deploy.sh")
        agent.write("odd/tasks/ship.md", "- [x] T1 Deploy\n")
        self.assertRepeats(agent, "./deploy.sh")
        agent.write("site/index.html", "two\n")
        self.assertRuns(agent, "./deploy.sh")

    def test_words_are_judged_with_files_and_folder(self):
        repo, agent = self.start()
        repo.sh("git worktree add -q --detach ../linked")
        self.assertRuns(agent, "./deploy.sh", "./deploy.sh 0")
        self.assertAsks(agent.propose("cd src && ../deploy.sh"), "already ran")
        agent.rejected()
        self.assertRepeats(Agent(repo, "../linked"), "./deploy.sh", "time ./deploy.sh '0'")
        agent.write("src/app.txt", "ok, edited\n")
        self.assertRuns(agent, "./deploy.sh")
        self.assertRepeats(agent, "./deploy.sh")

    def test_only_new_files_make_the_same_words_new(self):
        repo, agent = self.start()
        self.assertRuns(agent, "./deploy.sh")
        self.assertRepeats(agent, "git tag -a v1 -m version && ./deploy.sh", "npm version && ./deploy.sh",
                           f"{COMMIT} && ./deploy.sh")
        for line in ("git pull && ./deploy.sh", "git worktree add -d ../new && cd ../new && ./deploy.sh"):
            self.assertEqual(json.loads(repo.bw("check-command", line).stdout)["decision"], "ask", line)
        self.assertNew(repo, "npm version patch && ./deploy.sh")

    def test_a_worktree_that_the_line_makes_is_no_other_folder(self):
        repo, agent = self.start()
        self.assertRuns(agent, "./deploy.sh 0")
        self.assertAsks(agent.bash("git worktree add -q ../new && cd ../new && ./deploy.sh", yes=True),
                        "does not exist yet")
        self.assertEqual(agent.done.returncode, 0)
        self.assertRepeats(Agent(repo, "../new"), "./deploy.sh 0")

    def test_a_line_may_not_hide_what_an_action_acted_on(self):
        repo, agent = self.start()
        repo.sh("git switch -qc other && echo x > x && git add x && git commit -qm x && git switch -q main")
        for line in (f"{NEW_FILES} && ./deploy.sh && {NEW_FILES}",
                     f"git checkout -b topic && {NEW_FILES} && ./deploy.sh && git checkout main",
                     "git tag v1 && git push --tags && git tag v2"):
            self.assertDenied(agent.propose(line), "both before and after", "End the line with")
        self.assertRuns(agent, f"{NEW_FILES} && ./deploy.sh && git tag v1 && git branch topic",
                        "git checkout -q main && git merge -q topic && git push && git branch -d topic")
        self.assertRepeats(agent, "./deploy.sh", "git push")

    def test_a_refusal_says_what_was_taken_for_a_repeat(self):
        _, agent = self.start()
        self.assertRuns(agent, "TARGET=staging ./deploy.sh")
        self.assertDenied(agent.propose("git push && TARGET=staging ./deploy.sh"),
                          "without `TARGET=staging ./deploy.sh`")

    def test_only_a_program_that_is_not_there_fails_by_exit_code_127(self):
        def check(case):
            setup, line, outcome = case
            repo, agent = self.start()
            repo.sh(setup)
            self.assertPasses(agent.bash(line))
            self.assertEqual(outcomes(repo), [outcome])
        self.each([("rm deploy.sh", "./deploy.sh", "failed"), (":", "./deploy.sh 127", "unknown"),
                   (":", "bash deploy.sh 127", "unknown"), (":", "PATH=.:$PATH deploy.sh 127", "unknown"),
                   ("printf '#!/bin/sh\\nrm $0; exit 127' > deploy.sh", "./deploy.sh", "unknown")], check)

    def test_an_action_after_one_that_failed_never_started(self):
        def check(case):
            line, expected = case
            repo, agent = self.start()
            self.assertPasses(agent.bash(line))
            self.assertEqual(outcomes(repo)[1], "unknown")
            repo.bw("reconcile")
            self.assertEqual(outcomes(repo), expected)
        self.each([("git push orign && ./deploy.sh", ["failed", "failed"]),
                   ("git push && ./deploy.sh 1", ["success", "unknown"]),
                   ("set -o pipefail; git push orign | ./deploy.sh", ["failed", "unknown"])], check)

    def test_a_minor_kind_blocks_only_its_own_repeat(self):
        repo, agent = self.start()
        self.assertPasses(agent.propose(f"./check.sh && {POST}"))
        agent.fail("Exit code 1")
        self.assertRuns(agent, "git push")
        self.assertAsks(agent.propose(POST), "may have worked already")
        agent.succeed()
        self.assertAsks(agent.propose(POST), "already ran")
        self.assertNew(repo, POST + "/2", "gh api graphql -f query='{ viewer { login } }'")

    def test_a_policy_can_make_a_minor_kind_strict(self):
        _, agent = self.start(permissive(rules={"http-write": {"decision": "allow", "strict": True}}))
        self.stall(agent, POST)
        self.assertDenied(agent.propose("git push"), WAIT)

    def test_a_custom_kind_fails_closed(self):
        def check(case):
            path, words = case
            repo, agent = self.start()
            repo.write(path, repo.read(path)[:-10])
            self.assertDenied(agent.propose("./deploy.sh"), words)
        self.each([(POLICY, "invalid"), (LEDGER, "bw repair")], check)


class InFlight(EffectStory):
    def test_of_eight_at_once_one_is_admitted(self):
        repo = self.repo(permissive())
        repo.commit()
        agents = [Agent(repo) for _ in range(8)]
        with ThreadPoolExecutor(8) as pool:
            verdicts = pool.map(lambda agent: agent.propose("git push").verdict, agents)
        self.assertEqual(sorted(verdicts), ["deny"] * 7 + ["pass"])

    def test_a_hook_that_is_delivered_twice_has_one_effect(self):
        repo, agent = self.start()
        repo.commit()
        self.assertPasses(agent.propose("git push"))
        self.assertPasses(agent.event("PreToolUse", **agent.call))
        repo.sh("git push -q")
        agent.succeed()
        agent.succeed()
        self.assertEqual((len(actions(repo)), len(repo.records("action.ended"))), (1, 1))
        self.assertDenied(agent.event("PreToolUse", **agent.call), REPEAT)

    def test_a_push_in_the_background_is_not_tried_again(self):
        repo, agent = self.start()
        repo.commit()
        self.assertPasses(agent.propose("git push", run_in_background=True))
        agent.succeed(backgroundTaskId="b1")
        agent.stop()
        for who in (agent, Agent(repo)):
            self.assertDenied(who.propose("git push"), WAIT, "may still be running")
        repo.sh("git push -q")
        self.assertRepeats(agent, "git push")

    def test_a_push_sent_off_with_an_ampersand_is_no_success(self):
        repo, agent = self.start()
        repo.commit()
        self.assertPasses(agent.propose("git push &"))
        agent.succeed()
        self.assertProbed(repo, "unknown", saying="may still be running")

    def test_a_push_that_outlives_its_shell_is_waited_for(self):
        repo, agent = self.start()
        repo.commit()
        repo.write("../remote.git/hooks/pre-receive", "#!/bin/sh\ntouch ~/held; read go < ~/gate; exit 1\n")
        repo.sh("mkfifo ~/gate")
        self.stall(agent, "git push")
        with (repo.home / "gate").open("r+b", buffering=0) as gate:
            push = self.spawn(repo, "git", "push", "-q", stderr=subprocess.DEVNULL)
            wait_for((repo.home / "held").exists)
            self.assertProbed(repo, "unknown", saying="may still be running")
            gate.write(b"go\n")
            push.wait()
        self.assertProbed(repo, "failed")

    def test_a_session_that_is_over_runs_nothing_more(self):
        def check(end):
            repo = self.repo(permissive())
            repo.commit()
            host = self.spawn(repo, "sleep", "600")
            agent = Agent(repo, env={"CLAUDE_PID": str(host.pid)})
            self.assertPasses(agent.propose("git push"))
            self.assertDenied(Agent(repo).propose("git push"), WAIT)
            if end == "killed":
                host.kill()
                host.wait()
            else:
                agent.event(end, reason="other")
            self.assertRuns(Agent(repo), "git push")
        self.each(["killed", "SessionEnd", "Stop", "UserPromptSubmit"], check)

    def test_a_resumed_session_is_alive_in_every_worktree(self):
        repo = self.repo(permissive())
        repo.sh("git worktree add -q ../linked")
        first, second = (self.spawn(repo, "sleep", "600") for _ in range(2))
        agent = Agent(repo, env={"CLAUDE_PID": str(first.pid)})
        self.assertRuns(agent, "git -C ../linked push origin linked")
        first.kill()
        first.wait()
        agent.options["env"]["CLAUDE_PID"] = str(second.pid)
        agent.event("SessionStart", source="resume")
        self.assertPasses(agent.propose("git -C ../linked push origin linked:other"))
        self.assertProbed(repo, "pending", saying="may still be running")

    def test_a_dead_sessions_action_without_a_probe_is_for_a_person(self):
        repo, agent = self.start()
        agent.propose("./deploy.sh")
        agent.event("SessionEnd", reason="other")
        self.assertDenied(Agent(repo).propose("./deploy.sh"), "never said how it ended", "Do not repeat it")

    def test_a_refusal_at_the_prompt_frees_every_worktree(self):
        repo, agent = self.start(permissive(rules={"deploy": "ask"}))
        repo.sh("git worktree add -q ../linked")
        self.assertAsks(agent.propose("./check.sh && ./deploy.sh"))
        agent.rejected()
        self.assertRuns(Agent(repo, "../linked"), "git push origin linked")
        self.assertEqual(outcomes(repo), ["failed", "success"])

    def test_an_interruption_is_no_refusal(self):
        repo, agent = self.start()
        agent.propose("./deploy.sh")
        agent.rejected(before_run=False)
        self.assertDenied(agent.propose("./deploy.sh"), WAIT)
        self.assertEqual(outcomes(repo), ["unknown"])

    def test_a_late_exit_0_overrules_a_guess(self):
        repo, agent = self.start()
        agent.propose("./deploy.sh")
        repo.bw("reconcile", actions(repo)[0]["id"], "--outcome", "failed", "--note", "too soon")
        agent.succeed()
        self.assertRepeats(agent, "./deploy.sh")

    def test_a_result_is_kept_however_many_calls_came_between(self):
        repo, agent = self.start()
        agent.propose("./deploy.sh")
        other = Agent(repo)
        for _ in range(65):
            other.propose("./check.sh | tail")
        agent.succeed()
        self.assertEqual(outcomes(repo), ["success"])

    def test_no_lock_is_held_while_a_probe_hangs(self):
        repo, agent = self.start()
        repo.commit()
        self.assertPasses(agent.bash("git push", error=TIMED_OUT))
        repo.sh("mkfifo ~/gate")
        repo.program("git", 'case "$*" in *ls-remote*) touch ~/held; read go < ~/gate; esac\n'
                            f'exec {shutil.which("git")} "$@"')
        with (repo.home / "gate").open("r+b", buffering=0) as gate:
            probing = self.spawn(repo, "bw", "reconcile", stdout=subprocess.DEVNULL)
            wait_for((repo.home / "held").exists)
            self.assertExit(repo.bw("reconcile", actions(repo)[0]["id"], "--outcome=failed", "--note=x"), 0)
            self.assertIsNone(probing.poll())
            gate.write(b"go\n")
            probing.wait()
        self.assertEqual(outcomes(repo), ["failed"])  # The person's word came first, and stands.


class WaysOut(EffectStory):
    def test_a_correction_works_both_ways(self):
        repo, agent = self.start()
        self.assertRuns(agent, "./deploy.sh")
        action = actions(repo)[0]["id"]
        repo.bw("reconcile", action, "--outcome", "failed", "--note", "the script lied")
        self.assertNew(repo, "./deploy.sh")
        self.assertExit(repo.bw("again", action), 2, "failed")
        repo.bw("reconcile", action.upper(), "--outcome", "success", "--note", "it did not")
        self.assertRepeats(agent, "./deploy.sh")

    def test_a_permit_outlasts_a_refusal_but_not_a_success(self):
        repo, agent = self.start()
        self.assertRuns(agent, "./deploy.sh")
        for _ in range(2):
            self.assertExit(repo.bw("again", actions(repo)[0]["id"][4:12]), 0)
        self.assertPasses(agent.propose("./deploy.sh"))
        agent.rejected()
        self.assertPasses(agent.bash("./deploy.sh"))
        self.assertDenied(agent.propose("./deploy.sh"), f"bw again {actions(repo)[2]['id'][:12]}")

    def test_an_ambiguous_prefix_settles_nothing(self):
        repo, agent = self.start()
        self.assertRuns(agent, " && ".join(f"./deploy.sh 0 {n}" for n in range(17)))
        starts = [action["id"][:5] for action in actions(repo)]
        self.assertExit(repo.bw("again", max(starts, key=starts.count)), 2, "type more")
