"""Runs the benchmarks, or those that are named: python -m benchmarks scorer commands"""

import os
import platform
import sys
from importlib import import_module

SECTIONS = {
    "scorer": "agents:scorer",
    "labeller": "agents:labeller",
    "others": "agents:others",
    "shapes": "agents:shapes",
    "live": "live:main",
    "commands": "commands:main",
    "library": "library:main",
    "rules": "rules:main",
    "dashboard": "dashboard:main",
}
LONG_SECTIONS = {"restore": "endurance:restore", "crowd": "endurance:crowd", "memory": "endurance:memory"}
"""Run only when named."""

if __name__ == "__main__":
    known = SECTIONS | LONG_SECTIONS
    names, sys.argv[1:] = sys.argv[1:] or list(SECTIONS), []
    if unknown := set(names) - set(known):
        sys.exit(f"No benchmark {', '.join(unknown)}. There are: {', '.join(known)}.")
    print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores")
    for name in names:
        module, function = known[name].split(":")
        print(f"\n## {name}\n", flush=True)
        getattr(import_module(f"benchmarks.{module}"), function)()
