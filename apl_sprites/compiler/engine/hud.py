"""What widgets and drawn grids show.

A part of a widget is one expression where it can be, and then costs nothing until a field that it reads changes.
Otherwise it is a variable, published at each tick's end, as the text of a stage's label always is.
"""

from collections.abc import Callable, Mapping
from functools import partial
from types import FunctionType
from typing import Any, cast

from apl_sprites.api.containers import Grid
from apl_sprites.api.hud import Bar, Button, Label
from apl_sprites.compiler.analysis.effects import Footprint, Footprints
from apl_sprites.compiler.engine.locales import by_locale, in_locale
from apl_sprites.compiler.engine.messages import run_on_all
from apl_sprites.compiler.engine.templates import pieces, value_of
from apl_sprites.compiler.engine.viewing import as_expression, showing
from apl_sprites.compiler.engine.widgets import Item, hud_of, note_samples, on_stage
from apl_sprites.compiler.frontend.attributes import attribute, grid_cells
from apl_sprites.compiler.frontend.builtins import text
from apl_sprites.compiler.frontend.context import Context, procedure
from apl_sprites.compiler.frontend.convert import as_number, to_expr
from apl_sprites.compiler.frontend.operators import truth
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.heaps import reachable_heaps
from apl_sprites.compiler.ir.nodes import SELF, Assign, Expr, For, If, Var, While
from apl_sprites.compiler.ir.types import NUMBER, RAW, STR
from apl_sprites.compiler.ir.view import ONE, ZERO
from apl_sprites.compiler.model.values import GridField, Instance, Test, Value
from apl_sprites.compiler.model.world import Cell, Entity, World
from apl_sprites.runtime.stdlib import formats

NOTHING = ops.const("", STR)
INITIAL = {"text": NOTHING, "when": ops.FALSE, "fill": ops.const(0, NUMBER), "key": ops.const(None, RAW)}
"""The parts of a widget. A label's key is the values that its text was last made from."""
MAX_TERMS = 150
"""A longer expression is published by commands."""
NUMBER_LENGTH, TEXT_LENGTH = 5, 60
"""The characters to leave room for, where a label's braces hold what the build cannot see. A button has fewer."""


def as_markup(typed: str) -> str:
    return "".join(formats.ENTITIES.get(character, character) for character in typed)


def _variable(world: World, item: Item, part: str) -> Var:
    name = f"{item.entity.name}.label{item.number}" + f" {part}" * (part != "text")
    pool, initial = item.entity.pool if item.is_on_sprite else None, INITIAL[part]
    return world.remember(("widget", name), lambda: Var(name, initial.type, pool, initial=initial, external=True))


def _read(var: Var) -> Expr:
    return ops.read(var, SELF if var.pool else None)


def _assign(cx: Context, var: Var, value: Expr) -> None:
    cx.emit(Assign(cx.where, var, ops.bare(value), SELF if var.pool else None))


def shown_part(world: World, item: Item, part: str) -> Expr:
    """For the view: a widget's "text", its "when" or its "fill"."""
    found: Expr | None = world.round.memo.get(("widget", item, part))
    return found or _read(_variable(world, item, part))


def drawn_grids(entity: Entity) -> dict[str, Grid[int]]:
    return {name: g for name in dir(entity.cls) if isinstance(g := getattr(entity.cls, name), Grid) and g.sheet}


def grid_copy(world: World, stage: Entity, name: str) -> Var:
    return world.var(f"{stage.name}.{name}.drawn")


def _owner(cx: Context, item: Item) -> Value:
    """Whose fields a widget reads. For the button of a sprite's command, that is the first sprite."""
    if not item.entity.pool:
        return Instance(item.entity)
    return cx.actor if item.is_on_sprite else cx.call(attribute(cx, item.entity.cls, "first"))


def _formula(cx: Context, item: Item, given: Any, to_show: bool = False) -> Value:
    if isinstance(given, FunctionType):
        return cx.call(given, *[_owner(cx, item)][: given.__code__.co_argcount])
    return value_of(cx, item.entity, given, item.widget, _owner(cx, item), to_show) if isinstance(given, str) else given


def is_shown(cx: Context, item: Item) -> Test:
    with cx.at(item.widget.where):
        return item.widget.when is None or truth(cx, _formula(cx, item, item.widget.when))


def _fill(cx: Context, item: Item) -> Value:
    """From 0 to 1."""
    bar = cast(Bar, item.widget)
    value, maximum = (as_number(cx, _formula(cx, item, given)) for given in (bar.value, bar.maximum))
    share = ops.call("Math.max", NUMBER, ZERO, ops.call("Math.min", NUMBER, ops.arithmetic("/", value, maximum), ONE))
    return ops.select(ops.compare(">", maximum, 0), share, ZERO, NUMBER)


def escaped(cx: Context, shown: Value) -> Value:
    if isinstance(shown, str):
        return as_markup(shown)
    expr = to_expr(cx, shown)
    return cx.capture(to_expr(cx, cx.call(formats.as_markup, expr))) if expr.type.markup else expr


def unless_unchanged(cx: Context, name: str, lower: Callable[[], object]) -> None:
    """Lower code that only publishes values. If it has loops, it runs only when a field that it reads has changed."""
    with cx.into([]):
        lower()
        body = cx.out
    has_loops = any(isinstance(each, For | While) for each in walk.statements(body))
    footprint = Footprints().of(body) if has_loops else Footprint()
    inputs = sorted(footprint.reads - footprint.writes, key=lambda var: var.name)
    changes_fields = any(isinstance(var, Cell) and var.name != name for var in footprint.writes)
    if not has_loops or changes_fields or cx.entity.pool or any(var.pool or var is cx.world.clock for var in inputs):
        cx.out += body
        return
    now, seen = ops.array(map(ops.read, inputs)), cx.world.var(f"{name} inputs", initial=ops.NULL)
    cx.emit(If(cx.where, ops.not_(ops.same_items(now, ops.read(seen))), [Assign(cx.where, seen, now), *body]))


def publish(cx: Context) -> None:
    world = cx.world

    def of_stage(stage: Entity) -> None:
        with cx.within(stage):
            _publish_grids(cx, stage)
            _publish_widgets(cx, on_stage(world, stage))

    for stage in world.stages:
        flow.when(cx, stage is world.game or showing(world, [stage]), partial(of_stage, stage))
    for entity in filter(hud_of, world.sprites):
        own = procedure(world, entity, "hud", lambda cx: _publish_widgets(cx, hud_of(cx.entity)))
        if entity.capacity and any(isinstance(each, Assign) and each.owner for each in walk.statements(own.body)):
            run_on_all(cx, entity, own)


def _publish_widgets(cx: Context, items: list[Item]) -> None:
    """Labels that have the same `when` share its test."""
    groups: dict[object, list[Item]] = {}
    for item in items:
        is_label = isinstance(item.widget, Label)
        if not is_label:
            _publish_part(cx, item, "when", is_shown)
        if isinstance(item.widget, Bar):
            _publish_part(cx, item, "fill", partial(_if_shown, _fill, 0))
        elif isinstance(item.widget, Label | Button):
            can_follow = item.is_on_sprite or not is_label
            if not (can_follow and _follows(cx.world, item, "text", partial(_if_shown, _text, ""))):
                groups.setdefault((item.entity, item.widget.when), []).append(item)
    for labels in groups.values():
        key = _variable(cx.world, labels[0], "key")
        with cx.at(labels[0].widget.where), cx.having(capping=False):
            unless_unchanged(cx, key.name, partial(_publish_text, cx, labels, key))


def _if_shown(lower: Callable[[Context, Item], Value], otherwise: Value, cx: Context, item: Item) -> Value:
    return flow.branch(cx, is_shown(cx, item), partial(lower, cx, item), lambda: otherwise)


def _follows(world: World, item: Item, part: str, lower: Callable[[Context, Item], Value]) -> bool:
    """Make a part one expression, if it can be. The engine would not see it change if it read another sprite."""
    cx = Context(world, (item, part), item.entity if item.is_on_sprite else world.game, item.widget.where)
    with cx.having(capping=False):
        found = as_expression(cx, to_expr(cx, lower(cx, item)))
    if found and (found.size > MAX_TERMS or found.faults or any(_is_anothers(each) for each in walk.parts([found]))):
        found = None
    world.round.memo["widget", item, part] = found
    return bool(found)


def _is_anothers(expr: Expr) -> bool:
    return expr.op == "read" and expr.args not in ((), (SELF,))


def _publish_part(cx: Context, item: Item, part: str, lower: Callable[[Context, Item], Value]) -> None:
    if not _follows(cx.world, item, part, lower):
        var = _variable(cx.world, item, part)
        with cx.at(item.widget.where), cx.within(var):
            unless_unchanged(cx, var.name, lambda: _assign(cx, var, to_expr(cx, lower(cx, item))))


def _publish_text(cx: Context, labels: list[Item], key: Var) -> None:
    """Text is worked out only when a value that it shows has changed."""

    def hide() -> None:
        _assign(cx, key, ops.NULL)
        for label in labels:
            _assign(cx, _variable(cx.world, label, "text"), NOTHING)

    def refresh() -> None:
        values = _values(cx, labels)
        shown = [to_expr(cx, value) for value in values.values() if isinstance(value, Expr | tuple)]
        now = ops.array([*shown, *(ops.read(heap.items) for heap in reachable_heaps(each.type for each in shown))])

        def write() -> None:
            _assign(cx, key, now)
            for label in labels:
                _assign(cx, _variable(cx.world, label, "text"), to_expr(cx, _text(cx, label, values)))

        flow.when(cx, ops.not_(ops.same_items(now, _read(key))), write)

    flow.branch(cx, is_shown(cx, labels[0]), refresh, partial(flow.when, cx, ops.truth(_read(key)), hide))


def _values(cx: Context, labels: list[Item]) -> dict[str, Value]:
    """Of the expressions in their braces, in any locale."""
    values: dict[str, Value] = {}
    for item in labels:
        label = cast(Label | Button, item.widget)
        with cx.at(label.where):
            texts = by_locale(cx.world, label.text, label.where).values()
            for source in (
                source for each in texts for _, source, _, _ in pieces(each, label.where) if source is not None
            ):
                values[source] = values[source] if source in values else _formula(cx, item, source, to_show=True)
                note_samples(cx.world, item, source, _samples(cx, values[source], bool(item.command)))
    return values


def _samples(cx: Context, value: Value, is_button: bool) -> Callable[[], list[str]]:
    """What a value may be shown as. A field's texts are all known only once every method has been lowered."""
    if isinstance(value, str | int):
        return lambda: [str(value)]
    whole = as_expression(cx, value) if isinstance(value, Expr) and value.type.kind == "str" else None
    if whole and (texts := ops.possible_texts(whole)):
        return lambda: texts
    is_number = isinstance(value, float) or (isinstance(value, Expr) and value.type.numeric)
    guess = "0" * ((2 if is_number else 8) if is_button else NUMBER_LENGTH if is_number else TEXT_LENGTH)
    if is_button and whole and isinstance(cell := ops.bare(whole).value, Cell) and isinstance(cell.declared, str):
        return lambda: [guess if text is None else text for text in (str(cell.declared), *cell.texts)]
    return lambda: [guess]


def _text(cx: Context, item: Item, values: Mapping[str, Value] | None = None) -> Value:
    """As markup."""
    label = cast(Label | Button, item.widget)
    known = _values(cx, [item]) if values is None else values

    def filled(template: Any) -> Value:
        return text.from_template(cx, pieces(template, cx.where), known.__getitem__, as_markup, partial(escaped, cx))

    with cx.at(label.where):
        return in_locale(cx, label.text, filled)


def _publish_grids(cx: Context, stage: Entity) -> None:
    """Cells watch a copy, so that many writes in one tick wake them once."""
    for name, grid in drawn_grids(stage).items():
        part = GridField(Instance(stage), name, grid)
        cells = to_expr(cx, attribute(cx, part, "cells"))
        if grid_cells(cx, part).varies:
            cx.emit(Assign(grid.where, grid_copy(cx.world, stage, name), ops.bare(cells)))
