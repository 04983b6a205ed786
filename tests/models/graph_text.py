"""Small graphs in text format, and what TensorFlow 2.22 does with each."""

import json

FLOAT, HALF, INT, BOOL, STRING = (f"type: DT_{name}" for name in ("FLOAT", "HALF", "INT32", "BOOL", "STRING"))
MODERN = "versions { producer: 1000 }"


def _attrs(attrs):
    return " ".join(f'attr {{ key: "{key}" value {{ {value} }} }}' for key, value in attrs.items())


def node(name, op, *inputs, device="", **attrs):
    wires = " ".join(f"input: {json.dumps(tensor)}" for tensor in inputs)
    return f'node {{ name: {json.dumps(name)} op: {json.dumps(op)} {wires} device: "{device}" {_attrs(attrs)} }}\n'


def const(name, dtype="FLOAT", dims=(1, 1)):
    shape = " ".join(f"dim {{ size: {size} }}" for size in dims)
    value = f"tensor {{ dtype: DT_{dtype} tensor_shape {{ {shape} }} }}"
    return node(name, "Const", dtype=f"type: DT_{dtype}", value=value)


def function(name, body="", returns="a", generic=False, **attrs):
    """A function of one argument, `a`: float32, or of its caller's `T` if generic."""
    dtype, declared = ('type_attr: "T"', 'attr { name: "T" type: "type" }') if generic else (FLOAT, "")
    signature = f'name: "{name}" input_arg {{ name: "a" {dtype} }} output_arg {{ name: "r" {dtype} }} {declared}'
    body, result = body.replace("node {", "node_def {"), f'ret {{ key: "r" value: "{returns}" }}'
    return f"library {{ function {{ signature {{ {signature} }} {body} {result} {_attrs(attrs)} }} }}\n"


def func(name, **attrs):
    return f'func {{ name: "{name}" {_attrs(attrs)} }}'


def call(name, callee, argument, dtype=FLOAT, **attrs):
    types = f"list {{ {dtype} }}"
    return node(name, "PartitionedCall", argument, Tin=types, Tout=types, f=callee, **attrs)


def branch(then, otherwise, **attrs):
    types = f"list {{ {FLOAT} }}"
    branches = {"then_branch": func(then), "else_branch": func(otherwise)}
    return const("p", "BOOL", ()) + node("y", "If", "p", "x", Tcond=BOOL, Tin=types, Tout=types, **branches, **attrs)


X, Y, FED = const("x"), const("y"), node("x", "Placeholder", dtype=FLOAT)
NO_KERNEL = (
    node("h", "Cast", "a", SrcT=FLOAT, DstT=HALF)
    + node("bad", "Cholesky", "h:y:0", T=HALF)
    + node("back", "Cast", "bad:output:0", SrcT=HALF, DstT=FLOAT)
)
TO_TEXT = node("text", "AsString", "a", T=FLOAT) + node("n", "StringToNumber", "text:output:0")
GENERIC = function("g", node("c", "Cholesky", "a", T='placeholder: "T"'), "c:output:0", generic=True)
NEGATE = function("f", node("n", "Neg", "a", T=FLOAT), "n:y:0")
COMPILED = {"_XlaMustCompile": "b: true"}
LOWERED = {"_lower_using_switch_merge": "b: true"}
ONE_BY_ONE = "shape { dim { size: 1 } dim { size: 1 } }"
SUM = function("f", node("n", "AccumulateNV2", "a", N="i: 1", T=FLOAT, shape=ONE_BY_ONE), "n:sum:0")


def _compiled(body, returns):
    return FED + call("y", func("f"), "x", **COMPILED) + function("f", body, returns, **COMPILED)


# Name: the graph, whose output is `y`, and the cause of its failure if it fails.
GRAPHS = {
    "plain": (X + node("y", "Neg", "x", T=FLOAT), None),
    "the same function twice": (X + call("y", func("f"), "x") + NEGATE + NEGATE, None),
    "two functions with one name": (X + call("y", func("f"), "x") + NEGATE + function("f"), "other"),
    "stripped default": (X + node("y", "LeakyRelu", "x"), None),
    "unknown attr": (X + node("y", "Neg", "x", T=FLOAT, extra="i: 1"), None),
    "unknown op": (X + node("y", "Nope", "x"), "unknown_op"),
    "unknown op that is not fetched": (Y + node("z", "Nope"), "unknown_op"),
    "no kernel and not fetched": (Y + const("h", "HALF") + node("z", "Cholesky", "h", T=HALF), "constraint_mismatch"),
    "missing attr": (X + node("y", "Neg", "x"), "missing_attr"),
    "forbidden dtype": (const("x", "STRING") + node("y", "Neg", "x", T=STRING), "attr_not_allowed"),
    "removed op": (X + node("y", "BatchMatrixDiag", "x", T=FLOAT) + MODERN, "deprecated_op"),
    "removed op in an old graph": (X + node("y", "BatchMatrixDiag", "x", T=FLOAT), None),
    "rewritten sum": (X + node("y", "AccumulateNV2", "x", "x", N="i: 2", T=FLOAT, shape=ONE_BY_ONE), None),
    "rewritten concat": (X + node("y", "ParallelConcat", "x", N="i: 1", T=FLOAT, shape=ONE_BY_ONE), None),
    "needs a newer build": (Y + "versions { min_consumer: 99999 }", "other"),
    "bans this build": (Y + "versions { bad_consumers: 2474 }", "other"),
    "from a newer build": (Y + "versions { producer: 99999 }", None),
    "too few inputs": (X + node("y", "AddV2", "x", T=FLOAT), "other"),
    "too many inputs": (X + node("y", "Neg", "x", "x", T=FLOAT), "other"),
    "count differs from N": (X + node("y", "AddN", "x", "x", N="i: 3", T=FLOAT), "other"),
    "wrong input dtype": (const("x", "INT32") + node("y", "Neg", "x", T=FLOAT), "other"),
    "value for a ref": (X + node("y", "Assign", "x", "x", T=FLOAT), "other"),
    "absent input": (node("y", "Neg", "gone", T=FLOAT), "other"),
    "absent output": (X + node("y", "Neg", "x:1", T=FLOAT), "other"),
    "absent control input": (X + node("y", "Neg", "x", "^gone", T=FLOAT), "other"),
    "control input first": (X + node("y", "Neg", "^x", "x", T=FLOAT), "other"),
    "input defined later": (node("y", "Neg", "x:0", "^x", T=FLOAT) + X, None),
    "cycle": (node("y", "Neg", "z", T=FLOAT) + node("z", "Neg", "y", T=FLOAT), "other"),
    "same name twice": (Y + Y, "other"),
    "space in a name": (Y + const("a b"), "other"),
    "no device's name": (Y + node("z", "NoOp", device="junk"), "other"),
    "beside an absent node": (Y + node("z", "NoOp", _class='list { s: "loc:@gone" }'), "other"),
    "constant of another dtype": (Y.replace("dtype: DT_FLOAT", "dtype: DT_INT32"), "other"),
    "placeholder at the top": (X + node("y", "Neg", "x", T='placeholder: "T"'), "missing_attr"),
    "attr without a name": (X + node("y", "Neg", "x", T=FLOAT, **{"": FLOAT}), None),
    "placeholder in an unknown attr": (X + node("y", "Neg", "x", T=FLOAT, extra='placeholder: "T"'), None),
    "function as an op": (X + node("y", "f", "x") + NEGATE, None),
    "function given two inputs": (X + node("y", "f", "x", "x") + NEGATE, "other"),
    "function named like an op": (Y + function("Neg"), "other"),
    "absent function": (X + call("y", func("gone"), "x"), "unknown_op"),
    "no kernel in a function": (
        FED + call("y", func("f"), "x") + function("f", NO_KERNEL, "back:y:0"),
        "constraint_mismatch",
    ),
    "no kernel for an unused node": (FED + call("y", func("f"), "x") + function("f", NO_KERNEL), None),
    "no kernel for an unused node in a branch": (
        FED + branch("f", "f", **LOWERED) + function("f", NO_KERNEL),
        "constraint_mismatch",
    ),
    "sum in a called function": (FED + call("y", func("f"), "x") + SUM, None),
    "sum in an inlined function": (FED + branch("f", "f", **LOWERED) + SUM, "no_kernels"),
    "no kernel in an uncalled function": (Y + function("f", NO_KERNEL, "back:y:0"), None),
    "unknown op in an uncalled function": (Y + function("f", node("n", "Nope", "a")), None),
    "unknown op in a function": (X + node("y", "f", "x") + function("f", node("n", "Nope", "a")), "unknown_op"),
    "absent output in a function": (X + node("y", "f", "x") + NEGATE.replace('input: "a"', 'input: "b"'), "other"),
    "no kernel in the untaken branch": (
        FED + branch("bad", "f", **LOWERED) + NEGATE + function("bad", NO_KERNEL, "back:y:0"),
        "constraint_mismatch",
    ),
    "placeholder that works": (FED + node("y", "g", "x", T=FLOAT) + GENERIC, None),
    "placeholder that fails": (const("x", "HALF") + node("y", "g", "x", T=HALF) + GENERIC, "constraint_mismatch"),
    "placeholder through a call": (
        const("x", "HALF") + call("y", func("g", T=HALF), "x", HALF) + GENERIC,
        "constraint_mismatch",
    ),
    "placeholder left unset": (X + node("y", "g", "x") + GENERIC, "missing_attr"),
    "placeholder in an uncalled function": (Y + GENERIC, None),
    "only XLA has the kernel": (_compiled(NO_KERNEL, "back:y:0"), None),
    "XLA lacks the kernel": (_compiled(TO_TEXT, "n:output:0"), "no_kernel_for_device"),
    "XLA drops the node": (_compiled(TO_TEXT, "a"), None),
    "XLA folds the node": (_compiled(const("k") + TO_TEXT.replace('"a"', '"k:output:0"'), "n:output:0"), None),
}
