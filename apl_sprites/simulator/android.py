"""Sound as Android's view host plays it, after the two MediaPlayer classes of apl-viewhost-android 2024.3."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from .component import Component
from .timers import Clock, Timer

LOADING_MS, PLAYING_MS = 100, 500
"""Nothing is fetched or decoded, so every file takes this long to load, and is this long."""


class Track(NamedTuple):
    url: str
    loops: bool


class AndroidAudio:
    """The Videos' players, which share one audio focus. `notify` runs a Video's handler, such as "End"."""

    def __init__(self, clock: Clock, notify: Callable[[Component, str], None]) -> None:
        self.clock, self.notify = clock, notify
        self.players: dict[Component, AndroidPlayer] = {}
        self.focused: AndroidPlayer | None = None

    def player(self, video: Component) -> AndroidPlayer:
        return self.players.setdefault(video, AndroidPlayer(self, video))


class AndroidPlayer:
    def __init__(self, audio: AndroidAudio, video: Component) -> None:
        self._audio, self._video = audio, video
        self.state: Literal["idle", "loading", "paused", "playing"] = "idle"
        self.track = Track("", False)  # the file that is open, which need not be the Video's source
        self.starts = 0
        self._should_play = self._took_focus = False
        self._timer: Timer | None = None

    def obey(self, order: str) -> None:
        """`order` is a ControlMedia command, or "source" when the Video has been given one."""
        match order, self.state:
            case ("setTrack", _) | ("source", "playing"):
                self._should_play = False
                self._open()
            case "play", _ if not self._should_play:
                self._should_play = True
                if self.state == "idle":
                    self._open()
                elif self.state == "paused":
                    self._start()
            case "pause", "playing" | "paused":
                self._release_focus()
                self._halt("paused", "Pause")

    def _open(self) -> None:
        self.state, self.track = "loading", Track(*self._video.values["source"][0])
        self.starts += 1
        self._after(LOADING_MS, self._loaded)

    def _loaded(self) -> None:
        self.state, self._timer = "paused", None
        if self._should_play:
            self._start()

    def _start(self) -> None:
        if not self._took_focus:  # It does not notice that it has lost the focus, so it does not ask again.
            loser, self._audio.focused, self._took_focus = self._audio.focused, self, True
            if loser and loser.state == "playing":
                loser._halt("paused", "Pause")
        self.state = "playing"
        self._post("Play")
        self._after(PLAYING_MS, None if self.track.loops else self._end)

    def _end(self) -> None:
        self._timer = None
        self._release_focus()
        self._halt("idle", "End")

    def _halt(self, state: Literal["idle", "paused"], event: str) -> None:
        self.state, self._should_play = state, False
        self._after(0, None)
        self._post(event)

    def _release_focus(self) -> None:
        self._took_focus = False
        if self._audio.focused is self:
            self._audio.focused = None

    def _post(self, event: str) -> None:
        self._audio.clock.after(0, partial(self._audio.notify, self._video, event))

    def _after(self, delay: float, action: Callable[[], None] | None) -> None:
        """Replace whatever the player was waiting for."""
        if self._timer is not None:
            self._audio.clock.cancel(self._timer)
        self._timer = self._audio.clock.after(delay, action) if action else None
