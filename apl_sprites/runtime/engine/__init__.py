"""Motion, animation, collision and the camera, written in the game language."""
