"""bw changes: what a session and its subagents did to the files, however they did it."""
import contextlib
import re
import time

from harness import STATE, Agent, Story, policy
from terminal import Terminal

LINES = "".join(f"line {number}\n" for number in range(30))
TICK = 0.03  # More than a tick of the clock that stamps files.


def files(repo, *args, **options):
    return {file["path"]: file for file in repo.json("changes", *args, **options)["files"]}


def column(repo, key, *args):
    return {path: file[key] for path, file in files(repo, *args).items()}


@contextlib.contextmanager
def subagent(agent, name, ends=True):
    agent.subagent = {"agent_id": name, "agent_type": "general-purpose"}
    agent.event("SubagentStart")
    yield
    if ends:
        agent.event("SubagentStop", stop_hook_active=False)
    agent.subagent = {}


class Files(Story):
    def test_tool_and_shell_edits_count_but_earlier_and_reverted_ones_do_not(self):
        repo = self.repo()
        repo.write("docs/guide.md", "guide\nthe person's\n")
        repo.write("draft.txt", "the person's\n")
        agent = Agent(repo)
        agent.write("src/app.txt", "ok\nmore\n")
        agent.bash("printf 'a\\nb\\n' > made.txt && echo own >> docs/guide.md && rm deploy.sh")
        agent.bash("echo x >> check.sh")
        agent.bash("git checkout check.sh")
        self.assertEqual({path: (file["status"], file["added"], file["removed"], file["unclear"])
                          for path, file in files(repo).items()},
                         {"src/app.txt": ("modified", 1, 0, None), "made.txt": ("added", 2, 0, None),
                          "docs/guide.md": ("modified", 1, 0, None), "deploy.sh": ("deleted", 0, 2, None)})
        self.assertExit(repo.bw("changes", cwd="src"), 0, "4 files, +4 -2", "made.txt")

    def test_commits_gc_and_a_resume_keep_the_start(self):
        repo, agent = self.start()
        agent.bash("echo one > a.txt && git add -A && git commit -qm one && git gc -q --prune=now")
        agent.event("SessionEnd", reason="other")
        agent.event("SessionStart", source="resume")
        agent.bash("echo two >> a.txt")
        self.assertEqual((column(repo, "added"), column(repo, "unclear")), ({"a.txt": 2}, {"a.txt": None}))

    def test_renames_binaries_and_a_file_too_large_to_keep(self):
        repo = self.repo()
        repo.write("old.txt", LINES)
        agent = Agent(repo)
        agent.bash("mv old.txt new.txt && echo end >> new.txt && printf 'a\\0b' > logo.png && "
                   "head -c 5000000 /dev/zero > large.bin")
        found = files(repo)
        self.assertEqual([found["new.txt"][key] for key in ("status", "oldPath", "added", "removed")],
                         ["renamed", "old.txt", 1, 0])
        self.assertEqual(column(repo, "binary"), {"new.txt": False, "logo.png": True, "large.bin": True})
        self.assertExit(repo.bw("changes"), 0, "old.txt -> new.txt", "binary")

    def test_what_the_policy_ignores_shows_too(self):
        repo, agent = self.start(policy(evidence={"ignore": ["docs"]}))
        agent.write("docs/guide.md", "new\n")
        self.assertExit(repo.bw("changes"), 0, "docs/guide.md")

    def test_a_pruned_start_is_said_and_not_guessed(self):
        repo = self.repo()
        repo.write("draft.txt", "the person's\n")
        Agent(repo).write("a.txt", "a\n")
        repo.sh(f"rm -r {STATE}/objects {STATE}/cache")
        self.assertEqual(files(repo), {})
        self.assertExit(repo.bw("changes"), 0, "cannot be shown", "no longer kept")

    def test_a_repository_with_no_commit(self):
        here = self.scratch()
        here.sh("git init -q")
        Agent(here).write("a.txt", "a\n")
        self.assertEqual(column(here, "added"), {"a.txt": 1})


class Patches(Story):
    def test_a_piped_patch_applies(self):
        repo = self.repo()
        for name in ("old name.txt", "moved.txt", "link"):
            repo.write(name, LINES + name * 200 + "\n")
        repo.write("gone", "")
        repo.commit()
        repo.sh("git config diff.noprefix true && git clone -q . ../copy")
        agent = Agent(repo)
        agent.bash("mv 'old name.txt' 'new name.txt' && echo end >> 'new name.txt' && chmod -x deploy.sh && "
                   "mv moved.txt run.txt && chmod +x run.txt && rm gone && ln -sf src/app.txt link && "
                   "touch empty.txt")
        agent.write("é \"q\"\t.txt", "tab\there\r\n\x1b[31mno newline")
        agent.write("with space.txt", "a\n")
        repo.write("../patch", repo.run(["bash", "-c", "bw changes --patch | base64"]).stdout)
        repo.sh("base64 -d ../patch | git apply", cwd="../copy")
        tree = "git add -A && git write-tree"
        self.assertEqual(repo.sh(tree, cwd="../copy"), repo.sh(tree))

    def test_text_that_is_not_utf8_is_readable_and_never_applied_wrongly(self):
        repo, agent = self.start()
        agent.bash(r"printf 'caf\351\n' > latin.txt")
        patch = repo.bw("changes", "--patch").stdout
        self.assertMentions(patch, "+caf\\xe9")
        repo.sh("rm latin.txt")
        self.assertNotEqual(repo.run(["git", "apply"], stdin=patch).returncode, 0)

    def test_on_a_terminal_names_and_content_stay_text(self):
        repo, agent = self.start()
        agent.write("a\x1b[2J.txt", "\x1b]0;title\x07\u202e\n\tindented\n")
        for args in (["changes"], ["changes", "--patch"]):
            screen = re.sub("\x1b\\[\\d+m", "", Terminal(repo, *args).finish().stdout)
            self.assertNotRegex(screen, "[\x1b\x07\u202e]")
        self.assertMentions(screen, "+\\x1b]0;title", "+\tindented")


class Authors(Story):
    def test_each_subagent_has_its_own_files(self):
        repo, agent = self.start()
        agent.write("own.txt", "own\n")
        with subagent(agent, "first"):
            agent.bash("printf '1\\n2\\n' > first.txt")
        with subagent(agent, "second"):
            agent.write("second.txt", "1\n")
        self.assertEqual(column(repo, "agent"),
                         {"own.txt": None, "first.txt": "first", "second.txt": "second"})
        self.assertFalse(any(column(repo, "unclear").values()))
        authors = repo.json("changes")["agents"]
        self.assertEqual([(each["id"], each["files"], each["added"]) for each in authors],
                         [(None, 1, 1), ("first", 1, 2), ("second", 1, 1)])
        self.assertExit(repo.bw("changes"), 0, "The session itself", "Subagent general-purpose first")

    def test_a_file_with_several_possible_authors_is_unclear(self):
        repo, agent = self.start()
        agent.write("before.txt", "0\n")
        with subagent(agent, "first"):
            agent.bash("echo 1 | tee -a before.txt after.txt both.txt")
        agent.bash("echo 2 >> after.txt")
        with subagent(agent, "second", ends=False):
            agent.bash("echo 3 | tee -a both.txt open.txt")
        unclear = column(repo, "unclear")
        for path, words in {"before.txt": "outside", "after.txt": "outside", "both.txt": "several",
                            "open.txt": "end has not been seen"}.items():
            self.assertMentions(unclear[path], words)

    def test_two_sessions_in_one_worktree_doubt_only_what_both_touched(self):
        repo, first = self.start()
        second = Agent(repo)
        for agent, path in ((first, "a.txt"), (first, "both.txt"), (second, "b.txt"), (second, "both.txt")):
            agent.write(path, agent.id)
        for own, path, other in ((first, "a.txt", second), (second, "b.txt", first)):
            self.assertEqual(column(repo, "unclear", "--session", own.id[:8]),
                             {path: None, "both.txt": f"session {other.id[:8]} also wrote in this worktree"})

    def test_an_idle_session_casts_no_doubt_and_is_given_nothing(self):
        repo, idle = self.start()
        idle.bash("echo a > a.txt")
        time.sleep(TICK)
        busy = Agent(repo)
        busy.bash("cp a.txt b.txt")
        self.assertEqual(column(repo, "unclear", "--session", busy.id), {"b.txt": None})
        self.assertEqual(column(repo, "unclear", "--session", idle.id), {"a.txt": None})

    def test_an_edit_between_calls_is_not_the_sessions(self):
        repo, agent = self.start()
        agent.write("both.txt", "agent\n")
        time.sleep(TICK)
        repo.sh("echo person | tee -a both.txt person.txt && rm docs/guide.md")
        time.sleep(TICK)
        agent.bash("./check.sh && echo a > a.txt")
        self.assertEqual(column(repo, "unclear"),
                         {"a.txt": None,
                          "both.txt": "it last changed while no call of the session was running"})
        self.assertEqual([file["path"] for file in repo.json("changes")["others"]],
                         ["docs/guide.md", "person.txt"])
        self.assertExit(repo.bw("changes"), 0, "2 files", "while no call of this session was running")

    def test_a_call_lasts_while_it_runs_in_the_background_and_a_refused_one_ends_with_the_turn(self):
        repo, agent = self.start()
        agent.propose("./deploy-notes.sh")
        agent.prompt()
        time.sleep(TICK)
        repo.write("person.txt", "p\n")
        time.sleep(TICK)
        agent.propose("./generate.sh", run_in_background=True)
        agent.succeed(backgroundTaskId="b1")
        agent.prompt()
        time.sleep(TICK)
        repo.write("generated.txt", "g\n")
        self.assertEqual(column(repo, "unclear"), {"generated.txt": None})

    def test_without_the_times_of_calls_nothing_is_ruled_out(self):
        repo, agent = self.start()
        agent.write("a.txt", "a\n")
        agent.event("SessionEnd", reason="other")
        repo.write("person.txt", "p\n")
        self.assertEqual(list(files(repo)), ["a.txt"])
        repo.sh(f"rm {STATE}/sessions/*.calls")
        self.assertExit(repo.bw("changes"), 0, "2 files", "whatever others changed since")

    def test_the_file_of_times_stays_small(self):
        repo, agent = self.start()
        agent.write("a.txt", "a\n")
        [times] = (repo.dir / STATE).glob("sessions/*.calls")
        times.write_text("{}\n" * 50_000)
        agent.write("b.txt", "b\n")
        self.assertLess(times.stat().st_size, 1000)
        self.assertEqual(column(repo, "unclear"), {"a.txt": None, "b.txt": None})

    def test_what_a_merge_brought_in_is_unclear(self):
        repo = self.repo()
        repo.sh("git switch -qc other && echo o > other.txt && git add -A && git commit -qm other && "
                "git switch -q main", env={"GIT_COMMITTER_DATE": "2020-01-01T00:00:00Z"})
        Agent(repo).bash("git merge -q other && echo a > a.txt && git add -A && git commit -qm own")
        self.assertEqual(column(repo, "unclear"),
                         {"a.txt": None, "other.txt": "it came with commits that are older than the session"})


class Places(Story):
    def test_every_worktree_that_the_session_wrote_in(self):
        repo = self.repo()
        repo.sh("git worktree add -q ../side && git worktree add -q ../read && echo x > ../read/dirt.txt")
        agent = Agent(repo)
        agent.write("a.txt", "a\n")
        agent.cwd = repo.home / "read"
        agent.bash("ls")
        agent.cwd = repo.home / "side"
        agent.bash("echo b > b.txt")
        self.assertEqual(column(repo, "worktree"), {"a.txt": "", "b.txt": "side"})
        self.assertCountEqual(files(repo, cwd="../side"), ["a.txt", "b.txt"])
        repo.sh("git worktree remove --force ../side")
        self.assertExit(repo.bw("changes"), 0, "a.txt", "side cannot be shown")

    def test_no_session_and_an_unknown_one(self):
        repo = self.repo()
        self.assertExit(repo.bw("changes"), 0, "No agent session")
        self.assertExit(repo.bw("changes", "--session", "nobody"), 2, "nobody", "bw agents")

    def test_a_sha256_repository_is_refused_with_the_cause(self):
        repo, agent = self.start(init="--object-format=sha256")
        agent.write("a.txt", "a\n")
        self.each(["changes", "review start", "attest"],
                  lambda line: self.assertExit(repo.bw(*line.split()), 2, "SHA-256"))
