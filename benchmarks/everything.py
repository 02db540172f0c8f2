"""Runs every benchmark but the soak, which takes much longer.

APL_PROBE=/path/to/probe python benchmarks/everything.py
"""

import subprocess
import sys
from pathlib import Path

BENCHMARKS = ("race", "logic", "features", "games", "exported", "simulator", "handler")

if __name__ == "__main__":
    codes = []
    for name in BENCHMARKS:
        print(f"\n== {name}", flush=True)
        codes.append(subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=False).returncode)
    sys.exit(any(codes))
