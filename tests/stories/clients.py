"""Stand-ins for the coding agents. tests/hosts runs the real ones."""
import shutil

from harness import BW

VERSIONS = {"codex": "0.169.1", "gemini": "0.61.0", "qwen": "0.24.4", "pi": "1.11.0",
            "opencode": "2.2.5", "copilot": "1.0.102", "cursor": "3.7.21"}
REGISTRATIONS = {"codex": ".codex/hooks.json", "gemini": ".gemini/settings.json",
                 "qwen": ".qwen/settings.json", "pi": ".pi/extensions/bw.ts",
                 "opencode": ".opencode/plugins/bw.js", "copilot": ".github/hooks/bw.json",
                 "cursor": ".cursor/hooks.json"}


def bare_path(repo):
    """Leaves only git, the shells and bw on PATH, so that no client on this machine can be reached."""
    for name in ("git", "bash", "sh"):
        (repo.home / "bin" / name).symlink_to(shutil.which(name))
    (repo.home / "bin/bw").symlink_to(BW)
    repo.env["PATH"] = str(repo.home / "bin")
    return repo


def with_clients(repo, *names):
    bare_path(repo)
    for name in names:
        repo.program(name, f'[ "$1" = --version ] && echo {VERSIONS[name]}')
    return repo
