"""Runs the real app without a terminal. The tests and the screenshots drive it through this."""

import asyncio
import functools
import shlex
from contextlib import asynccontextmanager
from pathlib import Path

from textual import events
from textual.keys import _character_to_key

from kexplore.explorer.app.jobs import busy_jobs
from kexplore.explorer.app.session import Launch, Session
from kexplore.explorer.app.shell import Explorer

SMALL, MEDIUM, LARGE = (80, 24), (140, 36), (200, 50)
EXAMPLES = Path(__file__).parents[2] / "examples"


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    def send(self, key):
        """A key, by its character or its Textual name."""
        event = events.Key(_character_to_key(key), key) if len(key) == 1 else events.Key(key, None)
        event.set_sender(self.app)
        self.app.keyboard.put(event)

    async def drain(self):
        """Until every message so far is handled and the screen is painted."""
        for _ in range(2):
            await asyncio.sleep(0)
            await self.pilot._wait_for_screen()
            self.app.screen._on_timer_update()

    async def settle(self):
        """Until background work is done too."""
        async with asyncio.timeout(120):
            await self.drain()
            while self.busy:
                while self.busy:
                    await asyncio.sleep(0.005)
                await self.drain()

    @property
    def busy(self):
        return bool(busy_jobs()) or self.app.keyboard.busy

    async def until(self, text):
        async with asyncio.timeout(120):
            while text not in self.screen:
                await asyncio.sleep(0.01)

    async def press(self, *keys):
        """Typed in a burst, with one repaint at the end."""
        with self.app.batch_update():
            for key in keys:
                self.send(key)
            while self.app.keyboard.busy:
                await asyncio.sleep(0.002)
        await self.settle()

    async def type(self, text):
        await self.press(*text)

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    async def click(self, text, times=1):
        """On the first place where the screen shows `text`."""
        y, row = next((y, row) for y, row in enumerate(self.screen.splitlines()) if text in row)
        await self.pilot.click(offset=(row.index(text), y), times=times)
        await self.settle()

    @property
    def screen(self):
        return "".join(strip.text.rstrip() + "\n" for strip in self.app.screen._compositor.render_strips())

    @property
    def notices(self):
        return [notice.message for notice in self.app._notifications]


@asynccontextmanager
async def driving(size=MEDIUM, target="tensorflow-2.22", notifications=False, **launch):
    app = Explorer(Session.start(Launch(target, **launch)))
    async with app.run_test(size=size, notifications=notifications) as pilot:
        driver = Driver(app, pilot)
        await driver.settle()
        yield driver


def run_copied(cli, app):
    program, *words = shlex.split(app.clipboard)
    assert program == "kexplore"
    return cli(*words)


def in_event_loop(test):
    """Lets pytest run an `async def` test."""

    @functools.wraps(test)
    def run(*arguments, **keywords):
        asyncio.run(test(*arguments, **keywords))

    return run
