"""A feature goes from its task document through a strict cycle to proof."""
from harness import BW
from model import Finish, Shell
from stage import HostStory
from words_project import furnish, tdd_policy


class Feature(HostStory):
    def test_a_feature_goes_from_task_new_through_a_strict_cycle_to_task_done(self):
        repo = furnish(self.stage(tdd_policy("strict")))
        # By its whole path, because a login shell resets PATH.
        task = "~/bin/bw task"
        (repo.home / "bin/bw").symlink_to(BW)
        unproved, hasty, finish = Shell(f"{task} done greet T1"), Finish(), Finish()
        self.play(Shell(f"{task} new greet --goal 'Greet the user' --scope src"),
                  Shell(f"{task} add greet 'Say hello'"), Shell(f"{task} add greet 'Say goodbye'"), unproved,
                  Shell("echo hello | tee -a tests/words src/app.txt"), Shell("./check.sh"), hasty,
                  Shell("git checkout src"), Shell("./check.sh"),
                  Shell("echo hello >> src/app.txt"), Shell("./check.sh"), Shell(f"{task} done greet T1"),
                  finish)
        self.assertIn("TDD is strict", self.model.opening)
        self.assertTold(unproved, "T1 is not proved")
        self.assertTold(hasty, "src/app.txt", "no failing test")
        self.assertLetGo(finish)
        self.assertEqual(repo.json("tdd", "status")["phases"], ["red", "green"])

        self.play(Shell("echo goodbye >> tests/words"), Shell("./check.sh"),
                  Shell("echo goodbye >> src/app.txt"),
                  Shell("./check.sh"), Shell(f"{task} done greet T2"), finish)
        self.assertMentions(self.model.opening, "Greet the user", "T2: Say goodbye", "TDD is strict")
        self.assertLetGo(finish)
        self.assertTrue(repo.json("task", "show", "greet")["complete"])
