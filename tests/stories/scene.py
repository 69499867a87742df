"""A repository in the middle of a feature, made by the real hooks and commands. It fills every pane."""
import json
import uuid

from harness import POLICY, Agent, Repo, policy

ROWS = '''\
"""Turns the report table into rows."""
from datetime import date


def cell(value):
    if value is None:
        return ""
    return str(value)


def rows(report):
    yield [column.title for column in report.columns]
    for entry in report.entries:
        yield [cell(entry[column.key]) for column in report.columns]


def export(report):
    return "\\n".join(",".join(row) for row in rows(report))
'''

QUOTED = '''\
"""Turns the report table into rows."""
from datetime import date

SPECIAL = (",", '"', "\\r", "\\n")


def quote(text):
    """RFC 4180: wrap it in quotes, and double those inside."""
    if not any(mark in text for mark in SPECIAL):
        return text
    return '"' + text.replace('"', '""') + '"'


def cell(value):
    if value is None:
        return ""
    if isinstance(value, date):
        return value.isoformat()
    return quote(str(value))


def rows(report):
    yield [quote(column.title) for column in report.columns]
    for entry in report.entries:
        yield [cell(entry[column.key]) for column in report.columns]


def export(report):
    return "".join(",".join(row) + "\\r\\n" for row in rows(report))
'''

TESTS = '''\
import unittest

from reports.export import cell


class Cells(unittest.TestCase):
    def test_a_comma_is_quoted(self):
        self.assertEqual(cell("a,b"), '"a,b"')
'''

MORE_TESTS = TESTS + '''
    def test_a_quote_is_doubled(self):
        self.assertEqual(cell('6" nail'), '"6"" nail"')
'''

CHECKS = {"test": "python3 -B -m unittest", "lint": "python3 -m tabnanny .", "docs": "./check-docs.sh"}
TASKS = ("Quote commas and line breaks", "Write dates as ISO 8601", "Add the download route",
         "Stream reports over 10,000 rows", "Document the export")
FINDINGS = [
    {"severity": "warning", "path": "reports/export.py", "summary": "A leading = runs as a formula"},
    {"severity": "suggestion", "path": "reports/routes.py", "summary": "Put the date in the file name"},
]


def note_usage(transcript, model, tokens, hand_off=None):
    """Writes what Claude Code's transcript would say of one reply."""
    records = [{"parentUuid": None, "type": "user", "message": {"content": hand_off}}] * bool(hand_off)
    records.append({"type": "assistant", "effort": "high", "message": {
        "id": str(uuid.uuid4()), "model": model, "stop_reason": "end_turn",
        "usage": {"input_tokens": tokens}}})
    transcript.write_text("".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records))


def start_subagent(agent, role):
    agent.subagent = {"agent_id": uuid.uuid4().hex[:17], "agent_type": role}
    agent.event("SubagentStart")


def end_subagent(agent, model, tokens, hand_off, result):
    transcript = agent.repo.home / f"agent-{agent.subagent['agent_id']}.jsonl"
    transcript.with_suffix(".meta.json").write_text("{}")
    note_usage(transcript, model, tokens, hand_off)
    agent.event("SubagentStop", agent_transcript_path=str(transcript), last_assistant_message=result)
    agent.subagent = {}


def project():
    repo = Repo()
    repo.dir = repo.dir.rename(repo.home / "reports")
    repo.sh("git rm -qr src check.sh && git checkout -qb csv-export")
    kinds = [{"kind": kind, "argv": [run.split()], "run": run} for kind, run in CHECKS.items()]
    repo.write(POLICY, policy(completion={"require": list(CHECKS)}, evidence={"kinds": kinds},
                              tdd={"mode": "on"}))
    for path, text in {"reports/export.py": ROWS, "reports/legacy_csv.py": "# Replaced by export.py.\n" * 12,
                       "tests/__init__.py": "",
                       "check-docs.sh": "#!/bin/sh\ntest -s docs/guide.md\n"}.items():
        repo.write(path, text)
    repo.commit()
    return repo


def scene():
    """The Repo, and the Agent that is at work in it."""
    repo = project()
    agent = Agent(repo)
    note_usage(agent.transcript, "claude-opus-5-5", 184_300)
    agent.stop()
    repo.sh("bw task new csv-export --goal 'Let people download a report as CSV.'")
    for text in TASKS:
        repo.sh(f"bw task add csv-export '{text}'")
    start_subagent(agent, "map")
    end_subagent(agent, "claude-haiku-4-5", 21_800, "Find where reports are rendered.", "In export.py.")

    start_subagent(agent, "implement")
    agent.write("tests/test_export.py", TESTS)
    agent.bash(CHECKS["test"])
    agent.write("reports/export.py", QUOTED)
    agent.bash("rm reports/legacy_csv.py")
    agent.write("reports/routes.py", "from reports.export import export\n\n\ndef download(report):\n"
                                     '    return export(report), {"Content-Type": "text/csv"}\n')
    agent.bash(CHECKS["test"])
    agent.write("tests/test_export.py", MORE_TESTS)
    agent.bash(CHECKS["test"])
    end_subagent(agent, "claude-sonnet-5", 63_400, "Do T1 to T3, test first.", "Done, with two new tests.")

    agent.write("docs/guide.md", "guide\n\nChoose Download to save a report as CSV.\n")
    repo.sh("bw check && for id in T1 T2 T3; do bw task done csv-export $id || exit; done")
    review = repo.json("review", "start", "--risk", "high")
    for lens, findings in zip(review["lenses"], (FINDINGS, [], [])):
        repo.sh(f"bw review lens {review['id']} {lens}", stdin=json.dumps(findings))
    agent.propose("./deploy.sh --env staging")
    agent.fail("Exit code 143\nCommand timed out after 2m")
    start_subagent(agent, "verify")
    return repo, agent
