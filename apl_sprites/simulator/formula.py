"""JSON values that may hold expressions, compiled to Python functions."""

import json
from collections import deque
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from . import operators
from .functions import FUNCTIONS
from .scope import Cells
from .translate import CACHED_EXPRESSIONS, NO_NAMES, Code, combine, translate
from .values import Value

# The number of terms in a branch that was taken, then the names that it read.
Branch = tuple[int, *tuple[str, ...]]

_RUNTIME = vars(operators) | {name.replace(".", "_"): function for name, function in FUNCTIONS.items()}
_RUNTIME["eval_"] = lambda value, cells: evaluate_nested(value, cells)
_forget = deque[Branch](maxlen=0).append


class Formula(NamedTuple):
    function: Callable[[Cells, Callable[[Branch], None]], Value]
    names: frozenset[str] = NO_NAMES  # all that it may read
    trunk: Branch = (0,)  # what it always evaluates
    size: int = 0  # its number of terms

    def __call__(self, cells: Cells) -> Value:
        return self.function(cells, _forget)


def _has_expression(text: str) -> bool:
    return "${" in text or "#{" in text


def is_literal(value: Value) -> bool:
    """Whether evaluating a value, and all that is inside it, would leave it as it is."""
    if value.__class__ is str:
        return not (_has_expression(value) or value.startswith("@"))
    if value.__class__ is list:
        return all(map(is_literal, value))
    return value.__class__ is not dict or all(map(is_literal, value.values()))


def _code(value: Value) -> Code:
    if is_literal(value):
        return Code(repr(value), terms=0, size=0)
    if isinstance(value, str):
        code = translate(value)
        return code if code.kind not in (None, str) else combine(f"resource({code.source},S)", None, [code], 0)
    if isinstance(value, dict):
        parts = [_code(item) for item in value.values()]
        entries = [f"{key!r}:{part.source}" for key, part in zip(value, parts, strict=True)]
        return combine(f"{{{','.join(entries)}}}", dict, parts, 0)
    parts = [_code(item) for item in value]
    items = [
        f"*spliced({part.source})" if isinstance(item, str) and part.kind not in (float, bool) else part.source
        for item, part in zip(value, parts, strict=True)
    ]
    return combine(f"[{','.join(items)}]", list, parts, 0)


@lru_cache(CACHED_EXPRESSIONS)
def _compile(text: str, is_json: bool) -> Formula:
    code = _code(json.loads(text) if is_json else text)
    namespace = dict(_RUNTIME) if code.helpers else _RUNTIME
    for helper in code.helpers:
        exec(helper, namespace)
    function = eval(f"lambda S,R:{code.source}", namespace)
    return Formula(function, code.names, (code.terms, *code.reads), code.size)


def formula(value: Value, nested: bool = False) -> Formula:
    """Expressions inside arrays and maps count only when `nested`. There, one that gives an array is spliced in."""
    if isinstance(value, str):
        if not is_literal(value):
            return _compile(value, False)
    elif nested and not is_literal(value):
        return _compile(json.dumps(value), True)
    return Formula(lambda cells, taken: value)


def forget_compiled() -> None:
    """Empty the caches, to time a first load."""
    translate.cache_clear()
    _compile.cache_clear()


def evaluate(value: Value, cells: Cells) -> Value:
    return value if value.__class__ is not str or is_literal(value) else _compile(value, False)(cells)


def evaluate_nested(value: Value, cells: Cells) -> Value:
    """For values made while the document runs, which the engine evaluates once more in some places."""
    if isinstance(value, list):
        return _each_evaluated(value, cells, evaluate_nested)
    if isinstance(value, dict):
        return {key: evaluate_nested(item, cells) for key, item in value.items()}
    return evaluate(value, cells)


def as_array(value: Value, cells: Cells) -> list[Value]:
    """What the engine makes of a value where it wants an array. Text in it is evaluated, even a second time."""
    return _each_evaluated(value if isinstance(value, list) else [value], cells, evaluate)


def _each_evaluated(items: list[Value], cells: Cells, evaluator: Callable[[Value, Cells], Value]) -> list[Value]:
    result: list[Value] = []
    for item in items:
        if item.__class__ is float:
            result.append(item)
        elif item.__class__ is str:
            result += operators.spliced(evaluate(item, cells))
        else:
            result.append(evaluator(item, cells))
    return result
