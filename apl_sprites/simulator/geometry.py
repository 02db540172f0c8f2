"""Rectangles and affine matrices."""

import ctypes
from collections.abc import Sequence

Matrix = tuple[float, float, float, float, float, float]  # a, b, c, d, tx, ty, as in a canvas
Rect = tuple[float, float, float, float]  # x, y, width, height

IDENTITY: Matrix = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)
NOWHERE: Rect = (0.0, 0.0, 0.0, 0.0)


def single(number: float) -> float:
    """Round to single precision, in which the engine does its geometry."""
    return ctypes.c_float(number).value


def translation(x: float, y: float) -> Matrix:
    return (1.0, 0.0, 0.0, 1.0, x, y)


def multiply(outer: Sequence[float], inner: Sequence[float]) -> Matrix:
    a, b, c, d, x, y = outer
    e, f, g, h, u, v = inner
    return (a * e + c * f, b * e + d * f, a * g + c * h, b * g + d * h, a * u + c * v + x, b * u + d * v + y)


def invert(matrix: Sequence[float]) -> Matrix | None:
    a, b, c, d, x, y = matrix
    area = a * d - b * c
    if not area:
        return None
    return (d / area, -b / area, -c / area, a / area, (c * y - d * x) / area, (b * x - a * y) / area)


def apply(matrix: Sequence[float], x: float, y: float) -> tuple[float, float]:
    return matrix[0] * x + matrix[2] * y + matrix[4], matrix[1] * x + matrix[3] * y + matrix[5]


def bounding_box(matrix: Sequence[float], width: float, height: float) -> Rect:
    """The upright box around a rectangle that has its corner at the origin."""
    a, b, c, d, x, y = matrix
    a, b, c, d = a * width, b * width, c * height, d * height
    left = x + (a if a < 0 else 0) + (c if c < 0 else 0)
    top = y + (b if b < 0 else 0) + (d if d < 0 else 0)
    return (left, top, abs(a) + abs(c), abs(b) + abs(d))


def intersect(first: Sequence[float], second: Sequence[float]) -> Rect:
    x, y, width, height = first
    u, v, other_width, other_height = second
    right, bottom, other_right, other_bottom = x + width, y + height, u + other_width, v + other_height
    if not (x < other_right and u < right and y < other_bottom and v < bottom):
        return NOWHERE
    left, top = (x if x > u else u), (y if y > v else v)
    right, bottom = (right if right < other_right else other_right), (bottom if bottom < other_bottom else other_bottom)
    return (left, top, right - left, bottom - top)
