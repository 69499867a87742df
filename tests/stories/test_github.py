"""Pull requests and releases, with the real gh against a stand-in for GitHub."""
import os
import shutil

from effects import WAIT, EffectStory, outcomes, permissive
from github import HOST, LONG_AGO, GitHub
from harness import BW, Agent

CREATE = "gh pr create --title Big --body text --head topic"


class GitHubStory(EffectStory):
    def setUp(self):
        self.hub, self.app = self.own(GitHub()), self.repo(permissive())
        self.app.env.update(self.hub.env)
        self.app.sh(f"git remote set-url origin http://{HOST}/acme/app.git && git checkout -qb topic && "
                    "git config remote.origin.pushurl ~/remote.git && "
                    "git config remote.origin.gh-resolved base && "
                    "mkdir dist && echo a > dist/a.zip && echo b > dist/b.zip")
        self.agent = Agent(self.app)

    def breaks(self, line, *faults):
        """gh itself fails, because of what becomes of its writes."""
        self.hub.faults = list(faults)
        self.assertPasses(self.agent.bash(line))
        self.assertEqual((outcomes(self.app)[-1], self.hub.faults), ("unknown", []))


class PullRequests(GitHubStory):
    def test_one_whose_answer_was_lost_is_opened_once(self):
        self.breaks(CREATE, "drop")
        self.assertRepeats(self.agent, CREATE, "gh pr create -f", "gh pr new -R ACME/App -H acme:topic -f")
        self.assertEqual(len(self.hub.pulls), 1)
        self.assertRuns(self.agent, CREATE + " -R acme/other")
        self.app.commit()
        self.assertNew(self.app, CREATE)

    def test_an_older_one_on_the_branch_proves_nothing(self):
        self.hub.add_pull("topic", state="CLOSED", createdAt=LONG_AGO)
        self.breaks(CREATE, "refuse")
        self.assertProbed(self.app, "failed", saying="no new pull request")
        self.assertRuns(self.agent, CREATE)

    def test_a_merge_is_known_by_repository_and_number(self):
        self.hub.add_pull("topic")
        self.breaks("gh pr merge --squash -t msg 1", "drop")
        self.assertRepeats(self.agent, "gh pr merge 1 --merge", "gh pr merge '#1' -s", "gh pr merge -s",
                           "gh pr merge topic -s", f"gh pr merge -s http://{HOST}/acme/app/pull/1",
                           f"gh -R {HOST}/acme/app pr merge 1 -s", "GH_REPO=acme/app gh pr merge 1 -s")
        self.assertNew(self.app, "gh pr merge 2 -s", "gh pr merge 1 -s -R acme/other")

    def test_a_merge_that_did_not_happen_may_be_tried_again(self):
        self.hub.add_pull("topic", "acme/other")
        self.breaks("gh pr merge 1 -s")
        self.assertProbed(self.app, "failed", saying="there is no pull request 1")
        self.breaks("gh pr merge 1 -s -R acme/other", "refuse")
        self.assertRuns(self.agent, "gh pr merge 1 -s -R acme/other")

    def test_queued_is_not_merged_and_holds_nothing_up(self):
        for number, (line, fields) in enumerate((("gh pr merge 1 --auto -s", {"mergeStateStatus": "BLOCKED"}),
                                                 ("gh pr merge 2", {"isMergeQueueEnabled": True})), 1):
            pull = self.hub.add_pull("topic", **fields)
            self.breaks(line, "refuse")
            self.assertProbed(self.app, "failed", saying="is open")
            self.breaks(line, "drop")
            self.assertProbed(self.app, "success", saying="queued, and not merged")
            self.assertRuns(self.agent, line)
            self.assertEqual(pull["state"], "OPEN")
            pull.update(mergeStateStatus="CLEAN", isMergeQueueEnabled=False, isInMergeQueue=False)
            self.assertRuns(self.agent, f"gh pr merge {number} -s")
            self.assertRepeats(self.agent, line)

    def test_a_bare_merge_follows_what_the_branch_tracks(self):
        self.hub.add_pull("topic", state="MERGED", mergedAt=LONG_AGO)
        self.assertRuns(self.agent, "gh pr merge 1 -s")
        for tracked in ("refs/pull/2/head", "refs/heads/renamed"):
            pull = self.hub.add_pull(tracked.split("/")[2])
            self.app.sh(f"git config branch.topic.remote origin && git config branch.topic.merge {tracked}")
            self.assertRuns(self.agent, "gh pr merge -s")
            self.assertEqual(pull["state"], "MERGED")
            self.assertRepeats(self.agent, f"gh pr merge {pull['number']} -s")

    def test_a_new_one_takes_its_head_from_the_tracked_branch(self):
        self.app.commit()
        self.app.sh("git push -qu origin topic:renamed")
        self.breaks("gh pr create -t a -b b", "drop")
        self.assertEqual(self.hub.pulls[0]["headRefName"], "renamed")
        self.assertProbed(self.app, "success")

    def test_the_same_head_may_go_to_a_second_base(self):
        self.assertRuns(self.agent, CREATE, CREATE + " --base release/1")
        self.assertRepeats(self.agent, CREATE + " -B main", CREATE + " -B release/1")

    def test_a_line_that_pushes_opens_and_merges(self):
        self.app.commit()
        self.breaks(f"git push origin topic && {CREATE} && gh pr merge -s", None, "drop")
        self.app.sh("git push -q origin :topic")  # as a server does that deletes merged branches
        self.app.bw("reconcile")
        self.assertEqual(outcomes(self.app)[1:], ["success", "success"])
        self.assertRepeats(self.agent, "gh pr merge 1 -s")


class Releases(GitHubStory):
    def test_one_whose_answer_was_lost_is_made_once(self):
        self.assertDenied(self.agent.propose("gh release create v1 && gh release create v1 -n b"), "once")
        self.breaks("gh release create --title Big v1 -n notes", "drop")
        self.app.commit()
        self.app.sh("git worktree add -q ../linked")
        self.assertRepeats(Agent(self.app, "../linked"), "gh release create v1 --generate-notes")
        self.assertEqual(len(self.hub.releases), 1)
        self.breaks("gh release delete v1 -y", "refuse")
        self.assertProbed(self.app, "failed")
        self.breaks("gh release delete v1 -y", "drop")
        self.assertRuns(self.agent, "gh release create v1 -n notes")
        self.assertEqual(outcomes(self.app), ["success", "failed", "success", "success"])

    def test_a_draft_that_was_left_behind_is_for_a_person(self):
        self.breaks("gh release create v0 -n notes --draft", "drop")
        self.assertProbed(self.app, "success")
        self.breaks("gh release create v1 -n notes dist/a.zip", "drop")
        self.assertProbed(self.app, "unknown", saying="draft")

    def test_a_release_that_was_made_anew_takes_its_files_anew(self):
        self.assertRuns(self.agent, *["gh release create v1 -n notes", "gh release upload v1 dist/a.zip",
                                      "gh release delete v1 -y"] * 2)

    def test_a_tag_that_went_with_its_release_may_be_pushed_again(self):
        self.assertRuns(self.agent, "gh release create v1 -n notes", "git tag v1 && git push origin v1",
                        "gh release delete v1 -y --cleanup-tag")
        self.assertNew(self.app, "git push origin v1")

    def test_a_file_is_found_under_the_name_that_github_gives_it(self):
        self.assertRuns(self.agent, "cp dist/a.zip 'my app.zip' && gh release create v1 -n notes")
        self.lose(self.agent, "gh release upload v1 'my app.zip'")
        self.assertProbed(self.app, "success")
        self.assertRuns(self.agent, "gh release delete-asset v1 my.app.zip -y",
                        "gh release upload v1 'my app.zip'")

    def test_assets_are_uploaded_removed_and_replaced(self):
        self.assertRuns(self.agent, "gh release create v1 -n notes")
        self.lose(self.agent, "gh release upload v1 'dist/a.zip#Label'")
        self.assertRepeats(self.agent, "cd dist && gh release upload v1 a.*")
        self.breaks("gh release delete-asset v1 a.zip -y", "drop")
        self.assertRuns(self.agent, "gh release upload v1 dist/*.zip")
        for asset in self.hub.releases[0]["assets"]:
            asset["created_at"] = LONG_AGO
        self.stall(self.agent, "gh release upload v1 dist/a.zip --clobber")
        self.assertProbed(self.app, "failed", saying="still has the old a.zip")
        self.lose(self.agent, "gh release upload v1 dist/a.zip --clobber")
        self.assertProbed(self.app, "success")
        self.lose(self.agent, "echo c > dist/c.tgz && gh release upload v1 dist/*.tgz")
        self.assertProbed(self.app, "success")
        self.stall(self.agent, "gh release upload v1 dist/b.zip dist/d.zip")
        self.assertProbed(self.app, "unknown", saying="without d.zip")


class Trouble(GitHubStory):
    def test_a_server_that_is_down_settles_nothing(self):
        self.breaks(CREATE, "drop")
        self.hub.down = True
        self.assertDenied(self.agent.propose(CREATE), WAIT, "`gh pr list` gave no answer", "503")
        self.hub.down = False
        self.assertProbed(self.app, "success")

    def test_without_gh(self):
        self.stall(self.agent, "gh release create v1")
        for name in ("git", "bash"):
            os.symlink(shutil.which(name), self.app.home / "bin" / name)
        self.app.env["PATH"] = f"{self.app.home}/bin:{BW.parent}"
        self.assertProbed(self.app, "unknown", saying="gh is not on PATH")
        self.assertIn("gh is not usable", Agent(self.app).greeting.notice)
        self.app.bw("reconcile", "--ask", stdin="no\nlooked\n")
        self.assertPasses(self.agent.bash("gh release create v1"))
        self.assertEqual(outcomes(self.app), ["failed", "failed"])

    def test_the_agents_words_never_become_options(self):
        for line, saying in (("gh release create -- --help", "there is no release --help"),
                             ("gh pr merge -s -- --web", "there is no pull request --web"),
                             ("gh pr create -f --head=--web", "--web has no pull request")):
            self.stall(self.agent, line)
            self.assertProbed(self.app, "failed", saying=saying)
