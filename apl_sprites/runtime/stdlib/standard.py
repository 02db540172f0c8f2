"""What games use of `itertools`, `operator`, `functools`, `statistics`, `bisect` and `heapq`."""

from collections.abc import Iterator
from typing import Any

from apl_sprites.runtime.intrinsics import constant


def product(*factors: Any, repeat: int = 1) -> Any:
    factors = tuple([copied(each) for each in factors]) * repeat
    if len(factors) == 2:
        return ((a, b) for a in factors[0] for b in factors[1])
    if len(factors) == 1:
        return ((a,) for a in factors[0])
    return ((*rest, last) for rest in product(*factors[:-1]) for last in factors[-1])


def copied(items: Any) -> Any:
    return items if isinstance(items, range | tuple | str) else list(items)


def chain(*iterables: Any) -> Iterator[Any]:
    for items in iterables:
        yield from items


def pairwise(items: Any) -> Iterator[Any]:
    last: list[Any] = []
    for item in items:
        if last:
            yield last[0], item
        last = [item]


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start += step


def cycle(items: Any) -> Iterator[Any]:
    items = list(items)
    while items:
        yield from items


def chain_from(iterables: Any) -> Any:
    return (item for items in iterables for item in items)


def repeat(item: Any, times: Any = None) -> Iterator[Any]:
    for _ in count() if times is None else range(times):
        yield item


def zipped(before: Any, iterator: Any, after: Any) -> Iterator[Any]:
    """`zip(*before, iterator, *after)`, which asks the iterator for no more than Python does."""
    if min([1, *[len(each) for each in before]]):
        for at, item in enumerate(iterator):
            if at >= min([at + 1, *[len(each) for each in after]]):
                break
            yield (*[each[at] for each in before], item, *[each[at] for each in after])
            if at + 1 >= min([at + 2, *[len(each) for each in before]]):
                break


def islice(items: Any, *bounds: Any) -> Iterator[Any]:
    start, stop, step = (0, bounds[0], 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    if stop is None or stop > 0:
        for at, item in enumerate(items):
            if at >= (start or 0) and (at - (start or 0)) % (step or 1) == 0:
                yield item
            if at + 1 == stop:
                break


def takewhile(test: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if not test(item):
            break
        yield item


def dropwhile(test: Any, items: Any) -> Iterator[Any]:
    dropping = True
    for item in items:
        dropping = dropping and bool(test(item))
        if not dropping:
            yield item


def starmap(function: Any, rows: Any) -> Any:
    return (function(*row) for row in rows)


def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    total = [] if initial is None else [initial]
    if initial is not None:
        yield initial
    for item in iterable:
        total = [(func(total[0], item) if func else total[0] + item) if total else item]
        yield total[0]


def groupby(iterable: Any, key: Any = None) -> Iterator[Any]:
    items = list(iterable)
    keys, start = [key(item) for item in items] if key else items, 0
    for stop in range(1, len(items) + 1):
        if stop == len(items) or keys[stop] != keys[start]:
            yield keys[start], items[start:stop]
            start = stop


def zip_longest(*iterables: Any, fillvalue: Any = None) -> Iterator[Any]:
    columns = tuple([list(each) for each in iterables])
    for at in range(max([len(each) for each in columns])):
        yield tuple([each[at] if at < len(each) else fillvalue for each in columns])


def combinations(iterable: Any, r: int) -> Any:
    items = list(iterable)
    return (tuple([items[at] for at in picks]) for picks in _picks(len(items), r, True))


def permutations(iterable: Any, r: Any = None) -> Any:
    items = list(iterable)
    return (tuple([items[at] for at in picks]) for picks in _picks(len(items), len(items) if r is None else r, False))


def _picks(size: int, length: int, ascending: bool) -> Any:
    shorter = _picks(size, length - 1, ascending) if constant(length, "how many to pick") > 1 else None
    if shorter is None:
        return ((at,) for at in range(size)) if length else [()]
    return ((*rest, at) for rest in shorter for at in range(rest[-1] + 1 if ascending else 0, size) if at not in rest)


def mean(data: Any) -> Any:
    data = list(data)
    total = sum(data)
    return total / len(data) if total % len(data) else total // len(data)


def median(data: Any) -> Any:
    data = sorted(data)
    middle = len(data) // 2
    return data[middle] if len(data) % 2 else (data[middle - 1] + data[middle]) / 2


def partial(function: Any, /, *first: Any, **named: Any) -> Any:
    return lambda *rest, **more: function(*first, *rest, **named, **more)


def itemgetter(*keys: Any) -> Any:
    return lambda each: each[keys[0]] if len(keys) == 1 else tuple([each[key] for key in keys])


def attrgetter(*names: str) -> Any:
    return lambda each: getattr(each, names[0]) if len(names) == 1 else tuple([getattr(each, name) for name in names])


def reduce(function: Any, items: Any, /, *start: Any, **named: Any) -> Any:
    items, initial = list(items), (named["initial"],) if named else start
    result = initial[0] if initial else items[0]
    for item in items if initial else items[1:]:
        result = function(result, item)
    return result


def _first_where(test: Any, a: Any, lo: int, hi: Any, key: Any) -> Any:
    stop = len(a) if hi is None else hi
    return next((at for at in range(lo, stop) if test(key(a[at]) if key else a[at])), max(lo, stop))


def bisect_left(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> Any:
    return _first_where(lambda item: not item < x, a, lo, hi, key)


def bisect_right(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> Any:
    return _first_where(lambda item: x < item, a, lo, hi, key)


def insort(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(bisect_right(a, key(x) if key else x, lo, hi, key=key), x)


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
    """Move an item down to a leaf and then up again, which leaves the items in the order that CPython does."""
    item, at = heap.copy()[top], top
    while (child := 2 * at + 1) < len(heap):
        child += child + 1 < len(heap) and not heap[child] < heap[child + 1]
        heap[at] = heap[child]
        at = child
    heap[at] = item
    _raise_in_heap(heap, top, at)


ENDLESS = (count, cycle, repeat)
REORDERING = (_swap_ends, _raise_in_heap, _sink_in_heap)
