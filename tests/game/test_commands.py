"""Giving commands by voice, key and touch, and mistakes in declaring them."""

from enum import Enum
from typing import Literal

import pytest

from apl_sprites import Game, Scene, Sound, Sprite, bundle, command, held, wait
from apl_sprites.compiler import compile_game
from apl_sprites.errors import BuildError
from apl_sprites.testing import play
from tests.game.helpers import audio, game, refuses


class Dog(Sprite):
    pool = 2

    @command("bark", key="b", button="Bark")
    def bark(self):
        game.log += "b"


class Cat(Sprite):
    @command("purr", key=["p", "Enter"], button="Purr")
    def purr(self):
        game.log += "p"


class Pets(Game):
    log = ""

    def start(self):
        Dog.spawn()
        Cat.spawn()

    @command("clap", key="Space", tap=True)
    def clap(self):
        self.log += "c"

    @command("drum", key="ArrowDown", repeat=True)
    def drum(self):
        self.log += "d"

    @command("another dog")
    def another(self):
        Dog.spawn()

    @command("no dogs")
    def no_dogs(self):
        for dog in Dog.all():
            dog.destroy()


@pytest.fixture(scope="module")
def pets():
    return compile_game(Pets())


def test_voice_key_and_button_each_give_the_command_once(pets):
    p = play(pets)
    for count, give in enumerate([lambda: p.say("bark"), lambda: p.press("b"), lambda: p.press_button("Bark")], 1):
        give()
        assert p.game.log == "b" * (count - 1)
        p.step(3)
        assert p.game.log == "b" * count


def test_commands_of_one_tick_run_in_order_across_classes(pets):
    p = play(pets)
    p.say("purr")
    p.press("b")
    p.tap(160, 40)
    p.press("b")
    p.say("bark")
    p.press_button("Purr")
    p.press("Space")
    p.press("Enter")
    p.step()
    assert p.game.log == "pbcbbpcp"
    p.step(3)
    assert p.game.log == "pbcbbpcp"


def test_directives_within_one_frame_all_run(pets):
    p = play(pets)
    for words in ("bark", "purr", "bark", "bark", "clap"):
        [directive] = p.conversation.say(words).directives
        p.engine.execute(directive["commands"], settle=False)
    p.step(2)
    assert p.game.log == "bpbbc"


def test_commands_run_while_a_finger_is_down(pets):
    p = play(pets)
    p.hold_button("Bark")
    p.say("purr")
    p.step(2)
    p.touch(100, 40)
    p.say("bark")
    p.drag(120, 40)
    p.press("p")
    p.step(2)
    p.lift()
    p.step(2)
    assert p.game.log == "bpcbp"


def test_a_command_runs_on_every_living_sprite_and_is_not_kept_for_later(pets):
    p = play(pets)
    for words in ("another dog", "bark", "clap", "no dogs", "bark"):
        p.say(words)
    p.step()
    p.say("another dog")
    p.step(2)
    assert p.game.log == "bbc"


def test_key_repeat_counts_only_where_it_is_asked_for(pets):
    p = play(pets)
    for code, key in (("KeyB", "b"), ("ArrowDown", "ArrowDown")):
        for repeat in (False, True, True):
            p.key("down", code, key, repeat)
        p.key("up", code, key)
    p.step()
    assert p.game.log == "bddd"


def test_a_letter_works_in_either_case_and_other_keys_do_nothing(pets):
    p = play(pets)
    p.press("B")
    for key in ("x", "ArrowRight", "Tab", "p"):
        p.press(key)
    p.step()
    assert p.game.log == "bp"


def test_any_character_can_be_a_key():
    keys = list("'\"\\${}@#7é")

    class Typist(Game):
        presses = 0

        @command(key=keys)
        def count(self):
            self.presses += 1

    p = play(Typist())
    for key in keys:
        p.press(key)
    p.step()
    assert p.game.presses == len(keys)


def test_each_class_with_commands_has_a_queue_that_empties(pets):
    p = play(pets)
    [bark] = [each["number"] for each in pets.skill["commands"] if each["name"] == "Dog.bark"]
    p.engine.execute([{"type": "SetValue", "componentId": "Dog", "property": "cmd", "value": [[bark]]}])
    assert p.engine.eval("${cmd}", "Dog") == []
    p.step()
    assert p.game.log == "b" * len(p.all("Dog")) != ""


@pytest.mark.parametrize("name", ["game", "stage", "label", "pad", "preload", "sound", "button0", "buttonPause"])
def test_a_class_may_be_named_as_a_part_of_the_document_is(name):
    beep = audio(Sound, "beep.mp3")

    def hop(self):
        self.x += 1
        beep.play()

    named = type(name, (Sprite,), {"hop": command("hop", key="h", button="Hop")(hop)})

    class Hops(Game):
        def start(self):
            named.spawn()

    p = play(Hops())
    p.say("hop")
    p.press("h")
    p.press_button("Hop")
    p.step()
    assert (p.first(named).x, p.labels, p.buttons) == (3, [], ["Hop", "Pause"])


def test_a_command_is_ignored_while_its_script_runs():
    class Gun(Game):
        shots = 0

        @command("fire")
        def fire(self):
            self.shots += 1
            yield wait(0.5)

    p = play(Gun())
    for _ in range(11):
        p.say("fire")
        p.step()
    assert p.game.shots == 1
    p.say("fire")
    p.step()
    assert p.game.shots == 2


def test_subclasses_inherit_a_command_and_can_override_it():
    class Animal(Sprite):
        @command("speak", key="s", button="Speak")
        def speak(self):
            game.log += "?"

    class Cow(Animal):
        def speak(self):
            game.log += "moo"

    class Fish(Animal):
        pass

    class Farm(Game):
        log = ""

        def start(self):
            Fish.spawn()
            Cow.spawn()

    p = play(Farm())
    p.say("speak")
    p.press("s")
    p.step()
    assert (p.game.log, p.buttons) == ("moo?moo?", ["Speak", "Pause"])


class Way(Enum):
    NORTH = 1
    SOUTH_WEST = 2


class Moves(Game):
    log = ""

    @command("move {steps} left", "move left")
    def move(self, steps: int):
        self.log += f"m{steps} "

    @command("hop {times} times", "hop", key="h")
    def hop(self, times=1):
        self.log += f"h{times} "

    @command("face {way}")
    def face(self, way: Way):
        self.log += f"{way.name} "

    @command("look {way}", "look")
    def look(self, way: Way | None = None):
        self.log += "around " if way is None else f"l{way.value} "


@pytest.fixture(scope="module")
def moves():
    return compile_game(Moves())


def test_commands_take_numbers_and_words(moves):
    p = play(moves)
    for words in ("move 3 left", "face south west", "hop 12 times", "move 0 left", "look north"):
        p.say(words)
    p.step()
    assert p.game.log == "m3 SOUTH_WEST h12 m0 l1 "


def test_a_missing_value_takes_the_default_or_skips_the_command(moves):
    p = play(moves)
    for words in ("hop", "move left", "look"):
        p.say(words)
    p.press("h")
    p.engine.execute([bundle.append(bundle.GAME, [[0, None], [2]])])
    p.step()
    assert p.game.log == "h1 around h1 "


@pytest.mark.parametrize("words", ["face ${1+1}", "face sideways", "move ${1+1} left", "move ? left"])
def test_an_unknown_value_does_nothing(moves, words):
    p = play(moves)
    p.say(words, strict=False)
    p.step()
    assert p.game.log == ""


def test_stacked_commands_give_one_method_different_values():
    class Steer(Game):
        place = (0, 0)

        @command("left", "left {steps}", key="ArrowLeft", values={"way": (-1, 0)})
        @command("down", button="↓", values={"way": (0, 1), "steps": 10})
        def move(self, way, steps=1):
            self.place = self.place[0] + way[0] * steps, self.place[1] + way[1] * steps

    p = play(Steer())
    p.say("left 5")
    p.press("ArrowLeft")
    p.press_button("↓")
    p.step()
    assert p.game.place == (-6, 10)


def test_scenes_share_keys_and_phrases_and_show_their_own_buttons():
    class First(Scene):
        @command("go on", key="Enter", button="One")
        def on(self):
            game.log += "1"
            game.go(Second)

    class Second(Scene):
        @command("go on", key="Enter", button="Two")
        def on(self):
            game.log += "2"
            game.go(First)

    class Book(Game):
        log = ""

        def start(self):
            self.go(First)

    p = play(Book())
    for give, buttons in [(p.say, "Two"), (p.say, "One"), (lambda _: p.press("Enter"), "Two")]:
        give("go on")
        p.step()
        assert p.buttons == [buttons, "Pause"]
    p.press_button("Two")
    p.step()
    assert p.game.log == "1212"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"key": "Left"}, ['no key "Left"', "ArrowLeft"]),
        ({"key": "x", "release": "hlat"}, ['no method "hlat"', '"halt"']),
        ({"key": "x", "values": {"way": 1}}, ['run has no parameter "way"']),
        ({"key": "h"}, ['the key "h" is taken by Mistaken.halt']),
    ],
)
def test_mistakes_in_a_declaration(options, words):
    class Mistaken(Game):
        @command(key="h")
        def halt(self):
            pass

        @command(**options)
        def run(self):
            pass

    refuses(Mistaken, "test_commands.py:", *words)


def test_mistakes_in_a_method():
    class OnHook(Game):
        @command("go")
        def update(self):
            pass

    class NoDefault(Game):
        @command("move {steps}", key="m")
        def move(self, steps):
            pass

    class Text(Game):
        @command("call me {word}")
        def call(self, word: str):
            pass

    class NotCommand(Game):
        def update(self):
            held(self.update)

    class Unresolved(Game):
        @command("face {way}")
        def face(self, way: Wya):  # noqa: F821
            pass

    class ByName(Game):
        @command("add {count}")
        def add(self, *, count=1):
            pass

    refuses(ByName, "only plain parameters")
    refuses(OnHook, "update is a hook")
    refuses(NoDefault, "no value for steps", "steps=1")
    refuses(Text, "cannot be given word", "Enum")
    refuses(NotCommand, "held needs a method that has @command")
    refuses(Unresolved, "Wya")


def test_a_command_that_cannot_work_is_refused():
    with pytest.raises(BuildError, match="nothing can hold this command down"):
        command(release="halt")
    with pytest.raises(BuildError, match="needs brackets"):
        command(lambda self: None)


class City(Enum):
    NYC = ["new york", "big apple"]
    ROME = "rome"


type Colour = Literal["red", "blue"]


class Tour(Game):
    city, colour = City.ROME, "red"

    @command("visit {city} in {colour}")
    def visit(self, city: City, colour: Colour):
        self.city, self.colour = city, colour


@pytest.mark.parametrize("words", City.NYC.value)
def test_a_slot_takes_synonyms_and_a_type_alias(words):
    p = play(Tour())
    p.say(f"visit {words} in blue")
    p.step()
    assert (p.game.city, p.game.colour) == (City.NYC, "blue")
