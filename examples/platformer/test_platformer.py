import random

import pytest

from apl_sprites.testing import fields, play


@pytest.fixture
def woods():
    with play("game.py") as playing:
        playing.tap(160, 80)
        playing.step()
        yield playing


def run_until_stopped(woods):
    """Go on until a wall stops the fox, or the level ends. Say whether there is more to play."""
    hero = woods.one("Hero")
    woods.step(3)
    woods.until(lambda: not hero or fields(hero, "vx", "on_ground") == {"vx": 0, "on_ground": True}, seconds=10)
    return bool(hero)


def test_it_can_be_finished_by_keys(woods):
    woods.hold("ArrowRight")
    while run_until_stopped(woods) and woods.ticks < 1000:
        woods.press("Space")
    assert (woods.scene, woods.game.lives) == ("Home", 3)
    assert woods.game.score >= 10
    assert woods.labels[0] == f"Home, with {woods.game.score} coins!"


@pytest.mark.parametrize("slides", [True, False])
def test_it_can_be_finished_with_one_finger(woods, slides):
    woods.hold_button("→")
    while run_until_stopped(woods) and woods.ticks < 1500:
        if slides:
            woods.swipe("up")
        else:
            woods.lift()
            woods.wait(0.5)
            woods.press_button("↑")
            woods.wait(0.6)
            if woods.scene == "Woods":
                woods.hold_button("→")
    assert (woods.scene, woods.game.lives, woods.game.best) == ("Home", 3, woods.game.score)


@pytest.mark.parametrize("jitter", [0, 0.5])
def test_it_can_be_finished_by_voice_alone_with_a_delay(woods, jitter):
    chance = random.Random(1)

    def say(phrase):
        woods.wait(1.5 + chance.uniform(-jitter, jitter))
        woods.say(phrase)

    say("run")
    while run_until_stopped(woods) and woods.ticks < 1500:
        say("jump")
    assert (woods.scene, woods.game.lives) == ("Home", 3)


def test_landing_shows_the_ground_pose_in_the_same_frame(woods):
    hero = woods.one("Hero")
    woods.press("ArrowUp")
    woods.step()
    poses = []
    while not hero.on_ground:
        poses.append((hero.clip, hero.frame))
        woods.step()
    assert list(dict.fromkeys(poses)) == [("jump", 6), ("fall", 7)]
    assert (hero.clip, hero.frame) == ("idle", 0)


def test_letting_go_of_one_arrow_leaves_the_other_in_charge(woods):
    woods.hold("ArrowLeft")
    woods.step()
    woods.hold("ArrowRight")
    woods.step()
    woods.release("ArrowLeft")
    woods.wait(0.5)
    assert fields(woods.one("Hero"), "vx", "flip_x") == {"vx": 80, "flip_x": False}


def test_the_camera_follows_and_stays_inside_the_map(woods):
    assert woods.game.camera_x == 0
    woods.say("right")
    while run_until_stopped(woods):
        assert woods.game.camera_x == pytest.approx(min(max(woods.one("Hero").x - 160, 0), 960), abs=0.5)
        woods.say("jump")


@pytest.fixture
def beetle(woods):
    """The first one. The fox has passed a lantern, and pushes at the crate that pens the beetle in."""
    woods.say("right")
    while run_until_stopped(woods) and woods.one("Hero").x < 500:
        woods.say("jump")
    return min(woods.all("Beetle"), key=lambda beetle: beetle.x)


def step_off_the_crate(woods, when):
    hero = woods.one("Hero")
    woods.say("jump")
    woods.until(lambda: hero.x > 514)
    woods.say("stay")
    woods.until(lambda: hero.on_ground)
    woods.until(when)
    woods.say("right")
    woods.until(lambda: hero.clip == "fall")
    woods.say("stay")


def test_a_bite_sends_the_fox_back_to_the_lantern(woods, beetle):
    step_off_the_crate(woods, when=lambda: beetle.x > 590)
    woods.until(lambda: woods.game.lives == 2)
    assert 30 * 16 <= woods.one("Hero").x < 31 * 16


def test_a_stomp_flattens_a_beetle(woods, beetle):
    step_off_the_crate(woods, when=lambda: beetle.x < 545)
    woods.wait(1.5)
    assert (bool(beetle), woods.game.lives, woods.sounds.count("stomp.mp3")) == (False, 3, 1)


def test_a_beetle_patrols_between_its_crates(woods, beetle):
    woods.until(lambda: beetle.vx > 0)
    woods.until(lambda: beetle.vx < 0)
    assert (beetle.x, beetle.flip_x) == (38 * 16 - 7, True)
    woods.until(lambda: beetle.vx > 0)
    assert (beetle.x, beetle.flip_x) == (33 * 16 + 7, False)


def test_three_falls_on_the_spikes_end_the_game(woods):
    for lives in (3, 2, 1):
        hero = woods.one("Hero")
        assert (woods.game.lives, hero.x) == (lives, 40)
        woods.say("right")
        run_until_stopped(woods)
        woods.say("jump")
        woods.until(lambda hero=hero: hero.x > 182)  # Its heel has cleared the crate.
        woods.say("stay")
        woods.until(lambda lives=lives: woods.game.lives < lives)
    assert woods.labels[0] == "Game over"
    woods.press("Select")
    woods.wait(1.5)
    assert woods.scene == "GameOver"
    woods.say("new game")
    woods.step(2)
    assert woods.labels[0] == "Coins 0   Lives 3"
