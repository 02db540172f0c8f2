"""`apl-sprites record`."""

from pathlib import Path
from typing import Annotated

import typer
lazy from rich.console import Console
lazy from rich.progress import Progress

from apl_sprites.cli.common import GameFile, protect, write_whole
from apl_sprites.cli.script import parse_cue, read_script
from apl_sprites.errors import GameError
lazy from apl_sprites import compiler
lazy from apl_sprites.cli.film import Film
lazy from apl_sprites.simulator import Simulator
lazy from apl_sprites.testing import Play

MAX_SECONDS = 600
MAX_GIF_FPS = 50
"""Browsers slow a GIF that is any faster."""
SECONDS_AFTER_INPUT = 2
SECONDS_WITHOUT_INPUT = 5


def record(
    game: GameFile,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .gif, or a .png of the last frame.")],
    do: Annotated[
        list[str] | None, typer.Option(metavar="LINE", help='An input, such as "1.5 say go left". Repeat it for more.')
    ] = None,
    script: Annotated[Path | None, typer.Option(help="A file of such lines.")] = None,
    seconds: Annotated[
        float | None, typer.Option(help="How long.  [default: until 2 s after the last input, or 5]")
    ] = None,
    screen: Annotated[str, typer.Option(help="The device's screen.")] = "show5",
    scale: Annotated[float, typer.Option(min=0.05, max=4, help="The picture's size, against the screen's.")] = 1,
    fps: Annotated[
        int, typer.Option(min=1, max=MAX_GIF_FPS, help="A GIF skips ticks to have at most this many frames a second.")
    ] = MAX_GIF_FPS,
    seed: Annotated[int, typer.Option(help="Decides the game's random numbers.")] = 1,
    locale: Annotated[str | None, typer.Option(help="Such as ja-JP.  [default: the game's first]")] = None,
    captions: Annotated[bool, typer.Option("--captions", help="Show what the player and Alexa say.")] = False,
) -> None:
    """Play the game with scripted input, and write a GIF or a PNG.

    A line of input is a time in seconds, then one of: say PHRASE; press, hold or release KEY; press_button or
    hold_button TEXT; tap, touch or drag X Y; swipe DIRECTION; lift.
    """
    kind = output.suffix.lower()
    if kind not in (".gif", ".png"):
        raise GameError(None, f'record cannot write "{output.name}".', "Give -o a name that ends in .gif or .png.")
    cues = [*(read_script(script) if script else []), *map(parse_cue, do or [])]
    if seconds is None:
        seconds = max((cue.seconds + SECONDS_AFTER_INPUT for cue in cues), default=SECONDS_WITHOUT_INPUT)
    if not 0 <= seconds <= MAX_SECONDS:
        cause = f"A recording cannot last {seconds:g} seconds; the limit is {MAX_SECONDS}."
        raise GameError(None, cause, f"Give --seconds from 0 to {MAX_SECONDS}.")

    bundle = compiler.build(game)
    protect(bundle.sources, output)
    console = Console(stderr=True)
    with (
        Play(bundle, seed=seed, screen=screen, locale=locale, open_engine=Simulator) as playing,
        Progress(console=console, transient=True, disable=not console.is_terminal) as progress,
    ):
        film = Film(playing, cues, seconds, scale, captions, progress)
        content = film.gif(fps) if kind == ".gif" else film.png()
    write_whole(output, content)
    typer.echo(f"Wrote {output} ({len(content):,} bytes).")
