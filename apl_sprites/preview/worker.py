"""A process in which the user's code runs, since that may do anything: loop for ever, exit, or crash Python."""

import asyncio
import multiprocessing
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection


class WorkerDied(Exception):
    """The process ended during a call."""


class Worker:
    """Runs one call at a time. The process stays, with its caches warm, until it dies or a call is cancelled."""

    def __init__(self) -> None:
        self._process: multiprocessing.process.BaseProcess | None = None

    async def call[*Arguments, Result](
        self, function: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        """The function must catch its own errors. It, its arguments and its result are pickled."""
        if not self._process:
            context = multiprocessing.get_context("spawn")
            self._pipe, far_end = context.Pipe()
            self._process = context.Process(target=_serve, args=[far_end], daemon=True)
            with far_end:
                self._process.start()
        try:
            await asyncio.to_thread(self._pipe.send, (function, arguments))
            result: Result = await asyncio.to_thread(self._pipe.recv)
        except EOFError, OSError:
            self.close()
            raise WorkerDied from None
        except asyncio.CancelledError:
            self.close()
            raise
        return result

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._process = None


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the server too, which ends this process.
    with suppress(EOFError, OSError):
        while True:
            function, arguments = pipe.recv()
            pipe.send(function(*arguments))
