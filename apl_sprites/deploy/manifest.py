"""The skill's manifest: its screens, and its page in the store."""

from apl_sprites.bundle import Skill
from apl_sprites.bundle.shapes import Json
from apl_sprites.voice.lines import lines_of, store_phrases

ICONS = {"smallIconUri": ("assets/icon-108.png", 108), "largeIconUri": ("assets/icon-512.png", 512)}
MAX_EXAMPLES = 3
VIEWPORTS = [
    dict(zip(("mode", "shape", "minWidth", "maxWidth", "minHeight", "maxHeight"), profile, strict=True))
    for profile in (
        ("HUB", "ROUND", 100, 599, 100, 599),
        ("HUB", "RECTANGLE", 960, 1279, 100, 599),
        ("HUB", "RECTANGLE", 960, 1279, 600, 959),
        ("HUB", "RECTANGLE", 1280, 1920, 600, 1279),
        ("HUB", "RECTANGLE", 1920, 2560, 960, 1279),
        ("HUB", "RECTANGLE", 960, 1279, 1920, 2560),
        ("TV", "RECTANGLE", 960, 960, 540, 540),
        ("MOBILE", "RECTANGLE", 600, 959, 320, 1920),
        ("MOBILE", "RECTANGLE", 960, 1279, 320, 1920),
        ("MOBILE", "RECTANGLE", 1280, 1920, 320, 1920),
    )
]


def manifest(skill: Skill) -> Json:
    """The content of skill.json, but for the endpoint: `ask deploy` writes that in."""
    first = lines_of(skill, skill["locales"][0])
    return {
        "manifest": {
            "manifestVersion": "1.0",
            "apis": {"custom": {"interfaces": [{"type": "ALEXA_PRESENTATION_APL", "supportedViewports": VIEWPORTS}]}},
            "publishingInformation": {
                "locales": {locale: _listing(skill, locale) for locale in skill["locales"]},
                "category": "GAMES",
                "isAvailableWorldwide": True,
                "distributionCountries": [],
                "testingInstructions": f"{first['open']}. {first['description']}",
            },
            "privacyAndCompliance": {
                "allowsPurchases": False,
                "containsAds": False,
                "isChildDirected": False,
                "isExportCompliant": True,
                "usesPersonalInfo": False,
            },
        }
    }


def _listing(skill: Skill, locale: str) -> Json:
    name = " ".join(word[:1].upper() + word[1:] for word in skill["name"][locale].split())
    lines = lines_of({**skill, "name": {locale: name}}, locale)
    return {
        "name": name,
        "summary": lines["summary"],
        "description": lines["description"],
        "examplePhrases": store_phrases(skill, locale, name, MAX_EXAMPLES),
        "keywords": [],
        **{key: f"file://{path}" for key, (path, _) in ICONS.items()},
    }
