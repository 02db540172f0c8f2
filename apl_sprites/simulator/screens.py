"""The screens that Alexa devices have."""

from typing import NamedTuple

from .geometry import single

DP_PER_INCH = 160


class Screen(NamedTuple):
    """A viewport, with its size in pixels."""

    width: int = 960
    height: int = 480
    dpi: int = DP_PER_INCH
    shape: str = "rectangle"
    mode: str = "hub"

    @property
    def dp(self) -> tuple[float, float]:
        """The size in the units that documents use."""
        return single(self.width * DP_PER_INCH / self.dpi), single(self.height * DP_PER_INCH / self.dpi)

    @property
    def pixels_per_dp(self) -> float:
        return single(self.dpi / DP_PER_INCH)


SCREENS = {
    "round": Screen(480, 480, shape="round"),
    "show5": Screen(960, 480),
    "show8": Screen(1280, 800, dpi=213),
    "1024x600": Screen(1024, 600),
    "1280x800": Screen(1280, 800),
    "show15": Screen(1920, 1080),
    "portrait": Screen(1080, 1920),
    "tv": Screen(1920, 1080, dpi=320, mode="tv"),
}
DEFAULT_SCREEN = SCREENS["show5"]
