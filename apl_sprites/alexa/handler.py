"""The skill: the game's answers and the user's own handlers, in the order that they get a request."""

import logging
import os
import traceback
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any, cast

from ask_sdk_core.serialize import DefaultSerializer
from ask_sdk_model.response import Response
from ask_sdk_model.response_envelope import ResponseEnvelope

from apl_sprites.alexa.answers import Answers
from apl_sprites.alexa.launches import Launches
from apl_sprites.alexa.persistence import Persistence
from apl_sprites.alexa.program import Program
from apl_sprites.alexa.saves import Store
from apl_sprites.alexa.server import ADD_HANDLERS
from apl_sprites.alexa.turn import APL, OnError, Rule, Turn, find
from apl_sprites.bundle import EVENT, HELP_EVENT
from apl_sprites.bundle.shapes import Json
lazy from apl_sprites.alexa.dispatch import dispatcher

LEAVING = ("AMAZON.StopIntent", "AMAZON.CancelIntent", "AMAZON.NavigateHomeIntent")
MAX_SEED = 2_147_483_646

log = logging.getLogger(__name__)


class WrongSkill(Exception):
    """The request was meant for another skill."""


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(8)) % MAX_SEED + 1


def log_error(turn: Turn, error: Exception) -> None:
    log.error("%s", turn.redact("".join(traceback.format_exception(error))))


class Handler:
    """Call it as Lambda does. `url` gives a hosted file's address, and `on_error` gets what the user's code raises."""

    def __init__(
        self,
        program: Program,
        url: Callable[[str], str],
        *,
        skill_id: str | None = None,
        store: Store | None = None,
        server: ModuleType | None = None,
        seed: Callable[[], int] = fresh_seed,
        on_error: OnError = log_error,
    ) -> None:
        self._skill, self._skill_id, self._on_error = program["skill"], skill_id, on_error
        self._launches = Launches(self._skill)
        persistence = Persistence(self._skill, self._launches, store, on_error)
        self._answers = answers = Answers(program, self._launches, persistence, url, seed, server, on_error)

        # The first rule that applies wins. No handler of the user's can keep a player in, or swallow a save.
        before = [
            Rule(lambda turn: turn.intent in LEAVING, answers.leave),
            Rule(lambda turn: turn.is_answer, answers.take_answer),
            Rule(partial(_is_event, EVENT), answers.report),
            Rule(partial(_is_event, HELP_EVENT), answers.help),
        ]
        after = [
            Rule(lambda turn: turn.type == "LaunchRequest", answers.launch),
            Rule(lambda turn: turn.type == "IntentRequest", answers.intent),
            Rule(lambda turn: True, _note),
        ]
        self._dispatch = _first_of([*before, *after])
        if add_handlers := getattr(server, ADD_HANDLERS, None):
            self._dispatch = dispatcher(before, add_handlers, after)

    def __call__(self, event: object, context: Any = None) -> Json:
        turn = Turn(event, self._skill, self._launches)
        if self._skill_id is not None and turn.skill_id != self._skill_id:
            raise WrongSkill("The request is for another skill.")
        try:
            self._answers.classify(turn)
            reply = self._dispatch(turn, context)
        except Exception as error:
            self._on_error(turn, error)
            reply = ResponseEnvelope(version="1.0", response=self._after_error(turn))
        reply.response = reply.response or Response()
        if reply.response.should_end_session or turn.type == "SessionEndedRequest":
            self._answers.close(turn, reply.response)
        elif turn.intent and not turn.is_ours:
            self._answers.make_way(turn, reply.response)
        return cast(Json, DefaultSerializer().serialize(reply))

    def _after_error(self, turn: Turn) -> Response:
        """The user's interceptors run for every request, and may be what raised."""
        if turn.intent in LEAVING:
            return self._answers.leave(turn)
        return self._answers.trouble(turn) if turn.type in ("LaunchRequest", "IntentRequest") else Response()


def _first_of(rules: list[Rule]) -> Callable[[Turn, Any], ResponseEnvelope]:
    def dispatch(turn: Turn, context: Any) -> ResponseEnvelope:
        return ResponseEnvelope(version="1.0", response=next(rule for rule in rules if rule.applies(turn)).answer(turn))

    return dispatch


def _is_event(name: str, turn: Turn) -> bool:
    return turn.type == f"{APL}.UserEvent" and find(list, turn.request, "arguments")[:1] == [name]


def _note(turn: Turn) -> Response:
    """Any other request needs no answer, but the errors that it tells of belong in the log."""
    for error in [*find(list, turn.request, "errors")[:5], find(dict, turn.request, "error")]:
        if told := [text for key in ("type", "reason", "message") if (text := find(str, error, key))]:
            log.warning("Alexa reports an error: %.500r", turn.redact(": ".join(told)))
    return Response()
