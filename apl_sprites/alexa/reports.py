"""What the device tells the skill, as `apl_sprites.bundle` describes it. Anything malformed raises Misfit."""

import logging
from collections.abc import Mapping
from typing import Any, NamedTuple

from apl_sprites.bundle import CALL, MOST_REQUESTS, SAY, ServerCall, Skill
from apl_sprites.bundle.shapes import Shape
from apl_sprites.bundle.values import Misfit, number, to_python, whole

MOST_SERIAL = 2**31

log = logging.getLogger(__name__)


class Snapshot(NamedTuple):
    """Fields at one time in one launch. `step` is twice a report's serial, and one more for an entity after it."""

    stamp: int
    step: int
    fields: dict[str, Any]


class Call(NamedTuple):
    ticket: int
    declared: ServerCall
    arguments: tuple[Any, ...]


class Report(NamedTuple):
    """`saved` and `requests` are as they came: only the build that drew the document can read them."""

    stamp: int
    serial: int
    idle: float
    saved: list[object]
    requests: list[object]

    def snapshot(self, skill: Skill) -> Snapshot:
        return Snapshot(self.stamp, 2 * self.serial, _fields(self.saved, skill["saved"]))


def read_report(arguments: object) -> Report:
    match arguments:
        case [_, [stamp, serial, idle, list(saved), list(requests)]] if len(requests) <= MOST_REQUESTS:
            return Report(whole(stamp), _serial(serial), number(idle), saved, requests)
    raise Misfit("expected a report")


def read_snapshot(value: object, skill: Skill) -> Snapshot:
    match value:
        case [stamp, serial, list(exposed), *_]:
            return Snapshot(whole(stamp), 2 * _serial(serial) + 1, _fields(exposed, skill["exposed"]))
    raise Misfit("expected the game's entity")


def read_request(request: object, skill: Skill) -> str | Call:
    """Text to say, or a call to make."""
    match request:
        case [kind, text] if kind == SAY:
            return str(to_python(text, {"kind": "str"}))
        case [kind, ticket, index, *held] if kind == CALL and 0 <= whole(index) < len(skill["calls"]):
            declared = skill["calls"][whole(index)]
            return Call(whole(ticket), declared, to_python(held, {"kind": "tuple", "items": declared["arguments"]}))
    raise Misfit("expected something to say or a call")


def _serial(value: object) -> int:
    serial = whole(value)
    if not 0 <= serial < MOST_SERIAL:
        raise Misfit("expected a report's number")
    return serial


def _fields(held: list[object], shapes: Mapping[str, Shape]) -> dict[str, Any]:
    """One field that does not fit costs no other."""
    if len(held) != len(shapes):
        raise Misfit(f"expected {len(shapes)} fields, not {len(held)}")
    fields = {}
    for value, (name, shape) in zip(held, shapes.items(), strict=True):
        try:
            fields[name] = to_python(value, shape)
        except Misfit as misfit:
            log.warning("The device's value for %s was left out: %s.", name, misfit)
    return fields
