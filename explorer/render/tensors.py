"""Tensors, trials, traces and timings as lines."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ...kernels import GraphSample
from ...kernels.literals import literal_text
from ...kernels.summary import statistics
from ...kernels.tensors import is_inexact, type_text
from ...kernels.trial import Trial
from ...kernels.wrappers import Step, Total
from ...registry import AttrValue
from ...registry.spelling import shorten
from ..text import Line, heading, line, table

if TYPE_CHECKING:
    from ...kernels.against import Comparison

_IN_FULL = 200  # elements; a larger tensor shows its corners
_WITH_STATISTICS = 24
_MOST_ROWS = 18
_MOST_LINES = 60
_BRIEF = 8


def values_text(array: Any, width: int = 100, most: int = _IN_FULL) -> str:
    """The elements as NumPy prints them, with true, false and strings as `try` reads them."""
    if not isinstance(array, np.ndarray):
        return repr(array)
    if not array.size:
        return "[]"
    if array.dtype.kind == "V":
        array = array.astype(np.float32 if is_inexact(array) else np.int8)
    cut = ""
    # NumPy shortens only long axes, so many short ones would print in full.
    while np.prod(np.minimum(array.shape, 4)) > 2 * most and array.ndim > 1:
        array, cut = array[0], "\n..."
    words: Any = {"bool": lambda flag: " true" if flag else "false", "object": lambda item: shorten(literal_text(item))}
    most = most if array.ndim < 2 or array.size <= _MOST_ROWS * array.shape[-1] else 0
    edges = 3 if array.ndim < 3 else 2
    with np.errstate(all="ignore"):
        text = np.array2string(array, width, 6, separator=", ", threshold=most, edgeitems=edges, formatter=words)
    return text.replace("\n\n", "\n").strip() + cut


def statistics_text(array: Any) -> str:
    found = statistics(array) if isinstance(array, np.ndarray) else {}
    return "  ".join(f"{name} {value:{'.6g' if isinstance(value, float) else ','}}" for name, value in found.items())


def tensor_lines(name: str, tensor: Any, indent: str = "  ", width: int = 100) -> list[Line]:
    """A name, its dtype and shape, and its values: beside them if short, else below."""
    if isinstance(tensor, list):
        parts = [tensor_lines(f"{name}[{place}]", item, indent, width) for place, item in enumerate(tensor)]
        return [spans for part in parts for spans in part] or [line(indent, (name, "name"), ("  no tensors", "dim"))]
    title = line(indent, (name, "name"), "  ", (type_text(tensor), "dim"))
    rows = [row for row in values_text(tensor, width - len(indent) - 2).split("\n") if row]
    if len(rows) == 1 and len(indent + name + type_text(tensor) + rows[0]) + 4 <= width:
        return [title + line("  ", rows[0])]
    if getattr(tensor, "size", 0) > _WITH_STATISTICS and (figures := statistics_text(tensor)):
        title += line("  ", (figures, "dim"))
    rows = rows if len(rows) <= _MOST_LINES else [*rows[:_MOST_LINES], "..."]
    return [title, *(line(indent, "  ", row) for row in rows)]


def tensors_lines(tensors: Mapping[str, Any], width: int = 100) -> list[Line]:
    return [spans for name, tensor in tensors.items() for spans in tensor_lines(name, tensor, width=width)]


def _attrs_line(attrs: Mapping[str, AttrValue], indent: str, chosen: Any = ()) -> Line:
    """Those that someone chose stand out from the defaults."""
    words = [(f"{name}={shorten(str(value), 60)}  ", "" if name in chosen else "dim") for name, value in attrs.items()]
    return line(indent, *words[:-1], *((text.rstrip(), style) for text, style in words[-1:]))


def call_lines(trial: Trial) -> list[Line]:
    """What was run: the op, its inputs and its attrs."""
    lines = [line((trial.op.name, "bold"), "  ", trial.op.summary)]
    if not any(field.edited for field in trial.fields):
        lines.append(line((f"sample: {trial.sample.title}", "dim")))
    if isinstance(trial.sample, GraphSample):
        graph = trial.sample.graph()
        rows = [[(node.name, "name"), f"= {node.op}({', '.join(node.input)})"] for node in graph.node]
        lines += heading("Graph") + table([], rows, "  ")
    if trial.inputs:
        lines += heading("Inputs") + tensors_lines(trial.inputs)
    if trial.attrs:
        lines += [*heading("Attrs"), _attrs_line(trial.attrs, "  ", trial.given_attrs)]
    return lines


def outcome_lines(title: str, outputs: Mapping[str, Any], error: object = "") -> list[Line]:
    if error:
        return [*heading(title), line("  ", ("refused: ", "error"), str(error))]
    return heading(title) + (tensors_lines(outputs) or [line(("  none", "dim"))])


def comparison_lines(trial: Trial, comparison: "Comparison") -> list[Line]:
    label = ("error", "error") if comparison.agrees is False else ("ok", "ok")
    return [
        *outcome_lines("kexplore", trial.outputs, trial.error),
        *outcome_lines(f"TensorFlow {comparison.version}", comparison.outputs, comparison.error),
        [],
        line(label, (f": {comparison.message}", "bold")),
    ]


def _brief(tensor: Any) -> str:
    if isinstance(tensor, list):
        return f"[{', '.join([*map(_brief, tensor[:_BRIEF]), *['...'][: len(tensor) > _BRIEF]])}]"
    if not isinstance(tensor, np.ndarray):
        return repr(tensor)
    shown = " ".join(values_text(tensor).split()) if tensor.size <= _BRIEF else statistics_text(tensor)
    return f"{type_text(tensor)} {shown}".rstrip()


def step_lines(step: Step) -> list[Line]:
    kernel = f"  {step.device} kernel {step.kernel.class_name}" if step.kernel else ""
    lines = [
        line(("trace: ", "note"), (step.node + " = " if step.node else "", "name"), (step.op, "bold"), (kernel, "dim"))
    ]
    lines += [line(("  in    ", "dim"), f"{name}: {_brief(value)}") for name, value in step.inputs.items()]
    if step.attrs:
        lines.append(line(("  attrs ", "dim")) + _attrs_line(step.attrs, "", step.attrs))
    return lines + [line(("  out   ", "dim"), f"{name}: {_brief(value)}") for name, value in step.outputs.items()]


def timing_lines(totals: Mapping[str, Total]) -> list[Line]:
    whole = sum(total.seconds for total in totals.values()) or 1
    rows = [
        [(op, "name"), f"{total.calls:,}", f"{total.seconds * 1e3:,.3f}", f"{total.seconds / whole:.0%}"]
        for op, total in sorted(totals.items(), key=lambda pair: -pair[1].seconds)
    ]
    return heading("Timing") + table(["op", "calls", "ms", "share"], rows, "  ", right=(1, 2, 3))
