"""How an ordinary ASK handler in server.py starts the game, and gives it commands."""

import html
from typing import Any, cast

lazy from ask_sdk_core.handler_input import HandlerInput
lazy from ask_sdk_model.interfaces.alexa.presentation.apl.execute_commands_directive import ExecuteCommandsDirective
lazy from ask_sdk_model.response import Response
lazy from ask_sdk_model.ui.output_speech import OutputSpeech
lazy from ask_sdk_model.ui.ssml_output_speech import SsmlOutputSpeech

from apl_sprites.alexa.program import as_heard
from apl_sprites.bundle import Command, Skill, Slot, append, wire
from apl_sprites.bundle.values import name_of

MAX_WHOLE = 10**15


def launch(handler_input: HandlerInput) -> Response:
    """The response that starts the game afresh, with its saves. What the handler has said comes before the welcome."""
    envelope, response = cast(Any, handler_input.request_envelope), handler_input.response_builder.response
    opening = envelope.launch()
    spoken = [speech for speech in (response.output_speech, opening.output_speech) if speech]
    if spoken:
        response.output_speech = SsmlOutputSpeech(ssml=f"<speak>{' '.join(map(_markup, spoken))}</speak>")
    response.directives = [*(response.directives or ()), *(opening.directives or ())]
    response.should_end_session = opening.should_end_session
    envelope.token = next((each.token for each in opening.directives or () if hasattr(each, "document")), None)
    return response


def send(handler_input: HandlerInput, command: str, /, **arguments: object) -> Response:
    """Give the game the command whose method has this name, and return the response. It starts the game if need be."""
    envelope, response = cast(Any, handler_input.request_envelope), handler_input.response_builder.response
    commands = _named(envelope.skill, command, set(arguments))
    entries = [
        [each["number"], *(_held(arguments.get(slot["name"]), slot) for slot in each["slots"])] for each in commands
    ]
    if not envelope.token:
        launch(handler_input)
    if envelope.token:  # A device with no screen has been refused.
        queue = cast(Any, append(commands[0]["owner"], f"${{{wire.literal(entries)}}}"))
        directive = ExecuteCommandsDirective(token=envelope.token, commands=[queue])
        response.directives = [*(response.directives or ()), directive]
    return response


def _named(skill: Skill, method: str, arguments: set[str]) -> list[Command]:
    """For each class that has the method, its first command that takes the arguments."""
    having = [each for each in skill["commands"] if method in (each["name"], each["name"].partition(".")[2])]
    if not having:
        known = dict.fromkeys(each["name"].partition(".")[2] for each in skill["commands"])
        raise LookupError(f'the game has no command "{method}". It has: {", ".join(known) or "none"}')
    fitting = [each for each in having if arguments <= {slot["name"] for slot in each["slots"]}]
    if not fitting:
        takes = dict.fromkeys(slot["name"] for each in having for slot in each["slots"])
        raise TypeError(f"{method} takes {', '.join(takes) or 'no arguments'}, not {', '.join(sorted(arguments))}")
    return list({each["name"]: each for each in reversed(fitting)}.values())[::-1]


def _held(value: object, slot: Slot) -> object:
    """A slot takes a whole number, or else one of its words in any language."""
    if value is None:
        return None
    if "words" not in slot:
        if type(value) is not int or abs(value) >= MAX_WHOLE:
            raise TypeError(f"{slot['name']} takes a whole number of up to 15 digits")
        return value
    known = {as_heard(word): held for words in slot["words"].values() for word, held in words.items()}
    if (word := as_heard(str(name_of(value)).replace("_", " "))) not in known:
        raise ValueError(f"{slot['name']} takes one of: {', '.join(known)}")
    return known[word]


def _markup(speech: OutputSpeech) -> str:
    if isinstance(speech, SsmlOutputSpeech):
        return (speech.ssml or "").strip().removeprefix("<speak>").removesuffix("</speak>")
    return html.escape(cast(Any, speech).text, quote=False)
