"""What a Python expression can stand for while it is lowered.

A value known at build time is the Python object itself. One known only on the device is an `Expr`. A tuple may mix
the two. The classes here are the rest.
"""

import ast
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, NamedTuple, TypeGuard

from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.model.facts import Site
from apl_sprites.compiler.model.world import MISSING, Cell, Entity
from apl_sprites.errors import Where

type Value = object
type Test = bool | Expr
"""A condition: a bool if the build knows the answer."""


class Lowered:
    """A value that stands for something on the device, and so is no use to ordinary Python."""


class Fresh(list[Value]):
    """A list that the game's code has just made, and that nothing else refers to."""

    capacity: int | None = None
    drops = False
    home: Any = None
    """The region of the local that it was first given to."""
    origin: Hashable = None


class FreshDict(dict[Value, Value]):
    """A dict that the game's code has just made, and that nothing else refers to. The build knows its keys."""

    home: Any = None
    origin: Hashable = None


class OneOf(tuple[Value, ...]):
    """A value of one of several types, only to be shown: the number of the branch taken, and each one's value."""


@dataclass(eq=False)
class Borrow:
    """A local name for something `depth` steps inside a cell. `loops` are those that the name was bound in."""

    key: Site
    depth: int
    loops: tuple[object, ...]
    displaced: bool = False
    """Since the name was bound, code has been lowered that may replace what it names."""
    looping: object = None
    """The outermost later loop in which it was last used."""
    at: Cell | None = None
    """An item's index, which follows it as others are inserted and removed."""
    gone: Cell | None = None
    kept: Cell | None = None
    """Once it is `gone`, the value that it had."""


@dataclass(eq=False)
class Place(Lowered):
    """A list or an object that can be changed: a field or a local, or one inside it. Two names can share one."""

    cell: Cell
    owner: Expr | None = None
    """The sprite that has the field, or the reference into a heap."""
    path: tuple[Value, ...] = ()
    """Indexes that are not negative, and the names of attributes."""
    fixed: Value = MISSING
    """The cell's value, for as long as nothing is found to change it in place."""
    borrows: tuple[Borrow, ...] = ()
    name: tuple[Cell, int] | None = None
    """For alias analysis: a cell that stands for the local name, and how many steps of the path the name covers."""

    @classmethod
    def of(cls, cell: Cell, actor: Value) -> Place:
        """A field of a sprite, a scene or the game."""
        return cls(cell, cell.owner_for(actor))

    def inside(self, step: Value) -> Place:
        return Place(self.cell, self.owner, (*self.path, step), self.fixed, self.borrows, self.name)

    @property
    def outside(self) -> Place:
        borrows = tuple(borrow for borrow in self.borrows if borrow.depth < len(self.path))
        name = self.name if self.name and self.name[1] < len(self.path) else None
        return Place(self.cell, self.owner, self.path[:-1], self.fixed, borrows, name)


@dataclass(eq=False)
class Unplaced(Lowered):
    """A list or an object that is held somewhere that cannot be told at build time, so that it can only be read."""

    value: Value
    was: Place | None = None
    """Where it was before it was stored in a list or an object."""
    holder: type | None = None
    """The class of the build-time object that has it."""
    whole: Value = None
    """The dict or the set whose keys, values or items it is."""


@dataclass(eq=False)
class Living(Lowered):
    """The sprites that were alive, as the ids of each class."""

    parts: list[tuple[Entity, Expr]]
    origin: Hashable = None


@dataclass(eq=False)
class Indexed(Lowered):
    """A sequence that is never built, such as a range. A `live` one may grow while it is walked."""

    length: Value
    item: Callable[[Value], Value]
    live: Callable[[], Value] | None = None
    is_over: Callable[[Expr], Expr] | None = None
    """Whether it has shrunk too far for a turn, as a list may that is walked backward."""


class ScriptCall(NamedTuple):
    """The user's call that made a generator. `is_question` is for `ask` and `ask_server`."""

    where: Where
    tree: ast.Call
    is_question: bool


@dataclass(eq=False)
class Coroutine(Lowered):
    """A generator that has not begun. `run` lowers it, calling back at each yield, and gives what it returns."""

    run: Callable[[Callable[[Value], Value]], Value]
    function: Any = None
    arguments: Sequence[Value] = ()
    choose: Callable[[Callable[[Coroutine], Value]], Value] | None = None
    """For a method of a sprite whose class is not known: calls back with the script of each class."""
    loops: int = 0
    """How many loops it was made in."""
    call: ScriptCall | None = None


@dataclass(eq=False)
class Spread(Lowered):
    """`*items` among the arguments of `print`, which can take any number."""

    items: Value


@dataclass(eq=False)
class Wait(Lowered):
    ticks: Value


@dataclass(frozen=True)
class Instance(Lowered):
    """The game, or a scene."""

    entity: Entity


@dataclass(eq=False)
class GridField(Lowered):
    """A Grid that is a field of a sprite, a scene or the game."""

    owner: Value
    name: str
    declared: Any


@dataclass(eq=False)
class Bound(Lowered):
    function: Any
    receiver: Value

    @property
    def name(self) -> str:
        return str(self.function.__name__)


@dataclass(frozen=True)
class Dispatch:
    """A method that is looked up by name, in the class of its first argument, when it is called."""

    name: str

    @property
    def __name__(self) -> str:
        return self.name


@dataclass(eq=False)
class Super(Lowered):
    after: type
    receiver: Value


@dataclass(eq=False)
class CallFrame:
    """One inlined call, or one comprehension."""

    function: FunctionType
    """The function whose globals, closure and file the code uses."""
    names: frozenset[str]
    depth: int
    parent: CallFrame | None = None
    on_yield: Callable[[Value], Value] | None = None
    returned: Any = None
    loops: list[Any] = field(default_factory=list)
    first_argument: Value = None
    shared: frozenset[str] = frozenset()
    """Its locals that the functions inside it assign."""

    def holding(self, name: str) -> CallFrame | None:
        """The frame whose local a name is, if it is not global."""
        return self if name in self.names else self.parent.holding(name) if self.parent else None


@dataclass(eq=False)
class Closure(Lowered):
    tree: ast.FunctionDef | ast.Lambda
    frame: CallFrame
    defaults: dict[str, Value]


def is_kind(value: Value, kind: str) -> TypeGuard[Expr]:
    """Whether a value is known only on the device, and has a type of this kind."""
    return isinstance(value, Expr) and value.type.kind == kind


def as_test(condition: Value) -> Test:
    if isinstance(condition, Expr):
        return bool(condition.value) if condition.constant else condition
    return bool(condition)


def is_static(value: Value) -> bool:
    if isinstance(value, Fresh | tuple):
        return all(map(is_static, value))
    if isinstance(value, FreshDict):
        return all(map(is_static, value.values()))
    return not isinstance(value, Expr | Lowered)


_KINDS = {
    Living: "list",
    Fresh: "list",
    FreshDict: "dict",
    type(None): "None",
    Bound: "a method",
    Closure: "a function",
    Coroutine: "a generator",
    Indexed: "a range",
    GridField: "a Grid",
    Wait: "a wait",
}


def _describe_part(place: Place) -> str:
    type_ = place.cell.type
    for step in place.path:
        if not type_.items:
            return "a list or an object"
        at = type_.names.index(step) if isinstance(step, str) and step in type_.names else step
        type_ = type_.items[at if type_.kind == "tuple" and isinstance(at, int) and at < len(type_.items) else 0]
    return str(type_)


def describe(value: Value) -> str:
    """What a value is, in the words of an error message."""
    if isinstance(value, Expr):
        return str(value.type)
    if isinstance(value, Place) and not value.path:
        return (
            str(value.cell.type)
            if value.cell.varies
            else describe(value.cell.declared if value.fixed is MISSING else value.fixed)
        )
    if isinstance(value, Place):
        return _describe_part(value)
    if isinstance(value, Unplaced):
        return describe(value.value)
    if isinstance(value, Instance):
        return value.entity.name
    return _KINDS.get(type(value), type(value).__name__)
