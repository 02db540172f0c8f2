"""Small random changes to a game's source, of the kinds that slips of the mind make."""

import ast
import copy

ODD_VALUES = """
    0; -1; 0.5; 99; 1e308; 10**30; 1e999 * 0; 1e999; True; None; ...; ''; 'left'; '{'; '${x}'; b'x'; 1j; (); (1,);
    (1, 2); (1, 'a'); []; [0]; [None]; [[]]; {}; {1}; {'a': 1}; {'en-US': 1}; range(3); int; len; object(); self;
    game; lambda: 0; (i for i in range(3))
"""
ODD = [each.value for line in ODD_VALUES.strip().splitlines() for each in ast.parse(line.strip()).body]
OPERATORS = [ast.operator, ast.cmpop, ast.boolop, ast.unaryop]


def mutant(source, chance):
    """The source with one or two parts removed, or replaced by others of their kind."""
    tree = ast.parse(source)
    roots = [each for each in tree.body if not isinstance(each, ast.Import | ast.ImportFrom)]
    nodes = [node for root in roots for node in ast.walk(root)]
    places = [place for node in nodes for place in _places(node)]
    for _ in range(chance.randint(1, 2)):
        holder, key = chance.choice(places)
        if isinstance(holder, list) and key >= len(holder):
            continue
        if isinstance(holder, list) and chance.random() < 0.15:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(chance.choice(_stand_ins(holder[key], nodes, chance)))
    return ast.unparse(tree)


def _places(node):
    fields = vars(node)
    for name in node._fields:
        if isinstance(fields.get(name), list):
            yield from ((fields[name], index) for index, item in enumerate(fields[name]) if isinstance(item, ast.AST))
        elif isinstance(fields.get(name), ast.AST | str) and name != "ctx" and not isinstance(node, ast.Constant):
            yield fields, name


def _stand_ins(old, nodes, chance):
    if isinstance(old, str):
        return [name for node in nodes for key in ("attr", "id") if (name := getattr(node, key, None))]
    for family in OPERATORS:
        if isinstance(old, family):
            return [operator() for operator in family.__subclasses__()]
    if isinstance(old, ast.expr) and chance.random() < 0.5:
        return ODD
    family = next((kind for kind in (ast.expr, ast.stmt) if isinstance(old, kind)), type(old))
    return [node for node in nodes if isinstance(node, family)]
