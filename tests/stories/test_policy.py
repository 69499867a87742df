"""The policy file: what it accepts, what its errors say, and what holds when it breaks."""
import json
import unittest
from pathlib import Path

from harness import POLICY, Agent, Story, policy

try:
    import jsonschema
except ImportError:
    jsonschema = None

SCHEMA = Path(__file__).resolve().parents[2] / "libbw/policy/policy.schema.json"
PAST, FUTURE = "2020-01-01T00:00:00Z", "2999-01-01T00:00:00Z"


def check(**keys):
    return {"evidence": {"kinds": [{"kind": "e2e", "argv": [["./e2e"]], **keys}]}}


def custom(**keys):
    return {"actions": {"custom": [{"kind": "deploy", "argv": [["./deploy.sh"]], **keys}]}}


def push(rule):
    return {"actions": {"rules": {"git-push": rule}}}


def until(date, decision="allow"):
    return {"decision": decision, "expiresAt": date}


VALID = [
    {},
    policy(),
    {"$schema": "./policy.schema.json", "version": 1},
    {"completion": {"require": ["test", "lint", "typecheck", "build", "test"]}},
    {"completion": {"require": None}, "evidence": {"kinds": None}, "opaque": None},
    {"actions": {"custom": None, "default": None}},
    {"evidence": {"ignore": []}},
    {"evidence": {"ignore": ["coverage/", "*.log", "a..b"]}},
    {**check(), "completion": {"require": ["e2e"]}},
    check(argv=[["make", "*", "e2e"], ["./e2e"]]),
    check(exact=True, cwd=".", scope=["src", "lib/"]),
    check(exact=False),
    custom(),
    push({"decision": "deny"}),
    push({**until(FUTURE), "note": "release week"}),
    push(until("2030-01-31")),
    push(until("2030-01-31T09:30")),
    push(until("2030-01-31T09:30:00.250+02:00")),
    {"opaque": until(FUTURE), "actions": {"default": until(FUTURE)}},
]

# Each with what its error must mention.
INVALID = [
    ([], "object"),
    ({"version": 2}, "version"),
    ({"version": "1"}, "version"),
    ({"completon": {}}, "completon", "completion"),
    ({"completion": {"requires": []}}, "requires", "require"),
    ({"completion": {"require": "test"}}, "completion.require"),
    ({"completion": None}, "completion"),
    ({"evidence": {"kinds": {}}}, "evidence.kinds"),
    ({"evidence": {"ignore": [""]}}, "evidence.ignore"),
    ({"evidence": {"ignore": ["."]}}, "evidence.ignore"),
    ({"evidence": {"ignore": ["/tmp"]}}, "evidence.ignore"),
    ({"evidence": {"ignore": ["a/../../b"]}}, "evidence.ignore"),
    ({"evidence": {"kinds": [{"argv": [["x"]]}]}}, "kind"),
    ({"evidence": {"kinds": [{"kind": "e2e"}]}}, "argv"),
    (check(kind="e 2 e"), "kind"),
    (check(kind="k" * 65), "kind"),
    (check(argv=[]), "argv"),
    (check(argv=[[]]), "argv"),
    (check(argv=[[""]]), "argv"),
    (check(argv=["./e2e"]), "argv"),
    (check(exact="yes"), "exact"),
    (check(cwd="src"), "cwd", "exact"),
    (check(scope=["src"]), "scope", "exact"),
    (check(exact=True, scope=[]), "scope"),
    (check(exact=True, scope=["."]), "scope"),
    (check(exact=True, cwd=".."), "cwd"),
    (check(exact=True, scoep=["src"]), "scoep", "scope"),
    ({"actions": {"custom": {}}}, "actions.custom"),
    ({"actions": {"rules": None}}, "actions.rules"),
    (custom(kind="git-push"), "git-push"),
    (custom(exact=True), "exact"),
    (push("alow"), "alow", "allow"),
    (push(True), "git-push"),
    (push({"note": "no decision"}), "decision"),
    (push({"decision": "allow", "expires": FUTURE}), "expires", "expiresAt"),
    (push(until(None)), "expiresAt"),
    (push(until(1893456000)), "expiresAt"),
    (push(until("foo 1")), "expiresAt"),
    (push(until("01/02/2030")), "expiresAt"),
    ({"opaque": "never"}, "opaque"),
]

# Invalid for reasons that a JSON Schema cannot express.
INCONSISTENT = [
    ({"completion": {"require": ["tset"]}}, "tset", "test"),
    ({"actions": {"rules": {"git-psuh": "allow"}}}, "git-psuh", "git-push"),
    (push(until("2030-02-30")), "expiresAt"),
    ({"evidence": {"kinds": [{"kind": "e2e", "argv": [["a"]], "exact": True},
                             {"kind": "e2e", "argv": [["b"]]}]}}, "exact"),
]


class Reading(Story):
    def setUp(self):
        self.project = self.repo()

    def assertValid(self, content):
        self.project.write(POLICY, content)
        self.assertExit(self.project.bw("policy"), 0)

    def assertInvalid(self, case):
        content, *words = case
        self.project.write(POLICY, content)
        self.assertExit(self.project.bw("policy"), 2, *words)

    def test_valid_policies_are_accepted(self):
        self.each(VALID, self.assertValid)

    def test_an_error_names_the_key_and_the_nearest_spelling(self):
        self.each(INVALID + INCONSISTENT, self.assertInvalid)

    def test_an_error_in_the_json_names_the_line(self):
        self.each([('{\n"version": 1,\n}', "line 3"),
                   ('{\n// why\n}', "line 2"),
                   ('{"opaque": "deny",\n"opaque": "allow"}', "line 2", "opaque"),
                   (b'{\n"opaque": "\xff"}', "line 2"),
                   ("",), ('{} {}',), ("[" * 100000,)], self.assertInvalid)

    def test_a_policy_past_the_limit_is_refused(self):
        self.assertValid("{}".ljust(1 << 20))
        self.assertInvalid(("{}".ljust((1 << 20) + 1), "1 MiB"))

    def test_a_file_reads_the_same_however_it_was_saved(self):
        text = json.dumps(policy(), indent=2)
        clean = self.project.json("policy")
        for saved in ("\ufeff" + text, text.replace("\n", "\r\n"), "\n" + text.replace("  ", "\t") + "\n\n"):
            self.project.write(POLICY, saved)
            self.assertEqual(self.project.json("policy"), clean)

    def test_a_key_cannot_write_to_the_terminal(self):
        self.project.write(POLICY, {"\x1b[2Jkey": 1})
        for command in ("policy", "status", "check-completion"):
            done = self.project.bw(command)
            self.assertIn("[2Jkey", done.stdout + done.stderr)
            self.assertNotIn("\x1b", done.stdout + done.stderr)


@unittest.skipUnless(jsonschema, "needs Python's jsonschema")
class Schema(Story):
    """The schema agrees with `bw policy` on the samples that Reading gives it."""

    def setUp(self):
        schema = json.loads(SCHEMA.read_text(encoding="utf-8"))
        validator = jsonschema.validators.validator_for(schema)
        validator.check_schema(schema)
        self.validator = validator(schema)

    def test_it_accepts_the_valid_policies(self):
        self.each(VALID, self.validator.validate)

    def test_it_refuses_the_invalid_ones(self):
        self.each(INVALID, lambda case: self.assertFalse(self.validator.is_valid(case[0])))

    def test_it_accepts_what_init_writes(self):
        repo = self.repo(False)
        repo.write("package.json", {"scripts": {"test": "node --test", "lint": "eslint ."}})
        self.assertExit(repo.bw("init"), 0)
        self.assertExit(repo.bw("policy"), 0)
        self.validator.validate(json.loads(repo.read(POLICY)))


class Expiry(Story):
    def test_any_expired_rule_becomes_ask(self):
        for decision in ("allow", "deny"):
            rule = until(PAST, decision)
            for rules, line in ((policy(rules={"deploy": rule}), "./deploy.sh"),
                                (policy(actions={"rules": {}, "default": rule}), "./deploy.sh"),
                                (policy(opaque=rule), "sh -c ls")):
                with self.subTest(decision=decision, line=line):
                    self.assertAsks(self.start(rules)[1].propose(line), "expired")

    def test_until_then_it_holds(self):
        _, agent = self.start(policy(rules={"deploy": until(FUTURE), "git-push": until(FUTURE, "deny")}))
        self.assertDenied(agent.propose("git push"))
        self.assertPasses(agent.propose("./deploy.sh"))


class Damage(Story):
    BREAK = f"echo , >> {POLICY}"

    def test_an_invalid_policy_denies_every_side_effect_and_nothing_else(self):
        repo, agent = self.start(policy(opaque="allow"))
        repo.commit()
        repo.sh(self.BREAK)
        self.each(["git push", "./deploy.sh", "sh -c ls"],
                  lambda line: self.assertDenied(agent.propose(line), "policy"))
        self.assertPasses(agent.bash("ls"))
        self.assertPasses(agent.write("src/app.txt", "ok, edited\n"))
        repo.sh(f"git checkout -q {POLICY}")
        self.assertPasses(agent.propose("git push"))

    def test_an_invalid_policy_never_passes_for_complete(self):
        repo, agent = self.start(policy(evidence={"ignore": [".better-workflows"]}))
        agent.bash("./check.sh")
        repo.sh(self.BREAK)
        self.assertExit(repo.bw("check-completion"), 2, "policy")
        self.assertEqual(repo.status()["policy"]["source"], "invalid")

    def test_a_new_session_is_warned_and_still_knows_the_custom_kinds(self):
        repo, _ = self.start()
        repo.sh(self.BREAK)
        agent = Agent(repo)
        self.assertRegex(agent.greeting.context, "(?i)invalid")
        self.assertDenied(agent.propose("./deploy.sh"))

    def test_a_policy_that_was_never_valid_denies_too(self):
        repo, agent = self.start("{,}")
        repo.commit()
        self.assertDenied(agent.propose("git push"), "line 1")
        self.assertExit(repo.bw("check-completion"), 2)

    def test_a_policy_that_cannot_be_read_is_invalid_not_absent(self):
        def unreadable(replacement):
            repo, agent = self.start()
            repo.sh(f"rm {POLICY} && {replacement} {POLICY}")
            self.assertDenied(agent.propose("git push"))
        self.each(["mkdir", "mkfifo", "ln -s policy.json"], unreadable)

    def test_checks_are_still_required_after_it_breaks_or_vanishes(self):
        def damaged(line):
            repo, agent = self.start()
            repo.sh(line)
            agent.write("src/app.txt", "broken\n")
            self.assertSentBack(agent.stop(), "test")
            self.assertPasses(agent.stop(sent_back=True))
        self.each([self.BREAK, f"rm {POLICY}", "rm -r .better-workflows"], damaged)

    def test_stashing_a_new_policy_does_not_switch_it_off(self):
        repo = self.repo(False)
        repo.write(POLICY, policy(rules={"deploy": "deny"}))
        agent = Agent(repo)
        repo.sh("git stash -qu")
        self.assertIn(agent.propose("./deploy.sh").verdict, ("ask", "deny"))
        agent.write("src/app.txt", "broken\n")
        self.assertSentBack(agent.stop(), "test")

    def test_a_session_that_starts_after_its_removal_is_free_of_it(self):
        repo, first = self.start()
        first.event("SessionEnd", reason="other")
        repo.sh(f"rm {POLICY}")
        agent = Agent(repo)
        agent.write("src/app.txt", "broken\n")
        self.assertSilent(agent.stop())

    def test_the_person_hears_at_stop_of_a_change_during_the_session(self):
        repo, agent = self.start()
        repo.write(POLICY, policy(completion={"require": []}))
        answer = agent.stop()
        self.assertPasses(answer)
        self.assertRegex(answer.notice, "policy.* changed")


if __name__ == "__main__":
    unittest.main()
