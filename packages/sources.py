"""Fetches the archive that each wrap pins, from Debian 12's sources through this system's own apt mirror.

Meson checks each one against the wrap's hash when it unpacks it.
"""
import configparser
import getpass
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

WRAPS = Path(__file__).resolve().parents[1] / "subprojects"
RELEASE = "bookworm"


def missing():
    """The place of each archive that is not here yet, under the name of its source package."""
    places = {}
    for file in sorted(WRAPS.glob("*.wrap")):
        wrap = configparser.ConfigParser()
        wrap.read(file)
        pin = wrap["wrap-file"]
        folder = "packagecache" if "source_url" in pin else "packagefiles"
        places[file.stem] = WRAPS / folder / pin["source_filename"]
    return {name: place for name, place in places.items() if not place.exists()}


def mirror():
    if not shutil.which("apt-get"):
        return None
    known = subprocess.run(["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)",
                            f"Release: {RELEASE}"], capture_output=True, text=True).stdout.split()
    return known[0] if known else None


def fetch(places, address, scratch):
    (scratch / "lists/partial").mkdir(parents=True)
    (scratch / "sources.list").write_text(
        f"deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] {address} {RELEASE} main\n")
    # A list and a state of its own, so that this needs no root and leaves the system's alone.
    apt = ["apt-get", "-qq", f"-oAPT::Sandbox::User={getpass.getuser()}",
           f"-oDir::Etc::sourcelist={scratch}/sources.list", "-oDir::Etc::sourceparts=-",
           f"-oDir::State::lists={scratch}/lists", f"-oDir::Cache={scratch}"]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "source", "--download-only", *places], cwd=scratch, check=True)
    for name, place in places.items():
        place.parent.mkdir(exist_ok=True)
        shutil.copyfile(next(scratch.glob(f"{name}_*.orig.tar{place.suffix}")), place)


def main():
    places = missing()
    if not places:
        return
    address = mirror()
    if not address:
        sys.exit("The pinned sources come through the apt of Debian 12. Run this there, "
                 "or put these files in place:\n" + "\n".join(map(str, places.values())))
    with tempfile.TemporaryDirectory() as scratch:
        try:
            fetch(places, address, Path(scratch))
        except subprocess.CalledProcessError:
            sys.exit(f"Could not fetch the sources of {', '.join(places)} from {address}.")


if __name__ == "__main__":
    main()
