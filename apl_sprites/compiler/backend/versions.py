"""The oldest APL that can run a document. The engine would run newer features unasked, so it cannot tell us.

Each version here is that of the first release of Amazon's apl-core-library to have the feature.
"""

import re
from collections.abc import Iterator
from typing import Any

OLDEST = "1.7"
"""It has array literals and `layoutDirection`. Ticks, named sequencers, touch handlers and `event.source.bind` (1.4),
clipping and a layout's `bind` (1.6), and the functions that are not named below are all older."""

BY_KEY = {
    "entities": "2023.2",  # They are as old as APL, but did not follow their bindings.
    "onChildrenChanged": "2023.3",
    "onChange": "2024.1",
    "handleVisibilityChange": "2024.1",
    "onLayout": "2024.2",
    "onTextLayout": "2024.2",
    "pointerEvents": "2024.2",
}
BY_NAME = {
    "String.charAt": "2023.3",
    "Map.keys": "2024.1",
    **{f"String.{name}": "2024.3" for name in ("includes", "indexOf", "lastIndexOf", "replace", "replaceAll", "trim")},
}
_CALL = re.compile(r"\b((?:String|Map)\.\w+)\(")
_TEXT = re.compile(r"'[^']*'")


def _needs(document: Any) -> Iterator[str]:
    parts = [document]
    for part in parts:
        if isinstance(part, str):
            yield from ["2023.2"] * ("eval('#{" in part)
            if "${" in part and ("String." in part or "Map." in part):
                yield from (BY_NAME.get(name, OLDEST) for name in _CALL.findall(_TEXT.sub("", part)))
        elif isinstance(part, dict):
            yield from map(BY_KEY.__getitem__, BY_KEY.keys() & part)
            if "data" in part and part.get("type") == "Sequential":
                yield "2023.3"
            parts += part.values()
        elif isinstance(part, list):
            parts += part


def lowest_version(document: Any) -> str:
    return max({OLDEST, *_needs(document)}, key=lambda version: tuple(map(int, version.split("."))))
