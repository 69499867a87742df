"""Completion scripts from `bw help --json`. Each offers what may follow the command typed so far."""
import re
from shlex import join, quote
from typing import Any, Iterator

Command = dict[str, Any]


def walk(command: Command, path: str = "bw") -> Iterator[tuple[str, Command]]:
    yield path, command
    for below in command["commands"]:
        yield from walk(below, f"{path} {below['name']}")


def offers(command: Command) -> list[tuple[str, str]]:
    """Each word that may follow, with what it means."""
    return [(below["name"], below["summary"]) for below in command["commands"]] + \
           [("--" + option["name"], option["help"]) for option in command["options"]]


def paths(top: Command) -> list[str]:
    return [quote(path) for path, _ in walk(top)][1:]


def bash(top: Command) -> str:
    cases = "".join(f"\t{quote(path)}) words={quote(' '.join(word for word, _ in offers(command)))} ;;\n"
                    for path, command in walk(top))
    return f"""\
_bw() {{
\tlocal typed=bw word words
\tfor word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
\t\tcase "$typed $word" in {" | ".join(paths(top))}) typed="$typed $word" ;; esac
\tdone
\tcase $typed in
{cases}\tesac
\tCOMPREPLY=()
\tfor word in $words; do
\t\t[[ $word == -* && ${{COMP_WORDS[COMP_CWORD]}} != -* ]] && continue
\t\t[[ $word == "${{COMP_WORDS[COMP_CWORD]}}"* ]] && COMPREPLY+=("$word")
\tdone
\treturn 0
}}
complete -o default -F _bw "${{BASH_SOURCE[0]##*/}}"
"""


def zsh(top: Command) -> str:
    cases = "".join(f"{quote(path)}) offers=({join(map(':'.join, offers(command)))}) ;;\n"
                    for path, command in walk(top))
    return f"""\
#compdef bw better-workflows
local typed=bw word
local -a offers
for word in "${{(@)words[2,CURRENT-1]}}"; do
\tcase "$typed $word" in ({"|".join(paths(top))}) typed="$typed $word" ;; esac
done
case $typed in
{cases}esac
[[ $words[CURRENT] == -* ]] || offers=(${{offers:#-*}})
_describe bw offers || _files
"""


def fish_quote(text: str) -> str:
    return "'" + re.sub(r"['\\]", r"\\\g<0>", text) + "'"


def fish(top: Command) -> str:
    lines = []
    for path, command in walk(top):
        start = f"complete -c $name -n {fish_quote(f'__bw_typed {path}')}"
        lines += [f"{start} -f -a {below['name']} -d {fish_quote(below['summary'])}"
                  for below in command["commands"]]
        lines += [f"{start} -l {option['name']}{' -r' if option['value'] else ''} "
                  f"-d {fish_quote(option['help'])}" for option in command["options"]]
    return f"""\
set -l name (status basename | string replace .fish '')

function __bw_typed
    set -l typed bw
    for word in (commandline -opc)[2..]
        contains -- "$typed $word" {" ".join(paths(top))}; and set typed "$typed $word"
    end
    test "$typed" = "$argv"
end

""" + "\n".join(lines) + "\n"
