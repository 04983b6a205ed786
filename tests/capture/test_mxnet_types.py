"""MXNet's type strings as attrs. The strings are those of libmxnet 1.9.1."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kexplore.registry.capture.mxnet import op_from_info
from kexplore.registry.records import op_record, read_op

CASES = [
    ("int (non-negative), required", "int", "required", False),
    ("int or None, optional, default='None'", "int", None, True),
    ("int, optional, default='-1'", "int", -1, False),
    ("boolean or None, optional, default=0", "bool", False, True),
    ("Shape(tuple), optional, default=[0,0]", "shape", [0, 0], False),
    ("tuple of <float>, optional, default=[0.5,1,2]", "list(float)", [0.5, 1, 2], True),
    ("{None, 'NCHW', 'NHWC'},optional, default='None'", "string", None, True),
    ("{'None', 'float32'},optional, default='None'", "string", "None", False),
    ("string, optional, default='Constraint violated.'", "string", "Constraint violated.", False),
    (", optional, default=L", "string", "L", False),
    ("real_t", "float", None, True),
]


def op_with(*arguments, count_key=""):
    rows = [[name, text, ""] for name, text in arguments]
    return op_from_info(
        {"name": "f", "names": ["f", "g"], "description": "", "count_key": count_key, "arguments": rows}
    )


@pytest.mark.parametrize(("text", "type_name", "default", "nullable"), CASES)
def test_parameters(text, type_name, default, nullable):
    attr = op_with(("p", text)).attrs["p"]
    found = attr.default.to_json() if attr.default else "required"
    assert (attr.type, found, attr.nullable) == (type_name, default, nullable)


def test_tensor_lists_are_counted_only_by_a_listed_parameter():
    data = ("data", "NDArray-or-Symbol[]")
    assert op_with(data, ("num_args", "int, required"), count_key="num_args").signature == "f(data: num_args * tensor)"
    assert op_with(data, count_key="num_args").signature == "f(data: tensor...)"
    assert op_with(data).aliases == ("g",)


@given(st.sampled_from([case[0] for case in CASES]), st.integers(0, 50), st.integers(0, 5), st.text(max_size=4))
def test_a_forks_strange_type_still_gives_an_op_that_can_be_stored(text, start, length, patch):
    op = op_with(("p", text[:start] + patch + text[start + length :]))
    assert list(op.attrs) == ["p"]
    assert read_op("f", op_record(op)) == op
