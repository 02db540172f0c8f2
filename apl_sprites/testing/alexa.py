"""How long Alexa speaks and listens, in a test's own time."""

import math
import re
from dataclasses import dataclass
from typing import Literal, get_args

from apl_sprites.alexa.turn import find
from apl_sprites.bundle.messages import Spoken
from apl_sprites.bundle.shapes import Json
from apl_sprites.bundle.speech import ms_a_character
from apl_sprites.errors import GameError, did_you_mean
from apl_sprites.testing.conversation import RENDER, Reply, has_entry, plain

Sign = Literal["on time", "early", "late", "never"]
BREATH_MS, LATE_MS, LISTENING_MS = 500, 3_000, 8_000


@dataclass(frozen=True)
class Alexa:
    """What is not known of a real device, so that a test can try each possibility."""

    sign: Sign = "on time"
    """When the commands that go with speech arrive: as it ends, as it begins, 3 seconds after its end, or never."""
    pace: float = 1
    """How many times as long as usual she takes to speak."""
    closes_after_silence: bool = False
    """Whether the session ends when a reprompt gets no answer. The document stays."""

    def __post_init__(self) -> None:
        if self.sign not in get_args(Sign):
            raise GameError(None, f'There is no sign "{self.sign}".', did_you_mean(self.sign, get_args(Sign), "They"))


class Turns:
    """Whose turn it is to speak. Times are in milliseconds."""

    def __init__(self, alexa: Alexa, locale: str) -> None:
        self._alexa, self._locale = alexa, locale
        self._now = self._until = 0.0
        self._saying, self._is_open = "", False
        self._reprompt: Json = {}
        self._held: list[tuple[float, Json]] = []
        self.cut_off: list[str] = []

    @property
    def speaking(self) -> bool:
        return self._now < self._until

    @property
    def listening(self) -> bool:
        return self._is_open and not self.speaking

    def interrupt(self) -> None:
        """The player speaks, so Alexa stops, and what waited for her is due."""
        self._held = [(due - max(self._until - self._now, 0), directive) for due, directive in self._held]
        self._until, self._is_open = min(self._until, self._now), False

    def take(self, reply: Reply) -> list[Json]:
        """A response cuts off her speech, and shuts the microphone. Gives the directives to obey at once."""
        response = find(dict, reply.response, "response")
        self.cut_off += [self._saying] * self.speaking
        self.interrupt()
        if reply.ended:
            return reply.directives
        self._begin(find(dict, response, "outputSpeech"))
        self._is_open = response.get("shouldEndSession") is False
        self._reprompt = find(dict, response, "reprompt", "outputSpeech")
        signs = [directive for directive in reply.directives if has_entry(directive, Spoken)]
        if not signs or self._alexa.sign == "early":
            return reply.directives
        is_launch = any(directive["type"] == RENDER for directive in reply.directives)
        held = signs if is_launch else reply.directives
        due = self._until + LATE_MS * (self._alexa.sign == "late")
        self._held += [(due, each) for each in held if not (self._alexa.sign == "never" and each in signs)]
        return [directive for directive in reply.directives if directive not in held]

    def advance(self, ms: float) -> str | None:
        """Let time pass. After a silence, gives the reprompt, or "" if she has stopped listening."""
        self._now += ms
        if not self._is_open or self._now < self._until + LISTENING_MS:
            return None
        reprompt, self._reprompt, self._is_open = self._reprompt, {}, bool(self._reprompt)
        self._begin(reprompt)
        return self._saying

    def take_due(self) -> list[Json]:
        due = [directive for time, directive in self._held if time <= self._now]
        self._held = [each for each in self._held if each[0] > self._now]
        return due

    def _begin(self, speech: Json) -> None:
        self._saying = plain(speech)
        breaks = re.findall(r'<break time="([0-9.]+)(m?)s"', speech.get("ssml", ""))
        pauses = math.fsum(float(time) * (1 if is_ms else 1000) for time, is_ms in breaks)
        talk = len(self._saying) * ms_a_character(self._locale) * self._alexa.pace
        self._until = self._now + (talk + pauses + BREATH_MS if speech else 0)
