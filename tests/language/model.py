"""The rules of a tick in plain Python, so that CPython itself can run a game that draws nothing."""

import builtins
import copy
import inspect
from types import SimpleNamespace

import apl_sprites

FPS = 20


def ticks_in(seconds):
    return max(1, round(seconds * FPS))


class Model:
    """With `snapshots`, the updates of each named class see the named fields of others as they were.

    The exceptions in `survives` end only the handler or the script that raises them, as a fault does on a device.
    """

    def __init__(self, source, snapshots=None, survives=()):
        self.survives, self.faults = survives, 0
        self.clock, self.classes, self.living, self.unstarted = 0, [], [], []
        self.snapshots, self.before, self.updating = snapshots or {}, {}, None
        library = SimpleNamespace(**vars(apl_sprites) | self._api())

        def importer(name, *rest):
            return library if name == "apl_sprites" else __import__(name, *rest)

        namespace = {"__builtins__": vars(builtins) | {"__import__": importer}, "__name__": __name__}
        exec(compile(source, "game.py", "exec"), namespace)
        self.game = namespace["game"]
        self._invoke(self.game.start)
        self._start_pending()

    def _api(model):
        class Actor:
            def __new__(cls):
                self = super().__new__(cls)
                self._scripts, self._born = {}, model.clock
                declared = {name: value for base in cls.__mro__[::-1] for name, value in vars(base).items()}
                parts = {}  # A field that is declared as a part of an earlier one stays that part.
                for name, value in declared.items():
                    if name[0] != "_" and not hasattr(value, "__get__"):
                        copies = {}
                        setattr(self, name, parts[id(value)] if id(value) in parts else copy.deepcopy(value, copies))
                        parts |= {key: made for key, made in copies.items() if key != id(value)}
                return self

            def __getattribute__(self, name):
                reader = model.updating
                if reader not in (None, self) and name in model.snapshots.get(type(reader).__name__, ()):
                    return model.before[self][name]
                return super().__getattribute__(name)

            def start(self):
                pass

            def update(self):
                pass

        class Sprite(Actor):
            pool, x, y = 1, 0, 0

            def __init_subclass__(cls):
                model.classes.append(cls)

            def __bool__(self):
                return self in model.living

            @classmethod
            def spawn(cls, **fields):
                sprite = cls()
                if sum(type(other) is cls for other in model.living) < cls.pool:
                    vars(sprite).update(copy.deepcopy(fields))
                    model.living.append(sprite)
                    model.unstarted.append(sprite)
                return sprite

            @classmethod
            def all(cls):
                return [sprite for sprite in model.sprites() if isinstance(sprite, cls)]

            @classmethod
            def first(cls):
                return next(iter(cls.all()), cls())

            def destroy(self):
                if self:
                    model.living.remove(self)

        return {"Game": Actor, "Sprite": Sprite, "wait": ticks_in}

    def sprites(self):
        return sorted(self.living, key=lambda sprite: self.classes.index(type(sprite)))

    def _invoke(self, method):
        try:
            if method.__name__ not in method.__self__._scripts and inspect.isgenerator(script := method()):
                self._resume(method.__self__, method.__name__, script)
        except self.survives:
            self.faults += 1

    def _resume(self, actor, name, script):
        try:
            actor._scripts[name] = script, self.clock + (next(script) or 1)
        except StopIteration:
            actor._scripts.pop(name, None)
        except self.survives:
            actor._scripts.pop(name, None)
            self.faults += 1

    def _start_pending(self):
        while self.unstarted:
            if sprite := self.unstarted.pop(0):
                self._invoke(sprite.start)

    def step(self):
        self.clock += 1
        for actor in [self.game, *self.sprites()]:
            for name, (script, due) in list(actor._scripts.items()):
                if actor and due == self.clock:
                    self._resume(actor, name, script)
        self._invoke(self.game.update)
        self._start_pending()
        self.before = {actor: dict(vars(actor)) for actor in [self.game, *self.living]}
        for sprite in self.sprites():
            if sprite and sprite._born < self.clock:
                self.updating = sprite
                self._invoke(sprite.update)
        self.updating = None
        self._start_pending()
