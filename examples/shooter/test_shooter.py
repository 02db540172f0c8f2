import pytest

from apl_sprites.testing import play


@pytest.fixture
def battle():
    with play("game.py") as playing:
        playing.say("launch")
        playing.step()
        yield playing


def test_the_title_waits_for_a_tap():
    with play("game.py") as shooter:
        shooter.wait(1)
        assert (shooter.scene, shooter.labels[1], shooter.all("Ship")) == ("Title", "Tap, or say “launch”", [])
        shooter.tap(160, 80)
        shooter.step()
        assert shooter.scene == "Battle"


def test_sixty_sprites_are_alive_as_a_wave_comes_in(battle):
    battle.wait(2)
    assert sum(len(battle.all(cls)) for cls in ("Star", "Ship", "Bolt", "Hazard", "Blast")) >= 60


def test_a_bolt_bursts_a_jelly(battle):
    battle.until(lambda: battle.game.score)
    burst = battle.game.score // 10
    assert (len(battle.all("Jelly")), len(battle.all("Blast"))) == (30 - burst, burst)


def test_a_record_outlives_a_stop(battle):
    score = battle.until(lambda: battle.game.score)
    battle.say("stop")
    assert battle.saved == {"best": score}


def test_the_ship_steers_by_voice_and_by_finger(battle):
    ship = battle.one("Ship")
    battle.say("up")
    battle.wait(2)
    assert ship.y == 5
    battle.touch(ship.x, ship.y)
    battle.drag(200, 100)
    battle.step()
    assert (ship.x, ship.y) == pytest.approx((44, 100), abs=0.5)


def test_a_crash_costs_one_life_and_gives_a_shield(battle):
    battle.until(lambda: battle.game.lives < 3)
    battle.wait(1.5)
    assert (battle.game.lives, battle.one("Ship").shielded, battle.scene.spares) == (2, True, [[1, 1, 0]])


def test_a_whole_game_ends_with_a_best_score_and_can_be_played_again(battle):
    waves = set()
    while battle.scene == "Battle" and battle.ticks < 4000:
        waves.add(battle.scene.wave)
        battle.say("up" if battle.ticks // 20 % 2 else "down")
        battle.wait(1)
    score = battle.game.score
    assert len(waves) > 1
    assert battle.labels[:2] == ["Game over", f"Score {score}   Best {score}"]
    assert battle.all("Hazard") == []
    battle.wait(1)
    battle.press("Enter")
    battle.step()
    assert (battle.labels, battle.game.lives, battle.game.best) == (["Wave 1   00000"], 3, score)
