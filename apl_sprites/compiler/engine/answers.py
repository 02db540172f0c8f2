"""Let the skill see what the answers to questions name."""

import inspect
import re

from apl_sprites.api.containers import Grid
from apl_sprites.api.skill import Question
from apl_sprites.compiler.engine.hud import unless_unchanged
from apl_sprites.compiler.engine.locales import by_locale
from apl_sprites.compiler.engine.shapes import holds_sprites
from apl_sprites.compiler.engine.templates import is_member, pieces, value_of
from apl_sprites.compiler.frontend.attributes import declared, grid_cells
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import initial_value, to_expr
from apl_sprites.compiler.frontend.storage import store, widen
from apl_sprites.compiler.model.values import GridField
from apl_sprites.compiler.model.world import Cell, World
from apl_sprites.errors import Where


def questions_of(world: World) -> list[Question]:
    found = [value for _, value in inspect.getmembers(world.game.cls) if isinstance(value, Question)]
    return sorted(found, key=lambda question: question.where)


def _is_for_skill(world: World, source: str) -> bool:
    """The skill looks inside a field itself where it can, so that a saved one serves with the game off the screen."""
    found = re.fullmatch(r"""(\w+)(\[\d+\]|\['[^\W\d]\w*'\]|\["[^\W\d]\w*"\])*((?:\.\w+)*)""", source)
    if not found or not is_member(world, world.game, found[1]):
        return False
    cell = world.game.cells.get(found[1])
    return not found[3] or (found[1] in world.game.cls._shared and cell is not None and found[3][1:] in cell.type.names)


def _names(world: World) -> dict[str, tuple[str, Question]]:
    """For what each pair of braces holds: the name that the skill gets it by, and the first question to ask."""
    found: dict[str, tuple[str, Question]] = world.round.memo.setdefault("answers", {})
    for question in () if found else questions_of(world):
        for answer in by_locale(world, question.answer, question.where).values():
            for _, source, _, _ in pieces(answer, question.where):
                if source is not None and source not in found:
                    name = re.split(r"[.\[]", source)[0] if _is_for_skill(world, source) else f"answer {len(found)}"
                    found[source] = name, question
    return found


def for_skill(world: World, answer: str, where: Where) -> str:
    """The answer as a `str.format` template, in which a name stands for each expression that the device works out."""
    parts = []
    for text, source, spec, how in pieces(answer, where):
        parts.append(text.replace("{", "{{").replace("}", "}}"))
        if source is not None:
            field = re.sub("['\"]", "", source) if _is_for_skill(world, source) else _names(world)[source][0]
            parts.append(f"{{{field}{f'!{how}' if how else ''}{f':{spec}' if spec else ''}}}")
    return "".join(parts)


def _unshared(world: World) -> dict[str, tuple[str, Question]]:
    """By name, the expressions that are no saved or exposed field."""
    return {
        name: (name if name.isidentifier() else source, question)
        for source, (name, question) in _names(world).items()
        if name not in world.game.cls._shared
    }


def _holder(world: World, name: str) -> Cell:
    """The skill reads a field where it is. A property, a built-in or a constant is copied, where no restart reaches."""
    for own in (name, f"{name}.cells"):
        if world.game.varying(own):
            return world.game.cells[own]
    return world.remember(("answer", name), lambda: Cell(f"answer.{name}", external=True))


def answer_cells(world: World) -> dict[str, Cell]:
    return {name: _holder(world, name) for name in _unshared(world)}


def publish_answers(cx: Context) -> None:
    """This runs at the end of the launch, and of each tick."""
    for name, (source, question) in _unshared(cx.world).items():
        with cx.at(question.where), cx.within("answer", name):
            cell = _publish(cx, name, source, question)
            cell.was_read = True
            if holds_sprites(cell.type):
                remedy = f"Name what is to be said, as in {{{source}.lives}}."
                cx.refuse(f"{source} holds a sprite, which means nothing to the skill", remedy)


def _publish(cx: Context, name: str, source: str, question: Question) -> Cell:
    game = cx.world.game
    found = declared(cx, game, name)
    if isinstance(found, Grid):
        cell = grid_cells(cx, GridField(cx.game, name, found))
        widen(cx, cell, initial_value(cx, cell).type)
        return cell
    if game.varying(name):
        return game.cells[name]
    if inspect.isfunction(found):
        cx.refuse(f"{name} is a method, which an answer cannot call", "Put @property above it.")
    cell = _holder(cx.world, name)
    with cx.having(capping=False):
        unless_unchanged(
            cx, cell.name, lambda: store(cx, cell, None, to_expr(cx, value_of(cx, game, source, question)))
        )
    return cell
