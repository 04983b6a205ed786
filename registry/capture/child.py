"""The child process that holds the framework. Whatever happens to it ends in one clear message."""

import json
import os
import queue
import re
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

from ..errors import KexploreError
from ..files import decode
from ..spelling import shorten

TIMEOUT = 300  # seconds for one step
_PROBE = os.path.join(os.path.dirname(__file__), "probe.py")
_ANSWER = b"kexplore "  # start-up hooks may print before the probe takes over the pipe
# A capture needs no GPU, and must not take its memory from a job that is running.
_SETTINGS = {"CUDA_VISIBLE_DEVICES": "-1", "TF_CPP_MIN_LOG_LEVEL": "2"}


class Child:
    """`with Child(python) as child`, then `child.step(...)` and `child.ask(...)`."""

    def __init__(self, python: str, timeout: int = TIMEOUT, progress: Callable[[str], None] | None = None) -> None:
        self.python, self._timeout, self._progress = python, timeout, progress
        self._step = "starting"
        self._answers: queue.Queue[bytes | None] = queue.Queue()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed on exit)
        try:
            self._process = subprocess.Popen(
                [python, _PROBE],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                env={**os.environ, **_SETTINGS},
                start_new_session=True,
            )
        except OSError as error:
            self._log.close()
            raise KexploreError(f"cannot run {python}: {error.strerror}") from None
        threading.Thread(target=self._listen, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if os.name == "posix":
            # The whole group, since a launcher or a module may have started processes of its own.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        self._log.close()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                if line.startswith(_ANSWER):
                    self._answers.put(line.removeprefix(_ANSWER))
        self._answers.put(None)

    def _send(self, call: bytes) -> None:
        assert self._process.stdin
        # If the child is gone, the missing answer says so.
        with suppress(OSError, ValueError):
            self._process.stdin.write(call)
            self._process.stdin.flush()

    def step(self, doing: str) -> None:
        """Names what the next calls are for, in progress and in errors: `importing tensorflow`."""
        self._step = doing
        if self._progress:
            self._progress(doing)

    def ask(self, name: str, *arguments: Any) -> Any:
        """Calls a method of the probe."""
        call = json.dumps([name, arguments]).encode() + b"\n"
        threading.Thread(target=self._send, args=(call,), daemon=True).start()
        line = self._next_answer()
        answer = json.loads(line)
        if "error" in answer:
            raise KexploreError(f"{self._step} failed: {answer['error']}")
        return answer["result"]

    def _next_answer(self) -> bytes:
        for seconds in range(1, self._timeout + 1):
            try:
                line = self._answers.get(timeout=1)
            except queue.Empty:
                if self._process.poll() is not None:
                    raise self._death() from None
                if self._progress:
                    self._progress(f"{self._step} ({seconds} s)")
                continue
            if line is None or not line.endswith(b"\n"):
                raise self._death()
            return line
        raise KexploreError(
            f"{self.python} gave no answer for {self._timeout} s while {self._step}, and was stopped; "
            f"if it is only slow, raise --timeout{self._last_words()}"
        )

    def _death(self) -> KexploreError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        code = self._process.returncode or 0
        how = f"crashed ({signal.strsignal(-code)})" if code < 0 else f"exited with status {code}"
        hint = "; is it Python 3.7 or later?" if self._step == "starting" else ""
        return KexploreError(f"{self.python} {how} while {self._step}{hint}{self._last_words()}")

    def _last_words(self) -> str:
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 20_000))
        lines = [line for line in decode(self._log.read()).splitlines() if line.strip()]
        # A fatal log line is the cause; the stack trace after it is not.
        fatal = [line for line in lines if re.search(r"^F\d{4} |: F ", line)]
        lines = [shorten(line, 400) for line in fatal[-1:] or lines[-5:]]
        return "\n  ".join(["\nits last output:", *lines]) if lines else ""
