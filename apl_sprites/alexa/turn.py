"""One request, read from its raw JSON.

The SDK's model will not do: it raises on any word that it does not know.
"""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from ask_sdk_model.response import Response

from apl_sprites.alexa.launches import Launches
from apl_sprites.alexa.player import Player
from apl_sprites.alexa.program import Value, as_heard
from apl_sprites.alexa.reports import read_fields
from apl_sprites.alexa.speech import plain
from apl_sprites.bundle import GAME, Skill
from apl_sprites.bundle.messages import Dialogue, Screen, Snapshot, unpack
from apl_sprites.bundle.shapes import Json
from apl_sprites.bundle.text import to_device
from apl_sprites.bundle.values import Misfit
from apl_sprites.bundle.wire import deserialize

APL = "Alexa.Presentation.APL"
MAX_COMPONENTS_SEARCHED = 64
MAX_HEARD_LENGTH = 200

OnError = Callable[["Turn", Exception], None]
"""Gets the errors that the game's author must mend. The request is still answered if it returns."""


class Rule(NamedTuple):
    applies: Callable[[Turn], bool]
    answer: Callable[[Turn], Response]


def find[T](kind: type[T], tree: object, *path: str) -> T:
    """The value at a path, or an empty one of its kind if something else is there."""
    for key in path:
        tree = tree.get(key) if isinstance(tree, dict) else None
    return tree if isinstance(tree, kind) else kind()


def resolutions(slot: object) -> list[str]:
    """The values of its type that Alexa took a slot's words for."""
    return [
        find(str, match, "value", "name")
        for authority in find(list, slot, "resolutions", "resolutionsPerAuthority")
        for match in find(list, authority, "values")
    ]


def version_of(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"[0-9]{1,6}", text)[:2]))


class Turn:
    def __init__(self, event: object, skill: Skill, launches: Launches) -> None:
        self.skill, self.began = skill, time.monotonic()
        self.preamble = ""
        """What a handler in server.py says before the welcome."""
        self.request: Json = find(dict, event, "request")
        self.session: Json = find(dict, event, "session")
        self.context: Json = find(dict, event, "context")
        self.type = find(str, self.request, "type")
        self.intent = find(str, self.request, "intent", "name") if self.type == "IntentRequest" else ""
        self.skill_id = self._identity("application", "applicationId")
        self.user = self._identity("user", "userId")
        asked, locales = find(str, self.request, "locale"), skill["locales"]
        self.locale = max(locales, key=lambda locale: (locale == asked, locale[:2] == asked[:2]))
        interfaces = find(dict, self.context, "System", "device", "supportedInterfaces")
        self.has_screen = APL in interfaces
        self.runtime = version_of(find(str, interfaces, APL, "runtime", "maxVersion"))
        token = find(str, self.context, APL, "token")
        self.token = token if self.has_screen and launches.is_ours(token) else None
        """The token of the document on the screen, if this build drew it."""
        self.is_answer = False
        """Whether the player has said what the open question expects."""
        self.is_ours = False
        """Whether the game has answered the intent, and not a handler in server.py."""

    @cached_property
    def screen(self) -> Screen | None:
        """From the game's entity. That is on the top component, which Alexa may have wrapped."""
        components = find(list, self.context, APL, "componentsVisibleOnScreen")[:MAX_COMPONENTS_SEARCHED]
        for component in components if self.token else ():
            for entity in find(list, component, "entities"):
                if find(str, entity, "id") == GAME:
                    with suppress(Misfit):
                        return unpack(deserialize(find(str, entity, "value")), Screen)
            components += find(list, component, "children")[: MAX_COMPONENTS_SEARCHED - len(components)]
        return None

    @property
    def dialogue(self) -> Dialogue | None:
        """None unless a game that speaks is on the screen."""
        with suppress(Misfit):
            return self.screen and unpack(self.screen.dialogue, Dialogue)
        return None

    @property
    def snapshot(self) -> Snapshot | None:
        """The saved fields on the screen."""
        with suppress(Misfit):
            return self.screen and unpack(self.screen.snapshot, Snapshot)
        return None

    @property
    def player(self) -> Player:
        saved, snapshot = self.skill["saved"], self.snapshot
        unsaved = {name: shape for name, shape in self.skill["exposed"].items() if name not in saved}
        fields, _ = read_fields(self.screen.exposed if self.screen else [], unsaved)
        return Player(self.user, self.locale, fields | read_fields(snapshot.values if snapshot else [], saved)[0])

    def value(self, source: Value) -> int | str | None:
        """A slot's held value, or None if it was not heard or not recognised."""
        if "slot" not in source:
            return source["fixed"]
        slot = find(dict, self.request, "intent", "slots", source["slot"])
        said = find(str, slot, "value")
        if source.get("is_text"):
            return to_device(plain(said)[:MAX_HEARD_LENGTH]) or None
        if "words" not in source:
            return int(said) if re.fullmatch(r"-?[0-9]{1,15}", said) else None
        known = source["words"]
        return next((known[word] for word in map(as_heard, [said, *resolutions(slot)]) if word in known), None)

    def redact(self, text: str) -> str:
        """The text without this request's tokens and ids, for a log."""
        pending: list[Any] = [self.session, self.context]
        while pending:
            for key, value in pending.pop().items():
                if isinstance(value, dict):
                    pending.append(value)
                elif isinstance(value, str) and value and key.endswith(("Token", "Id")):
                    text = text.replace(value, f"<{key}>")
        return text

    def _identity(self, *path: str) -> str:
        return find(str, self.context, "System", *path) or find(str, self.session, *path)
