"""One page's game: it takes the page's messages, runs ticks on time, and gives messages for the page."""

from collections.abc import Callable
from contextlib import suppress

from apl_sprites.bundle import Command
from apl_sprites.bundle.shapes import Json
from apl_sprites.errors import GameError, GameFault
from apl_sprites.preview import display
from apl_sprites.preview.builder import describe
from apl_sprites.preview.device import LiveDevice
from apl_sprites.preview.invocation import invoked, opening_phrase
from apl_sprites.preview.metronome import Metronome
from apl_sprites.preview.project import Project
from apl_sprites.preview.skill import Served, Skill
from apl_sprites.testing.views import State

FIELDS_SECONDS = 0.2
FARTHEST_POINTER = 1e6


class Session:
    """`wake` asks for another `turn`, because something has happened that was neither a message nor a tick."""

    def __init__(self, project: Project, skill: Skill, clock: Callable[[], float], wake: Callable[[], None]) -> None:
        self._project, self._skill, self._clock, self._wake = project, skill, clock, wake
        self._device: LiveDevice | None = None
        self._metronome: Metronome | None = None
        self._picked: tuple[str, str] | None = None
        self._times_forgotten = project.times_forgotten
        self._paused = self._overlay = self._changed = False
        self._one_shot = ""
        self._fields_due = 0.0
        self._commands: list[Command] | None = None
        self._outbox: list[Json] = []
        self._notices: list[str] = []

    @property
    def idle_seconds(self) -> float | None:
        """How long until a tick is due, or None if the game stands still."""
        return self._metronome.seconds_left if self._metronome else None

    def turn(self, messages: list[Json]) -> list[Json]:
        try:
            for message in messages:
                self._receive(message)
            if self._device:
                self._advance(self._device)
        except Exception as error:
            self._show_last_frame()
            self._stop("The game stopped", describe(error))
        outbox = self._outbox + [{"type": "notice", "text": text} for text in self._notices]
        self._outbox, self._notices = [], []
        return outbox

    def close(self) -> None:
        """End the game, and save what it shows unless saves have been forgotten since it began."""
        device, self._device, self._metronome = self._device, None, None
        if device:
            device.leave(save=self._times_forgotten == self._project.times_forgotten)
        self._times_forgotten = self._project.times_forgotten

    def _receive(self, message: Json) -> None:
        match message:
            case {"op": "launch", "screen": str(screen), "locale": str(locale)}:
                self._picked = screen, locale
                self._launch()
            case {"op": "reload"}:
                self._launch()
            case {"op": "forget"}:
                self._skill.forget_saves(self._pass_on)
                self._project.forget_saves()
                self.close()
            case {"op": "pause", "on": bool(on)}:
                self._paused, self._changed = on, True
            case {"op": "overlay", "on": bool(on)}:
                self._overlay, self._changed = on, True
            case {"op": "say", "text": str(text)}:
                self._hear(text)
            case {"op": "command", "name": str(name), "arguments": dict(arguments)}:
                self._give(name, arguments)
            case _ if self._device and self._device.is_playing:
                self._play(self._device, message)

    def _play(self, device: LiveDevice, message: Json) -> None:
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

    def _hear(self, text: str) -> None:
        device, build = self._device, self._project.build
        if not (device and build):
            self._notices.append("Nothing heard that, because the game is not running.")
            return
        model = build.models[device.locale]
        if (rest := invoked(model, text)) is not None:
            self._launch()
            self._one_shot = rest
        elif device.ended:
            self._notices.append(f'Nothing heard that, because the skill has ended. Say "{opening_phrase(model)}".')
        elif device.has_screen:
            device.hear(text)
            self._changed = True
        else:
            self._one_shot = text

    def _give(self, name: str, arguments: Json) -> None:
        device = self._device
        if not (device and device.is_playing):
            self._notices.append("Nothing was sent, because the game is not running.")
            return
        try:
            device.send(name, **arguments)
        except GameFault:
            raise
        except GameError as refusal:
            self._notices.append(str(refusal))

    def _launch(self) -> None:
        self.close()
        project, build = self._project, self._project.build
        self._outbox.append({"type": "warnings", "texts": project.warnings})
        if project.error:
            self._stop("The game does not build", project.error)
        elif build and self._picked:
            self._device = device = LiveDevice(build, self._skill, self._wake, *self._picked)
            self._outbox.append(display.game(device) | {"opening": opening_phrase(build.models[device.locale])})
            self._commands, self._one_shot, self._fields_due = None, "", 0

    def _stop(self, title: str, text: str) -> None:
        if self._device:
            self._device.leave(save=False)
        self._device = self._metronome = None
        self._outbox.append({"type": "error", "title": title, "text": text})

    def _pass_on(self, answer: Served) -> None:
        self._notices += answer.notices
        self._wake()

    def _advance(self, device: LiveDevice) -> None:
        self._changed |= device.take_answers()
        self._notices += device.notices
        device.notices.clear()
        if self._one_shot and device.has_screen:
            device.hear(self._one_shot)
            self._one_shot = ""
        if self._paused or not device.has_screen:
            self._metronome = None
        else:
            self._metronome = self._metronome or Metronome(device.bundle.fps, self._clock)
            if ticks := self._metronome.take_ticks():
                device.step(ticks)
                self._changed = True
        if device.ended:
            self._metronome = None
        if self._changed and device.has_screen:
            self._show(device)

    def _show_last_frame(self) -> None:
        """The screen and the fields as the tick that failed left them."""
        self._metronome = None
        if self._device and self._device.has_screen:
            with suppress(GameError):
                self._show(self._device)

    def _show(self, device: LiveDevice) -> None:
        state, drawn = State(device), device.engine.draw()
        frame = display.take_frame(device, drawn) | {"rate": round(self._metronome.rate if self._metronome else 0)}
        if self._overlay and device.showing:
            frame["marks"] = display.marks(state, drawn)
        if not self._metronome or self._clock() >= self._fields_due:
            self._fields_due = self._clock() + FIELDS_SECONDS
            frame |= {"fields": display.field_groups(state) if device.showing else [], "choices": device.choices}
            self._offer_controls(device, state.scene if device.showing else None)
        self._outbox.append(frame)
        self._changed = False

    def _offer_controls(self, device: LiveDevice, scene: object) -> None:
        """Those that work in this scene, if they are not on the page already."""
        commands = [each for each in device.bundle.skill["commands"] if each["scene"] in (None, scene)]
        if commands != self._commands:
            self._commands = commands
            self._outbox.append(display.controls(device, commands))
