"""The skill's icon, cut from the game's opening frame."""

import io

from PIL import Image

from apl_sprites.bundle import Bundle
from apl_sprites.simulator import Screen, Simulator
from apl_sprites.simulator.raster import Rasterizer

SCREEN_WIDTH = 1280
OPENING_MS = 200
MARGIN = 1.6


def portrait(bundle: Bundle) -> Image.Image:
    """A square around the largest sprite that it can hold, or from the middle of the stage."""
    width, height = bundle.size
    scale = SCREEN_WIDTH / max(width, height)
    screen = Screen(max(1, round(width * scale)), max(1, round(height * scale)))
    export = bundle.export(lambda asset: asset.name)
    with Simulator(export["document"], export["datasources"], screen=screen) as simulator:
        simulator.advance(OPENING_MS)
        items = simulator.draw()
    files = {asset.name: asset.content for asset in bundle.assets.values()}
    frame = Rasterizer(files.__getitem__).render(items, screen)
    side = min(frame.size)
    x, y = frame.width / 2, frame.height / 2
    cells = [item["clip"] for item in items if item["layout"] == "Sprite" and item["type"] == "Image"]
    cells = [(x0, y0, x1, y1) for x0, y0, x1, y1 in cells if 0 < min(x1 - x0, y1 - y0) <= max(x1 - x0, y1 - y0) <= side]
    if cells:
        left, top, right, bottom = max(cells, key=lambda cell: (cell[2] - cell[0]) * (cell[3] - cell[1]))
        side = min(side, max(side // 4, round(max(right - left, bottom - top) * MARGIN)))
        x, y = (left + right) / 2, (top + bottom) / 2
    left = min(max(round(x - side / 2), 0), frame.width - side)
    top = min(max(round(y - side / 2), 0), frame.height - side)
    return frame.crop((left, top, left + side, top + side))


def png(picture: Image.Image, side: int) -> bytes:
    file = io.BytesIO()
    picture.resize((side, side), Image.Resampling.BOX).save(file, "PNG")
    return file.getvalue()
