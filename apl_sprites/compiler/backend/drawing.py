"""What the parts of the view share: following the game's state, and showing cells of a sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from apl_sprites.art.atlas import Atlas, pack
from apl_sprites.art.sheets import Frames
from apl_sprites.bundle import Asset
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.expressions import Writer
from apl_sprites.compiler.backend.geometry import FILLING, OVERSIZED, UPRIGHT, dp, in_dp, pixels_per_unit
from apl_sprites.compiler.engine.viewing import field_of, showing
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import GROUP, Expr, Program
from apl_sprites.compiler.ir.types import STR
from apl_sprites.compiler.model.world import Entity, World

SLIDES = "cut"
"""A binding, around a Sprite, that holds the transform which brings each frame into its window.

The engine sorts two names of four letters or more unsteadily, and registers a binding that reads both again and again.
"""
SPRITE_LAYOUT = {
    "item": {
        "type": "Container",
        "position": "absolute",
        # A wrapper slides, because the web view host redraws an Image whenever any of its properties changes.
        "item": {
            "type": "Container",
            "position": "absolute",
            "left": 0,
            "top": "${raised}",
            "width": "${across}",
            "height": "${down}",
            **OVERSIZED,
            "transform": f"${{{SLIDES}[frame]}}",
            "item": {
                "type": "Image",
                "source": "${sheet}",
                "scale": "fill",
                "width": "100%",
                "height": "100%",
                **UPRIGHT,
            },
        },
    },
}
"""A window the size of one cell, with a sheet behind it. `frame` and the names in `sheet_of` are bound around it."""
CELL_LAYOUT = {"parameters": ["sheet", "across", "down", "raised", "frame"], "item": {"type": "Sprite"}}


@dataclass
class Drawing:
    world: World
    program: Program
    writer: Writer
    layouts: Json
    preloads: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    """The URL of each picture that may first show after the launch, and the size at which to hold it, in dp."""

    def follow(self, expr: Expr) -> Any:
        """A property that keeps up with the game."""
        return self.writer.value(ops.watch(self.program.relocate(ops.bare(expr))), in_formula=True)

    def display(self, shows: Expr) -> Json:
        if shows is ops.TRUE:
            return {}
        return {"display": self.follow(ops.select(shows, ops.const("normal", STR), ops.const("invisible", STR)))}

    def only_in(self, stages: list[Entity]) -> Json:
        return self.display(showing(self.world, stages))

    def camera(self) -> tuple[Expr, Expr]:
        return field_of(self.world, self.world.game, "_camera_x"), field_of(self.world, self.world.game, "_camera_y")

    def translation(self, x: Expr, y: Expr) -> Json:
        return {"translateX": self.follow(in_dp(x)), "translateY": self.follow(in_dp(y))}

    def scrolling(self, x: Expr, y: Expr) -> Json:
        """The properties of what moves against a camera."""
        if x.constant and y.constant:
            return {}
        return {"transform": [self.translation(ops.make("neg", x.type, x), ops.make("neg", y.type, y))]}

    def url(self, asset: Asset) -> str:
        return f"${{assets.{self.world.asset(asset)}}}"

    def atlas(self, frames: Frames, cells: Sequence[int], scale: float = 1) -> Atlas:
        key = ("atlas", id(frames), tuple(cells), scale)
        atlas = self.world.remember(key, lambda: pack(frames, cells, pixels_per_unit(self.world.size) * scale))
        # Android decodes an Image at its layout size. One of that very size keeps the bitmap ready for each spawn.
        self.preloads[self.url(atlas.asset)] = dp(atlas.size[0]), dp(atlas.size[1])
        return atlas

    def sheet_of(self, atlas: Atlas) -> Json:
        self.layouts["Sprite"] = SPRITE_LAYOUT
        across, down = map(dp, atlas.size)
        return {"sheet": self.url(atlas.asset), "across": across, "down": down, "raised": dp(-_top(atlas))}

    def window(self, atlas: Atlas, size: tuple[float, float], frame: Any) -> Json:
        """One that is no sprite's."""
        self.layouts["Cell"] = CELL_LAYOUT
        return {"type": "Cell", **self.sheet_of(atlas), "frame": frame, "width": dp(size[0]), "height": dp(size[1])}


def over(numbers: range, item: Json) -> Json:
    """The properties of a Container that repeats an item, with each number as its `data`."""
    bounds = [numbers.stop] if (numbers.start, numbers.step) == (0, 1) else [numbers.start, numbers.stop, numbers.step]
    return {"data": f"${{Array.range({','.join(map(str, bounds))})}}", "item": item}


def in_groups(numbers: range, item: Json, group: Json) -> Json:
    """As `over`, with a Container around each GROUP of them. `group` has more properties for that."""
    stride, step = GROUP * numbers.step, f",{numbers.step}" * (numbers.step != 1)
    own = f"${{Array.range(data,Math.min(data+{stride},{numbers.stop}){step})}}"
    return over(numbers[::GROUP], {"type": "Container", **FILLING, **group, "data": own, "item": item})


def _top(atlas: Atlas) -> float:
    """Layout brings the first row into the window, so that most transforms need one key."""
    return next(iter(atlas.corners.values()))[1]


def slide(atlas: Atlas, size: tuple[float, float], cell: int | None, flips: tuple[bool, bool] = (False, False)) -> Any:
    """The transform that shows a cell, or with None nothing. A mirror turns the whole sheet about its middle."""
    corner = atlas.corners.get(-1 if cell is None else cell)
    if corner is None:
        return {"translateX": dp(2 * size[0])}
    x, y = (atlas.size[n] - corner[n] - size[n] if flips[n] else corner[n] for n in (0, 1))
    move = {"translateX": dp(-x)} | ({"translateY": down} if (down := dp(_top(atlas) - y)) else {})
    mirror = {name: -1 for name, flipped in zip(("scaleX", "scaleY"), flips, strict=True) if flipped}
    return [move, mirror] if mirror else move
