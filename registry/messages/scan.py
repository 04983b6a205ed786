"""Finds every message in a text, and counts the repeats of one as one."""

from collections.abc import Iterator
from typing import NamedTuple

from . import attr_errors, kernel_errors, lite, lookalikes, mxnet, placement, unknown_ops
from .clues import CLUES, WORDINGS
from .report import Reader, Report, cut_short
from .syntax import Cursor
from .undress import BEHIND, REACH, Stretch, squeeze, stretches

MOST_REPORTS = 200
_FAMILIES = (kernel_errors, placement, unknown_ops, attr_errors, lite, mxnet, lookalikes)
_READERS = {squeeze(opening): reader for family in _FAMILIES for opening, reader in family.READERS.items()}


class Scan(NamedTuple):
    reports: list[Report]  # in the order of the text
    clues: frozenset[str]
    overflowed: bool  # there were more than MOST_REPORTS


def _read(stretch: Stretch, opening: str, reader: Reader) -> Iterator[tuple[int, Report]]:
    text, seen = stretch.text, set()
    start = text.find(opening, stretch.start)
    while 0 <= start < stretch.end:
        body = start + len(opening)
        following = text.find(opening, body)
        # Ending at the next use of the same words keeps the work linear, however many there are.
        after = text[body : body + REACH if following < 0 else min(following, body + REACH)]
        before = text[max(0, start - BEHIND) : start]
        if (key := hash((before[-300:], after))) not in seen:
            seen.add(key)
            for report in reader(Cursor(stretch, before, after)):
                near = before + opening + after[:BEHIND]
                yield start, report._replace(wording=frozenset(phrase for phrase in WORDINGS if phrase in near))
        start = following


def _covers(whole: Report, part: Report) -> bool:
    """Whether `part` is the same message again, cut short."""
    if part.answer is cut_short:
        return True
    if part.answer is not whole.answer or part.fatal > whole.fatal or not set(part.attrs) <= set(whole.attrs):
        return False
    if part.nodes and not set(part.nodes) <= set(whole.nodes):
        return False
    if part.listed and part.listed != whole.listed:
        kernels = whole.listed.kernels if whole.listed else ()
        if part.listed.closed or not set(part.listed.kernels[:-1]) <= set(kernels):
            return False
    fields = ("op", "device", "cause", "detail", "devices", "definition")
    return all(not getattr(part, name) or getattr(part, name) == getattr(whole, name) for name in fields)


def _fullest(reports: list[Report]) -> list[Report]:
    kept = list(reports)
    for part in reversed(reports):
        if any(whole is not part and _covers(whole, part) for whole in kept):
            kept.remove(part)
    return kept


def scan(text: str) -> Scan:
    nodes: dict[Report, dict[str, None]] = {}
    wording: dict[Report, frozenset[str]] = {}
    clues, overflowed = set(), False
    for stretch in stretches(text):
        clues.update(clue for phrase, clue in CLUES.items() if phrase in stretch.text)
        found = [item for opening, reader in _READERS.items() for item in _read(stretch, opening, reader)]
        for _, report in sorted(found, key=lambda item: item[0]):
            key = report._replace(nodes=(), wording=frozenset())
            if key not in nodes and len(nodes) == MOST_REPORTS:
                overflowed = True
                continue
            nodes.setdefault(key, {}).update(dict.fromkeys(report.nodes))
            wording[key] = wording.get(key, frozenset()) | report.wording
    reports = [key._replace(nodes=tuple(names), wording=wording[key]) for key, names in nodes.items()]
    return Scan(_fullest(reports), frozenset(clues), overflowed)
