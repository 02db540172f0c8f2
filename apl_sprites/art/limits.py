"""The limits on art, maps, tables and sounds. docs/art.md lists them."""

from apl_sprites.errors import BuildError, Where

# What a device is given.
MOST_IMAGE_SIDE = 2_048
MOST_PIECES = 64
DECODED_PIXEL_BUDGET = 24_000_000

# What a build reads.
MOST_PICTURE_BYTES = 50_000_000
MOST_PICTURE_PIXELS = 25_000_000
MOST_DATA_BYTES = 8_000_000
MOST_TABLE_BYTES = 2_000_000
MOST_TABLE_ROWS = 20_000
MOST_PATH_LENGTH = 1_000
MOST_SOUND_BYTES = 10_000_000
MOST_DATA_NESTING = 40
MOST_DATA_ELEMENTS = 100_000
MOST_FRAMES = 16_384
MOST_TAGS = 500
MOST_EVENTS = 5_000
MOST_EVENT_COLUMNS = 100
MOST_MAP_PLACES = 250_000
MOST_LAYER_PLACES = 1_000_000
MOST_LAYERS = 200
MOST_TILESETS = 100
MOST_MAP_PIXELS = 50_000_000
MOST_PAINTED_PIXELS = 400_000_000


def within(limit: int, figure: int, where: Where, subject: str, unit: str, remedy: str) -> None:
    """Refuse a figure that is past its limit."""
    if figure > limit:
        raise BuildError(where, f"{subject} has {figure:,} {unit}, and the limit is {limit:,}", remedy)
