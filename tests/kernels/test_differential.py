"""Every kernel against TensorFlow. Pick a family or an op with `-k activations-` or `-k -Relu-`."""

import os

import pytest
from kernel_cases import disagreements, generators
from kernel_oracle import answers
from kernel_records import recorded


@pytest.mark.tensorflow
@pytest.mark.parametrize("generator", generators(), ids=lambda generator: generator.name)
def test_live(generator):
    calls = generator.cases(int(os.environ.get("KEXPLORE_SEED", 0)))
    results = answers(generator.op, calls)
    assert calls
    if report := disagreements(generator, calls, results):
        pytest.fail(report, pytrace=False)


@pytest.mark.parametrize("family", sorted({generator.family for generator in generators()}), ids="{}-".format)
def test_recorded(family):
    records = recorded(family)
    mine = [generator for generator in generators() if generator.family == family]
    assert {generator.name for generator in mine} == set(records), "record this family again"
    reports = [disagreements(generator, *zip(*records[generator.name])) for generator in mine]
    if any(reports):
        pytest.fail("\n".join(filter(None, reports)), pytrace=False)
