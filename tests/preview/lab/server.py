import sys
import time


def slow():
    time.sleep(2)
    return 42


def endless():
    while True:
        time.sleep(0.1)


def leave():
    sys.exit(3)
