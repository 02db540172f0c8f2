"""A local stand-in for the Alexa service: real request envelopes, through the real handler."""

import html
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NoReturn, Protocol
from uuid import uuid4

from apl_sprites.alexa.answers import ReservedChoice
from apl_sprites.alexa.handler import MAX_SEED, fresh_seed
from apl_sprites.alexa.migration import as_held, initial_values, migrate
from apl_sprites.alexa.persistence import SaveTooLarge
from apl_sprites.alexa.saves import MemoryStore, Save, Store
from apl_sprites.alexa.turn import APL, Turn, find
from apl_sprites.bundle import GAME, Asset, Bundle
from apl_sprites.bundle.messages import TAGS, Dialogue, Interrupt, Screen, unpack
from apl_sprites.bundle.shapes import Json
from apl_sprites.bundle.values import Misfit, normalized
from apl_sprites.bundle.wire import deserialize
from apl_sprites.deploy.local_services import API_ACCESS, Services
from apl_sprites.deploy.program import local_handler, model_of
from apl_sprites.deploy.server_code import ServerCode, server_file
from apl_sprites.errors import GameError, GameFault, did_you_mean
from apl_sprites.voice import Model, example_phrases
from apl_sprites.voice.hearing import Ear
from apl_sprites.voice.model import FALLBACK

__all__ = ["EXECUTE", "RENDER", "Conversation", "Reply", "held_saves", "server_file", "store_with"]

RENDER, EXECUTE = f"{APL}.RenderDocument", f"{APL}.ExecuteCommands"
SKILL_ID = "amzn1.ask.skill.local"
USER = "player"


@dataclass(frozen=True)
class Reply:
    """`directives` are those that a device would obey. `request` and `response` are the whole envelopes."""

    directives: list[Json]
    speech: str
    ended: bool
    request: Json
    response: Json

    @property
    def understood(self) -> bool:
        return find(str, self.request, "request", "intent", "name") != FALLBACK


class Endpoint(Protocol):
    """Where a conversation's requests go."""

    def model(self, locale: str) -> Model: ...

    def answer(self, envelope: Json) -> Json | None:
        """The response's envelope, or None if it will come later, through `Conversation.receive`."""


class LocalEndpoint:
    """The real handler with the game's server.py, in this process. With `seed=None` each launch has a fresh seed."""

    def __init__(
        self,
        bundle: Bundle,
        store: Store,
        url: Callable[[Asset], str],
        seed: int | None,
        services: Services | None = None,
    ) -> None:
        self._bundle, self.server = bundle, ServerCode(bundle, not services or services.own_handlers)
        seeds = fresh_seed if seed is None else lambda: (seed - 1) % MAX_SEED + 1
        self._handler = local_handler(bundle, self.server, store, url, seeds, _surface, services)

    def model(self, locale: str) -> Model:
        return model_of(self._bundle, self.server, locale)

    def answer(self, envelope: Json) -> Json:
        with self.server.running(GameFault):
            answer: Json = json.loads(json.dumps(self._handler(envelope)))
        return answer


class Conversation:
    """One player with one device.

    `context` gives the visual context of the document's top component. With `seed=None` each launch has a fresh
    seed, and with `apl_version=None` the device has no screen.
    """

    def __init__(
        self,
        bundle: Bundle,
        *,
        locale: str | None = None,
        seed: int | None = 1,
        url: Callable[[Asset], str] = Asset.data_url,
        store: Store | None = None,
        context: Callable[[], Json | None] = lambda: None,
        user: str = USER,
        apl_version: str | None = "2024.3",
        endpoint: Endpoint | None = None,
        services: Services | None = None,
    ) -> None:
        locales = bundle.skill["locales"]
        self.locale = locale or locales[0]
        if self.locale not in locales:
            raise GameError(None, f'the game has no locale "{locale}"', did_you_mean(locale, locales, "Its locales"))
        self.store = MemoryStore() if store is None else store
        self._skill, self._context, self._user, self._apl_version = bundle.skill, context, user, apl_version
        self._endpoint = endpoint or LocalEndpoint(bundle, self.store, url, seed, services)
        self._ear = Ear(self._endpoint.model(self.locale))
        self._session: Json | None = None
        self._token: str | None = None
        self.loading_ticks = 0
        """How many ticks the last document takes to get a save that comes in parts."""

    def launch(self) -> Reply:
        """Open the skill. A session that is under way ends without notice, and its screen is gone."""
        self._session = self._token = None
        return self._send({"type": "LaunchRequest"})

    def say(self, utterance: str, heard_as: str | None = None) -> Reply:
        """`heard_as` is a slot type that the game's questions use, for Alexa to take the words as by mistake."""
        if heard_as is None:
            intent = self._ear.hear(utterance, question.expect if (question := self.question()) else None)
        elif not (intent := self._ear.hear_as(utterance, heard_as)):
            remedy = did_you_mean(heard_as, self._ear.answer_types, "The game's questions use")
            raise GameError(None, f'Alexa cannot hear "{utterance}" as {heard_as}.', remedy)
        intent = intent or {"name": FALLBACK, "confirmationStatus": "NONE"}
        return self._send({"type": "IntentRequest", "intent": intent})

    def question(self) -> Dialogue | None:
        """The game's open question, as a request would tell of it now."""
        entities = find(list, self._context(), "entities") if self._token and self._skill.get("asking") else []
        for entity in (each for each in entities if each["id"] == GAME):
            dialogue = unpack(unpack(deserialize(entity["value"]), Screen).dialogue, Dialogue)
            return dialogue if dialogue.question else None
        return None

    def event(self, arguments: Sequence[object]) -> Reply:
        return self._send({"type": f"{APL}.UserEvent", "arguments": list(arguments), "token": self._token})

    def request(self, body: Json) -> Reply:
        """Send a request of any type."""
        return self._send(body)

    def end(self) -> Reply:
        return self._send({"type": "SessionEndedRequest", "reason": "USER_INITIATED"})

    def lapse(self) -> None:
        """The session ends after a silence, and the document stays on the screen."""
        token = self._token
        self._send({"type": "SessionEndedRequest", "reason": "EXCEEDED_MAX_REPROMPTS"})
        self._token = token

    def phrases(self) -> list[str]:
        return example_phrases(self._skill, self.locale)

    def _send(self, request: Json) -> Reply:
        envelope = self._envelope(request)
        answer = self._endpoint.answer(envelope)
        return Reply([], "", False, envelope, {}) if answer is None else self.receive(envelope, answer)

    def receive(self, envelope: Json, answer: Json) -> Reply:
        """Take the skill's answer to a request."""
        response, directives = answer["response"], []
        for directive in response.get("directives", ()):
            if directive["type"] == RENDER:
                self._token = directive.get("token")
                parts = find(int, directive, "datasources", "launch", "parts")
                self.loading_ticks = parts and parts + 1
            if directive["type"] != EXECUTE or directive.get("token") == self._token:
                directives.append(directive)
        self._session = envelope["session"] | {"new": False, "attributes": answer.get("sessionAttributes", {})}
        ended = bool(response.get("shouldEndSession")) or envelope["request"]["type"] == "SessionEndedRequest"
        if ended:
            self._session = self._token = None
        return Reply(directives, plain(response.get("outputSpeech", {})), ended, envelope, answer)

    def _envelope(self, request: Json) -> Json:
        who = {"application": {"applicationId": SKILL_ID}, "user": {"userId": self._user}}
        interfaces = {APL: {"runtime": {"maxVersion": self._apl_version}}} if self._apl_version else {}
        context: Json = {
            "System": who | API_ACCESS | {"device": {"deviceId": "local-device", "supportedInterfaces": interfaces}}
        }
        if self._token:
            visible = self._context()
            context[APL] = {"token": self._token, "componentsVisibleOnScreen": [_as_typed(visible)] if visible else []}
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        return {
            "version": "1.0",
            "session": self._session or who | {"new": True, "sessionId": f"session.{uuid4()}", "attributes": {}},
            "context": context,
            "request": request | {"requestId": f"request.{uuid4()}", "timestamp": now, "locale": self.locale},
        }


def store_with(bundle: Bundle, values: Mapping[str, object]) -> Store:
    """A store in which the player has saved these fields."""
    shapes, fields = bundle.skill["saved"], {}
    for name, value in values.items():
        if name not in shapes:
            raise GameError(None, f'The game saves no field "{name}".', did_you_mean(name, shapes, "Its saved fields"))
        try:
            fields[name] = normalized(value, shapes[name])
        except Misfit as misfit:
            raise GameError(None, f'The saved field "{name}" cannot be {value!r:.60}: {misfit}.') from None
    store = MemoryStore()
    store.write(USER, Save(fields, revision=1))
    return store


def held_saves(bundle: Bundle, store: Store) -> dict[str, Any]:
    """The saved fields that the player's next launch would get, as a device holds them. Empty until it saves."""
    save, shapes = store.read(USER) or Save({}), bundle.skill["saved"]
    unchanged = initial_values(shapes) if save.history["writers"] else {}
    return as_held(unchanged | migrate(save.fields, shapes), shapes)


def has_entry(directive: Json, message: type) -> bool:
    """Whether a directive brings the game one of these messages."""
    values = (find(str, command, "value") for command in directive.get("commands", ()))
    return any(re.match(rf"\$\{{\[(\[{TAGS[Interrupt]},0\],)?\[{TAGS[message]},", value) for value in values)


def _as_typed(component: Json) -> Json:
    """The SDK's model types an entity's value as a string, so nothing else is sure to reach a skill."""
    entities = [each | {"value": find(str, each, "value")} for each in component.get("entities", ())]
    return component | {"entities": entities} if entities else component


def _surface(turn: Turn, error: Exception) -> NoReturn:
    if isinstance(error, SaveTooLarge):
        raise GameFault(None, f"The field {error}.", "Keep fewer items in it, or shorter text.") from None
    if isinstance(error, ReservedChoice):
        raise GameFault(None, str(error), 'Choose another, such as "stay" for "stop" or "hint" for "help".') from None
    raise error


def plain(speech: Json) -> str:
    """The words of a response's speech, without markup."""
    return str(speech.get("text") or html.unescape(re.sub(r"<[^<>]*>", "", speech.get("ssml", ""))))
