"""The component properties that the simulator covers, and how each one's value is read."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from PIL import ImageColor

from .errors import AplError, Unsupported
from .formula import as_array, evaluate, evaluate_nested
from .scope import Scope
from .values import FALSY, Value, as_number, as_text

Color = tuple[int, int, int, int]
TRANSPARENT: Color = (0, 0, 0, 0)


class Percent(NamedTuple):
    amount: float


Length = float | Percent | None  # in dp; None is "auto"
Step = tuple[str, Value, Value]  # of a transform: "translate" or "scale" with x and y, or "rotate" with degrees

_LENGTH = re.compile(r"\s*(?:auto|(-?(?:\d+\.?\d*|\.\d+))\s*(dp|px|vh|vw|%)?)\s*", re.ASCII)
_RGBA = re.compile(r"rgba?\((\d+),(\d+),(\d+)(?:,([\d.]+))?\)")
_TAG = re.compile(r"<\s*/?\s*[A-Za-z0-9]+[^<>]*>")
_BREAK = re.compile(r" *< *br */?> *", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#([0-9]+)|#x([0-9a-fA-F]+)|(amp|lt|gt));")


def _length(value: Value, scope: Scope) -> Length:
    if isinstance(value, float):
        return value
    found = _LENGTH.fullmatch(value) if isinstance(value, str) else None
    if not found:
        return 0.0
    if not found[1]:
        return None
    number, viewport = as_number(found[1]), scope["viewport"].value
    match found[2]:
        case "%":
            return Percent(number)
        case "vw" | "vh":
            return float(viewport["width" if found[2] == "vw" else "height"] * number / 100)
        case "px":
            return float(160 / viewport["dpi"] * number)
    return number


def _dp(value: Value, scope: Scope) -> float:
    length = _length(value, scope)
    return length if isinstance(length, float) else 0.0


def _color(value: Value, scope: Scope) -> Color:
    text = as_text(value).replace(" ", "")
    if text in ("", "transparent"):
        return TRANSPARENT
    if found := _RGBA.fullmatch(text):
        return int(found[1]), int(found[2]), int(found[3]), int(float(found[4] or 1) * 255)
    if "(" in text or not isinstance(value, str):
        raise Unsupported(f"the color {value!r}")
    try:
        return ImageColor.getcolor(text, "RGBA")  # type: ignore[return-value]
    except ValueError:
        raise AplError(f"{value!r} is not a color.") from None


def _character(entity: re.Match[str]) -> str:
    if entity[3]:
        return {"amp": "&", "lt": "<", "gt": ">"}[entity[3]]
    return chr(int(entity[1]) if entity[1] else int(entity[2], 16))


@lru_cache(1024)
def _lines(markup: str) -> tuple[str, ...]:
    lines = _BREAK.split(re.sub(r"[\x01- ]+", " ", markup).strip(" "))
    for line in lines:
        if tag := _TAG.search(line):
            raise Unsupported(f"the markup {tag[0]} in a Text")
    return tuple(_ENTITY.sub(_character, line) for line in lines)


def _step(element: Value, scope: Scope) -> Step:
    if element.__class__ is not dict:
        raise AplError(f"{element!r} is not a step of a transform.")
    x, y = element.get("translateX"), element.get("translateY")
    if x.__class__ is float is y.__class__ and len(element) == 2:  # by far the most common
        return "translate", x, y
    given = {key: evaluate(value, scope) for key, value in element.items() if value is not None}
    if "rotate" in given:
        return "rotate", as_number(given["rotate"]), None
    if given.keys() & {"scale", "scaleX", "scaleY"}:
        both = given.get("scale", 1.0)
        return "scale", as_number(given.get("scaleX", both)), as_number(given.get("scaleY", both))
    if given.keys() & {"skewX", "skewY"}:
        raise Unsupported("skewX and skewY")
    if given.keys() & {"translateX", "translateY"}:
        x, y = (_length(given.get(key), scope) or 0.0 for key in ("translateX", "translateY"))
        return "translate", x, y
    raise AplError(f"The transform step {element!r} has no valid property.")


def _transform(value: Value, scope: Scope) -> list[Step]:
    return [_step(element, scope) for element in as_array(value, scope)]


def _opacity(value: Value, scope: Scope) -> float:
    number = as_number(value)
    return number if math.isnan(number) else min(max(number, 0.0), 1.0)


def _image_source(value: Value, scope: Scope) -> str:
    if isinstance(value, list | dict):
        raise Unsupported("an Image source that is not one URL")
    return as_text(evaluate(value, scope))


def media_sources(value: Value, scope: Scope) -> list[tuple[str, bool]]:
    """The URL of each, and whether it repeats for ever."""
    sources = []
    for source in as_array(value, scope):
        source = source if isinstance(source, dict) else {"url": source}
        if others := source.keys() - {"url", "repeatCount", "description"}:
            raise Unsupported(f'"{min(others)}" in a media source')
        url = as_text(evaluate(source.get("url"), scope))
        if not url:
            raise AplError("A media source has no URL.")
        sources.append((url, as_number(evaluate(source.get("repeatCount"), scope)) == -1))
    return sources


class Property(NamedTuple):
    read: Callable[[Value, Scope], Value]
    default: Value = None
    is_nested: bool = False  # expressions count inside its arrays and maps
    is_dynamic: bool = True
    moves: bool = False  # a change calls for a new layout


def _one_of(*choices: str, is_dynamic: bool = True, moves: bool = False) -> Property:
    """The first choice is the default, which also stands in for anything unknown."""

    def read(value: Value, scope: Scope) -> str:
        text = as_text(value)
        return text if text in choices else choices[0]

    return Property(read, choices[0], is_dynamic=is_dynamic, moves=moves)


def _only(name: str, *covered: str, moves: bool = False) -> Property:
    def read(value: Value, scope: Scope) -> Value:
        if value not in covered:
            raise Unsupported(f"the {name} {value!r}")
        return value

    return Property(read, covered[0], moves=moves)


_TEXT = Property(lambda value, scope: as_text(value), "")
_FLAG = Property(lambda value, scope: value not in FALSY, False)
_AUTO = Property(_length, moves=True)
_HUNDRED = Property(_length, 100.0, moves=True)
_COMMON = {
    "accessibilityLabel": _TEXT,
    "description": _TEXT._replace(is_dynamic=False),
    "disabled": _FLAG,
    "display": _one_of("normal", "invisible", "none", moves=True),
    "entities": Property(lambda value, scope: evaluate_nested(as_array(value, scope), scope), [], is_nested=True),
    "height": _AUTO,
    "layoutDirection": _one_of("inherit", "LTR", "RTL", is_dynamic=False),
    "opacity": Property(_opacity, 1.0),
    "pointerEvents": _one_of("auto", "none"),
    "transform": Property(_transform, [], is_nested=True),
    "width": _AUTO,
}
AUDIO_TRACKS = ("foreground", "background", "none")

PROPERTIES: dict[str, dict[str, Property]] = {
    "Container": _COMMON,
    "TouchWrapper": _COMMON,
    "Frame": _COMMON | {"backgroundColor": Property(_color, TRANSPARENT), "borderRadius": Property(_dp, 0.0)},
    "Image": _COMMON
    | {"height": _HUNDRED, "width": _HUNDRED}
    | {"scale": _only("Image scale", "fill")._replace(default=None), "source": Property(_image_source, "", True)},
    "Text": _COMMON
    | {
        "color": Property(_color, (250, 250, 250, 255)),
        "fontSize": Property(_dp, 40.0, moves=True),
        "fontWeight": _one_of("normal", "bold", *map(str, range(100, 1000, 100))),
        "text": Property(lambda value, scope: _lines(as_text(value)), ("",), moves=True),
        "textAlign": _one_of("auto", "left", "center", "right", "start", "end"),
        "textAlignVertical": _one_of("auto", "top", "center", "bottom"),
    },
    "Video": _COMMON
    | {"height": _HUNDRED, "width": _HUNDRED}
    | {
        "audioTrack": _one_of(*AUDIO_TRACKS, is_dynamic=False),
        "autoplay": _FLAG._replace(is_dynamic=False),
        "screenLock": _FLAG._replace(default=True),
        "source": Property(media_sources, [], is_nested=True),
    },
}
# These mean something only in a Container's children. The engine ignores them elsewhere.
PLACEMENT = {
    "position": _only("position", "relative", "absolute", moves=True),
    **dict.fromkeys(["left", "top", "right", "bottom"], _AUTO),
}

# SetValue takes any of these as a component's property, and warns if the component lacks it, even if a binding has it.
RESERVED_NAMES = frozenset(
    """
    accessibilityAdjustableRange accessibilityAdjustableValue accessibilityLabel action actions align alignItems
    alignSelf audioTrack autoplay background backgroundColor borderBottomLeftRadius borderBottomRightRadius borderColor
    borderRadius borderStrokeWidth borderTopLeftRadius borderTopRightRadius borderWidth bottom centerId centerIndex
    checked childHeight childHeights childWidth childWidths color description direction disabled display
    embeddedDocument end entities entity environment filter filters firstId firstIndex fontFamily fontSize fontStyle
    fontWeight gesture gestures graphic grow handleKeyDown handleKeyUp handlePageMove handleTick handleVisibilityChange
    height highlightColor hint hintColor hintStyle hintWeight id initialPage justifyContent keyboardType lang
    layoutDirection left letterSpacing lineHeight maxHeight maxLength maxLines maxWidth mediaBounds minHeight minWidth
    muted navigation nextFocusDown nextFocusForward nextFocusLeft nextFocusRight nextFocusUp numbered numbering onBlur
    onCancel onChildrenChanged onCursorEnter onCursorExit onCursorMove onDown onEnd onFail onFatalError onFocus onLayout
    onLoad onMount onMove onPageChanged onPause onPlay onPress onScroll onSpeechMark onSubmit onTextChange onTextLayout
    onTimeUpdate onTrackFail onTrackReady onTrackUpdate onUp opacity overlayColor overlayGradient padding paddingBottom
    paddingEnd paddingLeft paddingRight paddingStart paddingTop pageDirection pageId pageIndex parameter parameters
    playingState pointerEvents position preserve resourceId right role scale screenLock scrollDirection scrollOffset
    scrollPercent secureInput selectOnFocus shadowColor shadowHorizontalOffset shadowRadius shadowVerticalOffset shrink
    size snap source sources spacing speech start submitKeyType text textAlign textAlignVertical top transform
    validCharacters width wrap
    """.split()  # noqa: SIM905
)
