"""Let the skill see what the answers to questions, and the lines of a `Voice`, name."""

import inspect
import re
from collections.abc import Iterator
from typing import NamedTuple

from apl_sprites.api.containers import Grid
from apl_sprites.api.declaration import Template, Text
from apl_sprites.api.skill import Question
from apl_sprites.api.speech import Voice
from apl_sprites.compiler.engine.hud import unless_unchanged
from apl_sprites.compiler.engine.locales import by_locale, in_locale
from apl_sprites.compiler.engine.shapes import holds_sprites
from apl_sprites.compiler.engine.templates import is_member, pieces, value_of
from apl_sprites.compiler.engine.viewing import showing
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.frontend.attributes import declared, grid_cells
from apl_sprites.compiler.frontend.builtins.text import formatted, from_template
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import initial_value, to_expr
from apl_sprites.compiler.frontend.storage import store, widen
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.model.values import GridField, OneOf, Value
from apl_sprites.compiler.model.world import Cell, Entity, World
from apl_sprites.errors import Where
from apl_sprites.voice.language import language_of


def questions_of(world: World) -> list[Question]:
    found = [value for _, value in inspect.getmembers(world.game.cls) if isinstance(value, Question)]
    return sorted(found, key=lambda question: question.where)


def voice_of(stage: Entity) -> Voice | None:
    return declarations.setting(stage, "voice", Voice)


class Braces(NamedTuple):
    """An expression in an answer or a line. Its names are those of `stage`."""

    source: str
    stage: Entity
    template: Template


def _texts(world: World) -> Iterator[tuple[Text, Entity, Template]]:
    yield from ((question.answer, world.game, question) for question in questions_of(world))
    for stage in world.stages:
        if voice := voice_of(stage):
            yield from ((line, stage, voice) for name, line in voice.lines.items() if name != "welcome")


def _sources(world: World, text: Text, where: Where) -> list[str]:
    found = (source for each in by_locale(world, text, where).values() for _, source, _, _ in pieces(each, where))
    return [source for source in found if source is not None]


def _is_for_skill(world: World, stage: Entity, source: str) -> bool:
    """The skill looks inside a field itself where it can, so that a saved one serves with the game off the screen."""
    found = re.fullmatch(r"""(\w+)(\[\d+\]|\['[^\W\d]\w*'\]|\["[^\W\d]\w*"\])*((?:\.\w+)*)""", source)
    if not found or not is_member(world, world.game, found[1]):
        return False
    if stage is not world.game and is_member(world, stage, found[1]):
        return False
    cell = world.game.cells.get(found[1])
    return not found[3] or (found[1] in world.game.cls._shared and cell is not None and found[3][1:] in cell.type.names)


def _field_in(source: str) -> str:
    return re.split(r"[.\[]", source)[0]


def _names(world: World) -> dict[tuple[Entity, str], tuple[str, Braces]]:
    """By stage and source: the name that the skill gets an expression by, and its first use."""
    found: dict[tuple[Entity, str], tuple[str, Braces]] = {}
    for text, stage, template in _texts(world):
        for source in _sources(world, text, template.where):
            is_field = _is_for_skill(world, stage, source)
            name = _field_in(source) if is_field else f"answer {len(found)}"
            braces = Braces(name, world.game, template) if is_field else Braces(source, stage, template)
            found.setdefault((stage, source), (name, braces))
    return found


def for_skill(world: World, stage: Entity, answer: str, where: Where) -> str:
    """The answer as a `str.format` template, in which a name stands for each expression that the device works out."""
    parts = []
    for text, source, spec, how in pieces(answer, where):
        parts.append(text.replace("{", "{{").replace("}", "}}"))
        if source is not None:
            is_field = _is_for_skill(world, stage, source)
            field = re.sub("['\"]", "", source) if is_field else _names(world)[stage, source][0]
            parts.append(f"{{{field}{f'!{how}' if how else ''}{f':{spec}' if spec else ''}}}")
    return "".join(parts)


def owner_of_line(world: World, stage: Entity, name: str) -> Entity | None:
    """The stage whose `Voice` gives a line while this one is showing."""
    return next((each for each in (stage, world.game) if (voice := voice_of(each)) and name in voice.lines), None)


def is_known_at_launch(world: World, owner: Entity | None) -> bool:
    """Whether the skill can fill in a stage's welcome, from saved fields alone."""
    if not (owner and (voice := voice_of(owner))):
        return True
    saved = [name for name, shared in world.game.cls._shared.items() if shared.saved]
    sources = _sources(world, voice.lines["welcome"], voice.where)
    return all(_is_for_skill(world, owner, source) and _field_in(source) in saved for source in sources)


def welcome(cx: Context, owner: Entity | None) -> Value:
    """A stage's welcome, filled in on the device."""
    if not (owner and (voice := voice_of(owner))):
        names = by_locale(cx.world, cx.world.instance.name, cx.where)
        lines = {at: language_of(at).lines["welcome"].format(name=name, tip="") for at, name in names.items()}
        return in_locale(cx, lines, lambda line: line)

    def fill_in(line: Value) -> Value:
        with cx.within(owner, line):
            return from_template(cx, pieces(str(line), voice.where), lambda each: value_of(cx, owner, each, voice))

    with cx.at(voice.where):
        return in_locale(cx, voice.lines["welcome"], fill_in)


def _unshared(world: World) -> dict[str, Braces]:
    """By name, the expressions that are no saved or exposed field."""
    return {name: braces for name, braces in _names(world).values() if name not in world.game.cls._shared}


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
    for name, braces in _unshared(cx.world).items():
        source = braces.source
        with cx.at(braces.template.where), cx.within("answer", name):
            cell = _publish(cx, name, braces)
            cell.was_read = True
            if holds_sprites(cell.type):
                remedy = f"Name what is to be said, as in {{{source}.lives}}."
                cx.refuse(f"{source} holds a sprite, which means nothing to the skill", remedy)


def _publish(cx: Context, name: str, braces: Braces) -> Cell:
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

    def copy() -> None:
        value = value_of(cx, braces.stage, braces.source, braces.template)
        store(cx, cell, None, to_expr(cx, formatted(cx, value) if isinstance(value, OneOf) else value))

    is_showing = braces.stage is game or showing(cx.world, [braces.stage])
    with cx.having(capping=False):
        flow.when(cx, is_showing, lambda: unless_unchanged(cx, cell.name, copy))
    return cell
