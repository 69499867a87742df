"""Command lines of 1 MiB, in twenty times as much memory."""
import itertools
import unittest

from harness import POLICY, Agent, Story, capped, policy

MIB = 1 << 20


def filled(part, start="", end=""):
    """`part` over and over, with a new number for each @."""
    parts, room = [], MIB - len(start + end)
    for number in itertools.count():
        parts.append(part.replace("@", str(number)))
        room -= len(parts[-1])
        if room < 0:
            return start + "".join(parts[:-1]) + end


class HugeLines(Story):
    def setUp(self):
        self.here = self.repo(policy(rules={"git-push": "deny"}))
        self.agent = Agent(self.here, **capped(20 * MIB))

    def test_harmless_lines_pass(self):
        for shape in [("ls|", "", "ls"), ("x;",), ("ls && ls || ", "", "ls"), ("echo @ >/dev/null\n",),
                      (" 'a b'", "echo"), (' "$(ls src)"', "echo"), (" build/some/longer/path/@.o", "rm -f"),
                      ("if x; then y; fi;",), ("line $x\n", "cat <<E\n", "E")]:
            with self.subTest(shape):
                self.assertPasses(self.agent.propose(filled(*shape)))

    def test_what_matters_is_found_among_them(self):
        half = "ls|" * (MIB // 8)
        for command, words in [("git push", "git-push"), ("(x $(git push))", "git-push"),
                               (f"tee {POLICY}", "the policy"), ("bw accept", "bw accept")]:
            with self.subTest(command):
                self.assertDenied(self.agent.propose(f"{half}{command}|{half}ls"), words)

    def test_a_check_among_them_counts_only_if_it_decides(self):
        many = "pwd && " * 2000
        self.agent.bash(f"{many}./check.sh && {many}pwd || pwd")
        self.assertNotFresh(self.here)
        self.agent.bash(f"{many}./check.sh && {many}pwd")
        self.assertFresh(self.here)

    def test_another_repositorys_policy_cannot_be_passed_by(self):
        other = self.repo(policy(rules={"ship": "deny"},
                                 actions={"custom": [{"kind": "ship", "argv": [["ship"]]}]}))
        self.assertDenied(self.agent.propose(f"cd '{other.dir}'; {'x; ' * 2000}ship"), "another repository")

    def test_a_line_that_does_not_fit_is_refused_by_name(self):
        for shape in [("echo @ >>notes;",), ("cd a;",), (" a", "rm"), (" -v", "curl"), ("``", "echo "),
                      ("A=1 ", "", "ls"), ("sh -c ls;",), ("ls;", "f() { ", "}; f")]:
            with self.subTest(shape):
                self.assertDenied(self.agent.propose(filled(*shape)), "12 MiB", "Split it")

    def test_thousands_of_commands_that_write_still_fit(self):
        self.assertPasses(self.agent.propose("".join(f"echo {n} >>notes{n % 9};" for n in range(7000))))


if __name__ == "__main__":
    unittest.main()
