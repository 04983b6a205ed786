"""The main screens as text, and a seeded run of random keys.

After a deliberate change: KEXPLORE_UPDATE_SCREENS=1 pytest tests/app/test_app_screens.py
"""

import os
import random
from pathlib import Path

import pytest
from app_driver import EXAMPLES, LARGE, SMALL, driving, in_event_loop

SCREENS = Path(__file__).with_name("screens")
MODEL = str(EXAMPLES / "gaussian_process")
# Each screen's keys go on from the screen before.
TOUR = {
    "model": [],
    "model-nodes": ["enter"],
    "ops": ["1", "ctrl+p", *"cholesky", "enter"],
    "ops-dtypes": ["enter", "g"],
    "try": [*"2/matmul", "enter"],
    "diagnose": ["3", "x"],
    "compare": [*"5b", *"tensorflow-2.15", "enter", *"/matmul", "enter"],
    "help": ["1", "?"],
}


def without_history(driver):
    """The History pane is blanked, since each release that is bundled changes it."""
    rows = driver.screen.splitlines()
    if driver.app.screen.is_modal:
        x, y, width, height = driver.app.focused.region
        return "".join(row[x : x + width] + "\n" for row in rows[y : y + height])
    for pane in driver.app.view.query("#history, #past"):
        x, y, width, height = pane.content_region
        for number in range(y, y + height):
            rows[number] = rows[number][:x] + " " * width + rows[number][x + width :]
    return "\n".join(rows) + "\n"


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=lambda size: f"{size[0]}x{size[1]}")
@in_event_loop
async def test_the_main_screens(size):
    async with driving(size, models=(MODEL,)) as d:
        for name, keys in TOUR.items():
            if size == LARGE and name in ("model-nodes", "ops-dtypes", "help"):
                continue  # on the large screen, these are already in sight
            await d.press(*keys)
            path = SCREENS / f"{name}-{size[0]}x{size[1]}.txt"
            if os.environ.get("KEXPLORE_UPDATE_SCREENS"):
                path.write_text(without_history(d), encoding="utf-8")
            assert without_history(d) == path.read_text(encoding="utf-8"), f"{path.name}; {__doc__}"


KEYS = [
    *"12345/tdHocyszxnpfbrijklgG?[a,",
    *["enter", "escape", "tab", "down"] * 4,
    *("shift+tab", "up", "left", "right", "pagedown", "ctrl+b", "ctrl+p", "backspace", "f10"),
]


@in_event_loop
async def test_random_keys_clicks_and_sizes_break_nothing(monkeypatch, seed=0, rounds=8):
    chance = random.Random(seed)
    # Confined, so that no key can reach a file.
    async with driving(SMALL, models=(MODEL,), confined=True) as d:
        monkeypatch.setattr(d.app, "deliver_binary", lambda *arguments, **keywords: None)
        for _ in range(rounds):
            if chance.random() < 0.25:
                await d.pilot.resize_terminal(*chance.choice([(10, 4), (40, 12), SMALL, (120, 28)]))
            # The bottom line has Quit.
            await d.pilot.click(offset=(chance.randrange(d.app.size.width), chance.randrange(d.app.size.height - 1)))
            await d.press(*chance.choices(KEYS, k=6))
            if d.app.is_running:
                assert "kexplore failed" not in d.screen + "".join(d.notices)
                assert d.app.focused and d.app.focused.display
