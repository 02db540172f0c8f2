"""At each tick's end, publish the text of labels and the cells of grids that are drawn."""

import string
from collections.abc import Mapping
from functools import partial, reduce
from types import FunctionType
from typing import Any

from apl_sprites.api.containers import Grid
from apl_sprites.api.hud import Label
from apl_sprites.behaviour import formats
from apl_sprites.compiler.front import flow, sequences, text
from apl_sprites.compiler.front.attributes import attribute, declared, grid_cells
from apl_sprites.compiler.front.context import Context
from apl_sprites.compiler.front.convert import contents, to_expr
from apl_sprites.compiler.front.operators import truth
from apl_sprites.compiler.front.values import MISSING, Instance, Part, Value
from apl_sprites.compiler.front.world import Entity, World
from apl_sprites.compiler.game.locales import by_locale, in_locale
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Assign, Expr, Var
from apl_sprites.compiler.ir.types import STR
from apl_sprites.errors import BuildError

NOTHING = ops.const("", STR)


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


def _look_up(cx: Context, stage: Entity, path: str) -> Value:
    """A name such as "score", "hero.lives" or "scores[0]", on the scene or else on the game."""
    first, *rest = path.replace("[", ".[").split(".")
    if not first.isidentifier():
        cx.refuse(f"a label cannot show {{{path}}}", "Name a field or a property, or write {{ and }} to show braces.")
    own = stage.varying(first) or declared(cx, stage, first) is not MISSING
    if not own and first in cx.world.known:
        remedy = "Keep the sprite in a field of the game, as in self.hero = Hero.spawn(), and write {hero.lives}."
        cx.refuse(f"{first} is a class, and a label shows only fields", remedy)
    owners = {"game": cx.game, "self": Instance(stage)}
    root = owners.get(first) or attribute(cx, Instance(stage) if own else cx.game, first)

    def step(value: Value, part: str) -> Value:
        is_index = part[:1] == "[" and part[1:-1].removeprefix("-").isdecimal()
        return sequences.subscript(cx, value, int(part[1:-1])) if is_index else attribute(cx, value, part)

    return contents(cx, reduce(step, rest, root))


def _condition(cx: Context, stage: Entity, when: str | FunctionType) -> Value:
    if isinstance(when, str):
        return _look_up(cx, stage, when)
    return cx.call(when, *[Instance(stage)][: when.__code__.co_argcount])


def _escaped(cx: Context, shown: Value) -> Value:
    if isinstance(shown, str):
        return as_markup(shown)
    return cx.capture(to_expr(cx, cx.call(formats.as_markup, shown))) if shown.type.markup else shown


def publish_labels(cx: Context, stage: Entity) -> None:
    """Text is worked out only when a value that it shows has changed."""
    groups: dict[Any, list[tuple[int, Label]]] = {}
    for number, label in enumerate(stage.cls.hud):
        groups.setdefault(label.when, []).append((number, label))
    for when, labels in groups.items():
        with cx.at(labels[0][1].where), cx.having(capping=False):
            last = cx.world.var(f"{stage.name}.labels from {labels[0][0]}", first=ops.NULL)

            def hide(last: Var = last, labels: list[tuple[int, Label]] = labels) -> None:
                cx.emit(Assign(cx.where, last, ops.NULL))
                for number, _ in labels:
                    cx.emit(Assign(cx.where, label_text(cx.world, stage, number), NOTHING))

            flow.branch(
                cx,
                when is None or truth(cx, _condition(cx, stage, when)),
                partial(_refresh, cx, stage, labels, last),
                partial(flow.when, cx, ops.truth(ops.read(last)), hide),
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
