"""The first policy: which files it ignores, what it warns of, and its offer to run the tests."""
import json

from harness import POLICY, Agent, Story
from terminal import Terminal

MAKEFILE = {"Makefile": "test:\n\t./check.sh\n"}


class FirstPolicy(Story):
    def project(self, files):
        repo = self.repo(False)
        for path, text in {**MAKEFILE, **files}.items():
            repo.write(path, text)
        return repo

    def assertIgnores(self, files, ignored, counted):
        repo = self.project(files)
        self.assertExit(repo.bw("init"), 0)
        self.assertExit(repo.bw("check"), 0)
        for path in ignored:
            repo.write(path, "new words\n")
        self.assertExit(repo.bw("check-completion"), 0)
        for path in counted:
            repo.write(path, "new words\n")
        stale = repo.bw("check-completion", "--json")
        self.assertExit(stale, 2, *counted)

    def test_prose_needs_no_run_even_if_it_is_written_later(self):
        self.assertIgnores({"notes.md": "a\n", "doc/a.rst": "a\n", "web/README.md": "a\n"},
                           ["README.md", "PLAN.md", "docs/new/a.md", "notes.md", "doc/b.rst",
                            "web/README.md"],
                           ["CMakeLists.txt", "requirements.txt", "docs/tool.py", "tests/a.md", "src/ask.md"])

    def test_fixtures_are_not_prose(self):
        fixtures = ["Tests/a.md", "tests/app/README.md", "docs/fixtures/a.md"]
        self.assertIgnores(dict.fromkeys([*fixtures, "docs/a.md", "web/README.md"], "a\n"),
                           ["README.md", "docs/a.md", "web/README.md"], fixtures)

    def test_prose_that_code_or_tests_read_counts(self):
        self.assertIgnores({"README.md": "a\n", "src/lib.rs": '#![doc = include_str!("../README.md")]\r\n',
                            "tests/pages.py": 'pages = (root / "docs").iterdir()\n'},
                           ["CHANGELOG.md"], ["README.md", "docs/a.md"])

    def test_the_pages_of_a_site_count(self):
        self.assertIgnores({"mkdocs.yml": "", "docs/a.md": "a\n"}, ["README.md"], ["docs/a.md"])

    def test_no_prose_is_ignored_where_a_check_reads_it_all(self):
        for files in ({"pytest.ini": "[pytest]\naddopts = --doctest-glob=*.md\n"},
                      {"Makefile": "test: words\nwords:\n\tnpx markdownlint .\n"}):
            self.assertEqual(json.loads(self.project(files).bw("init", "--json").stdout)["ignore"], [])

    def test_a_build_folder_is_ignored_unless_git_does_that(self):
        for gitignore, ignored in (("", True), ("build/\n", False)):
            repo = self.project({"CMakeLists.txt": "enable_testing()\n", ".gitignore": gitignore})
            self.assertEqual("build" in json.loads(repo.bw("init", "--json").stdout)["ignore"], ignored)

    def test_a_part_of_the_tests_is_not_enough(self):
        repo = self.project({"Makefile": "test:\n\tpython3 -c pass $(ONLY)\n"})
        self.assertExit(repo.bw("init"), 0)
        Agent(repo).bash("make test ONLY=one")
        self.assertExit(repo.bw("check-completion"), 2, "partial")

    def test_it_names_a_missing_program_and_a_script_that_it_left_out(self):
        repo = self.project({"Makefile": "lint:\n\teslint --fix .\n", "phpunit.xml": ""})
        self.assertExit(Terminal(repo, "init").finish(), 0, "vendor/bin/phpunit was not found",
                        "Left out `make lint`, because it rewrites files (eslint --fix .)")

    def test_only_a_plain_push_of_a_side_branch_to_origin_needs_no_question(self):
        repo = self.project({})
        repo.sh("git remote add fork ../fork.git && git tag v1 && git checkout -qb topic && "
                "git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk")
        self.assertExit(repo.bw("init"), 0, "except to main or master or trunk.")
        asked = ["origin HEAD:main", "origin HEAD:trunk", "origin topic main", "-f origin topic",
                 "origin +topic", "origin :topic", "origin v1", "--tags", "--no-verify origin topic",
                 "fork topic", 'origin "$branch"']
        for words in ["-u origin topic", "origin HEAD", *asked]:
            answer = json.loads(repo.bw("explain", "--json", f"git push {words}").stdout)
            self.assertEqual(answer["decision"], "ask" if words in asked else "allow", words)

    def test_without_a_usual_default_branch_it_guards_the_one_that_is_checked_out(self):
        for line, more in (("git branch -m develop", ["develop"]), ("git checkout -qb topic", [])):
            repo = self.project({})
            repo.sh(line)
            self.assertEqual(json.loads(repo.bw("init", "--json").stdout)["mainBranches"],
                             ["main", "master", *more])

    def test_on_a_terminal_it_offers_a_run(self):
        for keys, code in (("\n", 0), ("n\n", 2), ("\x04", 2)):
            repo = self.project({})
            done = Terminal(repo, "init").answer("Run `make test` now?", keys).finish()
            self.assertExit(done, 0, "bw install")
            self.assertExit(repo.bw("check-completion"), code)

    def test_a_first_run_that_fails_keeps_the_policy(self):
        repo = self.project({"Makefile": "test:\n\t@echo 'broken' && false\n"})
        self.assertExit(Terminal(repo, "init").answer("now?", "y\n").finish(), 0, "broken", "bw check")
        self.assertIn("make test", repo.read(POLICY))
