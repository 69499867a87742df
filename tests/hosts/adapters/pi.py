"""Pi, and the stories that only this host has."""
from chat import ChatHost
from model import Shell, Write


class Host(ChatHost):
    name = program = "pi"
    package = "@mariozechner/pi-coding-agent@0.73.1"
    node = 20
    hook = "bw-hook-pi"
    registration = ".pi/extensions/bw.ts"
    reaches_subfolders = False
    offers_approve = True

    def configure(self, url):
        provider = {"baseUrl": url + "/v1", "api": "openai-completions", "apiKey": "dummy",
                    "models": [{"id": "scripted"}]}
        self.repo.write("../.pi/agent/models.json", {"providers": {"loopback": provider}})
        return {"PI_OFFLINE": "1", "PI_SKIP_VERSION_CHECK": "1", "PI_TELEMETRY": "0"}

    def argv(self, prompt, steps):
        return ["--provider", "loopback", "--model", "scripted", "-p", prompt]

    def call(self, step):
        if isinstance(step, Shell):
            return "bash", {"command": step.command, **({"timeout": step.timeout} if step.timeout else {})}
        if isinstance(step, Write):
            return "write", {"path": step.path, "content": step.content}
        return step.name, step.arguments
