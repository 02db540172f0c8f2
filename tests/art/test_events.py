import pytest

from apl_sprites import Event, Events
from apl_sprites.art.events import read_events
from tests.art.helpers import refused, save

HEADER = "Data,sec,event,id,durationTime,comment\n"
RUN, SLASH = "run,0.15,se,step,0,\n", "slash,0.25,effect,arc,0.3,follows\n"
TABLE = HEADER + RUN + SLASH


def rows(*sources):
    return [(e.clip, e.time, e.kind, e.id, e.duration) for e in read_events(Events(*sources))[0]]


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace(",", ";").replace(".", ",").replace("follows", "a, b, c, d, e, f, g, h, i, j, k, l, m, n"),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", " , ").replace("0.25 ", '"0,25"'),
        TABLE.replace("\n", "\n\n,,,,,\n"),
        "Events; second draft,,\n\n" + TABLE,
        RUN + HEADER + SLASH,
        TABLE.replace("follows", "follows, closely") + ",,,,,a note\n#run,1,se,off,0,\n",
        "ID,Owner,Duration Time,EVENT,Sec,data\nstep,me,,SE,.15,run\narc,me,0.3,Effect,2.5E-1,slash",
    ],
)
def test_a_table_is_the_same_however_it_was_saved(tmp_path, text):
    assert rows(save(tmp_path / "a.csv", text)) == [
        ("run", 0.15, "se", "step", 0),
        ("slash", 0.25, "effect", "arc", 0.3),
    ]


def test_sources_are_read_in_order_and_each_row_knows_its_line(tmp_path):
    path = save(tmp_path / "a.csv", "Title\n" + HEADER + 'run,0,Shake,,,"two\nlines"\n\n' + SLASH)
    own = Event("run", 0, "HIT", "blade")
    events, files = read_events(Events(path, own))
    assert [(event.kind, event.where.line) for event in events] == [
        ("Shake", 3),
        ("effect", 6),
        ("hit", own.where.line),
    ]
    assert files == [path] and events[0].where.file == str(path)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (RUN, ["no header row"]),
        ("Data,event,id\n", ['no column "sec"']),
        (HEADER.replace("durationTime", "duration") + RUN, ["a.csv:1:", 'Did you mean "durationTime"?']),
        ("Data,sec,event,sec\n", ['Two columns are headed "sec"']),
        (TABLE + "run,soon,se,step,0,\n", ["a.csv:4:", '"soon" under "sec"']),
        (HEADER + "run,0,se,step,-1,\n", ['"-1" under "durationTime"']),
        (HEADER + "run,nan,se,step,0,\n", ['"nan"']),
        (HEADER + ",0,se,step,0,\n", ['nothing under "Data"']),
        (HEADER + "run,0,15,se,step,0,\n", ["do not line up"]),
        (HEADER + "run,0.1,state,hard,0,3,\n", ["do not line up"]),
        (HEADER + 'run,0,se,step,0,"loud\n' + SLASH, ["a.csv:2:", "never closed"]),
        ((TABLE + "run,0,se,step,0,café").encode("cp1252"), ["a.csv:4:", "not UTF-8"]),
        ("Data,sec,event" + ",x" * 98, ["101 columns"]),
        (HEADER + RUN * 5001, ["5,001 rows", "limit is 5,000"]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_a_bad_table_is_refused(tmp_path, content, words):
    with refused(*words):
        rows(save(tmp_path / "a.csv", content))


def test_a_table_named_twice_is_refused(tmp_path):
    path = save(tmp_path / "a.csv", TABLE)
    with refused("named twice"):
        rows(path, path)
