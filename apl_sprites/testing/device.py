"""An Alexa device with a screen: an engine that shows the game, in conversation with its skill."""

import math
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, Literal, Self

from apl_sprites.alexa.saves import Store
from apl_sprites.alexa.shared import SharedStore
from apl_sprites.bundle import EVENT, FAULT_TRAP, GAME, HELP_EVENT, PRINT_TRAP, Asset, Bundle, append, wire
from apl_sprites.bundle.naming import parameter_entry, queue_for
from apl_sprites.bundle.shapes import Json, Misfit
from apl_sprites.bundle.speech import choices_in
from apl_sprites.bundle.text import from_device
from apl_sprites.deploy.local_services import Services
from apl_sprites.errors import GameError, GameFault, Where, did_you_mean
from apl_sprites.simulator import FINISH_EVENT, SCREENS, SEND_EVENT, Engine, HugeNumber, Screen, WallClock, open_engine
from apl_sprites.testing.alexa import Alexa, Turns
from apl_sprites.testing.conversation import EXECUTE, RENDER, Conversation, Endpoint, Reply

DEFAULT_SCREEN = "show5"
HEAD_START_MS = 1
"""Each step ends this long after its tick is due, so the last bit of a delay such as 1000/30 never loses a tick."""
NOTICE = {
    "type": "Text",
    "width": "100%",
    "height": "100%",
    "color": "white",
    "fontSize": 24,
    "textAlign": "center",
    "textAlignVertical": "center",
    "text": "server.py has the screen, so the game is not running.",
}
NO_GAME = {"type": "APL", "version": "2024.1", "mainTemplate": {"item": NOTICE}}
"""Stands in for any other document, since the simulator covers only the APL that games use."""


def find_screen(name: str) -> Screen:
    if name not in SCREENS:
        raise GameError(None, f'There is no screen "{name}".', did_you_mean(name, SCREENS, "The screens"))
    return SCREENS[name]


def asset_url(asset: Asset) -> str:
    return f"/assets/{asset.name}"


class Device:
    """Launches the game at once. Time passes only in `step` and `stall`. Places are in the screen's dp."""

    engine: Engine

    def __init__(
        self,
        bundle: Bundle,
        *,
        seed: int | None = 1,
        screen: str | Screen = DEFAULT_SCREEN,
        locale: str | None = None,
        saves: Store | None = None,
        open_engine: Callable[..., Engine] = open_engine,
        prints: bool = True,
        endpoint: Endpoint | None = None,
        now: datetime | None = None,
        alexa: Alexa | None = None,
        services: Services | None = None,
    ) -> None:
        services = services or Services()
        self.store = SharedStore(services.tables)
        self.bundle = bundle
        self.screen = screen if isinstance(screen, Screen) else find_screen(screen)
        self.locale = locale or bundle.skill["locales"][0]
        self.assets = {asset_url(asset): asset for asset in bundle.assets.values()}
        self.ticks = 0
        self.ended = self.finished = False
        self.showing = False
        """Whether the game is on the screen. A handler in server.py may draw nothing, or a document of its own."""
        self.response: Json = {}
        self.sounds: list[str] = []
        self.speech: list[str] = []
        self.events: list[tuple[Any, ...]] = []
        self._open_engine, self._prints = open_engine, prints
        self._faults: list[int] = []
        self._parameters: dict[str, list[object]] = {}
        self._alexa = alexa or Alexa()
        self._turns = Turns(self._alexa, self.locale)
        self._clock = WallClock.at(now) if now else WallClock()
        # The callbacks below hold this list and not the device, so dropping a device closes its engine at once.
        engines: list[Engine] = []
        self._engines = engines
        self._finalizer = weakref.finalize(self, _close, engines)
        self.conversation = Conversation(
            bundle,
            locale=locale,
            seed=seed,
            url=asset_url,
            store=saves,
            endpoint=endpoint,
            services=services,
            context=lambda: engines[0].context() if engines else None,
        )
        self.saves = self.conversation.store
        self.launch()

    def launch(self) -> None:
        """Open the skill afresh, with what has been saved."""
        self._turns.interrupt()
        self._obey(self.conversation.launch())
        for _ in range(self.conversation.loading_ticks):
            self._frame(1000 / self.bundle.fps)

    def close(self) -> None:
        self._finalizer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def step(self, ticks: int = 1) -> None:
        """Run whole ticks. Once the skill has ended, the game stands still."""
        __tracebackhide__ = True
        for _ in range(ticks):
            self.ticks += 1
            self._frame(1000 / self.bundle.fps)

    def stall(self, seconds: float) -> None:
        """Let time pass in one long frame, as on a busy device. The game runs only the first of the ticks it missed."""
        __tracebackhide__ = True
        if not 0 < seconds < math.inf:
            raise GameError(None, f"A stall cannot last {seconds} seconds.", "Give a time above 0.")
        self._frame(1000 * seconds)

    def _frame(self, ms: float) -> None:
        __tracebackhide__ = True
        if not self.ended:
            after_silence = self._turns.advance(ms)
            if after_silence:
                self.speech.append(after_silence)
            elif after_silence == "" and self._alexa.closes_after_silence:
                self.conversation.lapse()
            self._carry_out(self._turns.take_due())
            with self._blaming_the_game():
                self.engine.advance(ms, ms)
            self._clock = self._clock.later(ms)
            self._settle()

    @property
    def speaking(self) -> bool:
        return self._turns.speaking

    @property
    def listening(self) -> bool:
        """Whether the microphone is open."""
        return self._turns.listening

    @property
    def choices(self) -> list[str]:
        """Those of the open question, each by its first synonym."""
        question = self.conversation.question()
        return [ways[0] for ways in choices_in(from_device(question.choices))] if question else []

    @property
    def cut_off(self) -> list[str]:
        """What Alexa was still saying when a response came."""
        return self._turns.cut_off

    def hear(self, utterance: str, heard_as: str | None = None) -> Reply:
        self._turns.interrupt()
        reply = self.conversation.say(utterance, heard_as)
        self._obey(reply)
        return reply

    def request(self, body: Json) -> None:
        """Send the skill a request of any type, as Alexa does after a purchase."""
        __tracebackhide__ = True
        self._obey(self.conversation.request(body))

    def send(self, command: str, /, **arguments: object) -> None:
        """Give a command by its method's name, as a skill would."""
        __tracebackhide__ = True
        try:
            queue = queue_for(self.bundle.skill, command, arguments)
        except Misfit as misfit:
            raise GameError(None, f"Nothing was sent, because {misfit}.") from None
        self.engine.execute([queue])
        self._settle()

    def set(self, /, **parameters: object) -> None:
        """Set exposed fields, as the host of an exported game would. The value that one was last given does nothing."""
        __tracebackhide__ = True
        try:
            entries = {name: parameter_entry(self.bundle.skill, name, value) for name, value in parameters.items()}
        except Misfit as misfit:
            raise GameError(None, f"Nothing was set, because {misfit}.") from None
        changed = [entry for name, entry in entries.items() if entry != self._parameters.get(name)]
        self._parameters |= entries
        self.engine.execute([append(GAME, f"${{{wire.literal(changed)}}}")])
        self._settle()

    def key(self, type: Literal["down", "up"], code: str, key: str, repeat: bool = False) -> None:
        self.engine.key(type, code, key, repeat)
        self._settle()

    def pointer(self, type: Literal["down", "move", "up", "cancel"], x: float, y: float) -> None:
        self.engine.pointer(type, x, y)
        self._settle()

    def stage_to_screen(self, drawn: list[Json]) -> Callable[[float, float], tuple[float, float]]:
        left, top, width, height = next(item["box"] for item in drawn if item["id"] == "stage")
        across, down = width / self.bundle.size[0], height / self.bundle.size[1]
        if abs(across - down) * min(self.bundle.size) > 2:  # More than rounding: one side has expanded.
            across = down = min(across, down)
        return lambda x, y: (left + x * across, top + y * down)

    def _obey(self, reply: Reply) -> None:
        if not reply.response:  # It will come later.
            return
        if reply.speech:
            self.speech.append(reply.speech)
        self.ended, self.response = self.ended or reply.ended, reply.response["response"]
        self._carry_out(self._turns.take_due() + self._turns.take(reply))
        if not self._engines:
            self._open(NO_GAME, {})

    def _carry_out(self, directives: list[Json]) -> None:
        for directive in directives:
            if directive["type"] == RENDER:
                self._render(directive)
            elif directive["type"] == EXECUTE and self.showing:
                self.engine.execute(directive["commands"])
        if directives and self._engines:
            self._settle()

    def _render(self, directive: Json) -> None:
        self.showing = str(directive.get("token")).startswith(f"{EVENT}:")
        if self.showing:
            sources = directive["datasources"]
            self._open(directive["document"], sources | {"launch": sources["launch"] | {"prints": self._prints}})
        else:
            self._open(NO_GAME, {})
        self.ended = self.finished = False

    def _open(self, document: Json, sources: Json) -> None:
        _close(self._engines)
        traps: dict[str, Callable[[Any], object]] = {FAULT_TRAP: self._faults.append, PRINT_TRAP: _print}
        with self._blaming_the_game():
            self.engine = self._open_engine(document, sources, None, self.screen, traps=traps, clock=self._clock)
            self._engines.append(self.engine)
            self.engine.advance(HEAD_START_MS)

    @contextmanager
    def _blaming_the_game(self) -> Iterator[None]:
        """Any other error of the engine's is the compiler's fault, and keeps its traceback."""
        try:
            yield
        except HugeNumber as error:
            remedy = "Keep numbers below 9e18: look for a field or a speed that grows without end."
            raise GameFault(Where(self.bundle.file), str(error), remedy) from None

    def _settle(self) -> None:
        """Pass on what the engine has just done. A fault is raised only now, so that no tick is left half run."""
        __tracebackhide__ = True
        self.raise_fault()
        for sound in self.engine.take_sounds():
            verb, _, url = sound.partition(" ")
            if url in self.assets:
                self._sound(verb, url)
        for event in self.engine.take_events():
            if event["type"] == FINISH_EVENT:
                self.ended = self.finished = True
            elif event["type"] == SEND_EVENT and not self.ended:
                if event["arguments"][0] not in (EVENT, HELP_EVENT):
                    self.events.append(tuple(event["arguments"]))
                self._obey(self.conversation.event(event["arguments"]))

    def _sound(self, verb: str, url: str) -> None:
        if verb == "play":
            self.sounds.append(self.assets[url].source)

    def raise_fault(self, ignore: bool = False) -> None:
        """The first that the engine has met since the last call."""
        __tracebackhide__ = True
        faults, self._faults[:] = self._faults[:], []
        if faults and not ignore:
            fault = self.bundle.faults[int(faults[0])]
            where = Where(fault["file"], fault["line"], fault["start"], fault["end"])
            raise GameFault(where, fault["cause"], fault["remedy"])


def _print(text: str) -> None:
    print(from_device(text), end="", flush=True)


def _close(engines: list[Engine]) -> None:
    while engines:
        engines.pop().close()
