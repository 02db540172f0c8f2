"""Liveness: where temporaries are read, and which of them are read before they are assigned."""

from collections import Counter
from collections.abc import Iterable

from apl_sprites.compiler.ir import walk
from apl_sprites.compiler.ir.nodes import Assign, Block, Body, Exit, For, If, Statement, Var, While


def temporary_reads(statements: Iterable[Statement]) -> Counter[Var]:
    """How many of the statements read each temporary."""
    return Counter(var for each in statements for var in walk.temporaries_read(each))


def exposed(body: Body) -> set[Var]:
    """The temporaries that may be read before they are assigned."""
    found: set[Var] = set()
    arrivals: dict[object, list[set[Var]]] = {}

    def run(body: Body, assigned: set[Var]) -> list[set[Var]]:
        """What is surely assigned at the end, in a list that is empty if the end is never reached."""
        for statement in body:
            if isinstance(statement, While):
                assigned = run(statement.head, assigned)[0]
            for expr in walk.expressions(statement):
                found.update(expr.temporaries - assigned)
            ends = [assigned]
            match statement:
                case Assign(var=var):
                    assigned.add(var)
                case If():
                    ends = run(statement.then, set(assigned)) + run(statement.otherwise, set(assigned))
                case For():
                    run(statement.body, assigned | {statement.index})
                case While():
                    run(statement.body, set(assigned))
                case Block(label=label):
                    ends = run(statement.body, assigned) + arrivals.pop(label, [])
                case Exit(label=label):
                    arrivals.setdefault(label, []).append(assigned)
                    ends = []
            if not ends:
                return []
            assigned = ends[0].intersection(*ends[1:]) if len(ends) > 1 else ends[0]
        return [assigned]

    run(body, set())
    return found
