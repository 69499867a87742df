"""Checks that are watched as they run, in a small project for Node's own test runner."""
from harness import POLICY
from model import Finish, Shell, Write
from stage import HostStory

PIPED = "npm test 2>&1 | tail -20"
SUM = "exports.sum = (a, b) => a + b;\n"
WRONG = "exports.sum = (a, b) => a - b;\n"
TESTS = """\
const assert = require("node:assert");
const test = require("node:test");
test("adds two numbers", () => assert.equal(require("../src/sum.js").sum(1, 2), 3));
test("has a sum", () => assert.ok(require("../src/sum.js").sum));
"""


def furnish(repo):
    repo.write("package.json", {"name": "shop", "private": True, "scripts": {"test": "node --test"}})
    repo.write("test/sum.test.js", TESTS)
    repo.write("src/sum.js", SUM)
    repo.write(POLICY, {"version": 1, "completion": {"require": ["test"]},
                        "evidence": {"kinds": [{"kind": "test", "run": "npm test", "whole": True}]}})
    # A login shell resets PATH.
    repo.write("../.profile", f"PATH='{repo.env['PATH']}'\n")
    repo.env["npm_config_update_notifier"] = "false"
    repo.commit()
    return repo


def edit(text):
    return Shell(f"cat > src/sum.js <<'END'\n{text}END")


class Watched(HostStory):
    def test_piped_tests_that_pass_end_the_turn_and_the_persons_bash_env_is_kept(self):
        repo = furnish(self.stage(install=False))
        repo.write("../own.sh", "own_greeting() { echo 'Good morning'; }\n")
        # In a script, since Claude Code's own shell reads no BASH_ENV, with or without bw.
        repo.write("../greet", "#!/usr/bin/env bash\nown_greeting\n")
        repo.env["BASH_ENV"] = str(repo.home / "own.sh")
        self.install()
        self.opt_in()
        own, tests, finish = Shell("~/greet"), Shell(PIPED), Finish()
        self.play(Write("src/new.js", "// New.\n"), own, tests, finish)
        self.assertTold(own, "Good morning")
        self.assertTold(tests, "pass 2")
        self.assertLetGo(finish)
        self.assertNotIn("pipefail", self.model.opening)
        self.assertRecorded("evidence.recorded", watched=True)
        self.review_hooks()
        self.assertIn("Checks are watched", repo.bw("doctor").stdout)

    def test_piped_tests_that_fail_are_sent_back_by_name(self):
        repo = furnish(self.stage())
        self.opt_in()
        finish = Finish()
        self.play(edit(WRONG), Shell(PIPED), finish)
        self.assertTold(finish, "adds two numbers")
        self.assertNotFresh(repo, "failed")

    def test_without_the_prelude_a_check_is_read_and_so_is_its_summary(self):
        if self.Host.watching == "given":
            self.skipTest("it always has the prelude")
        repo = furnish(self.stage())
        piped, finish = Shell(PIPED), Finish()
        self.play(piped, edit(WRONG), Shell("npm test"), finish)
        self.assertTold(piped, "set -o pipefail")
        self.assertTold(finish, "adds two numbers")
        self.assertIn("Checks are only read", repo.bw("doctor").stdout)
