"""Dicts, sets and stored methods, as objects that a device can hold. Both kinds of table keep their order."""

import collections
from typing import Any

from apl_sprites.runtime.intrinsics import fault, key_position, position, splice


class Method:
    def __init__(self, function: Any, receiver: Any) -> None:
        self._function, self._receiver = function, receiver

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._function(self._receiver, *args, **kwargs)

    def __eq__(self, other: Any) -> Any:
        return self._function == other._function and self._receiver == other._receiver


class Dict:
    def __init__(self, source: Any = (), /, **named: Any) -> None:
        self._keys: Any = []
        self._values: Any = []
        self.update(source, **named)

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Any:
        return self._keys

    def __contains__(self, key: Any) -> bool:
        return key in self._keys

    def __getitem__(self, key: Any) -> Any:
        return self._values[key_position(self._keys, key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        at = position(self._keys, key)
        if at >= 0:
            splice(self._values, at, at + 1, (value,))
        else:
            self._keys.append(key)
            splice(self._values, None, None, (value,))

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def __eq__(self, other: Any) -> bool:
        return len(self) == len(other) and all(key in other and other[key] == value for key, value in self.items())

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{key!r}: {value!r}" for key, value in self.items()) + "}"

    def __or__(self, other: Any) -> Any:
        both = self.copy()
        both.update(other)
        return both

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def keys(self) -> Any:
        return self._keys

    def values(self) -> Any:
        return self._values

    def items(self) -> Any:
        return zip(self._keys, self._values, strict=False)

    def get(self, key: Any, default: Any = None) -> Any:
        at = position(self._keys, key)
        return self._values[at] if at >= 0 else default

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self._keys:
            self._keys.append(key)
            self._values.append(default)
        return self._values[position(self._keys, key)]

    def pop(self, key: Any, *default: Any) -> Any:
        at = position(self._keys, key)
        if at >= 0:
            del self._keys[at]
            return self._values.pop(at)
        if default:
            return default[0]
        fault("there is no such key", "Test with `in` first, or give pop a default.")
        return self._values.copy()[key_position(self._keys, key)]

    def popitem(self) -> Any:
        return self._keys.pop(), self._values.pop()

    def update(self, source: Any = (), /, **named: Any) -> None:
        for key, value in source.items() if isinstance(source, dict | frozendict) else source:
            self[key] = value
        for key, value in named.items():
            self[key] = value

    def clear(self) -> None:
        self._keys.clear()
        self._values.clear()

    def copy(self) -> Any:
        made = Dict()
        made._keys, made._values = self._keys.copy(), self._values.copy()
        return made


def from_keys(keys: Any, value: Any = None) -> Any:
    return Dict((key, value) for key in keys)


def without_keys(source: Any, keys: Any) -> Any:
    return Dict((key, value) for key, value in source.items() if key not in keys)


class DefaultDict(Dict):
    def __init__(self, factory: Any, source: Any = ()) -> None:
        self._factory = factory
        super().__init__(source)

    def copy(self) -> Any:
        return DefaultDict(self._factory, self)

    def __repr__(self) -> str:
        return f"defaultdict({self._factory!r}, {super().__repr__()})"

    def __getitem__(self, key: Any) -> Any:
        return self.setdefault(key, self._factory())


class Counter(Dict):
    def __getitem__(self, key: Any) -> Any:
        return self.get(key, 0)

    def update(self, source: Any = (), /, **named: Any) -> None:
        for key, count in _counts_in(source):
            self[key] += count
        for key, count in named.items():
            self[key] += count

    def __repr__(self) -> str:
        return f"Counter({dict(self.most_common())})" if self else "Counter()"

    def __eq__(self, other: Any) -> bool:
        if isinstance(other, collections.Counter):
            return all(self[key] == other[key] for key in [*self, *other])
        return super().__eq__(other)

    def __add__(self, other: Any) -> Any:
        both = Counter(self)
        both.update(other)
        return both._positive()

    def __sub__(self, other: Any) -> Any:
        rest = Counter(self)
        rest.subtract(other)
        return rest._positive()

    def __iadd__(self, other: Any) -> Any:
        return self._become(self + other)

    def __isub__(self, other: Any) -> Any:
        return self._become(self - other)

    def __or__(self, other: Any) -> Any:
        return Counter({key: max(self[key], other[key]) for key in [*self, *other]})._positive()

    def __ior__(self, other: Any) -> Any:
        return self._become(self | other)

    def copy(self) -> Any:
        return Counter(self)

    def _become(self, other: Any) -> Any:
        self._keys[:], self._values[:] = other._keys, other._values
        return self

    def _positive(self) -> Any:
        return Counter({key: count for key, count in self.items() if count > 0})

    def subtract(self, source: Any) -> None:
        for key, count in _counts_in(source):
            self[key] -= count

    def elements(self) -> Any:
        return (key for key, count in self.items() for _ in range(count))

    def total(self) -> Any:
        return sum(self._values)

    def most_common(self, n: Any = None) -> Any:
        return sorted(self.items(), key=lambda item: item[1], reverse=True)[:n]


def _counts_in(source: Any) -> Any:
    return source.items() if isinstance(source, dict | frozendict) else ((item, 1) for item in source)


class Set:
    def __init__(self, source: Any = ()) -> None:
        self._items: Any = []
        self.update(source)

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Any:
        return self._items

    def __contains__(self, item: Any) -> bool:
        return item in self._items

    def __eq__(self, other: Any) -> bool:
        return len(self) == len(other) and self.issubset(other)

    def __lt__(self, other: Any) -> bool:
        return len(self) < len(other) and self.issubset(other)

    def __repr__(self) -> str:
        return "{" + ", ".join(map(repr, self._items)) + "}" if self._items else "set()"

    def add(self, item: Any) -> None:
        if item not in self._items:
            self._items.append(item)

    def discard(self, item: Any) -> None:
        if item in self._items:
            self._items.remove(item)

    def remove(self, item: Any) -> None:
        if item not in self._items:
            fault("the item is not in the set", "Use discard.")
        self.discard(item)

    def pop(self) -> Any:
        return self._items.pop()

    def clear(self) -> None:
        self._items.clear()

    def update(self, source: Any) -> None:
        for item in source:
            self.add(item)

    def difference_update(self, other: Any) -> None:
        for item in list(other):
            self.discard(item)

    def copy(self) -> Any:
        return _of_distinct(self._items.copy())

    def union(self, other: Any) -> Any:
        both = self.copy()
        both.update(other)
        return both

    def intersection(self, other: Any) -> Any:
        others = list(other)
        return _of_distinct([item for item in self._items if item in others])

    def difference(self, other: Any) -> Any:
        others = list(other)
        return _of_distinct([item for item in self._items if item not in others])

    def symmetric_difference(self, other: Any) -> Any:
        return self.union(other).difference(self.intersection(other))

    def issubset(self, other: Any) -> bool:
        return not self.difference(other)

    def issuperset(self, other: Any) -> bool:
        return all(item in self._items for item in other)

    def isdisjoint(self, other: Any) -> bool:
        return not self.intersection(other)

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def __isub__(self, other: Any) -> Any:
        self.difference_update(other)
        return self

    def __iand__(self, other: Any) -> Any:
        self._items[:] = self.intersection(other)
        return self

    def __ixor__(self, other: Any) -> Any:
        self._items[:] = self.symmetric_difference(other)
        return self

    def __or__(self, other: Any) -> Any:
        return self.union(other)

    def __sub__(self, other: Any) -> Any:
        return self.difference(other)

    def __and__(self, other: Any) -> Any:
        return self.intersection(other)

    def __xor__(self, other: Any) -> Any:
        return self.symmetric_difference(other)

    __le__, __ge__ = issubset, issuperset


def _of_distinct(items: Any) -> Any:
    made = Set()
    made._items = items
    return made
