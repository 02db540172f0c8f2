from apl_sprites.testing import play


def test_the_fox_collects_coins():
    with play("game.py") as fox_run:
        fox_run.say("right")
        fox_run.wait(2)
        assert fox_run.labels == ["Coins 3"]


def test_the_fox_can_reach_the_far_end():
    with play("game.py") as fox_run:
        fox = fox_run.one("Hero")
        fox_run.say("right")
        for _ in range(10):
            fox_run.wait(0.5)
            fox_run.until(lambda: fox.on_ground and fox.vx == 0)
            fox_run.say("jump")
        assert fox_run.game.camera_x == 640


def test_spikes_start_the_game_again():
    with play("game.py") as fox_run:
        fox = fox_run.one("Hero")
        fox_run.say("right")
        fox_run.wait(2)
        fox_run.say("jump")
        fox_run.until(lambda: fox.x > 215)
        fox_run.say("left")
        fox_run.until(lambda: fox_run.game.score == 0, seconds=3)
        assert fox_run.one("Hero").x == 40
