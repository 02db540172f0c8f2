"""Seeded random expressions, of every type and with every mix of types."""

import random
import re

from apl_sprites.simulator import AplError, Simulator
from apl_sprites.simulator.functions import FUNCTIONS

from .apl import binds, container, document, put, scenario

VARIABLES = {
    "n": 7,
    "m": -2.5,
    "z": 0,
    "q": 0.1,
    "big": 2147483647,
    "yes": True,
    "no": False,
    "nothing": None,
    "s": "héllo",
    "e": "",
    "a": [3, 1, True, "x", [1, 2], None],
    "o": {"k": 1, "length": 9, "list": [4, 5]},
}


def _document(**more):
    root = container(id="top", bind=binds(**VARIABLES, **more))
    return document(root, resources=[{"numbers": {"k": "${viewport.dpi/7}"}}])


DOCUMENT = _document()

_TEXTS = [
    "",
    "a",
    "Ab",
    "12",
    " -3.5x",
    "0x1F",
    "1e3",
    "1e",
    "50 %",
    ".",
    "inf",
    "z9",
    "length",
    "k",
    "@k",
    "é$#",
    "017",
]
_OPERATORS = ["+", "-", "*", "/", "%", "<", "<=", ">", ">=", "==", "!=", "&&", "||", "??"]
_ARITIES = {"atan2": 2, "pow": 2, "clamp": 3, "min": 3, "max": 2, "hypot": 2, "indexOf": 2, "slice": 3, "charAt": 2}


def _number(rng):
    fraction = "".join(rng.choices("0123456789", k=rng.choice([1, 2, 7, 17])))
    return rng.choice(["0", "1", "2", "0.5", "2.5", "3.", f".{fraction}", f"{rng.randrange(999)}.{fraction}", "48271"])


def _atom(rng):
    return rng.choice(
        [
            _number(rng),
            _number(rng),
            str(rng.randrange(9)),
            rng.choice(list(VARIABLES)),
            rng.choice(["n", "m", "z", "q"]),
            f"'{rng.choice(_TEXTS)}'",
            rng.choice(
                ["true", "false", "null", "missing", "@k", "@missing", "Math.PI", "Math.LOG10E", "Math.SQRT1_2"]
            ),
        ]
    )


def expression(rng, depth):
    def inner():
        return expression(rng, depth - rng.randint(1, 2))

    def several(count):
        return f"{space},{space}".join(inner() for _ in range(count))

    if depth <= 0:
        return _atom(rng)
    space = rng.choice(["", "", " "])
    match rng.randrange(14):
        case 0 | 1 | 2 | 3:
            return f"{inner()}{space}{rng.choice(_OPERATORS)}{space}{inner()}"
        case 4:
            return f"({space}{inner()}{rng.choice(_OPERATORS[:5])}{inner()}{space})"
        case 5:
            return rng.choice("-+!") + inner()
        case 6:
            return f"{inner()}{space}?{space}{inner()}{space}:{space}{inner()}"
        case 7 | 8 | 9:
            name = rng.choice(sorted(FUNCTIONS))
            if name == "Array.range":  # kept short
                return f"{name}({','.join(rng.choices(['n', 'm', 'z', '-1', '2', 's', '0.7'], k=rng.randrange(4)))})"
            count = _ARITIES.get(name.split(".")[1], 1) if rng.random() < 0.85 else rng.randrange(4)
            if name.startswith("Array") and count > 1:
                return f"{name}(a,{several(count - 1)})"
            return f"{name}({space}{several(count)})"
        case 10:
            return f"[{space}{several(rng.randrange(4))}{space}]" + rng.choice(["", "[1]", ".length", f"[{inner()}]"])
        case 11:
            return rng.choice(["a", "o", "o.list", "a[4]", "s"]) + rng.choice([f"[{inner()}]", "[0]", ".length", ".k"])
        case 12:
            return f"{{'k':{inner()},{space}\"{rng.choice('kj')}\"{space}:{inner()}}}" + rng.choice(["", ".k", "['j']"])
    return rng.choice(["'${%s}'", '"<${%s}>"', "'${%s}${e}${}'"]) % inner()


def _strings(count, seed, shapes):
    """Leaves out the few that write a number past 2**63 as text or read one, which the engine leaves to chance."""
    rng, simulator, found = random.Random(seed), Simulator(DOCUMENT), []
    while len(found) < count:
        text = rng.choice(shapes).replace("#", expression(rng, rng.randint(1, 4)))
        try:
            simulator.eval(text)
        except AplError as error:
            if not re.search("too large|too many digits", str(error)):
                raise
        else:
            found.append(text)
    return found


def evaluated(count, seed):
    """As commands evaluate them. JSON hides NaN, the infinities and the sign of zero, so some also show those."""
    shapes = ["${#}", "${#}", "is ${#}.", "${[#,Math.isNaN(#),1/(#)>0]}"]
    return scenario(DOCUMENT, *(("eval", text) for text in _strings(count, seed, shapes)))


def bound(count, seed):
    """As bindings, which the engine optimises, and which must follow each change of what they read."""
    values = {f"v{index}": text for index, text in enumerate(_strings(count, seed, ["${#}"]))}
    everything = ("eval", f"${{[{','.join(values)}]}}")
    script = [everything]
    for name, value in {"z": 1, "n": 0, "yes": False, "nothing": 2, "a": [0, "k"], "s": ""}.items():
        script += [("execute", [put(name, value, on="top")]), everything]
    return scenario(_document(**values), *script)
