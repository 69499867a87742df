"""Pi, and the stories that only this host has."""
import json
import re

from chat import ChatHost
from harness import POLICY
from model import TOKENS, Finish, Meanwhile, Shell, Tool, Write
from servers import list_server
from stage import HostStory, wait_until
from tmux import Tmux, is_running

TRUST = "../.pi/agent/trust.json"


class Host(ChatHost):
    name = program = "pi"
    package = "@earendil-works/pi-coding-agent@1.11.0"
    node = 22
    hook = "bw-hook-pi"
    registration = ".pi/extensions/bw.ts"
    reaches_subfolders = False
    offers_approve = True
    runs_if_late = False
    skill = "/skill:bw-{}"
    watching = "given"
    model = "scripted"

    def configure(self, url):
        provider = {"baseUrl": url + "/v1", "api": "openai-completions", "apiKey": "dummy",
                    "models": [{"id": self.model}, {"id": "large", "reasoning": True},
                               {"id": "small", "reasoning": True}]}
        self.repo.write("../.pi/agent/models.json", {"providers": {"loopback": provider}})
        self.repo.write(TRUST, {str(self.repo.dir): True})
        return {"PI_OFFLINE": "1", "PI_SKIP_VERSION_CHECK": "1", "PI_TELEMETRY": "0"}

    def argv(self, prompt, steps):
        return ["--provider", "loopback", "--model", self.model, "-p", prompt]

    def interactive(self, prompt):
        return ["--provider", "loopback", "--model", self.model, prompt]

    def add_server(self, name, command):
        list_server(self.repo, "../.pi/agent/mcp.json", name, command, exposure="direct")

    def mcp_steps(self, server, tool, arguments):
        return [Tool(tool if server == "bw" else f"mcp__{server}__{tool}".replace("-", "_"), arguments)]

    def call(self, step):
        if isinstance(step, Shell):
            return "bash", {"command": step.command, **({"timeout": step.timeout} if step.timeout else {})}
        if isinstance(step, Write):
            return "write", {"path": step.path, "content": step.content}
        return step.name, step.arguments


class Pi(HostStory):
    def test_an_untrusted_project_has_no_gate_and_the_doctor_says_so(self):
        repo = self.stage(install=False)
        repo.write(TRUST, {})
        self.assertExit(self.install(), 0, "does not trust")
        self.play(Shell("./check.sh"))
        self.assertEqual(repo.records(), [])
        self.assertExit(repo.bw("doctor"), 2, "does not trust")

    def test_a_session_that_only_reads_is_not_sent_back_for_anothers_edit(self):
        repo = self.stage()
        finish = Finish()
        self.play(Tool("read", {"path": "src/app.txt"}),
                  Meanwhile(lambda: repo.write("src/new.txt", "new\n")), finish)
        self.assertLetGo(finish)

    def test_other_spellings_of_a_path_do_not_reach_the_policy(self):
        repo = self.stage()
        before = repo.read(POLICY)
        edits = [Write(f"@{POLICY}", "{}\n"), Write(f"~/{repo.dir.name}/{POLICY}", "{}\n"),
                 Write((repo.dir / POLICY).as_uri(), "{}\n")]
        self.play(*edits)
        for edit in edits:
            self.assertTold(edit, "policy", "person")
        self.assertEqual(repo.read(POLICY), before)


def hand_off(agent, task="Help out."):
    """The steps that follow are the agent's, up to the next Finish."""
    return Tool("bw_agent", {"agent": agent, "task": task})


class PiWorkspace(HostStory):
    def children(self):
        return self.scene.json("agents")["sessions"][0]["agents"]

    def test_the_widget_follows_the_session_and_map_is_refused_an_edit(self):
        repo = self.stage()
        shell, report = Shell("echo new > src/new.txt"), Finish("It is in src.")
        self.model.load([hand_off("map", "/bw-status is where?"), Write("src/new.txt", "new\n"), shell,
                         report, Shell("./check.sh"), Finish("Farewell")])
        screen = self.own(Tmux(repo, self.client, "--model", Host.model, size=(120, 60)))
        screen.until(lambda text: re.search(r"^ *bw .*test missing", text, re.M), "the widget")
        screen.type("Do the work.").press("Enter").shows("Farewell", "checks fresh")
        self.assertTold(shell, "map agent may not change files")
        self.assertTold(report, "It is in src.")
        self.assertFalse((repo.dir / "src/new.txt").exists())

        screen.type("/bw-agents").press("Enter").shows("└─ bw-map", "330 tokens")
        [child] = self.children()
        self.assertEqual([child[key] for key in ("state", "model", "handOff", "result")],
                         ["completed", Host.model, "/bw-status is where?", "It is in src."])
        repo.write("src/app.txt", "edited elsewhere\n")
        screen.shows("test stale")
        screen.type("/new").press("Enter").lacks("Farewell")
        repo.sh("git checkout -q src/app.txt")
        screen.shows("checks fresh")

    def test_implement_is_held_to_the_scope_and_a_hidden_edit_is_reported(self):
        repo = self.stage()
        repo.write("edit.sh", "#!/bin/sh\necho more >> docs/guide.md\n")
        scoped = Write("@src/new.txt", "new\n")
        outside, push, report = Write("docs/new.md", "new\n"), Shell("git push"), Finish()
        self.play(Tool("task_new", {"name": "work", "goal": "Work", "scope": ["src"]}),
                  Tool("task_add", {"name": "work", "text": "Do it"}), hand_off("implement"),
                  Write("src/new.txt", "new\n"), outside, scoped, push, Shell("./edit.sh"), report)
        self.assertTold(outside, "scope: src")
        self.assertTold(scoped, "scope: src")
        self.assertTold(push, "no side effect")
        self.assertTold(report, "docs/guide.md changed")
        self.assertEqual(repo.sh("git ls-files --others src docs"), "src/new.txt")

    def test_the_tools_of_bw_mcp_are_offered(self):
        repo = self.stage()
        own, refused = Tool("orchestrator_session_id", {}), Tool("review_show", {"id": "nothing"})
        send = Tool("orchestrator_send_message",
                    lambda heard: {"session_id": json.loads(own.told)["id"], "message": "Ready."})
        self.play(own, send, refused)
        self.assertTold(own, repo.json("agents")["sessions"][0]["id"])
        self.assertTold(send, "accepted", "> Ready.")
        self.assertTold(refused, "no review")

    def test_a_profile_chooses_the_models(self):
        repo = self.stage()
        self.host.argv = lambda prompt, steps: ["-p", prompt]
        for words in ("new mixed", "set mixed orchestrator.model=loopback/large orchestrator.effort=high "
                      "pi.review.model=loopback/small review.effort=low verify.model=no-such", "use mixed"):
            self.assertExit(repo.bw("profile", *words.split()), 0)
        unknown = hand_off("verify")
        self.play(hand_off("review-risk"), Finish(), hand_off("map"), Finish(), unknown)
        self.assertTold(unknown, "did not finish", "no-such")
        [session] = repo.json("agents")["sessions"]
        everyone = [session, *session["agents"]]
        self.assertEqual([(each["state"], each["model"], each["effort"]) for each in everyone],
                         [("completed", "large", "high"), ("completed", "small", "low"),
                          ("completed", "large", "high"), ("aborted", None, None)])

    def test_an_agent_ends_with_its_parent(self):
        repo = self.stage()
        self.play(Meanwhile(lambda: repo.write("../client", str(self.process.pid))), hand_off("verify"),
                  Shell('echo $$ > ~/sleeper; kill -TERM "$(cat ~/client)"; exec sleep 60'))
        [child] = self.children()
        self.assertEqual((child["state"], child["tokens"]), ("aborted", TOKENS))
        wait_until(lambda: not is_running(repo.read("../sleeper").strip()), 10)
