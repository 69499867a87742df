"""A task is ticked only on proof, and work can be picked up again."""
import re
from concurrent.futures import ThreadPoolExecutor

from harness import POLICY, Agent, Story, policy

PATH = "odd/tasks/lamp.md"


class Feature(Story):
    def begin(self, *args):
        """The document `lamp` with two open tasks, and an agent."""
        self.here, self.agent = self.start(*args)
        self.task("new", "--goal", "Light the room", "--scope", "src", "--scope", "docs/*.md")
        self.task("add", "Wire it")
        self.task("add", "Fit the shade")
        return self.here, self.agent

    def task(self, command, *args):
        done = self.here.bw("task", command, "lamp", *args)
        self.assertExit(done, 0)
        return done.stdout

    def show(self):
        return self.here.json("task", "show", "lamp")

    def assertProofs(self, *proofs, complete=False):
        shown = self.show()
        self.assertEqual(([task["proof"] for task in shown["tasks"]], shown["complete"]),
                         (list(proofs), complete))


class Proof(Feature):
    def test_done_waits_for_fresh_checks_and_writes_them_down(self):
        repo, agent = self.begin()
        text = repo.read(PATH)
        self.assertExit(repo.bw("task", "done", "lamp", "T1"), 2, "T1 is not proved", "`./check.sh`",
                        "--manual")
        agent.write("src/app.txt", "broken\n")
        agent.bash("./check.sh")
        self.assertExit(repo.bw("task", "done", "lamp", "T1"), 2, "failing")
        self.assertEqual(repo.read(PATH), text)

        agent.write("src/app.txt", "ok, wired\n")
        agent.bash("./check.sh")
        self.assertMentions(self.task("done", "t1"), "✓ T1  Wire it", "1 of 2 done", "T2: Fit the shade")
        tree = repo.json("check-completion")["tree"]
        self.assertMentions(repo.read(PATH), "- [x] T1 Wire it", f"`./check.sh` passed on tree {tree}\n",
                            "## Progress\n1 of 2 tasks done.", "## Next step\nT2: Fit the shade")
        self.assertFresh(repo)
        self.task("done", "T2")
        text = repo.read(PATH)
        self.task("done", "T2")
        self.assertEqual(repo.read(PATH), text)
        self.assertProofs("fresh", "fresh", complete=True)
        self.assertSilent(agent.stop())

    def test_a_proof_goes_stale_with_the_files_and_comes_back_with_the_check(self):
        repo, agent = self.begin()
        agent.bash("./check.sh")
        self.task("done", "T1")
        self.task("done", "T2", "--manual", "looked at it")
        repo.commit()
        self.assertProofs("fresh", "manual", complete=True)
        agent.write("src/app.txt", "ok, edited\n")
        self.assertProofs("stale", "manual")
        self.assertMentions(self.task("show"), "(its proof is stale)", "(manual: looked at it)", "1 stale")
        agent.bash("./check.sh")
        self.assertProofs("fresh", "manual", complete=True)

    def test_a_proof_is_for_the_words_that_were_proved(self):
        repo, _ = self.begin()
        self.task("done", "T1", "--manual", "looked at it")
        text = repo.read(PATH)
        repo.write(PATH,
                   text.replace("T1 Wire it", "**T1** — Wire it | commit: 1a2b3c4").replace("\n", "\r\n"))
        self.assertProofs("manual", "none")
        repo.write(PATH, text.replace("Wire it", "Wire the whole house"))
        self.assertProofs("none", "none")
        repo.write("odd/tasks/copy.md", text)
        self.assertEqual(repo.json("task", "show", "copy")["tasks"][0]["proof"], "none")

    def test_with_no_required_check_some_check_must_have_passed(self):
        repo, agent = self.begin(policy(completion={"require": []}))
        self.assertExit(repo.bw("task", "done", "lamp", "T1"), 2, "none has passed")
        agent.bash("./check.sh")
        self.task("done", "T1")
        self.assertProofs("fresh", "none")

    def test_an_invalid_policy_proves_nothing(self):
        repo, agent = self.begin()
        agent.bash("./check.sh")
        repo.write(POLICY, "{")
        self.assertExit(repo.bw("task", "done", "lamp", "T1"), 2, "policy")
        self.assertProofs("none", "none")

    def test_the_person_hears_once_of_a_box_ticked_by_hand(self):
        repo, agent = self.begin()
        agent.write(PATH, repo.read(PATH).replace("[ ]", "[x]"))
        self.assertProofs("none", "none")
        self.assertMentions(self.task("show"), "(ticked with no proof)")
        answer = agent.stop()
        self.assertPasses(answer)
        self.assertMentions(answer.notice, "ticked by hand", "T1", "T2", PATH)
        self.assertSilent(agent.stop())

    def test_a_secret_in_a_reason_reaches_neither_file(self):
        repo, _ = self.begin()
        token = "ghp_" + "a1B2" * 9
        self.task("done", "T1", "--manual", f"logged in with {token}")
        self.task("change", "--why", f"{token} expired")
        self.assertNotIn(token, repo.read(PATH) + str(repo.records()))


class Changes(Feature):
    def test_a_change_keeps_finished_work_and_records_its_reason(self):
        repo, _ = self.begin()
        self.task("done", "T1", "--manual", "looked at it")
        self.task("change", "--why", "no shade wanted", "--drop", "T2", "--add", "Dim it", "--add", "Time it",
                  "--scope", "lib", "--scope", str(repo.dir / "web"))
        shown = self.show()
        self.assertEqual([(task["id"], task["proof"]) for task in shown["tasks"]],
                         [("T1", "manual"), ("T3", "none"), ("T4", "none")])
        self.assertEqual((shown["scope"], shown["nextStep"]),
                         (["src", "docs/*.md", "lib", "web"], "T3: Dim it"))
        self.assertRegex(repo.read(PATH),
                         r"## Accepted changes\n- [\d-]+: no shade wanted \(dropped T2; added T3")
        self.assertEqual(repo.records("task.changed")[-1]["data"]["why"], "no shade wanted")

    def test_a_chosen_next_step_is_kept(self):
        self.begin()
        self.task("change", "--why", "the shade came first", "--next", "T2: Fit the shade")
        self.assertEqual(self.show()["nextStep"], "T2: Fit the shade")
        self.task("done", "T2", "--manual", "looked at it")
        self.assertEqual(self.show()["nextStep"], "T1: Wire it")

    def test_reopening_withdraws_the_proof(self):
        repo, _ = self.begin()
        self.task("done", "T1", "--manual", "looked at it")
        self.task("change", "--why", "it flickers", "--reopen", "T1")
        self.assertEqual(self.show()["nextStep"], "T1: Wire it")
        repo.write(PATH, repo.read(PATH).replace("[ ] T1", "[x] T1"))
        self.assertProofs("none", "none")

    def test_sessions_that_edit_at_once_lose_nothing(self):
        repo, _ = self.begin()
        jobs = [("add", f"Step {number}") for number in range(10)]
        jobs[3:3] = [("done", "T1", "--manual=seen"), ("change", "--why=late", "--drop=T2"), ("show",)]
        with ThreadPoolExecutor(len(jobs)) as pool:
            list(pool.map(lambda job: self.task(*job), jobs))
        tasks = self.show()["tasks"]
        self.assertEqual([task["id"] for task in tasks], ["T1"] + [f"T{number}" for number in range(3, 13)])
        self.assertCountEqual([task["text"] for task in tasks[1:]],
                              [f"Step {number}" for number in range(10)])
        self.assertEqual(tasks[0]["proof"], "manual")
        self.assertEqual([file.name for file in (repo.dir / PATH).parent.iterdir()], ["lamp.md"])

    def test_an_edit_keeps_a_link_and_the_mode(self):
        repo, _ = self.begin()
        repo.sh(f"mv {PATH} docs/lamp.md && chmod 640 docs/lamp.md && ln -s ../../docs/lamp.md {PATH}")
        self.task("add", "Dim it")
        self.assertIn("T3 Dim it", repo.read("docs/lamp.md"))
        self.assertEqual((repo.dir / "docs/lamp.md").stat().st_mode & 0o777, 0o640)

    def test_mistakes_are_named(self):
        repo, _ = self.begin()
        text = repo.read(PATH)
        for args, code, words in (
            (["new", "lamp", "--goal=x"], 2, "exists"),
            (["new", "LAMP", "--goal=x"], 2, "exists"),
            (["new", "../up", "--goal=x"], 2, "cannot name"),
            (["new", "other"], 1, "--goal is missing"),
            (["add", "lamp", " "], 2, "may not be empty"),
            (["add", "lamp", "x" * 4001], 2, "4000 bytes"),
            (["show", "lmap"], 2, "lamp"),
            (["change", "lamp"], 1, "--why is missing"),
            (["done", "lamp", "T1", "--manual="], 2, "may not be empty"),
        ):
            with self.subTest(words):
                self.assertExit(repo.bw("task", *args), code, words)
        self.assertEqual((repo.read(PATH), repo.sh("ls odd/tasks")), (text, "lamp.md"))

    def test_a_document_is_found_by_its_path_and_from_a_subfolder(self):
        repo, _ = self.begin()
        self.each([PATH, "Lamp", "lamp.md"],
                  lambda name: self.assertEqual(repo.json("task", "show", name, cwd="src")["path"], PATH))

    def test_escapes_in_a_document_never_reach_the_terminal(self):
        repo, _ = self.begin()
        repo.write(PATH, repo.read(PATH).replace("it", "it\x1b[2J\u202e").replace("room", "room\x1b[2J"))
        self.each(["show", "resume"], lambda command: self.assertNotRegex(self.task(command), "[\x1b\u202e]"))


class Resuming(Feature):
    def test_a_new_session_and_a_compacted_one_hear_where_work_stands(self):
        repo, agent = self.begin(policy(tdd={"mode": "on"}))
        agent.bash("./check.sh")
        self.task("done", "T1")
        agent.write("src/app.txt", "ok, edited\n")
        for told in (self.task("resume"), Agent(repo).greeting.context,
                     agent.event("SessionStart", source="compact").context):
            self.assertMentions(told, PATH, "1 of 2", "Light the room", "T2: Fit the shade", "src/app.txt",
                                "the proof of T1 is stale", "TDD is on (from the policy)", "`./check.sh`")
        self.assertLessEqual(len(self.task("resume").splitlines()), 5)

    def test_it_takes_the_latest_document_with_an_open_task(self):
        repo, _ = self.begin()
        repo.write("odd/tasks/old.md", "- [ ] T1 Old\n")
        repo.write("odd/tasks/over.md", "- [x] T1 Over\n")
        repo.sh("touch -t 202001010000 odd/tasks/old.md && touch -t 202101010000 odd/tasks/lamp.md")
        self.assertEqual(repo.json("task", "resume")["document"]["name"], "lamp")
        self.assertEqual(re.findall(r"(?m)^. (\w+)", repo.bw("task", "list").stdout), ["over", "lamp", "old"])

    def test_with_no_document_there_is_nothing_to_resume(self):
        repo, agent = self.start()
        self.assertNotRegex(agent.greeting.context, "Task document|TDD")
        self.assertIsNone(repo.json("task", "resume")["document"])
        self.assertExit(repo.bw("task", "list"), 0, "no task document")
