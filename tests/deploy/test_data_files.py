"""Which files beside server.py are packaged with it."""

import os
import subprocess
import sys

import pytest

from apl_sprites.cli.common import write_whole
from apl_sprites.deploy import function
from apl_sprites.deploy.project import package
from apl_sprites.deploy.server_code import ServerCode
from apl_sprites.errors import GameError
from tests.alexa.handmade import bundle

FILES = """
bank.json secrets.json game.json .env words-en.txt words-de.txt notes.txt LICENSE
data/one.json data/deep/two.csv data/.hidden data/tool.py old/.generated.json old/one.json
"""
ROOT = "game/../game"  # A path on the command line need not be the shortest.
DATA = ["data/deep/two.csv", "data/one.json"]
WORDS = ["words-de.txt", "words-en.txt"]


@pytest.fixture
def game(tmp_path):
    def with_server(source):
        for name in FILES.split():
            write_whole(tmp_path / "game" / name, b"1")
        head = "import os\nfrom pathlib import Path\nHERE = Path(__file__).parent\n"
        (tmp_path / "game/server.py").write_text(head + source)
        return bundle(folder=tmp_path / ROOT)

    return with_server


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def f(n): return f'{n}', f'{n}s', '.', '', '*', '..', '/', 'a\\0', 'x' * 9, '" + "x" * 300 + "'", []),
        ("BANK = (HERE / 'BANK.JSON'.lower()).read_text()", ["bank.json"]),
        ("(HERE / '.ENV'.lower()).read_text()", []),
        ("def f(): return open('.env'), open('LICENSE')", [".env", "LICENSE"]),
        ("def f(): return (HERE / 'bank.json').read_text()", ["bank.json"]),
        ("def f(): return open(f'{HERE}/bank.json')", ["bank.json"]),
        ("def f(): return open(os.path.dirname(__file__) + '/data/one.json')", ["data/one.json"]),
        ("def f(n): return open(HERE / f'words-{n}.txt')", WORDS),
        ("def f(n): return open('words-%s.txt' % n)", WORDS),
        ("def f(n): return open('words-{}.txt'.format(n))", WORDS),
        ("def f(): return list(HERE.glob('words-*.txt'))", WORDS),
        ("def f(n): return open(n + '.txt')", ["notes.txt", *WORDS]),
        ("def f(n): return open(HERE / 'data' / f'{n}.json')", DATA),
        ("def f(n): return open(f'data/{n}')", DATA),
        ("def f(n): return open(f'{HERE}/data/{n}.json')", DATA),
        ("def f(n): return open(f'{n}/one.json'), 'old'", ["data/one.json"]),
    ],
)
def test_what_it_reads_is_found_and_no_more(game, tmp_path, source, expected):
    found = ServerCode(game(source)).data_files
    assert [file.relative_to(tmp_path / ROOT).as_posix() for file in found] == expected


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("../beyond.txt", r'server.py:4: "../beyond.txt" is outside the game\'s folder'),
        ("game.json", "game.json: is named in server.py, but the Lambda reserves that name"),
        ("large.bin", "large.bin: with this file, server.py's files are over 200,000,000 bytes"),
    ],
)
def test_a_file_that_the_lambda_cannot_have_is_refused(game, tmp_path, name, message):
    refused = game(f"def f(): return open({name!r})")
    (tmp_path / "beyond.txt").touch()
    with (tmp_path / "game/large.bin").open("wb") as file:
        file.truncate(function.MAX_SERVER_BYTES)
    with pytest.raises(GameError, match=message):
        package(refused, tmp_path / "out", write_whole)
    assert not (tmp_path / "out").exists()


def test_the_command_names_them_even_where_stdout_cannot_encode_the_name(tmp_path):
    (tmp_path / "game.py").write_text("from apl_sprites import Game\nclass G(Game): name = 'word bank'\ngame = G()")
    (tmp_path / "server.py").write_text("WORDS = open('単語.txt').read()", encoding="utf-8")
    (tmp_path / "単語.txt").write_text("one")
    command = [sys.executable, "-m", "apl_sprites.cli", "package", "game.py"]
    told = subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert rb'Data files for server.py: "\u5358\u8a9e.txt".' in told
    assert (tmp_path / "game-skill/lambda/単語.txt").read_text() == "one"
