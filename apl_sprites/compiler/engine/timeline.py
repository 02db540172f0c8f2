"""A class's clips and timed events, as tables over one timeline."""

import itertools
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from apl_sprites.api.events import Event, Events
from apl_sprites.api.handlers import Hook, Overlap
from apl_sprites.api.physics import Box
from apl_sprites.api.pictures import Clip
from apl_sprites.api.sound import Sound
from apl_sprites.art.events import BUILT_IN_KINDS, read_events
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError, Where, did_you_mean
from apl_sprites.limits import MAX_CLIP_TICKS
from apl_sprites.runtime.engine import cues

FOR_EVER = 10**9


@dataclass(eq=False)
class Cue:
    action: Callable[[Any, Any], None]
    target: Any
    ticks: int
    id: str
    seconds: float


@dataclass(eq=False)
class Keyframe:
    """The events of one tick of one clip."""

    number: int
    cues: list[Cue]


@dataclass(eq=False)
class EffectSprite:
    cls: type
    ticks: int


@dataclass(eq=False)
class StepEffect:
    kind: str
    sound: Sound | None
    effect: EffectSprite | None


@dataclass(eq=False)
class Ender:
    clip: int
    method: str


@dataclass(frozen=True)
class Timed:
    name: str


@dataclass(eq=False)
class Timeline:
    """A class's clips as tables, with one entry for each tick of each clip.

    Clip 0 and entry 0 mean that nothing plays. A clip's `waiting` entry comes just before its first.
    """

    posed: bool
    played: bool
    stops: bool
    # By clip:
    names: list[str | None] = field(default_factory=lambda: [None])
    waiting: list[int] = field(default_factory=lambda: [0])
    firsts: list[int] = field(default_factory=lambda: [0])
    ending: list[bool] = field(default_factory=lambda: [False])
    # By entry:
    clips: list[int] = field(default_factory=lambda: [0])
    cells: list[int] = field(default_factory=lambda: [0])
    following: list[int] = field(default_factory=lambda: [0])
    done: list[bool] = field(default_factory=lambda: [False])
    ends: list[int] = field(default_factory=lambda: [0])
    """The clip, on the last entry of a pass that ends it or loops it."""
    cues: list[int] = field(default_factory=lambda: [0])

    cued: list[Keyframe] = field(default_factory=list)
    enders: list[Ender] = field(default_factory=list)
    timed: list[Timed] = field(default_factory=list)
    grounds: list[str] = field(default_factory=list)
    """The kinds of tile that its footsteps name."""

    def add_entry(self, cell: int, cue: int = 0, done: bool = False) -> None:
        self.following.append(len(self.cells) + (not done))
        self.clips.append(len(self.names) - 1)
        self.cells.append(cell)
        self.done.append(done)
        self.ends.append(0)
        self.cues.append(cue)


def clips_of(world: World, entity: Entity) -> dict[str, Clip]:
    """A class's clips by name: its own, and then those that its sheet's file defines."""
    frames = declarations.frames(world, entity.cls.sheet)
    own = dict(entity.cls.clips)
    return own | {name: clip for name, clip in (frames.clips if frames else {}).items() if name not in own}


def no_such_clip(world: World, entity: Entity, name: object, where: Where) -> BuildError:
    remedy = did_you_mean(name, clips_of(world, entity), "Its clips")
    return BuildError(where, f'{entity.name} has no clip "{name}"', remedy)


def timeline_of(world: World, entity: Entity) -> Timeline:
    uses = (world.solver.holds(facts.PlaysClips(entity)), world.solver.holds(facts.StopsClips(entity)))
    return world.remember(("timeline", entity, uses), lambda: _Builder(world, entity, *uses).timeline)


def _pass_of(clip: Clip) -> tuple[list[int], list[float]]:
    """The cells of one pass, and the time at which each ends."""
    steps = list(zip(clip.frames, clip.durations or itertools.repeat(1 / clip.fps), strict=False))
    if clip.mode == "pingpong":
        steps += steps[-2:0:-1]
    return [cell for cell, _ in steps], list(itertools.accumulate(seconds for _, seconds in steps))


class _Builder:
    def __init__(self, world: World, entity: Entity, played: bool, stops: bool) -> None:
        self.world, self.entity = world, entity
        self.timeline = Timeline(declarations.overrides(entity, "pose"), played, stops)
        self.events = declarations.setting(entity, "events", Events)
        clips = clips_of(world, entity)
        rows, files = read_events(self.events) if self.events else ([], [])
        world.files.update(dict.fromkeys(files))
        by_clip: dict[str, list[Event]] = {name: [] for name in clips}
        for row in rows:
            if row.clip not in clips:
                raise no_such_clip(world, entity, row.clip, row.where)
            by_clip[row.clip].append(row)
        for name, clip in clips.items():
            self.add_clip(name, clip, by_clip[name])
        self.check_boxes()
        for method, hook in declarations.decorators(entity, Hook):
            if hook.kind == "on_clip_end":
                if hook.name not in clips:
                    raise no_such_clip(world, entity, hook.name, hook.where)
                self.timeline.enders.append(Ender(self.timeline.names.index(hook.name), method))

    def check_boxes(self) -> None:
        for _, watch in declarations.decorators(self.entity, Overlap):
            is_box = watch.box and declarations.setting(self.entity, watch.box, Box)
            if is_box and Timed(f"_box.{watch.box}") not in self.timeline.timed:
                cause = f'nothing switches on {self.entity.name}\'s box "{watch.box}"'
                remedy = f'Add an event such as Event("slash", 0.1, "hit", "{watch.box}", 0.2) to its Events.'
                raise BuildError(watch.where, cause, remedy)

    def ticks(self, seconds: float) -> int:
        return round(round(seconds * self.world.fps, 9))

    def add_clip(self, name: str, clip: Clip, rows: list[Event]) -> None:
        timeline, (cells, ends) = self.timeline, _pass_of(clip)
        self.check_cells(name, clip)
        passes = clip.repeat or 1
        length = max(self.ticks(ends[-1]), 1)
        if length * passes > MAX_CLIP_TICKS:
            cause = f'the clip "{name}" lasts {length * passes} ticks, and the limit is {MAX_CLIP_TICKS}'
            raise BuildError(clip.where, cause, "Shorten it, or change frames from a script.")
        keyframes = self.keyframes(name, rows, ends[-1], length)
        last_ticks = [max(self.ticks(end), 1) for end in ends[:-1]]
        timeline.names.append(name)
        timeline.ending.append(clip.mode == "once" or bool(clip.repeat))
        timeline.waiting.append(len(timeline.cells))
        timeline.add_entry(cells[0])
        timeline.firsts.append(len(timeline.cells))
        for tick in list(range(length)) * passes:
            timeline.add_entry(cells[bisect_right(last_ticks, tick)], keyframes.get(tick, 0))
        timeline.ends[-1] = len(timeline.names) - 1
        if timeline.ending[-1]:
            timeline.add_entry(cells[0 if clip.mode == "pingpong" else -1], done=True)
        else:
            timeline.following[-1] = timeline.firsts[-1]

    def check_cells(self, name: str, clip: Clip) -> None:
        frames = declarations.frames(self.world, self.entity.cls.sheet)
        if frames and max(clip.frames) >= len(frames.images):
            cause = f'the clip "{name}" shows cell {max(clip.frames)}, which "{frames.name}" does not have'
            remedy = f"Its cells are 0 to {len(frames.images) - 1}. Check the Sheet's columns and rows."
            raise BuildError(clip.where, cause, remedy)

    def keyframes(self, name: str, rows: list[Event], seconds: float, length: int) -> dict[int, int]:
        """The number of the keyframe that fires at each tick."""
        numbers: dict[int, int] = {}
        for row in sorted(rows, key=lambda row: row.time):
            if row.time > seconds + 1e-9:
                cause = f'{row.time:g} s is past the end of the clip "{name}"'
                raise BuildError(row.where, cause, f"Give a time from 0 to {seconds:g}.")
            tick = min(self.ticks(row.time), length - 1)
            if tick not in numbers:
                numbers[tick] = len(self.timeline.cued) + 1
                self.timeline.cued.append(Keyframe(numbers[tick], []))
            self.timeline.cued[-1].cues += self.cues(row)
        return numbers

    def cues(self, row: Event) -> list[Cue]:
        assert self.events
        cls, ticks = self.entity.cls, max(self.ticks(row.duration), 1)

        def cue(action: Callable[[Any, Any], None], target: Any) -> list[Cue]:
            return [Cue(action, target, ticks, row.id, row.duration)]

        def named(what: str, choices: Any, plural: str) -> Any:
            if row.id not in choices:
                cause = f'{self.entity.name} has no {what} "{row.id}"'
                raise BuildError(row.where, cause, did_you_mean(row.id, choices, plural))
            return choices[row.id]

        def attributes(kind: type) -> dict[str, str]:
            return {name: name for name in dir(cls) if isinstance(getattr(cls, name), kind) and name[0] != "_"}

        match row.kind:
            case "se":
                return cue(cues.sound, named("sound", self.events.sounds, "The sounds in its Events"))
            case "effect":
                effect = self.effect(named("effect", self.events.effects, "The effects in its Events"), row)
                return cue(cues.effect, effect)
            case "state":
                return cue(cues.state, self.timed(named("field", attributes(bool), "Its True or False fields")))
            case "hit":
                return cue(cues.state, self.timed("_box." + named("attack box", attributes(Box), "Its boxes")))
            case "footstep":
                steps = named("footstep", self.events.footsteps, "The footsteps in its Events")
                kinds = sorted(steps, key=lambda kind: kind == "*")
                return cue(cues.footstep, [self.footstep(kind, steps[kind], row) for kind in kinds])
        methods = declarations.hooks(self.entity, "on_event", row.kind)
        if not methods:
            own = [hook.name for _, hook in declarations.decorators(self.entity, Hook) if hook.kind == "on_event"]
            remedy = (
                did_you_mean(row.kind, [*BUILT_IN_KINDS, *own]) or f'Give it a method with @on_event("{row.kind}").'
            )
            raise BuildError(row.where, f'{self.entity.name} has no kind of event "{row.kind}"', remedy)
        return [each for method in methods for each in cue(cues.custom, method)]

    def timed(self, name: str) -> str:
        if Timed(name) not in self.timeline.timed:
            self.timeline.timed.append(Timed(name))
        return name

    def effect(self, given: object, row: Event) -> EffectSprite:
        """The sprite that an event spawns. With no duration, it lasts for one pass of its first clip."""
        assert self.events
        cls = declarations.sprite_class(self.world, given, self.events.where)
        first = next(iter(clips_of(self.world, self.world.entity(cls)).values()), None)
        seconds = row.duration or (_pass_of(first)[1][-1] if first else 0)
        return EffectSprite(cls, max(self.ticks(seconds), 1) if seconds else FOR_EVER)

    def footstep(self, kind: str, given: object, row: Event) -> StepEffect:
        parts = given if isinstance(given, tuple | list) else [given]
        sound = next((part for part in parts if isinstance(part, Sound)), None)
        self.timeline.grounds.append(kind)
        return StepEffect(kind, sound, next((self.effect(part, row) for part in parts if part is not sound), None))
