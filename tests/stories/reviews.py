"""Steps of a review, for the stories that need one."""
import json

BLOCKER = {"severity": "blocker", "causal_disposition": "introduced", "path": "src/a.c", "line": 3,
           "summary": "It overflows."}


def lines(count, word="line"):
    return "".join(f"{word} {number}\n" for number in range(count))


def reviewed(repo, *options, findings=(), **place):
    """Starts a review, gives each lens `findings`, and returns it as `finish` leaves it."""
    review = repo.json("review", "start", *options, **place)
    for lens in review["pending"]:
        repo.json("review", "lens", review["id"], lens, stdin=json.dumps(findings), **place)
    return repo.json("review", "finish", review["id"], **place)
