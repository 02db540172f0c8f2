"""A three-way merge of JSON, so that packaging again brings the game's changes and keeps the user's."""

from typing import Any

ABSENT = sentinel("ABSENT")
BY_NAME = ("intents", "types")
AS_SETS = ("samples", "values")


def merge(base: Any, ours: Any, theirs: Any, clashes: list[str], path: tuple[str, ...] = ()) -> Any:
    """`base` is what was generated last time. Where both sides changed it, theirs wins and `clashes` gets the path."""
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    if isinstance(ours, dict) and isinstance(theirs, dict):
        base = base if isinstance(base, dict) else {}
        merged = {
            key: merge(base.get(key, ABSENT), ours.get(key, ABSENT), theirs.get(key, ABSENT), clashes, (*path, key))
            for key in theirs | ours
        }
        return {key: value for key, value in merged.items() if value is not ABSENT}
    if path and isinstance(ours, list) and isinstance(theirs, list):
        base = base if isinstance(base, list) else []
        if path[-1] in AS_SETS:
            kept = [item for item in theirs if item in ours or item not in base]
            return kept + [item for item in ours if item not in base and item not in theirs]
        if path[-1] in BY_NAME and all(isinstance(item, dict) and "name" in item for item in theirs):
            base, ours, theirs = ({str(item["name"]): item for item in side} for side in (base, ours, theirs))
            return list(merge(base, ours, theirs, clashes, path).values())
    clashes.append(".".join(path))
    return theirs
