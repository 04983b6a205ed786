"""Large inputs take other paths through the kernels: quicker formulas, pieces and threads."""

import importlib
import os
import pkgutil
import runpy
from pathlib import Path

import numpy as np
import pytest
from kernel_cases import Case, disagreements, generators
from kernel_oracle import answers
from kernel_records import recorded

from kexplore.kernels import ops

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
SHRUNK = {"SMALL": 2, "CACHED": 5, "SHARE": 3, "LIGHT": 1, "PATCHES": 7, "_AT_ONCE": 3, "_LONG_ROW": 5, "_FEW": 0}
SHRUNK |= {"_LONG_LINE": 0, "_ONE_CORE": 50, "_SHORT_ROW": 2, "_FOLDS": 2}
FAMILIES = sorted({generator.family for generator in generators()})


@pytest.fixture
def all_inputs_are_large(monkeypatch):
    modules = [importlib.import_module(f"{ops.__name__}.{found.name}") for found in pkgutil.iter_modules(ops.__path__)]
    for name, size in SHRUNK.items():
        users = [module for module in modules if hasattr(module, name)]
        assert users, f"no kernel has a threshold named {name}"
        for module in users:
            monkeypatch.setattr(module, name, size)


def laid_out(value, order):
    if isinstance(value, list | tuple):
        return type(value)(laid_out(item, order) for item in value)
    return value.copy(order) if isinstance(value, np.ndarray) else value


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("family", FAMILIES, ids="{}-".format)
def test_recorded_calls_on_the_large_paths(family, order, all_inputs_are_large):
    records, reports = recorded(family), []
    for generator in (generator for generator in generators() if generator.family == family):
        calls, results = zip(*records[generator.name])
        calls = [Case(*laid_out(call.inputs, order), **call.attrs) for call in calls]
        reports.append(disagreements(generator, calls, results))
    if any(reports):
        pytest.fail("\n".join(filter(None, reports)), pytrace=False)


@pytest.mark.tensorflow
@pytest.mark.parametrize("generator", generators(), ids=lambda generator: generator.name)
def test_live_calls_on_the_large_paths(generator, all_inputs_are_large):
    calls = generator.cases(int(os.environ.get("KEXPLORE_SEED", 0)))
    if report := disagreements(generator, calls, answers(generator.op, calls)):
        pytest.fail(report, pytrace=False)


@pytest.mark.tensorflow
@pytest.mark.parametrize("path", sorted(BENCHMARKS.glob("kernel_cases/*.py")), ids=lambda path: path.stem)
def test_the_benchmarks_time_right_answers(path, monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    size, reports = runpy.run_path(str(BENCHMARKS / "kernels.py"))["Size"](1000), []
    for op, inputs, attrs in runpy.run_path(str(path))["cases"](size):
        generator, calls = next(each for each in generators() if each.op == op), [Case(*inputs, **attrs)]
        if generator.family != "randomness":
            # Long sums add up more rounding than those of the generated calls.
            reports.append(disagreements(generator._replace(slack=generator.slack * 100), calls, answers(op, calls)))
    if any(reports):
        pytest.fail("\n".join(filter(None, reports)), pytrace=False)
