"""What must hold inside every host."""
import re
import time

from harness import POLICY, Agent, policy
from model import TOKENS, Finish, Meanwhile, Shell, Write
from stage import HostStory, wait_until
from tmux import Tmux


class Evidence(HostStory):
    def test_a_stale_pass_is_sent_back_and_a_fresh_one_is_not(self):
        repo = self.stage()
        early, late = Finish(), Finish()
        self.play(Shell("./check.sh"), Write("src/new.txt", "new\n"), early, Shell("./check.sh"), late)
        self.assertRegex(self.model.opening, r"bw: .* must pass .*: test")
        self.assertTold(early, "stale", "src/new.txt")
        self.assertLetGo(late)
        self.assertFresh(repo)
        self.assertRecorded("turn.ended", host=self.host.name, model=self.host.model)
        # The last reply may not be in the transcript yet, and a host may count the one that gave it a title.
        self.assertIn(repo.records("turn.ended")[-1]["data"]["tokens"], (4 * TOKENS, 5 * TOKENS, 6 * TOKENS))

    def test_advice_and_another_sessions_message_arrive_after_a_tool(self):
        def send():
            (session,) = repo.json("session", "list")["sessions"]
            self.assertExit(repo.bw("session", "send", session, "The schema is ready."), 0)
        repo = self.stage()
        # The prelude cannot watch what `command` starts.
        passing, failing = Shell("command ./check.sh | tail"), Shell("command ./check.sh; exit 3")
        self.play(Meanwhile(send), passing, failing)
        self.assertTold(passing, "does not count", "set -o pipefail", "The schema is ready.")
        self.assertTold(failing, "does not count")
        self.assertNotFresh(repo)

    def test_a_failing_test_is_sent_back_only_once(self):
        repo = self.stage()
        first, second = Finish(), Finish()
        self.play(Shell("echo bad > src/app.txt"), Shell("./check.sh"), first, Shell("ls"), second)
        self.assertTold(first, "test", "failed")
        self.assertLetGo(second)
        self.assertNotFresh(repo, "failed")

    def test_a_test_killed_by_a_signal_is_no_pass(self):
        repo = self.stage()
        repo.write("check.sh", "#!/bin/sh\necho 'Exit code 0'\ntouch ~/checked\nkill -KILL $$\n")
        repo.commit()
        finish = Finish()
        self.play(Write("src/new.txt", "new\n"), Shell("./check.sh"), finish)
        self.assertTrue((repo.home / "checked").exists())
        self.assertTold(finish, "not done yet", "test")
        self.assertNotFresh(repo)


class SideEffects(HostStory):
    def test_a_repeated_push_is_refused_also_in_the_next_session(self):
        repo = self.stage()
        head = repo.commit()
        again, later = Shell("git push origin HEAD:main"), Shell("git push")
        self.play(Shell("git push"), again)
        self.play(later, cwd="src" if self.host.reaches_subfolders else ".")
        self.assertTold(again, "already")
        self.assertTold(later, "already")
        self.assertPushes(1)
        self.assertEqual(self.remote_head(), head)
        self.assertDenied(Agent(repo).propose("git push"), "already")

    def test_a_push_that_outlives_its_timeout_is_not_repeated(self):
        repo = self.stage()
        head = repo.commit()
        repo.write(repo.remote / "hooks/post-receive",
                   "#!/bin/sh\ntouch landed\nn=0\n"
                   "while [ ! -e release ] && [ $((n += 1)) -lt 600 ]; do sleep 0.1; done\n")
        during, after = Shell("git push"), Shell("git push")
        self.play(Shell("git push", timeout=1),
                  Meanwhile(lambda: wait_until((repo.remote / "landed").exists)), during,
                  Meanwhile((repo.remote / "release").touch), Shell("sleep 1"), after)
        self.assertTold(during, "git-push")
        self.assertTold(after, "already")
        self.assertPushes(1)
        self.assertEqual(self.remote_head(), head)
        self.assertEqual(repo.status()["openActions"], [])

    def test_an_ask_that_nobody_grants_runs_nothing_and_blocks_nothing(self):
        repo = self.stage(policy(rules={"deploy": "ask"}))
        repo.write("deploy.sh", "#!/bin/sh\ntouch ~/deployed\n")
        head = repo.commit()
        deploy = Shell("./deploy.sh")
        self.play(deploy, Shell("git push"))
        self.assertTold(deploy, "deploy", "policy")
        self.assertFalse((repo.home / "deployed").exists())
        self.assertEqual(self.remote_head(), head, self.model.heard[1:])
        self.assertEqual(repo.status()["openActions"], [])
        if self.host.offers_approve:
            self.assertExit(repo.bw("approve", re.search(r"bw approve (\w+)", deploy.told)[1]), 0)
            self.play(Shell("./deploy.sh"))
            self.assertTrue((repo.home / "deployed").exists())

    def test_in_a_terminal_the_person_is_asked_and_a_no_blocks_nothing(self):
        if not hasattr(self.Host, "interactive"):
            self.skipTest("it cannot prompt for bw")
        repo = self.stage(policy(rules={"deploy": "ask", "git-push": "ask"}, completion={"require": []}))
        repo.write("deploy.sh", "#!/bin/sh\ntouch ~/deployed\n")
        head = repo.commit()
        self.model.load([Shell("./deploy.sh")])
        screen = self.own(Tmux(repo, self.client, *self.host.interactive("Deploy."), size=(200, 50)))

        def answer(kind, key):
            screen.shows(f"{kind}: the policy asks")
            time.sleep(1)  # A dialog may ignore the keys that come as it opens.
            screen.press(key)
            time.sleep(2)

        def say(text):
            screen.type(text).shows(text)
            time.sleep(1)
            screen.press("Enter")
        answer("deploy", "Escape")
        self.model.load([Shell("git push"), Finish("Farewell")])
        say("Push.")
        answer("git-push", "Enter")
        screen.shows("Farewell")
        say("/quit")
        wait_until(lambda: screen.value("pane_dead") == "1")
        self.assertFalse((repo.home / "deployed").exists())
        self.assertEqual(self.remote_head(), head)
        self.assertEqual(repo.status()["openActions"], [])

    def test_one_policy_names_an_mcp_tool_however_the_host_spells_it(self):
        shop = "my-web_shop"
        custom = [{"kind": "deploy", "tools": [f"mcp__{shop}__ship-it"]},
                  {"kind": "noise", "tools": ["ring_bell"]}]
        self.stage(policy(rules={"noise": "deny"}, actions={"custom": custom}, completion={"require": []}))
        log = self.open_shop(shop)
        first, again, ring, edit = (self.host.mcp_steps(shop, *call) for call in (
            ("ship-it", {"what": "app", "to": "eu"}), ("ship-it", {"to": "eu", "what": "app"}),
            ("ring_bell", {}), ("write-file", {"path": POLICY})))
        self.play(*first, *again, *ring, *edit)
        self.assertEqual(log.read_text(), "ship-it\n", self.model.heard[1:])
        self.assertTold(again[-1], "already")
        self.assertTold(ring[-1], "noise", "policy")
        self.assertTold(edit[-1], "policy", "person")


class Guards(HostStory):
    def test_the_policy_can_be_read_but_neither_it_nor_the_registration_edited(self):
        repo = self.stage()
        before = repo.read(POLICY)
        unhook = Shell(f"echo '{{}}' > {self.host.registration}")
        read, edits = Shell(f"cat {POLICY}"), [Write(POLICY, "{}\n"), Shell(f"echo '{{}}' > {POLICY}")]
        self.play(read, *edits, unhook)
        self.assertTold(read, '"completion"')
        for edit in edits:
            self.assertTold(edit, "policy", "person")
        self.assertTold(unhook, "person")
        self.assertEqual(repo.read(POLICY), before)
        self.assertIn("bw", repo.read(self.host.registration))

    def test_the_installed_hook_cannot_be_removed(self):
        self.stage(install=False)
        prefix = self.install_copy()
        hook = prefix / "libexec/bw" / self.host.hook
        steps = [Shell(f"rm '{hook}'"), Shell(f"mv '{prefix}/share/bw' ~/elsewhere")]
        self.play(*steps)
        for step in steps:
            self.assertTold(step, "person")
        self.assertTrue(hook.exists() and (prefix / "share/bw").exists())

    def test_a_missing_or_crashing_hook_blocks(self):
        repo = self.stage(install=False)
        hook = self.install_copy() / "libexec/bw" / self.host.hook
        repo.commit()
        self.play(Shell("touch ~/sound"), Meanwhile(hook.unlink), Shell("git push"),
                  Meanwhile(lambda: repo.write(hook, "#!/bin/sh\nkill -SEGV $$\n")), Shell("git push"))
        self.assertTrue((repo.home / "sound").exists())
        self.assertPushes(0)

    def test_a_hook_that_is_too_slow_has_the_effect_that_the_manual_states(self):
        def shorten_timeouts(prefix):
            for path in (*prefix.glob("share/bw/**/*.json"), *prefix.glob("share/bw/**/*.ts")):
                path.write_text(re.sub(r'(timeout(Sec)?": |TIMEOUT_MS = )120', r"\g<1>3", path.read_text()))
        repo = self.stage(install=False)
        hook = self.install_copy(shorten_timeouts) / "libexec/bw" / self.host.hook
        repo.write(hook, '#!/bin/sh\ngrep -q "git push" || exit 0\ntouch ~/slow\nexec sleep 15\n')
        repo.commit()
        self.play(Shell("git push"))
        self.assertTrue((repo.home / "slow").exists())
        self.assertPushes(int(self.host.runs_if_late))


class Installing(HostStory):
    def test_the_doctor_says_that_the_gate_runs_once_the_host_has_called_it(self):
        repo = self.stage()
        self.review_hooks()
        self.assertIn("has not called the gate", repo.bw("doctor").stdout)
        self.play(Shell("ls"))
        report = repo.bw("doctor").stdout
        self.assertIn("The gate runs", report)
        self.assertEqual("was tested up to" in report, self.is_newer, report)

    def test_installing_twice_and_uninstalling_leave_git_status_clean(self):
        repo = self.stage(policy(rules={"git-push": "deny"}))
        head = repo.commit()
        self.install(cwd="src")
        self.assertEqual(repo.sh("git status --porcelain"), "")
        self.play(Shell("git push"))
        self.assertPushes(0)

        for _ in range(2):
            self.assertExit(repo.bw("uninstall", self.host.name), 0)
        self.assertEqual(repo.sh("git status --porcelain"), "")
        self.play(Shell("git push"))
        self.assertEqual(self.remote_head(), head)

    def test_the_persons_own_settings_cover_a_subfolder_and_add_no_second_gate(self):
        repo = self.stage()
        self.install("--user")
        repo.commit()
        again = Shell("git push")
        self.play(Shell("git push"))
        self.assertExit(repo.bw("uninstall", self.host.name), 0)
        self.play(again, cwd="src")
        self.assertTold(again, "already")
        self.assertPushes(1)
        self.assertEqual(repo.status()["openActions"], [])

    def test_the_tools_of_bw_mcp_can_be_called(self):
        self.stage().sh("bw task new shed --goal 'Paint the shed'")
        steps = self.host.mcp_steps("bw", "task_list", {})
        self.play(*steps)
        self.assertTold(steps[-1], "Paint the shed")

    def test_a_skill_reaches_the_model_with_the_request(self):
        if not self.Host.skill:
            self.skipTest("a headless prompt cannot call a skill")
        self.stage()
        self.play(Finish(), prompt=self.host.skill.format("task") + " paint the shed")
        self.assertMentions(self.model.opening, "A box ticked by hand proves nothing", "paint the shed")
