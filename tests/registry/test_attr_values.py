import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kexplore.registry import Attr, AttrValue, Func, KexploreError, Tensor, dtypes
from kexplore.registry.convert import value_from_proto, value_to_proto
from kexplore.registry.devices import parse_device
from kexplore.registry.parse import split_assignments, to_value
from kexplore.registry.records import read_value, value_record
from kexplore.registry.values import EMPTY_LIST, list_of

shapes = st.none() | st.lists(st.integers(-1, 99), max_size=4).map(tuple)
ELEMENTS = {
    "string": st.binary(max_size=8),
    "int": st.integers(-(2**63), 2**63 - 1),
    "float": st.floats(width=32, allow_nan=False),
    "bool": st.booleans(),
    "type": st.sampled_from(dtypes.ALL),
    "shape": shapes,
    "tensor": st.builds(Tensor, st.sampled_from(dtypes.ALL), shapes, st.just(b"")),
    "func": st.builds(Func, st.text("fg_", max_size=4), st.just((("T", AttrValue("type", "int8")),))),
}


def values_of(kind):
    lists = st.lists(ELEMENTS[kind], max_size=3).map(lambda items: list_of(kind, items))
    return ELEMENTS[kind].map(lambda item: AttrValue(kind, item)) | lists


@given(st.sampled_from(list(ELEMENTS)).flatmap(values_of))
def test_values_survive_protobuf_and_snapshots(value):
    assert value_from_proto(value_to_proto(value)) == value
    assert read_value(json.loads(json.dumps(value_record(value)))) == value
    json.dumps(value.to_json(), allow_nan=False)


@given(st.sampled_from(["int", "bool", "type", "shape", "tensor"]).flatmap(values_of))
def test_a_printed_value_can_be_typed_back(value):
    assert to_value("a", str(value), Attr("a", value.type)) == value


@given(st.sampled_from(list(ELEMENTS)), st.booleans(), st.text("[](),'\"?-.01eLtruefloat32 ", max_size=12))
def test_any_text_is_a_value_or_a_message(kind, is_list, text):
    try:
        value = to_value("a", text, Attr("a", f"list({kind})" if is_list else kind))
    except KexploreError as error:
        assert "`" in str(error)
    else:
        assert (value.is_list, value.kind in (kind, "none")) == (is_list, True)


@pytest.mark.parametrize(
    ("value", "metadata"),
    [
        (AttrValue("string", "é".encode()), (False, -1, "string", 2)),
        (AttrValue("shape", None), (False, -1, "shape", -1)),
        (AttrValue("shape", ()), (False, -1, "shape", 0)),
        (list_of("shape", [(1, 2), None, (3,)]), (True, 3, "shape", 3)),
        (list_of("func", [Func("f"), Func("g")]), (True, 2, "func", -1)),
        (EMPTY_LIST, (True, 0, "string", -1)),
    ],
)
def test_metadata(value, metadata):
    assert value.metadata("string") == metadata


@pytest.mark.parametrize(
    "typed", ["1,2,2,1", "[1, 2, 2, 1]", " (1,2,2,1) ", "1 2 2 1", [1, 2, 2, 1], np.array([1, 2, 2, 1])]
)
def test_list_spellings(typed):
    assert to_value("strides", typed, Attr("strides", "list(int)")) == list_of("int", [1, 2, 2, 1])


@pytest.mark.parametrize(
    "typed", ["DT_HALF", "half", " Float16 ", "tf.float16", "np.float16", np.float16, np.dtype("f2")]
)
def test_dtype_spellings(typed):
    assert to_value("T", typed, Attr("T", "type")).value == "float16"


def test_float_is_tensorflows():
    assert dtypes.parse_dtype("float") == "float32"


@pytest.mark.parametrize("typed", ["gpu", "/gpu:0", "GPU:1", "/device:GPU:0", "/job:a/task:0/device:gpu:*", " /GPU:0 "])
def test_device_spellings(typed):
    assert parse_device(typed) == "GPU"


def test_assignments():
    assert split_assignments(["t=half", "x = a=b"], ["T"]) == {"T": "half", "x": "a=b"}
    with pytest.raises(KexploreError, match="given twice"):
        split_assignments(["T=half", "T=float"])
    with pytest.raises(KexploreError, match="NAME=VALUE"):
        split_assignments(["half"])
