"""What a guest takes from its host: commands by name, and values for its exposed fields.

A host may send any JSON, so each value is checked against its shape and converted to the form that the device holds.
What does not fit changes nothing.
"""

from collections.abc import Callable
from functools import partial

from apl_sprites import bundle
from apl_sprites.bundle.naming import MAX_WHOLE, closing, spellings
from apl_sprites.bundle.shapes import Shape
from apl_sprites.bundle.text import to_device
from apl_sprites.compiler.engine.events import HELD, TYPED, translated
from apl_sprites.compiler.engine.guests import is_guest
from apl_sprites.compiler.engine.naming import named
from apl_sprites.compiler.engine.shapes import from_outside, shape_of
from apl_sprites.compiler.frontend import alphabet
from apl_sprites.compiler.frontend.context import Context, procedure
from apl_sprites.compiler.frontend.storage import write
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.heaps import Emitter, heaps_in
from apl_sprites.compiler.ir.nodes import Call, Effect, Expr, Var
from apl_sprites.compiler.ir.types import INT, NUMBER, RAW, STR
from apl_sprites.compiler.model.facts import Fact
from apl_sprites.compiler.model.world import Cell, World
from apl_sprites.limits import MAX_TEXT_LENGTH

NOTHING = ops.const("", STR)


class IsSettable(Fact):
    """The game's own document takes parameters as a guest does, for a test to set."""


def _member(value: Expr, key: str) -> Expr:
    return ops.index(value, ops.const(to_device(key), STR))


def _is_text(value: Expr) -> Expr:
    """APL has no test of type, but values of two types are never equal."""
    return ops.compare("==", ops.call("String.slice", STR, value, ops.number(0)), value)


def _is_list(value: Expr) -> Expr:
    has_keys = ops.truth(ops.length(ops.call("Map.keys", RAW, value)))
    return ops.and_(ops.compare("!=", _member(value, "length"), ops.NULL), ops.not_(has_keys))


class _Checker:
    """Converts values from the host. `fits` holds only if each so far had its shape."""

    def __init__(self, world: World, emit: Emitter) -> None:
        self.world, self._fits = world, emit.temporary(ops.TRUE, "fits")
        self.fits = ops.read(self._fits)

    def require(self, emit: Emitter, *tests: Expr) -> None:
        emit.assign(self._fits, ops.and_(self.fits, *tests))

    def held(self, emit: Emitter, value: Expr, shape: Shape) -> Expr:
        if shape.get("optional"):
            result = emit.temporary(ops.cast(ops.NULL, RAW))
            inside = emit.when(ops.compare("!=", value, ops.NULL))
            inside.assign(result, self.held(inside, value, shape | {"optional": False}))
            return ops.read(result)
        match shape["kind"]:
            case "int" | "float":
                remainder = ops.arithmetic("rem", value, 1, NUMBER)  # NaN, unless it is a number.
                is_whole = ops.compare(
                    "==", remainder, 0 if shape["kind"] == "int" else ops.call("Math.float", NUMBER, remainder)
                )
                self.require(emit, is_whole, ops.compare("<=", ops.call("Math.abs", NUMBER, value), MAX_WHOLE))
            case "bool":
                self.require(emit, ops.compare(">=", ops.find(ops.const((False, True), RAW), value), 0))
            case "str":
                alphabet.add_languages(self.world)
                return self._text(emit, value)
            case "symbol":
                words = {to_device(word): held for word, held in spellings(shape).items()}
                word = value if words == spellings(shape) else self._text(emit, value)
                place = ops.find(ops.const(tuple(words), RAW), word)
                self.require(emit, ops.compare(">=", place, 0))
                return ops.index(ops.const(tuple(words.values()), RAW), place)
            case "tuple":
                self.require(emit, _is_list(value), ops.compare("==", ops.length(value), len(shape["items"])))
                return ops.array([self.held(emit, ops.index(value, n), item) for n, item in enumerate(shape["items"])])
            case "list":
                self.require(emit, _is_list(value), ops.compare("<=", ops.length(value), shape["capacity"]))
                result = emit.temporary(ops.EMPTY)
                inside, index = emit.when(self.fits).loop(ops.length(value))
                inside.append(result, self.held(inside, ops.index(value, index), shape["item"]))
                return ops.read(result)
        return value

    def _text(self, emit: Emitter, value: Expr) -> Expr:
        """It is never stored as it came, since the engine would take "@name" for a resource."""
        self.require(emit, _is_text(value), ops.compare("<=", ops.call("String.length", INT, value), MAX_TEXT_LENGTH))
        return translated(emit, ops.select(self.fits, value, NOTHING), TYPED, HELD)


def _can_be_given(shape: Shape) -> bool:
    parts = [*shape.get("items", ()), *([shape["item"]] if "item" in shape else [])]
    is_plain = shape["kind"] in ("bool", "int", "float", "str", "tuple", "list") and "form" not in shape
    return (is_plain or "enum" in shape) and all(map(_can_be_given, parts))


def parameters(world: World) -> dict[str, tuple[Cell, Shape]]:
    """The exposed fields that a host can set: all but grids, dicts, sets, objects and lists that are shared."""
    if not (is_guest(world) or world.solver.holds(IsSettable())):
        return {}
    found = {}
    for name, shared in world.game.cls._shared.items():
        if not shared.saved and world.game.varying(name) and not heaps_in((cell := world.game.cells[name]).type):
            found[name] = cell, shape_of(world, cell.type, cell.capacity)
    return {name: (cell, shape) for name, (cell, shape) in found.items() if _can_be_given(shape)}


def _set_field(cx: Context, name: str, value: Expr) -> None:
    """The value comes inside an array. Null stands for no value, unless the field can be None."""
    cell, shape = parameters(cx.world)[name]

    def build(cx: Context) -> None:
        checker = _Checker(cx.world, emit := Emitter(cx.where, cx.out))
        held = checker.held(emit, ops.index(ops.read(cx.world.var("given")), -1), shape)
        with cx.into(emit.when(checker.fits).body):
            write(cx, cell, None, ops.cast(held, from_outside(cell.type, cell.capacity)), fits=True)

    Emitter(cx.where, cx.out).assign(cx.world.var("given"), value)
    cx.emit(Call(cx.where, procedure(cx.world, cx.world.game, "parameter", build, name)))


def take_parameters(cx: Context) -> None:
    """Give each exposed field its parameter's value, if it has one. This runs as the game starts, or starts again."""
    for name in parameters(cx.world):
        binding = bundle.parameter_binding(name)
        given = ops.outside(binding, RAW) if is_guest(cx.world) else ops.read(cx.world.var(binding))
        with cx.into(Emitter(cx.where, cx.out).when(ops.compare("!=", ops.index(given, 0), ops.NULL)).body):
            _set_field(cx, name, given)


def _add_entry(cx: Context, command: bundle.Named, arguments: Expr, entries: Var) -> None:
    checker = _Checker(cx.world, emit := Emitter(cx.where, cx.out))
    keys = ops.call("Map.keys", RAW, arguments)
    known = ops.number(0)
    for name in command["arguments"]:
        is_given = ops.compare(">=", ops.find(keys, ops.const(name, STR)), 0)
        known = ops.arithmetic("+", known, ops.select(is_given, ops.number(1), ops.number(0)))
    checker.require(emit, ops.compare("==", ops.length(keys), known))
    values = [
        checker.held(emit, _member(arguments, name), shape | {"optional": name not in command["required"]})
        for name, shape in command["arguments"].items()
    ]
    entry = [ops.number(command["number"]), *values, *map(ops.number, closing(command))]
    emit.when(checker.fits).append(entries, ops.array(entry))


def understood(cx: Context, queued: Expr) -> Expr:
    """The entries with each command by name as its own entries, or as none. Fields are set on the way."""
    if not is_guest(cx.world):
        return queued
    emit = Emitter(cx.where, cx.out)
    entries = emit.temporary(ops.EMPTY, "entries")
    each, index = emit.loop(ops.length(queued))
    each.body.append(Effect(cx.where, "as commands"))  # This is too rare to be worth a kernel's bytes.
    entry = each.capture(ops.index(queued, index))
    kind, sent = ops.index(entry, 0, INT), ops.index(entry, 1)
    each.when(ops.compare("!=", kind, bundle.BY_NAME)).append(entries, entry)
    by_name = each.when(ops.compare("==", kind, bundle.BY_NAME))
    arguments = by_name.capture(_member(sent, "args"))
    # Only null, a map and an array are "" as text.
    is_map = ops.and_(
        ops.compare("==", ops.call("String.length", INT, arguments), 0), ops.compare("!=", arguments, NOTHING)
    )
    by_name = by_name.when(ops.and_(is_map, ops.compare("==", ops.index(arguments, 0), ops.NULL)))
    name = by_name.capture(ops.make("coalesce", RAW, _member(sent, "command"), sent))
    for command in named(cx.world):
        with cx.into(by_name.when(ops.compare("==", name, ops.const(command["name"], STR))).body):
            _add_entry(cx, command, arguments, entries)
    return ops.read(entries)


def entry_cases(cx: Context, entry: Expr) -> list[tuple[int, Callable[[], object]]]:
    """A parameter that changes gives its field the new value."""

    def change(name: str) -> None:
        if not is_guest(cx.world):  # It has no layout to hold the value for a restart.
            Emitter(cx.where, cx.out).assign(
                cx.world.var(bundle.parameter_binding(name)), ops.slice_(entry, ops.number(1))
            )
        _set_field(cx, name, entry)

    return [(bundle.FIRST_PARAMETER - n, partial(change, name)) for n, name in enumerate(parameters(cx.world))]
