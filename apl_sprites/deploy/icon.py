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
    cells = [cell for cell in cells if min(cell[2:]) > 0 and max(cell[2:]) <= side]
    if cells:
        x, y, width, height = max(cells, key=lambda cell: cell[2] * cell[3])
        side = min(side, max(side // 4, round(max(width, height) * MARGIN)))
        x, y = x + width / 2, y + height / 2
    left = min(max(round(x - side / 2), 0), frame.width - side)
    top = min(max(round(y - side / 2), 0), frame.height - side)
    return frame.crop((left, top, left + side, top + side))


def png(picture: Image.Image, side: int) -> bytes:
    file = io.BytesIO()
    picture.resize((side, side), Image.Resampling.BOX).save(file, "PNG")
    return file.getvalue()
