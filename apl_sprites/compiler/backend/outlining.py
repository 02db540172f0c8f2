"""Outlining: write repeated commands once, as a user-defined command, and call that.

Runs of commands are shared if they are the same up to numbers, names and the procedures that they call, which become
parameters. So a helper that was written out at each call, or a method that several classes inherit, is in the document
once. A call takes time, so it must save enough bytes, and more of them in a loop or in the tick.

A user-defined command sees its caller's `me` and `data`, so those need no passing.
"""

import heapq
import itertools
import string
from collections import defaultdict
from collections.abc import Iterator, Set
from typing import Any, NamedTuple

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.names import HANDLE, ROOT
from apl_sprites.compiler.backend.templates import Form, Forms, Hole, differences
from apl_sprites.compiler.backend.tokens import block, bodies, is_block, objects_in

PREFIX = "_"
"""Of the names of the commands that this defines."""
ROUNDS = 3
MAX_RUN = 24
CALL_BYTES, DEFINITION_BYTES, PARAMETER_BYTES = 15, 36, 5
CALL_PRICE, PARAMETER_PRICE, USE_PRICE, PASSED_CALL_PRICE = 24, 6, 2, 24
"""The bytes that must be saved to make up for the time that each takes."""
HOT = 3
"""Those prices are this many times as high in a loop, and in the tick."""
PARAMETERS = string.ascii_lowercase


class _Run(NamedTuple):
    """Neighbouring commands. One that is alone leaves its `when` at the call, so that skipping it costs no more."""

    body: list[Json]
    start: int
    commands: list[Json]
    forms: list[Form]
    heat: int

    @property
    def holes(self) -> list[Hole]:
        return [hole for form in self.forms for hole in form.holes]

    @property
    def originals(self) -> list[Json]:
        return self.body[self.start : self.start + len(self.commands)]


class _Place(NamedTuple):
    body: list[Json]
    heat: int
    is_run: bool
    """Whether neighbours in it may be outlined together."""


def outline(procedures: Json, tick: list[Json], variables: Set[str]) -> None:
    """Adds to `procedures`. `variables` are the names that the game's handle has."""
    forms = Forms(variables, lambda value: _is_call(procedures, value))
    used = forms.of([each["commands"] for each in procedures.values()] + [tick]).names
    parameters = [name for name in PARAMETERS if name not in used]
    for _ in range(ROUNDS):
        if not _Round(procedures, forms, parameters).outline(tick):
            break
        forms.forget()


def _is_call(procedures: Json, value: Json) -> bool:
    """Whether it is a call that is passed whole where it differs. The arguments of others are holes of their own."""
    procedure = procedures.get(value.get("type", ""))
    return procedure is not None and procedure.get("parameters", [HANDLE]) == [HANDLE]


def _places(body: list[Json], heat: int, in_tick: bool, is_choice: bool = False) -> Iterator[_Place]:
    yield _Place(body, heat, not in_tick and not is_choice)
    for command in body:
        is_loop = not command.keys().isdisjoint(["do", "data"])
        for inner in bodies(command):
            yield from _places(inner, HOT if is_loop else heat, in_tick, command["type"] == "Select")


def _key(column: tuple[Hole, ...]) -> tuple[Any, ...]:
    """A variable's name is one argument, whether it is read or stored."""
    return tuple(hole.value for hole in column)


class _Round:
    """Outlines runs that do not overlap, the most profitable first."""

    def __init__(self, procedures: Json, forms: Forms, parameters: list[str]) -> None:
        self.procedures, self.forms, self.parameters = procedures, forms, parameters
        self.taken: set[int] = set()
        self.parents: dict[int, Json] = {}
        self.changes: list[tuple[_Run, Json]] = []

    def outline(self, tick: list[Json]) -> bool:
        places = [place for each in self.procedures.values() for place in _places(each["commands"], 1, False)]
        places += _places(tick, HOT, True)
        commands = [command for place in places for command in place.body]
        self.parents = {id(inner): outer for outer in commands for body in bodies(outer) for inner in body}
        order = itertools.count()
        queue = [(-gain, next(order), runs) for runs in self.groups(places) if (gain := self.gain(runs)) > 0]
        heapq.heapify(queue)
        while queue:
            *_, runs = heapq.heappop(queue)
            free = [run for run in runs if self.taken.isdisjoint(map(id, run.originals))]
            if len(free) == len(runs):
                self.share(runs)
            elif (gain := self.gain(free)) > 0:
                heapq.heappush(queue, (-gain, next(order), free))
        for run, call in sorted(self.changes, key=lambda change: -change[0].start):
            run.body[run.start : run.start + len(run.commands)] = [call]
        for body, *_ in reversed(places):
            body[:] = map(_unwrapped, body)
        return bool(self.changes)

    def groups(self, places: list[_Place]) -> Iterator[list[_Run]]:
        """Runs of one form. Each length is found from the one before."""
        alone: defaultdict[int, list[_Run]] = defaultdict(list)
        starts: list[_Run] = []
        for body, heat, is_run in places:
            for at, command in enumerate(body):
                if self.is_movable(command):
                    if "sequencer" not in command and (is_run or "when" in command or at == len(body) - 1):
                        bare = {key: value for key, value in command.items() if key != "when"}
                        alone[(form := self.forms.of(bare)).number].append(_Run(body, at, [bare], [form], heat))
                    starts += [_Run(body, at, [], [], heat)] * is_run
        for runs in alone.values():
            yield from _subsets(runs)
        groups = [starts]
        for length in range(MAX_RUN):
            longer: defaultdict[tuple[int, int], list[_Run]] = defaultdict(list)
            for number, runs in enumerate(groups):
                for body, at, commands, forms, heat in runs:
                    if at + length < len(body) and self.is_movable(command := body[at + length]):
                        form = self.forms.of(command)
                        longer[number, form.number].append(_Run(body, at, [*commands, command], [*forms, form], heat))
            groups = [runs for runs in longer.values() if len(runs) > 1]
            for runs in groups if length else ():
                yield from _subsets(_apart(runs))

    def is_movable(self, command: Json) -> bool:
        """One that reads a parameter is not, since the new command's own could hide that."""
        return self.forms.of(command).names.isdisjoint(self.parameters)

    def gain(self, runs: list[_Run]) -> float:
        """The bytes saved, less the price of the time lost."""
        size = sum(form.size + 1 for run in runs for form in run.forms)
        gain = size - size / max(len(runs), 1) - DEFINITION_BYTES - CALL_BYTES * len(runs)
        heat = sum(run.heat for run in runs)
        if gain <= CALL_PRICE * heat:
            return 0
        columns = list(filter(None, differences([run.holes for run in runs])))
        arguments = set(map(_key, columns))
        if len(arguments) > len(self.parameters):
            return 0
        gain -= sum(PARAMETER_BYTES + len(value) for values in arguments for value in values) + 3 * len(columns)
        uses = sum(PASSED_CALL_PRICE if column[0].kind == "call" else USE_PRICE for column in columns)
        return gain - heat * (CALL_PRICE + PARAMETER_PRICE * len(arguments) + uses)

    def share(self, runs: list[_Run]) -> None:
        columns = differences([run.holes for run in runs])
        distinct = {_key(column): column for column in columns if column}
        names = dict(zip(distinct, self.parameters, strict=False))
        fillings = (_reading(column[0], names[_key(column)]) if column else None for column in columns)
        commands = self.forms.filled(runs[0].commands, fillings)
        if len(commands) == 1 and is_block(commands[0]):
            commands = commands[0]["commands"]
        name = f"{PREFIX}{sum(each.startswith(PREFIX) for each in self.procedures)}"
        self.procedures[name] = ({"parameters": list(names.values())} if names else {}) | {"commands": commands}
        for number, run in enumerate(runs):
            first, *others = run.originals
            when = {"when": first["when"]} if "when" in first and not others else {}
            arguments = {names[key]: _argument(column[number]) for key, column in distinct.items()}
            self.changes.append((run, {"type": name, **when, **arguments}))
            self.taken.update(map(id, objects_in(run.originals)))
            while first := self.parents.get(id(first), {}):
                self.taken.add(id(first))


def _reading(hole: Hole, parameter: str) -> str:
    return {"variable": f"{ROOT}[{parameter}]", "member": f"[{parameter}]"}.get(hole.kind, parameter)


def _argument(hole: Hole) -> Any:
    return [hole.value.json] if hole.kind == "call" else hole.value.json


def _apart(runs: list[_Run]) -> list[_Run]:
    """Without those that overlap the one before."""
    kept: list[_Run] = []
    for run in runs:
        if not kept or kept[-1].body is not run.body or kept[-1].start + len(run.commands) <= run.start:
            kept.append(run)
    return kept


def _subsets(runs: list[_Run]) -> Iterator[list[_Run]]:
    """All the runs, and those of them that would need fewer parameters or that run less often."""
    if len(runs) > 1:
        yield runs
    seen = {len(runs)}
    for kinds in (), ("member", "call"), ("member", "call", "variable"), ("member", "call", "variable", "constant"):
        alike = defaultdict(list)
        for run in runs if len(runs) > 2 else ():
            alike[tuple(hole for hole in run.holes if hole.kind in kinds) if kinds else run.heat].append(run)
        if len(alike) not in seen or not kinds:
            yield from (some for some in alike.values() if 1 < len(some) < len(runs))
        seen |= {len(alike)} if kinds else set()


def _unwrapped(command: Json) -> Json:
    """A block that is left with only a call is that call."""
    if is_block(command) and len(command["commands"]) == 1:
        return block(command["commands"], command["when"][2:-1] if "when" in command else None)
    return command
