"""Includes point one way, as docs/architecture.md draws them."""
import graphlib
import re
import unittest
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]', re.M)
SEARCHED = [ROOT / "libbw", ROOT / "libbw/include", ROOT / "bw-hooks/common"]

PARTS = {"rules", "policy", "ledger", "git", "kinds", "project"}
# What each folder may include besides itself and the public headers.
MAY_INCLUDE = {
    "include": set(),
    "base": set(),
    "shell": {"base"},
    "runners": {"base", "shell"},
    "model": {"base", "runners"},
    **{part: PARTS | {"model", "runners", "shell", "base"} for part in PARTS},
    "gate": PARTS | {"model", "runners", "shell", "base"},
    "api": PARTS | {"gate", "model", "runners", "shell", "base"},
    "workflow": {"base"},
    "bw-cli": {"base", "bw-hooks"},
    "bw-hooks": {"base"},
    "bindings": set(),
}


def layer(file):
    parts = file.relative_to(ROOT).parts
    return parts[1] if parts[0] == "libbw" else parts[0]


def sources(*folders):
    return [file for folder in folders for file in sorted((ROOT / folder).rglob("*.[ch]"))
            if "node_modules" not in file.parts]


def includes():
    """Each (file, header) pair in the product, with the header found as the compiler might."""
    for file in sources("libbw", "bw-cli", "bw-hooks", "bindings"):
        folders = [folder for folder in file.parents if folder.is_relative_to(ROOT)]
        for name in INCLUDE.findall(file.read_text(encoding="utf-8")):
            places = (folder / name for folder in [*folders, *SEARCHED])
            header = next(filter(Path.is_file, places), None)
            if header:
                yield file, header.resolve()


class Layers(unittest.TestCase):
    def test_every_folder_has_its_place(self):
        self.assertEqual({layer(file) for file in sources("libbw")} - MAY_INCLUDE.keys(), set())

    def test_includes_point_down(self):
        crossing = [(file, header) for file, header in includes() if layer(file) != layer(header)]
        self.assertTrue(crossing, "no include was recognised")
        wrong = [f"{file.relative_to(ROOT)} includes {header.relative_to(ROOT)}" for file, header in crossing
                 if layer(header) not in MAY_INCLUDE[layer(file)] | {"include"}]
        self.assertEqual(wrong, [])

    def test_no_two_folders_depend_on_each_other(self):
        graph = defaultdict(set)
        for file, header in includes():
            graph[layer(file)] |= {layer(header)} - {layer(file)}
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as cycle:
            self.fail("these include each other in a circle: " + ", ".join(cycle.args[1]))

    def test_decisions_do_not_read_json_by_key(self):
        """A kind reads by key only what another program wrote: an answer of gh or npm, or a manifest."""
        read = re.compile(r'\bjs_(?:get|str|int|is|says)\(\s*(?:js_get\()?([\w.>-]+)')
        foreign = {"reply.json", "pull", "release", "asset", "answer", "package", "package_json", "listed",
                   "arguments", "p->local"}
        found = {(layer(file), name) for file in sources("libbw/gate", "libbw/rules", "libbw/kinds")
                 for name in read.findall(file.read_text("utf-8"))}
        self.assertTrue(found, "no read was recognised")
        self.assertEqual({pair for pair in found if pair[0] != "kinds" or pair[1] not in foreign}, set())

    def test_the_library_knows_no_hosts_payload(self):
        field = re.compile(r'"(hook_event_name|tool_input|tool_response|hookSpecificOutput)"')
        self.assertEqual([file for file in sources("libbw") if field.search(file.read_text("utf-8"))], [])

    def test_the_library_names_no_hosts_files(self):
        descriptors = "".join(file.read_text("utf-8") for file in ROOT.glob("bw-hooks/*/descriptor.c"))
        names = re.findall(r'\.(?:folder|user_folder|\w+_variable|instructions) = "(.+)"', descriptors)
        self.assertIn(".claude", names)
        names.remove(".github")  # Copilot only lodges there. The library reads a project's CI from it.
        named = re.compile(r"(?<![\w)\]])(%s)\b" % "|".join(map(re.escape, names)))
        self.assertEqual([file for file in sources("libbw") if named.search(file.read_text("utf-8"))], [])
