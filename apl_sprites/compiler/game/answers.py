"""Let the skill see what the answers to questions name."""

import inspect
import re

from apl_sprites.api.containers import Grid
from apl_sprites.api.skill import Question
from apl_sprites.compiler.front.attributes import attribute, declared, grid_cells, public_names
from apl_sprites.compiler.front.context import Context
from apl_sprites.compiler.front.convert import first_value, to_expr
from apl_sprites.compiler.front.storage import store, widen
from apl_sprites.compiler.front.values import MISSING, Part
from apl_sprites.compiler.front.world import Cell, World
from apl_sprites.compiler.game.hud import unless_unchanged
from apl_sprites.compiler.game.locales import by_locale
from apl_sprites.compiler.game.shapes import holds_sprites
from apl_sprites.errors import Where, did_you_mean


def questions_of(world: World) -> list[Question]:
    found = [value for _, value in inspect.getmembers(world.game.cls) if isinstance(value, Question)]
    return sorted(found, key=lambda question: question.where)


def _named(world: World) -> dict[str, Where]:
    """Those that are neither saved nor exposed."""
    return {
        name: question.where
        for question in questions_of(world)
        for answer in by_locale(world, question.answer, question.where).values()
        for name in re.findall(r"{([^\W\d]\w*)", answer.replace("{{", ""))
        if name not in world.game.cls._shared
    }


def _holder(world: World, name: str) -> Cell:
    """The skill reads a field where it is. A property, a built-in or a constant is copied, where no restart reaches."""
    for own in (name, f"{name}.cells"):
        if world.game.varying(own):
            return world.game.cells[own]
    return world.remember(("answer", name), lambda: Cell(f"answer.{name}", external=True))


def answer_cells(world: World) -> dict[str, Cell]:
    return {name: _holder(world, name) for name in _named(world)}


def publish_answers(cx: Context) -> None:
    """This runs at the end of the launch, and of each tick."""
    for name, where in _named(cx.world).items():
        with cx.at(where), cx.having(site=(*cx.site, "answer", name)):
            cell = _publish(cx, name)
            cell.was_read = True
            if holds_sprites(cell.type):
                remedy = f"Name a property that returns what is to be said, such as self.{name}.lives."
                cx.refuse(f"{name} holds a sprite, which means nothing to the skill", remedy)


def _publish(cx: Context, name: str) -> Cell:
    game = cx.world.game
    found = declared(cx, game, name)
    if isinstance(found, Grid):
        cell = grid_cells(cx, Part(cx.game, name, found))
        widen(cx, cell, first_value(cx, cell).type)
        return cell
    if game.varying(name):
        return game.cells[name]
    if found is MISSING:
        remedy = did_you_mean(name, public_names(game)) or f"Declare it in the game's class: {name} = 0."
        cx.refuse(f'the answer needs "{name}", which is no field or property of the game', remedy)
    if inspect.isfunction(found):
        cx.refuse(f"{name} is a method, which an answer cannot call", "Put @property above it.")
    cell = _holder(cx.world, name)
    with cx.having(capping=False):
        unless_unchanged(cx, cell.name, lambda: store(cx, cell, None, to_expr(cx, attribute(cx, cx.game, name))))
    return cell
