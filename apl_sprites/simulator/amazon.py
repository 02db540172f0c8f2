"""A client for Amazon's own engine, run by the program that the environment variable APL_PROBE names."""

import json
import os
import subprocess
from collections.abc import Mapping
from typing import Any

from .engine import EPOCH, FINISH_EVENT, FOCUS_EVENT, FRAME_MS, SEND_EVENT, Engine, KeyAction, PointerAction, WallClock
from .errors import AplError
from .screens import DEFAULT_SCREEN, Screen
from .values import Json

PROBE_VARIABLE = "APL_PROBE"
_EVENT_TYPES = {"finish": FINISH_EVENT, "focus": FOCUS_EVENT, "sendEvent": SEND_EVENT}


class AmazonEngine(Engine):
    """Sends the probe one line of JSON for each call, and raises AplError on any warning in the reply."""

    def __init__(
        self,
        document: Json,
        datasources: Json | None = None,
        packages: Mapping[str, Json] | None = None,
        screen: Screen = DEFAULT_SCREEN,
        clock: WallClock = EPOCH,
    ) -> None:
        self.screen = screen
        self.cpu_ms = 0.0  # what the engine itself has spent
        self._events: list[Json] = []
        self._sounds: list[str] = []
        program = os.environ.get(PROBE_VARIABLE, "")
        try:
            self._process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        except OSError as error:
            raise AplError(f'{PROBE_VARIABLE} is "{program}", which cannot be run: {error.strerror}.') from None
        try:
            sources = {"document": document, "datasources": datasources or {}, "packages": dict(packages or {})}
            self._ask("load", **sources, **screen._asdict(), **clock._asdict())
        except BaseException:
            self.close()
            raise

    @property
    def pid(self) -> int:
        return self._process.pid

    def advance(self, ms: float, step: float = FRAME_MS) -> None:
        self._ask("advance", ms=ms, step=step)

    def execute(self, commands: list[Json], settle: bool = True) -> None:
        self._ask("execute", commands=commands, settle=settle)

    def key(self, type: KeyAction, code: str, key: str | None = None, repeat: bool = False) -> None:
        self._ask("key", type=type, code=code, key=key, repeat=repeat)

    def pointer(self, type: PointerAction, x: float, y: float) -> None:
        self._ask("pointer", type=type, x=x, y=y)

    def cancel(self) -> None:
        self._ask("cancel")

    def eval(self, expression: str, component_id: str | None = None) -> Any:
        return self._ask("eval", expression=expression, componentId=component_id)

    def draw(self) -> list[Json]:
        return list(self._ask("draw"))

    def context(self) -> Json:
        return dict(self._ask("context"))

    def take_events(self) -> list[Json]:
        events, self._events = self._events, []
        return events

    def take_sounds(self) -> list[str]:
        sounds, self._sounds = self._sounds, []
        return sounds

    def close(self) -> None:
        if self._process.returncode is None:
            self._process.kill()  # it may be stuck in a document's endless loop, and it has nothing to save
            self._process.communicate()

    def _ask(self, op: str, **fields: Any) -> Any:
        assert self._process.stdin and self._process.stdout
        request = {"op": op} | {name: value for name, value in fields.items() if value is not None}
        print(json.dumps(request), file=self._process.stdin, flush=True)
        line = self._process.stdout.readline()
        if not line:
            raise AplError(f'Amazon\'s engine stopped during "{op}".')
        reply = json.loads(line)
        if problems := [*reply.get("warnings", []), *filter(None, [reply.get("error")])]:
            raise AplError("Amazon's engine says: " + "\n".join(problem[:500] for problem in problems[:5]))
        self.cpu_ms += reply["cpu_ms"]
        self._events += [event | {"type": _EVENT_TYPES.get(event["type"], event["type"])} for event in reply["events"]]
        self._sounds += reply["sounds"]
        return reply.get("value")
