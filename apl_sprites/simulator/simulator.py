"""The engine that is written in Python."""

from collections.abc import Mapping
from typing import Any

from .android import AndroidAudio
from .commands import command_list
from .drawing import draw
from .engine import EPOCH, FRAME_MS, Engine, KeyAction, PointerAction, WallClock
from .formula import evaluate
from .inflate import Inflater
from .input import Input
from .layout import lay_out
from .observers import Observers
from .page import Page, Player
from .scope import Traps
from .screens import DEFAULT_SCREEN, Screen
from .sequencer import Sequencer
from .values import Json, from_json, to_json
from .visual_context import visual_context

_DIRECTIVE = {"source": "Document", "type": "Document", "handler": "External", "id": None, "uid": None, "value": None}


class Simulator(Engine):
    """Runs a document as Amazon's engine does, and raises AplError where that would warn.

    `traps` maps names that the document leaves undefined to functions. Evaluating `NAME[key]` calls one with the key.
    With `android`, sound behaves as in that view host, and a Video's handlers run.
    """

    def __init__(
        self,
        document: Json,
        datasources: Json | None = None,
        packages: Mapping[str, Json] | None = None,
        screen: Screen = DEFAULT_SCREEN,
        *,
        traps: Traps | None = None,
        clock: WallClock = EPOCH,
        disallow_video: bool = False,
        android: bool = False,
    ) -> None:
        self.screen = screen
        self.traps: Traps = {} if traps is None else traps
        # Parts of the document are cached by identity, so it must live as long as the simulator.
        self._sources = document, datasources, packages = from_json([document, datasources or {}, dict(packages or {})])
        self._page = page = Page(document, packages, screen, self.traps, disallow_video, clock)
        self.work = page.work
        self._events: list[Json] = []
        self._sequencer = Sequencer(page)
        page.android = AndroidAudio(page.clock, self._sequencer.media_event) if android else None
        self.layouts = 0  # how often a change has had the screen laid out again
        self._input = Input(page, self._sequencer)
        page.root, self._main_scope = Inflater(page, self._sequencer).inflate(document["mainTemplate"], datasources)
        lay_out(page.root, screen)
        self._observers = Observers(page, self._sequencer)
        self._observers.report_layouts()
        self._sequencer.mount()
        self._settle()

    @property
    def now(self) -> float:
        """Milliseconds since the document loaded."""
        return self._page.clock.now

    @property
    def components(self) -> int:
        """How many the document made."""
        return sum(1 for _ in self._page.root.walk())

    @property
    def players(self) -> list[Player]:
        """What each Video that has been given a sound is doing with it."""
        if android := self._page.android:
            return [
                Player(each.track.url, each.state == "playing", each.track.loops, each.starts)
                for each in android.players.values()
            ]
        return list(self._page.players.values())

    @property
    def video_holds_screen(self) -> bool:
        """Whether a playing Video keeps the screen on, and so the document from ever timing out."""
        return any(player.playing and video.values["screenLock"] for video, player in self._page.players.items())

    def advance(self, ms: float, step: float = FRAME_MS) -> None:
        if not step > 0:
            raise ValueError(f"The step is {step} ms, and must be more than 0.")
        page, end = self._page, self.now + ms
        while self.now < end:
            page.clock.run_until(min(self.now + step, end))
            page.publish_time()
            page.graph.spread()
            self._settle()

    def execute(self, commands: list[Json], settle: bool = True) -> None:
        scope = self._main_scope.child(event={"source": _DIRECTIVE})
        self._sequencer.run_main(command_list(from_json(commands, exact=True)), scope, None)
        if settle:
            self._settle()

    def key(self, type: KeyAction, code: str, key: str | None = None, repeat: bool = False) -> None:
        self._input.key(type, code, code if key is None else key, repeat)
        self._settle()

    def pointer(self, type: PointerAction, x: float, y: float) -> None:
        self._input.pointer(type, x, y)
        self._settle()

    def cancel(self) -> None:
        self._sequencer.stop_main()
        self._settle()

    def eval(self, expression: str, component_id: str | None = None) -> Any:
        component = self._page.root if component_id is None else self._page.find(component_id)
        value = to_json(evaluate(expression, component.scope))
        self._settle()
        return value

    def draw(self) -> list[Json]:
        items = draw(self._page.root, self.screen)
        self._settle()
        return items

    def context(self) -> Json:
        context = visual_context(self._page.root, self.screen)
        self._settle()
        return context

    def take_events(self) -> list[Json]:
        events, self._events = self._events, []
        return events

    def take_sounds(self) -> list[str]:
        sounds, self._page.sounds = self._page.sounds, []
        return sounds

    def close(self) -> None:
        """A simulator holds nothing but memory."""

    def _settle(self) -> None:
        page = self._page
        while True:
            page.clock.run_until(self.now)
            self.layouts += page.root.laid_out_for is None
            lay_out(page.root, self.screen)
            if not (self._observers.report_layouts() or self._observers.report_visibility()):
                break
        self._events += page.events
        page.events.clear()
