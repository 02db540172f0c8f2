"""Retries with exponential backoff, inside the time that Alexa waits for a response."""

import random
import time
from collections.abc import Callable
from contextvars import ContextVar

MAX_SECONDS = 3
"""No retry starts later than this. One try can take 2 seconds, and Alexa waits about 8."""
PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8)

_retrying = ContextVar("retrying", default=False)


def retry[T](action: Callable[[], T], since: float | None = None) -> T:
    """Repeat an action while it raises OSError. `since` is the `time.monotonic()` at which the time began to run.

    Inside another `retry` the action runs once, so that tries do not multiply.
    """
    if _retrying.get():
        return action()
    deadline = (time.monotonic() if since is None else since) + MAX_SECONDS
    with _retrying.set(True):
        for pause in PAUSES:
            try:
                return action()
            except OSError:
                if time.monotonic() + pause > deadline:
                    raise
            time.sleep(pause * random.uniform(0.5, 1))
        return action()
