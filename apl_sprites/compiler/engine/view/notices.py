"""What a pause and a notice show, in each language."""

from apl_sprites import bundle
from apl_sprites.compiler.engine import notices
from apl_sprites.compiler.engine.guests import is_guest
from apl_sprites.compiler.engine.locales import locales_of
from apl_sprites.compiler.engine.screen import stage_size
from apl_sprites.compiler.engine.view.common import in_locale, point
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import NUMBER
from apl_sprites.compiler.ir.view import FOCUS_COLORS, ON_TV, Container, Entries, Node, Rectangle, Text, TouchArea
from apl_sprites.compiler.model.world import World

WORDS = {
    "en": ("Paused", "Tap", "Press Select", ", or say “continue”"),
    "de": ("Pause", "Tippe", "Drücke die Auswahltaste", " oder sag „weitermachen“"),
    "es": ("En pausa", "Toca", "Pulsa Seleccionar", " o di «continúa»"),
    "fr": ("En pause", "Touche l’écran", "Appuie sur Sélection", " ou dis « continue »"),
    "it": ("In pausa", "Tocca", "Premi Seleziona", " o di’ «continua»"),
    "ja": ("一時停止", "タップ", "選択ボタン", "、または「続けて」"),
    "pt": ("Em pausa", "Toque", "Pressione Selecionar", " ou diga “continuar”"),
}
"""The word for a pause, and how to end a notice: by touch, by remote, and then by voice."""


def _words(world: World, *parts: int) -> Expr:
    return in_locale(["".join(WORDS[locale[:2]][part] for part in parts) for locale in locales_of(world)])


def paused_text(world: World) -> Expr:
    return _words(world, 0)


def notice(world: World) -> list[Node]:
    """A band across the middle of the stage. All of the stage takes the tap."""
    if (visible := notices.is_showing(world)) is ops.FALSE:
        return []
    width, line = world.size[0], min(world.size) / 12
    voice = [] if is_guest(world) else [3]
    hint = ops.select(ON_TV, _words(world, 2, *voice), _words(world, 1, *voice))

    def text(top: float, lines: float, shown: Expr, color: str, font: float) -> Text:
        place, size = point(0.03 * width, top * line), (0.94 * width, lines * line)
        return Text(id="label", at=place, size=size, text=shown, color=color, font_size=font * line, align=(0.5, 0.5))

    items: list[Node] = [
        Rectangle(color="#10131fe0", radius=line / 2),
        text(0.2, 4, ops.read(notices.text_of(world)), "#ffffff", 1),
        text(4.1, 2.1, hint, FOCUS_COLORS[0], 0.8),
    ]
    size = (width, 6.3 * line)
    x, y = (ops.arithmetic("/", ops.arithmetic("-", stage_size(world)[n], size[n], NUMBER), 2) for n in (0, 1))
    band = Container(items=[Container(at=(x, y), size=size, items=items)])
    down: Entries = [(ops.number(notices.DISMISS),)]
    return [TouchArea(visible=visible, description=hint, queue=bundle.GAME, down=down, item=band)]
