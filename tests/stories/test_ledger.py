"""The ledger: damage and repair, other writers, and what it may hold."""
import fcntl
import json
import os
import unittest
from concurrent.futures import ThreadPoolExecutor, wait

import chain
from effects import REPEAT, WAIT, EffectStory, actions, outcomes, permissive
from harness import LEDGER, STATE, Agent, under_caps

FILLER = "note.made", {"text": "x" * 300}


class Damage(EffectStory):
    def deployed(self):
        """A ledger with a checkpoint, and a deploy behind it."""
        repo, agent = self.start()
        self.assertRuns(agent, "./deploy.sh")
        chain.append(repo.dir / STATE, *[FILLER] * 40)
        self.assertRuns(agent, "./deploy.sh 0 last")
        self.assertTrue((repo.dir / STATE / "checkpoint").exists())
        return repo, agent, repo.read(LEDGER).splitlines(keepends=True)

    def test_each_kind_is_found_stops_side_effects_and_is_repaired(self):
        def check(name):
            repo, agent, lines = self.deployed()
            damage, bad_line, words, lost = kinds[name]
            repo.write(LEDGER, "".join(damage(lines)))
            report = repo.json("verify")
            self.assertEqual((report["ok"], report["line"]), (False, bad_line % (len(lines) + 1)))
            self.assertIn(words, report["error"])
            self.assertDenied(agent.propose("git push"), "bw repair")
            self.assertExit(repo.bw("reconcile", "0", "--outcome", "failed", "--note", "x"), 2, "bw repair")
            self.assertPasses(agent.bash("./check.sh"))
            self.assertExit(repo.bw("log"), 0, "note.made")
            report = repo.json("repair", "--yes")
            self.assertEqual((report["lost"], repo.read(report["kept"])), (lost, "".join(damage(lines))))
            self.assertEqual(repo.records()[-1]["type"], "ledger.repaired")
            self.assertExit(repo.bw("verify"), 0)
            self.assertRepeats(agent, "./deploy.sh", "./deploy.sh 0 last")
            self.assertRuns(agent, "git push")
        kinds = {
            "edited": (lambda ls: [*ls[:19], ls[19].replace("xxx", "xyx"), *ls[20:]], 20, "edited", 0),
            "removed": (lambda ls: ls[:19] + ls[20:], 20, "removed", 1),
            "reordered": (lambda ls: [*ls[:19], ls[20], ls[19], *ls[21:]], 20, "reordered", 0),
            "doubled": (lambda ls: ls[:20] + ls[19:], 21, "reordered", 0),
            "zeroed": (lambda ls: [*ls[:19], "\0" * 99 + "\n", *ls[20:]], 20, "not a record", 1),
            "torn": (lambda ls: [*ls[:-1], ls[-1][:-10]], -1, "torn", 1),
            "cut off": (lambda ls: ls[:-1], -1, "cut off", 1),
        }
        self.each(kinds, check)

    def test_an_action_that_lost_its_start_is_named_and_can_still_be_permitted(self):
        repo, agent, lines = self.deployed()
        first = repo.records("action.begun")[0]
        repo.write(LEDGER, "".join(lines[:first["seq"] - 1] + lines[first["seq"]:]))
        report = repo.json("repair", "--yes")
        self.assertEqual([risk["id"] for risk in report["atRisk"]], [first["data"]["id"]])
        self.assertRepeats(agent, "./deploy.sh")
        self.assertExit(repo.bw("again", first["data"]["id"][:12]), 0)
        self.assertNew(repo, "./deploy.sh")

    def test_an_action_that_lost_its_end_is_open_again(self):
        repo, agent, lines = self.deployed()
        repo.write(LEDGER, "".join(lines[:-2]))
        self.assertExit(repo.bw("repair", "--yes"), 0, "./deploy.sh 0 last", "may be lost")
        self.assertDenied(agent.propose("git push"), WAIT)

    def test_a_lost_failure_does_not_bring_back_a_pass(self):
        repo, agent = self.start(permissive() | {"completion": {"require": ["test"]}})
        agent.bash("./check.sh")
        agent.bash("DURING='exit 1' ./check.sh")
        repo.write(LEDGER, "".join(repo.read(LEDGER).splitlines(keepends=True)[:-2]))
        self.assertExit(repo.bw("repair", "--yes"), 0)
        self.assertNotFresh(repo)

    def test_the_other_files_are_disposable(self):
        repo, agent, _ = self.deployed()
        for line in (": > ledger.head", "rm ledger.head", "rm checkpoint", "echo junk > checkpoint",
                     "sed -i.old s/actions/octions/ checkpoint", "rm ledger.flock",
                     "yes | head -99 > ledger.flock"):
            repo.sh(line, cwd=STATE)
            self.assertExit(repo.bw("verify"), 0)
            self.assertDenied(agent.propose("./deploy.sh"), REPEAT)

    def test_an_unreadable_head_or_a_missing_ledger_is_no_dead_end(self):
        def check(line):
            repo, agent, _ = self.deployed()
            repo.sh(line, cwd=STATE)
            self.assertDenied(agent.propose("git push"), "bw repair")
            self.assertExit(repo.bw("repair", "--yes"), 0)
            self.assertRuns(agent, "git push")
        self.each(["echo '{' > ledger.head", "rm ledger.jsonl"], check)

    def test_the_lock_of_a_dead_process_holds_nothing(self):
        repo, agent = self.start()
        with (repo.dir / STATE / "ledger.flock").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            holder = self.spawn(repo, "sleep", "600", stdin=lock)
        with ThreadPoolExecutor() as pool:
            answer = pool.submit(agent.propose, "./deploy.sh")
            self.assertFalse(wait([answer], 0.3).done)
            holder.kill()
            self.assertPasses(answer.result())

    @unittest.skipIf(os.environ.get("BW_EMULATED"), "under qemu the lock is held longer than a hook waits")
    def test_eight_sessions_on_a_long_ledger_lose_nothing(self):
        repo = self.repo(permissive())
        chain.append(repo.dir / STATE, *[FILLER] * 50000)
        with ThreadPoolExecutor(8) as pool:
            for answer in pool.map(lambda _: Agent(repo).bash("./check.sh"), range(8)):
                self.assertSilent(answer)
        self.assertEqual(len(repo.json("log", "--type", "evidence")), 8)


class NodeTool(EffectStory):
    def test_its_odd_records_verify_and_ours_verify_by_its_rules(self):
        repo = self.repo(permissive())
        odd = {"command": "cut \ud83d", "b": "\0\x7f\u2028😀", "10": 1.5, "9": [{"z": None, "2": -1}],
               "\uffff": 1, "😀": 2}
        chain.append(repo.dir / STATE, ("tool.gated", odd))
        theirs = repo.read(LEDGER)
        self.assertRuns(Agent(repo), "./deploy.sh 0 'é\t😀\x1b\"\\'")
        self.assertExit(repo.bw("verify"), 0)
        self.assertExit(repo.bw("log"), 0, "cut ")
        self.assertTrue(repo.read(LEDGER).startswith(theirs))
        for record in repo.records():
            self.assertEqual(record["hash"], chain.hash_of(record))

    def test_its_successes_count_as_done_in_any_spelling(self):
        repo = self.repo(permissive())
        repo.write("package.json", {"name": "app", "version": "1.0.0"})
        expect = {"remote": "origin", "refs": [{"ref": "refs/heads/main", "sha": repo.commit()}]}
        repo.sh("git push -q")
        chain.append(repo.dir / STATE, *chain.action(repo, "git-push", "git push", "success", expect=expect),
                     *chain.action(repo, "deploy", "./deploy.sh 0", "success"),
                     *chain.action(repo, "deploy", "./deploy.sh 1", "failed"),
                     *chain.action(repo, "gh-release", "gh release create v1", "success"),
                     *chain.action(repo, "package-publish", "npm publish", "success"))
        self.assertExit(repo.bw("check-command", "git push"), 2, REPEAT)
        agent = Agent(repo)
        self.assertRepeats(agent, "git push origin main", "./deploy.sh 0", "gh release create -n x v1",
                           "pnpm publish")
        self.assertNew(repo, "./deploy.sh 1", "gh release create v2")
        self.assertExit(repo.bw("again", actions(repo)[1]["id"]), 0)
        self.assertRuns(agent, "./deploy.sh 0")
        repo.bw("reconcile", actions(repo)[2]["id"], "--outcome=success", "--note=it did work")
        self.assertRepeats(agent, "./deploy.sh 1")
        self.assertEqual(len(repo.records("ledger.adopted")), 1)

    def test_its_open_actions_block_until_they_are_settled(self):
        repo = self.repo(permissive())
        expect = {"remote": "origin", "refs": [{"ref": "refs/heads/main", "sha": repo.commit()}]}
        repo.sh("git push -q")
        chain.append(repo.dir / STATE, *chain.action(repo, "git-push", "git push", "unknown", expect=expect),
                     *chain.action(repo, "deploy", "./deploy.sh"))
        agent = Agent(repo)
        self.assertDenied(agent.propose("git push origin main:new"), WAIT, "./deploy.sh")
        self.assertExit(repo.bw("reconcile", "--ask", stdin="yes\nlooked\n"), 0)
        self.assertRepeats(agent, "git push", "./deploy.sh")

    def test_a_linked_worktrees_own_ledger_is_not_forgotten(self):
        repo = self.repo(permissive())
        repo.sh("git worktree add -q ../linked")
        theirs, cwd = repo.dir / ".git/worktrees/linked/better-workflows", str(repo.home / "linked")
        pending, success = chain.action(repo, "deploy", "./deploy.sh 0 b", "success", cwd=cwd)
        chain.append(theirs, *chain.action(repo, "deploy", "./deploy.sh 0 a", "success", cwd=cwd), pending)
        self.assertEqual([action["id"] for action in repo.status()["openActions"]], [pending[1]["id"]])
        agent = Agent(repo)
        self.assertDenied(agent.propose("git push"), WAIT, "./deploy.sh 0 b")
        chain.append(theirs, success, *chain.action(repo, "deploy", "./deploy.sh 0 c", "unknown", cwd=cwd))
        self.assertDenied(agent.propose("git push"), WAIT, "./deploy.sh 0 c")
        repo.sh("git worktree remove ../linked")
        self.assertExit(repo.bw("reconcile", "--ask", stdin="no\nlooked\n"), 0)
        self.assertRepeats(agent, "./deploy.sh 0 a", "./deploy.sh 0 b")
        self.assertEqual(outcomes(repo), ["success", "success", "failed"])

    def test_a_newer_ledger_refuses_side_effects_and_is_left_alone(self):
        repo, agent = self.start()
        chain.append(repo.dir / STATE, FILLER, version=2)
        before = repo.read(LEDGER)
        self.assertDenied(agent.propose("git push"), "upgrade bw")
        self.assertPasses(agent.bash("./check.sh"))
        self.assertExit(repo.bw("repair", "--yes"), 0, "nothing to repair")
        self.assertEqual((repo.json("verify")["version"], repo.read(LEDGER)), (2, before))


class Contents(EffectStory):
    @under_caps
    def test_no_secret_is_stored(self):
        """Nothing is run: each line is proposed, and reported as done."""
        repo, agent = self.start(permissive(rules={"gh-write": "deny"}))
        repo.sh("git remote add private https://me:plum0@git.invalid/app.git")
        for line in ("git push private main", "git push https://me:plum1@git.invalid/other.git main",
                     "git -c remote.x.url=https://plum2@git.invalid/x push x main",
                     "git -c http.extraHeader='Authorization: Basic plum3' push origin main:a",
                     "API_TOKEN=plum4 ./deploy.sh 0 --password plum5 --token=plum6",
                     "curl -u me:plum7 -H 'Authorization: Bearer plum8' -d a https://a.invalid/?token=plum9",
                     "gh issue comment 1 -b ghp_plum" + "a" * 32,
                     "SECRET_KEY=plumA ./check.sh --password=plumB",
                     "twine upload -u me -p plumC --repository-url https://me:plumD@index.invalid/ a.whl",
                     "git push https://me:plumE@git.invalid/x $(echo main)"):
            if agent.propose(line).verdict != "deny":
                agent.succeed(stdout=line)
        self.assertEqual(len(actions(repo)), 8)
        self.assertEqual(repo.sh(f"grep -rahoE '.{{0,40}}plum.' {STATE} || true"), "")

    def test_unsafe_bytes_are_stored_as_text_and_never_printed_raw(self):
        repo, agent = self.start()
        repo.sh("git checkout -qb $'caf\\xe9' && mkdir $'\\e[31m\\xff' && git commit -q --allow-empty -m x")
        self.lose(agent, "git push origin HEAD")
        self.assertProbed(repo, "success")
        self.stall(agent, "cd $'\\e[31m\\xff' && ../deploy.sh '\x1b]0;title\x07\r\u009b\u202e' $'\\xfe'")
        agent.propose("git push origin a\0b")
        shown = [agent.propose("git push").reason, Agent(repo).greeting.notice]
        for args in (["status"], ["log"], ["reconcile"], ["reconcile", "--ask"], ["again", "\x1b[2J"],
                     ["reconcile", actions(repo)[1]["id"], "--outcome", "success", "--note", b"\x1b[2J\xff"],
                     ["log", "-n1"], ["again", actions(repo)[1]["id"]]):
            done = repo.bw(*args)
            shown.append(done.stdout + done.stderr)
        self.assertIn("]0;title", shown[0])
        for text in shown:
            self.assertNotRegex(text, "[\0-\x08\x0b-\x1f\x7f-\x9f\u202e\udc80-\udcff]")
        for line in (repo.dir / LEDGER).read_bytes().splitlines():
            json.loads(line.decode())
        self.assertExit(repo.bw("verify"), 0)

    def test_it_is_private_to_the_user(self):
        repo, agent = self.start()
        self.assertRuns(agent, "./deploy.sh")
        self.assertEqual([(repo.dir / path).stat().st_mode & 0o77 for path in (STATE, LEDGER)], [0, 0])
