"""The installed library, as another program's build sees it."""
import os
import re
import shlex
import sys
import unittest

from harness import BW, Story

PREFIX = BW.parent.parent
HEADERS = sorted((PREFIX / "include/bw").glob("*.h"))
STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic-errors"]
COMPILERS = {"c": [*shlex.split(os.environ.get("CC", "cc")), "-std=c11"],
             "c++": [*shlex.split(os.environ.get("CXX", "c++")), "-std=c++11"]}

elf_only = unittest.skipIf(sys.platform == "darwin", "reads ELF files")

CLIENT = """\
#include <bw/bw.h>
#include <stdio.h>

int main(void)
{
    bw_repo *repo;

    if (bw_repo_open(&repo, ".", NULL))
        return 1;
    printf("%s %s", bw_version(), bw_repo_root(repo));
    bw_repo_free(repo);
    return 0;
}
"""


class Headers(Story):
    def test_each_compiles_alone_and_twice_as_c_and_cxx(self):
        scratch = self.scratch()
        self.assertIn(PREFIX / "include/bw/bw.h", HEADERS)
        for header in HEADERS:
            for language, compiler in COMPILERS.items():
                with self.subTest(header=header.name, language=language):
                    argv = [*compiler, *STRICT, "-fsyntax-only", f"-I{PREFIX}/include", "-x", language, "-"]
                    self.assertExit(scratch.run(argv, stdin=f"#include <bw/{header.name}>\n" * 2), 0)

    def test_none_includes_a_dependency(self):
        included = {name for header in HEADERS for name in re.findall(r"#include (\S+)", header.read_text())}
        self.assertEqual({name for name in included if not re.match(r"<bw/|<std\w+\.h>", name)}, set())

    def test_a_program_builds_through_pkg_config(self):
        repo = self.repo()
        search = os.pathsep.join([f"{PREFIX}/lib/pkgconfig", os.environ.get("PKG_CONFIG_PATH", "")])

        def pkg_config(options):
            return shlex.split(repo.sh(f"pkg-config {options} libbw", env={"PKG_CONFIG_PATH": search}))

        for language, compiler in COMPILERS.items():
            with self.subTest(language):
                argv = [*compiler, *STRICT, "-x", language, "-", "-o", "../client",
                        *pkg_config("--cflags --libs"), f"-Wl,-rpath,{PREFIX}/lib"]
                self.assertExit(repo.run(argv, stdin=CLIENT), 0)
                self.assertEqual(repo.sh("../client"), f"{pkg_config('--modversion')[0]} {repo.dir}")

    def test_the_workflow_refuses_a_call_without_its_repository(self):
        scratch = self.scratch()
        source = ("#include <bw/workflow.h>\n"
                  "int main(void) { char *json; return bw_agents(&json, NULL, NULL) != BW_EINVAL; }\n")
        self.assertExit(scratch.run([*next(iter(COMPILERS.values())), f"-I{PREFIX}/include", "-x", "c", "-",
                                     "-o", "client", f"-L{PREFIX}/lib", "-lbw-workflow", "-lbw",
                                     f"-Wl,-rpath,{PREFIX}/lib"], stdin=source), 0)
        self.assertExit(scratch.run(["./client"]), 0)


@elf_only
class Symbols(Story):
    def tool(self, *argv):
        done = self.scratch().run(argv)
        self.assertExit(done, 0)
        return done.stdout

    def symbols(self, which, libraries="libbw*.so"):
        """Dynamic symbols as `name@version`, less the version nodes themselves."""
        rows = [row.split() for file in (PREFIX / "lib").glob(libraries)
                for row in self.tool("nm", "-D", "-P", which, file).splitlines()]
        self.assertTrue(rows)
        return {name for name, kind, *_ in rows if kind != "A"}

    def test_only_versioned_public_names_are_exported(self):
        exported = self.symbols("--defined-only")
        self.assertEqual({name for name in exported if not re.match(r"bw_[a-z]\w*@@?\w*BW", name)}, set())

    def test_the_exports_are_what_the_headers_declare(self):
        declared = {name for header in HEADERS
                    for name in re.findall(r"^BW_API [^(;]*\b(bw_\w+)\(", header.read_text(), re.M)}
        self.assertEqual({name.partition("@")[0] for name in self.symbols("--defined-only")}, declared)

    def test_the_library_has_a_soname(self):
        self.assertRegex(self.tool("objdump", "-p", PREFIX / "lib/libbw.so"), r"SONAME +libbw\.so\.\d+\n")

    def test_the_library_never_prints_exits_or_sets_process_wide_state(self):
        used = {name.partition("@")[0] for name in self.symbols("--undefined-only")}
        forbidden = {"exit", "printf", "__printf_chk", "puts", "perror", "stdout", "stderr", "setenv",
                     "putenv", "setlocale", "strtok", "localtime", "gmtime", "json_set_alloc_funcs"}
        self.assertEqual(used & forbidden, set())

    def test_a_hook_loads_libbw_and_nothing_heavy(self):
        hooks = list((PREFIX / "libexec/bw").glob("bw-hook-*"))
        self.assertTrue(hooks)
        for hook in hooks:
            with self.subTest(hook.name):
                loaded = self.tool("ldd", hook)
                self.assertIn(f"=> {PREFIX}/", loaded)
                self.assertNotRegex(loaded, "libgit2|libbw-workflow|libcmark|libyaml|libncurses|not found")
