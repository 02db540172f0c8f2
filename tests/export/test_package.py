"""An exported game in the document of another skill."""

import json
from functools import partial

import pytest

from apl_sprites import compiler
from apl_sprites.errors import BuildError
from apl_sprites.simulator import AmazonEngine, Simulator, open_engine
from tests.export import hosts
from tests.export.hosts import call, events, exported, needs_amazon, put, run, texts, written

PET = """
    class Mood(Enum):
        CALM = 1
        CROSS = 2

    class Dot(Sprite):
        sheet = Sheet("cells.png", columns=2)
        pool = 30
        rank = 0

        def update(self):
            self.y = 8 + self.rank + game.age % 2

        @on_tap
        def poke(self, x, y):
            game.send_event("poked", x, y)

    class Pet(Game):
        size = (100, 50)
        hud = [Label("{cheers} {words}", at=(0, 0), size=5)]
        cheers = age = 0
        words = exposed("hi")
        mood = exposed(Mood.CALM)
        path = exposed([(0, 0.5)])
        names = exposed({"a": 1})

        def start(self):
            self.first = self.words
            for rank in range(25):
                Dot.spawn(x=20, rank=rank)

        def update(self):
            self.age += 1

        @command("hooray", key="Space")
        def cheer(self):
            self.cheers += 1

        @command()
        def echo(self, n: int, x: float = 0.5, on: bool = False, text: str = "", mood: Mood | None = None):
            self.send_event("echo", n, x, on, text, len(text), mood)

        @command()
        def wear(self, hat: Literal["cap", "jester's"]):
            self.words = hat

        @command()
        def tell(self):
            self.send_event("state", self.age, self.first, self.words, self.mood, self.path, [d.y for d in Dot.all()])

        @command()
        def roll(self):
            self.send_event("rolled", random.random())

        @command()
        def again(self):
            self.restart()

    game = Pet()
"""
BAND = """
    BEEP = Sound("beep.mp3")

    class Dot(Sprite):
        sheet = Sheet("cells.png", columns=2)

    class Band(Game):
        music = Music("tune.mp3")
        hud = [Label({"en-US": "band", "de-DE": "Kapelle"}, at=(0, 0))]

        def start(self):
            Dot.spawn()

        @command()
        def cheer(self):
            BEEP.play()

    game = Band()
"""
AWKWARD = """${1+1} #{2} <b>&amp; 'a' "b" {x} @ink"""


@pytest.fixture(scope="module")
def packages():
    return [exported(PET), exported(BAND)]


@pytest.fixture
def show(packages):
    return partial(hosts.show, open_engine, packages)


def pet(id="a", **more):
    return {"type": "Pet", "id": id, "width": 200, "height": 100, **more}


def state(engine, id="a"):
    run(engine, put(id, "tell"))
    [(_, _, *values)] = events(engine)
    return dict(zip(["age", "first", "words", "mood", "path", "ys"], values, strict=True))


def test_a_command_runs_once_each_time_that_it_is_set_in_its_own_instance(show):
    with show(pet("a"), pet("b"), {"type": "Band", "id": "c", "height": 80}) as engine:
        run(engine, put("a", "cheer"), put("b", "cheer"), put("a", "cheer"))
        assert texts(engine) == ["2 hi", "1 hi", "band"]
        for _ in range(2):
            engine.execute([put("a", {"command": "cheer"})], settle=False)
            engine.execute([put("b", "cheer")], settle=False)
        run(engine, ticks=3)
        assert texts(engine) == ["4 hi", "3 hi", "band"]


def test_arguments_arrive_and_an_event_names_its_instance(show):
    with show(pet("a"), pet("b")) as engine:
        run(engine, call("b", "echo", n=-3, x=2, on=True, text="é🦉", mood="cross"), call("b", "echo", n=1, x=None))
        assert events(engine) == [
            ("b", "echo", -3, 2, True, "é🦉", 2, "CROSS"),
            ("b", "echo", 1, 0.5, False, "", 0, None),
        ]
        run(engine, call("a", "wear", hat="jester's"))
        assert texts(engine)[0] == "0 jester's"


@pytest.mark.parametrize("engine_class", [Simulator, pytest.param(AmazonEngine, marks=needs_amazon)])
def test_events_of_one_moment_do_not_cancel_each_other(packages, engine_class):
    """Ticks that fall due together have no fixed order, so each engine runs by itself."""
    with hosts.show(engine_class, packages, pet("a"), pet("b")) as engine:
        run(engine, call("a", "echo", n=1), call("b", "echo", n=2))
        assert sorted(event[:3] for event in events(engine)) == [("a", "echo", 1), ("b", "echo", 2)]


def test_an_unknown_command_or_a_bad_argument_changes_nothing(show):
    bad = {
        "n": [None, 1.5, "1", True, [1], {"a": 1}, 1e17, "${1/0}", "${0/0}"],
        "x": ["1", False, [], "${0/0}", "${-1/0}"],
        "on": [0, 1, "true", []],
        "text": [1, True, ["a"], {}, "x" * 1001],
        "mood": ["glad", 1, ["CALM"], ""],
        "other": [1, None],
    }
    values = ["dance", "", 0, 1, -1, True, [[0]], [[-3]], ["cheer"], {}, {"args": {}}, {"command": ["cheer"]}, "echo"]
    values += [{"command": "cheer", "args": each} for each in ([1], "x", "", 0, False, {"n": 1})]
    values += [{"command": "echo", "args": {"n": 1, name: each}} for name in bad for each in bad[name]]
    with show(pet()) as engine:
        for value in values:
            run(engine, put("a", value))
            assert (texts(engine), events(engine)) == (["0 hi"], []), value
        run(engine, put("a", "cheer"))
        assert texts(engine) == ["1 hi"]


@pytest.mark.parametrize("text", [AWKWARD, "@ink"])
def test_text_stays_text_once_received(show, text):
    literal = "+".join(f'"{each}"' if each == "'" else f"'{each}'" for each in text)
    with show(pet(), document={"resources": [{"strings": {"ink": "navy blue"}}]}) as engine:
        run(engine, put("a", f"${{{{'command':'echo','args':{{'n':0,'text':{literal}}}}}}}"))
        assert events(engine)[0][6] == len(text)
        if text == AWKWARD:
            run(engine, put("a", f"${{{literal}}}", "words"))
            assert texts(engine) == [f"0 {text}"]
            assert state(engine)["words"] == text


def test_exposed_fields_are_parameters(show):
    given = pet(words="${greeting}", mood="CROSS", path=[[1, 2], [3, 4.5]])
    with show(
        given, pet("b", words=7, mood="glad", path=[[1.5, 2]]), bind=[{"name": "greeting", "value": "yo"}], id="top"
    ) as engine:
        assert texts(engine) == ["0 yo", "0 hi"]
        assert state(engine).items() >= {"first": "yo", "mood": "CROSS", "path": [[1, 2], [3, 4.5]]}.items()
        assert state(engine, "b").items() >= {"first": "hi", "mood": "CALM", "path": [[0, 0.5]]}.items()
        run(engine, put("top", "hey", "greeting"), put("b", "set", "words"), put("a", "ab", "path"))
        assert texts(engine) == ["0 hey", "0 set"]
        run(engine, put("a", "again"))
        assert state(engine).items() >= {"first": "hey", "age": 0, "path": [[0, 0.5]]}.items()


def test_the_stage_fits_its_box_and_touch_works_inside_it(show):
    with show(pet(position="absolute", left=100, top=50, width="50%", height=100)) as engine:

        def tap(x, y):
            engine.pointer("down", x, y)
            engine.pointer("up", x, y)
            run(engine)
            return events(engine)

        run(engine)
        assert tap(200 + 2 * 21, 50 + 2 * 10) == [("a", "poked", 21, 10)]
        assert tap(20, 20) == []
        run(engine, put("a", 300, "height"))
        assert tap(100 + 4 * 21, 100 + 4 * 10) == [("a", "poked", 21, 10)]
        run(engine, put("a", True, "paused"))
        tap(100 + 4 * 21, 100 + 4 * 10)
        run(engine, put("a", False, "paused"))
        assert events(engine) == []


def test_with_no_size_it_has_that_of_its_stage(show):
    with show({"type": "Pet", "id": "a", "position": "absolute"}) as engine:
        assert next(item["size"] for item in engine.draw() if item["id"] == "a") == [100, 50]


def test_a_game_with_no_use_for_touch_leaves_it_to_the_host(show):
    press = {"type": "SendEvent", "arguments": ["pressed"]}
    with show({"type": "TouchWrapper", "id": "w", "onPress": [press], "item": {"type": "Band"}}) as engine:
        engine.pointer("down", 50, 50)
        engine.pointer("up", 50, 50)
        assert events(engine) == [("w", "pressed")]


@pytest.mark.parametrize(
    ("target", "name", "asleep", "awake"),
    [
        ("a", "paused", True, False),
        ("box", "display", "none", "normal"),
        ("box", "opacity", 0, 1),
        ("box", "top", 900, 0),
    ],
)
def test_it_sleeps_with_its_music_and_keeps_commands_until_it_wakes(show, target, name, asleep, awake):
    band = {"type": "Band", "id": "b", "height": 80}
    with show({"type": "Container", "id": "box", "position": "absolute", "items": [pet(), band]}) as engine:
        both = [target, "b"] if target == "a" else [target]
        engine.take_sounds()
        run(engine, *(put(each, asleep, name) for each in both), put("a", "cheer"), ticks=10)
        assert "pause https://example.com/tune.mp3" in engine.take_sounds()
        run(engine, *(put(each, awake, name) for each in both))
        assert engine.take_sounds() == ["play https://example.com/tune.mp3"]
        assert texts(engine)[0] == "1 hi"
        assert state(engine)["age"] == 1


def test_each_instance_has_its_own_players_and_random_numbers(show):
    bands = [{"type": "Band", "id": id, "height": 80, "locale": locale} for id, locale in (("c", "fr"), ("d", "de-DE"))]
    with show(pet("a"), pet("b"), *bands) as engine:
        run(engine, put("a", "roll"), put("d", "cheer"))
        run(engine, put("b", "roll"))
        assert len({event[2] for event in events(engine)}) == 2
        assert texts(engine)[2:] == ["band", "Kapelle"]
        assert sorted(each.url.rpartition("/")[2] for each in engine.players if each.playing) == [
            "beep.mp3",
            "tune.mp3",
            "tune.mp3",
        ]


def test_the_hosts_names_and_handlers_stay_the_hosts(show):
    names = [*"ABCFGPSTabc", "me", "up", "go", "un", "box", "launch", "assets", "pace", "hidden", "frame", "cut"]
    bind = [{"name": name, "value": [150] * 99} for name in names] + [{"name": "paused", "value": False}]
    mine = {"layouts": {name: {"item": {"type": "Frame"}} for name in ("Sprite", "Dot", "Cell", "game")}}
    mine["commands"] = {name: {"commands": []} for name in ("Loop", "PlaySound", "Pet_dispatch")}
    tick = [{"minimumDelay": 1000, "commands": []}]
    guest = pet(width="${A[0]}", height="${box[0]}", paused="${paused}", onMount=[put("a", "cheer")], handleTick=tick)
    others = [{"type": "Frame", "id": id} for id in ("game", "stage", "pad", "sound", "music", "Dot")]
    with show(*others, guest, {"type": "Band"}, bind=bind, document=mine) as engine:
        late = {"type": "SendEvent", "delay": 500, "arguments": ["host"]}
        run(engine, late | {"sequencer": "cmd"}, late | {"sequencer": "events"}, put("a", "roll"), late, ticks=12)
        assert [event[1] for event in events(engine)] == ["rolled", "host", "host", "host"]
        assert texts(engine) == ["1 hi", "band"]
        assert next(item["size"] for item in engine.draw() if item["id"] == "a") == [150, 150]


def test_it_takes_nothing_that_it_was_not_given(packages, show):
    for package in packages:
        assert package.keys() == {"type", "version", "layouts", "commands"}
        name, *others = [*package["layouts"], *package["commands"]]
        assert all(each.startswith(f"{name}-") for each in others)
        assert package["layouts"][name]["item"].keys() == {"type", "bind", "items"}
        text = json.dumps(package)
        assert text.count('"handleTick"') == 1
        taken = ['"id"', "SetFocus", "handleKey", "Finish", '"screenLock": true', "entities", "viewport", '"Pause"']
        assert [word for word in taken if word in text] == []
    with show(pet()) as engine:
        engine.key("down", "Space", " ")
        engine.advance(20_000, 10_000)
        assert (texts(engine), engine.take_events()) == (["0 hi"], [])


@needs_amazon
@pytest.mark.parametrize("kind", ["Sequence", "Pager"])
def test_it_starts_properly_when_it_is_built_late(packages, kind):
    page = pet("p${data}", height=400, paused="${page!=data}" if kind == "Pager" else False)
    many = {"type": kind, "id": "many", "width": 800, "height": 400, "data": list(range(12)), "item": page}
    go = {"type": "SetPage", "value": 9} if kind == "Pager" else {"type": "ScrollToIndex", "index": 9}
    with hosts.show(AmazonEngine, packages, many, bind=[{"name": "page", "value": 0}]) as engine:
        run(engine, ticks=3)
        run(engine, go | {"componentId": "many"}, put("many", 9, "page"), ticks=40)
        run(engine, put("p0", "tell"), put("p9", "cheer"))
        assert texts(engine) == ["1 hi"]
        seen = state(engine, "p9")  # The first has gone to sleep, and does not answer.
        assert seen["ys"] == [8 + rank + seen["age"] % 2 for rank in range(25)]


def test_buttons_and_a_stage_that_expands_follow_the_box():
    source = """
        class Wide(Game):
            size, fit = (100, 50), "expand"
            hud = [Label("{first} {width} {presses}", at=(0, 0), size=10)]
            first = presses = 0

            def start(self):
                self.first = self.width

            @command(button="Go")
            @command(button=Button("Here", at=(50, 20), size=(20, 10), anchor="topleft"))
            def press(self):
                self.presses += 1

        game = Wide()
    """
    wide = {"type": "Wide", "position": "absolute", "left": 100, "top": 100, "width": 600, "height": 200}
    with hosts.show(open_engine, [exported(source)], wide) as engine:
        for item in [each for each in engine.draw() if each.get("text") in ("Go", "Here")]:
            left, top, width, height = item["box"]
            assert (100 <= left <= 700 - width, 100 <= top <= 300 - height) == (True, True)
            engine.pointer("down", left + width / 2, top + height / 2)
            engine.pointer("up", left + width / 2, top + height / 2)
        run(engine)
        assert texts(engine)[0] == "150 150 2"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("best, last = saved(0), saved(1)", "saved needs the game's own skill.*exposed"),
        ("def start(self): self.say('hi')", "say needs.*send_event"),
        ("def start(self): yield ask_server('f', default=0)", "ask_server needs.*answer with a command"),
        ("def start(self): yield self.ask('Yes?', bool)", "ask needs.*command's argument"),
        ("def start(self): self.end()", "end needs.*end its session"),
        ("opacity = exposed(1)", '"opacity" cannot be the name'),
    ],
)
def test_what_a_package_cannot_do_is_refused_with_its_line(body, words):
    with pytest.raises(BuildError, match=f"(?s)game.py:6: {words}"):
        compiler.export(written(f"class Test(Game):\n    {body}\ngame = Test()"))


def test_phrases_and_the_skills_lines_are_ignored_but_speaking_is_refused():
    source = """
        class Test(Game):
            voice = Voice(welcome="Hello.")
            score = 0
            question = Question("what's my score", answer="{score}")

        game = Test()
    """
    assert "SendEvent" not in json.dumps(exported(source))
    with pytest.raises(BuildError, match=r"(?s)speaking needs.*talking = exposed"):
        exported(source.replace("score = 0", "score = 0\n            def update(self): self.score += self.speaking"))


def test_a_class_cannot_hide_one_of_apls_components():
    with pytest.raises(BuildError, match="APL has a component called Pager"):
        compiler.export(written("class Pager(Game): ...\ngame = Pager()"))


def test_a_command_with_new_arguments_starts_its_script_again():
    source = """
        class Test(Game):
            hud = [Label("{words} {number}")]
            words, number = "", 0

            @command()
            def bubble(self, text: str):
                self.words = text
                yield wait(2)

            @command("show {number}")
            def show(self, number: int):
                self.number = number
                yield wait(2)

        game = Test()
    """
    with hosts.show(open_engine, [exported(source)], {"type": "Test", "id": "a"}) as engine:
        for text, number in (("Sunny", 1), ("Rain", 2)):
            run(engine, call("a", "bubble", text=text), call("a", "show", number=number), ticks=3)
            assert texts(engine) == [f"{text} {number}"]
