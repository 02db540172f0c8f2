"""Turns text into a response's speech. Only the marks of the build's own tags become markup."""

import html
import re
from collections.abc import Mapping

from ask_sdk_model.ui.output_speech import OutputSpeech
from ask_sdk_model.ui.plain_text_output_speech import PlainTextOutputSpeech
from ask_sdk_model.ui.ssml_output_speech import SsmlOutputSpeech

from apl_sprites.bundle import wire
from apl_sprites.bundle.speech import ms_a_character

MAX_SPEECH_LENGTH = 8_000
FASTEST, SLOWEST, BREATH_MS = 0.7, 1.25, 300
UNSPEAKABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]")
"""What XML cannot hold, and the noncharacters that marks are made of."""


def plain(text: str) -> str:
    return UNSPEAKABLE.sub("", text)


def written(speech: OutputSpeech | None) -> str:
    """The SSML or the plain text that a response holds."""
    return getattr(speech, "ssml", None) or getattr(speech, "text", None) or ""


class Speaker:
    """`markup` has the build's tags, by the marks that stand for them in a text."""

    def __init__(self, markup: Mapping[str, str]) -> None:
        self._markup = markup
        self._marks = re.compile(f"({'|'.join(markup) or '(?!)'})")

    def speech(self, text: str, room: int) -> OutputSpeech | None:
        """Cut to `room` bytes. It is plain text unless it has marks."""
        text = text.strip()[:MAX_SPEECH_LENGTH]
        while plain(text).strip() or self._marks.search(text):
            is_marked = self._marks.search(text)
            whole = self._ssml(text) if is_marked else plain(text)
            if (share := min(room / wire.size(whole), MAX_SPEECH_LENGTH / len(whole))) >= 1:
                return SsmlOutputSpeech(ssml=whole) if is_marked else PlainTextOutputSpeech(text=whole)
            text = text[: max(int(len(text) * share), 0)]
        return None

    def duration(self, text: str, locale: str) -> tuple[int, int]:
        """The least and the most milliseconds that Alexa is likely to take. A sound may be of any length."""
        least, most = (len(each.strip()) * ms_a_character(locale) for each in (plain(text), self._marks.sub("", text)))
        return round(least * FASTEST), round(most * SLOWEST) + BREATH_MS

    def _ssml(self, text: str) -> str:
        """It is well formed even if the text was cut, or its marks are out of order."""
        parts: list[str] = []
        closers: list[str] = []
        for index, piece in enumerate(self._marks.split(text)):
            if index % 2 == 0:
                parts.append(html.escape(plain(piece), quote=False))
            elif not (tag := self._markup[piece]).startswith("</"):
                parts.append(tag)
                closers += [] if tag.endswith("/>") else [f"</{tag[1:-1].split()[0]}>"]
            elif closers[-1:] == [tag]:
                parts.append(closers.pop())
        return f"<speak>{''.join(parts)}{''.join(reversed(closers))}</speak>"
