"""Runs in the interpreter that is being captured, and answers the parent's calls: one JSON line each way.

The `probe*` modules must work on Python 3.7 with nothing but the standard library and the framework.
"""

from __future__ import annotations

import ctypes
import json
import os
import queue
import sys
import threading
import traceback
from importlib import import_module
from typing import Any, TextIO


def _sibling(name: str) -> Any:
    """This folder is on the path only briefly, so that its files cannot hide the user's modules."""
    sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
    try:
        return import_module(name)
    finally:
        del sys.path[0]


class Probe:
    """Calls that it lacks go to the framework that was opened."""

    framework: Any = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self.framework, name)

    def open_package(self) -> str:
        self.framework = _sibling("probe_package").Package(_sibling("probe_api"))
        return "tensorflow"

    def open_library(self, path: str) -> str:
        self.framework = _sibling("probe_library").open_library(path)
        return self.framework.name

    def find_mxnet(self) -> str | None:
        return _sibling("probe_library").find_mxnet()

    def has_module(self, name: str) -> bool:
        return import_module("importlib.util").find_spec(name) is not None

    def import_module(self, name: str) -> None:
        # Last, because a TensorFlow source tree in the working folder must not hide the installed package.
        if os.getcwd() not in sys.path:
            sys.path.append(os.getcwd())
        import_module(name)

    def load_op_library(self, path: str) -> None:
        """Custom ops register as their library loads; a device plug-in waits to be called."""
        self.framework.load_library(path)
        if any(hasattr(ctypes.CDLL(path), entry) for entry in ("SE_InitPlugin", "TFNPD_InitPlugin", "TF_InitKernel")):
            self.framework.load_plugin(path)

    def run(self, code: str) -> Any:
        """Runs one of kexplore's own load steps, which may leave a `result`."""
        scope: dict[str, Any] = {}
        exec(code, scope)
        return scope.get("result")


def _message(error: BaseException) -> str:
    # TensorFlow wraps a failure to load in an error that quotes a whole traceback.
    while error.__context__ and "Traceback (most recent call last)" in str(error):
        error = error.__context__
    return "".join(traceback.format_exception_only(type(error), error)).strip()


def _listen(calls: TextIO, waiting: queue.Queue[str]) -> None:
    for line in calls:
        waiting.put(line)
    # The parent is gone, even if it was killed while a call hangs here.
    os._exit(0)


def main() -> None:
    here = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [folder for folder in sys.path if os.path.realpath(folder) != here]
    # Frameworks print, and a module may read: neither can touch the parent's pipes.
    calls, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    probe = Probe()
    waiting: queue.Queue[str] = queue.Queue()
    threading.Thread(target=_listen, args=(calls, waiting), daemon=True).start()
    while True:
        name, arguments = json.loads(waiting.get())
        try:
            answer = {"result": getattr(probe, name)(*arguments)}
        except (Exception, SystemExit) as error:
            answer = {"error": _message(error)}
        answers.write("\nkexplore " + json.dumps(answer) + "\n")
        answers.flush()


if __name__ == "__main__":
    main()
