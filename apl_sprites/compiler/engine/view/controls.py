"""What a finger gives: on the game itself, and on the buttons of its commands."""

from collections.abc import Sequence

from apl_sprites import bundle
from apl_sprites.compiler.engine import inbox
from apl_sprites.compiler.engine.commands import Order, orders_of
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
    tapped = [order for order in orders_of(world) if order.trigger.tap]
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
    places: dict[tuple[Order, float, float, bool], list[Entity]] = {}
    for stage in world.stages:
        own = [order for order in orders_of(world) if order.trigger.button and stage in order.stages]
        widths = [_width(world, order) + BUTTON_GAP for order in own]
        for number, order in enumerate(own):
            start, length = (round(sum(some) + BUTTON_GAP, 4) for some in (widths[:number], widths))
            places.setdefault((order, start, length, number >= len(own) / 2), []).append(stage)
    return [
        ScreenButton(
            id=f"button{order.number}",
            visible=showing(world, stages),
            description=order.method.replace("_", " "),
            queue=order.owner,
            down=_constant(inbox.press_entries(world, [order], ITS_BUTTON)),
            up=_constant(inbox.hold_entries(world, inbox.LET_GO, [order], ITS_BUTTON)),
            captions=tuple(map(as_markup, _captions(world, order))),
            width=_width(world, order),
            start=start,
            row_length=length,
            keeps_right=keeps_right,
        )
        for (order, start, length, keeps_right), stages in places.items()
    ]


def _captions(world: World, order: Order) -> list[str]:
    return list(by_locale(world, order.trigger.button, order.trigger.where).values())


def _width(world: World, order: Order) -> float:
    """In heights. A character of Chinese or Japanese is twice as wide as others."""
    lengths = [sum(2 if ord(each) >= 0x2E80 else 1 for each in text) for text in _captions(world, order)]
    return max(1, 0.4 + 0.28 * max(lengths))
