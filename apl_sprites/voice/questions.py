"""Checks a question's answer, which is a `str.format` template that only the skill fills in."""

from collections import defaultdict

from apl_sprites.bundle import Question
from apl_sprites.bundle.forms import VALUES, from_parts
from apl_sprites.bundle.shapes import Shape
from apl_sprites.errors import BuildError, Where


def check_answers(question: Question, exposed: dict[str, Shape]) -> None:
    where, samples = Where(question["file"], question["line"]), {name: _sample(each) for name, each in exposed.items()}
    for answer in question["answer"].values():
        try:
            answer.format_map(samples)
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            remedy = "Write fields as {score}, {time:.1f} or {top[0]}, and a brace as two. An Enum gives its name."
            raise BuildError(where, f'the answer "{answer}" cannot be filled in: {error}', remedy) from None


def _sample(shape: Shape) -> object:
    match shape["kind"]:
        case "str" | "symbol":
            return "text"
        case "tuple" if shape.get("form") == "dict":
            return defaultdict(lambda: _sample(shape["items"][shape["fields"].index(VALUES)]["item"]))
        case "tuple":
            return from_parts(list(map(_sample, shape["items"])), shape)
        case "list":
            return [_sample(shape["item"])] * shape["capacity"]
        case "grid":
            return [[_sample(shape["item"])] * shape["columns"]] * shape["rows"]
    return 0.5 if shape["kind"] == "float" else 1
