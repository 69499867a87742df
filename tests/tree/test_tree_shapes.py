"""In every shape of repository the id is git's, with a cache and without, and hidden edits show."""
import os
import shutil
import sys
import unittest
from pathlib import Path
from unittest import mock

from harness import under_caps
from private_copies import from_conda
from trees import COARSE, COMMIT, Tree, TreeStory

LIBRARY = f"git init -q ../lib && (cd ../lib && echo l > l && {COMMIT})"
SUBMODULE = f"{LIBRARY} && git submodule -q add ../lib vendor && {COMMIT}"
EDITS = ["echo more >> src/a", "echo new > src/new", "mkdir -p x/y && echo z > x/y/z", "chmod +x top",
         "mv src/deep src/moved", "rm top", "ln -s src link", "git add -A --sparse", "git commit -qm edits"]


class Shapes(TreeStory):
    def works(self, tree, *more):
        self.follow(tree, *more, *EDITS)
        self.assertCached(tree)

    def test_plain(self):
        self.works(self.tree())

    def test_unborn_branch(self):
        self.works(self.tree(commit=False))

    def test_no_files_at_all(self):
        self.follow(self.own(Tree()), "mkdir empty", "echo x > empty/x", "rm empty/x")

    def test_sha256(self):
        self.works(self.tree(init="--object-format=sha256"))

    def use_a_newer_git(self):
        """Only CI downloads one."""
        folder = Path(__file__).resolve().parents[2] / ".cache/git"
        if not (folder / "bin/git").exists():
            if not os.environ.get("CI") or not shutil.which("micromamba"):
                self.skipTest("reftable needs git 2.45")
            from_conda("git>=2.45", folder)
        patch = mock.patch.dict(os.environ, PATH=f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}")
        patch.start()
        self.addCleanup(patch.stop)

    def test_reftable(self):
        if self.scratch().run(["git", "init", "--ref-format=reftable"]).returncode:
            self.use_a_newer_git()
        tree = self.tree("git config --global init.defaultRefFormat reftable && " + SUBMODULE,
                         init="--ref-format=reftable")
        self.follow(tree, *EDITS, "git -C vendor commit -q --allow-empty -m moved", "git switch -qc other")

    def test_index_version_4(self):
        self.works(self.tree("git update-index --index-version 4"))

    def test_many_files_feature(self):
        self.works(self.tree("git config feature.manyFiles true && git status"))

    def test_split_index(self):
        self.works(self.tree("git config core.splitIndex true && git update-index --split-index"),
                   "echo x > forced.log", "git add -f forced.log", "echo y >> forced.log", "touch x.log")

    def test_linked_worktree(self):
        tree = self.tree("git worktree add -q ../linked && echo only-here > main-only")
        self.check(tree)
        tree.enter("../linked")
        self.works(tree)

    def test_sparse_checkout(self):
        for how in ("--cone src", "--cone --sparse-index src", "--no-cone /src /top /.gitignore"):
            with self.subTest(how):
                tree = self.tree(f"git sparse-checkout set {how}")
                self.assertEqual(self.check(tree).hidden, [])
                self.works(tree, "mkdir docs && echo new > docs/new", "echo edited > docs/c", "rm -r docs")

    def test_autocrlf(self):
        tree = self.tree(f"printf 'old\\r\\n' > old && {COMMIT} && git config core.autocrlf true")
        self.works(tree, r"printf 'a\r\n' > src/a", r"printf 'new\r\n' > old", r"printf 'x\r\n' > fresh")

    def test_attributes_that_convert(self):
        tree = self.tree(r"printf '* text=auto\n*.id ident\n*.u16 working-tree-encoding=UTF-16LE\n' "
                         "> .gitattributes")
        self.works(tree, r"printf 'a\r\n' > src/a", "echo '$Id: 1 $' > x.id", r"printf 'a\0' > x.u16")

    def test_a_clean_filter_is_asked_every_time(self):
        tree = self.tree("echo '*.f filter=f' > .gitattributes && echo x > x.f && echo 1 > ../says && "
                         "git config filter.f.clean 'cat - ~/says'")
        self.follow(tree, "echo 2 > ../says", *EDITS)

    def test_file_systems_without_modes_or_links(self):
        tree = self.tree(f"ln -s top was-link && {COMMIT} && git config core.filemode false && "
                         "git config core.symlinks false")
        self.works(tree, "rm was-link && echo text > was-link", "echo x > new && chmod +x new")

    def test_a_file_system_that_ignores_case(self):
        self.follow(self.tree("git config core.ignoreCase true"), "echo x > new", "mv top TOP", "mv TOP top",
                    "rm src/a", "echo x > src/A", "rm src/A && mv docs DOCS", "echo x > DOCS/new")

    def test_odd_names(self):
        tree = self.tree()
        self.works(tree, r"echo x > $'caf\xe9'", r"mkdir $'\xff\n' && echo x > $'\xff\n/\t\"'",
                   r"echo x > ':(top)a' && echo x > '*' && echo x > ./-n && echo x > 'a\b' && echo x > ' '",
                   r"echo x > $'\xe9.log'", "echo x > src.a && echo x > src0 && echo x > src-")

    def test_names_that_git_refuses(self):
        self.follow(self.tree(), "echo x > src/.GIT", "rm src/.GIT && mkdir git~1 && echo x > git~1/x",
                    "rm -r git~1 && ln -s top .gitmodules")

    def test_a_merge_conflict(self):
        tree = self.tree(f"git switch -qc other && echo 1 > top && {COMMIT} && git switch -q main && "
                         f"echo 2 > top && {COMMIT}")
        self.works(tree, "! git merge other")

    def test_files_that_are_not_files(self):
        self.works(self.tree(), "mkfifo pipe", "rm pipe && echo x > pipe", "rm pipe && mkfifo pipe")

    def test_a_large_file(self):
        self.works(self.tree(), "head -c 5000000 /dev/zero > large", "echo x >> large", "rm large")

    def test_a_large_file_is_never_copied(self):
        tree = self.tree("echo '* text=auto' > .gitattributes")
        for line in (r"printf '\r' > large && truncate -s 5M large top && chmod +x top",
                     "echo x >> .gitignore", "rm -r docs && mv large docs && echo x >> .gitignore"):
            tree.sh(line)
            self.assertCached(tree)
        kept = [file for file in (tree.state / "objects").rglob("*") if file.is_file()]
        self.assertLess(max(file.stat().st_size for file in kept), 1000)

    @under_caps
    def test_a_file_larger_than_memory_is_hashed(self):
        tree = self.tree()
        tree.sh("truncate -s 200M large")
        first = tree.snap()
        tree.sh("echo x >> large")
        self.assertNotEqual(tree.snap().tree, first.tree)

    def test_a_large_file_that_git_converts(self):
        self.follow(self.tree("echo '* text=auto' > .gitattributes"),
                    r"yes $'a line\r' | head -n 600000 > large")

    def test_files_of_every_length_around_a_block(self):
        self.follow(self.tree(), "for n in {0..130} 65530 65535 140000; do head -c $n /dev/zero > f$n; done")

    def test_enough_files_for_a_second_thread(self):
        tree = self.tree()
        for folder in range(101):
            (tree.dir / f"d{folder}").mkdir()
            for name in range(300):
                os.link(tree.dir / "top", tree.dir / f"d{folder}/{name}")
        self.follow(tree, "rm d0/0 d99/99 d53/7 && echo x > d99/99")


class Surroundings(TreeStory):
    """Each of these changes the id while every file in the tree keeps its stat data."""

    def changes(self, setup, line):
        tree = self.tree(setup)
        self.assertCached(tree)
        before = tree.snap()
        tree.sh(line)
        self.assertNotEqual(self.check(tree), before)

    def test_each(self):
        crlf = r"printf 'x\r\n' > new"
        self.each([
            ("mkdir -p empty/inner", "echo x > empty/inner/new"),
            ("mkdir logs && echo x > logs/a.log", "echo x > logs/new"),
            ("echo x > src/new && echo .gitignore > src/.gitignore", "echo new >> src/.gitignore"),
            (f"{crlf} && echo .gitattributes >> .gitignore && touch .gitattributes",
             "echo '* text' >> .gitattributes"),
            ("echo x > new", "echo new >> .git/info/exclude"),
            (crlf, "echo '* text' > .git/info/attributes"),
            (crlf, "git config core.autocrlf input"),
            (crlf, "git config --global core.autocrlf input"),
            (f"{crlf} && git config include.path ~/more", "git config -f ~/more core.autocrlf input"),
            (f"{crlf} && git config includeIf.onbranch:other.path ~/more && "
             "git config -f ~/more core.autocrlf input", "git symbolic-ref HEAD refs/heads/other"),
            ("echo x > new", "mkdir -p ~/.config/git && echo new > ~/.config/git/ignore"),
            ("echo x > new && git config core.excludesFile '~/mine'", "echo new > ~/mine"),
            (crlf, "mkdir -p ~/.config/git && echo '* text' > ~/.config/git/attributes"),
            ("echo x > a.log", "git add -f a.log"),
            ("echo x > a.log && git add -f a.log", "git rm -q --cached a.log"),
            (SUBMODULE, "git -C vendor commit -q --allow-empty -m moved"),
            ("mkdir inner && echo x > inner/x", f"cd inner && git init -q && {COMMIT}"),
        ], lambda case: self.changes(*case))

    def test_gits_variables(self):
        tree = self.tree(r"printf 'x\r\n' > new")
        before = self.check(tree)
        tree.env.update(GIT_CONFIG_COUNT="1", GIT_CONFIG_KEY_0="core.autocrlf", GIT_CONFIG_VALUE_0="input")
        self.assertNotEqual(self.check(tree), before)


class Hidden(TreeStory):
    def hides(self, setup, path, shown_as):
        """Each edit to `path` leaves the id alone, and yet gives a new snapshot until it is undone."""
        tree = self.tree(setup)
        original = tree.read(path)
        seen = [self.check(tree)]
        for line in (f"echo 1 > {path}", f"echo 2 > {path}", f"rm {path}"):
            tree.sh(line)
            snapshot = self.check(tree)
            self.assertEqual((snapshot.tree, snapshot.hidden_paths), (seen[0].tree, [shown_as]))
            self.assertNotIn(snapshot, seen)
            seen.append(snapshot)
        tree.write(path, original)
        self.assertEqual(self.check(tree), seen[0])

    def test_assume_unchanged(self):
        self.hides("git update-index --assume-unchanged src/a", "src/a", "src/a")

    def test_skip_worktree(self):
        self.hides("git update-index --skip-worktree src/a", "src/a", "src/a")

    def test_submodule(self):
        self.hides(SUBMODULE, "vendor/l", "vendor")

    def test_submodule_of_a_submodule(self):
        self.hides(f"{SUBMODULE} && git -C vendor submodule -q add ~/lib inner", "vendor/inner/l", "vendor")

    def test_nested_repository(self):
        self.hides(f"{LIBRARY} && mv ../lib nested", "nested/l", "nested")

    def test_nested_repository_without_a_commit(self):
        self.hides("git init -q nested && echo l > nested/l", "nested/l", "nested")

    def test_a_fixed_file_comes_back_when_what_took_its_place_goes(self):
        self.follow(self.tree("git update-index --assume-unchanged top docs/c"),
                    "rm top && mkdir top && echo x > top/x", "rm -r top", "rm -r docs && echo x > docs",
                    "rm docs")

    def test_a_submodule_comes_and_goes(self):
        self.follow(self.tree(SUBMODULE), "git submodule -q deinit vendor", "git submodule -q update --init",
                    "rm -rf vendor", "mkdir vendor", "rmdir vendor && echo x > vendor")

    def test_a_broken_submodule_is_named_with_a_way_out(self):
        tree = self.tree(f"{SUBMODULE} && mv vendor moved")
        with self.assertRaisesRegex(AssertionError, "repository at moved: .* list it in evidence.ignore"):
            tree.snap()
        tree.ignore = ["moved"]
        self.assertEqual(tree.snap().hidden, [])

    def test_a_clean_submodule_costs_no_git(self):
        tree = self.tree(SUBMODULE)
        self.assertEqual(self.check(tree).hidden, [])
        self.assertCached(tree)


class Races(TreeStory):
    def test_same_size_edit_with_its_time_put_back(self):
        for cached in (True, False):
            tree = self.tree("touch -t 200101010000 top && git add -A && git init -q unborn")
            before = self.check(tree).tree if cached else tree.recipe()
            tree.let_the_clock_tick()
            tree.sh("echo T > top && touch -t 200101010000 top")
            after = tree.snap()
            self.assertEqual(tree.differences(before, after.tree), {"top"})
            self.assertEqual(after.hidden_paths, ["unborn"])

    @unittest.skipUnless(COARSE.exists(), "needs 64-bit Linux")
    def test_edits_within_one_tick_of_the_clock(self):
        tree = self.tree(coarse=True)
        clock = tree.run([sys.executable, "-c", "import os; print(os.stat('top').st_ctime_ns)"])
        self.assertEqual(int(clock.stdout) % 10**7, 0, "the clock is not coarse")
        seen = set()
        for number in range(10, 50):
            tree.write("top", str(number))
            seen.add(tree.snap().tree)
        self.assertEqual(len(seen), 40)


class Cost(TreeStory):
    def costs(self, tree, *steps):
        self.check(tree)
        for line, ran in steps:
            tree.sh(line)
            self.assertEqual(self.check(tree).ran, ran, line)

    def test_an_edit_runs_no_git_and_a_new_name_runs_one(self):
        for setup in ("true", "git config core.ignoreCase true", "git config core.fileMode false"):
            with self.subTest(setup):
                self.costs(self.tree(setup), ("echo more >> src/a", []), ("rm docs/c", []),
                           ("chmod +x top", []), ("echo x > src/new", ["check-ignore"]),
                           ("touch src/a && git status", []),
                           ("mkdir build && echo x > build/x", ["check-ignore"]), ("echo y > build/y", []))

    def test_attributes_for_other_files_cost_one_question(self):
        self.costs(self.tree("echo '*.png filter=lfs -text' > .gitattributes"),
                   ("echo more >> src/a", ["check-attr"]), ("true", []))


class LeftOut(TreeStory):
    def test_the_policys_patterns_and_progress_documents(self):
        tree = self.tree()
        tree.ignore = ["docs", "*.tmp", "build"]
        before = self.check(tree)
        for line in ("echo more >> docs/c", "echo x > src/x.tmp", "mkdir build && echo x > build/x",
                     "mkdir -p odd/tasks && echo x > odd/tasks/a.md", COMMIT,
                     "mkdir -p openspec/changes/a && echo x > openspec/changes/a/tasks.md", "rm -r docs"):
            tree.sh(line)
            self.assertEqual(self.check(tree), before, line)
        tree.sh("echo x > odd/tasks/run.py")
        self.assertNotEqual(self.check(tree).tree, before.tree)
        tree.sh("rm odd/tasks/run.py")

    def test_the_complete_tree_holds_them_too(self):
        tree = self.tree("echo '*.md text' > .gitattributes")
        tree.ignore = ["docs", "*.md"]
        for line in ("echo x > docs/new && rm docs/c", r"printf 'a\r\n' > src/a.md", "echo x > docs/x.log",
                     "mkdir -p docs/a/b && echo x > docs/a/b/c && echo c > docs/a/.gitignore",
                     "chmod +x src/a.md", "mkdir -p only && echo x > only/a.md", "rm -r docs"):
            tree.sh(line)
            self.check(tree)
            self.assertEqual(tree.snap("-c").tree, tree.recipe(complete=True), line)

    def test_a_huge_or_broken_folder_stays_as_it_was_last_seen(self):
        tree = self.tree()
        tree.ignore = ["docs", "broken", "*.bin"]
        before = tree.snap("-c")
        tree.sh("(cd docs && seq 2001 | xargs touch) && git init -q broken && echo x > broken/.git/index && "
                "truncate -s 100G big.bin")
        for _ in ("warm", "cold"):
            tree.let_the_clock_tick()
            self.assertEqual((tree.snap("-c"), tree.snap().ran), (before, []))
            tree.sh("rm -r cache", cwd=tree.state)

    def test_one_more_or_less_file_needs_no_recipe(self):
        tree = self.tree("echo x > out.txt")
        self.check(tree)
        for tree.ignore in (["out.txt"], []):
            snapshot = tree.snap()
            self.assertEqual((snapshot.tree, "add" in snapshot.ran), (tree.recipe(), False))

    def test_a_conflict_in_what_is_left_out(self):
        tree = self.tree(f"git switch -qc other && echo 1 > top && {COMMIT} && git switch -q main && "
                         f"echo 2 > top && {COMMIT} && ! git merge other")
        tree.ignore = ["top"]
        self.check(tree)
        self.assertEqual(tree.snap("-c").tree, tree.recipe(complete=True))

    def test_a_pattern_through_a_link_or_at_a_submodule(self):
        tree = self.tree(f"{SUBMODULE} && ln -s src link")
        tree.ignore = ["link/deep", "vendor"]
        self.assertCached(tree)

    def test_a_file_that_is_only_intended(self):
        tree = self.tree("echo x > docs/new && git add -N docs/new")
        tree.ignore = ["docs"]
        self.assertCached(tree)

    def test_a_revision_is_what_its_checkout_would_give(self):
        tree = self.tree(SUBMODULE)
        tree.ignore = ["docs"]
        before = self.check(tree)
        tree.sh(f"echo more >> top && {COMMIT}")
        self.assertEqual(tree.snap("-r", "HEAD~"), before)


if __name__ == "__main__":
    unittest.main()
