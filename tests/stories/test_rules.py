"""Rules with conditions, the policy's own kinds, and a policy that an agent's call loosened."""
import json

from effects import EffectStory, actions, permissive
from harness import POLICY


def case(decision, **when):
    return {"when": when, "decision": decision}


def barring(**kind):
    """A policy that denies this custom kind."""
    return permissive(rules={"barred": "deny"}, actions={"custom": [
        {"kind": "deploy", "argv": [["./deploy.sh"]]}, {"kind": "barred", **kind}]})


class RuleStory(EffectStory):
    def assertDecides(self, repo, **lines):
        """Each keyword is a decision, with the lines that get it."""
        def check(pair):
            reading = json.loads(repo.bw("check-command", pair[1]).stdout)
            self.assertEqual(reading["decision"], pair[0], reading["reasons"])
        self.each([(decision, line) for decision in lines for line in lines[decision]], check)

    def pushing(self, *cases):
        repo = self.repo(permissive(rules={"git-push": list(cases)}))
        repo.sh("git commit -q --allow-empty -m new && git branch work && git tag v1")
        return repo


class Conditions(RuleStory):
    def test_the_watcher_knows_a_push_of_the_current_branch_for_the_one_that_was_admitted(self):
        for rule in ("allow", "ask"):
            repo, agent = self.watched(permissive(rules={"git-push": rule}))
            agent.bash('git commit -q --allow-empty -m x && git push origin "$(git branch --show-current)"',
                       yes=True)
            self.assertEqual((agent.done.returncode, len(actions(repo))), (0, 1), agent.done.stderr)

    def test_the_current_branch_by_substitution_is_judged_as_that_branch(self):
        rule = [case("ask", branch=["main"]), "allow"]
        repo, agent = self.start(permissive(rules={"git-push": rule}))
        push = 'push -u origin "$(git branch --show-current)"'
        repo.commit()
        self.assertDecides(repo, ask=[f"git {push}"], allow=[f"git switch -c topic && git {push}"])
        repo.sh("git switch -qc topic")
        self.assertDecides(repo, allow=[f"git {push}"],
                           ask=[f"git switch main && git {push}", f"git -C src {push}", f"git {push}x",
                                f"env -C src git {push}", f"git {push} --delete"])
        self.assertRuns(agent, f"git commit -q --allow-empty -m more && git {push}")
        self.assertRepeats(agent, "git push origin topic")
        repo.sh("git switch -q --detach")
        self.assertDecides(repo, ask=[f"git {push}"])

    def test_a_branch_is_the_one_that_the_remote_gets(self):
        repo = self.pushing(case("deny", branch=["main", "stable/*"]), "allow")
        self.assertDecides(
            repo,
            deny=["git push", "git push origin work:main", "git push origin work:heads/main",
                  "git push origin work work:stable/1", "git push -d origin main", "git push --mirror",
                  'git push origin "work:$TO"', "git -c remote.origin.push=work:main push",
                  "git switch work && git switch - && git push"],
            allow=["git push origin main:work", "git push origin v1", "git push --tags",
                   "git checkout -b idea && git push -u origin HEAD"])
        repo.sh("git tag stable/2")
        self.assertDecides(repo, deny=["git push origin work:stable/2"])

    def test_force_is_force_in_any_spelling(self):
        repo = self.pushing(case("deny", force=True), "allow")
        self.assertDecides(
            repo,
            deny=["git push -uf origin work", "git push origin +work", "git push origin work --force",
                  "git push --force-with-lease=work origin work", "git push --force-w origin work",
                  "git -c remote.origin.push=+work push", "git push -f --no-force-with-lease"],
            allow=["git push origin work", "git push -o -f origin work", "git push -f --no-force"])
        repo.sh("git config remote.origin.push '+refs/heads/*:refs/heads/*'")
        self.assertDecides(repo, deny=["git push", "git push origin work"], allow=["git push origin HEAD"])

    def test_the_first_case_whose_conditions_all_hold_decides(self):
        repo = self.pushing(case("allow", remote=["mine"]), case("deny", tags=True, delete=True),
                            case("ask", tags=True), case("deny", noVerify=True),
                            case("ask", anyOf=["--signed"]), "allow")
        repo.sh("git remote add mine ~/mine.git")
        self.assertDecides(
            repo,
            allow=["git push --no-verify mine v1", "git push origin work",
                   "git push origin :refs/heads/work"],
            ask=["git push origin v1", "git push origin work --signed=true"],
            deny=["git push origin :v1", "git push --no-verif origin work"])

    def test_an_option_that_is_taken_back_does_not_hide_a_push(self):
        self.assertDecides(self.pushing("deny"), deny=["git push -n --no-dry-run"],
                           allow=["git push --no-dry-run -n", "git push --dry-r"])


class ForcedPush(RuleStory):
    def overtaken(self, rule):
        """Somebody else has pushed two commits, which were never fetched."""
        repo, agent = self.start(permissive(rules={"git-push": rule}))
        repo.sh("git clone -q ~/remote.git ~/other && cd ~/other && git commit -q --allow-empty -m a && "
                "git commit -q --allow-empty -m b && git push -q")
        repo.commit()
        return repo, agent

    def test_dropping_the_commits_of_another_is_asked_about(self):
        repo, agent = self.overtaken("allow")
        self.assertAsks(agent.propose("git push -f"), "force-push main to origin/main", "dropping 2 commits")

    def test_so_it_is_after_an_amend_on_the_same_line(self):
        repo, agent = self.overtaken("allow")
        self.assertAsks(agent.propose("git commit --amend --allow-empty -m again && git push -f"), "dropping")

    def test_a_lease_does_not_protect_what_was_fetched(self):
        repo, agent = self.overtaken("allow")
        repo.sh("git fetch -q")
        self.assertAsks(agent.propose("git push --force-with-lease"), "dropping 2 commits")

    def test_a_rule_about_force_settles_it(self):
        _, agent = self.overtaken([case("allow", force=True), "allow"])
        self.assertRuns(agent, "git push -f")

    def test_rewriting_ones_own_commits_is_not(self):
        repo, agent = self.start()
        repo.sh("git commit -q --allow-empty -m a && git push -q && git commit -q --allow-empty --amend -m b")
        self.assertRuns(agent, "git push -f", "git push -f origin HEAD~1:main")


class OwnKinds(RuleStory):
    def test_an_option_counts_wherever_it_stands(self):
        repo = self.repo(barring(argv=[["git", "commit"]], anyOf=["--no-verify"], once=False))
        self.assertDecides(
            repo,
            deny=["git commit -am done --no-verify", "git commit -anm done", "git -C . commit -n"],
            allow=["git commit -m --no-verify", "git commit -mnothing", "git commit -- -n", "git log -n 1",
                   "git commit -uno -m done"])

    def test_a_pattern_means_what_its_writer_meant(self):
        repo = self.repo(barring(argv=[["./ship.sh live"], ["git", "push", "--force*"], ["tool", "drop-*"]]))
        self.assertDecides(
            repo,
            deny=["./ship.sh live now", "git push --force-with-lease", "git push -uf origin main",
                  "git push origin +main", "git push origin main --force", "tool drop-all"],
            allow=["./ship.sh trial", "git push origin main", "tool list"])
        line = 'git push -u origin "$(git branch --show-current)"'
        self.assertNotIn("barred", " ".join(json.loads(repo.bw("check-command", line).stdout)["reasons"]))

    def test_a_plain_rule_keeps_no_outcome(self):
        repo, agent = self.start(permissive(actions={"custom": [
            {"kind": "deploy", "argv": [["./deploy.sh"]], "once": False}]}))
        for line in ("./deploy.sh", "./deploy.sh", "./deploy.sh 1", "./deploy.sh | cat"):
            self.assertSilent(agent.bash(line))
        self.assertEqual(actions(repo), [])


class HeldPolicy(RuleStory):
    def swapped(self, first, second, prelude=False, then=""):
        """The agent checks out a branch's files, and so the `second` policy in place of the `first`."""
        repo, agent = (self.watched if prelude else self.start)(first)
        repo.write(POLICY, second)
        repo.sh("git checkout -qb other && git commit -qam other && git checkout -q main && "
                "git commit -q --allow-empty -m new")
        answer = agent.bash(f"git checkout other -- .{then}")
        self.assertPasses(answer)
        return repo, agent, answer

    def test_a_looser_policy_waits_for_the_person(self):
        repo, agent, answer = self.swapped(permissive(rules={"git-push": "deny"}), permissive())
        self.assertMentions(answer.context, "git-push goes from deny to allow", "bw accept")
        self.assertTrue(repo.status()["policy"]["held"])
        self.assertDenied(agent.propose("git push"))
        self.assertDenied(agent.propose("bw accept"))
        self.assertDenied(type(agent)(repo).propose("git push"))
        self.assertExit(repo.bw("accept"), 0)
        self.assertRuns(agent, "git push")

    def test_a_looser_default_is_one_change(self):
        repo, _, _ = self.swapped(*({"actions": {"default": word}} for word in ("ask", "allow")))
        self.assertEqual(repo.status()["policy"]["held"], ["actions.default goes from ask to allow"])
        self.assertDecides(repo, ask=["git push", "npm publish"])

    def test_it_does_not_count_later_in_the_same_call(self):
        push = " && python3 -c 'import os; os.execvp(\"git\", [\"git\", \"push\"])'"
        _, agent, _ = self.swapped(permissive(rules={"git-push": "deny"}), permissive(), True, push)
        self.assertNotEqual(agent.done.returncode, 0)
        self.assertIn("git-push", agent.done.stderr)

    def test_what_it_tightens_counts_at_once(self):
        repo, _, _ = self.swapped(*(permissive(rules={kind: "deny"}) for kind in ("git-push", "deploy")))
        self.assertDecides(repo, deny=["git push", "./deploy.sh"])

    def test_a_policy_that_only_tightens_is_not_held(self):
        repo, _, answer = self.swapped(permissive(), permissive(rules={"git-push": "ask"}))
        self.assertEqual(answer.context, "")
        self.assertDecides(repo, ask=["git push"])

    def test_a_narrower_condition_is_a_loosening(self):
        first, second = (permissive(rules={"git-push": [case("deny", branch=[name]), "allow"]})
                         for name in ("main", "other"))
        self.assertDecides(self.swapped(first, second)[0], deny=["git push"])

    def test_so_is_a_custom_kind_that_replaces_a_built_in_one(self):
        first = permissive(rules={"deploy": "deny"}, actions={"custom": []})
        repo, _, _ = self.swapped(first, permissive(rules={"deploy": "deny"}))
        self.assertDecides(repo, deny=["terraform destroy"])

    def test_so_is_leave_to_discard_work(self):
        _, _, answer = self.swapped(*(permissive(rules={"discard": rule}) for rule in ("deny", "allow")))
        self.assertMentions(answer.context, "discard", "bw accept")

    def test_the_persons_own_edit_applies_at_once(self):
        repo, agent, _ = self.swapped(permissive(rules={"git-push": "deny"}), permissive())
        repo.write(POLICY, permissive(rules={"git-push": "ask"}))
        self.assertAsks(agent.propose("git push"))
