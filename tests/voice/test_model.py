import re

import pytest

from apl_sprites.alexa.numerals import number_in
from apl_sprites.bundle import GAME, PAUSE, RESTART, RESUME
from apl_sprites.testing.conversation import Conversation
from apl_sprites.voice import Model
from tests.alexa.handmade import Device, bundle, command, entries, intent, skill, words

COLOUR = words("colour", "red", "sky blue", "yes")
PAINT = command(1, "paint {count} {colour}", "{colour}", "paint {count}", slots=[COLOUR, {"name": "count"}], scene="A")


def heard(utterance, *commands, locale="en-US"):
    conversation = Conversation(bundle(*commands, locales=[locale]))
    conversation.launch()
    reply = conversation.say(utterance)
    return entries(reply.directives) if reply.understood else None


def language_model(*commands):
    return Model(skill(*commands), "en-US").json()["interactionModel"]["languageModel"]


@pytest.mark.parametrize(
    ("utterance", "entry"),
    [
        ("Alexa, paint twenty one sky blue.", [1, 1, 21]),
        ("paint 4", [1, None, 4]),
        ("RED", [1, 0, None]),
        ("yes please", [1, 2, None]),
    ],
)
def test_slots_arrive_in_the_order_of_the_parameters(utterance, entry):
    assert heard(utterance, PAINT) == [("Hero", [entry])]


def test_two_numbers_are_told_apart():
    move = command(1, "{y} {x}", "row {y} column {x}", slots=[{"name": "x"}, {"name": "y"}])
    assert heard("row three column twelve", move) == heard("three twelve", move) == [("Hero", [[1, 12, 3]])]


def test_japanese_needs_no_spaces():
    walk = command(
        1, "{way}に{steps}歩", slots=[words("way", "左", "右", locale="ja-JP"), {"name": "steps"}], locales=["ja-JP"]
    )
    assert heard("アレクサ、右に二十三歩", walk, locale="ja-JP") == [("Hero", [[1, 1, 23]])]


def test_other_words_are_not_understood():
    assert heard("paint green", PAINT) is None


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("zero", 0),
        ("minus five", -5),
        ("two hundred and five", 205),
        ("twelve thousand forty", 12040),
        ("千二百", 1200),
        ("-17", -17),
    ],
)
def test_number_words(said, value):
    assert number_in(said) == value


def test_a_phrase_of_two_scenes_gives_an_entry_for_each():
    other = command(2, "red", scene="B", owner="Door")
    assert heard("red", PAINT, other) == [("Hero", [[1, 0, None], [2]])]
    assert heard("sky blue", PAINT, other) == [("Hero", [[1, 1, None]])]


@pytest.mark.parametrize(
    ("phrase", "name"), [("yes", "Yes"), ("next", "Next"), ("pause", "Pause"), ("restart", "StartOver")]
)
def test_alexas_own_phrases_go_through_its_intents(phrase, name):
    listening = [each["name"] for each in language_model(command(1, phrase))["intents"] if phrase in each["samples"]]
    assert listening == [f"AMAZON.{name}Intent"]
    assert heard(phrase, command(1, phrase)) == [("Hero", [[1]])]


@pytest.mark.parametrize(("phrase", "entry"), [("pause", PAUSE), ("continue", RESUME), ("start over", RESTART)])
def test_the_engine_has_them_otherwise(phrase, entry):
    assert heard(phrase) == [(GAME, [[entry]])]


def test_taking_resume_alone_does_not_leave_a_paused_game_stuck():
    assert heard("continue", command(1, "continue")) == [(GAME, [[RESUME]]), ("Hero", [[1]])]
    assert heard("resume", command(1, "resume"), command(2, "pause")) == [("Hero", [[1]])]


def test_left_still_works_if_alexa_takes_it_for_scrolling():
    device = Device(bundle(command(1, "left")))
    device.launch()
    assert entries(device.send(intent("AMAZON.ScrollLeftIntent"))["directives"]) == [("Hero", [[1]])]


@pytest.mark.parametrize("commands", [(), (PAINT, command(2, "pick {colour}", slots=[words("colour", "green")]))])
def test_the_model_keeps_amazons_rules(commands):
    model = language_model(*commands)
    intents = model["intents"]
    custom = [each for each in intents if not each["name"].startswith("AMAZON.")]
    assert custom
    assert all(each["samples"] and re.fullmatch("[A-Za-z_]+", each["name"]) for each in custom)
    samples = [sample for each in intents for sample in each["samples"]]
    assert len(set(samples)) == len(samples)
    slots = {(slot["name"], slot["type"]) for each in intents for slot in each.get("slots", ())}
    assert len(dict(slots)) == len(slots)
    assert {kind for _, kind in slots} - {"AMAZON.NUMBER"} == {kind["name"] for kind in model["types"]}
