"""Load art at launch. Android fetches an Image only once it is displayed, and frees it when it no longer is."""

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.drawing import Drawing

PRELOAD = "preload"
OVERHANG = 8
"""In dp. A child counts as displayed if it overlaps its parent, even where the parent is off the screen."""


def preloaded(drawing: Drawing) -> list[Json]:
    """An Image for each of `drawing.preloads`, just past the screen's left edge."""
    if not drawing.preloads:
        return []
    image = {
        "type": "Image",
        "id": PRELOAD,
        "position": "absolute",
        "right": OVERHANG + OVERHANG // 2,
        "width": "${data.w}",
        "height": "${data.h}",
        "scale": "fill",
        "source": "${data.url}",
    }
    data = [{"url": url, "w": width, "h": height} for url, (width, height) in drawing.preloads.items()]
    place = {"position": "absolute", "left": -OVERHANG, "width": 2 * OVERHANG, "height": OVERHANG}
    return [{"type": "Container", **place, "data": data, "item": image}]
