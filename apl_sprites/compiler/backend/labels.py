"""Text over the stage."""

from apl_sprites.api.hud import LABEL_ANCHORS, Label
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.drawing import Drawing
from apl_sprites.compiler.backend.geometry import dp, placed
from apl_sprites.compiler.backend.scenery import colour
from apl_sprites.compiler.engine.hud import label_text
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.model.world import Entity
from apl_sprites.errors import BuildError

LINES_ON_A_STAGE = 14


def labels(drawing: Drawing) -> list[Json]:
    return [_label(drawing, stage, *each) for stage in drawing.world.stages for each in enumerate(stage.cls.hud)]


def _room(place: float, anchor: float, stage: float, least: float) -> tuple[float, float]:
    """A box that reaches to the stage's edge, so that a change of text needs no new layout: its start and length."""
    length = max({0: stage - place, 0.5: 2 * min(place, stage - place), 1: place}[anchor], least)
    return place - anchor * length, length


def _label(drawing: Drawing, stage: Entity, number: int, label: Label) -> Json:
    world, anchor = drawing.world, LABEL_ANCHORS[label.anchor]
    if not all(0 <= place <= length for place, length in zip(label.at, world.size, strict=True)):
        cause = f"this label is off the stage, which is {world.size[0]:g} by {world.size[1]:g}"
        raise BuildError(label.where, cause, "Move it, or give the game a larger size. Places count from the top left.")
    size = label.size or min(world.size) / LINES_ON_A_STAGE
    (left, width), (top, height) = (_room(label.at[n], anchor[n], world.size[n], 1.5 * size) for n in (0, 1))
    return {
        "type": "Text",
        "id": "label",
        **placed(width, height, left, top),
        **(drawing.only_in([stage]) if stage is not world.game else {}),
        "text": drawing.follow(ops.read(label_text(world, stage, number))),
        "color": colour(label.color, label.where),
        "fontSize": dp(size),
        "fontWeight": "bold",
        "textAlign": ("left", "center", "right")[int(2 * anchor[0])],
        "textAlignVertical": ("top", "center", "bottom")[int(2 * anchor[1])],
    }
