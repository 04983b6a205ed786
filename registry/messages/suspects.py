"""Which builds could have printed a message."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

from .. import history
from ..build import version_key
from ..catalog import default_target
from ..findings import Finding
from ..ops import Attr, Entry, Kernel, Op
from ..spelling import listing
from ..target import Target
from ..timeline import span_text
from ..values import AttrValue
from .clues import WORDINGS
from .report import Context, Report
from .syntax import read_attrs


def own_build(context: Context) -> Target | None:
    """The user's target, if it is one that prints TensorFlow's messages."""
    return context.target if context.target and context.target.build.framework == "tensorflow" else None


class Suspects:
    """Builds, oldest first and the user's own last, to be narrowed down by each thing that a message shows."""

    def __init__(self, targets: Iterable[Target], own: Target | None) -> None:
        self.targets, self.own = list(targets), own

    @classmethod
    def of(cls, report: Report, context: Context, has_op: bool = True) -> Self:
        """Those with the report's op if the user's build is known to have it."""
        entries = history.entries(report.op) if has_op else {}
        builds = [build for build in history.builds() if not build.addon]
        if entries:
            defining = [build for build in history.builds() if build.name in entries and entries[build.name].op]
            builds = [build for build in defining if not build.addon or build.base_name not in entries]
        builds.sort(key=lambda build: (version_key(build.version), build.cuda))
        own = own_build(context)
        mine = [own] if own and (not entries or report.op in own.ops) else []
        return cls([*(history.view(build.name) for build in builds), *mine], own)

    def __bool__(self) -> bool:
        return bool(self.targets)

    def __iter__(self) -> Iterator[Target]:
        return iter(self.targets)

    def where(self, test: Callable[[Target], object]) -> "Suspects":
        return Suspects(filter(test, self.targets), self.own)

    def prefer(self, test: Callable[[Target], object]) -> "Suspects":
        """For weak evidence, which may not rule out every build."""
        return self.where(test) or self

    def worded(self, report: Report) -> "Suspects":
        """A log may hold the words of several builds, so these never rule out the one that the user names."""
        found = self
        for phrase in filter(report.wording.__contains__, WORDINGS):
            first, last = map(version_key, WORDINGS[phrase])
            fitting = [target for target in found if first <= version_key(target.build.version)[:2] <= last]
            if fitting:
                found = found.where(lambda target, fitting=fitting: target in fitting or target is self.own)
        return found

    @property
    def best(self) -> Target:
        """The user's build, else the one installed here, else the newest."""
        if self.targets[-1] is self.own:
            return self.targets[-1]
        default = default_target()
        return next((target for target in self.targets if target.name == default), self.targets[-1])

    @property
    def releases(self) -> str:
        """`TensorFlow 2.4 to 2.9`."""
        bundled = [target.build for target in self.targets if target is not self.own]
        if not bundled:
            return self.best.name
        addons = dict.fromkeys(build.addon for build in bundled)
        loaded = "" if "" in addons else f" with {listing(addons, 'or')}"
        return f"TensorFlow {span_text({build.release for build in bundled})}{loaded}"

    @property
    def mismatch(self) -> str:
        """A note if the user named a build that is not among these."""
        if self.own is None or self.own in self.targets:
            return ""
        return f"{self.own.name} would not print this message, so it comes from another build"


def known_start(text: str) -> str:
    """The op that `text` starts with, where the next line's first word may be stuck to its end."""
    return next((text[:end] for end in range(len(text), 2, -1) if text[:end] in history.op_names()), text)


def declared_attrs(op: str, context: Context) -> dict[str, Attr]:
    """Every attr that the op has in any build, for reading values."""
    own = own_build(context)
    definitions = [own and own.untrimmed.ops.get(op), *(entry.op for entry in reversed(history.entries(op).values()))]
    declared: dict[str, Attr] = {}
    for definition in filter(None, definitions):
        declared |= {name: attr for name, attr in definition.attrs.items() if name not in declared}
    return declared


def typed_attrs(report: Report, context: Context) -> dict[str, AttrValue]:
    printed = {attr.name: attr for attr in report.definition or ()}
    return read_attrs(report.attrs, declared_attrs(report.op, context) | printed)


def header_finding(report: Report, context: Context, device: str) -> Finding | None:
    """The finding if the header that the user gave is what leaves the node out."""
    own = own_build(context)
    if own is None or own.selection is None:
        return None
    verdict = own.diagnose(report.op, device, typed_attrs(report, context))
    return verdict.findings[0] if verdict.cause == "not_in_header" else None


class Reported(Target):
    """A build in which one op is as a message shows it, so that lookup and fixes answer for the user's binary."""

    def __init__(self, base: Target, op: Op, kernels: Iterable[Kernel], **facts: Any) -> None:
        super().__init__(base.build._replace(**facts), base.aliases, base.test_ops)
        self._base, self._op, self._entry = base, op.name, Entry(op, tuple(kernels))

    def _names(self) -> Iterable[str]:
        return {self._op, *self._base.names}

    def _read(self, name: str) -> Entry | None:
        return self._entry if name == self._op else self._base.entry(name)
