"""`bw sdd` beside the real `openspec`, which $OPENSPEC names. `./dev openspec` runs this."""
import json
import os

from specs import CHANGE, FOLDER, SPEC, SpecStory


class RealOpenSpec(SpecStory):
    def setUp(self):
        repo, _ = self.begin()
        (repo.home / "bin/openspec").symlink_to(os.environ["OPENSPEC"])

    def openspec(self, *args):
        return self.here.run(["openspec", *args], env={"OPENSPEC_TELEMETRY": "0", "DO_NOT_TRACK": "1"})

    def test_a_change_validates_strictly_and_is_archived(self):
        repo = self.here
        self.assertExit(self.openspec("validate", CHANGE, "--strict"), 0)
        self.fill()
        self.assertExit(repo.bw("task", "change", CHANGE, "--why", "twice is kinder", "--add", "Greet again"),
                        0)
        self.assertExit(repo.bw("task", "scope", "--add", "src"), 0)
        self.implement()
        self.assertExit(self.sdd("verify"), 0)
        self.assertExit(self.openspec("validate", CHANGE, "--strict"), 0)
        [listed] = json.loads(self.openspec("list", "--json").stdout)["changes"]
        self.assertEqual((listed["completedTasks"], listed["totalTasks"]), (2, 2))

        self.assertExit(self.sdd("archive"), 0, "is archived")
        self.assertFresh(repo)
        state = repo.json("sdd", "status", CHANGE)
        self.assertIsNone(state["next"])
        self.assertIn("Result: PASS", repo.read(state["path"] + "/verify-report.md"))
        self.assertIn("The system SHALL Greeting", repo.read(f"openspec/specs/{CHANGE}/spec.md"))
        self.assertExit(self.openspec("validate", "--all", "--strict"), 0)
        self.assertExit(self.openspec("validate", "--archived"), 0)
        self.assertExit(self.sdd("archive"), 2, "already archived")

    def test_a_spec_that_openspec_refuses_stays_where_it_is(self):
        self.fill()
        self.agent.write(SPEC, self.here.read(SPEC).partition("#### Scenario")[0])
        self.implement()
        self.assertExit(self.sdd("archive"), 2, "did not archive", "scenario")
        self.assertTrue((self.here.dir / FOLDER).is_dir())

    def test_a_change_that_openspec_began(self):
        self.assertExit(self.openspec("new", "change", "other"), 0)
        self.assertEqual(self.here.json("sdd", "status", "other")["next"], "proposal")
