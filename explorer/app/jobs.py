"""Work that waits for a pause in typing, or runs off the UI thread."""

import asyncio
import inspect
import threading
from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakSet

from textual.message_pump import MessagePump

from ...registry import KexploreError

T = TypeVar("T")
PAUSE = 0.06  # longer than the gap between the repeats of a held key
_ALL: "WeakSet[Job]" = WeakSet()


def busy_jobs() -> list["Job"]:
    return [job for job in _ALL if job.busy and job.owner.is_running]


def error_text(error: Exception) -> str:
    if isinstance(error, KexploreError):
        return str(error)
    return "out of memory" if isinstance(error, MemoryError) else f"kexplore failed: {type(error).__name__}: {error}"


class Job:
    """One thing at a time: each request replaces the last, whose result is dropped."""

    def __init__(self, owner: MessagePump, before_enter: bool = False) -> None:
        self.owner = owner
        self.before_enter = before_enter  # Enter acts on its result, and so waits for it
        self._current: object | None = None
        _ALL.add(self)

    @property
    def busy(self) -> bool:
        return self._current is not None

    def cancel(self) -> None:
        self._current = None

    async def _finish(self, ticket: object, callback: Callable[..., Any], *arguments: Any) -> None:
        if ticket is self._current:
            if inspect.isawaitable(result := callback(*arguments)):
                await result
            if ticket is self._current:
                self._current = None

    def after_pause(self, callback: Callable[[], Any], delay: float = PAUSE) -> None:
        ticket = self._current = object()
        asyncio.get_running_loop().call_later(
            delay, lambda: ticket is self._current and self.owner.call_later(self._finish, ticket, callback)
        )

    def run(
        self, work: Callable[[], T], done: Callable[[T], Any], failed: Callable[[str], Any], delay: float = 0
    ) -> None:
        """Calls `work` in a thread, then `done` or `failed` on the UI thread."""
        if delay:
            return self.after_pause(lambda: self.run(work, done, failed), delay)
        ticket = self._current = object()

        def attempt() -> None:
            try:
                outcome = (done, work())
            except Exception as error:
                outcome = (failed, error_text(error))
            if ticket is self._current:
                self.owner.call_later(self._finish, ticket, *outcome)

        # Textual's own workers are joined at exit, so a slow kernel would hold up quitting.
        threading.Thread(target=attempt, daemon=True).start()
