"""An ordinary ASK SDK skill. It imports nothing of apl-sprites: to it, the owl is JSON.

Make the document that it shows with `apl-sprites export mascot.py --into document.json`.
"""

import json
import random
from pathlib import Path

from ask_sdk_core.skill_builder import SkillBuilder
from ask_sdk_core.utils import get_supported_interfaces, is_intent_name, is_request_type
from ask_sdk_model.interfaces.alexa.presentation.apl import ExecuteCommandsDirective, RenderDocumentDirective

DOCUMENT = Path(__file__).parent / "build" / "document.json"
TOKEN = "owl"
HELP = "Say: tell me a fact, go left, go right, or well done."
FACTS = [
    "An owl cannot move its eyes, so it turns its whole head.",
    "Soft edges on an owl's feathers make its flight almost silent.",
    "A group of owls is called a parliament.",
]

builder = SkillBuilder()


def has_screen(handler_input):
    return get_supported_interfaces(handler_input).alexa_presentation_apl is not None


def tell_owl(value, name="cmd"):
    return {"type": "SetValue", "componentId": "owl", "property": name, "value": value}


def execute(handler_input, *commands):
    if has_screen(handler_input):
        handler_input.response_builder.add_directive(ExecuteCommandsDirective(token=TOKEN, commands=list(commands)))
    return handler_input.response_builder.response


def show(handler_input, text, talking):
    page = {"type": "object", "properties": {"text": text, "talking": talking}}
    if not talking:  # Alexa prepares the speech for SpeakItem.
        page["transformers"] = [{"inputPath": "text", "outputName": "speech", "transformer": "textToSpeech"}]
    if has_screen(handler_input):
        document = json.loads(DOCUMENT.read_bytes())
        directive = RenderDocumentDirective(token=TOKEN, document=document, datasources={"page": page})
        handler_input.response_builder.add_directive(directive)


def speak(handler_input, text):
    """With plain speech, the owl appears talking. Commands wait for the speech, so the next one stops it."""
    handler_input.response_builder.speak(text)
    show(handler_input, text, talking=True)
    return execute(handler_input, tell_owl(False, "talking"))


def speak_item(handler_input, text):
    """With SpeakItem, the document knows when the speech starts and ends. `finally` runs even if it is cut short."""
    if not has_screen(handler_input):
        return speak(handler_input, text)
    show(handler_input, text, talking=False)
    talk = [tell_owl(True, "talking"), {"type": "SpeakItem", "componentId": "words"}]
    return execute(handler_input, {"type": "Sequential", "commands": talk, "finally": [tell_owl(False, "talking")]})


@builder.request_handler(is_request_type("LaunchRequest"))
def launch(handler_input):
    return speak(handler_input, f"Meet the owl. {HELP}")


@builder.request_handler(is_intent_name("FactIntent"))
def fact(handler_input):
    return speak_item(handler_input, random.choice(FACTS))


@builder.request_handler(is_intent_name("CheerIntent"))
def cheer(handler_input):
    return execute(handler_input, tell_owl("cheer"))


@builder.request_handler(is_intent_name("WalkLeftIntent"))
def walk_left(handler_input):
    return execute(handler_input, tell_owl({"command": "walk_to", "args": {"x": 30}}))


@builder.request_handler(is_intent_name("WalkRightIntent"))
def walk_right(handler_input):
    return execute(handler_input, tell_owl({"command": "walk_to", "args": {"x": 160}}))


@builder.request_handler(is_request_type("Alexa.Presentation.APL.UserEvent"))
def event(handler_input):
    if handler_input.request_envelope.request.arguments == ["tickled"]:
        handler_input.response_builder.speak("That tickles!")
    return handler_input.response_builder.response


@builder.request_handler(lambda given: any(is_intent_name(f"AMAZON.{end}Intent")(given) for end in ("Stop", "Cancel")))
def stop(handler_input):
    return handler_input.response_builder.speak("Goodbye.").set_should_end_session(True).response


@builder.request_handler(is_request_type("IntentRequest"))
def explain(handler_input):
    return speak(handler_input, HELP)


@builder.request_handler(lambda _: True)
def ignore(handler_input):
    return handler_input.response_builder.response


lambda_handler = builder.lambda_handler()
