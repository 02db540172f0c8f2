import pytest

from apl_sprites import (
    Box,
    Clip,
    Event,
    Events,
    Game,
    Physics,
    Sound,
    Sprite,
    Tile,
    TileMap,
    command,
    on_event,
    overlaps,
)
from apl_sprites.compiler import compile_game
from apl_sprites.errors import GameWarning
from apl_sprites.testing import play
from tests.game.helpers import audio, cells, file, game, refuses, trace

SHEET = cells(4)
SWISH, RUSTLE, SPLASH = (audio(Sound, f"{name}.mp3") for name in ("swish", "rustle", "splash"))
TABLE = """Data,sec,event,id,durationTime,comment
slash,0,se,swish,0,
slash,0.1,effect,arc,0.15,follows the sprite
slash,0.1,state,armoured,0.2,
slash,0.2,hit,blade,0,
slash,0.25,shout,hah,1.5,
run,0,footstep,light,0,
leap,0.05,footstep,light,0,
"""


class Arc(Sprite):
    sheet, pool = SHEET, 2


class Spray(Sprite):
    sheet, pool = SHEET, 9


class Dummy(Sprite):
    sheet, anchor, pool = SHEET, "feet", 2
    hits = 0


def brawl(*tables):
    class Fighter(Sprite):
        sheet, anchor, physics = SHEET, "feet", Physics(gravity=600)
        clips = {"idle": Clip([0]), "slash": Clip([1, 2], 5, mode="once"), "run": Clip([3], 5), "leap": Clip([3], 1)}
        events = Events(
            *tables,
            sounds={"swish": SWISH},
            effects={"arc": Arc},
            footsteps={"light": {"grass": RUSTLE, "water": (SPLASH, Spray)}},
        )
        blade = Box(10, 10, at=(20, 0))
        armoured = False

        @command("slash")
        def slash(self):
            self.play("slash")

        @command("idle")
        def idle(self):
            self.play("idle")

        @command("run {speed}")
        def run(self, speed):
            self.vx, self.flip_x = speed, speed < 0
            self.play("run")

        @command("leap")
        def leap(self):
            self.vy = -250
            self.play("leap")

        @command("die")
        def die(self):
            self.destroy()
            game.log += f"armoured {self.armoured}"

        @command("copy")
        def copy(self):
            self.clone().play("idle")

        @on_event("shout")
        def shout(self, word, seconds):
            game.log += f"{word} {seconds} "

        @overlaps(Dummy, box="blade")
        def strike(self, dummy):
            dummy.hits += 1

        pool = 2

    class Brawl(Game):
        tilemap = TileMap(
            ["d.f.d", '"""""~~~~'],
            tiles=SHEET,
            legend={'"': Tile(1, kind="grass"), "~": Tile(2, kind="water"), "f": Fighter, "d": Dummy},
            solid='"~',
        )
        log = ""

    return Brawl


@pytest.fixture(scope="module")
def built():
    return compile_game(brawl(file("moves.csv", TABLE))())


def begin(built, *words):
    p = play(built)
    for each in words:
        p.say(each)
    p.step()
    return p, p.first("Fighter")


def test_a_sound_plays_once_at_time_0_and_another_kind_calls_its_handler(built):
    p, _ = begin(built, "slash")
    assert p.sounds == ["swish.mp3"]
    assert trace(p, lambda: p.game.log, 7) == [""] * 5 + ["hah 1.5 "] * 2
    p.wait(1)
    assert (p.sounds, p.game.log) == (["swish.mp3"], "hah 1.5 ")


def test_an_effect_keeps_to_its_owner_for_its_duration(built):
    p, fighter = begin(built, "run -20", "slash")
    found = trace(p, lambda: [(arc.x - fighter.x, arc.y - fighter.y, arc.flip_x) for arc in p.all(Arc)], 7)
    assert found == [[]] * 2 + [[(0, 0, True)]] * 3 + [[]] * 2


def test_with_no_duration_an_effect_lasts_for_one_pass_of_its_clip():
    class Puff(Sprite):
        sheet, clips, pool = SHEET, {"puff": Clip([0, 1, 2], fps=20)}, 2

    class Walker(Sprite):
        sheet, clips, vx = SHEET, {"run": Clip([0], fps=1)}, 20
        rows = Event("run", 0, "effect", "puff"), Event("run", 0, "footstep", "step")
        events = Events(*rows, effects={"puff": Puff}, footsteps={"step": {"*": Puff}})

    class Field(Game):
        def start(self):
            Walker.spawn()

    p = play(Field())
    found = trace(p, lambda: [(puff.x, puff.frame) for puff in p.all(Puff)], 4)
    assert found == [[(0, 0), (0, 0)], [(1, 1), (0, 1)], [(2, 2), (0, 2)], []]


def test_a_state_holds_for_its_duration(built):
    p, fighter = begin(built, "slash")
    assert trace(p, lambda: fighter.armoured, 8) == [False] * 2 + [True] * 4 + [False] * 2


def test_a_state_ends_when_its_clip_is_interrupted_or_its_sprite_is_destroyed(built):
    p, fighter = begin(built, "slash")
    p.step(2)
    p.say("idle")
    assert trace(p, lambda: fighter.armoured, 2) == [True, False]
    p.say("slash")
    p.step(3)
    p.say("die")
    p.step()
    assert (p.game.log, p.all(Arc)) == ("armoured False", [])


def test_a_state_ends_when_the_pose_changes_and_an_attack_meets_first_in_each_pass():
    class Knight(Sprite):
        sheet, clips, blade = SHEET, {"swing": Clip([0], fps=2), "rest": Clip([1])}, Box(8, 8)
        events = Events(Event("swing", 0, "state", "armoured", 5), Event("swing", 0.1, "hit", "blade", 0.2))
        armoured = False

        def pose(self):
            return "swing" if game.time < 1.5 else "rest"

        @overlaps(Dummy, box="blade", first=True)
        def strike(self, dummy):
            dummy.hits += 1

    class Yard(Game):
        def start(self):
            Knight.spawn()
            Dummy.spawn()

    p = play(Yard())
    p.step(29)
    assert (trace(p, lambda: p.one(Knight).armoured, 2), p.one(Dummy).hits) == ([True, False], 3)


def test_a_clone_does_not_stay_armoured(built):
    p, _ = begin(built, "slash")
    p.step(2)
    p.say("copy")
    p.wait(1)
    assert [fighter.armoured for fighter in p.all("Fighter")] == [False, False]


@pytest.mark.parametrize(("speed", "hits"), [(1, [0, 1]), (-1, [1, 0])])
def test_an_attack_box_counts_while_it_is_on_and_mirrors(built, speed, hits):
    p, _ = begin(built, f"run {speed}", "slash")
    p.step(4)
    assert [dummy.hits for dummy in p.all(Dummy)] == [0, 0]
    p.wait(1)
    assert [dummy.hits for dummy in p.all(Dummy)] == hits


def test_a_footstep_depends_on_the_tile_underfoot(built):
    p, _ = begin(built, "run 120")
    p.step(27)
    assert p.sounds == ["rustle.mp3"] * 2 + ["splash.mp3"] * 3
    assert [(spray.x, spray.y) for spray in p.all(Spray)] == [(94, 16), (118, 16), (142, 16)]


def test_a_footstep_at_take_off_is_on_the_ground_just_left(built):
    p, _ = begin(built, "run 400")
    p.step(2)
    p.say("run 0")
    p.say("leap")
    p.step(3)
    assert (p.sounds[1:], [(spray.x, spray.y) for spray in p.all(Spray)]) == (["splash.mp3"], [(100, 16)])


@pytest.mark.parametrize("rate", [2, 7, 20, 60])
def test_each_event_fires_once_a_pass_in_order_whatever_the_tick(rate):
    times = {"e": 1, "a": 0, "b": 0.01, "c": 0.02, "d": 0.99}

    class Drum(Sprite):
        sheet, clips = SHEET, {"roll": Clip([0, 1], fps=2)}
        events = Events(*(Event("roll", time, "beat", name) for name, time in times.items()))

        @on_event("beat")
        def beat(self, name):
            game.log += name

    class Band(Game):
        fps, log = rate, ""

        def start(self):
            Drum.spawn()

    p = play(Band())
    p.step(3 * rate - 1)
    assert p.game.log == "abcde" * 3


def test_events_see_every_sprites_final_position_and_run_in_drawing_order():
    class Caller(Sprite):
        sheet, clips, pool = SHEET, {"call": Clip([0], fps=20)}, 2
        events = Events(Event("call", 0, "note"))
        vx = 20

        @on_event("note")
        def note(self):
            game.log.append((self.x, Late.first().x))

    class Late(Caller):
        pass

    class Choir(Game):
        log = [(0.0, 0.0)]

        def start(self):
            Late.spawn(x=30)
            Caller.spawn(x=10)
            Caller.spawn(x=20)

        def update(self):
            self.log.clear()

    p = play(Choir())
    p.step()
    assert p.game.log == [(11, 31), (21, 31), (31, 31)]


def test_a_clone_does_not_repeat_its_parents_event():
    class Amoeba(Sprite):
        sheet, clips, pool = SHEET, {"grow": Clip([0], fps=4)}, 9
        events = Events(Event("grow", 0.1, "split"))

        @on_event("split")
        def split(self):
            self.clone()

    class Dish(Game):
        def start(self):
            Amoeba.spawn()

    p = play(Dish())
    p.step(3)
    assert len(p.all(Amoeba)) == 2


HEADER, *ROWS = TABLE.splitlines()


@pytest.mark.parametrize(
    "texts",
    [
        ["\ufeff" + TABLE.replace("\n", "\r\n")],
        [TABLE.replace(",", ";").replace(".", ",")],
        ["Moves of the fighter,,,,,\n,,,,,\n" + TABLE.replace("\n", "\n\n")],
        ["\n".join(",".join(line.split(",")[::-1]) for line in [HEADER.upper(), *ROWS])],
        ["\n".join([HEADER, *ROWS[:1]]), "\n".join([HEADER, *ROWS[1:]])],
    ],
)
def test_tables_as_people_save_them_give_the_same_game(built, texts):
    other = compile_game(brawl(*(file("moves.csv", text) for text in texts))())
    assert (other.document, other.tables) == (built.document, built.tables)


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("slahs,0,se,swish,0,", ['no clip "slahs"', '"slash"']),
        ("slash,0,se,swich,0,", ['no sound "swich"', '"swish"']),
        ("slash,0,state,armored,1,", ['no field "armored"', '"armoured"']),
        ("slash,0,effect,ark,1,", ['no effect "ark"', '"arc"']),
        ("slash,0,hit,blde,1,", ['no attack box "blde"', '"blade"']),
        ("slash,0,footstep,heavy,0,", ['no footstep "heavy"', '"light"']),
        ("slash,0,efect,arc,0,", ['no kind of event "efect"', '"effect"']),
        ("slash,0.45,se,swish,0,", ["past the end", "0 to 0.4"]),
    ],
)
def test_a_mistake_names_the_tables_file_and_row(row, words):
    refuses(brawl(file("moves.csv", TABLE + row)), "moves.csv:9", *words)


def test_a_footstep_on_a_kind_that_no_map_has_gets_a_warning():
    class Walker(Sprite):
        sheet, clips = SHEET, {"run": Clip([0])}
        events = Events(Event("run", 0, "footstep", "light"), footsteps={"light": {"gras": RUSTLE}})

    class Field(Game):
        tilemap = TileMap(["w", "g"], tiles=SHEET, legend={"g": Tile(1, kind="grass"), "w": Walker})

    with pytest.warns(GameWarning, match='"gras".*"grass"'):
        play(Field())
