"""OpenCode 1, which has another package and another plugin API, and the stories that only it has."""
from adapters import opencode
from harness import POLICY
from model import TOKENS, Finish, Shell, Tool, Write
from stage import SESSION_SECONDS, HostStory, wait_until
from tmux import Tmux


class Host(opencode.Host):
    package = "opencode-ai@1.19.5"

    def configure(self, url):
        # With this allowed, a refusal is the gate's and not the host's own.
        return {**super().configure(url), "OPENCODE_PERMISSION": '{"external_directory": "allow"}'}

    def argv(self, prompt, steps):
        return ["run", prompt]

    def attend(self, story, client, prompt):
        before = len(self.repo.records("turn.ended"))
        # tmux would name its own shell, which reads no prelude.
        terminal = story.own(Tmux(self.repo, client, "--prompt", prompt, SHELL=self.repo.env["SHELL"]))
        wait_until(lambda: len(self.repo.records("turn.ended")) > before, SESSION_SECONDS)
        return terminal.screen()

    def mcp_steps(self, server, tool, arguments):
        return [Tool(f"{server}_{tool}", arguments)]

    def call(self, step):
        if isinstance(step, Shell):
            timeout = {"timeout": step.timeout * 1000} if step.timeout else {}
            return "bash", {"command": step.command, "description": "Run it", **timeout}
        if isinstance(step, Write):
            return "write", {"filePath": str(self.repo.dir / step.path), "content": step.content}
        return step.name, step.arguments


class OpenCode1(HostStory):
    def test_a_headless_run_is_not_sent_back_and_the_doctor_says_so(self):
        repo = self.stage()
        self.play(Write("src/new.txt", "new\n"))
        self.assertEqual(len(self.model.heard), 2)
        self.assertExit(repo.bw("check-completion"), 2)
        self.assertExit(repo.bw("doctor"), 0, "ends before the agent can be sent back")
        self.assertRecorded("session.ended", host="opencode")

    def test_a_subagent_is_gated_and_described(self):
        self.stage()
        edit = Shell(f"rm {POLICY}")
        self.play(Tool("task", {"subagent_type": "general", "description": "Help", "prompt": "Help out."}),
                  edit, Finish("Refused."))
        self.assertTold(edit, "policy", "person")
        self.assertRecorded("agent.stopped", agentType="general", tokens=2 * TOKENS)
