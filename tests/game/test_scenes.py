"""Scenes, restart, pause and sound."""

from functools import partial

import pytest

from apl_sprites import (
    Clip,
    Game,
    Label,
    Music,
    Scene,
    Sound,
    Sprite,
    TileMap,
    broadcast,
    command,
    on_message,
    saved,
    wait,
)
from apl_sprites.compiler import compile_game
from apl_sprites.simulator import Simulator
from apl_sprites.testing import play
from apl_sprites.testing.player import Play
from tests.game.helpers import SMALL, audio, cells, game, refuses, seen, trace, warns, work

BEEP, BOOP = audio(Sound, "beep.mp3"), audio(Sound, "boop.mp3")
THEME, BOSS = audio(Music, "theme.mp3"), audio(Music, "boss.mp3")


class Bird(Sprite):
    sheet, clips, pool, vx = cells(3), {"fly": Clip([1, 2])}, 30, 20


class Title(Scene):
    hud = [Label("Title {score}")]

    @command("begin", key="Enter")
    def begin(self):
        game.go(Level)
        game.during = game.scene is Title


class Level(Scene):
    hud = [Label("Level {ticks}")]
    background = "red"
    music = THEME
    ticks = 0

    def start(self):
        for n in range(30):
            Bird.spawn(x=100, y=4 * n)
        yield wait(0.25)
        game.late += 1

    def update(self):
        self.ticks += 1
        game.score += 1
        game.best = max(game.best, game.score)

    @command("give up")
    def give_up(self):
        game.go(Title)

    @command("once more")
    def once_more(self):
        game.go(Level)


class Arcade(Game):
    score = late = heard = seconds = 0
    best = saved(0)
    during = False
    marks = [1]

    def start(self):
        self.go(Title)
        while True:
            yield wait(1)
            self.seconds += 1

    @command("new game")
    def new_game(self):
        broadcast("stale")
        self.restart()

    @on_message("stale")
    def hear(self):
        self.heard += 1

    @command("beep", button="Beep")
    def beep(self):
        self.marks.append(2)
        BEEP.play()


@pytest.fixture(scope="module")
def arcade():
    return compile_game(Arcade())


def say(p, words, ticks=1):
    p.say(words)
    p.step(ticks)


def test_a_switch_happens_at_the_ticks_end_and_shows_the_new_scene(arcade):
    p = play(arcade, screen=SMALL)
    assert (p.scene, p.labels, seen(p, (100, 50), (200, 50))) == (Title, ["Title 0"], [None, None])
    say(p, "begin")
    assert (p.scene, p.game.during, p.labels) == (Level, True, ["Level 0"])
    assert seen(p, (100, 50), (200, 50)) == [1, (255, 0, 0)]


def test_a_switch_ends_sprites_and_the_scenes_scripts_and_keeps_the_games_fields_and_scripts(arcade):
    p = play(arcade, screen=SMALL)
    say(p, "begin", 3)
    say(p, "give up", 20)
    assert (p.all(Bird), p.labels, p.game.late, p.game.seconds, seen(p, (100, 50))) == ([], ["Title 3"], 0, 1, [None])


def test_a_scene_starts_afresh_each_time(arcade):
    p = play(arcade)
    say(p, "begin", 4)
    say(p, "once more")
    assert (p.scene.ticks, [bird.x for bird in p.all(Bird)]) == (0, [100] * 30)
    assert trace(p, lambda: p.game.late, 7) == [0] * 5 + [1] * 2


def test_another_scenes_command_does_nothing(arcade):
    p = play(arcade)
    say(p, "once more", 2)
    assert p.scene == Title


@pytest.mark.parametrize("words", ["new game", "start over"])
def test_restart_resets_all_but_the_saved_fields(arcade, words):
    p = play(arcade)
    say(p, "begin", 25)
    say(p, "beep")
    say(p, words)
    assert (p.scene, p.all(Bird), p.game.score, p.game.marks, p.game.time) == (Title, [], 0, [1], 0)
    p.step(19)
    assert (p.game.best, p.game.heard, p.game.seconds) == (26, 0, 0)
    p.step()
    assert p.game.seconds == 1


def test_a_scene_that_is_not_showing_costs_nothing(arcade):
    p = play(arcade)
    p.step(2)
    before = work(p)
    say(p, "begin", 3)
    playing = work(p, 4)
    say(p, "give up", 3)
    after = work(p)
    assert (after.properties, after.commands) == (0, before.commands)
    assert after.bindings <= before.bindings < 10 * 5 < playing.bindings


def test_a_paused_game_changes_no_property_and_goes_on_where_it_was(arcade):
    p = play(arcade)
    say(p, "begin", 3)
    say(p, "pause", 2)
    bird, ticks, time = p.first(Bird), p.scene.ticks, p.game.time
    x = bird.x
    p.press_button("Beep")
    resting = work(p, 30)
    assert (p.game.paused, resting.properties, p.scene.ticks, bird.x, p.game.time) == (True, 0, ticks, x, time)
    say(p, "resume")
    assert (p.game.paused, p.scene.ticks, bird.x, p.game.marks, p.game.late) == (False, ticks + 1, x + 1, [1], 0)


def playing(p):
    return sorted((p.assets[each.url].source, each.loops) for each in p.engine.players if each.playing)


def test_effects_play_once_over_music_that_loops_with_no_trip_to_the_skill(arcade):
    p = play(arcade)
    p.press("Enter")
    p.step()
    for _ in range(2):
        p.press_button("Beep")
        p.step(2)
    assert p.sounds == ["theme.mp3", "beep.mp3", "beep.mp3"]
    assert playing(p) == [("beep.mp3", False), ("theme.mp3", True)]


def test_pausing_pauses_sound_and_resuming_goes_on_with_the_music(arcade):
    p = play(arcade)
    say(p, "begin")
    say(p, "beep")
    p.press_button("Pause")
    p.step()
    assert playing(p) == []
    p.press_button("Pause")
    p.step()
    assert playing(p) == [("theme.mp3", True)]
    assert [each.starts for each in p.engine.players] == [1, 1]


def test_a_scenes_music_goes_on_through_the_same_scene_and_ends_with_it(arcade):
    p = play(arcade)
    say(p, "begin")
    say(p, "once more")
    assert (p.sounds, playing(p)) == (["theme.mp3"], [("theme.mp3", True)])
    say(p, "give up")
    say(p, "pause")
    say(p, "resume")
    assert playing(p) == []


class Jukebox(Game):
    def start(self):
        BEEP.play()

    @command("track {number}")
    def track(self, number):
        [THEME, BOSS][number].play()

    @command("hush")
    def hush(self):
        BOSS.stop()

    @command("both")
    def both(self):
        BEEP.play()
        BOOP.play()


def test_music_replaces_music_and_stops_by_name_or_at_a_restart():
    p = play(Jukebox())
    assert p.sounds == ["beep.mp3"]
    for words, music in [
        ("track 0", ["theme.mp3"]),
        ("hush", ["theme.mp3"]),
        ("track 1", ["boss.mp3"]),
        ("hush", []),
        ("track 1", ["boss.mp3"]),
        ("start over", []),
    ]:
        say(p, words)
        assert [name for name, loops in playing(p) if loops] == music
    say(p, "both")
    assert playing(p) == [("boop.mp3", False)]


def test_a_scene_has_the_games_settings_unless_it_gives_its_own():
    class Same(Scene):
        pass

    class Bare(Scene):
        tilemap = music = background = None

    class Whole(Game):
        tilemap = TileMap(["#b"], tiles=cells(), legend={"#": 0, "b": Bird})
        music, background = THEME, "red"

        @command("scene {number}")
        def choose(self, number):
            self.go([Same, Bare][number])

    p = play(Whole(), screen=SMALL)
    say(p, "scene 0")
    assert (seen(p, (8, 8), (24, 8), (99, 99)), playing(p)) == ([0, 1, (255, 0, 0)], [("theme.mp3", True)])
    say(p, "scene 1")
    assert (seen(p, (8, 8), (24, 8), (99, 99)), playing(p)) == ([None] * 3, [])


def test_a_device_with_no_video_plays_in_silence(arcade):
    p = Play(arcade, open_engine=partial(Simulator, disallow_video=True))
    for words in ("begin", "beep", "pause", "resume", "give up"):
        say(p, words)
    assert (p.sounds, p.game.marks, p.scene) == ([], [1, 2], Title)


def test_mistakes():
    class Instance(Game):
        def start(self):
            self.go(Bird)

    class Assigned(Game):
        def start(self):
            self.scene = Title

    class Missing(Game):
        music = Music("no such tune.mp3")

    class Effect(Game):
        music = BEEP

    class Named(Game):
        music = "theme.mp3"

    refuses(Instance, "Bird is not a scene")
    refuses(Assigned, "game.go(Scene)")
    refuses(Missing, "no such tune.mp3")
    warns(Effect, "Music(")
    warns(Named, "Music(")
