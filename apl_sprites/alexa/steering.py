"""How an ordinary ASK handler in server.py starts the game, and gives it commands."""

import html
import re
from typing import Any, cast

lazy from ask_sdk_core.handler_input import HandlerInput
lazy from ask_sdk_model.interfaces.alexa.presentation.apl.execute_commands_directive import ExecuteCommandsDirective
lazy from ask_sdk_model.response import Response
lazy from ask_sdk_model.ui.output_speech import OutputSpeech
lazy from ask_sdk_model.ui.ssml_output_speech import SsmlOutputSpeech

from apl_sprites.bundle.naming import queue_for


def launch(handler_input: HandlerInput) -> Response:
    """The response that starts the game afresh, with its saves. What the handler has said comes before the welcome."""
    envelope, response = cast(Any, handler_input.request_envelope), handler_input.response_builder.response
    # The game must know how long Alexa will speak, so its own launch says the words. They then get their markup back.
    markup = _markup(response.output_speech) if response.output_speech else ""
    words = html.unescape(re.sub("<[^<>]*>", "", markup)).strip()
    opening = envelope.launch(words)
    response.output_speech = opening.output_speech
    if words and opening.output_speech:
        whole = _markup(opening.output_speech).replace(html.escape(words, quote=False), markup, 1)
        response.output_speech = SsmlOutputSpeech(ssml=f"<speak>{whole}</speak>")
    response.directives = [*(response.directives or ()), *(opening.directives or ())]
    response.should_end_session = opening.should_end_session
    envelope.token = next((each.token for each in opening.directives or () if hasattr(each, "document")), None)
    return response


def send(handler_input: HandlerInput, command: str, /, **arguments: object) -> Response:
    """Give the game the command whose method has this name, and return the response. It starts the game if need be."""
    envelope, response = cast(Any, handler_input.request_envelope), handler_input.response_builder.response
    queue: Any = queue_for(envelope.skill, command, arguments)
    if not envelope.token:
        launch(handler_input)
    if envelope.token:  # A device with no screen has been refused.
        directive = ExecuteCommandsDirective(token=envelope.token, commands=[queue])
        response.directives = [*(response.directives or ()), directive]
    return response


def _markup(speech: OutputSpeech) -> str:
    if isinstance(speech, SsmlOutputSpeech):
        return (speech.ssml or "").strip().removeprefix("<speak>").removesuffix("</speak>")
    return html.escape(cast(Any, speech).text, quote=False)
