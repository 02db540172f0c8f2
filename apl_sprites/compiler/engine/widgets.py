"""Which widgets each class has, and the room that they take."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from apl_sprites.api.hud import LABEL_ANCHORS, Bar, Button, Label, Panel, Widget
from apl_sprites.compiler.engine.commands import Command, commands_of
from apl_sprites.compiler.engine.locales import by_locale
from apl_sprites.compiler.engine.screen import stage_size
from apl_sprites.compiler.engine.templates import pieces
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.view import MIN_FONT_DP, Pair, Point
from apl_sprites.compiler.model.world import Entity, World

LINES_ON_A_STAGE = 14
LINE_HEIGHT = 1.25
LETTER_WIDTH = 0.7
"""In font sizes. It allows for the widest bold font seen on a view host."""
OTHER_WIDTHS = dict.fromkeys(" .,:;'IJijl", 0.4) | dict.fromkeys("!()-frt", 0.5) | dict.fromkeys("%@MWmw", 1.0)
ROUND_SCREEN_DP = 480
"""The diameter of the smallest screen."""


class Item(NamedTuple):
    """A widget, with the class whose fields it reads. A button has its command."""

    entity: Entity
    number: int
    widget: Widget
    command: Command | None = None

    @property
    def is_on_sprite(self) -> bool:
        """Whether each sprite has its own. The button of a sprite's command is on the stage."""
        return bool(self.entity.pool) and not self.command


class Rect(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height


def hud_of(entity: Entity) -> list[Item]:
    """A sprite's `hud` is the user's own unless it is a list of widgets."""
    hud = getattr(entity.cls, "hud", None)
    is_ours = isinstance(hud, list | tuple) and all(isinstance(each, Widget) for each in hud)
    return [Item(entity, number, widget) for number, widget in enumerate(hud or ())] if is_ours else []


def buttons_of(world: World, command: Command) -> list[Item]:
    """One for each stage that has the command's `Button`, or one for all the sprite classes that have it."""
    button = command.decorator.button
    if not isinstance(button, Button):
        return []
    entities = [each for each in command.entities if not each.pool] or command.entities[:1]
    return [Item(entity, -1 - command.number, button, command) for entity in entities]


def command_buttons(world: World, commands: Sequence[Command]) -> list[tuple[Command, Item | None]]:
    """Each button that the commands have. One that is only text has no widget."""
    found: list[tuple[Command, Item | None]] = []
    for command in (each for each in commands if each.decorator.button):
        found += [(command, item) for item in buttons_of(world, command)] or [(command, None)]
    return found


def on_stage(world: World, stage: Entity) -> list[Item]:
    """A stage's hud, and its buttons. The game has those of the sprites."""
    buttons = (item for command in commands_of(world) for item in buttons_of(world, command))
    return [*hud_of(stage), *(each for each in buttons if (world.game if each.entity.pool else each.entity) is stage)]


def text_width(text: str) -> float:
    """In font sizes. A character of Chinese or Japanese is square."""
    return sum(1 if ord(each) >= 0x2E80 else OTHER_WIDTHS.get(each, LETTER_WIDTH) for each in text)


def note_samples(world: World, item: Item, source: str, samples: Callable[[], list[str]]) -> None:
    """Record what gives the texts that an expression in braces is likely to show."""
    world.round.memo["samples", item, source] = samples


def line_widths(world: World, item: Item) -> list[list[float]]:
    """For each locale, the likely width of each line of a label or a button, in font sizes."""
    assert isinstance(item.widget, Label | Button)
    where = item.widget.where

    def widest(source: str | None) -> str:
        samples = world.round.memo.get(("samples", item, source))
        return max(sorted(samples()), key=text_width) if samples else ""

    texts = (
        "".join(text + widest(source) for text, source, _, _ in pieces(template, where))
        for template in by_locale(world, item.widget.text, where).values()
    )
    return [[text_width(line) for line in text.split("\n")] for text in texts]


def font_size(world: World, label: Label) -> float:
    return label.size or min(world.size) / LINES_ON_A_STAGE


def largest_font(world: World, label: Label) -> float:
    """In stage units. On a small screen, text grows against the stage so that it can still be read."""
    return max(font_size(world, label), MIN_FONT_DP * math.hypot(*world.size) / ROUND_SCREEN_DP)


def anchored(widget: Widget, size: Pair) -> Rect:
    (x, y), (across, down) = widget.at or (0, 0), LABEL_ANCHORS[widget.anchor]
    return Rect(x - across * size[0], y - down * size[1], *size)


def box_of(world: World, item: Item) -> Rect:
    """Of a bar, a panel or a placed button."""
    widget = item.widget
    assert isinstance(widget, Bar | Panel | Button)
    if widget.size:
        return anchored(widget, widget.size)
    assert isinstance(widget, Button)
    if frames := declarations.frames(world, widget.sheet):
        return anchored(widget, frames.size)
    height = min(world.size) / 7
    width = height * (0.5 + max(map(max, line_widths(world, item))) / 2)
    return anchored(widget, (min(max(width, height), world.size[0] / 2), height))


def panel_under(world: World, item: Item) -> Item | None:
    """The panel that a widget lies on: the last before it that holds its place, and shows whenever it does."""
    x, y = item.widget.at or (0, 0)
    earlier = hud_of(item.entity)[: item.number] if not item.command else hud_of(item.entity) * (not item.entity.pool)
    for other in reversed(earlier):
        if isinstance(other.widget, Panel) and other.widget.when in (None, item.widget.when):
            box = box_of(world, other)
            if box.left <= x <= box.right and box.top <= y <= box.bottom:
                return other
    return None


def _span(place: float, anchor: float, start: float, end: float) -> float:
    """The length that a box with this anchor can have between two edges."""
    return {0: end - place, 0.5: 2 * min(place - start, end - place), 1: place - start}[anchor]


def text_box(world: World, item: Item) -> Rect:
    """A label's box is as large as its text could be, so that new text needs no new layout."""
    label = item.widget
    assert isinstance(label, Label)
    font, anchor = largest_font(world, label), LABEL_ANCHORS[label.anchor]
    width, height = (_span(label.at[n], anchor[n], 0, world.size[n]) for n in (0, 1))
    if item.is_on_sprite:
        width = min(font * (max(map(max, line_widths(world, item))) + 1), world.size[0])
    if panel := panel_under(world, item):
        box = box_of(world, panel)
        width = _span(label.at[0], anchor[0], box.left, box.right)
    width = max(width, 1.5 * font)
    if item.is_on_sprite:
        height = font * LINE_HEIGHT * (_lines(world, item, width / font) + 1)
    return anchored(label, (width, max(height, 1.5 * font)))


def _lines(world: World, item: Item, room: float) -> int:
    return max(sum(max(1, math.ceil(line / room)) for line in text) for text in line_widths(world, item))


def extent_of(world: World, item: Item) -> Rect:
    """What a widget is likely to cover."""
    if not isinstance(item.widget, Label):
        return box_of(world, item)
    font, box = largest_font(world, item.widget), text_box(world, item)
    width = min(box.width, font * max(map(max, line_widths(world, item))))
    return anchored(item.widget, (width, min(box.height, font * LINE_HEIGHT * _lines(world, item, box.width / font))))


def placed(world: World, item: Item, corner: Sequence[float]) -> Point:
    """Where a point of a widget is. As a stage expands, a widget keeps to the nearest edge, or to the middle."""
    if item.is_on_sprite:
        return ops.number(corner[0]), ops.number(corner[1])
    guide = item
    while panel := panel_under(world, guide):
        guide = panel
    at = guide.widget.at or (0, 0)
    if not isinstance(guide.widget, Label):
        box = box_of(world, guide)
        at = box.left + box.width / 2, box.top + box.height / 2
    shares = (min(int(3 * place / side), 2) / 2 for place, side in zip(at, world.size, strict=True))
    x, y = (
        ops.arithmetic("+", ops.arithmetic("*", side, share), start - least * share) if share else ops.number(start)
        for start, share, side, least in zip(corner, shares, stage_size(world), world.size, strict=True)
    )
    return x, y
