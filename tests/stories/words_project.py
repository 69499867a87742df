"""A project for test-first stories: its check passes while src/app.txt holds every word of tests/words."""
from harness import policy

CHECK = '#!/bin/sh\nfor word in $(cat tests/words); do grep -qw "$word" src/app.txt || exit 1; done\n'


def tdd_policy(mode, **keys):
    return policy({"run": "./check.sh"}, tdd={"mode": mode, **keys})


def furnish(repo):
    repo.write("check.sh", CHECK)
    repo.write("tests/words", "ok\n")
    repo.commit()
    return repo
