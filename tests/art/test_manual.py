import re
from pathlib import Path

from apl_sprites.art import limits

MANUAL = (Path(__file__).parents[2] / "docs/art.md").read_text("utf-8")


def test_the_manual_states_every_limit():
    figures = set(re.findall(r"\d+(?:,\d{3})*", MANUAL))
    assert [name for name, value in vars(limits).items() if name.isupper() and f"{value:,}" not in figures] == []


def test_the_code_in_the_manual_runs():
    blocks = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    assert blocks
    for block in blocks:
        exec(block, {})
