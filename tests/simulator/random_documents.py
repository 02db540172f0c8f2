"""Seeded random scenarios: one family for the order of commands and bindings, and one for layout and touch."""

import random

from apl_sprites.simulator import SCREENS

from .apl import binds, container, document, image, log, put, scenario, select, send, sequential, tick, watched


class _Program:
    """Handlers that all write to one log, so that any change in their interleaving shows."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.marks = 0

    def test(self):
        return f"{self.rng.choice('abc')}%{self.rng.randint(2, 3)}=={self.rng.randrange(2)}"

    def commands(self, depth, macros=2, on=None):
        return [self.command(depth, macros, on) for _ in range(self.rng.randrange(4))]

    def command(self, depth, macros, on):
        rng = self.rng
        self.marks += 1
        kind = rng.randrange(9 if depth else 4)
        data = {"data": rng.choice(["${Array.range(a%3)}", [1, "${[2,3]}"], []])} if rng.random() < 0.4 else {}
        if kind < 2:
            command = log(f"{self.marks}:${{data}}${{p}}", on=on)
        elif kind == 2:
            name = rng.choice("abc")
            command = put(name, f"${{(event.target.bind.{name}+{rng.randrange(3)})%7}}", on=on)
        elif kind == 3:
            event = sequential(send(self.marks, "${a}", sequencer=f"events{self.marks}"))
            command = rng.choice([{"type": "Idle"}, event, put("d", 1, on=on, when="${a==6&&b==5}")])
        elif kind < 6:
            command = sequential(*self.commands(depth - 1, macros, on), repeatCount=rng.choice([0, 0, 1]), **data)
        elif kind < 8 or on or not macros:
            command = select(*self.commands(depth - 1, macros, on), otherwise=self.commands(0, macros, on), **data)
        else:
            command = {"type": f"Macro{rng.randrange(macros)}", "p": rng.choice(["${b}", 5, None])}
        extras = {"when": f"${{{self.test()}}}", "delay": rng.choice([20, 50, 75.5]), "sequencer": rng.choice("xy")}
        return {name: value for name, value in extras.items() if rng.random() < 0.2} | command

    def reaction(self):
        """It sets only the log, since a handler that fed its own trigger might never end."""
        self.marks += 1
        first, second = (log(f"{self.marks}{letter}${{event.previous}}>${{event.current}}") for letter in "cd")
        guarded = first | {"when": f"${{{self.test()}}}"}
        return self.rng.choice([[first], [guarded], [guarded, second], [sequential(first, second, sequencer="z")]])

    def child(self):
        rng = self.rng
        counter = f"${{{self.test()}?[me.s[0]+1,{rng.choice('abcd')}]:{rng.choice(['[0,d]', 'me.s', '[me.s[0]+1]'])}}}"
        state = [*binds(me=0, s=counter), watched("w", f"${{{self.test()}?s[0]:d}}", *self.reaction())]
        return container(
            bind=[*state, *binds(r="${[w,s,(me.r[2]??0)+1]}")],
            onMount=[put("me", "${event.source.bind}"), put("S", ["${S}", "${me}"]), *self.commands(1)],
            handleTick=tick(*self.commands(2), period=rng.choice([50, 50, 100])) * rng.randrange(2),
        )


def ordering(seed):
    program = _Program(seed)
    rng = program.rng
    macros = {
        f"Macro{index}": {"parameters": [{"name": "p", "default": "${c}"}], "commands": program.commands(1, index)}
        for index in range(2)
    }
    state = [*binds(log="", S=[], a=0, b=1), watched("c", 2, *program.reaction()), *binds(d="${a+b}")]
    children = [program.child() for _ in range(3)]
    root = container(*children, id="top", bind=state, handleTick=tick(put("a", "${(a+1)%7}"), *program.commands(2)))
    script = []
    for _ in range(6):
        directive = ("execute", program.commands(2, on="top"), rng.random() < 0.5)
        script += rng.choices([("advance", rng.choice([30, 50, 120]), 50), directive, ("cancel",)], [4, 3, 1], k=2)
        script += [("eval", "${[log,a,b,c,d,S[0].r,S[1].r,S[2].r]}")]
    return scenario(document(root, commands=macros), *script)


def _length(rng, most):
    return rng.choice(
        [rng.randrange(most), round(rng.uniform(0, most), 2), f"{rng.randrange(1, 90)}%", "12.5vw", "9vh"]
    )


def _transform(rng):
    steps = [
        {"translateX": f"${{n*{rng.randrange(-9, 30)}}}", "translateY": round(rng.uniform(-20, 40), 1)},
        {"translateY": rng.choice(["10%", "2vh", "7dp", "9px"])},
        {"scale": rng.choice([0.5, 1.3, 2])},
        {"scaleX": -1, "scaleY": "${1+n/4}"},
        {"rotate": rng.choice([90, 33, "${n*-20}"])},
    ]
    return rng.sample(steps, rng.randrange(4))


def _component(rng, depth):
    kind = rng.choice(["Container", "Container", "Frame", "TouchWrapper"] * bool(depth) + ["Image", "Text"])
    made = image() if kind == "Image" else {"type": kind}
    made |= {"width": _length(rng, 500), "height": _length(rng, 300), "position": "absolute"}
    made |= {edge: _length(rng, 90) for edge in ("left", "top", "right", "bottom") if rng.random() < 0.3}
    options = {
        "position": "relative",
        "left": "${n*7.3}",
        "transform": _transform(rng),
        "opacity": rng.choice([0.5, "${n%2}", 3]),
        "display": rng.choice(["${n%2?'none':'normal'}", "${n==2?'invisible':'normal'}"]),
        "entities": [{"id": "thing", "value": "${n}"}],
        "layoutDirection": rng.choice(["LTR", "RTL"]),
        "id": f"c{rng.randrange(99)}",
    }
    made |= {name: value for name, value in options.items() if rng.random() < (0.5 if name == "transform" else 0.2)}
    if kind == "Text":
        made["text"] = "n = ${n}"
    elif kind != "Image":
        made["items"] = [_component(rng, depth - 1) for _ in range(rng.randrange(4))]
    if kind == "TouchWrapper":
        place = "${Math.round(event.component.x/8)},${Math.round(event.component.height)}"
        made |= {f"on{name}": [log(f"{name}${{event.source.uid}}@{place}")] for name in ("Down", "Move", "Up")}
        made |= {"onPress": [log("Press${event.source.uid}")], "disabled": rng.choice([False, False, "${n==1}"])}
    return made


def layout(seed):
    rng = random.Random(seed)
    root = container(*(_component(rng, 3) for _ in range(4)), id="top", bind=binds(n=0, log=""))
    script = []
    for n in range(1, 4):
        script += [("draw",), ("context",), ("execute", [put("n", n, on="top")])]
        for _ in range(3):
            x, y = rng.uniform(0, 300), rng.uniform(0, 200)
            script += [("pointer", kind, x + step * 9, y) for step, kind in enumerate(["down", "move", "up"])]
    return scenario(document(root), *script, ("eval", "${log}"), screen=rng.choice(sorted(SCREENS)))
