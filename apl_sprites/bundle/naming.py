"""Commands by name: from a method's name and its arguments to the entries that a game's queue takes."""

from collections.abc import Mapping

from apl_sprites.bundle import FIRST_PARAMETER, GAME, Named, Skill, append, wire
from apl_sprites.bundle.shapes import Json, Misfit, Shape
from apl_sprites.bundle.text import to_device
from apl_sprites.bundle.values import name_of, to_held, to_python

MAX_WHOLE = 2**53
"""No number that comes from outside is larger. Past this a device cannot count in ones."""


def spellings(shape: Shape) -> dict[str, int]:
    """The words for each of a symbol's values: its name, also in lower case."""
    names = {name: int(held) for held, name in shape["names"].items()}
    return {name.lower(): held for name, held in names.items()} | names


def queue_for(skill: Skill, name: str, arguments: Mapping[str, object]) -> Json:
    """The APL command that gives every command of this name which the arguments fit. Raises Misfit if there is none."""
    commands = skill.get("named", [])
    entries, misfits = [], []
    for command in (each for each in commands if each["name"] == name):
        try:
            entries.append(_entry(command, arguments))
        except Misfit as misfit:
            misfits.append(misfit)
    if entries:
        return append(GAME, f"${{{wire.literal(entries)}}}")
    known = ", ".join(dict.fromkeys(map(signature, commands))) or "none"
    raise misfits[0] if misfits else Misfit(f'the game has no command by the name "{name}". It has {known}')


def parameter_entry(skill: Skill, name: str, value: object) -> list[object]:
    """The entry that gives a parameter a value, as a guest's layout makes it. Raises Misfit if it would be ignored."""
    shapes = skill.get("parameters", {})
    if name not in shapes:
        known = f"It has {', '.join(shapes)}" if shapes else "They are the exposed fields of a game with no server.py"
        raise Misfit(f'the game has no parameter "{name}". {known}')
    try:
        plain = to_python(_held(value, shapes[name]), shapes[name])
    except Misfit as misfit:
        raise Misfit(f'"{name}" cannot take this value: {misfit}') from None
    return [FIRST_PARAMETER - list(shapes).index(name), _with_device_text(plain)]


def _with_device_text(value: object) -> object:
    if isinstance(value, list | tuple):
        return list(map(_with_device_text, value))
    return to_device(value) if isinstance(value, str) else value


def signature(command: Named) -> str:
    """Such as `walk_to(x: int, fast?: bool)`."""
    parts = (
        f"{name}{'?' * (name not in command['required'])}: {'|'.join(shape.get('names', {}).values()) or shape['kind']}"
        for name, shape in command["arguments"].items()
    )
    return f"{command['name']}({', '.join(parts)})"


def _entry(command: Named, arguments: Mapping[str, object]) -> list[object]:
    if unknown := arguments.keys() - command["arguments"]:
        raise Misfit(f'{signature(command)} takes no "{min(unknown)}"')
    entry: list[object] = [command["number"]]
    for name, shape in command["arguments"].items():
        value = arguments.get(name)
        try:
            entry.append(None if value is None and name not in command["required"] else _held(value, shape))
        except Misfit as misfit:
            raise Misfit(f'{signature(command)} cannot take this "{name}": {misfit}') from None
    return [*entry, *closing(command)]


def closing(command: Named) -> list[int]:
    """What follows the arguments in an entry that was given by name, so that a running script takes the new ones."""
    return [1] if command["arguments"] else []


def _held(value: object, shape: Shape) -> object:
    if shape["kind"] == "symbol" and isinstance(word := name_of(value), str) and word in spellings(shape):
        return spellings(shape)[word]
    held = to_held(value, shape)
    if isinstance(held, int | float) and abs(held) > MAX_WHOLE:
        raise Misfit("expected a number of up to 15 digits")
    return held
