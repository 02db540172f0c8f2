"""A remote's focus: the button, tappable sprite or choice that the arrows have reached, and that Select presses."""

from collections.abc import Callable
from functools import partial

from apl_sprites.api.hud import Button
from apl_sprites.compiler.engine import hud, scripts
from apl_sprites.compiler.engine.choices import choices_of
from apl_sprites.compiler.engine.commands import Command, commands_of, focus_stages, focusable, selected, tappable
from apl_sprites.compiler.engine.screen import stage_size
from apl_sprites.compiler.engine.viewing import field_of, showing
from apl_sprites.compiler.engine.widgets import Item, anchored, command_buttons, placed
from apl_sprites.compiler.frontend.attributes import attribute, cell_of, split_sprite
from apl_sprites.compiler.frontend.context import Context, procedure
from apl_sprites.compiler.frontend.convert import to_expr
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Assign, Call, Expr, Var
from apl_sprites.compiler.ir.types import BOOL, INT, NUMBER, list_of
from apl_sprites.compiler.ir.view import ON_TV, ZERO, Point
from apl_sprites.compiler.model.values import Value
from apl_sprites.compiler.model.world import World
from apl_sprites.runtime.engine import focus, stage

MOVE, PRESS = -15, -16
"""Entries that the remote's keys make. MOVE has a direction's x and y."""
FIELDS = {"_focused_button": 0, "_focused_sprite": None, "_focused_box": (0.0, 0.0, 0.0, 0.0)}
"""The game's fields for the focus. Buttons count from 1, and the box is the focused sprite's, on the stage."""

Target = tuple[Command, Item | None]


def _arrow_pressed(world: World) -> Var:
    return world.var("arrow pressed", BOOL, ops.FALSE)


def is_drawn(world: World) -> Expr:
    """Those who play by touch never see the focus."""
    return ops.or_(ON_TV, ops.read(_arrow_pressed(world)))


def _is_drawn_on_stage(world: World) -> Expr:
    """An open question's choices have the focus first."""
    choices = choices_of(world)
    return ops.and_(is_drawn(world), ops.compare("==", ops.length(choices.texts), 0) if choices else ops.TRUE)


def _targets(world: World) -> list[Target]:
    commands = [each for each in commands_of(world) if any(each in focusable(world, s) for s in focus_stages(world))]
    return command_buttons(world, commands)


def is_on_button(world: World, command: Command, item: Item | None) -> Expr:
    if (command, item) not in (targets := _targets(world)):
        return ops.FALSE
    number = field_of(world, world.game, "_focused_button")
    return ops.and_(_is_drawn_on_stage(world), ops.compare("==", number, targets.index((command, item)) + 1))


def sprite_box(world: World) -> tuple[Expr, list[Expr]] | None:
    """Whether the focus shows on a sprite, and that sprite's left, top, width and height."""
    if not _classes(world):
        return None
    sprite, box = (field_of(world, world.game, name) for name in ("_focused_sprite", "_focused_box"))
    shows = ops.and_(_is_drawn_on_stage(world), ops.compare("!=", sprite, ops.NULL))
    return shows, [ops.index(box, n, NUMBER) for n in range(4)]


def _classes(world: World) -> list[type]:
    return list(dict.fromkeys(each.cls for stage in focus_stages(world) for each in tappable(world, stage)))


def _list(items: list[Expr]) -> Expr:
    return ops.array(items, list_of(BOOL if items[0] is ops.FALSE else NUMBER, len(items)))


def _shown(cx: Context) -> Expr:
    """Whether the focus can rest on each button, by its number."""
    world, shown = cx.world, [ops.FALSE]
    for command, item in _targets(world):
        own = command.stages if not item or item.entity.pool or item.entity is world.game else [item.entity]
        there = showing(
            world, [each for each in own if each in focus_stages(world) and command in focusable(world, each)]
        )
        shown.append(to_expr(cx, flow.both(cx, there, partial(hud.is_shown, cx, item)) if item else there))
    return cx.capture(_list(shown))


def _middles(world: World) -> list[Point]:
    """Of the buttons. The automatic ones are taken to stand evenly along the stage's bottom."""
    targets, (width, height), found = _targets(world), stage_size(world), []
    for number, (_, item) in enumerate(targets):
        if item and item.widget.at and isinstance(item.widget, Button):
            box = anchored(item.widget, item.widget.size or (0, 0))
            found.append(placed(world, item, (box.left + box.width / 2, box.top + box.height / 2)))
        else:
            found.append((ops.arithmetic("*", width, round((number + 0.5) / len(targets), 3), NUMBER), height))
    return [(ZERO, ZERO), *found]


def _keep(cx: Context) -> None:
    for name, value in FIELDS.items():
        cell_of(cx, cx.world.game, name, value)

    def measure(sprite: Expr) -> None:
        cx.call(focus.measure, sprite)

    def keep() -> None:
        cx.call(focus.keep, _shown(cx), _classes(cx.world))
        _with_sprite(cx, measure)

    flow.branch(cx, showing(cx.world, focus_stages(cx.world)), keep, partial(cx.call, focus.clear))


def _with_sprite(cx: Context, use: Callable[[Expr], Value], otherwise: Callable[[], Value] = lambda: None) -> None:
    sprite = to_expr(cx, attribute(cx, cx.game, "_focused_sprite"))
    has_one = sprite is not ops.NULL and ops.compare("!=", sprite, ops.NULL)
    flow.branch(cx, has_one, lambda: split_sprite(cx, ops.cast(sprite, sprite.type.required), use), otherwise)


def _settle(cx: Context) -> None:
    cx.emit(Call(cx.where, procedure(cx.world, cx.world.game, "focus", _keep)))


def keep(cx: Context) -> None:
    """At a tick's end, move the focus off what has gone. Until it is drawn, that waits for a key."""
    if focus_stages(cx.world):
        flow.when(cx, is_drawn(cx.world), partial(_settle, cx))


def entry_cases(cx: Context, entry: Expr, press: Callable[[Command], None]) -> list[tuple[int, Callable[[], object]]]:
    """`press` gives a command as Select does."""
    cases: list[tuple[int, Callable[[], object]]] = []
    if focus_stages(cx.world) or choices_of(cx.world):
        cases.append((MOVE, partial(_move, cx, entry)))
    return cases + [(PRESS, partial(_press, cx, press))] * bool(focus_stages(cx.world))


def _move(cx: Context, entry: Expr) -> None:
    world, (dx, dy) = cx.world, (ops.index(entry, n, INT) for n in (1, 2))
    cx.emit(Assign(cx.where, _arrow_pressed(world), ops.TRUE))

    def among_choices() -> None:
        assert choices
        moved = ops.arithmetic("+", ops.read(choices.focused), ops.arithmetic("+", dx, dy))
        last = ops.arithmetic("-", ops.length(choices.texts), 1)
        cx.emit(
            Assign(cx.where, choices.focused, ops.call("Math.max", INT, ZERO, ops.call("Math.min", INT, moved, last)))
        )

    def on_stage() -> None:
        _settle(cx)
        xs, ys = (_list(list(each)) for each in zip(*_middles(world), strict=True))
        cx.call(focus.move, dx, dy, _shown(cx), xs, ys, _classes(world))

    choices = choices_of(world)
    elsewhere = partial(flow.when, cx, showing(world, focus_stages(world)) if focus_stages(world) else False, on_stage)
    flow.branch(cx, choices is not None and ops.truth(ops.length(choices.texts)), among_choices, elsewhere)


def _press(cx: Context, press: Callable[[Command], None]) -> None:
    world = cx.world
    _settle(cx)

    def tap(sprite: Expr) -> None:
        entity = world.numbered(min(sprite.type.options))
        cx.call(focus.point)
        scripts.call_on(cx, procedure(world, entity, "tapped", lambda cx: cx.call(stage.tell, cx.actor, False)), sprite)

    def without_focus() -> None:
        for command in commands_of(world):
            if stages := [each for each in focus_stages(world) if command in selected(world, each)]:
                with cx.within("selected", command.number):
                    flow.when(cx, showing(world, stages), partial(press, command))

    def on_button(number: int, command: Command) -> None:
        with cx.within(number):
            press(command)

    focused = to_expr(cx, attribute(cx, cx.game, "_focused_button"))
    cases = [
        (ops.compare("==", focused, number), partial(on_button, number, command))
        for number, (command, _) in enumerate(_targets(world), 1)
    ]
    flow.choose(cx, [*cases, (ops.TRUE, partial(_with_sprite, cx, tap, without_focus))])
