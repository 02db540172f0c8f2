"""Written scenarios, each about one part of the engine, and documents that make it warn."""

from .apl import at, binds, container, document, image, log, put, scenario, select, send, sequential, tick, watched

LOG = ("eval", "${log}")
TICK = ("advance", 50, 50)
LOOK = ("draw",), ("context",)
SONG, BLIP = "https://example.com/song.mp3", "https://example.com/blip.mp3"


def top(*items, bind=(), **more):
    return container(*items, id="top", bind=[*binds(log=""), *bind], **more)


def run(*commands):
    return ("execute", list(commands))


def live_handles():
    """Sprites feed on their own last value, are patched through the root, and queue up when they reach a goal."""
    step = "${w[0]==data?[w[1],me.s[1]]:t?[me.s[0]+data+1,S[2].s[0]]:[0,0]}"
    sprite = container(
        bind=[*binds(me=0, s=step), watched("far", "${s[0]>5}", put("queue", ["${queue}", "${event.source.uid}"]))],
        onMount=[put("me", "${event.source.bind}"), put("S", ["${S}", "${me}"])],
    )
    drain = sequential(log("${data}=${event.target.bind.s[0]}", on="${data}"), data="${queue}", when="${queue.length}")
    clock = tick(put("t", "${t+1}"), drain, put("queue", []))
    root = top(sprite, data="${Array.range(4)}", bind=binds(t=0, S=[], w=[-1], queue=[]), handleTick=clock)
    states = ("eval", "${[S[0].s,S[1].s,S[2].s,S[3].s,S[3].data,S[0].t,S[0].nothing,S[0]==S[0],log]}")
    return scenario(document(root), *[TICK, states] * 4, run(put("w", [1, -9], on="top")), states, TICK, states)


def many_change_handlers():
    child = container(bind=[watched("mine", "${t}", put("queue", ["${queue}", "${data}"])), *binds(echo="${mine}")])
    root = top(child, data="${Array.range(1200)}", bind=binds(t=0, queue=[]))
    return scenario(document(root), run(put("t", 1, on="top")), ("eval", "${[queue.length,queue[0],queue[-1]]}"))


def equality():
    """What counts as a change."""
    values = [1, True, "${[1]}", "${[true]}", "${[true]}", "${[0/0]}", "${v}", "${0/0}", "${v}", {"k": [0]}, {"k": [0]}]
    root = top(bind=[watched("v", 1, log("!")), *binds(follower="${v}", early="${late}", late=3)])
    script = [step for value in values for step in (run(put("v", value, on="top")), LOG)]
    cut = run(put("follower", 5, on="top"), put("v", 6, on="top"), put("late", 4, on="top"))
    return scenario(document(root), *script, cut, ("eval", "${[v,follower,early]}"))


def deep_expressions():
    chain = "".join(f"n=={index}?{index}+m:" for index in range(400)) + "-1"
    nest = "(1+" * 300 + "n" + ")" * 300
    inward = "".join(f"n>{index}?(" for index in range(250)) + "m" + "):0" * 250
    total = "+".join(["n"] * 2000)
    root = top(bind=binds(n=0, m=0.5, v=[f"${{{each}}}" for each in (chain, nest, inward, total)]))
    changes = [("n", 399), ("m", 2), ("n", 400), ("m", 3)]
    return scenario(
        document(root), *(step for each in changes for step in (run(put(*each, on="top")), ("eval", "${v}")))
    )


def layouts():
    package = {
        "type": "APL",
        "version": "2024.1",
        "resources": [{"numbers": {"k": "${Math.min(viewport.width/320,viewport.height/160)}", "cell": "${@k*16}"}}],
        "layouts": {
            "Sprite": {
                "parameters": ["frame", {"name": "sheet", "default": "${assets.hero}"}],
                "item": container(
                    image("${sheet}", **at(0, 0, "${@cell*4}", "@cell"), transform=[{"translateX": "${-frame*@cell}"}]),
                    **at(0, 0, "@cell", "@cell"),
                    opacity=0.1,
                ),
            },
            "Hero": {
                "parameters": ["speed"],
                "bind": binds(x="${T[data]+t*speed}"),
                "items": [
                    {"when": "${data==1}", "type": "Frame", "backgroundColor": "#f80", **at("${x}", 9, 20, 20)},
                    {"type": "Sprite", "frame": "${t%4}", "transform": "${[{'translateX':x*@k,'translateY':index}]}"},
                ],
            },
        },
        "commands": {"Step": {"commands": [put("t", "${t+launch.seed}")]}},
    }
    hero = {"type": "Hero", "speed": "${2+dataIndex}", "id": "hero${data}", "opacity": "${1/length}"}
    root = top(hero, data=[0, "${[1,2]}"], bind=binds(t=0), handleTick=tick({"type": "Step"}, when="${t<3}"))
    main = document(root, ["T", "assets", "launch", "absent"], settings={"idleTimeout": 9000})
    main["import"] = [{"name": "game", "version": "1.0", "source": "https://example.com/game.json"}]
    sources = {"T": [5, 50.25, 95], "assets": {"hero": "https://example.com/hero.png"}, "launch": {"seed": 1}}
    facts = ("eval", "${[x,speed,absent,'@k',viewport,environment.disallowVideo,elapsedTime]}", "hero2")
    script = [*LOOK, TICK, *LOOK, ("advance", 300), *LOOK, facts]
    return scenario(main, *script, screen="show8", datasources=sources, packages={"game": package})


def macros():
    commands = {
        "Twice": {"parameters": ["do"], "commands": [sequential(commands="${do}", repeatCount=1)]},
        "With": {"parameters": ["me", "do"], "commands": "${do}"},
    }
    inner = {"type": "With", "me": "${event.source.bind}", "do": [put("n", "${n+1}"), log("${me.n}")]}
    choices = select(log("${data}@${index}/${length}", when="${data>1}"), data=[1, 2, 3], otherwise=[log("none")])
    once = sequential(log("once${data}"), data=[])
    root = top(bind=binds(n=0), onMount=[{"type": "Twice", "do": [inner, log("|")]}, choices, once])
    return scenario(document(root, commands=commands), LOG)


def sequencers():
    keep_alive = sequential({"type": "Idle", "delay": 120, "screenLock": True}, send("alive"), repeatCount=2)
    root = top(onMount=[keep_alive | {"sequencer": "life"}, log("late", delay=500)])
    two = [log("a", on="top"), log("b", on="top")]
    slow = run(log("slow", on="top", delay=30))
    again = run(send("${'${1+1}'}", "${[1,[2.5]]}", {"k": "${'$'+'{3*3}'}"}, None, flags={"interactionMode": "INLINE"}))
    racing = ("execute", two, False), run(*two)
    return scenario(document(root), *racing, LOG, slow, ("cancel",), ("advance", 600), slow, TICK, LOG, again)


def keys():
    def handler(when, **more):
        return {"when": when, "commands": [log("${event.source.handler}:${event.keyboard.code}")]} | more

    root = top() | {
        "type": "TouchWrapper",
        "onMount": [{"type": "SetFocus"}],
        "onPress": [log("press")],
        "handleKeyDown": [handler("${event.keyboard.repeat}"), handler("${event.keyboard.key=='a'}", propagate=True)],
        "handleKeyUp": [handler("${event.keyboard.code!='Enter'}")],
    }
    codes = ["Home", "Enter", "Space", "Tab", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"]
    script = [("key", kind, code) for code in codes for kind in ("down", "up")]
    return scenario(
        document(root), *script, ("key", "down", "KeyA", "a"), ("key", "down", "Tab", None, True), LOG, *LOOK
    )


def touches():
    def wrapper(name, **more):
        place = "${event.component.x},${event.component.y},${event.component.width},${event.inBounds}"
        handlers = {f"on{kind}": [log(f"{name}{kind}({place})")] for kind in ("Down", "Move", "Up", "Cancel")}
        return {"type": "TouchWrapper", "onPress": [log(f"{name}Press"), send(name)], **handlers} | more

    buttons = [
        wrapper("a", **at(10, 10, 80, 80), item=container(width=80, height=80)),
        wrapper("b", **at(110, 10, 80, 80), disabled=True),
        wrapper("c", **at(210, 10, 80, 80), transform=[{"scale": 0.5}]),
        container(**at(0, 60, 960, 40)),
    ]
    root = top() | wrapper("stage", items=[container(*buttons, width="100%", height="100%")])
    places = [(20, 20), (120, 20), (215, 15), (250, 50), (20, 70), (500.25, 300)]
    taps = [("pointer", kind, *place) for place in places for kind in ("down", "up")]
    drag = [("down", 20, 20), ("down", 500, 20), ("move", 300, 20), ("up", 300, 20), ("move", 1, 1), ("up", 1, 1)]
    lost = [("down", 20, 20), ("cancel", 20, 20)]
    return scenario(document(root), *taps, *(("pointer", *each) for each in drag + lost), LOG, screen="show8")


def media():
    def control(command, **more):
        return {"type": "ControlMedia", "componentId": "music", "command": command} | more

    song = {"type": "PlayMedia", "componentId": "music", "source": [{"url": SONG, "repeatCount": -1}]}
    blip = {"type": "PlayMedia", "componentId": "effect", "source": "${url}", "audioTrack": "background"}
    videos = [{"type": "Video", "id": name, **at(0, 0, 1, 1)} for name in ("music", "effect")]
    root = top(*videos, bind=binds(url=BLIP), handleTick=tick(blip | {"sequencer": "sound"}, control("pause")))
    return scenario(document(root), *LOOK, run(song), TICK, run(control("play")), *LOOK)


def texts():
    written = [
        "  a \n b  ",
        "&#36;&#123;1}&#32;&#32;&#x3042;&amp;&lt;&nbsp;",
        "1 < 2 & 3",
        "a<br>b",
        "${1/3}",
        "${[1]}",
    ]
    items = [{"type": "Text", "text": text, **at(0.3, 40.4 * row, 300.3, 30)} for row, text in enumerate(written)]
    return scenario(document(top(*items)), *LOOK, screen="show8")


WRITTEN = {
    make.__name__: make()
    for make in (
        *(live_handles, many_change_handlers, equality, deep_expressions, layouts),
        *(macros, sequencers, keys, touches, media, texts),
    )
}

# What the simulator says of each. Amazon's engine warns of them all.
WARNINGS = {
    "Syntax error at character 4": top(bind=binds(v="${1e3}")),
    "Syntax error at character 6": top(bind=binds(v="${(a)[0]}")),
    "the function Math.nothing": top(bind=binds(v="${Math.nothing(1)}")),
    'binding "log" is defined twice': top(bind=binds(log=1)),
    "not a valid name": top(bind=[{"name": "a b", "value": 1}]),
    'cannot set "v".*no binding': top(onMount=[put("v", 1)]),
    'cannot set "viewport".*read-only': top(onMount=[put("viewport", 1)]),
    'takes "size" for a property': top(bind=binds(size=0), onMount=[put("size", 1)]),
    'No component has the id "lost"': top(onMount=[log("", on="lost")]),
    'lacks "value"': top(onMount=[{"type": "SetValue", "property": "log"}]),
    'the command "Jump"': top(onMount=[{"type": "Jump"}]),
    'the component "Hero"': top({"type": "Hero"}),
    "SendEvent is ignored in fast mode": top(handleTick=tick(select(send(sequencer="out")))),
    "PlayMedia is ignored in fast mode": top(handleTick=tick({"type": "PlayMedia", "source": SONG})),
    "must be a Video": top(onMount=[{"type": "PlayMedia", "source": SONG}]),
    "has no valid property": top(transform=[{"translateX": "${missing}"}]),
    "is not a color": top({"type": "Frame", "backgroundColor": "reddish"}),
}
