import enum
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apl_sprites.bundle.values import Misfit, to_held, to_python

INT, FLOAT, TEXT, BOOL = ({"kind": kind} for kind in ("int", "float", "str", "bool"))
COLOUR = {"kind": "symbol", "names": {"3": "RED", "7": "BLUE"}, "enum": "Colour"}
PAIR = {"kind": "tuple", "items": [INT, TEXT]}
LIST = {"kind": "list", "item": COLOUR, "capacity": 2}
GRID = {"kind": "grid", "item": INT, "columns": 3, "rows": 2}


@pytest.mark.parametrize(
    ("shape", "value", "held"),
    [
        (INT, 3, 3.0),
        (FLOAT, 2.0, 2),
        (BOOL, True, True),
        (TEXT, "${a} @b", "$\ufdd0a} \ufdd1b"),
        ({"kind": "none"}, None, None),
        (INT | {"optional": True}, None, None),
        (COLOUR, "BLUE", 7.0),
        (PAIR, (1, "a"), [1, "a"]),
        (LIST, ["RED"], [3]),
        (GRID, [[1, 2, 3], [4, 5, 6]], [1, 2, 3, 4, 5, 6]),
    ],
)
def test_values_go_both_ways(shape, value, held):
    assert repr(to_python(held, shape)) == repr(value)
    assert to_held(value, shape) == held
    assert to_held(json.loads(json.dumps(value)), shape) == held


def test_an_enum_member_stands_for_its_name():
    assert to_held(enum.Enum("Colour", "RED BLUE").BLUE, COLOUR) == 7


@pytest.mark.parametrize("convert", [to_python, to_held])
@pytest.mark.parametrize(
    ("shape", "bad"),
    [
        *((INT, bad) for bad in (1.5, "1", True, None, float("inf"), 10**400)),
        *((FLOAT, bad) for bad in ("1", [1])),
        *((TEXT, bad) for bad in (1, "x" * 1001, "\ud800")),
        *((COLOUR, bad) for bad in (4, "GREEN", [])),
        (BOOL, 1),
        ({"kind": "none"}, 0),
        (PAIR, [1]),
        (PAIR, "ab"),
        (LIST, [3, 3, 3]),
        (GRID, [[1, 2], [3, 4], [5, 6]]),
    ],
)
def test_what_does_not_fit_is_refused(convert, shape, bad):
    with pytest.raises(Misfit):
        convert(bad, shape)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.sampled_from([INT, FLOAT, TEXT, BOOL, COLOUR, PAIR, LIST, GRID]),
    st.recursive(st.none() | st.booleans() | st.integers(0, 9) | st.floats() | st.text("a{@$"), st.lists),
)
def test_anything_is_refused_or_comes_back_inert(shape, held):
    try:
        value = to_python(held, shape)
    except Misfit:
        return
    again = to_held(value, shape)
    assert repr(to_python(again, shape)) == repr(value)
    assert not {"{", "@"} & set(json.dumps(again))
