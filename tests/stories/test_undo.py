"""Work that a command destroys can be brought back."""
import os
import random
import stat
import unittest
from concurrent.futures import ThreadPoolExecutor

from clients import bare_path
from harness import STATE, Agent, Story, policy

WORK = "an hour of the person's work\n"


def files_of(root):
    """Each file's bytes and mode, or a link's target."""
    found = {}
    for folder, folders, names in os.walk(os.fsencode(root)):
        folders[:] = [name for name in folders if name != b".git"]
        for path in (os.path.join(folder, name) for name in names):
            mode = os.lstat(path).st_mode
            if stat.S_ISLNK(mode):
                found[path] = os.readlink(path), mode
            else:
                with open(path, "rb") as file:
                    found[path] = file.read(), mode
    return found


class UndoStory(Story):
    def at_work(self, *args, **options):
        """A session in which the person has edited one file and made another."""
        repo, agent = self.start(*args, **options)
        repo.write("src/app.txt", "ok\n" + WORK)
        repo.write("notes.txt", "never committed\n")
        return repo, agent

    def assertLoss(self, answer, *paths):
        self.assertPasses(answer)
        self.assertMentions(answer.context, "bw undo", *paths)

    def assertNoLoss(self, answer):
        self.assertPasses(answer)
        self.assertNotIn("undo", answer.context)


class Losses(UndoStory):
    def test_what_a_stopped_merge_left_is_no_work_until_a_person_edits_it(self):
        def check(case):
            begin, end, edited = case
            repo, agent = self.start()
            repo.sh("git switch -qc other && echo theirs > src/app.txt && echo new > new.txt && "
                    "git add -A && git commit -qm theirs && git switch -q main && "
                    "echo ours > src/app.txt && git commit -qam ours")
            agent.bash(begin)
            self.assertIn("<<<<", repo.read("src/app.txt"))
            if edited:
                repo.write("src/app.txt", WORK)
                self.assertLoss(agent.bash(end), "src/app.txt")
            else:
                if "abort" in end:
                    self.assertNoLoss(agent.bash("sed -i.old /=====/d src/app.txt && rm src/app.txt.old"))
                self.assertNoLoss(agent.bash(end))
        ways = [("git merge other", "git checkout --theirs src/app.txt"),
                ("git merge other", "git merge --abort"), ("git rebase other", "git rebase --abort"),
                ("git cherry-pick other", "git reset --hard"), ("git rebase other", "git rebase --skip"),
                ("git merge --squash other", "git reset --hard")]
        self.each([(*way, edited) for way in ways for edited in (False, True)], check)

    def test_the_agents_own_edit_stays_its_own_through_a_stash(self):
        for lines in (["git stash -q && git stash pop -q"], ["git stash -q", "git stash pop -q"]):
            repo, agent = self.start()
            agent.write("src/app.txt", "a first try\n")
            for line in lines:
                agent.bash(line)
            self.assertNoLoss(agent.bash("echo another try > src/app.txt"))
            self.assertNoLoss(agent.bash("git checkout ."))

    def test_a_stash_that_was_popped_is_still_the_persons_work(self):
        repo, agent = self.at_work()
        agent.bash("git stash -q && git stash pop -q")
        self.assertLoss(agent.bash("git checkout ."), "src/app.txt")

    def test_a_hook_that_is_registered_twice_tells_of_each_loss_once(self):
        repo, agent = self.at_work()
        agent.propose("rm notes.txt")
        agent.event("PreToolUse", **agent.call)
        repo.sh("rm notes.txt")
        with ThreadPoolExecutor() as pool:
            answers = list(pool.map(lambda _: agent.succeed(), range(2)))
        self.assertEqual("".join(answer.context for answer in answers).count("bw undo"), 1)
        self.assertEqual(len(repo.records("work.lost")), 1)
        self.assertEqual(repo.bw("undo", "--list").stdout.count("rp_"), 1)
        self.assertExit(repo.bw("undo"), 0, "notes.txt")
        self.assertEqual(repo.status()["todo"], [])

    def test_each_destroying_command(self):
        repo, agent = self.at_work()
        repo.sh("git branch other")
        before = files_of(repo.dir)
        for line in ("git reset --hard", "git checkout src", "git restore .", "git checkout -f other",
                     "git switch -f main", "git clean -fd", "git rm -f src/app.txt", "cd src && rm *.txt",
                     "git stash -u && git stash drop", "find . -name notes.txt -delete", "echo x > notes.txt",
                     "ls notes* | xargs rm", 'f=notes.txt; rm "$f"', "cp check.sh notes.txt"):
            with self.subTest(line):
                self.assertLoss(agent.bash(line))
                self.assertExit(repo.bw("undo"), 0, "restored")
                self.assertEqual(files_of(repo.dir), before)
                repo.sh("git reset -q")

    def test_the_records_and_the_list(self):
        repo, agent = self.at_work()
        agent.bash("rm -r src notes.txt")
        lost, (point,) = repo.records("work.lost")[0]["data"], repo.json("undo", "--list")["points"]
        self.assertEqual([lost[key] for key in ("point", "command", "paths", "count")],
                         [point["id"], "rm -r src notes.txt", ["src/app.txt", "notes.txt"], 2])
        self.assertExit(repo.bw("undo", "--list"), 0, point["id"], "lost: src/app.txt")
        self.assertEqual(repo.json("undo", "src")["restored"], ["src/app.txt"])
        self.assertEqual(repo.json("undo")["restored"], ["notes.txt"])
        self.assertEqual(repo.records("work.restored")[0]["data"]["point"], point["id"])
        for words in ([], ["rp_none"], ["missing.txt"], [point["id"], "missing.txt"]):
            self.assertExit(repo.bw("undo", *words), 2, "--list")

    def test_modes_links_odd_names_large_files_and_staged_content_survive_gc(self):
        repo, agent = self.at_work(init="--object-format=sha256")
        repo.sh(r"""git add src && echo more >> src/app.txt && chmod 640 notes.txt && ln -s nowhere link &&
                    echo x > $'%41\xff\n' && head -c 5000000 /dev/urandom > large""")
        before = files_of(repo.dir), repo.sh("git ls-files -s")
        self.assertLoss(agent.bash("git reset --hard && git clean -fd && git gc -q --prune=now"))
        self.assertExit(repo.bw("undo"), 0)
        self.assertEqual((files_of(repo.dir), repo.sh("git ls-files -s")), before)
        repo.sh("git fsck")

    def test_dropped_commits_survive_gc(self):
        repo, agent = self.at_work()
        stash = repo.sh("git stash -qu && git rev-parse stash")
        topic = repo.sh("git switch -qc topic && echo 1 > one && git add one && git commit -qm one && "
                        "git rev-parse HEAD && git switch -q main")
        repo.write("two", "2\n")
        newest = repo.commit()
        self.assertLoss(agent.bash("git stash clear && git branch -D topic && git reset --hard HEAD~ && "
                                   "git reflog expire --expire=now --all && git gc -q --prune=now"),
                        "stash", "branch topic", "branch main")
        self.assertExit(repo.bw("undo"), 0, "bw-undo/")
        self.assertEqual(repo.sh(f"git rev-parse stash topic bw-undo/{newest[:8]}").split(),
                         [stash, topic, newest])
        repo.sh("git fsck && git stash pop")

    def test_an_untracked_file_in_the_way_of_a_checkout(self):
        repo, agent = self.start()
        repo.sh("git switch -qc other && echo 1 > new && git add new && git commit -qm new && "
                "git switch -q main")
        repo.write("new", WORK)
        self.assertLoss(agent.bash("git reset --hard other"), "new")

    def test_a_removed_worktree(self):
        repo, agent = self.start()
        repo.sh("git worktree add -q ../linked && echo mine > ../linked/notes.txt")
        self.assertLoss(agent.bash("git worktree remove --force ../linked"), "notes.txt")
        self.assertExit(repo.bw("undo"), 0)
        self.assertEqual(repo.sh("cat ../linked/notes.txt"), "mine")

    def test_a_file_tool_that_overwrites_the_persons_lines(self):
        repo, agent = self.at_work()
        agent.write("src/app.txt", f"ok\n{WORK}the agent's line\n")
        agent.write("src/app.txt", f"ok\n{WORK}")
        self.assertEqual(repo.json("undo", "--list")["points"], [])
        agent.write("src/app.txt", "ok\nrewritten\n")
        self.assertEqual(repo.json("undo")["restored"], ["src/app.txt"])
        self.assertEqual(repo.read("src/app.txt"), "ok\n" + WORK)

    def test_the_persons_work_stays_theirs_under_the_agents_edits(self):
        for edit in ("echo more >> notes.txt", "mv notes.txt a && mv a notes.txt",
                     "git stash -u && git stash pop"):
            with self.subTest(edit):
                repo, agent = self.at_work()
                self.assertNoLoss(agent.bash(edit))
                self.assertLoss(agent.bash("git clean -f"), "notes.txt")

    def test_work_from_before_the_session_that_a_script_changed(self):
        repo = self.repo()
        repo.write("notes.txt", WORK)
        repo.program("format", "echo more >> notes.txt")
        agent = Agent(repo)
        agent.bash("format")
        self.assertLoss(agent.bash("rm notes.txt"))


class Silence(UndoStory):
    def test_the_agents_own_work_is_kept_without_a_word(self):
        repo, agent = self.start()
        repo.program("generate", "echo made > made.txt; sleep 0.02")
        agent.write("src/app.txt", "ok\nan attempt\n")
        agent.bash("git checkout -qb topic && git log > scratch.txt")
        agent.bash("sleep 0.02; generate")
        self.assertNoLoss(agent.bash("git checkout . && rm scratch.txt made.txt"))
        self.assertEqual(repo.records("work.lost"), [])
        newest = repo.json("undo", "--list")["points"][0]
        self.assertEqual(len(repo.json("undo", newest["id"])["restored"]), 3)

    def test_content_that_is_somewhere_else_is_no_loss(self):
        repo, agent = self.at_work()
        for line in ("cp notes.txt copy.txt && rm notes.txt", "git stash -u && git reset --hard",
                     "git stash apply && git stash drop",
                     "git switch -c done && git add -A && git commit -m done && git switch -f main",
                     "git merge --squash done && git commit -m squashed && git branch -D done"):
            self.assertNoLoss(agent.bash(line))

    def test_plain_work_runs_no_git(self):
        repo, agent = self.start()
        repo.program("git", "touch ~/ran")
        for content in ("one\n", "two\n"):
            agent.write("src/app.txt", content)
            agent.write("new.txt", content)
        agent.bash("ls > list.txt; rm -f missing")
        self.assertFalse((repo.home / "ran").exists())


class Asking(UndoStory):
    def test_what_could_not_be_brought_back(self):
        repo, agent = self.start()
        repo.sh("printf '.env\\nbuild/\\ndata/\\n' > .gitignore && mkdir build data && "
                "echo x | tee build/a.db .env data/app.db data/old.txt && truncate -s 101M huge && "
                "git init -q nested")
        for line, word in (("rm .env", ".env"), ("rm -r data", "data/app.db"), ("rm data/app.db", "app.db"),
                           ("git clean -fX data", "data/app.db"), ("rm huge", "100 MiB"),
                           ("rm -rf nested", "nested")):
            self.assertAsks(agent.propose(line), word)
        for line in ("rm -r build", "rm data/old.txt", "git reset --hard", "git clean -n"):
            self.assertPasses(agent.propose(line))
        self.assertNotEqual(agent.propose("rm -rf ~").verdict, "pass")

    def test_a_rule_applies_only_where_work_is_at_risk(self):
        for rule in ("ask", "deny"):
            repo, agent = self.at_work(policy(rules={"discard": rule}))
            self.assertVerdict(agent.propose("git reset --hard"), rule, "src/app.txt")
            self.assertPasses(agent.propose("rm check.sh"))

    def test_a_point_that_cannot_be_saved(self):
        repo, agent = self.at_work()
        repo.write(f"{STATE}/points", "in the way")
        self.assertAsks(agent.propose("rm notes.txt"), "no restore point")


class Restoring(UndoStory):
    def test_newer_work_needs_force_which_is_the_persons_and_can_be_undone(self):
        repo, agent = self.at_work()
        agent.bash("rm notes.txt src/app.txt")
        repo.write("notes.txt", "newer\n")
        before = files_of(repo.dir)
        self.assertExit(repo.bw("undo"), 2, "notes.txt", "--force")
        self.assertDenied(agent.propose("bw undo --force"))
        self.assertEqual(files_of(repo.dir), before)
        self.assertExit(repo.bw("undo", "--force"), 0)
        self.assertEqual(repo.read("notes.txt"), "never committed\n")
        self.assertExit(repo.bw("undo"), 0)
        self.assertEqual(files_of(repo.dir), before)

    def test_a_call_whose_end_was_never_reported(self):
        repo, agent = self.at_work()
        agent.propose("git reset --hard")
        repo.sh("git reset --hard")
        self.assertEqual(repo.json("undo", "src")["restored"], ["src/app.txt"])

    def test_nothing_is_written_through_a_link_or_from_a_damaged_copy(self):
        repo, agent = self.at_work()
        agent.bash("rm -r src")
        repo.sh("ln -s ~/tmp src")
        self.assertExit(repo.bw("undo", "--force"), 2, "in the way")
        repo.sh(f"rm src && echo x | tee {STATE}/points/*/data")
        self.assertExit(repo.bw("undo"), 2, "damaged")
        self.assertEqual((os.listdir(repo.home / "tmp"), os.listdir(repo.dir / "src")), ([], []))


class Bounds(UndoStory):
    def test_points_with_a_loss_are_pruned_last(self):
        repo, agent = self.at_work()
        agent.bash("rm notes.txt")
        repo.sh(f"cd {STATE}/points && mkdir quiet && truncate -s 512M quiet/data && "
                "touch -d '2 hours ago' rp_* && touch -d '1 hour ago' quiet")
        agent.bash("git checkout .")
        self.assertEqual([name[:3] for name in os.listdir(repo.dir / STATE / "points")], ["rp_", "rp_"])

    def test_the_doctor_names_what_is_slow(self):
        repo = self.repo(policy(evidence={"ignore": ["known.bin"]}))
        repo.sh("truncate -s 1G data.bin known.bin && mkdir -p web/node_modules && cd web/node_modules && "
                "seq 1000 | xargs touch")
        said = bare_path(repo).bw("doctor").stdout
        self.assertMentions(said, "pruned to 1024", "data.bin has 1024 MiB", "web/node_modules/")
        self.assertNotIn("known.bin", said)


class Property(UndoStory):
    """BW_UNDO_SEEDS sets how many sequences are played."""

    PATHS = ["src/app.txt", "src/new file", "top.txt", "deep/er/file"]
    LINES = ["git reset --hard", "git checkout -- .", "git clean -fd", "git restore -SW src",
             "rm -rf src deep", "git stash -u && git stash drop", "git checkout -f && git clean -fd",
             "rm -f top.txt"]

    def edit(self, repo, agent, chance):
        path, text = chance.choice(self.PATHS), f"{chance.random()}\n"
        way = chance.choice(["person", "person", "agent", "stage", "link", "mode", "commit"])
        if way == "commit":
            return repo.commit()
        (repo.dir / path).unlink(missing_ok=True)
        (agent if way == "agent" else repo).write(path, text)
        more = {"stage": f"git add '{path}' && echo more >> '{path}'",
                "link": f"ln -sf {text.strip()} '{path}'", "mode": f"chmod 750 '{path}'"}
        return way in more and repo.sh(more[way])

    def play(self, seed):
        chance, (repo, agent), restored = random.Random(seed), self.start(), 0
        for _ in range(6):
            for _ in range(chance.randint(1, 4)):
                self.edit(repo, agent, chance)
            dirty = repo.sh("git diff --name-only --no-renames HEAD && git ls-files -o").splitlines()
            known = {point["id"] for point in repo.json("undo", "--list")["points"]}
            before, line = files_of(repo.dir), chance.choice(self.LINES)
            agent.bash(line)
            repo.write("afterwards", str(chance.random()))
            expected = files_of(repo.dir)
            expected |= {key: before[key] for path in dirty
                         if (key := os.fsencode(repo.dir / path)) in before and path != "afterwards"}
            for point in repo.json("undo", "--list")["points"]:
                if point["id"] not in known:
                    restored += len(repo.json("undo", point["id"])["restored"])
            self.assertEqual(files_of(repo.dir), expected, line)
            (repo.dir / "afterwards").unlink()
        return restored

    def test_undo_restores_every_lost_byte_and_changes_no_other(self):
        restored = 0
        for seed in range(int(os.environ.get("BW_UNDO_SEEDS", 1))):
            with self.subTest(seed=seed):
                restored += self.play(seed)
        self.assertGreater(restored, 0)


if __name__ == "__main__":
    unittest.main()
