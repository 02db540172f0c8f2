"""A command as it is written. Its parts are compiled when first needed, since most of a game's commands seldom run."""

from functools import cached_property
from typing import NamedTuple

from .errors import AplError, Unsupported
from .formula import Formula, as_array, formula
from .page import listed, refuse_others
from .scope import Scope, check_name
from .values import Json, Value

CACHED_COMMANDS = 10_000

_COMMON = frozenset(["type", "when", "description", "delay", "sequencer", "screenLock"])
# The properties that each command must have, and those that it may have.
_BUILT_IN: dict[str, tuple[set[str], set[str]]] = {
    "ControlMedia": ({"command"}, {"componentId", "value"}),
    "Finish": (set(), set()),
    "Idle": (set(), set()),
    "PlayMedia": ({"source"}, {"componentId", "audioTrack"}),
    "Select": (set(), {"commands", "data", "otherwise"}),
    "SendEvent": (set(), {"arguments", "flags"}),
    "Sequential": (set(), {"commands", "data", "repeatCount"}),
    "SetFocus": (set(), {"componentId"}),
    "SetValue": ({"property", "value"}, {"componentId"}),
}


class Parameter(NamedTuple):
    name: str
    default: Value


def parameters(definition: Json) -> list[Parameter]:
    """Those of a layout or a user-defined command."""
    found = []
    for parameter in listed(definition.get("parameters")):
        if isinstance(parameter, str):
            parameter = {"name": parameter}
        refuse_others(parameter, {"name", "default", "description"}, "a parameter")
        check_name(parameter.get("name"))
        found.append(Parameter(parameter["name"], parameter.get("default")))
    return found


class Command:
    def __init__(self, definition: Value) -> None:
        if not isinstance(definition, dict):
            raise Unsupported(f"{definition!r} as a command")
        self.definition = definition
        self.kind: str = definition.get("type", "")
        self.is_built_in = self.kind in _BUILT_IN
        self.is_plain = self.is_built_in and "delay" not in definition and "sequencer" not in definition
        self.when = formula(definition["when"]) if "when" in definition else None

    @cached_property
    def parts(self) -> dict[str, Formula]:
        if self.is_built_in:
            required, optional = _BUILT_IN[self.kind]
            refuse_others(self.definition, _COMMON | required | optional, f"a {self.kind} command")
            if missing := required - self.definition.keys():
                raise AplError(f'A {self.kind} command lacks "{min(missing)}".')
        return {
            name: formula(value, nested=self.kind == "SetValue")
            for name, value in self.definition.items()
            if name not in ("type", "when", "description")
        }

    @cached_property
    def size(self) -> int:
        """The terms that the engine parses to run it, apart from its `when`."""
        return sum(part.size for part in self.parts.values())

    @cached_property
    def body(self) -> Body:
        return Body(self.definition.get("commands"))

    @cached_property
    def otherwise(self) -> Body:
        return Body(self.definition.get("otherwise"))


def command_list(definitions: Value) -> list[Command]:
    return [Command(definition) for definition in listed(definitions)]


class Body:
    """The commands inside another. An expression may give them, as when they are a macro's parameter."""

    def __init__(self, written: Value) -> None:
        self._written = written
        self._fixed = None if any(isinstance(each, str) for each in listed(written)) else command_list(written)
        self._seen: dict[int, Command] = {}  # each holds on to its definition, so no id is reused

    def commands(self, scope: Scope) -> list[Command]:
        if self._fixed is not None:
            return self._fixed
        if len(self._seen) > CACHED_COMMANDS:
            self._seen.clear()
        definitions = [each for each in as_array(self._written, scope) if each is not None]
        for definition in definitions:
            if id(definition) not in self._seen:
                self._seen[id(definition)] = Command(definition)
        return [self._seen[id(definition)] for definition in definitions]


class Macro:
    """A user-defined command."""

    def __init__(self, name: str, definition: Json) -> None:
        refuse_others(definition, {"parameters", "command", "commands", "description"}, f"the command {name}")
        self.parameters = parameters(definition)
        self.body = Body(definition.get("command", definition.get("commands")))
        self.accepted = _COMMON | {parameter.name for parameter in self.parameters}
