"""A three-way merge of JSON, so that packaging again brings the game's changes and keeps the user's."""

from typing import Any

ABSENT = sentinel("ABSENT")
BY_NAME = ("intents", "types")
AS_SETS = ("samples", "values")


def merge(bases: list[Any], ours: Any, theirs: Any, clashes: list[str], path: tuple[str, ...] = ()) -> Any:
    """Merges what is generated now, `ours`, with the user's file, `theirs`, which began as one of `bases`.

    There are several bases after an interrupted update. Where both sides changed a value, theirs wins and `clashes`
    gets the path.
    """
    if theirs in (*bases, ours):
        return ours
    if all(base == ours for base in bases):
        return theirs
    if isinstance(ours, dict) and isinstance(theirs, dict):
        merged = {}
        for key in theirs | ours:
            parts = [base.get(key, ABSENT) if isinstance(base, dict) else ABSENT for base in bases]
            merged[key] = merge(parts, ours.get(key, ABSENT), theirs.get(key, ABSENT), clashes, (*path, key))
        return {key: value for key, value in merged.items() if value is not ABSENT}
    if path and isinstance(ours, list) and isinstance(theirs, list):
        bases = [base if isinstance(base, list) else [] for base in bases]
        if path[-1] in AS_SETS:
            kept = [item for item in theirs if item in ours or not any(item in base for base in bases)]
            return kept + [item for item in ours if item not in theirs and not all(item in base for base in bases)]
        if path[-1] in BY_NAME and all(isinstance(item, dict) and "name" in item for item in theirs):
            *bases, ours, theirs = ({str(item["name"]): item for item in side} for side in (*bases, ours, theirs))
            return list(merge(bases, ours, theirs, clashes, path).values())
    clashes.append(".".join(path))
    return theirs
