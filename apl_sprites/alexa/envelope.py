"""A request as the ASK SDK's model, for its dispatcher and for users' own handlers."""

import json
from typing import Any

from ask_sdk_core.exceptions import SerializationException
from ask_sdk_core.serialize import DefaultSerializer
from ask_sdk_model.context import Context
from ask_sdk_model.request import Request
from ask_sdk_model.request_envelope import RequestEnvelope
from ask_sdk_model.session import Session

from apl_sprites.alexa.turn import Turn, find


class UnknownRequest(Request):
    """A request that the SDK cannot read. Handlers still see its type and locale."""

    def __init__(self, turn: Turn) -> None:
        super().__init__(object_type=turn.type, locale=turn.locale)


class Envelope(RequestEnvelope):
    """A part that the SDK cannot read is left out, so that it does not take the rest with it.

    The game's own handlers read the turn, and with `whole` false the costly parts are not read at all.
    """

    def __init__(self, turn: Turn, whole: bool) -> None:
        super().__init__(version="1.0", session=_read(turn.session or None, Session), request=UnknownRequest(turn))
        self.turn = turn
        if whole:
            self.request = _read(turn.request, Request) or self.request
            self.context = Context()
            for name, key in Context.attribute_map.items():
                if part := find(dict, turn.context, key):
                    setattr(self.context, name, _read(part, Context.deserialized_types[name]))


def _read(part: object, kind: Any) -> Any:
    try:
        return DefaultSerializer().deserialize(json.dumps(part), kind)
    except (SerializationException, RecursionError):
        return None
