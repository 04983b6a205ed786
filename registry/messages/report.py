"""What one message says, before it is compared with any build."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..findings import ERROR, Finding, Fix
from ..ops import Attr
from ..target import Target
from ..values import AttrValue
from .syntax import Cursor, Listed, RawAttrs

NAME_THE_MODEL = "`kexplore check MODEL` lists every node that fails, with its op and attrs"


class Context(NamedTuple):
    """What is known besides the message."""

    target: Target | None  # the build that the user says is theirs
    device: str  # for a message that names none
    clues: frozenset[str]  # from anywhere in the text


class Answer(NamedTuple):
    finding: Finding
    target: Target | None = None  # the build that it was checked against


class Report(NamedTuple):
    answer: "Callable[[Report, Context], Answer]"
    op: str = ""
    device: str = ""
    attrs: RawAttrs = ()
    cause: str = ""  # where the wording settles it
    detail: tuple[str, ...] = ()  # whatever else `answer` needs
    devices: tuple[str, ...] = ()  # the types that the process has
    listed: Listed | None = None
    definition: tuple[Attr, ...] | None = None
    fatal: bool = True
    nodes: tuple[str, ...] = ()
    wording: frozenset[str] = frozenset()  # phrases nearby that only some releases print

    def finding(
        self,
        cause: str,
        message: str,
        notes: Iterable[str] = (),
        fixes: Iterable[str] = (),
        attrs: dict[str, AttrValue] | None = None,
    ) -> Finding:
        return Finding(
            ERROR if self.fatal else "warning",
            cause,
            message,
            self.op or None,
            self.device or None,
            attrs or {},
            self.nodes,
            tuple(filter(None, notes)),
            tuple(fix if isinstance(fix, Fix) else Fix(fix) for fix in fixes if fix),
        )


Reader = Callable[[Cursor], Iterable[Report]]
"""Reads the message that follows some opening words. It yields nothing if they open no message after all."""


def named(*nodes: str) -> tuple[str, ...]:
    """The first of these that is not empty, as a report's nodes."""
    return tuple(filter(None, nodes))[:1]


def cut_short(report: Report, context: Context) -> Answer:
    """For a message that stops before it names its op."""
    message = "cannot tell which op fails: the message stops before it says"
    return Answer(report.finding("other", message, fixes=["paste the whole message", NAME_THE_MODEL]))
