"""Installed as `apl_sprites.mascot`, for `apl-sprites new` to copy."""
