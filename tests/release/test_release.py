"""Each way that libbw ships, from the committed files, gives a copy that works with its build gone."""
import os
import shutil
import unittest
from pathlib import Path

from harness import Agent, Story
from private_copies import from_conda

ROOT = Path(__file__).resolve().parents[2]
LONG = 1800


class Release(Story):
    def setUp(self):
        self.place = self.scratch()
        self.place.env["CCACHE_DIR"] = os.environ.get("CCACHE_DIR", str(Path.home() / ".cache/ccache"))
        self.sh(f"git clone -q 'file://{ROOT}' source")

    def sh(self, line, **options):
        # A checkout under a name with a space is not what is being tried here.
        return self.place.sh(line, cwd="..", timeout=LONG, **options)

    def assertWorks(self, bw, **env):
        self.assertExit(self.place.run([bw, "demo"], env=env), 0, "The gate held")
        repo = self.repo()
        payload = Agent(repo).payload("PreToolUse", tool_name="Bash", tool_input={"command": "bw init"},
                                      tool_use_id="toolu_1")
        done = repo.run([bw, "hook", "claude-code"], stdin=payload, env=env)
        self.assertIn("person's command", done.stdout + done.stderr)
        self.assertExit(repo.run([bw, "task", "new", "try", "--goal", "Load the workflow"], env=env), 0)

    def test_a_clone(self):
        self.sh("source/dev install --prefix prefix && rm -rf source")
        self.assertWorks(self.place.home / "prefix/bin/bw")

    def test_the_tarball(self):
        self.sh("meson setup build source && meson dist -C build --no-tests && "
                "tar xf build/meson-dist/*.tar.xz && rm -rf build source && "
                "libbw-*/dev install --prefix prefix && rm -rf libbw-*")
        self.assertWorks(self.place.home / "prefix/bin/bw")

    @unittest.skipUnless(shutil.which("dpkg-deb"), "needs Debian")
    def test_the_deb_files(self):
        self.sh("source/dev deb && for deb in source/build-deb/*.deb; do dpkg-deb -x $deb root; done")
        self.sh("rm -rf source")
        [libraries] = (self.place.home / "root/usr/lib").glob("*-linux-*")
        self.assertEqual(os.listdir(self.place.home / "root/usr/bin"), ["better-workflows"])
        self.assertTrue((libraries / "pkgconfig/libbw-workflow.pc").exists())
        self.assertWorks(libraries.parent / "better-workflows/bin/bw", LD_LIBRARY_PATH=str(libraries))

    def test_a_subproject_through_a_wrap(self):
        self.place.write("../user/subprojects/libbw.wrap",
                         f"[wrap-git]\nurl = file://{self.place.home}/source\nrevision = HEAD\n\n"
                         "[provide]\ndependency_names = libbw, libbw-workflow\n")
        self.place.write("../user/meson.build", "project('user', 'c')\n"
                         "executable('completion', 'completion.c', dependencies: dependency('libbw'))\n")
        self.sh("cp source/docs/examples/completion.c user && "
                "meson setup --force-fallback-for libbw build user && ninja -C build completion")
        self.assertExit(self.repo().run([self.place.home / "build/completion"]), 2, "test is not fresh")

    def test_the_wraps_of_our_dependencies(self):
        """Meson downloads them, unless their archives wait in subprojects/packagecache."""
        archives = "subprojects/packagecache"
        if (ROOT / archives).is_dir():
            shutil.copytree(ROOT / archives, self.place.home / "source" / archives)
        self.sh("meson setup build source --prefix $PWD/prefix -Dtests=disabled "
                "--force-fallback-for jansson,libyaml,cmark-gfm && "
                "meson install -C build && rm -rf build source")
        self.assertNotRegex(self.sh("ldd prefix/bin/bw"), "jansson|yaml|cmark")
        self.assertWorks(self.place.home / "prefix/bin/bw")

    @unittest.skipUnless(shutil.which("micromamba"), "libgit2 1.9 comes from conda-forge")
    def test_clang_and_a_newer_libgit2(self):
        libgit2 = from_conda("libgit2=1.9", ROOT / ".cache/conda/libgit2")
        self.place.write("../pc/libgit2.pc", f"Name: libgit2\nDescription: from conda-forge\nVersion: 1.9\n"
                         f"Cflags: -isystem {self.place.home}/pc\nLibs: {self.place.home}/pc/libgit2.so\n")
        self.sh(f"ln -s {libgit2}/include/git2* {libgit2}/lib/libgit2.so* pc")
        stories = " ".join(file.stem[5:] for pattern in ("review", "changes", "attest", "tdd")
                           for file in (ROOT / "tests/stories").glob(f"test_{pattern}*.py"))
        for compiler in ("gcc", "clang"):
            with self.subTest(compiler):
                self.sh(f"cd source && rm -rf build && ./dev test {stories} && "
                        "ldd build/bw-cli/bw | grep libgit2.so.1.9",
                        env={"CC": compiler, "CI": "true", "PKG_CONFIG_PATH": f"{self.place.home}/pc",
                             "LDFLAGS": f"-Wl,-rpath,{libgit2}/lib -Wl,--allow-shlib-undefined"})
