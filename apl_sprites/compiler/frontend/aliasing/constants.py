"""The lists and objects that exist when the game is built: what they hold, and which of them live in a heap."""

import copy
from collections import deque
from collections.abc import Iterator
from typing import Any

from apl_sprites.compiler.frontend import objects
from apl_sprites.compiler.model.world import Entity, World

_PLAIN = frozenset([int, float, bool, str, type(None)])


def is_changeable(world: World, value: object) -> bool:
    if isinstance(value, list | deque | dict | set):
        return True
    return type(value) in world.records and not objects.is_frozen(type(value))


def parts(world: World, value: Any) -> list[tuple[str | None, Any]]:
    """What a constant holds, other than numbers and text, with the attribute's name or None for an item."""
    if isinstance(value, list | deque | tuple):
        return [(None, item) for item in value if type(item) not in _PLAIN]
    return list(objects.attributes_of(world, value).items()) if objects.static_class(world, value) else []


def within(world: World, value: object) -> Iterator[Any]:
    """All that a constant holds, at any depth, once each."""
    queue, seen = [value], {id(value)}
    for whole in queue:
        for _, part in parts(world, whole):
            if id(part) not in seen:
                seen.add(id(part))
                queue.append(part)
                yield part


def origin_of(world: World, value: Any) -> Any:
    """A constant's origin. A class's objects have one, so those that refer to each other are shared at once."""
    if not world.origins.tracked or not is_changeable(world, value):
        return None
    if type(value) in world.records:
        return type(value)
    world.origins.constants[id(value)] = value
    return id(value)


def is_shared(world: World, value: object) -> bool:
    return world.origins.tracked and world.origins.is_shared(origin_of(world, value))


def holds_shared(world: World, value: object) -> bool:
    """Whether any part of a constant lives in a heap, so that the build cannot know what it holds."""
    if not world.origins.tracked or type(value) in _PLAIN:
        return False

    def find() -> tuple[object, bool]:
        return value, any(is_shared(world, each) for each in (value, *within(world, value)))

    return world.remember(("holds shared", id(value)), find)[1]


def own_copy(world: World, entity: Entity, name: str, value: Any, purpose: str = "") -> Any:
    """A field starts with a copy of its value. One that is declared as a part of another field stays that part."""
    if not (is_changeable(world, value) or parts(world, value)):
        return value
    kept, key = world.origins.constants, (entity.cls, purpose, len(world.records))
    if key not in kept:
        declared = [each for name, each in entity.members.items() if not name.startswith("__")]
        inner = {id(part) for each in declared for part in within(world, each)}
        kept[key] = {id(each): None for each in declared if id(each) in inner}
    if (*key, name) not in kept:
        copies = {at: made for at, made in kept[key].items() if made is not None}
        is_grid = name.endswith(".cells")
        kept[*key, name] = [_copy(world, cell, {}) for cell in value] if is_grid else _copy(world, value, copies)
        kept[key] |= {at: copies[at] for at in kept[key] if at in copies}
    return kept[*key, name]


def _copy(world: World, value: Any, copies: dict[int, Any]) -> Any:
    """`copy.deepcopy`, but for the objects that stay constants, whose identity counts."""
    if type(value) in _PLAIN or id(value) in copies:
        return copies.get(id(value), value)
    if not any(is_changeable(world, each) for each in _itself_and_parts(world, value)):
        return value
    if isinstance(value, tuple):
        return tuple.__new__(type(value), [_copy(world, item, copies) for item in value])
    if type(value) in world.records:
        made = copies[id(value)] = object.__new__(type(value))
        for name in filter(objects.attributes_of(world, value).__contains__, objects.own_layout(world, type(value))):
            object.__setattr__(made, name, _copy(world, getattr(value, name), copies))
        return made
    made = copies[id(value)] = copy.copy(value)
    if isinstance(value, list | deque | dict):
        for at, item in value.items() if isinstance(value, dict) else enumerate(value):
            made[at] = _copy(world, item, copies)
    return made


def _itself_and_parts(world: World, value: object) -> Iterator[object]:
    yield value
    if not isinstance(value, frozenset | frozendict):  # Their parts are lists only as a device holds them.
        yield from within(world, value)
