"""`random`. Each sprite has a stream of its own: a Lehmer generator, whose products doubles hold exactly."""

import math
from typing import Any

from apl_sprites.runtime.intrinsics import actor, fault, game, splice

FUNCTIONS = ("random", "uniform", "randrange", "randint", "choice", "choices", "shuffle", "sample", "gauss")
MODULUS = 2**31 - 1
MULTIPLIER = 48271
SPAWN_MULTIPLIER = 69621


def new_seed() -> Any:
    game._spawner = game._spawner * SPAWN_MULTIPLIER % MODULUS
    return game._spawner


def random() -> float:
    owner = actor()
    seed: int = owner._seed * MULTIPLIER % MODULUS
    owner._seed = seed
    return seed / MODULUS


def uniform(a: float, b: float) -> Any:
    return a + (b - a) * random()


def _below(count: int) -> int:
    if count <= 0:
        fault("there is nothing to choose from", "Test that the list or the range is not empty.")
    return math.floor(random() * count)


def randrange(start: int, stop: Any = None, step: int = 1) -> int:
    if stop is None:
        return _below(start)
    return start + step * _below(len(range(start, stop, step)))


def randint(a: int, b: int) -> int:
    return a + _below(b - a + 1)


def choice(seq: Any) -> Any:
    return seq[_below(len(seq))]


def choices(population: Any, weights: Any = None, *, k: int = 1) -> Any:
    return [choice(population) if weights is None else population[_weighted(weights)] for _ in range(k)]


def _weighted(weights: Any) -> int:
    left = random() * sum(weights)
    for number, weight in enumerate(weights):
        left -= weight
        if left < 0:
            return number
    return len(weights) - 1


def shuffle(x: Any) -> None:
    made: Any = []
    for item in x.copy():
        at = _below(len(made) + 1)
        splice(made, at, at, (item,))
    splice(x, 0, None, made)


def sample(population: Any, k: int) -> Any:
    left = list(population)
    return [left.pop(_below(len(left))) for _ in range(k)]


def gauss(mu: float = 0.0, sigma: float = 1.0) -> Any:
    return mu + sigma * math.sqrt(-2 * math.log(random())) * math.cos(math.tau * random())
