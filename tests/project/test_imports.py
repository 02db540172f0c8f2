"""Imports point one way."""

import ast
import graphlib
import sys
from collections import defaultdict
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BASE = {"bundle", "errors", "limits"}
BELOW_LOWERING = {"compiler.ir", "compiler.analysis", "compiler.model"}
LOWERING = {*BASE, "api", "apl_sprites", "art", "runtime", *BELOW_LOWERING, "compiler.frontend"}
MAY_IMPORT = {
    "limits": set(),
    "errors": set(),
    "bundle": {"limits"},
    "api": {"errors", "limits"},
    "apl_sprites": {"api"},
    "runtime": {"api", "limits"},
    "art": {*BASE, "api"},
    "simulator": set(),
    "alexa": {"bundle", "limits"},
    "voice": {*BASE, "alexa"},
    "compiler.module_errors": {*BASE, "api", "apl_sprites"},
    "compiler.reading": BASE,
    "compiler.loading": {*BASE, "api", "compiler.frontend", "compiler.module_errors", "compiler.reading"},
    "compiler.ir": BASE,
    "compiler.analysis": {*BASE, "compiler.ir"},
    "compiler.passes": {*BASE, "compiler.ir", "compiler.analysis"},
    "compiler.model": {*BASE, "api", "compiler.ir"},
    "compiler.frontend": {*BASE, "api", "apl_sprites", "art", "runtime", *BELOW_LOWERING},
    "compiler.engine": {*LOWERING, "voice", "compiler.passes"},
    "compiler.lint": {*LOWERING, "compiler.engine"},
    "compiler.backend": {*BASE, "compiler.ir"},
    "compiler": {
        *BASE,
        "api",
        "voice",
        *(f"compiler.{part}" for part in ("loading", "ir", "model", "passes", "engine", "lint", "backend")),
    },
    "deploy": {*BASE, "alexa", "voice", "simulator", "compiler.backend", "compiler.reading"},
    "testing": {*BASE, "api", "apl_sprites", "alexa", "voice", "simulator", "compiler", "deploy"},
    "preview": {*BASE, "alexa", "voice", "simulator", "compiler", "compiler.reading", "deploy", "testing"},
    "cli": {
        *BASE,
        "alexa",
        "voice",
        "simulator",
        "compiler",
        "compiler.backend",
        "compiler.passes",
        "deploy",
        "testing",
        "preview",
    },
}
ONLY_LIBRARIES = {
    "alexa": {"ask_sdk_core", "ask_sdk_model", "botocore"},
    **{part: set() for part in ("api", "apl_sprites", "runtime", *BASE)},
}


def part_of(module):
    """The stage that a dotted name lies in."""
    names = module.split(".")[1:]
    return next(part for part in (".".join(names[:2]), "".join(names[:1]), "apl_sprites") if part in MAY_IMPORT)


def imported_by(path):
    package = ".".join(path.relative_to(ROOT).parent.parts)
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.fixture(scope="module")
def imports():
    found = defaultdict(list)
    for path in (ROOT / "apl_sprites").rglob("*.py"):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        found[part_of(module)] += [(module, name) for name in imported_by(path)]
    return found


def test_the_table_has_no_cycle_and_names_every_stage():
    order = list(graphlib.TopologicalSorter(MAY_IMPORT).static_order())
    stages = {path.stem for path in (ROOT / "apl_sprites").iterdir() if path.name[0] not in "_." and path.stem != "py"}
    assert stages <= set(order)


def test_no_modules_import_each_other_even_lazily(imports):
    uses = [(module.removesuffix(".__init__"), name) for pairs in imports.values() for module, name in pairs]
    graph = {module: set() for module, _ in uses}
    for module, name in uses:
        graph[module].add(
            name
            if (ROOT / name.replace(".", "/")).with_suffix(".py").exists() or name in graph
            else name.rpartition(".")[0]
        )
    assert set(graphlib.TopologicalSorter(graph).static_order()) >= graph.keys()


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_a_stage_imports_only_those_below_it(imports, part):
    ours = [(module, name) for module, name in imports[part] if name.partition(".")[0] == "apl_sprites"]
    assert [(module, name) for module, name in ours if part_of(name) not in {part, *MAY_IMPORT[part]}] == []


@pytest.mark.parametrize("part", sorted(ONLY_LIBRARIES))
def test_games_and_the_lambda_load_no_tooling(imports, part):
    libraries = {name.partition(".")[0] for _, name in imports[part]} - sys.stdlib_module_names - {"apl_sprites"}
    assert libraries <= ONLY_LIBRARIES[part]
