"""Runs the program of handles.c in a scratch repository. Usage: run.py PROGRAM"""
import os
import sys
from pathlib import Path

program = str(Path(sys.argv[1]).resolve())
os.environ["BW"] = program
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "stories"))

from harness import Repo  # noqa: E402

repo = Repo()
repo.write("src/app.txt", "ok, edited\n")
done = repo.run([program, repo.dir], timeout=280)
print(done.stdout, done.stderr)
repo.close()
sys.exit(done.returncode)
