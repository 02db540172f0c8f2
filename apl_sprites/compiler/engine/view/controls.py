"""What a finger gives: on the game itself, on the buttons of its commands, and on a question's choices."""

from collections.abc import Sequence

from apl_sprites import bundle
from apl_sprites.compiler.engine import focus, hud, inbox, notices, swipes
from apl_sprites.compiler.engine.choices import choices_of
from apl_sprites.compiler.engine.commands import Command, commands_of, is_given_by_remote, swiped, taps_on_lift
from apl_sprites.compiler.engine.guests import is_guest
from apl_sprites.compiler.engine.inbox import FINGER, ITS_BUTTON
from apl_sprites.compiler.engine.locales import by_locale
from apl_sprites.compiler.engine.screen import expands
from apl_sprites.compiler.engine.view.common import in_locale
from apl_sprites.compiler.engine.view.widgets import button_face, check_place
from apl_sprites.compiler.engine.viewing import showing
from apl_sprites.compiler.engine.widgets import (
    Item,
    box_of,
    command_buttons,
    extent_of,
    line_widths,
    on_stage,
    placed,
    text_width,
)
from apl_sprites.compiler.ir import ops, view
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import STR
from apl_sprites.compiler.ir.view import BUTTON_GAP, Choices, Entries, Node, ScreenButton, TouchArea
from apl_sprites.compiler.model.world import Entity, World

MAX_BUTTON_WIDTH = 5
"""In its own heights."""


def _constant(entries: Sequence[Sequence[int]]) -> Entries:
    return [tuple(map(ops.number, entry)) for entry in entries]


def _at_finger(kind: int) -> Entries:
    return [(ops.number(kind), *view.FINGER)]


def touch_area(world: World) -> TouchArea:
    taps = [command for command in commands_of(world) if command.decorator.tap]
    at_once = [command for command in taps if not taps_on_lift(world, command)]
    down = [] if inbox.shares_taps(world) else _constant(inbox.press_entries(world, at_once, FINGER))
    up = _constant([[swipes.END]] * (at_once != taps) + inbox.hold_entries(world, inbox.LET_GO, at_once, FINGER))
    move: Entries = []
    if inbox.follows_finger(world):
        down, move = _at_finger(inbox.FINGER_DOWN) + down, _at_finger(inbox.FINGER_MOVES)
        up.append((ops.number(inbox.FINGER_UP),))
    if swiped(world):
        down, move = down + _at_finger(swipes.BEGIN), move + _at_finger(swipes.GO_ON)
    if notices.is_showing(world) is not ops.FALSE:  # A tap in the margins ends a notice too.
        down += _constant([[notices.DISMISS]])
    down = down or _constant([[bundle.NUDGE]])
    return TouchArea(id="pad", description="Game", queue=bundle.GAME, down=down, move=move, up=up)


def _button(world: World, command: Command, item: Item | None, stages: list[Entity]) -> TouchArea:
    """A finger that holds a button down can swipe too, so that one finger can run and jump."""
    can_swipe = inbox.is_holdable(world, command) and any({*each.stages} & {*stages} for each in swiped(world))
    visible = showing(world, stages)
    return TouchArea(
        id=f"button{command.number}",
        visible=ops.and_(visible, hud.shown_part(world, item, "when")) if item else visible,
        description=_description(world, command, item),
        queue=command.owner,
        down=_constant(inbox.press_entries(world, [command], ITS_BUTTON)) + _at_finger(swipes.BEGIN) * can_swipe,
        move=_at_finger(swipes.GO_ON) * can_swipe,
        up=_constant(inbox.hold_entries(world, inbox.LET_GO, [command], ITS_BUTTON)),
    )


def _description(world: World, command: Command, item: Item | None) -> Expr:
    """The button's own words, if they are plain, and otherwise its command's first phrase or its method's name."""
    where, said = command.decorator.where, command.decorator.phrases[:1]
    phrases = by_locale(world, said[0] if said else "", where)
    found = []
    for locale, text in by_locale(world, command.decorator.button_text, where).items():
        ways = [text, *([phrases[locale]] if isinstance(phrases[locale], str) else phrases[locale])]
        found.append(next((way for way in ways if way.replace(" ", "").isalnum()), command.method.replace("_", " ")))
    return in_locale(found)


def _buttons(world: World) -> list[tuple[Command, Item | None, list[Entity]]]:
    """Every command's button, with the stages that it shows in."""
    return [
        (command, item, [item.entity] if item and item.entity.kind == "scene" else command.stages)
        for command, item in command_buttons(world, commands_of(world))
    ]


def placed_buttons(world: World) -> list[Node]:
    found: list[Node] = []
    for command, item, stages in _buttons(world):
        if item and item.widget.at:
            check_place(world, item)
            area, box = _button(world, command, item, stages), box_of(world, item)
            area.at, area.size = placed(world, item, box[:2]), box[2:]
            area.item = button_face(world, item, focus.is_on_button(world, command, item))
            found.append(area)
    return found


def automatic_buttons(world: World) -> list[ScreenButton]:
    """Each stage has a row of them. Stages that put a command in the same place share its button."""
    buttons = [each for each in _buttons(world) if not (each[1] and each[1].widget.at)]
    places: dict[tuple[Command, Item | None, float, float, bool, bool], list[Entity]] = {}
    for stage in world.stages:
        own = [(command, item) for command, item, stages in buttons if stage in stages]
        widths = [_width(world, *each) + BUTTON_GAP for each in own]
        for number, (command, item) in enumerate(own):
            start, length = (round(sum(some) + BUTTON_GAP, 4) for some in (widths[:number], widths))
            on_tv = is_guest(world) or not is_given_by_remote(world, command, stage)
            places.setdefault((command, item, start, length, number >= len(own) / 2, on_tv), []).append(stage)
    return [
        ScreenButton(
            **vars(_button(world, command, item, stages)),
            caption=hud.shown_part(world, item, "text") if item else _caption(world, command),
            has_focus=focus.is_on_button(world, command, item),
            width=_width(world, command, item),
            start=start,
            row_length=length,
            keeps_right=keeps_right,
            shows_on_tv=on_tv,
        )
        for (command, item, start, length, keeps_right, on_tv), stages in places.items()
    ]


def _captions(world: World, command: Command) -> list[str]:
    return list(by_locale(world, command.decorator.button_text, command.decorator.where).values())


def _caption(world: World, command: Command) -> Expr:
    return in_locale([hud.as_markup(text) for text in _captions(world, command)])


def _width(world: World, command: Command, item: Item | None) -> float:
    """In heights."""
    widths = map(max, line_widths(world, item)) if item else map(text_width, _captions(world, command))
    return max(1, min(round(0.4 + view.CAPTION_SIZE * max(widths), 2), MAX_BUTTON_WIDTH if item else 100))


def choices(world: World) -> Choices | None:
    if not (shown := choices_of(world)):
        return None
    answer: Entries = [(ops.number(bundle.CHOOSE), ops.DATA)]
    return Choices(
        description=ops.index(shown.texts, ops.DATA, STR),
        queue=bundle.GAME,
        down=answer,
        count=ops.length(shown.texts),
        caption=ops.make("coalesce", STR, ops.index(ops.read(shown.markup), ops.DATA), hud.NOTHING),
        has_focus=ops.and_(focus.is_drawn(world), ops.compare("==", ops.read(shown.focused), ops.DATA)),
    )


def edges_in_use(world: World, rows: int) -> tuple[bool, bool]:
    """Whether the stage's bottom, and its top right, hold something that the screen's own buttons must stay off.

    A sprite that can be touched may be anywhere.
    """
    if inbox.shares_taps(world):
        return True, True
    width, height = world.size
    items = (item for stage in world.stages for item in on_stage(world, stage) if item.widget.at)
    boxes = [extent_of(world, item) for item in items]
    screen = max(world.size) if expands(world) else height  # The most that the screen's shorter side is, in units.
    band = view.BUTTON_SIZE * (rows * (1 + BUTTON_GAP) + BUTTON_GAP) * screen
    corner = view.PAUSE_SIZE * (1 + BUTTON_GAP) * max(screen, width * 5 / 8)
    return any(box.bottom > height - band for box in boxes), any(
        b.right > width - corner and b.top < corner for b in boxes
    )
