"""The installed man pages and completions know every command and option, as real shells and man see them."""
import json
import re
import shlex

from harness import BW, POLICY, Story

SHARE = BW.parent.parent / "share"


def walk(command, path=("bw",)):
    yield path, command
    for below in command["commands"]:
        yield from walk(below, (*path, below["name"]))


class Manual(Story):
    def setUp(self):
        self.here = self.scratch()
        self.commands = list(walk(self.here.json("help")))
        self.assertGreater(len(self.commands), 30)

    def assertCompletes(self, shell, load, ask):
        """`ask` gives the script that prints, on one line, what the shell offers for some words."""
        cases = [([*path, "--"], {"--" + option["name"] for option in command["options"]})
                 for path, command in self.commands]
        cases += [([*path, ""], {below["name"] for below in command["commands"]})
                  for path, command in self.commands if command["commands"]]
        cases += [(["bw", "-C", "task", "--json", "re"], {"resume"})]
        done = self.here.run([shell], stdin="\n".join([load, *(ask(words) for words, _ in cases)]))
        self.assertEqual((done.stderr, len(done.stdout.splitlines())), ("", len(cases)))
        for (words, expected), line in zip(cases, done.stdout.splitlines()):
            self.assertEqual({word for word in line.split() if word.startswith(words[-1])}, expected, words)

    def test_bash(self):
        self.assertCompletes(
            "bash", f". {shlex.quote(str(SHARE))}/bash-completion/completions/bw; complete -p bw >/dev/null",
            lambda words: f'COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}; '
                          '_bw; echo "${COMPREPLY[*]}"')

    def test_zsh(self):
        # zsh completes only inside its line editor, so the offers are caught where they are handed over.
        self.assertCompletes(
            "zsh", f"fpath=({shlex.quote(str(SHARE))}/zsh/site-functions); autoload _bw; "
                   "_describe() { print -r -- ${${(P)2}%%:*} }",
            lambda words: f"words=({shlex.join(words)}) CURRENT={len(words)}; _bw")

    def test_fish(self):
        self.assertCompletes(
            "fish", f"set fish_complete_path {shlex.quote(str(SHARE))}/fish/vendor_completions.d",
            lambda words: f"echo (complete -C {shlex.quote(' '.join(words))} | string replace -r '\\t.*' '')")

    def page(self, name):
        """The words of a man page, without roff's font changes and escapes."""
        return re.sub(r"\\f.|\\&|\\", "", (SHARE / "man" / name).read_text())

    def test_the_page_of_commands(self):
        sections = dict(re.findall(r"^\.SS (.*)\n((?:(?!\.S[SH]).*\n)*)", self.page("man1/bw.1"), re.M))
        self.assertEqual(list(sections), [" ".join(path) for path, _ in self.commands[1:]])
        for path, command in self.commands[1:]:
            own = {option["name"] for option in command["options"]} - {"help", "directory"}
            self.assertMentions(sections[" ".join(path)], *("--" + name for name in own))

    def test_the_page_of_the_policy(self):
        schema = json.loads((SHARE / "bw/policy.schema.json").read_text())
        keys = [f"{section}.{key}" for section, node in schema["properties"].items()
                for key in node.get("properties", {})]
        self.assertMentions(self.page("man5/bw-policy.5"), POLICY, "expiresAt", "kinds[].scope", *keys)
