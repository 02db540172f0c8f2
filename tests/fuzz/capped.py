"""Runs a build in a process that has little memory and time."""

import multiprocessing

import pytest

from apl_sprites.compiler import build
from apl_sprites.errors import BuildError

MAX_BYTES = 700_000_000
MAX_CPU_SECONDS = 30
"""Only so that a build which would never end fails its test."""


def refusal(game):
    """The build's error as text, or None if it builds."""
    pytest.importorskip("resource")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    near, far = context.Pipe()
    process = context.Process(target=_build, args=[game, far])
    with far:
        process.start()
    try:
        return near.recv()
    except EOFError:
        pytest.fail("The build crashed, or ran out of time or memory.")
    finally:
        process.join()


def _build(game, pipe):
    import resource

    for limit, most in [(resource.RLIMIT_AS, MAX_BYTES), (resource.RLIMIT_CPU, MAX_CPU_SECONDS)]:
        resource.setrlimit(limit, (most, most))
    try:
        build(game)
    except BuildError as error:
        pipe.send(f"{error.cause}. {error.remedy}")
    else:
        pipe.send(None)
