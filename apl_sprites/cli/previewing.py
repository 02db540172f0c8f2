"""`apl-sprites preview`."""

import os
from typing import Annotated
lazy import threading
lazy import webbrowser

import typer

from apl_sprites.cli.common import GameFile
from apl_sprites.errors import GameError, Where
lazy from apl_sprites.preview import listen, serve

DEFAULT_PORT = 8722
NO_GAME_REMEDY = "Start a game with: apl-sprites new NAME"


def preview(
    game: GameFile,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help=f"[default: {DEFAULT_PORT}, or any free one]")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
    seed: Annotated[int | None, typer.Option(help="Play the same game at each launch.")] = None,
) -> None:
    """Play the game in a browser. It reloads when you save."""
    if not game.is_file():
        remedy = f"Name the file in it, such as {game / 'game.py'}." if game.is_dir() else NO_GAME_REMEDY
        raise GameError(Where(os.path.abspath(game)), "there is no such file", remedy)
    try:
        listener = listen(DEFAULT_PORT if port is None else port)
    except OSError as error:
        if port is not None:
            raise GameError(None, f"Port {port} cannot be used: {error.strerror}", "Choose another --port.") from None
        listener = listen(0)
    url = "http://{}:{}/".format(*listener.getsockname())
    typer.echo(f"Playing {game} at {url} (Ctrl+C stops)")
    if browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    serve(game, listener, seed)
