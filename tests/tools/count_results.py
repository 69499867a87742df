"""Prints `N passed, N failed` for a Meson testlog.json, counting single cases where a test names them."""
import json
import re
import sys
from collections import Counter

# A case in TAP, or in cmocka's own format.
CASES = {
    "passed": r"^ok \d+(?!\d|.*# SKIP)|^\[       OK \]",
    "failed": r"^not ok \d+|^\[  FAILED  \]",
    "skipped": r"^ok \d+.*# SKIP",
}


def count(test):
    cases = Counter({kind: len(re.findall(line, test["stdout"], re.M)) for kind, line in CASES.items()})
    overall = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped"}.get(test["result"], "failed")
    # A crash or a timeout fails a test without failing any case in it.
    cases[overall] = max(cases[overall], 1)
    return cases


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as log:
        total = sum((count(json.loads(line)) for line in log), Counter())
    skipped = f", {total['skipped']} skipped" if total["skipped"] else ""
    print(f"{total['passed']} passed, {total['failed']} failed{skipped}")
