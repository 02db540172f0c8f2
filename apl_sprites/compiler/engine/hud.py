"""At each tick's end, publish the text of labels and the cells of grids that are drawn."""

from collections.abc import Callable, Mapping
from functools import partial
from types import FunctionType
from typing import Any

from apl_sprites.api.containers import Grid
from apl_sprites.api.hud import Label
from apl_sprites.compiler.analysis.effects import Footprint, Footprints
from apl_sprites.compiler.engine.locales import by_locale, in_locale
from apl_sprites.compiler.engine.templates import pieces, value_of
from apl_sprites.compiler.frontend.attributes import attribute, grid_cells
from apl_sprites.compiler.frontend.builtins import text
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import to_expr
from apl_sprites.compiler.frontend.operators import truth
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.heaps import reachable_heaps
from apl_sprites.compiler.ir.nodes import Assign, Expr, For, If, Var, While
from apl_sprites.compiler.ir.types import STR
from apl_sprites.compiler.model.values import GridField, Instance, Value
from apl_sprites.compiler.model.world import Cell, Entity, World
from apl_sprites.runtime.stdlib import formats

NOTHING = ops.const("", STR)


def as_markup(typed: str) -> str:
    return "".join(formats.ENTITIES.get(character, character) for character in typed)


def label_text(world: World, stage: Entity, number: int) -> Var:
    return world.var(f"{stage.name}.label{number}", STR, NOTHING)


def drawn_grids(entity: Entity) -> dict[str, Grid[int]]:
    return {name: g for name in dir(entity.cls) if isinstance(g := getattr(entity.cls, name), Grid) and g.sheet}


def grid_copy(world: World, stage: Entity, name: str) -> Var:
    return world.var(f"{stage.name}.{name}.drawn")


def _sources(world: World, label: Label) -> list[str]:
    """The expressions in its braces, in any locale."""
    texts = by_locale(world, label.text, label.where).values()
    return [source for each in texts for _, source, _, _ in pieces(each, label.where) if source is not None]


def _condition(cx: Context, stage: Entity, label: Label) -> Value:
    if isinstance(label.when, FunctionType):
        return cx.call(label.when, *[Instance(stage)][: label.when.__code__.co_argcount])
    return value_of(cx, stage, label.when, label) if isinstance(label.when, str) else True


def _escaped(cx: Context, shown: Value) -> Value:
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
    if not has_loops or changes_fields or any(var.pool or var is cx.world.clock for var in inputs):
        cx.out += body
        return
    now, seen = ops.array(map(ops.read, inputs)), cx.world.var(f"{name} inputs", initial=ops.NULL)
    cx.emit(If(cx.where, ops.not_(ops.same_items(now, ops.read(seen))), [Assign(cx.where, seen, now), *body]))


def publish_labels(cx: Context, stage: Entity) -> None:
    """Text is worked out only when a value that it shows has changed."""
    groups: dict[Any, list[tuple[int, Label]]] = {}
    for number, label in enumerate(stage.cls.hud):
        groups.setdefault(label.when, []).append((number, label))
    for labels in groups.values():
        name = f"{stage.name}.labels from {labels[0][0]}"
        with cx.at(labels[0][1].where), cx.having(capping=False):
            unless_unchanged(cx, name, partial(_publish, cx, stage, labels, cx.world.var(name, initial=ops.NULL)))


def _publish(cx: Context, stage: Entity, labels: list[tuple[int, Label]], last: Var) -> None:
    def hide() -> None:
        cx.emit(Assign(cx.where, last, ops.NULL))
        for number, _ in labels:
            cx.emit(Assign(cx.where, label_text(cx.world, stage, number), NOTHING))

    shown = truth(cx, _condition(cx, stage, labels[0][1]))
    flow.branch(
        cx, shown, partial(_refresh, cx, stage, labels, last), partial(flow.when, cx, ops.truth(ops.read(last)), hide)
    )


def _refresh(cx: Context, stage: Entity, labels: list[tuple[int, Label]], last: Var) -> None:
    values: dict[str, Value] = {}
    for _, label in labels:
        with cx.at(label.where):
            for source in _sources(cx.world, label):
                values[source] = values[source] if source in values else value_of(cx, stage, source, label)
    shown = [to_expr(cx, value) for value in values.values() if isinstance(value, Expr | tuple)]
    key = ops.array([*shown, *(ops.read(heap.items) for heap in reachable_heaps(each.type for each in shown))])

    def write() -> None:
        cx.emit(Assign(cx.where, last, key))
        for number, label in labels:
            with cx.at(label.where):
                markup = in_locale(cx, label.text, partial(_filled, cx, values))
                cx.emit(Assign(cx.where, label_text(cx.world, stage, number), ops.bare(to_expr(cx, markup))))

    flow.when(cx, ops.not_(ops.same_items(key, ops.read(last))), write)


def _filled(cx: Context, values: Mapping[str, Value], template: str) -> Value:
    return text.from_template(cx, pieces(template, cx.where), values.__getitem__, as_markup, partial(_escaped, cx))


def publish_grids(cx: Context, stage: Entity) -> None:
    """Cells watch a copy, so that many writes in one tick wake them once."""
    for name, grid in drawn_grids(stage).items():
        part = GridField(Instance(stage), name, grid)
        cells = to_expr(cx, attribute(cx, part, "cells"))
        if grid_cells(cx, part).varies:
            cx.emit(Assign(grid.where, grid_copy(cx.world, stage, name), ops.bare(cells)))
