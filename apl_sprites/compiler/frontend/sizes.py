"""Refuses constants that are too large, before working on them takes the build's time or memory."""

import math
import re
from collections import deque
from collections.abc import Collection, Sequence

from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.model.values import Value
from apl_sprites.limits import MAX_TABLE_ITEMS, MAX_TEXT_LENGTH, MAX_TYPE_DEPTH

MAX_BITS = 1_024
SEQUENCES = (list, tuple, deque)


def bounded[V: Value](cx: Context, value: V) -> V:
    """Return a constant, or refuse it if it is too large. A row that appears twice counts twice."""
    if isinstance(value, int) and value.bit_length() > MAX_BITS:
        too_large(cx)
    if isinstance(value, str) and len(value) > MAX_TABLE_ITEMS:
        cx.refuse(f"this text has {len(value)} characters, and the limit is {MAX_TABLE_ITEMS}", "Shorten it.")
    rows: list[Collection[Value]] = [value] if isinstance(value, SEQUENCES) else []
    count = 0
    for _ in range(MAX_TYPE_DEPTH + 1):
        if not rows:
            break
        count += sum(map(len, rows))
        if count > MAX_TABLE_ITEMS:
            cx.refuse(f"this has {count} items, and the limit is {MAX_TABLE_ITEMS}", "Use a smaller table.")
        rows = [item for row in rows for item in row if isinstance(item, SEQUENCES)]
    else:
        cx.refuse(f"this would be nested more than {MAX_TYPE_DEPTH} deep", "Use a flat list.")
    return value


def too_large(cx: Context) -> None:
    cx.refuse("this number is too large", "Numbers on a device stay below 1e308.")


def check_spec(cx: Context, spec: str) -> None:
    if any(float(digits) > MAX_TEXT_LENGTH for digits in re.findall("[0-9]+", spec)):
        cx.refuse(f'"{spec:.20}" makes text longer than {MAX_TEXT_LENGTH} characters', "Use a smaller width.")


def check_call(cx: Context, function: object, args: Sequence[Value]) -> None:
    """Refuse a call such as `factorial(10**9)`, which would take too long to fold."""
    match args:
        case [int(size)] if function in (math.factorial, math.perm):
            pass
        case [int(), int(size)] if function in (pow, round):
            pass
        case [int(whole), int(chosen)] if function in (math.comb, math.perm):
            size = min(whole, chosen, whole - chosen if function is math.comb and chosen <= whole else whole)
        case _:
            return
    if abs(size) > MAX_BITS:
        too_large(cx)
