"""Keys in the order in which they were typed.

Textual sends each key to the focus at once, but runs bindings later. Typed quickly, or over a slow link, `/mat` would
send its letters to the list before `/` had moved the focus, and the `t` would switch the target.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress

from textual.app import App
from textual.events import Event, Key
from textual.message_pump import MessagePump

from .jobs import busy_jobs


async def _caught_up(node: MessagePump) -> None:
    done = asyncio.Event()
    posted = node.call_later(done.set)
    # A dialog that is closing never gets to the end of its messages.
    while posted and node.is_running and not done.is_set():
        with suppress(TimeoutError):
            async with asyncio.timeout(0.02):
                await done.wait()


async def _results_shown() -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(5):
            while any(job.before_enter for job in busy_jobs()):
                await asyncio.sleep(0.01)


class Keyboard:
    def __init__(self, app: App, deliver: Callable[[Event], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self._waiting: deque[Event] = deque()
        self._task: asyncio.Task[None] | None = None

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def put(self, event: Event) -> None:
        self._waiting.append(event)
        if len(self._waiting) == 1:
            self._task = asyncio.create_task(self._feed())

    async def _feed(self) -> None:
        app = self._app
        while self._waiting and app.is_running:
            event = self._waiting[0]
            if isinstance(event, Key) and event.key == "enter":
                await _results_shown()
            app.call_later(self._deliver, event)
            await _caught_up(app)
            # Follow the key up from the focus, and again from wherever the focus goes.
            focus = None
            while app.screen_stack and focus is not (focus := app.focused or app.screen):
                for node in focus.ancestors_with_self:
                    if node is app or app.screen in node.ancestors_with_self:
                        await _caught_up(node)
            self._waiting.popleft()
