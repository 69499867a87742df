"""A side effect is guarded wherever it starts: in a script read beforehand, or when git really runs."""
import re

from effects import REPEAT, EffectStory, actions, outcomes, permissive
from harness import Agent

SCRIPTS = {
    "package.json": '{\n  "scripts": {\n    "compile": "echo git push",\n    "site": "echo built",\n'
                    '    "postsite": "git push origin main",\n    "all": "npm run site"\n  }\n}\n',
    "Makefile": "WHERE = origin\nbuild:\n\t@echo built\nupload:\n\t@echo going\n\tgit push $(WHERE) main\n"
                "everything: build upload\n",
    "tools/out.sh": "#!/bin/sh\nset -e\n# git push\ngit push origin main\n",
    "outer.sh": "#!/bin/sh\n. tools/out.sh\n",
    "maybe.sh": '#!/bin/sh\nif [ -n "$1" ]; then\n  git push origin main\nfi\n',
    "loop.sh": "#!/bin/sh\n./loop.sh\n",
    "upload.py": "import subprocess, sys\nsys.exit(subprocess.call(['git', 'push', *sys.argv[1:]]))\n",
}


class ScriptStory(EffectStory):
    def project(self, rule, prelude=True, **more):
        """A repository with SCRIPTS and one commit to push, under this rule for git-push."""
        repo = self.repo(permissive(rules={"git-push": rule}, actions=more))
        for path, text in SCRIPTS.items():
            repo.write(path, text)
        repo.commit()
        return repo, Agent(repo, prelude=prelude)

    def assertLanded(self, repo, landed=True):
        here, there = repo.sh("git rev-parse HEAD; git -C ~/remote.git rev-parse main").split()
        self.assertEqual(here == there, landed)


class ReadBeforehand(ScriptStory):
    def test_a_refusal_names_the_file_and_line(self):
        repo, agent = self.project("deny", prelude=False)
        self.each([("npm run all", "package.json, line 5"), ("make everything", "Makefile, line 6"),
                   ("sh tools/out.sh", "tools/out.sh, line 4"), ("./outer.sh", "tools/out.sh, line 4"),
                   ("cd tools && ./out.sh", "tools/out.sh, line 4")],
                  lambda case: self.assertDenied(agent.propose(case[0]), case[1], "push main to origin/main"))
        self.assertNew(repo, "npm run compile", "make", "make -n upload", "./maybe.sh", "./loop.sh",
                       "cat tools/out.sh", "sh -n tools/out.sh")

    def test_a_script_and_the_command_are_one_effect(self):
        for prelude in (False, True):
            repo, agent = self.project("ask", prelude)
            self.assertAsks(agent.bash("./outer.sh", yes=True), "tools/out.sh")
            self.assertLanded(repo)
            self.assertRepeats(agent, "git push", "make upload")
            self.assertEqual(outcomes(repo), ["success"])

    def test_a_script_that_ends_well_without_its_push_has_not_pushed(self):
        repo, agent = self.project("allow", prelude=False)
        repo.write("early.sh", "#!/bin/sh\ntest -e wanted || exit 0\ngit push origin main\n")
        self.assertPasses(agent.bash("./early.sh"))
        self.assertRuns(agent, "git push")


class MetWhenItStarts(ScriptStory):
    def test_deny_holds_inside_any_program(self):
        repo, agent = self.project("deny")
        for line in ("python3 upload.py", "./maybe.sh yes"):
            self.assertPasses(agent.bash(line))
            self.assertNotEqual(agent.done.returncode, 0)
            self.assertMentions(agent.done.stderr, "push main to origin/main", "git-push")
        self.assertLanded(repo, False)

    def test_ask_is_refused_until_the_person_approves(self):
        repo, agent = self.project("ask")
        agent.bash("python3 upload.py")
        self.assertLanded(repo, False)
        leave = re.search(r"`bw (approve [^`]+)`", agent.done.stderr)
        self.assertTrue(leave, agent.done.stderr)
        self.assertDenied(agent.propose(f"bw {leave[1]}"))
        repo.sh(f"bw {leave[1]}")
        agent.bash("python3 upload.py")
        self.assertExit(agent.done, 0)
        self.assertLanded(repo)
        repo.commit()
        agent.bash("python3 upload.py")
        self.assertLanded(repo, False)

    def test_allow_is_recorded_by_its_own_exit_code(self):
        repo, agent = self.project("allow")
        agent.bash("python3 upload.py; exit 3")
        self.assertLanded(repo)
        self.assertEqual(outcomes(repo), ["success"])
        self.assertRepeats(agent, "git push")

    def test_leave_for_one_push_does_not_cover_a_denied_one(self):
        repo, agent = self.project([{"when": {"branch": ["main"]}, "decision": "deny"}, "ask"])
        self.assertAsks(agent.bash("python3 upload.py; git push origin HEAD:topic", yes=True))
        self.assertLanded(repo, False)
        self.assertIn("topic", repo.sh("git -C ~/remote.git branch"))

    def test_a_test_suite_and_another_repository_are_left_alone(self):
        repo, agent = self.project("deny")
        repo.write("suite.py", "import subprocess\nsubprocess.run('''set -e\n"
                   "git init -q --bare ~/spare.git; git push -q ~/spare.git main\n"
                   "for place in inner ../outer; do git clone -qb main ~/spare.git $place\n"
                   "git -C $place push -q origin main:${place#../}; done''', shell=True, check=True)\n")
        self.assertSilent(agent.bash("python3 suite.py"))
        self.assertExit(agent.done, 0)
        self.assertEqual(repo.sh("git -C ~/spare.git branch").split(), ["inner", "*", "main", "outer"])
        self.assertEqual(actions(repo), [])

    def test_a_git_hook_runs_as_it_would_without_us(self):
        repo, agent = self.project("allow")
        repo.sh("git init -q --bare ~/backup.git && git remote add backup ~/backup.git")
        repo.write(".git/hooks/pre-push", '#!/bin/sh\ncat >~/told\ngit push -q --no-verify backup main\n')
        self.assertRuns(agent, "git push")
        self.assertLanded(repo)
        self.assertMentions(repo.sh("cat ~/told; git -C ~/backup.git branch"), "refs/heads/main", "* main")
        self.assertEqual(outcomes(repo), ["success"])


class Proof(ScriptStory):
    def proved(self, prelude=True):
        return self.project("allow", prelude, require={"git-push": ["test"]})

    def test_a_line_proves_itself(self):
        repo, agent = self.proved()
        agent.write("src/app.txt", "ok, better\n")
        self.assertRuns(agent, "./check.sh && git commit -qam better && git push")
        self.assertLanded(repo)
        agent.write("src/app.txt", "broken\n")
        agent.bash("./check.sh; git commit -qam worse; git push")
        self.assertLanded(repo, False)

    def test_an_edit_after_the_check_spoils_the_proof(self):
        repo, agent = self.proved()
        agent.bash("./check.sh && echo more >>src/app.txt && git commit -qam more && git push")
        self.assertLanded(repo, False)
        agent.bash("python3 upload.py")
        self.assertLanded(repo, False)

    def test_a_push_that_seems_unable_to_start_needs_proof_too(self):
        _, agent = self.proved(prelude=False)
        self.each(["git push --recurse-submodules on-demand", "git push origin head", "git push a-group"],
                  lambda line: self.assertDenied(agent.propose(line), "test"))

    def test_checked_work_is_committed_and_pushed_on_one_line(self):
        repo, agent = self.proved()
        agent.write("src/app.txt", "ok, better\n")
        agent.bash("./check.sh")
        self.assertRuns(agent, "git commit -qam better && git push")
        self.assertLanded(repo)

    def test_a_push_of_nothing_needs_no_proof(self):
        repo, agent = self.proved(prelude=False)
        repo.sh("git push -q")
        self.assertPasses(agent.bash("git push"))

    def test_a_file_that_was_checked_but_is_not_pushed_is_named(self):
        repo, agent = self.proved(prelude=False)
        repo.write("scribble.txt", "later\n")
        agent.bash("./check.sh")
        self.assertDenied(agent.propose("git push"), "scribble.txt")

    def test_a_deploy_behind_a_failed_check_never_started(self):
        repo, agent = self.project("allow")
        agent.write("src/app.txt", "broken\n")
        self.assertPasses(agent.bash("./check.sh && ./deploy.sh"))
        self.assertEqual(outcomes(repo), ["failed"])
        self.assertRuns(agent, "git push")


class Repeats(ScriptStory):
    def test_a_ref_that_git_left_out_can_still_be_pushed(self):
        def check(case):
            setup, first, then = case
            repo, agent = self.start()
            repo.sh(f"git commit -q --allow-empty -m new && {setup}")
            self.assertPasses(agent.bash(first))
            self.assertExit(agent.done, 0)
            self.assertRuns(agent, then)
        self.each([
            ("git tag -am a v1 @~ && git push -q origin v1 && git tag -fam b v1", "git push --follow-tags",
             "git push -f origin v1"),
            (":", "git push --recurse-submodules=only", "git push"),
            ("git push -q origin main:spare", "git push --del origin spare", "git push origin main:spare"),
        ], check)

    def test_a_lost_push_is_looked_for_where_it_went(self):
        repo, agent = self.start()
        repo.sh("git clone -q --bare ~/remote.git ~/cache.git && git -C ~/remote.git tag theirs && "
                "git config url.$HOME/cache.git.insteadOf ~/remote.git && "
                "git config url.$HOME/remote.git.pushInsteadOf ~/remote.git")
        repo.commit()
        for line in ("git push", "git push -f origin HEAD:theirs"):
            self.lose(agent, line)
            self.assertProbed(repo, "success")

    def test_a_deploy_is_known_by_its_variables_and_files(self):
        repo, agent = self.start()
        self.assertRuns(agent, "STAGE=one ./deploy.sh", "STAGE=two ./deploy.sh", "./deploy.sh")
        self.assertRepeats(agent, "STAGE=one ./deploy.sh")
        self.assertAsks(agent.propose("cd src && ../deploy.sh"))
        agent.rejected()
        agent.write("src/app.txt", "ok, newer\n")
        self.assertRuns(agent, "./deploy.sh")

    def test_an_unknown_deploy_does_not_deny_a_program_from_a_variable(self):
        repo, agent = self.start()
        self.lose(agent, "./deploy.sh")
        self.each(["$PYTHON -m pytest", "${CC:-cc} -c main.c"],
                  lambda line: self.assertNotEqual(agent.propose(line).verdict, "deny"))

    def test_half_a_repeat_does_not_stop_the_other_half(self):
        repo, agent = self.project("allow")
        self.assertRuns(agent, "git push")
        repo.sh("git tag v1")
        self.assertPasses(agent.bash("git push && git push --tags"))
        self.assertEqual(repo.sh("git -C ~/remote.git tag"), "v1")

    def test_a_script_that_may_commit_is_to_be_run_first(self):
        repo, agent = self.project("allow", prelude=False)
        self.assertRuns(agent, "git push")
        self.assertDenied(agent.propose("python3 bump.py && git push"), REPEAT, "first")

    def test_a_command_in_a_message_is_not_recommended(self):
        _, agent = self.start(permissive(rules={"package-publish": "deny"}))
        answer = agent.propose('git commit -m "explain `cargo publish` better"')
        self.assertDenied(answer, "single quotes")
        self.assertNotIn("run `cargo publish`", answer.reason.lower())
