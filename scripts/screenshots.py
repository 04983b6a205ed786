"""Makes screenshots/*.png from the real app. Needs rsvg-convert, pngquant and the Fira Code font."""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests" / "app"))

from app_driver import SMALL, driving  # noqa: E402

WIDE = (160, 40)
# A name, the terminal's size, the launch, and the keys to press. The app settles after each list of keys.
SHOTS = [
    ("ops", WIDE, {}, [["ctrl+p", *"matmul", "enter"], ["enter", *["down"] * 6, "right"]]),
    (
        "try",
        WIDE,
        {},
        [["ctrl+p", *"resizebic", "enter", "r"], ["enter", *"float32[1,4,7,1]", "down", *"[32,60]", "enter"]],
    ),
    ("diagnose", (130, 22), {"target": None}, [["3", "x"]]),
    ("model", WIDE, {"models": ("examples/gaussian_process",)}, []),
    ("compare", (140, 32), {}, [[*"5b", *"tensorflow-2.4", "enter"], [*"/conv", "enter", "down"]]),
    ("palette", (110, 28), {}, [["ctrl+p"]]),
    ("small", SMALL, {}, [["ctrl+p", *"cholesky", "enter"], ["enter", "g"]]),
]


def to_png(svg: str, path: Path) -> None:
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL).replace("<svg ", '<svg xml:space="preserve" ', 1)
    # rsvg-convert ignores textLength, so the font is sized to fill a cell exactly.
    svg = svg.replace("font-size: 20px;", "font-size: 19.825px;")
    png = subprocess.run(["rsvg-convert"], input=svg.encode(), capture_output=True, check=True).stdout
    subprocess.run(["pngquant", "--nofs", "--force", "--output", path, "-"], input=png, check=True)


async def main(wanted: list[str]) -> None:
    for name, size, launch, steps in SHOTS:
        if name in wanted or not wanted:
            async with driving(size, **launch) as driver:
                for keys in steps:
                    await driver.press(*keys)
                to_png(driver.app.export_screenshot(), path := ROOT / "screenshots" / f"{name}.png")
            print(f"{path.relative_to(ROOT)}  {path.stat().st_size // 1024} KiB")


if __name__ == "__main__":
    os.chdir(ROOT)
    for variable in ("NO_COLOR", "TEXTUAL_THEME"):
        os.environ.pop(variable, None)
    with tempfile.TemporaryDirectory() as os.environ["KEXPLORE_HOME"]:
        asyncio.run(main(sys.argv[1:]))
