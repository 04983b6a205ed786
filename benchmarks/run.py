"""Runs every benchmark, or those named, and prints Markdown tables: python benchmarks/run.py [NAME...]"""

import os
import platform
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

NAMES = ("commands", "explain", "models", "kernels", "variants", "graphs", "app")

if __name__ == "__main__":
    packages = ", ".join(f"{name} {version(name)}" for name in ("tensorflow", "numpy", "protobuf", "textual"))
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {packages}", flush=True)
    for name in sys.argv[1:] or NAMES:
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
