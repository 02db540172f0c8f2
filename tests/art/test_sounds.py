import pytest

from apl_sprites import Music, Sound
from apl_sprites.art.sounds import read_sound
from tests.art.helpers import refused, save


@pytest.mark.parametrize(
    ("start", "suffix"),
    [
        (b"ID3\4", ".mp3"),
        (b"\xff\xfb\x90", ".mp3"),
        (b"\xff\xf1\x50", ".aac"),
        (b"\0\0\0\x20ftypM4A ", ".m4a"),
        (b"OggS" + bytes(24) + b"\1vorbis", ".ogg"),
        (b"RIFF\n\0\0\0WAVEfmt ", ".wav"),
    ],
)
def test_a_sound_is_named_for_what_it_holds(tmp_path, start, suffix):
    path = save(tmp_path / "Jump 1.mp3", start + bytes(100))
    asset, file = read_sound(Sound(path))
    assert asset.name.startswith("jump-1-") and asset.name.endswith(suffix)
    assert (asset.content, file) == (path.read_bytes(), path)


@pytest.mark.parametrize("content", [b"", b"MThd\0\0\0\6", b"fLaC"])
def test_other_formats_are_refused(tmp_path, content):
    with refused("test_sounds.py:", "Convert it to MP3"):
        read_sound(Music(save(tmp_path / "tune.mp3", content)))


def test_a_sound_past_the_limit_is_refused(tmp_path):
    with refused("10,000,003 bytes", "limit is 10,000,000"):
        read_sound(Music(save(tmp_path / "tune.mp3", b"ID3" + bytes(10_000_000))))
