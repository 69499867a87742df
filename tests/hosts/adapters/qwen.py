"""Qwen Code, and the stories that only this host has."""
from chat import ChatHost
from model import Shell, Write


class Host(ChatHost):
    name = program = "qwen"
    package = "@qwen-code/qwen-code@0.24.4"
    node = 22
    hook = "bw-hook-qwen"
    registration = ".qwen/settings.json"
    reaches_subfolders = False
    offers_approve = False

    def configure(self, url):
        self.repo.write("../.qwen/settings.json", {
            "security": {"auth": {"selectedType": "openai"}},
            "general": {"enableAutoUpdate": False},
            "memory": {"enableManagedAutoMemory": False, "enableManagedAutoDream": False},
            "ui": {"enableFollowupSuggestions": False}})
        return {"OPENAI_API_KEY": "dummy", "OPENAI_BASE_URL": url + "/v1", "OPENAI_MODEL": "scripted",
                "QWEN_USAGE_STATISTICS_ENABLED": "false", "QWEN_TELEMETRY_ENABLED": "false"}

    def argv(self, prompt, steps):
        return ["--approval-mode", "yolo", "-p", prompt]

    def call(self, step):
        if isinstance(step, Shell):
            timeout = {"timeout": step.timeout * 1000} if step.timeout else {}
            return "run_shell_command", {"command": step.command, "is_background": step.background, **timeout}
        if isinstance(step, Write):
            return "write_file", {"file_path": str(self.repo.dir / step.path), "content": step.content}
        return step.name, step.arguments
