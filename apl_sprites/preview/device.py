"""The device that a page shows: it runs in real time, and does not stand still while the skill thinks."""

from collections import deque
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from apl_sprites.bundle.shapes import Json
from apl_sprites.errors import GameError
from apl_sprites.preview.builder import Build
from apl_sprites.preview.skill import Served, Skill
from apl_sprites.simulator import Simulator
from apl_sprites.testing.device import Device, asset_url
from apl_sprites.voice import Model


class Pending(NamedTuple):
    """A request that has not been answered."""

    envelope: Json
    abandon: Callable[[], object]


class RemoteEndpoint:
    """Passes a conversation's requests to the skill's process. Their answers gather in `arrived`, in order."""

    def __init__(self, build: Build, skill: Skill, on_arrival: Callable[[], None]) -> None:
        self._build, self._skill, self._on_arrival = build, skill, on_arrival
        self.pending: deque[Pending] = deque()
        self.arrived: deque[Served] = deque()

    def model(self, locale: str) -> Model:
        return self._build.models[locale]

    def answer(self, envelope: Json) -> None:
        self.pending.append(Pending(envelope, self._skill.request(self._build.bundle, envelope, self._arrive)))

    def _arrive(self, answer: Served) -> None:
        self.arrived.append(answer)
        self._on_arrival()


class LiveDevice(Device):
    """It has no screen until the launch is answered. `audio` has changes for the page's two players."""

    def __init__(self, build: Build, skill: Skill, on_arrival: Callable[[], None], screen: str, locale: str) -> None:
        self.audio: list[Json] = []
        self.notices: list[str] = []
        self.answered = 0
        self._endpoint = RemoteEndpoint(build, skill, on_arrival)
        super().__init__(
            build.bundle,
            screen=screen,
            locale=locale if locale in build.models else None,
            open_engine=Simulator,
            endpoint=self._endpoint,
            now=datetime.now().astimezone(),
        )

    @property
    def has_screen(self) -> bool:
        return bool(self._engines)

    @property
    def is_playing(self) -> bool:
        return self.showing and not self.ended

    @property
    def is_waiting(self) -> bool:
        return bool(self._endpoint.pending)

    def take_answers(self) -> bool:
        """Obey those that have arrived, and tell whether there were any."""
        before = self.answered
        while self._endpoint.arrived:
            answer, request = self._endpoint.arrived.popleft(), self._endpoint.pending.popleft()
            self.answered += 1
            if answer.error or not (answer.response or self.has_screen):
                raise GameError(None, answer.error or answer.notices[0])
            self.notices += answer.notices
            if answer.response:
                self._obey(self.conversation.receive(request.envelope, answer.response))
        return self.answered > before

    def leave(self, save: bool) -> None:
        for request in self._endpoint.pending:
            request.abandon()
        if save and self.has_screen and not self.ended:
            self.conversation.end()

    def _sound(self, verb: str, url: str) -> None:
        loop = any(key.startswith("music") and asset_url(asset) == url for key, asset in self.bundle.assets.items())
        if verb in ("play", "pause"):
            self.audio.append({"player": loop, "loop": loop, "url": url if verb == "play" else None})
