"""What the skill does for each request."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any

from ask_sdk_model.directive import Directive
from ask_sdk_model.interfaces.alexa.presentation.apl.execute_commands_directive import ExecuteCommandsDirective
from ask_sdk_model.interfaces.alexa.presentation.apl.render_document_directive import RenderDocumentDirective
from ask_sdk_model.response import Response
from ask_sdk_model.ui.plain_text_output_speech import PlainTextOutputSpeech
from ask_sdk_model.ui.reprompt import Reprompt

from apl_sprites.alexa import server
from apl_sprites.alexa.keeper import Keeper, Launch
from apl_sprites.alexa.launches import Launches
from apl_sprites.alexa.program import Program, Route
from apl_sprites.alexa.reports import Report, read_report, read_request
from apl_sprites.alexa.turn import OnError, Turn, find, version_of
from apl_sprites.bundle import GAME, IDLE_SECONDS, NUDGE, PAUSE, REPLY, RESTART, RESUME, append, datasources
from apl_sprites.bundle.values import Misfit, to_python

PAUSE_INTENT, RESUME_INTENT = "AMAZON.PauseIntent", "AMAZON.ResumeIntent"
CONTROLS = {PAUSE_INTENT: PAUSE, RESUME_INTENT: RESUME, "AMAZON.StartOverIntent": RESTART}
EMBEDDED_ART_VERSION = "2024.3"
MOST_SPEECH_LENGTH = 8_000

log = logging.getLogger(__name__)

Queue = tuple[str, Sequence[Sequence[object]]]
"""The id of a component, and the entries for its `cmd`."""

STILL_HERE: Queue = (GAME, [[NUDGE]])


class Answers:
    """`shouldEndSession` is left out wherever play goes on: that keeps the session and leaves the microphone shut."""

    def __init__(
        self,
        program: Program,
        launches: Launches,
        keeper: Keeper,
        url: Callable[[str], str],
        seed: Callable[[], int],
        user_code: ModuleType | None,
        on_error: OnError,
    ) -> None:
        self._program, self._skill, self._launches, self._keeper = program, program["skill"], launches, keeper
        self._seed, self._user_code, self._on_error = seed, user_code, on_error
        self._urls = {key: url(name) for key, name in program["assets"].items()}
        self._document = dict(program["document"])
        if imports := self._document.get("import"):
            self._document["import"] = [package | {"source": url(package["source"])} for package in imports]
        self._needs = version_of(self._document["version"])
        if any(address.startswith("data:") for address in self._urls.values()):
            self._needs = max(self._needs, version_of(EMBEDDED_ART_VERSION))

    def launch(self, turn: Turn) -> Response:
        return self._refusal(turn) or self._play(turn, self._keeper.launch(turn), speech=self._line(turn, "welcome"))

    def leave(self, turn: Turn) -> Response:
        return Response(output_speech=_speech(self._line(turn, "goodbye")), should_end_session=True)

    def trouble(self, turn: Turn) -> Response:
        return Response(output_speech=_speech(self._line(turn, "trouble")))

    def intent(self, turn: Turn) -> Response:
        if refusal := self._refusal(turn):
            return refusal
        launch = None if turn.token else self._keeper.launch(turn)
        routes = self._program["voices"][turn.locale]["routes"]
        route = routes.get(turn.intent)
        if route and "question" in route:
            return self._play(turn, launch, STILL_HERE, speech=self._answer(turn, route["question"], launch))
        if route:
            # A game that takes "resume" but leaves "pause" to the engine must still be able to go on.
            unpause = [(GAME, [[RESUME]])] if turn.intent == RESUME_INTENT and PAUSE_INTENT not in routes else []
            return self._play(turn, launch, *unpause, _commands(turn, route))
        if launch and CONTROLS.get(turn.intent) == RESTART:
            return self._play(turn, launch)
        if turn.intent in CONTROLS:
            return self._play(turn, launch, (GAME, [[CONTROLS[turn.intent]]]))
        if turn.intent != "AMAZON.HelpIntent":
            return self._play(turn, launch, STILL_HERE, speech=self._line(turn, "fallback"))
        response = self._play(turn, launch, STILL_HERE, speech=self._line(turn, "help"))
        response.reprompt, response.should_end_session = Reprompt(_speech(self._line(turn, "prompt"))), False
        return response

    def report(self, turn: Turn) -> Response:
        try:
            report = read_report(turn.request["arguments"])
            if recognised := self._launches.recognises(report.stamp):
                self._keeper.keep(turn, report.snapshot(self._skill))
        except Misfit as misfit:
            log.warning("An event was ignored: %s.", misfit)
            return Response()
        outdated = self._launches.is_of_another_build(find(str, turn.request, "token"))
        if not (recognised or outdated):
            return Response()
        if report.idle >= IDLE_SECONDS:
            return Response(should_end_session=True)
        if outdated:
            # A new build was deployed during play. Drawing it stops the player going on with no saves or calls.
            return Response() if turn.token else self._refusal(turn) or self._play(turn, self._keeper.launch(turn))
        return self._serve(turn, report)

    def _serve(self, turn: Turn, report: Report) -> Response:
        sayings, replies = [], []
        for held in report.requests:
            try:
                request = read_request(held, self._skill)
            except Misfit as misfit:
                log.warning("A request from the game was ignored: %s.", misfit)
                continue
            if isinstance(request, str):
                sayings.append(request)
                continue
            try:
                replies.append([REPLY, request.ticket, server.answer(self._user_code, request, turn.player)])
            except Exception as error:
                self._on_error(turn, error)
        directives = [_execute(self._launches.token(report.stamp), (GAME, replies))] if replies else None
        return Response(output_speech=_speech(" ".join(sayings)), directives=directives)

    def _play(self, turn: Turn, launch: Launch | None, *queues: Queue, speech: str = "") -> Response:
        directives: list[Directive] = []
        token = self._launches.token(launch.stamp) if launch else turn.token
        if launch:
            locale = self._skill["locales"].index(turn.locale)
            start = {"seed": self._seed(), "locale": locale, "stamp": launch.stamp, "saved": launch.held}
            sources = datasources(self._program["tables"], self._urls, **start)
            directives.append(RenderDocumentDirective(token=token, document=self._document, datasources=sources))
        directives += [_execute(token, queue) for queue in queues]
        return Response(output_speech=_speech(speech), directives=directives)

    def _answer(self, turn: Turn, question: int, launch: Launch | None) -> str:
        """With the game not on the screen, only its saved fields are known. Nor is a field that is None."""
        shapes = self._skill["saved"]
        fields = {name: to_python(held, shapes[name]) for name, held in launch.held.items()} if launch else {}
        spoken = {name: _spoken(value) for name, value in (fields | turn.player.fields).items() if value is not None}
        with suppress(LookupError, TypeError, ValueError, OverflowError):
            return self._skill["questions"][question]["answer"][turn.locale].format_map(spoken)
        return self._line(turn, "unknown")

    def _refusal(self, turn: Turn) -> Response | None:
        too_old = turn.runtime and turn.runtime < self._needs
        if turn.has_screen and not too_old:
            return None
        speech = self._line(turn, "too_old" if too_old else "no_screen")
        return Response(output_speech=_speech(speech), should_end_session=True)

    def _line(self, turn: Turn, name: str) -> str:
        voice = self._program["voices"][turn.locale]
        in_scene = {} if turn.scene is None else voice["scenes"].get(turn.scene, {})
        return in_scene.get(name, voice["lines"][name])


def _commands(turn: Turn, route: Route) -> Queue:
    entries = route["entries"]
    return entries[0]["owner"], [[entry["number"], *map(turn.value, entry["values"])] for entry in entries]


def _execute(token: str | None, queue: Queue) -> Directive:
    """Exactly one SetValue: with two, the next directive could cancel the second."""
    command: Any = append(*queue)
    return ExecuteCommandsDirective(token=token, commands=[command])


def _speech(text: str) -> PlainTextOutputSpeech | None:
    """Plain text, never SSML, so nothing in it is markup."""
    return PlainTextOutputSpeech(text=text[:MOST_SPEECH_LENGTH]) if text.strip() else None


def _spoken(value: object) -> object:
    """Nobody wants to hear "three point zero"."""
    return int(value) if isinstance(value, float) and value.is_integer() else value
