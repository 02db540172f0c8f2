"""Short ways to write APL, and scenarios: a document with a script of calls."""

from apl_sprites.simulator import SCREENS


def put(name, value, on=None, **more):
    return {"type": "SetValue", "property": name, "value": value} | ({"componentId": on} if on else {}) | more


def log(text, **more):
    """Append to the binding `log`, which shows the order in which things ran."""
    return put("log", f"${{log}}{text} ", **more)


def send(*arguments, **more):
    return {"type": "SendEvent", "arguments": list(arguments)} | more


def sequential(*commands, **more):
    return {"type": "Sequential", "commands": list(commands)} | more


def select(*commands, **more):
    return {"type": "Select", "commands": list(commands)} | more


def binds(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


def watched(name, value, *commands):
    return {"name": name, "value": value, "onChange": list(commands)}


def tick(*commands, period=50, **more):
    return [{"minimumDelay": period, "commands": list(commands)} | more]


def container(*items, **more):
    return {"type": "Container", "items": list(items)} | more


def at(left, top, width, height):
    return {"position": "absolute", "left": left, "top": top, "width": width, "height": height}


def image(source="https://example.com/a.png", **more):
    return {"type": "Image", "source": source, "scale": "fill"} | more


def document(root, parameters=(), **more):
    return {"type": "APL", "version": "2024.1", "mainTemplate": {"parameters": list(parameters), "item": root}} | more


def scenario(document, *script, screen="show5", datasources=None, packages=None):
    """Each step of the script is the name of an engine's method, then its arguments."""
    return {"sources": [document, datasources, packages], "screen": screen, "script": [list(step) for step in script]}


def play(kind, scenario):
    """For loading and for each step: what it returned, its events and its sounds."""
    with kind(*scenario["sources"], SCREENS[scenario["screen"]]) as engine:
        results = [[None, engine.take_events(), engine.take_sounds()]]
        for method, *arguments in scenario["script"]:
            results.append([getattr(engine, method)(*arguments), engine.take_events(), engine.take_sounds()])
    return results
