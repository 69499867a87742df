"""A repository whose snapshot can be taken, and git's recipe to hold it against."""
import os
import shutil
import time
from dataclasses import dataclass, field
from pathlib import Path

from harness import Scratch, Story

BUILT = Path(os.environ["BW_BUILD"]).resolve() / "tests/tree"
COARSE = BUILT / "coarse.so"
TICK = 0.05  # of the clock that coarse.c makes

# Left out of every id.
PROGRESS = ["odd/tasks/*.md", "openspec/changes/*/tasks.md", "openspec/changes/*/apply-progress.md",
            "openspec/changes/*/verify-report.md"]

START = """mkdir -p src/deep docs && echo a > src/a && echo b > src/deep/b && echo c > docs/c &&
echo t > top && printf 'build/\\n*.log\\n' > .gitignore"""
COMMIT = "git add -A && git commit -qm next"


@dataclass
class Snapshot:
    tree: str
    hidden: list
    ran: list = field(compare=False)  # the git commands that it took

    @property
    def hidden_paths(self):
        return sorted(edit.partition(" ")[2] for edit in self.hidden)


class Tree(Scratch):
    """`dir` is the worktree under test; `ignore` stands for the policy's evidence.ignore."""

    def __init__(self, init="", coarse=False):
        super().__init__()
        self.program_under_test = BUILT / "snap"
        self.ignore = []
        self.coarse = coarse
        if coarse:
            self.env["LD_PRELOAD"] = str(COARSE)
            self.env["ASAN_OPTIONS"] += ":verify_asan_link_order=0"
        self.sh(f"git init -q {init}")

    def git(self, *args, **options):
        done = self.run(["git", *args], **options)
        if done.returncode:
            raise AssertionError(f"git {args} exited {done.returncode}:\n{done.stderr}")
        return done.stdout.rstrip("\n")

    def enter(self, path):
        """Makes another worktree the one under test."""
        self.dir = (self.dir / path).resolve()

    @property
    def git_dir(self):
        link = self.dir / ".git"
        return link if link.is_dir() else self.dir / link.read_text().removeprefix("gitdir: ").strip()

    @property
    def common_dir(self):
        link = self.git_dir / "commondir"
        return (self.git_dir / link.read_text().strip()).resolve() if link.exists() else self.git_dir

    @property
    def state(self):
        return self.common_dir / "better-workflows"

    def let_the_clock_tick(self):
        """After this, nothing that has been written counts as too new to trust."""
        time.sleep(TICK + 0.012 if self.coarse else 0.012)

    def snap(self, *options, **run_options):
        trace = self.home / "trace"
        trace.write_bytes(b"")
        done = self.run([self.program_under_test, *options, *self.ignore],
                        env={"GIT_TRACE2": str(trace), "GIT_TRACE2_BRIEF": "1"}, **run_options)
        if done.returncode:
            raise AssertionError(f"snap exited {done.returncode}:\n{done.stderr}")
        tree, _, hidden = done.stdout.partition("\n")
        ran = [line.split()[1].decode() for line in trace.read_bytes().splitlines()
               if line.startswith(b"cmd_name ")]
        return Snapshot(tree, hidden.split("\0")[:-1], ran)

    def snap_without_cache(self):
        state = self.home / "other-state"
        shutil.rmtree(state / "cache", ignore_errors=True)
        return self.snap("-s", state)

    def private(self, *stores):
        """The variables that keep git's writing away from the repository, and let it read `stores`."""
        objects = self.home / "oracle-objects"
        objects.mkdir(exist_ok=True)
        return {"GIT_INDEX_FILE": str(self.home / "oracle-index"), "GIT_OBJECT_DIRECTORY": str(objects),
                "GIT_ALTERNATE_OBJECT_DIRECTORIES":
                    ":".join(str(store / "objects") for store in (self.common_dir, *stores))}

    def recipe(self, reread=False, complete=False):
        """Git's id. `reread` makes git read every file, where it would trust its own stat data."""
        env, copy = self.private(), self.home / "oracle-index"
        copy.unlink(missing_ok=True)
        if (self.git_dir / "index").exists():
            shutil.copy2(self.git_dir / "index", copy)
            if reread:
                os.utime(copy, (1, 1))
        git = ["git", "-c", "core.splitIndex=false"]
        # Exit code 1 is a nested repository without a commit, which is then left out.
        added = self.run([*git, "add", "-A", "--sparse", "--ignore-errors"], env=env)
        if added.returncode > 1:
            raise AssertionError(f"git add failed:\n{added.stderr}")
        if not complete and (self.ignore or (self.dir / "odd").exists() or (self.dir / "openspec").exists()):
            self.git(*git[1:], "rm", "-rqf", "--cached", "--sparse", "--ignore-unmatch", "--",
                     *PROGRESS, *self.ignore, env=env)
        return self.git(*git[1:], "write-tree", env=env)

    def differences(self, one, other):
        """The paths that differ between two trees, ours or the recipe's."""
        names = self.git("diff-tree", "-r", "-z", "--name-only", "--ignore-submodules=none", one, other,
                         env=self.private(self.state))
        return set(names.split("\0")[:-1])


class TreeStory(Story):
    def tree(self, setup="true", commit=True, **options):
        tree = self.own(Tree(**options))
        tree.sh(f"{START} && {COMMIT if commit else 'true'} && {setup}")
        return tree

    def assertSame(self, one, other):
        self.assertEqual([one.tree, *one.hidden], [other.tree, *other.hidden])

    def check(self, tree):
        """Takes a snapshot, which must be git's and the same without the cache."""
        tree.let_the_clock_tick()
        snapshot = tree.snap()
        self.assertEqual(snapshot.tree, tree.recipe())
        self.assertSame(snapshot, tree.snap_without_cache())
        return snapshot

    def follow(self, tree, *lines):
        self.check(tree)
        for line in lines:
            tree.sh(line)
            with self.subTest(line):
                self.check(tree)

    def assertCached(self, tree):
        self.check(tree)
        self.assertEqual(tree.snap().ran, [])
