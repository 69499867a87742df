"""Profiles, and how they reach the hosts' settings. tests/hosts shows that the real hosts obey those."""
import itertools
import json
import os
import re
import signal
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from clients import VERSIONS, with_clients
from harness import BW, Agent, Story

KILL = Path(os.environ.get("BW_BUILD", "")).resolve() / "tests/faults/strike.so"
SHARE = BW.parent.parent / "share/bw"
STORE = "../.config/bw/profiles.json"
CLAUDE = ".claude/settings.local.json"
CODEX = ".codex/config.toml"
QWEN = ".qwen/settings.json"
FOLDERS = (".claude", ".codex", ".gemini", ".qwen", ".pi")


def files(repo, root="."):
    return {str(path.relative_to(repo.dir)): path.read_bytes() for folder in FOLDERS
            for path in (repo.dir / root / folder).rglob("*") if path.is_file()}


def claude_models(repo):
    """The orchestrator's model and each enabled agent's, found as the client finds them."""
    settings = json.loads(repo.read(CLAUDE))
    [plugin] = [name for name, on in settings["enabledPlugins"].items() if on and "agents" in name]
    name, market = plugin.split("@")
    folder = SHARE / "claude-code" if market == "libbw" else repo.home / ".claude" / market
    listed = json.loads((folder / ".claude-plugin/marketplace.json").read_text())["plugins"]
    [source] = [folder / entry["source"] for entry in listed if entry["name"] == name]
    assert json.loads((source / ".claude-plugin/plugin.json").read_text())["name"] == "bw"
    found = {file.stem: re.search('\nmodel: "(.*)"', file.read_text()) for file in source.glob("agents/*")}
    return {"orchestrator": settings.get("model"), **{key: it and it[1] for key, it in found.items()}}


class Profiles(Story):
    def project(self, *hosts):
        """With the gate in `hosts`, and profiles a and b, whose models are a-lead, a-work and so on."""
        repo = with_clients(self.repo(), *VERSIONS)
        repo.program("claude",
                     """echo '{"libbw-profiles": {}}' > ~/.claude/plugins/known_marketplaces.json""")
        (repo.home / ".claude/plugins").mkdir(parents=True)
        for host in hosts:
            if host == "claude-code":
                repo.write(CLAUDE, {"model": "mine", "enabledPlugins": {"bw@libbw": True}})
            self.assertExit(repo.bw("install", host), 0)
        roles = ("map", "implement", "verify", "review")
        repo.write(STORE, {"version": 1, "profiles": {name: {"roles": {
            "orchestrator": {"model": f"{name}-lead", "effort": "high"},
            **{role: {"model": f"{name}-work"} for role in roles}}} for name in "ab"}})
        return repo

    def do(self, repo, line, *words, code=0, **options):
        self.assertExit(repo.bw("profile", *line.split(), **options), code, *words)

    def models(self, repo, **options):
        roles = repo.json("profile", "show", **options)["inForce"]["roles"]
        return roles["orchestrator"]["model"], roles["map"]["model"]


class Choosing(Profiles):
    def test_a_profiles_whole_life_outside_a_repository(self):
        here = self.scratch()
        self.do(here, "list", "default  in force")
        self.do(here, "new cheap")
        self.do(here, "set cheap Persona=MENTOR workers.model=Small[1m] codex.map.effort=low", "In codex")
        self.do(here, "new copy --from cheap", "mentor", "Small[1m]")
        self.do(here, "set copy map.model=")
        self.do(here, "use cheap", "for all your repositories")
        self.assertEqual(self.models(here), (None, "Small[1m]"))
        self.do(here, "delete cheap", "in use", code=2)
        self.do(here, "use --none")
        self.do(here, "delete cheap")
        self.assertEqual([each["name"] for each in here.json("profile", "list")["profiles"]],
                         ["default", "copy"])
        self.assertEqual(list(here.dir.iterdir()), [])

    def test_halves_switch_apart_and_a_repository_beats_the_user(self):
        repo = self.project()
        repo.sh("git clone -q . ../other && git worktree add -q --detach ../linked")
        self.do(repo, "use --user a")
        self.do(repo, "use --workers b", "Orchestrator: a", "Workers: b")
        self.assertEqual([self.models(repo, cwd=cwd) for cwd in (".", "../linked", "../other", "..")],
                         [("a-lead", "b-work")] * 2 + [("a-lead", "a-work")] * 2)
        self.do(repo, "use --orchestrator default")
        self.assertEqual(self.models(repo), (None, "b-work"))
        self.do(repo, "delete b", cwd="../other")
        self.do(repo, "show", "b no longer exists", "a-work")

    def test_a_mistake_is_named_and_changes_nothing(self):
        repo = self.project()
        before = repo.read(STORE)
        for line, word in {
            "new a": "exists", "new ../x": "cannot name", "new c --from nope": "no profile",
            "show nope": "a, b", "use aa": '"a"', "delete default": "always",
            "set nope persona=": "no profile",
            "set a persona=mentor map.effort=huge": "xhigh", "set a map.model=--yolo": "model's name",
            'set a map.model=x"y': "model's name", "set a mapp.model=x": "orchestrator",
            "set a persona": "not a setting", "set a codx.map.model=x": "Did you mean 'codex'",
            "set a codex.persona=mentor": "not a setting", "set a pi.x.map.model=x": "not a setting",
        }.items():
            with self.subTest(line):
                self.do(repo, line, word, code=2)
        self.each(["use", "use --none a", "set a"], lambda line: self.do(repo, line, "Usage", code=1))
        self.assertEqual(repo.read(STORE), before)

    def test_the_store_as_people_save_it(self):
        repo = self.project()
        self.do(repo, "use a")
        repo.write(STORE, "\ufeff" + repo.read(STORE).replace("\n", "\r\n").replace("high", "High"))
        self.do(repo, "show", "a-lead, effort high")
        repo.write(STORE, repo.read(STORE).replace("a-lead", " a-lead ").replace("a-work", ""))
        self.assertEqual(self.models(repo), ("a-lead", None))
        for text in ("{", "[]", '{"profiles": []}', '{"version": 2}'):
            repo.write(STORE, text)
            self.do(repo, "new c", "profiles.json", code=2)
            self.assertEqual(repo.read(STORE), text)


class Carrying(Profiles):
    def test_every_host_gets_it_and_everything_comes_back(self):
        repo = self.project("claude-code", *VERSIONS)
        repo.write(CODEX, 'model = "mine"\n' + repo.read(CODEX))
        before, exclude = files(repo), repo.read(".git/info/exclude")
        self.do(repo, "set a pi.orchestrator.model=local/big/v2 codex.review.model=careful")
        self.assertEqual(files(repo), before)
        self.do(repo, "use a", "Claude Code has it", "no setting for orchestrator.effort=high")

        self.assertEqual(claude_models(repo)["verify"], "a-work")
        self.assertMentions(repo.read(CLAUDE), '"model": "a-lead"', '"effortLevel": "high"')
        self.assertMentions(repo.read(".codex/agents/bw-map.toml"), 'model = "a-work"', "instructions")
        self.assertIn('model: "a-work"', repo.read(".qwen/agents/bw-implement.md"))
        self.assertEqual(json.loads(repo.read(QWEN))["model"], {"name": "a-lead", "reasoningEffort": "high"})
        self.assertEqual(json.loads(repo.read(".gemini/settings.json"))["agents"]["overrides"]["bw-map"],
                         {"modelConfig": {"model": "a-work"}})
        self.assertMentions(repo.read(".pi/settings.json"), '"defaultProvider": "local"',
                            '"defaultModel": "big/v2"')
        self.assertEqual(repo.sh("git status --porcelain"), "")

        self.do(repo, "set a map.model=changed")
        self.assertEqual(claude_models(repo)["map"], "changed")
        self.do(repo, "use b")
        self.do(repo, "use --none")
        self.assertEqual((files(repo), repo.read(".git/info/exclude")), (before, exclude))

    def test_a_further_definition_is_a_further_agent(self):
        repo = self.project("claude-code", "codex")
        self.do(repo, "set a review.model=careful")
        self.do(repo, "use a")
        names = [file.stem for file in (SHARE / "agents").iterdir()]
        self.assertEqual(claude_models(repo), {"orchestrator": "a-lead", **{
            name: "careful" if name.startswith("review-") else "a-work" for name in names}})
        self.assertCountEqual(os.listdir(repo.dir / ".codex/agents"), [f"bw-{name}.toml" for name in names])

    def test_install_carries_it_and_uninstall_leaves_nothing(self):
        repo = self.project()
        self.do(repo, "use a")
        self.assertEqual(files(repo), {})
        repo.sh("git worktree add -q --detach ../linked")
        for cwd in (".", "../linked"):
            self.assertExit(repo.bw("install", "qwen", cwd=cwd), 0)
        self.assertIn("a-lead", repo.read(QWEN))
        self.do(repo, "use b")
        self.assertIn("b-lead", repo.read("../linked/" + QWEN))
        self.assertExit(repo.bw("uninstall"), 0)
        self.assertFalse((repo.dir / ".qwen").exists())

    def test_a_gate_for_the_user_gets_the_profile_only_in_this_repository(self):
        repo = self.project()
        for host in VERSIONS:
            self.assertExit(repo.bw("install", "--user", host), 0)
        home = files(repo, "..")
        self.assertIn("../.qwen/agents/bw-map.md", home)
        self.assertEqual(files(repo), {})
        self.do(repo, "use a")
        self.assertIn("a-work", repo.read(".qwen/agents/bw-map.md"))
        self.assertEqual((files(repo, ".."), repo.sh("git status --porcelain")), (home, ""))

    def test_a_value_that_the_person_changed_since_is_theirs(self):
        repo = self.project("claude-code")
        self.do(repo, "use a")
        repo.write(CLAUDE, {**json.loads(repo.read(CLAUDE)), "model": "by-hand"})
        self.do(repo, "list")
        self.assertEqual(claude_models(repo)["orchestrator"], "by-hand")
        self.do(repo, "use b")
        self.do(repo, "use default")
        self.assertEqual(claude_models(repo)["orchestrator"], "by-hand")

    def test_toml_keeps_all_but_the_top_level_keys_that_are_displaced(self):
        repo = self.project("codex")
        theirs = ("# it's [mine\nnotes = '''\n[x]\nmodel = 1'''\nlists = [\n[\"\\\"]\"],\n]\n"
                  'model_provider = "p"\n  "model" = "mine" # why\n\n[profiles.x]\nmodel = "other"')
        ours = 'model = "a-lead" # set by bw profile\nmodel_reasoning_effort = "high" # set by bw profile\n'
        expected = ours + theirs.replace('  "model"', '# displaced by bw profile:   "model"')
        for save in (str, lambda text: "\ufeff" + text.replace("\n", "\r\n")):
            repo.write(CODEX, save(theirs))
            self.do(repo, "use a")
            self.assertEqual(re.sub(r"\r?\n.* # set by bw install", "", repo.read(CODEX)), save(expected))
            self.do(repo, "use default")
            self.assertExit(repo.bw("uninstall", "codex"), 0)
            self.assertEqual(repo.read(CODEX), save(theirs))
            self.assertExit(repo.bw("install", "codex"), 0)

    def test_a_file_that_is_not_ours_to_change_is_named_and_the_rest_goes_on(self):
        def link(repo):
            (repo.dir / ".qwen").rename(repo.home / "shared")
            (repo.dir / ".qwen").symlink_to("../shared")

        def check(case):
            repo = self.project("qwen", "pi")
            case[0](repo)
            before = repo.read(case[1])
            self.do(repo, "use a", case[1], case[2], "bw profile apply", code=2)
            self.assertEqual(repo.read(case[1]), before)
            self.assertIn("a-lead", repo.read(".pi/settings.json"))
            self.assertIs(repo.json("profile", "show")["carried"], False)
        own_agent = ".qwen/agents/bw-map.md"
        self.each([
            (lambda repo: repo.sh(f"git add -f {QWEN}"), QWEN, "git tracks"),
            (lambda repo: repo.write(QWEN, "// mine\n" + repo.read(QWEN)), QWEN, "comments"),
            (lambda repo: repo.write(QWEN, {**json.loads(repo.read(QWEN)), "model": "old"}),
             QWEN, "no object"),
            (lambda repo: repo.write(own_agent, "mine"), own_agent, "did not write"),
            (link, QWEN, "other repositories"),
        ], check)

    def test_a_change_made_elsewhere_is_announced_until_it_is_applied(self):
        repo = self.project("claude-code")
        self.do(repo, "use a")
        self.assertEqual(Agent(repo).greeting.notice, "")
        self.do(repo, "set a orchestrator.model=newer", cwd="..")
        self.assertIn("bw profile apply", Agent(repo).greeting.notice)
        self.do(repo, "apply")
        self.assertEqual((claude_models(repo)["orchestrator"], Agent(repo).greeting.notice), ("newer", ""))

    def test_racing_switches_leave_the_hosts_with_the_one_in_force(self):
        repo = self.project("claude-code", "qwen")
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda name: self.do(repo, f"use {name}"), "ababab"))
        left = files(repo)
        self.assertEqual(claude_models(repo)["orchestrator"], self.models(repo)[0])
        self.do(repo, "apply")
        self.assertEqual(files(repo), left)


@unittest.skipUnless(KILL.exists(), "needs Linux and the build directory")
@unittest.skipUnless(any(BW.parents[1].glob("lib/**/libbw.*")), "nothing can be preloaded into a static bw")
class Kills(Profiles):
    def sweep(self, repo, switch):
        """Kills `switch(N)`, which asks for models N-lead and N-work, at its Nth step, for every N."""
        preload = {"LD_PRELOAD": str(KILL),
                   "ASAN_OPTIONS": repo.env["ASAN_OPTIONS"] + ":verify_asan_link_order=0"}
        old, outcomes = "a", set()
        for step in itertools.count(1):
            new, words = switch(step, old)
            done = repo.run([BW, "profile", *words], env={**preload, "STRIKE_AT": str(step)})
            host = {model.split("-")[0] for model in claude_models(repo).values()}
            self.assertIn(host, ({old}, {new}), step)

            now = {model.split("-")[0] for model in self.models(repo)}
            self.assertIn(now, ({old}, {new}), step)
            outcomes.add((now == {new}, host == {new}))
            [old] = now
            settled = files(repo)
            carried = re.findall(rb'(?<!"from": )"(\w+)-(?:lead|work)"', b"".join(settled.values()))
            self.assertEqual(set(carried), {old.encode()}, step)
            self.assertEqual([name for name in settled if re.search(r"\.bw-\d", name)], [])
            if done.returncode != -signal.SIGKILL:
                break
        self.assertExit(done, 0)
        self.assertEqual(outcomes, {(False, False), (True, False), (True, True)})
        self.assertEqual(repo.sh("git status --porcelain"), "")

    def test_a_switch_is_all_or_nothing_and_the_next_command_finishes_it(self):
        def switch(step, old):
            new = "b" if old == "a" else "a"
            return new, ["use", new]
        repo = self.project("claude-code", *VERSIONS)
        self.do(repo, "use a")
        self.sweep(repo, switch)

    def test_so_is_a_change_to_the_profile_in_force(self):
        repo = self.project("claude-code")
        self.do(repo, "use a")
        self.sweep(repo, lambda step, old: (
            f"m{step}", ["set", "a", f"orchestrator.model=m{step}-lead", f"workers.model=m{step}-work"]))
