"""A game speaks, asks and listens."""

import json
import random
import re
import runpy
from dataclasses import dataclass
from enum import Enum
from functools import cache
from pathlib import Path

import pytest

from apl_sprites import Game, Label, Scene, Slot, Voice, command, saved, ssml, start_script, stop_script, wait_until
from apl_sprites.compiler import compile_game
from apl_sprites.errors import BuildError, GameFault
from apl_sprites.limits import RESPONSE_BYTES
from apl_sprites.testing import Alexa, Monkey, play
from apl_sprites.voice import LOCALES, Model
from apl_sprites.voice.language import language_of

game = None
NAME = "AMAZON.FirstName"
ORDERS = [
    Alexa(),
    Alexa("early", closes_after_silence=True),
    Alexa("late", pace=0.8),
    Alexa("never", pace=1.2, closes_after_silence=True),
]


@dataclass
class Card:
    question: str
    choices: list[str]
    right: str


class City(Enum):
    NYC = ["New York", "the big apple"]
    LA = ["Los Angeles", "l. a."]


CARDS = [
    Card("Where is the Louvre?", ["Paris", "Rome", "Côte d'Azur"], "Paris"),
    Card("Which side is port?", ["left", "right"], "left"),
    Card("How many legs has an ant?", ["4", "six", "8", "10", "12"], "six"),
]


class Quiz(Game):
    name = "owl quiz"
    voice = Voice(welcome="Welcome. Your best is {best}.", help="You have {score}.", goodbye="", fallback="Pardon?")
    score = steps = 0
    best = saved(0)
    answers = []

    def start(self):
        self.say("Let us begin.")
        player = yield self.ask("Who's playing?", Slot(NAME))
        for card in CARDS:
            answer = yield self.ask(card.question, card.choices, reprompt="Have a guess.")
            self.answers.append(answer or "-")
            if answer == card.right:
                self.score += 1
                self.best = max(self.best, self.score)
                yield self.say(ssml(t"<emphasis>Right</emphasis>, {player or 'friend'}!"))
        if (yield self.ask("Play again?", bool)):
            self.restart()
        else:
            self.end(f"You scored {self.score}.")

    @command("left", "go left")
    def left(self):
        self.steps += 1

    @command("hint", key="h")
    def hint(self):
        self.say("Think hard.")


built = cache(lambda cls: compile_game(cls()))


def answer(p, words, **options):
    p.until(lambda: p.listening)
    p.say(words, **options)
    p.step()


def at_the_louvre(**options):
    p = play(built(Quiz), **options)
    answer(p, "my name is Ada")
    p.until(lambda: p.listening)
    return p


def exchanges(p, monkeypatch):
    """Records every reply from now on."""
    replies, receive = [], p.conversation.receive
    monkeypatch.setattr(p.conversation, "receive", lambda *both: replies.append(receive(*both)) or replies[-1])
    return replies


@pytest.mark.parametrize("alexa", ORDERS, ids=lambda alexa: alexa.sign)
def test_a_whole_game_in_every_order_of_events(alexa):
    p = play(built(Quiz), alexa=alexa)
    assert (p.speech, p.speaking, p.listening) == (["Welcome. Your best is 0."], True, False)
    answer(p, "Ada")
    answer(p, "I think it's paris")
    p.until(lambda: p.listening)
    p.silence()
    answer(p, "6")
    answer(p, "no")
    p.until(lambda: p.ended)
    assert p.speech[1:] == [
        "Let us begin. Who's playing?",
        *("Where is the Louvre?", "Right, Ada!"),
        *("Which side is port?", "Have a guess."),
        *("How many legs has an ant?", "Right, Ada!"),
        *("Play again?", "You scored 2."),
    ]
    assert (p.saved, p.cut_off, p.game.answers) == ({"best": 2}, [], ["Paris", "-", "six"])


def test_an_answer_costs_two_round_trips_and_no_tick(monkeypatch):
    p = at_the_louvre()
    replies = exchanges(p, monkeypatch)
    answer(p, "Rome")
    assert [(reply.request["request"]["type"][-7:], reply.speech) for reply in replies] == [
        ("Request", ""),
        ("erEvent", "Which side is port?"),
    ]
    response = replies[1].response["response"]
    assert (response["shouldEndSession"], response["reprompt"]["outputSpeech"]["text"]) == (False, "Have a guess.")
    assert response["directives"][-1] == {
        "type": "Dialog.UpdateDynamicEntities",
        "updateBehavior": "REPLACE",
        "types": [{"name": "AskedChoice", "values": [{"name": {"value": "left"}}, {"name": {"value": "right"}}]}],
    }


def test_the_game_knows_when_she_speaks_and_listens():
    p = play(built(Quiz))
    seen = []
    for _ in range(20 * 20):
        p.step()
        seen.append(((p.game.speaking, p.game.listening), (p.speaking, p.listening)))
    assert {game for game, _ in seen} == {(True, False), (False, True)}
    assert sum(game != real for game, real in seen) <= 16  # The game judges the reprompt by the clock alone.


@pytest.mark.parametrize(
    ("words", "heard_as", "given", "heard"),
    [
        ("Paris", NAME, "Paris", "Paris"),
        ("the answer is cote dazur", None, "Côte d'Azur", "cote dazur"),
        ("banana", None, "-", "banana"),
        ("yes", None, "-", "yes"),
        ("x" * 501, None, "-", ""),
        ("<audio/> ${1+1} & '@", None, "-", "<audio/> ${1+1} & '@"),
    ],
)
def test_the_words_count_whichever_intent_brings_them(words, heard_as, given, heard):
    p = at_the_louvre()
    answer(p, words, heard_as=heard_as)
    assert (p.game.answers, p.game.heard) == ([given], heard)


@pytest.mark.parametrize("heard_as", [None, NAME, "AskedChoice"])
def test_a_word_is_an_answer_if_it_is_a_choice_and_otherwise_a_command(heard_as):
    p = at_the_louvre()
    answer(p, "left", heard_as=heard_as)
    assert (p.game.steps, p.game.answers) == (1, [])
    answer(p, "Rome")
    assert p.speech[-3:] == ["Where is the Louvre?"] * 2 + ["Which side is port?"]
    answer(p, "left", heard_as=heard_as)
    assert (p.game.steps, p.game.answers) == (1, ["Rome", "left"])


@pytest.mark.parametrize("heard_as", [None, NAME])
def test_help_and_stop_work_during_a_question(heard_as):
    p = play(built(Quiz))
    p.until(lambda: p.listening)
    assert p.say("help", heard_as=heard_as) == "You have 0. Who's playing?"
    p.until(lambda: p.listening)
    assert (p.say("stop", heard_as=heard_as), p.ended) == ("", True)


def test_a_question_waits_out_a_pause_and_can_be_repeated():
    p = at_the_louvre()
    p.say("pause")
    p.wait(30)
    assert (p.listening, p.choices, p.say("gibberish", strict=False)) == (False, [], "Pardon?")
    p.say("resume")
    answer(p, "repeat")
    answer(p, "Rome")
    assert (p.game.answers, p.speech.count("Where is the Louvre?")) == (["Rome"], 3)


@pytest.mark.parametrize("give", [lambda p: p.say("hint"), lambda p: p.press("h")])
def test_what_a_command_says_comes_before_the_question_again(give):
    p = at_the_louvre()
    give(p)
    p.step(2)
    assert p.speech[-1] == "Think hard. Where is the Louvre?"


def test_starting_over_withdraws_the_question():
    p = at_the_louvre()
    p.say("start over")
    p.until(lambda: p.listening)
    assert p.speech[-2:] == ["Where is the Louvre?", "Let us begin. Who's playing?"]


class Drill(Game):
    name = "yes drill"
    voice = Voice(welcome="")
    answers = []

    def start(self):
        for number in range(3):
            self.answers.append((yield self.ask(f"Question {number}, are you there?", bool, timeout=3)))


@pytest.mark.parametrize("alexa", ORDERS, ids=lambda alexa: alexa.sign)
@pytest.mark.parametrize("ticks", [0, 1, 10])
def test_a_repeated_answer_does_not_answer_the_next_question(alexa, ticks):
    p = play(built(Drill), alexa=alexa)
    p.until(lambda: p.listening)
    p.say("yes")
    p.step(ticks)
    p.say("yes")
    answer(p, "no")
    assert p.game.answers == [True, False]


def test_a_late_answer_does_not_answer_the_next_question():
    p = play(built(Drill))
    p.until(lambda: p.listening)
    reply = p.conversation.say("yes")
    p.silence()
    p.until(lambda: p.listening)
    p.engine.execute(reply.directives[0]["commands"])
    p.wait(1)
    assert (p.game.answers, p.game.heard) == ([None], "")


def test_the_timeout_runs_from_the_end_of_the_prompt():
    p = play(built(Drill))
    p.until(lambda: p.listening)
    p.wait(2.9)
    assert p.game.answers == []
    p.wait(0.2)
    assert p.game.answers == [None]


class Busy(Game):
    name = "busy host"
    count = saved(0)
    answers = []

    def start(self):
        start_script(self.second())
        self.answers.append((yield self.ask("How many?", int, timeout=40)))

    def second(self):
        yield wait_until(lambda: self.listening)
        self.say("Tick.")
        self.answers.append((yield self.ask("And how many more?", int)))

    def update(self):
        self.count += 1

    @command("move {steps} steps")
    def move(self, steps):
        self.answers.append(-steps)


@pytest.mark.parametrize("alexa", ORDERS, ids=lambda alexa: alexa.sign)
def test_saves_lines_and_other_questions_wait_for_the_microphone(alexa):
    p = play(built(Busy), alexa=alexa)
    p.until(lambda: p.listening)
    for _ in range(7):
        p.wait(1)
        assert p.listening
    p.until(lambda: "Tick." in p.speech)
    assert (p.speech[1:], p.cut_off) == (["How many?", "How many?", "Tick."], [])
    assert p.saved["count"] == p.game.count
    p.say("twenty one")
    answer(p, "move three steps")
    answer(p, "it's 4")
    assert p.game.answers == [21, -3, 4]


LINES = [ssml(t'<break time="2s"/>Fish &amp; {"<chips>"}'), "plain <b>"]


class Kinds(Game):
    name = {"en-US": "many kinds", "ja-JP": "いろいろ"}
    hud = (Label("{city} {colour} {friend}"),)
    city = colour = friend = None

    def start(self):
        for line in LINES:
            yield self.announce(line)
        self.city = yield self.ask({"en-US": "Where?", "ja-JP": "どこ？"}, City)
        self.colour = yield self.ask("Colour?", {"en-US": ["red", "blue"], "ja-JP": ["赤", "青"]})
        self.city = yield self.ask("Again?", random.sample(list(City), 2))
        names = [self.friend or "nobody", "Stop" if self.colour is None else "Kim"]
        self.friend = yield self.ask(ssml(t"<s>{self.friend}?</s>"), names)

    def announce(self, line):
        return self.say(line)

    @command("my friend is {name}")
    def befriend(self, name: Slot(NAME)):
        self.friend = name

    @command("fly to {city}")
    def fly(self, city: City):
        self.city = city


@pytest.mark.parametrize(("locale", "colour", "said"), [("en-US", "blue", "blue please"), ("ja-JP", "青", "青です")])
def test_enums_lists_and_slots_in_each_locale(locale, colour, said):
    p = play(built(Kinds), locale=locale)
    p.until(lambda: p.listening)
    assert p.choices == ["New York", "Los Angeles"]
    answer(p, "the big apple")
    answer(p, said)
    assert p.labels == [f"City.NYC {colour} None"]
    p.say("my friend is Bo")
    answer(p, "l. a.")
    p.until(lambda: p.listening)
    assert (p.game.city, p.choices) == (City.LA, ["Bo", "Kim"])
    p.say("fly to the big apple")
    answer(p, "kim")
    assert p.labels == [f"City.NYC {colour} Kim"]


def test_only_the_build_gives_markup(monkeypatch):
    p = play(built(Kinds))
    replies = exchanges(p, monkeypatch)
    mark = next(iter(p.bundle.skill["markup"]))
    answer(p, f"my friend is <p>{mark}&")
    for words in ("new york", "red", "new york"):
        answer(p, words)
    spoken = [reply.response["response"]["outputSpeech"] for reply in replies if reply.speech]
    assert [*spoken[:2], spoken[-1]] == [
        {"type": "SSML", "ssml": '<speak><break time="2s"/>Fish &amp; &lt;chips&gt;</speak>'},
        {"type": "PlainText", "text": "plain <b>"},
        {"type": "SSML", "ssml": "<speak><s>&lt;p&gt;&amp;?</s></speak>"},
    ]


def test_a_word_for_stop_in_a_list_made_during_play_is_a_fault():
    p = play(built(Kinds))
    answer(p, "new york")
    answer(p, "green")
    with pytest.raises(GameFault, match='cannot have the choice "Stop"'):
        answer(p, "new york")


def test_help_gives_no_choices_away():
    p = play(built(Kinds))
    assert p.say("help").startswith(
        "Answer when I ask you a question. You can say: my friend is maria, fly to new york, fly to los angeles."
    )
    p.until(lambda: p.speech[-1] == "Where?")


@pytest.mark.parametrize(
    ("expect", "cause"),
    [
        (["go", "Stop"], 'cannot have the choice "Stop": it always ends the skill'),
        (["help me"], "it always asks for help"),
        (["Red", "red!"], "two of the choices sound like"),
        ([], "has no choices"),
        (str, "cannot expect str"),
        ("red", "cannot expect str"),
        ([1.5], "a choice cannot be float"),
    ],
)
def test_choices_that_cannot_be_given_are_refused(expect, cause):
    class Bad(Game):
        def start(self):
            yield self.ask("Well?", expect)

    with pytest.raises(BuildError, match=cause):
        compile_game(Bad())


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: ssml("<s>hi</s>"), "needs a t-string"),
        (lambda: ssml(t"<s>hi"), "malformed: mismatched tag"),
        (lambda: ssml(t"fish & chips"), "malformed"),
        (lambda: ssml(t"<emphasise>hi</emphasise>"), 'Did you mean "emphasis"'),
        (lambda: ssml(t'<audio src="{NAME}"/>'), "only text can be interpolated"),
        (lambda: ssml(t'<break time="11s"/>'), "The longest is 10s"),
        (lambda: ssml(t'<prosody rate="quick">hi</prosody>'), 'cannot take rate="quick"'),
        (lambda: ssml(t"<say-as>1</say-as>"), "needs the attribute interpret-as"),
        (lambda: Slot("AMAZON.Firstname"), 'Did you mean "AMAZON.FirstName"'),
        (lambda: Slot("AMAZON.SearchQuery"), "cannot stand alone"),
        (lambda: Voice(help=3), "cannot take help=3"),
    ],
)
def test_bad_declarations_are_refused(make, cause):
    with pytest.raises(BuildError, match=cause):
        make()


def test_a_scene_has_its_own_voice_and_the_device_fills_in_what_the_skill_cannot():
    class Cave(Scene):
        voice = Voice(welcome="It is {depth} deep, {name}.", help="Depth {depth + lives}.")
        depth = 3

        def update(self):
            self.depth = 4

    class Deep(Game):
        name = "deep cave"
        voice = Voice(help="Outside.", goodbye="Bye with {lives}.")
        lives = 2

        def start(self):
            self.say("Hello.")
            self.go(Cave)

    p = play(Deep())
    p.step()
    assert p.speech == ["It is 3 deep, deep cave. Hello."]
    assert (p.say("help"), p.say("stop")) == ("Depth 6.", "Bye with 2.")


def test_leaving_a_scene_or_stopping_a_script_withdraws_its_question():
    class Door(Scene):
        def start(self):
            game.log += str((yield game.ask("Come in?", bool)))

    class Hall(Scene):
        def start(self):
            game.log += str((yield game.ask("How many?", int)))
            game.log += str((yield game.ask("Sure?", bool)))

        @command(key="s")
        def hush(self):
            stop_script(self.start)

    class House(Game):
        log = ""

        def start(self):
            self.go(Door)

        @command("walk on")
        def walk(self):
            self.go(Hall)

    p = play(House())
    answer(p, "walk on")
    answer(p, "two")
    p.until(lambda: p.listening)
    p.press("s")
    p.wait(30)
    assert (p.speech[1:], p.game.log, p.choices) == (["Come in?", "How many?", "Sure?"], "2", [])


def test_a_voice_alone_needs_no_dialogue():
    class Quiet(Game):
        voice = Voice(welcome="", fallback=ssml(t"<s>What?</s>"))

    p = play(Quiet())
    assert (p.speech[:], p.say("hm", strict=False), p.bundle.skill["speaks"]) == ([], "What?", False)


def test_a_game_that_never_speaks_saves_after_its_welcome_or_at_the_first_input():
    class Quiet(Game):
        voice = Voice(welcome="This is a long welcome. " * 10)
        visits = saved(0)

        def start(self):
            self.visits += 1

        @command(key="a")
        def act(self):
            self.visits += 1

    p = play(built(Quiet))
    p.until(lambda: p.saved)
    assert (p.saved, p.cut_off, p.bundle.skill["speaks"]) == ({"visits": 1}, [], False)
    p = play(built(Quiet))
    p.press("a")
    p.step(2)
    assert p.saved == {"visits": 2}


def test_a_game_keeps_its_own_names():
    class Own(Game):
        voice = "tenor"
        hud = (Label("{voice} {end} {heard} {speaking}"),)

        def start(self):
            self.end, self.heard = self.ask(2), ["a"]
            self.speaking = 7
            self.say("Still mine.")

        def ask(self, number):
            return number + 1

    p = play(Own())
    p.until(lambda: p.speech[-1] == "Still mine.")
    assert p.labels == ["tenor 3 ['a'] 7"]


BANK = [Card(f"What follows {n}?", [f"item {n + d}" for d in range(4)], f"item {n + 1}") for n in range(1000)]


def test_a_bank_of_a_thousand_questions():
    class Bank(Game):
        name = "big bank"
        score = 0

        def start(self):
            for card in random.sample(BANK, 3):
                self.score += (yield self.ask(card.question, card.choices)) == card.right

    p = play(Bank())
    for _ in range(3):
        p.until(lambda: p.listening)
        answer(p, f"item {int(p.speech[-1].split()[-1][:-1]) + 1}")
    assert p.game.score == 3


def test_the_model_has_the_choices_of_the_users_data_and_carriers_in_each_language():
    def model(cls, locale):
        return Model(built(cls).skill, locale).json()["interactionModel"]["languageModel"]

    values = {value["name"]["value"] for value in model(Quiz, "en-US")["types"][-1]["values"]}
    assert values - {*language_of("en").choices} == {choice.lower() for card in CARDS for choice in card.choices}
    samples = {intent["name"]: intent["samples"] for intent in model(Kinds, "ja-JP")["intents"]}
    assert {"{choice}", "答えは {choice} です"} <= {*samples["AskedChoiceIntent"]}


@pytest.mark.parametrize("locale", sorted({locale[:2]: locale for locale in LOCALES}.values()))
def test_every_language_can_answer(locale):
    class Asker(Game):
        name = {locale: "quiz mania"}
        answers = ""

        def start(self):
            self.answers = f"{(yield self.ask('A?', bool))} {(yield self.ask('B?', int))}"

    p, language = play(Asker()), language_of(locale)
    answer(p, language.built_in["AMAZON.NoIntent"][0])
    answer(p, language.carriers[-1].format(0))
    assert p.game.answers == "False 0"


@pytest.mark.parametrize("alexa", ORDERS[:2], ids=lambda alexa: alexa.sign)
def test_the_monkey_answers(alexa):
    p = play(built(Quiz), alexa=alexa)
    Monkey(p).play(60)
    assert ("Play again?" in " ".join(p.speech), p.cut_off) == (True, [])


def test_the_monkey_reopens_a_game_that_ends():
    class Visits(Game):
        visits = saved(0)

        def start(self):
            self.visits += 1
            self.end("Bye.")

    p = play(Visits())
    Monkey(p, interrupts=False).play(30)
    assert p.saved["visits"] >= 3


def test_a_script_goes_on_if_the_skill_never_answers_again(monkeypatch):
    p = at_the_louvre()
    monkeypatch.setattr(p.conversation._endpoint, "answer", lambda envelope: None)
    p.until(lambda: p.finished, seconds=150)
    assert p.game.answers == ["-", "-", "-"]


def test_a_long_question_with_many_choices_fits_in_a_response(monkeypatch):
    choices = [f"{'あ' * 9}{number}" for number in range(150)]

    class Long(Game):
        name = {"ja-JP": "ながいクイズ"}
        picked = None

        def start(self):
            self.say("い" * 990)
            self.picked = yield self.ask("う" * 500, choices)

    p = play(Long())
    replies = exchanges(p, monkeypatch)
    p.until(lambda: p.listening, seconds=250)
    answer(p, choices[-1])
    assert (p.game.picked, len(replies[0].speech)) == (choices[-1], 1491)
    assert replies[0].response["response"]["directives"][-1]["type"] == "Dialog.UpdateDynamicEntities"
    assert len(json.dumps(replies[0].response)) < RESPONSE_BYTES


def test_up_to_four_choices_show_as_buttons_and_a_double_tap_gives_one_answer():
    p = at_the_louvre()
    assert p.buttons[:3] == ["Paris", "Rome", "Côte d'Azur"]
    p.press_button("Rome")
    p.step(4)
    assert (p.game.answers, p.game.heard, "left" in p.buttons) == (["Rome"], "Rome", False)
    assert p.until(lambda: p.buttons[:-1]) == ["left", "right"]
    p.press("ArrowRight")
    p.press("Select")
    p.until(lambda: p.listening and len(p.choices) == 5)
    assert (p.game.answers, "six" in p.buttons, p.cut_off) == (["Rome", "right"], False, [])


def manuals_code():
    manual = (Path(__file__).parents[2] / "docs/conversation.md").read_text("utf-8")
    return re.findall(r"^```python\n(.*?)^```", manual, re.M | re.S)


def test_the_manuals_recipe_refreshes_a_question(tmp_path):
    (tmp_path / "game.py").write_text(manuals_code()[1], "utf-8")
    p = play(tmp_path / "game.py")
    answer(p, "teleport")
    answer(p, "go north")
    p.until(lambda: p.listening)
    assert p.speech[1:] == [f"You are in the {room}. Which way?" for room in ("cave", "garden", "hall")]


def test_the_manuals_game_passes_the_manuals_test(tmp_path):
    source, _, test = manuals_code()
    (tmp_path / "game.py").write_text(source, "utf-8")
    (tmp_path / "transcript.py").write_text(test, "utf-8")
    runpy.run_path(str(tmp_path / "transcript.py"))["test_one_right_answer"]()
