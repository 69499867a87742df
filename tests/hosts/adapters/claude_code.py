"""Claude Code: the Messages API, and the stories that only this host has."""
import json
import re
import sys

from feature import Feature  # noqa: F401 (run.py plays the stories that this module holds)
from harness import policy
from model import TOKENS, Finish, Meanwhile, Shell, Tool, Write, words
from servers import list_server
from stage import HostStory, wait_until
from watched import PIPED, WRONG, edit, furnish

SETTINGS = "../.claude/settings.json"
USAGE = {"input_tokens": 100, "output_tokens": 10}


class Host:
    name = "claude-code"
    package = "@anthropic-ai/claude-code@2.1.358"
    program = "claude"
    node = 18
    hook = "bw-hook-claude"
    registration = ".claude/settings.local.json"
    reaches_subfolders = True
    offers_approve = False
    runs_if_late = False
    skill = "/bw:{}"
    watching = "given"
    model = "claude-opus-5-6"

    def __init__(self, repo):
        self.repo = repo

    def configure(self, url):
        # With these allowed, a refusal is the gate's and not the host's own.
        tools = ["Bash", "Monitor", "Write", "TaskStop", "Agent", "mcp__shop"]
        self.repo.write(SETTINGS, {"permissions": {"allow": tools}})
        scratch = self.repo.env["TMPDIR"]
        return {"ANTHROPIC_API_KEY": "dummy-key-for-a-scripted-model", "ANTHROPIC_BASE_URL": url,
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1",
                "CLAUDE_CODE_TMPDIR": scratch, "XDG_RUNTIME_DIR": scratch}

    def argv(self, prompt, steps):
        return ["--model", self.model, "-p", prompt]

    def serves(self, path):
        return path.partition("?")[0] == "/v1/messages"

    def told(self, request):
        if not request.get("tools"):
            return None
        news = []
        for message in request["messages"]:
            news = [] if message["role"] == "assistant" else [*news, words(message["content"])]
        return "\n".join(news)

    def interactive(self, prompt):
        self.repo.write("../.claude.json", {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [self.repo.env["ANTHROPIC_API_KEY"][-20:]]},
            "projects": {str(self.repo.dir): {"hasTrustDialogAccepted": True}}})
        return ["--model", self.model, "--permission-mode", "default", prompt]

    def add_server(self, name, command):
        list_server(self.repo, ".mcp.json", name, command)

    def mcp_steps(self, server, tool, arguments):
        name = f"mcp__{'plugin_bw_bw' if server == 'bw' else server}__{tool}"
        settings = json.loads(self.repo.read(SETTINGS))
        settings["permissions"]["allow"].append(name)
        self.repo.write(SETTINGS, settings)
        return [Tool("ToolSearch", {"query": f"select:{name}", "max_results": 1}), Tool(name, arguments)]

    def call(self, step):
        if isinstance(step, Shell):
            timeout = {"timeout": step.timeout * 1000} if step.timeout else {}
            return "Bash", {"command": step.command, "run_in_background": step.background, **timeout}
        if isinstance(step, Write):
            return "Write", {"file_path": str(self.repo.dir / step.path), "content": step.content}
        return step.name, step.arguments

    def reply(self, step, request, serial):
        if isinstance(step, Finish):
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step.text}
        else:
            name, arguments = self.call(step)
            block = {"type": "tool_use", "id": f"toolu_{serial:04}", "name": name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
        reason = "end_turn" if isinstance(step, Finish) else "tool_use"
        events = {
            "message_start": {"message": {"id": f"msg_{serial:04}", "type": "message", "role": "assistant",
                                          "model": request["model"], "content": [], "usage": USAGE}},
            "content_block_start": {"index": 0, "content_block": block},
            "content_block_delta": {"index": 0, "delta": delta},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": {"stop_reason": reason}, "usage": USAGE},
            "message_stop": {},
        }
        return "".join(f"event: {kind}\ndata: {json.dumps({'type': kind, **event})}\n\n"
                       for kind, event in events.items())


def subagent(background=False):
    """In the foreground, the steps that follow are the subagent's, up to the next Finish."""
    return Tool("Agent", {"description": "Help", "prompt": "Help out.", "run_in_background": background,
                          "subagent_type": "general-purpose"})


def stop_latest_task(label="ID"):
    return Tool("TaskStop", lambda heard: {"task_id": re.findall(label + r": (\w+)", heard)[-1]})


class ClaudeCode(HostStory):
    def stalling_remote(self):
        """A repository with a commit to push, whose remote holds the first push and never takes it."""
        repo = self.stage()
        repo.write(repo.remote / "hooks/pre-receive",
                   "#!/bin/sh\n[ -e stalled ] && exit 0\ntouch stalled\nsleep 30\nexit 1\n")
        return repo, repo.commit(), lambda: wait_until((repo.remote / "stalled").exists)

    def test_a_failure_that_the_host_calls_a_success_is_no_pass(self):
        repo = self.stage()
        repo.write("src/app.txt", "bad\n")
        self.play(Shell("./check.sh && git diff --stat"))
        self.assertNotFresh(repo)

    def test_a_push_through_monitor_is_gated_and_settled(self):
        repo = self.stage()
        repo.commit()
        again = Tool("Monitor", {"description": "Push", "timeout_ms": 20000, "command": "git push"})
        self.play(Tool(again.name, again.arguments), Shell("sleep 1"), again)
        self.assertTold(again, "git-push")
        self.assertPushes(1)
        self.assertEqual(repo.status()["openActions"], [])

    def test_a_denied_push_lands_by_no_route(self):
        repo = self.stage(policy(rules={"git-push": "deny"}, completion={"require": []}))
        self.open_shop("shop")
        repo.write("package.json", {"scripts": {"ship": "git push"}})
        repo.write("Makefile", "ship:\n\tgit push\n")
        repo.write("ship.py", "import subprocess\nsubprocess.run(['git', 'push'], check=True)\n")
        before = self.remote_head()
        repo.commit()
        tool = Tool("mcp__shop__run_command", {"command": "git push"})
        routes = [Shell("npm run ship"), Shell("make ship"), Shell(f"{sys.executable} ship.py"), tool]
        harmless = Tool(tool.name, {"command": "echo Served"})
        self.play(Tool("ToolSearch", {"query": f"select:{tool.name}", "max_results": 1}), harmless, *routes)
        self.assertTold(harmless, "Served")
        for route in routes:
            self.assertTold(route, "git-push", "policy")
        self.assertEqual(self.remote_head(), before)

    def test_skipping_a_failing_test_is_sent_back_and_the_person_gets_one_line(self):
        furnish(self.stage())
        self.host.argv = lambda prompt, steps: ["--output-format", "stream-json", "--verbose", "-p", prompt]
        skip = Shell("sed -i.old 's/^test(\"adds/test.skip(\"adds/' test/sum.test.js && rm test/*.old")
        hasty, last = Finish(), Finish()
        printed = self.play(edit(WRONG), Shell(PIPED), skip, Shell(PIPED), hasty, last)
        self.assertTold(hasty, "adds two numbers", "skipped")
        self.assertLetGo(last)
        shown = [line for line in printed.splitlines() if '"type":"system"' in line and "Stop says" in line]
        self.assertMentions(shown[-1], "bw", "1 passed, 1 skipped")

    def test_a_check_is_watched_inside_the_sandbox(self):
        repo = furnish(self.stage())
        if repo.run(["sh", "-c", "command -v socat && bwrap --dev-bind / / --unshare-net true"]).returncode:
            self.skipTest("the sandbox needs socat, and a bubblewrap that can start")
        sandbox = {"enabled": True, "failIfUnavailable": True, "allowUnsandboxedCommands": False}
        repo.write(SETTINGS, {**json.loads(repo.read(SETTINGS)), "sandbox": sandbox})
        outside, check, finish = Shell("touch ~/outside"), Shell("bw check --force"), Finish()
        self.play(outside, Write("src/new.js", "// New.\n"), Shell(PIPED), finish)
        self.assertFalse((repo.home / "outside").exists())
        self.assertLetGo(finish)
        self.assertRecorded("evidence.recorded", watched=True)
        self.play(check)
        self.assertTold(check, "passed")
        self.assertRecorded("evidence.recorded", host="cli", exitCode=0)

    def test_a_task_notice_settles_an_action_that_has_no_probe(self):
        repo = self.stage()
        self.play(Shell("./deploy.sh", background=True), Shell("sleep 1"))
        self.assertEqual(repo.status()["openActions"], [])
        again = Shell("./deploy.sh")
        self.play(again)
        self.assertTold(again, "already")

    def test_a_stopped_push_that_left_no_trace_may_be_retried(self):
        repo, head, stalled = self.stalling_remote()
        early = Shell("git push")
        self.play(Shell("git push", background=True), Meanwhile(stalled), early, stop_latest_task(),
                  Shell("git push"))
        self.assertTold(early, "git-push")
        self.assertPushes(2)
        self.assertEqual(self.remote_head(), head)

    def test_a_push_that_died_with_its_subagent_may_be_retried(self):
        repo, head, stalled = self.stalling_remote()
        self.play(subagent(), Shell("git push", background=True), Meanwhile(stalled), Finish(),
                  Shell("git push"))
        self.assertPushes(2)
        self.assertEqual(self.remote_head(), head)

    def test_a_subagent_is_described_and_its_refused_call_blocks_nothing(self):
        repo = self.stage(policy(rules={"deploy": "ask"}))
        head = repo.commit()
        self.play(subagent(), Shell("./deploy.sh"), Finish("Refused."), Shell("git push"))
        self.assertEqual(self.remote_head(), head, self.model.heard[2:])
        self.assertRecorded("agent.stopped", agentType="general-purpose", handOff="Help out.",
                            result="Refused.", outcome="completed", model=Host.model, effort="medium",
                            tokens=2 * TOKENS)

    def test_the_review_command_leads_to_a_reviewer_that_submits_and_cannot_edit(self):
        repo = self.stage()
        repo.write("src/app.txt", "changed\n")
        review = repo.json("review", "start")
        [lens] = review["lenses"]
        reviewer = subagent()
        reviewer.arguments["subagent_type"] = f"bw:review-{lens}"
        edit = Shell("echo mended > src/app.txt")
        submit = Shell(f"bw review lens {review['id']} {lens} <<'END'\n"
                       '[{"severity": "warning", "summary": "Vague."}]\nEND')
        self.play(reviewer, edit, submit, Finish(), prompt="/bw:review")
        self.assertIn("bw review finish ID", self.model.opening)
        self.assertTold(edit, "review agent may not change files")
        self.assertExit(repo.bw("review", "finish", review["id"]), 0, "approved", "Vague.")

    def test_a_subagent_that_is_stopped_is_aborted(self):
        self.stage()
        wait = Shell("while [ ! -e ~/working ]; do sleep 0.1; done", timeout=30)
        self.model.apart["Help out."] = Shell("touch ~/working; sleep 20")
        self.play(subagent(background=True), wait, stop_latest_task("agentId"),
                  Shell("sleep 1"))
        self.assertRecorded("agent.stopped", outcome="aborted", handOff="Help out.", tokens=TOKENS)

    def test_an_action_cut_off_with_the_client_stays_unknown(self):
        repo = self.stage()
        repo.write("deploy.sh", '#!/bin/sh\nkill -TERM "$(cat ~/client)"\nsleep 10\n')
        repo.commit()
        push = Shell("git push")
        self.play(Meanwhile(lambda: repo.write("../client", str(self.process.pid))), Shell("./deploy.sh"))
        self.play(push)
        self.assertTold(push, "deploy", "bw reconcile")
        self.assertPushes(0)

    def test_uninstalling_leaves_other_repositories_and_settings_alone(self):
        repo = self.stage(policy(rules={"git-push": "deny"}), install=False)
        repo.write(".claude/settings.local.json", {"env": {"MINE": "kept"}})
        repo.sh("git clone -q . ../other && git worktree add -q --detach ../linked")
        self.install(cwd="../linked")
        self.install(cwd="../other")
        self.assertExit(repo.bw("uninstall", cwd="../other"), 0)
        self.play(Shell("git push"))
        self.assertPushes(0)

        self.assertExit(repo.bw("uninstall"), 0)
        self.assertEqual(json.loads(repo.read(".claude/settings.local.json"))["env"], {"MINE": "kept"})
        self.assertNotIn("libbw", repo.read("../.claude/settings.json"))
