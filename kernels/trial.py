"""Trying an op on its sample, with some values changed. The `try` command and the app both show a `Trial`."""

import inspect
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..registry import AttrValue, KexploreError, Op, Target, Verdict
from ..registry.devices import CPU
from ..registry.spelling import listing, plural, unknown
from .definition import GraphSample, Sample, definitions
from .fields import Field, read_fields
from .operation import Operation
from .plan import NoKernel, find_op, imitate
from .summary import tensor_json

# tf.raw_ops and the public functions call each of these `axis`.
_AXES = ("reduction_indices", "dimension", "dim", "concat_dim", "split_dim", "squeeze_dims")
_MOST_STEPS = 10_000
_BLANK = Sample("no sample")


@dataclass
class Trial:
    op: Op
    sample: Sample
    fields: list[Field]
    attrs: Mapping[str, AttrValue] = field(default_factory=dict)  # all of them, once the call is valid
    outputs: Mapping[str, Any] = field(default_factory=dict)
    error: KexploreError | None = None  # why there are no outputs
    verdict: Verdict | None = None  # the target's, for the same call
    seconds: float = 0.0

    @property
    def inputs(self) -> dict[str, Any]:
        return {f.name: f.value for f in self.fields if f.kind != "attr" and f.value is not None}

    @property
    def given_attrs(self) -> dict[str, Any]:
        return {f.name: f.value for f in self.fields if f.kind == "attr" and f.value is not None}

    @property
    def source(self) -> str:
        """The kernel's Python, without its registration."""
        try:
            text = inspect.getsource(definitions()[self.op.name].function)
        except OSError:
            return ""
        return text[text.find("\ndef ") + 1 :]

    def to_json(self) -> dict[str, Any]:
        attrs = self.attrs or {name: value for name, value in self.given_attrs.items() if isinstance(value, AttrValue)}
        return {
            "op": self.op.name,
            "summary": self.op.summary,
            "sample": self.sample.title,
            "inputs": {name: tensor_json(value) for name, value in self.inputs.items()},
            "attrs": {name: value.to_json() for name, value in attrs.items()},
            "outputs": [{"name": name, **tensor_json(value)} for name, value in self.outputs.items()],
            "error": self.error and str(self.error),
            "target": self.verdict and self.verdict.target.name,
            "kernel": self.verdict and self.verdict.to_json()["kernel"],
            "findings": [finding.to_json() for finding in self.verdict.findings] if self.verdict else [],
        }


def samples_of(op: str) -> tuple[Sample, ...]:
    """A user's kernel may have none, and then gets a blank one."""
    return definitions()[find_op(op).name].samples or (_BLANK,)


def _names(op: Op) -> list[str]:
    return [*(arg.name for arg in op.inputs), *op.attrs]


def _by_field(op: Op, sample: Sample, texts: Mapping[str, str]) -> dict[str, str]:
    """The texts under the names of their fields."""
    is_graph = isinstance(sample, GraphSample)
    names = list(sample.values) if is_graph else _names(op)
    found = {}
    for typed, text in texts.items():
        alike = [name for name in names if name == typed] or [name for name in names if name.lower() == typed.lower()]
        alike = alike or [name for name in names if typed == "axis" and name in _AXES]
        if len(alike) != 1:
            hint = f"`{op.name}` {'runs in a sample graph that ' * is_graph}takes {listing(names) or 'nothing'}"
            raise unknown("feed" if is_graph else "input or attr", typed, names, hint)
        if alike[0] in found:
            raise KexploreError(f"`{alike[0]}` is given twice")
        found[alike[0]] = text
    return found


def _execute(trial: Trial, operation: Operation) -> Mapping[str, Any]:
    if isinstance(trial.sample, GraphSample):
        from .graph import run_graph
        from .graph.errors import StepLimit

        graph, fetches = trial.sample.graph(), trial.sample.fetches
        try:
            return run_graph(graph, trial.inputs, fetches, operation, max_steps=_MOST_STEPS)
        except StepLimit:
            raise KexploreError(
                f"with these values the sample's loop is still going after {_MOST_STEPS:,} steps"
            ) from None
    operation.reset(trial.op.name)
    for arg, value in zip(trial.op.inputs, trial.inputs.values()):
        (operation.add_input_list if arg.is_list else operation.add_input)(value)
    for name, value in trial.given_attrs.items():
        operation.set_attr(name, value)
    trial.attrs = operation.attrs
    return dict(zip(operation.output_names, operation.execute()))


def try_op(
    op: str,
    texts: Mapping[str, str] = {},
    *,
    sample: int = 0,
    target: Target | None = None,
    device: str = CPU,
    operation: Operation | None = None,
    files: bool = True,
) -> Trial:
    """Runs a sample with `texts` in place of its values. Only an unknown op, sample or name raises.

    `target` gives its verdict on the call, and does not stop it; an `operation` made with a target does.
    """
    definition, samples = find_op(op), samples_of(op)
    if not 0 <= sample < len(samples):
        raise KexploreError(f"`{op}` has {plural(len(samples), 'sample')}")
    chosen = samples[sample]
    if isinstance(chosen, GraphSample) and texts.keys() & set(_names(definition)) - chosen.values.keys():
        chosen = _BLANK  # the op's own inputs or attrs are given, so it runs alone
    trial = Trial(definition, chosen, read_fields(definition, chosen, _by_field(definition, chosen, texts), files))
    if bad := [
        f"{f.kind} `{f.name}`: {f.error}".replace(f"attr `{f.name}`: attr", "attr") for f in trial.fields if f.error
    ]:
        trial.error = KexploreError("\n".join(bad))
        return trial
    try:
        if target and isinstance(chosen, GraphSample):
            trial.verdict = target.diagnose(op, device)
        elif target:
            place = (target, target.device(device), None)
            trial.verdict = imitate(op, list(trial.inputs.values()), trial.given_attrs, place)
        start = time.perf_counter()
        trial.outputs = _execute(trial, operation or Operation())
        trial.seconds = time.perf_counter() - start
    except KexploreError as error:
        trial.error = error
        if isinstance(error, NoKernel) and error.verdict.target is target:
            trial.verdict = error.verdict
    return trial
