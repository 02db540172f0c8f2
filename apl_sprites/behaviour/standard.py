"""What games use of `itertools`, `operator`, `functools`, `bisect` and `heapq`."""

from collections.abc import Iterator
from typing import Any


def product(*factors: Any, repeat: int = 1) -> Any:
    factors *= repeat
    if len(factors) == 2:
        return ((a, b) for a in factors[0] for b in factors[1])
    if len(factors) == 1:
        return ((a,) for a in factors[0])
    return ((*rest, last) for rest in product(*factors[:-1]) for last in factors[-1])


def chain(*iterables: Any) -> Iterator[Any]:
    for items in iterables:
        yield from items


def pairwise(items: Any) -> Any:
    items = list(items)
    return zip(items[:-1], items[1:], strict=True)  # noqa: RUF007


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start += step


def cycle(items: Any) -> Iterator[Any]:
    items = list(items)
    while items:
        yield from items


def itemgetter(*keys: Any) -> Any:
    return lambda each: each[keys[0]] if len(keys) == 1 else tuple([each[key] for key in keys])


def attrgetter(*names: str) -> Any:
    return lambda each: getattr(each, names[0]) if len(names) == 1 else tuple([getattr(each, name) for name in names])


def reduce(function: Any, items: Any, *initial: Any) -> Any:
    items = list(items)
    result = initial[0] if initial else items[0]
    for item in items if initial else items[1:]:
        result = function(result, item)
    return result


def bisect_left(a: Any, x: Any) -> Any:
    return next((at for at, item in enumerate(a) if not item < x), len(a))


def bisect_right(a: Any, x: Any) -> Any:
    return next((at for at, item in enumerate(a) if x < item), len(a))


def insort(a: Any, x: Any) -> None:
    a.insert(bisect_right(a, x), x)


def heappush(heap: Any, item: Any) -> None:
    heap.append(item)
    _raise_in_heap(heap, 0, len(heap) - 1)


def heappop(heap: Any) -> Any:
    _swap_ends(heap)
    least = heap.pop()
    if heap:
        _sink_in_heap(heap, 0)
    return least


def _swap_ends(heap: Any) -> None:
    heap[0], heap[-1] = heap.copy()[-1], heap.copy()[0]


def heapify(heap: Any) -> None:
    for at in reversed(range(len(heap) // 2)):
        _sink_in_heap(heap, at)


def _raise_in_heap(heap: Any, top: int, at: int) -> None:
    item = heap.copy()[at]
    while at > top and item < heap[(at - 1) // 2]:
        heap[at] = heap[(at - 1) // 2]
        at = (at - 1) // 2
    heap[at] = item


def _sink_in_heap(heap: Any, top: int) -> None:
    """To a leaf and then up again, which leaves the items in the order that CPython does."""
    item, at = heap.copy()[top], top
    while (child := 2 * at + 1) < len(heap):
        child += child + 1 < len(heap) and not heap[child] < heap[child + 1]
        heap[at] = heap[child]
        at = child
    heap[at] = item
    _raise_in_heap(heap, top, at)


REORDERING = (_swap_ends, _raise_in_heap, _sink_in_heap)
