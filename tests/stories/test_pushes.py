"""Which pushes are the same, and whether one has landed. git itself is the judge."""
from effects import REPEAT, WAIT, EffectStory, actions, outcomes, permissive
from harness import Agent

FORK = "git init -q --bare ~/fork.git && git remote add fork ~/fork.git"
COLLEAGUE = ("rm -rf ~/theirs && git clone -q ~/remote.git ~/theirs && cd ~/theirs && "
             "git commit -q --allow-empty -m theirs && git push -q")


def remote_refs(repo):
    listing = repo.sh("for r in ~/*.git; do git -C $r for-each-ref --format=\"$r %(refname) %(objectname)\"; "
                      "done")
    return {(url, ref): sha for url, ref, sha in map(str.split, listing.splitlines())}


class Target(EffectStory):
    def test_the_recorded_target_is_what_git_changes(self):
        def check(case):
            setup, line = case
            repo, agent = self.start()
            repo.sh(f"git branch old && git tag v0 && git push -q origin old v0 && {FORK} && "
                    f"git commit -q --allow-empty -m new && {setup}")
            before = remote_refs(repo)
            self.lose(agent, line)
            after, expect = remote_refs(repo), actions(repo)[0]["expect"]
            said = {(url, ref["ref"]): ref["sha"] for url in expect["urls"] for ref in expect["refs"]}
            changed = {key: after.get(key) for key in {*before, *after} if before.get(key) != after.get(key)}
            self.assertTrue(changed)
            self.assertEqual({key: sha for key, sha in said.items() if before.get(key) != sha}, changed)
            self.assertDenied(agent.propose(line), REPEAT)
        upstream = "git config push.default upstream && git checkout -qb mine && git branch -qu origin/old"
        mapping = "git config remote.origin.push 'refs/heads/*:refs/heads/qa/*'"
        self.each([
            (":", "git push"),
            ("git -C ~/remote.git config receive.advertisePushOptions true",
             "git push -o ci.skip origin main"),
            (":", "git push --repo=fork"),
            ("git branch fix/auth", "git push origin fix/auth:fix/auth"),
            (":", "git push origin HEAD~1:refs/heads/before main:other"),
            ("git tag -am one v1", "git push origin tag v1"),
            ("git tag v1", "git push origin v1:v2"),
            ("git tag v1 && git tag v2", "git push --tags"),
            ("git tag -am one v1 && git tag light", "git push --follow-tags"),
            ("git branch one && git branch two", "git push --all"),
            (":", "git push origin 'refs/heads/*:refs/heads/copy/*'"),
            (":", "git push origin --delete old v0"),
            (":", "git push origin :tags/v0"),
            ("git branch -f old && git branch only-here", "git push origin :"),
            ("git branch -f old && git config push.default matching", "git push"),
            ("git config remote.pushDefault fork", "git push"),
            ("git config remote.pushDefault origin && git config branch.main.pushRemote fork", "git push"),
            (":", "git -c remote.pushDefault=fork push"),
            ("git config remote.origin.pushurl ~/fork.git", "git push"),
            ("git remote set-url --add origin ~/fork.git", "git push"),
            ("git config url.$HOME/fork.git.pushInsteadOf ~/remote.git", "git push"),
            (upstream, "git push"),
            (upstream, "git push origin mine"),
            (upstream, "git push origin HEAD"),
            (upstream, "git push origin +mine"),
            (upstream, 'git push origin "$(git branch --show-current)"'),
            ("git checkout -qb mine", "git push -u origin $(git rev-parse --abbrev-ref HEAD)"),
            (mapping, "git push origin main"),
            (mapping, "git push origin HEAD"),
            ("git config alias.ship 'push fork'", "git ship main"),
        ], check)

    def test_repositories_with_sha_256(self):
        repo, agent = self.start(init="--object-format=sha256")
        repo.commit()
        self.lose(agent, "git push")
        self.assertRepeats(agent, "git push origin main")


class Sameness(EffectStory):
    def test_other_words_sessions_and_worktrees_make_no_other_push(self):
        repo, agent = self.start()
        sha = repo.commit()
        repo.sh("git remote add twin file://$HOME/remote.git/ && git worktree add -q --detach ../linked")
        self.assertRuns(agent, "git push")
        self.assertRepeats(agent, "git push -q", "git push origin main", "git push -u origin HEAD",
                           "git push -f origin +main:refs/heads/main", f"git push origin {sha}:main",
                           "git push twin main", "git push ../remote main", "git -C src push",
                           "cd docs && env A=1 git push 2>&1 | tail -3", "sh -c 'git push'")
        self.assertRepeats(Agent(repo, "../linked"), "git push origin HEAD:main", "git -C '../café app' push")

    def test_urls_of_one_server(self):
        """Nothing is run or probed: the host's word is all that the gate gets."""
        repo, agent = self.start()
        self.assertPasses(agent.propose("git push git@git.invalid:acme/app.git main"))
        agent.succeed()
        self.assertRepeats(agent, "git push https://me:pw@GIT.invalid/acme/app/ main",
                           "git push ssh://git@git.invalid:22/acme/app main")
        self.assertNew(repo, "git push git@git.invalid:acme/other.git main")

    def test_another_ref_remote_or_commit_is_another_push(self):
        repo, agent = self.start()
        repo.sh(f"{FORK} && git tag v1")
        repo.commit()
        self.assertRuns(agent, "git push", "git push fork", "git push origin v1",
                        "git checkout -qb topic && git push -u origin topic", "git push origin main main:two")
        self.assertRepeats(agent, "git push", "git push --tags origin", "git push origin topic main v1")
        repo.commit()
        self.assertRuns(agent, "git push")

    def test_twice_within_a_line(self):
        repo, agent = self.start()
        self.assertDenied(agent.propose("git push && git push origin main"), "Run it once")
        self.assertRuns(agent, "git push && git commit -q --allow-empty -m next && git push")

    def test_forcing_a_then_b_then_a_is_no_repeat(self):
        repo, agent = self.start()
        a, b = (f"git push -f origin {repo.commit()}:refs/heads/main" for _ in "ab")
        self.assertRuns(agent, a, b, a)
        self.assertRepeats(agent, a)

    def test_a_rewind_that_was_rejected_may_be_forced(self):
        repo, agent = self.start()
        repo.commit()
        self.assertRuns(agent, "git push")
        repo.sh("git reset -q --hard HEAD~")
        self.assertPasses(agent.bash("git push"))
        self.assertProbed(repo, "failed")
        self.assertRuns(agent, "git push --force-with-lease")

    def test_a_permit_is_for_its_own_push_alone(self):
        repo, agent = self.start()
        a, b = (f"git push -f origin {repo.commit()}:refs/heads/main" for _ in "ab")
        self.assertRuns(agent, a, b)
        self.assertExit(repo.bw("again", actions(repo)[0]["id"]), 0)
        self.assertRepeats(agent, b)

    def test_deleting_and_pushing_again(self):
        repo, agent = self.start()
        self.assertRuns(agent, "git push origin main:topic", "git push origin :refs/heads/topic")
        self.assertRepeats(agent, "git push -d origin topic", "git push origin :topic")
        self.assertRuns(agent, "git push origin main:topic", "git push origin --delete topic")
        self.assertRepeats(agent, "git push origin :refs/heads/topic")

    def test_a_push_that_only_prunes_is_new(self):
        def check(line):
            repo, agent = self.start()
            repo.sh("git init -q --bare ~/copy.git && git branch topic")
            self.assertRuns(agent, line)
            self.assertRepeats(agent, line)
            repo.sh("git branch -D topic")
            self.assertRuns(agent, line)
        self.each(["git push --mirror ../copy.git", "git push --prune --all ../copy.git"], check)

    def test_hundreds_of_tags(self):
        repo, agent = self.start()
        repo.sh("for i in $(seq 300); do echo create refs/tags/t$i HEAD; done | git update-ref --stdin")
        self.lose(agent, "git push --tags")
        self.assertRepeats(agent, "git push --tags")
        repo.sh("git tag zz")
        self.assertRuns(agent, "git push --tags")

    def test_a_commit_on_the_line_is_bound_afterwards(self):
        repo, agent = self.start()
        line = "git add -A && git commit -qm y && git push"
        self.assertRuns(agent, "git push")
        self.assertPasses(agent.bash(line))  # nothing to commit
        for number in range(2):
            agent.write("new.txt", str(number))
            self.assertRuns(agent, line)
            self.assertRepeats(agent, "git push")

    def test_a_target_that_cannot_be_known_is_asked_about(self):
        _, agent = self.start()
        self.assertDenied(agent.propose("for r in a b; do git push origin main; done"), "loop")
        self.assertAsks(agent.propose('git push origin "$BRANCH"'), "cannot tell whether this is a repeat")

    def test_a_push_in_another_repository_is_recorded_there(self):
        repo, agent = self.start()
        other = self.repo(permissive())
        self.assertPasses(agent.bash(f"git -C '{other.dir}' push"))
        self.assertEqual((outcomes(repo), outcomes(other)), ([], ["success"]))
        self.assertRepeats(Agent(other), "git push")


class Landing(EffectStory):
    def test_a_colleague_has_pushed_on_top(self):
        repo, agent = self.start()
        repo.commit()
        self.lose(agent, "git push")
        repo.sh(COLLEAGUE)
        before = repo.sh("git count-objects -v; git for-each-ref; ls .git ~/tmp")
        self.assertProbed(repo, "success")
        self.assertEqual(repo.sh("git count-objects -v; git for-each-ref; ls .git ~/tmp"), before)

    def test_a_colleague_was_first(self):
        def check(line):
            repo, agent = self.start()
            repo.sh(COLLEAGUE)
            agent.write("mine.txt", "mine")
            repo.commit()
            self.assertPasses(agent.bash(line))
            self.assertRuns(agent, "git pull -q --rebase && git push")
            self.assertEqual(outcomes(repo), ["failed", "success"])
        self.each(["git push", "git push 2>&1 | tail -5", "git push; echo done", "git push || true"], check)

    def test_a_descendant_does_not_prove_a_push_that_rewinds(self):
        repo, agent = self.start()
        repo.commit()
        repo.sh("git push -q && git reset -q --hard HEAD~1")
        self.stall(agent, "git push --force-with-lease")
        self.assertProbed(repo, "failed")
        self.stall(agent, "git push -f ../remote.git main")
        self.assertProbed(repo, "unknown", saying="may have been so before")

    def test_a_branch_whose_name_is_masked_is_not_taken_for_missing(self):
        repo, agent = self.start()
        self.lose(agent, "git push origin main:key=1")
        self.assertProbed(repo, "unknown")

    def test_a_typo_needs_no_person(self):
        repo, agent = self.start()
        for line in ("git push orign main", "git push origin mian", "git push nowhere &", "git -C gone push",
                     "git commit -q --allow-empty -m x && git push orign"):
            self.assertPasses(agent.bash(line))
            self.assertEqual(outcomes(repo)[-1], "failed", line)
        self.assertRuns(agent, "git push")

    def test_text_that_names_a_push_is_no_push(self):
        repo, agent = self.start()
        self.assertPasses(agent.bash("cat > notes <<EOF\ngit push\nEOF\ngit push --dry-run"))
        self.assertEqual(actions(repo), [])

    def test_a_remote_that_cannot_be_reached_settles_nothing_until_it_is_back(self):
        repo, agent = self.start()
        repo.commit()
        self.lose(agent, "git push")
        repo.sh("mv ~/remote.git ~/away")
        self.assertDenied(agent.propose("./deploy.sh"), WAIT, "git ls-remote", "bw reconcile")
        repo.sh("mv ~/away ~/remote.git")
        self.assertRuns(agent, "./deploy.sh")
        self.assertEqual(outcomes(repo), ["success", "success"])

    def test_the_probe_asks_where_the_push_went_and_outlives_its_worktree(self):
        repo, agent = self.start()
        repo.commit()
        repo.sh("git worktree add -qb topic ../linked")
        self.lose(Agent(repo, "../linked"), "git push origin topic")
        repo.sh("git worktree remove ../linked && git init -q --bare ~/new.git && "
                "git remote set-url origin ~/new.git")
        self.assertProbed(repo, "success")

    def test_the_agents_words_never_become_options(self):
        repo, agent = self.start()
        repo.program("marker", "touch ~/ran")
        for line in ("git push -- --upload-pack=marker:x main",
                     "git push origin -- main:--upload-pack=marker",
                     "git -c remote.origin.uploadpack=marker -c core.sshCommand=marker push origin main:x"):
            self.stall(agent, line)
            for action in repo.json("reconcile")["actions"]:
                self.assertNotEqual(action["status"], "success", line)
                repo.bw("reconcile", action["id"], "--outcome", "failed", "--note", "never ran")
        self.assertFalse((repo.home / "ran").exists())
