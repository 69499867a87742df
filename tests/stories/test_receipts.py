"""review.require: a receipt for exactly what an action delivers."""
import re

from harness import Agent, Story, policy
from reviews import BLOCKER, lines, reviewed

KINDS = ["git-push", "gh-pr-create", "gh-pr-merge", "deploy"]
RULES = dict.fromkeys(KINDS, "allow")
REVIEWED = policy(rules=RULES, review={"require": KINDS})
TESTED = policy(rules=RULES, actions={"require": dict.fromkeys(KINDS, ["test"])})


def change(repo, name="a.c", **place):
    repo.sh(f"echo $RANDOM >> {name} && git add -A && git commit -qm {name}", **place)


class Receipts(Story):
    def follow(self, repo, answer, **place):
        """Does the review that a refusal asks for."""
        self.assertDenied(answer, "requires a review")
        return reviewed(repo, "--base", re.search(r"--base (\w+)", answer.reason)[1], **place)

    def test_nothing_is_blocked_unless_the_policy_asks(self):
        repo, agent = self.start()
        change(repo)
        reviewed(repo, findings=[BLOCKER])
        self.assertPasses(agent.bash("git push"))

    def test_staging_committing_and_rewording_keep_the_receipt(self):
        repo, agent = self.start(REVIEWED)
        repo.write("a.c", "a\n")
        reviewed(repo)
        repo.sh("git add -A && git commit -qm a && git commit -q --amend -m b && git gc -q --prune=now")
        repo.write("later.c", "not delivered\n")
        self.assertPasses(agent.bash("git push"))
        repo.commit()
        self.assertDenied(agent.propose("git push"), "no receipt")

    def test_a_line_that_commits_and_pushes_gets_a_two_step_form_that_works(self):
        repo, agent = self.start(REVIEWED)
        repo.write("a.c", "a\n")
        reviewed(repo)
        for line in ("git add -A && git commit -m a && git push", "git commit -am a; git push origin main",
                     "git pull --rebase && git push"):
            self.assertDenied(agent.propose(line), "two steps", "`git push")
        self.assertDenied(agent.propose('git push origin "$BRANCH"'), "spelled out")
        self.assertPasses(agent.bash("git add -A && git commit -m a"))
        self.assertPasses(agent.bash("git status && git push 2>&1 | tail -3"))
        self.assertEqual(repo.sh("git rev-parse origin/main"), repo.sh("git rev-parse HEAD"))

    def test_the_base_must_cover_all_that_the_remote_lacks(self):
        repo, agent = self.start(REVIEWED)
        change(repo, "a.c")
        change(repo, "b.c")
        reviewed(repo, "--base", "HEAD~")
        answer = agent.propose("git push")
        self.assertDenied(answer, "left out commits")
        self.assertEqual(self.follow(repo, answer)["fileCount"], 2)
        self.assertPasses(agent.bash("git push"))

    def test_reviews_chain(self):
        repo, agent = self.start(REVIEWED)
        for name in ("a.c", "b.c", "c.c"):
            repo.write(name, "x\n")
            reviewed(repo)
            repo.commit()
        self.assertPasses(agent.bash("git push"))

    def test_what_the_policy_ignores_is_reviewed_but_does_not_void_a_receipt(self):
        repo, agent = self.start({**REVIEWED, "evidence": {"ignore": ["*.md"]}})
        repo.write("a.c", "a\n")
        repo.write("README.md", "read me\n")
        self.assertExit(repo.bw("review", "diff", reviewed(repo)["id"]), 0, "+read me")
        change(repo, "README.md")
        self.assertPasses(agent.bash("git push"))

    def test_commits_that_change_nothing_to_review_are_no_dead_end(self):
        repo, agent = self.start({**REVIEWED, "evidence": {"ignore": ["docs"]}})
        change(repo, "docs/guide.md")
        self.assertPasses(agent.bash("git push"))
        repo.commit()
        repo.write("a.c", "a\n")
        reviewed(repo)
        repo.commit()
        self.assertPasses(agent.bash("git push"))

    def test_a_later_severe_finding_cancels_a_receipt_until_the_person_waives_it(self):
        repo, agent = self.start(REVIEWED)
        change(repo)
        reviewed(repo)
        second = reviewed(repo, "--risk", "high", findings=[BLOCKER])
        self.assertDenied(agent.propose("git push"), second["id"], "Correct the severe findings")
        repo.json("review", "waive", second["id"], "--note", "known")
        self.assertPasses(agent.bash("git push"))

    def test_the_receipt_is_for_the_corrected_content_and_goes_with_abandon(self):
        repo, agent = self.start(REVIEWED)
        repo.write("a.c", lines(10))
        repo.commit()
        review = reviewed(repo, findings=[BLOCKER])
        change(repo)
        agent.bash("./check.sh")
        repo.json("review", "finish", review["id"])
        self.assertDenied(agent.propose("git push origin HEAD~:main"), "no receipt")
        self.assertExit(repo.bw("check-command", "git push"), 0)
        repo.json("review", "abandon", review["id"])
        self.assertDenied(agent.propose("git push"), "no receipt")

    def test_abandoning_a_later_finding_does_not_bring_a_receipt_back(self):
        repo, agent = self.start(REVIEWED)
        change(repo)
        reviewed(repo)
        repo.json("review", "abandon", reviewed(repo, "--risk", "high", findings=[BLOCKER])["id"])
        self.assertDenied(agent.propose("git push"), "no receipt")
        reviewed(repo)
        self.assertDenied(agent.propose("git push"), "Correct the severe findings")
        repo.json("review", "waive", "--note", "It cannot overflow")
        self.assertPasses(agent.propose("git push"))

    def test_each_branch_and_tag_of_a_push_is_judged(self):
        repo, agent = self.start(REVIEWED)
        repo.sh("git tag old && git switch -qc side")
        change(repo, "side.c")
        repo.sh("git tag -am side unreviewed && git switch -q main")
        change(repo)
        repo.sh("git tag between")
        change(repo)
        reviewed(repo)
        self.each(["origin side", "--all", "origin main unreviewed", "origin main --tags", "--tags"],
                  lambda words: self.assertDenied(agent.propose(f"git push {words}"), "no receipt"))
        repo.sh("git tag -d unreviewed && git notes --ref bw add -m note")
        for words in ("origin main --tags", "origin refs/notes/bw", "origin --delete old"):
            self.assertPasses(agent.bash(f"git push {words}"))

    def test_the_advice_works_for_a_new_remote_and_in_a_shallow_clone(self):
        repo, agent = self.start(REVIEWED)
        # With whole stacks, the sanitizer can tell libgit2's own leak at a shallow history's end from ours.
        repo.env["ASAN_OPTIONS"] += ":fast_unwind_on_malloc=0"
        repo.sh("git init -q --bare ../new.git && git remote add new ../new.git")
        self.assertIsNone(self.follow(repo, agent.propose("git push new main"))["base"])
        self.assertPasses(agent.bash("git push new main"))
        change(repo)
        repo.sh("git push -q && git clone -q --depth 1 file://$HOME/remote.git ../shallow")
        agent = Agent(repo, "../shallow")
        change(repo, "b.c", cwd="../shallow")
        change(repo, "c.c", cwd="../shallow")
        self.assertEqual(self.follow(repo, agent.propose("git push"), cwd="../shallow")["fileCount"], 2)
        self.assertPasses(agent.bash("git push"))

    def test_a_pull_request_needs_what_its_target_lacks(self):
        repo, agent = self.start(REVIEWED)
        repo.program("gh", "exit 1")
        repo.sh("git switch -qc topic")
        change(repo)
        repo.sh("git push -qu origin topic")
        self.follow(repo, agent.propose("gh pr create --fill"))
        for line in ("gh pr create --fill", "gh pr merge --squash", "gh pr merge topic"):
            self.assertExit(repo.bw("check-command", line), 0)
        self.assertDenied(agent.propose("gh pr merge 7"), "without naming it")

    def test_any_other_action_delivers_the_files_as_they_are(self):
        repo, agent = self.start(REVIEWED)
        repo.write("a.c", "a\n")
        self.follow(repo, agent.propose("./deploy.sh"))
        self.assertDenied(agent.propose("echo b > a.c && ./deploy.sh"), "two steps")
        self.assertPasses(agent.bash("./deploy.sh"))

    def test_a_sha256_repository_refuses_with_the_cause(self):
        repo, agent = self.start(REVIEWED, init="--object-format=sha256")
        change(repo)
        self.assertDenied(agent.propose("git push"), "SHA-256")

    def test_required_checks_come_first_and_need_no_libgit2(self):
        repo, agent = self.start({**TESTED, "review": REVIEWED["review"]})
        change(repo)
        self.assertDenied(agent.propose("./check.sh && git push"), "test is missing")
        agent.bash("./check.sh")
        self.follow(repo, agent.propose("git push"))
        self.assertPasses(agent.bash("git push"))
        repo, agent = self.start(TESTED, init="--object-format=sha256")
        change(repo)
        self.assertDenied(agent.propose("git push"), "fresh checks")
        agent.bash("./check.sh")
        self.assertPasses(agent.bash("git push"))
