"""Names that people bring from pygame, Scratch and the like, with what to write here."""

_INPUT = 'Mark a method with @command(key="Space"), or with @command(tap=True).'
_EITHER = {
    "draw render": "Sprites and labels draw themselves. Put what happens on every tick in update.",
    "on_key on_key_down on_key_press on_key_up on_click on_mouse_down on_mouse_press handle_input": _INPUT,
    "_init_ init setup": "Call it start.",
}
_SPRITE = {
    "image picture costume": 'Give the class a sheet, as in sheet = Sheet("hero.png"), and choose with frame.',
    "pos position rect": "A sprite's place is x and y.",
    "velocity vel xv yv velocity_x velocity_y vel_x vel_y change_x change_y": "A sprite's velocity is vx and vy.",
    "rotation": "Write angle, in degrees.",
    "alpha": "Write opacity, from 0 to 1.",
    "color colour": 'Write tint, as in self.tint = "red".',
    "text label": 'To show it, give the class a hud, as in hud = [Label("{text}")].',
    "kill delete": "Call destroy().",
    "hide show": "Set visible to False or True.",
    "size width height": "A sprite is as large as its Sheet's cell, or that Sheet's size=. Its scale can change.",
    "game": "Write game by itself, with no self.",
    "on_tap on_drag on_land on_wall": "That is a decorator. Write it, after an @, on the line above a def.",
}
_STAGE = {
    "width height": "The stage is game.size, as in size = (320, 160).",
    "spawn add": "Write it on the sprite's class, as in Hero.spawn(x=10, y=20).",
    "run mainloop": "Remove it, and play the game with: apl-sprites preview game.py",
    "on_tap": _INPUT,
    "font font_size": "Labels use the device's font. Each has its own size and color.",
    "welcome greeting": 'To have Alexa say it, write voice = Voice(welcome="...").',
}


def instead_of(name: str, on_sprite: bool) -> str:
    """A remedy, or "" for any other name."""
    advice = _EITHER | (_SPRITE if on_sprite else _STAGE)
    return next((remedy for names, remedy in advice.items() if name in names.split()), "")
