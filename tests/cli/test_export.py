import json
import re
from pathlib import Path

import pytest

from apl_sprites.simulator import open_engine

EXPORT = ("export", "mascot.py")


@pytest.fixture(autouse=True)
def _mascot(cli):
    cli("new", ".", "--template", "mascot")


def read(name):
    return json.loads(Path(name).read_bytes())


def test_the_printed_lines_make_a_document_that_runs(cli):
    run = cli(*EXPORT, "-o", "out/owl.json", "--assets-url", "https://example.com/owl/")
    [imports] = map(json.loads, re.findall(r'"import": (.*)', run.text))
    use, *commands = map(json.loads, re.findall(r"^    (\{.*)", run.text, re.M))
    assert imports[0]["source"].startswith("https://example.com/owl/owl.json?")
    assert [each["property"] for each in commands] == ["cmd"] * 2 + ["paused", "talking"]
    document = {"type": "APL", "version": "2024.2", "import": imports, "mainTemplate": {"item": use}}
    with open_engine(document, None, {imports[0]["name"]: read("out/owl.json")}) as engine:
        before = engine.draw()
        engine.execute(commands[:2])
        engine.advance(60)
        drawn = engine.draw()
    assert drawn != before
    [art] = Path("out/assets").iterdir()
    assert {item["source"] for item in drawn if item["type"] == "Image"} == {f"https://example.com/owl/{art.name}"}


def test_into_writes_a_copy_and_replaces_an_earlier_export(cli):
    mine = read("document.json") | {"version": "1.8", "layouts": {"Card": {"item": {"type": "Frame"}}}}
    Path("tool.json").write_text("\ufeff" + json.dumps({"document": mine, "datasources": {"a": {"é": 1}}}), "utf-8")
    run = cli(*EXPORT, "--into", "tool.json")
    merged = read("build/tool.json")
    assert "Warning" not in run.text
    assert "version is raised to 2024.2" in run.text
    assert read("tool.json")["document"] == mine
    assert merged["datasources"] == {"a": {"é": 1}}
    assert merged["document"]["version"] == "2024.2"
    assert merged["document"]["layouts"].keys() > {"Card", "Mascot"}
    merged["document"]["commands"]["Mascot-gone"] = {"commands": []}
    Path("old.json").write_text(json.dumps(merged))
    assert "raised" not in cli(*EXPORT, "--into", "old.json").text
    assert read("build/old.json") == read("build/tool.json")


def test_into_warns_above_24_kb(cli):
    Path("big.json").write_text(json.dumps(read("document.json") | {"description": "x" * 9000}))
    run = cli(*EXPORT, "--into", "big.json")
    assert not run.failed
    assert "over 24 KB" in run.text
    assert "without --into, then host that package" in run.text


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (None, [], "doc.json: does not exist"),
        ('{\n"type": }', [], "doc.json:2: cannot be read"),
        ('{"type": "APL"}', [], "is not an APL document"),
        ('{"type": "APL", "mainTemplate": {}, "layouts": []}', [], '"layouts" that are no JSON object'),
        ('{"type": "APL", "mainTemplate": {}, "layouts": {"Mascot": {}}}', [], 'has "Mascot" among its own layouts'),
        ('{"type": "APL", "mainTemplate": {}}', ["-o", "doc.json"], "is your own document"),
        ('{"type": "APL", "mainTemplate": {}}', ["--assets-url", "http://example.com"], "only over HTTPS"),
    ],
)
def test_a_bad_request_writes_nothing(cli, content, options, message):
    if content:
        Path("doc.json").write_text(content)
    run = cli(*EXPORT, "--into", "doc.json", *options)
    assert run.failed
    assert message in run.text
    assert not Path("build").exists()
    assert not content or Path("doc.json").read_text() == content
