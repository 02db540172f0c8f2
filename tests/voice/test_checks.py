import re

import pytest

from apl_sprites.errors import BuildError
from apl_sprites.voice import LOCALES, check
from apl_sprites.voice.language import language_of
from apl_sprites.voice.lines import lines_of
from apl_sprites.voice.phrases import unsayable
from tests.alexa.handmade import command, question, skill, words


def refused(game, line, message):
    with pytest.raises(BuildError, match=re.escape(message)) as caught:
        check(game)
    assert caught.value.where[:2] == ("/game.py", line)
    assert caught.value.remedy


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("rabbit", "it is one word"),
        ("rabbit 2", "it has a digit"),
        ("rabbit & hare", "the character '&'"),
        ("Alexa rabbit", 'keeps the word "alexa"'),
        ("open meadow", 'keeps the word "open"'),
        ("the rabbit", '"the" does not count'),
        ("", "it has 0 characters"),
        ("long " * 11, "from 2 to 50"),
    ],
)
def test_a_bad_name_is_refused(name, message):
    refused(skill(name=name), 5, message)


@pytest.mark.parametrize("name", ["Rabbit Meadow", "rabbit's playground", "cat and mouse", "a. b. c. game"])
def test_a_good_name_passes(name):
    assert check(skill(name=name)) is None


def test_a_japanese_name_needs_no_spaces_and_no_wake_word():
    check(skill(name="うさぎの原っぱ", locales=["ja-JP"]))
    refused(skill(name="アレクサの原っぱ", locales=["ja-JP"]), 5, "アレクサ")


def test_an_unknown_locale_is_refused():
    refused(skill(locales=["en_US"]), 5, 'Did you mean "en-US"?')


@pytest.mark.parametrize(
    ("phrase", "message"),
    [
        ("level 2", "it has a digit"),
        ("<b>jump", "the character '<'"),
        ("go {n", "the character '{'"),
        (" ?", "it has no words"),
        ("go {step}", 'Did you mean "steps"?'),
        ("{steps} by {steps}", "the same slot twice"),
        ("a" * 201, "200 or fewer"),
        ("Stop!", "always ends the skill"),
        ("never mind", "always ends the skill"),
        ("cancel", "always ends the skill"),
        ("help", "always asks for help"),
    ],
)
def test_a_bad_phrase_is_refused(phrase, message):
    refused(skill(command(1, phrase, slots=[{"name": "steps"}])), 11, message)


@pytest.mark.parametrize("phrase", ["ストップ", "stop"])
def test_stop_is_kept_in_japanese_too(phrase):
    refused(skill(command(1, phrase, locales=["ja-JP"]), locales=["ja-JP"]), 11, "always ends the skill")


def test_a_slots_word_cannot_be_stop():
    refused(skill(command(1, "{way}", slots=[words("way", "go", "stop")])), 11, "always ends the skill")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (command(1, "jump"), command(2, "Jump!")),
        (command(1, "jump"), command(2, "jump", scene="Cave")),
        (command(1, "jump", scene="Cave"), command(2, "jump", scene="Cave")),
        (command(1, "next"), command(2, "skip")),
        (command(1, "go {a}", slots=[{"name": "a"}]), command(2, "go {b}", slots=[{"name": "b"}])),
        (command(1, "pick {colour}", slots=[words("colour", "red", "blue")]), command(2, "pick red")),
    ],
)
def test_two_commands_that_are_live_together_cannot_share_a_phrase(first, second):
    refused(skill(first, second), 12, "is taken by Hero.act1, at /game.py:11")


def test_a_question_cannot_take_a_commands_phrase():
    refused(skill(command(1, "score", scene="Cave"), questions=[question("score", "")]), 90, "is taken by")


def test_scenes_and_subclasses_may_share_a_phrase():
    assert check(skill(command(1, "jump", scene="Cave"), command(2, "jump", scene="Sky"))) is None
    assert check(skill(command(1, "jump"), command(1, "jump", owner="Child"))) is None


def test_too_many_sentences_are_refused_before_they_are_made():
    slots = [words(name, *"abcdefghijklmnopqrstuvwxyz") for name in "abcdefgh"]
    refused(skill(command(1, "{a} {b} {c} {d} {e} {f} {g} {h}", slots=slots)), 11, "the limit is 10000")


@pytest.mark.parametrize("locale", LOCALES)
def test_each_language_is_complete(locale):
    language, english = language_of(locale), language_of("en")
    assert language.built_in.keys() == english.built_in.keys()
    phrases = [phrase for phrases in language.built_in.values() for phrase in phrases]
    assert len(set(phrases)) == len(phrases)
    assert not any(unsayable(phrase, also=" '-") for phrase in phrases)
    lines = lines_of(skill(command(1, "zap", locales=[locale]), locales=[locale]), locale)
    assert lines.keys() == english.lines.keys()
    assert "zap" in lines["help"]


SHOWN = {"score": {"kind": "int"}, "top": {"kind": "list", "item": {"kind": "float"}, "capacity": 3}}


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("{score:q}", "Unknown format code 'q'"),
        ("{score} {", "Single '{'"),
        ("{top[3]}", "index out of range"),
        ("{top[0]:d}", "Unknown format code 'd'"),
        ("{score.name}", "no attribute 'name'"),
    ],
)
def test_an_answer_that_cannot_be_filled_in_is_refused(answer, message):
    check(skill(exposed=SHOWN, questions=[question("how many", "{score:03} {top[2]:.1f} {{")]))
    refused(skill(exposed=SHOWN, questions=[question("how many", answer)]), 90, message)
