"""Note what the code does with lists and objects, so that this package can tell where a copy would show.

A value's type says, at each level, which `Region` Python would still have it in. Each note goes into the IR as the
label of an empty block, so it stands at its place in the flow of control, and costs nothing on a device.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from apl_sprites.compiler.frontend import objects
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Block, Expr
from apl_sprites.compiler.ir.types import Type
from apl_sprites.compiler.model.values import Fresh, FreshDict, Place, Unplaced, Value
from apl_sprites.compiler.model.world import Cell
from apl_sprites.errors import BuildError, Where


class Cut(NamedTuple):
    """A step of a region's path that picks a slice. None is an end of the list."""

    start: Expr | Literal["end"] | None = None
    stop: Expr | Literal["end"] | None = None


ANY = Cut()
AT_END = Cut("end", "end")


class Region(NamedTuple):
    """A cell, or what is inside it. A step is an attribute, an index or a Cut. A sprite's field begins with its id."""

    cell: Cell
    steps: tuple[Any, ...] = ()

    def inside(self, *steps: Any) -> Region:
        return Region(self.cell, self.steps + steps)


CONSTANT = Region(Cell("a constant"))
TWICE = Region(Cell("another of its items"))
Provenance = tuple[tuple[Any, ...], Region]
"""The path to a part of a value, and the region that the part came from."""


class CopyShows(BuildError):
    """Raised where a copy would behave differently from Python's one object. Inference starts again with these
    origins shared, so a user sees it only if they cannot be."""

    def __init__(self, where: Where, origins: frozenset[Hashable]) -> None:
        cause = "on a device this would be only a copy of what is held elsewhere"
        super().__init__(where, cause, "Make a list of it with list(...), or keep its index.")
        self.origins = origins


@dataclass(eq=False)
class Note:
    """An event for alias analysis. `region` starts at the name that the code used, and `home` at its cell."""

    region: Region
    home: Region


class Use(Note):
    """A local is read."""


class Change(Note):
    """A list or an object is changed in place."""


class Reorder(Note):
    """A list's items are put in another order."""


@dataclass(eq=False)
class Tie(Note):
    """`name` is bound to the region, and reads and writes through to it."""

    name: Cell


@dataclass(eq=False)
class Compare(Note):
    """`is` asks whether the region and another are one object."""

    other: Region


@dataclass(eq=False)
class Overwrite(Note):
    """The region is overwritten. If it ends in a Cut, the items after that move."""

    parts: list[Provenance]
    is_deep: bool = False
    """A deep copy shares nothing with its original, but what that holds twice, it holds twice."""


def note(cx: Context, made: Note) -> None:
    if cx.mode["noting"]:
        cx.world.round.notes.setdefault(cx.key, []).append(made)
        cx.out.append(Block(cx.where, made, []))


def region_of(place: Place) -> Region:
    return Region(place.name[0], place.path[place.name[1] :]) if place.name else home_of(place)


def home_of(place: Place) -> Region:
    return Region(place.cell, (ops.bare(place.owner), *place.path) if place.owner else place.path)


def regions(place: Place) -> tuple[Region, Region]:
    return region_of(place), home_of(place)


def named(cx: Context, place: Place, name: str) -> Place:
    """The place, with a name that stays with the object if the place is given another."""
    if not cx.mode["noting"] or not place.cell.varies or (place.name and place.name[1] == len(place.path)):
        return place
    cell = Cell(name, temporary=True)
    note(cx, Tie(*regions(place), cell))
    return replace(place, name=(cell, len(place.path)))


def note_store(cx: Context, place: Place, value: Value) -> None:
    note(cx, Overwrite(*regions(place), list(parts_of(cx, value))))


def note_use(cx: Context, value: Value) -> None:
    if isinstance(value, Place | Unplaced | tuple) or (isinstance(value, Expr) and value.type.items):
        for cell in {region.cell: None for _, region in parts_of(cx, value) if region.cell.temporary}:
            note(cx, Use(Region(cell), Region(cell)))


def held_apart(cx: Context, value: Value, name: str) -> Region:
    """A new region for a value that is in no cell, so that alias analysis can follow it."""
    place = Place(Cell(name, temporary=True))
    note_store(cx, place, value)
    return Region(place.cell)


def deep_copy(cx: Context, value: Expr) -> Expr:
    home = Region(Cell("the copy", temporary=True))
    note(cx, Overwrite(home, home, [part for part in parts_of(cx, value) if part[1].cell is not CONSTANT.cell], True))
    return taken_from(ops.cast(value, with_sources(value.type, lambda _: frozenset())), home)


def parts_of(cx: Context, value: Value, at: tuple[Any, ...] = ()) -> Iterator[Provenance]:
    """The lists and objects in a value that storing it would share, each with its path and its source."""
    if isinstance(value, Expr):
        yield from _parts_in(value.type, at, set())
    elif isinstance(value, Place):
        if value.path or not value.cell.heap:
            yield at, region_of(value)
    elif isinstance(value, Unplaced):
        yield from parts_of(cx, value.value, at)
    elif isinstance(value, Fresh | FreshDict) and value.home:
        yield at, value.home
    elif isinstance(value, Fresh | tuple | FreshDict):
        at, items = ((*at, "_values"), value.values()) if isinstance(value, FreshDict) else (at, value)
        for number, item in enumerate(items):
            if not isinstance(item, int | float | str):
                yield from parts_of(cx, item, (*at, number))
    elif isinstance(value, list | deque | dict | set) or type(value) in cx.world.records:
        yield at, CONSTANT


def _steps_into(type_: Type) -> Iterator[tuple[Any, Type]]:
    steps = [ANY] if type_.kind == "list" else type_.names if objects.is_object(type_) else range(len(type_.items))
    return zip(steps, type_.items, strict=True)


def _parts_in(type_: Type, at: tuple[Any, ...], outer: set[Region]) -> Iterator[Provenance]:
    """As `parts_of`, for a type. A part inside one that is already listed is left out."""
    if not type_.items or isinstance(type_.origin, Expr):  # Storing what was read from a heap stores the reference.
        return
    own = {source for source in type_.sources if isinstance(source, Region)}
    inner = {each for each in own if each.steps and Region(each.cell, each.steps[:-1]) in outer}
    yield from ((at, source) for source in own - inner)
    for step, item in _steps_into(type_):
        yield from _parts_in(item, (*at, step), own)


def with_sources(type_: Type, change: Callable[[frozenset[Any]], frozenset[Any]]) -> Type:
    if not type_.items:
        return type_
    return type_._replace(
        items=tuple(with_sources(item, change) for item in type_.items), sources=change(type_.sources)
    )


def _labelled(type_: Type, region: Region, lenders: frozenset[Any]) -> Type:
    if not type_.items:
        return type_
    items = tuple(_labelled(item, region.inside(step), lenders) for step, item in _steps_into(type_))
    if not objects.is_changeable(type_) and not any(item.sources for item in items):
        return type_
    kept = frozenset(source for source in type_.sources if not isinstance(source, Region))
    return type_._replace(items=items, sources=kept | lenders | {region})


def taken_from(expr: Expr, region: Region, *lenders: Cell | None) -> Expr:
    """Mark a value as read from a region. `lenders` are the cells that own it, or None for a constant."""
    return ops.cast(expr, _labelled(expr.type, region, frozenset(lenders)))


def cut_from(items: Expr, item: Type, *bounds: Expr) -> Type:
    """The type of the items of a slice."""
    homes = [source for source in items.type.sources if isinstance(source, Region)]
    return _labelled(item, homes[0].inside(Cut(*bounds)), frozenset()) if len(homes) == 1 else item


def move_in(value: Value, region: Region) -> Value:
    """Mark a new value, and its parts, as living in a local's region."""
    if isinstance(value, Expr):
        return taken_from(value, region)
    if type(value) is tuple:
        moved = tuple(move_in(item, region.inside(number)) for number, item in enumerate(value))
        return value if all(a is b for a, b in zip(moved, value, strict=True)) else moved
    if isinstance(value, Fresh) and not value.home:
        value.home = region
        value[:] = [move_in(item, region.inside(number)) for number, item in enumerate(value)]
    elif isinstance(value, FreshDict) and not value.home:
        value.home = region
        value.update({key: move_in(value[key], region.inside("_values", n)) for n, key in enumerate(value)})
    return value


def side_by_side(joined: Type, items: list[Type]) -> Type:
    """The type of a list's items, which says so if two of them may be, or hold, one object."""
    if not joined.items:
        return joined
    sources = [each for item in items for each in item.sources if isinstance(each, Region)]
    sources = [each for each in sources if each.cell is not CONSTANT.cell]
    if joined.kind == "list":
        inner: tuple[Type, ...] = (side_by_side(joined.item, [each for item in items for each in item.items]),)
    else:
        rows = [item.items for item in items if item.items]
        inner = tuple(side_by_side(each, [row[n] for row in rows]) for n, each in enumerate(joined.items))
    twice = {TWICE} if len(set(sources)) < len(sources) else set()
    return joined._replace(items=inner, sources=joined.sources | twice)
