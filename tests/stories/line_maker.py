"""Makes random bash lines from stand-in programs: actN is a side effect, chkN a check, cmdN neither.

Each name is used once in a line, so a trace of a run says which commands ran. Every line is valid
bash and ends by itself. Some of the actN stand in text that bash does not run.
"""
import random

NAMES = 24
DEEPEST = 4


class LineMaker:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.used = {"act": 0, "chk": 0, "cmd": 0, "fn": 0, "END": 0}
        self.nests_a_shell = False

    def pick(self, *choices):
        """One of the choices, called if it is a function."""
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def name(self, family):
        self.used[family] += 1
        return f"{family}{self.used[family]}" if self.used[family] <= NAMES else "true"

    def program(self):
        name = self.name(self.pick("act", "act", "chk", "chk", "chk", "cmd"))
        return self.pick(*[name] * 8, f"'{name}'", f'{name[:1]}"{name[1:]}"', f"\\{name}",
                         f"{name[:2]}\\\n{name[2:]}")

    def argument(self, depth):
        def act():
            return self.name("act")

        def inner():
            return self.sequence(depth + 1)

        inert = ["-x", "a#b", '"it\'s"', "'7\" )'", "\\;", "$HOME", '"${x:-a b}"', "$((1 << 2))", "{}",
                 "done", "$'\\'; '", '"${x#\'"\'}"', lambda: f"'; {act()}'", lambda: f'"\\$({act()})"',
                 lambda: f"'$({act()})'", lambda: f'"&& {act()}"', lambda: f"\\`{act()}\\`", act]
        live = [lambda: f"$( {inner()} )", lambda: f'"a $( {inner()}\n) b"', lambda: f"`{self.program()}`",
                lambda: f'"${{x:-$( {inner()} )}}"', lambda: f"<( {inner()} )",
                lambda: f'"$(cat {self.document(depth + 1, "")})"']
        return self.pick(*inert, *(live if depth < DEEPEST else []))

    def document(self, depth, rest):
        """A here-document, with `rest` after its operator, through the newline that ends it."""
        self.used["END"] += 1
        end = f"END{self.used['END']}"
        opener, tab = self.pick((f"<<{end}", ""), (f"<<'{end}'", ""), (f'<< "{end}"', ""),
                                (f"<<-{end}", "\t"))
        lines = [self.pick("it's", '7" (1))', "# a", "", f" {end}", lambda: self.name("act"),
                           lambda: f"'$({self.name('act')})'", lambda: f"\\$({self.name('act')})")
                 for _ in range(self.random.randrange(3))]
        return f"{opener}{rest}\n" + "".join(f"{tab}{line}\n" for line in [*lines, end])

    def simple(self, depth):
        words = [self.pick(*[""] * 8, "X=1", "env X=1", "command", "nice -n 1", "timeout -k 1 9", "2>&1"),
                 self.program(), *(self.argument(depth) for _ in range(self.pick(0, 0, 0, 1, 2))),
                 self.pick(*[""] * 8, ">/dev/null", "2>&1", "&>/dev/null", "<<< a", "</no/such/file")]
        return self.pick(" ", " ", " ", "  ", " \\\n ").join(filter(None, words))

    def builtin(self):
        return self.pick("true", "false", "exit 1", "exit 1", "exit", "exit 0", "exit $?", "cd d", "cd d",
                         "echo a", "set -o pipefail", "set -o pipefail", "set +o pipefail", "set -e", "rc=$?",
                         "exit $rc", "wait", "trap 'exit 0' EXIT", "pushd d", "[[ a < b ]]", "(( 1 > 2 ))",
                         "echo $((1 / 0))")

    def nested_shell(self):
        self.nests_a_shell = True
        text = self.name(self.pick("act", "chk")) + self.pick("", " || true", lambda: f"; {self.name('act')}")
        return self.pick(f"eval '{text}'", f'bash -ec "{text}"', f"sh <<< '{text}'")

    def compound(self, depth):
        def part():
            return self.sequence(depth + 1) + self.pick("; ", "\n")

        def function():
            self.used["fn"] += 1
            name = f"fn{self.used['fn']}"
            return f"{{ {self.pick(f'{name}()', f'function {name}')} {{ {part()}}}; {name}; }}"

        def after_document():
            return self.pick("", lambda: f" && {self.name('act')}", lambda: f" | {self.name('chk')}")

        return self.pick(
            lambda: f"( {part()})", lambda: f"{{ {part()}}}", lambda: f"{{ {part()}}} 2>&1",
            lambda: f"if {part()}then {part()}fi", lambda: f"if {part()}then {part()}else {part()}fi",
            lambda: f"if ! {self.command(depth + 1)}; then {self.builtin()}; fi",
            lambda: f"if {part()}then :; else {self.builtin()}; fi",
            lambda: f"for x in 1 2; do {part()}done", lambda: f"while {part()}do {part()}break; done",
            lambda: f"case a in {self.pick('a', 'b|c', '(a)')}".rstrip(")") + f") {part()};; *) {part()}esac",
            lambda: f"out=$( {part()})", function,
            lambda: f"{{ {self.pipeline(depth + 1)}; rc=$?; {self.builtin()}; exit $rc; }}",
            lambda: f"{{ {self.program()} {self.document(depth, after_document())}}}")

    def command(self, depth):
        roll = self.random.random()
        if roll < 0.3 and depth < DEEPEST:
            return self.compound(depth + 1)
        if roll > 0.99:
            return self.nested_shell()
        return self.builtin() if roll > 0.8 else self.simple(depth)

    def joined(self, make, counts, joints):
        text = make()
        for _ in range(self.pick(*counts)):
            text += self.pick(*joints) + make()
        return text

    def pipeline(self, depth):
        return self.pick(*[""] * 12, "! ", "time ") + self.joined(
            lambda: self.command(depth), [0, 0, 0, 0, 1], [" | ", " |\n", " |& "])

    def chain(self, depth):
        text = self.joined(lambda: self.pipeline(depth), [0, 0, 1, 2][:4 - depth // 2],
                           [" && ", " && ", " &&\n", " || "])
        return text + self.pick(*[""] * 8, " || exit 1", " || { echo no; exit 2; }")

    def sequence(self, depth):
        return self.joined(lambda: self.chain(depth), [0, 0, 0, 1, 2][:5 - min(depth, 2)],
                           ["; ", "; ", "\n", " & ", lambda: f" # it's; {self.name('act')}\n"])

    def line(self):
        return self.pick("", "", "set -o pipefail; ") + self.sequence(0)
