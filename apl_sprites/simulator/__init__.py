"""Runs APL documents: in Python, in Amazon's engine, or in both at once. It knows nothing of the compiler."""

from .amazon import AmazonEngine
from .engine import FINISH_EVENT, FOCUS_EVENT, SEND_EVENT, Engine, WallClock
from .errors import AplError, HugeNumber, Mismatch, Unsupported
from .page import Player
from .screens import SCREENS, Screen
from .simulator import Simulator
from .twin import Twin, open_engine
from .work import Counts, Work

__all__ = [
    "FINISH_EVENT",
    "FOCUS_EVENT",
    "SCREENS",
    "SEND_EVENT",
    "AmazonEngine",
    "AplError",
    "Counts",
    "Engine",
    "HugeNumber",
    "Mismatch",
    "Player",
    "Screen",
    "Simulator",
    "Twin",
    "Unsupported",
    "WallClock",
    "Work",
    "open_engine",
]
