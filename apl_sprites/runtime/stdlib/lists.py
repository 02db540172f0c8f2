"""The methods of lists and deques."""

from typing import Any

from apl_sprites.runtime.intrinsics import capacity, drops, fault, is_iterator, overflow, peek, position, splice

CHANGING = (
    "append",
    "appendleft",
    "insert",
    "extend",
    "pop",
    "popleft",
    "remove",
    "clear",
    "reverse",
    "sort",
    "rotate",
)
STEPS = (16, 8, 4, 2, 1)
"""A search ends with these strides, which need no loop."""
READING = ("index", "count", "copy")


def append(items: Any, item: Any) -> None:
    if len(items) < capacity(items):
        splice(items, None, None, (item,))
    elif drops(items):
        splice(items, 0, 1, ())
        splice(items, None, None, (item,))
    else:
        overflow(items)


def appendleft(items: Any, item: Any) -> None:
    if drops(items) and len(items) == capacity(items):
        splice(items, -1, None, ())
    insert(items, 0, item)


def insert(items: Any, at: int, item: Any) -> None:
    if len(items) < capacity(items):
        splice(items, at, at, (item,))
    else:
        overflow(items)


def extend(items: Any, more: Any) -> None:
    if is_iterator(more):  # It may look at what has been added so far.
        for item in more:
            append(items, item)
    elif drops(items):
        for item in list(more):
            append(items, item)
    else:
        more = list(more)
        if len(items) + len(more) <= capacity(items):
            splice(items, None, None, more)
        else:
            overflow(items)


def assign_slice(items: Any, start: Any, stop: Any, new: Any) -> None:
    new = list(new)
    if start is None and stop is None:
        kept, after, room = 0, None, capacity(items)
    else:
        kept = 0 if start is None else len(items[:start])
        after = len(items) if stop is None else max(kept, len(items[:stop]))
        room = capacity(items) - (kept + len(items) - after)
    if len(new) <= room:
        splice(items, kept, after, new)
    else:
        overflow(items)


def multiply(items: Any, times: int) -> None:
    assign_slice(items, None, None, items * times)


def pop(items: Any, at: int = -1) -> Any:
    item = items.copy()[at]
    if -len(items) <= at < len(items):
        splice(items, at, None if at == -1 else at + 1, ())
    else:
        fault("there is no such item to pop", "Test the list first.")
    return item


def popleft(items: Any) -> Any:
    return pop(items, 0)


def remove(items: Any, item: Any) -> None:
    at = position(items, item)
    if at >= 0:
        splice(items, at, at + 1, ())
    else:
        fault("the item is not in the list", "Test with `in` first.")


def clear(items: Any) -> None:
    splice(items, 0, None, ())


def reverse(items: Any) -> None:
    made: Any = []
    for item in items.copy():
        splice(made, 0, 0, (item,))
    splice(items, 0, None, made)


def rotate(items: Any, n: int = 1) -> None:
    if items:
        cut = -n % len(items)
        splice(items, 0, None, items[cut:] + items[:cut])


def sort(items: Any, *, key: Any = None, reverse: Any = False) -> None:
    """A binary insertion sort: stable, and few turns, since the device splices a list in one step.

    The list changes only at the end, so a fault in `key` loses no item.
    """
    ranks: Any = []
    made: Any = []
    for item in items.copy():
        rank = item if key is None else key(item)
        low, high = 0, len(ranks)
        while high - low >= 2 * STEPS[0]:
            middle = (low + high) // 2
            if _goes_before(rank, peek(ranks, middle), reverse):
                high = middle
            else:
                low = middle + 1
        for step in STEPS:
            if low + step <= high and not _goes_before(rank, peek(ranks, low + step - 1), reverse):
                low += step
        splice(ranks, low, low, (rank,))
        if key is not None:
            splice(made, low, low, (item,))
    splice(items, 0, None, ranks if key is None else made)


def _goes_before(rank: Any, other: Any, reverse: Any) -> Any:
    return rank > other if reverse else rank < other


def index(items: Any, item: Any, start: int = 0) -> Any:
    at = position(items[start:] if start else items, item)
    if at < 0:
        fault("the item is not in the list", "Test with `in` first.")
    return max(at, 0) + (len(items[:start]) if start else 0)


def count(items: Any, wanted: Any) -> int:
    return sum(item == wanted for item in items)


def copy(items: Any) -> Any:
    return list(items)
