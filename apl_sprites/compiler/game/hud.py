"""At each tick's end, publish the text of labels and the cells of grids that are drawn."""

import ast
import builtins
import string
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from types import FunctionType
from typing import Any, cast

from apl_sprites.api.containers import Grid
from apl_sprites.api.hud import Label
from apl_sprites.behaviour import formats
from apl_sprites.compiler.front import flow, text
from apl_sprites.compiler.front.attributes import attribute, declared, grid_cells
from apl_sprites.compiler.front.context import BUILT_INS, Context
from apl_sprites.compiler.front.convert import contents, to_expr
from apl_sprites.compiler.front.operators import truth
from apl_sprites.compiler.front.source import REFUSED, assigned_names, count_of
from apl_sprites.compiler.front.values import MISSING, Frame, Instance, Part, Value
from apl_sprites.compiler.front.world import Cell, Entity, World
from apl_sprites.compiler.game.locales import by_locale, in_locale
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.effects import Footprint, Footprints
from apl_sprites.compiler.ir.nodes import Assign, Expr, For, If, Var, While
from apl_sprites.compiler.ir.types import STR
from apl_sprites.errors import BuildError

NOTHING = ops.const("", STR)
LONGEST_EXPRESSION = 200
_NOT_IN_LABELS = (*REFUSED, ast.Yield, ast.YieldFrom, ast.NamedExpr, ast.Lambda)


def as_markup(typed: str) -> str:
    return "".join(formats.ENTITIES.get(character, character) for character in typed)


def label_text(world: World, stage: Entity, number: int) -> Var:
    return world.var(f"{stage.name}.label{number}", STR, NOTHING)


def drawn_grids(entity: Entity) -> dict[str, Grid[int]]:
    return {name: g for name in dir(entity.cls) if isinstance(g := getattr(entity.cls, name), Grid) and g.sheet}


def grid_copy(world: World, stage: Entity, name: str) -> Var:
    return world.var(f"{stage.name}.{name}.drawn")


def template_names(world: World, label: Label) -> list[str]:
    texts = by_locale(world, label.text, label.where).values()
    try:
        names = [name for each in texts for _, name, _, _ in string.Formatter().parse(each) if name is not None]
    except ValueError as error:
        raise BuildError(label.where, f"this text has a stray brace: {error}", "Write {{ and }} to show one.") from None
    return list(dict.fromkeys(names))


def _look_up(cx: Context, stage: Entity, source: str) -> Value:
    """An expression such as "score", "hero.lives" or "level + 1", whose names are the scene's or else the game's."""
    if (tree := _parsed(source)) is None:
        remedy = "Name a field, or write a short expression of fields. To show braces, write {{ and }}."
        cx.refuse(f"a label cannot work out {{{source:.60}}}", remedy)
    names = {each.id for each in ast.walk(tree) if isinstance(each, ast.Name)}
    bound = {
        name for each in ast.walk(tree) if isinstance(each, ast.comprehension) for name in assigned_names(each.target)
    }
    frame = Frame(cast(FunctionType, _look_up), frozenset(names), 0)
    values = {(frame, name): _named(cx, stage, name) for name in sorted(names - bound)}
    if cx.env is not None:
        cx.env.update(values)
    with cx.having(frame=frame, site=(*cx.site, tree)):
        return contents(cx, cx.lower(tree))


@lru_cache(maxsize=1024)
def _parsed(source: str) -> ast.expr | None:
    try:
        tree = ast.parse(source.strip(), mode="eval").body if len(source) <= LONGEST_EXPRESSION else None
    except (SyntaxError, ValueError):
        return None
    return tree if tree and count_of(tree, ast.Name) and not count_of(tree, *_NOT_IN_LABELS) else None


def _named(cx: Context, stage: Entity, name: str) -> Value:
    if name in ("game", "self"):
        return cx.game if name == "game" else Instance(stage)
    for owner in (stage, cx.world.game):
        if owner.varying(name) or declared(cx, owner, name) is not MISSING:
            return attribute(cx, Instance(owner), name)
    if name in cx.world.known:
        remedy = "Keep the sprite in a field of the game, as in self.hero = Hero.spawn(), and write {hero.lives}."
        cx.refuse(f"{name} is a class, and a label shows only fields", remedy)
    return getattr(builtins, name) if getattr(builtins, name, None) in BUILT_INS else attribute(cx, cx.game, name)


def _condition(cx: Context, stage: Entity, when: str | FunctionType) -> Value:
    if isinstance(when, str):
        return _look_up(cx, stage, when)
    return cx.call(when, *[Instance(stage)][: when.__code__.co_argcount])


def _escaped(cx: Context, shown: Value) -> Value:
    if isinstance(shown, str):
        return as_markup(shown)
    return cx.capture(to_expr(cx, cx.call(formats.as_markup, shown))) if shown.type.markup else shown


def unless_unchanged(cx: Context, name: str, lower: Callable[[], object]) -> None:
    """Lower code that only publishes values. If it has loops, it runs only when a field that it reads has changed."""
    with cx.having(out=[]):
        lower()
        body = cx.out
    has_loops = any(isinstance(each, For | While) for each in walk.statements(body))
    footprint = Footprints().of(body) if has_loops else Footprint()
    inputs = sorted(footprint.reads - footprint.writes, key=lambda var: var.name)
    changes_fields = any(isinstance(var, Cell) and var.name != name for var in footprint.writes)
    if not has_loops or changes_fields or any(var.pool or var is cx.world.clock for var in inputs):
        cx.out += body
        return
    now, seen = ops.array(map(ops.read, inputs)), cx.world.var(f"{name} inputs", first=ops.NULL)
    cx.emit(If(cx.where, ops.not_(ops.same_items(now, ops.read(seen))), [Assign(cx.where, seen, now), *body]))


def publish_labels(cx: Context, stage: Entity) -> None:
    """Text is worked out only when a value that it shows has changed."""
    groups: dict[Any, list[tuple[int, Label]]] = {}
    for number, label in enumerate(stage.cls.hud):
        groups.setdefault(label.when, []).append((number, label))
    for when, labels in groups.items():
        name = f"{stage.name}.labels from {labels[0][0]}"
        with cx.at(labels[0][1].where), cx.having(capping=False):
            unless_unchanged(cx, name, partial(_publish, cx, stage, when, labels, cx.world.var(name, first=ops.NULL)))


def _publish(cx: Context, stage: Entity, when: Any, labels: list[tuple[int, Label]], last: Var) -> None:
    def hide() -> None:
        cx.emit(Assign(cx.where, last, ops.NULL))
        for number, _ in labels:
            cx.emit(Assign(cx.where, label_text(cx.world, stage, number), NOTHING))

    shown = when is None or truth(cx, _condition(cx, stage, when))
    flow.branch(
        cx, shown, partial(_refresh, cx, stage, labels, last), partial(flow.when, cx, ops.truth(ops.read(last)), hide)
    )


def _refresh(cx: Context, stage: Entity, labels: list[tuple[int, Label]], last: Var) -> None:
    values: dict[str, Value] = {}
    for _, label in labels:
        with cx.at(label.where):
            values |= {
                name: _look_up(cx, stage, name) for name in template_names(cx.world, label) if name not in values
            }
    key = ops.array([to_expr(cx, value) for value in values.values() if isinstance(value, Expr | tuple)])

    def write() -> None:
        cx.emit(Assign(cx.where, last, key))
        for number, label in labels:
            with cx.at(label.where):
                markup = in_locale(cx, label.text, partial(_filled, cx, values))
                cx.emit(Assign(cx.where, label_text(cx.world, stage, number), ops.bare(to_expr(cx, markup))))

    flow.when(cx, ops.not_(ops.same_items(key, ops.read(last))), write)


def _filled(cx: Context, values: Mapping[str, Value], template: str) -> Value:
    return text.from_template(cx, template, values.__getitem__, as_markup, partial(_escaped, cx))


def publish_grids(cx: Context, stage: Entity) -> None:
    """Cells watch a copy, so that many writes in one tick wake them once."""
    for name, grid in drawn_grids(stage).items():
        part = Part(Instance(stage), name, grid)
        cells = to_expr(cx, attribute(cx, part, "cells"))
        if grid_cells(cx, part).varies:
            cx.emit(Assign(grid.where, grid_copy(cx.world, stage, name), ops.bare(cells)))
