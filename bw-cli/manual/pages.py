"""Man pages, as scdoc source."""
import re
from typing import Any, Iterator

from completions import Command, walk

Schema = dict[str, Any]


def text(words: str) -> str:
    """Plain text with `code`, as one line that scdoc takes for nothing else."""
    escaped = re.sub(r"[\\*_]|^[-.#|\[\]:;']", r"\\\g<0>", " ".join(words.split()))
    return re.sub(r"`([^`]+)`", r"*\1*", escaped)


def entry(term: str, meaning: str) -> str:
    return f"{term}\n\t{text(meaning)}\n"


def option_entry(option: dict[str, Any]) -> str:
    short = f"*-{option['letter']}*, " if option["letter"] else ""
    value = f" _{text(option['value'])}_" if option["value"] else ""
    return entry(f"{short}*--{option['name']}*{value}", option["help"] + ".")


def commands(top: Command) -> str:
    common = {option["name"] for option in top["options"]}
    parts = ["bw(1)\n", "# NAME\n", "bw - keep coding agents honest\n", "# SYNOPSIS\n",
             "*bw* [*-C* _DIR_] _COMMAND_ [_ARGUMENT_...]\n", "# DESCRIPTION\n",
             "A passing check counts only for the files as they are now. "
             "A push, merge, release or publish happens at most once, and none starts while an earlier "
             "one's outcome is unknown. A policy that a person wrote decides what the agent may do. "
             "Begin with *bw demo*, then *bw init* and *bw install*.\n",
             "# OPTIONS\n", *map(option_entry, top["options"]), "# COMMANDS\n"]
    for path, command in list(walk(top))[1:]:
        forms = (f"*{path}* {text(form)}".strip() for form in (command["usage"] or "").split("\n"))
        parts += [f"## {path}\n", "++\n".join(forms) + "\n", text(command["summary"]) + ".\n"]
        parts += [text(line) + "\n" for line in (command["help"] or "").split("\n") if line.strip()]
        parts += [option_entry(option) for option in command["options"] if option["name"] not in common]
    return "\n".join([*parts, "# EXIT STATUS\n",
                      "0 for yes, 1 for a mistake in the arguments or no repository, 2 for no or a failure, "
                      "and 3 where a person would be asked.\n", "# SEE ALSO\n", "*bw-policy*(5)\n"])


def keys(schema: Schema, node: Schema, path: str) -> Iterator[str]:
    node = {**schema["definitions"].get(node.get("$ref", "").rpartition("/")[2], {}), **node}
    choices = f" One of: {', '.join(node['enum'])}." if "enum" in node else ""
    if path and not path.endswith("[]") and (choices or "description" in node):
        yield entry(f"*{text(path)}*", node.get("description", "") + choices)
    for name, member in node.get("properties", {}).items():
        yield from keys(schema, member, f"{path}.{name}" if path else name)
    if "items" in node:
        yield from keys(schema, node["items"], path + "[]")


def policy(schema: Schema) -> str:
    [long_rule] = [form for form in schema["definitions"]["rule"]["anyOf"] if "properties" in form]
    return "\n".join([
        "bw-policy(5)\n", "# NAME\n", "bw-policy - what a coding agent may do in a repository\n",
        "# DESCRIPTION\n",
        "The policy is the JSON file _.better-workflows/policy.json_ at the root of the worktree. "
        "*bw init* writes a first one, and *bw policy* validates it. Every key is optional. "
        "While the file is invalid, every side effect is denied.\n",
        "# KEYS\n", *keys(schema, schema, ""), "# RULES\n",
        "A rule is allow, ask or deny, or an object with these keys.\n", *keys(schema, long_rule, ""),
        "# SEE ALSO\n", "*bw*(1)\n"])
