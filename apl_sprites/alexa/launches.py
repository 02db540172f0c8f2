"""How the skill recognises its own documents, with no state of its own.

A launch's token has a digest of all that the document and the skill must agree on. Its origin, which the device
sends back with each snapshot, has a digest of the saved fields alone, so other changes to a game do not void it.
"""

import os
import re

from apl_sprites.alexa.merging import Origin, digest
from apl_sprites.bundle import EVENT, Skill, messages


class Launches:
    def __init__(self, skill: Skill) -> None:
        self._names = list(skill["saved"])
        protocol = [list(messages.field_types(each)) for each in [messages.Report, messages.Snapshot, *messages.TAGS]]
        commands = [(each["number"], each["name"], each["owner"], each["slots"]) for each in skill["commands"]]
        calls = [(call["function"], call["arguments"], call["result"]) for call in skill["calls"]]
        self._layout = digest(skill["saved"])
        self._prefix = f"{EVENT}:{digest([protocol, commands, calls, skill['saved'], skill['exposed']])}:"

    def new_token(self) -> str:
        return self._prefix + new_id()

    def is_ours(self, token: str) -> bool:
        return re.fullmatch(self._prefix + "[0-9a-f]{16}", token) is not None

    def is_of_another_build(self, token: str) -> bool:
        return token.startswith(f"{EVENT}:") and not token.startswith(self._prefix)

    def write_origin(self, origin: Origin) -> str:
        return ".".join([self._layout, origin.launch, str(origin.revision), *origin.digests.values()])

    def read_origin(self, text: str) -> Origin | None:
        """None unless it comes from a build with the same saved fields."""
        if not re.fullmatch(rf"{self._layout}\.[0-9a-f]{{16}}\.[0-9]{{1,15}}(\.[0-9a-f]+){{{len(self._names)}}}", text):
            return None
        _, launch, revision, *digests = text.split(".")
        return Origin(launch, int(revision), dict(zip(self._names, digests, strict=True)))


def new_id() -> str:
    return os.urandom(8).hex()
