"""Random changes to a worktree. A few names, reused at every depth, make the changes run into each other."""
import os
import shutil

FOLDERS = ["a", "b", "a.b", "build", "caf\udce9"]
NAMES = [*FOLDERS, "a-", "a0", "f.txt", "g.txt", "x.log", "y.tmp", "n\nl", ":c", "F.txt"]
IGNORE_RULES = ["*.log", "build/", "build", "!x.log", "/a", "b/*", "!b/a", "*.txt", ".gitignore",
                ".gitattributes", "a/**/f.txt", "*", "!*/"]
ATTRIBUTE_RULES = ["* text=auto", "*.txt text", "*.txt -text", "g.txt eol=crlf", "f.txt ident", "*.log diff"]


def weight(times):
    def mark(change):
        change.weight = times
        return change
    return mark


class Changes:
    """Each method with a weight is one kind of change. It may find that it cannot be made."""

    def __init__(self, tree, random):
        self.tree = tree
        self.random = random
        self.log = []
        self.kinds = [kind for kind in vars(Changes).values() if hasattr(kind, "weight")]

    def make_one(self):
        kind, = self.random.choices(self.kinds, [kind.weight for kind in self.kinds])
        self.log.append(kind.__name__)
        try:
            kind(self)
        except (OSError, IndexError) as error:
            self.note(f"(not made: {type(error).__name__})")

    def note(self, *details):
        self.log[-1] += "".join(" " + ascii(detail).replace(ascii(str(self.tree.dir))[1:-1], ".")
                                for detail in details)

    def pick(self, choices):
        choice = self.random.choice(choices)
        self.note(str(choice))
        return choice

    def walk(self):
        """The folders and the other entries, without following a link or touching what would break git."""
        folders, others = [self.tree.dir], []
        for folder in folders:
            for path in sorted(folder.iterdir()):
                if path.name not in (".git", ".gitmodules"):
                    (folders if path.is_dir() and not path.is_symlink() else others).append(path)
        return folders, others

    def some_folder(self):
        return self.pick(self.walk()[0])

    def some_file(self):
        return self.pick([path for path in self.walk()[1] if not path.is_symlink()])

    def some_entry(self):
        folders, others = self.walk()
        return self.pick(folders[1:] + others)

    def some_tracked(self):
        return self.pick(self.tree.git("ls-files", "-z").split("\0")[:-1])

    def cleared(self, path):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
        return path

    def some_place(self):
        return self.cleared(self.some_folder() / self.pick(NAMES))

    def content(self):
        return self.pick([b"", b"one\n", b"two\n", b"one\r\n", b"two\r\n", b"\0\r\n", b"$Id$\n",
                          b"$Id: 1 $\n", b"%d\n" % self.random.randrange(1000)])

    def rules(self, choices):
        return "".join(self.pick(choices) + "\n" for _ in range(self.random.randrange(3)))

    def git(self, *args, cwd="."):
        self.note(*map(str, args), self.tree.run(["git", "--literal-pathspecs", *args], cwd).returncode)

    @weight(22)
    def add_file(self):
        self.some_place().write_bytes(self.content())

    @weight(14)
    def edit(self):
        self.some_file().write_bytes(self.content())

    @weight(8)
    def edit_keeping_the_size(self):
        path = self.some_file()
        path.write_bytes(path.read_bytes()[::-1])

    @weight(4)
    def edit_keeping_the_size_and_time(self):
        path = self.some_file()
        before = path.stat()
        # Within the tick in which git indexed the file, this would leave no trace at all.
        self.tree.let_the_clock_tick()
        path.write_bytes(path.read_bytes()[::-1])
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    @weight(3)
    def set_the_time(self):
        os.utime(self.some_file(), (self.pick([10**9, 4 * 10**9]),) * 2)

    @weight(4)
    def change_mode(self):
        path = self.some_file()
        path.chmod(path.stat().st_mode ^ self.pick([0o111, 0o100, 0o011]))

    @weight(8)
    def add_folders(self):
        folder = self.some_place()
        for _ in range(self.random.randrange(3)):
            folder /= self.pick(FOLDERS)
        folder.mkdir(parents=True)
        if self.random.random() < 0.7:
            (folder / self.pick(NAMES)).write_bytes(self.content())

    @weight(4)
    def add_link(self):
        self.some_place().symlink_to(self.pick(NAMES))

    @weight(1)
    def add_hard_link(self):
        os.link(self.some_file(), self.some_place())

    @weight(6)
    def remove(self):
        self.cleared(self.some_entry())

    @weight(6)
    def rename(self):
        entry = self.some_entry()
        # Only `git mv` can move a submodule without breaking it.
        if not any(link.is_file() for link in entry.rglob(".git")):
            entry.rename(self.some_place())

    @weight(2)
    def swap(self):
        one, other, aside = self.some_file(), self.some_file(), self.tree.home / "aside"
        one.rename(aside)
        other.rename(one)
        aside.rename(other)

    @weight(3)
    def write_ignore_rules(self):
        (self.some_folder() / ".gitignore").write_text(self.rules(IGNORE_RULES))

    @weight(1)
    def write_attributes(self):
        (self.some_folder() / ".gitattributes").write_text(self.rules(ATTRIBUTE_RULES))

    @weight(1)
    def write_outer_rules(self):
        info, user = self.tree.common_dir / "info", self.tree.home / ".config/git"
        path = self.pick([info / "exclude", info / "attributes", user / "ignore", user / "attributes"])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.rules(ATTRIBUTE_RULES if path.name == "attributes" else IGNORE_RULES[:-2]))

    @weight(1)
    def configure(self):
        self.git("config", *self.random.choice([
            *(["core.autocrlf", value] for value in ("input", "false", "false")),
            *(["core.filemode", value] for value in ("false", "true", "true"))]))

    @weight(4)
    def stage(self):
        self.git("add", "--sparse", *self.random.choice([["-A"], ["-u"], ["-f", "--", self.some_entry()],
                                                         ["-N", "--", self.some_entry()]]))

    @weight(2)
    def unstage(self):
        self.git(*self.random.choice([["rm", "-qf", "--cached"], ["reset"]]), "--", self.some_tracked())

    @weight(2)
    def mark(self):
        flag = self.random.choice(["--", "--no-"]) + self.random.choice(["assume-unchanged", "skip-worktree"])
        self.git("update-index", flag, "--", self.some_tracked())

    @weight(3)
    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "next")

    @weight(2)
    def switch(self):
        branch = self.pick(["main", "one", "two"])
        self.git("branch", branch)
        self.git("switch", *self.random.choice([[], ["-f"], ["-m"]]), branch)

    @weight(4)
    def other_git(self):
        self.git(*self.random.choice([["status"], ["status"], ["stash", "-u"], ["stash", "pop"], ["reset"],
                                      ["reset", "--hard"], ["checkout", "."], ["merge", "one"],
                                      ["pack-refs", "--all"]]))

    @weight(1)
    def nest_a_repository(self):
        folder = self.pick(self.walk()[0][1:])
        self.git("init", "-q", f"--object-format={self.tree.git('rev-parse', '--show-object-format')}",
                 cwd=folder)
        if self.random.random() < 0.7:
            self.git("add", "-A", cwd=folder)
            self.git("commit", "-qm", "inner", "--allow-empty", cwd=folder)

    @weight(1)
    def undo_a_nested_repository(self):
        shutil.rmtree(self.pick([folder for folder in self.walk()[0][1:] if (folder / ".git").exists()])
                      / ".git")
