"""actions.require: fresh evidence for exactly what an action delivers."""
from effects import EffectStory, permissive

UNPROVED = "requires fresh checks"


class Delivery(EffectStory):
    def setUp(self):
        self.app, self.agent = self.start(permissive(actions={"require": {"git-push": ["test"],
                                                                          "deploy": ["test"]}}))

    def test_a_push_needs_a_pass_on_its_commit(self):
        self.app.commit()
        self.agent.write("src/app.txt", "ok, edited\n")
        self.assertPasses(self.agent.bash("./check.sh"))
        self.assertDenied(self.agent.propose("git push"), UNPROVED, "exactly that commit", "src/app.txt")
        self.app.commit()
        self.agent.write("src/app.txt", "broken, but not committed\n")
        self.assertRuns(self.agent, "git push")

    def test_every_branch_that_it_pushes_is_judged(self):
        self.agent.bash("./check.sh")
        self.app.sh("git checkout -qb topic && echo broken > src/app.txt && git commit -qam x && "
                    "git tag v1 && git checkout -q main")
        for line in ("git push origin topic", "git push origin main topic", "git push --all",
                     "git push origin v1", "git push origin v1 main:a topic"):
            self.assertDenied(self.agent.propose(line), UNPROVED)
        self.assertRuns(self.agent, "git push origin main:copy")

    def test_a_named_tag_is_judged_beside_a_proved_branch(self):
        self.app.sh("echo broken > src/app.txt && git commit -qam x && git tag -am one v1 && "
                    "git reset -q --hard HEAD~1")
        self.agent.bash("./check.sh")
        self.assertDenied(self.agent.propose("git push origin main v1"), UNPROVED)
        self.assertDenied(self.agent.propose("git push origin main --tags"), UNPROVED)

    def test_an_old_tag_in_the_branchs_history_is_not_judged(self):
        self.app.sh("git tag -am one v1 && echo ok again > src/app.txt && git commit -qam x")
        self.agent.bash("./check.sh")
        self.assertRuns(self.agent, "git push origin v1 main", "git push --follow-tags origin main:copy")

    def test_what_delivers_nothing_needs_no_proof(self):
        self.app.sh("git push -q origin main:topic")
        self.assertRuns(self.agent, "git push origin :topic", "git push")
        self.assertDenied(self.agent.propose("git push orign"), UNPROVED)

    def test_a_line_that_makes_what_it_delivers_takes_two_steps(self):
        self.agent.bash("./check.sh")
        for line in ("git commit -am x && git push", "echo x > src/app.txt && ./deploy.sh",
                     'git push origin "$BRANCH"'):
            self.assertDenied(self.agent.propose(line), "two steps")

    def test_another_kind_is_judged_by_the_files_as_they_are(self):
        self.assertDenied(self.agent.propose("./deploy.sh"), UNPROVED)
        self.agent.bash("./check.sh")
        self.agent.write("src/app.txt", "broken\n")
        self.assertDenied(self.agent.propose("./deploy.sh"), UNPROVED, "src/app.txt")
        self.agent.write("src/app.txt", "ok\n")
        self.assertRuns(self.agent, "./deploy.sh")
