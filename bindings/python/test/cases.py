"""What is particular to Python. tests/bindings/test_python.py runs this against the installed wheel."""
import copy
import ctypes
import dataclasses
import os
import re
import signal
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import libbw
from harness import BW, Story
from libbw import Decision, EvidenceStatus, Outcome, Result, Tool, ToolCall, _errors, _native

HEADERS = BW.parents[1] / "include"


def shell(command, id=None):
    return ToolCall(Tool.SHELL, command=command, id=id)


class Cases(Story):
    def setUp(self):
        self.files = self.repo()
        environment = mock.patch.dict(os.environ, self.files.env, clear=True)
        environment.start()
        self.addCleanup(environment.stop)
        self.open = self.own(libbw.Repo(self.files.dir))
        self.gate = libbw.Gate("test", session="s", cwd=self.files.dir)

    def test_the_declarations_agree_with_the_headers(self):
        claims = [f"offsetof(bw_event, {name}) == {getattr(_native.Event, name).offset} && "
                  f"sizeof(((bw_event *)0)->{name}) == {ctypes.sizeof(kind)}"
                  for name, kind in _native.Event._fields_]
        claims.append(f"sizeof(bw_event) == {ctypes.sizeof(_native.Event)}")
        source = "#include <bw/bw.h>\n" + "".join(f'_Static_assert({claim}, "");\n' for claim in claims)
        self.assertExit(self.files.run(["cc", "-fsyntax-only", f"-I{HEADERS}", "-xc", "-"], stdin=source), 0)
        codes = re.findall(r"BW_E\w+ = (-\d+)", (HEADERS / "bw/error.h").read_text())
        self.assertEqual(set(map(int, codes)), set(_errors.BY_CODE))

    def test_answers_are_enums_and_frozen_dataclasses_that_are_false_unless_good(self):
        evidence = self.open.evidence()
        self.assertFalse(evidence)
        self.assertIs(evidence.results[0].status, EvidenceStatus.MISSING)
        self.assertRaises(dataclasses.FrozenInstanceError, setattr, evidence, "ok", True)
        self.assertIs({rule.kind: rule for rule in self.open.policy().actions}["deploy"].decision,
                      Decision.ALLOW)
        self.assertFalse(self.gate.before_tool(shell("eval $x")))
        self.assertTrue(self.gate.before_tool(shell("./deploy.sh")))
        self.assertIs(self.open.effects()[0].status, Outcome.PENDING)

    def test_a_closed_handle_raises_and_a_run_outlives_its_repo(self):
        with self.open as repo:
            run = repo.begin_run("test", ["./check.sh"])
        repo.close()
        for use in (repo.policy, repo.evidence, repo.effects, repo.reconcile, repo.approvals, repo.__enter__,
                    lambda: repo.begin_run("test"), lambda: repo.again("a"), lambda: repo.approve("a")):
            self.assertRaisesRegex(libbw.ClosedError, "Repo is closed", use)
        with run:
            self.assertIs(run.end(0), EvidenceStatus.FRESH)
        self.assertRaisesRegex(libbw.ClosedError, "Run is closed", run.end, 0)

    def test_a_copy_of_a_handle_is_closed_with_it(self):
        twin = copy.copy(self.open)
        self.open.close()
        self.assertRaises(libbw.ClosedError, twin.policy)

    def test_closing_waits_for_other_threads(self):
        working = threading.Event()

        def use_until_closed():
            with self.assertRaises(libbw.ClosedError):
                while self.open.policy():
                    working.set()

        with ThreadPoolExecutor(4) as pool:
            users = [pool.submit(use_until_closed) for _ in range(4)]
            self.assertTrue(working.wait(30))
            self.open.close()
        for user in users:
            user.result()

    def test_one_of_many_threads_wins_a_side_effect(self):
        with ThreadPoolExecutor(6) as pool:
            verdicts = pool.map(lambda id: self.gate.before_tool(shell("./deploy.sh", id)), "abcdef")
        self.assertEqual(sum(map(bool, verdicts)), 1)

    def test_a_nul_is_refused_in_a_name_and_replaced_in_a_note(self):
        for use in (lambda: libbw.Repo(f"{self.files.dir}\0x"), lambda: self.open.evidence(["test\0x"]),
                    lambda: self.open.begin_run("test", ["true\0"]),
                    lambda: self.gate.before_tool(shell("ls", "1\0")),
                    lambda: self.gate.before_tool(ToolCall(Tool.EDIT, paths=["a\0b"]))):
            self.assertRaisesRegex(libbw.InvalidArgumentError, "NUL", use)
        self.gate.before_tool(shell("./deploy.sh"))
        effect = self.open.settle(self.open.effects()[0].id, Outcome.FAILED, "a\0b\ud83d")
        self.assertEqual(effect.detail, "a\ufffdb\ufffd")

    def test_a_lone_surrogate_is_no_way_past_the_gate(self):
        call = shell("./deploy.sh 0 \ud83d \udcff", "\ud800")
        self.assertTrue(self.gate.before_tool(call))
        self.gate.after_tool(call, 0)
        self.assertIn("already happened", self.gate.before_tool(dataclasses.replace(call, id="2")).reason)
        self.assertEqual(libbw.explain(call.command, self.files.dir).actions, ("deploy",))
        self.assertTrue(self.gate.before_tool(ToolCall(Tool.OTHER, name="note", input={"a": "\ud83d\0"})))

    def test_an_explanation_is_true_only_if_the_line_is_allowed(self):
        self.assertTrue(libbw.explain("ls", self.files.dir))
        self.assertFalse(libbw.explain("bw repair", self.files.dir))

    def test_the_policy_has_the_workflows_rules(self):
        policy = libbw.parse_policy('{"version": 1, "tdd": {"mode": "on"}, "review": {"highRisk": ["db"]}}')
        self.assertEqual((policy.tdd.mode, policy.review.high_risk), ("on", ("db",)))

    @unittest.skipIf(sys.platform == "darwin", "its file system takes only UTF-8")
    def test_a_path_need_not_be_utf8(self):
        root = self.files.dir.rename(self.files.home / "caf\udce9")
        for given in (root, str(root), bytes(root)):
            with libbw.Repo(given) as repo:
                self.assertEqual(repo.root, root)
        with libbw.Repo(root) as repo, repo.begin_run("test", ["./check.sh", b"\xff"]) as run:
            self.assertEqual((run.cwd, run.argv), (root, ("./check.sh", "\udcff")))
            self.assertIs(run.end(0), EvidenceStatus.FRESH)
            (root / "\udcfe").touch()
            self.assertEqual(repo.evidence().results[0].changed_count, 1)
        gate = libbw.Gate("test", cwd=root, guarded=[b"\xfe"])
        self.assertFalse(gate.before_tool(ToolCall(Tool.EDIT, paths=["\udcfe"])))
        self.assertTrue(gate.before_tool(ToolCall(Tool.EDIT, paths=["\udcfd"])))
        self.assertRaises(libbw.NoRepoError, libbw.Repo, root.parent / "\udcfd")

    def test_nothing_but_zero_is_success(self):
        call = shell("./deploy.sh", "1")
        self.gate.before_tool(call)
        run = self.own(self.open.begin_run("test", ["./check.sh"]))
        for wrong in (False, 0.0, "0", 1 << 32):
            self.assertRaises((TypeError, libbw.InvalidArgumentError), self.gate.after_tool, call, wrong)
            self.assertRaises((TypeError, libbw.InvalidArgumentError), run.end, wrong)
        self.assertIs(run.end(-signal.SIGKILL), EvidenceStatus.UNATTRIBUTED)
        self.gate.after_tool(call, -signal.SIGKILL)
        self.assertIs(self.open.effects()[0].status, Outcome.UNKNOWN)

    def test_a_string_is_not_taken_for_a_list(self):
        self.assertRaises(TypeError, self.open.evidence, "test")
        self.assertRaises(TypeError, libbw.Gate, "test", guarded="secrets")
        self.assertRaises(TypeError, self.gate.before_tool, ToolCall(Tool.EDIT, paths="a.txt"))

    def recalling(self, recall):
        self.gate.before_tool(shell("./deploy.sh", "1"))
        return dataclasses.replace(self.gate, recall=recall).before_tool(shell("./deploy.sh", "2"))

    def test_recall_runs_in_the_callers_thread_and_may_use_the_library(self):
        seen = []

        def recall(call, transcript):
            seen.append((threading.current_thread(), len(self.open.effects())))
            return Result.NOT_RUN

        self.assertTrue(self.recalling(recall))
        self.assertEqual(seen, [(threading.current_thread(), 1)])

    def test_a_failed_recall_proves_nothing(self):
        for recall in (lambda *_: 1 / 0, lambda *_: None, lambda *_: False):
            with self.assertLogs("libbw", "ERROR"):
                self.assertFalse(self.recalling(recall))

    def test_an_interrupt_in_recall_reaches_the_caller(self):
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, before)
        self.assertRaises(KeyboardInterrupt, self.recalling, lambda *_: signal.raise_signal(signal.SIGINT))
        self.assertEqual([effect.status for effect in self.open.effects()], [Outcome.PENDING])


if __name__ == "__main__":
    unittest.main()
