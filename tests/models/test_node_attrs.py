"""`attrs`: metadata, defaults and tensor previews."""

import ctypes
import json
from pathlib import Path

import pytest
from graph_text import FLOAT, X, func, node

from kexplore.registry import models
from kexplore.registry.models.nodes import preview
from kexplore.registry.proto import pb


def test_json_has_metadata_and_defaults(cli, write):
    attrs = {
        "T": FLOAT,
        "strides": "list { i: [1, 2, 2, 1] }",
        "padding": 's: "SAME"',
        "_next": f"list {{ {func('a')} {func('b')} }}",
    }
    path = write(X + node("y", "Conv2D", "x", "x", **attrs))
    found = json.loads(cli("attrs", path, "y", "--json").stdout)["attrs"]
    rows = {
        name: [attr[key] for key in ("is_list", "list_size", "type", "total_size", "value")]
        for name, attr in found.items()
    }
    assert rows["strides"] == [True, 4, "int", -1, [1, 2, 2, 1]]
    assert rows["padding"] == [False, -1, "string", 4, "SAME"]
    assert rows["explicit_paddings"] == [True, 0, "int", -1, []] and found["explicit_paddings"]["is_default"]
    assert rows["_next"][:4] == [True, 2, "func", -1]


def test_every_format_shows_its_own_values(cli, examples):
    assert "float32[4,8] = [0.13, -0.13," in cli("attrs", examples / "classifier.pb", "hidden/weights").stdout
    assert "float32[8,3]" in cli("attrs", examples / "classifier.pb", "logits/weights").stdout
    dense = json.loads(cli("attrs", examples / "mlp-symbol.json", "dense", "--json").stdout)
    assert dense["attrs"]["num_hidden"]["value"] == 8
    erf = next(found for found in models.read_model(examples / "erf.tflite").nodes if found.op == "Erf")
    assert (
        json.loads(cli("attrs", examples / "erf.tflite", erf.label, "--json").stdout)["attrs"]["T"]["value"]
        == "float32"
    )


@pytest.mark.parametrize(
    ("fields", "dims", "expected"),
    [
        ({"dtype": "DT_FLOAT", "float_val": [0.2]}, [], "0.2"),
        ({"dtype": "DT_FLOAT", "float_val": [1, 2]}, [3], "[1.0, 2.0, 2.0]"),
        ({"dtype": "DT_INT32"}, [2**40, 2**20], "[0, 0, 0, 0, 0, 0, 0, 0, …]"),
        ({"dtype": "DT_BOOL", "bool_val": [True]}, [0, 5], "[]"),
        ({"dtype": "DT_STRING", "string_val": [b"a\n\xff"]}, [1], '["a\\n\\\\xff"]'),
        ({"dtype": "DT_DOUBLE", "tensor_content": b"abc"}, [2], "(fewer bytes than the shape needs)"),
        ({"dtype": "DT_RESOURCE"}, [], ""),
    ],
)
def test_previews(fields, dims, expected):
    assert preview(pb.TensorProto(**fields, tensor_shape={"dim": [{"size": size} for size in dims]})) == expected


@pytest.mark.tensorflow
def test_previews_hold_what_tensorflow_stored(tf):
    names = "float16 bfloat16 float32 float64 complex64 complex128 int8 int16 int32 int64 uint8 uint16 uint32 uint64"
    for name in names.split():
        for numbers in ([3], [1, 2, 100]):
            stored = tf.make_tensor_proto(tf.cast(numbers, name).numpy()).SerializeToString()
            shown = preview(pb.TensorProto.FromString(stored))
            assert [complex(text) for text in shown[1:-1].split(", ")] == numbers, name


@pytest.mark.tensorflow
def test_metadata_is_that_of_the_c_api(tf, shared, newest):
    class Metadata(ctypes.Structure):
        _fields_ = [
            ("is_list", ctypes.c_bool),
            ("size", ctypes.c_int64),
            ("type", ctypes.c_int),
            ("total", ctypes.c_int64),
        ]

    library, pointer = ctypes.CDLL(str(Path(tf.__file__).with_name("libtensorflow_cc.so.2"))), ctypes.c_void_p

    def api(name, *arguments, returns=pointer):
        function = getattr(library, f"TF_{name}")
        function.restype = returns
        result = function(*arguments)
        return pointer(result) if returns is pointer else result

    kinds = ["string", "int", "float", "bool", "type", "shape", "tensor", "placeholder", "func"]
    for name in ("half_plus_two_tf214", "half_plus_two_gpu_tf19", "cifar_frozen.pb"):
        model = models.read_model(shared / "models" / name)
        data, graph, status = model.graph_def.SerializeToString(), api("NewGraph"), api("NewStatus")
        buffer = api("NewBufferFromString", data, ctypes.c_size_t(len(data)))
        api("GraphImportGraphDef", graph, buffer, api("NewImportGraphDefOptions"), status)
        assert api("GetCode", status, returns=ctypes.c_int) == 0
        for found in model.nodes[: len(model.scopes[0])]:
            operation = api("GraphOperationByName", graph, found.name.encode())
            for attr in models.inspect_node(model, found, newest).attrs:
                if not attr.name.startswith("_"):
                    real = api("OperationGetAttrMetadata", operation, attr.name.encode(), status, returns=Metadata)
                    assert attr.metadata == (real.is_list, real.size, kinds[real.type], real.total)
