"""Task documents are read as people write them, and an edit keeps every other byte."""
import difflib
import json
import random
import re

from harness import Story
from task_shapes import SHAPES, listed

PATH = "odd/tasks/lamp.md"
SAVED_AS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "a BOM": lambda text: "\ufeff" + text,
    "no final newline": lambda text: text.rstrip("\n"),
    "blank lines around": lambda text: f"\n\n{text}\n\n",
    "spaces at line ends": lambda text: text.replace("\n", " \n"),
    "no-break spaces": lambda text: re.sub(r"(?<=\S) (?=[A-Z\[*—|])", "\u00a0", text),
    "capital headings": lambda text: re.sub(r"(?m)^## .*", lambda found: found[0].upper(), text),
    "a blank line before each item": lambda text: re.sub(r"\n(?=[-*|#] )", "\n\n", text),
}


def summary(document):
    return [f"{'x' if task['done'] else '-'} {task['id']} {task['text']}" for task in document["tasks"]]


def difference(before, after):
    """The lines that went and those that came."""
    delta = list(difflib.ndiff(before.splitlines(), after.splitlines()))
    return [[line[2:] for line in delta if line[0] == sign] for sign in "-+"]


class Documents(Story):
    def setUp(self):
        self.here = self.repo()

    def task(self, command, *args):
        done = self.here.bw("task", command, "--json", "lamp", *args)
        self.assertExit(done, 0)
        return json.loads(done.stdout)

    def edit(self, *args):
        """The document after a command, and the lines that the command took out and put in."""
        before = self.here.read(PATH)
        document = self.task(*args)
        return (document, *difference(before, self.here.read(PATH)))

    def for_each_shape(self, test):
        for name, shape in SHAPES.items():
            with self.subTest(name):
                self.here.write(PATH, shape.text)
                test(shape)


class Reading(Documents):
    def test_each_shape_however_it_was_saved(self):
        ways = {"as it is": str, **SAVED_AS}
        for name, shape in SHAPES.items():
            for way, save in ways.items():
                self.here.write(f"odd/tasks/{name}, {way}.md", save(shape.text))
        documents = {document["name"]: document for document in self.here.json("task", "list")["documents"]}
        for name, shape in SHAPES.items():
            with self.subTest(name):
                for way in ways:
                    document = documents[f"{name}, {way}"]
                    self.assertEqual((summary(document), document["objective"], document["complete"]),
                                     (shape.tasks, "Light the room.", False), way)

    def test_the_scope_is_only_what_is_stated(self):
        cases = [
            ("## Scope\n- `src/`\n- lib/**/*.c\n- `a.c`, `b/__init__.py`\n- docs\n",
             ["src", "lib/**/*.c", "a.c", "b/__init__.py", "docs"], []),
            ("## Scope\n- Run `make dev` on `main`\n- `make dev`\n- The `Header` component\n- Frontend\n", [],
             []),
            ("## Scope\nNo content changes in `lib/data.ts`.\n", [], []),
            ("## Scope\n- No content changes in `lib/data.ts`\n- `src`\n", ["src"], []),
            ("## Scope\n- `src`, but not `src/old`\n- `lib`\n  - leave it alone\n", [], []),
            ("## Scope\n- Leave alone:\n  - `lib`\n\nFrozen:\n- `ci`\n\n### Also frozen\n- `web`\n", [], []),
            ("## Scope exclusions\n- `lib`\n", [], []),
            ("# Avoid double pushes\n- `src`\n\n## Alcance autorizado\n- `src`\n", ["src"], []),
            ("## Scope\n**Out of scope**\n- `web`\n\nIn scope:\n- `src`\n", ["src"], ["web"]),
            ("## Scope\n- `src`\n\n## Out of scope\n- `src/old`\n- The `api` folder\n", ["src"], ["src/old"]),
            ("## Scope and constraints\n- `my new folder`\n- `main`\n", ["my new folder", "main"], []),
            ("## Scope\n- `/etc`\n- `..`\n- `**`\n", [], []),
        ]
        for number, (text, _, _) in enumerate(cases):
            self.here.write(f"odd/tasks/{number}.md", text)
        for document in self.here.json("task", "list")["documents"]:
            text, *paths = cases[int(document["name"])]
            self.assertEqual([document["scope"], document["excluded"]], paths, text)

    def test_prose_is_shown_as_prose_and_a_new_path_stays_clear_of_it(self):
        self.here.write(PATH, "## Scope\nLeave alone:\n- `lib`\n")
        document = self.task("scope", "--add", "src")
        self.assertEqual((document["scope"], document["constraints"]), (["src"], ["Leave alone:", "`lib`"]))

    def test_a_table_never_takes_its_words_from_specs_or_routes(self):
        self.here.write(PATH, "## Tasks\n| ID | Specs | Route | Status | Evidence |\n|-|-|-|-|-|\n"
                              "| T1 Wire it | S1 | inline | done | ok |\n| T2 | S2 | inline | pending | |\n")
        self.assertEqual(summary(self.task("add", "Dim it")), ["x T1 Wire it", "- T2 ", "- T3 Dim it"])

    def test_colour_codes_from_a_terminal_hide_no_task(self):
        self.here.write(PATH, listed("\x1b[32m- [x] T1 Wire it\x1b[0m\n- \x1b[1;31m[ ] T2\x1b[0m Fit it\n"))
        self.assertEqual(summary(self.task("done", "T2", "--manual=seen")), ["x T1 Wire it", "x T2 Fit it"])

    def test_a_long_document_reads_like_a_short_one(self):
        for start, row in (("", "- [ ] T{0} Step {0}\n  - [x] a step of it\n"),
                           ("| ID | Task | Status |\n|-|-|-|\n", "| T{0} | Step {0} | pending |\n"),
                           ("", "### T{0}: Step {0}\n```\n- [ ] T0 x\n\n## Log\n```\n- Status: pending\n")):
            with self.subTest(row):
                self.here.write(PATH, listed(start + "".join(row.format(n) for n in range(1, 3001))))
                self.assertEqual(summary(self.task("show")), [f"- T{n} Step {n}" for n in range(1, 3001)])

    def test_the_next_step_is_its_section_or_else_the_first_open_task(self):
        for name, step in {"Spanish boxes": "Pegar.", "boxes": "T2: Fit the shade", "no tasks": None}.items():
            self.here.write(PATH, SHAPES[name].text)
            self.assertEqual(self.task("show")["nextStep"], step)

    def test_a_file_that_cannot_be_read_says_why_and_hides_no_other(self):
        self.here.write("odd/tasks/wide.md", SHAPES["boxes"].text.encode("utf-16"))
        self.here.write("odd/tasks/huge.md", "x" * (4 * 2**20 + 1))
        self.here.write(PATH, listed("- [ ] T1 Caf\xe9\n").encode("latin-1"))
        self.assertExit(self.here.bw("task", "show", "wide"), 2, "UTF-8")
        self.assertExit(self.here.bw("task", "add", "huge", "More"), 2, "4 MiB")
        self.assertExit(self.here.bw("task", "list"), 0, "UTF-8", "4 MiB", "0 of 1 done")
        self.assertEqual(self.task("done", "T1", "--manual", "seen")["tasks"][0]["proof"], "manual")
        self.assertIn(b"- [x] T1 Caf\xe9\n", (self.here.dir / PATH).read_bytes())


class Editing(Documents):
    def test_done_changes_only_the_status_and_adds_the_evidence(self):
        def test(shape):
            at = next((index for index, task in enumerate(shape.tasks) if task[0] == "-"), None)
            if at is None:
                return
            document, went, came = self.edit("done", shape.tasks[at].split()[1], "--manual", "seen lit")
            self.assertEqual(summary(document),
                             [*shape.tasks[:at], "x" + shape.tasks[at][1:], *shape.tasks[at + 1:]])
            self.assertEqual(document["tasks"][at]["proof"], "manual")
            self.assertLessEqual(len(went), 1, went)
            self.assertIn("manual. seen lit", came[-1])
            if shape.done:
                self.assertEqual((*went, came[0]), shape.done)
        self.for_each_shape(test)

    def test_add_takes_the_form_of_the_last_task(self):
        def test(shape):
            document, went, came = self.edit("add", "More")
            self.assertEqual((summary(document), went), (shape.tasks + [f"- {document['id']} More"], []))
            if shape.added:
                self.assertEqual([line for line in came if line], shape.added.strip("\n").split("\n"))
        self.for_each_shape(test)

    def test_change_reopens_drops_and_restates(self):
        def test(shape):
            if len(shape.tasks) < 2:
                return
            first, second = (task.split()[1] for task in shape.tasks[:2])
            document, went, came = self.edit("change", "--why", "it flickers", "--reopen", first, "--drop",
                                             second,
                                             "--goal", "Light the hall.", "--next", "Buy a bulb.", "--scope",
                                             "src")
            self.assertEqual(summary(document), ["-" + shape.tasks[0][1:], *shape.tasks[2:]])
            self.assertEqual([document[key] for key in ("objective", "nextStep", "scope")],
                             ["Light the hall.", "Buy a bulb.", ["src"]])
            self.assertLessEqual(len(set(went) - {"Light the room.", "Pegar."}), 2, went)
            self.assertMentions(came[-1], "it flickers", f"dropped {second}", "was: Light the room.")
        self.for_each_shape(test)

    def test_an_edit_keeps_the_way_that_the_file_was_saved(self):
        def edited(text):
            self.here.write(PATH, text)
            self.task("add", "More")
            self.task("done", "T2", "--manual", "seen")
            return re.sub(r"\d{4}-\d\d-\d\d", "DATE", self.here.read(PATH))

        for name in ("boxes", "a table", "headings"):
            plain = edited(SHAPES[name].text)
            for way in ("CRLF", "CR", "a BOM", "no final newline", "blank lines around"):
                with self.subTest((name, way)):
                    self.assertEqual(edited(SAVED_AS[way](SHAPES[name].text)), SAVED_AS[way](plain))

    def test_typed_text_stays_text(self):
        texts = ["## Tasks", "[x] T9 done", "a | b", "*stars* and _lines_", "<!-- gone", "```", "1. one",
                 "`*`",
                 ".env support", "[a](b) &amp; \\", "<b>bold</b>", "ñandú ✅", "x\n- [x] T8 forged"]
        for name in ("boxes", "a table", "fields"):
            self.here.write(PATH, SHAPES[name].text)
            with self.subTest(name):
                document = self.task("change", "--why", "## why", *(f"--add={text}" for text in texts))
                self.assertEqual([(task["text"], task["done"]) for task in document["tasks"][2:]],
                                 [(text.replace("\n", " "), False) for text in texts])
        for text in texts:
            document = self.task("change", "--why", "more", f"--goal={text}", f"--next={text}")
            self.assertEqual({document["objective"], document["nextStep"]}, {text.replace("\n", " ")})
            self.assertEqual(len(document["tasks"]), 2 + len(texts))

    def test_an_edit_that_cannot_be_made_leaves_the_file(self):
        for text, args, words in (
            ("## Tasks\n```\n", ["add", "lamp", "More"], "code fence"),
            (listed("- [ ] T1 a\n- [ ] T1 b\n"), ["done", "lamp", "T1", "--manual=x"], "lines 7 and 8"),
            (listed("- [ ] T1 a\n"), ["done", "lamp", "T2", "--manual=x"], "it has T1"),
            (listed("- [x] T1 a\n"), ["change", "lamp", "--why=x", "--add=b", "--drop=T1"],
             "finished work is kept"),
            (listed("- [ ] T1 a\n"), ["change", "lamp", "--why=x", "--drop=T1", "--scope=../x"],
             "inside the worktree"),
        ):
            with self.subTest(words):
                self.here.write(PATH, text)
                self.assertExit(self.here.bw("task", *args), 2, words)
                self.assertEqual(self.here.read(PATH), text)

    def test_a_shuffled_document_is_edited_rightly_or_not_at_all(self):
        lines = [line for shape in SHAPES.values() for line in shape.text.split("\n")]
        chance, edits = random.Random(7), 0
        for _ in range(60):
            text = "## Tasks\n" + "\n".join(chance.sample(lines, chance.randint(1, 14)))
            self.here.write(PATH, text)
            before = self.task("show")["tasks"]
            with self.subTest(text):
                if self.here.bw("task", "add", "lamp", "More").returncode:
                    self.assertEqual(self.here.read(PATH), text)
                    continue
                edits += 1
                after = [(task["text"], task["done"]) for task in self.task("show")["tasks"]]
                self.assertCountEqual(after,
                                      [(task["text"], task["done"]) for task in before] + [("More", False)])
                self.assertEqual(difference(text, self.here.read(PATH))[0], [])
        self.assertGreater(edits, 50)
