from enum import Flag

import pytest

from apl_sprites import Game, command, saved
from apl_sprites.compiler import compile_game
from apl_sprites.testing import play


class Key(Flag):
    RED = 1
    BLUE = 2
    GOLD = 4
    WARM = RED | GOLD


class Vault(Game):
    keys = saved(Key(0))

    @command("take {key}")
    def take(self, key: Key):
        self.keys |= key

    @command("drop")
    def drop(self):
        self.keys = Key(0)


@pytest.fixture(scope="module")
def vault():
    return compile_game(Vault())


def test_a_flag_reads_as_the_real_value():
    p = play(Vault())
    assert p.game.keys is Key(0)
    p.say("take blue")
    p.say("take red")
    p.step()
    assert p.game.keys is p.saved["keys"] is Key.RED | Key.BLUE


@pytest.mark.parametrize("value", list(map(Key, range(8))), ids=str)
def test_a_saved_flag_comes_back(vault, value):
    p = play(vault, saves={"keys": ~value})
    assert p.game.keys == ~value
    for phrase in ["drop", *(f"take {key.name}" for key in value)]:
        p.say(phrase)
    p.step()
    keys = play(vault, saves=p.saves).game.keys
    assert (keys, bool(keys), Key.RED in keys) == (value, bool(value), Key.RED in value)


@pytest.mark.parametrize(("stored", "value"), [("BLUE|RED", Key.RED | Key.BLUE), ("RED|GOLD", Key.WARM)])
def test_a_save_outlives_a_new_order_or_a_new_name(vault, stored, value):
    assert play(vault, saves={"keys": stored}).game.keys == value
