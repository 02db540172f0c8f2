"""The limits on art, maps, tables and sounds. docs/art.md lists them."""

from apl_sprites.errors import BuildError, Where

# What a device is given.
MAX_IMAGE_SIDE = 2_048
MAX_PIECES = 64
DECODED_PIXEL_BUDGET = 24_000_000

# What a build reads.
MAX_PICTURE_BYTES = 50_000_000
MAX_PICTURE_PIXELS = 25_000_000
MAX_DATA_BYTES = 8_000_000
MAX_TABLE_BYTES = 2_000_000
MAX_TABLE_ROWS = 20_000
MAX_PATH_LENGTH = 1_000
MAX_SOUND_BYTES = 10_000_000
MAX_DATA_NESTING = 40
MAX_DATA_ELEMENTS = 100_000
MAX_FRAMES = 16_384
MAX_TAGS = 500
MAX_EVENTS = 5_000
MAX_EVENT_COLUMNS = 100
MAX_MAP_PLACES = 250_000
MAX_LAYER_PLACES = 1_000_000
MAX_LAYERS = 200
MAX_TILESETS = 100
MAX_MAP_PIXELS = 50_000_000
MAX_PAINTED_PIXELS = 400_000_000


def within(limit: int, figure: int, where: Where, subject: str, unit: str, remedy: str) -> None:
    """Refuse a figure that is past its limit."""
    if figure > limit:
        raise BuildError(where, f"{subject} has {figure:,} {unit}, and the limit is {limit:,}", remedy)
