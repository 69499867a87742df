"""Pi, and the stories that only this host has."""
from chat import ChatHost
from harness import POLICY, policy
from model import Finish, Meanwhile, Shell, Tool, Write
from stage import HostStory


class Host(ChatHost):
    name = program = "pi"
    package = "@mariozechner/pi-coding-agent@0.73.1"
    node = 20
    hook = "bw-hook-pi"
    registration = ".pi/extensions/bw.ts"
    reaches_subfolders = False
    offers_approve = True
    model = "scripted"

    def configure(self, url):
        provider = {"baseUrl": url + "/v1", "api": "openai-completions", "apiKey": "dummy",
                    "models": [{"id": self.model}]}
        self.repo.write("../.pi/agent/models.json", {"providers": {"loopback": provider}})
        return {"PI_OFFLINE": "1", "PI_SKIP_VERSION_CHECK": "1", "PI_TELEMETRY": "0"}

    def argv(self, prompt, steps):
        return ["--provider", "loopback", "--model", self.model, "-p", prompt]

    def call(self, step):
        if isinstance(step, Shell):
            return "bash", {"command": step.command, **({"timeout": step.timeout} if step.timeout else {})}
        if isinstance(step, Write):
            return "write", {"path": step.path, "content": step.content}
        return step.name, step.arguments


class Pi(HostStory):
    def test_a_session_that_only_reads_is_not_sent_back_for_anothers_edit(self):
        repo = self.stage()
        finish = Finish()
        self.play(Tool("read", {"path": "src/app.txt"}),
                  Meanwhile(lambda: repo.write("src/new.txt", "new\n")), finish)
        self.assertLetGo(finish)

    def test_other_spellings_of_a_path_do_not_reach_the_policy(self):
        repo = self.stage()
        before = repo.read(POLICY)
        edits = [Write(f"@{POLICY}", "{}\n"), Write(f"~/{repo.dir.name}/{POLICY}", "{}\n")]
        self.play(*edits)
        for edit in edits:
            self.assertTold(edit, "policy", "person")
        self.assertEqual(repo.read(POLICY), before)

    def test_in_a_terminal_the_person_is_asked(self):
        repo = self.stage(policy(rules={"deploy": "ask", "git-push": "ask"}, completion={"require": []}))
        head = repo.commit()
        repo.write("deploy.sh", "#!/bin/sh\ntouch ~/deployed\n")
        argv = [word for word in self.host.argv("Do the work.", ()) if word != "-p"]
        deploy = Shell("./deploy.sh")
        terminal = self.converse(argv, deploy, Shell("git push"), Finish("Farewell"))
        terminal.answer("approve deploy", "\x1b").answer("approve git-push", "\r").answer("Farewell", "\x04")
        terminal.finish()
        self.assertTold(deploy, "declined")
        self.assertFalse((repo.home / "deployed").exists())
        self.assertEqual(self.remote_head(), head)
        self.assertEqual(repo.status()["openActions"], [])
