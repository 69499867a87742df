"""A stand-in for Engram: `save`, and `mem_get_observation` over `mcp`. ENGRAM_CUT is its size limit."""
import argparse
import json
import os
import sys
from pathlib import Path

STORE = Path.home() / "engram.json"


def save(memories, words):
    parser = argparse.ArgumentParser()
    for flag in ("--type", "--project", "--scope", "--topic"):
        parser.add_argument(flag)
    memory = vars(parser.parse_args(words[2:]))
    content = words[1].strip().encode()[:int(os.environ.get("ENGRAM_CUT", 50000))].decode(errors="ignore")
    keys = [[each[key] for key in ("project", "scope", "topic")] for each in memories + [memory]]
    at = keys.index(keys[-1])
    memories[at:at + 1] = [{**memory, "title": words[0], "content": content}]
    STORE.write_text(json.dumps(memories))
    print(f'Memory saved: #{at + 1} "{words[0]}" ({memory["type"]})')


def serve(memories):
    for request in map(json.loads, sys.stdin):
        result = {}
        if request["method"] == "tools/call" and request["params"]["name"] == "mem_get_observation":
            number = request["params"]["arguments"]["id"]
            result = {"content": [{"type": "text",
                                   "text": f"#{number}\n{memories[number - 1]['content']}\n"}]}
        if "id" in request:
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}))


if __name__ == "__main__":
    stored = json.loads(STORE.read_text()) if STORE.exists() else []
    save(stored, sys.argv[2:]) if sys.argv[1] == "save" else serve(stored)
