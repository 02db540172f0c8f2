"""How the skill knows its own documents again, with no state of its own.

A launch's stamp comes back with each report. From the top, its bits are the time of the launch, a digest of the saved
fields' order and shapes, and a flag for a launch that must not save. So later launches have larger stamps.

A launch's token holds a digest of all that the document and the skill must agree on, then the stamp.
"""

import json
import re
import time
import zlib

from apl_sprites.bundle import EVENT, Skill

EPOCH = 1_735_689_600  # the start of 2025
MOMENTS_A_SECOND = 100
LAYOUT_BITS = 14  # which leaves 38 bits of a double, or 87 years, for the time
CLOCK_SLACK_SECONDS = 3_600


def _digest(value: object) -> int:
    return zlib.crc32(json.dumps(value).encode())


def _moment(stamp: int) -> int:
    return stamp >> LAYOUT_BITS + 1


def _now() -> int:
    return int((time.time() - EPOCH) * MOMENTS_A_SECOND)


class Launches:
    def __init__(self, skill: Skill) -> None:
        self._layout = _digest(skill["saved"]) % (1 << LAYOUT_BITS)
        commands = [(each["number"], each["name"], each["owner"], each["slots"]) for each in skill["commands"]]
        calls = [(call["function"], call["arguments"], call["result"]) for call in skill["calls"]]
        self._prefix = f"{EVENT}:{_digest([commands, calls, skill['saved'], skill['exposed']]):08x}:"
        self._last = 0

    def stamp(self, after: int, may_save: bool) -> int:
        """A stamp that is larger than `after`, even if this clock is behind the one that made it."""
        moment = self._last = max(_now(), self._last + 1)
        return (max(moment, _moment(after) + 1) << LAYOUT_BITS | self._layout) << 1 | may_save

    def token(self, stamp: int) -> str:
        return f"{self._prefix}{stamp}"

    def is_ours(self, token: str) -> bool:
        return re.fullmatch(self._prefix + "[0-9]{1,16}", token) is not None

    def is_of_another_build(self, token: str) -> bool:
        return token.startswith(f"{EVENT}:") and not token.startswith(self._prefix)

    def recognises(self, stamp: int) -> bool:
        """Does it come from a build with the same saved fields? One from the future would block all later saves."""
        timely = 0 < _moment(stamp) <= _now() + CLOCK_SLACK_SECONDS * MOMENTS_A_SECOND
        return timely and (stamp >> 1) % (1 << LAYOUT_BITS) == self._layout

    def may_save(self, stamp: int) -> bool:
        return self.recognises(stamp) and stamp % 2 == 1
