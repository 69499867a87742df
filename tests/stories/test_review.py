"""A review from start to receipt: risk, freezing, findings, the correction and each way out."""
import json
import re

from harness import POLICY, STATE, Agent, Story, policy
from reviews import BLOCKER, lines, reviewed
from terminal import Terminal

ALL = ["risk", "resilience", "readability", "reliability"]


class Risk(Story):
    def rate(self, repo, files, *options):
        for path, content in files.items():
            repo.write(path, content)
        review = repo.json("review", "start", *options)
        repo.sh("git reset -q --hard && git clean -qfd")
        return review

    def test_paths_decide_the_tier_and_the_lenses(self):
        repo = self.repo(policy(review={"highRisk": ["billing", "**/*.sql"]}))
        for risk, lenses, paths in [
            ("high", ALL, "src/Auth.c a/get_token.c self-update.sh docs/security.md x/data-loss.c "
                          "privilege/escalation.c billing/a.c a.sql db/a.sql"),
            ("low", [], "README docs/a.txt a/b.md LICENSE.txt"),
            ("medium", ["resilience"], "deploy/a.yml db/migrations/test.c"),
            ("medium", ["reliability"], "tests/a.c a.spec.ts api/a.c"),
            ("medium", ["readability"], "author.c tokenizer.c ops.c AGENTS.md a/CLAUDE.md .github/a.md "
                                        "a/.claude/agents/b.md docs/conf.py requirements.txt"),
        ]:
            for path in paths.split():
                with self.subTest(path):
                    review = self.rate(repo, {path: "x\n"})
                    self.assertEqual(review["risk"], risk)
                    self.assertCountEqual(review["lenses"], lenses)

    def test_size_decides_the_tier_and_the_budget(self):
        repo = self.repo()
        for files, expected in [
            ({"a.c": lines(1)}, ("medium", 1, 2)),
            ({"a.c": lines(7)}, ("medium", 7, 4)),
            ({"a.c": lines(400)}, ("medium", 400, 200)),
            ({"a.c": lines(399), "src/app.txt": "new\n"}, ("high", 401, 200)),
            ({"a.c": lines(6), "x/testdata/golden/a": lines(500)}, ("medium", 6, 3)),
            ({"docs/a.md": b"\0" + lines(500).encode()}, ("medium", 0, 2)),
            ({".gitattributes": "* -diff\n", "a.c": lines(500)}, ("high", 501, 200)),
        ]:
            with self.subTest(list(files)):
                review = self.rate(repo, files)
                self.assertEqual((review["risk"], review["lines"], review["budget"]), expected)

    def test_a_mode_change_is_not_prose_and_a_rename_keeps_its_risk(self):
        repo = self.repo()
        repo.write("auth.c", lines(20))
        repo.commit()
        repo.sh("chmod +x docs/guide.md")
        self.assertEqual(self.rate(repo, {})["risk"], "medium")
        repo.sh("mv auth.c plain.c")
        self.assertEqual(self.rate(repo, {})["risk"], "high")

    def test_the_tier_can_be_raised_but_not_lowered(self):
        repo = self.repo()
        self.assertEqual(self.rate(repo, {"auth.c": "x\n"}, "--risk", "low")["risk"], "high")
        raised = self.rate(repo, {"a.md": "x\n"}, "--risk", "High")
        self.assertCountEqual(raised["lenses"], ALL)
        self.assertEqual(self.rate(repo, {"a.md": "x\n"})["id"], raised["id"])
        self.assertExit(repo.bw("review", "start", "--risk", "huge"), 2, "low, medium or high")


class Candidate(Story):
    def paths(self, repo, *options):
        return [file["path"] for file in repo.json("review", "start", *options)["files"]]

    def test_the_base(self):
        repo = self.repo()
        self.assertExit(repo.bw("review", "start"), 2, "nothing to review", "--base")
        repo.sh("git switch -qc other && echo o > o.c && git add -A && git commit -qm o")
        repo.sh("git switch -q main")
        repo.write("a.c", "a\n")
        repo.commit()
        self.assertEqual(self.paths(repo), ["a.c"])
        repo.write("b.c", "b\n")
        self.assertEqual(self.paths(repo), ["b.c"])
        self.assertEqual(self.paths(repo, "--base", "other"), ["a.c", "b.c"])
        self.assertIn("check.sh", self.paths(repo, "--base", "none"))
        self.assertExit(repo.bw("review", "start", "--base", "nope"), 2, "nope")

    def test_it_lists_only_evidence_for_its_own_tree(self):
        repo, agent = self.start()
        agent.write("a.c", "a\n")
        agent.bash("./check.sh")
        self.assertEqual([each["kind"] for each in repo.json("review", "start")["evidence"]], ["test"])
        agent.write("a.c", "b\n")
        self.assertEqual(repo.json("review", "start")["evidence"], [])

    def test_edits_amend_gc_and_pruning_move_neither_the_diff_nor_the_measure(self):
        for packed in ("true", "git add -A && git commit -qm a && git gc -q"):
            repo = self.repo(policy(completion={"require": []}))
            repo.write("src/a.c", lines(20))
            repo.sh(packed)
            review = reviewed(repo, findings=[BLOCKER])
            diff = repo.bw("review", "diff", review["id"]).stdout
            self.assertMentions(diff, "+line 19")
            repo.write("src/a.c", lines(17))
            repo.sh("git add -A && git commit -q --amend -m b && git reflog expire --expire=now --all && "
                    "git gc -q --prune=now")
            repo.sh("find . -type f -exec touch -t 202001010000 {} + && rm -f pruned", cwd=STATE)
            Agent(repo)
            self.assertEqual(repo.bw("review", "diff", review["id"]).stdout, diff)
            done = repo.json("review", "finish", review["id"])
            self.assertEqual((done["state"], done["correction"]), ("approved", 3))

    def test_starting_leaves_the_index_and_the_objects_alone(self):
        repo = self.repo()
        repo.write("a.c", "a\n")
        look = "git ls-files -s; git count-objects; git for-each-ref"
        before = repo.sh(look)
        self.assertExit(repo.bw("review", "start"), 0, "medium", "a.c", "readability (pending)")
        self.assertEqual(repo.sh(look), before)

    def test_an_invalid_policy_cannot_rate_it(self):
        repo = self.repo()
        repo.write(POLICY, "{")
        self.assertExit(repo.bw("review", "start"), 2, "line 1")


class Findings(Story):
    def setUp(self):
        self.here = self.repo()
        self.here.write("a.c", lines(10))
        self.review = self.here.json("review", "start")["id"]

    def lens(self, text, *options):
        return self.here.bw("review", "lens", self.review, "readability", *options, stdin=text)

    def test_the_example_that_it_gives_is_a_finding_that_it_takes(self):
        self.here.sh(self.here.bw("review", "show").stdout.split("as in `")[1].split("`")[0])
        self.assertExit(self.here.bw("review", "finish"), 0, "warning", "if a finding needs one")

    def test_only_severe_findings_that_the_candidate_caused_ask_for_more(self):
        for change, state in [
            ({}, "correction_required"),
            ({"severity": "CRITICAL", "causal_disposition": "behavior_activated"}, "correction_required"),
            ({"severity": "warning"}, "approved"),
            ({"causal_disposition": "pre-existing"}, "approved"),
            ({"causal_disposition": "unknown"}, "escalated"),
            ({"evidence_class": "insufficient"}, "escalated"),
        ]:
            with self.subTest(change):
                self.here.write("a.c", lines(10, str(change)))
                review = reviewed(self.here, findings=[{**BLOCKER, **change}])
                self.assertEqual((review["state"], bool(review["receipt"])), (state, state == "approved"))
                self.here.json("review", "abandon", review["id"])

    def test_bad_findings_are_named_and_do_not_use_up_the_lens(self):
        for text, words in {
            "": "JSON array", "{}": "JSON array", "```json\n[]\n```": "line 1", "[\n{]": "line 2",
            "[1]": "finding 1", '[{"severity":"warning"},{"severity":"bad"}]': "finding 2",
            '[{"severity":"blocker"}]': "causal_disposition", '[{"severity":"warning","a":"\\u0000"}]': "NUL",
            "[" + " " * 2_000_000 + "]": "256 KiB",
        }.items():
            with self.subTest(text[:40]):
                self.assertExit(self.lens(text), 2, words)
        self.assertExit(self.lens("", "--file", "missing"), 2, "missing")
        self.assertExit(self.lens("", "--file", "src"), 2, "directory")
        self.assertExit(self.here.bw("review", "lens", self.review, "risk", stdin="[]"), 2, "readability")
        self.assertExit(self.here.bw("review", "finish", self.review), 2, "still waits for: readability")
        self.assertExit(self.lens("[]"), 0, "bw review finish")
        self.assertExit(self.lens("[]"), 2, "runs once")

    def test_a_saved_file_with_keys_of_its_own(self):
        finding = {**BLOCKER, "confidence": 0.1, "proof_refs": ["a.c:3"], "note": "\x1b[2J\u202e"}
        text = json.dumps({"findings": [finding]}, indent=1)
        self.here.write("../f.json", "\ufeff" + text.replace("\n", "\r\n"))
        self.assertExit(self.lens("", "--file", "../f.json"), 0, "src/a.c:3", "It overflows.", "proof_refs")
        self.assertEqual(self.here.json("review", "show", self.review[4:8])["findings"],
                         [{**finding, "lens": "readability", "severe": True}])
        screen = Terminal(self.here, "review", "show", self.review).finish().stdout
        self.assertNotRegex(re.sub("\x1b\\[\\d+m", "", screen), "[\x1b\u202e]")
        self.assertExit(self.here.bw("verify"), 0)

    def test_it_does_not_wait_for_a_terminal(self):
        without_input = Terminal(self.here, "review", "lens", self.review, "readability").finish()
        self.assertExit(without_input, 1, "--file")


class WaysOut(Story):
    def setUp(self):
        self.here, self.agent = self.start()
        self.here.write("a.c", lines(10))
        self.review = reviewed(self.here, findings=[BLOCKER])

    def step(self, verb, *options, **place):
        return self.here.bw("review", verb, self.review["id"], *options, **place)

    def test_one_correction_within_the_budget_and_with_fresh_checks(self):
        self.assertExit(self.step("finish"), 2, "nothing has changed", "at most 5")
        self.here.write("a.c", lines(15))
        self.assertExit(self.step("finish"), 2, "fresh", "test is missing")
        self.agent.bash("./check.sh")
        self.assertExit(self.step("finish"), 0, "approved", "5 of 5 lines")
        receipt = self.here.status()["tree"]
        self.here.write("a.c", lines(14))
        self.assertEqual(self.here.json("review", "finish", self.review["id"])["receipt"], receipt)

    def test_a_correction_that_is_too_large_can_be_cut(self):
        self.here.write("a.c", lines(16))
        self.assertExit(self.step("finish"), 0, "escalated", "cut it to 5", "abandon", "waive")
        self.here.write("a.c", lines(11))
        self.agent.bash("./check.sh")
        self.assertExit(self.step("finish"), 0, "approved")

    def test_a_file_too_large_for_a_snapshot_is_not_free(self):
        self.here.write("a.c", lines(10) + lines(50, "x" * 100_000))
        self.assertExit(self.step("finish"), 2, "cannot be measured in a.c", "git add")
        self.assertEqual(self.here.json("review", "start")["risk"], "high")
        self.here.sh("git add a.c")
        self.assertExit(self.step("finish"), 0, "escalated", "50 of 5 lines")

    def test_abandoning_lets_a_new_review_start_but_not_approve_past_a_finding(self):
        self.assertEqual(self.here.json("review", "start")["id"], self.review["id"])
        self.assertExit(self.step("abandon"), 0, "abandoned")
        self.assertExit(self.step("abandon"), 0, "abandoned")
        self.assertExit(self.step("finish"), 2, "bw review start")
        self.assertExit(self.step("waive", "--note", "x"), 2, "bw review start")
        self.assertEqual(reviewed(self.here)["state"], "correction_required")
        self.assertEqual([each["state"] for each in self.here.json("review", "list")["reviews"]],
                         ["correction_required", "abandoned"])

    def test_abandoning_hides_neither_a_finding_nor_a_raised_tier(self):
        self.step("abandon")
        self.assertExit(self.here.bw("review", "start"), 0, f"Found in {self.review['id']}", "It overflows.")
        self.here.json("review", "abandon", self.here.json("review", "start", "--risk", "high")["id"])
        self.assertEqual(self.here.json("review", "start")["risk"], "high")

    def test_undoing_the_correction_does_not_bring_its_approval_back(self):
        self.here.write("a.c", lines(11))
        self.agent.bash("./check.sh")
        self.assertExit(self.step("finish"), 0, "approved")
        self.here.write("a.c", lines(10))
        self.assertEqual(self.here.json("review", "start")["state"], "reviewing")

    def test_only_the_person_waives_and_says_why(self):
        self.assertDenied(self.agent.propose(f"bw review waive {self.review['id']} --note fine"))
        self.assertExit(self.step("waive"), 2, "--note")
        self.assertExit(self.step("waive", "--note", " "), 2, "empty")
        self.here.write("a.c", lines(40))
        self.assertExit(self.step("waive", "--note", "read it myself"), 0, "waived", "read it myself")
        self.assertEqual(self.here.json("review", "show", self.review["id"])["receipt"],
                         self.here.status()["tree"])

    def test_another_worktree_is_not_the_correction(self):
        self.here.sh("git worktree add -q ../side")
        self.assertExit(self.step("finish", cwd="../side"), 2, "main worktree", "abandon")
        self.assertExit(self.step("waive", "--note", "x", cwd="../side"), 2, "main worktree")
        self.assertExit(self.step("diff", cwd="../side"), 0, "+line 9")

    def test_an_unknown_id(self):
        self.each(["zz", "", "../x"],
                  lambda id: self.assertExit(self.here.bw("review", "show", id), 2, "bw review list"))
