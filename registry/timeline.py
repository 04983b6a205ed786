"""An op across the bundled releases: when it, its attrs and its kernels arrived or left."""

from collections.abc import Collection
from typing import Any, NamedTuple

from . import history
from .build import Build
from .devices import MAIN
from .dtypes import dtype_order
from .lookup import candidates
from .ops import Entry
from .spelling import listing
from .support import facts


class Change(NamedTuple):
    release: str  # the first release that shows it
    gained: bool
    subject: str  # op, attr, allowed (the definition's dtypes), device or kernel
    attr: str = ""
    device: str = ""
    dtypes: tuple[str, ...] = ()

    def __str__(self) -> str:
        dtypes = ", ".join(self.dtypes)
        return {
            "op": "the op",
            "attr": f"attr {self.attr}",
            "allowed": f"{self.attr} allows {dtypes}",
            "device": f"{self.device} kernels",
            "kernel": f"{self.device} {self.attr}={dtypes}",
        }[self.subject]


class Timeline(NamedTuple):
    op: str
    present: dict[str, bool]  # by release, oldest first
    changes: tuple[Change, ...]
    addons: dict[str, tuple[str, ...]]  # add-ons that define the op, with their TensorFlow releases
    kernels_moved: str = ""  # for an op that TensorFlow defined while an add-on held its kernels

    @property
    def summary(self) -> str:
        releases = [release for release, present in self.present.items() if present]
        parts = [f"in TensorFlow {span_text(releases)}"] if releases else []
        parts += [f"in {addon} for TensorFlow {span_text(found)}" for addon, found in self.addons.items()]
        for addon, found in self.addons.items():
            order = list(self.present)
            if releases and order.index(found[0]) < order.index(releases[0]):
                parts.append(f"it moved from {addon} into TensorFlow itself in {releases[0]}")
        return "; ".join(filter(None, [*parts, self.kernels_moved])) or "in no bundled TensorFlow release"

    def to_json(self) -> dict[str, Any]:
        return {
            "summary": self.summary,
            "releases": [release for release, present in self.present.items() if present],
            "addons": self.addons,
            "changes": [{**change._asdict(), "since": release_text(change.release)} for change in self.changes],
        }


def release_text(release: str) -> str:
    """What the oldest snapshot has may be older still."""
    return f"{release} or earlier" if release == history.releases()[0].release else release


def span_text(releases: Collection[str], open_ended: bool = True) -> str:
    """`1.13 or earlier through 2.3 and 2.9`, for any set of bundled releases."""
    runs: list[list[str]] = [[]]
    for build in history.releases():
        if build.release in releases:
            runs[-1].append(build.release)
        elif runs[-1]:
            runs.append([])
    return listing(
        (release_text(run[0]) if open_ended else run[0]) + (f" through {run[-1]}" if run[1:] else "")
        for run in runs
        if run
    )


def _state(entry: Entry, build: Build) -> set[tuple[str, str, str, str]]:
    """Everything true of the op in one release, as (subject, device, attr, dtype)."""
    assert entry.op
    state = {("op", "", "", "")}
    for attr in entry.op.attr_list:
        state.add(("attr", "", attr.name, ""))
        if attr.kind == "type":
            state.update(("allowed", "", attr.name, t) for t in (attr.allowed.elements if attr.allowed else ["any"]))
    # A kernel that takes any dtype gains each one that TensorFlow adds, which is no news about the op.
    named = {(d, c.attr) for d in MAIN for kernel in candidates(entry, build, d) for c in kernel.constraints}
    for device, attr, dtype in facts(entry, build):
        if not attr:
            state.add(("device", device, "", ""))
        elif (device, attr) in named:
            state.add(("kernel", device, attr, dtype))
        else:
            state.add(("kernel", device, attr, "any"))
    return state


def _changes(release: str, gained: bool, moved: set[tuple[str, ...]], other: set[tuple[str, ...]]) -> list[Change]:
    if not gained and ("op", "", "", "") in moved:
        return [Change(release, False, "op")]
    groups: dict[tuple[str, ...], list[str]] = {}
    for subject, device, attr, dtype in moved:
        # A dtype is not lost when the list that named it gives way to "any".
        if gained or not dtype or (subject, device, attr, "any") not in other:
            groups.setdefault((subject, device, attr), []).append(dtype)
    by_dtype = {device for subject, device, _ in groups if subject == "kernel"}
    order = ("op", "attr", "allowed", "device", "kernel")
    return [
        Change(release, gained, subject, attr, device, tuple(sorted(filter(None, dtypes), key=dtype_order)))
        for (subject, device, attr), dtypes in sorted(groups.items(), key=lambda g: (order.index(g[0][0]), g[0]))
        if subject != "device" or device not in by_dtype
    ]


def _kernels_moved(entries: dict[str, Entry]) -> str:
    holder = ""
    for build in history.builds():
        entry, base = entries.get(build.name), entries.get(build.base_name)
        if entry and entry.kernels and build.addon and base and not base.kernels:
            holder = build.addon
        elif entry and entry.kernels and holder and not build.addon:
            return f"its kernels moved from {holder} into TensorFlow itself in {build.release}"
    return ""


def timeline(op: str) -> Timeline:
    entries = history.entries(op)
    changes: list[Change] = []
    before: set[Any] = set()
    last = None
    for build in history.releases():
        entry = entries.get(build.name)
        if entry is not last:
            now: set[Any] = _state(entry, build) if entry else set()
            changes += _changes(build.release, True, now - before, before)
            changes += _changes(build.release, False, before - now, now)
            before, last = now, entry
    addons: dict[str, tuple[str, ...]] = {}
    for build in history.builds():
        if build.addon and build.name in entries and entries[build.name].op:
            addons[build.addon] = (*addons.get(build.addon, ()), build.release)
    present = {build.release: build.name in entries for build in history.releases()}
    return Timeline(op, present, tuple(changes), addons, _kernels_moved(entries))
