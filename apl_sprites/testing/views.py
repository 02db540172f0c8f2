"""A running game's state, by its Python names."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, Flag
from functools import reduce
from itertools import count, repeat
from operator import or_
from typing import Any, cast

from apl_sprites.bundle.forms import Record, from_parts
from apl_sprites.bundle.shapes import Shape
from apl_sprites.bundle.values import name_of, to_python
from apl_sprites.errors import GameError, did_you_mean
from apl_sprites.testing.device import Device

NO_SPRITE = -1
NO_FIELD = {
    "constant": "A class attribute that never changes is folded away; read it from the class.",
    "method": "That is a method, which only the game can call. Give input that runs it, and read the fields.",
    "private": "A test cannot read a field whose name starts with an underscore.",
    "property": "That is a property, which a test can read only if it changes nothing and has no loop over a list or "
    "a text that can grow. Read the fields that it uses.",
}


class Name(str):
    """An Enum's member or a class, by name. It also equals a member or a class that has that name."""

    def __eq__(self, other: object) -> bool:
        return str(self) == name_of(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __bool__(self) -> bool:
        return str(self) != "0"  # A Flag with no bits.

    def __contains__(self, part: object) -> bool:
        if isinstance(part, Flag):
            return part in member_named(type(part), str(self))
        return super().__contains__(cast(str, part))

    @property
    def name(self) -> str:
        return str(self)


def member_named[E: Enum](enum: type[E], name: str) -> E:
    if name in enum.__members__:
        return enum[name]
    bits = (enum[part].value if part in enum.__members__ else int(part, 0) for part in name.split("|"))
    return enum(reduce(or_, bits))


class Cells:
    """A grid as it was when read: `cells[x, y]`. It iterates over its rows, and equals a list of them."""

    def __init__(self, rows: list[list[Any]]) -> None:
        self._rows = rows
        self.columns, self.rows = len(rows[0]), len(rows)

    def __getitem__(self, place: tuple[int, int]) -> Any:
        x, y = place
        if not (0 <= x < self.columns and 0 <= y < self.rows):
            raise IndexError(f"[{x}, {y}] is outside a grid of {self.columns} columns and {self.rows} rows")
        return self._rows[y][x]

    @property
    def cells(self) -> list[Any]:
        return [cell for row in self._rows for cell in row]

    def count(self, value: object) -> int:
        return self.cells.count(value)

    def __contains__(self, value: object) -> bool:
        return value in self.cells

    def __iter__(self) -> Iterator[list[Any]]:
        return iter(self._rows)

    def __eq__(self, other: object) -> bool:
        return self._rows == (other._rows if isinstance(other, Cells) else other)

    def __repr__(self) -> str:
        return repr(self._rows)


class State:
    """Reads a device's engine through the expressions that the bundle gives."""

    def __init__(self, device: Device, symbol: Callable[[Shape, str], object] = lambda _, name: Name(name)) -> None:
        self.device, self.classes, self.symbol = device, device.bundle.classes, symbol
        self.pools = {name: cls for name, cls in self.classes.items() if "living" in cls}
        self._opened: list[tuple[str, int]] = []

    def evaluate(self, expressions: Iterable[str]) -> list[Any]:
        values: list[Any] = self.device.engine.eval("${[" + ",".join(expressions) + "]}")
        return values

    @property
    def game(self) -> View:
        return View(self, next(name for name, cls in self.classes.items() if cls["kind"] == "game"))

    @property
    def scene(self) -> View | None:
        game = self.game
        name = name_of(game.scene) if "scene" in dir(game) else None
        return View(self, str(name)) if name in self.classes else None

    def sprites(self, cls: type | str | None = None) -> list[View]:
        """The living sprites of a class and its subclasses, or of every class."""
        wanted = name_of(cls)
        pools = [name for name, pool in self.pools.items() if wanted in (None, name, *pool["bases"])]
        if wanted and not pools:
            remedy = did_you_mean(wanted, self.pools, "Its sprite classes")
            raise GameError(None, f'The game has no sprite class "{wanted}".', remedy)
        living = self.evaluate(self.pools[name]["living"] for name in pools)
        return [View(self, name, id) for name, ids in zip(pools, living, strict=True) for id in ids]

    def sprite(self, id: int) -> View:
        slot = id % self.device.bundle.slots if id >= 0 else NO_SPRITE
        return View(self, next((name for name, pool in self.pools.items() if slot in range(*pool["slots"])), ""), id)

    def hit_box(self, sprite: View) -> list[float] | None:
        """Left, top, right and bottom, in the map's units."""
        box = self.pools[sprite._class].get("box")
        return self.evaluate([box.replace("§", str(sprite._id))])[0] if box else None

    def is_alive(self, view: View) -> str:
        """An expression."""
        if view._id is None:
            return "true"
        return f"Array.indexOf({self.pools[view._class]['living']},{view._id})>=0" if view._class else "false"

    def read(self, view: View, names: Sequence[str]) -> dict[str, Any]:
        __tracebackhide__ = True
        if not view._class:
            raise AttributeError("There is no such sprite, so it has no fields.")
        cls = self.classes[view._class]
        known = cls["fields"] | cls.get("properties", {})
        for name in names:
            if name not in known:
                reason = NO_FIELD.get(cls["others"].get(name, "")) or did_you_mean(name, known, "Its fields")
                raise AttributeError(f'{view._class} has no field "{name}". {reason}')
        expressions = [known[name]["expression"].replace("§", str(view._id)) for name in names]
        alive, *held = self.evaluate([self.is_alive(view), *expressions])
        self.device.raise_fault(ignore=not alive)  # A property may divide by zero.
        if not alive:
            raise AttributeError(f"This {view._class} has been destroyed, and its fields have gone with it.")
        shapes = [known[name]["shape"] for name in names]
        return dict(zip(names, map(self._value, held, shapes, expressions, strict=False), strict=True))

    def plain(self, held: Any, shape: Shape) -> Any:
        """A value that did not come from the engine, as a view would give it."""
        return self._value(held, shape, "null")

    def _value(self, held: Any, shape: Shape, expression: str) -> Any:
        if held is None:
            return self._unwritable(expression) if shape["kind"] in ("int", "float") else None
        match shape["kind"]:
            case "sprite":
                return self.sprite(held)
            case "reference":
                return self._shared(held, shape["heap"])
            case "symbol" if str(held) in shape.get("objects", ()):
                return Record(shape["objects"][str(held)])
            case "symbol":
                return self.symbol(shape, to_python(held, shape))
            case "tuple":
                return from_parts(self._items(held, shape["items"], expression), shape)
            case "list":
                return self._items(held, repeat(shape["item"]), expression)
            case "grid":
                cells, width = self._items(held, repeat(shape["item"]), expression), shape["columns"]
                return Cells([cells[start : start + width] for start in range(0, len(cells), width)])
        return to_python(held, shape)

    def _shared(self, reference: int, name: str) -> Any:
        """A list or an object from a heap. Where it holds itself, that is `...`."""
        if (name, reference) in self._opened:
            return ...
        heap = self.classes[self.game._class]["fields"][name]
        expression = f"{heap['expression']}[{reference}]"
        self._opened.append((name, reference))
        try:
            return self._value(self.evaluate([expression])[0], heap["shape"]["item"], expression)
        finally:
            self._opened.pop()

    def _items(self, held: list[Any], shapes: Iterable[Shape], expression: str) -> list[Any]:
        return list(map(self._value, held, shapes, (f"[{expression}][0][{index}]" for index in count()), strict=False))

    def _unwritable(self, expression: str) -> float | None:
        """JSON has null for None, for NaN and for the infinities."""
        is_none, is_above, is_below = self.evaluate(f"({expression}){test}" for test in ("==null", ">0", "<0"))
        return None if is_none else math.inf if is_above else -math.inf if is_below else math.nan


class View:
    """The game, a scene or a sprite. Each attribute is read from the engine when it is asked for."""

    __slots__ = ("_class", "_id", "_state")
    _state: State
    _class: str
    _id: int | None

    def __init__(self, state: State, cls: str, id: int | None = None) -> None:
        self._state, self._class, self._id = state, cls, id

    def __getattr__(self, name: str) -> Any:
        __tracebackhide__ = True
        if name.startswith("__") or name in self.__slots__:
            raise AttributeError(name)
        return self._state.read(self, [name])[name]

    def __setattr__(self, name: str, value: object) -> None:
        if name not in self.__slots__:
            raise AttributeError(f'A test cannot set "{name}". Change the game as a player would, with input.')
        super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        fields = self._state.classes[self._class]["fields"] if self._class else {}
        return [name for name in fields if not name.startswith("_")]

    def __bool__(self) -> bool:
        return self._id is None or bool(self._state.evaluate([self._state.is_alive(self)])[0])

    def __eq__(self, other: object) -> bool:
        if isinstance(other, View):
            return (self._state.device, self._class, self._id) == (other._state.device, other._class, other._id)
        return self._id is None and self._class == name_of(other)

    def __hash__(self) -> int:
        return hash(self._class if self._id is None else self._id)

    def __repr__(self) -> str:
        return f"<{self._class or 'no sprite'}>" if self._id in (None, NO_SPRITE) else f"<{self._class} {self._id}>"


def fields(view: View, *names: str) -> dict[str, Any]:
    """A snapshot of the named fields, or of all but the private ones, for the cost of reading one."""
    __tracebackhide__ = True
    return view._state.read(view, names or view.__dir__())
