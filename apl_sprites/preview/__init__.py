"""The live preview. The simulator plays the emitted document on the server; the page draws it and forwards input."""

lazy from apl_sprites.preview.server import create_app, listen, serve  # Worker processes need no web server.

__all__ = ["create_app", "listen", "serve"]
