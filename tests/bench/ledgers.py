"""Long ledgers: one real session's records, repeated with new ids and chained again."""
import hashlib
import itertools
import json
import re

from harness import LEDGER, STATE, Agent, Repo

# What differs from one session to the next. A push keeps its slot, as pushes to one branch do.
VARYING = re.compile(r'(?:(?<=act_)|(?<="session":")|(?<="call":")|(?<="value":")|(?<="tree":")|'
                     r'(?<="treeBefore":")|(?<="treeAfter":"))[0-9a-f]{8}')


def one_session(repo):
    agent = Agent(repo)
    agent.prompt()
    for number in range(3):
        agent.write("src/app.txt", f"ok {number}\n")
        agent.bash("./check.sh")
    repo.commit()
    agent.bash("git push")
    agent.stop()
    agent.event("SessionEnd", reason="other")
    return repo.records()


def sessions(records):
    """The start of each line, up to its hash, and its type; without end."""
    shapes = []
    for record in records:
        front = json.dumps({key: record[key] for key in ("at", "data")}, sort_keys=True, ensure_ascii=False,
                           separators=(",", ":"))[:-1]
        # Three digits stay, so that the ids of one session remain distinct.
        shapes.append((VARYING.sub(lambda found: found[0][:3] + "\0", front), record["type"]))
    for copy in itertools.count():
        yield [(front.replace("\0", f"{copy:05x}"), kind) for front, kind in shapes]


def repo_with(count):
    """A Repo whose ledger has at least `count` records, and no checkpoint yet."""
    repo, last, seq = Repo(), "0" * 64, 0
    records = one_session(repo)
    with open(repo.dir / LEDGER, "w", encoding="utf-8") as ledger:
        for session in itertools.takewhile(lambda _: seq < count, sessions(records)):
            for front, kind in session:
                seq += 1
                back = f'"prev":"{last}","seq":{seq},"type":"{kind}","v":1}}'
                last = hashlib.sha256(f"{front},{back}".encode()).hexdigest()
                ledger.write(f'{front},"hash":"{last}",{back}\n')
    repo.write(f"{STATE}/ledger.head", {"seq": seq, "hash": last})
    (repo.dir / STATE / "checkpoint").unlink(missing_ok=True)
    return repo
