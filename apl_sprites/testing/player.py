"""What a player can do and see, for tests."""

import math
import os
import re
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import cached_property
from typing import Any

lazy from PIL.Image import Image

from apl_sprites import Game
from apl_sprites.alexa.saves import Store
from apl_sprites.alexa.shared import SharedStore
from apl_sprites.api.handlers import SWIPES
from apl_sprites.bundle import IDLE_SECONDS
from apl_sprites.bundle.messages import Line
from apl_sprites.bundle.values import name_of
from apl_sprites.deploy.local_services import Services, filled
from apl_sprites.errors import GameError, did_you_mean, listed
from apl_sprites.simulator import Screen
from apl_sprites.testing.alexa import Alexa
from apl_sprites.testing.conversation import has_entry, held_saves, store_with
from apl_sprites.testing.device import DEFAULT_SCREEN, Device
from apl_sprites.testing.loading import Members, Playable, load
from apl_sprites.testing.views import NO_SPRITE, Cells, State, View
lazy from apl_sprites.simulator.raster import Rasterizer

SELECT = "Select"
"""The middle key of a Fire TV remote. It arrives as Enter, but Android swallows its first key-down."""
TICKS_TO_SPEAK = 2
"""In a game that speaks, the skill's own lines go through its queue."""


def play(
    game: Playable,
    seed: int = 1,
    screen: str | Screen | None = None,
    locale: str | None = None,
    saves: Store | Mapping[str, object] | None = None,
    now: datetime | None = None,
    alexa: Alexa | None = None,
    store: SharedStore | Mapping[str, Mapping[str, float]] = frozendict(),
    apis: Mapping[str, object] = frozendict(),
) -> Play:
    """Launch a game: a path (relative to the calling file), the `game` object, or a bundle.

    `saves` gives saved fields their values, as in `{"best": 7}`, or is the `saves` of an earlier play.
    `now` sets the device's clock, and its time zone if it has one. `alexa` sets how she times her speech.
    `store` fills server.py's store, by table and key, or is the `store` of another play. `apis` has the JSON that each
    path of Alexa's APIs gives.
    """
    __tracebackhide__ = True
    bundle = load(game)
    if isinstance(saves, Mapping):
        saves = store_with(bundle, {name: list(v) if isinstance(v, Cells) else v for name, v in saves.items()})
    services = Services((store if isinstance(store, SharedStore) else filled(store)).tables, apis)
    playing = Play(
        bundle,
        seed=seed,
        screen=screen or DEFAULT_SCREEN,
        locale=locale,
        saves=saves,
        now=now,
        alexa=alexa,
        services=services,
    )
    if isinstance(game, Game):
        playing.members = Members(game)
    return playing


class Play(Device):
    """A game being played. Input only queues: it takes effect in the next tick. Places are in stage units."""

    members: Members | None = None
    _finger: tuple[float, float] | None = None

    # Time

    def wait(self, seconds: float) -> None:
        """Step for as long as the game's own `wait` would: to the nearest tick, and at least one."""
        __tracebackhide__ = True
        self.step(max(round(seconds * self.bundle.fps), 1) if seconds > 0 else 0)

    def until[T](self, condition: Callable[[], T], seconds: float = 60) -> T:
        """Step until the condition gives something true, and return that. Fail if it never does."""
        __tracebackhide__ = True
        last = self.ticks + math.ceil(seconds * self.bundle.fps)
        while not (result := condition()):
            if self.ticks >= last:
                raise AssertionError(f"The condition did not hold within {seconds:g} seconds of play.")
            self.step()
        return result

    # Input

    def say(self, utterance: str, strict: bool = True, heard_as: str | None = None) -> str:
        """Speak to the skill, and return its answer.

        Words that it does not know raise, unless a question is open or `strict` is off. `heard_as` is a slot type for
        Alexa to take them as by mistake.
        """
        __tracebackhide__ = True
        before, question = len(self.speech), self.conversation.question()
        reply = self.hear(utterance, heard_as)
        if strict and not question and not reply.understood:
            remedy = did_you_mean(utterance, self.conversation.phrases(), "Some phrases")
            if self.bundle.skill.get("asking"):
                remedy = f"No question is open: wait for one with until(lambda: p.listening). {remedy}".strip()
            raise GameError(None, f'The skill does not understand "{utterance}".', remedy)
        for _ in range(TICKS_TO_SPEAK * any(has_entry(directive, Line) for directive in reply.directives)):
            self.step(len(self.speech) == before)
        return " ".join(self.speech[before:])

    def silence(self) -> None:
        """Say nothing, through the reprompt, until the open question or else the next one has given None."""
        __tracebackhide__ = True

        def number() -> int:
            return question.question if (question := self.conversation.question()) else 0

        self.step()  # An answer may be waiting.
        asked = self.until(number)
        self.until(lambda: self.ended or number() != asked, IDLE_SECONDS)
        self.step()

    @property
    def keys(self) -> list[str]:
        """Those that the game's commands have, in any scene."""
        return list(dict.fromkeys(key for command in self.bundle.skill["commands"] for key in command["keys"]))

    def press(self, key: str) -> None:
        self.hold(key)
        self.release(key)

    def hold(self, key: str) -> None:
        if key != SELECT:
            self.key("down", *code_and_key(key))

    def repeat(self, key: str) -> None:
        """What a keyboard sends again and again while a key is down."""
        self.key("down", *code_and_key(key), repeat=True)

    def release(self, key: str) -> None:
        self.key("up", *code_and_key(key))

    def tap(self, x: float, y: float) -> None:
        self.touch(x, y)
        self.lift()

    def touch(self, x: float, y: float) -> None:
        self._put_down(self._stage_to_screen(x, y) if self.showing else (x, y))

    def drag(self, x: float, y: float) -> None:
        if self._finger is None:
            raise GameError(None, "No finger is down, so there is nothing to drag.", "Use touch first.")
        self._finger = self._stage_to_screen(x, y) if self.showing else (x, y)
        self.pointer("move", *self._finger)

    def swipe(self, direction: str) -> None:
        """ "left", "right", "up" or "down". A finger that is down, as on a button, goes that way and comes back."""
        if direction not in SWIPES:
            raise GameError(None, f'There is no direction "{direction}".', did_you_mean(direction, SWIPES, "They"))
        was_down = self._finger
        x, y = start = was_down or self._stage_to_screen(self.bundle.size[0] / 2, self.bundle.size[1] / 2)
        if not was_down:
            self._put_down(start)
        reach = min(self.screen.dp) / 5 * (-1 if direction in ("left", "up") else 1)
        self._finger = (x + reach, y) if direction in ("left", "right") else (x, y + reach)
        self.pointer("move", *self._finger)
        if was_down:
            self._finger = start
            self.pointer("move", *start)
        else:
            self.lift()

    @property
    def is_touching(self) -> bool:
        return self._finger is not None

    def lift(self) -> None:
        finger, self._finger = self._finger, None
        if finger:
            self.pointer("up", *finger)

    def press_button(self, text: str) -> None:
        self.hold_button(text)
        self.lift()

    def hold_button(self, text: str) -> None:
        """Keep a finger on the button until `lift`."""
        __tracebackhide__ = True
        buttons = self._buttons()
        if text not in buttons:
            remedy = f"The buttons on screen are {listed(buttons)}." if buttons else "It shows no buttons."
            raise GameError(None, f'The screen has no button "{text}".', remedy)
        left, top, width, height = buttons[text]
        self._put_down((left + width / 2, top + height / 2))

    @cached_property
    def _stage_to_screen(self) -> Callable[[float, float], tuple[float, float]]:
        return self.stage_to_screen(self.engine.draw())

    def _put_down(self, place: tuple[float, float]) -> None:
        self.lift()  # A device follows only one finger.
        self._finger = place
        self.pointer("down", *place)

    # State

    @property
    def _state(self) -> State:
        if not self.showing:
            raise GameError(None, "The game is not on the screen.", "A handler in server.py starts it with launch.")
        return State(self, self.members) if self.members else State(self)

    @property
    def game(self) -> View:
        return self._state.game

    @property
    def scene(self) -> View | None:
        return self._state.scene

    @property
    def saved(self) -> dict[str, Any]:
        """What the store holds for the game's saved fields. It is empty until the first save."""
        held, shapes, state = held_saves(self.bundle, self.saves), self.bundle.skill["saved"], self._state
        return {name: state.plain(value, shapes[name]) for name, value in held.items()}

    def all(self, cls: type | str) -> list[View]:
        """The living sprites, subclasses included, oldest first within each class."""
        return self._state.sprites(cls)

    def first(self, cls: type | str) -> View:
        """The first of `all`, or a sprite that is false."""
        return next(iter(self.all(cls)), self._state.sprite(NO_SPRITE))

    def one(self, cls: type | str) -> View:
        """The only sprite of a class. Fail if there are none or several."""
        __tracebackhide__ = True
        sprites = self.all(cls)
        if len(sprites) != 1:
            raise AssertionError(f"Expected one {name_of(cls)}, but {len(sprites)} are alive.")
        return sprites[0]

    # The screen

    @property
    def labels(self) -> list[str]:
        """The text on screen, apart from buttons."""
        return ["\n".join(item["lines"]) for item in self.engine.draw() if item["id"] == "label" and item["text"]]

    @property
    def buttons(self) -> list[str]:
        return list(self._buttons())

    def _buttons(self) -> dict[str, list[float]]:
        """Each goes by its caption, or if it shows a picture, by its text in the code."""
        commands, drawn = self.bundle.skill["commands"], self.engine.draw()
        names = {
            f"button{each['number']}": each["button"][self.locale] or each["name"].partition(".")[2]
            for each in commands
            if each["button"]
        }
        found = {}
        for at, item in enumerate(drawn):
            if item["id"] in names or re.fullmatch(r"choice\d", item["id"]):
                face = next((each for each in drawn[at:] if each["type"] in ("Text", "Image")), {})
                name = names.get(item["id"]) or str(item["id"])
                found["\n".join(face["lines"]) if "lines" in face else name] = item["clip"]
            elif item["id"] == "buttonPause":
                found["Pause" if "Pause" not in found else "II"] = item["clip"]
        return found

    def screenshot(self, path: str | os.PathLike[str] | None = None) -> Image:
        picture = self.rasterizer.render(self.engine.draw(), self.screen)
        if path is not None:
            picture.save(path)
        return picture

    @cached_property
    def rasterizer(self) -> Rasterizer:
        assets = self.assets
        return Rasterizer(lambda url: assets[url].content)


def code_and_key(name: str) -> tuple[str, str]:
    """A key event names the key twice: by its place, as in "KeyA", and by what it types, as in "a"."""
    if name == SELECT:
        return "Enter", "Enter"
    if name in ("Space", " "):
        return "Space", " "
    if len(name) == 1 and name.isascii() and name.isalnum():
        return ("Digit" if name.isdigit() else "Key") + name.upper(), name
    return name, name[-1].lower() if name[:-1] in ("Key", "Digit") else name
