"""Text over the stage."""

from apl_sprites.api.hud import LABEL_ANCHORS, Label
from apl_sprites.compiler.engine.hud import label_text
from apl_sprites.compiler.engine.view.common import colour, point, shown_with
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.view import Text
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError

LINES_ON_A_STAGE = 14


def labels(world: World) -> list[Text]:
    return [_text(world, stage, *each) for stage in world.stages for each in enumerate(stage.cls.hud)]


def _span(place: float, anchor: float, stage: float, least: float) -> tuple[float, float]:
    """A text's start and length along one axis. It reaches the stage's edge, so that new text needs no new layout."""
    length = max({0: stage - place, 0.5: 2 * min(place, stage - place), 1: place}[anchor], least)
    return place - anchor * length, length


def _text(world: World, stage: Entity, number: int, label: Label) -> Text:
    if not all(0 <= place <= length for place, length in zip(label.at, world.size, strict=True)):
        cause = f"this label is off the stage, which is {world.size[0]:g} by {world.size[1]:g}"
        raise BuildError(label.where, cause, "Move it, or give the game a larger size. Places count from the top left.")
    anchor, size = LABEL_ANCHORS[label.anchor], label.size or min(world.size) / LINES_ON_A_STAGE
    (left, width), (top, height) = (_span(label.at[n], anchor[n], world.size[n], 1.5 * size) for n in (0, 1))
    return Text(
        id="label",
        at=point(left, top),
        size=(width, height),
        visible=shown_with(world, stage),
        text=ops.read(label_text(world, stage, number)),
        color=colour(label.color, label.where),
        font_size=size,
        align=anchor,
    )
