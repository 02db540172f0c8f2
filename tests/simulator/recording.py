"""What Amazon's engine made of our scenarios, for machines that do not have it. To record it again:

APL_PROBE=/path/to/probe python -m tests.simulator.recording
"""

import json
import lzma
from pathlib import Path

from apl_sprites.simulator import AmazonEngine, AplError

from . import random_documents, random_expressions
from .apl import play
from .scenarios import WRITTEN

FILE = Path(__file__).with_name("recording.json.xz")


def read():
    return json.loads(lzma.decompress(FILE.read_bytes()))


def record():
    """The scenarios are stored with their results, so that the recording holds whatever becomes of their makers."""
    scenarios = WRITTEN | {"expressions": random_expressions.evaluated(2000, seed=0)}
    scenarios |= {f"bindings-{seed}": random_expressions.bound(200, seed) for seed in range(2)}
    scenarios |= {f"ordering-{seed}": random_documents.ordering(seed) for seed in range(40)}
    scenarios |= {f"layout-{seed}": random_documents.layout(seed) for seed in range(25)}
    recording = {name: each | {"results": play(AmazonEngine, each)} for name, each in scenarios.items()}
    FILE.write_bytes(lzma.compress(json.dumps(recording).encode(), preset=9))


if __name__ == "__main__":
    try:
        record()
    except AplError as error:
        raise SystemExit(str(error)) from None
