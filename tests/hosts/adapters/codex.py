"""Codex CLI: the Responses API, and the stories that only this host has."""
import json
import shutil
import subprocess

from harness import BW, POLICY, policy
from model import TOKENS, Finish, Shell, Tool, Write, events, words
from stage import HostStory

CONFIG = "../.codex/config.toml"
SETTINGS = """\
model = "{model}"
model_reasoning_effort = "low"
model_provider = "loopback"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = {{ plugins = false, apps = false, daemon_auto_start = false }}

[model_providers.loopback]
name = "loopback"
base_url = "{url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects."{project}"]
trust_level = "trusted"
"""


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch\n"])


class Host:
    name = program = "codex"
    package = "@openai/codex@0.177.3"
    node = 16
    hook = "bw-hook-codex"
    registration = ".codex/hooks.json"
    reaches_subfolders = True
    offers_approve = True
    runs_if_late = True
    skill = "$bw-{}"
    watching = "given"
    model = "gpt-5.5"

    def __init__(self, repo):
        self.repo = repo
        self.reviewed = False
        self.sandbox = "danger-full-access"

    def configure(self, url):
        self.repo.write(CONFIG, SETTINGS.format(model=self.model, url=url, project=self.repo.dir))
        return {"SCRIPTED_KEY": "dummy"}

    def argv(self, prompt, steps):
        unreviewed = [] if self.reviewed else ["--dangerously-bypass-hook-trust"]
        return ["exec", *unreviewed, "-s", self.sandbox, prompt]

    def review_hooks(self, client):
        """Stores what Codex stores when the person approves each hook."""
        hello = {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "story", "version": "1"}}}
        requests = [hello, {"method": "initialized"}, {"id": 2, "method": "hooks/list", "params": {}}]
        with subprocess.Popen([client, "app-server"], cwd=self.repo.dir, env=self.repo.env, text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL) as server:
            print(*map(json.dumps, requests), sep="\n", file=server.stdin, flush=True)
            answer = next(line for line in map(json.loads, server.stdout) if line.get("id") == 2)
            server.communicate()
        self.repo.write(CONFIG, self.repo.read(CONFIG) + "".join(
            f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n'
            for hook in answer["result"]["data"][0]["hooks"]))
        self.reviewed = True

    def serves(self, path):
        return path == "/v1/responses"

    def told(self, request):
        news = []
        for item in request["input"]:
            spoken = item.get("role") == "assistant" or item.get("type", "").endswith("_call")
            news = [] if spoken else [*news, words(item.get("content") or item.get("output") or "")]
        return "\n".join(news)

    def add_server(self, name, command):
        table = f'[mcp_servers.{name}]\ncommand = "{command[0]}"\nargs = {json.dumps(command[1:])}\n'
        self.repo.write(CONFIG, self.repo.read(CONFIG) + table + 'default_tools_approval_mode = "approve"\n')

    def mcp_steps(self, server, tool, arguments):
        return [Tool(f"mcp__{server}.{tool}".replace("-", "_"), arguments)]

    def call(self, step):
        if isinstance(step, Shell):
            wait = 250 if step.background else (step.timeout or 30) * 1000
            return "exec_command", {"cmd": step.command, "yield_time_ms": wait}
        if isinstance(step, Write):
            lines = ["+" + line for line in step.content.splitlines()]
            return "apply_patch", patch(f"*** Add File: {step.path}", *lines)
        return step.name, step.arguments

    def item(self, step, serial):
        if isinstance(step, Finish):
            return {"type": "message", "role": "assistant", "id": f"msg_{serial}",
                    "content": [{"type": "output_text", "text": step.text}]}
        name, arguments = self.call(step)
        namespace, _, name = name.rpartition(".")
        call = {**({"namespace": namespace} if namespace else {}), "name": name, "call_id": f"call_{serial}"}
        if isinstance(arguments, str):
            return {"type": "custom_tool_call", **call, "input": arguments}
        return {"type": "function_call", **call, "arguments": json.dumps(arguments)}

    def reply(self, step, request, serial):
        response = {"id": f"resp_{serial}"}
        usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
        return events({"type": "response.created", "response": response},
                      {"type": "response.output_item.done", "item": self.item(step, serial)},
                      {"type": "response.completed", "response": {**response, "usage": usage}})


class Codex(HostStory):
    def default_model(self):
        """It calls tools from JavaScript, and can start subagents."""
        self.host.model = "gpt-6.2-sol"
        self.host.configure(self.model.url)

    def test_calls_from_javascript_are_gated(self):
        repo = self.stage()
        self.default_model()
        repo.commit()
        check, push, again = (Tool("exec", f"text(await tools.exec_command({{cmd: '{line}'}}))")
                              for line in ("./check.sh", "git push", "git push"))
        self.play(check, push, again)
        self.assertFresh(repo)
        self.assertTold(again, "already")
        self.assertPushes(1)

    def test_a_watched_check_and_bw_check_count_from_inside_the_sandbox(self):
        repo = self.stage(policy(check={"run": ["./check.sh"]}))
        self.host.sandbox = "workspace-write"
        probe, first, second = Shell("touch .git/probe"), Finish(), Finish()
        self.play(probe, Write("src/new.txt", "new\n"), Shell("./check.sh | tail"), first)
        self.assertTold(probe, "Read-only")
        self.assertLetGo(first)
        self.assertRecorded("evidence.recorded", watched=True)
        self.play(Write("src/more.txt", "more\n"), Shell(f"{BW} check"), second)
        self.assertLetGo(second)
        self.assertFresh(repo)

    def test_a_check_is_watched_in_zsh_and_the_persons_startup_file_is_read(self):
        if not shutil.which("zsh"):
            self.skipTest("zsh is not installed")
        repo = self.stage()
        repo.write("../.zshenv", "GREETING='Good morning'\n")
        line = "echo $GREETING; ./check.sh | tail"
        check = Tool("exec_command", {"cmd": line, "shell": shutil.which("zsh")})
        self.play(check)
        self.assertTold(check, "Good morning")
        self.assertFresh(repo)

    def test_a_subagent_is_described(self):
        self.stage()
        self.default_model()
        self.model.apart["NEW_TASK"] = Finish("Helped.")
        task = {"task_name": "help", "message": "Help out.", "fork_turns": "none"}
        self.play(Tool("collaboration.spawn_agent", task),
                  Tool("collaboration.wait_agent", {"timeout_ms": 30000}))
        self.assertRecorded("agent.stopped", model=self.host.model, effort="low", result="Helped.",
                            tokens=TOKENS)

    def test_no_kind_of_patch_reaches_the_policy(self):
        repo = self.stage()
        before = repo.read(POLICY)
        delete = patch(f"*** Delete File: {POLICY}")
        move = patch("*** Update File: src/app.txt", f"*** Move to: {POLICY}", "@@", "-ok", "+{}")
        steps = [Tool("apply_patch", delete), Tool("apply_patch", move),
                 Shell(f"apply_patch <<'END'\n{delete}END")]
        self.play(*steps)
        for step in steps:
            self.assertTold(step, "policy", "person")
        self.assertEqual(repo.read(POLICY), before)

    def test_an_action_that_is_never_polled_is_settled_from_the_transcript(self):
        repo = self.stage()
        repo.write("deploy.sh", "#!/bin/sh\nsleep 1\n")
        again = Shell("./deploy.sh")
        self.play(Shell("./deploy.sh", background=True), Shell("sleep 2"), again)
        self.assertTold(again, "already")
        self.assertEqual(repo.status()["openActions"], [])

    def test_install_and_doctor_ask_for_a_review_after_which_the_gate_runs(self):
        repo = self.stage(install=False)
        self.assertExit(self.install(), 0, "not reviewed")
        self.assertExit(repo.bw("doctor"), 2, "not reviewed", "/hooks")
        self.review_hooks()
        self.install()
        self.assertExit(repo.bw("doctor"), 0)
        self.play(Shell("./check.sh"))
        self.assertFresh(repo)
