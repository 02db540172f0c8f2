"""What each command does that holds no others."""

from collections.abc import Callable
from typing import NamedTuple

from .bindings import Variable
from .commands import Command
from .component import Component, ComponentView
from .engine import SEND_EVENT
from .errors import AplError, Unsupported
from .formula import as_array, evaluate_nested
from .page import Page
from .properties import AUDIO_TRACKS, RESERVED_NAMES, media_sources
from .scope import Scope, Undefined
from .values import as_text, to_json
from .work import Counts


class Run(NamedTuple):
    """The circumstances in which commands run."""

    source: Component | None
    is_fast: bool
    sequencer: str
    counts: Counts
    calls: tuple[str, ...] = ()


def _target(page: Page, command: Command, scope: Scope, run: Run) -> Component:
    wanted = command.parts.get("componentId")
    name = as_text(wanted(scope)) if wanted else ":source"
    target = run.source if name == ":source" else page.find(name)
    if not target:
        raise AplError(f"A {command.kind} command that no component runs needs a componentId.")
    if target.is_disallowed:
        raise AplError(f"A {command.kind} command is aimed at a Video on a device that disallows video.")
    return target


def _with_target(scope: Scope, target: Component) -> Scope:
    return scope.child(event=scope["event"].value | {"target": ComponentView(target)})


def _refuse_fast_mode(what: str, run: Run) -> None:
    if run.is_fast:
        raise AplError(f"{what} is ignored in fast mode. It needs a sequencer, and Select ignores its choice's.")


def _set_value(page: Page, command: Command, scope: Scope, run: Run) -> None:
    target = _target(page, command, scope, run)
    name_part, value_part = command.parts["property"], command.parts["value"]
    if "event" in value_part.names or "event" in name_part.names:
        scope = _with_target(scope, target)
    name, value = as_text(name_part(scope)), value_part(scope)
    if value.__class__ is list:
        run.counts.items += len(value)
    if name in RESERVED_NAMES:
        is_new_track = (name, target.kind) == ("source", "Video") and media_sources(value, scope) != target.values[name]
        target.set(name, value)
        if is_new_track:
            page.tell_player(target, "source")
        return
    cell = target.scope[name]
    if isinstance(cell, Variable) and cell not in page.times.values():
        page.graph.assign(cell, value)
    else:
        problem = "no binding has that name" if isinstance(cell, Undefined) else "it is read-only"
        raise AplError(f'SetValue cannot set "{name}" on this {target}: {problem}.')


def _set_focus(page: Page, command: Command, scope: Scope, run: Run) -> None:
    page.focus(_target(page, command, scope, run))


def _send_event(page: Page, command: Command, scope: Scope, run: Run) -> None:
    _refuse_fast_mode("SendEvent", run)
    given = {name: command.parts[name](scope) for name in ("arguments", "flags") if name in command.parts}
    if run.source:
        scope = _with_target(scope, run.source)
    arguments = evaluate_nested(as_array(given.get("arguments", []), scope), scope)
    event = {"arguments": arguments, "components": {}, "source": scope["event"].value["source"]}
    if given.get("flags"):
        event["flags"] = given["flags"]
    page.events.append({"type": SEND_EVENT} | to_json(event))


def _video(page: Page, command: Command, scope: Scope, run: Run) -> Component:
    target = _target(page, command, scope, run)
    if target.kind != "Video":
        raise AplError(f"The target of {command.kind} must be a Video, and is this {target}.")
    return target


def _play_media(page: Page, command: Command, scope: Scope, run: Run) -> None:
    _refuse_fast_mode("PlayMedia", run)
    video = _video(page, command, scope, run)
    scope = _with_target(scope, video)
    track = command.parts["audioTrack"](scope) if "audioTrack" in command.parts else AUDIO_TRACKS[0]
    if track not in AUDIO_TRACKS:
        raise AplError(f"{track!r} is not an audioTrack.")
    video.values |= {"audioTrack": track, "source": media_sources(command.parts["source"](scope), scope)}
    page.tell_player(video, "source")
    page.tell_player(video, "play", restarts=True)


def _control_media(page: Page, command: Command, scope: Scope, run: Run) -> None:
    video = _video(page, command, scope, run)
    order = command.parts["command"](_with_target(scope, video))
    if order not in ("play", "pause", "rewind", "setTrack"):
        raise Unsupported(f"the ControlMedia command {order!r}")
    if "value" in command.parts and command.parts["value"](scope) != 0:
        raise Unsupported("a ControlMedia value other than 0")
    if order == "play":
        _refuse_fast_mode("ControlMedia's play", run)
    page.tell_player(video, order, restarts=order in ("rewind", "setTrack"))


EFFECTS: dict[str, Callable[[Page, Command, Scope, Run], None]] = {
    "ControlMedia": _control_media,
    "Idle": lambda page, command, scope, run: None,
    "PlayMedia": _play_media,
    "SendEvent": _send_event,
    "SetFocus": _set_focus,
    "SetValue": _set_value,
}
