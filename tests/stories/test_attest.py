"""Keys, attestations, and verifying them where there is no ledger."""
import base64
import json
import re
import shutil
import unittest
from pathlib import Path

import suite
from harness import POLICY, Agent, Story, policy
from reviews import reviewed

# What precedes a raw Ed25519 key in its DER form (RFC 8410).
DER_PREFIX = bytes.fromhex("302a300506032b6570032100")


class Keys(Story):
    def test_a_key_is_private_outside_any_repository_and_never_replaced(self):
        here = self.scratch()
        self.assertExit(here.bw("key", "show"), 2, "bw key new")
        public = here.bw("key", "new").stdout
        self.assertEqual(len(base64.b64decode(public)), 32)
        self.assertExit(here.bw("key", "new"), 2, "already")
        self.assertEqual(here.bw("key", "show").stdout, public)
        path = Path(here.json("key", "show")["path"])
        self.assertEqual((path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777), (0o600, 0o700))
        self.assertEqual(list(here.dir.iterdir()), [])
        path.write_text("torn")
        self.assertExit(here.bw("key", "show"), 2, "not a key")

    def test_the_agent_may_verify_but_not_sign(self):
        _, agent = self.start()
        self.each(["bw key new", "bw attest", "bw attest --json HEAD"],
                  lambda line: self.assertDenied(agent.propose(line)))
        self.assertPasses(agent.propose("bw attest verify HEAD --keys keys"))


class Signer(Story):
    def setUp(self):
        self.here, self.agent = self.start()
        self.public = self.here.json("key", "new")["public"]
        self.here.write("../keys", self.public + "\n")

    def attest(self):
        self.agent.bash("./check.sh")
        return self.here.json("attest")

    def verify(self, revision="HEAD", keys="../keys", **place):
        return self.here.bw("attest", "verify", revision, "--keys", keys, **place)


class Signing(Signer):
    def test_only_the_commits_own_content_counts(self):
        self.assertExit(self.here.bw("attest"), 2, "not proved", "test is missing")
        self.here.write("a.c", "a\n")
        self.agent.bash("./check.sh")
        self.assertExit(self.here.bw("attest"), 2, "nothing uncommitted")
        self.assertEqual(self.here.sh("git for-each-ref refs/notes"), "")
        self.here.commit()
        self.here.write("a.c", "moved on\n")
        self.assertExit(self.here.bw("attest", "main"), 0, "Attested", "./check.sh")
        self.assertEqual(self.here.sh("git ls-remote origin 'refs/notes/*'"), "")

    def test_the_commit_needs_a_policy_that_requires_something_and_is_in_force(self):
        self.agent.bash("./check.sh")
        self.here.write(POLICY, policy(completion={"require": []}))
        self.assertExit(self.here.bw("attest"), 2, "policy in force")
        self.here.commit()
        self.assertExit(self.here.bw("attest"), 2, "requires no check")
        self.assertExit(self.verify(), 2, "requires no check")
        self.here.sh(f"git rm -q {POLICY} && git commit -qm none")
        self.assertExit(self.verify(), 2, "has no " + POLICY)
        self.assertExit(self.here.bw("attest", "nope"), 2, "nope")

    def test_a_checkout_with_crlf_has_the_same_policy(self):
        self.here.write(".gitattributes", "*.json text eol=crlf\n")
        self.here.commit()
        self.here.sh(f"rm {POLICY} && git checkout -q {POLICY}")
        self.assertIn("\r\n", self.here.read(POLICY))
        self.attest()
        self.assertExit(self.verify(), 0)

    def test_the_statement(self):
        self.here.write("a.c", "a\n")
        review = reviewed(self.here)
        commit = self.here.commit()
        statement = json.loads(base64.b64decode(self.attest()["envelope"]["payload"]))
        predicate = statement["predicate"]
        self.assertEqual(statement["_type"], "https://in-toto.io/Statement/v1")
        self.assertEqual(statement["subject"][0]["digest"],
                         {"gitCommit": commit, "gitTree": self.here.sh("git rev-parse HEAD^{tree}")})
        self.assertEqual([(each["kind"], each["command"]) for each in predicate["checks"]],
                         [("test", "./check.sh")])
        self.assertEqual(predicate["policyDigest"], self.here.json("policy")["digest"])
        self.assertEqual((predicate["review"]["id"], predicate["review"]["state"]),
                         (review["id"], "approved"))
        self.here.json("attest")
        self.assertEqual(self.here.sh("git notes --ref bw show | wc -l").strip(), "1")

    @unittest.skipUnless(shutil.which("openssl"), "needs OpenSSL")
    def test_openssl_agrees_with_the_signature(self):
        self.attest()
        envelope = json.loads(self.here.sh("git notes --ref bw show"))
        kind, payload = envelope["payloadType"].encode(), base64.b64decode(envelope["payload"])
        self.here.write("../key.der", DER_PREFIX + base64.b64decode(self.public))
        self.here.write("../signature", base64.b64decode(envelope["signatures"][0]["sig"]))
        for body, code in ((payload, 0), (payload.replace(b"test", b"lint"), 1)):
            self.here.write("../signed", b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(body), body))
            self.assertExit(self.here.run("openssl pkeyutl -verify -pubin -keyform DER -inkey key.der -rawin "
                                          "-in signed -sigfile signature".split(), cwd=".."), code)


class Verifying(Signer):
    def test_in_a_shallow_clone_with_no_ledger_and_no_key(self):
        self.here.commit()
        self.attest()
        self.here.sh("git push -q origin main refs/notes/bw && rm -r ~/.config/bw && "
                     "git clone -q --depth 1 file://$HOME/remote.git ../ci")
        self.assertExit(self.verify(cwd="../ci"), 2, "git fetch origin refs/notes/bw:refs/notes/bw")
        self.here.sh("git fetch -q origin refs/notes/bw:refs/notes/bw", cwd="../ci")
        self.assertExit(self.verify(cwd="../ci"), 0, "Verified", self.public)
        self.assertEqual(self.here.status(cwd="../ci")["ledger"]["entries"], 1)

    def test_a_wrong_key_a_changed_payload_and_a_wrong_tree(self):
        envelope = self.attest()["envelope"]
        self.here.write("../other", base64.b64encode(bytes(range(32))).decode())
        self.assertExit(self.verify(keys="../other"), 2, "no trusted key")
        old = self.here.sh("git rev-parse HEAD^{tree}")
        self.here.write("a.c", "a\n")
        self.here.commit()
        self.here.sh("git notes --ref bw copy HEAD~ HEAD")
        self.assertExit(self.verify(), 2, "other content")
        payload = base64.b64decode(envelope["payload"]).decode()
        envelope["payload"] = base64.b64encode(
            payload.replace(old, self.here.sh("git rev-parse HEAD^{tree}")).encode()).decode()
        self.here.sh("git notes --ref bw add -f -F -", stdin=json.dumps(envelope) + "\nnot JSON\n[]\n{}\n")
        self.assertExit(self.verify(), 2, "changed afterwards")
        self.assertIs(self.here.json("attest", "verify", "--keys", "../keys")["ok"], False)

    def test_a_reworded_commit_is_the_same_content(self):
        self.attest()
        self.here.sh("git commit -q --amend -m reworded")
        self.assertExit(self.verify(), 0)

    def test_the_notes_of_two_people_merge_without_loss(self):
        self.here.sh("git clone -q ../remote.git ../second")
        theirs = {"cwd": "../second", "env": {"XDG_CONFIG_HOME": str(self.here.home / "their-config")}}
        self.here.write("../their-keys", self.here.bw("key", "new", **theirs).stdout)
        Agent(self.here, "../second").bash("./check.sh")
        self.here.json("attest", **theirs)
        self.here.sh("git push -q origin refs/notes/bw", **theirs)
        self.attest()
        self.assertExit(self.verify(keys="../their-keys"), 2)
        self.here.sh("git fetch -q origin +refs/notes/bw:refs/notes/bw-origin && "
                     "git notes --ref bw merge bw-origin && git push -q origin refs/notes/bw")
        self.each(["../keys", "../their-keys"], lambda keys: self.assertExit(self.verify(keys=keys), 0))

    def test_the_file_of_keys_as_people_save_it(self):
        self.attest()
        for content, code, words in [
            (f"\ufeff# team\r\n\r\n  {self.public}\tlaptop\r\n", 0, "Verified"),
            ("", 2, "no key"),
            (f"{self.public}\nssh-ed25519 AAAA\n", 2, "line 2"),
            (self.public.encode("utf-16"), 2, "UTF-16"),
        ]:
            with self.subTest(words):
                self.here.write("../keys", content)
                self.assertExit(self.verify(), code, words)
        self.assertExit(self.verify(keys="missing"), 2, "missing")
        self.assertExit(self.here.bw("attest", "verify"), 1, "--keys")
        self.assertExit(self.here.bw("attest", "verfy", "HEAD"), 1, "verify")


class Travelling(Signer):
    def clone(self):
        """Attests the files, and verifies that in a second clone."""
        self.here.commit()
        self.assertExit(self.here.bw("attest"), 0)
        self.here.write("../keys", f"{self.here.json('key', 'show')['public']} the author\n")
        self.here.sh("git clone -q . ../other && git -C ../other fetch -q origin refs/notes/bw:refs/notes/bw")
        self.assertExit(self.verify(cwd="../other"), 0, "Signed by the author")

    def tasks(self):
        return self.here.json("task", "show", cwd="../other")["tasks"]

    def test_proved_tasks_show_with_their_signer_but_the_gate_wants_its_own_run(self):
        repo = self.here
        self.agent.bash("./check.sh")
        repo.sh("bw task new a --goal A --add One --add Two --add Three && bw task done T1 && "
                "bw task done T2 --manual seen")
        repo.write("odd/tasks/a.md", repo.read("odd/tasks/a.md").replace("[ ]", "[x]"))
        self.clone()
        self.assertEqual([(task["proof"], task.get("signer")) for task in self.tasks()],
                         [("attested", "the author"), ("manual", "the author"), ("none", None)])
        self.assertExit(repo.bw("status", cwd="../other"), 0, "Attested by the author", "evidence.trust")
        self.assertExit(repo.bw("statusline", cwd="../other"), 0, "attested")
        self.assertNotFresh(repo, "missing", cwd="../other")

        repo.write("../other/src/app.txt", "ok, edited\n")
        self.assertEqual((self.tasks()[0]["proof"], repo.status(cwd="../other")["attestation"]),
                         ("stale", None))
        repo.sh("git -C ../other checkout -q src")
        repo.write("../keys", base64.b64encode(bytes(32)) + b"\n")
        self.assertExit(self.verify(cwd="../other"), 2)
        self.assertEqual([task["proof"] for task in self.tasks()], ["none"] * 3)

    def test_a_key_that_the_policy_trusts_makes_the_check_fresh_unless_it_failed_here(self):
        repo = self.here
        repo.write(POLICY, policy({"run": "./check.sh", "whole": True}, evidence={"trust": [self.public]}))
        self.agent.bash("./check.sh")
        self.clone()
        self.assertFresh(repo, cwd="../other")
        repo.bw("run", "--kind", "test", "./check.sh", cwd="../other", env={"DURING": "exit 1"})
        self.assertExit(self.verify(cwd="../other"), 0)
        self.assertNotFresh(repo, "failed", cwd="../other")

    def test_counts_and_caveats_reach_the_tick_the_document_and_the_other_clone(self):
        self.here, agent = suite.start(self, app=suite.BROKEN, prelude=False)
        repo = self.here
        repo.write(POLICY, {**json.loads(repo.read(POLICY)), "evidence": {
            **json.loads(repo.read(POLICY))["evidence"], "trust": [repo.json("key", "new")["public"]]}})
        agent.bash("pytest")
        agent.write("tests/test_m.py", "@skip " + suite.MUL)
        agent.bash("pytest")
        repo.sh("bw task new a --goal A --add One && bw task done T1")
        self.assertRegex(repo.read("odd/tasks/a.md"),
                         r"\(2 passed, 1 skipped\) passed .*Serious caveat: .*mul")
        self.clone()
        self.assertExit(self.verify(cwd="../other"), 0, "Serious caveat", "test_mul")
        self.assertTrue(self.tasks()[0]["caveats"][0]["serious"])
        self.assertNotFresh(repo, cwd="../other")

    def test_the_receipt_and_the_attestation_print_one_id(self):
        repo = self.here
        repo.sh("bw task new a --goal A && echo more >> docs/guide.md")
        reviewed(repo)
        repo.commit()
        self.agent.bash("./check.sh")
        printed = repo.bw("review", "show").stdout + repo.bw("attest").stdout + self.verify().stdout
        self.assertEqual(re.findall(r"tree (\w+)", printed), [repo.status()["tree"][:8]] * 3)

    def test_either_base64_alphabet(self):
        envelope = self.attest()["envelope"]
        for field in (envelope["signatures"][0], envelope):
            key = "sig" if "sig" in field else "payload"
            field[key] = base64.urlsafe_b64encode(base64.b64decode(field[key])).decode().rstrip("=")
        self.here.sh("git notes --ref bw add -f -F -", stdin=json.dumps(envelope))
        self.assertExit(self.verify(), 0)
