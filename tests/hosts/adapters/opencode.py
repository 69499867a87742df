"""OpenCode 2, and the stories that only this host has."""
import json

from chat import ChatHost
from harness import POLICY, policy
from model import TOKENS, Finish, Shell, Tool, Write
from stage import HostStory

SETTINGS = "../.config/opencode/opencode.json"


class Host(ChatHost):
    name = program = "opencode"
    package = "@opencode/cli@2.2.5"
    node = 18
    hook = "bw-hook-opencode"
    registration = ".opencode/plugins/bw.js"
    reaches_subfolders = True
    offers_approve = True
    runs_if_late = False
    skill = None
    watching = "given"
    model = "scripted"

    def configure(self, url):
        provider = {"npm": "@ai-sdk/openai-compatible", "models": {self.model: {}},
                    "options": {"baseURL": url + "/v1", "apiKey": "dummy"}}
        self.repo.write(SETTINGS, {
            "model": f"loopback/{self.model}", "share": "disabled", "snapshot": False,
            "provider": {"loopback": provider}})
        off = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
        return {**{f"OPENCODE_DISABLE_{part}": "1" for part in off}, "npm_config_offline": "true"}

    def argv(self, prompt, steps):
        return ["run", "--standalone", "--auto", prompt]

    def add_server(self, name, command):
        servers = {name: {"type": "local", "command": command}}
        self.repo.write(SETTINGS, {**json.loads(self.repo.read(SETTINGS)), "mcp": servers})

    def mcp_steps(self, server, tool, arguments):
        code = f"return await tools['{server}']['{tool}']({json.dumps(arguments)})"
        return [Tool("execute", {"code": code})]

    def call(self, step):
        if isinstance(step, Shell):
            timeout = {"timeout": step.timeout * 1000} if step.timeout else {}
            return "shell", {"command": step.command, "background": step.background, **timeout}
        if isinstance(step, Write):
            return "write", {"path": step.path, "content": step.content}
        return step.name, step.arguments


class OpenCode(HostStory):
    def test_a_background_action_is_settled_when_it_ends(self):
        repo = self.stage()
        again = Shell("./deploy.sh")
        self.play(Shell("./deploy.sh", background=True), Shell("sleep 1"), again)
        self.assertTold(again, "already")
        self.assertEqual(repo.status()["openActions"], [])

    def test_calls_from_javascript_are_gated(self):
        repo = self.stage(policy(rules={"git-push": "deny"}))
        repo.commit()
        self.open_shop("shop")
        (push,) = self.host.mcp_steps("shop", "run_command", {"command": "git push"})
        self.play(push)
        self.assertTold(push, "bw refused", "side effect")
        self.assertPushes(0)

    def test_an_action_that_the_hosts_own_rule_refuses_blocks_nothing(self):
        repo = self.stage()
        repo.write("opencode.json", {"permission": {"bash": {"./deploy.sh": "deny"}}})
        head = repo.commit()
        self.play(Shell("./deploy.sh"), Shell("git push"))
        self.assertEqual(self.remote_head(), head, self.model.heard[1:])

    def test_a_subagent_is_gated_and_described(self):
        self.stage()
        edit = Write(f"~/{self.scene.dir.name}/{POLICY}", "{}\n")
        self.play(Tool("subagent", {"agent": "general", "description": "Help", "prompt": "Help out."}), edit,
                  Finish("Refused."))
        self.assertTold(edit, "policy", "person")
        self.assertRecorded("agent.stopped", agentType="general", tokens=2 * TOKENS)
