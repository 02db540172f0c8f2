"""The buttons of the screen, not of the stage: the automatic ones, a question's choices, and the pause."""

from apl_sprites import bundle
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.components import touch_handlers
from apl_sprites.compiler.backend.drawing import Drawing, over
from apl_sprites.compiler.backend.geometry import FILLING
from apl_sprites.compiler.backend.screen import (
    HEIGHT,
    IS_ROUND,
    ROUND_ROW_BOTTOM,
    ROUND_ROW_WIDTH,
    SHORTER_SIDE,
    WIDTH,
    button_side,
)
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.types import BOOL, INT, STR
from apl_sprites.compiler.ir.view import (
    BUTTON_GAP,
    CAPTION_SIZE,
    FOCUS_COLORS,
    MIN_FONT_DP,
    ON_TV,
    PAUSE_SIZE,
    Choices,
    ScreenButton,
)

COLORS = "#5a627899", "#ffffff"
"""A button's, and its caption's. They show on dark art and on light."""
CAPTION = {"type": "Text", "width": "100%", "height": "100%", "fontWeight": "bold"} | {
    "textAlign": "center",
    "textAlignVertical": "center",
}


def screen_buttons(drawing: Drawing) -> list[Json]:
    """From back to front. A pause dims all but its own button."""
    view = drawing.view
    choices = [_choices(drawing, view.choices)] if view.choices else []
    return [
        *row_buttons(drawing, WIDTH, HEIGHT, IS_ROUND, button_side(view)),
        *choices,
        _veil(drawing),
        _pause_button(drawing),
    ]


def row_buttons(drawing: Drawing, across: str, down: str, is_round: str, side: str) -> list[Json]:
    """The automatic buttons, at most `side` high, in a box of this size."""
    view = drawing.view
    drawing.layouts["Button"] = _layout(bool(view.choices), any(b.has_focus is not ops.FALSE for b in view.buttons))
    return [_button(drawing, button, across, down, is_round, side) for button in view.buttons]


def _layout(has_choices: bool, has_focus: bool) -> Json:
    """`lit` says that a button has the focus. `font` is its caption's size, if that is not the usual."""
    has_focus |= has_choices
    back, ink = (
        f"${{lit?'{lit}':'{usual}'}}" if has_focus else usual for lit, usual in zip(FOCUS_COLORS, COLORS, strict=True)
    )
    font = f"${{Math.max({MIN_FONT_DP},{'font??' * has_choices}side*{CAPTION_SIZE})}}"
    caption = CAPTION | {"text": "${caption}", "color": ink, "fontSize": font}
    face = {"type": "Frame", "width": "100%", "height": "100%", "backgroundColor": back, "borderRadius": "${side/2}"}
    button = {"type": "TouchWrapper", "position": "absolute", "width": "${side}", "height": "${side}"}
    parameters = ["caption", "side", *["lit"] * has_focus, *["font"] * has_choices]
    return {"parameters": parameters, "item": button | {"item": face | {"item": caption}}}


def _button(drawing: Drawing, button: ScreenButton, across: str, down: str, is_round: str, side: str) -> Json:
    """Half of a row stands at the bottom left and half at the right. On a round screen they close up in the middle."""
    start, length, choices = button.start, button.row_length, drawing.view.choices
    visible = button.visible if button.shows_on_tv else ops.and_(ops.not_(ON_TV), button.visible)
    if choices:
        visible = ops.and_(visible, ops.not_(ops.and_(ops.outside(f"({is_round})", BOOL), ops.truth(choices.count))))
    edge = f"{across}-side*{length - start:.4g}" if button.keeps_right else f"side*{start:.4g}"
    return {
        "type": "Button",
        "id": button.id,
        "side": f"${{Math.min({side},{across}*({is_round}?{ROUND_ROW_WIDTH}:1)/{length:.4g})}}",
        "caption": drawing.follow(button.caption),
        **({} if button.has_focus is ops.FALSE else {"lit": drawing.follow(button.has_focus)}),
        **({} if button.width == 1 else {"width": f"${{side*{button.width:.4g}}}"}),
        "left": f"${{{is_round}?{across}/2+side*{start - length / 2:.4g}:{edge}}}",
        "bottom": f"${{{is_round}?{down}*{ROUND_ROW_BOTTOM}:side*{BUTTON_GAP}}}",
        **touch_handlers(drawing, button),
        **drawing.display(visible),
    }


def _choices(drawing: Drawing, choices: Choices) -> Json:
    """They share a row above the automatic buttons. On a round screen they take that row's place, two abreast."""
    view, count = drawing.view, ops.outside("many", INT)
    beneath = f"tall*{1 + BUTTON_GAP}" if view.buttons else ""
    if beneath and not any(button.shows_on_tv for button in view.buttons):
        beneath = f"({drawing.writer.text(ON_TV)}?0:{beneath})"
    raised = "+".join(filter(None, [f"tall*{BUTTON_GAP}", beneath]))
    sizes = {
        "many": drawing.follow(choices.count),
        "tall": f"${{{button_side(view)}}}",
        "span": f"${{{WIDTH}*({IS_ROUND}?{ROUND_ROW_WIDTH}:0.98)}}",
        "cols": f"${{Math.max(1,{IS_ROUND}?Math.min(many,2):many)}}",
    }
    letters = drawing.writer.text(ops.watch(ops.call("String.length", INT, choices.description)), in_binding=True)
    button = {
        "type": "Button",
        "id": "choice${data}",
        "side": "${many>cols?tall*0.49:tall}",
        "font": f"${{Math.min(side*0.36,span/cols*Math.min(0.11,2/(1+{letters})))}}",
        "caption": drawing.follow(choices.caption),
        "lit": drawing.follow(choices.has_focus),
        "width": "${span/cols*0.96}",
        "left": f"${{({WIDTH}-span)/2+span/cols*(data%cols+0.02)}}",
        "bottom": f"${{{IS_ROUND}?{HEIGHT}*{ROUND_ROW_BOTTOM}+(data<cols?tall-side:0):{raised}}}",
        **touch_handlers(drawing, choices),
        **drawing.display(ops.compare("<", ops.DATA, count)),
    }
    bind = [{"name": name, "value": value} for name, value in sizes.items()]
    return {"type": "Container", **FILLING, "bind": bind, **over(range(bundle.MAX_BUTTONS), button)}


def _veil(drawing: Drawing) -> Json:
    word = CAPTION | {"text": drawing.follow(drawing.view.paused_text), "color": "#ffffff", "fontSize": "10vh"}
    return {
        "type": "Frame",
        **FILLING,
        "backgroundColor": "#000000a0",
        **drawing.display(ops.and_(drawing.view.paused, ops.not_(drawing.view.has_notice))),
        "item": word,
    }


def _pause_button(drawing: Drawing) -> Json:
    paused = drawing.view.paused
    toggle = drawing.writer.value(ops.select(paused, ops.number(bundle.RESUME), ops.number(bundle.PAUSE)))
    return {
        "type": "Button",
        "id": "buttonPause",
        "side": f"${{{PAUSE_SIZE}*{SHORTER_SIDE}}}",
        "caption": drawing.follow(ops.select(paused, ops.const("►", STR), ops.const("II", STR))),
        "accessibilityLabel": "Pause",
        "right": f"${{{IS_ROUND}?({WIDTH}-side)/2:side*{BUTTON_GAP}}}",
        "top": f"${{side*{BUTTON_GAP}}}",
        "onDown": [bundle.append(bundle.GAME, [[toggle]])],
    }
