"""Remedies that change the node and keep the build."""

import re
from collections.abc import Iterator

from ..build import version_key
from ..devices import CPU, GPU, XLA_CPU, XLA_GPU, is_jit
from ..dtypes import COMPLEX, FLOATS, QUANTIZED
from ..findings import Fix
from ..lookup import LABEL, candidates, failed_constraints, label_of, legal_values
from ..ops import Op
from ..spelling import listing, nearest
from ..validation import Fault
from ..values import AttrValue, element_text
from ..verdict import Verdict
from .casts import is_exact, substitutes

Change = dict[str, AttrValue]


def exact_spelling(verdict: Verdict, fault: Fault) -> Iterator[Fix]:
    name = verdict.target.resolve(verdict.op)
    if name in verdict.target.ops:
        yield Fix(f"the op is spelt `{name}`", "spelling", op=name)


def spelling(verdict: Verdict, fault: Fault) -> Iterator[Fix]:
    """Only for a typed name that nothing has: a graph's op names are not mistyped."""
    from .. import history

    known = verdict.target.framework.has_history and history.entries(verdict.op)
    if verdict.stored or known or any(exact_spelling(verdict, fault)):
        return
    if names := nearest(verdict.op, verdict.target.spellings()):
        yield Fix(f"did you mean {listing((f'`{name}`' for name in names), 'or')}?", "spelling", op=names[0])


def attr_spelling(verdict: Verdict, fault: Fault) -> Iterator[Fix]:
    op = verdict.definition
    if op and not verdict.stored and (names := nearest(fault.attr, op.attrs)):
        yield Fix(f"did you mean {listing((f'`{name}`' for name in names), 'or')}?", "spelling")


def replacement(verdict: Verdict, fault: Fault) -> Iterator[Fix]:
    """The op that the deprecation names, where it is usable."""
    for name in dict.fromkeys(re.findall(r"\b[A-Z]\w+", fault.note)):
        op = verdict.target.ops.get(name)
        if op is None or op.deprecation or name in verdict.target.test_ops:
            continue
        attrs = {attr: value for attr, value in verdict.given.items() if attr in op.attrs}
        if verdict.target.diagnose(name, verdict.device, attrs).ok:
            yield Fix(f"use `{name}`{f' ({op.api[0]})' if op.api else ''} instead", "rename", op=name)


def set_attr(verdict: Verdict, fault: Fault) -> Iterator[Fix]:
    if op := verdict.definition:
        attr = op.attrs[fault.attr]
        choices = f", one of {attr.allowed}" if attr.allowed and not attr.is_list else ""
        yield Fix(f"set `{attr.name}` on the node: {attr.type}{choices}", "attr")


def label(verdict: Verdict, fault: Fault) -> Iterator[Fix]:
    entry = verdict.target.entry(verdict.op)
    rest = {name: value for name, value in verdict.given.items() if name != LABEL}
    if label_of(verdict.given) and verdict.retry(attrs=rest).ok:
        yield Fix(f"remove the `{LABEL}` label from the node", "attr", attrs=rest)
        return
    for name in sorted({kernel.label for kernel in entry.kernels if kernel.label} if entry else ()):
        attrs = {**rest, LABEL: AttrValue("string", name.encode())}
        if verdict.retry(attrs=attrs).ok:
            yield Fix(f'set {LABEL}="{name}" on the node', "attr", attrs=attrs)


def _alternatives(op: Op, name: str, value: AttrValue, accepted: tuple[object, ...] | None) -> list[AttrValue]:
    """Other values for one attr, nearest first, among `accepted` if that is given."""
    attr = op.attrs[name]
    if value.type != attr.type:
        return []
    if accepted is None and attr.allowed:
        accepted = attr.allowed.elements
    if attr.kind == "type":
        wrong = [dtype for dtype in value.elements if accepted is None or dtype not in accepted] or value.elements
        options = [t for t in substitutes(wrong[0]) if accepted is None or t in accepted] if wrong else []
        if attr.is_list:
            return [value._replace(value=tuple(t if old in wrong else old for old in value.value)) for t in options]
    elif attr.is_list:
        return []
    else:
        folded = str(value.value).lower()
        options = [item for item in accepted or () if item != value.value]
        options = [item for item in options if str(item).lower() == folded] or options
    return [value._replace(value=option) for option in options]


def _changes(verdict: Verdict, op: Op) -> Iterator[Change]:
    """Changes to one attr, then those that a whole kernel asks for."""
    attrs = {**op.defaults, **verdict.given}
    entry = verdict.target.entry(op.name)
    kernels = candidates(entry, verdict.target.build, verdict.device, label_of(attrs)) if entry else []
    misses = [failed_constraints(kernel, attrs) for kernel in kernels]
    forbidden = [fault.attr for fault in verdict.faults if fault.cause == "attr_not_allowed"]
    suspects: dict[str, tuple[object, ...] | None] = dict.fromkeys(forbidden)
    for failed in misses if not forbidden else ():
        if len(failed) == 1:
            suspects[failed[0].attr] = (*(suspects.get(failed[0].attr) or ()), *legal_values(op, failed[0]))
    for name, accepted in suspects.items():
        if name in op.attrs:
            yield from ({name: value} for value in _alternatives(op, name, attrs[name], accepted))
    wholes = []
    for failed in misses:
        wanted = dict.fromkeys(forbidden) | {c.attr: legal_values(op, c) for c in failed}
        options = {n: _alternatives(op, n, attrs[n], ok) if n in op.attrs else [] for n, ok in wanted.items()}
        if len(options) > 1 and all(options.values()):
            wholes.append({name: found[0] for name, found in options.items()})
    yield from sorted(wholes, key=lambda change: (len(change), sum(distance(attrs[n], v) for n, v in change.items())))


def distance(old: AttrValue, new: AttrValue) -> int:
    """How far one value is from another, for ranking."""
    order = substitutes(old.value) if old.type == "type" else []
    return min((order.index(item) for item in new.elements if item in order), default=20)


def _change_text(op: Op, name: str, old: AttrValue, new: AttrValue) -> str:
    inputs = [f"`{arg.name}`" for arg in op.inputs if name in (arg.type_attr, arg.type_list_attr)]
    if new.kind != "type" or not inputs:
        return f"set {name}={new}"
    if old.value in QUANTIZED:
        return f"dequantize {listing(inputs)} to {new}"
    exact = all(before == after or is_exact(before, after) for before, after in zip(old.elements, new.elements))
    return f"cast {listing(inputs)} to {new}{'' if exact else ' (if the values fit)'}"


def values(verdict: Verdict, fault: Fault) -> Iterator[Fix]:
    """The nearest dtype, or other attr value, with which the node runs."""
    op = verdict.definition
    if op is None:
        return
    best: Change = {}
    others: list[str] = []
    for change in _changes(verdict, op):
        if best and (change.keys() != best.keys() or len(best) > 1 or len(others) == 3):
            break
        if verdict.retry(attrs={**verdict.given, **change}).ok:
            others += [str(value) for value in change.values()] if best else []
            best = best or change
    if not best:
        return
    attrs = {**op.defaults, **verdict.given}
    text = " and ".join(_change_text(op, name, attrs[name], value) for name, value in best.items())
    cast_in = {arg.type_attr for arg in op.inputs} & {arg.type_attr for arg in op.outputs} & best.keys()
    # Casting back to an integer would cut off a root or overflow a sum.
    text += ", then cast the result back" if any(attrs[name].value in (*FLOATS, *COMPLEX) for name in cast_in) else ""
    text += f"; {listing(others)} also work{'s' if len(others) == 1 else ''}" if others else ""
    kind = "dtype" if any(value.kind == "type" for value in best.values()) else "attr"
    yield Fix(text, kind, attrs={**verdict.given, **best})


def devices(verdict: Verdict, fault: Fault) -> Iterator[Fix]:
    """Another device, or XLA, or no XLA."""
    build, here = verdict.target.build, verdict.device
    usable = [device for device in (CPU, GPU, XLA_CPU, XLA_GPU) if device in build.devices and device != here]
    usable = [device for device in usable if build.cuda or device in (CPU, XLA_CPU)]
    working = [device for device in usable if (found := verdict.retry(device=device)).ok and found.kernel]
    version = version_key(build.version)
    switch = "jit_compile" if version >= (2, 5) or not version else "experimental_compile" if version >= (2, 1) else ""
    if is_jit(here):
        if plain := [device for device in working if not is_jit(device)]:
            how = f" with {switch}=False" if switch else ""
            how += ' (Keras 3 defaults to "auto")' if switch == "jit_compile" else ""
            text = f"turn XLA off{how}: {listing(plain)} can run it"
            yield Fix(text, "device", device=plain[0])
        return
    if CPU in working:
        text = 'run it on the CPU: wrap it in tf.device("/CPU:0"), or turn on soft placement (allow_soft_placement)'
        yield Fix(text, "device", device=CPU)
    if GPU in working:
        yield Fix("run it on a GPU, which has this kernel", "device", device=GPU)
    compiler = XLA_GPU if here == GPU else XLA_CPU
    if compiler in working:
        how = f"tf.function({switch}=True)" if switch else "tf.xla.experimental.compile"
        yield Fix(f"compile it with XLA, which has this kernel: {how}", "xla", device=compiler)


def header_lines(verdict: Verdict, fault: Fault) -> Iterator[Fix]:
    selection = verdict.target.selection
    kernel = verdict.retry(target=verdict.target.untrimmed).kernel
    if selection is None:
        return
    lines = [] if selection.keeps_op(verdict.op) else [f'the op "{verdict.op}"']
    if kernel and not selection.keeps_class(kernel):
        lines.append(f"the class {element_text('string', kernel.class_name.encode())}")
    yield Fix(
        f"add {listing(lines)} to {selection.name} and rebuild; `kexplore header MODEL` writes it whole", "header"
    )
