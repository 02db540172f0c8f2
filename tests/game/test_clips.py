import pytest

from apl_sprites import Clip, Game, Physics, Sheet, Sprite, command, on_clip_end
from apl_sprites.errors import GameFault
from apl_sprites.testing import play
from tests.art.helpers import save
from tests.game.helpers import MARK, SMALL, cells, cells_in, file, game, refuses, seen, strip, trace

SHEET = cells(8)


def with_one(*classes):
    class Stage(Game):
        ends = 0

        def start(self):
            for cls in classes:
                cls.spawn(x=100, y=80)

    return Stage


def frames(p, cls, ticks):
    sprite = p.one(cls)
    return "".join(map(str, trace(p, lambda: sprite.frame, ticks)))


@pytest.mark.parametrize("members", [{"physics": Physics(gravity=200)}, {"pose": lambda self: None}])
def test_a_sprite_with_no_clips_keeps_its_frame(members):
    cls = type("Rock", (Sprite,), {"sheet": SHEET, **members})

    class Stage(Game):
        def start(self):
            cls.spawn(frame=2)

    assert frames(play(Stage()), cls, 3) == "222"


@pytest.mark.parametrize(
    ("clip", "expected", "ends"),
    [
        (Clip([3, 1, 2], fps=10), "3311223311223", "0000001111112"),
        (Clip([0, 1, 2], fps=20, mode="once"), "0122222", "0001111"),
        (Clip([0, 1, 2, 3], fps=20, mode="pingpong"), "01232101232101", "00000011111122"),
        (Clip([0, 1, 2], fps=20, mode="pingpong", repeat=1), "0121000", "0000111"),
        (Clip([4, 5], fps=20, repeat=2), "4545555", "0000111"),
        (Clip([0, 1, 2], durations=[0.05, 0.15, 0.1]), "0111220", "0000001"),
        (Clip([0, 1, 2, 3], fps=8), "00111222330", "00000000001"),
        (Clip([0, 1, 2, 3], fps=40), "0202", "0011"),
    ],
)
def test_clips_play_in_every_mode_and_say_when_they_end(clip, expected, ends):
    class Actor(Sprite):
        sheet, clips = SHEET, {"act": clip}

        @on_clip_end("act")
        def ended(self):
            game.ends += 1

    p = play(with_one(Actor)())
    actor = p.one(Actor)
    found = trace(p, lambda: (actor.frame, p.game.ends), len(expected))
    assert ["".join(map(str, each)) for each in zip(*found, strict=True)] == [expected, ends]


def test_a_clip_keeps_its_rate_over_many_loops():
    class Actor(Sprite):
        sheet, clips = SHEET, {"act": Clip([0, 1, 2], fps=8)}

        @on_clip_end("act")
        def ended(self):
            game.ends += 1

    p = play(with_one(Actor)())
    p.wait(6)
    assert p.game.ends in (15, 16)


class Dancer(Sprite):
    sheet = SHEET
    clips = {"sway": Clip([0, 1, 2], fps=20), "spin": Clip([4, 5, 6], fps=20), "bow": Clip([7, 3], 20, mode="once")}

    @command("spin")
    def spin(self):
        self.play("spin")

    @command("again")
    def again(self):
        self.play("spin", restart=True)

    @command("bow")
    def bow(self):
        self.play("bow")


def after(p, words, ticks):
    p.say(words)
    p.step()
    return frames(p, Dancer, ticks)


def test_changing_clip_restarts_it_and_naming_it_again_does_not():
    p = play(with_one(Dancer)(), screen=SMALL)
    assert (p.one(Dancer).clip, frames(p, Dancer, 2)) == ("sway", "01")
    assert [after(p, words, 2) for words in ("spin", "spin", "again")] == ["45", "64", "45"]
    assert seen(p, (100, 80)) == [5]
    assert (after(p, "bow", 2), p.one(Dancer).clip_done) == ("73", False)
    p.step()
    assert (p.one(Dancer).clip, p.one(Dancer).clip_done, after(p, "bow", 1)) == ("bow", True, "3")


def test_a_clip_that_ends_plays_out_over_the_pose():
    class Posed(Dancer):
        def pose(self):
            return "sway"

    p = play(with_one(Posed)())
    assert after(p, "bow", 5) == "73012"
    assert after(p, "bow", 1) + after(p, "bow", 2) == "730"


def test_pose_names_the_clip_and_none_leaves_it():
    class Posed(Dancer):
        ticks = 0

        def update(self):
            self.ticks += 1

        def pose(self):
            if self.ticks < 6:
                return "spin" if 2 <= self.ticks < 4 else "sway"
            return None

    assert frames(play(with_one(Posed)()), Posed, 9) == "014501201"


def test_frame_is_set_by_hand_when_no_clip_plays():
    class Statue(Dancer):
        @command("freeze")
        def freeze(self):
            self.play(None)

        @command("turn")
        def turn(self):
            self.frame = 3

    p = play(with_one(Statue)(), screen=SMALL)
    p.step()
    assert [after(p, words, 2) for words in ("freeze", "turn")] == ["11", "33"]
    assert (p.one(Statue).clip, seen(p, (100, 80)), after(p, "spin", 2)) == (None, [3], "45")


def test_the_end_of_one_clip_can_start_the_next():
    class Chained(Dancer):
        @on_clip_end("bow")
        def rise(self):
            self.play("spin")

    assert after(play(with_one(Chained)()), "bow", 5) == "73456"


def test_a_clip_that_another_sprites_late_handler_starts_shows_its_first_frame_in_full():
    class Starter(Sprite):
        sheet, clips = SHEET, {"tick": Clip([0], fps=10, mode="once")}

        @on_clip_end("tick")
        def begin(self):
            Dancer.first().play("spin")

    assert frames(play(with_one(Dancer, Starter)()), Dancer, 5) == "01245"


def test_a_clip_plays_on_sprites_of_several_classes():
    class Partner(Dancer):
        clips = {"wait": Clip([3]), "spin": Clip([2]), "bow": Clip([1])}

    class Caller(Sprite):
        def update(self):
            for dancer in Dancer.all():
                dancer.play(name="spin")

    p = play(with_one(Dancer, Partner, Caller)())
    p.step()
    assert [(dancer.clip, dancer.frame) for dancer in p.all(Dancer)] == [("spin", 4), ("spin", 2)]


def test_a_clip_named_at_run_time():
    class Named(Dancer):
        names = ["spin", "wlak"]

        def update(self):
            self.play(self.names.pop(0))

    p = play(with_one(Named)())
    p.step()
    assert p.one(Named).frame == 4
    with pytest.raises(GameFault, match="Named has no such clip"):
        p.step()


def test_an_image_holds_only_the_cells_that_its_classes_can_show():
    class Walker(Sprite):
        sheet, clips = SHEET, {"walk": Clip([1, 2]), "unused": Clip([3])}

    class Stone(Sprite):
        sheet, frame = SHEET, 6

    class Other(Sprite):
        sheet = cells(8)

        def update(self):
            self.frame = 4

    p = play(with_one(Walker, Stone, Other)())
    assert sorted(map(cells_in, p.bundle.assets.values())) == [[0, 4], [1, 2, 6]]


def test_a_frame_chosen_by_a_helper_or_an_inherited_pose_is_in_the_image():
    class Base(Sprite):
        sheet, clips = SHEET, {"a": Clip([1]), "b": Clip([5])}

        def pose(self):
            return self.choose()

        def choose(self):
            return "b"

    class Child(Base):
        def pose(self):
            return super().pose()

    assert seen(play(with_one(Child)(), screen=SMALL), (100, 80)) == [5]


def test_an_aseprite_sheet_brings_its_tags_as_clips():
    picture = file("hero.png", strip(4))
    export = {
        "frames": [{"frame": {"x": 16 * n, "y": 0, "w": 16, "h": 16}, "duration": (50, 100)[n % 2]} for n in range(4)],
        "meta": {
            "image": "hero.png",
            "frameTags": [
                {"name": "idle", "from": 0, "to": 1, "direction": "forward"},
                {"name": "back", "from": 1, "to": 3, "direction": "reverse", "repeat": "1"},
                {"name": "swing", "from": 0, "to": 2, "direction": "pingpong"},
            ],
        },
    }

    class Hero(Sprite):
        sheet = Sheet(save(picture.with_suffix(".json"), export))

        @command("back")
        def back(self):
            self.play("back")

        @on_clip_end("back")
        def swing(self):
            self.play("swing")

    p = play(with_one(Hero)(), screen=SMALL)
    assert frames(p, Hero, 5) == "01101"
    p.say("back")
    p.step()
    assert seen(p, (100, 80)) == [3]
    assert frames(p, Hero, 13) == "3321101121101"


def test_trimmed_and_rotated_texturepacker_frames_are_drawn_in_place():
    picture = strip(2, marked=True)
    picture.paste(picture.crop((16, 0, 32, 16)).rotate(-90), (16, 0))
    frame = {"sourceSize": {"w": 32, "h": 32}, "trimmed": True}
    export = {
        "frames": {
            f"run{n}.png": frame
            | {"frame": {"x": 16 * n, "y": 0, "w": 16, "h": 16}, "rotated": bool(n)}
            | {"spriteSourceSize": {"x": 16 * n, "y": 0, "w": 16, "h": 16}}
            for n in range(2)
        },
        "meta": {"image": "run.png"},
    }

    class Runner(Sprite):
        sheet = Sheet(save(file("run.png", picture).with_suffix(".json"), export))
        clips = {"run": Clip([0, 1], fps=20)}

    p = play(with_one(Runner)(), screen=SMALL)
    places = (88, 68), (96, 68), (104, 68), (112, 68)
    assert trace(p, lambda: seen(p, *places), 2) == [[MARK, 0, None, None], [None, None, MARK, 1]]


def test_mistakes():
    class BadPose(Dancer):
        def pose(self):
            return "swya" if self.vx else "spin"

    class BadPlay(Dancer):
        def start(self):
            self.play("spni")

    class BadEnd(Dancer):
        @on_clip_end("bwo")
        def rise(self):
            pass

    class BadCell(Sprite):
        sheet, clips = SHEET, {"a": Clip([8])}

    class Endless(Sprite):
        sheet, clips = SHEET, {"a": Clip([0], durations=[1e6])}

    class NotText(Dancer):
        def pose(self):
            return 3

    refuses(with_one(BadPose), 'BadPose has no clip "swya"', "^^^^^^", 'Did you mean "sway"? Its clips are')
    refuses(with_one(BadPlay), 'no clip "spni"', '"spin"')
    refuses(with_one(BadEnd), 'no clip "bwo"', '"bow"')
    refuses(with_one(BadCell), "shows cell 8", "0 to 7")
    refuses(with_one(Endless), "the limit is 6000")
    refuses(with_one(NotText), "a clip's name is needed")


def test_a_fault_in_a_pose_keeps_the_frame():
    class Posed(Dancer):
        ticks = 0

        def update(self):
            self.ticks += 1

        def pose(self):
            return ("spin", "sway")[self.ticks]

    p = play(with_one(Posed)())
    p.step()
    before = p.one(Posed).clip, p.one(Posed).frame
    with pytest.raises(GameFault, match="out of range"):
        p.step()
    assert (p.one(Posed).clip, p.one(Posed).frame) == before
