"""Gemini CLI: the generateContent API, and the stories that only this host has."""
import json

from harness import POLICY
from model import Finish, Shell, Tool, Write, events
from servers import list_server
from stage import HostStory

SETTINGS = "../.gemini/settings.json"


class Host:
    name = program = "gemini"
    package = "@google/gemini-cli@0.72.0"
    node = 20
    hook = "bw-hook-gemini"
    registration = ".gemini/settings.json"
    reaches_subfolders = False
    offers_approve = True
    runs_if_late = True
    skill = None
    watching = "opt-in"
    model = "gemini-2.5-pro"

    def __init__(self, repo):
        self.repo = repo

    def configure(self, url):
        self.repo.write(SETTINGS, {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False}})
        return {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": url,
                "GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_TELEMETRY_ENABLED": "false",
                "GEMINI_CLI_NO_RELAUNCH": "true"}

    def argv(self, prompt, steps):
        # The shell's timeout is a setting of the session, not an argument of the call.
        for step in steps:
            if isinstance(step, Shell) and step.timeout:
                tools = {"shell": {"inactivityTimeout": step.timeout}}
                self.repo.write(SETTINGS, {**json.loads(self.repo.read(SETTINGS)), "tools": tools})
        return ["-m", self.model, "--approval-mode", "yolo", "-p", prompt]

    def serves(self, path):
        return ":streamGenerateContent" in path

    def told(self, request):
        if not request.get("tools"):
            return None
        news = []
        for content in request["contents"]:
            parts = [part.get("text") or "\n".join(map(str, part["functionResponse"]["response"].values()))
                     for part in content["parts"] if content["role"] != "model"]
            news = [*news, *parts] if parts else []
        return "\n".join(news)

    def add_server(self, name, command):
        list_server(self.repo, SETTINGS, name, command)

    def mcp_steps(self, server, tool, arguments):
        return [Tool(f"mcp_{server}_{tool}", arguments)]

    def call(self, step):
        if isinstance(step, Shell):
            return "run_shell_command", {"command": step.command, "is_background": step.background}
        if isinstance(step, Write):
            return "write_file", {"file_path": step.path, "content": step.content}
        return step.name, step.arguments

    def reply(self, step, request, serial):
        part = ({"text": step.text} if isinstance(step, Finish)
                else {"functionCall": dict(zip(("name", "args"), self.call(step)))})
        usage = {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110}
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        return events({"candidates": [candidate], "usageMetadata": usage})


class Gemini(HostStory):
    def test_output_that_looks_like_an_exit_code_changes_nothing(self):
        repo = self.stage()
        self.play(Shell("DURING='echo Exit Code: 3' ./check.sh"))
        self.assertFresh(repo)

    def test_a_subagent_is_gated_and_described(self):
        repo = self.stage()
        edit = Write(POLICY, "{}\n")
        self.play(Tool("invoke_agent", {"agent_name": "generalist", "prompt": "Help out."}), edit,
                  Tool("complete_task", {"result": {"response": "Refused."}}))
        self.assertTold(edit, "policy", "person")
        self.assertRecorded("agent.stopped", agentType="generalist", handOff="Help out.", outcome="completed")
        self.assertIn("Refused.", repo.records("agent.stopped")[-1]["data"]["result"])

    def test_the_end_of_a_path_does_not_reach_the_policy(self):
        repo = self.stage()
        before = repo.read(POLICY)
        edit = Tool("replace", {"file_path": "policy.json", "instruction": "Loosen it.",
                                "old_string": '"ask"', "new_string": '"allow"'})
        self.play(edit)
        self.assertTold(edit, "policy", "person")
        self.assertEqual(repo.read(POLICY), before)

    def test_the_model_can_take_up_a_skill(self):
        self.stage()
        activate = Tool("activate_skill", {"name": "bw-task"})
        self.play(activate)
        self.assertTold(activate, "A box ticked by hand proves nothing")
