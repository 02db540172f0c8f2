"""What is on screen when the game opens, as far as its code tells."""

from collections import defaultdict

from apl_sprites.compiler.ir import walk
from apl_sprites.compiler.ir.nodes import Assign, Block, Body, Call, Exit, Expr, If, Procedure, Yield
from apl_sprites.compiler.model.world import Entity, World

Stages = frozenset[Entity]
NOWHERE: Stages = frozenset()


def opening_stages(world: World) -> list[Entity]:
    """The stages that may be showing once the launch has run: several if `start` chooses. The game means no scene."""
    entered, staying = [world.game], set[Entity]()
    for stage in entered:
        after = _Switches(world).through(world.round.procedures[stage, "enter", None], frozenset([stage]))
        staying |= after & {stage}
        entered += after.difference(entered)
    return [stage for stage in [world.game, *world.scenes] if stage in staying] or [world.game]


def spawned_unasked(world: World, stages: list[Entity]) -> set[Entity]:
    """The sprite classes that appear on these stages with no input."""
    found: set[Entity] = set()
    actors = [world.game, *stages]
    for actor in actors:
        roots = (world.round.procedures.get((actor, role, None)) for role in ("enter", "begin", "step"))
        bodies = (procedure.body for procedure in walk.reachable(*filter(None, roots)))
        assigned = {each.var for body in bodies for each in walk.statements(body) if isinstance(each, Assign)}
        new = {entity for entity in world.sprites if entity.pool and entity.pool.id in assigned} - found
        found |= new
        actors += new
    return found


class _Switches:
    """Follows the stages that `game.go` may have named, up to each script's first pause."""

    def __init__(self, world: World) -> None:
        self.world, self.next = world, world.game.cells.get("_next")
        self.known: dict[tuple[Procedure, Stages], Stages] = {}

    def through(self, procedure: Procedure, stages: Stages) -> Stages:
        if (procedure, stages) not in self.known:
            self.known[procedure, stages] = stages
            left: defaultdict[object, Stages] = defaultdict(frozenset)
            self.known[procedure, stages] = self.run(procedure.body, stages, left) | left[Yield]
        return self.known[procedure, stages]

    def run(self, body: Body, stages: Stages, left: defaultdict[object, Stages]) -> Stages:
        for statement in body:
            match statement:
                case _ if not stages:
                    break
                case Assign(var=var, value=value) if var is self.next:
                    stages = self.named_by(value)
                case If(then=then, otherwise=otherwise):
                    stages = self.run(then, stages, left) | self.run(otherwise, stages, left)
                case Block(label=label, body=inner):
                    stages = self.run(inner, stages, left) | left.pop(label, NOWHERE)
                case Exit() | Yield():
                    left[statement.label if isinstance(statement, Exit) else Yield] |= stages
                    stages = NOWHERE
                case Call(procedure=procedure):
                    stages = self.through(procedure, stages)
                case _:
                    for inner in walk.bodies(statement):
                        stages |= self.run(inner, stages, left)
        return stages

    def named_by(self, value: Expr) -> Stages:
        numbers = [value.value] if value.constant else value.type.options
        named = [scene for scene in self.world.scenes if any(self.world.symbols[n] is scene.cls for n in numbers)]
        return frozenset(named or self.world.scenes)
