"""Labels, bars and panels, and the faces of placed buttons."""

from apl_sprites.api.hud import LABEL_ANCHORS, Bar, Button, Label, Panel
from apl_sprites.compiler.engine.hud import shown_part
from apl_sprites.compiler.engine.view.common import atlas_of, colour, point, shown_with
from apl_sprites.compiler.engine.widgets import Item, Rect, box_of, font_size, hud_of, line_widths, placed, text_box
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import STR
from apl_sprites.compiler.ir.view import FOCUS_COLORS, ZERO, Container, Frame, Node, Rectangle, Text, Window
from apl_sprites.compiler.model.world import World
from apl_sprites.errors import BuildError


def huds(world: World) -> list[Node]:
    """Those of the game and its scenes."""
    nodes = []
    for stage in world.stages:
        for item in hud_of(stage):
            check_place(world, item)
            nodes.append(node := widget(world, item))
            node.visible = ops.and_(shown_with(world, stage), node.visible)
    return nodes


def check_place(world: World, item: Item) -> None:
    if not all(0 <= place <= length for place, length in zip(item.widget.at or (0, 0), world.size, strict=True)):
        kind = type(item.widget).__name__.lower()
        cause = f"this {kind} is off the stage, which is {world.size[0]:g} by {world.size[1]:g}"
        remedy = "Move it, or give the game a larger size. Places count from the top left."
        raise BuildError(item.widget.where, cause, remedy)


def bounds(world: World, item: Item) -> Rect:
    return text_box(world, item) if isinstance(item.widget, Label) else box_of(world, item)


def widget(world: World, item: Item) -> Node:
    declared, box = item.widget, bounds(world, item)
    at, size, color = placed(world, item, box[:2]), box[2:], colour(declared.color, declared.where)
    if isinstance(declared, Label):
        text, align = shown_part(world, item, "text"), LABEL_ANCHORS[declared.anchor]
        return Text(
            id="label", at=at, size=size, text=text, color=color, font_size=font_size(world, declared), align=align
        )
    visible = shown_part(world, item, "when")
    if isinstance(declared, Panel):
        return Rectangle(id="panel", at=at, size=size, visible=visible, color=color, radius=declared.radius)
    assert isinstance(declared, Bar)
    # The fill slides out of the bar's box, which costs no layout.
    slide = ops.arithmetic("*", ops.arithmetic("-", shown_part(world, item, "fill"), 1), box.width)
    items: list[Node] = [
        Rectangle(color=colour(declared.background, declared.where)),
        Rectangle(id="bar", offset=(slide, ZERO), color=color),
    ]
    return Container(at=at, size=size, visible=visible, items=items)


def button_face(world: World, item: Item, has_focus: Expr) -> Node:
    button, (_, _, width, height) = item.widget, box_of(world, item)
    assert isinstance(button, Button)
    frames = declarations.frames(world, button.sheet)
    usual = "#00000000" if frames and button.color == Button.color else colour(button.color, button.where)
    back, ink = (
        ops.select(has_focus, ops.const(focused, STR), ops.const(otherwise, STR))
        for focused, otherwise in zip(FOCUS_COLORS, (usual, "#ffffff"), strict=True)
    )
    face: Node
    if frames:
        if button.cell >= len(frames.images):
            cause = f"this button's sheet has no cell {button.cell}"
            raise BuildError(button.where, cause, f"Its cells are 0 to {len(frames.images) - 1}.")
        corner = point((width - frames.size[0]) / 2, (height - frames.size[1]) / 2)
        atlas, opacity = atlas_of(world, frames, [button.cell]), ops.select(has_focus, ops.number(0.6), ops.number(1))
        face = Window(at=corner, size=frames.size, opacity=opacity, atlas=atlas, frames=[Frame(button.cell)])
    else:
        lines = line_widths(world, item)
        font = max(min(height / (1 + max(map(len, lines))), 0.9 * width / max(1, *map(max, lines))), height / 3.5)
        text = shown_part(world, item, "text")
        face = Text(size=(width, height), text=text, color=ink, font_size=font, align=(0.5, 0.5))
    return Container(items=[Rectangle(color=back, radius=min(width, height) / 4), face])
