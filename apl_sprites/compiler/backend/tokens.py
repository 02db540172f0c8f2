"""Read back the APL that the back end has written, for the passes that work on the finished document."""

import json
import re
from collections.abc import Iterator
from typing import Any

from apl_sprites.bundle.shapes import Json

TOKEN = re.compile(r"""'[^']*'|"[^"]*"|[@.]?[A-Za-z_]\w*|\d+(?:\.\d+)?""")
"""A quoted text, a name, a member with its dot, or a number."""
BODIES = ("commands", "do")
"""The properties of a command that hold other commands."""


def expression_in(value: Any) -> str | None:
    """The text between `${` and `}`, if the value is one expression and nothing else."""
    is_one = isinstance(value, str) and value.startswith("${") and value.endswith("}") and value.count("${") == 1
    return value[2:-1] if is_one else None


def names_in(text: str) -> set[str]:
    """The names that an expression looks up."""
    return {token for token in TOKEN.findall(text) if token[0].isalpha() or token[0] == "_"}


def objects_in(value: Any) -> Iterator[Json]:
    """Every JSON object in a value, each before those inside it."""
    stack = [value]
    while stack:
        if isinstance(top := stack.pop(), dict):
            yield top
            stack += reversed(top.values())
        elif isinstance(top, list):
            stack += reversed(top)


def bodies(command: Json) -> list[list[Json]]:
    return [body for key in BODIES if isinstance(body := command.get(key), list)]


def is_block(command: Json) -> bool:
    """Whether it is a Sequential that only runs its commands once, perhaps under a test."""
    return command["type"] == "Sequential" and command.keys() <= {"type", "when", "commands"} and bool(bodies(command))


def block(commands: list[Json], test: str | None = None) -> Json:
    """One command that runs these, if the test holds."""
    when = {"when": f"${{{test}}}"} if test else {}
    if len(commands) == 1 and commands[0].keys().isdisjoint(["when", "sequencer"]):
        return {"type": commands[0]["type"], **when} | commands[0]
    return {"type": "Sequential", **when, "commands": commands}


def size_of(value: Any) -> int:
    return len(json.dumps(value, separators=(",", ":")))
