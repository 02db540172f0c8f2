"""Load art at launch. Android fetches an Image only once it is displayed, and frees it when it no longer is."""

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.drawing import Drawing, url

PRELOAD = "preload"
OVERHANG = 8
"""In dp. A child counts as displayed if it overlaps its parent, even where the parent is off the screen."""


def preloaded(drawing: Drawing) -> list[Json]:
    """An Image for each of the view's `preloads`, just past the left edge.

    Android decodes an Image at its layout size, so one of that very size keeps the bitmap ready for each spawn.
    """
    if not drawing.view.preloads:
        return []
    image = {
        "type": "Image",
        "id": PRELOAD,
        "position": "absolute",
        "right": OVERHANG + OVERHANG // 2,
        "width": f"${{data.w*{drawing.room.unit}||1}}",
        "height": f"${{data.h*{drawing.room.unit}||1}}",
        "scale": "fill",
        "source": "${data.url}",
    }
    sizes = {asset: size or (0, 0) for asset, size in drawing.view.preloads.items()}  # `data` cannot follow the unit.
    data = [{"url": url(asset), "w": width, "h": height} for asset, (width, height) in sizes.items()]
    place = {"position": "absolute", "left": -OVERHANG, "width": 2 * OVERHANG, "height": OVERHANG}
    return [{"type": "Container", **place, "data": data, "item": image}]
