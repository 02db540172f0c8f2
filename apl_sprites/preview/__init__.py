"""The live preview. The simulator plays the emitted document on the server; the page draws it and forwards input."""

from apl_sprites.preview.server import create_app, listen, serve

__all__ = ["create_app", "listen", "serve"]
