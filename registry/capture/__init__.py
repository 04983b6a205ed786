"""Snapshots of a real build. The framework is only ever loaded in a child process, where `probe.py` reads it."""

from .captured import Captured
from .destination import Destination
from .sources import capture

__all__ = ["Captured", "Destination", "capture"]
