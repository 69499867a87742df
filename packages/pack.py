"""Packs the self-contained builds as tarballs, npm packages and a Claude Code plugin.

Usage: pack.py FOLDER PLATFORM...

It reads FOLDER/PLATFORM/prefix and replaces FOLDER/out. The same files always give the same bytes.
"""
import base64
import gzip
import hashlib
import io
import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NAME = "libbw-cli"
PLUGIN = "libbw-claude-plugin"
LARGEST_DOWNLOAD = 6_000_000
INSTALLED_PLUGINS = "share/bw/claude-code"
# The time that npm gives every file that it packs.
FILE_TIME = 499162500


def tar_of(folder, top):
    def plain(entry):
        entry.uid, entry.gid, entry.uname, entry.gname, entry.mtime = 0, 0, "", "", FILE_TIME
        entry.mode = 0o755 if entry.mode & 0o100 else 0o644
        return entry

    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        archive.add(folder, top, filter=plain)
    return data.getvalue()


def write(path, content, mode=0o644):
    if isinstance(content, dict):
        content = json.dumps(content, indent=2) + "\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    path.chmod(mode)


def compress(path, folder, top):
    write(path, gzip.compress(tar_of(folder, top), mtime=0))
    if path.stat().st_size > LARGEST_DOWNLOAD:
        sys.exit(f"{path} is larger than {LARGEST_DOWNLOAD} bytes.")
    return path


class Packer:
    def __init__(self, prefixes, out, stage):
        self.prefixes, self.out, self.stage = prefixes, out, stage
        self.installed_plugins = next(iter(prefixes.values())) / INSTALLED_PLUGINS
        self.about = json.loads((self.installed_plugins / "plugin/.claude-plugin/plugin.json").read_text())
        self.version = self.about["version"]
        self.needs = {f"{NAME}-{platform}": self.version for platform in prefixes}
        self.locked = {}
        self.build = hashlib.sha256()

    def npm_package(self, name, **fields):
        """Packs what waits in the stage under this name. No package has a script."""
        folder = self.stage / name
        write(folder / "package.json", {"name": name, "version": self.version, **fields,
                                        **{key: self.about[key] for key in ("description", "license")}})
        shutil.copy(ROOT / "LICENSE", folder)
        return compress(self.out / "npm" / f"{name}-{self.version}.tgz", folder, "package")

    def platform(self, platform, prefix):
        top, name = f"bw-{self.version}-{platform}", f"{NAME}-{platform}"
        compress(self.out / f"{top}.tar.gz", prefix, top)

        # npm drops links, and the hooks are links to bw. So its package holds an archive.
        programs = tar_of(prefix, ".")
        self.build.update(programs)
        write(self.stage / name / f"programs-{self.version}.tar", programs)
        system, cpu = platform.split("-")
        fits = {"os": [system], "cpu": [cpu]}
        digest = hashlib.sha512(self.npm_package(name, **fits, preferUnplugged=True).read_bytes()).digest()
        self.locked[f"node_modules/{name}"] = {"version": self.version, "optional": True, **fits,
                                               "integrity": "sha512-" + base64.b64encode(digest).decode()}

    def launcher(self, path):
        text = (ROOT / "packages/launcher.sh").read_text()
        build = f"{self.version}-{self.build.hexdigest()[:12]}"
        for token, value in {"@NAME@": NAME, "@VERSION@": self.version, "@BUILD@": build}.items():
            text = text.replace(token, value)
        write(path, text, 0o755)

    def command(self):
        # npm refuses to install two commands of one name, and Bitwarden's is bw. `bw setup` adds that name.
        self.launcher(self.stage / NAME / "bin/better-workflows")
        self.npm_package(NAME, bin={"better-workflows": "bin/better-workflows"}, os=["linux", "darwin"],
                         optionalDependencies=self.needs)

    def plugin(self):
        """The installed plugin and its agents, with a launcher for each program that it reached outside."""
        folder = self.stage / PLUGIN
        shutil.copytree(self.installed_plugins / "plugin", folder)
        shutil.copytree(self.installed_plugins / "agents/agents", folder / "agents")
        to_prefix = "/.." * len(Path(INSTALLED_PLUGINS, "plugin").parts)
        for file in (folder / "hooks/hooks.json", folder / ".mcp.json"):
            write(file, file.read_text().replace("_ROOT}" + to_prefix, "_ROOT}"))
        for program in ("bin/bw", "libexec/bw/bw-hook-claude"):
            self.launcher(folder / program)
        # Claude Code installs a plugin's dependencies only from a lock file.
        own = {"name": PLUGIN, "version": self.version}
        write(folder / "npm-shrinkwrap.json", {**own, "lockfileVersion": 3, "requires": True, "packages": {
            "": {**own, "optionalDependencies": self.needs}, **self.locked}})
        self.npm_package(PLUGIN, optionalDependencies=self.needs)

    def marketplace(self, folder, source):
        write(folder / ".claude-plugin/marketplace.json", {
            "name": "libbw", "description": self.about["description"], "owner": self.about["author"],
            "plugins": [{"name": "bw", "source": source}]})

    def marketplaces(self):
        self.marketplace(self.out / "marketplace-npm", {"source": "npm", "package": PLUGIN})
        self.marketplace(self.out / "marketplace", "./plugin")
        plugin = shutil.copytree(self.stage / PLUGIN, self.out / "marketplace/plugin",
                                 ignore=shutil.ignore_patterns("package.json", "npm-shrinkwrap.json"))
        for name in self.needs:
            shutil.copytree(self.stage / name, plugin / "node_modules" / name)

    def checksums(self):
        files = sorted([*self.out.glob("*.tar.gz"), *self.out.glob("npm/*.tgz")])
        write(self.out / "SHA256SUMS",
              "".join(f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.relative_to(self.out)}\n"
                      for file in files))
        for file in files:
            print(f"{file.stat().st_size / 1e6:5.2f} MB  {file}")


def pack(prefixes, out):
    shutil.rmtree(out, ignore_errors=True)
    with tempfile.TemporaryDirectory() as stage:
        packer = Packer(prefixes, out, Path(stage))
        for platform, prefix in prefixes.items():
            packer.platform(platform, prefix)
        packer.command()
        packer.plugin()
        packer.marketplaces()
        packer.checksums()


if __name__ == "__main__":
    builds = Path(sys.argv[1])
    pack({platform: builds / platform / "prefix" for platform in sys.argv[2:]}, builds / "out")
