"""Random programs give the same values in CPython and compiled, on every tick."""

from contextlib import nullcontext

import pytest

from apl_sprites.compiler.passes import OPTIONAL
from apl_sprites.errors import GameFault
from apl_sprites.testing import play
from apl_sprites.testing.views import fields
from tests.language.harness import PYTHON_FAULTS, alike, assert_agrees, build, seeds
from tests.language.model import Model
from tests.language.programs import Writer, in_game, in_sprites, society

PLACES = pytest.mark.parametrize("place", [in_game, in_sprites])
KERNELS = pytest.mark.parametrize("without", [(), ["cost_model"]], ids=["usual", "kernels"])


def kinds_for(seed):
    return "IFBSLTE" if seed % 2 else "IFBTE"


@PLACES
@pytest.mark.parametrize("seed", seeds(3))
def test_expressions(place, seed):
    assert_agrees(place(Writer(seed, kinds_for(seed)).expressions()))


@KERNELS
@PLACES
@pytest.mark.parametrize("seed", seeds(5))
def test_statements(place, seed, without):
    assert_agrees(place(Writer(seed, kinds_for(seed)).members()), without=without)


@PLACES
@pytest.mark.parametrize("seed", seeds(4))
def test_generators(place, seed):
    assert_agrees(place(Writer(seed, kinds_for(seed), yields=True).members()), ticks=20)


@pytest.mark.parametrize("seed", seeds(5))
def test_sprites_that_read_and_write_the_game_and_each_other(seed):
    source, snapshots = society(seed)
    assert_agrees(source, snapshots=snapshots)


@KERNELS
@PLACES
@pytest.mark.parametrize("seed", seeds(8))
def test_a_fault_leaves_what_an_exception_would(place, seed, without):
    source = place(Writer(seed, kinds_for(seed), yields=seed % 3 == 2, faults=True).members())
    source = source.replace("while True:", "yield\n        while True:")  # A fault at the launch would end the play.
    model, p = Model(source, survives=(*PYTHON_FAULTS, AssertionError)), play(build(source, without))
    for _ in range(12):
        before = model.faults
        model.step()
        with pytest.raises(GameFault) if model.faults > before else nullcontext():
            p.step()
        sprites = [pair for cls in model.classes for pair in zip(p.all(cls), cls.all(), strict=True)]
        for view, actor in [(p.game, model.game), *sprites]:
            wanted = vars(actor)
            assert all(alike(got, wanted[name]) for name, got in fields(view).items() if name in wanted), source


def programs_for_passes(seed):
    """Each comes with the fields that its sprites see as a snapshot."""
    return [
        (in_sprites(Writer(seed, kinds_for(seed)).members()), None),
        (in_sprites(Writer(seed + 1, kinds_for(seed + 1), yields=True).members()), None),
        (in_game(Writer(seed, "IB").scan()), None),
        society(seed),
    ]


@pytest.mark.parametrize("without", [(), *([name] for name in OPTIONAL), OPTIONAL], ids="+".join)
@pytest.mark.parametrize("seed", seeds(1))
def test_leaving_out_a_pass_changes_no_value(without, seed):
    for source, snapshots in programs_for_passes(seed):
        assert_agrees(source, snapshots=snapshots, without=without)


@pytest.mark.parametrize("name", OPTIONAL)
def test_each_pass_changes_one_of_those_documents(name):
    assert any(build(source).document != build(source, [name]).document for source, _ in programs_for_passes(0))
