"""The default theme, the remembered choice, and what the names of styles mean under a theme."""

from contextlib import suppress
from pathlib import Path

from rich.style import Style
from textual.color import Color
from textual.theme import Theme

from ...registry import KexploreError
from ...registry.catalog import captures_folder
from ...registry.files import decode, write_bytes

DEFAULT = Theme(
    name="kexplore",
    primary="#ff9e4a",
    secondary="#62aeff",
    accent="#c79bff",
    success="#4fd68a",
    warning="#f0c64f",
    error="#ff5d6c",
    foreground="#dde2ee",
    background="#11141b",
    surface="#181c26",
    panel="#242a39",
)


def remembered() -> str:
    with suppress(OSError):
        return decode(Path(captures_folder(), "theme").read_bytes()).strip()
    return ""


def remember(name: str) -> None:
    with suppress(OSError, KexploreError):
        Path(captures_folder()).mkdir(parents=True, exist_ok=True)
        write_bytes(Path(captures_folder(), "theme"), name.encode())


class Palette(dict[str, Style]):
    """Styles by the names that lines use. Any other name is a Rich style, such as `#000000 on #fde725`."""

    def __init__(self, variables: dict[str, str]) -> None:
        def colour(name: str) -> Color:
            return Color.parse(variables[name])

        def text(name: str, bold: bool | None = None) -> Style:
            return Style(color=colour(f"text-{name}").rich_color, bold=bold)

        back, fore = colour("background"), colour("foreground")
        # A terminal's own colours cannot be blended.
        own = back.ansi is not None

        def wash(name: str, share: float, otherwise: Style) -> Style:
            return otherwise if own else Style(bgcolor=back.blend(colour(name), share).rich_color)

        def faded(share: float) -> Style:
            return Style(dim=True) if own else Style(color=back.blend(fore, share).rich_color)

        solid = Style(color=back.rich_color, bgcolor=colour("primary").rich_color, bold=True)
        super().__init__(
            {
                "": Style(),
                "bold": Style(bold=True),
                "dim": faded(0.62),
                "faint": faded(0.3),
                "error": text("error", True),
                "warning": text("warning", True),
                "ok": text("success", True),
                "help": text("accent", True),
                "note": text("secondary", True),
                "name": text("secondary"),
                "key": text("primary", True),
                "keyword": text("accent"),
                "string": text("success"),
                "number": text("warning"),
                "active": Style(reverse=True, bold=True) if own else solid,
                "chip": wash("foreground", 0.2, Style()) + Style(bold=True),
                "cursor": wash("primary", 0.25, Style()) + Style(bold=True),
                "resting": wash("foreground", 0.1, Style()),
            }
        )

    def __missing__(self, name: str) -> Style:
        return Style.parse(name)
