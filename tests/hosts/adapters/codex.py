"""Codex CLI: the Responses API, and the stories that only this host has."""
import json

from model import Finish, Shell, Write, events, words

CONFIG = "../.codex/config.toml"
SETTINGS = """\
model = "gpt-5.5"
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
    package = "@openai/codex@0.169.1"
    node = 16
    hook = "bw-hook-codex"
    registration = ".codex/hooks.json"
    reaches_subfolders = True
    offers_approve = True

    def __init__(self, repo):
        self.repo = repo

    def configure(self, url):
        self.repo.write(CONFIG, SETTINGS.format(url=url, project=self.repo.dir))
        return {"SCRIPTED_KEY": "dummy"}

    def argv(self, prompt, steps):
        return ["exec", "--dangerously-bypass-hook-trust", "-s", "danger-full-access", prompt]

    def serves(self, path):
        return path == "/v1/responses"

    def told(self, request):
        news = []
        for item in request["input"]:
            spoken = item.get("role") == "assistant" or item.get("type", "").endswith("_call")
            news = [] if spoken else [*news, words(item.get("content") or item.get("output") or "")]
        return "\n".join(news)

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
        call = {"name": name, "call_id": f"call_{serial}"}
        if isinstance(arguments, str):
            return {"type": "custom_tool_call", **call, "input": arguments}
        return {"type": "function_call", **call, "arguments": json.dumps(arguments)}

    def reply(self, step, request, serial):
        response = {"id": f"resp_{serial}"}
        usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
        return events({"type": "response.created", "response": response},
                      {"type": "response.output_item.done", "item": self.item(step, serial)},
                      {"type": "response.completed", "response": {**response, "usage": usage}})
