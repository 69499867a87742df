"""The manual's examples run, and its links lead somewhere."""
import json
import re
from pathlib import Path

from harness import POLICY, Scratch, Story

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
POLICY_KEYS = {"version", "completion", "evidence", "actions", "opaque", "tdd", "review", "protect",
               "$schema"}


def text(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text(page), re.M | re.S)


def prose(page):
    return re.sub(r"^```.*?^```|`[^`\n]*\]\([^`\n]*`", "", text(page), flags=re.M | re.S)


def anchors(page):
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", prose(page), re.M)}


def pattern(shown):
    """Three dots stand for anything: on a line of their own, for any number of lines."""
    lines = (r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
             for line in shown.splitlines())
    return "".join(lines)


class Manual(Story):
    def scratch(self):
        place = Scratch()
        self.addCleanup(place.close)
        place.sh("git init -q")
        return place

    def test_every_link_leads_somewhere(self):
        links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^)\s]+)\)", prose(page))
                 if "://" not in link]
        self.assertGreater(len(links), len(PAGES))
        for page, link in links:
            with self.subTest(f"{page.name}: {link}"):
                path, _, anchor = link.partition("#")
                target = page.parent / path if path else page
                self.assertTrue(target.exists())
                if anchor:
                    self.assertIn(anchor, anchors(target))

    def test_the_readme_lists_every_page(self):
        self.assertEqual([page.name for page in PAGES[1:] if f"(docs/{page.name})" not in text(PAGES[0])], [])

    def test_the_readme_shows_what_the_demo_prints(self):
        [shown] = blocks(PAGES[0], "text")
        self.assertRegex(self.scratch().bw("demo").stdout, pattern(shown))

    def test_getting_started_runs_as_shown(self):
        project = self.scratch()
        project.write("Makefile", "test:\n\tgrep -q hello greeting.txt\n")
        project.write("greeting.txt", "hello\n")
        project.sh("git add -A && git commit -qm start")
        self.assertRunsAsShown(project, "getting-started.md")

    def test_the_walkthrough_runs_as_shown(self):
        self.assertRunsAsShown(self.own(Scratch()), "walkthrough.md")

    def assertRunsAsShown(self, project, page):
        steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)",
                           "".join(blocks(ROOT / "docs" / page, "console")), re.M)
        self.assertGreater(len(steps), 5)
        for line, shown in steps:
            done = project.run(["bash", "-c", line])
            self.assertRegex(done.stdout + done.stderr, rf"\A{pattern(shown)}\Z", line)

    def test_every_policy_example_is_valid(self):
        project = self.scratch()
        examples = [block for page in PAGES for block in blocks(page, "json")
                    if block.startswith("{") and re.search(r'"(%s)":' % "|".join(POLICY_KEYS), block)
                    and json.loads(block).keys() <= POLICY_KEYS]
        self.assertTrue(examples)
        for example in examples:
            with self.subTest(example):
                project.write(POLICY, example)
                self.assertExit(project.bw("policy"), 0)
