"""The oldest APL that can run a document. The engine would run newer features unasked, so it cannot tell us."""

from collections.abc import Iterator
from typing import Any

VERSIONS = ("1.7", "2023.2", "2023.3", "2024.1")
"""1.7 has ticks, clipping and array literals, which every game needs."""
BY_KEY = {"entities": "2023.2", "onChange": "2024.1"}


def _needs(part: Any) -> Iterator[str]:
    if isinstance(part, dict):
        yield from (BY_KEY[key] for key in part if key in BY_KEY)
        if part.get("type") == "Sequential" and "data" in part:
            yield "2023.3"
    for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from _needs(inner)


def lowest_version(document: Any) -> str:
    return max([VERSIONS[0], *_needs(document)], key=VERSIONS.index)
