import pytest

from apl_sprites import Sheet
from tests.art.helpers import save, strip


@pytest.fixture
def folder(tmp_path):
    """A folder with tiles.png, a strip of eight cells."""
    save(tmp_path / "tiles.png", strip(8))
    return tmp_path


@pytest.fixture
def tiles(folder):
    return Sheet(folder / "tiles.png", columns=8)
