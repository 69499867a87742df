"""The Python player of tests/bindings/scenarios.py."""
import dataclasses
import json
import re
import sys

import libbw

CODES = {libbw.InvalidArgumentError: "BW_EINVAL", libbw.NoRepoError: "BW_ENOREPO",
         libbw.PolicyError: "BW_EPOLICY", libbw.LedgerError: "BW_ELEDGER",
         libbw.NotFoundError: "BW_ENOTFOUND", libbw.RefusedError: "BW_EREFUSED"}


def snake(name):
    return re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), name)


def keywords(values):
    return {snake(key): value for key, value in values.items()}


def camel(fields):
    return {re.sub("_(.)", lambda after: after[1].upper(), key): value for key, value in fields}


def plain(value):
    return dataclasses.asdict(value, dict_factory=camel)


class Player:
    def __init__(self, repo):
        self.repo = repo

    def begin_run(self, **arguments):
        self.run = run = self.repo.begin_run(**arguments)
        return {"argv": run.argv, "cwd": str(run.cwd), "command": run.command, "logPath": str(run.log_path)}

    def end_run(self, exit_code):
        return self.run.end(exit_code).value

    def perform(self, do, gate, **arguments):
        for owner in (self, self.repo, libbw):
            if hasattr(owner, snake(do)):
                return getattr(owner, snake(do))(**arguments)
        recalled, answers = [], gate.pop("recall", None)

        def recall(call, transcript):
            recalled.append([call, transcript])
            return answers[call]

        if "call" in arguments:
            arguments["call"] = libbw.ToolCall(**keywords(arguments["call"]))
        verdict = getattr(libbw.Gate(**keywords(gate), recall=answers and recall), snake(do))(**arguments)
        return {**plain(verdict), "recalled": recalled}


with libbw.Repo() as repo:
    player = Player(repo)
    for line in sys.stdin:
        try:
            answer = player.perform(**keywords(json.loads(line)))
        except libbw.Error as error:
            answer = {"error": CODES[type(error)], "message": str(error)}
        print(json.dumps(answer, default=plain), flush=True)
