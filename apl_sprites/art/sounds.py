"""Sound files. A Video component plays them as they are."""

import re
from pathlib import Path

from apl_sprites.api.sound import Audio
from apl_sprites.art.files import locate, make_asset, read_bytes
from apl_sprites.art.limits import MAX_SOUND_BYTES
from apl_sprites.bundle import Asset
from apl_sprites.errors import BuildError

SIGNATURES = {
    ".aac": rb"\xff[\xf0\xf1\xf8\xf9]",
    ".mp3": rb"ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]",
    ".m4a": rb"....ftyp",
    ".ogg": rb"OggS.{24}(\x01vorbis|OpusHead)",
    ".wav": rb"RIFF....WAVE",
}


def read_sound(audio: Audio) -> tuple[Asset, Path]:
    """The asset's extension follows the content, since a web server goes by the extension."""
    path = locate(audio.path, audio.where)
    content = read_bytes(path, audio.where, MAX_SOUND_BYTES)
    for suffix, signature in SIGNATURES.items():
        if re.match(signature, content, re.DOTALL):
            return make_asset(path.name, suffix, content), path
    cause = f'"{path.name}" is not an MP3, AAC, M4A, Ogg or WAV sound'
    raise BuildError(audio.where, cause, "Convert it to MP3. Renaming the file is not enough.")
