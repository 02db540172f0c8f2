"""Merges one launch's snapshot into a save that other launches may have changed. No clock is involved.

A launch never learns what others write after it has started. So its changes merge if they touch other fields than
theirs, or only numbers that all have moved the same way. Otherwise its snapshot replaces the save whole.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from apl_sprites.alexa.saves import History, Save, WritingLaunch
from apl_sprites.bundle.messages import Trend

MAX_WRITERS = 16
"""Launches that a save remembers. A report from one that it has forgotten is treated as that launch's first."""


class Origin(NamedTuple):
    """A launch, and the save that it started from: its revision, and a digest of the value that each field got."""

    launch: str
    revision: int
    digests: dict[str, str]


class Update(NamedTuple):
    """A launch's snapshot, with its fields as a save holds them."""

    origin: Origin
    version: int
    fields: dict[str, Any]
    trends: Mapping[str, int]


def digest(value: object) -> str:
    return hashlib.blake2s(json.dumps(value).encode(), digest_size=6).hexdigest()


def merge(save: Save, update: Update) -> Save:
    """The next revision, or the save itself if the update is late or repeated."""
    origin, history, revision = update.origin, save.history, save.revision + 1
    writers = dict(history["writers"])
    last = writers.pop(origin.launch, None) or WritingLaunch(
        version=0, revision=origin.revision, digests=origin.digests, unseen={}, overruled=False
    )
    if update.version <= last["version"]:
        return save
    digests = {name: digest(value) for name, value in update.fields.items()}
    changed = {name: update.trends[name] or Trend.BOTH for name in digests if digests[name] != last["digests"][name]}
    unseen, backup = _unseen(history, last), save.backup
    shared = [name for name in changed if name in unseen]
    agrees = all(changed[name] == unseen[name] != Trend.BOTH and _is_number(save.fields.get(name)) for name in shared)

    if changed and (last["overruled"] or not agrees):
        changed = {name: Trend.BOTH for name in digests if name in changed or name in unseen}
        unseen, shared, backup = {}, [], save.fields
        for launch, other in writers.items():
            writers[launch] = other | {"overruled": other["overruled"] or other["revision"] > origin.revision}

    fields = save.fields | {name: update.fields[name] for name in changed}
    for name in shared:
        fields[name] = (max if changed[name] == Trend.RAISED else min)(fields[name], save.fields[name])
    writers[origin.launch] = WritingLaunch(
        version=update.version,
        revision=revision,
        digests=last["digests"] | digests,
        unseen=unseen,
        overruled=last["overruled"] and not changed,
    )
    history = History(
        raised=history["raised"] | {name: revision for name in changed if changed[name] & Trend.RAISED},
        lowered=history["lowered"] | {name: revision for name in changed if changed[name] & Trend.LOWERED},
        writers=dict(list(writers.items())[-MAX_WRITERS:]),
    )
    return Save(fields, revision, history, backup)


def _unseen(history: History, writer: WritingLaunch) -> dict[str, int]:
    """The trend of each field that other launches have changed, up to now."""
    unseen = dict(writer["unseen"])
    for trend, revisions in ((Trend.RAISED, history["raised"]), (Trend.LOWERED, history["lowered"])):
        for name, revision in revisions.items():
            if revision > writer["revision"]:
                unseen[name] = unseen.get(name, 0) | trend
    return unseen


def _is_number(value: object) -> bool:
    return type(value) in (int, float)
