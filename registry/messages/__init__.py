"""Findings from a pasted error or log."""

from dataclasses import dataclass, replace
from typing import Any

from ..catalog import load
from ..errors import KexploreError
from ..files import StrPath
from ..findings import ERROR, Finding, Fix
from ..limits import LOG_BYTES, size_text
from ..target import Target
from .report import NAME_THE_MODEL, Answer, Context
from .scan import MOST_REPORTS, scan

__all__ = ["Explanation", "explain"]

_NOTHING_KNOWN = Finding(
    ERROR,
    "other",
    "cannot tell: the text holds no message about a missing op or kernel that kexplore knows",
    notes=("this is not an all-clear",),
    fixes=(
        Fix("paste the whole error, with the op's name and any lists of registered devices and kernels"),
        Fix(NAME_THE_MODEL),
        Fix("if you know the op, `kexplore why OP T=DTYPE` looks up its kernel"),
    ),
)
_TOO_MANY = Finding(
    ERROR,
    "other",
    f"the text holds more than {MOST_REPORTS} different messages, and the later ones are not explained",
    fixes=(Fix("explain the rest of the log on its own"),),
)


@dataclass(frozen=True)
class Explanation:
    target: Target  # the one asked for, if of the message's framework; else the bundled build that fits best
    findings: tuple[Finding, ...]  # errors first, and never empty

    def to_json(self) -> dict[str, Any]:
        return {"target": self.target.name, "findings": [finding.to_json() for finding in self.findings]}


def _merged(answers: list[Answer]) -> list[Finding]:
    """One finding for all nodes that differ only in attrs that play no part."""
    merged: dict[object, Finding] = {}
    for finding, _ in answers:
        key = (finding.severity, finding.cause, finding.op, finding.device, finding.message, finding.fixes)
        first = merged.setdefault(key, finding)
        merged[key] = replace(first, nodes=tuple(dict.fromkeys(first.nodes + finding.nodes)))
    return list(merged.values())


def explain(text: str, target: Target | StrPath | None = None, device: str | None = None) -> Explanation:
    """What the messages in `text` mean, and what fixes them.

    `target` is the build that printed them, and `device` the one that the node was to run on. Both only fill in
    what a message leaves open: its own lists come first.
    """
    if len(text) > LOG_BYTES:
        raise KexploreError(f"the text is longer than the limit of {size_text(LOG_BYTES)}")
    if not text or text.isspace():
        raise KexploreError("there is no text to explain; paste an error message or give a log file")
    own = target if target is None or isinstance(target, Target) else load(target)
    reports, clues, overflowed = scan(text)
    context = Context(own, "" if device is None else (own or load()).device(device), clues)
    answers = sorted((report.answer(report, context) for report in reports), key=lambda a: a.finding.severity != ERROR)
    findings = [*_merged(answers), *([_TOO_MANY] if overflowed else [])] or [_NOTHING_KNOWN]
    fitting = next((answer.target for answer in answers if answer.target), None)
    if own is None or (fitting and fitting.build.framework != own.build.framework):
        own = load(fitting and fitting.name)
    return Explanation(own, tuple(findings))
