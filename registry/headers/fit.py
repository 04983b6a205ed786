"""How a header compares with what a model needs, and with the class names of each release."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from .. import history
from ..selection import SYSTEM_OPS, Selection, class_key
from ..spelling import plural
from ..target import Target
from ..timeline import span_text
from .pairs import DEFAULT_OPS, Pair, parse_pairs
from .writer import literal


class HeaderFit(NamedTuple):
    name: str
    target: str
    missing_ops: tuple[str, ...]
    missing_classes: tuple[str, ...]
    unused_ops: tuple[str, ...]
    unused_classes: tuple[str, ...]  # that the target knows
    unknown_classes: tuple[str, ...]
    better_releases: tuple[str, ...]  # those that know the most of its classes, if that is more than the target does

    @property
    def better_release(self) -> str | None:
        return self.better_releases[-1] if self.better_releases else None

    @property
    def notes(self) -> list[str]:
        if not self.unknown_classes:
            return []
        note = f"{self.name} has {plural(len(self.unknown_classes), 'class name')} that {self.target} does not know"
        if self.better_releases:
            span = span_text(list(self.better_releases), open_ended=False)
            note += f"; its names fit TensorFlow {span} better (try -t {self.better_release})"
        return [note]

    @property
    def sections(self) -> list[tuple[str, list[str]]]:
        """Titled lists. Missing names are written as the lines to paste."""
        sections = [
            (f"ops to add to {self.name}", [f"{literal(op)}," for op in self.missing_ops]),
            (f"classes to add to {self.name}", [f"{literal(name)}," for name in self.missing_classes]),
            ("ops in the header that no node uses", list(self.unused_ops)),
            ("classes in the header that no node uses", list(self.unused_classes)),
            (f"classes in the header that {self.target} does not know", list(self.unknown_classes)),
        ]
        return [section for section in sections if section[1]]

    def to_json(self) -> dict[str, Any]:
        fields = {name: list(value) if isinstance(value, tuple) else value for name, value in self._asdict().items()}
        return {**fields, "better_release": self.better_release}


def _known_classes(selection: Selection, target: Target) -> dict[str, str]:
    """The target's own spelling of each class in the header that it knows."""
    wanted, found = selection.classes or frozenset(), {}
    # A header's classes nearly always belong to its ops, which saves reading all the others.
    for op in (*(selection.ops or ()), *target.names):
        if len(found) == len(wanted):
            break
        found |= {key: k.class_name for k in target.kernels(op) if (key := class_key(k.class_name)) in wanted}
    return found


def _better_releases(ops: Iterable[str], classes: frozenset[str], known: Collection[str]) -> tuple[str, ...]:
    fitting: dict[str, set[str]] = {build.name: set() for build in history.releases()}
    for op in ops:
        matches: dict[object, frozenset[str]] = {}
        for name, entry in history.entries(op).items():
            if name in fitting:
                if entry not in matches:
                    matches[entry] = classes.intersection(class_key(kernel.class_name) for kernel in entry.kernels)
                fitting[name] |= matches[entry]
    best = max(map(len, fitting.values()))
    return tuple(build.release for build in history.releases() if len(fitting[build.name]) == best > len(known))


def fit(
    selection: Selection,
    target: Target,
    used: Collection[Pair] = (),
    missing_ops: Iterable[str] = (),
    missing_classes: Iterable[str] = (),
) -> HeaderFit:
    """`target` is the whole build, and `used` is what the model's nodes use in it."""
    used = [*used, *parse_pairs(DEFAULT_OPS)]
    known = _known_classes(selection, target)
    unknown = (selection.classes or frozenset()) - known.keys()
    unused = known.keys() - {class_key(class_name) for _, class_name in used}
    ops = selection.ops or {op for op, _ in used}
    return HeaderFit(
        selection.name,
        target.name,
        tuple(sorted(missing_ops)),
        tuple(sorted(missing_classes)),
        tuple(sorted((selection.ops or frozenset()) - {op for op, _ in used} - SYSTEM_OPS)),
        tuple(sorted(known[key] for key in unused)),
        tuple(sorted(key.replace(",", ", ") for key in unknown)),
        _better_releases(ops, selection.classes, known) if selection.classes and unknown else (),
    )
