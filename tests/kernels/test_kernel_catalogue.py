"""What must hold for every kernel."""

import runpy
import subprocess
import sys
from functools import partial
from itertools import product
from pathlib import Path

import pytest
from kernel_cases import generators
from kernel_oracle import in_tensorflow

from kexplore import kernels, registry
from kexplore.kernels.against import compare
from kexplore.kernels.definition import definitions
from kexplore.kernels.trial import samples_of, try_op
from kexplore.registry.capture.probe import Probe

OPS = sorted(definitions())
TESTED_IN_GRAPHS = {"graph_values", "control_flow", "tensor_arrays", "tensor_lists"}
PROBED = (
    "float16",
    "bfloat16",
    "float32",
    "float64",
    "complex64",
    "int8",
    "uint16",
    "int32",
    "int64",
    "bool",
    "string",
)
# Each side may pick another sign for a vector of these decompositions.
NOT_UNIQUE = {"Qr", "Svd", "SelfAdjointEigV2"}


def trials(op):
    return [try_op(op, sample=number) for number in range(len(samples_of(op)))]


def test_the_listed_ops_have_kernels(shared):
    assert set((shared / "kernel-ops.txt").read_text().split()) <= set(OPS)


def test_every_kernel_has_a_summary_and_samples_that_run():
    for op in OPS:
        assert definitions()[op].summary and definitions()[op].samples, op
        for trial in trials(op):
            assert trial.error is None, op
            assert trial.source.startswith("def "), op


def test_a_sample_reads_back_from_its_own_text():
    for op in OPS:
        for number, trial in enumerate(trials(op)):
            # A trailing space marks a field as edited without changing what it says.
            texts = {
                f.name: f.text + " " * (f.kind == "attr" and f.type != "string" and bool(f.text)) for f in trial.fields
            }
            again = try_op(op, texts, sample=number)
            assert (again.error, again.attrs) == (None, trial.attrs), op


def test_every_kernel_has_differential_cases():
    covered = {generator.op for generator in generators()}
    assert [op for op in OPS if op not in covered and definitions()[op].family not in TESTED_IN_GRAPHS] == []


def test_dtypes_are_those_of_tensorflows_cpu_kernels(newest):
    ours = registry.load("numpy")
    assert ours is kernels.numpy_target()
    differing = set()
    for op in OPS:
        names = [attr.name for attr in ours.ops[op].attr_list if attr.type == "type"]
        pairs = [{name: dtype} for name, dtype in product(names, PROBED)]
        pairs += [dict.fromkeys(names, dtype) for dtype in PROBED]
        for attrs in pairs:
            if ours.diagnose(op, attrs=attrs).ok != newest.diagnose(op, attrs=attrs).ok:
                differing.add((op, *set(attrs.values())))
    # TensorFlow registers kernels for these that only raise an error.
    assert differing == {("_FusedConv2D", "float16"), ("_FusedConv2D", "int8")}


def test_dtypes_that_numpy_cannot_hold_have_no_kernel():
    assert kernels.numpy_target().diagnose("Reshape", attrs={"T": "qint8"}).cause == "constraint_mismatch"
    assert kernels.numpy_target().diagnose("Relu", "GPU").cause == "no_kernel_for_device"


def test_the_page_of_supported_kernels_is_up_to_date():
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "supported_kernels.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "run scripts/supported_kernels.py"


def test_trying_an_op_loads_nothing_heavy():
    code = "from kexplore.kernels.trial import try_op; import sys; try_op('MatMul'); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"scipy", "ml_dtypes", "google.protobuf", "textual", "rich", "tensorflow"}


def run_code(code):
    return Probe().run(code)


@pytest.mark.tensorflow
def test_every_sample_agrees_with_tensorflow():
    results = [(trial, compare(trial, "", partial(in_tensorflow, run_code))) for op in OPS for trial in trials(op)]
    wrong = [
        (trial.op.name, found.message, found.error)
        for trial, found in results
        if found.agrees is False and (found.error or trial.op.name not in NOT_UNIQUE)
    ]
    assert not wrong, "\n".join(map(str, wrong))
