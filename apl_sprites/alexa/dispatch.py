"""The ASK SDK's dispatcher, for a game whose server.py adds handlers of its own."""

import copy
import json
from collections.abc import Callable, Sequence
from typing import Any, cast

from ask_sdk_core.dispatch_components.request_components import AbstractRequestHandler
from ask_sdk_core.exceptions import SerializationException
from ask_sdk_core.handler_input import HandlerInput
from ask_sdk_core.serialize import DefaultSerializer
from ask_sdk_core.skill_builder import CustomSkillBuilder
from ask_sdk_model.context import Context
from ask_sdk_model.interfaces.system.system_state import SystemState
from ask_sdk_model.request import Request
from ask_sdk_model.request_envelope import RequestEnvelope
from ask_sdk_model.response import Response
from ask_sdk_model.response_envelope import ResponseEnvelope
from ask_sdk_model.services.api_client import ApiClient
from ask_sdk_model.session import Session
lazy from ask_sdk_core.api_client import DefaultApiClient

from apl_sprites.alexa import services
from apl_sprites.alexa.turn import Rule, Turn, find


def dispatcher(
    before: Sequence[Rule], add_handlers: Callable[[CustomSkillBuilder], object], after: Sequence[Rule]
) -> Callable[[Turn, Any], ResponseEnvelope]:
    builder = CustomSkillBuilder(api_client=AlexaApis())
    for rule in before:
        builder.add_request_handler(RuleHandler(rule))
    add_handlers(builder)
    for rule in after:
        builder.add_request_handler(RuleHandler(rule))
    skill = builder.create()
    return lambda turn, context: skill.invoke(Envelope(turn, after), context)


class AlexaApis(ApiClient):
    """The SDK's own client, which is slow to import, or else what stands in for it."""

    def invoke(self, request: Any) -> Any:
        return (services.api_client.get() or DefaultApiClient()).invoke(request)


class RuleHandler(AbstractRequestHandler):
    def __init__(self, rule: Rule) -> None:
        self._rule = rule

    def can_handle(self, handler_input: HandlerInput) -> bool:
        return self._rule.applies(cast(Envelope, handler_input.request_envelope).turn)

    def handle(self, handler_input: HandlerInput) -> Response:
        return self._rule.answer(cast(Envelope, handler_input.request_envelope).turn)


class UnknownRequest(Request):
    """A request that the SDK cannot read. Handlers still see its type and locale."""

    def __init__(self, turn: Turn) -> None:
        super().__init__(object_type=turn.type, locale=turn.locale)


class Envelope(RequestEnvelope):
    """A request as the SDK's model. A part that the SDK cannot read is left out, and does not take the rest with it."""

    def __init__(self, turn: Turn, rules: Sequence[Rule]) -> None:
        is_misrouted = turn.intent and turn.intent != find(str, turn.request, "intent", "name")
        meant = {"intent": {"name": turn.intent, "confirmationStatus": "NONE"}} if is_misrouted else {}
        context, request = Context(), _read(turn.request | meant, Request) or UnknownRequest(turn)
        for name, key in Context.attribute_map.items():
            if part := find(dict, turn.context, key):
                setattr(context, name, _read(part, Context.deserialized_types[name]))
        context.system = context.system or SystemState()  # The SDK reads its token for every request.
        super().__init__(version="1.0", session=_read(turn.session or None, Session), context=context, request=request)
        self.turn, self.skill, self._rules = turn, turn.skill, rules
        self.token = turn.token
        """That of the game's document: the one on the screen, or the one that this response draws."""

    def launch(self, preamble: str) -> Response:
        """The game's own answer, had this request been a launch."""
        turn = copy.copy(self.turn)
        turn.type, turn.intent, turn.preamble = "LaunchRequest", "", preamble
        return next(rule for rule in self._rules if rule.applies(turn)).answer(turn)


def _read(part: object, kind: Any) -> Any:
    try:
        return DefaultSerializer().deserialize(json.dumps(part), kind)
    except SerializationException, RecursionError:
        return None
