"""A project with a stand-in `pytest` that is quick, and prints what the real one does.

A test is a line `def test_NAME: WORD` in tests/test_*.py. It passes while src/app.txt holds WORD, and is
skipped if the line starts with `@skip`. The stand-in takes files, -k, -v and PYTEST_ADDOPTS, and reads
--deselect from pytest.ini.
"""
from harness import POLICY, Agent, Repo

PYTEST = r'''
set -- $PYTEST_ADDOPTS $(sed -n 's/^addopts *=//p' pytest.ini 2>/dev/null) "$@"
files= only= never=. verbose=
while [ $# -gt 0 ]; do
  case $1 in -k) only=$2; shift ;; --deselect) never=${2##*::}; shift ;; -v) verbose=1 ;; -*) ;;
    *.py) files="$files $1" ;; esac
  shift
done
cat src/app.txt | awk -v only="$only" -v never="$never" -v verbose="$verbose" '
  FILENAME == "-" { app = app " " $0 " "; next }
  /^(@skip )?def test_/ {
    name = $(NF - 1); sub(":", "", name); id = FILENAME "::" name
    if ((only && !index(name, only)) || name == never) { deselected++; next }
    result = /^@skip/ ? "SKIPPED" : index(app, " " $NF " ") ? "PASSED" : "FAILED"
    count[result]++
    if (verbose) print id " " result " [100%]"
    if (result == "FAILED") failures = failures "FAILED " id " - assert False\n"
  }
  END {
    printf "%s", failures
    if (count["FAILED"]) text = text ", " count["FAILED"] " failed"
    if (count["PASSED"]) text = text ", " count["PASSED"] " passed"
    if (count["SKIPPED"]) text = text ", " count["SKIPPED"] " skipped"
    if (deselected) text = text ", " deselected " deselected"
    print "===== " (text ? substr(text, 3) : "no tests ran") " in 0.01s ====="
    exit count["FAILED"] ? 1 : 0
  }' - ${files:-$(ls tests/test_*.py 2>/dev/null)}
'''
GOOD = "add mul div\n"
BROKEN = "add div\n"
ADD = "def test_add: add\n"
MUL = "def test_mul: mul\ndef test_div: div\n"


def start(story, check=None, app=GOOD, prelude=True, files=None, **sections):
    """The project, committed, and an agent in it. `check` replaces the keys of the required check."""
    repo = story.own(Repo(False))
    repo.program("pytest", PYTEST)
    check = {"kind": "test", **({"run": "pytest", "whole": True} if check is None else check)}
    evidence = {"kinds": [check] if len(check) > 1 else [], **sections.pop("evidence", {})}
    for path, text in {POLICY: {"completion": {"require": ["test"]}, "evidence": evidence, **sections},
                       "src/app.txt": app, "tests/test_a.py": ADD, "tests/test_m.py": MUL,
                       **(files or {})}.items():
        repo.write(path, text)
    repo.commit()
    return repo, Agent(repo, prelude=prelude)
