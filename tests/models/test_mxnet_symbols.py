"""MXNet symbols, first against the recorded outcomes and then those against libmxnet."""

import ctypes
import json
from importlib.util import find_spec
from pathlib import Path

import pytest

RELU = {"act_type": "relu"}


def symbol(op, attrs, version=10901, inputs=1, key="attrs", **extra):
    nodes = [
        {"op": "null", "name": "data", "inputs": []},
        {"op": op, "name": "n", "inputs": [[0, 0, 0]] * inputs, key: attrs, **extra},
    ]
    return {"nodes": nodes, "arg_nodes": [0], "heads": [[1, 0, 0]], "attrs": {"mxnet_version": ["int", version]}}


def loop(body):
    counts = {"num_args": "2", "num_outputs": "1", "num_out_data": "1"}
    places = {"in_data_locs": "[0]", "in_state_locs": "[]", "remain_locs": "[]"}
    return symbol("_foreach", counts | places, subgraphs=[body])


# Name: the symbol, and the cause if MXNet 1.9.1 refuses it; `format` where that is for its JSON.
SYMBOLS = {
    "plain": (symbol("Activation", RELU), None),
    "alias": (symbol("concat", {"num_args": "2"}, inputs=2), None),
    "unknown op": (symbol("Nope", {}), "unknown_op"),
    "required parameter": (symbol("Activation", {}), "missing_attr"),
    "bad choice": (symbol("Activation", {"act_type": "x"}), "attr_not_allowed"),
    "bad number": (symbol("FullyConnected", {"num_hidden": "3.0"}, inputs=3), "attr_not_allowed"),
    "unknown parameter": (symbol("Activation", {**RELU, "z": "1"}), "unknown_attr"),
    "op without parameters": (symbol("relu", {"z": "1"}), None),
    "private key": (symbol("Activation", {**RELU, "__z__": "1"}), None),
    "bare key in a new file": (symbol("Activation", {**RELU, "lr_mult": "1"}), "unknown_attr"),
    "bare key in an old file": (symbol("Activation", {**RELU, "lr_mult": "1"}, 1100, key="attr"), None),
    "key of an input": (symbol("FullyConnected", {"num_hidden": "3", "weight_lr_mult": "1"}, 10200, 3), None),
    "key of no input": (symbol("FullyConnected", {"num_hidden": "3", "z_lr_mult": "1"}, 10200, 3), "unknown_attr"),
    "python 2 tuple": (
        symbol("Convolution", {"kernel": "(3L, 3L)", "num_filter": "2", "layout": "None"}, inputs=3),
        None,
    ),
    "subgraph": (loop(symbol("Activation", RELU)), None),
    "unknown op in a subgraph": (loop(symbol("Nope", {})), "unknown_op"),
    "number for text": (symbol("FullyConnected", {"num_hidden": 3}, inputs=3), "format"),
    "unknown node key": (symbol("relu", {}, z=1), "format"),
    "unknown graph key": (symbol("relu", {}) | {"z": 1}, "format"),
    "op as an argument": (symbol("relu", {}) | {"arg_nodes": [1]}, "format"),
}


@pytest.mark.parametrize("name", SYMBOLS)
def test_recorded_outcome(name, cli, write):
    graph, cause = SYMBOLS[name]
    result = cli("check", write("\ufeff" + json.dumps(graph, indent=1).replace("\n", "\r\n")), "--json")
    if cause == "format":
        assert result.exit_code == 2 and "not a valid MXNet symbol" in result.stderr
    else:
        found = [finding["cause"] for finding in json.loads(result.stdout)["findings"]]
        assert (result.exit_code, found) == ((1, [cause]) if cause else (0, []))


@pytest.mark.mxnet
def test_mxnet_has_the_recorded_outcomes():
    library = ctypes.CDLL(str(Path(find_spec("mxnet").origin).with_name("libmxnet.so")))
    library.MXSymbolListAtomicSymbolCreators(ctypes.byref(ctypes.c_uint()), ctypes.byref(ctypes.c_void_p()))
    for name, (graph, cause) in SYMBOLS.items():
        status = library.MXSymbolCreateFromJSON(json.dumps(graph).encode(), ctypes.byref(ctypes.c_void_p()))
        assert (status == 0) == (cause is None), name
