"""What a game's server.py may know of who is playing."""

from dataclasses import dataclass
from typing import Any, cast

lazy from ask_sdk_core.handler_input import HandlerInput


@dataclass(frozen=True)
class Player:
    id: str
    """Amazon's id for this account and this skill."""
    locale: str
    fields: dict[str, Any]
    """The exposed and saved fields, and what answers name. It is empty if the game is not showing."""


def player_of(handler_input: HandlerInput) -> Player:
    """The player, for an ordinary ASK handler."""
    player: Player = cast(Any, handler_input.request_envelope).turn.player  # The envelope is `dispatch.Envelope`.
    return player
