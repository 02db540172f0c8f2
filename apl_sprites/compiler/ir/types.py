"""The types of run-time values."""

import math
from typing import Any, NamedTuple

_OPERATORS = ("__add__", "__mul__", "__rmul__", "__eq__", "__lt__", "__bool__", "__contains__")
NUMERIC = ("bool", "int", "float", "number")
CONTAINER_PARTS = ("_keys", "_values", "_items")
"""The lists in which a dict or a set keeps what it holds."""
_WORDS = {
    "never": "Any",
    "none": "None",
    "number": "int | float",
    "sprite": "Sprite",
    "symbol": "Enum, class or constant",
}


class Type(NamedTuple):
    """`kind` is never, none, bool, int, float, number (either), str, symbol, sprite, tuple, list, reference or raw."""

    kind: str
    optional: bool = False
    items: tuple[Type, ...] = ()
    """A tuple's items, or a list's one item."""
    options: frozenset[int] = frozenset()
    """The symbols that it may be, or the sprite classes."""
    most: float = 0
    """A list's greatest length."""
    markup: bool = False
    """Text that may hold what a Text component would not show as typed."""
    names: tuple[str, ...] = ()
    """The fields of a named tuple, or the attributes of an object, which is held as a tuple of them."""
    cls: Any = None
    """Its class."""
    sources: frozenset[Any] = frozenset()
    """For a copy of what Python would share: the cells that lend it, and the regions that it was taken from."""
    frozen: bool = False
    """A list that stands for a tuple of unknown length, or a set that stands for a frozenset."""
    origin: Any = None
    """Where a list or an object was made. For a reference, its `Heap`; for what was read through one, the reference."""

    @property
    def numeric(self) -> bool:
        return self.kind in NUMERIC

    @property
    def whole(self) -> bool:
        return self.kind in ("bool", "int")

    @property
    def item(self) -> Type:
        return self.items[0]

    @property
    def required(self) -> Type:
        return self._replace(optional=False) if self.optional else self

    def __str__(self) -> str:
        """As an annotation would have it."""
        if self.kind == "reference":
            item = self.origin.item.type
            return str(item._replace(items=(), optional=self.optional))
        name, parts = _WORDS.get(self.kind, self.kind), self.items
        if self.cls:
            lists = (part for key, part in zip(self.names, parts, strict=False) if key in CONTAINER_PARTS)
            name, parts = self.cls.__name__, tuple(item for part in lists for item in part.items)
        inside = ", ".join(map(str, parts)) if set(parts) - {NEVER} else ""
        if self.frozen and name == "list":
            name, inside = "tuple", inside and f"{inside}, ..."
        elif self.frozen and name in ("set", "dict"):
            name = f"frozen{name}"
        return name + (inside and f"[{inside}]") + (" | None" if self.optional else "")


NEVER, NONE, BOOL, INT, FLOAT, NUMBER, STR, RAW = map(
    Type, ["never", "none", "bool", "int", "float", "number", "str", "raw"]
)
MARKUP = Type("str", markup=True)
HANDLE = Type("handle")
"""The live bindings of a sprite's slot."""


class NoCommonType(Exception):
    """Two types have no common one."""


def list_of(item: Type, most: float = math.inf) -> Type:
    return Type("list", items=(item,), most=most)


def tuple_of(*items: Type) -> Type:
    return Type("tuple", items=items)


def join(a: Type, b: Type, widen: bool = False) -> Type:
    """The type that holds both. With `widen`, a list that outgrows `a` is unbounded, so that inference ends."""
    if a == b or b.kind == "never":
        return a
    if a.kind == "never":
        return b
    if "none" in (a.kind, b.kind):
        return (b if a.kind == "none" else a)._replace(optional=True)
    optional = a.optional or b.optional
    if a.numeric and b.numeric:
        return Type(a.kind if a.kind == b.kind else "int" if a.whole and b.whole else "number", optional)
    if a.cls is not b.cls and not (_is_only_named(a.cls or b.cls) and None in (a.cls, b.cls)):
        raise NoCommonType
    if a.kind != b.kind and {a.kind, b.kind} == {"tuple", "list"}:
        return join(as_list(a), as_list(b), widen)
    if a.kind == b.kind == "tuple" and len(a.items) != len(b.items):
        return join(as_list(a), as_list(b), widen)
    if a.kind != b.kind:
        raise NoCommonType
    items = tuple(join(x, y, widen) for x, y in zip(a.items, b.items, strict=True))
    most = math.inf if widen and 0 < a.most < b.most else max(a.most, b.most)
    named = a if a.cls else b
    options, markup = a.options | b.options, a.markup or b.markup
    sources, frozen = a.sources | b.sources, a.frozen and b.frozen
    return Type(
        a.kind, optional, items, options, most, markup, named.names, named.cls, sources, frozen, a.origin or b.origin
    )


def _is_only_named(cls: type) -> bool:
    """Is it a named tuple with no operators of its own, so that a plain tuple can pass for one?"""
    return issubclass(cls, tuple) and all(getattr(cls, name, 0) is getattr(tuple, name, 0) for name in _OPERATORS)


def join_all(types: list[Type] | tuple[Type, ...]) -> Type:
    joined = NEVER
    for each in dict.fromkeys(types):
        joined = join(joined, each)
    return joined


def as_list(sequence: Type) -> Type:
    if sequence.kind == "list":
        return sequence
    return list_of(join_all(sequence.items), len(sequence.items))._replace(optional=sequence.optional, frozen=True)


def depth(type_: Type) -> int:
    return 1 + max(map(depth, type_.items), default=0)


def zero(type_: Type) -> object:
    """The harmless value that stands in after a fault."""
    if type_.optional:
        return None
    match type_.kind:
        case "tuple":
            return tuple(map(zero, type_.items))
        case "symbol":
            return min(type_.options)
        case kind:
            return {"none": None, "bool": False, "str": "", "list": (), "sprite": NOBODY}.get(kind, 0)


NOBODY = -1
"""The id of the sprite that is false and inert."""
