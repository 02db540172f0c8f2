"""What only the simulator has: errors, refusals, traps, counted work and details for renderers."""

import copy
import json

import pytest

from apl_sprites.simulator import AmazonEngine, AplError, Counts, Player, Simulator, Unsupported, open_engine
from apl_sprites.simulator.compare import difference, drawing_difference

from .apl import at, binds, container, document, image, put, sequential, tick
from .scenarios import BLIP, SONG, WARNINGS, WRITTEN, top


@pytest.mark.parametrize("message", WARNINGS)
def test_a_warning_is_an_error(message):
    with pytest.raises(AplError, match=message):
        Simulator(document(WARNINGS[message])).advance(50)


@pytest.mark.parametrize(
    ("name", "refused"),
    [
        ("Pager", document(top({"type": "Pager"}))),
        ("alignItems", document(top(alignItems="center"))),
        ("styles", document(top(), styles={})),
        ("AnimateItem", document(top(onMount=[{"type": "AnimateItem"}]))),
        ("finally", document(top(onMount=[sequential() | {"finally": []}]))),
        ("Math.random", document(top(opacity="${Math.random()}"))),
        ("displayState", document(top(opacity="${displayState}"))),
        ("10dp", document(top(width="${10dp}"))),
        ("deferred", document(top(accessibilityLabel="#{1}"))),
        ("skewX", document(top(transform=[{"skewX": 1}]))),
        ("best-fit", document(top(image(scale="best-fit")))),
        ("Text with no height", document(top({"type": "Text", "text": "a"}))),
        ("<b>", document(top({"type": "Text", "text": "<b>a</b>"}))),
        (":parent", document(top(onMount=[put("log", 1, on=":parent()")]))),
        ("Array.range of 10,000,000", document(top(data="${Array.range(10000000)}"))),
        ('"bind" on a use', document({"type": "L", "bind": []}, layouts={"L": {"item": top()}})),
        ("nested more than", document({"type": "L"}, layouts={"L": {"item": container({"type": "L"})}})),
    ],
)
def test_other_apl_is_refused_by_name(name, refused):
    with pytest.raises(Unsupported, match=name):
        Simulator(refused)


def test_a_missing_package_is_named():
    with pytest.raises(AplError, match='package "game"'):
        Simulator(*WRITTEN["layouts"]["sources"][:2])


def test_a_missing_probe_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("APL_PROBE", str(tmp_path / "probe"))
    with pytest.raises(AplError, match="APL_PROBE is .*probe.*cannot be run"):  # noqa: RUF043
        AmazonEngine(document(top()))


def test_without_a_probe_the_simulator_runs_alone(monkeypatch):
    monkeypatch.delenv("APL_PROBE", raising=False)
    assert isinstance(open_engine(document(top())), Simulator)


def test_text_in_a_document_is_never_run_as_python():
    text = '\\"),__import__(S[0].value)\n#'
    simulator = Simulator(document(top(bind=binds(v={text: f"${{'{text}'}}"}))))
    assert simulator.eval("${v}") == {text: text}


def test_simulators_share_nothing():
    sources = WRITTEN["layouts"]["sources"]
    before = copy.deepcopy(sources)
    first, second = Simulator(*sources), Simulator(*sources)
    first.advance(100)
    assert (first.eval("${t}"), second.eval("${t}"), sources) == (2, 0, before)


def test_a_trap_springs_only_when_it_is_evaluated():
    sprung = []
    state = binds(n=0, a="${n>1?F[7]??5:n}", b="${n<3||F[n+0.5]}", c="${false&&F[9]}", d="${[1][0]??F[9]}")
    simulator = Simulator(document(top(bind=state, handleTick=tick(put("n", "${n+1}")))), traps={"F": sprung.append})
    simulator.advance(50)
    assert sprung == []
    simulator.advance(100)
    assert sprung == [7, 7, 3.5]
    assert simulator.eval("${[a,b,F,G[1]]}") == [5, None, None, None]


def test_a_trap_can_be_set_later_and_never_hides_a_documents_own_name():
    sprung = []
    simulator = Simulator(document(top(bind=binds(G=None))))
    simulator.traps |= {"F": sprung.append, "G": sprung.append}
    simulator.eval("${[F[1],G[2]]}")
    assert sprung == [1]


def test_work_is_counted_by_layout_and_by_command():
    walker = {"bind": binds(x="${data?t*2:0}"), "item": container(transform=[{"translateX": "${x}"}])}
    step = {"commands": [put("t", "${t+1}"), put("t", 0, when="${t<0}")]}
    root = top({"type": "Walker"}, data=[0, 1, 1], bind=binds(t=0), handleTick=tick({"type": "Step"}))
    simulator = Simulator(document(root, layouts={"Walker": walker}, commands={"Step": step}))
    simulator.advance(50)
    simulator.work.reset()
    simulator.advance(500)
    work = simulator.work
    assert work.by_layout["Walker"] == work.entries[("Walker",), ()]
    assert work.by_layout["Walker"] == Counts(bindings=40, properties=20, terms=120, items=20)
    assert work.by_command["Step"] == Counts(commands=10, skipped=10, parsed=60)
    assert (work.total.commands, work.total.bindings, simulator.components) == (20, 40, 4)


def test_players_follow_the_sounds():
    simulator = Simulator(*WRITTEN["media"]["sources"])
    simulator.execute(WRITTEN["media"]["script"][2][1])
    assert simulator.players == [Player(SONG, playing=True, loops=True, starts=1)]
    simulator.advance(100)
    assert simulator.players == [Player(SONG, False, True, 1), Player(BLIP, True, False, 2)]


def test_a_device_may_disallow_video():
    simulator = Simulator(*WRITTEN["media"]["sources"], disallow_video=True)
    assert simulator.eval("${environment.disallowVideo}") is True
    assert [item["type"] for item in simulator.draw()] == ["Container"]
    with pytest.raises(AplError, match="disallows video"):
        simulator.advance(50)


def test_drawn_items_carry_what_a_renderer_needs():
    text = {"type": "Text", "text": "a<br>b", "width": 30, "height": 20, "color": "#ff000080", "textAlign": "end"}
    panel = {"type": "Frame", **at(5, 6, 40, 50), "backgroundColor": "rgba(1, 2, 3, 0.5)", "borderRadius": 4}
    _, frame, label = json.loads(json.dumps(Simulator(document(top(panel | {"item": text}))).draw()))
    assert (frame["backgroundColor"], frame["borderRadius"], frame["size"]) == ([1, 2, 3, 127], 4, [40, 50])
    assert (label["color"], label["lines"], label["textAlign"]) == ([255, 0, 0, 128], ["a", "b"], "right")
    assert label["clips"] == [[[1, 0, 0, 1, 0, 0], 960, 480], [[1, 0, 0, 1, 5, 6], 40, 50]]


@pytest.mark.parametrize(
    ("ours", "theirs"), [(1, True), (2**31, 2**31 + 1), ([1], [1, 1]), ({"a": None}, {}), (0.1, 0.2)]
)
def test_values_that_differ(ours, theirs):
    assert difference(ours, theirs, "v").startswith("v is ")


def test_drawings_may_differ_only_by_slivers():
    def drawing(*lefts):
        return Simulator(document(top(*(image(**at(0, 0, 9, 9), transform=[{"translateX": x}]) for x in lefts)))).draw()

    assert drawing_difference(drawing(-8.999, 5), drawing(5)) is None
    assert drawing_difference(drawing(5), drawing(-8.999, 5)) is None
    assert "matrix" in drawing_difference(drawing(5), drawing(5.1))
    assert "only the simulator draws" in drawing_difference(drawing(5, 6), drawing(5))
