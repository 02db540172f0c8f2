"""The state of one loaded document, which inflation, commands and input all share."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from .android import AndroidAudio
from .bindings import Graph, Variable
from .component import Component
from .engine import FOCUS_EVENT, WallClock
from .errors import AplError, Unsupported
from .formula import evaluate
from .functions import MATH_CONSTANTS
from .operators import RESOURCES
from .scope import Cell, RootScope, Traps
from .screens import Screen
from .timers import Clock
from .values import FALSY, Json, Value, as_number, as_text
from .work import Work

_PACKAGE_KEYS = {"type", "version", "description", "import", "resources", "layouts", "commands"}
_DOCUMENT_KEYS = _PACKAGE_KEYS | {"mainTemplate", "settings", "theme", "background", "lang"}
_RESOURCE_KINDS: dict[str, Callable[[Value], Value]] = {
    "numbers": as_number,
    "strings": as_text,
    "booleans": lambda value: value not in FALSY,
}


def listed(value: Value) -> list[Value]:
    """APL takes one thing wherever it takes a list of them."""
    return value if isinstance(value, list) else [] if value is None else [value]


def refuse_others(definition: Value, known: set[str] | frozenset[str], owner: str) -> None:
    if not isinstance(definition, dict):
        raise Unsupported(f"{definition!r} as {owner}")
    if not known.issuperset(definition):
        raise Unsupported(f'"{min(definition.keys() - known)}" in {owner}')


class Player(NamedTuple):
    """A Video's sound. Nothing is decoded here, so a sound that was started plays until it is paused or replaced."""

    url: str
    playing: bool
    loops: bool
    starts: int  # how often the Video has been told to play from the beginning


class Page:
    root: Component

    def __init__(
        self,
        document: Json,
        packages: Mapping[str, Json],
        screen: Screen,
        traps: Traps,
        disallow_video: bool,
        clock: WallClock,
    ) -> None:
        refuse_others(document, _DOCUMENT_KEYS, "a document")
        if document.get("type") != "APL" or not {"version", "mainTemplate"} <= document.keys():
            raise AplError('A document needs the type "APL", a version and a mainTemplate.')
        self.screen, self.disallow_video = screen, disallow_video
        self.graph, self.clock, self.work = Graph(), Clock(), Work()
        self.events: list[Json] = []
        self.sounds: list[str] = []
        self.players: dict[Component, Player] = {}
        self.android: AndroidAudio | None = None
        self.components: dict[str, Component] = {}  # by uid and by id
        self.focused: Component | None = None
        self.layouts: dict[str, Json] = {}
        self.macros: dict[str, Json] = {}

        self._time_at_load = {"elapsedTime": 0.0, "utcTime": clock.utc, "localTime": clock.utc + clock.zone}
        self.times = {name: Variable(ms) for name, ms in self._time_at_load.items()}
        self.scope = RootScope(traps)
        environment = {"aplVersion": "2024.3", "documentAPLVersion": document["version"]}
        self.scope.update(
            {RESOURCES: Cell({})},
            Math=Cell(MATH_CONSTANTS),
            **self.times,
            environment=Cell(environment | {"disallowVideo": disallow_video, "lang": document.get("lang", "")}),
            viewport=Cell(_viewport(screen, document.get("theme", "dark"))),
        )
        for source in _with_imports(document, packages, set()):
            self.layouts |= source.get("layouts", {})
            self.macros |= source.get("commands", {})
            for block in listed(source.get("resources")):
                self._add_resources(block)

    def publish_time(self) -> None:
        """Bring the clocks that expressions read up to date."""
        for name, variable in self.times.items():
            self.graph.assign(variable, self._time_at_load[name] + self.clock.now)

    def find(self, name: str) -> Component:
        if name == ":root":
            return self.root
        if name not in self.components:
            if ":" in name and not name[1:].isdigit():
                raise Unsupported(f'the selector "{name}"')
            raise AplError(f'No component has the id "{name}".')
        return self.components[name]

    def focus(self, component: Component) -> None:
        if component is self.focused or component.kind != "TouchWrapper" or component.values["disabled"]:
            return
        if self.focused:
            self.focused.is_focused = False
        self.focused, component.is_focused = component, True
        self.events.append({"type": FOCUS_EVENT, "id": component.uid, "value": list(component.screen_bounds())})

    def tell_player(self, video: Component, order: str, restarts: bool = False) -> None:
        """`order` is a ControlMedia command, or "source" when the Video has been given one."""
        if self.android:
            self.android.player(video).obey(order)
        url, loops = next(iter(video.values["source"]), ("", False))
        before = self.players.get(video, Player(url, False, loops, 0))
        playing = before.playing if order == "rewind" else order == "play"
        self.players[video] = Player(url, playing, loops, before.starts + restarts)
        if order not in ("source", "setTrack"):
            self.sounds.append(f"{order} {url}")

    def _add_resources(self, block: Json) -> None:
        refuse_others(block, {"when", "description", *_RESOURCE_KINDS}, "a block of resources")
        if evaluate(block.get("when", True), self.scope) in FALSY:
            return
        for kind in filter(_RESOURCE_KINDS.__contains__, block):
            for name, definition in block[kind].items():
                value = _RESOURCE_KINDS[kind](evaluate(definition, self.scope))
                self.scope[f"@{name}"] = Cell(value)
                self.scope[RESOURCES].value[f"@{name}"] = value


def _with_imports(source: Json, packages: Mapping[str, Json], seen: set[str]) -> Iterator[Json]:
    """Packages come before whatever imports them, which can therefore override their names."""
    for request in reversed(listed(source.get("import"))):
        refuse_others(request, {"name", "version", "source"}, "an import")
        name = request["name"]
        if name not in packages:
            raise AplError(f'The imported package "{name}" was not given.')
        if name not in seen:
            seen.add(name)
            refuse_others(packages[name], _PACKAGE_KEYS, "a package")
            yield from _with_imports(packages[name], packages, seen)
    yield source


def _viewport(screen: Screen, theme: str) -> Json:
    width, height = screen.dp
    return {
        **dict.fromkeys(["width", "minWidth", "maxWidth"], width),
        **dict.fromkeys(["height", "minHeight", "maxHeight"], height),
        **dict.fromkeys(["autoWidth", "autoHeight"], False),
        "pixelWidth": float(screen.width),
        "pixelHeight": float(screen.height),
        "dpi": float(screen.dpi),
        "shape": screen.shape,
        "mode": screen.mode,
        "theme": theme,
    }
