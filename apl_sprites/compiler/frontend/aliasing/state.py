"""What may be one object in Python and two on a device, at one point of a procedure."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations, product

from apl_sprites.compiler.frontend.aliasing.sharing import TWICE, CopyShows
from apl_sprites.compiler.frontend.aliasing.spans import END, WHOLE, Span, Spot, Step, Sum, just
from apl_sprites.compiler.ir.nodes import Var
from apl_sprites.compiler.model.world import Cell
from apl_sprites.errors import Where

OriginSet = frozenset[Hashable]
AliasPair = tuple[Spot, Spot]
Parts = list[tuple[tuple[Step, ...], Spot]]


@dataclass
class AliasState:
    pairs: dict[AliasPair, Where] = field(default_factory=dict)
    """An original and its copy, with the line that made it."""
    ties: dict[Cell, tuple[Spot, ...]] = field(default_factory=dict)
    """What a name may read and write through. Once that is overwritten, the name has a copy of its own."""
    stale: dict[Cell, OriginSet] = field(default_factory=dict)
    """Locals that hold a copy of something which has changed since, with that thing's origins."""
    values: dict[Var, Sum] = field(default_factory=dict)

    def copy(self) -> AliasState:
        return AliasState(dict(self.pairs), dict(self.ties), dict(self.stale), dict(self.values))

    @property
    def size(self) -> int:
        return len(self.pairs) + len(self.stale) + sum(map(len, self.ties.values()))

    def include(self, other: AliasState) -> None:
        self.pairs = other.pairs | self.pairs
        self.stale |= other.stale
        for name, spots in other.ties.items():
            self.ties[name] = tuple(dict.fromkeys(self.ties.get(name, ()) + spots))

    def keep(self, is_wanted: Callable[[Cell], bool]) -> None:
        self.ties = {name: spots for name, spots in self.ties.items() if is_wanted(name)}
        behind = {spot.cell for spots in self.ties.values() for spot in spots}
        self.pairs = {
            pair: where
            for pair, where in self.pairs.items()
            if all(e.cell in behind or is_wanted(e.cell) for e in pair)
        }

    def part_from_others(self, cell: Cell) -> None:
        inner = {cell, TWICE.cell}
        ends = {pair: {end.cell for end in pair} for pair in self.pairs}
        self.pairs = {pair: at for pair, at in self.pairs.items() if cell not in ends[pair] or ends[pair] <= inner}

    def move(self, change: Callable[[Spot], Spot]) -> None:
        self.pairs = {(change(a), change(b)): where for (a, b), where in self.pairs.items()}
        self.ties = {name: tuple(dict.fromkeys(map(change, spots))) for name, spots in self.ties.items()}

    def behind(self, spot: Spot) -> list[Spot]:
        return [each.inside(spot.steps) for each in self.ties.get(spot.cell, [Spot(spot.cell)])]

    def both_ways(self) -> list[AliasPair]:
        return [*self.pairs, *((b, a) for a, b in self.pairs)]

    def may_be_copies(self, a: Spot, b: Spot) -> bool:
        ways = product(self.both_ways(), self.behind(a), self.behind(b))
        return any(pair[0].may_hold(x) and pair[1].may_hold(y) for pair, x, y in ways)

    def staleness(self, *cells: Cell) -> OriginSet | None:
        """What has changed since any of these locals took its copy, or None if nothing has."""
        behind = [*cells, *(spot.cell for cell in cells for spot in self.ties.get(cell, ()))]
        found = [self.stale[cell] for cell in behind if cell in self.stale]
        return frozenset().union(*found) if found else None

    def tie(self, name: Cell, spot: Spot, where: Where) -> None:
        """Bind a name to a spot. If that is inside another name's copy, the new name is a copy too."""
        spots = self.behind(spot)
        copies = [each for each in spots if each.cell in self.ties]
        self.ties.pop(name, None)
        self.store(Spot(name), [((), each) for each in copies[:1]], where)
        self.ties[name] = tuple(dict.fromkeys(Spot(name) if each in copies else each for each in spots))
        if (changed := self.staleness(spot.cell)) is not None:
            self.stale[name] = changed

    def change(self, spot: Spot, origins: OriginSet) -> None:
        for changed in self.behind(spot):
            for (source, target), where in self.pairs.items():
                for one, other in ((source, target), (target, source)):
                    if one.may_hold(changed):
                        if not other.cell.temporary:
                            raise CopyShows(where, origins)
                        self.stale[other.cell] = origins

    def store(self, target: Spot, parts: Parts, where: Where, splices: bool = False, surely: bool = True) -> None:
        targets = self.behind(target)
        is_sure = surely and len(targets) == 1 and Spot(target.cell, targets[0].steps[: -1 if splices else None]).is_one
        changed = self.staleness(*(source.cell for _, source in parts))
        made: dict[AliasPair, Where] = {}
        for written in targets:
            into = Spot(written.cell, (*written.steps[:-1], WHOLE)) if splices else written
            moves = [[(each, into.inside(at)) for each in self.behind(source)] for at, source in parts]
            kept = self._keeping(written, is_sure)
            for old, new, made_at in self._copies(moves + kept, where, written):
                made |= dict.fromkeys(product(old, new), made_at)
            for a, b, made_at in self._with_originals(moves + kept, where):
                is_gone = (is_sure and written.holds(a)) or any((a, b) in move for move in kept)
                if not is_gone:
                    made[_shifted(a, written) if splices else a, b] = made_at
            if is_sure:
                self.pairs = {pair: at for pair, at in self.pairs.items() if not any(map(written.holds, pair))}
            if splices:
                self.move(partial(_shifted, written=written))
        self.pairs |= {(a, b): at for (a, b), at in made.items() if a != b or not a.is_one}
        if changed is not None and targets:
            self.stale[targets[0].cell] = changed
        elif is_sure and not targets[0].steps:
            self.stale.pop(targets[0].cell, None)

    def reorder(self, items: Spot, where: Where) -> None:
        for each in self.behind(items):
            written = each.inside((WHOLE,))
            kept = self._keeping(written, is_sure=False)
            self.pairs |= {(a, b): at for a, b, at in self._with_originals(kept, where)}
            self.move(partial(_shifted, written=written))
            self.pairs |= {(_shifted(source, written), name): where for move in kept for source, name in move}

    def _keeping(self, written: Spot, is_sure: bool) -> list[list[AliasPair]]:
        """Give the names that may lose their object a copy of it."""
        moves = []
        for name, spots in self.ties.items():
            if hit := [spot for spot in spots if written.may_hold(spot) and spot.cell is not name]:
                moves.append([(_within(spot, written), Spot(name)) for spot in hit])
                left = [spot for spot in spots if not (is_sure and written.holds(spot))]
                self.ties[name] = tuple(dict.fromkeys([*left, Spot(name)]))
        return moves

    def _with_originals(self, moves: list[list[AliasPair]], where: Where) -> Iterator[tuple[Spot, Spot, Where]]:
        """Each new copy, with its original and with the older copies of that."""
        for source, target in (each for move in moves for each in move):
            yield source, target, where
            for one, other in self.both_ways():
                if one.meets(source):
                    deeper = one.steps[len(source.steps) :]
                    yield other.inside(source.steps[len(one.steps) :]), target.inside(deeper), where

    def _copies(
        self, moves: list[list[AliasPair]], where: Where, written: Spot
    ) -> Iterator[tuple[list[Spot], list[Spot], Where]]:
        """New copies that are of one object."""
        for first, second in combinations(moves, 2):
            for (a, to_a), (b, to_b) in product(first, second):
                is_own_place = to_a == written and a.cell is to_a.cell and len(a.steps) == len(to_a.steps)
                if a.meets(b):
                    # If `rows[i] = rows[j]` takes a name's object, then i is j, and the object is still at j.
                    home = a if is_own_place and to_b.cell in self.ties else to_a
                    yield [home.inside(b.steps[len(a.steps) :])], [to_b.inside(a.steps[len(b.steps) :])], where
        every = [each for move in moves for each in move]
        for (a, b), made_at in self.pairs.items():
            yield list(_images(a, every)), list(_images(b, every)), made_at if a.cell is b.cell else where


def _images(spot: Spot, moves: Iterable[AliasPair]) -> Iterator[Spot]:
    return (target.inside(spot.steps[len(source.steps) :]) for source, target in moves if source.meets(spot))


def _within(spot: Spot, written: Spot) -> Spot:
    return written.inside(spot.steps[len(written.steps) :])


def _shifted(spot: Spot, written: Spot) -> Spot:
    """After a splice, an item's index is not known. Adding to the end moves only what is counted from there."""
    depth, cut = len(written.steps) - 1, written.steps[-1]
    if len(spot.steps) <= depth or not Spot(written.cell, written.steps[:-1]).meets(spot):
        return spot
    step = spot.steps[depth]
    if cut == Span(just(END), just(END)) and isinstance(step, Span) and END not in step.unknowns:
        return spot
    return Spot(spot.cell, (*spot.steps[:depth], WHOLE, *spot.steps[depth + 1 :]))
