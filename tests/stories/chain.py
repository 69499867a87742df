"""Ledgers in the Node tool's form, written from the format's description and not by our code."""
import hashlib
import json
import re
import time
import uuid
from pathlib import Path


def text_of(value):
    """As JSON.stringify writes it: a lone surrogate is an escape, and all other non-ASCII is raw."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return re.sub("[\ud800-\udfff]", lambda lone: f"\\u{ord(lone[0]):04x}", text)


def key_order(key):
    is_index = re.fullmatch("0|[1-9][0-9]*", key) and int(key) < 2 ** 32 - 1
    return (0, int(key)) if is_index else (1, key.encode("utf-16-be", "surrogatepass"))


def in_order(value):
    if isinstance(value, dict):
        return {key: in_order(value[key]) for key in sorted(value, key=key_order)}
    return [in_order(item) for item in value] if isinstance(value, list) else value


def hash_of(record):
    covered = {key: value for key, value in record.items() if key != "hash"}
    return hashlib.sha256(text_of(in_order(covered)).encode()).hexdigest()


def append(state, *entries, version=1):
    """Adds each (type, data) to the ledger in the folder `state`."""
    file = Path(state, "ledger.jsonl")
    file.parent.mkdir(parents=True, exist_ok=True)
    last = json.loads(file.read_bytes().splitlines()[-1]) if file.exists() else {"seq": 0, "hash": "0" * 64}
    at = time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime())
    with file.open("ab") as out:
        for kind, data in entries:
            last = {"v": version, "seq": last["seq"] + 1, "at": at, "type": kind, "data": data,
                    "prev": last["hash"]}
            last["hash"] = hash_of(last)
            out.write(text_of(last).encode() + b"\n")
    Path(state, "ledger.head").write_text(text_of({"seq": last["seq"], "hash": last["hash"]}) + "\n")


def action(repo, kind, line, outcome=None, **fields):
    """The entries for one action at the repository's HEAD. Without an outcome it is pending."""
    words, name = line.split(), f"act_{uuid.uuid4()}"
    begun = {"id": name, "kind": kind, "key": "0" * 64, "argv": [Path(words[0]).name, *words[1:]],
             "target": {}, "command": line, "head": repo.sh("git rev-parse HEAD"), "branch": "main",
             "expect": None, "host": "claude-code", "toolUseId": "toolu_old", "session": "old",
             "cwd": str(repo.dir), **fields}
    ended = {"id": name, "outcome": outcome, "exitCode": 0 if outcome == "success" else 1, "detail": None}
    return [("action.begun", begun), ("action.ended", ended)][:2 if outcome else 1]
