"""Held values as text, in both directions. JSON will not do: the engine rounds fractions as it reads them, writes
infinity as null and 2e19 as a negative number, and the SDK's model allows only strings in entities and commands.

To the device, a value is an APL expression. From it, a value is *serialized*, and ends with a comma:

    [3,0.25,-5p70,"a b",true,,[],],

holds 3, 0.25, -5 * 2**70, text, True, None and an empty array. `!` stands for a list that is too long to send.
Held text has no quotes or braces, so neither form needs escapes.
"""

import json
import math
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from apl_sprites.bundle.shapes import Misfit, Shape
from apl_sprites.limits import DEFAULT_CAPACITY, MAX_TEXT_LENGTH

MAX_LIST_LENGTH = 50_000
"""Characters in one serialized list."""
MAX_INLINE_BYTES = 8_000
"""Bytes of a save that come with the document. A larger one comes in parts."""
OVERSIZE = "!"
LONGEST_NUMBER = len("-9007199254740991*Math.pow(2,-1074)")

_WORDS = {"": None, "true": True, "false": False, OVERSIZE: ...}
_TOKEN = re.compile(r'\[|\],|"[^"]*",|[^,\[\]"]*,')


def literal(held: object) -> str:
    """An APL expression that gives exactly this value. Its only quotes are single, unless the text has some."""
    match held:
        case list() | tuple():
            return f"[{','.join(map(literal, held))}]"
        case str():
            return f'"{held}"' if "'" in held else f"'{held}'"
        case None | bool():
            return json.dumps(held)
    assert isinstance(held, int | float)
    return _number_literal(float(held))


def _number_literal(value: float) -> str:
    """The engine reads whole numbers exactly and divides correctly, but can miss the last bit of a decimal."""
    if not math.isfinite(value):
        return f"{(value > 0) - (value < 0)}/0"
    short = Fraction(repr(value))
    if max(abs(short.numerator), short.denominator) <= 2**53:
        return str(short)
    above, below = value.as_integer_ratio()
    twos = (above & -above).bit_length() - 1
    return f"{above >> twos}*Math.pow(2,{twos + 1 - below.bit_length()})"


def deserialize(text: str) -> Any:
    """The held value, with `...` for a list that was too long. Raises Misfit if the text is malformed."""
    stack: list[list[Any]] = [[]]
    at = 0
    while token := _TOKEN.match(text, at):
        at = token.end()
        if token[0] == "[":
            stack.append([])
        else:
            value = stack.pop() if token[0] == "]," and len(stack) > 1 else _scalar(token[0][:-1])
            stack[-1].append(value)
    if at < len(text) or len(stack) != 1 or len(stack[0]) != 1:
        raise Misfit("expected one serialized value")
    return stack[0][0]


def _scalar(token: str) -> object:
    if token in _WORDS:
        return _WORDS[token]
    if token[0] == '"':
        return token[1:-1]
    mantissa, _, exponent = token.partition("p")
    try:
        value = float(mantissa)
        return math.ldexp(value, int(exponent or 0)) if math.isfinite(value) else value
    except ValueError, OverflowError:
        raise Misfit("expected a serialized number") from None


def size(value: object) -> int:
    """Bytes in a response, at worst."""
    return len(json.dumps(value))


def largest_save(shapes: Mapping[str, Shape]) -> int:
    """The greatest `size` of the literal that brings these fields to a device."""
    return 4 + sum(_largest(shape) + 3 for shape in shapes.values())


def _largest(shape: Shape) -> int:
    match shape["kind"]:
        case "str":
            return 2 + MAX_TEXT_LENGTH * (size("🐇") - 2)
        case "tuple":
            return 4 + sum(_largest(item) + 1 for item in shape["items"])
        case "list":
            return 4 + shape.get("capacity", DEFAULT_CAPACITY) * (_largest(shape["item"]) + 1)
        case "grid":
            return 4 + shape["columns"] * shape["rows"] * (_largest(shape["item"]) + 1)
        case "bool" | "none" | "symbol":
            return len("100000")
    return LONGEST_NUMBER
