"""Qwen Code, and the stories that only this host has."""
from chat import ChatHost
from model import TOKENS, Finish, Shell, Tool, Write
from servers import list_server
from stage import HostStory


class Host(ChatHost):
    name = program = "qwen"
    package = "@qwen-code/qwen-code@0.24.4"
    node = 22
    hook = "bw-hook-qwen"
    registration = ".qwen/settings.json"
    reaches_subfolders = False
    offers_approve = False
    runs_if_late = True
    skill = "/bw-{}"
    watching = "opt-in"
    model = "scripted"

    def configure(self, url):
        self.repo.write("../.qwen/settings.json", {
            "security": {"auth": {"selectedType": "openai"}},
            "general": {"enableAutoUpdate": False},
            "memory": {"enableManagedAutoMemory": False, "enableManagedAutoDream": False},
            "ui": {"enableFollowupSuggestions": False}})
        return {"OPENAI_API_KEY": "dummy", "OPENAI_BASE_URL": url + "/v1", "OPENAI_MODEL": self.model,
                "QWEN_USAGE_STATISTICS_ENABLED": "false", "QWEN_TELEMETRY_ENABLED": "false"}

    def argv(self, prompt, steps):
        return ["--approval-mode", "yolo", "-p", prompt]

    def interactive(self, prompt):
        return ["--approval-mode", "yolo", "-i", prompt]

    def add_server(self, name, command):
        list_server(self.repo, "../.qwen/settings.json", name, command)

    def mcp_steps(self, server, tool, arguments):
        name = f"mcp__{server}__{tool}"
        return [Tool("tool_search", {"query": f"select:{name}"}),
                Tool("tool_call", {"name": name, "arguments": arguments})]

    def call(self, step):
        if isinstance(step, Shell):
            timeout = {"timeout": step.timeout * 1000} if step.timeout else {}
            return "run_shell_command", {"command": step.command, "is_background": step.background, **timeout}
        if isinstance(step, Write):
            return "write_file", {"file_path": str(self.repo.dir / step.path), "content": step.content}
        return step.name, step.arguments


class Qwen(HostStory):
    def test_a_failure_that_the_host_calls_a_success_is_no_pass(self):
        repo = self.stage()
        repo.write("src/app.txt", "bad\n")
        self.play(Shell("./check.sh && grep -q guide docs/guide.md"))
        self.assertNotFresh(repo)

    def test_a_background_action_is_settled_from_its_status_file(self):
        repo = self.stage()
        again = Shell("./deploy.sh")
        self.play(Shell("./deploy.sh", background=True), Shell("sleep 1"), again)
        self.assertTold(again, "already")
        self.assertEqual(repo.status()["openActions"], [])

    def test_a_subagent_is_described(self):
        self.stage()
        task = {"subagent_type": "general-purpose", "description": "Help", "prompt": "Help out.",
                "run_in_background": False}
        self.play(Tool("agent", task), Shell("ls"), Finish("Helped."))
        self.assertRecorded("agent.started", handOff="Help out.")
        self.assertRecorded("agent.stopped", result="Helped.", tokens=2 * TOKENS)
