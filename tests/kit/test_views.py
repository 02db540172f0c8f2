import pytest

from apl_sprites.testing import fields, play
from tests.kit.sampler import Apple, Cellar, Mood, Windfall, game


@pytest.fixture
def p():
    with play("sampler.py") as playing:
        playing.press("a")
        playing.step()
        yield playing


def test_values_come_back_as_python_has_them(p):
    assert p.game.trail == [(0, "start"), (1, "{added}")]
    assert type(p.game.count) is int
    assert p.first(Apple).visible is True


def test_a_grid_is_indexed_by_column_then_row(p):
    board = p.game.board
    assert board[2, 1] == 1
    assert board == [[0, 0, 0], [0, 0, 1]]
    assert (board.columns, board.rows, board.count(0), 1 in board) == (3, 2, 5, True)
    with pytest.raises(IndexError, match="3 columns"):
        board[-1, 0]


def test_from_a_path_an_enum_equals_its_name_and_its_member(p):
    assert p.game.mood == "CROSS"
    assert p.game.mood == Mood.CROSS
    assert p.game.mood != Mood.CALM


def test_from_the_game_object_an_enum_is_the_member():
    assert play(game).game.mood is Mood.CALM


def test_all_includes_subclasses(p):
    assert [apple.x for apple in p.all(Apple)] == [50, 100, 150]
    assert p.all("Windfall") == [p.one(Windfall)]
    with pytest.raises(AssertionError, match="one Apple, but 3"):
        p.one(Apple)


def test_a_sprite_is_a_live_view(p):
    favourite = p.game.favourite
    assert favourite
    assert favourite == p.first(Apple) != p.all(Apple)[1]
    p.press("e")
    p.step()
    assert not favourite
    with pytest.raises(AttributeError, match="destroyed"):
        favourite.x  # noqa: B018


def test_the_scene_is_a_view_that_equals_its_class(p):
    assert p.scene is None
    p.press("c")
    p.until(lambda: p.scene, seconds=1)
    depth = p.scene.depth
    p.step(2)
    assert p.scene == Cellar
    assert p.scene == "Cellar"
    assert p.scene.depth == depth + 2
    assert not p.first(Apple)


def test_a_misspelt_field_gets_a_suggestion(p):
    with pytest.raises(AttributeError, match='Did you mean "count"'):
        p.game.cuont  # noqa: B018


def test_a_field_cannot_be_set(p):
    with pytest.raises(AttributeError, match="cannot set"):
        p.game.count = 5


def test_a_snapshot_costs_one_eval(p, monkeypatch):
    view, calls, evaluate = p.game, [], p.engine.eval
    monkeypatch.setattr(p.engine, "eval", lambda expression: calls.append(expression) or evaluate(expression))
    snapshot = fields(view)
    assert (snapshot["count"], snapshot["mood"], len(calls)) == (1, "CROSS", 1)
    assert fields(view, "best") == {"best": 1}
