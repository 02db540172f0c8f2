"""What Alexa says and hears in a conversation."""

import hashlib
import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import templatelib
from typing import NoReturn
lazy from xml.parsers import expat

from apl_sprites.api.declaration import Declaration, Template, Text, is_text
from apl_sprites.errors import BuildError, Where, caller, did_you_mean

SLOT_TYPES = """
DATE DURATION FOUR_DIGIT_NUMBER NUMBER Ordinal PhoneNumber TIME Actor AdministrativeArea AggregateRating Airline Airport
Anaphor Animal Artist AT_CITY AT_REGION Athlete Author Book BookSeries BroadcastChannel City CivicStructure Color Comic
Corporation Country CreativeWorkType DayOfWeek DE_CITY DE_FIRST_NAME DE_REGION Dessert DeviceType Director Drink
EducationalOrganization EUROPE_CITY EventType Festival FictionalCharacter FinancialService FirstName Food
FoodEstablishment Game GB_CITY GB_FIRST_NAME GB_REGION Genre Landform LandmarksOrHistoricalBuildings Language
LocalBusiness LocalBusinessType MedicalOrganization Month Movie MovieSeries MovieTheater MusicAlbum
MusicCreativeWorkType MusicEvent MusicGroup Musician MusicPlaylist MusicRecording MusicVenue MusicVideo Organization
Person PostalAddress Professional ProfessionalType RadioChannel Region RelativePosition Residence Room ScreeningEvent
Service SocialMediaPlatform SoftwareApplication SoftwareGame Sport SportsEvent SportsTeam StreetAddress StreetName
TelevisionChannel TVEpisode TVSeason TVSeries US_CITY US_FIRST_NAME US_STATE VideoGame VisualModeTrigger
WeatherCondition WrittenCreativeWorkType
"""


@dataclass(eq=False)
class Slot(Declaration):
    """One of Amazon's slot types, such as `Slot("AMAZON.FirstName")`. What is heard as one comes as text."""

    type: str

    def __post_init__(self) -> None:
        if self.type == "AMAZON.SearchQuery":
            raise BuildError(self.where, f"{self.type} cannot stand alone", 'Use a type such as "AMAZON.FirstName".')
        self._one_of("type", [f"AMAZON.{name}" for name in SLOT_TYPES.split()])


@dataclass(eq=False, kw_only=True)
class Voice(Template):
    """`voice = Voice(welcome="Hello.")`, in the game or a scene, replaces the skill's own lines.

    Braces hold expressions, as a label's do. "" is silence.
    """

    welcome: Text | None = None
    help: Text | None = None
    fallback: Text | None = None
    goodbye: Text | None = None

    def __post_init__(self) -> None:
        for name, line in self.lines.items():
            self._require(name, is_text(line), "text, or a dict of texts by locale")

    @property
    def lines(self) -> dict[str, Text]:
        given = {"welcome": self.welcome, "help": self.help, "fallback": self.fallback, "goodbye": self.goodbye}
        return {name: line for name, line in given.items() if line is not None}


# Markup

MARKUP: dict[str, str] = {}
"""Each tag that `ssml` has checked, by its mark: a digest, in Unicode noncharacters, that stands for it in a text.

A device holds and sends only marks. The skill has the tags, so no markup can come from anywhere but the build.
"""
MARK_DIGITS = dict(zip(b"0123456789abcdef", range(0xFDE0, 0xFDF0), strict=True))
HOLE, FILLER = "\ufdd5", "\ufdd4"
FILLERS_A_SECOND, AUDIO_SECONDS, MAX_BREAK_SECONDS = 14, 10, 10
"""A device judges how long speech takes by its length, so pauses and sounds are filled out."""

_ANY = ".+"
_PERCENT = r"[-+]\d+(\.\d+)?%"
TAGS: dict[str, dict[str, str]] = {
    "amazon:domain": {"name": "conversational|long-form|music|news|fun"},
    "amazon:effect": {"name": "whispered"},
    "amazon:emotion": {"name": "excited|disappointed", "intensity": "low|medium|high"},
    "audio": {"src": "https://.+|soundbank://.+"},
    "break": {"time": r"\d+(\.\d+)?s|\d+ms", "strength": "none|x-weak|weak|medium|strong|x-strong"},
    "emphasis": {"level": "strong|moderate|reduced"},
    "lang": {"xml:lang": "[a-z]{2}-[A-Z]{2}"},
    "p": {},
    "phoneme": {"alphabet": "ipa|x-sampa|x-amazon-pron-kana|x-amazon-ja-jp", "ph": _ANY},
    "prosody": {
        "rate": r"x-slow|slow|medium|fast|x-fast|\d+%",
        "pitch": f"x-low|low|medium|high|x-high|{_PERCENT}",
        "volume": r"silent|x-soft|soft|medium|loud|x-loud|[-+]\d+(\.\d+)?dB",
    },
    "s": {},
    "say-as": {
        "interpret-as": "characters|spell-out|cardinal|number|ordinal|digits|fraction|unit|date|time|telephone|address"
        "|interjection|expletive",
        "format": "[dmy]{1,3}",
    },
    "sub": {"alias": _ANY},
    "voice": {"name": "[A-Z][a-z]+"},
    "w": {"role": "amazon:.+"},
}
"""Alexa's tags, with a pattern for the value of each attribute."""
OPTIONAL = {"time", "strength", "level", "rate", "pitch", "volume", "format", "alphabet"}


def ssml(template: templatelib.Template) -> str:
    """`ssml(t"<emphasis>Right</emphasis>, {name}!")`: text for Alexa to say, with markup.

    The template's own text is markup. What it interpolates stays text.
    """
    if not isinstance(template, templatelib.Template):
        raise not_a_template(caller())
    values = [
        format(templatelib.convert(each.value, each.conversion), each.format_spec) for each in template.interpolations
    ]
    pieces = marked(template.strings, caller())
    return "".join(piece + value for piece, value in zip(pieces, [*values, ""], strict=True))


def not_a_template(where: Where) -> BuildError:
    return BuildError(where, "ssml needs a t-string, which keeps markup apart from text", 'Write ssml(t"...").')


def marked(strings: Sequence[str], where: Where) -> list[str]:
    """The texts around a template's interpolations, checked, and with marks in place of their tags."""
    parts: list[str] = []

    def refuse(cause: str, remedy: str) -> NoReturn:
        raise BuildError(where, cause, remedy)

    def start(name: str, attributes: dict[str, str]) -> None:
        if name == "speak":
            return
        if name not in TAGS:
            refuse(f"SSML has no tag <{name}>", did_you_mean(name, TAGS, "The tags"))
        for key, value in attributes.items():
            if key not in TAGS[name]:
                refuse(f"<{name}> has no attribute {key}", did_you_mean(key, TAGS[name], "Its attributes"))
            if HOLE in value:
                refuse("only text can be interpolated, and this is part of a tag", "Write the tag out for each case.")
            if not re.fullmatch(TAGS[name][key], value):
                refuse(f'<{name}> cannot take {key}="{value}"', f"Give {TAGS[name][key].replace('|', ' or ')}.")
        for key in TAGS[name].keys() - attributes.keys() - OPTIONAL:
            refuse(f"<{name}> needs the attribute {key}", f'Write <{name} {key}="...">.')
        time = attributes.get("time", "0s")
        seconds = float(time.rstrip("ms")) / (1000 if time.endswith("ms") else 1)
        if seconds > MAX_BREAK_SECONDS:
            refuse(f"a break cannot last {time}", f"The longest is {MAX_BREAK_SECONDS}s.")
        written = "".join(f' {key}="{html.escape(value)}"' for key, value in attributes.items())
        filling = round((AUDIO_SECONDS if name == "audio" else seconds) * FILLERS_A_SECOND)
        parts.append(_mark(f"<{name}{written}{'/' * (name in ('break', 'audio'))}>") + FILLER * filling)

    def end(name: str) -> None:
        if name not in ("speak", "break", "audio"):
            parts.append(_mark(f"</{name}>"))

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, parts.append
    try:
        parser.Parse(f"<speak>{HOLE.join(strings)}</speak>", True)
    except expat.ExpatError as error:
        remedy = "Close each tag, write &amp; for & and &lt; for <, and interpolate only between tags."
        raise BuildError(where, f"this SSML is malformed: {expat.ErrorString(error.code)}", remedy) from None
    pieces = "".join(parts).split(HOLE)
    if len(pieces) != len(strings):
        refuse("only text can be interpolated, and this is part of a comment", "Take the comment out.")
    return pieces


def _mark(tag: str) -> str:
    mark = hashlib.sha256(tag.encode()).hexdigest()[:8].translate(MARK_DIGITS)
    MARKUP[mark] = tag
    return mark
