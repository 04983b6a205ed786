"""Models that are stored as text."""

import re
from collections.abc import Iterator

from google.protobuf import text_format
from google.protobuf.message import Message

from ..errors import KexploreError
from ..files import decode
from ..limits import NESTING, TEXT_MODEL_BYTES, size_text
from ..spelling import shorten
from .model import Progress

_STEP = 10_000  # lines between progress reports
_LONG = 50_000
_QUOTED = re.compile(r"""#.*|"(?:[^"\\]++|\\.)*+"?|'(?:[^'\\]++|\\.)*+'?""")
_PIECE = re.compile(r"(?:[^\\]++|\\.?[^\\]*+){1,2000}+")  # ends just before an escape


def model_text(path: str, data: bytes) -> str:
    if len(data) > TEXT_MODEL_BYTES:
        raise KexploreError(f"{path} is past the limit of {size_text(TEXT_MODEL_BYTES)} for a model in text format")
    return decode(data)


def _in_pieces(match: re.Match[str]) -> str:
    """A long string as neighbouring short ones, since the parser takes 100 times a string's size in memory."""
    text, quote = match[0], match[0][0]
    return text if len(text) < _LONG or quote == "#" else f"{quote} {quote}".join(_PIECE.findall(text))


def text_to_binary(path: str, data: bytes, message: Message, progress: Progress) -> bytes:
    """Protobuf's text format, read as `message`. Fields that it lacks are skipped."""
    lines = model_text(path, data).replace("\r\n", "\n").replace("\r", "\n").split("\n")

    def prepared() -> Iterator[str]:
        for number, line in enumerate(lines):
            if number % _STEP == 0 or len(line) >= _LONG:
                progress(f"reading line {number:,} of {len(lines):,}")
            yield line if len(line) < _LONG else _QUOTED.sub(_in_pieces, line)

    try:
        text_format.MergeLines(prepared(), message, allow_unknown_extension=True, allow_unknown_field=True)
        return message.SerializeToString()
    except RecursionError:
        raise KexploreError(f"{path} nests messages deeper than the limit of {NESTING}") from None
    except (text_format.Error, ValueError) as error:
        # The parser quotes the whole line, which can be the whole file.
        reason = re.sub(r"(?s)^(\d+):(\d+) : (?:'.*': )?", r"line \1, column \2: ", str(error))
        raise KexploreError(f"{path} is not a valid text {message.DESCRIPTOR.name}: {shorten(reason, 200)}") from None
