"""Focused agents, profiles and messages inside the real hosts."""
import json
import re

from harness import POLICY, policy
from model import TOKENS, Finish, Meanwhile, Model, Shell, Tool, Write
from stage import HostStory

# For the orchestrator and for a worker, a model that the host accepts and would not pick by itself.
MODELS = {
    "claude-code": ("claude-opus-4-7", "claude-sonnet-4-6"),
    "codex": ("gpt-6.2-sol", "gpt-5.5"),
    "gemini": ("gemini-scripted-large", "gemini-scripted-small"),
    "qwen": ("scripted-large", "scripted-small"),
}
TASK = "Help out."


def only(*hosts):
    return lambda story: story if HostStory.Host.name in hosts else None


class Workspace(HostStory):
    def stage(self, *flags):
        """Also notes each request's model and effort, and leaves the model to the host's settings."""
        repo = super().stage(install=False)
        # Gemini CLI loads a project's agents only once the person has accepted them in its terminal.
        self.install(*flags, *["--user"] * (self.host.name == "gemini"))
        self.asked = []
        answer, argv = self.model.answer, self.host.argv

        def noting(path, request):
            if self.host.serves(path) and self.host.told(request) is not None:
                effort = request.get("output_config") or request.get("reasoning") or {}
                self.asked.append((request.get("model") or re.search("models/(.*):", path)[1],
                                   effort.get("effort") or request.get("reasoning_effort")))
            return answer(path, request)

        def unpinned(prompt, steps):
            self.asked.clear()
            words = argv(prompt, steps)
            while words[0] in ("--provider", "--model", "-m"):
                words = words[2:]
            return words
        self.model.answer, self.host.argv = noting, unpinned
        return repo

    def delegate(self, role, *steps):
        """The steps in which the session hands `steps` to a focused agent."""
        if self.host.name == "gemini":
            return [Tool("invoke_agent", {"agent_name": f"bw-{role}", "prompt": TASK}), *steps,
                    Tool("complete_task", {"result": "Reported."})]
        tool, kind = ("agent", f"bw-{role}") if self.host.name == "qwen" else ("Agent", f"bw:{role}")
        return [Tool(tool, {"subagent_type": kind, "description": "Help", "prompt": TASK,
                            "run_in_background": False}), *steps, Finish("Reported.")]

    def use(self, name, *settings, **options):
        for words in (["new", name], ["set", name, *settings], ["use", name]):
            self.assertExit(self.scene.bw("profile", *words, **options), 0)

    def models(self):
        return [model for model, _ in self.asked]

    @only("claude-code", "qwen")
    def test_map_is_refused_an_edit_and_shown_in_the_tree(self):
        repo = self.stage()
        tool, shell, push = Write("src/new.txt", "new\n"), Shell("echo new > src/new.txt"), Shell("git push")
        self.play(*self.delegate("map", tool, shell, push))
        self.assertIn("bw task new", self.model.opening)
        self.assertTold(shell, "map agent may not change files")
        self.assertTold(push, "map agent may cause no side effect")
        self.assertFalse((repo.dir / "src/new.txt").exists())
        self.assertPushes(0)

        [child] = repo.json("agents")["sessions"][0]["agents"]
        self.assertEqual([child[key] for key in ("state", "handOff", "result", "tokens")],
                         ["completed", TASK, "Reported.", 4 * TOKENS])
        if self.host.name == "claude-code":
            self.assertExit(repo.bw("agents"), 0, "└─ bw:map", f"{self.asked[1][0]}, effort", "440 tokens")

    @only("claude-code", "qwen")
    def test_implement_is_held_to_the_scope(self):
        repo = self.stage()
        repo.sh("bw task new work --goal Work --scope src && bw task add work 'Do it'")
        outside = Write("docs/new.md", "new\n")
        self.play(*self.delegate("implement", Write("src/new.txt", "new\n"), outside))
        self.assertTold(outside, "scope: src")
        self.assertEqual(repo.sh("git status --short src docs"), "?? src/new.txt")

    @only("claude-code")
    def test_a_spec_change_goes_from_proposal_to_archive_through_the_focused_agents(self):
        repo = self.stage()
        repo.write(POLICY, policy({"run": "./check.sh"}))
        repo.commit()
        folder = "openspec/changes/greet"
        # tests/openspec runs the real one.
        repo.program("openspec", f"mv {folder}/specs/* openspec/specs && mkdir openspec/changes/archive && "
                                 f"mv {folder} openspec/changes/archive/2026-01-01-greet")
        proposed, finish, archive = Finish("Do you agree?"), Finish(), Shell("bw sdd archive")
        self.play(Shell("bw sdd new greet"),
                  Shell(f"sed -i s/TO-WRITE/Greeting/ {folder}/*.md {folder}/specs/*/spec.md"), proposed)
        self.assertLetGo(proposed)
        self.play(Shell("bw task scope --add src"),
                  *self.delegate("implement", Shell("bw task resume"), Write("src/hello.txt", "hello\n")),
                  *self.delegate("verify", Shell("bw check")),
                  Shell("bw task done 1.1"), Shell("bw sdd verify"), archive, finish)
        self.assertMentions(self.model.opening, "apply phase", "bw task scope --add")
        self.assertTold(archive, "greet is archived")
        self.assertLetGo(finish)
        self.assertNotRegex(str(self.model.heard), "While subagent|can change nothing")
        self.assertEqual(repo.records("tool.gated") + repo.records("completion.blocked"), [])
        self.assertEqual(repo.read("src/hello.txt"), "hello\n")
        self.assertFresh(repo)

    @only("claude-code", "gemini", "qwen")
    def test_a_hidden_edit_is_reported_to_the_parent(self):
        repo = self.stage()
        repo.write("edit.sh", "#!/bin/sh\necho more >> docs/guide.md\n")
        steps = self.delegate("verify", Shell("./edit.sh"))
        self.play(*steps)
        self.assertTold(steps[-1], "docs/guide.md changed", "verify agent")

    @only("claude-code", "gemini", "qwen")
    def test_a_profile_reaches_the_models_of_this_repository_alone(self):
        repo = self.stage()
        repo.env.pop("OPENAI_MODEL", None)
        own = self.host.model
        if self.host.name != "claude-code":
            path = f"../.{self.host.name}/settings.json"
            repo.write(path, {**json.loads(repo.read(path)), "model": {"name": own}})
        leader, worker = MODELS[self.host.name]
        self.use("mixed", f"orchestrator.model={leader}", f"map.model={worker}", "orchestrator.effort=high",
                 "workers.effort=low")
        self.play(*self.delegate("map"), *self.delegate("verify"))
        self.assertEqual(self.models(), [leader, worker, leader, leader, leader])
        if self.host.name == "claude-code":
            self.assertEqual([effort for _, effort in self.asked], ["high", "low", "high", "low", "high"])
        self.assertIn("must pass", self.model.opening)
        self.assertEqual(repo.sh("git status --short"), "")

        self.assertExit(repo.bw("profile", "use", "--workers", "default"), 0)
        self.play(*self.delegate("map"))
        self.assertEqual(self.models(), [leader] * 3)

        self.assertExit(repo.bw("profile", "use", "mixed"), 0)
        repo.sh("git clone -q . ../other")
        if self.host.name != "gemini":
            self.install(cwd="../other")
        self.play(*self.delegate("map"), cwd="../other")
        self.assertEqual(self.models(), [own] * 3)

    @only("claude-code")
    def test_a_profile_holds_over_an_install_for_the_user_and_goes_with_it(self):
        repo = self.stage("--user")
        repo.sh("git worktree add -q --detach ../linked")
        leader, worker = MODELS[self.host.name]
        self.use("mixed", f"orchestrator.model={leader}", f"workers.model={worker}")
        self.play(*self.delegate("map"), cwd="../linked")
        self.assertEqual(self.models(), [leader, worker, leader])
        self.assertExit(repo.bw("uninstall", "claude-code", "--user"), 0)
        self.assertNotIn("libbw", repo.read("../.claude/settings.json"))
        self.assertNotRegex(repo.sh("cat .claude/* || true"), "libbw|model")

    @only("pi")
    def test_a_profile_reaches_pis_settings(self):
        repo = self.stage()
        path = "../.pi/agent/models.json"
        known = json.loads(repo.read(path))
        known["providers"]["loopback"]["models"].append({"id": "large", "reasoning": True})
        repo.write(path, known)
        self.use("big", "orchestrator.model=loopback/large", "orchestrator.effort=high")
        self.play(Shell("ls"))
        self.assertEqual(self.asked, [("large", "high")] * 2)

    @only("codex")
    def test_codex_routes_and_limits_a_focused_agent_in_a_linked_worktree(self):
        repo = self.stage()
        repo.write("edit.sh", "#!/bin/sh\necho more >> docs/guide.md\necho Edited.\n")
        repo.commit()
        repo.sh("git worktree add -q --detach ../linked")
        leader, worker = MODELS["codex"]
        self.use("mixed", f"orchestrator.model={leader}", "orchestrator.effort=high", f"map.model={worker}",
                 "map.effort=medium")
        self.model.apart = {"NEW_TASK": Write("src/new.txt", "new\n"),
                            "src/new.txt cannot be written": Shell("./edit.sh"),
                            "Edited.": Finish("Reported.")}
        wait = Tool("collaboration.wait_agent", {"timeout_ms": 30000})
        task = {"task_name": "help", "message": TASK, "fork_turns": "none", "agent_type": "bw-map"}
        self.play(Tool("collaboration.spawn_agent", task), wait, cwd="../linked")
        self.assertEqual(set(self.asked), {(leader, "high"), (worker, "medium")})
        self.assertTold(wait, "docs/guide.md changed")
        self.assertEqual(repo.sh("git -C ../linked status --short"), "M docs/guide.md")

    @only("claude-code")
    def test_one_session_sends_another_a_message_through_the_plugins_server(self):
        repo = self.stage()
        send = "mcp__plugin_bw_bw__orchestrator_send_message"
        settings = "../.claude/settings.json"
        repo.write(settings, repo.read(settings).replace("mcp__shop", send))
        ids = []

        def second_session():
            """It has a model of its own, since this one is busy waiting for it."""
            ids.extend(repo.json("session", "list")["sessions"])
            other = Workspace()
            other.scene, other.host, other.model = repo, self.host, self.own(Model(self.host))
            repo.env["ANTHROPIC_BASE_URL"] = other.model.url
            other.play(Tool("ToolSearch", {"query": f"select:{send}", "max_results": 1}),
                       Tool(send, {"session_id": ids[0], "message": "The schema is ready."}))
        step = Shell("bw session id")
        self.play(Meanwhile(second_session), step)
        [sender] = {session["id"] for session in repo.json("agents")["sessions"]} - {*ids}
        self.assertTold(step, ids[0], f"another session ({sender})", "> The schema is ready.")
