"""How text is held on the device.

APL evaluates `${`, `#{` and `@name` wherever it meets them, and its string literals have no escapes. So the four
characters that matter are held as Unicode noncharacters: one for one, which keeps lengths and indexes right.
"""

STAND_INS = {"{": "\ufdd0", "@": "\ufdd1", "'": "\ufdd2", '"': "\ufdd3"}
_TO_DEVICE = str.maketrans(STAND_INS)
_FROM_DEVICE = str.maketrans({held: typed for typed, held in STAND_INS.items()})


def to_device(text: str) -> str:
    """Text that APL will never evaluate, in a literal, a data source or a command."""
    return text.translate(_TO_DEVICE)


def from_device(text: str) -> str:
    return text.translate(_FROM_DEVICE)
