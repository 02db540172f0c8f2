"""What a finger gives: on the game itself, and on the buttons of its commands."""

from collections.abc import Sequence

from apl_sprites import bundle
from apl_sprites.compiler.engine import inbox
from apl_sprites.compiler.engine.commands import Command, commands_of
from apl_sprites.compiler.engine.hud import as_markup
from apl_sprites.compiler.engine.inbox import FINGER, ITS_BUTTON
from apl_sprites.compiler.engine.locales import by_locale
from apl_sprites.compiler.engine.viewing import showing
from apl_sprites.compiler.ir import ops, view
from apl_sprites.compiler.ir.view import BUTTON_GAP, Entries, ScreenButton, TouchArea
from apl_sprites.compiler.model.world import Entity, World


def _constant(entries: Sequence[Sequence[int]]) -> Entries:
    return [tuple(map(ops.number, entry)) for entry in entries]


def touch_area(world: World) -> TouchArea:
    tapped = [command for command in commands_of(world) if command.decorator.tap]
    down = [] if inbox.shares_taps(world) else _constant(inbox.press_entries(world, tapped, FINGER))
    up = _constant(inbox.hold_entries(world, inbox.LET_GO, tapped, FINGER))
    move: Entries = []
    if inbox.follows_finger(world):
        down.insert(0, (ops.number(inbox.FINGER_DOWN), *view.FINGER))
        move.append((ops.number(inbox.FINGER_MOVES), *view.FINGER))
        up.append((ops.number(inbox.FINGER_UP),))
    down = down or _constant([[bundle.NUDGE]])
    return TouchArea(id="pad", description="Game", queue=bundle.GAME, down=down, move=move, up=up)


def buttons(world: World) -> list[ScreenButton]:
    """Each stage has a row of them. Stages that put a command in the same place share its button."""
    places: dict[tuple[Command, float, float, bool], list[Entity]] = {}
    for stage in world.stages:
        own = [command for command in commands_of(world) if command.decorator.button and stage in command.stages]
        widths = [_width(world, command) + BUTTON_GAP for command in own]
        for number, command in enumerate(own):
            start, length = (round(sum(some) + BUTTON_GAP, 4) for some in (widths[:number], widths))
            places.setdefault((command, start, length, number >= len(own) / 2), []).append(stage)
    return [
        ScreenButton(
            id=f"button{command.number}",
            visible=showing(world, stages),
            description=command.method.replace("_", " "),
            queue=command.owner,
            down=_constant(inbox.press_entries(world, [command], ITS_BUTTON)),
            up=_constant(inbox.hold_entries(world, inbox.LET_GO, [command], ITS_BUTTON)),
            captions=tuple(map(as_markup, _captions(world, command))),
            width=_width(world, command),
            start=start,
            row_length=length,
            keeps_right=keeps_right,
        )
        for (command, start, length, keeps_right), stages in places.items()
    ]


def _captions(world: World, command: Command) -> list[str]:
    return list(by_locale(world, command.decorator.button, command.decorator.where).values())


def _width(world: World, command: Command) -> float:
    """In heights. A character of Chinese or Japanese is twice as wide as others."""
    lengths = [sum(2 if ord(each) >= 0x2E80 else 1 for each in text) for text in _captions(world, command)]
    return max(1, 0.4 + 0.28 * max(lengths))
