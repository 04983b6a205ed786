"""Remedies that keep the node and change the build: another release, the CUDA wheel, an add-on."""

import re
from collections.abc import Iterator
from contextlib import suppress

from .. import history
from ..build import Build, version_key
from ..devices import CPU, GPU
from ..errors import KexploreError
from ..findings import Fix
from ..ops import Op
from ..parse import to_value
from ..timeline import span_text
from ..validation import Fault
from ..values import AttrValue
from ..verdict import Verdict


def _has_history(verdict: Verdict) -> bool:
    return verdict.target.build.framework == "tensorflow"


def _works(verdict: Verdict, build: Build, op: str = "", device: str = "") -> bool:
    """Whether `build` runs the node. Ignoring an attr that the user asked about does not count."""
    name = op or verdict.op
    if name not in history.view(build.name).ops:
        return False
    if verdict.definition is None and not verdict.stored:
        # With no definition at hand, the types of typed values were only guessed.
        there = verdict.retry(
            target=history.view(build.name), op=name, device=device, attrs=_retyped(verdict, build, name)
        )
    else:
        there = verdict.retry(target=history.view(build.name), op=name, device=device)
    return there.ok and not any(fault.cause == "unknown_attr" and not verdict.stored for fault in there.faults)


def _retyped(verdict: Verdict, build: Build, op: str) -> dict[str, AttrValue]:
    definition = history.view(build.name).ops[op]
    attrs = dict(verdict.given)
    for name, value in attrs.items():
        if name in definition.attrs and value.type != definition.attrs[name].type:
            with suppress(KexploreError):
                attrs[name] = to_value(name, str(value), definition.attrs[name])
    return attrs


def _place(verdict: Verdict) -> int:
    """How many bundled releases are no newer than the target."""
    own = version_key(verdict.target.build.version)[:2]
    return sum(version_key(build.version)[:2] <= own for build in history.releases())


def releases(verdict: Verdict, fault: Fault) -> Iterator[Fix]:
    """The nearest newer release in which the node works, and the nearest older one if that is closer."""
    if not _has_history(verdict):
        return
    own, bundled, place = verdict.target.build, history.releases(), _place(verdict)
    working = [n for n, build in enumerate(bundled) if _works(verdict, build)]
    if fault.cause == "unknown_attr":
        working = [n for n in working if fault.attr in history.view(bundled[n].name).ops[verdict.op].attrs]
    span = span_text([bundled[n].release for n in working], open_ended=False)
    newer = next((n for n in working if n >= place), None)
    older = next((n for n in reversed(working) if n < place), None)
    if older is not None and bundled[older].release == own.release:
        # The same release has it, so this build is the odd one out. For a CPU wheel, `cuda_wheel` says so.
        if not own.name.startswith("tensorflow-cpu"):
            text = f"the standard Linux build of TensorFlow {own.release} runs it ({bundled[older].source})"
            yield Fix(text, "release", target=bundled[older].name)
        return
    if newer is not None:
        text = f"upgrade to TensorFlow {bundled[newer].release}; it works in {span}"
        yield Fix(text, "release", target=bundled[newer].name)
    if older is not None and (newer is None or place - 1 - older < newer - place + 1):
        text = f"go back to TensorFlow {bundled[older].release}; it works in {span}"
        yield Fix(text, "release", target=bundled[older].name)


def cuda_wheel(verdict: Verdict, fault: Fault) -> Iterator[Fix]:
    own = verdict.target.build
    build = next((build for build in history.releases() if build.release == own.release), None)
    if not _has_history(verdict) or own.cuda or build is None:
        return
    for device in dict.fromkeys([verdict.device, GPU if verdict.device == CPU else verdict.device]):
        if _works(verdict, build, device=device):
            where = " and run it on a GPU" if GPU in device else ""
            yield Fix(
                f"install the CUDA wheel, {build.source},{where or ' which has it'}",
                "release",
                target=build.name,
                device=device,
            )
            return


def _load_step(build: Build, op: Op | None) -> str:
    loader = op.loader if op else ""
    # tf.contrib's public modules load when first touched; the rest must be imported.
    action = (
        f"access `{loader}`" if loader.startswith("tf.") else f"run `{f'import {loader}' if loader else build.load}`"
    )
    install = f"pip install {build.requirement}, then " if build.requirement else ""
    return f"{install}{action} before loading the model"


def _addon_fixes(verdict: Verdict, op: str, lead: str = "") -> Iterator[Fix]:
    own, entries = verdict.target.build, history.entries(op)
    having = [build for build in history.builds() if build.addon and build.name in entries]
    for addon in dict.fromkeys(build.addon for build in having):
        mine = [build for build in having if build.addon == addon]
        # An add-on's op may run on one device only; loading it is still the step to take.
        working = [b for b in mine if _works(verdict, b, op)] or [b for b in mine if _works(verdict, b, op, GPU)]
        if not working:
            continue
        order = [build.release for build in history.releases()]
        build = min(reversed(working), key=lambda build: abs(order.index(build.release) - _place(verdict) + 1))
        step = _load_step(build, entries[build.name].op)
        device = verdict.device if _works(verdict, build, op) else GPU
        step += "" if device == verdict.device else " (it runs only on a GPU)"
        if build.release == own.release:
            text = f"{lead}{addon} provides `{op}`: {step}"
        else:
            span = span_text([build.release for build in working], open_ended=False)
            text = (
                f"{lead}{addon} provides `{op}` for TensorFlow {span}, and no release of it does for {own.release}: "
                f"use TensorFlow {build.release} and {step}"
            )
        yield Fix(text, "rename" if lead else "addon", target=build.name, op=op, device=device)


def addons(verdict: Verdict, fault: Fault) -> Iterator[Fix]:
    if _has_history(verdict):
        yield from _addon_fixes(verdict, verdict.op)


def _stem(name: str) -> str:
    return re.sub(r"^(\w+>|Io(?=[A-Z]))", "", name)


def _interface(op: Op) -> tuple[object, ...]:
    required = sorted(attr.name for attr in op.attr_list if attr.default is None)
    return [arg.type_text for arg in op.inputs], [arg.type_text for arg in op.outputs], required


def renames(verdict: Verdict, fault: Fault) -> Iterator[Fix]:
    """An op with the same interface whose name differs by a package prefix: GatherTree and Addons>GatherTree."""
    if not _has_history(verdict):
        return
    old = [_interface(entry.op) for entry in history.entries(verdict.op).values() if entry.op]
    stem = _stem(verdict.op)
    for name in history.op_names():
        if name == verdict.op or not name.endswith(stem) or _stem(name) != stem:
            continue
        if old and not any(entry.op and _interface(entry.op) in old for entry in history.entries(name).values()):
            continue
        lead = f"rename the op to `{name}` in the graph"
        if name in verdict.target.ops:
            if verdict.retry(op=name).ok:
                yield Fix(f"{lead}; {verdict.target.name} has it under that name", "rename", op=name)
        else:
            yield from _addon_fixes(verdict, name, f"{lead}; ")


def providers(verdict: Verdict, fault: Fault) -> Iterator[Fix]:
    """Whatever has an unknown op. An add-on for another release is offered only when nothing else is."""
    fixes = [fix for source in (addons, releases, renames) for fix in source(verdict, fault)]

    def handy(fix: Fix) -> bool:
        build = history.view(fix.change["target"]).build if "target" in fix.change else verdict.target.build
        return not build.addon or build.release == verdict.target.build.release

    yield from filter(handy, fixes) if any(map(handy, fixes)) else sorted(fixes, key=lambda fix: fix.kind != "rename")


def strip_default(verdict: Verdict, fault: Fault) -> Iterator[Fix]:
    """Dropping an attr is safe only while it holds the default of the releases that know it."""
    if not _has_history(verdict):
        return
    ops = [entry.op for entry in history.entries(verdict.op).values() if entry.op and fault.attr in entry.op.attrs]
    default = ops[-1].attrs[fault.attr].default if ops else None
    rest = {name: value for name, value in verdict.given.items() if name != fault.attr}
    if default is not None and str(default) == str(verdict.given.get(fault.attr)):
        text = f"`{fault.attr}` holds its default, so remove it, or export again with strip_default_attrs=True"
        yield Fix(text, "attr", attrs=rest)
