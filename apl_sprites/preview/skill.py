"""The skill's handler, run as a Lambda runs it: in a process of its own, with a time limit, while the game goes on."""

import asyncio
import linecache
import logging
import sys
import threading
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import NamedTuple

from apl_sprites.alexa.saves import FileStore
from apl_sprites.alexa.shared import FileTables
from apl_sprites.bundle import Bundle
from apl_sprites.bundle.shapes import Json
from apl_sprites.deploy.local_services import Services
from apl_sprites.errors import GameError, Where
from apl_sprites.preview.builder import describe
from apl_sprites.preview.worker import Worker, WorkerDied
from apl_sprites.testing.conversation import LocalEndpoint
from apl_sprites.testing.device import asset_url

ANSWER_SECONDS = 8
"""How long Alexa waits for a response."""
START_SECONDS = 30
GRACE_SECONDS = 1


class Served(NamedTuple):
    """What came of a request. `error` stops the game, and `notices` do not. `response` is None if there was none."""

    response: Json | None = None
    error: str | None = None
    notices: tuple[str, ...] = ()


type Recipient = Callable[[Served], None]


class Skill:
    """Takes requests from all pages, and answers them in order. server.py keeps its state until the next build."""

    def __init__(self, game: Path, seed: int | None) -> None:
        self._saves = game.parent / ".apl-sprites" / f"{game.stem}-saves.json"
        self._store = self._saves.with_name(f"{game.stem}-store.json")
        self._seed = seed
        self._worker = Worker()
        self._loaded: Bundle | None = None
        self._turn = asyncio.Lock()
        self._jobs: set[asyncio.Task[None]] = set()

    def warm_up(self) -> None:
        """Start the process now, so that the first launch need not wait for it."""
        self._queue(self._start, lambda _: None)

    def request(self, bundle: Bundle, envelope: Json, recipient: Recipient) -> Callable[[], object]:
        """Queue a request. Returns a function that abandons it, unless it is answered very soon."""
        job = self._queue(partial(self._answer, bundle, envelope), recipient)
        return partial(job.get_loop().call_later, GRACE_SECONDS, job.cancel)

    def forget_saves(self, recipient: Recipient) -> None:
        """Delete them and the shared store, after the requests so far, which may still write to them."""
        self._queue(self._delete_saves, recipient)

    async def close(self) -> None:
        """Finish the queue first, since the last request of a game saves it."""
        if self._jobs:
            await asyncio.wait(self._jobs)
        self._worker.close()

    def _queue(self, work: Callable[[], Awaitable[Served]], recipient: Recipient) -> asyncio.Task[None]:
        async def run() -> None:
            async with self._turn:
                recipient(await work())

        job = asyncio.create_task(run())
        self._jobs.add(job)
        job.add_done_callback(self._jobs.remove)
        return job

    async def _start(self) -> Served:
        with suppress(WorkerDied):
            await self._worker.call(Served)  # Unpickling this imports the handler.
        return Served()

    async def _answer(self, bundle: Bundle, envelope: Json) -> Served:
        is_loaded, self._loaded = self._loaded is bundle, None
        try:
            if not is_loaded:
                async with asyncio.timeout(START_SECONDS):
                    if error := await self._worker.call(_load, bundle, self._saves, self._store, self._seed):
                        return Served(error=error)
            async with asyncio.timeout(ANSWER_SECONDS + GRACE_SECONDS):
                answer = await self._worker.call(_answer, envelope, ANSWER_SECONDS)
        except TimeoutError:
            return _too_late(Where(str(Path(bundle.file).with_name("server.py"))))
        except WorkerDied:
            return Served(error="server.py: Python stopped while it ran this file.")
        if answer.response or answer.error:
            self._loaded = bundle
        else:
            self._worker.close()  # The function is still running.
        return answer

    async def _delete_saves(self) -> Served:
        try:
            for file in (self._saves, self._store):
                file.unlink(missing_ok=True)
        except OSError as error:
            return Served(notices=(f"{Where(str(file))}: cannot be deleted: {error.strerror}",))
        return Served(notices=("The saves are forgotten.",))


def _too_late(where: Where) -> Served:
    cause = f"the skill has not answered in {ANSWER_SECONDS} seconds, and Alexa waits no longer"
    return Served(notices=(str(GameError(where, cause, "As on a device, ask_server gives its default.")),))


# The rest runs in the worker.

_endpoint: LocalEndpoint
_log = BufferingHandler(sys.maxsize)


def _load(bundle: Bundle, saves: Path, store: Path, seed: int | None) -> str | None:
    """Import server.py and make the handler. Returns the error, if there is one."""
    global _endpoint
    linecache.clearcache()
    logging.getLogger("apl_sprites").addHandler(_log)
    try:
        _endpoint = LocalEndpoint(bundle, FileStore(saves), asset_url, seed, Services(FileTables(store)))
    except BaseException as error:
        return describe(error)
    return None


def _answer(envelope: Json, seconds: float) -> Served:
    """The handler runs in a thread, so that this one can tell where it is stuck."""
    answers: list[Served] = []

    def handle() -> None:
        try:
            answers.append(Served(_endpoint.answer(envelope)))
        except BaseException as error:
            answers.append(Served(error=describe(error)))

    _log.flush()
    thread = threading.Thread(target=handle, daemon=True)
    thread.start()
    thread.join(seconds)
    frame = sys._current_frames().get(thread.ident or 0)
    if answers:
        return answers[0]._replace(notices=tuple(record.getMessage() for record in _log.buffer))
    stack = [Where(each.f_code.co_filename, line) for each, line in traceback.walk_stack(frame)]
    server = _endpoint.server
    return _too_late(next((where for where in stack if Path(where.file) in server.files), Where(str(server.path))))
