"""One page's game: it takes the page's messages, runs ticks on time, and gives messages for the page."""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

from apl_sprites import voice
from apl_sprites.alexa.saves import FileStore
from apl_sprites.bundle import Command
from apl_sprites.bundle.shapes import Json
from apl_sprites.preview import display
from apl_sprites.preview.builder import describe
from apl_sprites.preview.project import Project
from apl_sprites.simulator import Simulator
from apl_sprites.testing.device import Device, asset_url
from apl_sprites.testing.views import State

MAX_TICKS_BEHIND = 3
"""Past this the game slows down, rather than falling ever further behind."""
FIELDS_SECONDS = 0.2
RATE_SECONDS = 2
FARTHEST_POINTER = 1e6
MAX_CHIPS = 60


class AudibleDevice(Device):
    """Keeps changes for the page's two players, in place of a list of the sounds played."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.changes: list[Json] = []
        super().__init__(*arguments, **options)

    def _sound(self, verb: str, url: str) -> None:
        loop = any(key.startswith("music") and asset_url(asset) == url for key, asset in self.bundle.assets.items())
        if verb in ("play", "pause"):
            self.changes.append({"player": loop, "loop": loop, "url": url if verb == "play" else None})


class Session:
    def __init__(self, project: Project, seed: int | None, clock: Callable[[], float]) -> None:
        self._project, self._seed, self._clock = project, seed, clock
        self._device: AudibleDevice | None = None
        self._choices: Json | None = None
        self._times_forgotten = project.times_forgotten
        self._paused = self._overlay = self._changed = False
        self._due = self._fields_due = 0.0
        self._tick_times: deque[float] = deque()
        self._commands: list[Command] | None = None
        self._outbox: list[Json] = []

    @property
    def idle_seconds(self) -> float | None:
        """How long until a tick is due, or None if only a message can change anything."""
        return max(self._due - self._clock(), 0) if self._is_running else None

    @property
    def _is_running(self) -> bool:
        return self._device is not None and not (self._paused or self._device.ended)

    def turn(self, messages: list[Json]) -> list[Json]:
        try:
            if self._times_forgotten != self._project.times_forgotten:
                self._launch()
            for message in messages:
                self._receive(message)
            if self._device:
                self._catch_up(self._device)
                if self._changed:
                    self._show(self._device)
        except Exception as error:
            self._stop("The game stopped", describe(error))
        outbox, self._outbox = self._outbox, []
        return outbox

    def _receive(self, message: Json) -> None:
        match message:
            case {"op": "launch", "screen": str(), "locale": str()}:
                self._choices = message
                self._launch()
            case {"op": "reload"}:
                self._launch()
            case {"op": "forget"}:
                self._project.forget_saves()
                self._launch()
            case {"op": "pause", "on": bool(on)}:
                self._paused, self._changed = on, True
                self._start_clock()
            case {"op": "overlay", "on": bool(on)}:
                self._overlay, self._changed = on, True
            case _ if self._device:
                self._play(self._device, message)

    def _play(self, device: Device, message: Json) -> None:
        match message:
            case {
                "op": "key",
                "type": "down" | "up" as type,
                "code": str(code),
                "key": str(key),
                "repeat": bool(again),
            }:
                device.key(type, code, key, again)
            case {"op": "pointer", "type": "down" | "move" | "up" | "cancel" as type, "x": x, "y": y}:
                if all(isinstance(each, int | float) and abs(each) < FARTHEST_POINTER for each in (x, y)):
                    device.pointer(type, float(x), float(y))
            case {"op": "step"}:
                device.step()
                self._changed = True
            case {"op": "say", "text": str(text)}:
                had_ended = device.ended
                device.hear(text)
                self._changed = True
                if had_ended:
                    self._start_clock()

    def close(self) -> None:
        """End the game, and save what it shows unless saves have been forgotten since it began."""
        device, self._device = self._device, None
        if device and not device.ended and self._times_forgotten == self._project.times_forgotten:
            device.conversation.end()
        self._times_forgotten = self._project.times_forgotten

    def _launch(self) -> None:
        self.close()
        bundle, error = self._project.bundle, self._project.error
        if error:
            self._stop("The game does not build", error)
        elif bundle and self._choices:
            skill, locale = bundle.skill, self._choices["locale"]
            self._device = device = AudibleDevice(
                bundle,
                seed=self._seed,
                screen=self._choices["screen"],
                locale=locale if locale in skill["locales"] else None,
                saves=FileStore(self._project.saves),
                open_engine=Simulator,
            )
            width, height = device.screen.dp
            self._outbox.append(
                {"type": "game", "name": skill["name"][device.locale], "fps": bundle.fps, "saves": bool(skill["saved"])}
                | {"locales": skill["locales"], "locale": device.locale}
                | {"width": width, "height": height, "round": device.screen.shape == "round"}
            )
            self._commands, self._changed, self._fields_due = None, True, 0
            self._start_clock()

    def _stop(self, title: str, text: str) -> None:
        self._device = None
        self._outbox.append({"type": "error", "title": title, "text": text})

    def _start_clock(self) -> None:
        self._tick_times = deque([self._clock()])
        self._due = self._clock() + (1 / self._device.bundle.fps if self._device else 0)

    def _catch_up(self, device: Device) -> None:
        now, delay = self._clock(), 1 / device.bundle.fps
        if not self._is_running or now < self._due:
            return
        self._due = max(self._due, now - (MAX_TICKS_BEHIND - 1) * delay)
        ticks = math.floor((now - self._due) / delay) + 1
        device.step(ticks)
        self._due += ticks * delay
        self._changed = True
        self._tick_times.extend([now] * ticks)
        while len(self._tick_times) > 2 and self._tick_times[0] < now - RATE_SECONDS:
            self._tick_times.popleft()

    def _show(self, device: AudibleDevice) -> None:
        state, drawn = State(device), device.engine.draw()
        span = self._tick_times[-1] - self._tick_times[0]
        frame = {
            "type": "frame",
            "tick": device.ticks,
            "rate": round((len(self._tick_times) - 1) / span if span else device.bundle.fps),
            "ended": device.ended,
            "items": display.paint_list(drawn),
            "marks": display.marks(state, drawn) if self._overlay else [],
            "sounds": device.changes,
            "speech": device.speech,
        }
        device.changes, device.speech, self._changed = [], [], False
        if not self._is_running or self._clock() >= self._fields_due:
            self._fields_due = self._clock() + FIELDS_SECONDS
            frame["fields"] = display.field_groups(state)
            self._offer_controls(device, state.scene)
        self._outbox.append(frame)

    def _offer_controls(self, device: Device, scene: object) -> None:
        """The phrases and keys that work in this scene."""
        skill = device.bundle.skill
        commands = [each for each in skill["commands"] if each["scene"] is None or scene == each["scene"]]
        if commands == self._commands:
            return
        self._commands = commands
        controls = {
            "type": "controls",
            "phrases": voice.example_phrases({**skill, "commands": commands}, device.locale, MAX_CHIPS),
            "keys": [(" ".join(each["keys"]), each["name"]) for each in commands if each["keys"]],
        }
        self._outbox.append(controls)
