"""The view: what a game shows, plays and takes as input. Also the queries through which tools read its state.

What is drawn is a tree of nodes. Lengths are in stage units, and a node is clipped to its parent. A property that can
change is an expression over the game's variables, and inside `Slots` over those of SELF too. No code runs to draw.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from apl_sprites.bundle import Fault
from apl_sprites.bundle.shapes import Shape
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr, Observer, Pool, Var
from apl_sprites.compiler.ir.types import NUMBER, RAW, STR

Pair = tuple[float, float]
Point = tuple[Expr, Expr]
Size = tuple[float | Expr, float | Expr]
Entries = list[tuple[Expr, ...]]
"""What an input appends to a queue of commands."""

ZERO, ONE = ops.number(0), ops.number(1)
ORIGIN = (ZERO, ZERO)
FINGER = (ops.outside("finger.x", NUMBER), ops.outside("finger.y", NUMBER))
"""As whole items of a TouchArea's entries: where on the stage the finger is."""
CELL = ops.outside("row[data]", RAW)
"""In a Board's item: what the cell holds."""
STAGE_SIZE = (ops.outside("sw", NUMBER), ops.outside("sh", NUMBER))
"""That of a stage which expands, on this screen."""
ON_TV = ops.compare("==", ops.outside("viewport.mode", STR), ops.const("tv", STR))
BUTTON_SIZE, PAUSE_SIZE = 0.15, 0.09
"""The heights of a ScreenButton and of the pause button, as parts of the screen's shorter side."""
BUTTON_GAP, CAPTION_SIZE = 0.15, 0.42
"""The space around each, and the size of its font, in its own heights."""
MIN_FONT_DP = 14
FOCUS_COLORS = ("#ffd23f", "#1b1b1b")
"""Those of a button that has a remote's focus, and of its caption."""


@dataclass(kw_only=True)
class Node(Observer):
    """A box in the tree. With no `size` it fills its parent."""

    id: str = ""
    at: Point = ORIGIN
    """Its top left, in its parent. A change costs a layout, so what keeps moving uses `offset`."""
    size: Size | None = None
    offset: Point = ORIGIN
    pivot: Pair = (0, 0)
    """What it turns and scales about, from its middle."""
    angle: Expr = ZERO
    scale: Expr = ONE
    stretch: Point = (ONE, ONE)
    """More scaling, along each of its own axes."""
    opacity: Expr = ONE
    visible: Expr = ops.TRUE


@dataclass(kw_only=True)
class Container(Node):
    """Its items are drawn in order."""

    items: list[Node] = field(default_factory=list)


@dataclass(kw_only=True)
class Rectangle(Node):
    color: str | Expr
    radius: float = 0


@dataclass(kw_only=True)
class Picture(Node):
    """A whole image, stretched over the box. `asset` is its key in the bundle."""

    asset: str


class Atlas(NamedTuple):
    """An image that holds cells. `size` is that of the whole, and `corners` has each cell's top left."""

    asset: str
    size: Pair
    corners: dict[int, Pair]


class Frame(NamedTuple):
    """A cell of an atlas, mirrored or not along each axis. One that the atlas lacks shows nothing."""

    cell: int | None
    flips: tuple[bool, bool] = (False, False)


@dataclass(kw_only=True)
class Window(Node):
    """A picture that shows `frames[frame]`. It is the size of one cell."""

    size: Pair
    atlas: Atlas
    frames: list[Frame]
    frame: Expr = ZERO


@dataclass(kw_only=True)
class Text(Node):
    """Bold markup. `align` is 0, 0.5 or 1 along each axis. The font is never smaller than MIN_FONT_DP."""

    size: Pair
    text: Expr
    color: str | Expr
    font_size: float
    align: Pair


@dataclass(kw_only=True)
class Slots(Node):
    """Draws `item` for each slot of a pool. With `has_queue`, input can name its `id`."""

    pool: Pool
    item: Node
    has_queue: bool


@dataclass(kw_only=True)
class Board(Node):
    """Draws `item` for each of `cells`, row by row, with no gaps."""

    columns: int
    rows: int
    cells: Expr
    item: Window


@dataclass(kw_only=True)
class Tiles(Node):
    """Draws `item` at each column and row in `places`, with its number among those as `ops.DATA`."""

    size: Pair
    places: list[tuple[int, int]]
    item: Window


@dataclass(kw_only=True)
class TouchArea(Node):
    """Appends entries to the queue with the id `queue` as a finger goes down, moves, and lifts or is cancelled."""

    description: str | Expr
    """What a screen reader says."""
    queue: str
    down: Entries
    move: Entries = field(default_factory=list)
    up: Entries = field(default_factory=list)
    item: Node | None = None


@dataclass(kw_only=True)
class ScreenButton(TouchArea):
    """One of a row along the screen's bottom. Its lengths are in its own heights, since the screen decides that."""

    caption: Expr
    """Markup."""
    has_focus: Expr
    shows_on_tv: bool
    width: float
    start: float
    row_length: float
    keeps_right: bool
    """It stands at the screen's right, where the row has room to part."""


@dataclass(kw_only=True)
class Choices(TouchArea):
    """A button for each of an open question's `count` choices, with its number as `ops.DATA`."""

    description: Expr
    count: Expr
    caption: Expr
    has_focus: Expr


@dataclass(kw_only=True)
class Key(Observer):
    """The lists of entries that a key appends to the game's queue as it goes down, repeats and comes up."""

    press: Expr = ops.EMPTY
    again: Expr = ops.EMPTY
    release: Expr = ops.EMPTY


@dataclass(kw_only=True)
class View(Observer):
    size: Pair
    expands: bool
    """The stage grows from `size` to fill the room."""
    fps: float
    stage: list[Node]
    overlay: list[Node]
    """More of the stage, which goes over `touch`."""
    margins: list[Node]
    """What fills the screen behind the stage."""
    preloads: dict[str, Pair | None]
    """The images that may first show after the launch, each with the size to hold it at, or None only to fetch it."""
    channels: dict[str, str]
    """The channels of sound that the game uses, each with one of its assets."""
    music_plays: Expr
    inbox: Var
    """Where every queue passes its entries on to."""
    touch: TouchArea
    """It covers all the room that the game has, margins included."""
    buttons: list[ScreenButton]
    choices: Choices | None
    bottom_in_use: bool
    corner_in_use: bool
    """With `bottom_in_use`: the rows of buttons, and the pause button at the top right, must stay off the stage."""
    keys: dict[str, Key]
    paused: Expr
    paused_text: Expr
    has_notice: Expr
    """The pause shows a notice of the game's own, which is in `overlay`."""
    status: Expr | None
    """What the skill is told with each request."""
    queries: dict[str, Queries] = field(default_factory=dict)
    """By class. They add nothing to the document."""
    query_faults: list[Fault] = field(default_factory=list)
    """A fault in a query is an index into this, so that it takes no number from the game's own."""


@dataclass(kw_only=True)
class Query(Observer):
    """A value that tools can ask a running game for."""

    value: Expr
    shape: Shape


@dataclass(kw_only=True)
class Queries(Observer):
    """Those of one class, as in `bundle.Class`. A sprite's are of SELF."""

    fields: dict[str, Query] = field(default_factory=dict)
    properties: dict[str, Query] = field(default_factory=dict)
    living: Expr | None = None
    box: Expr | None = None


def children(node: Node) -> list[Node]:
    if isinstance(node, Slots | Board | Tiles | TouchArea):
        return [node.item] if node.item else []
    return node.items if isinstance(node, Container) else []


def descendants(nodes: list[Node]) -> Iterator[Node]:
    """The nodes and all below them, in drawing order."""
    for node in nodes:
        yield node
        yield from descendants(children(node))


def rewritten(held: Any, change: Callable[[Expr], Expr]) -> Any:
    """A copy of an observer, or of a list, tuple or dict of them, with `change` applied to each of its expressions."""
    if isinstance(held, Expr):
        return change(held)
    if isinstance(held, Observer):
        return replace(held, **rewritten(vars(held), change))
    if type(held) is dict:
        return {key: rewritten(value, change) for key, value in held.items()}
    return type(held)(rewritten(each, change) for each in held) if type(held) in (list, tuple) else held
