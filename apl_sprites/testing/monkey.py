"""A player who has no idea of the rules."""

import math
import random
from collections.abc import Iterator

from apl_sprites.bundle.speech import NUMBER, WHOLE_NUMBER
from apl_sprites.testing.player import Play
from apl_sprites.testing.views import Cells, State, fields
from apl_sprites.voice.lines import examples

SECONDS_BETWEEN_INPUTS = 0.3
INPUTS_BETWEEN_INTERRUPTIONS = 60
SECONDS_TO_ANSWER = 0.5
PATIENCE = 0.95
"""The share of its other inputs that it holds back while Alexa speaks or listens, so that questions get asked."""
NAMES = ["Ada", "Bo", "Kim", "Jean-Luc", "D'Arcy", "さくら"]
PAUSE = "Pause"


class Monkey:
    """Gives a game its phrases, answers, keys, buttons, taps and drags at random: the same ones for the same seed.

    With `interrupts` it also pauses the game for a moment, now and then.
    """

    def __init__(self, playing: Play, seed: int = 1, interrupts: bool = True) -> None:
        self._playing, self._dice, self._interrupts = playing, random.Random(seed), interrupts
        self._phrases = examples(playing.bundle.skill, playing.locale)
        self._keys = playing.keys
        self._held: list[str] = []
        self._has_paused = False

    def play(self, seconds: float) -> None:
        """Fail at the first fault, and if a field is NaN at the end of any second. A skill that ends is reopened."""
        __tracebackhide__ = True
        fps = self._playing.bundle.fps
        for left in reversed(range(round(seconds * fps))):
            if self._playing.ended:
                self._playing.launch()
            self.act()
            self._playing.step()
            if left % math.ceil(fps) == 0:
                self.inspect()

    def act(self) -> None:
        """One tick's input: mostly none, and sometimes several."""
        __tracebackhide__ = True
        playing = self._playing
        if playing.bundle.skill.get("asking") and not self._has_paused:
            if playing.listening and self._dice.random() < 1 / (SECONDS_TO_ANSWER * playing.bundle.fps):
                self._answer()
            if (playing.speaking or playing.listening) and self._dice.random() < PATIENCE:
                return
        while self._dice.random() < 1 / (1 + SECONDS_BETWEEN_INPUTS * self._playing.bundle.fps):
            actions = [self._touch, *[self._speak] * bool(self._phrases), *[self._type] * bool(self._keys)]
            self._dice.choice(actions)()
            if self._has_paused:
                self._has_paused = False
                if self._playing.game.paused:  # A restart may have ended the pause.
                    self._playing.press_button(PAUSE)
            elif self._interrupts and self._dice.randrange(INPUTS_BETWEEN_INTERRUPTIONS) == 0:
                self._has_paused = True
                self._playing.press_button(PAUSE)
                return  # The game is paused only once a tick has run.

    def inspect(self) -> None:
        """Read every field of the game, its scene and its sprites, and fail if one is NaN."""
        __tracebackhide__ = True
        state = State(self._playing)
        for view in (state.game, state.scene, *state.sprites()):
            for name, value in fields(view).items() if view is not None else ():
                if any(map(math.isnan, _floats(value))):
                    raise AssertionError(f"After {self._playing.ticks} ticks, {name} of {view} is {value}.")

    def _speak(self) -> None:
        ways = self._dice.choice(self._phrases)
        self._playing.hear(self._dice.choice(ways) if len(ways) > 1 else ways[0])

    def _answer(self) -> None:
        """Mostly with what the question expects."""
        question, dice = self._playing.conversation.question(), self._dice
        if question and question.expect in (WHOLE_NUMBER, NUMBER):
            likely = [str(dice.randint(0, dice.choice([4, 4, 10, 100])))]
        else:
            likely = self._playing.choices or NAMES
        self._playing.hear(dice.choice(likely if dice.random() < 0.9 else NAMES))

    def _type(self) -> None:
        playing, key = self._playing, self._dice.choice(self._keys)
        if self._held and self._dice.random() < 0.6:
            playing.release(self._held.pop(0))
        elif key in self._held:
            playing.repeat(key)
        elif self._dice.random() < 0.5:
            playing.press(key)
        else:
            playing.hold(key)
            self._held.append(key)

    def _touch(self) -> None:
        playing, dice = self._playing, self._dice
        width, height = playing.bundle.size
        place = dice.uniform(0, width), dice.uniform(0.25 * height, height)  # below the pause button
        if playing.is_touching:
            playing.drag(*place) if dice.random() < 0.4 else playing.lift()
            return
        if dice.random() < 0.5 and (buttons := [text for text in playing.buttons if text != PAUSE]):
            playing.hold_button(dice.choice(buttons))
        else:
            playing.touch(*place)
        if dice.random() < 0.5:
            playing.lift()


def _floats(value: object) -> Iterator[float]:
    if isinstance(value, float):
        yield value
    elif isinstance(value, list | tuple | set | dict | Cells):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _floats(item)
