"""log, verify and repair."""
from harness import LEDGER, Agent, Story, under_caps
from terminal import Terminal


class LedgerStory(Story):
    def busy(self):
        repo, agent = self.start()
        agent.bash("./check.sh")
        agent.bash("./deploy.sh")
        agent.bash("./deploy.sh")
        agent.write("src/app.txt", "broken\n")
        agent.bash("./check.sh")
        agent.bash("./check.sh | tail")
        agent.stop()
        return repo, agent

    def damaged(self):
        """The record of a side effect is torn."""
        repo, _ = self.busy()
        lines = repo.read(LEDGER).splitlines(keepends=True)
        torn = repo.records("action.begun")[0]["seq"]
        lines[torn - 1] = lines[torn - 1][:60] + "\n"
        repo.write(LEDGER, "".join(lines))
        return repo, torn


class Log(LedgerStory):
    def test_each_record_is_one_line_that_a_person_can_read(self):
        repo, agent = self.busy()
        done = repo.bw("log", "--limit", "all", "--bookkeeping")
        self.assertExit(done, 0, agent.id[:8], "test passed: ./check.sh", "test failed (exit 1)",
                        "test did not count", "deploy: ./deploy.sh", "success", "sent back for test", "deny")
        self.assertEqual(len(done.stdout.splitlines()), len(repo.records()))

    def test_the_limit(self):
        repo = self.repo()
        for _ in range(22):
            repo.bw("run", "--kind", "test", "true")
        records = repo.records()
        for args, expected in (([], records[-20:]), (["--limit", "3"], records[-3:]), (["-n0"], []),
                               (["--limit=all"], records)):
            with self.subTest(args):
                self.assertEqual(repo.json("log", *args), expected)
        for bad in ("-1", "", "3x", "9" * 30):
            with self.subTest(bad):
                self.assertExit(repo.bw("log", "--limit", bad), 1, "whole number")

    @under_caps
    def test_the_filters(self):
        repo, _ = self.busy()
        other = Agent(repo)
        records = repo.records()
        middle = records[3]["at"]
        for args, expected in (
            (["--session", other.id[:8]], [r for r in records if r["data"].get("session") == other.id]),
            (["--type", "action"], [r for r in records if r["type"].startswith("action.")]),
            (["--type", "evidence.recorded"], repo.records("evidence.recorded")),
            (["--since", middle], [r for r in records if r["at"] >= middle]),
            (["--until", middle], [r for r in records if r["at"] < middle]),
            (["--since", "1h"], records),
            (["--until", "1h"], []),
            (["--until", "1970-01-01"], []),
        ):
            with self.subTest(args):
                self.assertEqual(repo.json("log", "--limit", "all", *args), expected)
        self.assertExit(repo.bw("log", "--since", "01/02/2026"), 1, "2026-01-31")

    def test_it_reads_around_damage(self):
        repo, torn = self.damaged()
        numbers = [record["seq"] for record in repo.json("log", "--limit", "all")]
        self.assertEqual(sorted(numbers + [torn]), list(range(1, len(repo.read(LEDGER).splitlines()) + 1)))


class Repair(LedgerStory):
    def test_an_intact_ledger(self):
        repo, _ = self.busy()
        records = repo.records()
        self.assertEqual(repo.bw("verify").stdout,
                         f"Ledger OK: {len(records)} entries, head {records[-1]['hash']}, ledger v1\n")
        self.assertExit(repo.bw("repair", "--yes"), 0, "nothing to repair")
        self.assertEqual(repo.records(), records)

    def test_damage_is_named_with_the_way_out(self):
        repo, torn = self.damaged()
        self.assertExit(repo.bw("verify"), 2, "Ledger BROKEN: ", f"line {torn}", "bw repair")
        self.assertEqual(repo.json("verify")["line"], torn)

    def test_nothing_changes_without_a_yes(self):
        repo, _ = self.damaged()
        before = repo.read(LEDGER)
        self.assertExit(repo.bw("repair", stdin="yes\n"), 2, "Nothing was changed", "--yes")
        self.assertExit(Terminal(repo, "repair").answer("Repair it?", "\n").finish(), 2)
        self.assertEqual(repo.read(LEDGER), before)

    def test_a_yes_repairs_and_keeps_the_damaged_file(self):
        repo, _ = self.damaged()
        before = repo.read(LEDGER)
        done = repo.bw("repair", "--yes")
        self.assertExit(done, 0, "Unreadable or missing:             1", "will not refuse its repeat")
        self.assertEqual(repo.read(done.stdout.split("kept as ")[1].strip()), before)
        self.assertExit(repo.bw("verify"), 0)

    def test_a_person_confirms_on_a_terminal(self):
        repo, _ = self.damaged()
        self.assertExit(Terminal(repo, "repair").answer("Repair it?", "y\n").finish(), 0, "Repaired.")
        self.assertExit(repo.bw("verify"), 0)
