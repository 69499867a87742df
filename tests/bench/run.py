"""Measures an install, prints the table, and fails if a target is missed.

A scene is a file in scenes/ whose function rows(bench) yields measure.Row. A new file is a new scene.
"""
import argparse
import importlib
import os
import sys
from pathlib import Path

import measure
import report


def main():
    names = sorted(file.stem for file in (measure.HERE / "scenes").glob("*.py"))
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__.partition("\n")[0])
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=f"any of {', '.join(names)}; default: all")
    parser.add_argument("--prefix", required=True, type=Path, help="where bw is installed")
    parser.add_argument("--cache", required=True, type=Path, help="where to keep downloads and programs")
    parser.add_argument("--source", type=Path, metavar="TARBALL",
                        help="the real source tree; default: Debian's glibc-source")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="also draw the table, as SVG")
    options = parser.parse_args()
    if set(options.scenes) - set(names):
        parser.error(f"the scenes are {', '.join(names)}")
    if options.source and not options.source.is_file():
        parser.error(f"{options.source} is not a file")

    os.environ["BW"] = str(options.prefix.resolve() / "bin/bw")
    sys.path.append(str(measure.HERE.parent / "stories"))
    options.cache.mkdir(parents=True, exist_ok=True)
    bench = measure.Bench(options.prefix.resolve(), options.cache.resolve(),
                          options.source and options.source.resolve())
    rows = []
    for name in options.scenes or names:
        print(f"== Measuring: {name}", file=sys.stderr, flush=True)
        rows += importlib.import_module(f"scenes.{name}").rows(bench)
    print(report.table(rows))
    if options.plot:
        options.plot.write_text(report.plot(rows))
    return 0 if all(row.holds for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
