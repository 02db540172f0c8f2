"""The error for a dict that a device would have to hold, and that has several kinds of value."""

from collections.abc import Iterator, Mapping
from typing import Any

from apl_sprites.compiler.frontend.context import Context
from apl_sprites.errors import BuildError

MAX_NAMED_DEPTH = 3
MAX_KEYS_SHOWN = 4


def mixed_dict(cx: Context, table: Mapping[Any, Any], conflict: BuildError) -> BuildError:
    keys = [*map(repr, table)]
    shown = ", ".join(keys[:MAX_KEYS_SHOWN]) + ", ..." * (len(keys) > MAX_KEYS_SHOWN)
    names = (name for name, each in _declared(cx) if _outline(each) == _outline(table))
    cause = conflict.cause.replace("this would be", f"the dict {next(names, f'with the keys {shown}')} would hold")
    remedy = "A dict that changes, or has a part that does, holds one kind of value. Use a dataclass for several."
    return BuildError(conflict.where, cause, remedy)


def _outline(table: Mapping[Any, Any]) -> list[object]:
    """What a copy of the dict has in common with it, without looking inside its values."""
    return [(key, value if isinstance(value, str | int | float) else None) for key, value in table.items()]


def _declared(cx: Context) -> Iterator[tuple[str, Mapping[Any, Any]]]:
    """The dicts in the game's classes and modules, each with the expression that names it."""
    modules = {id(function.__globals__): function.__globals__ for function in cx.world.functions}
    spaces = [*(entity.members for entity in cx.world.entities.values()), *modules.values()]
    level = [(name, value) for space in spaces for name, value in space.items() if not name.startswith("__")]
    for _ in range(MAX_NAMED_DEPTH):
        yield from ((name, value) for name, value in level if isinstance(value, Mapping))
        wholes = {id(value): (name, value) for name, value in level if isinstance(value, Mapping | list | tuple)}
        level = [
            (f"{name}[{key!r}]", part)
            for name, whole in wholes.values()
            for key, part in (whole.items() if isinstance(whole, Mapping) else enumerate(whole))
        ]
