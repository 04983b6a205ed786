"""A model among the bundled releases: which made it, the oldest that runs it, and the add-ons that it needs."""

from collections.abc import Iterable, Sequence

from .. import history
from ..build import Build
from ..spelling import listing
from ..target import Target
from .cases import Case
from .model import MXNET, Model
from .report import Addon, Floor
from .rules import blocks, refuses_version, rule


def made_by(model: Model) -> str:
    if model.version and model.version != "unknown":
        return f"{'MXNet' if model.kind == MXNET else 'TensorFlow'} {model.version}"
    if not model.producer or model.producer < 0:
        return ""
    releases, build = history.releases(), history.release_of_producer(model.producer)
    if build is None:
        which = f"a TensorFlow newer than {releases[-1].release}"
    elif build.graph_def_version == model.producer:
        which = f"TensorFlow {listing(history.releases_with_producer(model.producer), 'or')}"
    elif build is releases[0]:
        which = f"a TensorFlow older than {build.release}"
    else:
        which = f"a TensorFlow between {releases[releases.index(build) - 1].release} and {build.release}"
    return f"{which}, going by its GraphDef version {model.producer}"


def _providers(op: str) -> list[Build]:
    entries = history.entries(op)
    return [build for build in history.builds() if build.addon and build.name in entries and entries[build.name].op]


def _runs(model: Model, case: Case, release: Build) -> bool:
    """With whichever add-on of that release provides the op."""
    names = [release.name]
    if case.op not in history.view(release.name).ops:
        names += [build.name for build in _providers(case.op) if build.release == release.release]
    return any(not any(blocks(case, f) for f in rule(model, history.view(name), case).faults) for name in names)


def find_floor(model: Model, cases: Sequence[Case]) -> Floor:
    cases = [case for case in cases if case.role == "op" and case.loaded]
    releases = history.releases()
    for number, release in enumerate(releases):
        if refuses_version(model, history.view(release.name)):
            continue
        failing = next((index for index, case in enumerate(cases) if not _runs(model, case, release)), None)
        if failing is None:
            blockers = {case.op for case in cases if not _runs(model, case, releases[number - 1])} if number else ()
            return Floor(release.release, tuple(sorted(blockers)), number == 0)
        # What rules out one release usually rules out the next, so it is asked first.
        cases.insert(0, cases.pop(failing))
    hopeless = {case.op for case in cases if not any(_runs(model, case, release) for release in reversed(releases))}
    return Floor(None, tuple(sorted(hopeless)))


def find_addons(ops: Iterable[str], target: Target) -> tuple[Addon, ...]:
    """Each add-on in the release that goes with `target`, or else in its newest."""
    found: dict[Build, list[str]] = {}
    for op in sorted(ops):
        if op in target.ops and not target.build.addon:
            continue
        providers = _providers(op)
        fitting = [build for build in providers if build.release == target.build.release]
        in_core = any(build.name in history.entries(op) for build in history.releases())
        for build in fitting[:1] or ([] if in_core else providers[-1:]):
            found.setdefault(build, []).append(op)
    loaded = target.untrimmed.name.split("+")
    return tuple(
        Addon(build.addon, tuple(names), build.release, build.requirement, build.load, build.addon in loaded)
        for build, names in found.items()
    )
