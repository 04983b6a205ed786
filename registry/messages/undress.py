"""Pasted text without what logs, terminals and editors put around it.

A wrap may fall inside a word or replace a space, and nothing tells which. So all whitespace goes, and every pattern
in this package is matched against text that has none.
"""

import re
from collections.abc import Iterator
from functools import cached_property

_CHUNK = 1 << 20
REACH = 1 << 17  # how far a message may run past its opening words; the longest kernel lists take half of this
BEHIND = 3000  # how much of the traceback before a message is read

_TYPOGRAPHY = {"‘": "'", "’": "'", "“": '"', "”": '"', "…": "...", "\u00a0": " "}
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'", "&#x27;": "'", "&#34;": '"', "&nbsp;": " "}
_SQUEEZED = bytes(range(33)) + b"`\x7f"

# The escape character itself is often lost in a paste.
_COLOUR = r"\x1b\[[\d;?]{0,30}[A-Za-z]|\^?\[\[?\d[\d;]{0,30}m"
# In `sep="\t"` the escape is the attr's own.
_ESCAPE = (
    r"""\\(?<!\\\\) (?! (?:(?<=="\\) | (?<==\\"\\)) \\*+[nrt]\\*+" )"""
    r"""\\*+ ([nrt"'/_<>\[\]] | u[\da-fA-F]{4} | x1b | 033(?=\[))"""
)
_ESCAPED = {"n": "\n", "r": "\n", "t": " ", "x1b": "\x1b", "033": "\x1b"}

_LOGCAT_TAG = r"[VDIWEFA]/[\w.$-]{1,60}\ *(?:\(\ *\d+\))?:\ "
# Only a wrapped line needs its prefix removed. Where a message has a line break of its own, patterns skip any text.
_PREFIX = rf"""\n(?:\ *+(?:
    (?:\d{{4}}-)?\d\d-\d\d[\ T]\d\d:\d\d:\d\d[.,]\d++(?:Z|[+-]\d\d:?\d\d)?\ ++
        (?: \d++\ ++\d++\ [VDIWEFA]\ [^:\n]{{0,60}}:                        # logcat -v threadtime
          | \d++-\d++/\S++                                                  # Android Studio to 2021
          | \d++-\d++\ ++\S++\ ++\S++\ ++[VDIWEFA]\                         # Android Studio since
          | std(?:err|out)\ [FP]\                                           # Kubernetes
          | [\w-]++\[\d++:\w++\] )?                                         # Xcode
  | {_LOGCAT_TAG} | [VDIWEFA]\(\ *\d++(?::\ *\d++)?\)\                      # logcat -v brief, tag, process, thread
  | [A-Z][a-z]{{2}}\ [\ \d]\d\ \d\d:\d\d:\d\d\ \S++\ [\w.-]++(?:\[\d++\])?: # syslog
  | [\w.-]{{0,80}}+\ *+\|(?=\s) | \[pod/\S++ | \#\d++\ \d++\.\d++\          # Compose, kubectl, BuildKit
  | \[(?:rank\d++\]|\d++,\d++\]<std\w++>): | \([\w.]++\ pid=[^)\n]{{1,60}}\) # launchers
  | >++(?=\ |\n\ *>) | E\ {{3}} | \#\  | //\                                # quoting, pytest, comments
)){{1,4}}+"""
_DOCKER_JSON = r'","stream":"std(?:err|out)","time":"[^"\n]{0,40}"\}(?:\s*\{"log":")?'


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code[1:], 16)) if code[0] == "u" else _ESCAPED.get(code, code)


def _decoded(text: str) -> str:
    if '"stream":' in text:
        text = re.sub(_DOCKER_JSON, "", text)
    if "\\" in text:
        text = re.sub(_ESCAPE, _unescape, text, flags=re.VERBOSE)
    if "&" in text:
        for entity, character in _ENTITIES.items():
            text = text.replace(entity, character)
    if not text.isascii():
        for fancy, plain in _TYPOGRAPHY.items():
            text = text.replace(fancy, plain)
        text = text.encode("ascii", "ignore").decode()
    if "\x1b" in text or "[0m" in text:
        text = re.sub(_COLOUR, "", text)
    return text


def _joined(text: str) -> str:
    """The text on one line, with its spaces."""
    text = _decoded(text.replace("\0", "").replace("\r", "\n"))
    text = re.sub(_PREFIX, "", f"\n{text}\n", flags=re.VERBOSE)
    # Joining the lines mends the escapes that a wrap had split.
    return _decoded(text.replace("\n", ""))


def squeeze(text: str) -> str:
    return text.encode().translate(None, _SQUEEZED).decode()


class Stretch:
    """A part of the text. Messages that open in `text[start:end]` are whole in `text`."""

    def __init__(self, text: str, start: int, end: int, spaced: str) -> None:
        self.text, self.start, self.end = text, start, end
        self._spaced = spaced

    @cached_property
    def spaced_strings(self) -> dict[str, str]:
        """Each `name="a b"` as it was, by its squeezed form."""
        found = re.findall(r'\b\w{1,60}+="(?=[^"]{0,200} )[^"]{1,200}+"', self._spaced)
        return {squeeze(attr): attr for attr in found}


def stretches(text: str) -> Iterator[Stretch]:
    """The text a megabyte at a time, so that a long log is never copied whole."""
    kept, start, earlier, position = "", 0, "", 0
    while position < len(text):
        cut = text.find("\n", position + _CHUNK, position + 2 * _CHUNK)
        cut = position + 2 * _CHUNK if cut < 0 else cut
        spaced = _joined(text[position:cut])
        kept += squeeze(spaced)
        end = len(kept) if cut >= len(text) else max(start, len(kept) - REACH)
        yield Stretch(kept, start, end, earlier + spaced)
        start = min(end, BEHIND)
        kept, earlier, position = kept[end - start :], spaced[-2 * REACH :], cut
