"""What the skill does for each request."""

import itertools
import logging
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any

from ask_sdk_model.directive import Directive
from ask_sdk_model.interfaces.alexa.presentation.apl.execute_commands_directive import ExecuteCommandsDirective
from ask_sdk_model.interfaces.alexa.presentation.apl.render_document_directive import RenderDocumentDirective
from ask_sdk_model.response import Response
from ask_sdk_model.ui.output_speech import OutputSpeech
from ask_sdk_model.ui.reprompt import Reprompt
lazy from ask_sdk_model.dialog.dynamic_entities_directive import DynamicEntitiesDirective
lazy from ask_sdk_model.er.dynamic.entity import Entity
lazy from ask_sdk_model.er.dynamic.entity_list_item import EntityListItem
lazy from ask_sdk_model.er.dynamic.entity_value_and_synonyms import EntityValueAndSynonyms
lazy from ask_sdk_model.er.dynamic.update_behavior import UpdateBehavior

from apl_sprites.alexa import server
from apl_sprites.alexa.launches import Launches
from apl_sprites.alexa.matching import Utterance, intent_of, reserved_among
from apl_sprites.alexa.persistence import Loaded, Persistence
from apl_sprites.alexa.program import HOST, RESERVED, SAID, Hearing, Program, Route, slot_value
from apl_sprites.alexa.reports import read_report
from apl_sprites.alexa.speech import MAX_SPEECH_LENGTH, Speaker, written
from apl_sprites.alexa.turn import OnError, Turn, find, version_of
from apl_sprites.bundle import GAME, HELP_EVENT, IDLE_SECONDS, NUDGE, PAUSE, RESTART, RESUME, append, datasources, wire
from apl_sprites.bundle.messages import (
    REQUESTS,
    UNTOLD,
    Call,
    Confirm,
    Heard,
    Interrupt,
    Line,
    Load,
    Reply,
    Report,
    Say,
    Snapshot,
    Spoken,
    Suspend,
    pack,
    unpack,
)
from apl_sprites.bundle.shapes import Json, TooLong
from apl_sprites.bundle.speech import CHOICE, choices_in, ms_a_character
from apl_sprites.bundle.text import from_device, to_device
from apl_sprites.bundle.values import Misfit, to_python
from apl_sprites.limits import RESPONSE_BYTES

PAUSE_INTENT, RESUME_INTENT = "AMAZON.PauseIntent", "AMAZON.ResumeIntent"
HELP_INTENT, REPEAT_INTENT = "AMAZON.HelpIntent", "AMAZON.RepeatIntent"
CONTROLS = {PAUSE_INTENT: PAUSE, RESUME_INTENT: RESUME, "AMAZON.StartOverIntent": RESTART}
EMBEDDED_ART_VERSION = "2024.3"
MAX_DYNAMIC_VALUES, DYNAMIC_BYTES = 100, 3_500
LINE_BYTES = 3_000
"""Room for speech beside a document or a server's answers. It is cut to this."""
MAX_LINE_LENGTH = 1_500
"""Characters in a line that the device queues."""
WRAPPING_BYTES = 1_000
"""Room for the envelope, tokens and a command."""
SPOKEN_BYTES_A_SECOND, LISTENING_SECONDS = 12, 8
OWN_QUESTION_MS = 20_000
WARNING_TRY, WARNING_PERIOD = 3, 30
"""Alexa tells the player when this many tries in a row have failed to save, and again after so many more."""

log = logging.getLogger(__name__)

Queue = tuple[str, Sequence[Sequence[object]]]
"""The id of a component, and the entries for its `cmd`."""

STILL_HERE: Queue = (GAME, [[NUDGE]])


class ReservedChoice(Exception):
    """A list that was made during play has a word for Stop or Help. Only its button can give that choice."""

    def __init__(self, word: str) -> None:
        super().__init__(f'a question cannot have the choice "{word}": Alexa keeps it for Stop or Help')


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
        self._speaker = Speaker(self._skill.get("markup", {}))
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
        launch = self._persistence.load(turn)
        return self._play(turn, launch, speech=f"{turn.preamble} {self._line(turn, 'welcome', launch)}".strip())

    def leave(self, turn: Turn) -> Response:
        return Response(output_speech=self._speech(self._line(turn, "goodbye")), should_end_session=True)

    def close(self, turn: Turn, response: Response) -> None:
        """Whatever ends the session saves what is on the screen, and takes the document off it."""
        is_kept = self._persistence.keep_screen(turn)
        if response.should_end_session and turn.type != "SessionEndedRequest":
            if not is_kept:
                response.output_speech = self._speech(self._line(turn, "not_saved"))
            # A purchase takes the screen itself, and Finish might close it.
            is_handed_on = any(
                getattr(each, "object_type", "").startswith("Connections.") for each in response.directives or ()
            )
            if turn.token and not is_handed_on:
                response.directives = [*(response.directives or ()), _execute(turn.token, {"type": "Finish"})]

    def make_way(self, turn: Turn, response: Response) -> None:
        """Tell a game that speaks of a response that is not ours, so that it waits, and then asks again."""
        directives = response.directives or []
        if turn.dialogue and all(isinstance(each, ExecuteCommandsDirective) for each in directives):
            speech = response.output_speech
            text = re.sub("<[^<>]*>", "", written(speech))
            busy = self._speaker.duration(text, turn.locale)[1] * bool(speech)
            busy += OWN_QUESTION_MS * (response.should_end_session is False)
            response.directives = [_execute(turn.token, _queue((GAME, [pack(Interrupt(busy))]))), *directives]

    def trouble(self, turn: Turn) -> Response:
        return Response(output_speech=self._speech(self._line(turn, "trouble")))

    def classify(self, turn: Turn) -> None:
        """Note whether an intent's words answer the open question. If not, give them to the intent that has them."""
        if not (said := self._utterance(turn)):
            return
        meant, question = said.intent_meant, turn.dialogue
        takes_any_words = question and question.expect != CHOICE
        is_servers = meant and not meant.startswith((SAID, "AMAZON."))
        is_control = meant in RESERVED or (takes_any_words and (is_servers or meant in (*CONTROLS, REPEAT_INTENT)))
        is_open = question and question.question and question.is_ready and not is_control
        turn.is_answer = bool(question and is_open and said.answer_to(question))
        if meant and not turn.is_answer:
            turn.intent = meant

    def take_answer(self, turn: Turn) -> Response:
        """It has no speech, so that the game gets the answer at once, and says what comes next."""
        said, question, turn.is_ours = self._utterance(turn), turn.dialogue, True
        assert said and question
        value, words = said.answer_to(question) or (None, said.words)
        message = Heard(question.question, value, to_device(words)) if question.is_ready else Interrupt()
        return Response(directives=[_execute(turn.token, _queue((GAME, [pack(message)])))])

    def _utterance(self, turn: Turn) -> Utterance | None:
        hearing = self._program["voices"][turn.locale]["hearing"]
        return Utterance(turn, hearing) if hearing and turn.intent and turn.intent not in RESERVED else None

    def intent(self, turn: Turn) -> Response:
        turn.is_ours = True
        if refusal := self._refusal(turn):
            return refusal
        launch = None if turn.token else self._persistence.load(turn)
        routes = self._program["voices"][turn.locale]["routes"]
        route, is_asking = routes.get(turn.intent), turn.dialogue and turn.dialogue.question
        if route and "question" in route:
            answer = self._filled(turn, self._skill["questions"][route["question"]]["answer"], launch)
            return self._reply(
                turn, launch, STILL_HERE, speech=self._line(turn, "unknown") if answer is None else answer
            )
        if route:
            # A game that takes "resume" but leaves "pause" to the engine must still be able to go on.
            unpause = [(GAME, [[RESUME]])] if turn.intent == RESUME_INTENT and PAUSE_INTENT not in routes else []
            return self._reply(turn, launch, *unpause, _commands(turn, route))
        if launch and CONTROLS.get(turn.intent) == RESTART:
            return self._reply(turn, launch)
        if turn.intent in CONTROLS:
            return self._reply(turn, launch, (GAME, [[CONTROLS[turn.intent]]]))
        if is_asking and turn.intent == HELP_INTENT:
            return self._reply(turn, None, speech=self._line(turn, "help").removesuffix(self._line(turn, "prompt")))
        if is_asking and self._utterance(turn):
            return self._reply(turn, None) if turn.intent == REPEAT_INTENT else self.take_answer(turn)
        if turn.intent != HELP_INTENT:
            return self._reply(turn, launch, STILL_HERE, speech=self._line(turn, "fallback", launch))
        if not (line := self._line(turn, "help", launch)):
            return self._reply(turn, launch, STILL_HERE)
        suspend: Queue = GAME, [pack(Suspend(len(line.encode()) // SPOKEN_BYTES_A_SECOND + LISTENING_SECONDS))]
        if launch:
            return self.help(turn, launch, suspend)
        # Commands wait until speech has ended. So the game is stopped in silence, and asks for the words itself.
        ask = {"type": "SendEvent", "arguments": [HELP_EVENT], "sequencer": "help"}
        entries = [pack(Interrupt())] * bool(turn.dialogue) + [*suspend[1]]
        return Response(directives=[_execute(turn.token, _queue((GAME, entries)), ask)])

    def _reply(self, turn: Turn, launch: Loaded | None, *queues: Queue, speech: str = "") -> Response:
        """To an intent. A game that speaks is told of it, and says the line itself, so that nothing cuts it off."""
        if not turn.dialogue:
            return self._play(turn, launch, *queues, speech=speech)
        return self._play(turn, None, (GAME, [pack(Interrupt()), *_lines(speech)]), *queues)

    def help(self, turn: Turn, launch: Loaded | None = None, *queues: Queue) -> Response:
        response = self._play(turn, launch, *queues, speech=self._line(turn, "help", launch))
        response.reprompt, response.should_end_session = Reprompt(self._speech(self._line(turn, "prompt"))), False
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
        said = self._serve(turn, report, entries)
        if turn.dialogue and not said.text:
            entries, warnings = entries + _lines(*warnings), []
        directives: list[Directive] = [_execute(token, _queue((GAME, entries)))] if entries else []
        room = RESPONSE_BYTES - WRAPPING_BYTES - wire.size(wire.literal(entries))
        return self._speak(turn, token, said._replace(text=" ".join([*warnings, said.text])), directives, room)

    def _speak(self, turn: Turn, token: str, said: Say, directives: list[Directive], room: int) -> Response:
        """The speech has first call on the room, then the reprompt, then the choices."""
        response = Response(output_speech=self._speech(said.text, room))
        if said.serial and said.text:
            directives.append(self._sign(turn, token, said))
        if said.ends:
            response.should_end_session = True
        elif said.listens:
            room -= wire.size(written(response.output_speech))
            reprompt = self._speech(said.reprompt, min(room, LINE_BYTES * 2))
            response.reprompt, response.should_end_session = Reprompt(reprompt) if reprompt else None, False
            choices, hearing = choices_in(said.choices), self._program["voices"][turn.locale]["hearing"]
            if hearing and (word := reserved_among(choices, hearing)):
                self._on_error(turn, ReservedChoice(word))
            if hearing and room >= wire.size(written(reprompt)) + 2 * DYNAMIC_BYTES:
                directives += _dynamic_entities(choices, hearing)
        response.directives = directives or None
        return response

    def _sign(self, turn: Turn, token: str | None, said: Say) -> Directive:
        spoken = Spoken(said.serial, *self._speaker.duration(said.text, turn.locale))
        return _execute(token, _queue((GAME, [pack(spoken)])))

    def _save(self, turn: Turn, report: Report) -> tuple[list[list[object]], list[str]]:
        """Entries for the device, and what the player must be told."""
        snapshot = unpack(wire.deserialize(report.snapshot), Snapshot)
        if self._persistence.keep(turn, snapshot):
            return [pack(Confirm(snapshot.version))], [self._line(turn, "not_loaded")] * (report.confirmed == UNTOLD)
        return [], [self._line(turn, "not_saved")] * (report.tries % WARNING_PERIOD == WARNING_TRY)

    def _serve(self, turn: Turn, report: Report, entries: list[list[object]]) -> Say:
        """Add the answers to a report's requests to the entries, and return what the game wants said."""
        sayings = [Say("")]
        for held in report.requests:
            try:
                match unpack(held, *REQUESTS):
                    case Say() as said if max(len(said.text), len(said.reprompt)) <= MAX_SPEECH_LENGTH:
                        text, reprompt, choices = map(from_device, (said.text, said.reprompt, said.choices))
                        sayings.append(said._replace(text=text, reprompt=reprompt, choices=choices))
                    case Call() as call:
                        entries += self._call(turn, call, entries)
                    case Load() as load if not entries and (part := self._persistence.part(turn, load)):
                        entries.append(pack(part))
            except Misfit as misfit:
                log.warning("A request from the game was ignored: %s.", misfit)
        return sayings[-1]._replace(text=" ".join(each.text for each in sayings[1:]))

    def _call(self, turn: Turn, call: Call, earlier: list[list[object]]) -> list[list[object]]:
        """The reply, unless server.py fails."""
        calls = self._skill["calls"]
        if not 0 <= call.function < len(calls) or len(call.arguments) != len(calls[call.function]["arguments"]):
            raise Misfit("expected a call that the game makes")
        declared = calls[call.function]
        held = [
            wire.deserialize(each) if isinstance(each, str) and shape["kind"] != "str" else each
            for each, shape in zip(call.arguments, declared["arguments"], strict=True)
        ]
        arguments = to_python(held, {"kind": "tuple", "items": declared["arguments"]})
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
            if launch.failed:
                speech = f"{self._line(turn, 'not_loaded')} {speech}".strip()
            if self._skill["speaks"] and launch.parts:  # Asking for the parts would cut her off.
                queues, speech = ((GAME, _lines(speech)), *queues), ""
            elif self._skill["speaks"]:
                start["speech"] = len(speech) * ms_a_character(turn.locale)
            elif speech and not launch.parts:
                start["quiet"] = self._speaker.duration(speech, turn.locale)[1]
            sources = datasources(self._program["tables"], self._urls, **start) | self._host
            directives.append(RenderDocumentDirective(token=token, document=self._document, datasources=sources))
        directives += [_execute(token, _queue(queue)) for queue in queues if queue[1]]
        if launch and speech and self._skill["speaks"]:
            directives.append(self._sign(turn, token, Say(speech)))
        room = LINE_BYTES if launch else RESPONSE_BYTES - WRAPPING_BYTES
        return Response(output_speech=self._speech(speech, room), directives=directives)

    def _filled(self, turn: Turn, templates: dict[str, str], launch: Loaded | None) -> str | None:
        """None if it names what is unknown: a field that is None, or any but a saved one with the game not showing."""
        shapes = self._skill["saved"]
        fields = {name: to_python(held, shapes[name]) for name, held in launch.held.items()} if launch else {}
        fields |= turn.player.fields
        spoken = {name: _spoken(value, turn.locale) for name, value in fields.items() if value is not None}
        with suppress(LookupError, TypeError, ValueError, OverflowError):
            return templates[turn.locale].format_map(spoken)
        return None

    def _refusal(self, turn: Turn) -> Response | None:
        too_old = turn.runtime and turn.runtime < self._needs
        if turn.has_screen and not too_old:
            return None
        found, needed = (".".join(map(str, version)) or "none" for version in (turn.runtime, self._needs))
        log.warning("A device was refused: its APL version is %s, and the game needs %s.", found, needed)
        speech = self._line(turn, "too_old" if too_old else "no_screen")
        return Response(output_speech=self._speech(speech), should_end_session=True)

    def _line(self, turn: Turn, name: str, launch: Loaded | None = None) -> str:
        """That of the scene's `Voice`, or else the game's, or else the skill's own."""
        opening = self._skill["opening"]
        scene = turn.screen.scene if turn.screen and not launch else opening[0] or ""
        for lines in (self._skill.get("lines", {}).get(owner, {}) for owner in (scene, "")):
            if name in lines and (line := self._filled(turn, lines[name], launch)) is not None:
                return line
        voice = self._program["voices"][turn.locale]
        in_scene = voice["scenes"].get(turn.screen.scene, {}) if turn.screen else {}
        return in_scene.get(name, voice["lines"][name])

    def _speech(self, text: str, room: int = LINE_BYTES) -> OutputSpeech | None:
        return self._speaker.speech(text, room)


def _lines(*texts: str) -> list[list[object]]:
    return [pack(Line(to_device(text[:MAX_LINE_LENGTH]))) for text in texts if text]


def _commands(turn: Turn, route: Route) -> Queue:
    entries = route["entries"]
    return entries[0]["owner"], [[entry["number"], *map(turn.value, entry["values"])] for entry in entries]


def _queue(queue: Queue) -> Json:
    """A directive has only one of these: with two, the next directive could cancel the second."""
    owner, entries = queue
    return append(owner, f"${{{wire.literal(entries)}}}")


def _execute(token: str | None, *commands: Any) -> Directive:
    return ExecuteCommandsDirective(token=token, commands=list(commands))


def _dynamic_entities(choices: list[list[str]], hearing: Hearing) -> list[Directive]:
    """Synonyms count toward Alexa's limit, so each choice has one value before any has two."""
    in_turn = filter(None, itertools.chain(*itertools.zip_longest(*choices)))
    ways = (way for way in in_turn if not (intent_of(way, hearing) or "").startswith("AMAZON."))
    values = [*filter(None, dict.fromkeys(map(slot_value, ways)))][:MAX_DYNAMIC_VALUES]
    while wire.size(values) > DYNAMIC_BYTES:
        values.pop()
    entities = [Entity(name=EntityValueAndSynonyms(value=value)) for value in values]
    kind = EntityListItem(name=CHOICE, values=entities)
    return [DynamicEntitiesDirective(UpdateBehavior.REPLACE, [kind])] if entities else []


def _spoken(value: object, locale: str) -> object:
    """Nobody wants to hear "three point zero", or every language at once."""
    if isinstance(value, dict):
        return value.get(locale, value)
    return int(value) if isinstance(value, float) and value.is_integer() else value
