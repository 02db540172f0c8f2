"""Reads a game's pictures, maps, event tables and sounds, and makes the files that a device loads.

Readers: `sheets`, `backdrops`, `maps`, `events` and `sounds`. Makers of images: `atlas` and `baking`.
"""
