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
from apl_sprites.alexa.launches import Launches
from apl_sprites.alexa.persistence import Loaded, Persistence
from apl_sprites.alexa.program import HOST, Program, Route
from apl_sprites.alexa.reports import read_report
from apl_sprites.alexa.turn import OnError, Turn, find, version_of
from apl_sprites.bundle import GAME, HELP_EVENT, IDLE_SECONDS, NUDGE, PAUSE, RESTART, RESUME, append, datasources, wire
from apl_sprites.bundle.messages import (
    REQUESTS,
    UNTOLD,
    Call,
    Confirm,
    Load,
    Reply,
    Report,
    Say,
    Snapshot,
    Suspend,
    pack,
    unpack,
)
from apl_sprites.bundle.shapes import Json, TooLong
from apl_sprites.bundle.values import Misfit, to_python
from apl_sprites.limits import RESPONSE_BYTES

PAUSE_INTENT, RESUME_INTENT = "AMAZON.PauseIntent", "AMAZON.ResumeIntent"
CONTROLS = {PAUSE_INTENT: PAUSE, RESUME_INTENT: RESUME, "AMAZON.StartOverIntent": RESTART}
EMBEDDED_ART_VERSION = "2024.3"
MAX_SPEECH_LENGTH = 8_000
LINE_BYTES = 3_000
"""Room for speech beside a document or a server's answers. It is cut to this."""
WRAPPING_BYTES = 1_000
"""Room for the envelope, tokens and a command."""
SPOKEN_BYTES_A_SECOND, LISTENING_SECONDS = 12, 8
WARNING_TRY, WARNING_PERIOD = 3, 30
"""Alexa tells the player when this many tries in a row have failed to save, and again after so many more."""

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
        persistence: Persistence,
        url: Callable[[str], str],
        seed: Callable[[], int],
        user_code: ModuleType | None,
        on_error: OnError,
    ) -> None:
        self._program, self._skill, self._launches, self._persistence = program, program["skill"], launches, persistence
        self._seed, self._user_code, self._on_error = seed, user_code, on_error
        self._document = dict(program["document"])
        is_hosted = HOST in self._document["mainTemplate"]["parameters"]
        self._urls = {} if is_hosted else {key: url(name) for key, name in program["assets"].items()}
        self._host = {HOST: {"url": url("")}} if is_hosted else {}
        if imports := self._document.get("import"):
            self._document["import"] = [package | {"source": url(package["source"])} for package in imports]
        self._needs = version_of(self._document["version"])
        if any(address.startswith("data:") for address in self._urls.values()):
            self._needs = max(self._needs, version_of(EMBEDDED_ART_VERSION))

    def launch(self, turn: Turn) -> Response:
        if refusal := self._refusal(turn):
            return refusal
        self._persistence.keep_screen(turn)
        return self._play(turn, self._persistence.load(turn), speech=self._line(turn, "welcome"))

    def leave(self, turn: Turn) -> Response:
        return Response(output_speech=_speech(self._line(turn, "goodbye")), should_end_session=True)

    def close(self, turn: Turn, response: Response) -> None:
        """Whatever ends the session saves what is on the screen, and takes the document off it."""
        is_kept = self._persistence.keep_screen(turn)
        if response.should_end_session and turn.type != "SessionEndedRequest":
            if not is_kept:
                response.output_speech = _speech(self._line(turn, "not_saved"))
            if turn.token:
                response.directives = [*(response.directives or ()), _execute(turn.token, {"type": "Finish"})]

    def trouble(self, turn: Turn) -> Response:
        return Response(output_speech=_speech(self._line(turn, "trouble")))

    def intent(self, turn: Turn) -> Response:
        if refusal := self._refusal(turn):
            return refusal
        launch = None if turn.token else self._persistence.load(turn)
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
        seconds = len(self._line(turn, "help").encode()) // SPOKEN_BYTES_A_SECOND + LISTENING_SECONDS
        suspend: Queue = GAME, [pack(Suspend(seconds))]
        if launch:
            return self.help(turn, launch, suspend)
        # Commands wait until speech has ended. So the game is stopped in silence, and asks for the words itself.
        ask = {"type": "SendEvent", "arguments": [HELP_EVENT], "sequencer": "help"}
        return Response(directives=[_execute(turn.token, _queue(suspend), ask)])

    def help(self, turn: Turn, launch: Loaded | None = None, *queues: Queue) -> Response:
        response = self._play(turn, launch, *queues, speech=self._line(turn, "help"))
        response.reprompt, response.should_end_session = Reprompt(_speech(self._line(turn, "prompt"))), False
        return response

    def report(self, turn: Turn) -> Response:
        token = find(str, turn.request, "token")
        outdated = self._launches.is_of_another_build(token)
        try:
            report = read_report(turn.request["arguments"])
            entries, warnings = self._save(turn, report) if report.snapshot else ([], [])
        except Misfit as misfit:
            log.warning("A report was ignored: %s.", misfit)
            report, entries, warnings = Report(0, [], 0), [], []
        if report.idle >= IDLE_SECONDS:
            return Response(should_end_session=True)
        if outdated and not turn.token:
            # A new build was deployed during play. Drawing it stops the player going on with no saves or calls.
            return self._refusal(turn) or self._play(turn, self._persistence.load(turn))
        if not self._launches.is_ours(token):
            return Response()
        if 0 < report.fault <= len(faults := self._program["faults"]):
            log.error("The game met a fault on a device: %s", faults[report.fault - 1])
        sayings = warnings + self._serve(turn, report, entries)
        directives = [_execute(token, _queue((GAME, entries)))] if entries else None
        room = RESPONSE_BYTES - WRAPPING_BYTES - wire.size(wire.literal(entries))
        return Response(output_speech=_speech(" ".join(sayings), room), directives=directives)

    def _save(self, turn: Turn, report: Report) -> tuple[list[list[object]], list[str]]:
        """Entries for the device, and what the player must be told."""
        snapshot = unpack(wire.deserialize(report.snapshot), Snapshot)
        if self._persistence.keep(turn, snapshot):
            return [pack(Confirm(snapshot.version))], [self._line(turn, "not_loaded")] * (report.confirmed == UNTOLD)
        return [], [self._line(turn, "not_saved")] * (report.tries % WARNING_PERIOD == WARNING_TRY)

    def _serve(self, turn: Turn, report: Report, entries: list[list[object]]) -> list[str]:
        """Add the answers to a report's requests to the entries, and return what the game wants said."""
        sayings = []
        for held in report.requests:
            try:
                match unpack(held, *REQUESTS):
                    case Say(text):
                        sayings.append(to_python(text, {"kind": "str"}))
                    case Call() as call:
                        entries += self._call(turn, call, entries)
                    case Load() as load if not entries and (part := self._persistence.part(turn, load)):
                        entries.append(pack(part))
            except Misfit as misfit:
                log.warning("A request from the game was ignored: %s.", misfit)
        return sayings

    def _call(self, turn: Turn, call: Call, earlier: list[list[object]]) -> list[list[object]]:
        """The reply, unless server.py fails."""
        if not 0 <= call.function < len(self._skill["calls"]):
            raise Misfit("expected a call that the game makes")
        declared = self._skill["calls"][call.function]
        arguments = to_python(call.arguments, {"kind": "tuple", "items": declared["arguments"]})
        try:
            reply = pack(Reply(call.ticket, server.answer(self._user_code, declared, arguments, turn.player)))
            size, room = wire.size(wire.literal([*earlier, reply])), RESPONSE_BYTES - WRAPPING_BYTES - LINE_BYTES
            if size > room:
                raise server.WrongResult(declared, TooLong(f"expected at most {room} bytes of answers, not {size}"))
        except Exception as error:
            self._on_error(turn, error)
            return []
        return [reply]

    def _play(self, turn: Turn, launch: Loaded | None, *queues: Queue, speech: str = "") -> Response:
        directives: list[Directive] = []
        token = self._launches.new_token() if launch else turn.token
        if launch:
            start = {"seed": self._seed(), "locale": self._skill["locales"].index(turn.locale), "origin": launch.origin}
            start |= {"parts": len(parts)} if (parts := launch.parts) else {"saved": launch.text}
            sources = datasources(self._program["tables"], self._urls, **start) | self._host
            directives.append(RenderDocumentDirective(token=token, document=self._document, datasources=sources))
            if launch.failed:
                speech = f"{self._line(turn, 'not_loaded')} {speech}".strip()
        directives += [_execute(token, _queue(queue)) for queue in queues]
        room = LINE_BYTES if launch else RESPONSE_BYTES - WRAPPING_BYTES
        return Response(output_speech=_speech(speech, room), directives=directives)

    def _answer(self, turn: Turn, question: int, launch: Loaded | None) -> str:
        """With the game not on the screen, only its saved fields are known. Nor is a field that is None."""
        shapes = self._skill["saved"]
        fields = {name: to_python(held, shapes[name]) for name, held in launch.held.items()} if launch else {}
        fields |= turn.player.fields
        spoken = {name: _spoken(value, turn.locale) for name, value in fields.items() if value is not None}
        with suppress(LookupError, TypeError, ValueError, OverflowError):
            return self._skill["questions"][question]["answer"][turn.locale].format_map(spoken)
        return self._line(turn, "unknown")

    def _refusal(self, turn: Turn) -> Response | None:
        too_old = turn.runtime and turn.runtime < self._needs
        if turn.has_screen and not too_old:
            return None
        found, needed = (".".join(map(str, version)) or "none" for version in (turn.runtime, self._needs))
        log.warning("A device was refused: its APL version is %s, and the game needs %s.", found, needed)
        speech = self._line(turn, "too_old" if too_old else "no_screen")
        return Response(output_speech=_speech(speech), should_end_session=True)

    def _line(self, turn: Turn, name: str) -> str:
        voice = self._program["voices"][turn.locale]
        in_scene = voice["scenes"].get(turn.screen.scene, {}) if turn.screen else {}
        return in_scene.get(name, voice["lines"][name])


def _commands(turn: Turn, route: Route) -> Queue:
    entries = route["entries"]
    return entries[0]["owner"], [[entry["number"], *map(turn.value, entry["values"])] for entry in entries]


def _queue(queue: Queue) -> Json:
    """A directive has only one of these: with two, the next directive could cancel the second."""
    owner, entries = queue
    return append(owner, f"${{{wire.literal(entries)}}}")


def _execute(token: str | None, *commands: Any) -> Directive:
    return ExecuteCommandsDirective(token=token, commands=list(commands))


def _speech(text: str, room: int = LINE_BYTES) -> PlainTextOutputSpeech | None:
    """Plain text, never SSML, so nothing in it is markup. It is cut to `room` bytes."""
    text = text[:MAX_SPEECH_LENGTH]
    while (size := wire.size(text)) > room and text:
        text = text[: len(text) * room // size]
    return PlainTextOutputSpeech(text=text) if text.strip() else None


def _spoken(value: object, locale: str) -> object:
    """Nobody wants to hear "three point zero", or every language at once."""
    if isinstance(value, dict):
        return value.get(locale, value)
    return int(value) if isinstance(value, float) and value.is_integer() else value
