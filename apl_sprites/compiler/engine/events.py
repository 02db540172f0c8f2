"""`game.send_event`: values that reach the skill as the arguments of a UserEvent."""

from collections.abc import Mapping
from typing import NoReturn

from apl_sprites import bundle
from apl_sprites.api.game import Game
from apl_sprites.bundle.text import STAND_INS
from apl_sprites.compiler.engine import mirrors
from apl_sprites.compiler.engine.shapes import shape_of
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.frontend.convert import table, to_stored
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.heaps import Emitter
from apl_sprites.compiler.ir.nodes import Assign, Effect, Expr
from apl_sprites.compiler.ir.types import INT, MARKUP, RAW, STR, Type
from apl_sprites.compiler.model.facts import Fact
from apl_sprites.compiler.model.values import Value, describe

TYPED = ["'{'", "'@'", '"\'"', "'\"'"]
"""APL's literals for the characters that have stand-ins, in their order."""
HELD = [f"'{each}'" for each in STAND_INS.values()]
QUOTED = ["'$'+\"{'{'}\"", "'$'+\"{'@'}\"", *TYPED[2:]]
"""SendEvent evaluates its arguments once more, which turns these into TYPED."""


class SendsEvents(Fact):
    """Code calls `game.send_event`."""


def translated(emit: Emitter, text: Expr, old: list[str], new: list[str]) -> Expr:
    """The text with each of some characters replaced. They are given as APL's literals."""
    result = emit.temporary(ops.const("", STR), "text")
    inside, index = emit.loop(ops.call("String.length", INT, text))
    inside.body.append(Effect(emit.where, "as commands"))  # A kernel would be larger, and would store the text whole.
    character = ops.call("String.charAt", STR, text, index)
    place = ops.find(ops.outside(f"[{','.join(old)}]", RAW), character)
    choices = ops.array([*(ops.outside(each, STR) for each in new), character])  # A place of -1 gives the last.
    inside.assign(result, ops.join_text(ops.read(result), ops.index(choices, place, STR)))
    return ops.cast(ops.read(result), MARKUP)


def _refuse(cx: Context, what: str) -> NoReturn:
    remedy = 'Pass its values one by one, as in game.send_event("poked", count, mood).'
    cx.refuse(f"an event cannot carry {what}", f"{remedy} Each is a number, text, an Enum, a list or a tuple.")


def _check_no_dict(cx: Context, value: Value) -> None:
    """This comes before the value is stored, which for a dict may fail with a remedy that is of no use here."""
    if isinstance(value, Mapping):
        _refuse(cx, "a dict")
    for item in value if isinstance(value, list | tuple) else ():
        _check_no_dict(cx, item)


def _as_json(cx: Context, emit: Emitter, value: Expr, type_: Type) -> Expr:
    """Text as it was typed, and an Enum's member or a class as its name."""
    if type_.kind == "sprite" or (type_.cls and not issubclass(type_.cls, tuple)):
        _refuse(cx, describe(ops.cast(value, type_)))
    if type_.kind == "symbol" and "objects" in shape_of(cx.world, type_):
        _refuse(cx, "an object")
    if type_.kind not in ("str", "symbol", "tuple", "list") or (type_.kind == "str" and not type_.markup):
        return value
    if type_.optional:
        result = emit.temporary(ops.cast(ops.NULL, RAW))
        inside = emit.when(ops.compare("!=", value, ops.NULL))
        inside.assign(result, _as_json(cx, inside, value, type_.required))
        return ops.read(result)
    if type_.kind == "str":
        return translated(emit, value, HELD, QUOTED)
    if type_.kind == "symbol":
        names = table(cx, value, {int(held): name for held, name in shape_of(cx.world, type_)["names"].items()})
        return _as_json(cx, emit, names, names.type)
    if type_.kind == "tuple":
        return ops.array([_as_json(cx, emit, ops.index(value, n), item) for n, item in enumerate(type_.items)])
    result = emit.temporary(ops.EMPTY)
    inside, index = emit.loop(ops.length(value))
    inside.append(result, _as_json(cx, inside, ops.index(value, index), type_.item))
    return ops.read(result)


@built_in(Game.send_event)
def _send_event(cx: Context, _: Value, name: Value, *values: Value) -> None:
    _check_no_dict(cx, values)
    emit = Emitter(cx.where, cx.out)
    given = [cx.capture(mirrors.flattened(emit, cx.capture(to_stored(cx, each)))) for each in (name, *values)]
    if given[0].type.kind != "str" or given[0].type.optional:
        cx.refuse(f"an event's name is text, not {describe(name)}", 'Write game.send_event("tapped", x).')
    if name in (bundle.EVENT, bundle.HELP_EVENT):
        cx.refuse(f'"{name}" is the name of an event of our own', "Choose another name.")
    cx.world.solver.learn(SendsEvents())
    emit.append(cx.world.var("events"), ops.array([_as_json(cx, emit, each, each.type) for each in given]))


def flush(cx: Context) -> None:
    """A tick's events go out together, since a second sending would cancel the first."""
    events = cx.world.var("events")

    def send() -> None:
        cx.emit(Effect(cx.where, "send", (ops.read(events),)))
        cx.emit(Assign(cx.where, events, ops.EMPTY))

    if cx.world.solver.holds(SendsEvents()):
        flow.when(cx, ops.truth(ops.length(ops.read(events))), send)
