"""Bundles and requests made by hand, so that the skill is tested apart from the compiler."""

import io
import json
import math

from PIL import Image

from apl_sprites.alexa.handler import Handler
from apl_sprites.alexa.saves import MemoryStore
from apl_sprites.alexa.turn import APL
from apl_sprites.bundle import EVENT, GAME, Asset, Bundle
from apl_sprites.bundle.messages import Report, Screen, Snapshot, Trend, pack
from apl_sprites.deploy.program import program_of
from apl_sprites.simulator.formula import evaluate

SKILL_ID = "amzn1.ask.skill.test"
SECRETS = {"apiAccessToken": "secret-api-token", "accessToken": "secret-account-token", "userId": "secret-user-id"}
INT, TEXT = {"kind": "int"}, {"kind": "str"}


def command(number, *phrases, scene=None, slots=(), owner="Hero", locales=("en-US",)):
    return {
        "number": number,
        "name": f"{owner}.act{number}",
        "owner": owner,
        "scene": scene,
        "slots": list(slots),
        "phrases": {locale: list(phrases) for locale in locales},
        "keys": [],
        "button": None,
        "file": "/game.py",
        "line": 10 + number,
    }


def question(phrase, answer):
    return {"phrases": {"en-US": [phrase]}, "answer": {"en-US": answer}, "file": "/game.py", "line": 90}


def call(function, *arguments, result=INT):
    return {"function": function, "arguments": list(arguments), "result": result, "file": "/game.py", "line": 70}


def words(name, *choices, locale="en-US"):
    return {"name": name, "words": {locale: {word: index for index, word in enumerate(choices)}}}


def skill(*commands, name="test game", locales=("en-US",), saved=None, exposed=None, questions=(), calls=()):
    return {
        "name": dict.fromkeys(locales, name),
        "name_file": "/game.py",
        "name_line": 5,
        "locales": list(locales),
        "commands": list(commands),
        "opening": [None],
        "waiting": [],
        "questions": list(questions),
        "calls": list(calls),
        "speaks": False,
        "saved": saved or {},
        "exposed": (exposed or {}) | (saved or {}),
    }


def bundle(*commands, folder="/nowhere", tables=None, **parts):
    picture = io.BytesIO()
    Image.new("RGB", (8, 8), "orange").save(picture, "PNG")
    top = {"type": "Container", "id": GAME, "width": "100vw", "height": "100vh", "bind": [{"name": "cmd", "value": []}]}
    image = {"type": "Image", "source": "${assets.a}", "scale": "fill", "width": 100, "height": 100}
    document = {
        "type": "APL",
        "version": "2024.1",
        "layouts": {"Stage": {"item": top | {"items": [image]}}},
        "mainTemplate": {"parameters": ["T", "assets", "launch"], "item": {"type": "Stage"}},
    }
    assets = {"a": Asset("hero-0123.png", picture.getvalue(), "hero.png")}
    return Bundle(
        document, tables or {}, assets, skill(*commands, **parts), (320, 160), 20, {}, 1, [], f"{folder}/game.py", []
    )


def envelope(request, *, token=None, entity=None, version="2024.3", locale="en-US", skill_id=SKILL_ID):
    """A request as an Echo Show's arrives."""
    user = {"userId": SECRETS["userId"], "accessToken": SECRETS["accessToken"]}
    who = {"application": {"applicationId": skill_id}, "user": user}
    device = {
        "deviceId": "device-1",
        "supportedInterfaces": {APL: {"runtime": {"maxVersion": version}}} if version else {},
    }
    context = {
        "System": who | {"device": device, "apiAccessToken": SECRETS["apiAccessToken"]},
        "Viewport": {"mode": "HUB", "shape": "RECTANGLE", "pixelWidth": 960, "pixelHeight": 480, "dpi": 160},
    }
    if token:
        top = {"id": GAME, "uid": ":1000", "entities": [{"id": GAME, "value": entity}] if entity else []}
        context[APL] = {"token": token, "componentsVisibleOnScreen": [top]}
    request = {"requestId": "request-1", "timestamp": "2026-01-01T00:00:00Z", "locale": locale} | request
    return {
        "version": "1.0",
        "session": who | {"new": not token, "sessionId": "session-1"},
        "context": context,
        "request": request,
    }


def intent(name, **slots):
    heard = {slot: {"name": slot, "value": value} for slot, value in slots.items()}
    return {"type": "IntentRequest", "intent": {"name": name, "slots": heard}}


class Device:
    """Sends raw requests to a handler, and remembers the last document drawn."""

    def __init__(self, game=None, store=None, handler=None, **options):
        self.store = store or MemoryStore()
        self.handler = handler or Handler(
            program_of(game), "https://art.test/{}".format, skill_id=SKILL_ID, store=self.store, **options
        )
        self.token = self.launched = None

    def send(self, request, **context):
        answer = self.handler(envelope(request, **{"token": self.token} | context))
        response = json.loads(json.dumps(answer, allow_nan=False))["response"]
        for directive in response.get("directives", ()):
            if "document" in directive:
                self.token, self.launched = directive["token"], directive["datasources"]["launch"]
        return response

    def launch(self, **context):
        return self.send({"type": "LaunchRequest"}, **{"token": None} | context)

    def event(self, arguments, **context):
        return self.send({"type": f"{APL}.UserEvent", "token": self.token, "arguments": arguments}, **context)

    def report(self, version, saved=(), requests=(), idle=0, **context):
        snapshot = serialize(self.snapshot(version, saved)) if saved else ""
        return self.event([EVENT, pack(Report(idle, list(requests), 0, snapshot))], **context)

    def snapshot(self, version, saved):
        return pack(Snapshot(self.launched["origin"], version, [Trend.BOTH.value] * len(saved), list(saved)))

    def entity(self, version=0, saved=(), exposed=(), scene=""):
        return serialize(pack(Screen(0, self.snapshot(version, saved), list(exposed), scene)))

    def restored(self, *names):
        """The held values that the launch gave to the saved fields, which have these names."""
        wrapped = evaluated(f"${{{self.launched['saved']}}}")
        return {name: each[0] for name, each in zip(names, wrapped, strict=True) if each}


def serialize(held):
    """As a device would."""
    match held:
        case list() | tuple():
            return f"[{''.join(map(serialize, held))}],"
        case str():
            return f'"{held}",'
        case float() if math.isfinite(held):
            mantissa, exponent = math.frexp(held)
            return f"{int(mantissa * 2**53)}p{exponent - 53},"
    return "," if held is None else f"{held},".lower()


def evaluated(value):
    """As a device would evaluate what the skill sends, which must be a string."""
    assert isinstance(value, str)
    return evaluate(value, {})


def entries(directives):
    """What the directives append, as (owner, entries)."""
    commands = [command for directive in directives for command in directive.get("commands", ())]
    return [(command["componentId"], evaluated(command["value"])) for command in commands if "value" in command]


def speech(response):
    return response.get("outputSpeech", {}).get("text", "")
