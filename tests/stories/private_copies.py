"""Private copies of npm and conda-forge packages, each installed once into a folder of its own.

./dev runs this as `private_copies.py npm|conda PACKAGE FOLDER`.
"""
import subprocess
import sys
from pathlib import Path


def install_once(command, package, folder):
    # Installers link a command before they have finished, so only this file proves a whole install.
    complete = folder / "complete"
    if not complete.exists():
        print(f"== Installing {package} into {folder}", file=sys.stderr, flush=True)
        subprocess.run([*command, "--prefix", folder, package], stdout=sys.stderr, check=True)
        complete.touch()
    return folder


def from_npm(package, folder, scripts=False):
    return install_once(["npm", "install", "--no-audit", "--no-fund", "--loglevel=error",
                         *([] if scripts else ["--ignore-scripts"])], package, folder)


def from_conda(package, folder):
    return install_once(["micromamba", "create", "-qy", "-c", "conda-forge"], package, folder)


if __name__ == "__main__":
    source, package, folder = sys.argv[1:]
    try:
        {"npm": from_npm, "conda": from_conda}[source](package, Path(folder))
    except (OSError, subprocess.CalledProcessError) as fault:
        sys.exit(f"Could not install {package}: {fault}")
